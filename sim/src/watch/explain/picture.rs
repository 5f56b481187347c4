//! A whole tick, for drawing it.

use super::report::{Attribute, Explanation, Outline};
use super::scene::Scene;
use crate::base::cold_sort;
use crate::base::ids::{Tick, UnitId};
use crate::model::Id;
use crate::rules::outcome::Outcome;
use crate::spatial::{Found, degrees};
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::hitboxes::area_of;
use crate::world::StrikeId;
use crate::world::instance::Instance;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// What a tick's outcomes were worked out from, after `move` and before `commit`, and the outcomes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// The tick that it shows.
    pub tick: Tick,
    /// The living units, by id.
    pub bodies: Vec<Body>,
    /// Many bodies share each of these.
    pub conditions: Vec<Condition>,
    /// In commit order.
    pub attacks: Vec<LiveAttack>,
    /// Those that are `invulnerable` or went further, by `body` and then by `instance`.
    pub impacts: Vec<Impact>,
    /// The cells of the fullest layer, where the index is a grid. It depends on the `Options`.
    pub cells: Option<Cells>,
    /// Of the units that were asked for, by id.
    pub explanations: Vec<Explanation>,
}

/// A living unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Body {
    /// Its number.
    pub id: UnitId,
    /// Its place in [`Scenery::units`](crate::explain::Scenery::units).
    pub unit: u32,
    /// Its place in [`Scenery::factions`](crate::explain::Scenery::factions).
    pub faction: u32,
    /// Its center.
    pub position: [f32; 2],
    /// Degrees: 0 is +x, 90 is +y.
    pub facing: f32,
    /// The `radius` of its kind.
    pub radius: f32,
    /// Before this tick's damage.
    pub health: f64,
    /// With all modifiers.
    pub max_health: f64,
    /// Its place in [`Scenery::actions`](crate::explain::Scenery::actions).
    pub action: u32,
    /// That action's frame, from 0.
    pub frame: u32,
    /// Its place in [`Picture::conditions`].
    pub condition: u32,
}

/// What a unit's kind, buffs and action frame make of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// The statuses' names.
    pub statuses: Vec<String>,
    /// Each buff's name and stacks, waiting buffs included.
    pub buffs: Vec<(String, u32)>,
    /// As in [`State`](crate::explain::State).
    pub attributes: Vec<Attribute>,
}

/// An attack instance whose boxes are live.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LiveAttack {
    /// Its place in [`Scenery::attacks`](crate::explain::Scenery::attacks).
    pub attack: u32,
    /// Whose attack it is.
    pub source: UnitId,
    /// Where this tick's step began.
    pub boxes: Vec<Outline>,
    /// How far the boxes are swept from there, in flight or along a ray.
    pub sweep: Option<[f32; 2]>,
    /// The shapes that the index tests for it. It depends on the `Options`.
    pub tested: u32,
}

/// An instance met a unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// Its place in [`Picture::bodies`].
    pub body: u32,
    /// Its place in [`Picture::attacks`].
    pub instance: u32,
    /// What became of it.
    pub outcome: Outcome,
    /// Whether it was a critical hit.
    pub crit: bool,
    /// Before shields.
    pub damage: f64,
}

/// The lines of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cells {
    /// A corner of one of them.
    pub corner: [f32; 2],
    /// The width and the height of each.
    pub size: [f32; 2],
}

impl Scene<'_> {
    pub fn picture(&self) -> Picture {
        let (bodies, conditions) = self.bodies();
        let mut live: Vec<_> = self.instances().filter(|(_, instance)| instance.active).collect();
        cold_sort::by_key(&mut live, |(_, instance)| instance.key());
        let cells = self.tick.index.cells();
        Picture {
            tick: self.view.now,
            attacks: self.live_attacks(&live),
            impacts: self.impacts(&bodies, &live),
            cells: cells.map(|[corner, size]| Cells { corner: corner.into(), size: size.into() }),
            explanations: Vec::new(),
            bodies,
            conditions,
        }
    }

    fn bodies(&self) -> (Vec<Body>, Vec<Condition>) {
        let (view, model, units) = (&self.view, self.view.model, self.view.units);
        let (mut places, mut conditions) = (FxHashMap::default(), Vec::new());
        let body = |row: usize| {
            let (identity, playing) = (units.identity[row], units.playing[row]);
            let buffs = units.buffs[row].0.iter().map(|held| (held.buff, held.stacks));
            let (sheet, statuses) = (units.condition[row].sheet, view.actor(row).grants().statuses);
            let key = (sheet.0, statuses, buffs.collect::<Vec<_>>());
            let condition = *places.entry(key).or_insert_with(|| {
                let state = self.state(row);
                let buffs = state.buffs.into_iter().map(|held| (held.buff, held.stacks)).collect();
                let (statuses, attributes) = (state.statuses, state.attributes);
                conditions.push(Condition { statuses, buffs, attributes });
                conditions.len() as u32 - 1
            });
            Body {
                id: identity.id,
                unit: identity.kind.index() as u32,
                faction: identity.faction.index() as u32,
                position: units.position[row].0.into(),
                facing: degrees(units.facing[row].0),
                radius: model.units[identity.kind].radius,
                health: units.health[row].0,
                max_health: view.max_health(row),
                action: playing.action.index() as u32,
                frame: playing.frame(model, view.now),
                condition,
            }
        };
        (units.rows.by_id().map(body).collect(), conditions)
    }

    fn live_attacks(&self, live: &[(StrikeId, &Instance)]) -> Vec<LiveAttack> {
        let (view, mut found) = (&self.view, Found::default());
        let live_attack = |&(_, instance): &(StrikeId, &Instance)| {
            let targets = view.model.attacks[instance.attack].targets;
            let (groups, _) = view.plan.groups(targets, instance.by.faction);
            let boxes = Hitboxes::new(view, instance);
            LiveAttack {
                attack: instance.attack.index() as u32,
                source: instance.by.unit,
                boxes: boxes.boxes().map(|(it, mask)| self.outline(&it, mask)).collect(),
                sweep: boxes.sweep.map(Into::into),
                tested: self.tick.index.find(area_of(&self.view, instance), groups, &mut found),
            }
        };
        live.iter().map(live_attack).collect()
    }

    fn impacts(&self, bodies: &[Body], live: &[(StrikeId, &Instance)]) -> Vec<Impact> {
        let mut places = vec![0; self.world.instances.len()];
        (0..).zip(live).for_each(|(place, (id, _))| places[id.0 as usize] = place);
        let mut impacts = Vec::new();
        for (block, unit_at) in self.blocks() {
            impacts.extend(block.contacts.iter().map(|contact| Impact {
                body: bodies.partition_point(|body| body.id < unit_at(contact.candidate.offset))
                    as u32,
                instance: places[contact.candidate.strike.0 as usize],
                outcome: contact.outcome,
                crit: contact.crit,
                damage: contact.damage,
            }));
        }
        cold_sort::by_key(&mut impacts, |impact| (impact.body, impact.instance));
        impacts
    }
}
