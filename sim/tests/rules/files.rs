//! The scenario files that are tests.

use crate::judge;
use crate::repository::{Repository, files_under};
use fracas_sim::{Overrides, Scenario};

fn faults_of(path: &str) -> Vec<String> {
    let scenario = match Scenario::load(path, &Repository, &Overrides::default()) {
        Ok(scenario) => scenario,
        Err(error) => return vec![error.to_string()],
    };
    let mut faults = judge::faults(&scenario);
    if scenario.expectation_count() == 0 || scenario.description().is_empty() {
        faults.push(format!("{path} needs a description and an expectation"));
    }
    faults
}

fn check_folder(folder: &str) {
    let paths = files_under(folder, ".toml");
    assert!(!paths.is_empty(), "{folder} has no scenarios");
    judge::assert_none(&paths.iter().flat_map(|path| faults_of(path)).collect::<Vec<_>>());
}

#[test]
fn cases() {
    check_folder("scenarios/cases");
}

#[test]
fn rules() {
    check_folder("scenarios/rules");
}

#[test]
fn cookbook() {
    check_folder("scenarios/cookbook");
}

#[test]
fn duel() {
    judge::assert_none(&faults_of("scenarios/builtin/duel.toml"));
}
