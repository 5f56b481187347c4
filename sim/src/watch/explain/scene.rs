//! The tick as `explain` looks at it, and the names of those in it.

use super::report::{Explanation, Link};
use crate::base::ids::UnitId;
use crate::rules::agent::CauseId;
use crate::tick::context::Context;
use crate::tick::resolve::Resolved;
use crate::tick::scratch::Scratch;
use crate::tick::view::View;
use crate::world::World;
use crate::world::causes::Cause;
use std::collections::BTreeMap;

/// The least distance that counts as near. Where attacks are larger, their usual reach does.
const LEAST_NEAR: f32 = 4.0;

pub type Explanations = BTreeMap<UnitId, Explanation>;

pub struct Scene<'a> {
    pub cx: &'a Context<'a>,
    pub world: &'a World,
    pub scratch: &'a Scratch,
    pub view: View<'a>,
}

impl<'a> Scene<'a> {
    pub fn begin(&self, id: UnitId) -> Explanation {
        Explanation {
            format: 1,
            tick: self.view.now,
            target: id,
            name: self.name(id),
            state: self.view.units.row_of(id).map(|row| self.state(row)),
            requests: Vec::new(),
            near: self.near(),
            contacts: Vec::new(),
            effects: Vec::new(),
            committed: Vec::new(),
            alive: false,
            health: 0.0,
        }
    }

    pub fn near(&self) -> f32 {
        self.view.plan.typical_reach.max(LEAST_NEAR)
    }

    pub fn name(&self, id: UnitId) -> Option<String> {
        self.view.model.spawns[*self.world.names.get(&id)?].name.clone()
    }

    pub fn label(&self, id: UnitId) -> String {
        label(id, self.name(id).as_deref())
    }

    /// Each block of `resolve`'s output, and who is at an offset in it.
    pub fn blocks(&self) -> impl Iterator<Item = (&'a Resolved, impl Fn(u16) -> UnitId)> {
        let (size, identity) = (self.cx.blocks.size(), self.view.units.identity);
        self.scratch.resolved.iter().enumerate().map(move |(nth, block)| {
            (block, move |offset| identity[nth * size + usize::from(offset)].id)
        })
    }

    pub fn chain(&self, cause: CauseId) -> Vec<Link> {
        let link = |Cause { link, occasion, .. }| Link {
            kind: link.kind(),
            name: link.name(self.view.model).to_owned(),
            tick: occasion.map(|(tick, _)| tick),
            owner: occasion.map(|(_, owner)| owner),
            owner_name: occasion.and_then(|(_, owner)| self.name(owner)),
        };
        self.world.causes.chain(cause).into_iter().map(link).collect()
    }
}

pub fn label(id: UnitId, name: Option<&str>) -> String {
    name.map_or_else(|| format!("unit {id}"), str::to_owned)
}
