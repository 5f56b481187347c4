//! A deterministic, parallel crowd combat simulation.
//!
//! Skills, buffs and crowds are data, in TOML. A [`Scenario`] is such a file, checked and compiled;
//! a [`Simulation`] plays it one tick at a time. The result is the same, bit for bit, on any number
//! of threads. The library reads no file and prints nothing. It reads a clock only with several
//! threads, to leave out one that comes late; no result depends on that.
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
//!
//! | To | Use |
//! |---|---|
//! | Load files, or change their values | [`Scenario::load`], [`Source`], [`Overrides`] |
//! | Choose threads and the index | [`Options`] |
//! | Let players steer units | [`Simulation::feed`], [`Players`], [`Input`] |
//! | Read what happened | [`Simulation::units`], [`Simulation::events`], [`Simulation::hash`] |
//! | Roll back, save and replay | [`Checkpoint`], [`Snapshot`], [`Recording`] |
//! | Learn what costs time | [`Observer`], [`Simulation::work`], [`Simulation::census`] |
//! | Learn why a unit was hit, or draw a tick | [`explain`] |
//! | Check a file's `[[expect]]` | [`check_expectations`] |
//! | Put your program under `fracas gate` | [`stepping`] |
//!
//! Types that are `#[non_exhaustive]` will gain fields or variants. The wording of messages and
//! reasons may change, and so may whatever is hidden from these pages.

// `internals` opens modules that are no part of the API.
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]

mod api;
mod base;
mod brain;
mod formula;
mod load;
mod model;
pub mod nav;
mod rules;
mod spatial;
mod store;
mod tick;
mod watch;
mod world;

pub use api::checkpoint::Checkpoint;
pub use api::error::Error;
pub use api::expectation::{Check, check_expectations};
pub use api::explain;
pub use api::input::{Input, Key, Players, UnknownUnit};
pub use api::observer::Observer;
pub use api::options::Options;
pub use api::recording::Recording;
pub use api::simulation::Simulation;
pub use api::stepping;
pub use api::unit_state::{Activity, UnitState};
pub use api::warning::Warning;
pub use base::ids::{Tick, UnitId};
pub use load::{Diagnostic, LoadError, Overrides, Scenario, Source};
pub use rules::outcome::Outcome;
pub use spatial::IndexKind;
pub use store::state::Difference;
pub use store::{FileError, RULES_VERSION, Snapshot};
pub use tick::shared::limits::LimitError;
pub use tick::shared::stage::Stage;
pub use watch::census::Counts;
pub use watch::census::{Charge, Content, ContentKind};
pub use watch::event::{Event, EventKind, InstanceId};
pub use world::Work;

/// For the `fracas` command. Promises nothing.
#[doc(hidden)]
pub mod tooling {
    pub use crate::base::cold_sort;
    pub use crate::base::text::{StoredText, decode};
    pub use crate::load::{
        Absent, Definition, Edit, Edits, KeyRow, KeyTable, NO_WARNING, OldFault, Places, TABLES,
        Type, definitions,
    };
}

/// For the project's own benchmarks. Promises nothing.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub mod spatial {
        pub use crate::spatial::*;
    }
    pub mod workers {
        pub use crate::base::workers::Workers;
    }
}
