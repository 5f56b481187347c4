//! Changes to a scenario that are not in its files.

use serde::{Deserialize, Serialize};

/// Changes to a scenario that are not in its files. The default changes nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overrides {
    /// Replaces `seed`.
    pub seed: Option<u64>,
    /// Replaces `ticks`.
    pub ticks: Option<u32>,
    /// Multiplies the count of every unnamed spawn, and by its root the spawns' layouts and
    /// positions, the bounds and the map, so that density holds.
    pub scale: Option<f64>,
    /// Each is `dotted.path=VALUE`, such as `spawn.0.count=10`; they apply in order. The value is
    /// TOML, or else text.
    pub sets: Vec<String>,
}

impl Overrides {
    pub(super) fn scale_or_one(&self) -> f64 {
        self.scale.unwrap_or(1.0)
    }

    pub(super) fn on_top_of(&self, earlier: &Self) -> Self {
        Self {
            seed: self.seed.or(earlier.seed.filter(|_| !self.sets_key("seed"))),
            ticks: self.ticks.or(earlier.ticks.filter(|_| !self.sets_key("ticks"))),
            scale: self.scale.or(earlier.scale),
            sets: [earlier.sets.as_slice(), &self.sets].concat(),
        }
    }

    fn sets_key(&self, key: &str) -> bool {
        self.sets.iter().filter_map(|set| set.split_once('=')).any(|(path, _)| path.trim() == key)
    }
}
