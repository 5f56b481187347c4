//! A sheet is all that follows from a unit's kind and its buffs in force: attributes, offense,
//! statuses, triggers. It is always worked out from the base values, so a buff that has gone leaves
//! nothing behind, and units with the same buffs share one.

use super::dice::{Odds, Purpose};
use super::modifiers::{ModifierSum, at_most, positive};
use super::plan::{Rules, TagClass};
use crate::model::{
    ActionId, AttributeId, BuffDef, BuffId, Change, DamageTypeId, Gear, Grants, KindId, Model,
    Modifier, Set, StatusId, Table, TagId, Traits, TriggerId, TriggerOn,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// The statuses that are used up when they work.
pub const SPENDABLE: [StatusId; 2] = [StatusId::COUNTER, StatusId::UNDYING];

/// `max_health` is held above 0, so that health's share of it is never lost.
const LEAST_MAX_HEALTH: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SheetKey {
    pub kind: KindId,
    /// Buffs in force and their stacks: by id, then those whose order matters, last applied last.
    pub buffs: SmallVec<[(BuffId, u32); 6]>,
}

/// Where some traits come from.
#[derive(Clone, Copy)]
pub enum Giver<'a> {
    Gear(&'a Gear),
    Buff(&'a BuffDef),
}

impl SheetKey {
    pub fn bare(kind: KindId) -> Self {
        Self { kind, buffs: SmallVec::new() }
    }

    /// Each source of traits with its stacks, in the order in which they count.
    pub fn givers<'a>(
        &'a self,
        model: &'a Model,
    ) -> impl Iterator<Item = (Giver<'a>, &'a Traits, u32)> {
        let gear = model.units[self.kind].gear.iter();
        gear.map(|gear| (Giver::Gear(gear), &gear.traits, 1)).chain(self.buffs.iter().map(
            |&(buff, stacks)| (Giver::Buff(&model.buffs[buff]), &model.buffs[buff].traits, stacks),
        ))
    }

    /// The modifiers that count for something with `tags`.
    pub fn modifiers<'a>(
        &'a self,
        model: &'a Model,
        tags: Set<TagId>,
    ) -> impl Iterator<Item = (Giver<'a>, &'a Modifier, u32)> {
        self.givers(model).flat_map(move |(giver, traits, stacks)| {
            let counts = move |m: &&Modifier| m.tags.is_empty() || m.tags.meets(tags);
            traits.modifiers.iter().filter(counts).map(move |modifier| (giver, modifier, stacks))
        })
    }

    fn attributes(&self, model: &Model, tags: Set<TagId>) -> Table<AttributeId, f64> {
        let base = &model.units[self.kind].attributes;
        let mut sums: Table<AttributeId, _> = base.iter().map(|_| ModifierSum::NONE).collect();
        for (_, modifier, stacks) in self.modifiers(model, tags) {
            if let Change::Attribute(attribute, operation) = modifier.change {
                sums[attribute].add(operation, stacks);
            }
        }
        let mut values: Table<_, _> = base.iter().map(|(id, &b)| sums[id].apply(b)).collect();
        values[AttributeId::MAX_HEALTH] = values[AttributeId::MAX_HEALTH].max(LEAST_MAX_HEALTH);
        values
    }
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub key: SheetKey,
    /// Stands for the key in the state hash.
    pub digest: u64,
    pub attributes: Table<AttributeId, f64>,
    pub evasion: f64,
    offense: Vec<Offense>,
    pub grants: Grants,
    /// Each once, gear's first.
    pub triggers: Vec<TriggerId>,
    swaps: Vec<(ActionId, ActionId)>,
    /// In order.
    immune: Vec<BuffId>,
}

/// What each hit reads of its target.
#[derive(Clone, Copy, Debug)]
pub struct Defenses {
    pub evasion: Odds,
    /// That of its first hurtbox.
    pub multiplier: f64,
    pub poise: f64,
    pub max_health: f64,
    pub listens: Listens,
    pub has_shield: bool,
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

    pub fn of(sheet: &Sheet, &Defenses { multiplier, has_shield, listens, .. }: &Defenses) -> Self {
        let all = [
            (sheet.evasion > 0.0, Self::EVADES),
            (multiplier != 1.0, Self::SCALES),
            (has_shield || listens.to_wounds(), Self::WATCHES),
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

#[derive(Clone, Debug)]
pub struct Offense {
    pub crit_chance: f64,
    pub crit_multiplier: f64,
    pub life_steal: f64,
    /// Multiplies the lengths of attack boxes.
    pub size: f32,
    pub bonus_levels: f64,
    pub damage: Table<DamageTypeId, ModifierSum>,
    pub added: Vec<(DamageTypeId, f64)>,
    pub conversions: Vec<Conversion>,
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub from: DamageTypeId,
    pub into: DamageTypeId,
    pub fraction: f64,
    pub keep: bool,
}

impl Sheet {
    pub fn new((model, plan): Rules, key: SheetKey) -> Self {
        let attributes = key.attributes(model, Set::EMPTY);
        let mut sheet = Self {
            digest: digest(&key),
            evasion: at_most(attributes[AttributeId::EVASION], model.rules.evasion_cap),
            offense: plan.tag_classes.iter().map(|&tags| Offense::new(model, &key, tags)).collect(),
            grants: Grants::default(),
            triggers: Vec::new(),
            swaps: Vec::new(),
            immune: Vec::new(),
            attributes,
            key: key.clone(),
        };
        let mut seen = FxHashSet::default();
        for (_, traits, _) in key.givers(model) {
            sheet.grants.add(traits.grants);
            sheet.swaps.extend(&traits.swaps);
            sheet.immune.extend(&traits.immune);
            sheet.triggers.extend(traits.triggers.iter().filter(|&&trigger| seen.insert(trigger)));
        }
        sheet.immune.sort_unstable();
        sheet
    }

    pub fn defenses(&self, model: &Model) -> Defenses {
        let unit = &model.units[self.key.kind];
        let kinds = self.triggers.iter().map(|&trigger| 1 << model.triggers[trigger].on as u32);
        let listens = Listens(kinds.fold(0, |bits, bit| bits | bit));
        let has_shield = self.key.buffs.iter().any(|&(buff, _)| model.buffs[buff].absorb > 0.0);
        let has_reactions = unit.hurtboxes.iter().any(|hurtbox| !hurtbox.reactions.is_empty());
        Defenses {
            evasion: Odds::of(Purpose::Evade, self.evasion),
            multiplier: unit.hurtboxes[0].multiplier,
            poise: self.attributes[AttributeId::POISE],
            max_health: self.max_health(),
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
            attributes,
            grants,
            swaps,
            key: _,
            digest: _,
            evasion: _,
            offense: _,
            triggers: _,
            immune: _,
        } = self;
        let Grants { statuses, invulnerable_to, guard_layers } = *grants;
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        hasher.update(bytemuck::cast_slice(attributes.values()));
        hasher.update(bytemuck::cast_slice(&[statuses.0, invulnerable_to.0, guard_layers.0]));
        swaps.iter().for_each(|swap| hasher.update(bytemuck::cast_slice(&[swap.0.0, swap.1.0])));
        SPENDABLE.iter().all(|&status| !statuses.contains(status)).then(|| hasher.digest())
    }

    /// For each type of damage.
    pub fn protection(&self, model: &Model) -> impl Iterator<Item = Protection> {
        let [least, most] = model.rules.resist_range;
        model.damage_types.iter().map(move |(id, def)| {
            let armored = id != DamageTypeId::TRUE && model.rules.armor_types.contains(id);
            let resistance = def.resistance.map_or(0.0, |r| self.attributes[r].clamp(least, most));
            Protection {
                armor: if armored { self.attributes[AttributeId::ARMOR] } else { 0.0 },
                unresisted: positive(1.0 - resistance),
                damage_taken: positive(self.attributes[AttributeId::DAMAGE_TAKEN]),
            }
        })
    }

    #[inline]
    pub fn is_immune(&self, buff: BuffId) -> bool {
        self.immune.binary_search(&buff).is_ok()
    }

    pub fn max_health(&self) -> f64 {
        self.attributes[AttributeId::MAX_HEALTH]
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
    pub fn add(&mut self, other: Self) {
        self.statuses |= other.statuses;
        self.invulnerable_to |= other.invulnerable_to;
        self.guard_layers |= other.guard_layers;
    }
}

fn digest(key: &SheetKey) -> u64 {
    let mut bytes = key.kind.0.to_le_bytes().to_vec();
    for (buff, stacks) in &key.buffs {
        bytes.extend(buff.0.to_le_bytes());
        bytes.extend(stacks.to_le_bytes());
    }
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

impl Offense {
    fn new(model: &Model, key: &SheetKey, tags: Set<TagId>) -> Self {
        let attributes = key.attributes(model, tags);
        let mut offense = Self {
            crit_chance: attributes[AttributeId::CRIT_CHANCE],
            crit_multiplier: positive(attributes[AttributeId::CRIT_MULTIPLIER]),
            life_steal: attributes[AttributeId::LIFE_STEAL],
            size: at_most(positive(attributes[AttributeId::AREA]).sqrt(), 1e6) as f32,
            bonus_levels: attributes[AttributeId::BONUS_LEVELS],
            damage: model.damage_types.iter().map(|_| ModifierSum::NONE).collect(),
            added: Vec::new(),
            conversions: Vec::new(),
        };
        for (_, modifier, stacks) in key.modifiers(model, tags) {
            offense.add(model, modifier.change, stacks);
        }
        offense
    }

    fn add(&mut self, model: &Model, change: Change, stacks: u32) {
        let times = f64::from(stacks);
        match change {
            Change::Attribute(..) => {}
            Change::Damage(Some(only), operation) => self.damage[only].add(operation, stacks),
            Change::Damage(None, operation) => {
                model
                    .damage_types
                    .iter()
                    .for_each(|(id, _)| self.damage[id].add(operation, stacks));
            }
            Change::Add { damage_type, amount } => {
                match self.added.iter_mut().find(|added| added.0 == damage_type) {
                    Some(added) => added.1 += amount * times,
                    None => self.added.push((damage_type, amount * times)),
                }
            }
            Change::Convert { from, into, fraction, keep } => {
                let same = |c: &&mut Conversion| (c.from, c.into, c.keep) == (from, into, keep);
                let fraction = fraction * times;
                match self.conversions.iter_mut().find(same) {
                    Some(conversion) => conversion.fraction += fraction,
                    None => self.conversions.push(Conversion { from, into, fraction, keep }),
                }
            }
        }
    }
}
