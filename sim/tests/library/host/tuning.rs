use super::{MAZE, POST, larger_yard, position, start, steps, yard_with};
use fracas_sim::{Error, Input, Players, Scenario};

#[test]
fn new_numbers_count_for_the_living_and_waiting_commands_stay() {
    let simulation = &mut start(&[]);
    simulation.apply("hurt", POST, POST, 25.0).unwrap();
    (0..3).for_each(|_| simulation.apply("chill", POST, POST, 0.0).unwrap());
    steps(simulation, 10);
    let knight = simulation.spawn("knight", "red", [0.0; 2], 0.0).unwrap();
    let tuned = larger_yard(
        "[units.ant]\n[buffs.ache]",
        &[
            "units.dummy.attributes.max_health=400",
            "buffs.chill={ duration = 5, max_stacks = 2, modifiers = [{ attribute = 'armor', flat = 4 }] }",
        ],
    );
    simulation.retune(&tuned).unwrap();
    steps(simulation, 40);
    let post = simulation.unit(POST).unwrap();
    assert_eq!((post.health, post.stacks["chill"], post.attributes["armor"]), (300.0, 2, 8.0));
    assert_eq!(simulation.unit(knight).unwrap().unit, "knight");
    steps(simulation, 1);
    assert_eq!(simulation.crowd().stacks(POST, "chill"), Ok(0), "its timer ran on");
}

#[test]
fn what_cannot_carry_over_is_refused_with_the_reason() {
    let simulation = &mut start(&[]);
    simulation.apply("chill", POST, POST, 0.0).unwrap();
    simulation.equip(POST, "cloak").unwrap();
    steps(simulation, 2);
    let before = (simulation.hash(), simulation.scenario().fingerprint());
    let without_chill = super::YARD.replace("chill", "cold");
    let changes = [
        (Scenario::from_toml(&without_chill).unwrap(), "the buff `chill` is gone"),
        (yard_with(&["buffs.chill={}"]), "whether it has a `duration`"),
        (yard_with(&["host.items=[]"]), "no longer lists `cloak`"),
        (
            larger_yard("[pools.mana]\nmax = 5", &["units.dummy.pools=['mana']"]),
            "`dummy` has other pools",
        ),
        (yard_with(&["spawn.0.name=pole"]), "the spawn entry `post` is gone"),
        (yard_with(&["spawn.0.tick=9"]), "would begin again"),
        (yard_with(&["tick_rate=20"]), "was 10 and is 20"),
        (yard_with(&MAZE), "unit 0 would stand in a wall"),
    ];
    for (scenario, words) in changes {
        let Err(Error::Tuning(reason)) = simulation.retune(&scenario) else { panic!("{words}") };
        assert!(reason.contains(words), "{reason}");
        assert_eq!((simulation.hash(), simulation.scenario().fingerprint()), before);
    }
}

#[test]
fn a_player_keeps_its_unit_where_the_entry_has_moved() {
    let simulation = &mut start(&[]);
    let players = Players::new(simulation.scenario(), ["post"]).unwrap();
    let entry = |name| format!("{{ name = '{name}', unit = 'dummy', faction = 'blue' }}");
    let spawns = format!("spawn=[{}, {}]", entry("first"), entry("post"));
    simulation.retune(&yard_with(&[&spawns])).unwrap();
    simulation.feed(&players, &[Input::default().walking([1.0, 0.0])]);
    steps(simulation, 1);
    assert_eq!(position(simulation, POST), [-19.0, 0.0]);
}
