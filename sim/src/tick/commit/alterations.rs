//! The effects that change a unit in some other way than by its health or its buffs.

use super::buffs::dispel_tag;
use super::stores::Writer;
use crate::base::prefetch::ahead;
use crate::model::{AttributeId, EffectId, EffectKind, Pulls, TriggerOn};
use crate::rules::actor::{Pull, prolong};
use crate::rules::modifiers::positive;
use crate::tick::resolve::Pending;
use crate::tick::shared::cues::{Cue, Listener, Phase};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::Record;
use crate::world::Origin;
use glam::Vec2;
use rustc_hash::FxHashSet;

#[inline(never)]
pub fn apply(writer: &mut Writer) {
    let (now, mut pruned) = (writer.cx.now, FxHashSet::default());
    for (coming, current) in ahead(&writer.resolved.alterations) {
        coming.inspect(|coming| writer.units.fetch_knockbacks(coming.offset.into()));
        let Some(pending) = current else { continue };
        let row = usize::from(pending.offset);
        if writer.units.condition(row).dead {
            continue;
        }
        match writer.cx.model.effects[pending.what].kind {
            EffectKind::Knockback { distance, over } => {
                let ((point, away), over) = (away_from_source(writer, pending), over.max(1));
                let distance =
                    writer.resolved.amount(pending.source).map_or(distance, |it| it as f32);
                let step = distance / over as f32;
                if distance < 0.0 && writer.cx.model.rules.pulls == Pulls::Stop {
                    writer
                        .units
                        .pull(row, Pull { way: -away, step: -step, ticks_left: over, point });
                } else {
                    writer.units.knock_back(row, away * step, over);
                }
            }
            EffectKind::DispelTag(tag, count) => {
                let count = writer.resolved.amount(pending.source).map_or(count, |it| it as u32);
                dispel_tag(writer, row, tag, count);
            }
            // It comes before regeneration, and so is in the pools that `resolve` hands on.
            EffectKind::Gain(..) => {}
            EffectKind::Taunt(ticks) => taunt(writer, pending, ticks),
            EffectKind::Knockup(ticks) => {
                prolong(&mut writer.units.timers(row).airborne_until, now, ticks)
            }
            EffectKind::Action(action) => writer.units.intent(row).request(action, true),
            EffectKind::OpenCancel { tag, duration } => {
                let opened = &mut writer.units.extras(row).opened;
                if pruned.insert(row) {
                    opened.retain(|&(_, until)| until > now);
                }
                opened.push((tag, now.next().after(duration)));
            }
            EffectKind::Energy(amount) => gain_energy(writer, pending, amount),
            EffectKind::Damage { .. }
            | EffectKind::Heal { .. }
            | EffectKind::Buff(..)
            | EffectKind::Dispel(_)
            | EffectKind::Launch(_)
            | EffectKind::Teleport(_)
            | EffectKind::Summon(_) => unreachable!("its route is another"),
        }
    }
}

/// The point that a knockback goes away from, and the way.
#[inline(always)]
fn away_from_source(writer: &Writer, pending: &Pending<EffectId>) -> (Vec2, Vec2) {
    let Writer { bodies, strikes, .. } = writer;
    let own = bodies.position[writer.first_row + usize::from(pending.offset)].0;
    let of_strike = |id| {
        let away = (own - strikes[id].from).try_normalize();
        (strikes[id].from, away.unwrap_or_else(|| strikes[id].instance(writer.instances).facing))
    };
    if let Some(id) = pending.source.strike() {
        return of_strike(id);
    }
    let parties = pending.source.listed(&writer.resolved.parties);
    if let Origin::Hit(_, id) = parties.origin {
        return of_strike(id);
    }
    let (position, facing) = match bodies.rows.of(parties.by.unit) {
        Some(row) => (bodies.position[row].0, bodies.facing[row].0),
        None => {
            (writer.graves.of(parties.by.unit).position, writer.graves.of(parties.by.unit).facing)
        }
    };
    (position, (own - position).normalize_or(facing))
}

fn taunt(writer: &mut Writer, pending: &Pending<EffectId>, ticks: u32) {
    let (cx, row) = (writer.cx, usize::from(pending.offset));
    let target = writer.units.identity[row].id;
    let source = pending.source.parties(&writer.resolved.parties, writer.strikes, target).by.unit;
    if source != target {
        writer.units.extras(row).taunt = Some((source, cx.now.next().after(ticks)));
        writer.buffers.records.extend(cx.logs(EventSet::TAUNT).then_some(Record::Taunt {
            source,
            target,
            ticks,
        }));
    }
}

/// The recipient is the effect's source.
fn gain_energy(writer: &mut Writer, pending: &Pending<EffectId>, amount: f64) {
    let Writer { cx, sheets, bodies, units, .. } = writer;
    let (row, mut parties) =
        (usize::from(pending.offset), *pending.source.listed(&writer.resolved.parties));
    let victim = bodies.rows.of(parties.target).map(|row| bodies.identity[row]);
    let victim = victim.unwrap_or_else(|| writer.graves.of(parties.target).identity);
    let sheet = units.condition(row).sheet;
    let most = units.stats(row, cx.rules(), &sheets[sheet]).get(AttributeId::MAX_ENERGY);
    let energy = &mut units.extras(row).energy;
    *energy = positive(*energy + amount * cx.model.units[victim.kind].rarity_weight);
    if *energy >= most {
        *energy = 0.0;
        // Filling and casting count as one step, so that a cast on crit needs no `chain`.
        if matches!(parties.origin, Origin::Trigger(_)) {
            parties.by.depth = parties.by.depth.saturating_sub(1);
        }
        let cue = Cue::new(Phase::Energy, TriggerOn::EnergyFull, parties, 0.0);
        let listener = Listener {
            model: cx.model,
            now: cx.now,
            explaining: cx.explaining,
            sheets,
            row: writer.first_row + row,
            sheet,
        };
        listener.caused(Cue { subject: parties.by.unit, ..cue }, &mut writer.buffers.cues);
    }
}
