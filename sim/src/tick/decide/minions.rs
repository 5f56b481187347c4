//! Tying new units to their summoners: `max_alive`, `bound` and `credit`.

use crate::base::ids::UnitId;
use crate::tick::shared::context::Context;
use crate::world::access::Recipients;
use crate::world::minions::Minion;
use crate::world::{Summoned, World};
use std::collections::BTreeMap;

/// Each of `summoned` has just spawned. Those who find no room, or no summoner to be bound to, die
/// in this tick's commit.
pub fn tie(cx: &Context, world: &mut World, summoned: &[(UnitId, Summoned)]) {
    if summoned.is_empty() {
        return;
    }
    let World { units, graves, minions, .. } = world;
    let mut guard = Recipients::lock(units.exclusive());
    let mut units = guard.columns();
    let rows = units.rows;
    let row_of = |id| rows.of(id).expect("a minion lives");
    let mut caps = BTreeMap::new();
    for &(id, Summoned { summoner, kind, ties, .. }) in summoned {
        minions.insert(id, Minion { summoner, kind, bound: ties.bound });
        if ties.credits_owner {
            let score = rows.of(summoner).map(|row| units.score[row]);
            let score = score.or_else(|| Some(graves.get(summoner)?.score));
            let owner = score.and_then(|score| score.credit.get()).unwrap_or(summoner);
            units.score[row_of(id)].credit = Some(owner).into();
        }
        if ties.bound && rows.of(summoner).is_none() {
            units.timers(row_of(id)).last_tick = Some(cx.now);
        }
        if let Some(most) = ties.max_alive {
            let cap = caps.entry((summoner, kind)).or_insert(most);
            *cap = most.min(*cap);
        }
    }
    for ((summoner, kind), mut room) in caps {
        for id in minions.youngest_first(summoner, kind) {
            let last_tick = &mut units.timers(row_of(id)).last_tick;
            if room == 0 {
                *last_tick = Some(cx.now);
            }
            room -= u32::from(*last_tick != Some(cx.now));
        }
    }
}
