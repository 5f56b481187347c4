//! Which of a unit's requests are admitted, and which of those wins.

use super::actor::{Actor, Cooling, Request};
use super::formulas::Facts;
use crate::base::ids::Tick;
use crate::model::{ActionDef, ActionId, CancelTagId, PoolId, Set, Stat, StatusId, Window};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Admission {
    /// After swaps.
    pub action: ActionId,
    pub forced: bool,
    pub priority: i64,
    pub start: u32,
    pub through: Option<CancelTagId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Stunned,
    KnockedUp,
    ForbiddenBy(StatusId),
    CoolingUntil(Tick),
    /// The unit is in this action, and none of the requested one's tags is open.
    Busy(ActionId),
    /// Its `when` fails.
    Unmet,
    /// The pool, or else health, that holds too little for the cost.
    Lacks {
        pool: Option<PoolId>,
        has: f64,
        cost: f64,
    },
}

impl Admission {
    /// The greatest wins.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.forced, self.priority, Reverse(self.action))
    }
}

pub fn admit(
    actor: &Actor,
    statuses: Set<StatusId>,
    request: Request,
) -> Result<Admission, Refusal> {
    let action = actor.sheet.swapped(request.action);
    let def = &actor.model.actions[action];
    let priority = i64::from(def.priority);
    let plainly = Admission { action, forced: request.forced, priority, start: 0, through: None };
    if request.forced {
        return Ok(plainly);
    }
    if statuses.contains(StatusId::STUNNED) {
        return Err(Refusal::Stunned);
    }
    if actor.is_knocked_up() {
        return Err(Refusal::KnockedUp);
    }
    if let Some(category) = def.category.filter(|_| !statuses.is_empty()) {
        let forbids = |status: &StatusId| actor.model.statuses[*status].forbids.contains(category);
        if let Some(status) = statuses.iter().find(forbids) {
            return Err(Refusal::ForbiddenBy(status));
        }
    }
    let ready = match def.cooldown_formula {
        Some(_) => actor.timers.cooled_at(Cooling::Charge(action)),
        None => ready_at(def, def.cooldown, actor.timers.cooled_at(Cooling::Action(action))),
    };
    if ready > actor.now {
        return Err(Refusal::CoolingUntil(ready));
    }
    if actor.is_idle() {
        return afford(actor, action).map(|()| plainly);
    }
    let ways = def.cancels.iter().filter_map(|cancel| {
        let priority =
            priority + i64::from(cancel.priority) + i64::from(opening(actor, cancel.tag)?);
        Some(Admission { priority, start: cancel.start, through: Some(cancel.tag), ..plainly })
    });
    // `min_by_key` keeps the first of equals.
    let way = ways.min_by_key(|way| Reverse(way.priority));
    let way = way.ok_or(Refusal::Busy(actor.playing.action))?;
    afford(actor, action).map(|()| way)
}

/// The last tests of a request: the action's `when` and its costs.
#[inline]
pub fn afford(actor: &Actor, action: ActionId) -> Result<(), Refusal> {
    let def = &actor.model.actions[action];
    if def.when.is_none() && def.costs.is_empty() {
        return Ok(());
    }
    let owner = actor.starting(action);
    if !owner.holds(def.when) {
        return Err(Refusal::Unmet);
    }
    def.costs.iter().try_for_each(|it| {
        let (pool, cost) = (it.pool, owner.value_or(it.amount.formula, it.amount.fixed));
        let has = actor.read(pool.map_or(Stat::Health, Stat::Pool));
        let is_enough = if pool.is_some() { has >= cost } else { has > cost };
        if is_enough { Ok(()) } else { Err(Refusal::Lacks { pool, has, cost }) }
    })
}

/// The highest priority with which `tag` is open.
fn opening(actor: &Actor, tag: CancelTagId) -> Option<i32> {
    let opens = |w: &&Window| w.cancel.contains(&tag) && actor.playing.has_seen(w.cancel_on);
    let by_effect = (actor.extras.iter().flat_map(|extras| &extras.opened))
        .any(|&(opened, until)| opened == tag && until > actor.now);
    actor.windows().filter(opens).map(|window| window.priority).chain(by_effect.then_some(0)).max()
}

/// The first tick with a charge, where all are back at `cooled`.
pub fn ready_at(def: &ActionDef, cooldown: u32, cooled: Tick) -> Tick {
    Tick(cooled.0.saturating_sub(cooldown.saturating_mul(def.charges - 1)))
}

/// When all charges are back, after one is used at `now`. A start with none left runs up no debt.
pub fn cooled_after_use(def: &ActionDef, cooldown: u32, cooled: Tick, now: Tick) -> Tick {
    cooled.max(now).after(cooldown).min(now.after(cooldown.saturating_mul(def.charges)))
}
