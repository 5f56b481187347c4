//! The ways of playing a scenario that must all give one result.

use super::reference::{BeforeTick, Mode, Reference};
use crate::io::controls::Controls;
use crate::io::engine::all_cores;
use crate::io::failure::Failure;
use fracas_sim::{IndexKind, Options, Simulation, Snapshot};

/// Brute force takes the square of the crowd.
const MOST_FOR_BRUTE_FORCE: u64 = 5000;
/// A prime, so that it falls on every frame of a looping action.
const PERIOD: u32 = 7;
const MISPREDICTED_TICKS: u32 = 3;

pub fn all(reference: &Reference) -> Vec<Mode> {
    let with = |name: &str, change: &dyn Fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        Mode { name: name.to_owned(), options, before_tick: |_, _| Ok(()), skipped: None }
    };
    let threads = |count: usize| with(&format!("{count} threads"), &|o| o.threads = count);
    let cells = |factor: f32| {
        let size = reference.cell_size.unwrap_or(4.0) * factor;
        let on_grid = |o: &mut Options| (o.index, o.cell_size) = (IndexKind::Grid, Some(size));
        with(&format!("cell size {size:.2}"), &on_grid)
    };
    let disturbed =
        |name: &str, before_tick: BeforeTick| Mode { before_tick, ..with(name, &|_| {}) };
    let too_many = reference.most_alive > MOST_FOR_BRUTE_FORCE;
    vec![
        threads(2),
        threads(all_cores().max(4)),
        with("3 threads, split finely", &|o| (o.threads, o.split_finely) = (3, true)),
        with("index grid", &|o| o.index = IndexKind::Grid),
        with("index rtree", &|o| o.index = IndexKind::RTree),
        Mode {
            skipped: too_many.then_some("over 5,000 units; a lower --scale includes it"),
            ..with("index brute", &|o| o.index = IndexKind::Brute)
        },
        cells(0.37),
        cells(3.1),
        with("SIMD off", &|o| (o.index, o.simd) = (IndexKind::Grid, false)),
        with("events on", &|o| o.events = true),
        disturbed("shuffled storage", shuffle),
        disturbed("save and restore", save_and_restore),
        disturbed("rollback", roll_back),
    ]
}

fn is_due(simulation: &Simulation) -> bool {
    simulation.tick().0.is_multiple_of(PERIOD)
}

fn shuffle(simulation: &mut Simulation, _: Options) -> Result<(), Failure> {
    if is_due(simulation) {
        simulation.shuffle_storage(simulation.tick().0.into());
    }
    Ok(())
}

/// Nothing but the bytes carries over.
fn save_and_restore(simulation: &mut Simulation, options: Options) -> Result<(), Failure> {
    if is_due(simulation) {
        let snapshot = Snapshot::from_bytes(simulation.snapshot()?.into_bytes());
        *simulation = Simulation::resume(&snapshot.map_err(Failure::bad_input)?, options)?;
    }
    Ok(())
}

/// Plays on with wrong inputs, as a peer does that predicts badly, and then takes that back.
fn roll_back(simulation: &mut Simulation, _: Options) -> Result<(), Failure> {
    if is_due(simulation) {
        let checkpoint = simulation.checkpoint();
        let wrong = Controls::seeded(simulation.scenario(), simulation.tick().0.into());
        for _ in 0..MISPREDICTED_TICKS {
            wrong.feed(simulation);
            // A limit that is hit here is taken back with the rest.
            let _ = simulation.step();
        }
        simulation.roll_back(&checkpoint)?;
    }
    Ok(())
}
