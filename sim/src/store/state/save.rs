//! The state as a hash, and as bytes.

use super::codec::{Encoder, Stored, flip_bit};
use super::fields::{host_fields, other_fields, put_unit};
use crate::base::cold_sort;
use crate::base::prefetch::{ahead, fetch};
use crate::rules::plan::Plan;
use crate::rules::sheet_key::SheetKey;
use crate::world::World;
use crate::world::graves::Grave;
use crate::world::order::RowOrder;
use crate::world::units::Columns;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// Enough for a unit with two buffs.
const USUAL_RECORD: usize = 96;

pub fn hash(world: &World) -> u64 {
    let sheet_names = world.sheets.digests();
    let mut out = Encoder { bytes: Vec::new(), sheet_names: &sheet_names };
    let guard = Columns::lock(&world.units);
    let columns = guard.columns();
    // Each record holds its unit's id, and a sum is the same in any order of rows.
    let mut units = 0u64;
    for row in (0..world.units.row_count()).filter(|&row| !columns.condition[row].dead) {
        put_unit(&columns, row, &mut out);
        units = units.wrapping_add(xxh3_64(&out.bytes));
        out.bytes.clear();
    }
    (world.tick, (world.units.spawned() as u64, units)).put(&mut out);
    out.number(world.graves.len() as u64);
    let mut hasher = Xxh3Default::new();
    hasher.update(&std::mem::take(&mut out.bytes));
    world.graves.encoded(encode_graves).for_each(|bytes| hasher.update(bytes));
    other_fields(world, &mut out);
    if !world.host.is_blank() {
        host_fields(&world.host, &mut out);
    }
    hasher.update(&out.bytes);
    hasher.digest()
}

/// Appends the state and the work counters to `bytes`. Equal states give equal bytes.
pub fn save(world: &World, plan: &Plan, bytes: Vec<u8>) -> Vec<u8> {
    let (keys, sheet_names) = number_sheets(world);
    let mut out = Encoder { bytes, sheet_names: &sheet_names };
    out.bytes.reserve(world.units.alive() * USUAL_RECORD);
    (world.tick, world.units.spawned() as u32).put(&mut out);
    world.work.put(&mut out);
    keys.put(&mut out);
    let guard = Columns::lock(&world.units);
    let columns = guard.columns();
    let mut alive = vec![0; world.units.spawned().div_ceil(8)];
    // Rows are read in the order they lie in; only their records are then put in order.
    let mut records = Encoder { bytes: Vec::with_capacity(out.bytes.capacity()), ..out };
    let mut starts = Vec::with_capacity(world.units.row_count() + 1);
    for row in 0..world.units.row_count() {
        starts.push(records.bytes.len());
        if !columns.condition[row].dead {
            flip_bit(&mut alive, columns.identity[row].id);
            put_unit(&columns, row, &mut records);
        }
    }
    starts.push(records.bytes.len());
    out.bytes.extend_from_slice(&alive);
    out.number(world.graves.len() as u64);
    world.graves.encoded(encode_graves).for_each(|bytes| out.bytes.extend_from_slice(bytes));
    other_fields(world, &mut out);
    // By place and then by id, so that a reader can take them as they come.
    let by_id = columns.rows.by_id().map(|row| (columns.position[row].0, row as u32));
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
    if !(world.extents.is_empty() && world.host.is_blank()) {
        world.extents.put(&mut out);
    }
    if !world.host.is_blank() {
        host_fields(&world.host, &mut out);
    }
    out.bytes
}

/// The keys of the sheets that sources keep, in order, and each sheet's place among them.
fn number_sheets(world: &World) -> (Vec<SheetKey>, Vec<u64>) {
    let mut kept = vec![None; world.sheets.capacity()];
    world.for_each_agent(|agent| kept[agent.offense.0 as usize] = Some(agent.offense));
    let mut kept: Vec<_> = kept.into_iter().flatten().collect();
    cold_sort::by_key(&mut kept, |&id| &world.sheets[id].key);
    let mut numbers = vec![0; world.sheets.capacity()];
    for (number, id) in (0..).zip(&kept) {
        numbers[id.0 as usize] = number;
    }
    (kept.iter().map(|&id| world.sheets[id].key.clone()).collect(), numbers)
}

fn encode_graves(graves: &[Grave]) -> Vec<u8> {
    let mut out = Encoder { bytes: Vec::with_capacity(32 * graves.len()), sheet_names: &[] };
    graves.iter().for_each(|grave| grave.put(&mut out));
    out.bytes
}
