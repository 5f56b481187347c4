//! What contacts do to the course of either party's action: notes for `cancel_on`, hit stop, staggers
//! and reactions.

use crate::base::ids::UnitId;
use crate::base::prefetch::{ahead, fetch};
use crate::model::{CancelOn, TriggerOn};
use crate::rules::actor::prolong;
use crate::tick::resolve::{AskedReaction, Resolved, Stagger};
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Cues, Phase};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::{Log, Record};
use crate::tick::shared::start::start_action;
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::{Actors, Combatants};
use crate::world::sheets::Sheets;

#[derive(Default)]
pub struct Buffers {
    reactions: Vec<AskedReaction>,
}

pub fn run(
    cx: &Context,
    World { units, sheets, .. }: &mut World,
    blocks: &[Resolved],
    log: &mut Log,
    Buffers { reactions }: &mut Buffers,
) {
    let mut guard = Actors::lock(units.exclusive());
    let (units, aftermaths) = (&mut guard.columns(), || blocks.iter().map(|it| &it.aftermath));
    let hold = |units: &mut Actors, stops: &[(u32, u32)]| {
        for &(row, ticks) in stops {
            prolong(&mut units.unit(row as usize).timers.frozen_until, cx.now, ticks);
        }
    };
    for aftermath in aftermaths() {
        for (coming, current) in ahead(&aftermath.strikers) {
            coming.inspect(|&&row| fetch(units.clocks().1, row as usize));
            current.inspect(|&&row| units.note(row as usize, CancelOn::Hit));
        }
        aftermath.guarded.iter().for_each(|&row| units.note(row as usize, CancelOn::Guarded));
        hold(units, &aftermath.hit_stops);
    }
    for (first_row, aftermath) in (0..).step_by(cx.blocks.size()).zip(aftermaths()) {
        for (coming, current) in ahead(&aftermath.staggers) {
            coming.inspect(|coming| units.fetch(first_row + usize::from(coming.offset)));
            if let Some(current) = current {
                stagger(cx, sheets, units, (first_row + usize::from(current.offset), current), log);
            }
        }
        // After the staggers, since a start ends hit stop.
        hold(units, &aftermath.victim_stops);
    }

    reactions.extend(aftermaths().flat_map(|aftermath| &aftermath.reactions));
    reactions.sort_unstable();
    reactions.dedup_by_key(|asked| asked.unit);
    for AskedReaction { unit, action, .. } in reactions.drain(..) {
        let Some(row) = units.living(unit) else { continue };
        units.unit(row).intent.request(action, true);
        if cx.logs(EventSet::REACTION) {
            log.push(Record::Reaction { unit, action });
        }
    }
}

fn stagger(
    cx: &Context,
    sheets: &Sheets,
    units: &mut Actors,
    (row, &Stagger { parties, stun, guard_break, .. }): (usize, &Stagger),
    log: &mut Log,
) {
    let mut unit = units.unit(row);
    if unit.condition.dead {
        return;
    }
    let idle = sheets[unit.condition.sheet].swapped(cx.model.units[unit.identity.kind].idle);
    start_action(cx, &mut unit, idle, 0);
    unit.timers.staggered_until = cx.now.next();
    prolong(&mut unit.timers.stunned_until, cx.now, stun);
    if cx.logs(EventSet::STAGGER) {
        log.push(Record::Stagger {
            source: parties.by.unit,
            target: parties.target,
            stun,
            guard_break,
        });
    }
}

/// Offers each stun of a unit that lives on to triggers, before anything is written.
pub fn cue_stuns(
    cx: &Context,
    world: &World,
    blocks: &[Resolved],
    dying: &[UnitId],
    cues: &mut Cues,
) {
    if blocks.iter().all(|block| block.aftermath.staggers.is_empty()) {
        return;
    }
    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), world);
    let staggers = blocks.iter().flat_map(|block| &block.aftermath.staggers);
    for &Stagger { parties, damage, .. } in staggers.filter(|it| it.stun > 0 && !it.guard_break) {
        let row = view.units.rows.of(parties.by.unit);
        let row = row.filter(|&row| view.defenses(row).listens.to(TriggerOn::Stun));
        if let Some(row) = row.filter(|_| dying.binary_search(&parties.target).is_err()) {
            view.listener(row)
                .caused(Cue::new(Phase::Stagger, TriggerOn::Stun, parties, damage), cues);
        }
    }
}
