//! Effects that need no contact, and those that make something new: launches and summons.

use super::context::Context;
use super::limits::Room;
use super::log::{Log, Record};
use crate::base::ids::{Tick, UnitId};
use crate::model::{
    ActionId, AttackId, Delivery, Effect, EffectKind, Effects, Launch, Place, Placement, Route,
    Summon, Toward,
};
use crate::rules::agent::Agent;
use crate::rules::dice::{Dice, Purpose};
use crate::spatial::direction;
use crate::world::access::{Actors, Whereabouts};
use crate::world::graves::Graves;
use crate::world::instance::{Instance, Instances};
use crate::world::{Direct, Parties, Summoned};
use glam::Vec2;

/// The part of the world that some effects can reach.
pub trait Site {
    fn whereabouts(&self, id: UnitId) -> Whereabouts;

    /// Takes `count` numbers for new instances. Returns the first, and where they go.
    fn open(&mut self, source: UnitId, attack: AttackId, count: u32) -> (u32, &mut Vec<Instance>);

    /// Asks an action of a unit, unless that has to wait for a commit. Whether it did.
    fn force(&mut self, id: UnitId, action: ActionId) -> bool;

    /// Where a unit is likely to be found on the next tick.
    fn row_hint(&self, id: UnitId) -> u32;

    fn room(&self) -> &Room;
}

/// All of the world, on one thread.
pub struct Anywhere<'a> {
    cx: &'a Context<'a>,
    pub units: Actors<'a>,
    graves: &'a Graves,
    pub instances: &'a mut Instances,
    room: Room,
}

impl Site for Anywhere<'_> {
    fn whereabouts(&self, id: UnitId) -> Whereabouts {
        let Some(row) = self.units.rows.of(id) else {
            let grave = self.graves.of(id);
            return Whereabouts { position: grave.position, facing: grave.facing, aim: None };
        };
        self.units.whereabouts(row)
    }

    fn open(&mut self, source: UnitId, attack: AttackId, count: u32) -> (u32, &mut Vec<Instance>) {
        let opened = self.instances.opened.entry((source, attack)).or_default();
        let first = std::mem::replace(opened, *opened + count);
        let (block, _) = self.cx.blocks.locate(self.row_hint(source) as usize);
        (first, &mut self.instances.homes(block + 1)[block][1])
    }

    fn force(&mut self, id: UnitId, action: ActionId) -> bool {
        self.units.living(id).inspect(|&row| self.units.unit(row).intent.request(action, true));
        true
    }

    fn row_hint(&self, id: UnitId) -> u32 {
        self.units.rows.of(id).unwrap_or(0) as u32
    }

    fn room(&self) -> &Room {
        &self.room
    }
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

/// What finds no [`Room`] is not made, so the caller must [`Self::check`].
pub struct Dispatcher<'a, S> {
    pub cx: &'a Context<'a>,
    /// The tick on which what is launched first hits.
    pub born: Tick,
    pub site: S,
    /// Takes the effects that a commit carries out.
    pub queue: &'a mut Vec<Direct>,
    pub summons: &'a mut Vec<Summoned>,
    pub log: &'a mut Log,
}

impl<'a> Dispatcher<'a, Anywhere<'a>> {
    pub fn anywhere(
        cx: &'a Context<'a>,
        born: Tick,
        (units, graves, instances): (Actors<'a>, &'a Graves, &'a mut Instances),
        (queue, summons): (&'a mut Vec<Direct>, &'a mut Vec<Summoned>),
        log: &'a mut Log,
    ) -> Self {
        let room = Room::new(cx.model, instances.len(), queue.len(), summons.len());
        Self {
            cx,
            born,
            site: Anywhere { cx, units, graves, instances, room },
            queue,
            summons,
            log,
        }
    }
}

impl<S: Site> Dispatcher<'_, S> {
    pub fn check(&self) -> Result<(), super::limits::Overrun> {
        self.site.room().check()
    }

    pub fn dispatch(&mut self, effects: Effects, occasion: Occasion) {
        let Occasion { parties, dice, event, here } = occasion;
        for (nth, id) in (0..).zip(effects.ids()) {
            let (effect, direct) =
                (&self.cx.model.effects[id], Direct { effect: id, parties, event });
            if !dice.passes(Purpose::Effect(nth), effect.chance) {
                self.log.unlucky.extend(self.cx.explaining.then_some(direct));
            } else if effect.creates() {
                self.create(effect, parties, here);
            } else if let EffectKind::Action(action) = effect.kind
                && self.site.force(parties.recipient(effect), action)
            {
            } else if self.site.room().effects.spend(1) {
                self.queue.push(direct);
            }
        }
    }

    /// Carries out a launch or a summons.
    pub fn create(&mut self, effect: &Effect, parties: Parties, here: Option<Vec2>) {
        let source = self.site.whereabouts(parties.by.unit);
        let target = || self.site.whereabouts(parties.recipient(effect)).position;
        let place = |placement: &Placement| match placement.at {
            Place::Source => source.position,
            Place::Target => target(),
            Place::Aim => source.aim.unwrap_or(source.position),
            Place::Here => here.unwrap_or(source.position),
            Place::Point(point) => point,
        };
        if let Route::Launch(launch) = effect.route() {
            let position = place(&launch.placement);
            let toward = match launch.toward {
                Toward::Facing => None,
                Toward::Aim => source.aim,
                Toward::Target => Some(target()),
            };
            let facing = toward.and_then(|point| (point - position).try_normalize());
            self.launch(launch, parties.by, position, facing.unwrap_or(source.facing));
        } else if let Route::Summon(summon) = effect.route() {
            self.summon(summon, parties.by, place(&summon.placement), source.facing);
        }
    }

    fn launch(&mut self, launch: &Launch, by: Agent, position: Vec2, facing: Vec2) {
        let Placement { count, scatter, .. } = launch.placement;
        if !self.site.room().instances.spend(count.into()) {
            return;
        }
        let attack = &self.cx.model.attacks[launch.attack];
        let lasts = matches!(attack.delivery, Delivery::Flight { .. } | Delivery::Jumps { .. });
        let row_hint = self.site.row_hint(by.unit);
        let (first, shard) = self.site.open(by.unit, launch.attack, count);
        for nth in 0..count {
            let turn = launch.angle + fan_angle(launch.spread, nth, count);
            let facing = if turn == 0.0 { facing } else { direction(turn).rotate(facing) };
            let mut instance = Instance::new(launch.attack, by, self.born, position, facing);
            (instance.number, instance.brief) = (first + nth, !lasts && attack.duration <= 1);
            instance.row_hint = row_hint;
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
            shard.push(instance);
        }
    }

    fn summon(&mut self, summon: &Summon, by: Agent, position: Vec2, facing: Vec2) {
        let Placement { count, scatter, .. } = summon.placement;
        if !self.site.room().summons.spend(count.into()) {
            return;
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
    }
}

/// The degrees by which the nth of a volley is turned.
fn fan_angle(spread: f32, nth: u32, count: u32) -> f32 {
    match count {
        1 => 0.0,
        _ if spread >= 360.0 => 360.0 * nth as f32 / count as f32,
        _ => spread * (nth as f32 / (count - 1) as f32 - 0.5),
    }
}
