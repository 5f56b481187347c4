//! Effects that need no contact, and those that make something new: launches and summons.

use super::context::Context;
use super::limits::Overrun;
use super::log::{Log, Record};
use crate::base::ids::{Tick, UnitId};
use crate::model::*;
use crate::rules::agent::{Agent, CauseId};
use crate::rules::dice::{Dice, Purpose};
use crate::spatial::direction;
use crate::world::components::Wake;
use crate::world::instance::{Instance, Instances};
use crate::world::sheets::Sheets;
use crate::world::units::{Columns, ColumnsMut};
use crate::world::{Direct, Graves, Origin, Parties, Summoned};
use glam::Vec2;

/// Where a unit stands, or where it died.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub position: Vec2,
    pub facing: Vec2,
    pub aim: Option<Vec2>,
    pub kind: KindId,
}

pub fn whereabouts(units: &Columns, graves: &Graves, id: UnitId) -> Whereabouts {
    if let Some(row) = units.row_of(id) {
        let (position, facing) = (units.position[row].0, units.facing[row].0);
        return Whereabouts {
            position,
            facing,
            aim: units.intent[row].aim,
            kind: units.identity[row].kind,
        };
    }
    let grave = graves.get(&id).expect("a grave stays while anything names its unit");
    Whereabouts {
        position: grave.position,
        facing: grave.facing,
        aim: None,
        kind: grave.identity.kind,
    }
}

/// The unit in `row` as the source of something new. The dead have no buffs.
pub fn agent_in(units: &Columns, row: usize) -> Agent {
    let (identity, condition) = (units.identity[row], units.condition[row]);
    let offense = if condition.dead { Sheets::bare(identity.kind) } else { condition.sheet };
    Agent { unit: identity.id, offense, faction: identity.faction, depth: 0, cause: CauseId::ROOT }
}

/// A list of effects about to happen.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub parties: Parties,
    pub dice: Dice,
    /// What `of = "event"` means.
    pub event: f64,
    /// What `at = "here"` means.
    pub here: Option<Vec2>,
}

pub struct Dispatcher<'a> {
    pub cx: &'a Context<'a>,
    /// The tick on which what is launched first hits.
    pub born: Tick,
    pub units: ColumnsMut<'a>,
    pub graves: &'a Graves,
    pub instances: &'a mut Instances,
    pub summons: &'a mut Vec<Summoned>,
    /// Takes the effects that a commit carries out.
    pub queue: &'a mut Vec<Direct>,
    pub log: &'a mut Log,
}

impl Dispatcher<'_> {
    pub fn dispatch(&mut self, effects: Effects, occasion: Occasion) -> Result<(), Overrun> {
        let Occasion { parties, dice, event, here } = occasion;
        for (nth, id) in (0..).zip(effects.ids()) {
            let effect = &self.cx.model.effects[id];
            if !dice.passes(Purpose::Effect(nth), effect.chance) {
                if self.cx.explaining {
                    self.log.unlucky.push(Direct { effect: id, parties, event });
                }
                continue;
            }
            match effect.kind {
                EffectKind::Launch(_) | EffectKind::Summon(_) => {
                    self.create(effect, parties, here)?
                }
                // A window's comes too late for this tick's `act`, so it waits for the commit.
                EffectKind::Action(action) if !matches!(parties.origin, Origin::Window(_)) => {
                    if let Some(row) = self.units.living(recipient(effect, &parties)) {
                        self.units.intent[row].request(action, true);
                        self.units.wake[row] = Wake::AT_ONCE;
                    }
                }
                _ if self.queue.len() as u64 >= self.cx.model.limits.events => {
                    return Err(Overrun::Events);
                }
                _ => self.queue.push(Direct { effect: id, parties, event }),
            }
        }
        Ok(())
    }

    /// Carries out a launch or a summons.
    pub fn create(
        &mut self,
        effect: &Effect,
        parties: Parties,
        here: Option<Vec2>,
    ) -> Result<(), Overrun> {
        let units = self.units.shared();
        let source = whereabouts(&units, self.graves, parties.by.unit);
        let target = || whereabouts(&units, self.graves, recipient(effect, &parties)).position;
        let place = |placement: &Placement| match placement.at {
            Place::Source => source.position,
            Place::Target => target(),
            Place::Aim => source.aim.unwrap_or(source.position),
            Place::Here => here.unwrap_or(source.position),
            Place::Point(point) => point,
        };
        match &effect.kind {
            EffectKind::Launch(launch) => {
                let position = place(&launch.placement);
                let toward = match launch.toward {
                    Toward::Facing => None,
                    Toward::Aim => source.aim,
                    Toward::Target => Some(target()),
                };
                let facing = toward.and_then(|point| (point - position).try_normalize());
                self.launch(launch, parties.by, position, facing.unwrap_or(source.facing))
            }
            EffectKind::Summon(summon) => {
                let position = place(&summon.placement);
                self.summon(summon, parties.by, position, source.facing)
            }
            _ => Ok(()),
        }
    }

    fn launch(
        &mut self,
        launch: &Launch,
        by: Agent,
        position: Vec2,
        facing: Vec2,
    ) -> Result<(), Overrun> {
        let Placement { count, scatter, .. } = launch.placement;
        if self.instances.list.len() as u64 + u64::from(count) > self.cx.model.limits.instances {
            return Err(Overrun::Instances);
        }
        let attack = &self.cx.model.attacks[launch.attack];
        let lasts = matches!(attack.delivery, Delivery::Flight { .. } | Delivery::Jumps { .. });
        for nth in 0..count {
            let turn = launch.angle + fan_angle(launch.spread, nth, count);
            let facing = if turn == 0.0 { facing } else { direction(turn).rotate(facing) };
            let instance =
                self.instances.open(Instance::new(launch.attack, by, self.born, position, facing));
            instance.brief = !lasts && attack.duration <= 1;
            if scatter > 0.0 {
                instance.position += instance.dice(self.cx.plan).in_disc() * scatter;
            }
            if self.cx.logging {
                self.log.push(Record::Launch {
                    attack: launch.attack,
                    source: by.unit,
                    instance: (instance.born, instance.number),
                    position: instance.position,
                    facing,
                });
            }
        }
        Ok(())
    }

    fn summon(
        &mut self,
        summon: &Summon,
        by: Agent,
        position: Vec2,
        facing: Vec2,
    ) -> Result<(), Overrun> {
        let Placement { count, scatter, .. } = summon.placement;
        if self.summons.len() as u64 + u64::from(count) > self.cx.model.limits.units {
            return Err(Overrun::Units);
        }
        let summoned = Summoned {
            summoner: by.unit,
            kind: summon.unit,
            faction: by.faction,
            position,
            scatter,
            facing,
            lifetime: summon.lifetime,
            cause: by.cause,
        };
        self.summons.extend((0..count).map(|_| summoned));
        Ok(())
    }
}

pub fn recipient(effect: &Effect, parties: &Parties) -> UnitId {
    let to_source = effect.to_self || matches!(effect.kind, EffectKind::Energy(_));
    if to_source { parties.by.unit } else { parties.target }
}

/// The degrees by which the nth of a volley is turned.
fn fan_angle(spread: f32, nth: u32, count: u32) -> f32 {
    match count {
        1 => 0.0,
        _ if spread >= 360.0 => 360.0 * nth as f32 / count as f32,
        _ => spread * (nth as f32 / (count - 1) as f32 - 0.5),
    }
}
