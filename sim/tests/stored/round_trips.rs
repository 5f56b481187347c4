use crate::{brawl, inputs, play, players};
use fracas_sim::{Error, Options, Recording, Scenario, Simulation, Snapshot, Tick};

fn events(simulation: &Simulation) -> String {
    serde_json::to_string(&simulation.events().collect::<Vec<_>>()).unwrap()
}

#[test]
fn restoring_after_every_tick_changes_no_state_and_no_event() {
    let mut options = Options::default();
    options.events = true;
    let [mut steady, mut restored] =
        [(); 2].map(|()| Simulation::new(brawl().scenario(), options).unwrap());
    for _ in 0..120 {
        play(&mut steady, 1);
        play(&mut restored, 1);
        assert_eq!(events(&steady), events(&restored));
        let snapshot = restored.snapshot().unwrap();
        restored.restore(&Snapshot::from_bytes(snapshot.as_bytes().to_vec()).unwrap()).unwrap();
        assert_eq!(steady.difference(&restored), None);
        assert_eq!(steady.hash(), restored.hash());
        assert!(steady.units().eq(restored.units()));
        assert_eq!(restored.snapshot().unwrap(), snapshot);
    }
    let work = restored.work();
    assert_eq!((work.hits, work.deaths), (steady.work().hits, steady.work().deaths));
    assert!(work.deaths > 5 && work.triggers > 5 && work.pulses > 5, "{work:?}");
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_rows() {
    let mut simulation = brawl();
    play(&mut simulation, 70);
    let before = simulation.snapshot().unwrap();
    simulation.shuffle_storage(3);
    assert_eq!(simulation.snapshot().unwrap(), before);
}

#[test]
fn a_checkpoint_goes_back_and_forth_across_spawns_and_deaths() {
    let (mut steady, mut rolled) = (brawl(), brawl());
    let [mut earlier, mut later] = [(); 2].map(|()| rolled.checkpoint());
    for _ in 0..15 {
        rolled.checkpoint_into(&mut earlier);
        (0..11).for_each(|_| rolled.step().unwrap());
        rolled.roll_back(&earlier).unwrap();
        play(&mut rolled, 8);
        rolled.checkpoint_into(&mut later);
        rolled.roll_back(&earlier).unwrap();
        assert_eq!(steady.difference(&rolled), None);
        rolled.roll_back(&later).unwrap();
        play(&mut steady, 8);
        assert_eq!(steady.difference(&rolled), None);
    }
    assert_eq!(later.tick(), Tick(120));
}

#[test]
fn rolling_back_undoes_a_stop_at_a_limit() {
    let text = format!("{}\n[limits]\nunits = 33", include_str!("brawl.toml"));
    let scenario = Scenario::from_toml(&text).unwrap();
    let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
    let (start, hash) = (simulation.checkpoint(), simulation.hash());
    let run_to_limit = |simulation: &mut Simulation| {
        (0..120).find_map(|_| {
            simulation.feed(&players(simulation), &inputs(simulation));
            simulation.step().err()
        })
    };
    let limit = run_to_limit(&mut simulation).unwrap();
    assert_eq!(simulation.snapshot().unwrap_err(), limit);
    simulation.roll_back(&start).unwrap();
    assert_eq!(simulation.hash(), hash);
    assert_eq!(run_to_limit(&mut simulation), Some(limit));
}

#[test]
fn a_state_of_another_scenario_is_refused() {
    let text = include_str!("brawl.toml").replace("seed = 7", "seed = 8");
    let other = Simulation::new(&Scenario::from_toml(&text).unwrap(), Options::default()).unwrap();
    assert_eq!(brawl().restore(&other.snapshot().unwrap()), Err(Error::OtherScenario));
    assert_eq!(brawl().roll_back(&other.checkpoint()), Err(Error::OtherScenario));
}

#[test]
fn a_recording_that_begins_in_mid_run_replays() {
    let mut simulation = brawl();
    play(&mut simulation, 30);
    let mut recording = Recording::begin(&simulation, &players(&simulation)).unwrap();
    for _ in 0..40 {
        let inputs = inputs(&simulation);
        play(&mut simulation, 1);
        recording.add_tick(&inputs, simulation.hash());
    }
    let recording = Recording::from_bytes(&recording.to_bytes()).unwrap();
    let mut replay = recording.start(Options::default()).unwrap();
    for tick in 0..recording.ticks() {
        assert_eq!(Some(replay.hash()), recording.hash_after(tick));
        replay.feed(recording.players(), &recording.inputs(tick));
        replay.step().unwrap();
    }
    assert_eq!((replay.tick(), replay.hash()), (Tick(70), simulation.hash()));
}
