//! The whole of `act` for one unit: it advances, picks among its requests, and takes its stance.

use super::output::{Acted, Payment};
use super::site::OwnShard;
use super::timeline::{Timeline, loops_unattended};
use crate::base::ids::Tick;
use crate::model::{ActionId, Brain, Grants, StatusId};
use crate::rules::actor::{Actor, Cooling, Extras, Playing, Rate, Request};
use crate::rules::choice::{Admission, Refusal, admit, cooled_after_use, ready_at};
use crate::rules::formulas::Facts;
use crate::rules::sheet::Sheet;
use crate::rules::steering::Gait;
use crate::tick::shared::context::Context;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::Record;
use crate::tick::shared::start::start_action;
use crate::world::access::ActorMut;
use crate::world::components::Wake;
use glam::Vec2;

pub(super) struct Performer<'a, 's> {
    pub cx: &'a Context<'a>,
    pub sheet: &'a Sheet,
    pub unit: ActorMut<'a>,
    pub row: u32,
    pub shard: &'a mut OwnShard<'s>,
    pub out: &'a mut Acted,
}

impl Performer<'_, '_> {
    #[inline(always)]
    pub fn act(&mut self) {
        let advanced = self.advance();
        if !self.unit.intent.requests.is_empty() || self.has_recent_presses() {
            self.choose();
        }
        if self.unit.playing.fresh && self.cx.plan.actions[self.unit.playing.action].is_computed {
            self.begin();
        }
        if self.cx.plan.formulas.watches_statuses {
            let statuses =
                self.unit.actor(self.cx.rules(), self.sheet, self.cx.now).grants().statuses;
            let seen = statuses.without(self.sheet.lasting_statuses()).within(self.sheet.watched);
            if seen != self.unit.individual.statuses {
                return self.out.changing.push((self.row, advanced, seen));
            }
        }
        self.go_on(advanced);
    }

    /// Enters its windows and takes its stance.
    #[inline(always)]
    pub fn go_on(&mut self, advanced: bool) {
        let actor = self.unit.actor(self.cx.rules(), self.sheet, self.cx.now);
        let grants = actor.grants();
        let is_dazed = grants.statuses.contains(StatusId::STUNNED) && actor.is_idle();
        let (identity, condition) = (self.unit.identity, *self.unit.condition);
        let (cx, row) = (self.cx, self.row);
        if let Some(playing) = actor.overrun().copied().as_mut() {
            let is_dazed =
                grants.statuses.contains(StatusId::STUNNED) && Actor { playing, ..actor }.is_idle();
            Timeline { cx, row, identity, condition, playing }
                .enter_windows(true, is_dazed, self.shard);
        }
        let mut timeline = Timeline { cx, row, identity, condition, playing: self.unit.playing };
        timeline.enter_windows(advanced, is_dazed, self.shard);
        let by_frames = timeline.next_turning_point();
        let by_timers = self.take_stance(grants);
        *self.unit.wake = Wake::from(by_frames.min(by_timers));
        if self.unit.timers.last_tick == Some(self.cx.now) {
            self.out.expiring.push(self.unit.identity.id);
        }
    }

    #[inline(always)]
    fn idle(&self) -> ActionId {
        self.cx.model.units[self.unit.identity.kind].idle
    }

    #[inline(always)]
    fn has_recent_presses(&self) -> bool {
        let (memory, now) = (self.cx.plan.key_memory, self.cx.now);
        self.unit
            .extras
            .as_ref()
            .is_some_and(|extras| extras.keys.within(memory, now).next().is_some())
    }

    /// Whether the frame moved on.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        let (now, playing) = (self.cx.now, *self.unit.playing);
        let def = &self.cx.model.actions[playing.action];
        let just_spawned = playing.fresh && playing.elapsed(now) == playing.first_frame;
        let is_past_end = playing.elapsed(now) >= def.frames;
        if just_spawned && !is_past_end {
            return false;
        }
        let is_down = |key| {
            self.unit
                .extras
                .as_ref()
                .is_some_and(|extras| extras.keys.is_down(key, self.unit.facing.0, now))
        };
        let is_let_go = def.hold.is_some_and(|key| !is_down(key));
        let is_frozen = !is_let_go && self.unit.timers.frozen_until > now;
        let overruns = playing.rate != Rate::ONE && is_past_end && !is_frozen;
        if overruns && playing.windows(self.cx.model, now).next().is_some() {
            self.unit.extras.get_or_insert_default().overrun = Some((playing, now));
        }
        if is_frozen || (is_past_end && def.hold.is_some() && !is_let_go) {
            *self.unit.playing = match overruns {
                true => {
                    Playing { zero: now.0.wrapping_sub(def.frames - 1), rate: Rate::ONE, ..playing }
                }
                false => Playing { zero: playing.zero.wrapping_add(1), ..playing },
            };
            return false;
        }
        if is_let_go || (is_past_end && !loops_unattended(self.cx, playing.action, self.idle())) {
            self.start(self.sheet.swapped(def.next.unwrap_or(self.idle())), 0);
        }
        true
    }

    #[inline(always)]
    fn start(&mut self, action: ActionId, frame: u32) {
        if self.cx.logs(EventSet::ACTION)
            && (action, self.unit.playing.action) != (self.idle(), self.idle())
        {
            self.out.log.push(Record::Action { unit: self.unit.identity.id, action, frame });
        }
        start_action(self.cx, &mut self.unit, action, frame);
    }

    /// Works out the rate, the costs and the cooldown of an action that has started.
    #[inline(never)]
    fn begin(&mut self) {
        let (now, action, unit) = (self.cx.now, self.unit.playing.action, self.unit.identity.id);
        let def = &self.cx.model.actions[action];
        let owner = self.unit.actor(self.cx.rules(), self.sheet, now).starting(action);
        for cost in &def.costs {
            let amount = owner.value_or(cost.amount.formula, cost.amount.fixed);
            self.out.payments.push(Payment { unit, action, pool: cost.pool, amount });
        }
        let rate = def.rate.map_or(1.0, |rate| owner.value_or(rate.formula, rate.fixed));
        if let Some(cooldown) = def.cooldown_formula.map(|formula| owner.value(formula) as u32) {
            let timers = &mut *self.unit.timers;
            let cooled =
                cooled_after_use(def, cooldown, timers.cooled_at(Cooling::Action(action)), now);
            timers.cool_until(Cooling::Action(action), cooled, now);
            timers.cool_until(Cooling::Charge(action), ready_at(def, cooldown, cooled), now);
        }
        self.unit.playing.rate = Rate(rate);
    }

    #[inline(always)]
    fn choose(&mut self) {
        let (cx, id) = (self.cx, self.unit.identity.id);
        let requests = std::mem::take(&mut self.unit.intent.requests);
        let actor = self.unit.actor(cx.rules(), self.sheet, cx.now);
        let statuses = actor.grants().statuses;
        let is_commanded = |action: &&ActionId| {
            let mut commands = cx.model.actions[**action].commands.iter();
            actor.extras.is_some_and(|extras| commands.any(|c| extras.keys.matches(c, cx.now)))
        };
        let commanded = (cx.plan.kinds[self.unit.identity.kind].commanded.iter())
            .filter(is_commanded)
            .map(|&action| Request { action, forced: false });
        let admitted = requests.iter().copied().chain(commanded).filter_map(|request| {
            let verdict = admit(&actor, statuses, request);
            if cx.explaining {
                self.out.verdicts.push((id, request, verdict));
            }
            if let Err(Refusal::Lacks { pool, .. }) = verdict {
                let action = actor.sheet.swapped(request.action);
                self.out.log.records.extend(
                    cx.logs(EventSet::REFUSED).then_some(Record::Refusal {
                        unit: id,
                        action,
                        pool,
                    }),
                );
            }
            verdict.ok()
        });
        if let Some(winner) = admitted.max_by_key(Admission::rank) {
            self.start(winner.action, winner.start);
        }
    }

    /// Leaves in the caches what the later stages read, and returns when its timers next change that.
    #[inline(always)]
    fn take_stance(&mut self, grants: Grants) -> Tick {
        let cx = self.cx;
        let defenses = [StatusId::INVULNERABLE, StatusId::COUNTER, StatusId::GUARD];
        self.unit.condition.statuses = grants.statuses.0 as u8;
        self.unit.condition.defends = grants.statuses.meets(defenses.into_iter().collect())
            || !grants.invulnerable_to.is_empty();

        let actor = self.unit.actor(cx.rules(), self.sheet, cx.now);
        let is_frozen = actor.timers.frozen_until > cx.now;
        let drifts = actor.def().brain == Some(Brain::Drift);
        let heading = if drifts { self.unit.facing.0 } else { self.unit.intent.heading };
        let pace = actor.pace(grants.statuses);
        let root_motion: Vec2 = actor.windows().map(|window| window.root_motion).sum();
        let turns = !drifts && pace > 0.0 && actor.is_idle();
        let is_steered = cx.plan.has_walkers && matches!(actor.def().brain, Some(Brain::Tree(_)));
        // `move` turns a walker that has a goal.
        if turns && !(is_steered && self.unit.walker.has_goal()) {
            self.unit.facing.0 = heading.normalize_or(self.unit.facing.0);
        }
        let mut gait = Gait { stride: pace, root_motion: Vec2::ZERO, turns };
        let mut step = heading * pace;
        if let Some(map) = cx.model.world.map.as_ref().filter(|map| map.has_speeds()) {
            let speed = map.speed_at(self.unit.position.0);
            (step, gait.stride) = (step * speed, pace * speed);
        }
        if root_motion != Vec2::ZERO && !is_frozen {
            gait.root_motion = self.unit.facing.0.rotate(root_motion) / cx.model.tick_rate as f32;
            step += gait.root_motion;
        }
        self.unit.step.0 = step;
        if is_steered {
            self.unit.walker.gait = gait;
        }

        let is_held = cx.model.actions[self.unit.playing.action].hold.is_some();
        let has_overrun = self.unit.actor(cx.rules(), self.sheet, cx.now).overrun().is_some();
        let restless = is_frozen || is_held || has_overrun || self.has_recent_presses();
        let by_timer = if restless { cx.now.next() } else { self.unit.timers.next_change(cx.now) };
        let starts_afresh =
            |extras: &Extras| extras.opened.is_empty() && extras.spent_on_frame == [None; 2];
        self.unit.condition.calm = by_timer == Tick::NEVER
            && !grants.statuses.contains(StatusId::STUNNED)
            && self.unit.extras.as_deref().is_none_or(starts_afresh);
        by_timer
    }
}
