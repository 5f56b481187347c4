//! Takes each target's blows in order, on a copy of its health and shields, and hands on what is left.

use super::block::Block;
use super::output::{
    Blow, BlowNotes, Death, LifeSteals, Pending, Resolved, Shield, Shielded, Steal, Wounds,
};
use crate::base::prefetch::{FAR, NEAR, fetch};
use crate::model::{StatusId, TriggerOn};
use crate::rules::agent::Agent;
use crate::rules::modifiers::at_most;
use crate::tick::act::Payment;
use crate::tick::shared::cues::{Cue, Phase};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::{DamageRecord, Record};
use crate::world::components::Health;
use crate::world::{Origin, Parties};
use bytemuck::TransparentWrapper;
use std::cmp::Reverse;

/// What has happened to one row so far.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// One more than its place in [`Wounds::shielded`]; 0 where it has none.
    shielded: u16,
    is_saved: bool,
}

struct Folder<'a> {
    block: &'a Block<'a>,
    blows: &'a [Pending<Blow>],
    listed: &'a [Parties],
    life_steals: &'a LifeSteals,
    marks: &'a mut [Marks],
    out: &'a mut Wounds,
}

/// One thread's working memory, by row.
#[derive(Default)]
pub struct FoldBuffers {
    /// Blank between folds.
    marks: Vec<Marks>,
    health: Vec<f64>,
}

pub fn fold(
    block: &Block,
    FoldBuffers { marks, health }: &mut FoldBuffers,
    resolved: &mut Resolved,
) {
    let Resolved { blows, expiring, payments, parties, life_steals, wounds: out, .. } = resolved;
    if block.view.plan.formulas.has_pools {
        out.pools.open(block.view, block.row(0), block.identities());
    }
    if blows.is_empty() && expiring.is_empty() && payments.is_empty() {
        return;
    }
    let before = Health::peel_slice(&block.view.units.health[block.first_row..][..block.len]);
    let others = || expiring.iter().copied().chain(payments.iter().map(|it| it.0));
    let wounded = || blows.iter().map(|blow| blow.offset).chain(others());
    // For more, copying every row costs less than picking them out.
    let are_few = 8 * (blows.len() + expiring.len() + payments.len()) < block.len;
    let mut all = std::mem::take(&mut out.health);
    let health = if are_few {
        health.resize(block.len, 0.0);
        wounded().map(usize::from).for_each(|at| health[at] = before[at]);
        &mut health[..]
    } else {
        all.extend_from_slice(before);
        &mut all[..]
    };
    marks.resize(block.cx.blocks.size(), Marks::default());
    let (logs_costs, logs_blows) = (block.cx.logs(EventSet::COST), block.cx.logs(EventSet::DAMAGE));
    for &(offset, payment @ Payment { unit, action, pool, amount }) in payments.iter() {
        let health = &mut health[usize::from(offset)];
        let amount = match pool {
            Some(_) => out.pools.pay(offset, &payment),
            None => pay_with_health(health, amount),
        };
        out.records.extend((logs_costs && amount > 0.0).then_some(Record::Cost {
            unit,
            action,
            pool,
            amount,
        }));
    }
    let mut folder = Folder { block, blows, listed: parties, life_steals, marks, out };
    let mut rest = &blows[..];
    loop {
        rest = &rest[if logs_blows { 0 } else { take_plain_blows(rest, health) }..];
        // Where one is not plain, its neighbors seldom are.
        let Some(blows) = rest.split_off(..rest.len().min(16)).filter(|blows| !blows.is_empty())
        else {
            break;
        };
        blows.iter().for_each(|blow| folder.take(blow, &mut health[usize::from(blow.offset)]));
    }
    for &offset in expiring.iter() {
        if health[usize::from(offset)] > 0.0 {
            health[usize::from(offset)] = 0.0;
            folder.expire(offset);
        }
    }
    if are_few {
        out.few_health.extend(wounded().map(|offset| (offset, health[usize::from(offset)])));
    }
    out.health = all;
    let marked = out.shielded.iter().map(|unit| unit.offset).chain(out.saved.iter().copied());
    marked.for_each(|offset| marks[usize::from(offset)] = Marks::default());
}

/// Returns what was paid. No cost kills: one that was not tried, and is too high, leaves 1 health.
fn pay_with_health(health: &mut f64, cost: f64) -> f64 {
    let paid = if *health > cost { cost } else { *health - at_most(1.0, *health) };
    *health -= paid;
    paid
}

/// Takes blows from the front for as long as they only wound, and returns how many.
#[inline(never)]
fn take_plain_blows(blows: &[Pending<Blow>], health: &mut [f64]) -> usize {
    for (done, blow) in blows.iter().enumerate() {
        let health = &mut health[usize::from(blow.offset)];
        if *health <= blow.what.amount || blow.what.notes != BlowNotes::default() {
            return done;
        }
        *health -= blow.what.amount;
    }
    blows.len()
}

impl Folder<'_> {
    #[inline(always)]
    fn take(&mut self, blow: &Pending<Blow>, health: &mut f64) {
        let (Blow { amount, notes, .. }, before) = (blow.what, *health);
        let defenses = || self.block.view.defenses(self.block.row(blow.offset));
        let watcher = notes.is_watched().then(defenses);
        let is_shielded = watcher.is_some_and(|it| it.has_shield);
        let listens = watcher.is_some_and(|it| it.listens.to_wounds());
        let mut unabsorbed = if is_shielded { self.absorb(blow) } else { amount };
        if watcher.is_some_and(|it| it.has_barrier) {
            unabsorbed = self.out.pools.absorb(
                self.block.view.model,
                blow.offset,
                blow.what.damage_type,
                unabsorbed,
            );
        }
        let mut lost = at_most(unabsorbed, before);
        *health = before - lost;
        if *health <= 0.0 && lost > 0.0 && self.survives(blow) {
            *health = at_most(1.0, before);
            lost = before - *health;
        }
        if let Some(id) = blow.source.strike().filter(|_| notes.steals()) {
            let strike = &self.block.strikes[id];
            let (thief_row, life_steal) =
                (strike.source_row, self.life_steals.of(strike, (id, blow.offset)));
            let (victim, amount) = (self.block.id(blow.offset), lost * life_steal);
            self.out.steals.push(Steal { thief_row, victim, amount });
        }
        if listens || self.block.cx.logs(EventSet::DAMAGE) {
            self.tell(blow, [before, *health], unabsorbed, lost);
        }
    }

    /// The target is whoever takes the blow, also where that is the effect's own source.
    fn parties(&self, blow: &Pending<Blow>) -> Parties {
        let target = self.block.id(blow.offset);
        Parties { target, ..blow.source.parties(self.listed, self.block.strikes, target) }
    }

    /// Copies the shields of all who meet a blow. In order of row, memory keeps up.
    #[inline(never)]
    fn copy_shields(&mut self) {
        let (block, Wounds { shielded, shields, next_shields, .. }) = (self.block, &mut *self.out);
        for blow in self.blows.iter().filter(|blow| blow.what.notes.is_watched()) {
            let has_shield = block.view.defenses(block.row(blow.offset)).has_shield;
            self.marks[usize::from(blow.offset)].shielded = has_shield.into();
        }
        let marked = (0..).zip(&*self.marks).filter(|(_, marks)| marks.shielded != 0);
        shielded.extend(marked.map(|(offset, _)| Shielded { offset, ..Shielded::default() }));
        let buffs = &block.view.units.buffs[block.first_row..];
        for nth in 0..shielded.len() {
            let row =
                |lead| shielded.get(nth + lead).map(|unit: &Shielded| usize::from(unit.offset));
            row(FAR).inspect(|&row| fetch(buffs, row));
            row(NEAR).inspect(|&row| buffs[row].fetch());
            let (unit, first) = (&mut shielded[nth], shields.len());
            for (place, held) in (0..).zip(&buffs[usize::from(unit.offset)].0) {
                if held.shield > 0.0 && !held.waiting {
                    shields.push(Shield { place, buff: held.buff, left: held.shield });
                }
            }
            if shields.len() > first + 1 {
                shields[first..]
                    .sort_by_key(|it| Reverse(block.view.model.buffs[it.buff].absorb_priority));
            }
            unit.shields = first..shields.len();
            next_shields.extend(std::iter::repeat_n(first, block.view.model.damage_types.len()));
            self.marks[usize::from(unit.offset)].shielded = nth as u16 + 1;
        }
    }

    /// Lets shields take what they can, in order, and returns what is left of the blow.
    #[inline(always)]
    fn absorb(&mut self, blow: &Pending<Blow>) -> f64 {
        if self.out.shielded.is_empty() {
            self.copy_shields();
        }
        let (view, Wounds { shielded, shields, next_shields, .. }) =
            (self.block.view, &mut *self.out);
        let (types, damage_type) = (view.model.damage_types.len(), blow.what.damage_type);
        let nth = usize::from(self.marks[usize::from(blow.offset)].shielded - 1);
        let (next, mut damage) =
            (&mut next_shields[nth * types + usize::from(damage_type.0)], blow.what.amount);
        for shield in &mut shields[*next..shielded[nth].shields.end] {
            let fits = view.model.buffs[shield.buff].absorb_types.contains(damage_type);
            if fits {
                let absorbed = at_most(shield.left, damage);
                shield.left -= absorbed;
                damage -= absorbed;
            }
            *next += usize::from(!fits || shield.left <= 0.0);
            if damage <= 0.0 {
                break;
            }
        }
        damage
    }

    /// For a blow that would take the last of the health.
    #[inline(never)]
    fn survives(&mut self, blow: &Pending<Blow>) -> bool {
        let (row, marks) = (self.block.row(blow.offset), &mut self.marks[usize::from(blow.offset)]);
        let is_undying = self.block.view.units.condition[row].has(StatusId::UNDYING);
        if is_undying && !std::mem::replace(&mut marks.is_saved, true) {
            self.out.saved.push(blow.offset);
            return true;
        }
        let (parties, amount) = (self.parties(blow), blow.what.amount);
        self.out.deaths.push(Death { row: row as u32, parties, blow: Some(amount) });
        false
    }

    #[inline(never)]
    fn tell(&mut self, blow: &Pending<Blow>, health: [f64; 2], unabsorbed: f64, lost: f64) {
        let (Blow { amount, damage_type, .. }, parties) = (blow.what, self.parties(blow));
        if self.block.cx.logs(EventSet::DAMAGE) {
            self.out.records.push(Record::Damage(DamageRecord {
                source: parties.by.unit,
                target: parties.target,
                amount,
                damage_type,
                absorbed: amount - unabsorbed,
                overkill: unabsorbed - lost,
                origin: parties.origin,
            }));
        }
        let listener = self.block.view.listener(self.block.row(blow.offset));
        let max_health = self.block.view.max_health(listener.row);
        let health = health.map(|health| health / max_health);
        for on in [TriggerOn::Damaged, TriggerOn::HealthBelow] {
            let cue = Cue { health, ..Cue::new(Phase::Damage, on, parties, amount) };
            listener.suffered(cue, &mut self.out.cues);
        }
    }

    fn expire(&mut self, offset: u16) {
        let (units, row) = (&self.block.view.units, self.block.row(offset));
        let by = Agent::root(
            units.identity[row].id,
            units.identity[row].faction,
            units.condition[row].sheet,
        );
        let parties = Parties { by, target: by.unit, origin: Origin::Script };
        self.out.deaths.push(Death { row: row as u32, parties, blow: None });
    }
}
