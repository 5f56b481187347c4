//! `resolve`: in parallel over blocks of targets, and read-only, each candidate gets an outcome and
//! each effect its amounts.

mod effects;
mod hits;
mod output;
mod recipe;

pub use output::*;
pub use recipe::Recipes;

use super::context::Context;
use super::dispatch::recipient;
use super::limits::{Allowance, Overrun};
use super::query::{Candidate, Strike};
use super::scratch::Scratch;
use super::view::View;
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::offsets_where;
use crate::rules::dice::{Dice, Purpose};
use crate::watch::tally::Account;
use crate::world::instance::Instance;
use crate::world::{Direct, Origin, Parties, World};

const WORK_PER_THREAD: usize = 8192;

struct Resolver<'a> {
    cx: &'a Context<'a>,
    view: View<'a>,
    instances: &'a [Instance],
    strikes: &'a [Strike],
    first_row: usize,
    out: &'a mut Resolved,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let guard = world.units.read();
    let view = View::new(cx, guard.columns(), &world.sheets);
    let (instances, strikes) = (&world.instances.list[..], &scratch.strikes[..]);
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    let blocks = &mut scratch.resolved;
    blocks.resize_with(cx.blocks.count(rows), Resolved::default);
    blocks.iter_mut().for_each(Resolved::clear);
    for direct in &scratch.direct {
        if let Some((block, offset)) = locate_recipient(cx, &view, direct) {
            blocks[block].inbox.push((offset, *direct));
        }
    }

    let allowance = Allowance::new(cx.model.limits.events);
    let work = scratch.candidates.iter().map(Vec::len).sum::<usize>() + rows / 4;
    let tasks = blocks.iter_mut().zip(&scratch.candidates).enumerate();
    let workers = cx.workers.for_work(work, WORK_PER_THREAD);
    scratch.recipes.resize_with(workers.threads().max(scratch.recipes.len()), Recipes::new);
    scratch.recipes[..workers.threads()].iter_mut().for_each(Recipes::forget);
    workers.each_with(&mut scratch.recipes, tasks, |recipes, (block, (out, candidates))| {
        let first_row = block * size;
        Resolver { cx, view, instances, strikes, first_row, out }
            .block(candidates, recipes, &allowance);
    });
    scratch.ledger.events = allowance.total(Overrun::Events)?;

    // What a hit or a pulse does to its source goes to another block, in the order of its targets.
    let mut crossing: Vec<Crossing> =
        blocks.iter_mut().flat_map(|b| b.crossing.drain(..)).collect();
    crossing.sort_by_key(|crossing| crossing.direct.parties.target);
    let mut disturbed = Vec::new();
    for Crossing { direct, stacks } in crossing {
        if let Some((block, offset)) = locate_recipient(cx, &view, &direct) {
            let (first_row, out) = (block * size, &mut blocks[block]);
            Resolver { cx, view, instances, strikes, first_row, out }
                .direct(offset, &direct, stacks);
            disturbed.push(block);
        }
    }
    disturbed.sort_unstable();
    disturbed.dedup();
    disturbed.into_iter().for_each(|block| blocks[block].restore_order(instances));
    Ok(())
}

fn locate_recipient(cx: &Context, view: &View, direct: &Direct) -> Option<(usize, u16)> {
    let id = recipient(&cx.model.effects[direct.effect], &direct.parties);
    view.units.row_of(id).map(|row| cx.blocks.locate(row))
}

impl Resolver<'_> {
    /// For each target: hits, then pulses, then the other effects.
    fn block(&mut self, candidates: &[Candidate], recipes: &mut Recipes, allowance: &Allowance) {
        let mut reported = 0;
        let mut has_room = |out: &Resolved| {
            let count = out.event_count();
            allowance.spend(count - std::mem::replace(&mut reported, count))
        };
        for batch in candidates.chunks(Allowance::BATCH as usize) {
            self.candidates(batch, recipes);
            if !has_room(self.out) {
                return;
            }
        }
        let (now, mut due) = (self.view.now, std::mem::take(&mut self.out.due));
        let all = &self.view.units.due[self.first_row..];
        let own = &all[..all.len().min(self.cx.blocks.size())];
        offsets_where(own, |due| due.0 <= now, &mut due);
        // A buff that only ends is commit's business.
        for (coming, offset) in ahead(if self.view.plan.has_pulses { &due } else { &[] }) {
            if let Some(&coming) = coming {
                let row = self.first_row + usize::from(coming);
                fetch(self.view.units.buffs, row);
                fetch(self.view.units.identity, row);
                fetch(self.view.units.condition, row);
            }
            if let Some(&offset) = offset {
                self.pulses(offset);
            }
        }
        self.out.due = due;

        let inbox = std::mem::take(&mut self.out.inbox);
        inbox.iter().for_each(|(offset, direct)| self.direct(*offset, direct, 1));
        self.out.inbox = inbox;
        has_room(self.out);
    }

    fn pulses(&mut self, offset: u16) {
        let (view, row) = (self.view, self.first_row + usize::from(offset));
        let target = view.units.identity[row].id;
        for held in view.units.buffs[row].in_force().filter(|held| held.next_pulse == view.now) {
            let def = &view.model.buffs[held.buff];
            let parties = Parties { by: held.by, target, origin: Origin::Pulse(held.buff) };
            let dice = || {
                Dice::new(view.model.seed, def.salt)
                    .at(view.now, target)
                    .with(held.by.unit.0.into())
            };
            self.out.pulses += 1;
            if self.cx.counting {
                self.out.pulsed.push(Account::of_effect(&parties, self.instances));
            }
            for (nth, effect) in (0..).zip(def.on_pulse.ids()) {
                let chance = view.model.effects[effect].chance;
                let direct = Direct { effect, parties, event: 0.0 };
                if chance < 1.0 && !dice().passes(Purpose::Effect(nth), chance) {
                    self.note(&direct, Fate::Unlucky);
                } else if !self.send_elsewhere(&direct, held.stacks) {
                    self.direct(offset, &direct, held.stacks);
                }
            }
        }
    }
}
