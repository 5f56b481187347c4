//! Runs a scenario and puts what is wrong with it into words.

use fracas_sim::{IndexKind, Options, Scenario, check_expectations};

/// Each expectation that fails on any index, or the error that stopped the run.
pub fn faults(scenario: &Scenario) -> Vec<String> {
    let indexes = [IndexKind::Grid, IndexKind::RTree, IndexKind::Brute];
    indexes.into_iter().flat_map(|index| faults_on(scenario, index)).collect()
}

pub fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn faults_on(scenario: &Scenario, index: IndexKind) -> Vec<String> {
    let mut options = Options::default();
    options.threads = 1;
    options.index = index;
    let checks = match check_expectations(scenario, options) {
        Ok(checks) => checks,
        Err(error) => return vec![format!("{} on {index:?}: {error}", scenario.name())],
    };
    assert_eq!(checks.len(), scenario.expectation_count(), "{}", scenario.name());
    (checks.iter().filter(|check| !check.passed))
        .map(|check| {
            format!(
                "{}:{} on {index:?}: after tick {}, {} of {} is {}, not {}",
                check.file,
                check.line,
                check.tick,
                check.field,
                check.unit,
                check.actual,
                check.expected
            )
        })
        .collect()
}

#[test]
fn a_wrong_expectation_is_a_fault_on_each_index() {
    let text = r#"
        format = 1
        ticks = 1
        units.dummy = {}
        spawn = [{ name = "a", unit = "dummy", faction = "red" }]
        expect = [{ unit = "a", alive = true, health = 99 }]
    "#;
    assert_eq!(faults(&Scenario::from_toml(text).unwrap()).len(), 3);
}
