//! A unit's `state`.

use super::words::{Word, words};
use serde::Serialize;

words! {
    /// What a unit is doing: the last of these that applies.
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Activity {
        /// Standing, in its idle action.
        Idle = "idle",
        /// Walking, in its idle action.
        Moving = "moving",
        /// In any other action.
        Acting = "acting",
        /// Staggered on this tick, or stunned.
        Staggered = "staggered",
        /// A knockback has yet to move it.
        KnockedBack = "knocked_back",
        /// It has the status `airborne`.
        Airborne = "airborne",
        /// No longer alive.
        Dead = "dead",
    }
}

impl Activity {
    /// Its name in files and in JSON.
    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}
