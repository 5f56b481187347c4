use fracas_sim::{Input, Options, Players, Scenario, Simulation, UnitId};

const RING: &str = r#"
format = 1
spawn = [{ name = "hero", unit = "boxer", faction = "red" }]
units.boxer = { actions = ["jab", "hook"], attributes = { move_speed = 60 } }
actions.jab = { frames = 2, commands = [{ keys = ["a"] }] }
actions.hook = { frames = 2, priority = 1, commands = [{ keys = ["a", "b"] }] }
"#;

/// The hero's action and position after each tick. Every player controls the hero.
fn play(text: &str, ticks: &[&[Input]]) -> Vec<(String, [f32; 2])> {
    let scenario = Scenario::from_toml(text).unwrap();
    let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
    let step = |inputs: &&[Input]| {
        simulation.feed(&Players::new(&scenario, vec!["hero"; inputs.len()]).unwrap(), inputs);
        simulation.step().unwrap();
        let hero = simulation.unit(UnitId(0)).unwrap();
        (hero.action.to_owned(), hero.position)
    };
    ticks.iter().map(step).collect()
}

fn holding(key: &str) -> Input {
    Input::default().holding(Scenario::from_toml(RING).unwrap().key(key).unwrap())
}

fn walking(way: [f32; 2]) -> Input {
    Input::default().walking(way)
}

#[test]
fn a_held_key_is_pressed_once() {
    let (down, up) = (&[holding("a")][..], &[Input::default()][..]);
    let ticks = play(RING, &[down, down, down, up, down]);
    let actions: Vec<_> = ticks.iter().map(|tick| tick.0.as_str()).collect();
    assert_eq!(actions, ["jab", "jab", "idle", "idle", "jab"]);
}

#[test]
fn keys_add_up_and_the_lowest_player_who_walks_decides() {
    let inputs = [holding("b"), walking([0.0, 1.0]), holding("a").walking([1.0, 0.0])];
    assert_eq!(play(RING, &[&inputs]), [("hook".to_owned(), [0.0, 1.0])]);
}

#[test]
fn the_script_has_the_last_word() {
    let text = format!("{RING}\n[[script]]\ntick = 0\nunit = 'hero'\nwalk = 0");
    let north = &[walking([0.0, 1.0])][..];
    let ticks = play(&text, &[north, north]);
    assert_eq!([ticks[0].1, ticks[1].1], [[1.0, 0.0], [1.0, 1.0]]);
}

#[test]
fn a_brain_rests_while_its_unit_is_fed() {
    let text = RING.replace("actions = [", "brain = 'chase', actions = [").replace(
        "}]\nunits",
        "}, { unit = 'post', faction = 'blue', at = [5, 0] }]\nunits.post = {}\nunits",
    );
    let (fed, unfed) = (&[Input::default()][..], &[][..]);
    let ticks = play(&text, &[[fed; 40], [unfed; 40]].concat());
    assert_eq!(ticks[39].1, [0.0, 0.0]);
    assert!(ticks[79].1[0] > 1.0, "{:?}", ticks[79]);
}

#[test]
fn no_input_walks_faster_than_the_unit() {
    let wild = [walking([1e30, 3.0]), walking([f32::NAN; 2]), Input::from([0x80; Input::SIZE])];
    let distances = wild.map(|input| {
        let [x, y] = play(RING, &[&[input]])[0].1;
        (x.hypot(y) * 1000.0).round()
    });
    assert_eq!(distances, [1000.0, 0.0, 1000.0]);
}

#[test]
fn an_input_survives_its_bytes() {
    let input = holding("b").walking([-0.5, 1.0]).aiming([-12.25, 1e6]);
    assert_eq!(Input::from(<[u8; Input::SIZE]>::from(input)), input);
    assert_eq!(Input::from([0; Input::SIZE]), Input::default());
}

#[test]
fn a_player_needs_a_unit_that_exists() {
    let error = Players::new(&Scenario::from_toml(RING).unwrap(), ["hero", "ghost"]).unwrap_err();
    assert_eq!(error.to_string(), "the scenario has no unit named `ghost`");
}
