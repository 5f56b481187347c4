//! What `act` hands on.

use super::site::ShardBuffers;
use crate::base::ids::UnitId;
use crate::model::{ActionId, KindId, PoolId, Set, StatusId};
use crate::rules::actor::Request;
use crate::rules::choice::{Admission, Refusal};
use crate::tick::shared::conditions::Docket;
use crate::tick::shared::log::Log;
use crate::world::{Direct, Summoned, Teleport};

/// For one block of rows.
#[derive(Default)]
#[repr(align(128))]
pub struct Acted {
    /// Summoned units whose last tick this is.
    pub expiring: Vec<UnitId>,
    pub payments: Vec<Payment>,
    /// Rows that need another sheet before they go on: whether their frame moved, and the statuses
    /// that they have come to have.
    pub(super) changing: Vec<(u32, bool, Set<StatusId>)>,
    /// The windows entered, and each one's row.
    pub(super) docket: Docket,
    pub(super) rows: Vec<u32>,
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

/// One cost of an action that has started.
#[derive(Clone, Copy)]
pub struct Payment {
    pub unit: UnitId,
    pub action: ActionId,
    /// Absent for health.
    pub pool: Option<PoolId>,
    pub amount: f64,
}
