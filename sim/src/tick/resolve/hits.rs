//! Candidates, a batch at a time. Once they are judged, their programs run a step at a time: the first
//! blow of each, then the second, and so for the other effects. Results are laid out hit by hit, which
//! keeps them in commit order.

use super::block::Block;
use super::blows::{BATCH, BlowBatch, drop_harmless};
use super::computed::{self, Columns, Scopes};
use super::judging::Judged;
use super::output::{Blow, Contact, Fate, Pending, Resolved, Source, Steal};
use super::program::{BlowStep, Column, Needs, Part, ProgramId, Programs, Step};
use super::{contacts, direct};
use crate::base::scan::set_bits;
use crate::model::{DamageTypeId, EffectId, TriggerOn};
use crate::rules::dice::{Dice, Odds, Purpose};
use crate::rules::modifiers::positive;
use crate::rules::outcome::Outcome;
use crate::rules::sheet::Quirks;
use crate::tick::query::Strike;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::Why;
use crate::tick::shared::scope::Scope;
use crate::tick::sort::Candidate;
use crate::world::Direct;
use crate::world::sheets::Sheets;

/// One thread's working memory.
#[derive(Default)]
pub struct HitBuffers {
    pub programs: Programs,
    judged: Judged,
    columns: Columns,
    /// For each step, a bit for each hit that passed its roll.
    passed: Vec<u128>,
    /// Each with its hit.
    raw_steals: Vec<(usize, Steal)>,
}

#[derive(Clone, Copy)]
struct Hits<'a> {
    block: &'a Block<'a>,
    candidates: &'a [Candidate],
    judged: &'a Judged,
}

/// Takes up to [`BATCH`] candidates. `coming` are the next batch's.
pub fn resolve_batch(
    block: &Block,
    (candidates, coming): (&[Candidate], &[Candidate]),
    HitBuffers { programs, judged, columns, passed, raw_steals }: &mut HitBuffers,
    blows: &mut BlowBatch,
    out: &mut Resolved,
) {
    programs.make_room(candidates.len());
    let scopes = &mut Scopes::new();
    judged.judge(block, (candidates, coming), programs, (columns, scopes));
    let hits = Hits { block, candidates, judged };
    let has_contacts = judged.needs.has(Needs::CONTACTS) || block.cx.logs(EventSet::CONTACT);
    let is_dealt_read = has_contacts || judged.needs.has(Needs::COMPUTED_EFFECTS);
    let mut dealt = if is_dealt_read { Some([0.0; BATCH]) } else { None };
    if judged.needs.has(Needs::COMPUTED_BLOWS) {
        columns.size_effects((block, candidates), (judged, scopes), programs, out);
    }
    if judged.needs.has(Needs::OWN_LIFE_STEAL) {
        hits.note_life_steal(scopes, out);
    }
    hits.deal_blows((programs, columns, scopes), blows, dealt.as_mut(), raw_steals, out);
    for (scope, &damage) in scopes.iter_mut().zip(dealt.iter().flatten()) {
        scope.event = damage;
    }
    hits.deal_effects((programs, scopes), passed, blows, out);
    out.counts.hits += candidates.len() as u64;
    if let Some(dealt) = dealt.as_ref().filter(|_| has_contacts) {
        hits.follow_contacts(dealt, out);
    }
    if block.cx.explaining {
        (0..candidates.len())
            .filter(|&at| judged.deals_blows(at))
            .for_each(|at| hits.note_dropped(at, out));
    }
}

impl Hits<'_> {
    /// The most blows (`kind` 0) or other effects (1) that any has.
    #[inline(always)]
    fn depth(self, programs: &Programs, kind: usize) -> usize {
        let ids = self.judged.program[..self.candidates.len()].iter();
        let counts = ids.map(|&id| programs.table()[id].steps[kind].count as usize);
        self.judged.needs.most_steps(kind as u32).or_else(|| counts.max()).unwrap_or(0)
    }

    #[inline(never)]
    fn note_life_steal(self, scopes: &[Scope], out: &mut Resolved) {
        for (at, (&Candidate { strike, offset, .. }, scope)) in
            self.candidates.iter().zip(scopes).enumerate()
        {
            if self.block.strikes[strike].life_steal == Sheets::OWN_LIFE_STEAL {
                out.life_steals
                    .insert((strike, offset), computed::life_steal(self.judged, at, scope));
            }
        }
    }

    #[inline(never)]
    fn deal_blows(
        self,
        (programs, columns, scopes): (&mut Programs, &mut Columns, &mut [Scope]),
        blows: &mut BlowBatch,
        mut dealt: Option<&mut [f64; BATCH]>,
        raw_steals: &mut Vec<(usize, Steal)>,
        out: &mut Resolved,
    ) {
        let Self { block, candidates, judged } = self;
        let (count, depth, first) =
            (candidates.len().min(BATCH), self.depth(programs, 0), out.blows.len());
        let is_careful = judged.needs.has(Needs::CAREFUL_BLOWS) || block.cx.explaining;
        let mut first_modified = if is_careful { Some([None; BATCH]) } else { None };
        let (mut types, mut all_harm) = ([DamageTypeId::TRUE; BATCH], true);
        for nth in 0..depth {
            self.size_blows(programs.blow_column(nth, &judged.program[..count]), blows, &mut types);
            if judged.quirks.has(Quirks::PROTECTION_VARIES) || judged.needs.has(Needs::PENETRATING)
            {
                computed::protect((judged, scopes), (programs, &types), blows);
            }
            for (at, first) in
                first_modified.iter_mut().flat_map(|all| &mut all[..count]).enumerate()
            {
                let program = &programs.table()[judged.program[at]];
                let step =
                    program.steps[0].nth(&programs.blows, nth).filter(|_| judged.deals_blows(at));
                let step = step.and_then(|step| match program.needs.has(Needs::COMPUTED_BLOWS) {
                    true => columns.blow((at, count), (step, &scopes[at]), first),
                    false => happens(step, judged.dice[at], first).then_some(*step),
                });
                let size =
                    |step| self.size_with_care((programs, scopes), (at, &step), raw_steals, out);
                blows.amount[at] = step.map_or(0.0, size);
            }
            if let Some(formula) = block.view.model.rules.armor_formula {
                columns.armor(formula, (scopes, &types), blows);
            }
            all_harm &= blows.mitigate(block.cx.level, &block.view.model.rules, count);
            let made = (0..count).map(|at| {
                let what = Blow {
                    damage_type: types[at],
                    notes: judged.notes[at],
                    amount: blows.amount[at],
                };
                Pending {
                    source: Source::hit(candidates[at].strike),
                    offset: candidates[at].offset,
                    what,
                }
            });
            if depth == 1 {
                out.blows.extend(made);
            } else {
                let blank =
                    Blow { damage_type: DamageTypeId::TRUE, notes: judged.notes[0], amount: 0.0 };
                out.blows.resize(
                    first + count * depth,
                    Pending { source: Source::default(), offset: 0, what: blank },
                );
                made.zip(out.blows[first..].chunks_exact_mut(depth))
                    .for_each(|(blow, own)| own[nth] = blow);
            }
            dealt
                .iter_mut()
                .for_each(|dealt| (0..count).for_each(|at| dealt[at] += blows.amount[at]));
        }
        if !all_harm {
            drop_harmless(&mut out.blows, first);
        }
        raw_steals.sort_by_key(|steal| steal.0);
        out.raw_steals.extend(raw_steals.drain(..).map(|steal| steal.1));
    }

    #[inline(never)]
    fn size_blows(
        self,
        sizes: &Column<(f64, DamageTypeId)>,
        blows: &mut BlowBatch,
        types: &mut [DamageTypeId; BATCH],
    ) {
        let (judged, protection) = (self.judged, self.block.view.sheets.protection());
        for at in 0..self.candidates.len().min(BATCH) {
            let (size, damage_type) = sizes[judged.program[at]];
            types[at] = damage_type;
            blows.set(at, size * judged.factor[at], protection.of(judged.sheet[at], damage_type));
        }
    }

    /// The raw damage of a blow that happens, with what [`Needs::CAREFUL_BLOWS`] and `explain` add.
    #[inline(always)]
    fn size_with_care(
        self,
        (programs, scopes): (&Programs, &[Scope]),
        (at, step): (usize, &BlowStep),
        raw_steals: &mut Vec<(usize, Steal)>,
        out: &mut Resolved,
    ) -> f64 {
        let (Self { block, judged, .. }, candidate) = (self, self.candidates[at]);
        let strike = &block.strikes[candidate.strike];
        let raw =
            positive(step.size.on(block.view, block.row(candidate.offset))) * judged.factor[at];
        if strike.life_steal > 0.0
            && judged.outcome[at] == Outcome::Hit
            && !judged.notes[at].steals()
        {
            let share = out.life_steals.of(strike, (candidate.strike, candidate.offset));
            let (victim, amount) = (block.id(candidate.offset), raw * share);
            raw_steals.push((at, Steal { thief_row: strike.source_row, victim, amount }));
        }
        if block.cx.explaining {
            let factors =
                judged.factors(block, candidate, at, &programs.table()[judged.program[at]]);
            let direct = block.direct(candidate, step.effect, &scopes[at]);
            block.break_down((step, direct, &scopes[at]), (factors, raw), out);
        }
        raw
    }

    #[inline(never)]
    fn deal_effects(
        self,
        (programs, scopes): (&mut Programs, &[Scope]),
        passed: &mut Vec<u128>,
        blows: &mut BlowBatch,
        out: &mut Resolved,
    ) {
        let Self { block, candidates, judged } = self;
        let ids = &judged.program[..candidates.len()];
        passed.clear();
        for nth in 0..self.depth(programs, 1) {
            passed.push(roll(programs.odds_column(nth, ids), ids, &judged.dice));
        }
        let any = passed.iter().fold(0, |any, bits| any | bits);
        for (first, half) in [(0, any as u64), (64, (any >> 64) as u64)] {
            for at in set_bits(half)
                .map(|bit| first + bit)
                .filter(|&at| judged.outcome[at] == Outcome::Hit)
            {
                let (steps, Candidate { strike, offset, .. }) =
                    (programs.table()[ids[at]].steps[1], candidates[at]);
                for (nth, bits) in passed.iter().enumerate() {
                    if let Some(step) = steps
                        .nth(&programs.effects, nth)
                        .filter(|_| (bits >> first) as u64 >> (at - first) & 1 == 1)
                    {
                        let pending = Pending { source: Source::hit(strike), offset, what: 1 };
                        match step.step {
                            Step::Computed => {
                                self.compute((at, step.effect), &scopes[at], blows, out)
                            }
                            _ => block.set_aside((step.effect, step.step), pending, out),
                        }
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn compute(
        self,
        (at, effect): (usize, EffectId),
        scope: &Scope,
        blows: &mut BlowBatch,
        out: &mut Resolved,
    ) {
        let (block, candidate) = (self.block, self.candidates[at]);
        let nth = effect.0
            - block.view.model.attacks[block.strikes[candidate.strike].attack].on_hit.start;
        let direct = block.direct(candidate, effect, scope);
        direct::judge_and_deal(block, (candidate.offset, 1), (nth, direct), scope, blows, out);
    }

    /// Notes the hits, and hands on each contact that there is more to.
    #[inline(never)]
    fn follow_contacts(self, dealt: &[f64; BATCH], out: &mut Resolved) {
        let Self { block, candidates, judged } = self;
        let (defenses, logging) =
            (block.view.sheets.all_defenses(), block.cx.logs(EventSet::CONTACT));
        let (mut struck, mut strikers, mut notable) = ([0; BATCH], [0; BATCH], [0u8; BATCH]);
        let (mut counts, mut last_row) = ([0; 3], Strike::NO_ROW);
        for (at, candidate) in candidates.iter().take(BATCH).enumerate() {
            let (strike, is_hit) =
                (&block.strikes[candidate.strike], judged.outcome[at] == Outcome::Hit);
            let attack = &block.view.plan.attacks[strike.attack];
            let mut is_notable = !is_hit | logging;
            if attack.notes_hits && !(is_hit && block.is_help(*candidate)) {
                let target = &defenses[judged.sheet[at].0 as usize];
                struck[counts[0] % BATCH] = candidate.offset;
                counts[0] += usize::from(is_hit);
                let row = if is_hit & strike.is_held { strike.source_row } else { Strike::NO_ROW };
                strikers[counts[1] % BATCH] = row;
                counts[1] += usize::from(
                    (row != Strike::NO_ROW) & (row != std::mem::replace(&mut last_row, row)),
                );
                is_notable |= attack.has_aftermath
                    | target.reacts_to_hits
                    | ((attack.poise_damage > 0.0) & (attack.poise_damage > target.least_poise))
                    | strike.source_listens.to(TriggerOn::Hit)
                    | (strike.source_listens.to(TriggerOn::Crit) & judged.crit[at]);
            }
            notable[counts[2] % BATCH] = at as u8;
            counts[2] += usize::from(is_notable);
        }
        out.aftermath.struck.extend_from_slice(&struck[..counts[0]]);
        out.aftermath.strikers.extend_from_slice(&strikers[..counts[1]]);
        for at in notable[..counts[2]].iter().map(|&at| usize::from(at) % BATCH) {
            let (outcome, crit) = (judged.outcome[at], judged.crit[at] && judged.deals_blows(at));
            let contact = Contact { candidate: candidates[at], outcome, crit, damage: dealt[at] };
            out.counts.hits -= u64::from(outcome != Outcome::Hit);
            if logging || (block.cx.counting && outcome != Outcome::Hit) {
                out.contacts.push(contact);
            }
            contacts::follow(block, &contact, &mut out.aftermath);
        }
    }

    /// Says why each effect that did not happen did not.
    #[cold]
    fn note_dropped(self, at: usize, out: &mut Resolved) {
        let (block, Candidate { strike: id, offset, .. }) = (self.block, self.candidates[at]);
        let (model, parties) = (block.view.model, block.strikes[id].parties(id, block.id(offset)));
        for (nth, effect) in (0..).zip(model.attacks[block.strikes[id].attack].on_hit.ids()) {
            let (def, direct) = (&model.effects[effect], Direct::plain(effect, parties));
            if self.judged.outcome[at] == Outcome::Guarded && def.own_blow().is_none() {
                block.note(&direct, Fate::Guarded, out);
            } else if !self.judged.dice[at].passes(Purpose::Effect(nth), def.chance)
                && def.pick.is_none()
            {
                block.note(&direct, Fate::Dropped(Why::Unlucky(None)), out);
            }
        }
    }
}

/// `first` is the hit's first modified effect that has happened.
#[inline(always)]
fn happens(step: &BlowStep, dice: Dice, first: &mut Option<u32>) -> bool {
    step.chance.is_none_or(|(odds, effect)| {
        let passes = dice.beats(odds);
        *first = first.or((passes && step.modified.is_some()).then_some(effect));
        passes && (!matches!(step.part, Part::Added(_)) || *first == Some(effect))
    })
}

/// A bit for each hit that passes. No branch waits for a roll, since it would often be guessed wrong.
#[inline(never)]
fn roll(odds: &Column<Odds>, ids: &[ProgramId], dice: &[Dice]) -> u128 {
    let half = |(ids, dice): (&[ProgramId], &[Dice])| {
        ids.iter()
            .zip(dice)
            .rfold(0, |bits, (&id, dice)| 2 * bits + u64::from(dice.beats(odds[id])))
    };
    ids.chunks(64)
        .zip(dice.chunks(64))
        .map(half)
        .rfold(0, |bits, half| bits << 64 | u128::from(half))
}
