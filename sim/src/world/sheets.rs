//! The sheets in use, each worked out once.

use crate::model::{KindId, Model};
use crate::rules::agent::SheetId;
use crate::rules::plan::Plan;
use crate::rules::sheet::{Sheet, SheetKey};
use rustc_hash::FxHashMap;
use std::ops::Index;

/// Below this many sheets, none is ever dropped.
const ROOMY: usize = 4096;

pub struct Sheets {
    /// Begins with each kind's sheet without buffs.
    list: Vec<Sheet>,
    known: FxHashMap<SheetKey, SheetId>,
    free: Vec<SheetId>,
    crowded_at: usize,
}

impl Sheets {
    pub fn new(model: &Model, plan: &Plan) -> Self {
        let crowded_at = model.units.len() + ROOMY;
        let mut sheets =
            Self { list: Vec::new(), known: FxHashMap::default(), free: Vec::new(), crowded_at };
        for (kind, _) in model.units.iter() {
            sheets.intern((model, plan), SheetKey::bare(kind));
        }
        sheets
    }

    /// The sheet of a unit without buffs.
    pub fn bare(kind: KindId) -> SheetId {
        SheetId(kind.0.into())
    }

    pub fn intern(&mut self, (model, plan): (&Model, &Plan), key: SheetKey) -> SheetId {
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let sheet = Sheet::new(model, plan, key.clone());
        let id = self.free.pop().unwrap_or(SheetId(self.list.len() as u32));
        match self.list.get_mut(id.0 as usize) {
            Some(unused) => *unused = sheet,
            None => self.list.push(sheet),
        }
        self.known.insert(key, id);
        id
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

impl Clone for Sheets {
    fn clone(&self) -> Self {
        Self {
            list: self.list.clone(),
            known: self.known.clone(),
            free: self.free.clone(),
            ..*self
        }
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
        self.crowded_at = source.crowded_at;
    }
}

impl Index<SheetId> for Sheets {
    type Output = Sheet;

    fn index(&self, id: SheetId) -> &Sheet {
        &self.list[id.0 as usize]
    }
}
