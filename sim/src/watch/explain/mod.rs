//! Puts a tick into words. The outcomes and amounts are the tick's own.

mod arithmetic;
mod commands;
mod committed;
mod contacts;
mod effects;
mod nodes;
pub mod picture;
mod reasons;
pub mod report;
mod requests;
pub mod scene;
pub mod scenery;
mod state;
mod text;
mod thoughts;
mod triggers;
mod words;

use crate::base::ids::UnitId;
use crate::model::{Model, TriggerId};
use crate::spatial::Index;
use crate::tick::decide::{Rehearsal, rehearse};
use crate::tick::shared::context::Context;
use crate::tick::shared::log::Log;
use crate::tick::shared::view::View;
use crate::tick::{Resolution, Watcher};
use crate::world::World;
use crate::world::access::Combatants;
use crate::world::units::Columns;
use scene::{Explanations, Scene};

/// Picks the units to explain, once the tick's own have spawned.
pub type Choose<'a> = &'a dyn Fn(&Model, &World) -> Vec<UnitId>;
/// Is shown the whole tick, before it is committed.
pub type Look<'a> = &'a dyn Fn(&Scene);

pub struct Explainer<'a> {
    choose: Choose<'a>,
    look: Look<'a>,
    chosen: Vec<(UnitId, Option<Rehearsal>)>,
    pub found: Explanations,
    offered: Vec<committed::Offer>,
    triggers: Vec<(UnitId, TriggerId)>,
}

impl<'a> Explainer<'a> {
    pub fn new(choose: Choose<'a>, look: Look<'a>) -> Self {
        Self {
            choose,
            look,
            chosen: Vec::new(),
            found: Explanations::new(),
            offered: Vec::new(),
            triggers: Vec::new(),
        }
    }
}

impl Watcher for Explainer<'_> {
    fn spawned(&mut self, cx: &Context, world: &World, index: &Index) {
        let chosen = (self.choose)(cx.model, world).into_iter();
        let spawned = chosen.filter(|id| (id.0 as usize) < world.units.spawned());
        self.chosen = spawned.map(|id| (id, rehearse(cx, world, index, id))).collect();
    }

    fn resolved(&mut self, cx: &Context, tick: Resolution) {
        let world = tick.world;
        let (combatants, columns) = (Combatants::lock(&world.units), Columns::lock(&world.units));
        let view = View::new(cx, combatants.columns(), world);
        let scene = Scene { cx, world, tick, view, columns: columns.columns() };
        (self.look)(&scene);
        let chosen = self.chosen.drain(..);
        self.found.extend(chosen.map(|(id, rehearsal)| (id, begin(&scene, id, rehearsal))));
        scene.explain_commands(&mut self.found);
        scene.explain_requests(&mut self.found);
        scene.explain_contacts(&mut self.found);
        scene.explain_effects(&mut self.found);
        self.offered = scene.buffs_offered(&self.found);
        self.triggers = scene.triggers_owned(&self.found);
    }

    fn committed(&mut self, cx: &Context, world: &World, log: &Log) {
        let committed = committed::Committed { cx, world, log };
        committed.explain(&self.offered, &mut self.found);
        committed.explain_triggers(&self.triggers, &mut self.found);
    }
}

fn begin(scene: &Scene, id: UnitId, rehearsal: Option<Rehearsal>) -> report::Explanation {
    report::Explanation {
        format: 1,
        tick: scene.view.now,
        target: id,
        name: scene.name(id),
        state: scene.view.units.rows.of(id).map(|row| scene.state(row)),
        thought: rehearsal.and_then(|rehearsal| scene.thought(id, &rehearsal)),
        commands: Vec::new(),
        requests: Vec::new(),
        near: scene.near(),
        contacts: Vec::new(),
        effects: Vec::new(),
        committed: Vec::new(),
        silent_triggers: Vec::new(),
        alive: false,
        health: 0.0,
    }
}
