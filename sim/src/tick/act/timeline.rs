//! A unit's way through its action's frames: the windows it enters, and when it next needs a look.

use super::site::OwnShard;
use crate::base::ids::Tick;
use crate::model::{ActionId, Window};
use crate::rules::actor::{Playing, Rate};
use crate::rules::agent::Agent;
use crate::tick::shared::context::Context;
use crate::world::components::{Condition, Identity};
use crate::world::instance::Instance;
use glam::Vec2;

pub(super) struct Timeline<'a> {
    pub cx: &'a Context<'a>,
    pub row: u32,
    pub identity: Identity,
    pub condition: Condition,
    pub playing: &'a mut Playing,
}

pub(super) fn loops_unattended(cx: &Context, action: ActionId, idle: ActionId) -> bool {
    action == idle && cx.plan.actions[action].quiet
}

impl Timeline<'_> {
    /// Plays on where only time has passed and the stance stays, which reads little of the unit.
    /// If that was so, returns when to look again.
    #[inline(always)]
    pub fn carry_on(mut self, out: &mut OwnShard) -> Option<Tick> {
        let (now, action) = (self.cx.now, self.playing.action);
        let plan = &self.cx.plan.actions[action];
        if !self.condition.calm || self.condition.dead || !plan.keeps_stance {
            return None;
        }
        if self.playing.elapsed(now) >= self.cx.model.actions[action].frames {
            if !plan.loops_plainly || action != self.idle() {
                return None;
            }
            *self.playing = self.playing.followed_by(action, 0, now);
        }
        self.enter_windows(true, false, out);
        Some(self.next_turning_point())
    }

    #[inline(always)]
    fn idle(&self) -> ActionId {
        self.cx.model.units[self.identity.kind].idle
    }

    /// `is_dazed`: it is stunned in its idle action, whose `attack` and `do` then do nothing.
    #[inline(always)]
    pub fn enter_windows(&mut self, advanced: bool, is_dazed: bool, out: &mut OwnShard) {
        let (cx, playing) = (self.cx, *self.playing);
        let windows = &cx.model.actions[playing.action].windows;
        let (before, frame) = playing.step(cx.now);
        if playing.fresh {
            self.playing.fresh = false;
            // A rate counts from the frame at which the action started.
            self.playing.first_frame =
                if playing.rate == Rate::ONE { frame } else { playing.first_frame };
        }
        let enters = |window: &Window| match playing.fresh {
            true => window.first <= frame && (frame <= window.last || before < window.first),
            false => advanced && before < window.first && window.first <= frame,
        };
        let by = Agent::root(self.identity.id, self.identity.faction, self.condition.sheet);
        for (nth, window) in windows.iter().enumerate() {
            if !enters(window) {
                continue;
            }
            if !window.effects.is_empty() && !is_dazed {
                out.buffers.entered.push((self.row, by, playing.action, nth as u32));
            }
            let Some(attack) = window.attack else { continue };
            let brief = cx.plan.actions[playing.action].brief[nth];
            let opened_it = |(other_nth, other): (usize, &Window)| {
                let was_entered =
                    !playing.fresh && other.first <= before && other.last >= playing.first_frame;
                other.attack == window.attack && (was_entered || (other_nth < nth && enters(other)))
            };
            if brief || !windows.iter().enumerate().any(opened_it) {
                let is_numbered = cx.plan.attacks[attack].is_numbered;
                let number = if is_numbered { out.take_numbers(by.unit, attack, 1) } else { 0 };
                // `move` puts it where its owner is.
                let free = Instance::new(attack, by, cx.now, Vec2::ZERO, Vec2::X);
                let (playing, active, row_hint) = (Some(playing.number), !is_dazed, self.row);
                out.held.push(Instance { number, playing, brief, active, row_hint, ..free });
            }
        }
    }

    #[inline(always)]
    pub fn next_turning_point(&self) -> Tick {
        let (now, action) = (self.cx.now, self.playing.action);
        if loops_unattended(self.cx, action, self.idle()) {
            return Tick::NEVER;
        }
        let (points, frame) =
            (&self.cx.plan.actions[action].turning_points, self.playing.elapsed(now));
        let frames = points.iter().find(|&&point| point > frame).map_or(1, |point| point - frame);
        now.after(if self.playing.rate == Rate::ONE {
            frames
        } else {
            self.least_ticks_for(frames)
        })
    }

    /// It may be a tick or two early. A window that the last step passed over shuts on the next.
    fn least_ticks_for(&self, frames: u32) -> u32 {
        let (model, now) = (self.cx.model, self.cx.now);
        if self.playing.windows(model, now).any(|window| window.last < self.playing.elapsed(now)) {
            return 1;
        }
        ((f64::from(frames - 1) / self.playing.rate.0) as u32).max(1)
    }
}
