//! Effects without a contact: pulses, and those of the script, windows, triggers and other blocks.

use super::block::Block;
use super::blows::{BATCH, BlowBatch};
use super::output::{Blow, BlowNotes, Crossing, Fate, Pending, Resolved, Source};
use super::program::{BlowStep, Terms, step_elsewhere};
use crate::base::prefetch::{far_ahead, fetch};
use crate::base::scan::{due_by, keep_if};
use crate::model::Route;
use crate::rules::damage::Factors;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::modifiers::positive;
use crate::rules::outcome::is_invulnerable;
use crate::rules::plan::TagClass;
use crate::rules::sheet::Quirks;
use crate::world::{Direct, Origin, Parties};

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
    if target.defends
        && matches!(effect.route(), Route::Damage { .. })
        && !matches!(origin, Origin::Hit(..) | Origin::Window(_))
        && is_invulnerable(&view.actor(row).grants(), origin.tags(model))
    {
        return block.note(direct, Fate::Warded, out);
    }
    let (class, meets_armor) = match (origin.attack(), origin) {
        (Some(attack), _) => (view.plan.attacks[attack].class, true),
        (_, Origin::Pulse(buff)) => (view.plan.buffs[buff].class, model.rules.armor_on_pulses),
        _ => (TagClass::UNTAGGED, true),
    };
    let sheet = &view.sheets[direct.parties.by.offense];
    let (offense, attack, event) = (sheet.offense(class), origin.attack(), direct.event);
    let (source, earlier) = (out.list(direct.parties), out.breakdowns.len());
    let blow = |step: BlowStep| {
        let factors = Factors { repeat: stacks.into(), ..Factors::NONE };
        let raw = positive(step.size.on(view, target.sheet)) * factors.product();
        let mut protection = view.sheets.protection().of(target.sheet, step.damage_type);
        protection.armor = if meets_armor { protection.armor } else { 0.0 };
        let (damage_type, notes) = (
            step.damage_type,
            BlowNotes::new(
                false,
                view.sheets.quirks()[target.sheet.0 as usize].has(Quirks::WATCHES),
            ),
        );
        out.blows.push(Pending { source, offset, what: Blow { damage_type, notes, amount: 0.0 } });
        blows.set(blows.waiting, raw, protection);
        blows.waiting += 1;
        if blows.waiting == BATCH {
            block.flush(blows, out);
        }
        if block.cx.explaining {
            block.break_down((&step, source, offset), (factors, raw, protection), out);
        }
    };
    if let Some(step) = (Terms { model, source: sheet, offense, attack, event }).steps(effect, blow)
    {
        block.set_aside((direct.effect, step), Pending { source, offset, what: stacks }, out);
    }
    if block.cx.explaining {
        let breakdowns = out.breakdowns.split_off(earlier);
        block.note(direct, Fate::Dealt(breakdowns), out);
    }
}

/// Finds the rows whose buffs are due, and deals their pulses.
pub fn pulse(block: &Block, blows: &mut BlowBatch, out: &mut Resolved) {
    let (view, mut due) = (block.view, std::mem::take(&mut out.pulsing));
    due_by(view.level, &view.units.due[block.first_row..][..block.len], view.now, &mut out.due);
    due.clone_from(&out.due);
    keep_if(&mut due, |&offset| view.defenses(block.row(offset)).has_pulses);
    for [far, coming, offset] in far_ahead(&due) {
        far.inspect(|&&far| fetch(view.units.buffs, block.row(far)));
        if let Some(row) = coming.map(|&coming| block.row(coming)) {
            view.units.buffs[row].fetch();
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
            let (effect, direct) =
                (&view.model.effects[id], Direct { effect: id, parties, event: 0.0 });
            if effect.chance < 1.0 && !dice().passes(Purpose::Effect(nth), effect.chance) {
                block.note(&direct, Fate::Unlucky, out);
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
    // Stable: those of one target came from one block, in order.
    incoming.sort_by_key(|(_, crossing)| crossing.direct.parties.target);
    let before = [
        out.blows.len(),
        out.heals.len(),
        out.buffs.len(),
        out.dispels.len(),
        out.alterations.len(),
    ];
    for (offset, Crossing { direct, stacks }) in &incoming {
        deal(block, *offset, direct, *stacks, blows, out);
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
