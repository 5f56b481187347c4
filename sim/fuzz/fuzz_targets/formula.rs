//! Any text, wherever a formula can stand, is refused with a line or plays without a panic.

#![no_main]

use fracas_sim::{Options, Scenario, Simulation, UnitId};

const SCENARIO: &str = "format = 2
attributes.power = 3
limits = { events = 2000, instances = 500, candidates = 5000 }
pools.mana.max = 9
units.u = { tags = ['big'], pools = ['mana'], buffs = ['b'] }
buffs.b = { period = 1, on_pulse = [{ launch = 'a' }] }
attacks.a.boxes = [{ circle = 3 }]
spawn = [{ unit = 'u', faction = 'red' }, { unit = 'u', faction = 'blue', at = [1, 0] }]
";

const PLACES: [&str; 5] = [
    "attacks.a.on_hit = [{ damage = @ }]",
    "attacks.a.on_hit = [{ buff = 'c', magnitude = 2 }]\nbuffs.c = { duration = @, absorb = @ }",
    "attacks.a.on_hit = [{ damage = 1 }, { buff = 'c' }]\nbuffs.c.modifiers = [{ attribute = 'armor', more = @ }]",
    "attacks.a.on_hit = [{ knockback = @, pick = { find = 'random', when = @ } }]",
    "actions.idle = { frames = 3, rate = @, cooldown = @, cost.mana = @ }",
];

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let quoted = toml::Value::from(formula).to_string();
    for place in PLACES {
        match Scenario::from_toml(&[SCENARIO, &place.replace('@', &quoted)].concat()) {
            Err(error) => {
                assert!(error.diagnostics().iter().all(|each| each.line().is_some()), "{error}");
                assert!(error.to_string().contains("scenario.toml"), "{error}");
            }
            Ok(scenario) => {
                let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
                while simulation.tick().0 < 4 && simulation.step_explained(&[UnitId(0)]).is_ok() {
                    assert!(simulation.units().all(|unit| unit.health.is_finite()));
                }
            }
        }
    }
});
