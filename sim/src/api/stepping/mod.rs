//! Lets `fracas gate` step and time your program.
//!
//! Implement [`Steppable`] (a [`Simulation`](crate::Simulation) already does) and call [`serve`]
//! when the program is started with the argument [`ARGUMENT`].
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
mod steppable;
mod stopwatch;
#[cfg(test)]
mod tests;

pub use server::{ARGUMENT, VERSION, serve};
pub use setup::Setup;
pub use steppable::{Fault, Steppable};
pub use stopwatch::Stopwatch;
