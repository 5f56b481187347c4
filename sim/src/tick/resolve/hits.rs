//! Candidates, a batch at a time. One pass gives each its outcome, one its blows, and one its other
//! effects. Short passes keep their values in registers, where one long one would not.

use super::block::Block;
use super::blows::{BATCH, BlowBatch, Label};
use super::contacts;
use super::output::{BlowNotes, Contact, Fate, Pending, Resolved, Source, Steal};
use super::program::{BlowStep, Program, Programs};
use crate::base::prefetch::fetch;
use crate::model::{AttributeId, Delivery, LifeStealFrom, Route, TriggerOn};
use crate::rules::agent::SheetId;
use crate::rules::damage::{Factors, falloff};
use crate::rules::dice::{Dice, Odds, Purpose};
use crate::rules::modifiers::{positive, power};
use crate::rules::outcome::Outcome;
use crate::spatial::nearest_on_segment;
use crate::tick::query::Strike;
use crate::tick::sort::Candidate;
use crate::world::Direct;

/// A candidate with its outcome.
#[derive(Clone, Copy)]
struct Judged {
    dice: Dice,
    /// The product of its factors.
    factor: f64,
    candidate: Candidate,
    sheet: SheetId,
    program: u16,
    outcome: Outcome,
    crit: bool,
}

impl Judged {
    /// A guard lets damage through.
    #[inline(always)]
    fn deals_blows(&self) -> bool {
        (self.outcome == Outcome::Hit) | (self.outcome == Outcome::Guarded)
    }
}

/// One thread's working memory.
pub struct HitBuffers {
    pub programs: Programs,
    judged: [Judged; BATCH],
    /// The steps that passed their rolls, each with its hit.
    lucky: Vec<(u32, u8)>,
}

impl Default for HitBuffers {
    fn default() -> Self {
        let blank = Judged {
            dice: Dice::new(0, 0),
            factor: 0.0,
            candidate: Candidate::default(),
            sheet: SheetId(0),
            program: 0,
            outcome: Outcome::Missed,
            crit: false,
        };
        Self {
            programs: Programs::default(),
            judged: [blank; BATCH],
            lucky: vec![(0, 0); 4 * BATCH],
        }
    }
}

/// What some of a batch need.
#[derive(Default)]
struct Needs {
    /// Not all are hits, or their attack `notes_hits`.
    contacts: bool,
    effects: bool,
}

/// Asks the CPU for what the candidates of a later batch will read.
#[inline(always)]
pub fn fetch_for(block: &Block, candidates: &[Candidate]) {
    for candidate in candidates {
        fetch(block.strikes.0, candidate.strike.0 as usize);
        fetch(block.view.units.condition, block.row(candidate.offset));
        fetch(block.view.units.identity, block.row(candidate.offset));
    }
}

/// Takes up to [`BATCH`] candidates.
pub fn resolve_batch(
    block: &Block,
    candidates: &[Candidate],
    HitBuffers { programs, judged, lucky }: &mut HitBuffers,
    blows: &mut BlowBatch,
    out: &mut Resolved,
) {
    programs.trim();
    let judged = &mut judged[..candidates.len()];
    let needs = judge(block, candidates, programs, judged);
    blows.sums_dealt = needs.contacts;
    if needs.contacts {
        blows.dealt.fill(0.0);
    }
    deal_blows(block, judged, programs, blows, out);
    block.flush(blows, out);
    blows.sums_dealt = false;
    if needs.effects {
        deal_effects(block, judged, programs, lucky, out);
    }
    out.counts.hits += judged.len() as u64;
    if needs.contacts {
        follow_contacts(block, judged, programs, &blows.dealt, out);
    }
    if block.cx.explaining {
        judged.iter().filter(|hit| hit.deals_blows()).for_each(|hit| note_dropped(block, hit, out));
    }
}

#[inline(never)]
fn judge(
    block: &Block,
    candidates: &[Candidate],
    programs: &mut Programs,
    judged: &mut [Judged],
) -> Needs {
    let (view, mut needs) = (block.view, Needs { contacts: block.cx.logging, effects: false });
    let identities = &view.units.identity[block.first_row..][..block.len];
    let conditions = &view.units.condition[block.first_row..][..block.len];
    for (&candidate, judged) in candidates.iter().zip(judged) {
        let (offset, strike) = (usize::from(candidate.offset), &block.strikes[candidate.strike]);
        let (condition, dice) =
            (conditions[offset], strike.dice.at(view.now, identities[offset].id));
        let number = programs.of(view, strike.attack, strike.by.offense);
        let (program, defenses) =
            (&programs.list[usize::from(number)], view.sheets.defenses(condition.sheet));

        let evades =
            defenses.evasion != Odds::NEVER && dice.beats(Purpose::Evade, defenses.evasion);
        let mut outcome = if evades { Outcome::Evaded } else { Outcome::Hit };
        if condition.defends | candidate.is_outclashed {
            outcome = defended(block, candidate).unwrap_or(outcome);
        }
        let crit = dice.beats(Purpose::Crit, program.crit);
        let factor =
            factors(block, (candidate, outcome, crit), program, defenses.multiplier).product();
        *judged = Judged {
            dice,
            factor,
            candidate,
            sheet: condition.sheet,
            program: number,
            outcome,
            crit,
        };
        needs.contacts |= program.notes_hits | (outcome != Outcome::Hit);
        needs.effects |= !program.effects.is_empty();
    }
    needs
}

#[inline(never)]
fn defended(block: &Block, candidate: Candidate) -> Option<Outcome> {
    let instance = block.strikes[candidate.strike].instance(block.instances);
    let defense = block.view.defense(instance, block.row(candidate.offset), candidate.manner);
    defense.or(candidate.is_outclashed.then_some(Outcome::Clashed))
}

/// `multiplier` is that of the target's first hurtbox.
#[inline(always)]
fn factors(
    block: &Block,
    (candidate, outcome, crit): (Candidate, Outcome, bool),
    program: &Program,
    multiplier: f64,
) -> Factors {
    let (view, row) = (block.view, block.row(candidate.offset));
    let mut factors = Factors {
        crit: program.crit_factors[usize::from(crit)],
        part: multiplier,
        ..Factors::NONE
    };
    if candidate.manner.hurtbox() > 0 {
        factors.part = view.hurtboxes(row)[candidate.manner.hurtbox()].multiplier;
    }
    if program.fades {
        (factors.falloff, factors.repeat) = fading(block, candidate, program.radius);
    }
    if outcome == Outcome::Guarded {
        factors.guard = positive(1.0 - view.sheet(row).attributes[AttributeId::GUARD_REDUCTION]);
    }
    factors
}

/// What falloff and what jumps leave.
#[inline(never)]
fn fading(block: &Block, candidate: Candidate, radius: f32) -> (f64, f64) {
    let (view, row, strike) =
        (block.view, block.row(candidate.offset), &block.strikes[candidate.strike]);
    let (attack, Strike { from, to, .. }) = (&view.model.attacks[strike.attack], *strike);
    if let Delivery::Jumps { scale, .. } = attack.delivery {
        let age = view.now.since(strike.instance(block.instances).born);
        return (1.0, if strike.is_held { 1.0 } else { power(scale, age) });
    }
    let center = view.units.position[row].0;
    let distance = if attack.falloff_to_edge {
        view.place(&view.hurtboxes(row)[candidate.manner.hurtbox()], row)
            .distance_to_segment(from, to)
    } else {
        center.distance(if from == to { from } else { nearest_on_segment(from, to, center) })
    };
    (falloff(attack.falloff, distance, radius), 1.0)
}

#[inline(never)]
fn deal_blows(
    block: &Block,
    judged: &[Judged],
    programs: &Programs,
    blows: &mut BlowBatch,
    out: &mut Resolved,
) {
    let (view, logging) = (block.view, block.cx.logging);
    let steals_raw = view.model.rules.life_steal_from == LifeStealFrom::Raw;
    for (nth, hit) in judged.iter().enumerate() {
        let program = &programs.list[usize::from(hit.program)];
        let steals = program.steals & (hit.outcome == Outcome::Hit);
        let is_watched = view.sheets.defenses(hit.sheet).reacts_to_blows | logging;
        let notes = BlowNotes::new(steals & !steals_raw, is_watched);
        let (source, offset) = (Source::hit(hit.candidate.strike), hit.candidate.offset);
        // The modified effect that happened first.
        let mut first = u32::MAX;
        for step in &programs.blows[program.blows.start as usize..program.blows.end as usize] {
            let mut happens = hit.deals_blows();
            if let Some(chance) = step.chance {
                happens &= hit.dice.beats(Purpose::Effect(chance.nth), chance.odds);
                first = first.min(if happens && step.unmodified.is_some() {
                    chance.nth
                } else {
                    u32::MAX
                });
                happens &= !step.is_added | (first == chance.nth);
            }
            let raw = positive(step.size.on(view, hit.sheet)) * hit.factor;
            let label = Label { source, offset, damage_type: step.damage_type, notes };
            blows.set(
                blows.len,
                label,
                nth,
                raw,
                view.sheets.protection(hit.sheet, step.damage_type),
            );
            blows.len += usize::from(happens);
            block.flush_if_full(blows, out);
            if (block.cx.explaining | (steals & steals_raw)) && happens {
                watch_raw_blow(block, (hit, program), (step, label), raw, out);
            }
        }
    }
}

#[inline(never)]
fn watch_raw_blow(
    block: &Block,
    (hit, program): (&Judged, &Program),
    (step, label): (&BlowStep, Label),
    raw: f64,
    out: &mut Resolved,
) {
    let (view, strike) = (block.view, &block.strikes[hit.candidate.strike]);
    let steals = program.steals && hit.outcome == Outcome::Hit && !label.notes.steals();
    if let Some(row) = view.units.rows.of(strike.by.unit).filter(|_| steals) {
        let (victim, amount) = (block.id(label.offset), raw * strike.life_steal);
        out.raw_steals.push(Steal { thief_row: row as u32, victim, amount });
    }
    if block.cx.explaining {
        let multiplier = view.sheets.defenses(hit.sheet).multiplier;
        let factors = factors(block, (hit.candidate, hit.outcome, hit.crit), program, multiplier);
        let protection = view.sheets.protection(hit.sheet, step.damage_type);
        block.break_down((step, label), (factors, raw, protection), out);
    }
}

#[inline(never)]
fn deal_effects(
    block: &Block,
    judged: &[Judged],
    programs: &Programs,
    lucky: &mut [(u32, u8)],
    out: &mut Resolved,
) {
    let mut set_aside = |lucky: &[(u32, u8)]| {
        for &(at, hit) in lucky {
            let (step, candidate) =
                (&programs.effects[at as usize], judged[usize::from(hit)].candidate);
            let (source, offset) = (Source::hit(candidate.strike), candidate.offset);
            block.set_aside((step.effect, step.step), Pending { source, offset, what: 1 }, out);
        }
    };
    let mut count = 0;
    for (nth, hit) in judged.iter().enumerate() {
        for at in programs.list[usize::from(hit.program)].effects.clone() {
            if count >= lucky.len() {
                set_aside(lucky);
                count = 0;
            }
            // Written whether or not it is kept: a branch on a roll would often be guessed wrong.
            lucky[count] = (at, nth as u8);
            let chance = programs.effects[at as usize].chance;
            let passes = hit.dice.beats(Purpose::Effect(chance.nth), chance.odds);
            count += usize::from(passes & (hit.outcome == Outcome::Hit));
        }
    }
    set_aside(&lucky[..count]);
}

/// Notes the hits, and hands on each contact that there is more to.
#[inline(never)]
fn follow_contacts(
    block: &Block,
    judged: &[Judged],
    programs: &Programs,
    dealt: &[f64],
    out: &mut Resolved,
) {
    let (mut struck, mut strikers, mut notable) = ([0; BATCH], [0; BATCH], [0u8; BATCH]);
    let (mut counts, mut last_row) = ([0; 3], Strike::NO_ROW);
    for (nth, hit) in judged.iter().enumerate() {
        let (program, strike) =
            (&programs.list[usize::from(hit.program)], &block.strikes[hit.candidate.strike]);
        let (defenses, is_hit) =
            (block.view.sheets.defenses(hit.sheet), hit.outcome == Outcome::Hit);
        let is_noted = is_hit & program.notes_hits;
        struck[counts[0] % BATCH] = hit.candidate.offset;
        counts[0] += usize::from(is_noted);
        let row = if is_noted & strike.is_held { strike.source_row } else { Strike::NO_ROW };
        strikers[counts[1] % BATCH] = row;
        counts[1] += usize::from((row != Strike::NO_ROW) & (row != last_row));
        last_row = row;
        notable[counts[2] % BATCH] = nth as u8;
        counts[2] += usize::from(
            !is_hit
                | block.cx.logging
                | program.has_aftermath
                | defenses.reacts_to_hits
                | ((program.poise_damage > 0.0) & (program.poise_damage > defenses.poise))
                | strike.source_listens.to(TriggerOn::Hit)
                | (strike.source_listens.to(TriggerOn::Crit) & hit.crit),
        );
    }
    out.aftermath.struck.extend_from_slice(&struck[..counts[0]]);
    out.aftermath.strikers.extend_from_slice(&strikers[..counts[1]]);
    for nth in notable[..counts[2]].iter().map(|&nth| usize::from(nth)) {
        let hit @ Judged { candidate, outcome, .. } = judged[nth];
        let contact =
            Contact { candidate, outcome, crit: hit.crit && hit.deals_blows(), damage: dealt[nth] };
        out.counts.hits -= u64::from(outcome != Outcome::Hit);
        if outcome != Outcome::Hit || block.cx.logging {
            out.contacts.push(contact);
        }
        contacts::follow(block, &contact, &mut out.aftermath);
    }
}

/// Says why each effect that did not happen did not.
#[cold]
fn note_dropped(block: &Block, hit: &Judged, out: &mut Resolved) {
    let (model, id) = (block.view.model, hit.candidate.strike);
    let parties = block.strikes[id].parties(id, block.id(hit.candidate.offset));
    for (nth, effect) in (0..).zip(model.attacks[block.strikes[id].attack].on_hit.ids()) {
        let (def, direct) = (&model.effects[effect], Direct { effect, parties, event: 0.0 });
        let is_blow = !def.to_self && matches!(def.route(), Route::Damage { .. });
        if hit.outcome == Outcome::Guarded && !is_blow {
            block.note(&direct, Fate::Guarded, out);
        } else if !hit.dice.beats(Purpose::Effect(nth), Odds::of(def.chance)) {
            block.note(&direct, Fate::Unlucky, out);
        }
    }
}
