//! What a host has asked for, and the tick has yet to finish.

use super::command::{Command, OutOfRange, Verb};
use super::units::Units;
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::model::Model;
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub struct Host {
    /// For the next tick, in the order given.
    commands: Vec<Command>,
    /// Caches: how many of them are spawns, and whom they despawn.
    spawns: u32,
    leaving: FxHashSet<UnitId>,
    pub journeys: FxHashMap<UnitId, Journey>,
    /// No state: some unit may have an outfit or an ordered target.
    pub sets_units_apart: bool,
}

/// A unit's way to a point that it was sent to.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    pub point: Vec2,
    pub within: f32,
    /// Absent until it has looked for a way.
    pub waypoint: Option<Vec2>,
}

/// Why a command is not taken.
#[derive(Clone, Copy, Debug)]
pub enum Objection {
    NoSuchUnit(UnitId),
    OutOfRange(OutOfRange),
    TooManyUnits,
}

impl Host {
    pub fn is_blank(&self) -> bool {
        self.commands.is_empty() && self.journeys.is_empty()
    }

    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    pub fn spawns(&self) -> u32 {
        self.spawns
    }

    pub fn journeys_by_id(&self) -> Vec<(UnitId, Journey)> {
        let mut all: Vec<_> = self.journeys.iter().map(|(&id, &journey)| (id, journey)).collect();
        cold_sort::by_key(&mut all, |entry| entry.0);
        all
    }

    /// The host's units spawn before all others of their tick.
    pub fn next_id(&self, units: &Units) -> UnitId {
        UnitId(units.spawned() as u32 + self.spawns)
    }

    /// Every command comes through here, those of a file too. One that is refused changes nothing.
    #[inline]
    pub fn admit(
        &mut self,
        model: &Model,
        units: &Units,
        command: Command,
    ) -> Result<(), Objection> {
        let (Command { unit, verb }, next) = (command, self.next_id(units));
        let require = |id: UnitId| {
            let is_coming = (units.spawned() as u32..next.0).contains(&id.0);
            let is_there = (is_coming || units.lives(id)) && !self.leaving.contains(&id);
            if is_there { Ok(()) } else { Err(Objection::NoSuchUnit(id)) }
        };
        verb.check_numbers().map_err(Objection::OutOfRange)?;
        if !matches!(verb, Verb::Spawn { .. }) {
            require(unit)?;
            verb.other_unit().map_or(Ok(()), require)?;
        } else if unit != next {
            return Err(Objection::NoSuchUnit(unit));
        } else if units.alive() as u64 + u64::from(self.spawns) >= model.limits.units
            || next.0 >= u32::MAX - 1
        {
            return Err(Objection::TooManyUnits);
        }
        match verb {
            Verb::Spawn { .. } => self.spawns += 1,
            Verb::Despawn => _ = self.leaving.insert(unit),
            Verb::Target(_) | Verb::SetAttribute(..) | Verb::Equip(_) | Verb::Unequip(_) => {
                self.sets_units_apart = true;
            }
            _ => {}
        }
        self.commands.push(command);
        Ok(())
    }

    /// Moves the commands to `taken`, whose memory serves for the next.
    pub fn take(&mut self, taken: &mut Vec<Command>) {
        taken.clear();
        std::mem::swap(&mut self.commands, taken);
        self.spawns = 0;
        self.leaving.clear();
    }
}
