//! All that a sheet follows from, and the part of it that is one unit's own.

use super::agent::SheetId;
use crate::model::{
    BuffDef, BuffId, FormulaId, Gear, KindId, Model, Modifier, Operation, Set, StatusId, TagId,
    Traits, VariantId,
};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SheetKey {
    pub kind: KindId,
    /// Buffs in force and their stacks: by id, then those whose order matters, last applied last.
    pub buffs: SmallVec<[(BuffId, u32); 6]>,
    pub variant: VariantId,
    /// Absent where it would be blank.
    pub details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Details {
    /// As in [`Individual`].
    pub affixes: u64,
    pub statuses: Set<StatusId>,
    /// Each buff in force whose modifiers read its magnitude, with its stacks and that number's bits.
    /// Sorted; a buff from several sources is there for each.
    pub magnitudes: SmallVec<[(BuffId, (u32, u64)); 1]>,
}

impl Hash for SheetKey {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.kind.0) << 32 | u64::from(self.variant.0));
        for &(buff, stacks) in &self.buffs {
            hasher.write_u64(u64::from(buff.0) << 32 | u64::from(stacks));
        }
        self.details.iter().for_each(|details| details.hash(hasher));
    }
}

/// What sets a unit apart from others of its kind, buffs aside.
#[derive(Clone, Debug)]
pub struct Individual {
    pub variant: VariantId,
    /// A bit for each of the variant's affixes that it drew.
    pub affixes: u64,
    /// The base values of the variant's personal attributes.
    pub values: SmallVec<[f64; 4]>,
    /// Of the statuses that its modifiers read, those that its sheet does not grant for good, as
    /// `act` last saw them.
    pub statuses: Set<StatusId>,
    /// The sheet that it has once it is dead, unless its variant is the plain one.
    pub bare: SheetId,
}

impl Individual {
    pub const PLAIN: Self = Self {
        variant: VariantId::PLAIN,
        affixes: 0,
        values: SmallVec::new_const(),
        statuses: Set::EMPTY,
        bare: SheetId(0),
    };

    pub fn bare_key(&self, kind: KindId) -> SheetKey {
        SheetKey::bare(kind)
            .with(self.variant, Details { affixes: self.affixes, ..Details::default() })
    }

    #[inline]
    pub fn bare_sheet(&self, kind: KindId) -> SheetId {
        if self.variant == VariantId::PLAIN { SheetId::bare(kind) } else { self.bare }
    }
}

impl Default for Individual {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// A modifier that is in force.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub modifier: Modifier,
    pub stacks: u32,
    /// Its buff's.
    pub magnitude: f64,
}

impl Term {
    /// Absent where its `when` fails.
    #[inline]
    pub fn operation(&self, value: impl Fn(FormulaId) -> f64) -> Option<Operation> {
        let Modifier { change, formula, when, .. } = self.modifier;
        let changed = || formula.map_or(change, |formula| change.by(value(formula))).operation();
        when.is_none_or(|when| value(when) != 0.0).then(changed)
    }
}

/// Where some traits come from.
#[derive(Clone, Copy)]
pub enum Giver<'a> {
    Gear(&'a Gear),
    /// With its stacks and its magnitude.
    Buff(&'a BuffDef, u32, f64),
}

impl<'a> Giver<'a> {
    pub fn traits(self) -> &'a Traits {
        match self {
            Self::Gear(gear) => &gear.traits,
            Self::Buff(buff, ..) => &buff.traits,
        }
    }
}

impl SheetKey {
    #[inline(always)]
    pub fn of(kind: KindId, buffs: SmallVec<[(BuffId, u32); 6]>) -> Self {
        Self { kind, buffs, variant: VariantId::PLAIN, details: None }
    }

    pub fn bare(kind: KindId) -> Self {
        Self::of(kind, SmallVec::new())
    }

    pub fn with(self, variant: VariantId, details: Details) -> Self {
        Self {
            variant,
            details: (details != Details::default()).then(|| Box::new(details)),
            ..self
        }
    }

    pub fn stacks(&self, buff: BuffId) -> u32 {
        self.buffs.iter().find(|total| total.0 == buff).map_or(0, |total| total.1)
    }

    pub fn statuses(&self) -> Set<StatusId> {
        self.details.as_ref().map_or(Set::EMPTY, |details| details.statuses)
    }

    /// The unit's own traits, its items, and the affixes that it drew.
    pub fn gear<'a>(&self, model: &'a Model) -> impl Iterator<Item = &'a Gear> + use<'a> {
        let drawn = self.details.as_ref().map_or(0, |details| details.affixes);
        let affixes = model.variants[self.variant].affixes.iter().enumerate();
        let affixes = affixes.filter(move |(nth, _)| drawn >> nth & 1 == 1).map(|it| it.1);
        model.units[self.kind].gear.iter().chain(affixes)
    }

    /// Each source of traits, in the order in which they count.
    pub fn givers<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Giver<'a>> {
        let all = self.details.as_ref().map_or(&[][..], |details| &details.magnitudes);
        let buffs = self.buffs.iter().flat_map(move |&(buff, stacks)| {
            let own =
                &all[all.partition_point(|it| it.0 < buff)..all.partition_point(|it| it.0 <= buff)];
            let holders = own.iter().map(|it| it.1).chain(own.is_empty().then_some((stacks, 0)));
            holders.map(move |(stacks, bits)| {
                Giver::Buff(&model.buffs[buff], stacks, f64::from_bits(bits))
            })
        });
        self.gear(model).map(Giver::Gear).chain(buffs)
    }

    /// The modifiers that count for something with `tags`.
    pub fn terms<'a>(
        &'a self,
        model: &'a Model,
        tags: Set<TagId>,
    ) -> impl Iterator<Item = (Giver<'a>, Term)> {
        self.givers(model).flat_map(move |giver| {
            let (stacks, magnitude) = match giver {
                Giver::Gear(_) => (1, 0.0),
                Giver::Buff(_, stacks, magnitude) => (stacks, magnitude),
            };
            let modifiers = giver.traits().modifiers.iter();
            (modifiers.filter(move |it| it.tags.is_empty() || it.tags.meets(tags)))
                .map(move |&modifier| (giver, Term { modifier, stacks, magnitude }))
        })
    }

    /// Stands for it in the state hash.
    pub fn digest(&self) -> u64 {
        let mut bytes = self.kind.0.to_le_bytes().to_vec();
        for (buff, stacks) in &self.buffs {
            bytes.extend(buff.0.to_le_bytes());
            bytes.extend(stacks.to_le_bytes());
        }
        if self.variant != VariantId::PLAIN || self.details.is_some() {
            let Details { affixes, statuses, magnitudes } =
                self.details.as_deref().cloned().unwrap_or_default();
            let magnitudes =
                magnitudes.iter().flat_map(|it| [it.0.0.into(), it.1.0.into(), it.1.1]);
            let words = [u64::MAX, self.variant.0.into(), affixes, statuses.0].into_iter();
            bytes.extend(words.chain(magnitudes).flat_map(u64::to_le_bytes));
        }
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }
}
