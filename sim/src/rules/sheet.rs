//! A sheet is all that follows from a unit's kind and its buffs in force: attributes, offense,
//! statuses, triggers. It is always worked out from the base values, so a buff that has gone leaves
//! nothing behind, and units with the same buffs share one.

use super::dice::{Odds, Purpose};
use super::formulas::Facts;
use super::modifiers::{at_most, positive};
use super::offense::Offense;
use super::plan::{Rules, TagClass};
use super::sheet_key::SheetKey;
use super::stats::{Attributes, Stats};
use crate::model::{
    ActionId, AttributeId, BuffId, DamageTypeId, Grants, Input, Model, Quantity, Set, Stat,
    StatusId, TriggerId, TriggerOn,
};
use rustc_hash::FxHashSet;

/// The statuses that are used up when they work.
pub const SPENDABLE: [StatusId; 2] = [StatusId::COUNTER, StatusId::UNDYING];

#[derive(Clone, Debug)]
pub struct Sheet {
    /// Stands for the key in the state hash.
    pub digest: u64,
    attributes: Attributes,
    /// The statuses that its modifiers ask about.
    pub watched: Set<StatusId>,
    offense: Vec<Offense>,
    /// The `max` and `regen` of each of its kind's pools, where they follow from the sheet alone.
    pub pools: Vec<[Option<f64>; 2]>,
    pub grants: Grants,
    /// Each once, gear's first.
    pub triggers: Vec<TriggerId>,
    swaps: Vec<(ActionId, ActionId)>,
    /// In order.
    immune: Vec<BuffId>,
}

impl std::ops::Deref for Sheet {
    type Target = Attributes;

    #[inline(always)]
    fn deref(&self) -> &Attributes {
        &self.attributes
    }
}

/// What each hit reads of its target.
#[derive(Clone, Copy, Debug)]
pub struct Defenses {
    pub evasion: Odds,
    /// That of its first hurtbox.
    pub multiplier: f64,
    /// The least that a unit with this sheet may have.
    pub least_poise: f64,
    /// Absent where each unit has its own.
    pub max_health: Option<f64>,
    pub listens: Listens,
    pub has_shield: bool,
    /// One of its pools absorbs.
    pub has_barrier: bool,
    pub has_pulses: bool,
    /// A hit does more to it than the attack says, or sets off a trigger of its own.
    pub reacts_to_hits: bool,
    pub has_reactions: bool,
    /// Two sheets with the same are alike to `act`. Absent where it reads more than the sheet.
    pub stance: Option<u64>,
    pub has_immunities: bool,
}

/// How a target departs from the plainest, as bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks(pub u8);

impl Quirks {
    pub const EVADES: u8 = 1;
    /// Its first hurtbox multiplies damage.
    pub const SCALES: u8 = 2;
    /// A shield or a trigger looks at each blow.
    pub const WATCHES: u8 = 4;
    /// Its evasion, or else its protection, differs from unit to unit or from blow to blow.
    pub const EVASION_VARIES: u8 = 8;
    pub const PROTECTION_VARIES: u8 = 16;

    pub fn of(model: &Model, sheet: &Sheet, defenses: &Defenses) -> Self {
        let Defenses { multiplier, has_shield, has_barrier, listens, .. } = *defenses;
        let resistances = model.damage_types.values().iter().filter_map(|def| def.resistance);
        let mut protecting = resistances.chain([AttributeId::ARMOR, AttributeId::DAMAGE_TAKEN]);
        let all = [
            (sheet.evasion(model) > 0.0, Self::EVADES),
            (multiplier != 1.0, Self::SCALES),
            (has_shield || has_barrier || listens.to_wounds(), Self::WATCHES),
            (sheet.tally(AttributeId::EVASION).is_some(), Self::EVASION_VARIES),
            (protecting.any(|attribute| sheet.tally(attribute).is_some()), Self::PROTECTION_VARIES),
        ];
        Self(all.iter().filter(|it| it.0).map(|it| it.1).sum())
    }

    #[inline(always)]
    pub fn has(self, quirk: u8) -> bool {
        self.0 & quirk != 0
    }
}

/// The kinds of event that some triggers wait for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listens(u16);

impl Listens {
    #[inline(always)]
    pub fn to(self, on: TriggerOn) -> bool {
        self.0 >> on as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn to_wounds(self) -> bool {
        self.to(TriggerOn::Damaged) | self.to(TriggerOn::HealthBelow)
    }
}

/// What stands against one type of damage.
#[derive(Clone, Copy, Debug)]
pub struct Protection {
    /// 0 where armor does not apply.
    pub armor: f64,
    /// 1 − resistance.
    pub unresisted: f64,
    pub damage_taken: f64,
}

impl Protection {
    pub const NONE: Self = Self { armor: 0.0, unresisted: 1.0, damage_taken: 1.0 };

    #[inline(always)]
    pub fn new(
        model: &Model,
        damage_type: DamageTypeId,
        penetration: f64,
        attribute: impl Fn(AttributeId) -> f64,
    ) -> Self {
        let ([least, most], def) = (model.rules.resist_range, &model.damage_types[damage_type]);
        let resistance = def.resistance.map_or(0.0, |id| attribute(id).clamp(least, most));
        let is_armored = model.rules.armor_types.contains(damage_type);
        Self {
            armor: if is_armored { attribute(AttributeId::ARMOR) } else { 0.0 },
            unresisted: positive(1.0 - (resistance - penetration)),
            damage_taken: positive(attribute(AttributeId::DAMAGE_TAKEN)),
        }
    }
}

impl Sheet {
    pub fn new(rules @ (model, plan): Rules, key: SheetKey) -> Self {
        let (mut grants, mut watched) = (Grants::default(), Set::EMPTY);
        let (mut swaps, mut immune, mut triggers) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for traits in key.givers(model).map(|giver| giver.traits()) {
            grants.add(traits.grants);
            swaps.extend(&traits.swaps);
            immune.extend(&traits.immune);
            triggers.extend(traits.triggers.iter().filter(|&&trigger| seen.insert(trigger)));
            let formulas =
                traits.modifiers.iter().filter(|it| !it.is_per_blow).flat_map(|it| it.formulas());
            for input in formulas.flat_map(|formula| model.formulas[formula].program.inputs()) {
                if let Input::Unit(_, Stat::Has(status)) = input {
                    watched |= Set::of(status);
                }
            }
        }
        immune.sort_unstable();
        let attributes = Attributes::new(rules, &key, grants.lasting() | key.statuses());
        let offense = plan.tag_classes.iter().map(|&tags| Offense::new(rules, &attributes, tags));
        let pools = model.units[key.kind].pools.iter().map(|&pool| &model.pools[pool]);
        let known = |quantity| Self::known(rules, &attributes, quantity);
        Self {
            digest: key.digest(),
            offense: offense.collect(),
            pools: pools.map(|def| [def.max, def.regen].map(known)).collect(),
            attributes,
            watched,
            grants,
            triggers,
            swaps,
            immune,
        }
    }

    fn known(rules: Rules, sheet: &Attributes, quantity: Quantity) -> Option<f64> {
        let Some(formula) = quantity.formula else { return Some(quantity.fixed) };
        let def = &rules.0.formulas[formula];
        let is_known = |input| match input {
            Input::Unit(_, Stat::Attribute(attribute)) => !sheet.is_personal(attribute),
            input => !matches!(input, Input::Unit(_, Stat::Has(_))),
        };
        let stats = Stats { rules, sheet, own: &[] };
        (def.is_steady && def.program.inputs().all(is_known))
            .then(|| stats.steady_facts(0.0).value(formula))
    }

    /// Those that it grants, and that nothing uses up.
    pub fn lasting_statuses(&self) -> Set<StatusId> {
        self.grants.lasting()
    }

    /// 0 where it varies, or where a formula gives it.
    fn evasion(&self, model: &Model) -> f64 {
        if self.tally(AttributeId::EVASION).is_some() || model.rules.evasion_formula.is_some() {
            return 0.0;
        }
        at_most(self.shared[AttributeId::EVASION], model.rules.evasion_cap)
    }

    pub fn defenses(&self, model: &Model) -> Defenses {
        let unit = &model.units[self.key.kind];
        let kinds = self.triggers.iter().map(|&trigger| 1 << model.triggers[trigger].on as u32);
        let listens = Listens(kinds.fold(0, |bits, bit| bits | bit));
        let has_shield = self.key.buffs.iter().any(|&(buff, _)| model.buffs[buff].absorb > 0.0);
        let has_reactions = unit.hurtboxes.iter().any(|hurtbox| !hurtbox.reactions.is_empty());
        let shared = |attribute| (!self.is_personal(attribute)).then(|| self.shared[attribute]);
        Defenses {
            evasion: Odds::of(Purpose::Evade, self.evasion(model)),
            multiplier: unit.hurtboxes[0].multiplier,
            least_poise: shared(AttributeId::POISE).unwrap_or(f64::NEG_INFINITY),
            max_health: shared(AttributeId::MAX_HEALTH),
            has_barrier: unit.pools.iter().any(|&pool| !model.pools[pool].absorbs.is_empty()),
            listens,
            has_shield,
            has_pulses: self.key.buffs.iter().any(|&(buff, _)| model.buffs[buff].period.is_some()),
            reacts_to_hits: listens.to(TriggerOn::HitTaken)
                || unit.invulnerable_after_hit > 0
                || has_reactions,
            has_reactions,
            stance: self.stance(),
            has_immunities: !self.immune.is_empty(),
        }
    }

    /// A digest of all that the rules of actions can learn from it.
    fn stance(&self) -> Option<u64> {
        let Self {
            attributes: Attributes { shared, tallies, .. },
            watched,
            grants,
            swaps,
            digest: _,
            offense: _,
            pools: _,
            triggers: _,
            immune: _,
        } = self;
        let Grants { statuses, invulnerable_to, guard_layers } = *grants;
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        hasher.update(bytemuck::cast_slice(shared.values()));
        tallies.iter().for_each(|it| hasher.update(bytemuck::cast_slice(&it.1.sum.numbers())));
        hasher.update(bytemuck::cast_slice(&[statuses.0, invulnerable_to.0, guard_layers.0]));
        swaps.iter().for_each(|swap| hasher.update(bytemuck::cast_slice(&[swap.0.0, swap.1.0])));
        let reads_more = SPENDABLE.iter().any(|&status| statuses.contains(status))
            || !watched.is_empty()
            || tallies.iter().any(|it| it.1.is_derived());
        (!reads_more).then(|| hasher.digest())
    }

    /// For each type of damage, where it does not vary.
    pub fn protection(&self, model: &Model) -> impl Iterator<Item = Protection> {
        model
            .damage_types
            .iter()
            .map(|(id, _)| Protection::new(model, id, 0.0, |it| self.shared[it]))
    }

    #[inline]
    pub fn is_immune(&self, buff: BuffId) -> bool {
        self.immune.binary_search(&buff).is_ok()
    }

    pub fn offense(&self, class: TagClass) -> &Offense {
        &self.offense[class.0]
    }

    /// The action that starts where `action` is asked for.
    pub fn swapped(&self, action: ActionId) -> ActionId {
        self.swaps.iter().rfind(|swap| swap.0 == action).map_or(action, |swap| swap.1)
    }
}

impl Grants {
    fn lasting(self) -> Set<StatusId> {
        self.statuses.without(SPENDABLE.into_iter().collect())
    }

    pub fn add(&mut self, other: Self) {
        self.statuses |= other.statuses;
        self.invulnerable_to |= other.invulnerable_to;
        self.guard_layers |= other.guard_layers;
    }
}
