//! The tick as `explain` looks at it, and the names of those in it.

use super::report::{Explanation, Link};
use crate::base::ids::UnitId;
use crate::model::Model;
use crate::rules::agent::CauseId;
use crate::tick::Resolution;
use crate::tick::resolve::Resolved;
use crate::tick::shared::context::Context;
use crate::tick::shared::view::View;
use crate::world::StrikeId;
use crate::world::World;
use crate::world::causes::Cause;
use crate::world::instance::Instance;
use crate::world::units::Columns;
use std::collections::BTreeMap;

/// The least distance that counts as near. Where attacks are larger, their usual reach does.
const LEAST_NEAR: f32 = 4.0;

pub type Explanations = BTreeMap<UnitId, Explanation>;

pub struct Scene<'a> {
    pub cx: &'a Context<'a>,
    pub world: &'a World,
    pub tick: Resolution<'a>,
    pub view: View<'a>,
    pub columns: Columns<'a>,
}

impl<'a> Scene<'a> {
    pub fn near(&self) -> f32 {
        self.view.plan.typical_reach.max(LEAST_NEAR)
    }

    pub fn name(&self, id: UnitId) -> Option<String> {
        name(self.view.model, self.world, id)
    }

    pub fn label(&self, id: UnitId) -> String {
        label(id, self.name(id).as_deref())
    }

    /// For one that has candidates.
    pub fn instance(&self, id: StrikeId) -> &'a Instance {
        self.tick.found.strikes[id].instance(&self.world.instances)
    }

    /// Each instance with its number on this tick.
    pub fn instances(&self) -> impl Iterator<Item = (StrikeId, &'a Instance)> {
        (0..).map(StrikeId).zip(self.world.instances.iter())
    }

    /// Each block of `resolve`'s output, and who is at an offset in it.
    pub fn blocks(&self) -> impl Iterator<Item = (&'a Resolved, impl Fn(u16) -> UnitId)> {
        let (size, identity) = (self.cx.blocks.size(), self.view.units.identity);
        self.tick.resolved.iter().enumerate().map(move |(nth, block)| {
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

pub fn name(model: &Model, world: &World, id: UnitId) -> Option<String> {
    model.spawns[*world.names.get(&id)?].name.clone()
}

pub fn label(id: UnitId, name: Option<&str>) -> String {
    name.map_or_else(|| format!("unit {id}"), str::to_owned)
}
