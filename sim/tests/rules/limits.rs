//! Each key of `[limits]` lets a run up to its value and stops it past that. No expectation can
//! say so, since a stopped run has no state to check.

use fracas_sim::{Error, IndexKind, Options, Scenario, Tick, check_expectations};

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
fn stop(volley: &str, key: &str, most: u64) -> Option<(Tick, &'static str)> {
    let scenario = Scenario::from_toml(&format!("{volley}\nlimits.{key} = {most}")).unwrap();
    let stops = [IndexKind::Auto, IndexKind::RTree, IndexKind::Brute].map(|index| {
        let mut options = Options::default();
        options.index = index;
        match check_expectations(&scenario, options) {
            Ok(_) => None,
            Err(Error::Limit(error)) => Some((error.tick, error.limit)),
            Err(other) => panic!("{other}"),
        }
    });
    assert_eq!(stops, [stops[0]; 3]);
    stops[0]
}

#[test]
fn each_limit_is_the_most_that_is_allowed() {
    for (key, used) in [("events", 10), ("instances", 5), ("candidates", 10), ("units", 3)] {
        assert_eq!(stop(VOLLEY, key, used), None, "{key}");
        assert_eq!(stop(VOLLEY, key, used - 1), Some((Tick(1), key)));
    }
}

/// Each of the five blasts passes over its own source, or over both enemies.
#[test]
fn whoever_is_in_reach_but_no_candidate_is_a_bystander() {
    for (blast, used) in [
        ("boxes = [{ circle = 2 }], targets = ['enemy', 'ally']", 5),
        ("boxes = [{ circle = 2, mask = ['air'] }]", 10),
        ("boxes = [{ rect = [0.2, 9], offset = [2, 0] }]", 10),
    ] {
        let volley = VOLLEY.replace("boxes = [{ circle = 2 }]", blast);
        assert_eq!(stop(&volley, "bystanders", used), None, "{blast}");
        assert_eq!(stop(&volley, "bystanders", used - 1), Some((Tick(1), "bystanders")));
    }
}

/// Three seekers look at a pile 5 away. The crowd behind it is farther than their choice.
#[test]
fn a_search_that_meets_a_pile_has_it_as_bystanders() {
    let brain = |find: &str| (format!("brains.b = {{ think = 1, tree = {find} }}"), "brain = 'b'");
    let shooting = "attacks.shot = { boxes = [{ circle = 0.1 }], speed = 1, range = 1, homing = 9 }
        actions.shoot = { frames = 9, windows = [{ frames = [0, 0], do = [{ launch = 'shot' }] }] }";
    for (definitions, seeker) in [
        brain("{ find = 'nearest' }"),
        brain("{ find = 'weakest', within = 6 }"),
        (shooting.into(), "idle = 'shoot'"),
    ] {
        let fight = |pile: u32| {
            format!(
                "format = 1
                ticks = 1
                {definitions}
                units = {{ dummy = {{}}, seeker = {{ {seeker} }} }}
                spawn = [
                  {{ name = 'a', unit = 'dummy', faction = 'blue', at = [8, 0] }},
                  {{ unit = 'dummy', faction = 'blue', count = 1500, at = [7, 0] }},
                  {{ unit = 'dummy', faction = 'blue', count = {pile}, at = [3, 4] }},
                  {{ unit = 'seeker', faction = 'red', count = 3 }},
                ]
                expect = [{{ unit = 'a', alive = true }}]"
            )
        };
        assert_eq!(stop(&fight(1000), "bystanders", 1), None, "{definitions}");
        assert_eq!(stop(&fight(1001), "bystanders", 3003), None, "{definitions}");
        assert_eq!(stop(&fight(1001), "bystanders", 3002), Some((Tick(0), "bystanders")));
    }
}
