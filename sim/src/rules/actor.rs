//! The parts of a unit that actions read and write.

use super::buffs::Buffs;
use super::dice::Dice;
use super::formulas::{Facts, seconds};
use super::keys::KeyState;
use super::modifiers::{at_most, positive};
use super::offense::Attacker;
use super::plan::{Plan, Rules, TagClass};
use super::pools::Pools;
use super::sheet::{SPENDABLE, Sheet};
use super::sheet_key::Individual;
use super::stats::Stats;
use crate::base::ids::{Tick, UnitId};
use crate::model::{
    ActionId, AttackId, AttributeId, CancelOn, CancelTagId, Grants, Input, Limits, Model, Set,
    Stat, StatusId, TriggerId, UnitDef, Window,
};
use glam::Vec2;
use smallvec::SmallVec;

/// One playing of an action. Its frame follows from the tick, so time passes without a write.
#[derive(Clone, Copy, Debug)]
pub struct Playing {
    pub action: ActionId,
    /// The tick of frame 0, modulo 2³². Each tick of hit stop moves it on.
    pub zero: u32,
    /// Tells this playing from the unit's others.
    pub number: u32,
    /// The first frame that `act` saw.
    pub first_frame: u32,
    /// `act` has not seen it yet.
    pub fresh: bool,
    /// What has happened in it, as bits of [`CancelOn`].
    pub happened: u8,
    /// `act` sets it as it first sees the playing.
    pub rate: Rate,
}

/// Frames a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate(pub f64);

impl Rate {
    pub const ONE: Self = Self(1.0);
}

impl Default for Rate {
    fn default() -> Self {
        Self::ONE
    }
}

impl Playing {
    pub fn new(action: ActionId, frame: u32, now: Tick, number: u32) -> Self {
        let zero = now.0.wrapping_sub(frame);
        Self { action, zero, number, first_frame: frame, fresh: true, happened: 0, rate: Rate::ONE }
    }

    pub fn followed_by(&self, action: ActionId, frame: u32, now: Tick) -> Self {
        Self::new(action, frame, now, self.number.wrapping_add(1))
    }

    /// Goes past the last frame where an idle action loops unattended.
    #[inline(always)]
    pub fn elapsed(&self, now: Tick) -> u32 {
        self.step(now).1
    }

    /// Its frame before its last step, and after.
    #[inline(always)]
    pub fn step(&self, now: Tick) -> (u32, u32) {
        let frame = now.0.wrapping_sub(self.zero);
        if self.rate == Rate::ONE {
            return (frame.wrapping_sub(1), frame);
        }
        self.step_at_its_rate(frame)
    }

    #[inline(never)]
    fn step_at_its_rate(&self, frame: u32) -> (u32, u32) {
        let after =
            |steps| self.first_frame.saturating_add((f64::from(steps) * self.rate.0) as u32);
        let steps = frame.wrapping_sub(self.first_frame);
        (after(steps.saturating_sub(1)), after(steps))
    }

    pub fn frame(&self, model: &Model, now: Tick) -> u32 {
        self.elapsed(now) % model.actions[self.action].frames
    }

    #[inline(always)]
    pub fn windows<'a>(
        &self,
        model: &'a Model,
        now: Tick,
    ) -> impl Iterator<Item = &'a Window> + use<'a> {
        let (before, frame) = self.step(now);
        let windows = model.actions[self.action].windows.iter();
        // One that a step passes over is open on that tick.
        windows.filter(move |it| it.first <= frame && (frame <= it.last || before < it.first))
    }

    pub fn note(&mut self, what: CancelOn) {
        self.happened |= 1 << what as u8;
    }

    pub fn has_seen(&self, what: CancelOn) -> bool {
        what == CancelOn::Always || self.happened >> what as u8 & 1 == 1
    }
}

/// What a unit has been told to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// The way it walks, as a share of its speed.
    pub heading: Vec2,
    pub aim: Option<Vec2>,
    /// Looked at and dropped in the next `act`.
    pub requests: SmallVec<[Request; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub action: ActionId,
    pub forced: bool,
}

impl Intent {
    pub fn request(&mut self, action: ActionId, forced: bool) {
        let request = Request { action, forced };
        if let Err(at) =
            self.requests.binary_search_by_key(&(action, forced), |r| (r.action, r.forced))
        {
            self.requests.insert(at, request);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cooling {
    Action(ActionId),
    Trigger(TriggerId),
    /// The first tick with a charge, for an action whose cooldown is a formula.
    Charge(ActionId),
}

/// Each `until` is the first tick on which it no longer holds.
#[derive(Clone, Debug, Default)]
pub struct Timers {
    /// When each has all its charges again.
    pub cooldowns: SmallVec<[(Cooling, Tick); 2]>,
    pub frozen_until: Tick,
    pub staggered_until: Tick,
    pub stunned_until: Tick,
    pub airborne_until: Tick,
    pub invulnerable_until: Tick,
    /// The last tick of a summoned unit.
    pub last_tick: Option<Tick>,
}

impl Timers {
    pub fn cooled_at(&self, what: Cooling) -> Tick {
        self.cooldowns.iter().find(|entry| entry.0 == what).map_or(Tick(0), |entry| entry.1)
    }

    pub fn cool_until(&mut self, what: Cooling, until: Tick, now: Tick) {
        self.cooldowns.retain(|entry| entry.0 != what && entry.1 > now);
        self.cooldowns.push((what, until));
    }

    fn timed_statuses(&self) -> [(StatusId, Tick); 3] {
        [
            (StatusId::STUNNED, self.stunned_until),
            (StatusId::AIRBORNE, self.airborne_until),
            (StatusId::INVULNERABLE, self.invulnerable_until),
        ]
    }

    /// The next tick after `now` on which one of them changes the unit.
    pub fn next_change(&self, now: Tick) -> Tick {
        let ends = self.timed_statuses().map(|timed| timed.1).into_iter().chain(self.last_tick);
        ends.filter(|&end| end > now).min().unwrap_or(Tick::NEVER)
    }
}

/// Makes a timer hold for the `ticks` after `now`, unless it holds longer already.
pub fn prolong(until: &mut Tick, now: Tick, ticks: u32) {
    if ticks > 0 {
        *until = (*until).max(now.next().after(ticks));
    }
}

/// State that few units ever have.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub keys: KeyState,
    /// Tags that effects opened, each with the first tick on which it is shut.
    pub opened: Vec<(CancelTagId, Tick)>,
    /// For each of [`SPENDABLE`], the frame of this playing on which it was last spent.
    pub spent_on_frame: [Option<u32>; 2],
    /// Bits of [`SPENDABLE`] that gear no longer grants.
    pub spent_by_gear: u8,
    pub energy: f64,
    /// The guard stamina that was missing after a tick.
    pub fatigue: (f64, Tick),
    /// Who taunted it last, and the first tick on which that no longer holds.
    pub taunt: Option<(UnitId, Tick)>,
    /// The pulls that stop at their point, oldest first.
    pub pulls: Vec<Pull>,
    /// The last playing whose final step passed over a window, and the tick of that step.
    pub overrun: Option<(Playing, Tick)>,
    /// Whom a host has told it to go for. That unit may have died since.
    pub target: Option<UnitId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pull {
    /// A unit vector.
    pub way: Vec2,
    /// The most that it moves the unit on one tick.
    pub step: f32,
    pub ticks_left: u32,
    pub point: Vec2,
}

/// A unit on one tick, as the rules of actions see it.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub model: &'a Model,
    pub plan: &'a Plan,
    pub now: Tick,
    pub sheet: &'a Sheet,
    pub playing: &'a Playing,
    pub timers: &'a Timers,
    pub buffs: &'a Buffs,
    pub extras: Option<&'a Extras>,
    /// These are seldom read, and so not fetched before they are.
    pub id: &'a UnitId,
    pub health: &'a f64,
    pub pools: &'a Pools,
    pub individual: &'a Individual,
}

/// A unit as the formulas of one of its actions see it.
pub struct Owner<'a> {
    pub actor: Actor<'a>,
    pub salt: u64,
    pub attack: Option<AttackId>,
}

impl Facts for Owner<'_> {
    fn rules(&self) -> Rules<'_> {
        (self.actor.model, self.actor.plan)
    }

    fn read(&self, input: Input) -> f64 {
        let Actor { model, plan, sheet, now, .. } = self.actor;
        match input {
            Input::Unit(_, stat) => self.actor.read(stat),
            Input::Level => {
                let class = self.attack.map_or(TagClass::UNTAGGED, |it| plan.attacks[it].class);
                let offense = sheet.offense(class);
                Attacker { stats: self.actor.stats(), offense, blow: None }.level(self.attack)
            }
            _ => seconds(model, now),
        }
    }

    fn dice(&self) -> Dice {
        Dice::new(self.actor.model.seed, self.salt).at(self.actor.now, *self.actor.id)
    }
}

impl<'a> Actor<'a> {
    pub fn def(&self) -> &'a UnitDef {
        &self.model.units[self.sheet.key.kind]
    }

    #[inline(always)]
    pub fn windows(&self) -> impl Iterator<Item = &'a Window> + use<'a> {
        let (model, now) = (self.model, self.now);
        let (mut own, mut overrun) = (self.playing.windows(model, now), self.overrun());
        std::iter::from_fn(move || {
            loop {
                if let Some(window) = own.next() {
                    return Some(window);
                }
                own = overrun.take()?.windows(model, now);
            }
        })
    }

    /// The playing that ended on this tick, if it passed over a window.
    #[inline(always)]
    pub fn overrun(&self) -> Option<&'a Playing> {
        self.extras?.overrun.as_ref().filter(|it| it.1 == self.now).map(|it| &it.0)
    }

    #[inline(always)]
    pub fn stats(&self) -> Stats<'a> {
        let varies = self.plan.formulas.has_individuals && self.sheet.varies();
        let own = if varies { &self.individual.values[..] } else { &[] };
        Stats { rules: (self.model, self.plan), sheet: self.sheet, own }
    }

    pub fn read(&self, stat: Stat) -> f64 {
        match stat {
            Stat::Health => *self.health,
            Stat::Pool(pool) => self.pools.amount(self.def(), pool),
            Stat::Has(status) => self.grants().statuses.contains(status).into(),
            Stat::Attribute(_) | Stat::Stacks(_) | Stat::Is(_) => self.stats().read(stat),
        }
    }

    pub fn starting(&self, action: ActionId) -> Owner<'a> {
        let (salt, attack) = (self.model.actions[action].salt, self.plan.actions[action].attack);
        Owner { actor: *self, salt, attack }
    }

    pub fn is_idle(&self) -> bool {
        let idle = self.def().idle;
        self.playing.action == idle || self.playing.action == self.sheet.swapped(idle)
    }

    /// The guard stamina that it lacks.
    pub fn fatigue(&self) -> f64 {
        let Some((fatigue, then)) = self.extras.map(|extras| extras.fatigue) else { return 0.0 };
        let seconds = f64::from(self.now.since(then)) / f64::from(self.model.tick_rate);
        positive(fatigue - positive(self.stats().get(AttributeId::GUARD_REGEN)) * seconds)
    }

    /// Who holds it by a taunt. That unit may have died since.
    pub fn taunter(&self) -> Option<UnitId> {
        self.extras?.taunt.filter(|taunt| taunt.1 > self.now).map(|taunt| taunt.0)
    }

    /// From a `knockup`, as against a jump.
    pub fn is_knocked_up(&self) -> bool {
        self.timers.airborne_until > self.now
    }

    /// All that its gear, buffs, windows and timers grant.
    #[inline]
    pub fn grants(&self) -> Grants {
        let mut grants = self.sheet.grants;
        self.windows().for_each(|window| grants.add(window.grants));
        for (status, until) in self.timers.timed_statuses() {
            if until > self.now {
                grants.statuses |= Set::of(status);
            }
        }
        for (slot, status) in SPENDABLE.into_iter().enumerate() {
            if grants.statuses.contains(status) && !self.is_armed(slot) {
                grants.statuses = grants.statuses.without(Set::of(status));
            }
        }
        grants
    }

    /// How far it walks in a tick, where it has `statuses` and wants to.
    #[inline(always)]
    pub fn pace(&self, statuses: Set<StatusId>) -> f32 {
        if statuses.meets(self.plan.rooting) || self.is_knocked_up() {
            return 0.0;
        }
        let limit = |speed| at_most(speed, f64::from(Limits::FARTHEST));
        let speed = self.stats().get(AttributeId::MOVE_SPEED) / f64::from(self.model.tick_rate);
        let rated = |speed: f64, window: &Window| limit(speed * f64::from(window.move_rate));
        positive(self.windows().fold(limit(speed), rated)) as f32
    }

    fn is_armed(&self, slot: usize) -> bool {
        let Some(extras) = self.extras else { return true };
        let gives = |grants: &Grants| grants.statuses.contains(SPENDABLE[slot]);
        let unspent = |bits: u8| bits >> slot & 1 == 0;
        let began_since = |w: &Window| extras.spent_on_frame[slot].is_none_or(|at| w.first > at);
        self.windows().any(|window| gives(&window.grants) && began_since(window))
            || (self.buffs.in_force()).any(|held| {
                gives(&self.model.buffs[held.buff].traits.grants) && unspent(held.spent)
            })
            || (unspent(extras.spent_by_gear)
                && self.sheet.key.gear(self.model).any(|gear| gives(&gear.traits.grants)))
    }
}
