//! Which rises fail the gate: by the budgets, and where there is none by the usual tolerances.

use super::budgets::{Budget, Ceiling};
use super::rise::{Rise, mean};
use super::workload::{Payer, Quantity, Span, Workload};
use crate::commands::gate::report::Verdict;
use crate::timing::content::keys_of;
use fracas_sim::Content;
use std::collections::BTreeSet;

// In percent. A rebalance moves a fight's work too, and has to pass; docs/content-gate.md has the rates.
const FIGHT_TOLERANCE: f64 = 25.0;
const WORST_TICK_TOLERANCE: f64 = 50.0;
const DEFINITION_TOLERANCE: f64 = 30.0;
/// Of the base's whole effort. A definition that adds less is no one's concern.
const LEAST_ADDED: f64 = 0.5;
/// The same for a definition that did nothing in the base.
const LEAST_NEW: f64 = 5.0;

/// A figure that went past what it is allowed.
pub struct Excess<'a> {
    /// `Pass` where the seeds' spread could explain it.
    pub verdict: Verdict,
    pub payer: Payer,
    pub span: Span,
    pub quantity: Quantity,
    pub rise: Rise,
    pub budget: Option<&'a Budget>,
}

pub struct Comparison<'a> {
    /// Absent for a new scenario, which only has to keep to amounts.
    pub base: Option<&'a Workload>,
    pub head: &'a Workload,
    pub budgets: &'a [&'a Budget],
}

impl<'a> Comparison<'a> {
    pub fn definitions(&self) -> BTreeSet<&'a Content> {
        self.base.into_iter().chain([self.head]).flat_map(Workload::definitions).collect()
    }

    pub fn rise(&self, payer: &Payer, span: Span, quantity: Quantity) -> Rise {
        let head = self.head.sample(payer, span, quantity);
        match self.base {
            Some(base) => Rise::between(&base.sample(payer, span, quantity), &head),
            None => Rise { base: 0.0, head: mean(&head), is_clear: false },
        }
    }

    pub fn excesses(&self) -> Vec<Excess<'a>> {
        let mut excesses = Vec::new();
        for payer in self.definitions().into_iter().cloned().map(Some).chain([None]) {
            let keys = payer.as_ref().map(keys_of).unwrap_or_default();
            for span in [Span::MeanTick, Span::WorstTick] {
                let own = self.budgets.iter().filter(|it| it.span == span && it.definition == keys);
                let own = Vec::from_iter(own);
                excesses.extend(own.iter().filter_map(|budget| self.over(&payer, budget)));
                if own.is_empty() && self.base.is_some() {
                    excesses.extend(self.above_the_usual(&payer, span));
                }
            }
        }
        excesses
    }

    fn over(&self, payer: &Payer, budget: &'a Budget) -> Option<Excess<'a>> {
        let Budget { span, quantity, .. } = *budget;
        let rise = self.rise(payer, span, quantity);
        let is_sure = match budget.ceiling {
            Ceiling::Amount(most) => (rise.head > most).then_some(true),
            Ceiling::Percent(most) => {
                self.base.filter(|_| rise.exceeds(most)).map(|_| rise.is_clear)
            }
        }?;
        let verdict = if is_sure { Verdict::OverBudget } else { Verdict::Pass };
        Some(Excess { verdict, payer: payer.clone(), span, quantity, rise, budget: Some(budget) })
    }

    fn above_the_usual(&self, payer: &Payer, span: Span) -> Option<Excess<'a>> {
        let whole = |tolerance| {
            let rise = self.rise(payer, span, Quantity::EFFORT);
            rise.exceeds(tolerance).then_some((Quantity::EFFORT, rise.is_clear))
        };
        let (quantity, fails) = match (payer, span) {
            (None, Span::MeanTick) => whole(FIGHT_TOLERANCE),
            (None, Span::WorstTick) => whole(WORST_TICK_TOLERANCE),
            (Some(_), Span::MeanTick) => self.of_a_definition(payer),
            (Some(_), Span::WorstTick) => None,
        }?;
        let verdict = if fails { Verdict::MoreWork } else { Verdict::Pass };
        let rise = self.rise(payer, span, quantity);
        Some(Excess { verdict, payer: payer.clone(), span, quantity, rise, budget: None })
    }

    /// The count to name, and whether it fails. Each count is judged apart, since a shot that flies
    /// three times as often may find no more to hit.
    fn of_a_definition(&self, payer: &Payer) -> Option<(Quantity, bool)> {
        let rise = |payer, quantity| self.rise(payer, Span::MeanTick, quantity);
        let (fight, own) = (rise(&None, Quantity::EFFORT), rise(payer, Quantity::EFFORT));
        let matters = |added: f64, percent: f64| 100.0 * added > percent * fight.base;
        if own.base == 0.0 {
            // Work that a renamed definition took with it leaves the whole as it was.
            let adds = own.is_clear && fight.is_clear && matters(fight.added(), LEAST_NEW);
            return matters(own.head, LEAST_NEW).then_some((Quantity::EFFORT, adds));
        }
        let risen = Quantity::counts().map(|count| (count, rise(payer, count)));
        let risen = Vec::from_iter(risen.filter(|(_, rise)| rise.exceeds(DEFINITION_TOLERANCE)));
        [true, false].into_iter().find_map(|clearly| {
            let counted = || risen.iter().filter(move |(_, rise)| rise.is_clear || !clearly);
            let added = counted().map(|(count, rise)| count.weight() * rise.added()).sum();
            let (first, _) = counted().next().filter(|_| matters(added, LEAST_ADDED))?;
            Some((*first, clearly))
        })
    }
}
