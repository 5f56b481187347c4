//! Effects without a contact: pulses, and those of the script, windows, triggers and other blocks.

use super::block::Block;
use super::blows::{BATCH, BlowBatch};
use super::output::{Blow, BlowNotes, Crossing, Fate, Pending, Resolved, Source};
use super::program::{BlowStep, Step, Terms, step_elsewhere};
use crate::base::prefetch::{far_ahead, fetch};
use crate::base::scan::{due_by, keep_if};
use crate::model::{EffectKind, Route};
use crate::rules::buff_values::Application;
use crate::rules::damage::Factors;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::formulas::Facts;
use crate::rules::modifiers::positive;
use crate::rules::outcome::is_invulnerable;
use crate::rules::sheet::{Protection, Quirks};
use crate::tick::shared::conditions::Ready;
use crate::tick::shared::log::Why;
use crate::tick::shared::scope::{Scope, Side};
use crate::world::{Direct, Moment, Origin, Parties};

/// It has no crit, part or falloff. `stacks` are a pulse's, and otherwise 1.
pub fn deal(
    block: &Block,
    offset: u16,
    direct: &Direct,
    stacks: u16,
    blows: &mut BlowBatch,
    out: &mut Resolved,
) {
    let (view, model, row) = (block.view, block.view.model, block.row(offset));
    let (effect, origin, target) =
        (&model.effects[direct.effect], direct.parties.origin, view.units.condition[row]);
    // A unit's own windows and hits hurt it even so.
    if target.defends
        && matches!(effect.route(), Route::Damage { .. })
        && !(matches!(origin, Origin::Hit(..) | Origin::Window(_))
            && block.id(offset) == direct.parties.by.unit)
        && is_invulnerable(&view.actor(row).grants(), origin.tags(model))
    {
        return block.note(direct, Fate::Warded, out);
    }
    // A blow's parties are the source and the recipient; a formula's are the effect's.
    let scope = &Scope::on(view, direct, Side::at(view, row));
    let own_scope = || Scope { target: Side::of(view, direct.parties.target), ..*scope };
    let value = effect.formula.map(|formula| own_scope().value(formula));
    let (source, earlier) = (out.list(direct.parties), out.breakdowns.len());
    let (attacker, quirks) = (scope.attacker(), view.sheets.quirks()[target.sheet.0 as usize]);
    let is_plain = !(quirks.has(Quirks::PROTECTION_VARIES)
        || attacker.offense.penetrates()
        || model.rules.armor_formula.is_some());
    let blow = |step: BlowStep| {
        let (factors, damage_type) =
            (Factors { repeat: stacks.into(), ..Factors::NONE }, step.damage_type);
        let raw = positive(step.size.on(view, row)) * factors.product();
        let (amount, protection) = if is_plain {
            let protection = view.sheets.protection().of(target.sheet, damage_type);
            let meets_armor = model.rules.armor_on_pulses || !matches!(origin, Origin::Pulse(_));
            (
                raw,
                Protection {
                    armor: if meets_armor { protection.armor } else { 0.0 },
                    ..protection
                },
            )
        } else {
            let (protection, is_armored) = block.protection(scope, origin, damage_type);
            (scope.mitigate(protection, raw, is_armored).taken, Protection::NONE)
        };
        let notes = BlowNotes::new(false, quirks.has(Quirks::WATCHES));
        out.blows.push(Pending { source, offset, what: Blow { damage_type, notes, amount: 0.0 } });
        blows.set(blows.waiting, amount, protection);
        blows.waiting += 1;
        if blows.waiting == BATCH {
            block.flush(blows, out);
        }
        if block.cx.explaining {
            block.break_down((&step, *direct, scope), (factors, raw), out);
        }
    };
    let terms = Terms { source: attacker, attack: origin.attack(), event: direct.event };
    if let Some(step) = terms.steps(direct.effect, value, blow) {
        match (step, &effect.kind) {
            (_, &EffectKind::Buff(buff, fixed)) if view.plan.buffs[buff].keeps_values => {
                let new =
                    Application::new(&model.buffs[buff], value.unwrap_or(fixed), &own_scope());
                out.applications.push((source, new));
            }
            (Step::Alter, _) => out.amounts.extend(value.map(|value| (source, value))),
            _ => {}
        }
        block.set_aside((direct.effect, step), Pending { source, offset, what: stacks }, out);
    }
    if block.cx.explaining {
        let breakdowns = out.breakdowns.split_off(earlier);
        block.note(direct, Fate::Dealt(breakdowns), out);
    }
}

/// Takes the nth effect of a hit or a pulse on the unit at `offset`, where that effect is computed.
pub fn judge_and_deal(
    block: &Block,
    (offset, stacks): (u16, u16),
    (nth, direct): (u32, Direct),
    scope: &Scope,
    blows: &mut BlowBatch,
    out: &mut Resolved,
) {
    let (effect, struck) = (&block.view.model.effects[direct.effect], direct.parties.target);
    block.judge.effect((nth, direct), scope, &mut |verdict| match verdict {
        Err(dropped) => block.note(&dropped.direct, Fate::Dropped(dropped.why), out),
        Ok(ready) if effect.creates() => out.creations.push(Crossing { ready, struck, stacks }),
        Ok(ready) if effect.goes_to_source() || effect.pick.is_some() => {
            out.outgoing.push(Crossing { ready, struck, stacks });
        }
        Ok(Ready { direct, .. }) => deal(block, offset, &direct, stacks, blows, out),
    });
}

/// Finds the rows whose buffs are due, and deals their pulses.
pub fn pulse(block: &Block, blows: &mut BlowBatch, out: &mut Resolved) {
    let (view, mut due) = (block.view, std::mem::take(&mut out.pulsing));
    due_by(view.level, &view.units.due[block.first_row..][..block.len], view.now, &mut out.due);
    due.clone_from(&out.due);
    keep_if(&mut due, |&offset| view.defenses(block.row(offset)).has_pulses);
    for [far, coming, offset] in far_ahead(&due) {
        if let Some(row) = far.map(|&far| block.row(far)) {
            fetch(view.units.buffs, row);
            view.units.buff_values.fetch(row);
        }
        if let Some(row) = coming.map(|&coming| block.row(coming)) {
            view.units.buffs[row].fetch();
            fetch(&view.units.buff_values[row].0, 0);
            fetch(view.units.identity, row);
        }
        if let Some(&offset) = offset {
            pulse_unit(block, offset, blows, out);
        }
    }
    out.pulsing = due;
}

#[inline(always)]
fn pulse_unit(block: &Block, offset: u16, blows: &mut BlowBatch, out: &mut Resolved) {
    let (view, target) = (block.view, block.id(offset));
    for held in
        view.units.buffs[block.row(offset)].in_force().filter(|it| it.next_pulse == view.now)
    {
        let def = &view.model.buffs[held.buff];
        let parties = Parties { by: held.by, target, origin: Origin::Pulse(held.buff) };
        let dice = || {
            Dice::new(view.model.seed, def.salt).at(view.now, target).with(held.by.unit.0.into())
        };
        out.counts.pulses += 1;
        if block.cx.counting {
            out.pulsed.push(parties);
        }
        for (nth, id) in (0..).zip(def.on_pulse.ids()) {
            let (effect, direct) = (&view.model.effects[id], Direct::plain(id, parties));
            if view.plan.formulas.is_computed(id) {
                let row = block.row(offset);
                let magnitude = view.units.buff_values[row].magnitude(view.model, held);
                let direct =
                    Direct { moment: Moment { magnitude, ..Moment::of(dice()) }, ..direct };
                let scope = &Scope::on(view, &direct, Side::at(view, row));
                judge_and_deal(block, (offset, held.stacks), (nth, direct), scope, blows, out);
            } else if effect.chance < 1.0 && !dice().passes(Purpose::Effect(nth), effect.chance) {
                block.note(&direct, Fate::Dropped(Why::Unlucky(None)), out);
            } else if let Some(step) = step_elsewhere(effect) {
                let source = out.list(parties);
                block.set_aside((id, step), Pending { source, offset, what: held.stacks }, out);
            } else {
                deal(block, offset, &direct, held.stacks, blows, out);
            }
        }
    }
}

/// Deals what hits and pulses elsewhere do to these rows, and sorts it in.
pub fn take_incoming(block: &Block, blows: &mut BlowBatch, out: &mut Resolved) {
    let mut incoming = std::mem::take(&mut out.incoming);
    // Stable: those of one unit that was struck came from one block, in order.
    incoming.sort_by_key(|(_, crossing)| crossing.struck);
    let before = [
        out.blows.len(),
        out.heals.len(),
        out.buffs.len(),
        out.dispels.len(),
        out.alterations.len(),
    ];
    for (offset, Crossing { ready, stacks, .. }) in &incoming {
        deal(block, *offset, &ready.direct, *stacks, blows, out);
    }
    block.flush(blows, out);
    out.incoming = incoming;
    let place = |source: Source| match block.parties(source, 0, &out.parties).origin {
        Origin::Hit(_, id) => (0, Some(block.strikes[id].instance(block.instances).key())),
        Origin::Pulse(_) => (1, None),
        _ => (2, None),
    };
    // The sort is stable, and the new ones came last.
    fn sort_in<What, K: Ord>(
        list: &mut [Pending<What>],
        before: usize,
        place: impl Fn(Source) -> K,
    ) {
        if list.len() > before {
            list.sort_by_cached_key(|pending| place(pending.source));
        }
    }
    sort_in(&mut out.blows, before[0], place);
    sort_in(&mut out.heals, before[1], place);
    sort_in(&mut out.buffs, before[2], place);
    sort_in(&mut out.dispels, before[3], place);
    sort_in(&mut out.alterations, before[4], place);
}
