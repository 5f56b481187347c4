//! A fight that a game has captured, on the command line.

use crate::support::Folder;
use fracas_sim::{Options, Scenario, Simulation};

/// `sim/examples/host.rs` made it. It never changes.
const CAPTURED: &[u8] = include_bytes!("../fixtures/format-2.rec");

#[test]
fn a_games_recording_replays_explains_profiles_and_gates() {
    let folder = Folder::new();
    folder.write("game.rec", CAPTURED);
    let replayed = folder.fracas("replay game.rec --json").exits(0).json();
    assert_eq!((&replayed["ticks"], &replayed["units"]["spawned"]), (&300.into(), &16.into()));
    folder.fracas("explain game.rec --tick 0 --target 0").exits(0).prints("equip `sword`");
    folder.fracas("explain game.rec --tick 300 --target 0").exits(2).says("has 300 ticks");

    let profile = folder.fracas("profile game.rec --replays 1 --json").exits(0).json();
    assert_eq!(profile["hash"], replayed["hash"]);
    assert_eq!(profile["totals"]["blows"], replayed["work"]["blows"]);
    let content = profile["content"].as_array().unwrap();
    assert!(content.iter().any(|it| it["kind"] == "host" && it["name"] == "trap"));
    folder.fracas("profile game.rec --seed 2").exits(2).says("played as it was");
    folder.fracas("profile game.rec --out game.rec").exits(2);

    folder.fracas("gate --baseline gate.toml --update game.rec").exits(0);
    assert!(folder.read("gate.toml").contains(replayed["hash"].as_str().unwrap()));
    folder.fracas("gate --baseline gate.toml").exits(0);
}

#[test]
fn a_recording_may_begin_in_mid_fight() {
    let scenario =
        Scenario::from_toml("format = 2\nunits.u = {}\nhost.factions = ['red']").unwrap();
    let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
    for tick in 0..9 {
        if tick == 4 {
            simulation.start_recording().unwrap();
        }
        simulation.spawn("u", "red", [0.0; 2], 0.0).unwrap();
        simulation.step().unwrap();
    }
    let folder = Folder::new();
    folder.write("late.rec", simulation.recording().unwrap().to_bytes());
    folder.fracas("replay late.rec").exits(0);
    folder.fracas("explain late.rec --tick 3 --target 0").exits(2).says("counted from 4");
    folder.fracas("explain late.rec --tick 8 --target 8").exits(0).prints("spawn `u` of `red`");
    let profile = folder.fracas("profile late.rec --report late.html --json").exits(0).json();
    assert_eq!((&profile["ticks"], &profile["totals"]["spawns"]), (&5.into(), &5.into()));
}

#[test]
fn players_inputs_are_played_too() {
    let folder = Folder::new();
    let run =
        folder.fracas("run duel --players 2 --ticks 60 --record duel.rec --json").exits(0).json();
    assert_eq!(folder.fracas("profile duel.rec --json").exits(0).json()["hash"], run["hash"]);
}
