//! Lets `fracas gate` step and time your program.
//!
//! Implement [`Steppable`] (a [`Simulation`] already does) and call [`serve`] when the program is
//! started with the argument [`ARGUMENT`].
//!
//! ```
//! use fracas_sim::stepping::serve;
//! use fracas_sim::{Scenario, Simulation};
//! use std::time::Instant;
//!
//! // A real program passes its standard input and output.
//! let (requests, mut answers) = ("open empty\nstep 2\n".as_bytes(), Vec::new());
//! let start = Instant::now();
//! serve(requests, &mut answers, &|| start.elapsed(), |setup| {
//!     let scenario = Scenario::from_toml("format = 1\nticks = 9")?.with(&setup.overrides)?;
//!     Ok(Simulation::new(&scenario, setup.options)?)
//! })?;
//! assert!(answers.starts_with(b"fracas-gate 1\nready 9\ntick "));
//! # Ok::<(), std::io::Error>(())
//! ```

mod server;
mod setup;
mod stopwatch;
#[cfg(test)]
mod tests;

pub use server::serve;
pub use setup::Setup;
pub use stopwatch::Stopwatch;

use crate::Simulation;

/// The version of the protocol, which a program states in its first line.
pub const VERSION: u32 = 1;

/// The one argument with which the gate starts a program.
pub const ARGUMENT: &str = "gate-serve";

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
}

impl Steppable for Simulation {
    fn ticks(&self) -> u32 {
        self.scenario().ticks()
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
            ("unit_ticks", work.unit_ticks),
        ]
    }
}
