//! Puts a tick into words. The outcomes and amounts are the tick's own.

mod arithmetic;
mod committed;
mod contacts;
mod effects;
pub mod picture;
mod reasons;
pub mod report;
mod requests;
pub mod scene;
pub mod scenery;
mod state;
mod text;
mod words;

use crate::base::ids::UnitId;
use crate::tick::shared::context::Context;
use crate::tick::shared::log::Log;
use crate::tick::shared::view::View;
use crate::tick::{Resolution, Watcher};
use crate::world::World;
use crate::world::access::Combatants;
use crate::world::units::Columns;
use scene::{Explanations, Scene};

/// Picks the units to explain, once the tick's own have spawned.
pub type Choose<'a> = &'a dyn Fn(&Scene) -> Vec<UnitId>;

pub struct Explainer<'a> {
    choose: Choose<'a>,
    pub found: Explanations,
    offered: Vec<committed::Offer>,
}

impl<'a> Explainer<'a> {
    pub fn new(choose: Choose<'a>) -> Self {
        Self { choose, found: Explanations::new(), offered: Vec::new() }
    }
}

impl Watcher for Explainer<'_> {
    fn resolved(&mut self, cx: &Context, tick: Resolution) {
        let world = tick.world;
        let (combatants, columns) = (Combatants::lock(&world.units), Columns::lock(&world.units));
        let view = View::new(cx, combatants.columns(), &world.sheets);
        let scene = Scene { cx, world, tick, view, columns: columns.columns() };
        let chosen = (self.choose)(&scene);
        let spawned = chosen.iter().filter(|id| (id.0 as usize) < world.units.spawned());
        self.found.extend(spawned.map(|&id| (id, begin(&scene, id))));
        scene.explain_requests(&mut self.found);
        scene.explain_contacts(&mut self.found);
        scene.explain_effects(&mut self.found);
        self.offered = scene.buffs_offered(&self.found);
    }

    fn committed(&mut self, cx: &Context, world: &World, log: &Log) {
        committed::Committed { cx, world, log }.explain(&self.offered, &mut self.found);
    }
}

fn begin(scene: &Scene, id: UnitId) -> report::Explanation {
    report::Explanation {
        format: 1,
        tick: scene.view.now,
        target: id,
        name: scene.name(id),
        state: scene.view.units.rows.of(id).map(|row| scene.state(row)),
        requests: Vec::new(),
        near: scene.near(),
        contacts: Vec::new(),
        effects: Vec::new(),
        committed: Vec::new(),
        alive: false,
        health: 0.0,
    }
}
