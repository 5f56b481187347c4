//! A deterministic, parallel crowd combat simulation.
//!
//! Skills, buffs and crowds are data, in TOML. A [`Scenario`] is such a file, checked and compiled;
//! a [`Simulation`] plays it one tick at a time. The result is the same, bit for bit, on any number
//! of threads. The library reads no file and no clock, and prints nothing.
//!
//! ```
//! use fracas_sim::{Options, Scenario, Simulation};
//!
//! let scenario = Scenario::from_toml(
//!     r#"
//!     format = 1
//!     spawn = [
//!       { name = "mage", unit = "dummy", faction = "red" },
//!       { name = "foe", unit = "dummy", faction = "blue", at = [1, 0] },
//!     ]
//!     script = [{ tick = 0, unit = "mage", do = [{ launch = "nova" }] }]
//!     units.dummy = {}
//!     attacks.nova = { boxes = [{ circle = 2 }], on_hit = [{ damage = 30 }] }
//!     "#,
//! )?;
//! let mut simulation = Simulation::new(&scenario, Options::default())?;
//! simulation.step()?;
//! let foe = simulation.id_of("foe").and_then(|id| simulation.unit(id));
//! assert_eq!(foe.map(|foe| foe.health), Some(70.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brain;
mod census;
mod event;
mod expectation;
pub mod explain;
mod ids;
mod input;
pub mod nav;
mod observer;
mod reading;
mod rules;
mod scenario;
mod simulation;
mod spatial;
mod stages;
pub mod stepping;
mod stored;
mod tally;
mod text;
mod unit_state;
mod workers;
mod world;

pub use census::{Charge, Content, ContentKind};
pub use event::{Event, EventKind, InstanceId};
pub use expectation::{Check, check_expectations};
pub use ids::{Tick, UnitId};
pub use input::{Input, Key, Players, UnknownUnit};
pub use observer::{Observer, Stage};
pub use rules::outcome::Outcome;
pub use scenario::{Diagnostic, LoadError, Overrides, Scenario, Source};
pub use simulation::{Error, Options, Simulation};
pub use spatial::IndexKind;
pub use stages::limits::LimitError;
pub use stored::{Checkpoint, FileError, RULES_VERSION, Recording, Snapshot};
pub use tally::Counts;
pub use unit_state::{Activity, UnitState};
pub use world::Work;
pub use world::logical::Difference;

/// For the project's own benchmarks. Promises nothing.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub mod spatial {
        pub use crate::spatial::*;
    }
    pub mod workers {
        pub use crate::workers::Workers;
    }
}
