//! Where two runs that should agree part.

use crate::io::failure::{Exit, Failure};
use crate::io::stored;
use fracas_sim::{Difference, Simulation, Tick};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Divergence {
    /// The first tick whose result differs; absent where they differ before any.
    pub tick: Option<u32>,
    /// The unit's name, if it has one.
    pub name: Option<String>,
    /// Absent where only the hashes, the counts or a limit tell the runs apart.
    #[serde(flatten)]
    pub difference: Option<Difference>,
    pub message: String,
}

impl Divergence {
    pub fn between(left: &Simulation, right: &Simulation) -> Option<Self> {
        let difference = left.difference(right)?;
        let name = difference.unit.and_then(|id| left.unit(id)?.name).map(str::to_owned);
        let known_as =
            name.as_ref().map_or(String::new(), |name| format!(" (the unit is `{name}`)"));
        let told = Self::told(left.tick(), &format!("{difference}{known_as}"));
        Some(Self { name, difference: Some(difference), ..told })
    }

    /// `next` is the tick that would be played next.
    pub fn told(next: Tick, what: &str) -> Self {
        let message = format!("{}: {what}", stored::moment(next));
        Self { tick: next.0.checked_sub(1), name: None, difference: None, message }
    }

    /// `who` is such as "the runs differ".
    pub fn failure(&self, who: &str) -> Failure {
        Failure::new(Exit::Diverged, format!("{who} {}", self.message))
    }
}
