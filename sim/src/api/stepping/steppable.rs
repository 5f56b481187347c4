//! What a program must be able to do.

use super::stopwatch::Stopwatch;
use crate::{Charge, Simulation};

/// Why a program could not open a scenario or play a tick. The gate shows its text.
pub type Fault = Box<dyn std::error::Error>;

/// A deterministic program that plays one tick at a time.
pub trait Steppable {
    /// The length of a run. The gate may step further.
    fn ticks(&self) -> u32;

    /// Plays one tick. The whole call is timed; `stopwatch` times its stages, if it has any.
    fn play_tick(&mut self, stopwatch: &Stopwatch) -> Result<(), Fault>;

    /// A hash of all the state that counts as the outcome. It is not timed.
    fn state_hash(&self) -> u64;

    /// Exact totals of work since the first tick. A name holds no white space and no `=`.
    fn counts(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// The [`Simulation::census`] of a simulation within, so that the gate can name the definitions
    /// that take more work.
    fn charges(&self) -> Vec<Charge> {
        Vec::new()
    }
}

impl Steppable for Simulation {
    fn ticks(&self) -> u32 {
        self.playback.as_ref().map_or(self.scenario().ticks(), |it| it.journal.ticks())
    }

    fn play_tick(&mut self, stopwatch: &Stopwatch) -> Result<(), Fault> {
        Ok(self.step_observed(stopwatch)?)
    }

    fn state_hash(&self) -> u64 {
        self.hash()
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        let work = self.work();
        vec![
            ("queries", work.queries),
            ("tested", work.tested),
            ("candidates", work.candidates),
            ("hits", work.hits),
            ("deaths", work.deaths),
            ("pulses", work.pulses),
            ("blows", work.blows),
            ("buffs", work.buffs),
            ("triggers", work.triggers),
            ("thinks", work.thinks),
            ("path_steps", work.path_steps),
            ("cells_searched", work.cells_searched),
            ("neighbors", work.neighbors),
            ("unit_ticks", work.unit_ticks),
        ]
    }

    fn charges(&self) -> Vec<Charge> {
        self.census()
    }
}
