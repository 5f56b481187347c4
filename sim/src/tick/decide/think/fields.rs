//! The flow fields that are kept from tick to tick.

use crate::nav::{Cell, FloorId, FlowField, Map};
use crate::world::extents::FieldExtent;
use rustc_hash::FxHashMap;

/// The most cells in all the fields that are kept, at 12 bytes each; and the most fields.
const KEPT_CELLS: u64 = 16 << 20;
const KEPT_FIELDS: usize = 256;

/// The world's extents say which fields are kept, with the one used last at their end. After a
/// restore the fields here are made to fit them, which counts as no work.
#[derive(Default)]
pub struct Fields(FxHashMap<(FloorId, Cell), FlowField>);

impl Fields {
    /// Lends the field toward a goal to `search`, and returns how many cells that added to it.
    pub fn with(
        &mut self,
        extents: &mut Vec<FieldExtent>,
        floor: &Map,
        key @ (FloorId(id), goal): (FloorId, Cell),
        search: impl FnOnce(&mut FlowField),
    ) -> u32 {
        let kept = extents.iter().rposition(|extent| extent.key() == key);
        let before = kept.map_or(0, |at| extents.remove(at).searched);
        let field = self.0.entry(key).or_insert_with(|| FlowField::toward(floor, goal));
        if field.searched() > before {
            *field = FlowField::toward(floor, goal);
        }
        field.search_cells(floor, before);
        search(field);
        let (searched, footprint) = (field.searched(), field.footprint());
        extents.push(FieldExtent { floor: id, goal: [goal.x, goal.y], searched, footprint });
        if searched != before {
            self.make_room(extents);
        }
        if self.0.len() > extents.len() {
            self.0.retain(|key, _| extents.iter().any(|extent| extent.key() == *key));
        }
        searched.saturating_sub(before)
    }

    fn make_room(&mut self, extents: &mut Vec<FieldExtent>) {
        let mut cells: u64 = extents.iter().map(|extent| u64::from(extent.footprint)).sum();
        while extents.len() > KEPT_FIELDS || extents.len() > 1 && cells > KEPT_CELLS {
            let oldest = extents.remove(0);
            cells -= u64::from(oldest.footprint);
            self.0.remove(&oldest.key());
        }
    }
}
