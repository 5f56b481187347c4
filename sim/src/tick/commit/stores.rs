//! One block's rows being written: health, shields, pools, and what contacts used up.

use crate::base::ids::UnitId;
use crate::base::prefetch::{ahead, far_ahead};
use crate::base::radix;
use crate::model::{BuffId, CancelOn, StatusId};
use crate::rules::actor::prolong;
use crate::rules::modifiers::at_most;
use crate::rules::sheet_key::SheetKey;
use crate::rules::stacking::StackerBuffers;
use crate::tick::query::Strikes;
use crate::tick::resolve::{Pending, Resolved};
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::Cues;
use crate::tick::shared::log::Record;
use crate::tick::shared::sheet_change::{change_sheet, max_health};
use crate::world::access::{Bodies, Recipients};
use crate::world::components::Health;
use crate::world::graves::Graves;
use crate::world::instance::Instances;
use crate::world::sheets::Sheets;
use crate::world::{Parties, World};
use bytemuck::TransparentWrapper;

#[derive(Default)]
#[repr(align(128))]
pub struct BlockBuffers {
    pub cues: Cues,
    pub records: Vec<Record>,
    /// The buffs with effects that were applied or ran out, each with its magnitude.
    pub passages: Vec<(Parties, f64)>,
    /// Rows with a shield that is used up.
    pub emptied: Vec<u16>,
    /// A bit for each row whose buffs in force may have changed.
    pub changed: Vec<u64>,
    /// Rows that need a sheet that nobody has had yet.
    pub unsheeted: Vec<(u32, SheetKey)>,
    /// Buffs that are applied or dispelled one target at a time.
    pub by_target: Vec<Pending<BuffId>>,
    pub stacker: StackerBuffers,
    order: [Vec<u64>; 2],
}

pub struct Writer<'a> {
    pub cx: &'a Context<'a>,
    pub sheets: &'a Sheets,
    pub graves: &'a Graves,
    pub instances: &'a Instances,
    pub strikes: Strikes<'a>,
    /// Of all rows, where `units` has only this block's.
    pub bodies: Bodies<'a>,
    pub first_row: usize,
    pub resolved: &'a Resolved,
    pub units: Recipients<'a>,
    pub buffers: &'a mut BlockBuffers,
}

impl Writer<'_> {
    #[inline(never)]
    pub fn store_wounds(&mut self) {
        let (Resolved { wounds, aftermath, .. }, now) = (self.resolved, self.cx.now);
        Health::peel_slice_mut(self.units.health)[..wounds.health.len()]
            .copy_from_slice(&wounds.health);
        for &(offset, health) in &wounds.few_health {
            self.units.health[usize::from(offset)].0 = health;
        }
        for entry in &wounds.pools.entries {
            self.units.pools[usize::from(entry.offset)].0[usize::from(entry.place)] = entry.pool;
        }
        self.buffers.emptied.clear();
        for [coming, near, current] in far_ahead(&wounds.shielded) {
            coming.inspect(|coming| self.units.fetch_buffs(coming.offset.into()));
            near.inspect(|near| self.units.buffs(near.offset.into()).fetch());
            let Some(unit) = current else { continue };
            let shields = &wounds.shields[unit.shields.clone()];
            for shield in shields {
                self.units.set_shield(unit.offset.into(), shield.place as usize, shield.left);
            }
            if shields.iter().any(|shield| shield.left <= 0.0) {
                self.buffers.emptied.push(unit.offset);
            }
        }
        self.units.note_all(&aftermath.struck, CancelOn::HitTaken);
        for &(offset, ticks) in &aftermath.respites {
            prolong(&mut self.units.timers(offset.into()).invulnerable_until, now, ticks);
        }
        for (&offset, &fatigue) in &aftermath.fatigue {
            self.units.extras(offset.into()).fatigue = (fatigue, now);
        }
        for (status, offsets) in
            [(StatusId::COUNTER, &aftermath.countered), (StatusId::UNDYING, &wounds.saved)]
        {
            offsets.iter().for_each(|&offset| self.units.spend(offset.into(), status, now));
        }
    }

    /// Heals come first, and then stolen life, by victim.
    #[inline(never)]
    pub fn heal(&mut self) {
        let Resolved { heals, stolen, parties, .. } = self.resolved;
        for (coming, current) in ahead(heals) {
            coming.inspect(|coming| self.units.fetch_health(coming.offset.into()));
            let Some(heal) = current else { continue };
            self.gain(heal.offset.into(), heal.what, |own, target| {
                Some(heal.source.parties(parties, own.strikes, target))
            });
        }
        let [mut order, mut spare] = std::mem::take(&mut self.buffers.order);
        order.clear();
        order.extend(
            stolen.iter().zip(0..).map(|(steal, nth)| u64::from(steal.victim.0) << 32 | nth),
        );
        // Stable: one victim's blows are in commit order already.
        radix::sort(&mut order, 32, &mut spare);
        for (coming, current) in ahead(&order) {
            let steal = |&word: &u64| &stolen[word as u32 as usize];
            coming
                .map(steal)
                .inspect(|it| self.units.fetch_health(it.thief_row as usize - self.first_row));
            let Some(steal) = current.map(steal) else { continue };
            self.gain(steal.thief_row as usize - self.first_row, steal.amount, |_, _| None);
        }
        self.buffers.order = [order, spare];
    }

    /// `healer` is absent for stolen life.
    #[inline(always)]
    fn gain(&mut self, row: usize, amount: f64, healer: impl Fn(&Self, UnitId) -> Option<Parties>) {
        let (condition, before) = (self.units.condition(row), self.units.health[row].0);
        if condition.dead {
            return;
        }
        let most = max_health(self.cx, self.sheets, &self.units, row, condition.sheet);
        let after = at_most(before + amount, most);
        self.units.health[row].0 = after;
        if self.cx.logging && after > before {
            let target = self.units.identity[row].id;
            let healer = healer(self, target);
            self.buffers.records.push(Record::Heal {
                source: healer.map_or(target, |it| it.by.unit),
                target,
                amount: after - before,
                origin: healer.map(|it| it.origin),
            });
        }
    }
}

pub fn give_new_sheets(cx: &Context, world: &mut World, blocks: &mut [BlockBuffers]) {
    if blocks.iter().all(|block| block.unsheeted.is_empty()) {
        return;
    }
    let mut units = Recipients::lock(world.units.exclusive());
    for (row, key) in blocks.iter_mut().flat_map(|block| block.unsheeted.drain(..)) {
        let sheet = world.sheets.intern(cx.rules(), key);
        change_sheet(cx, &world.sheets, &mut units.columns(), row as usize, sheet);
    }
}
