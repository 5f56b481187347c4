//! A fight that runs away stops at a limit, and the error names the tick and the chain.

use crate::load;
use fracas_sim::{LimitError, Options, Simulation};

const LIMITS: &str = "limits = { events = 20_000, instances = 5_000, candidates = 50_000 }";

/// The same error comes on any number of threads, and where chains are kept in detail.
fn stop_of(rules: &str) -> LimitError {
    let scenario = load(&format!("format = 1\n{LIMITS}\n{rules}"));
    let [plain, threaded, detailed] =
        [(1, false), (3, false), (1, true)].map(|(threads, detail)| {
            let mut options = Options::default();
            options.threads = threads;
            let mut simulation = Simulation::new(&scenario, options).unwrap();
            if detail {
                simulation.keep_chains_in_detail();
            }
            let error = (0..20).find_map(|_| simulation.step().err()).expect("it runs away");
            assert_eq!(simulation.step(), Err(error.clone()), "a stopped run stays stopped");
            error
        });
    assert_eq!((&plain, &plain), (&threaded, &detailed));
    plain
}

const CROWD: &str = r#"
    spawn = [
      { name = "first", unit = "thorny", faction = "red" },
      { unit = "thorny", faction = "red", count = 29, area = [2, 2] },
    ]
    script = [{ tick = 0, unit = "first", do = [{ launch = "burst" }] }]
    units.thorny.attributes = { max_health = 1e15 }
    attacks.burst.boxes = [{ circle = 5 }]
    attacks.burst.targets = ["ally"]
"#;

#[test]
fn units_that_answer_damage_with_a_blast_stop() {
    let error = stop_of(&format!(
        "{CROWD}attacks.burst.on_hit = [{{ damage = 1 }}]
        units.thorny.triggers = ['thorns']
        triggers.thorns = {{ on = 'damaged', chain = 100, do = [{{ launch = 'burst' }}] }}"
    ));
    // Tick n has 29ⁿ blasts and 29ⁿ⁺¹ blows.
    assert_eq!((error.tick.0, error.limit), (2, "events"));
    assert!(error.to_string().contains("attack `burst` -> trigger `thorns`"), "{error}");
}

#[test]
fn an_attack_that_launches_itself_on_each_hit_stops() {
    let error = stop_of(&format!("{CROWD}attacks.burst.on_hit = [{{ launch = 'burst' }}]"));
    assert_eq!((error.tick.0, error.limit), (2, "events"));
    assert_eq!(error.chain, ["attack `burst`"; 2]);
}

#[test]
fn a_hundred_thousand_casters_on_one_point_stop() {
    let error = stop_of(
        "units.caster.idle = 'cast'
        actions.cast = { frames = 100, windows = [{ frames = [0, 0], attack = 'nova' }] }
        attacks.nova = { boxes = [{ circle = 4 }], on_hit = [{ damage = 1 }] }
        spawn = [
          { unit = 'caster', faction = 'red', count = 50_000, frame = 'random' },
          { unit = 'caster', faction = 'blue', count = 50_000, frame = 'random' },
        ]",
    );
    assert_eq!((error.tick.0, error.limit), (0, "candidates"));
    assert_eq!(error.chain, ["attack `nova`"]);
}
