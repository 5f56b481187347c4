//! What `act` hands on.

use super::site::ShardBuffers;
use crate::base::ids::UnitId;
use crate::model::KindId;
use crate::rules::actor::Request;
use crate::rules::choice::{Admission, Refusal};
use crate::tick::shared::log::Log;
use crate::world::{Direct, Summoned, Teleport};

/// For one block of rows.
#[derive(Default)]
#[repr(align(128))]
pub struct Acted {
    /// Summoned units whose last tick this is.
    pub expiring: Vec<UnitId>,
    /// Kept while explaining.
    pub verdicts: Vec<(UnitId, Request, Result<Admission, Refusal>)>,
    /// The kind of each unit for which more than time had passed, kept for the census.
    pub performers: Vec<KindId>,
    pub(super) directs: Vec<Direct>,
    pub(super) summons: Vec<Summoned>,
    pub(super) teleports: Vec<Teleport>,
    /// Lent to the block's work, and empty between ticks.
    pub(super) shard: ShardBuffers,
    pub(super) log: Log,
}
