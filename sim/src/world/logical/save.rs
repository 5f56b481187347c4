//! The state as a hash, and as bytes.

use super::codec::{Stored, Writer, flip_bit};
use super::put_unit;
use crate::base::prefetch::{ahead, fetch};
use crate::rules::plan::Plan;
use crate::rules::sheet::SheetKey;
use crate::world::World;
use crate::world::order::RowOrder;
use xxhash_rust::xxh3::xxh3_64;

/// Enough for a unit with two buffs.
const USUAL_RECORD: usize = 96;

impl World {
    pub fn hash(&self) -> u64 {
        let sheet_names = self.sheets.digests();
        let mut out = Writer { bytes: Vec::new(), sheet_names: &sheet_names };
        let guard = self.units.read();
        let columns = guard.columns();
        // Each record holds its unit's id, and a sum is the same in any order of rows.
        let mut units = 0u64;
        for row in (0..self.units.row_count()).filter(|&row| !columns.condition[row].dead) {
            put_unit(&columns, row, &mut out);
            units = units.wrapping_add(xxh3_64(&out.bytes));
            out.bytes.clear();
        }
        (self.tick, (self.units.spawned() as u64, units)).put(&mut out);
        self.other_fields(&mut out);
        xxh3_64(&out.bytes)
    }

    /// Appends the state and the work counters to `bytes`. Equal states give equal bytes.
    pub fn save(&self, plan: &Plan, bytes: Vec<u8>) -> Vec<u8> {
        let (keys, sheet_names) = self.number_sheets();
        let mut out = Writer { bytes, sheet_names: &sheet_names };
        out.bytes.reserve(self.units.alive() * USUAL_RECORD);
        (self.tick, self.units.spawned() as u32).put(&mut out);
        self.work.put(&mut out);
        keys.put(&mut out);
        let guard = self.units.read();
        let columns = guard.columns();
        let mut alive = vec![0; self.units.spawned().div_ceil(8)];
        // Rows are read in the order they lie in; only their records are then put in order.
        let mut records = Writer { bytes: Vec::with_capacity(out.bytes.capacity()), ..out };
        let mut starts = Vec::with_capacity(self.units.row_count() + 1);
        for row in 0..self.units.row_count() {
            starts.push(records.bytes.len());
            if !columns.condition[row].dead {
                flip_bit(&mut alive, columns.identity[row].id);
                put_unit(&columns, row, &mut records);
            }
        }
        starts.push(records.bytes.len());
        out.bytes.extend_from_slice(&alive);
        self.other_fields(&mut out);
        // By place and then by id, so that a reader can take them as they come.
        let by_id = columns.rows_by_id().map(|row| (columns.position[row].0, row as u32));
        for (coming, row) in ahead(&RowOrder::new(plan.typical_reach).sorted(by_id)) {
            if let Some(&coming) = coming {
                let row = coming as usize;
                fetch(&records.bytes, starts[row]);
                fetch(&records.bytes, starts[row + 1]);
            }
            if let Some(row) = row.map(|&row| row as usize) {
                out.bytes.extend_from_slice(&records.bytes[starts[row]..starts[row + 1]]);
            }
        }
        out.bytes
    }

    /// The keys of the sheets that sources keep, in order, and each sheet's place among them.
    fn number_sheets(&self) -> (Vec<SheetKey>, Vec<u64>) {
        let mut kept = vec![None; self.sheets.capacity()];
        self.for_each_agent(|agent| kept[agent.offense.0 as usize] = Some(agent.offense));
        let mut kept: Vec<_> = kept.into_iter().flatten().collect();
        kept.sort_unstable_by_key(|&id| &self.sheets[id].key);
        let mut numbers = vec![0; self.sheets.capacity()];
        for (number, id) in (0..).zip(&kept) {
            numbers[id.0 as usize] = number;
        }
        (kept.iter().map(|&id| self.sheets[id].key.clone()).collect(), numbers)
    }
}
