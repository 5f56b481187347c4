//! A deterministic, parallel crowd combat simulation.

mod ids;
pub mod nav;
pub mod scenario;
pub mod spatial;
pub mod text;
mod unit_state;
pub mod workers;

pub use ids::{Tick, UnitId};
pub use scenario::{Diagnostic, LoadError, Overrides, Scenario, Source};
pub use unit_state::{Activity, UnitState};
