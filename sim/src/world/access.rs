//! What each part of the tick may read and write of the units.
//!
//! `act` looks only at units that are awake. The columns that it reads are private here wherever they
//! can be written, and each way to write one wakes the unit.

use super::columns::{column, columns, reads, writes};
use super::components::{
    BuffsDue, Condition, Facing, Health, Identity, Knockbacks, Mind, NextThought, Position, Score,
    Shoved, Step, Wake,
};
use super::sheets::Sheets;
use super::sparse::Slot;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::{fetch, warm};
use crate::model::{Brain, CancelOn, KindId, Set, StatusId};
use crate::rules::actor::{Actor, Extras, Intent, Playing, Pull, Timers};
use crate::rules::agent::{Agent, SheetId};
use crate::rules::buff_values::{self, BuffValues};
use crate::rules::buffs::{Buffs, SpareLists};
use crate::rules::plan::Rules;
use crate::rules::pools::Pools;
use crate::rules::sheet::{SPENDABLE, Sheet};
use crate::rules::sheet_key::{Individual, SheetKey};
use crate::rules::stats::Stats;
use crate::rules::steering::{Leg, Walker};
use crate::spatial::Footprint;
use glam::Vec2;

reads! {
    /// What the rules may read of any unit.
    Combatants in CombatantsGuard {
        identity: read Identity,
        position: read Position,
        facing: read Facing,
        health: read Health,
        playing: read Playing,
        buffs: read Buffs,
        due: read BuffsDue,
        condition: read Condition,
        timers: read_sparse Timers,
        extras: read_sparse Option<Box<Extras>>,
        individual: read_sparse Individual,
        pools: read_sparse Pools,
        buff_values: read_sparse BuffValues,
    }
}

reads! {
    /// Whom the brains have found.
    Targets in TargetsGuard {
        mind: read_sparse Mind,
    }
}

impl Combatants<'_> {
    /// A living unit's row, without a trip to the table where it is still at `hint`.
    #[inline(always)]
    pub fn row_near(&self, id: UnitId, hint: u32) -> Option<usize> {
        let hint = hint as usize;
        let is_there = self.identity.get(hint).is_some_and(|identity| identity.id == id);
        if is_there { Some(hint) } else { self.rows.of(id) }
            .filter(|&row| !self.condition[row].dead)
    }
}

reads! {
    /// Who and where the units are.
    Bodies in BodiesGuard {
        identity: read Identity,
        position: read Position,
        facing: read Facing,
        footprint: read Footprint,
    }
}

writes! {
    /// For `act`, and for whatever tells a unit what to do.
    Actors in ActorsGuard {
        pub identity: read Identity,
        pub position: read Position,
        buffs: read Buffs,
        facing: write Facing,
        playing: write Playing,
        condition: write Condition,
        step: write Step,
        wake: write Wake,
        pub next_thought: write NextThought,
        intent: write_sparse Intent,
        timers: write_sparse Timers,
        extras: write_sparse Option<Box<Extras>>,
        mind: read_sparse Mind,
        health: read Health,
        pools: read_sparse Pools,
        individual: read_sparse Individual,
        walker: write_sparse Walker,
    }
}

/// One row of [`Actors`].
pub struct ActorMut<'a> {
    pub identity: Identity,
    pub position: &'a Position,
    pub buffs: &'a Buffs,
    pub facing: &'a mut Facing,
    pub playing: &'a mut Playing,
    pub condition: &'a mut Condition,
    pub step: &'a mut Step,
    pub wake: &'a mut Wake,
    pub intent: Slot<'a, Intent>,
    pub timers: Slot<'a, Timers>,
    pub extras: Slot<'a, Option<Box<Extras>>>,
    health: &'a Health,
    pools: &'a Pools,
    pub individual: &'a Individual,
    pub walker: Slot<'a, Walker>,
}

impl Actors<'_> {
    /// Wakes the unit.
    #[inline(always)]
    pub fn unit(&mut self, row: usize) -> ActorMut<'_> {
        self.wake[row] = Wake::AT_ONCE;
        ActorMut {
            identity: self.identity[row],
            position: &self.position[row],
            buffs: &self.buffs[row],
            facing: &mut self.facing[row],
            playing: &mut self.playing[row],
            condition: &mut self.condition[row],
            step: &mut self.step[row],
            wake: &mut self.wake[row],
            intent: self.intent.slot(row),
            timers: self.timers.slot(row),
            extras: self.extras.slot(row),
            health: &self.health[row],
            pools: self.pools.get(row),
            individual: self.individual.get(row),
            walker: self.walker.slot(row),
        }
    }

    /// For `act` alone: all that changes where only frames pass.
    #[inline(always)]
    pub fn clocks(&mut self) -> (&[Condition], &mut [Playing], &mut [Wake]) {
        (self.condition, self.playing, self.wake)
    }

    /// A request is looked at only by a unit that is awake, so this need wake nobody.
    #[inline(always)]
    pub fn note(&mut self, row: usize, what: CancelOn) {
        self.playing[row].note(what);
    }

    pub fn living(&self, id: UnitId) -> Option<usize> {
        self.rows.of(id).filter(|&row| !self.condition[row].dead)
    }

    pub fn timers(&self, row: usize) -> &Timers {
        &self.timers[row]
    }

    /// The unit in `row` as the source of something new. The dead have no buffs.
    #[inline]
    pub fn agent(&self, row: usize) -> Agent {
        let (Identity { id, kind, faction }, condition) = (self.identity[row], self.condition[row]);
        let sheet =
            if condition.dead { self.individual[row].bare_sheet(kind) } else { condition.sheet };
        Agent::root(id, faction, sheet)
    }

    #[inline]
    pub fn whereabouts(&self, row: usize) -> Whereabouts {
        let (position, facing) = (self.position[row].0, self.facing[row].0);
        Whereabouts { kind: self.identity[row].kind, position, facing, aim: self.intent[row].aim }
    }

    /// The living unit that its brain has found.
    pub fn brains_target(&self, row: usize) -> Option<UnitId> {
        self.mind[row].target.filter(|&id| self.living(id).is_some())
    }

    /// How far the unit walks on a tick. It follows from the state, as `step` does only after `act`.
    pub fn stride(&self, row: usize, (model, plan): Rules, sheets: &Sheets, now: Tick) -> Vec2 {
        let (playing, timers, buffs) = (&self.playing[row], &self.timers[row], &self.buffs[row]);
        let (sheet, extras) = (&sheets[self.condition[row].sheet], self.extras[row].as_deref());
        let (id, health) = (&self.identity[row].id, &self.health[row].0);
        let (pools, individual) = (&self.pools[row], &self.individual[row]);
        let actor = Actor {
            model,
            plan,
            now,
            sheet,
            playing,
            timers,
            buffs,
            extras,
            id,
            health,
            pools,
            individual,
        };
        let drifts = actor.def().brain == Some(Brain::Drift);
        let heading = if drifts { self.facing[row].0 } else { self.intent[row].heading };
        let ground = model.world.map.as_ref().map_or(1.0, |map| map.speed_at(self.position[row].0));
        heading * actor.pace(actor.grants().statuses) * ground
    }

    /// Asks the CPU for what [`Self::agent`] reads.
    #[inline(always)]
    pub fn fetch_source(&self, row: usize) {
        fetch(self.identity, row);
        fetch(self.condition, row);
    }

    /// Asks the CPU for what [`Self::unit`] leads to.
    #[inline(always)]
    pub fn fetch(&self, row: usize) {
        self.fetch_source(row);
        fetch(self.playing, row);
        fetch(self.facing, row);
        fetch(self.step, row);
        self.timers.shared().fetch(row);
        self.intent.shared().fetch(row);
    }

    #[inline(always)]
    pub fn fetch_whereabouts(&self, row: usize) {
        fetch(self.identity, row);
        fetch(self.position, row);
        fetch(self.facing, row);
    }

    #[inline(always)]
    pub fn fetch_walker(&self, row: usize) {
        self.walker.shared().fetch(row);
    }
}

impl ActorMut<'_> {
    /// Takes its walking over from its brain, until that thinks again.
    pub fn walk(&mut self, heading: Vec2) {
        self.intent.heading = heading;
        if self.walker.has_goal() {
            self.walker.halt();
        }
    }

    #[inline(always)]
    pub fn actor<'a>(&'a self, (model, plan): Rules<'a>, sheet: &'a Sheet, now: Tick) -> Actor<'a> {
        let (playing, timers, extras) = (&*self.playing, &*self.timers, self.extras.as_deref());
        let (id, health, Self { buffs, pools, individual, .. }) =
            (&self.identity.id, &self.health.0, self);
        Actor {
            model,
            plan,
            now,
            sheet,
            playing,
            timers,
            buffs,
            extras,
            id,
            health,
            pools,
            individual,
        }
    }
}

/// Where a unit stands, or where it died.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub kind: KindId,
    pub position: Vec2,
    pub facing: Vec2,
    pub aim: Option<Vec2>,
}

writes! {
    /// For brains. It shares no column with [`Combatants`], so no brain sees what another decides.
    Minds in MindsGuard {
        pub next_thought: write NextThought,
        wake: write Wake,
        mind: write_sparse Mind,
        pub walker: write_sparse Walker,
        intent: write_sparse Intent,
    }
}

impl Minds<'_> {
    /// Wakes the unit if it asks for an action. `act` reads the aim only when it is awake anyway.
    #[inline(always)]
    pub fn think<R>(&mut self, row: usize, work: impl FnOnce(&mut Mind, &mut Intent) -> R) -> R {
        let intent = &mut self.intent[row];
        let heading = intent.heading;
        let result = work(&mut self.mind[row], intent);
        if intent.heading != heading || !intent.requests.is_empty() {
            self.wake[row] = Wake::AT_ONCE;
        }
        result
    }

    #[inline(always)]
    pub fn steer(&mut self, row: usize, heading: Vec2) {
        if self.intent[row].heading != heading {
            self.intent[row].heading = heading;
            self.wake[row] = Wake::AT_ONCE;
        }
    }

    #[inline(always)]
    pub fn fetch(&self, row: usize) {
        self.mind.shared().fetch(row);
        self.intent.shared().fetch(row);
    }
}

reads! {
    /// What walkers steer by.
    Landmarks in LandmarksGuard {
        identity: read Identity,
        position: read Position,
        condition: read Condition,
        shoved: read Shoved,
    }
}

writes! {
    /// For live steering. It shares no column with [`Landmarks`].
    Walkers in WalkersGuard {
        pub step: write Step,
        facing: write Facing,
        wake: write Wake,
        pub walker: write_sparse Walker,
    }
}

impl Walkers<'_> {
    /// `act` turns root motion by the facing.
    #[inline(always)]
    pub fn face(&mut self, row: usize, way: Vec2, has_root_motion: bool) {
        self.facing[row].0 = way;
        if has_root_motion {
            self.wake[row] = Wake::AT_ONCE;
        }
    }
}

writes! {
    /// For `move`.
    Movers in MoversGuard {
        pub identity: read Identity,
        pub condition: read Condition,
        pub position: write Position,
        pub step: write Step,
        pub shoved: write Shoved,
        facing: write Facing,
        wake: write Wake,
        next_thought: write NextThought,
        pub knockbacks: write_sparse Knockbacks,
        extras: write_sparse Option<Box<Extras>>,
        pub walker: write_sparse Walker,
    }
}

impl Movers<'_> {
    /// Mirrors the facing on one axis, if it points the way of `barred`.
    pub fn turn_from(&mut self, row: usize, axis: usize, barred: f32) {
        let facing = &mut self.facing[row].0[axis];
        if *facing * barred > 0.0 {
            *facing = -*facing;
            self.wake[row] = Wake::AT_ONCE;
        }
    }

    /// `act` does not read them.
    pub fn pulls(&mut self, row: usize) -> &mut Vec<Pull> {
        &mut self.extras[row].get_or_insert_default().pulls
    }

    /// `decide` finds it the next waypoint.
    pub fn end_leg(&mut self, row: usize) {
        self.walker[row].leg = Leg::Done;
        self.next_thought[row] = Tick(0).into();
    }

    /// `act` reads the speed of the terrain under a unit.
    pub fn enter_terrain(&mut self, row: usize) {
        self.wake[row] = Wake::AT_ONCE;
    }
}

writes! {
    /// For `commit`, and for a host's commands: the only way to health, pools, buffs and sheets.
    Recipients in RecipientsGuard {
        pub identity: read Identity,
        pub health: write Health,
        playing: write Playing,
        buffs: write Buffs,
        due: write BuffsDue,
        condition: write Condition,
        step: write Step,
        shoved: write Shoved,
        wake: write Wake,
        pub score: write_sparse Score,
        intent: write_sparse Intent,
        timers: write_sparse Timers,
        extras: write_sparse Option<Box<Extras>>,
        knockbacks: write_sparse Knockbacks,
        individual: write_sparse Individual,
        pub pools: write_sparse Pools,
        buff_values: write_sparse BuffValues,
    }
}

impl Recipients<'_> {
    /// As they are, or would be, with that sheet.
    #[inline(always)]
    pub fn stats<'a>(&'a self, row: usize, rules: Rules<'a>, sheet: &'a Sheet) -> Stats<'a> {
        Stats { rules, sheet, own: &self.individual[row].values }
    }

    /// The sheet is then to be settled.
    pub fn see_statuses(&mut self, row: usize, statuses: Set<StatusId>) {
        self.individual[row].statuses = statuses;
    }

    /// The sheet is then to be settled, and the health to follow it.
    pub fn individual(&mut self, row: usize) -> &mut Individual {
        self.wake[row] = Wake::AT_ONCE;
        &mut self.individual[row]
    }

    /// As [`Self::edit_buffs`], for buffs that may keep values.
    #[inline(always)]
    pub fn edit_buff_values<R>(
        &mut self,
        row: usize,
        edit: impl FnOnce(&mut Buffs, &mut Slot<BuffValues>) -> R,
    ) -> R {
        let result = edit(&mut self.buffs[row], &mut self.buff_values.slot(row));
        self.due[row] = BuffsDue::from(self.buffs[row].due());
        result
    }

    #[inline(always)]
    pub fn condition(&self, row: usize) -> Condition {
        self.condition[row]
    }

    /// As [`Actors::note`].
    pub fn note_all(&mut self, rows: &[u16], what: CancelOn) {
        warm(self.playing, rows.len(), |playing| playing.zero);
        rows.iter().for_each(|&row| self.playing[usize::from(row)].note(what));
    }

    /// Brings near what so many changes to buffs read, besides the buffs.
    pub fn warm(&self, changes: usize) {
        warm(self.condition, changes, |condition| condition.sheet);
        warm(self.due, changes, |&due| due);
    }

    pub fn timers(&mut self, row: usize) -> &mut Timers {
        self.wake[row] = Wake::AT_ONCE;
        &mut self.timers[row]
    }

    pub fn intent(&mut self, row: usize) -> &mut Intent {
        self.wake[row] = Wake::AT_ONCE;
        &mut self.intent[row]
    }

    pub fn extras(&mut self, row: usize) -> &mut Extras {
        self.wake[row] = Wake::AT_ONCE;
        self.extras[row].get_or_insert_default()
    }

    #[inline(always)]
    pub fn buffs(&self, row: usize) -> &Buffs {
        &self.buffs[row]
    }

    /// `act` sees buffs through the sheet, so it is [`Self::set_sheet`] that wakes the unit.
    #[inline(always)]
    pub fn edit_buffs<R>(&mut self, row: usize, edit: impl FnOnce(&mut Buffs) -> R) -> R {
        let result = edit(&mut self.buffs[row]);
        self.due[row] = BuffsDue::from(self.buffs[row].due());
        result
    }

    /// It changes no timer.
    #[inline(always)]
    pub fn settle_buffs(&mut self, row: usize, rules: Rules) -> SheetKey {
        let kind = self.identity[row].kind;
        if !rules.1.formulas.has_individuals {
            return self.buffs[row].settle(rules, kind);
        }
        if !self.buff_values[row].0.is_empty() {
            self.buff_values[row].keep_those_of(rules.0, &self.buffs[row]);
        }
        let own = (&self.individual[row], &self.buff_values[row]);
        buff_values::settle(rules, kind, &mut self.buffs[row], own)
    }

    #[inline(always)]
    pub fn set_shield(&mut self, row: usize, place: usize, left: f64) {
        self.buffs[row].0[place].shield = left;
    }

    /// Asks the CPU for what a change of gear reads.
    #[inline(always)]
    pub fn fetch_outfit(&self, row: usize) {
        fetch(self.identity, row);
        self.fetch_health(row);
        self.fetch_buffs(row);
        self.individual.shared().fetch(row);
    }

    #[inline(always)]
    pub fn fetch_health(&self, row: usize) {
        fetch(self.condition, row);
        fetch(self.health, row);
    }

    #[inline(always)]
    pub fn fetch_buffs(&self, row: usize) {
        fetch(self.buffs, row);
    }

    #[inline(always)]
    pub fn set_sheet(&mut self, row: usize, sheets: &Sheets, sheet: SheetId) {
        let old = std::mem::replace(&mut self.condition[row].sheet, sheet);
        let [old, new] = [old, sheet].map(|id| sheets.defenses(id).stance);
        if old != new || new.is_none() {
            self.wake[row] = Wake::AT_ONCE;
        }
    }

    #[inline(always)]
    pub fn knock_back(&mut self, row: usize, step: Vec2, ticks: u32) {
        let knockbacks = &mut self.knockbacks[row];
        knockbacks.active.push((step, ticks));
        (knockbacks.ever, self.shoved[row]) = (true, Shoved(true));
    }

    pub fn pull(&mut self, row: usize, pull: Pull) {
        self.extras[row].get_or_insert_default().pulls.push(pull);
        (self.knockbacks[row].is_pulled, self.shoved[row]) = (true, Shoved(true));
    }

    #[inline(always)]
    pub fn fetch_knockbacks(&self, row: usize) {
        self.knockbacks.shared().fetch(row);
    }

    /// Uses up a status of [`SPENDABLE`] in every window, buff and item that grants it now.
    pub fn spend(&mut self, row: usize, status: StatusId, now: Tick) {
        let nth = SPENDABLE.iter().position(|&spendable| spendable == status).unwrap_or_default();
        let frame = self.playing[row].elapsed(now);
        let extras = self.extras(row);
        extras.spent_on_frame[nth] = Some(frame);
        extras.spent_by_gear |= 1 << nth;
        for held in self.buffs[row].0.iter_mut().filter(|held| !held.waiting) {
            held.spent |= 1 << nth;
        }
        self.condition[row].statuses &= !(1 << status.0);
    }

    /// Its row lies still until the next `index` stage.
    pub fn kill(&mut self, row: usize, spare: &mut SpareLists) {
        (self.condition[row].dead, self.health[row].0) = (true, 0.0);
        self.edit_buffs(row, |buffs| buffs.remove(spare, |_| true));
        (self.step[row].0, self.shoved[row].0) = (Vec2::ZERO, false);
    }
}
