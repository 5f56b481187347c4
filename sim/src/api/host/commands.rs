//! The commands that a host can give.

use super::error::HostError;
use super::names::Names;
use crate::api::simulation::Simulation;
use crate::base::ids::UnitId;
use crate::store::state::Entry;
use crate::world::command::{Command, Verb};
use crate::world::host::Objection;
use glam::Vec2;

/// What a unit is told to do. On a tick on which it takes any but [`Order::Target`], its brain rests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order<'a> {
    /// Walks this way, at this share of its speed, which is at most all of it. It walks on until it
    /// is told otherwise, by its brain too.
    Walk([f32; 2]),
    /// Ends a walk or a [`Order::GoTo`].
    Stop,
    /// Walks around walls, and stops near a point. Its brain rests until then. It stops at once if
    /// there is no way.
    GoTo {
        /// In a wall or outside the bounds, it stands for the nearest point that is not.
        point: [f32; 2],
        /// How near its center has to come.
        within: f32,
    },
    /// Turns to these degrees: 0 is +x, 90 is +y.
    Face(f32),
    /// Aims at a point, or at none.
    Aim(Option<[f32; 2]>),
    /// Makes this unit its target, as for a locked shot. For as long as that one lives, each `find`
    /// of its brain that seeks such a relation chooses it; only a taunt comes first. `None` lets go.
    Target(Option<UnitId>),
    /// Requests an action, which need not be among its `actions`. The request is not forced.
    Action(&'a str),
    /// Presses a key, unless it is down, and keeps it down.
    Hold(&'a str),
    /// Lets a key go.
    Release(&'a str),
}

impl Simulation {
    /// Spawns a `[units.NAME]`, and returns the id that it will have. Other commands may name that
    /// at once, but the unit can be read only after the next step.
    ///
    /// `facing` is in degrees. A position in a wall or outside the bounds is moved to the nearest
    /// that is not.
    pub fn spawn(
        &mut self,
        kind: &str,
        faction: &str,
        position: [f32; 2],
        facing: f32,
    ) -> Result<UnitId, HostError> {
        let (kind, faction) = (self.names().kind(kind)?, self.names().faction(faction)?);
        let unit = self.world.host.next_id(&self.world.units);
        let verb = Verb::Spawn { kind, faction, position: vector(position), facing };
        self.give(Command { unit, verb }).map(|()| unit)
    }

    /// Takes a unit out of the world. That is no death: nobody gets a kill, and no trigger fires.
    /// Those that are bound to it die. From now on no command may name it.
    pub fn despawn(&mut self, unit: UnitId) -> Result<(), HostError> {
        self.give(Command { unit, verb: Verb::Despawn })
    }

    /// Puts a unit somewhere else, as a `teleport` effect does: after its step in the next `move`.
    pub fn place(&mut self, unit: UnitId, position: [f32; 2]) -> Result<(), HostError> {
        self.give(Command { unit, verb: Verb::Place(vector(position)) })
    }

    /// Tells a unit what to do.
    pub fn order(&mut self, unit: UnitId, order: Order) -> Result<(), HostError> {
        let verb = match order {
            Order::Walk(way) => Verb::Walk(vector(way)),
            Order::Stop => Verb::Walk(Vec2::ZERO),
            Order::GoTo { point, within } => Verb::GoTo { point: vector(point), within },
            Order::Face(degrees) => Verb::Face(degrees),
            Order::Aim(point) => Verb::Aim(point.map(vector)),
            Order::Target(target) => Verb::Target(target),
            Order::Action(name) => Verb::Action(self.names().action(name)?),
            Order::Hold(name) => Verb::Hold(self.names().key(name)?),
            Order::Release(name) => Verb::Release(self.names().key(name)?),
        };
        self.give(Command { unit, verb })
    }

    /// Runs a list of `[host.effects]` from `source` on `target`, which may be the same unit. Its
    /// formulas read `amount` as `event`.
    pub fn apply(
        &mut self,
        effects: &str,
        source: UnitId,
        target: UnitId,
        amount: f64,
    ) -> Result<(), HostError> {
        let verb =
            Verb::Apply { effects: self.names().effects(effects)?, source, amount: amount + 0.0 };
        self.give(Command { unit: target, verb })
    }

    /// Gives a unit a base value of its own, to which its modifiers apply. Its health follows a new
    /// `max_health` by `rules.health_on_max_change`.
    pub fn set_attribute(&mut self, unit: UnitId, name: &str, base: f64) -> Result<(), HostError> {
        let verb = Verb::SetAttribute(self.names().attribute(name)?, base + 0.0);
        self.give(Command { unit, verb })
    }

    /// Puts one of `host.items` on a unit, in place of any in the same `slot`.
    pub fn equip(&mut self, unit: UnitId, item: &str) -> Result<(), HostError> {
        self.give(Command { unit, verb: Verb::Equip(self.names().item_to_equip(item)?) })
    }

    /// Leaves a unit without that item, which may be one of its kind's `equipment`.
    pub fn unequip(&mut self, unit: UnitId, item: &str) -> Result<(), HostError> {
        self.give(Command { unit, verb: Verb::Unequip(self.names().item(item)?) })
    }

    fn names(&self) -> Names<'_> {
        Names(self.scenario.model())
    }

    pub(crate) fn give(&mut self, command: Command) -> Result<(), HostError> {
        if let Some(limit) = &self.stopped {
            return Err(HostError::Stopped(Box::new(limit.clone())));
        }
        let (model, world) = (self.scenario.model(), &mut self.world);
        world.host.admit(model, &world.units, command).map_err(|objection| match objection {
            Objection::NoSuchUnit(id) => HostError::NoSuchUnit(id),
            Objection::OutOfRange(number) => HostError::out_of_range(number),
            Objection::TooManyUnits => HostError::TooManyUnits(model.limits.units),
        })?;
        self.is_new = false;
        if let Some(recorder) = &mut self.recorder {
            recorder.add(Entry::Command(command));
        }
        Ok(())
    }
}

/// Adding zero turns -0.0 into 0.0, which every CPU compares alike.
fn vector(parts: [f32; 2]) -> Vec2 {
    Vec2::from(parts) + Vec2::ZERO
}
