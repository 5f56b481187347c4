//! A unit's attributes: its sheet's, but for those that follow from base values of its own.
//!
//! Units that rolled their attributes still share sheets. For such an attribute the sheet holds the
//! modifiers, summed up, and they are applied to the unit's base value whenever it is read.

use super::dice::Dice;
use super::formulas::Facts;
use super::modifiers::ModifierSum;
use super::plan::Rules;
use super::sheet_key::{SheetKey, Term, personal};
use crate::base::cold_sort;
use crate::model::{
    AttributeId, Change, FormulaId, Input, Model, Operation, Set, Stat, StatusId, Table,
};
use smallvec::SmallVec;

/// `max_health` is held above 0, so that health's share of it is never lost.
const LEAST_MAX_HEALTH: f64 = 1e-9;

/// One blow, as modifiers see it.
pub trait PerBlow {
    /// A formula's value, for a buff of this magnitude.
    fn term(&self, formula: FormulaId, magnitude: f64) -> f64;
}

pub type InBlow<'a> = Option<&'a dyn PerBlow>;

/// The modifiers of one thing, summed as far as a sheet can know.
#[derive(Clone, Debug)]
pub struct Tally {
    pub base: f64,
    /// Where the unit has a base value of its own: which of them.
    pub own_base: Option<usize>,
    pub sum: ModifierSum,
    /// Those that count for one blow, or that read what is the unit's own.
    pub terms: Vec<Term>,
}

impl Tally {
    pub const NONE: Self =
        Self { base: 0.0, own_base: None, sum: ModifierSum::NONE, terms: Vec::new() };

    /// An attribute before any modifier.
    pub fn of(model: &Model, key: &SheetKey, attribute: AttributeId) -> Self {
        let variant = &model.variants[key.variant];
        let given =
            variant.attributes.iter().find(|it| it.0 == attribute && it.1.formula.is_none());
        Self {
            base: given.map_or(model.units[key.kind].attributes[attribute], |it| it.1.fixed),
            own_base: personal(model, key.variant, key.outfit()).position(|own| own == attribute),
            ..Self::NONE
        }
    }

    /// The sheet has all that the term reads already.
    pub fn add(&mut self, term: Term, rules: Rules, sheet: &Attributes) {
        let mut read = term.modifier.formulas().flat_map(|id| rules.0.formulas[id].attributes());
        if term.modifier.is_per_blow || read.any(|attribute| sheet.is_personal(attribute)) {
            return self.terms.push(term);
        }
        let stats = Stats { rules, sheet, own: &[] };
        let Some(operation) = term.operation(|id| stats.steady(id, term.magnitude, &[])) else {
            return;
        };
        let overrides = |operation| matches!(operation, Operation::Override(_));
        if overrides(operation) {
            self.terms.retain(|earlier| !overrides(earlier.modifier.change.operation()));
        }
        self.sum.add(operation, term.stacks);
    }

    pub fn varies(&self) -> bool {
        self.own_base.is_some() || !self.terms.is_empty()
    }

    /// It differs between units that share the sheet.
    pub fn is_personal(&self) -> bool {
        self.own_base.is_some() || self.is_derived()
    }

    #[inline(always)]
    pub fn is_derived(&self) -> bool {
        self.terms.iter().any(|term| !term.modifier.is_per_blow)
    }

    #[inline(always)]
    pub fn base(&self, own: &[f64]) -> f64 {
        self.own_base.and_then(|nth| own.get(nth)).copied().unwrap_or(self.base)
    }
}

/// The attributes of the units that share a sheet, and all else that their modifiers may read.
#[derive(Clone, Debug)]
pub struct Attributes {
    pub key: SheetKey,
    statuses: Set<StatusId>,
    /// Read through [`Stats`], which knows the unit.
    pub(super) shared: Table<AttributeId, f64>,
    /// Those that vary, each after those that it reads, and the place of each among them.
    pub(super) tallies: Vec<(AttributeId, Tally)>,
    places: Table<AttributeId, Option<u16>>,
}

impl Attributes {
    pub fn new(rules @ (model, _): Rules, key: &SheetKey, statuses: Set<StatusId>) -> Self {
        let mut all = Self {
            key: key.clone(),
            statuses,
            shared: model.units[key.kind].attributes.clone(),
            tallies: Vec::new(),
            places: Table::default(),
        };
        let modified =
            key.terms(model, Set::EMPTY).filter_map(|(_, term)| match term.modifier.change {
                Change::Attribute(attribute, _) => Some((attribute, Some(term))),
                _ => None,
            });
        let given = model.variants[key.variant].attributes.iter().map(|entry| (entry.0, None));
        let set = key.outfit().into_iter().flat_map(|outfit| &outfit.attributes);
        let mut entries: Vec<_> = given.chain(set.map(|&id| (id, None))).chain(modified).collect();
        // Stable, since the order of an attribute's modifiers counts.
        cold_sort::by_key(&mut entries, |&(attribute, _)| {
            (model.attribute_ranks[attribute], attribute)
        });
        for own in entries.chunk_by(|a, b| a.0 == b.0) {
            let (attribute, mut tally) = (own[0].0, Tally::of(model, key, own[0].0));
            own.iter().filter_map(|entry| entry.1).for_each(|term| tally.add(term, rules, &all));
            all.shared[attribute] = held(attribute, tally.sum.apply(tally.base));
            if tally.varies() {
                if all.tallies.is_empty() {
                    all.places = all.shared.iter().map(|_| None).collect();
                }
                all.places[attribute] = Some(all.tallies.len() as u16);
                all.tallies.push((attribute, tally));
            }
        }
        all
    }

    #[inline(always)]
    pub(super) fn tally(&self, attribute: AttributeId) -> Option<(usize, &Tally)> {
        let nth = usize::from((*self.places.values().get(usize::from(attribute.0))?)?);
        Some((nth, &self.tallies[nth].1))
    }

    /// Some attribute differs from unit to unit or from blow to blow.
    #[inline(always)]
    pub fn varies(&self) -> bool {
        !self.tallies.is_empty()
    }

    /// It differs between the units that share the sheet.
    pub fn is_personal(&self, attribute: AttributeId) -> bool {
        self.tally(attribute).is_some_and(|(_, tally)| tally.is_personal())
    }
}

#[derive(Clone, Copy)]
pub struct Stats<'a> {
    pub rules: Rules<'a>,
    pub sheet: &'a Attributes,
    /// The base values of the unit's own.
    pub own: &'a [f64],
}

impl Stats<'_> {
    #[inline(always)]
    pub fn get(&self, attribute: AttributeId) -> f64 {
        if self.own.is_empty() {
            self.sheet.shared[attribute]
        } else {
            self.in_blow(attribute, None)
        }
    }

    #[inline]
    pub fn max_health(&self) -> f64 {
        self.get(AttributeId::MAX_HEALTH)
    }

    /// With the modifiers that count for one blow, if there is one.
    #[inline(always)]
    pub fn in_blow(&self, attribute: AttributeId, blow: InBlow) -> f64 {
        match self.sheet.tally(attribute) {
            Some((_, tally)) => held(attribute, self.total(tally, blow)),
            None => self.sheet.shared[attribute],
        }
    }

    #[inline(always)]
    pub fn total(&self, tally: &Tally, blow: InBlow) -> f64 {
        self.apply(tally, tally.base(self.own), blow)
    }

    #[inline(always)]
    pub fn apply(&self, tally: &Tally, base: f64, blow: InBlow) -> f64 {
        if tally.terms.is_empty() {
            tally.sum.apply(base)
        } else {
            self.sum(tally, blow).apply(base)
        }
    }

    /// Each attribute is worked out once, so that no web of them takes long.
    #[inline(never)]
    pub fn sum(&self, tally: &Tally, blow: InBlow) -> ModifierSum {
        let mut known: SmallVec<[f64; 16]> = SmallVec::new();
        if tally.is_derived() {
            let earlier = self.sheet.tallies.iter().take_while(|it| !std::ptr::eq(&it.1, tally));
            for (attribute, tally) in earlier {
                let value = self.sum_with(tally, &known, None).apply(tally.base(self.own));
                known.push(held(*attribute, value));
            }
        }
        self.sum_with(tally, &known, blow)
    }

    fn sum_with(&self, tally: &Tally, known: &[f64], blow: InBlow) -> ModifierSum {
        let mut sum = tally.sum;
        for term in &tally.terms {
            let operation = match term.modifier.is_per_blow {
                true => blow.and_then(|blow| term.operation(|id| blow.term(id, term.magnitude))),
                false => term.operation(|id| self.steady(id, term.magnitude, known)),
            };
            operation.inspect(|&operation| sum.add(operation, term.stacks));
        }
        sum
    }

    /// `known` are the values of the sheet's first tallies.
    fn steady(&self, formula: FormulaId, magnitude: f64, known: &[f64]) -> f64 {
        Steady { stats: *self, magnitude, known }.value(formula)
    }

    /// As a modifier that is part of an attribute sees the unit.
    pub fn steady_facts(&self, magnitude: f64) -> impl Facts {
        Steady { stats: *self, magnitude, known: &[] }
    }

    /// What follows from the sheet; health and pools are 0.
    #[inline]
    pub fn read(&self, stat: Stat) -> f64 {
        match stat {
            Stat::Attribute(attribute) => self.get(attribute),
            Stat::Stacks(buff) => self.sheet.key.stacks(buff).into(),
            Stat::Has(status) => self.sheet.statuses.contains(status).into(),
            Stat::Is(tag) => self.rules.0.units[self.sheet.key.kind].tags.contains(tag).into(),
            Stat::Health | Stat::Pool(_) => 0.0,
        }
    }
}

#[inline(always)]
pub fn held(attribute: AttributeId, value: f64) -> f64 {
    if attribute == AttributeId::MAX_HEALTH { value.max(LEAST_MAX_HEALTH) } else { value }
}

struct Steady<'a> {
    stats: Stats<'a>,
    magnitude: f64,
    known: &'a [f64],
}

impl Facts for Steady<'_> {
    fn rules(&self) -> Rules<'_> {
        self.stats.rules
    }

    fn read(&self, input: Input) -> f64 {
        let Input::Unit(_, stat) = input else { return self.magnitude };
        let Stat::Attribute(attribute) = stat else { return self.stats.read(stat) };
        let known = self.stats.sheet.tally(attribute).and_then(|(nth, _)| self.known.get(nth));
        known.copied().unwrap_or_else(|| self.stats.get(attribute))
    }

    fn dice(&self) -> Dice {
        unreachable!("a formula that rolls is not steady")
    }
}
