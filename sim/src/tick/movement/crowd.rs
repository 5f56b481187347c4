//! Separation: the step that each unit takes among the bodies of the living, as they stand before
//! anyone moves.

use crate::base::prefetch::fetch;
use crate::base::simd::dispatch;
use crate::base::workers::Workers;
use crate::model::{KindId, Model, Table};
use crate::rules::dice::{Dice, Purpose};
use crate::rules::lanes::{Floats, LANES, Mask, Vectors};
use crate::rules::separation::{Batch, Bodies, Contact, NOTICE, signed_mass};
use crate::spatial::{DiscGrid, DiscSearch, Discs, GROUP, NO_CLASS, Neighbors};
use crate::tick::shared::context::Context;
use crate::world::access::Movers;
use crate::world::components::Position;
use bytemuck::TransparentWrapper;
use fearless_simd::{Level, prelude::*};
use glam::Vec2;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const PILE_SALT: u64 = 3;

pub struct Crowd {
    kinds: Table<KindId, Kind>,
    grid: DiscGrid,
    level: Level,
    /// By row, for the grid.
    keys: Vec<u32>,
    /// For each block, how many of its bodies each size class has.
    class_counts: Vec<u32>,
    /// By row.
    steps: Vec<StepCell>,
    /// By place in the grid.
    bodies: BodyColumns,
    /// One for each thread.
    buffers: Vec<Buffers>,
}

/// Atomic only so that threads can write scattered rows: no two write the same.
#[derive(Default)]
pub struct StepCell(AtomicU64);

impl StepCell {
    #[inline(always)]
    pub fn get(&self) -> Vec2 {
        bytemuck::cast(self.0.load(Relaxed))
    }

    #[inline(always)]
    fn set(&self, step: Vec2) {
        self.0.store(bytemuck::cast(step), Relaxed);
    }
}

/// One block's part of what the crowd keeps by row.
pub struct CrowdBlock<'a> {
    kinds: &'a Table<KindId, Kind>,
    keys: &'a mut [u32],
    steps: &'a mut [StepCell],
    class_counts: &'a mut [u32],
}

impl CrowdBlock<'_> {
    /// Takes in the units' steps and size classes.
    pub fn fill(self, units: &Movers) {
        for (step, own) in self.steps.iter_mut().zip(&*units.step) {
            *step.0.get_mut() = bytemuck::cast(own.0);
        }
        let units = units.identity.iter().zip(units.condition);
        for (key, (identity, condition)) in self.keys.iter_mut().zip(units) {
            *key = if condition.dead { NO_CLASS } else { self.kinds[identity.kind].class };
        }
        for (class, count) in (0..).zip(self.class_counts) {
            *count = self.keys.iter().map(|&key| u32::from(key == class)).sum();
        }
    }
}

#[derive(Clone, Copy)]
struct Kind {
    class: u32,
    radius: f32,
    mass: f32,
}

#[derive(Default)]
struct BodyColumns {
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    mass: Vec<f32>,
    id: Vec<u32>,
}

#[derive(Default)]
#[repr(align(128))]
struct Buffers {
    neighbors: Neighbors,
    search: DiscSearch,
    contacts: Vec<Contact>,
}

impl Crowd {
    pub fn new(model: &Model, simd: bool) -> Self {
        let grid = DiscGrid::new(model.units.values().iter().map(|unit| unit.radius), NOTICE);
        let kinds = model.units.values().iter().map(|unit| Kind {
            class: grid.class_of(unit.radius),
            radius: unit.radius,
            mass: signed_mass(unit.mass, unit.pushable),
        });
        let (kinds, level) = (kinds.collect(), if simd { Level::new() } else { Level::baseline() });
        let (keys, class_counts, steps, bodies, buffers) = Default::default();
        Self { kinds, grid, level, keys, class_counts, steps, bodies, buffers }
    }

    /// The parts to fill before [`Self::separate`], for blocks of `size` rows.
    pub fn blocks(&mut self, rows: usize, size: usize) -> impl Iterator<Item = CrowdBlock<'_>> {
        let (kinds, classes) = (&self.kinds, self.grid.class_count().max(1));
        self.keys.resize(rows, NO_CLASS);
        self.steps.resize_with(rows, StepCell::default);
        self.class_counts.resize(rows.div_ceil(size) * classes, 0);
        (self.keys.chunks_mut(size).zip(self.steps.chunks_mut(size)))
            .zip(self.class_counts.chunks_mut(classes))
            .map(move |((keys, steps), class_counts)| CrowdBlock {
                kinds,
                keys,
                steps,
                class_counts,
            })
    }

    /// Changes the steps to those that the units take among the others.
    pub fn separate(&mut self, cx: &Context, units: &Movers, workers: Workers) {
        self.sort(cx, units, workers);
        self.gather_bodies(units, cx.blocks.size(), workers);
        let mut buffers = std::mem::take(&mut self.buffers);
        buffers.resize_with(buffers.len().max(workers.threads()), Buffers::default);
        workers.each_with(&mut buffers, self.grid.runs(cx.blocks.size()), |buffers, places| {
            dispatch!(self.level, simd => self.step_in_batches(simd, units, places, buffers));
        });
        self.buffers = buffers;
    }

    pub fn steps(&self, rows: Range<usize>) -> &[StepCell] {
        &self.steps[rows]
    }

    fn sort(&mut self, cx: &Context, units: &Movers, workers: Workers) {
        let classes = self.grid.class_count();
        let count_of = |class| self.class_counts.chunks(classes).map(|it| it[class] as usize).sum();
        // Others of a pile do the pushing on each tick.
        let dice = Dice::new(cx.model.seed, PILE_SALT);
        let rank = |row: usize| {
            let id = units.identity[row].id;
            (dice.at(cx.now, id).roll(Purpose::X).to_bits(), id)
        };
        let centers = Position::peel_slice(&*units.position);
        self.grid.build((centers, &mut self.keys), count_of, rank, workers);
    }

    fn gather_bodies(&mut self, units: &Movers, size: usize, workers: Workers) {
        let (rows, BodyColumns { x, y, radius, mass, id }) = (self.grid.rows(), &mut self.bodies);
        id.resize(rows.len() + Discs::PADDING, 0);
        for column in [&mut *x, y, radius, mass] {
            column.resize(id.len(), 1.0);
        }
        x[rows.len()..].fill(f32::INFINITY);
        let tasks = (rows.chunks(size).zip(x.chunks_mut(size).zip(y.chunks_mut(size))))
            .zip(radius.chunks_mut(size).zip(mass.chunks_mut(size)).zip(id.chunks_mut(size)));
        workers.each(tasks, |((rows, (x, y)), ((radius, mass), id))| {
            let len = rows.len();
            let (x, y, id) = (&mut x[..len], &mut y[..len], &mut id[..len]);
            let (radius, mass) = (&mut radius[..len], &mut mass[..len]);
            let (positions, identities) =
                (&*units.position, &units.identity[..units.position.len()]);
            let kinds = &self.kinds;
            for (place, &row) in rows.iter().enumerate() {
                let (center, identity) = (positions[row as usize].0, identities[row as usize]);
                let kind = kinds[identity.kind];
                (x[place], y[place], id[place]) = (center.x, center.y, identity.id.0);
                (radius[place], mass[place]) = (kind.radius, kind.mass);
            }
        });
    }

    #[inline(always)]
    fn step_in_batches<S: Simd>(
        &self,
        simd: S,
        units: &Movers,
        places: Range<usize>,
        Buffers { neighbors, search, contacts }: &mut Buffers,
    ) {
        let BodyColumns { x, y, radius, mass, id } = &self.bodies;
        let len = id.len();
        let (x, y, radius, mass) = (&x[..len], &y[..len], &radius[..len], &mass[..len]);
        let (discs, bodies) = (Discs { x, y, radius }, Bodies { x, y, radius, mass, id });
        let (all_rows, steps) = (self.grid.rows(), &self.steps[..]);
        let shoved = &units.shoved[..steps.len()];
        for start in places.clone().step_by(GROUP) {
            let end = places.end.min(start + GROUP);
            neighbors.begin(start, all_rows.len());
            for first in (start..end).step_by(LANES) {
                let places = first..end.min(first + LANES);
                let rows = &all_rows[places.clone()];
                rows.iter().for_each(|&row| fetch(steps, row as usize));
                // One that cannot be pushed needs its neighbors only if it gives way to them.
                let is_fixed = Floats::from_slice(simd, &mass[first..][..LANES]).is_sign_negative();
                let mut lanes = (1 << rows.len()) - 1;
                if is_fixed.any_true() {
                    for (lane, &row) in rows.iter().enumerate() {
                        let yields =
                            steps[row as usize].get() != Vec2::ZERO && !shoved[row as usize].0;
                        lanes ^=
                            u64::from(mass[first + lane].is_sign_negative() && !yields) << lane;
                    }
                }
                search.find(simd, (&self.grid, discs), places, lanes, neighbors);
                for place in search.coming() {
                    [x, y, radius, mass].iter().for_each(|column| fetch(column, place));
                    fetch(id, place);
                }
            }
            for number in 0..neighbors.regroup() {
                let (places, neighbors) = neighbors.batch(number);
                let (mut rows, mut wished, mut is_shoved) = ([0; LANES], [Vec2::ZERO; LANES], 0);
                for lane in 0..LANES {
                    let row = all_rows[places[lane] as usize] as usize;
                    (rows[lane], wished[lane]) = (row, steps[row].get());
                    is_shoved |= u64::from(shoved[row].0) << lane;
                }
                let wished = Vectors::of(simd, wished);
                let stands = wished.x.simd_eq(0.0) & wished.y.simd_eq(0.0);
                let yields = !(stands | Mask::from_bitmask(simd, is_shoved));
                let taken =
                    Batch { bodies, places, neighbors, contacts }.steps(simd, wished, yields);
                rows.into_iter().zip(taken.each()).for_each(|(row, step)| steps[row].set(step));
            }
        }
    }
}
