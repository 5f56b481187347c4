//! `act`: each unit picks this tick's frame, enters its windows and takes its stance.
//!
//! A unit is looked at only on ticks on which something changes for it.

mod performer;
mod timeline;

use super::context::Context;
use super::dispatch::{Dispatcher, Occasion, agent_in};
use super::limits::Overrun;
use super::log::Record;
use super::scratch::Scratch;
use crate::base::ids::UnitId;
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::offsets_where;
use crate::rules::actor::Request;
use crate::rules::choice::{Admission, Refusal};
use crate::rules::dice::Dice;
use crate::world::components::Wake;
use crate::world::instance::Instance;
use crate::world::sheets::Sheets;
use crate::world::units::ColumnsMut;
use crate::world::{Origin, Parties, World};
use glam::Vec2;
use performer::Performer;
use timeline::{Opening, Timeline};

const ROWS_PER_THREAD: usize = 8192;

/// What `act` found in one block.
#[derive(Default)]
#[repr(align(128))]
pub struct Acted {
    awake: Vec<u16>,
    /// Those of the awake for whom more than time has passed.
    roused: Vec<u16>,
    opened: Vec<Opening>,
    /// Rows that entered a window with effects, and which window.
    entered: Vec<(u32, u32)>,
    expiring: Vec<UnitId>,
    started: Vec<Record>,
    /// Kept while explaining.
    pub verdicts: Vec<(UnitId, Request, Result<Admission, Refusal>)>,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    scratch.acted.resize_with(cx.blocks.count(rows), Acted::default);
    let mut guard = world.units.write();
    let blocks = guard.columns().chunks(size).zip(&mut scratch.acted).enumerate();
    cx.workers.for_work(rows, ROWS_PER_THREAD).each(blocks, |(block, (units, out))| {
        act_block(cx, &world.sheets, units, block * size, out);
    });

    let mut dispatcher = Dispatcher {
        cx,
        born: cx.now,
        units: guard.columns(),
        graves: &world.graves,
        instances: &mut world.instances,
        summons: &mut world.summons,
        queue: &mut scratch.direct,
        log: &mut scratch.log,
    };
    scratch.expiring.clear();
    for acted in &mut scratch.acted {
        scratch.expiring.append(&mut acted.expiring);
        gather(&mut dispatcher, acted)?;
    }
    if world.instances.list.len() as u64 > cx.model.limits.instances {
        return Err(Overrun::Instances);
    }
    world.instances.restart_numbers();
    scratch.direct.append(&mut world.deferred);
    Ok(())
}

/// A window's effects have their unit as source and as target, so the order of rows is harmless.
fn gather(dispatcher: &mut Dispatcher, acted: &mut Acted) -> Result<(), Overrun> {
    let cx = dispatcher.cx;
    dispatcher.log.records.append(&mut acted.started);
    for Opening { by, row, playing, attack, brief, active } in acted.opened.drain(..) {
        // `move` puts it where its owner is.
        let free = Instance::new(attack, by, cx.now, Vec2::ZERO, Vec2::X);
        let instance = Instance { playing: Some(playing), brief, active, row_hint: row, ..free };
        if cx.plan.attacks[instance.attack].launched {
            dispatcher.instances.open(instance);
        } else {
            dispatcher.instances.list.push(instance);
        }
    }
    for (row, window) in acted.entered.drain(..) {
        let by = agent_in(&dispatcher.units.shared(), row as usize);
        let action = dispatcher.units.playing[row as usize].action;
        let def = &cx.model.actions[action];
        let parties = Parties { by, target: by.unit, origin: Origin::Window(action) };
        let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, by.unit).with(window.into());
        let occasion = Occasion { parties, dice, event: 0.0, here: None };
        dispatcher.dispatch(def.windows[window as usize].effects, occasion)?;
    }
    Ok(())
}

fn act_block(
    cx: &Context,
    sheets: &Sheets,
    mut units: ColumnsMut,
    first_row: usize,
    out: &mut Acted,
) {
    out.verdicts.clear();
    let mut awake = std::mem::take(&mut out.awake);
    offsets_where(units.wake, |wake| wake.0 <= cx.now, &mut awake);
    let mut roused = std::mem::take(&mut out.roused);
    roused.clear();
    let row_of = |offset: usize| (first_row + offset) as u32;
    for (coming, current) in ahead(&awake) {
        if let Some(&offset) = coming {
            fetch(units.condition, offset.into());
            fetch(units.playing, offset.into());
            fetch(units.identity, offset.into());
        }
        let Some(&offset) = current else { continue };
        let at = usize::from(offset);
        let timeline = Timeline {
            cx,
            row: row_of(at),
            identity: units.identity[at],
            condition: units.condition[at],
            playing: &mut units.playing[at],
        };
        let wake = &mut units.wake[at];
        match (wake.0 != Wake::AT_ONCE.0).then(|| timeline.carry_on(out)).flatten() {
            Some(next) => *wake = Wake(next),
            None if units.condition[at].dead => {}
            None => roused.push(offset),
        }
    }
    for (coming, current) in ahead(&roused) {
        if let Some(&offset) = coming {
            fetch(units.timers, offset.into());
            fetch(units.intent, offset.into());
            fetch(units.extra, offset.into());
            fetch(units.facing, offset.into());
            fetch(units.step, offset.into());
        }
        let Some(&offset) = current else { continue };
        let (unit, row) = (units.unit(offset.into()), row_of(offset.into()));
        Performer { cx, sheet: &sheets[unit.condition.sheet], unit, row, out }.act();
    }
    out.roused = roused;
    out.awake = awake;
}
