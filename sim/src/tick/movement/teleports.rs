//! Units that have taken their step are put where teleports send them.

use super::bounds::EDGE;
use super::ground::Entry;
use crate::model::TriggerOn;
use crate::tick::shared::context::Context;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::{Log, Record};
use crate::world::access::Movers;
use crate::world::{Teleport, World};

/// Of several for one unit, the last counts. `enter` is told each row that lands on other terrain.
pub fn run(cx: &Context, world: &mut World, log: &mut Log, mut enter: impl FnMut(usize, Entry)) {
    let World { units, sheets, teleports, .. } = world;
    if teleports.is_empty() {
        return;
    }
    let mut guard = Movers::lock(units.exclusive());
    let mut units = guard.columns();
    let (bounds, map) = (cx.model.world.bounds.unwrap_or(EDGE), cx.model.world.map.as_ref());
    teleports.sort_by_key(|teleport| teleport.unit);
    for own in teleports.chunk_by(|a, b| a.unit == b.unit) {
        let Teleport { unit, source, to } = own[own.len() - 1];
        let Some(row) = units.rows.of(unit) else { continue };
        let (from, to) = (units.position[row].0, to.clamp(bounds.min, bounds.max));
        let to = map.and_then(|map| map.nearest_open(to)).unwrap_or(to);
        units.position[row].0 = to;
        if cx.logs(EventSet::TELEPORT) {
            log.push(Record::Teleport { source, target: unit, from, to });
        }
        let [old, new] = [from, to].map(|point| map.and_then(|map| map.symbol_at(point)));
        if let Some(symbol) = new.filter(|_| new != old) {
            units.enter_terrain(row);
            if sheets.defenses(units.condition[row].sheet).listens.to(TriggerOn::TerrainEnter) {
                enter(row, Entry { unit, symbol });
            }
        }
    }
    teleports.clear();
}
