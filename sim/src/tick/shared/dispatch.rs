//! Effects that need no contact, and those that make something new: launches, summons and teleports.

use super::conditions::{Docket, Judgment, Occasion, Ready, Verdicts};
use super::context::Context;
use super::landing;
use super::limits::Room;
use super::log::{Dropped, Log, Record, Why};
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::{ahead, fetch};
use crate::model::{
    ActionId, AttackId, Delivery, Destination, EffectKind, KindId, Launch, Place, Route, Summon,
    Toward, VariantId,
};
use crate::rules::agent::Agent;
use crate::rules::dice::Purpose;
use crate::spatial::{direction, meeting_point};
use crate::world::access::{Actors, Whereabouts};
use crate::world::graves::{Grave, Graves};
use crate::world::instance::{Instance, Instances};
use crate::world::sheets::Sheets;
use crate::world::{Direct, Moment, Parties, Summoned, Teleport};
use glam::Vec2;

/// The part of the world that some effects can reach.
pub trait Site {
    fn whereabouts(&self, id: UnitId) -> Whereabouts;

    /// The living unit that a unit's brain has found.
    fn brains_target(&self, id: UnitId) -> Option<UnitId>;

    /// How far a unit walks on a tick.
    fn stride(&self, id: UnitId) -> Vec2;

    /// Takes `count` numbers for new instances. Returns the first, and where they go.
    fn open(&mut self, source: UnitId, attack: AttackId, count: u32) -> (u32, &mut Vec<Instance>);

    /// Asks an action of a unit, unless that has to wait for a commit. Whether it did.
    fn force(&mut self, id: UnitId, action: ActionId) -> bool;

    /// Where a unit is likely to be found on the next tick.
    fn row_hint(&self, id: UnitId) -> u32;

    fn room(&self) -> &Room;

    /// Asks the CPU for what [`Self::whereabouts`] reads.
    fn fetch(&self, _: UnitId) {}
}

/// All of the world, on one thread.
pub struct Anywhere<'a> {
    cx: &'a Context<'a>,
    pub units: Actors<'a>,
    sheets: &'a Sheets,
    graves: &'a Graves,
    pub instances: &'a mut Instances,
    room: Room,
}

impl Site for Anywhere<'_> {
    fn whereabouts(&self, id: UnitId) -> Whereabouts {
        let Some(row) = self.units.rows.of(id) else {
            let Grave { identity, position, facing, .. } = *self.graves.of(id);
            return Whereabouts { kind: identity.kind, position, facing, aim: None };
        };
        self.units.whereabouts(row)
    }

    fn brains_target(&self, id: UnitId) -> Option<UnitId> {
        self.units.brains_target(self.units.rows.of(id)?)
    }

    fn stride(&self, id: UnitId) -> Vec2 {
        let stride = |row| self.units.stride(row, self.cx.rules(), self.sheets, self.cx.now);
        self.units.living(id).map_or(Vec2::ZERO, stride)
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

    #[inline(always)]
    fn fetch(&self, id: UnitId) {
        if let Some(row) = self.units.rows.of(id) {
            self.units.fetch_whereabouts(row);
        }
    }
}

/// Where a launch's instances start.
struct Muzzle {
    /// Where its source stands.
    source: Vec2,
    position: Vec2,
    facing: Vec2,
    lock: Option<UnitId>,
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
    pub teleports: &'a mut Vec<Teleport>,
    pub log: &'a mut Log,
}

impl<'a> Dispatcher<'a, Anywhere<'a>> {
    pub fn anywhere(
        cx: &'a Context<'a>,
        born: Tick,
        (units, sheets, graves, instances): (Actors<'a>, &'a Sheets, &'a Graves, &'a mut Instances),
        (queue, summons, teleports): (
            &'a mut Vec<Direct>,
            &'a mut Vec<Summoned>,
            &'a mut Vec<Teleport>,
        ),
        log: &'a mut Log,
    ) -> Self {
        let room =
            Room::new(cx.model, instances.len(), queue.len() + teleports.len(), summons.len());
        Self {
            cx,
            born,
            site: Anywhere { cx, units, sheets, graves, instances, room },
            queue,
            summons,
            teleports,
            log,
        }
    }
}

impl<S: Site> Dispatcher<'_, S> {
    pub fn check(&self) -> Result<(), super::limits::Overrun> {
        self.site.room().check()
    }

    /// Carries out its occasions in order, and empties it.
    pub fn play(&mut self, docket: &mut Docket) -> Result<(), super::limits::Overrun> {
        for (coming, current) in ahead(&docket.occasions) {
            coming.inspect(|it| self.site.fetch(it.0.parties.by.unit));
            let Some((occasion, judgment)) = current.cloned() else { continue };
            self.dispatch(occasion, judgment.map(|it| (it, &docket.verdicts)));
            self.check()?;
        }
        docket.occasions.clear();
        Ok(())
    }

    /// A list with formulas comes with its judgment.
    #[inline]
    pub fn dispatch(&mut self, occasion: Occasion, judged: Option<(Judgment, &Verdicts)>) {
        let Occasion { effects, parties, moment, event, here } = occasion;
        if let Some((Judgment { ready, dropped }, verdicts)) = judged {
            self.log.dropped.extend_from_slice(&verdicts.dropped[dropped]);
            for mut ready in verdicts.ready[ready].iter().copied() {
                ready.direct.parties.by = parties.by;
                self.carry_out(ready, here);
            }
            return;
        }
        for (nth, effect) in (0..).zip(effects.ids()) {
            let direct = Direct { effect, parties, event, moment: Moment::NONE };
            if moment.dice.passes(Purpose::Effect(nth), self.cx.model.effects[effect].chance) {
                self.carry_out(Ready { direct, count: None }, here);
            } else if self.cx.explaining {
                self.log.dropped.push(Dropped { direct, why: Why::Unlucky(None) });
            }
        }
    }

    #[inline(always)]
    fn carry_out(&mut self, ready @ Ready { direct, .. }: Ready, here: Option<Vec2>) {
        let effect = &self.cx.model.effects[direct.effect];
        if effect.creates() {
            self.create(ready, here);
        } else if let EffectKind::Action(action) = effect.kind
            && self.site.force(direct.parties.recipient(effect), action)
        {
        } else if self.site.room().effects.spend(1) {
            self.queue.push(direct);
        }
    }

    /// Carries out a launch, a summons or a teleport.
    pub fn create(&mut self, Ready { direct, count }: Ready, here: Option<Vec2>) {
        let (effect, parties) = (&self.cx.model.effects[direct.effect], direct.parties);
        let (model, source) = (self.cx.model, self.site.whereabouts(parties.by.unit));
        let recipient = parties.recipient(effect);
        let place = |at: Place| match at {
            Place::Source => source.position,
            Place::Target => self.site.whereabouts(recipient).position,
            Place::Aim => source.aim.unwrap_or(source.position),
            Place::Here => here.unwrap_or(source.position),
            Place::Point(point) => point,
        };
        let land = |at: Place, point: Vec2, kind: KindId| {
            let way = if at == Place::Aim { landing::thrown } else { landing::sent };
            way(model, source.position, point, model.units[kind].radius)
        };
        match effect.route() {
            Route::Launch(launch) => {
                let position = place(launch.placement.at);
                let target = effect.may_need_brains_target().then(|| self.other_party(parties));
                let target = if effect.to_self { Some(recipient) } else { target.flatten() };
                let lock = target.filter(|_| launch.lock);
                let toward = match (lock, launch.toward) {
                    (Some(target), _) => Some(self.site.whereabouts(target).position),
                    (None, Toward::Facing) => None,
                    (None, Toward::Aim) => source.aim,
                    (None, Toward::Target) => Some(place(Place::Target)),
                    (None, Toward::Lead) => target.map(|it| self.lead(launch.attack, position, it)),
                };
                let facing = toward.and_then(|point| (point - position).try_normalize());
                let facing = facing.unwrap_or(source.facing);
                let muzzle = Muzzle { source: source.position, position, facing, lock };
                self.launch((launch, count), parties.by, muzzle);
            }
            Route::Summon(summon) => {
                let position = land(summon.placement.at, place(summon.placement.at), summon.unit);
                self.summon((summon, count), parties.by, position, source.facing);
            }
            Route::Teleport(destination) => {
                let kind = self.site.whereabouts(recipient).kind;
                let target = || self.other_party(parties).map(|id| self.site.whereabouts(id));
                let to = match destination {
                    Destination::At(Place::Target) => {
                        target().map(|target| land(Place::Target, target.position, kind))
                    }
                    Destination::At(at) => Some(land(at, place(at), kind)),
                    Destination::BehindTarget => target().map(|target| {
                        let [own, other] = [kind, target.kind].map(|it| model.units[it].radius);
                        let behind = target.position - target.facing * (own + other);
                        let behind = landing::thrown(model, target.position, behind, own);
                        land(Place::Target, behind, kind)
                    }),
                };
                if let Some(to) = to.filter(|_| self.site.room().effects.spend(1)) {
                    self.teleports.push(Teleport { unit: recipient, source: parties.by.unit, to });
                }
            }
            _ => unreachable!("its route is another"),
        }
    }

    /// The effect's target, or where that is its source itself, the target of the source's brain.
    fn other_party(&self, Parties { by, target, .. }: Parties) -> Option<UnitId> {
        if target == by.unit { self.site.brains_target(target) } else { Some(target) }
    }

    /// Where a shot from `from` meets the target. Any other attack is there at once.
    fn lead(&self, attack: AttackId, from: Vec2, target: UnitId) -> Vec2 {
        let (model, position) = (self.cx.model, self.site.whereabouts(target).position);
        let Delivery::Flight { speed, .. } = model.attacks[attack].delivery else {
            return position;
        };
        let speed = f64::from(speed) / f64::from(model.tick_rate);
        meeting_point(from, speed, position, self.site.stride(target))
    }

    fn launch(&mut self, (launch, count): (&Launch, Option<u32>), by: Agent, muzzle: Muzzle) {
        let Muzzle { source, position, facing, lock } = muzzle;
        let (count, scatter) = (count.unwrap_or(launch.placement.count), launch.placement.scatter);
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
            (instance.target, instance.locked) = (lock.into(), lock.is_some());
            if scatter > 0.0 {
                let dice = instance.dice(self.cx.plan);
                instance.position = match attack.through_walls {
                    true => position + dice.in_disc() * scatter,
                    false => landing::scattered_instance(
                        self.cx.model,
                        source,
                        (position, scatter),
                        dice,
                    ),
                };
            }
            if self.cx.logging {
                self.log.push(Record::Launch {
                    attack: launch.attack,
                    source: by.unit,
                    instance: (instance.born, instance.number),
                    position: instance.position,
                    facing,
                    lock,
                });
            }
            // The next to come is written there.
            fetch(shard, shard.len() + 2);
            shard.push(instance);
        }
    }

    fn summon(
        &mut self,
        (summon, count): (&Summon, Option<u32>),
        by: Agent,
        position: Vec2,
        facing: Vec2,
    ) {
        let (count, scatter) = (count.unwrap_or(summon.placement.count), summon.placement.scatter);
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
            ties: summon.ties,
            variant: summon.variant,
            by: (summon.variant != VariantId::PLAIN).then_some(by),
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
