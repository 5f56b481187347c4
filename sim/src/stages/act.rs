//! `act`: each unit picks this tick's frame, enters its windows and takes its stance.
//!
//! A unit is looked at only on ticks on which something changes for it.

use super::context::Context;
use super::dispatch::{Dispatcher, Occasion, agent_in};
use super::limits::Overrun;
use super::log::Record;
use super::scratch::Scratch;
use super::start::start_action;
use crate::ids::{Tick, UnitId};
use crate::rules::actor::Request;
use crate::rules::agent::{Agent, CauseId};
use crate::rules::choice::{Admission, Refusal, admit};
use crate::rules::dice::Dice;
use crate::rules::sheet::Sheet;
use crate::scenario::model::*;
use crate::world::components::Wake;
use crate::world::instance::Instance;
use crate::world::sheets::Sheets;
use crate::world::units::{ColumnsMut, UnitMut};
use crate::world::{Origin, Parties, World};
use glam::Vec2;

const ROWS_PER_THREAD: usize = 8192;

/// What `act` found in one block.
#[derive(Default)]
pub struct Acted {
    awake: Vec<u16>,
    opened: Vec<Instance>,
    /// Rows that entered a window with effects, and which window.
    entered: Vec<(u32, u32)>,
    expiring: Vec<UnitId>,
    started: Vec<Record>,
    /// Kept while explaining.
    pub verdicts: Vec<(UnitId, Request, Result<Admission, Refusal>)>,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    scratch.acted.resize_with(cx.blocks.count(rows), Acted::default);
    let mut guard = world.units.write();
    let blocks = guard.columns().chunks(size).zip(&mut scratch.acted).enumerate();
    cx.workers.for_work(rows, ROWS_PER_THREAD).each(blocks, |(block, (units, out))| {
        act_block(cx, &world.sheets, units, block * size, out);
    });

    let mut dispatcher = Dispatcher {
        cx,
        born: cx.now,
        units: guard.columns(),
        graves: &world.graves,
        instances: &mut world.instances,
        summons: &mut world.summons,
        queue: &mut scratch.direct,
        log: &mut scratch.log,
    };
    scratch.expiring.clear();
    for acted in &mut scratch.acted {
        scratch.expiring.append(&mut acted.expiring);
        gather(&mut dispatcher, acted)?;
    }
    if world.instances.list.len() as u64 > cx.model.limits.instances {
        return Err(Overrun::Instances);
    }
    world.instances.restart_numbers();
    scratch.direct.append(&mut world.deferred);
    Ok(())
}

/// A window's effects have their unit as source and as target, so the order of rows is harmless.
fn gather(dispatcher: &mut Dispatcher, acted: &mut Acted) -> Result<(), Overrun> {
    let cx = dispatcher.cx;
    dispatcher.log.records.append(&mut acted.started);
    for instance in acted.opened.drain(..) {
        if cx.plan.attacks[instance.attack].launched {
            dispatcher.instances.open(instance);
        } else {
            dispatcher.instances.list.push(instance);
        }
    }
    for (row, window) in acted.entered.drain(..) {
        let by = agent_in(&dispatcher.units.shared(), row as usize);
        let action = dispatcher.units.playing[row as usize].action;
        let def = &cx.model.actions[action];
        let parties = Parties { by, target: by.unit, origin: Origin::Window(action) };
        let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, by.unit).with(window.into());
        let occasion = Occasion { parties, dice, event: 0.0, here: None };
        dispatcher.dispatch(def.windows[window as usize].effects, occasion)?;
    }
    Ok(())
}

fn act_block(
    cx: &Context,
    sheets: &Sheets,
    mut units: ColumnsMut,
    first_row: usize,
    out: &mut Acted,
) {
    out.verdicts.clear();
    let mut awake = std::mem::take(&mut out.awake);
    for &offset in offsets_where(units.wake, |wake| wake.0 <= cx.now, &mut awake) {
        let unit = units.unit(offset.into());
        if unit.condition.dead {
            continue;
        }
        let sheet = &sheets[unit.condition.sheet];
        Performer { cx, sheet, unit, row: (first_row + usize::from(offset)) as u32, out }.act();
    }
    out.awake = awake;
}

/// The offsets of the items that pass, found without a branch for the CPU to guess wrong.
pub fn offsets_where<'a, T>(
    items: &[T],
    passes: impl Fn(&T) -> bool,
    buffer: &'a mut Vec<u16>,
) -> &'a [u16] {
    buffer.resize(items.len(), 0);
    let mut count = 0;
    for (run, chunk) in items.chunks(32).enumerate() {
        let mut bits =
            (0..).zip(chunk).fold(0u32, |bits, (at, item)| bits | u32::from(passes(item)) << at);
        while bits != 0 {
            buffer[count] = (run * 32) as u16 + bits.trailing_zeros() as u16;
            count += 1;
            bits &= bits - 1;
        }
    }
    &buffer[..count]
}

struct Performer<'a> {
    cx: &'a Context<'a>,
    sheet: &'a Sheet,
    unit: UnitMut<'a>,
    row: u32,
    out: &'a mut Acted,
}

impl Performer<'_> {
    #[inline(always)]
    fn act(&mut self) {
        let advanced = self.advance();
        if !self.unit.intent.requests.is_empty() || self.has_recent_presses() {
            self.choose();
        }
        let grants = self.unit.actor(self.cx.rules(), self.sheet, self.cx.now).grants();
        self.enter_windows(advanced, grants.statuses);
        self.take_stance(grants);
        if self.unit.timers.last_tick == Some(self.cx.now) {
            self.out.expiring.push(self.unit.identity.id);
        }
    }

    #[inline(always)]
    fn idle(&self) -> ActionId {
        self.cx.model.units[self.unit.identity.kind].idle
    }

    #[inline(always)]
    fn loops_unattended(&self) -> bool {
        let action = self.unit.playing.action;
        self.cx.plan.actions[action].quiet && action == self.idle()
    }

    #[inline(always)]
    fn has_recent_presses(&self) -> bool {
        let (memory, now) = (self.cx.plan.key_memory, self.cx.now);
        self.unit.extra.get().is_some_and(|seldom| seldom.keys.within(memory, now).next().is_some())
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
                .extra
                .get()
                .is_some_and(|seldom| seldom.keys.is_down(key, self.unit.facing.0, now))
        };
        let is_let_go = def.hold.is_some_and(|key| !is_down(key));
        if !is_let_go
            && (self.unit.timers.frozen_until > now || (is_past_end && def.hold.is_some()))
        {
            self.unit.playing.zero = playing.zero.wrapping_add(1);
            return false;
        }
        if is_let_go || (is_past_end && !self.loops_unattended()) {
            self.start(self.sheet.swapped(def.next.unwrap_or(self.idle())), 0);
        }
        true
    }

    #[inline(always)]
    fn start(&mut self, action: ActionId, frame: u32) {
        if self.cx.logging && (action, self.unit.playing.action) != (self.idle(), self.idle()) {
            self.out.started.push(Record::Action { unit: self.unit.identity.id, action, frame });
        }
        start_action(self.cx, &mut self.unit, action, frame);
    }

    #[inline(always)]
    fn choose(&mut self) {
        let (cx, id) = (self.cx, self.unit.identity.id);
        let requests = std::mem::take(&mut self.unit.intent.requests);
        let actor = self.unit.actor(cx.rules(), self.sheet, cx.now);
        let statuses = actor.grants().statuses;
        let is_commanded = |action: &&ActionId| {
            let mut commands = cx.model.actions[**action].commands.iter();
            actor.seldom.is_some_and(|seldom| commands.any(|c| seldom.keys.matches(c, cx.now)))
        };
        let commanded = (cx.plan.kinds[self.unit.identity.kind].commanded.iter())
            .filter(is_commanded)
            .map(|&action| Request { action, forced: false });
        let admitted = requests.iter().copied().chain(commanded).filter_map(|request| {
            let verdict = admit(&actor, statuses, request);
            if cx.explaining {
                self.out.verdicts.push((id, request, verdict));
            }
            verdict.ok()
        });
        if let Some(winner) = admitted.max_by_key(Admission::rank) {
            self.start(winner.action, winner.start);
        }
    }

    #[inline(always)]
    fn enter_windows(&mut self, advanced: bool, statuses: Set<StatusId>) {
        let (cx, playing) = (self.cx, *self.unit.playing);
        let windows = &cx.model.actions[playing.action].windows;
        let frame = playing.elapsed(cx.now);
        if playing.fresh {
            (self.unit.playing.fresh, self.unit.playing.first_frame) = (false, frame);
        }
        let enters = |window: &Window| match playing.fresh {
            true => window.first <= frame && frame <= window.last,
            false => advanced && window.first == frame,
        };
        for (nth, window) in windows.iter().enumerate().filter(|(_, window)| enters(window)) {
            let is_dazed = || {
                statuses.contains(StatusId::STUNNED)
                    && self.unit.actor(cx.rules(), self.sheet, cx.now).is_idle()
            };
            if !window.effects.is_empty() && !is_dazed() {
                self.out.entered.push((self.row, nth as u32));
            }
            let Some(attack) = window.attack else { continue };
            let brief = cx.plan.actions[playing.action].brief[nth];
            let opened_it = |(other_nth, other): (usize, &Window)| {
                let was_entered =
                    !playing.fresh && other.first < frame && other.last >= playing.first_frame;
                other.attack == window.attack && (was_entered || (other_nth < nth && enters(other)))
            };
            if brief || !windows.iter().enumerate().any(opened_it) {
                self.open(attack, brief);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, attack: AttackId, brief: bool) {
        let (identity, offense) = (*self.unit.identity, self.unit.condition.sheet);
        let by = Agent {
            unit: identity.id,
            offense,
            faction: identity.faction,
            depth: 0,
            cause: CauseId::ROOT,
        };
        self.out.opened.push(Instance {
            playing: Some(self.unit.playing.number),
            brief,
            row_hint: self.row,
            // `move` puts it where its owner is.
            ..Instance::new(attack, by, self.cx.now, Vec2::ZERO, Vec2::X)
        });
    }

    /// Leaves in the caches what the later stages read, and sets when to look again.
    #[inline(always)]
    fn take_stance(&mut self, grants: Grants) {
        let cx = self.cx;
        let defenses = [StatusId::INVULNERABLE, StatusId::COUNTER, StatusId::GUARD];
        self.unit.condition.statuses = grants.statuses;
        self.unit.condition.defends = grants.statuses.meets(defenses.into_iter().collect())
            || !grants.invulnerable_to.is_empty();

        let actor = self.unit.actor(cx.rules(), self.sheet, cx.now);
        let is_frozen = actor.timers.frozen_until > cx.now;
        let drifts = actor.def().brain == Some(Brain::Drift);
        let heading = if drifts { self.unit.facing.0 } else { self.unit.intent.heading };
        let pace = actor.pace(grants.statuses);
        let root_motion: Vec2 = actor.windows().map(|window| window.root_motion).sum();
        if !drifts && pace > 0.0 && actor.is_idle() {
            self.unit.facing.0 = heading.normalize_or(self.unit.facing.0);
        }
        let mut step = heading * pace;
        if root_motion != Vec2::ZERO && !is_frozen {
            step += self.unit.facing.0.rotate(root_motion) / cx.model.tick_rate as f32;
        }
        let mut is_pushed = false;
        if let Some(seldom) = &mut self.unit.extra.0 {
            is_pushed = !seldom.knockbacks.is_empty();
            seldom.knockbacks.retain_mut(|(push, ticks_left)| {
                step += *push;
                *ticks_left -= 1;
                *ticks_left > 0
            });
        }
        self.unit.step.0 = step;

        let is_held = cx.model.actions[self.unit.playing.action].hold.is_some();
        let restless = is_frozen || is_pushed || is_held || self.has_recent_presses();
        *self.unit.wake = Wake(if restless { cx.now.next() } else { self.next_change() });
    }

    #[inline(always)]
    fn next_change(&self) -> Tick {
        let (now, playing) = (self.cx.now, &self.unit.playing);
        let by_timer = self.unit.timers.next_change(now);
        if self.loops_unattended() {
            return by_timer;
        }
        let (points, frame) =
            (&self.cx.plan.actions[playing.action].turning_points, playing.elapsed(now));
        let next = points.iter().find(|&&point| point > frame);
        by_timer.min(now.after(next.map_or(1, |point| point - frame)))
    }
}
