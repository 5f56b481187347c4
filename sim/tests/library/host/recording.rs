use super::{POST, start, steps};
use fracas_sim::host::Order;
use fracas_sim::{Input, Options, Players, Recording, Simulation, Snapshot, Tick};
use xxhash_rust::xxh3::xxh3_64;

/// Checks that it replays to the present state, and gives its first tick and its length.
fn span(simulation: &Simulation) -> (Tick, u32) {
    let recording = Recording::from_bytes(&simulation.recording().unwrap().to_bytes()).unwrap();
    let mut replay = recording.start(Options::default()).unwrap();
    steps(&mut replay, recording.ticks());
    assert_eq!(replay.difference(simulation), None);
    (recording.first_tick(), recording.ticks())
}

fn give_one_of_each(simulation: &mut Simulation) {
    let wolf = simulation.spawn("wolf", "red", [3.0, 1.0], 0.0).unwrap();
    simulation.equip(wolf, "axe").unwrap();
    simulation.unequip(POST, "sword").unwrap();
    simulation.set_attribute(wolf, "armor", 3.0).unwrap();
    simulation.apply("hurt", wolf, POST, 5.0).unwrap();
    simulation.place(POST, [1.0, 1.0]).unwrap();
    let (target, go_to) =
        (Order::Target(Some(POST)), Order::GoTo { point: [30.0, 0.0], within: 1.0 });
    for order in [target, Order::Stop, go_to, Order::Action("wave"), Order::Hold("up")] {
        simulation.order(wolf, order).unwrap();
    }
}

#[test]
fn a_recording_holds_inputs_and_is_cut_by_a_rollback_or_else_begins_anew() {
    let simulation = &mut start(&[]);
    let players = Players::new(simulation.scenario(), ["post"]).unwrap();
    give_one_of_each(simulation);
    simulation.start_recording().unwrap();
    simulation.feed(&players, &[Input::default().walking([0.5, 1.0])]);
    steps(simulation, 3);
    let early = simulation.checkpoint();
    give_one_of_each(simulation);
    steps(simulation, 2);
    let undone = simulation.checkpoint();
    assert_eq!(span(simulation), (Tick(0), 5));
    for _ in 0..2 {
        simulation.roll_back(&early).unwrap();
        steps(simulation, 20);
        assert_eq!(span(simulation), (Tick(0), 23));
    }
    simulation.roll_back(&undone).unwrap();
    steps(simulation, 1);
    assert_eq!(span(simulation), (Tick(5), 1));
    assert!(simulation.stop_recording().is_some() && simulation.recording().is_none());
}

/// Each of the last bytes is changed behind a checksum that holds.
fn damaged(file: &[u8], last: usize) -> impl Iterator<Item = Vec<u8>> {
    (file.len() - 8 - last..file.len() - 8).flat_map(move |at| {
        [0, 0xff, file[at].wrapping_add(1)].map(|byte| {
            let mut file = file[..file.len() - 8].to_vec();
            file[at] = byte;
            file.extend(xxh3_64(&file).to_le_bytes());
            file
        })
    })
}

#[test]
fn changed_commands_in_a_file_are_refused_or_harmless() {
    let simulation = &mut start(&[]);
    simulation.start_recording().unwrap();
    simulation.retune(&super::larger_yard("[units.ant]", &[])).unwrap();
    give_one_of_each(simulation);
    steps(simulation, 2);
    let recording = simulation.recording().unwrap().to_bytes();
    give_one_of_each(simulation);
    let snapshot = simulation.snapshot().unwrap().into_bytes();
    assert_eq!([recording[8], snapshot[8]], [2, 2], "the format");
    let mut counts = [0; 2];
    for file in damaged(&recording, 70) {
        let replay = Recording::from_bytes(&file).map(|it| it.start(Options::default()).unwrap());
        counts[usize::from(replay.map(|mut it| steps(&mut it, 3)).is_ok())] += 1;
    }
    for file in damaged(&snapshot, 180) {
        let restored = simulation.restore(&Snapshot::from_bytes(file).unwrap());
        counts[usize::from(restored.map(|()| steps(simulation, 3)).is_ok())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 100), "refused and played: {counts:?}");
}
