//! Worlds so wide that positions are too coarse for a unit's step.

use super::notes::LintNotes;
use crate::load::report::{Report, quoted};
use crate::model::{AttributeId, Model, SpawnDef};

/// The share of a step that rounding may bend without a warning.
const TOLERATED: f64 = 0.01;

/// Warns once, of the spawn that fares worst.
pub fn check(model: &Model, notes: &LintNotes, report: &Report) {
    let bends = model.spawns.iter().filter_map(|(id, spawn)| Some((bend(model, spawn)?, id)));
    let worst = bends.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let Some((bend, id)) = worst.filter(|&(bend, _)| bend >= TOLERATED) else { return };
    let spawn = &model.spawns[id];
    let message = format!(
        "the world is so wide that rounding bends a step of {} by up to {:.1}%: positions are \
         f32, and reach {} from the origin",
        quoted(&model.units[spawn.unit].name),
        bend * 100.0,
        farthest(model, spawn),
    );
    let span = if model.world.bounds.is_some() { notes.bounds } else { notes.spawns[id] };
    report.warn(span, message);
}

/// The largest rounding error of a coordinate, as a share of the unit's step, if it can walk.
fn bend(model: &Model, spawn: &SpawnDef) -> Option<f64> {
    let speed = model.units[spawn.unit].attributes[AttributeId::MOVE_SPEED];
    let step = speed / f64::from(model.tick_rate);
    let farthest = farthest(model, spawn);
    let rounding = f64::from(farthest - farthest.next_down()) / 2.0;
    (step > 0.0).then(|| rounding / step)
}

fn farthest(model: &Model, spawn: &SpawnDef) -> f32 {
    let corner = match model.world.bounds {
        Some(bounds) => bounds.min.abs().max(bounds.max.abs()),
        None => spawn.at.abs() + spawn.layout.extent(spawn.count),
    };
    corner.max_element()
}
