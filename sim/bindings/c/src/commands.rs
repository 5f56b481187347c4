//! Commands. Each waits for the next step, and one that fails changes nothing.

use crate::pointers::FracasText;
use crate::simulation::{FracasSimulation, change};
use crate::status::{FracasStatus, required};
use crate::values::{FRACAS_NOBODY, FracasVec2};
use fracas_sim::UnitId;
use fracas_sim::host::Order;

/// Spawns a `[units.NAME]`. Other commands may name its id at once; it can be read after the step.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_spawn(
    simulation: Option<&mut FracasSimulation>,
    kind: FracasText,
    faction: FracasText,
    position: FracasVec2,
    facing: f32,
    unit: Option<&mut u32>,
) -> FracasStatus {
    change(simulation, |it| {
        let (kind, faction, unit) =
            (kind.get("kind")?, faction.get("faction")?, required(unit, "unit")?);
        *unit = it.inner.spawn(kind, faction, position.into(), facing)?.0;
        Ok(())
    })
}

/// Takes a unit out of the world, without a death.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_despawn(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.despawn(UnitId(unit))?))
}

/// Puts a unit somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_place(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    position: FracasVec2,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.place(UnitId(unit), position.into())?))
}

/// Has a unit walk this way, at this share of its speed.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_walk(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    way: FracasVec2,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Walk(way.into()))?))
}

/// Has a unit stop walking.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_stop(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Stop)?))
}

/// Has a unit walk around walls, until its center is within that distance of the point.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_go_to(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    point: FracasVec2,
    within: f32,
) -> FracasStatus {
    change(simulation, |it| {
        Ok(it.inner.order(UnitId(unit), Order::GoTo { point: point.into(), within })?)
    })
}

/// Turns a unit.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_face(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    facing: f32,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Face(facing))?))
}

/// Has a unit aim at a point.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_aim(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    point: FracasVec2,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Aim(Some(point.into())))?))
}

/// Has a unit aim at no point.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_clear_aim(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Aim(None))?))
}

/// Gives a unit a target, which its brain keeps to. `FRACAS_NOBODY` lets go.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_target(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    target: u32,
) -> FracasStatus {
    let target = (target != FRACAS_NOBODY).then_some(UnitId(target));
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Target(target))?))
}

/// Requests an action of a unit.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_action(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    action: FracasText,
) -> FracasStatus {
    change(simulation, |it| {
        Ok(it.inner.order(UnitId(unit), Order::Action(action.get("action")?))?)
    })
}

/// Presses a key of a unit, and keeps it down.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_hold(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    key: FracasText,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Hold(key.get("key")?))?))
}

/// Lets a key of a unit go.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_order_release(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    key: FracasText,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.order(UnitId(unit), Order::Release(key.get("key")?))?))
}

/// Runs a list of `[host.effects]`. Its formulas read `amount` as `event`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_apply(
    simulation: Option<&mut FracasSimulation>,
    effects: FracasText,
    source: u32,
    target: u32,
    amount: f64,
) -> FracasStatus {
    change(simulation, |it| {
        Ok(it.inner.apply(effects.get("effects")?, UnitId(source), UnitId(target), amount)?)
    })
}

/// Gives a unit a base value of its own.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_set_attribute(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    attribute: FracasText,
    value: f64,
) -> FracasStatus {
    change(simulation, |it| {
        Ok(it.inner.set_attribute(UnitId(unit), attribute.get("attribute")?, value)?)
    })
}

/// Puts one of `host.items` on a unit, in place of any in the same slot.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_equip(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    item: FracasText,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.equip(UnitId(unit), item.get("item")?)?))
}

/// Leaves a unit without that item.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_unequip(
    simulation: Option<&mut FracasSimulation>,
    unit: u32,
    item: FracasText,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.unequip(UnitId(unit), item.get("item")?)?))
}
