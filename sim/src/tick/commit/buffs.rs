//! Buffs are applied, dispelled and expire; then the sheets of those who changed are looked up anew.

use super::stores::{BlockBuffers, Writer};
use crate::base::ids::UnitId;
use crate::base::prefetch::{far_ahead, fetch};
use crate::base::scan::set_bits;
use crate::model::{BuffId, TagId};
use crate::rules::agent::Agent;
use crate::rules::buffs::{ActiveBuff, Buffs, totals};
use crate::rules::dice::Dice;
use crate::rules::stacking::{LONG_LIST, Stacker, apply_alone};
use crate::tick::resolve::Pending;
use crate::tick::shared::conditions::{Docket, Occasion};
use crate::tick::shared::context::Context;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::Record;
use crate::tick::shared::sheet_change::change_sheet;
use crate::world::causes::{Causes, Link};
use crate::world::{Moment, Origin, Parties};
use smallvec::SmallVec;

#[inline(never)]
pub fn apply(writer: &mut Writer) {
    writer.buffers.changed.resize(writer.cx.blocks.size().div_ceil(64), 0);
    let (cx, strikes, resolved) = (writer.cx, writer.strikes, writer.resolved);
    writer.units.warm(resolved.buffs.len() + resolved.due.len());
    let mut to_long_lists = std::mem::take(&mut writer.buffers.by_target);
    let mut has_spills = false;
    for [coming, near, current] in far_ahead(&resolved.buffs) {
        near.filter(|_| has_spills).inspect(|near| writer.units.buffs(near.offset.into()).fetch());
        if let Some(coming) = coming {
            writer.units.fetch_buffs(coming.offset.into());
            coming.source.strike().inspect(|id| fetch(strikes.0, id.0 as usize));
        }
        let Some(pending @ &Pending { source, offset, what: buff }) = current else { continue };
        let (row, condition) = (usize::from(offset), writer.units.condition(offset.into()));
        if condition.dead || writer.sheets.is_immune(condition.sheet, buff) {
            continue;
        }
        has_spills |= writer.units.buffs(row).0.spilled();
        // A list that is long stays so until this loop ends, which keeps its applications in order.
        if writer.units.buffs(row).0.len() > LONG_LIST {
            to_long_lists.push(*pending);
        } else if cx.plan.buffs[buff].stands_alone && !cx.logs(EventSet::BUFF) {
            let (by, spare) =
                (source.agent(&resolved.parties, strikes), &mut writer.buffers.stacker.spare);
            let apply = |list: &mut _| {
                apply_alone(list, (buff, &cx.model.buffs[buff]), by, cx.now.next(), spare)
            };
            let changed = writer.units.edit_buffs(row, apply);
            writer.buffers.changed[row / 64] |= u64::from(changed) << (row % 64);
        } else {
            apply_to_one(writer, std::slice::from_ref(pending));
        }
    }
    to_long_lists.sort_by_key(|pending| pending.offset);
    to_long_lists.chunk_by(|a, b| a.offset == b.offset).for_each(|same| apply_to_one(writer, same));
    to_long_lists.clear();
    writer.buffers.by_target = to_long_lists;
}

#[inline(never)]
fn apply_to_one(writer: &mut Writer, applications: &[Pending<BuffId>]) {
    /// For fewer, an index costs more than it saves.
    const MANY: usize = 8;
    let Writer { cx, strikes, resolved, units, buffers, .. } = writer;
    let (row, identities) = (usize::from(applications[0].offset), units.identity);
    let changed = units.edit_buff_values(row, |buffs, values| {
        // One application may replace the whole list, and each event counts stacks.
        let is_many =
            applications.len() >= MANY || (cx.logs(EventSet::BUFF) && buffs.0.len() > LONG_LIST);
        let stacker = Stacker::new(cx.rules(), buffs, &mut buffers.stacker);
        let mut stacker = if is_many { stacker.indexed() } else { stacker };
        for &Pending { source, what: buff, .. } in applications {
            let by = source.agent(&resolved.parties, *strikes);
            let (def, application) = (&cx.model.buffs[buff], resolved.application(source));
            let kept = application.map(|application| (&mut **values, application));
            let Some(held) = stacker.apply((buff, by), cx.now.next(), kept) else { continue };
            if def.absorb > 0.0 && held.shield <= 0.0 {
                buffers.emptied.push(row as u16);
            }
            if !def.on_apply.is_empty() {
                let parties =
                    Parties { by, target: identities[row].id, origin: Origin::Apply(buff) };
                buffers.passages.push((parties, values.magnitude(cx.model, &held)));
            }
            if cx.logs(EventSet::BUFF) {
                log_application(
                    &stacker,
                    (buff, by.unit),
                    identities[row].id,
                    &mut buffers.records,
                );
            }
        }
        stacker.finish()
    });
    buffers.changed[row / 64] |= u64::from(changed) << (row % 64);
}

#[cold]
fn log_application(
    stacker: &Stacker,
    new: (BuffId, UnitId),
    target: UnitId,
    out: &mut Vec<Record>,
) {
    let replaced = stacker.buffers.replaced.iter().map(|old| (old.buff, old.by.unit));
    let record =
        |(buff, source)| Record::Buff { source, target, buff, stacks: stacker.stacks(buff) };
    out.extend(replaced.chain([new]).map(record));
}

pub fn dispel(writer: &mut Writer) {
    let mut dispels = std::mem::take(&mut writer.buffers.by_target);
    dispels.extend_from_slice(&writer.resolved.dispels);
    dispels.sort_by_key(|pending| pending.offset);
    for same_target in dispels.chunk_by(|a, b| a.offset == b.offset) {
        let mut turns: SmallVec<[_; 8]> = same_target.iter().map(|it| it.what).zip(0..).collect();
        turns.sort_unstable();
        turns.dedup_by_key(|turn| turn.0);
        let turn = |held: &ActiveBuff| {
            turns.binary_search_by_key(&held.buff, |turn| turn.0).ok().map(|at| turns[at].1)
        };
        remove(writer, same_target[0].offset.into(), |_| {}, turn);
    }
    dispels.clear();
    writer.buffers.by_target = dispels;
}

/// Removes the oldest so many that have the tag.
pub fn dispel_tag(writer: &mut Writer, row: usize, tag: TagId, count: u32) {
    let (model, key) = (writer.cx.model, |held: &ActiveBuff| (held.buff, held.by.unit));
    let tagged =
        writer.units.buffs(row).0.iter().filter(|it| model.buffs[it.buff].tags.contains(tag));
    let mut going: SmallVec<[_; 8]> = tagged.take(count as usize).map(key).collect();
    going.sort_unstable();
    remove(writer, row, |_| {}, |held| going.binary_search(&key(held)).ok().map(|_| 0));
}

/// What the passing of time does to a unit whose buffs keep values or have `on_expire`.
#[inline(never)]
fn pass_time(Writer { cx, units, buffers, .. }: &mut Writer, row: usize) {
    let (model, target) = (cx.model, units.identity[row].id);
    units.edit_buff_values(row, |buffs, values| {
        let mut shrunk: SmallVec<[_; 4]> = SmallVec::new();
        if !values.0.is_empty() {
            values.pass_time(model, buffs, cx.now, |held| shrunk.push((held.buff, held.by.unit)));
        }
        buffers.changed[row / 64] |= u64::from(!shrunk.is_empty()) << (row % 64);
        let record =
            |(buff, source)| Record::Buff { source, target, buff, stacks: buffs.stacks(buff) };
        buffers.records.extend(shrunk.into_iter().filter(|_| cx.logs(EventSet::BUFF)).map(record));
        for held in buffs.in_force().filter(|held| held.expires <= cx.now) {
            if !model.buffs[held.buff].on_expire.is_empty() {
                let parties = Parties { by: held.by, target, origin: Origin::Expire(held.buff) };
                buffers.passages.push((parties, values.magnitude(model, held)));
            }
        }
    });
}

#[inline(never)]
pub fn expire(writer: &mut Writer) {
    let (model, now, emptied) =
        (writer.cx.model, writer.cx.now, std::mem::take(&mut writer.buffers.emptied));
    for offsets in [&writer.resolved.due, &emptied] {
        for [coming, near, current] in far_ahead(offsets) {
            near.inspect(|&&near| writer.units.buffs(near.into()).fetch());
            coming.inspect(|&&offset| writer.units.fetch_buffs(offset.into()));
            let Some(&offset) = current else { continue };
            if writer.cx.plan.formulas.buffs_mind_time {
                pass_time(writer, offset.into());
            }
            let turn = |held: &ActiveBuff| held.is_over(model, now).then_some(0);
            remove(writer, offset.into(), |buffs| buffs.pass_pulses(model, now), turn);
        }
    }
    writer.buffers.emptied = emptied;
}

/// Removes each buff that has a `turn`. Events come by turn, and then oldest first.
#[inline(always)]
fn remove(
    Writer { cx, units, buffers, .. }: &mut Writer,
    row: usize,
    first: impl FnOnce(&mut Buffs),
    turn: impl Fn(&ActiveBuff) -> Option<u32>,
) {
    if cx.logs(EventSet::BUFF) {
        let (target, held) = (units.identity[row].id, &units.buffs(row).0);
        let left = totals(held.iter().filter(|held| turn(held).is_none()));
        let mut going: SmallVec<[_; 8]> =
            held.iter().filter_map(|it| Some((turn(it)?, it))).collect();
        going.sort_by_key(|going| going.0);
        buffers.records.extend(going.iter().map(|&(_, &ActiveBuff { buff, by, .. })| {
            let stacks = left.binary_search_by_key(&buff, |it| it.0).map_or(0, |at| left[at].1);
            Record::Buff { source: by.unit, target, buff, stacks }
        }));
    }
    let changed = units.edit_buffs(row, |buffs| {
        first(buffs);
        buffs.remove(&mut buffers.stacker.spare, |held| turn(held).is_some())
    });
    buffers.changed[row / 64] |= u64::from(changed) << (row % 64);
}

#[inline(never)]
pub fn settle(Writer { cx, sheets, first_row, units, buffers, .. }: &mut Writer) {
    for (first, word) in (0..).step_by(64).zip(&mut buffers.changed) {
        for row in set_bits(std::mem::take(word)).map(|bit| first + bit) {
            let key = units.settle_buffs(row, cx.rules());
            match sheets.find(&key) {
                Some(sheet) => change_sheet(cx, sheets, units, row, sheet),
                None => buffers.unsheeted.push(((*first_row + row) as u32, key)),
            }
        }
    }
}

/// Lists `on_apply` and `on_expire`, by the id of the unit with the buff.
pub fn list_passages(
    cx: &Context,
    blocks: &mut [BlockBuffers],
    causes: &mut Causes,
    docket: &mut Docket,
) {
    let mut all: Vec<_> = blocks.iter_mut().flat_map(|block| block.passages.drain(..)).collect();
    all.sort_by_key(|passage| passage.0.target);
    let numbered = all.chunk_by(|a, b| a.0.target == b.0.target).flat_map(|own| (0..).zip(own));
    for (nth, &(Parties { by, target, origin }, magnitude)) in numbered {
        let (buff, effects) = match origin {
            Origin::Apply(buff) => (buff, cx.model.buffs[buff].on_apply),
            Origin::Expire(buff) => (buff, cx.model.buffs[buff].on_expire),
            _ => unreachable!("it is a buff's"),
        };
        let by = Agent { cause: causes.extend(by.cause, Link::Buff(buff), cx.now, by.unit), ..by };
        // Unlike a pulse's dice.
        let dice =
            Dice::new(cx.model.seed, !cx.model.buffs[buff].salt).at(cx.now, target).with(nth);
        let moment = Moment { magnitude, ..Moment::of(dice) };
        docket.push(Occasion {
            effects,
            parties: Parties { by, target, origin },
            moment,
            event: 0.0,
            here: None,
        });
    }
}
