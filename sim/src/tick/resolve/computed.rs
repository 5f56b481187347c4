//! The passes over a batch of candidates that need both parties: formulas, conditions, modifiers that
//! count for one blow, and attributes that are a unit's own. A formula runs once for all the hits of
//! the batch that share it, over columns.

use super::block::Block;
use super::blows::{BATCH, BlowBatch};
use super::judging::Judged;
use super::output::{Fate, Resolved};
use super::program::{BlowStep, Needs, Part, Programs, Terms};
use crate::formula::{DEEPEST, Operand};
use crate::model::{AttributeId, DamageTypeId, EffectId, FormulaId, Input, Party, Stat};
use crate::rules::damage::{before_armor, mitigate_with};
use crate::rules::dice::Purpose;
use crate::rules::formulas::{Facts, finish};
use crate::rules::modifiers::positive;
use crate::rules::outcome::Outcome;
use crate::rules::sheet::{Protection, Quirks};
use crate::tick::query::Strike;
use crate::tick::shared::conditions::try_effect;
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::view::View;
use crate::tick::sort::Candidate;
use crate::world::{Direct, Moment};
use smallvec::SmallVec;

/// One for each candidate of the batch, or none where no pass needs them.
pub type Scopes<'a> = SmallVec<[Scope<'a>; BATCH]>;

/// Places in a batch.
type Lanes = SmallVec<[u8; BATCH]>;

fn lanes(count: usize, is_wanted: impl Fn(usize) -> bool) -> Lanes {
    let (mut all, mut kept) = ([0; BATCH], 0);
    for at in 0..count.min(BATCH) {
        all[kept % BATCH] = at as u8;
        kept += usize::from(is_wanted(at));
    }
    Lanes::from_buf_and_len(all, kept)
}

/// One thread's working memory.
pub struct Columns {
    stack: Box<[[f64; BATCH]; DEEPEST]>,
    /// By effect, then by candidate: the amount of its damage, unless that does not happen.
    amounts: Vec<Option<f64>>,
}

impl Default for Columns {
    fn default() -> Self {
        Self { stack: Box::new([[0.0; BATCH]; DEEPEST]), amounts: Vec::new() }
    }
}

#[inline(never)]
pub fn gather<'a>(
    block: &Block<'a>,
    (candidates, coming): (&[Candidate], &[Candidate]),
    judged: &Judged,
    out: &mut Scopes<'a>,
) {
    let (view, mut last) = (block.view, None);
    let coming = if view.plan.formulas.has_individuals { coming } else { &[] };
    for (at, &Candidate { strike: id, offset, .. }) in candidates.iter().enumerate() {
        // One by one among other work, since the CPU drops a burst of requests.
        if let Some(coming) = coming.get(at) {
            view.units.individual.fetch(block.row(coming.offset));
            view.units.individual.fetch(block.strikes[coming.strike].source_row as usize);
        }
        let strike = &block.strikes[id];
        let source = match last {
            Some((same, source)) if same == id => source,
            _ => last.insert((id, source_of(view, strike))).1,
        };
        out.push(Scope {
            attack: Some(strike.attack),
            class: view.plan.attacks[strike.attack].class,
            moment: Moment { crit: judged.crit[at], ..Moment::of(judged.dice[at]) },
            ..Scope::between(view, source, Side::at(view, block.row(offset)), judged.dice[at])
        });
    }
}

#[inline(always)]
fn source_of<'a>(view: &View<'a>, strike: &Strike) -> Side<'a> {
    match strike.source_row {
        Strike::NO_ROW => Side::kept(view, &strike.by),
        row => Side::kept_at(view, &strike.by, row),
    }
}

/// A value for each of the lanes, in their order.
#[inline(never)]
fn evaluate<'c>(
    stack: &'c mut [[f64; BATCH]; DEEPEST],
    formula: FormulaId,
    scopes: &[Scope],
    lanes: &[u8],
) -> &'c [f64] {
    let rules = scopes[0].rules();
    let def = &rules.0.formulas[formula];
    def.program.run(stack, lanes.len(), |operand, column| {
        // The commonest operands each get a loop in which the compiler knows them.
        let pairs = column.iter_mut().zip(lanes.iter().map(|&at| &scopes[usize::from(at)]));
        match operand {
            Operand::Roll(nth) => {
                pairs.for_each(|(value, scope)| *value = scope.operand(def, Operand::Roll(nth)));
            }
            Operand::Input(Input::Unit(Party::Source, Stat::Attribute(id))) => {
                pairs.for_each(|(value, scope)| *value = scope.source.stats(scope.view).get(id));
            }
            Operand::Input(input) => pairs.for_each(|(value, scope)| *value = scope.read(input)),
        }
    });
    let results = &mut stack[0][..lanes.len()];
    results.iter_mut().for_each(|result| *result = finish(rules, formula, *result));
    results
}

impl Columns {
    /// Rolls again for crits and evasion, where the chance is not the sheet's.
    #[inline(never)]
    pub fn roll(
        &mut self,
        block: &Block,
        judged: &mut Judged,
        scopes: &mut [Scope],
        programs: &Programs,
    ) {
        let (count, table) = (scopes.len(), programs.table());
        if judged.needs.has(Needs::OWN_CRITS) {
            for at in lanes(count, |at| table[judged.program[at]].needs.has(Needs::OWN_CRITS)) {
                let (at, scope) = (usize::from(at), &mut scopes[usize::from(at)]);
                let chance = scope.attacker().get(AttributeId::CRIT_CHANCE);
                scope.moment.crit = judged.dice[at].passes(Purpose::Crit, chance);
                let multiplier = || positive(scope.attacker().get(AttributeId::CRIT_MULTIPLIER));
                judged.own_crit[at] = if scope.moment.crit { multiplier() } else { 1.0 };
                (judged.crit[at], judged.factor[at]) = (scope.moment.crit, judged.own_crit[at]);
            }
        }
        let quirks = block.view.sheets.quirks();
        if let Some(formula) = block.view.model.rules.evasion_formula {
            scopes.iter_mut().for_each(|scope| scope.damage = Some(0.0));
            let chances = evaluate(&mut self.stack, formula, scopes, &lanes(count, |_| true));
            chances.iter().enumerate().for_each(|(at, &chance)| judged.roll_evasion(at, chance));
            scopes.iter_mut().for_each(|scope| scope.damage = None);
        } else if judged.quirks.has(Quirks::EVASION_VARIES) {
            for at in
                lanes(count, |at| quirks[judged.sheet[at].0 as usize].has(Quirks::EVASION_VARIES))
            {
                judged.roll_evasion(at.into(), scopes[usize::from(at)].evasion());
            }
        }
    }

    /// Settles which damage effects of the computed programs happen, and their amounts.
    #[inline(never)]
    pub fn size_effects(
        &mut self,
        (block, candidates): (&Block, &[Candidate]),
        (judged, scopes): (&Judged, &[Scope]),
        programs: &Programs,
        out: &mut Resolved,
    ) {
        let (model, count, table) = (block.view.model, scopes.len(), programs.table());
        let is_computed = |at: usize| table[judged.program[at]].needs.has(Needs::COMPUTED_BLOWS);
        let mut waiting = lanes(count, |at| is_computed(at) & judged.deals_blows(at));
        self.amounts.clear();
        while let Some(attack) = waiting.first().and_then(|&at| scopes[usize::from(at)].attack) {
            let mut alike = waiting.clone();
            alike.retain(|at| scopes[usize::from(*at)].attack == Some(attack));
            waiting.retain(|at| scopes[usize::from(*at)].attack != Some(attack));
            for (nth, id) in (0..).zip(model.attacks[attack].on_hit.ids()) {
                let effect = &model.effects[id];
                let Some(fixed) = effect.own_blow().map(|amount| amount.base) else { continue };
                let mut happening = alike.clone();
                if let Some(when) = effect.when {
                    let mut truths = evaluate(&mut self.stack, when, scopes, &happening).iter();
                    happening.retain(|_| truths.next() != Some(&0.0));
                }
                if effect.chance < 1.0 || effect.chance_formula.is_some() {
                    let chances = effect
                        .chance_formula
                        .map(|it| evaluate(&mut self.stack, it, scopes, &happening));
                    let mut chances = chances.unwrap_or_default().iter().copied();
                    happening.retain(|at| {
                        let chance = chances.next().unwrap_or(effect.chance);
                        judged.dice[usize::from(*at)].passes(Purpose::Effect(nth), chance)
                    });
                }
                let first = nth as usize * count;
                self.amounts.resize(self.amounts.len().max(first + count), None);
                let values =
                    effect.formula.map(|it| evaluate(&mut self.stack, it, scopes, &happening));
                for (place, &at) in happening.iter().enumerate() {
                    self.amounts[first + usize::from(at)] =
                        Some(values.map_or(fixed, |all| all[place]));
                }
                for at in alike.iter().map(|&at| usize::from(at)).filter(|_| block.cx.explaining) {
                    let direct = block.direct(candidates[at], id, &scopes[at]);
                    if let Err(dropped) = try_effect(nth, direct, &scopes[at]) {
                        block.note(&direct, Fate::Dropped(dropped.why), out);
                    }
                }
            }
        }
    }

    /// A computed program's step, with its size for one hit. `first` is that hit's first modified
    /// effect that has happened.
    #[inline(always)]
    pub fn blow(
        &self,
        (at, count): (usize, usize),
        (step, scope): (&BlowStep, &Scope),
        first: &mut Option<u32>,
    ) -> Option<BlowStep> {
        let (model, attack) = (scope.view.model, scope.attack);
        let nth = step.effect.0 - model.attacks[attack?].on_hit.start;
        let amount = self.amounts[nth as usize * count + at]?;
        *first = first.or((step.part != Part::Whole).then_some(nth));
        if matches!(step.part, Part::Added(_)) && *first != Some(nth) {
            return None;
        }
        if step.is_bare {
            return Some(step.of_base(amount, &scope.attacker()));
        }
        Terms { source: scope.attacker(), attack, event: 0.0 }.blow(
            step.effect,
            Some(amount),
            step.part,
        )
    }

    /// Takes each blow that meets armor through the rules' formula, and leaves it nothing else to meet.
    #[inline(never)]
    pub fn armor(
        &mut self,
        formula: FormulaId,
        (scopes, types): (&mut [Scope], &[DamageTypeId; BATCH]),
        blows: &mut BlowBatch,
    ) {
        let rules = &scopes[0].view.model.rules;
        let reaching =
            |blows: &BlowBatch, at| before_armor(rules, blows.protection(at), blows.amount[at]);
        let armored = lanes(scopes.len(), |at| {
            rules.armor_types.contains(types[at]) & (reaching(blows, at) > 0.0)
        });
        for at in armored.iter().map(|&at| usize::from(at)) {
            scopes[at].damage = Some(reaching(blows, at));
        }
        for (&at, &left) in armored.iter().zip(evaluate(&mut self.stack, formula, scopes, &armored))
        {
            let at = usize::from(at);
            let taken =
                mitigate_with(rules, blows.protection(at), blows.amount[at], |_| left).taken;
            blows.set(at, taken, Protection::NONE);
            scopes[at].damage = None;
        }
    }
}

/// Gives each blow the protection that it meets, where that is not the sheet's.
#[inline(never)]
pub fn protect(
    (judged, scopes): (&Judged, &[Scope]),
    (programs, types): (&Programs, &[DamageTypeId; BATCH]),
    blows: &mut BlowBatch,
) {
    let (table, quirks) = (programs.table(), scopes[0].view.sheets.quirks());
    for (at, scope) in scopes.iter().enumerate().take(BATCH) {
        if quirks[judged.sheet[at].0 as usize].has(Quirks::PROTECTION_VARIES)
            | table[judged.program[at]].needs.has(Needs::PENETRATING)
        {
            blows.set(at, blows.amount[at], scope.protection(types[at]));
        }
    }
}

/// The share of its damage that a hit steals, where that is not its sheet's.
pub fn life_steal(judged: &Judged, at: usize, scope: &Scope) -> f64 {
    let is_hit = judged.outcome[at] == Outcome::Hit;
    if is_hit { positive(scope.attacker().get(AttributeId::LIFE_STEAL)) } else { 0.0 }
}

impl Block<'_> {
    /// One effect of a hit.
    pub fn direct(&self, candidate: Candidate, effect: EffectId, scope: &Scope) -> Direct {
        let parties = self.strikes[candidate.strike].parties(candidate.strike, scope.target.id);
        Direct { effect, parties, event: scope.event, moment: scope.moment }
    }
}
