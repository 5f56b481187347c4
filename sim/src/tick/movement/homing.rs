//! Shots that steer: the locked, and the homing.

use crate::base::ids::{MaybeUnit, UnitId};
use crate::model::{Homing, HomingRule};
use crate::spatial::{Circle, Neighbor, depth_in_turning_circle, direction};
use crate::tick::shared::filter::Filter;
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use crate::world::graves::Graves;
use crate::world::instance::Instance;
use glam::Vec2;

/// Turns a locked shot to its target, or to where that died, and returns how far that is.
#[inline(never)]
pub fn face_target(view: &View, graves: &Graves, instance: &mut Instance, target: UnitId) -> f32 {
    let living = view.units.rows.of(target).map(|row| view.units.position[row].0);
    let way = living.unwrap_or_else(|| graves.of(target).position) - instance.position;
    instance.facing = way.try_normalize().unwrap_or(instance.facing);
    way.length()
}

/// `step` is how far the shot flies on a tick.
#[inline(never)]
pub fn home_in(
    seeker: Seeker,
    instance: &mut Instance,
    (homing, step): (Homing, f32),
    nearest: &mut Vec<Neighbor>,
) {
    let view = seeker.view;
    let kept = kept_target(view, instance);
    let Some((row, point)) = kept.or_else(|| seek(seeker, instance, homing.range, nearest)) else {
        return;
    };
    let way = point - instance.position;
    let Some(wish) = way.try_normalize() else { return };
    let most = direction((homing.turn_rate / view.model.tick_rate as f32).min(180.0));
    if instance.facing.dot(wish) >= most.x {
        instance.facing = wish;
        return;
    }
    if view.model.rules.homing == HomingRule::Arrive && most.y > 0.0 {
        // One that has passed its target waits for a surer turn, so that rounding cannot undo it.
        let leeway =
            touching_distance(view, instance, row) * if kept.is_some() { 0.5 } else { 1.0 };
        if depth_in_turning_circle(instance.facing, step, most, way) > leeway {
            instance.target = Some(view.units.identity[row].id).into();
            return;
        }
    }
    let leftward = instance.facing.perp_dot(wish) >= 0.0;
    let turn = Vec2::new(most.x, if leftward { most.y } else { -most.y });
    instance.facing = turn.rotate(instance.facing).normalize();
}

/// The unit that it is coming round to, until that is dead or struck. The way round may lead out of
/// `homing_range`, and past others.
fn kept_target(view: &View, instance: &mut Instance) -> Option<(usize, Vec2)> {
    let unstruck = instance.target.get().filter(|&id| instance.record.find(id).is_none());
    let row = unstruck.and_then(|id| view.units.rows.of(id));
    if row.is_none() {
        instance.target = MaybeUnit::NONE;
    }
    row.map(|row| (row, view.units.position[row].0))
}

fn seek(
    seeker: Seeker,
    instance: &Instance,
    range: f32,
    nearest: &mut Vec<Neighbor>,
) -> Option<(usize, Vec2)> {
    let (of, faction) = (seeker.view.model.attacks[instance.attack].targets, instance.by.faction);
    let filter =
        Filter { seeker: instance.by.unit, faction, of, unit: None, below: None, layers: None };
    let reach = Circle { center: instance.position, radius: range };
    seeker.nearest(reach, &filter, 1, |id| instance.record.find(id).is_none(), nearest);
    nearest.first().map(|found| (found.row as usize, found.position))
}

/// A distance between centers within which the shot is sure to touch the unit.
fn touching_distance(view: &View, instance: &Instance, row: usize) -> f32 {
    let own = view.plan.attacks[instance.attack].radius.unwrap_or(0.0);
    let core = view.plan.kinds[view.units.identity[row].kind].core;
    own * view.size_and_life_steal(instance).0 + if core > 0.0 { core } else { 0.0 }
}
