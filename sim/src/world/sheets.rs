//! The sheets in use, each worked out once.

use crate::model::{AttributeId, BuffId, DamageTypeId};
use crate::rules::agent::SheetId;
use crate::rules::offense::size;
use crate::rules::plan::{Rules, TagClass};
use crate::rules::sheet::{Defenses, Protection, Quirks, Sheet};
use crate::rules::sheet_key::SheetKey;
use rustc_hash::FxHashMap;
use std::ops::Index;

/// Below this many sheets, none is ever dropped.
const ROOMY: usize = 4096;

#[derive(Default)]
pub struct Sheets {
    /// Begins with each kind's sheet without buffs.
    list: Vec<Sheet>,
    /// What each hit reads of its target's sheet, side by side: by sheet, and by sheet and type.
    defenses: Vec<Defenses>,
    quirks: Vec<Quirks>,
    protection: Vec<Protection>,
    damage_types: usize,
    /// What each instance reads of its source's, by sheet and class: `size` and `life_steal`.
    reach: Vec<(f32, f64)>,
    classes: usize,
    known: FxHashMap<SheetKey, SheetId>,
    free: Vec<SheetId>,
    crowded_at: usize,
}

impl Sheets {
    /// These stand for a `size` and a `life_steal` that do not follow from the sheet alone.
    pub const OWN_SIZE: f32 = -1.0;
    pub const OWN_LIFE_STEAL: f64 = f64::INFINITY;

    pub fn new(rules @ (model, plan): Rules) -> Self {
        let (crowded_at, damage_types) = (model.units.len() + ROOMY, model.damage_types.len());
        let mut sheets =
            Self { crowded_at, damage_types, classes: plan.tag_classes.len(), ..Self::default() };
        for (kind, _) in model.units.iter() {
            sheets.intern(rules, SheetKey::bare(kind));
        }
        sheets
    }

    #[inline]
    pub fn find(&self, key: &SheetKey) -> Option<SheetId> {
        self.known.get(key).copied()
    }

    pub fn intern(&mut self, rules @ (model, _): Rules, key: SheetKey) -> SheetId {
        if let Some(id) = self.find(&key) {
            return id;
        }
        let sheet = Sheet::new(rules, key.clone());
        let id = self.free.pop().unwrap_or(SheetId(self.list.len() as u32));
        let at = id.0 as usize;
        for (nth, protection) in sheet.protection(model).enumerate() {
            put(&mut self.protection, at * self.damage_types + nth, protection);
        }
        for class in 0..self.classes {
            let offense = sheet.offense(TagClass(class));
            let size = offense.fixed(AttributeId::AREA).map_or(Self::OWN_SIZE, size);
            let life_steal = offense.fixed(AttributeId::LIFE_STEAL).unwrap_or(Self::OWN_LIFE_STEAL);
            put(&mut self.reach, at * self.classes + class, (size, life_steal));
        }
        put(&mut self.defenses, at, sheet.defenses(model));
        put(&mut self.quirks, at, Quirks::of(model, &sheet, &self.defenses[at]));
        put(&mut self.list, at, sheet);
        self.known.insert(key, id);
        id
    }

    #[inline(always)]
    pub fn defenses(&self, id: SheetId) -> &Defenses {
        &self.defenses[id.0 as usize]
    }

    #[inline(always)]
    pub fn size_and_life_steal(&self, id: SheetId, class: TagClass) -> (f32, f64) {
        self.reach[id.0 as usize * self.classes + class.0]
    }

    #[inline(always)]
    pub fn is_immune(&self, id: SheetId, buff: BuffId) -> bool {
        self.defenses(id).has_immunities && self[id].is_immune(buff)
    }

    /// By id.
    #[inline(always)]
    pub fn all_defenses(&self) -> &[Defenses] {
        &self.defenses
    }

    /// By id.
    #[inline(always)]
    pub fn quirks(&self) -> &[Quirks] {
        &self.quirks
    }

    #[inline(always)]
    pub fn protection(&self) -> Protections<'_> {
        Protections { all: &self.protection, damage_types: self.damage_types }
    }

    /// One more than the highest id.
    pub fn capacity(&self) -> usize {
        self.list.len()
    }

    /// By id: what stands for each sheet in the state hash.
    pub fn digests(&self) -> Vec<u64> {
        self.list.iter().map(|sheet| sheet.digest).collect()
    }

    pub fn is_crowded(&self) -> bool {
        self.known.len() > self.crowded_at
    }

    /// Frees each sheet with buffs that is not marked in `used`.
    pub fn keep_only(&mut self, used: &[bool]) {
        self.known.retain(|key, id| {
            let stays = used[id.0 as usize] || key.buffs.is_empty();
            if !stays {
                self.free.push(*id);
            }
            stays
        });
        self.crowded_at = 2 * self.known.len() + ROOMY;
    }
}

#[derive(Clone, Copy)]
pub struct Protections<'a> {
    all: &'a [Protection],
    damage_types: usize,
}

impl Protections<'_> {
    #[inline(always)]
    pub fn of(self, id: SheetId, against: DamageTypeId) -> Protection {
        self.all[id.0 as usize * self.damage_types + usize::from(against.0)]
    }
}

/// `at` is a place in the list, or its end.
fn put<T>(list: &mut Vec<T>, at: usize, value: T) {
    match list.get_mut(at) {
        Some(unused) => *unused = value,
        None => list.push(value),
    }
}

impl Clone for Sheets {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Only within one scenario, where equal keys mean equal sheets.
    fn clone_from(&mut self, source: &Self) {
        self.list.truncate(source.list.len());
        let (shared, new) = source.list.split_at(self.list.len());
        for (sheet, wanted) in self.list.iter_mut().zip(shared) {
            if sheet.key != wanted.key {
                *sheet = wanted.clone();
            }
        }
        self.list.extend_from_slice(new);
        self.known.clone_from(&source.known);
        self.free.clone_from(&source.free);
        self.defenses.clone_from(&source.defenses);
        self.reach.clone_from(&source.reach);
        self.classes = source.classes;
        self.quirks.clone_from(&source.quirks);
        self.protection.clone_from(&source.protection);
        (self.crowded_at, self.damage_types) = (source.crowded_at, source.damage_types);
    }
}

impl Index<SheetId> for Sheets {
    type Output = Sheet;

    #[inline(always)]
    fn index(&self, id: SheetId) -> &Sheet {
        &self.list[id.0 as usize]
    }
}
