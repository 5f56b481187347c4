//! `commit`: the one writer of health, buffs and attributes.
//!
//! It walks the targets in row order, which is safe for all that stays within one unit. What crosses
//! units is put in the ledger, and sorted by id before it takes effect.

mod buffs;
mod contacts;
mod damage;
mod endings;
mod others;
mod reactions;
mod triggers;

use super::context::Context;
use super::dispatch::Dispatcher;
use super::limits::Overrun;
use super::log::Log;
use super::query::Strike;
use super::resolve::{Resolved, Steal};
use super::scratch::Scratch;
use crate::world::causes::Causes;
use crate::world::components::Wake;
use crate::world::instance::Instance;
use crate::world::sheets::Sheets;
use crate::world::units::ColumnsMut;
use crate::world::{Direct, Graves, Work, World};
use std::collections::VecDeque;

#[derive(Default)]
pub struct Ledger {
    /// How many of `limits.events` this tick has used.
    pub events: u64,
    staggers: Vec<contacts::Stagger>,
    /// Rows whose frame is to hold, and for how long.
    victim_stops: Vec<(usize, u32)>,
    asked: Vec<reactions::Asked>,
    deaths: Vec<damage::Death>,
    steals: Vec<Steal>,
    /// Rows whose shields took damage, block by block.
    drained: VecDeque<usize>,
    /// Rows whose buffs in force may have changed.
    changed: Vec<usize>,
    firings: Vec<triggers::Firing>,
    errands: Vec<Direct>,
    ended: Vec<Instance>,
}

struct Committer<'a> {
    cx: &'a Context<'a>,
    units: ColumnsMut<'a>,
    sheets: &'a mut Sheets,
    instances: &'a mut [Instance],
    strikes: &'a [Strike],
    graves: &'a mut Graves,
    causes: &'a mut Causes,
    work: &'a mut Work,
    ledger: &'a mut Ledger,
    log: &'a mut Log,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let Scratch { resolved, ledger, log, lanes, strikes, expiring, moved, .. } = scratch;
    let blocks = || resolved.iter().enumerate().map(|(nth, block)| (nth * cx.blocks.size(), block));
    let mut guard = world.units.write();
    let mut committer = Committer {
        cx,
        units: guard.columns(),
        sheets: &mut world.sheets,
        instances: &mut world.instances.list,
        strikes,
        graves: &mut world.graves,
        causes: &mut world.causes,
        work: &mut world.work,
        ledger,
        log,
    };
    moved.iter().flat_map(|block| &block.entries).for_each(|&entry| committer.cue_entry(entry));
    for (first_row, block) in blocks() {
        committer.contacts(first_row, block);
        committer.blows(first_row, block);
        committer.check_events()?;
    }
    committer.deaths(expiring);
    blocks().for_each(|(first_row, block)| committer.heals(first_row, block));
    committer.steal_life();
    committer.staggers();
    committer.reactions();
    for (first_row, block) in blocks() {
        committer.apply_buffs(first_row, block);
        committer.other_effects(first_row, block);
        committer.expire_buffs(first_row, block);
        committer.recompute();
    }
    committer.gather_errands(resolved);
    committer.check_events()?;

    let mut dispatcher = Dispatcher {
        cx,
        born: cx.now.next(),
        units: guard.columns(),
        graves: &world.graves,
        instances: &mut world.instances,
        summons: &mut world.summons,
        queue: &mut world.deferred,
        log,
    };
    let rests = lanes.iter().flat_map(|lane| &lane.rests);
    endings::come_to_rest(&mut dispatcher.instances.list, rests);
    endings::run_errands(&mut dispatcher, &mut ledger.errands)?;
    endings::end_instances(&mut dispatcher, &mut ledger.ended, &mut world.causes)?;
    world.work.triggers += triggers::fire(&mut dispatcher, &mut ledger.firings, &mut world.causes)?;
    drop(guard);

    damage::bury(cx, world, &mut ledger.deaths);
    world.summons.sort_by_key(|summoned| summoned.summoner);
    world.work.unit_ticks += world.units.alive() as u64;
    world.tick = cx.now.next();
    world.sweep();
    log.publish();
    Ok(())
}

impl Committer<'_> {
    fn check_events(&self) -> Result<(), Overrun> {
        let events = self.ledger.events + self.ledger.firings.len() as u64;
        if events > self.cx.model.limits.events { Err(Overrun::Events) } else { Ok(()) }
    }

    /// To be called after changing anything that `act` reads.
    fn rouse(&mut self, row: usize) {
        self.units.wake[row] = Wake::AT_ONCE;
    }

    /// Takes the launches and summonses of hits and pulses, in the order of their targets.
    fn gather_errands(&mut self, blocks: &[Resolved]) {
        self.ledger.errands.extend(blocks.iter().flat_map(|block| &block.errands));
        self.ledger.errands.sort_by_key(|errand| errand.parties.target);
        for Direct { parties, .. } in &mut self.ledger.errands {
            if let Some(link) = parties.origin.link(self.instances) {
                parties.by.cause =
                    self.causes.extend(parties.by.cause, link, self.cx.now, parties.by.unit);
            }
        }
    }
}
