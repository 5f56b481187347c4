//! What one stage hands to the next. It keeps its memory from tick to tick, and none of it is state.

use super::act::Acted;
use super::census::Census;
use super::commit::Ledger;
use super::log::Log;
use super::movement::{Crowd, Moved};
use super::query::{Candidate, Lane, Strike};
use super::resolve::{Recipes, Resolved};
use super::sort::Sorter;
use super::spawn::Agenda;
use super::think::Thinking;
use crate::api::input::Input;
use crate::base::ids::UnitId;
use crate::model::{Model, SpawnId};
use crate::rules::plan::Plan;
use crate::spatial::{Index, IndexConfig};
use crate::world::Direct;
use crate::world::order::RowOrder;

pub struct Scratch {
    pub agenda: Agenda,
    /// What the players give their units on the coming tick.
    pub inputs: Vec<(SpawnId, Input)>,
    pub order: RowOrder,
    pub index: Index,
    /// The index holds every row that the last tick ended with.
    pub index_is_current: bool,
    /// `Work::candidates` before the last `query`.
    pub candidates_before: u64,
    /// This tick's script, window and trigger effects, in commit order.
    pub direct: Vec<Direct>,
    /// Summoned units whose last tick this is.
    pub expiring: Vec<UnitId>,
    pub thinking: Thinking,
    pub acted: Vec<Acted>,
    /// Absent without separation.
    pub crowd: Option<Crowd>,
    pub moved: Vec<Moved>,
    pub lanes: Vec<Lane>,
    /// One for each instance.
    pub strikes: Vec<Strike>,
    /// One for each thread.
    pub recipes: Vec<Recipes>,
    pub sorter: Sorter,
    /// Each block's candidates, by target and in commit order.
    pub candidates: Vec<Vec<Candidate>>,
    pub resolved: Vec<Resolved>,
    pub ledger: Ledger,
    pub log: Log,
    pub census: Census,
}

impl Scratch {
    pub fn new(model: &Model, plan: &Plan, index: IndexConfig) -> Self {
        Self {
            agenda: Agenda::new(model),
            inputs: Vec::new(),
            order: RowOrder::new(plan.typical_reach),
            index: Index::new(index),
            index_is_current: false,
            candidates_before: 0,
            direct: Vec::new(),
            expiring: Vec::new(),
            thinking: Thinking::default(),
            acted: Vec::new(),
            crowd: model.world.separation.then(|| Crowd::new(model, index.simd)),
            moved: Vec::new(),
            lanes: Vec::new(),
            strikes: Vec::new(),
            recipes: Vec::new(),
            sorter: Sorter::default(),
            candidates: Vec::new(),
            resolved: Vec::new(),
            ledger: Ledger::default(),
            log: Log::default(),
            census: Census::default(),
        }
    }
}
