//! Each key of `[limits]` lets a run up to its value and stops it past that. No expectation can
//! say so, since a stopped run has no state to check.

use fracas_sim::{Error, Options, Scenario, Tick, check_expectations};

/// On tick 1, five instances touch two enemies each, for ten blows. Three units live.
const VOLLEY: &str = r#"
    format = 1
    ticks = 3
    units.dummy = {}
    attacks.blast = { boxes = [{ circle = 2 }], on_hit = [{ damage = 1 }] }
    spawn = [
      { name = "a", unit = "dummy", faction = "red" },
      { unit = "dummy", faction = "blue", count = 2, tick = 1 },
    ]
    script = [{ tick = 1, unit = "a", do = [{ launch = "blast", count = 5 }] }]
    expect = [{ unit = "a", alive = true }]
"#;

/// The tick and the limit at which the volley stops, if it does.
fn stop(key: &str, most: u64) -> Option<(Tick, &'static str)> {
    let scenario = Scenario::from_toml(&format!("{VOLLEY}\nlimits.{key} = {most}")).unwrap();
    match check_expectations(&scenario, Options::default()) {
        Ok(_) => None,
        Err(Error::Limit(error)) => Some((error.tick, error.limit)),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn each_limit_is_the_most_that_is_allowed() {
    for (key, used) in [("events", 10), ("instances", 5), ("candidates", 10), ("units", 3)] {
        assert_eq!(stop(key, used), None, "{key}");
        assert_eq!(stop(key, used - 1), Some((Tick(1), key)));
    }
}
