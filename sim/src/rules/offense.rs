//! What a sheet's modifiers do to the blows of attacks and pulses with certain tags.

use super::modifiers::{ModifierSum, at_most, positive};
use super::plan::Rules;
use super::stats::{Attributes, InBlow, Stats, Tally};
use crate::model::{AttackId, AttributeId, Change, DamageTypeId, Set, Table, TagId};
use smallvec::SmallVec;

/// Its plain fields leave out what differs from unit to unit or from blow to blow.
#[derive(Clone, Debug)]
pub struct Offense {
    /// Those of [`AttributeId::OFFENSE`].
    attributes: [f64; 5],
    pub damage: Table<DamageTypeId, ModifierSum>,
    pub added: Vec<(DamageTypeId, f64)>,
    pub conversions: Vec<Conversion>,
    tallies: Option<Box<Tallies>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub from: DamageTypeId,
    pub into: DamageTypeId,
    pub fraction: f64,
    pub keep: bool,
}

#[derive(Clone, Debug)]
struct Tallies {
    attributes: [Tally; 5],
    damage: Table<DamageTypeId, Tally>,
    penetration: Vec<(DamageTypeId, Tally)>,
    added: Vec<(DamageTypeId, Tally)>,
    conversions: Vec<((DamageTypeId, DamageTypeId, bool), Tally)>,
}

impl Tallies {
    fn new(rules @ (model, _): Rules, sheet: &Attributes, tags: Set<TagId>) -> Self {
        fn of<K: PartialEq>(list: &mut Vec<(K, Tally)>, key: K) -> &mut Tally {
            let at = list.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
                list.push((key, Tally::NONE));
                list.len() - 1
            });
            &mut list[at].1
        }
        let mut all = Self {
            attributes: AttributeId::OFFENSE
                .map(|attribute| Tally::of(model, &sheet.key, attribute)),
            damage: model.damage_types.iter().map(|_| Tally::NONE).collect(),
            penetration: Vec::new(),
            added: Vec::new(),
            conversions: Vec::new(),
        };
        for (_, term) in sheet.key.terms(model, tags) {
            let add = |tally: &mut Tally| tally.add(term, rules, sheet);
            match term.modifier.change {
                Change::Attribute(id, _) => {
                    place(id).into_iter().for_each(|nth| add(&mut all.attributes[nth]))
                }
                Change::Damage(Some(only), _) => add(&mut all.damage[only]),
                Change::Damage(None, _) => {
                    model.damage_types.iter().for_each(|(id, _)| add(&mut all.damage[id]));
                }
                Change::Add { damage_type, .. } => add(of(&mut all.added, damage_type)),
                Change::Penetrate { damage_type, .. } => add(of(&mut all.penetration, damage_type)),
                Change::Convert { from, into, keep, .. } => {
                    add(of(&mut all.conversions, (from, into, keep)));
                }
            }
        }
        all
    }

    fn damage_varies(&self) -> bool {
        let listed =
            self.added.iter().map(|it| &it.1).chain(self.conversions.iter().map(|it| &it.1));
        self.damage.values().iter().chain(listed).any(Tally::varies)
    }

    fn are_needed(&self) -> bool {
        self.damage_varies()
            || self.attributes.iter().any(Tally::varies)
            || !self.penetration.is_empty()
    }
}

#[inline(always)]
fn place(attribute: AttributeId) -> Option<usize> {
    AttributeId::OFFENSE.iter().position(|&own| own == attribute)
}

impl Offense {
    pub fn new(rules: Rules, sheet: &Attributes, tags: Set<TagId>) -> Self {
        let mut tallies = Tallies::new(rules, sheet, tags);
        // What a failed `when` leaves is no blow.
        tallies.added.retain(|(_, tally)| tally.sum.has_flat || tally.varies());
        let conversion = |&((from, into, keep), ref tally): &(_, Tally)| Conversion {
            from,
            into,
            keep,
            fraction: tally.sum.flat,
        };
        Self {
            attributes: tallies.attributes.each_ref().map(|tally| tally.sum.apply(tally.base)),
            damage: tallies.damage.values().iter().map(|tally| tally.sum).collect(),
            added: tallies.added.iter().map(|it| (it.0, it.1.sum.flat)).collect(),
            conversions: tallies.conversions.iter().map(conversion).collect(),
            tallies: tallies.are_needed().then(|| Box::new(tallies)),
        }
    }

    /// Its damage differs from unit to unit or from blow to blow.
    pub fn varies(&self) -> bool {
        self.tallies.as_ref().is_some_and(|all| all.damage_varies())
    }

    pub fn penetrates(&self) -> bool {
        self.tallies.as_ref().is_some_and(|all| !all.penetration.is_empty())
    }

    /// One of [`AttributeId::OFFENSE`], where it is the same for every unit and blow.
    #[inline(always)]
    pub fn fixed(&self, attribute: AttributeId) -> Option<f64> {
        let nth = place(attribute)?;
        let varies = self.tallies.as_ref().is_some_and(|all| all.attributes[nth].varies());
        (!varies).then(|| self.attributes[nth])
    }
}

/// What multiplies the lengths of attack boxes.
pub fn size(area: f64) -> f32 {
    at_most(positive(area).sqrt(), 1e6) as f32
}

/// An offense as one unit has it, in one blow or apart from any.
#[derive(Clone, Copy)]
pub struct Attacker<'a> {
    pub stats: Stats<'a>,
    pub offense: &'a Offense,
    pub blow: InBlow<'a>,
}

impl Attacker<'_> {
    /// One of [`AttributeId::OFFENSE`].
    #[inline(always)]
    pub fn get(&self, attribute: AttributeId) -> f64 {
        let nth = place(attribute).expect("it is an attribute of offense");
        match &self.offense.tallies {
            Some(all) => self.stats.total(&all.attributes[nth], self.blow),
            None => self.offense.attributes[nth],
        }
    }

    pub fn level(&self, attack: Option<AttackId>) -> f64 {
        let levels = &self.stats.rules.0.units[self.stats.sheet.key.kind].skill_levels;
        let level = levels.iter().find(|entry| Some(entry.0) == attack).map_or(1, |entry| entry.1);
        f64::from(level) + self.get(AttributeId::BONUS_LEVELS)
    }

    #[inline(always)]
    pub fn modify(&self, damage_type: DamageTypeId, base: f64) -> f64 {
        match &self.offense.tallies {
            Some(all) => self.stats.apply(&all.damage[damage_type], base, self.blow),
            None => self.offense.damage[damage_type].apply(base),
        }
    }

    /// The nth of its added damages. Absent where no modifier behind it counts.
    pub fn added(&self, nth: usize) -> Option<f64> {
        let Some(all) = &self.offense.tallies else { return Some(self.offense.added[nth].1) };
        let sum = self.stats.sum(&all.added[nth].1, self.blow);
        sum.has_flat.then_some(sum.flat)
    }

    pub fn conversions(&self) -> SmallVec<[Conversion; 4]> {
        let mut conversions = SmallVec::<[Conversion; 4]>::from_slice(&self.offense.conversions);
        let tallies = self.offense.tallies.iter().flat_map(|all| &all.conversions);
        for (conversion, (_, tally)) in conversions.iter_mut().zip(tallies) {
            conversion.fraction = self.stats.sum(tally, self.blow).flat;
        }
        conversions
    }

    #[inline(always)]
    pub fn penetration(&self, damage_type: DamageTypeId) -> f64 {
        let mut all = self.offense.tallies.iter().flat_map(|all| &all.penetration);
        all.find(|it| it.0 == damage_type).map_or(0.0, |it| self.stats.total(&it.1, self.blow))
    }
}
