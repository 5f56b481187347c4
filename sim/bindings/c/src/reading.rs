//! Reading one value.

use crate::pointers::FracasText;
use crate::simulation::{FracasSimulation, change, read};
use crate::status::{Failure, FracasStatus, required};
use crate::values::FracasUnit;
use fracas_sim::host::{ActionIndex, FactionIndex, KindIndex};
use fracas_sim::{Scenario, UnitId};
use std::ffi::c_char;

/// Gives the tick that the next step plays.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_tick(
    simulation: Option<&FracasSimulation>,
    tick: Option<&mut u32>,
) -> FracasStatus {
    read(simulation, (tick, "tick"), |it| Ok(it.tick().0))
}

/// Gives a hash of the whole state. It takes a few ticks' time.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_hash(
    simulation: Option<&FracasSimulation>,
    hash: Option<&mut u64>,
) -> FracasStatus {
    read(simulation, (hash, "hash"), |it| Ok(it.hash()))
}

/// Gives how many units are alive, which is the length of each column.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_alive(
    simulation: Option<&FracasSimulation>,
    count: Option<&mut usize>,
) -> FracasStatus {
    read(simulation, (count, "count"), |it| Ok(it.alive() as usize))
}

/// Gives the unit of a named spawn entry, once it has spawned.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_id_of(
    simulation: Option<&FracasSimulation>,
    name: FracasText,
    unit: Option<&mut u32>,
) -> FracasStatus {
    read(simulation, (unit, "unit"), |it| {
        let name = name.get("name")?;
        let unknown = || {
            Failure::new(FracasStatus::UnknownName, format!("no unit named `{name}` has spawned"))
        };
        Ok(it.id_of(name).ok_or_else(unknown)?.0)
    })
}

/// Reads a living unit.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_unit(
    simulation: Option<&FracasSimulation>,
    unit: u32,
    state: Option<&mut FracasUnit>,
) -> FracasStatus {
    read(simulation, (state, "state"), |it| Ok(it.crowd().unit(UnitId(unit))?.into()))
}

/// Gives an attribute of a unit, with all modifiers.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_attribute(
    simulation: Option<&FracasSimulation>,
    unit: u32,
    attribute: FracasText,
    value: Option<&mut f64>,
) -> FracasStatus {
    read(simulation, (value, "value"), |it| {
        Ok(it.crowd().attribute(UnitId(unit), attribute.get("attribute")?)?)
    })
}

/// Gives a unit's stacks of a buff.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_stacks(
    simulation: Option<&FracasSimulation>,
    unit: u32,
    buff: FracasText,
    stacks: Option<&mut u32>,
) -> FracasStatus {
    read(simulation, (stacks, "stacks"), |it| {
        Ok(it.crowd().stacks(UnitId(unit), buff.get("buff")?)?)
    })
}

/// Gives what a pool of a unit holds.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_pool(
    simulation: Option<&FracasSimulation>,
    unit: u32,
    pool: FracasText,
    amount: Option<&mut f64>,
) -> FracasStatus {
    read(simulation, (amount, "amount"), |it| {
        Ok(it.crowd().pool(UnitId(unit), pool.get("pool")?)?)
    })
}

/// Tells whether a unit is still on its way after `fracas_order_go_to`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_has_destination(
    simulation: Option<&FracasSimulation>,
    unit: u32,
    answer: Option<&mut bool>,
) -> FracasStatus {
    read(simulation, (answer, "answer"), |it| Ok(it.crowd().destination(UnitId(unit))?.is_some()))
}

/// Gives the name behind an index of a kind. They count from 0, without gaps.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_kind_name(
    simulation: Option<&mut FracasSimulation>,
    kind: u16,
    name: Option<&mut *const c_char>,
) -> FracasStatus {
    give_name(simulation, name, |scenario| scenario.kind_name(KindIndex(kind)))
}

/// Gives the name behind an index of a faction. They count from 0, without gaps.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_faction_name(
    simulation: Option<&mut FracasSimulation>,
    faction: u16,
    name: Option<&mut *const c_char>,
) -> FracasStatus {
    give_name(simulation, name, |scenario| scenario.faction_name(FactionIndex(faction)))
}

/// Gives the name behind an index of an action. They count from 0, without gaps.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_action_name(
    simulation: Option<&mut FracasSimulation>,
    action: u16,
    name: Option<&mut *const c_char>,
) -> FracasStatus {
    give_name(simulation, name, |scenario| scenario.action_name(ActionIndex(action)))
}

fn give_name(
    simulation: Option<&mut FracasSimulation>,
    name: Option<&mut *const c_char>,
    find: impl FnOnce(&Scenario) -> Option<&str>,
) -> FracasStatus {
    change(simulation, |it| {
        let unknown = || Failure::new(FracasStatus::UnknownName, "the index is past the last");
        *required(name, "name")? = it.texts.keep(find(it.inner.scenario()).ok_or_else(unknown)?);
        Ok(())
    })
}
