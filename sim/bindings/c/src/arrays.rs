//! Reading into the caller's arrays: columns, and what searches find.

use crate::pointers::Array;
use crate::simulation::{FracasSimulation, change, intact};
use crate::status::{FracasStatus, Outcome, guard, required};
use crate::values::{FracasAmong, FracasHit, FracasVec2};
use fracas_sim::UnitId;
use fracas_sim::host::{ActionIndex, Area, Column, FactionIndex, Hits, KindIndex};

fn copy<T: Copy>(column: Column<T>, room: &mut [T]) -> Outcome {
    Ok(column.copy_to(room).map(drop)?)
}

fn list(hits: &Hits, room: &mut [FracasHit]) -> Outcome {
    room.iter_mut().zip(hits.iter()).for_each(|(out, &hit)| *out = hit.into());
    Ok(())
}

/// It has the layout of a [`FracasVec2`], and the header shows it as one.
///
/// cbindgen:ignore
type Pair = [f32; 2];

/// Reads the id of each living unit. All columns have one order, which changes with each step.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_ids(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<UnitId>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.ids(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads each one's kind.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_kinds(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<KindIndex>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.kinds(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads each one's faction.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_factions(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<FactionIndex>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.factions(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads each one's center.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_positions(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<Pair>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.positions(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads each one's facing, as a unit vector.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_facings(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<Pair>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.facings(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads each one's health.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_healths(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<f64>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.healths(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads the action that each one plays.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_actions(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<ActionIndex>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.actions(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Reads the frame of that action.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_frames(
    simulation: Option<&FracasSimulation>,
    mut buffer: Array<u32>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let crowd = intact(simulation)?.crowd();
        copy(crowd.frames(), buffer.room(capacity, crowd.len(), count)?)
    })
}

/// Finds the units whose hurtboxes touch a circle. Every search lists the nearest first, then by id.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_overlap_circle(
    simulation: Option<&mut FracasSimulation>,
    center: FracasVec2,
    radius: f32,
    among: FracasAmong,
    mut buffer: Array<FracasHit>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    change(simulation, |it| {
        it.inner.overlap(
            Area::Circle { center: center.into(), radius },
            among.get()?,
            &mut it.hits,
        )?;
        list(&it.hits, buffer.room(capacity, it.hits.len(), count)?)
    })
}

/// The same for a rectangle, whose `size` is along the facing and across it.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_overlap_rect(
    simulation: Option<&mut FracasSimulation>,
    center: FracasVec2,
    size: FracasVec2,
    facing: f32,
    among: FracasAmong,
    mut buffer: Array<FracasHit>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    change(simulation, |it| {
        let area = Area::Rect { center: center.into(), size: size.into(), facing };
        it.inner.overlap(area, among.get()?, &mut it.hits)?;
        list(&it.hits, buffer.room(capacity, it.hits.len(), count)?)
    })
}

/// The same for a sector, whose whole opening is `angle`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_overlap_sector(
    simulation: Option<&mut FracasSimulation>,
    center: FracasVec2,
    radius: f32,
    angle: f32,
    facing: f32,
    among: FracasAmong,
    mut buffer: Array<FracasHit>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    change(simulation, |it| {
        let area = Area::Sector { center: center.into(), radius, angle, facing };
        it.inner.overlap(area, among.get()?, &mut it.hits)?;
        list(&it.hits, buffer.room(capacity, it.hits.len(), count)?)
    })
}

/// Finds the units that a line touches, up to the first wall. `wall` is how far off that is, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_ray(
    simulation: Option<&mut FracasSimulation>,
    from: FracasVec2,
    to: FracasVec2,
    among: FracasAmong,
    mut buffer: Array<FracasHit>,
    capacity: usize,
    count: Option<&mut usize>,
    wall: Option<&mut f32>,
) -> FracasStatus {
    change(simulation, |it| {
        let wall = required(wall, "wall")?;
        *wall = it.inner.ray(from.into(), to.into(), among.get()?, &mut it.hits)?.unwrap_or(-1.0);
        list(&it.hits, buffer.room(capacity, it.hits.len(), count)?)
    })
}

/// Finds as many as the buffer holds of the units whose centers are nearest to a point.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_nearest(
    simulation: Option<&mut FracasSimulation>,
    point: FracasVec2,
    within: f32,
    among: FracasAmong,
    mut buffer: Array<FracasHit>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    change(simulation, |it| {
        it.inner.nearest(point.into(), within, capacity, among.get()?, &mut it.hits)?;
        list(&it.hits, buffer.room(capacity, it.hits.len(), count)?)
    })
}
