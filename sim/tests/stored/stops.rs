//! A tick that a limit stops half-way leaves nothing in the run that follows a return.

use fracas_sim::{Input, Options, Players, Scenario, Simulation};

/// A quiet fight, until the key `a` sets off blows, deaths, triggers, launches and summonses.
const POWDER_KEG: &str = r#"
    format = 1
    spawn = [
      { name = "hero", unit = "hero", faction = "red" },
      { unit = "keg", faction = "blue", count = 30, disc = 1 },
    ]
    units.hero = { idle = "poke", actions = ["blast"], attributes.life_steal = 0.5 }
    units.keg.triggers = ["burst"]
    actions.poke = { frames = 2, windows = [{ frames = [0, 0], attack = "poke" }] }
    attacks.poke = { boxes = [{ circle = 2 }], max_targets = 2, on_hit = [{ damage = 1 }] }
    attacks.shard = { boxes = [{ circle = 2 }], targets = ["enemy", "self"] }
    triggers.burst = { on = "death", do = [{ launch = "shard" }, { summon = "keg", count = 2 }] }

    [actions.blast]
    frames = 1
    commands = [{ keys = ["a"], within = 1 }]
    windows = [{ frames = [0, 0], do = [{ launch = "blast", count = 2 }] }]

    [attacks.blast]
    boxes = [{ circle = 2 }]
    poise_damage = 9
    stun = 5
    on_hit = [{ damage = 60 }, { launch = "shard" }]
"#;

fn events_of_a_quiet_while(simulation: &mut Simulation) -> Vec<String> {
    let mut tick = || {
        simulation.step().unwrap();
        serde_json::to_string(&simulation.events().collect::<Vec<_>>()).unwrap()
    };
    (0..6).map(|_| tick()).collect()
}

#[test]
fn after_a_return_the_run_goes_as_if_it_had_never_stopped() {
    let mut options = Options::default();
    options.events = true;
    // Each stops the tick at another point of its work.
    let limits = [("candidates", 40), ("events", 40), ("events", 130), ("instances", 20)];
    let more = [("instances", 70), ("units", 40)];
    for (key, most) in limits.into_iter().chain(more) {
        let scenario = Scenario::from_toml(&format!("{POWDER_KEG}\n[limits]\n{key} = {most}"));
        let scenario = scenario.unwrap();
        let players = Players::new(&scenario, ["hero"]).unwrap();
        for by_snapshot in [false, true] {
            let [mut steady, mut stopped] =
                [(); 2].map(|()| Simulation::new(&scenario, options).unwrap());
            assert_eq!(events_of_a_quiet_while(&mut steady), events_of_a_quiet_while(&mut stopped));
            let (checkpoint, snapshot) = (stopped.checkpoint(), stopped.snapshot().unwrap());
            stopped.feed(&players, &[Input::default().holding(scenario.key("a").unwrap())]);
            let limit = (0..3).find_map(|_| stopped.step().err()).map(|error| error.limit);
            assert_eq!(limit, Some(key), "{key} = {most}");

            match by_snapshot {
                true => stopped.restore(&snapshot).unwrap(),
                false => stopped.roll_back(&checkpoint).unwrap(),
            }
            assert_eq!(events_of_a_quiet_while(&mut steady), events_of_a_quiet_while(&mut stopped));
            assert_eq!((steady.difference(&stopped), steady.work()), (None, stopped.work()));
        }
    }
}
