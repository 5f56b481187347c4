//! Separation: the step that each unit takes among the bodies of the living, as they stand before
//! anyone moves.

use crate::base::prefetch::{FAR, fetch};
use crate::base::simd::dispatch;
use crate::base::workers::Workers;
use crate::model::{AttributeId, KindId, Model, Steering, Table, UnitDef};
use crate::rules::detour::Obstacle;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::lanes::{Floats, LANES, Mask, Vectors};
use crate::rules::separation::{
    Batch, Bodies, Contact, LIVE_SQUEEZE, Motion, NOTICE, SQUEEZE, Separated, rank, signed_mass,
    wary_radius,
};
use crate::spatial::{DiscGrid, DiscSearch, Discs, GROUP, NO_CLASS, Neighbors, Packing};
use crate::tick::shared::context::Context;
use crate::world::access::Movers;
use crate::world::components::Position;
use bytemuck::TransparentWrapper;
use fearless_simd::{Level, prelude::*};
use glam::Vec2;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

const PILE_SALT: u64 = 3;

pub struct Crowd {
    kinds: Table<KindId, Kind>,
    /// Some kind is so fast that it notices others from farther off.
    is_any_wary: bool,
    squeeze: [f32; 2],
    grid: DiscGrid,
    level: Level,
    /// By row, for the grid.
    keys: Vec<u32>,
    /// For each block, how many of its bodies each size class has.
    class_counts: Vec<u32>,
    /// By row.
    steps: Vec<StepCell>,
    /// By row, as [`Separated`] has them. Empty unless steering is live.
    obstacles: Vec<AtomicU8>,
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
    wary_radius: f32,
    mass: f32,
}

#[derive(Default)]
struct BodyColumns {
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    /// These two are empty unless some kind is wary.
    wary_radius: Vec<f32>,
    motions: Vec<Motion>,
    mass: Vec<f32>,
    rank: Vec<u32>,
}

#[derive(Default)]
#[repr(align(128))]
struct Buffers {
    neighbors: Neighbors,
    search: DiscSearch,
    contacts: Vec<Contact>,
    noticed: u64,
}

impl Crowd {
    pub fn new(model: &Model, simd: bool) -> Self {
        let wary = |unit: &UnitDef| match model.rules.steering {
            Steering::Held => unit.radius,
            Steering::Live => {
                let stride = unit.attributes[AttributeId::MOVE_SPEED] / f64::from(model.tick_rate);
                wary_radius(unit.radius, stride as f32)
            }
        };
        // Format 1's results in a pile depend on its packing.
        let (squeeze, packing) = match model.rules.steering {
            Steering::Held => (SQUEEZE, Packing::Strewn),
            Steering::Live => (LIVE_SQUEEZE, Packing::Lined),
        };
        let is_any_wary = model.units.values().iter().any(|unit| wary(unit) > unit.radius);
        let grid = DiscGrid::new(model.units.values().iter().map(wary), packing, NOTICE);
        let kinds = model.units.values().iter().map(|unit| Kind {
            class: grid.class_of(wary(unit)),
            radius: unit.radius,
            wary_radius: wary(unit),
            mass: signed_mass(unit.mass, unit.pushable),
        });
        let (kinds, level) = (kinds.collect(), if simd { Level::new() } else { Level::baseline() });
        let (keys, class_counts, steps, obstacles, bodies, buffers) = Default::default();
        Self {
            kinds,
            is_any_wary,
            squeeze,
            grid,
            level,
            keys,
            class_counts,
            steps,
            obstacles,
            bodies,
            buffers,
        }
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

    /// Changes the steps to those that the units take among the others, and returns how many
    /// neighbors they noticed.
    pub fn separate(&mut self, cx: &Context, units: &Movers, workers: Workers) -> u64 {
        if cx.plan.has_walkers {
            self.obstacles.clear();
            self.obstacles.resize_with(self.steps.len(), AtomicU8::default);
        }
        self.sort(cx, units, workers);
        self.gather_bodies(cx, units, workers);
        let mut buffers = std::mem::take(&mut self.buffers);
        buffers.resize_with(buffers.len().max(workers.threads()), Buffers::default);
        workers.each_with(&mut buffers, self.grid.runs(cx.blocks.size()), |buffers, places| {
            dispatch!(self.level, simd => self.step_in_batches(simd, units, places, buffers));
        });
        self.buffers = buffers;
        self.buffers.iter_mut().map(|buffers| std::mem::take(&mut buffers.noticed)).sum()
    }

    pub fn steps(&self, rows: Range<usize>) -> &[StepCell] {
        &self.steps[rows]
    }

    /// A walker's step, and what it ran into.
    #[inline(always)]
    pub fn outcome(&self, row: usize) -> (Vec2, Obstacle) {
        let obstacle = match self.obstacles[row].load(Relaxed) {
            0 => Obstacle::None,
            1 => Obstacle::Walking,
            _ => Obstacle::Standing,
        };
        (self.steps[row].get(), obstacle)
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

    fn gather_bodies(&mut self, cx: &Context, units: &Movers, workers: Workers) {
        let BodyColumns { x, y, radius, wary_radius, motions, mass, rank: ranks } =
            &mut self.bodies;
        let (rows, size) = (self.grid.rows(), cx.blocks.size());
        ranks.resize(rows.len() + Discs::PADDING, 0);
        for column in [&mut *x, y, radius, mass] {
            column.resize(ranks.len(), 1.0);
        }
        x[rows.len()..].fill(f32::INFINITY);
        if self.is_any_wary {
            wary_radius.resize(ranks.len(), 1.0);
            motions.resize(ranks.len(), Motion::default());
        }
        let wary = wary_radius.chunks_mut(size).zip(motions.chunks_mut(size));
        let wary = wary.map(Some).chain(std::iter::repeat_with(|| None));
        let tasks = (rows.chunks(size).zip(x.chunks_mut(size).zip(y.chunks_mut(size))))
            .zip(radius.chunks_mut(size).zip(mass.chunks_mut(size)).zip(ranks.chunks_mut(size)));
        workers.each(tasks.zip(wary), |(((rows, (x, y)), ((radius, mass), ranks)), wary)| {
            let len = rows.len();
            let (x, y, ranks) = (&mut x[..len], &mut y[..len], &mut ranks[..len]);
            let (radius, mass) = (&mut radius[..len], &mut mass[..len]);
            let (positions, identities) =
                (&*units.position, &units.identity[..units.position.len()]);
            let (kinds, is_live) = (&self.kinds, cx.model.rules.steering == Steering::Live);
            for (place, &row) in rows.iter().enumerate() {
                if let Some(&coming) = rows.get(place + FAR) {
                    fetch(positions, coming as usize);
                    fetch(identities, coming as usize);
                    fetch(units.step, coming as usize);
                }
                let (center, identity) = (positions[row as usize].0, identities[row as usize]);
                let kind = kinds[identity.kind];
                let stands =
                    is_live && units.step[row as usize].0.cmpeq(Vec2::ZERO).bitmask() == 0b11;
                (x[place], y[place]) = (center.x, center.y);
                (radius[place], mass[place]) = (kind.radius, kind.mass);
                ranks[place] = rank(identity.id, stands);
            }
            let Some((radii, motions)) = wary else { return };
            for ((&row, radius), motion) in rows.iter().zip(radii).zip(motions) {
                *radius = kinds[identities[row as usize].kind].wary_radius;
                *motion = Motion { wary_radius: *radius, step: units.step[row as usize].0 };
            }
        });
    }

    #[inline(always)]
    fn step_in_batches<S: Simd>(
        &self,
        simd: S,
        units: &Movers,
        places: Range<usize>,
        Buffers { neighbors, search, contacts, noticed }: &mut Buffers,
    ) {
        let BodyColumns { x, y, radius, wary_radius, motions, mass, rank } = &self.bodies;
        let len = rank.len();
        let (x, y, radius, mass) = (&x[..len], &y[..len], &radius[..len], &mass[..len]);
        let discs = Discs { x, y, radius: wary_radius.get(..len).unwrap_or(radius) };
        let bodies = Bodies { x, y, radius, motions: motions.get(..len), mass, rank };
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
                    fetch(rank, place);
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
                let Separated { steps: taken, noticed: counts, obstacles } =
                    Batch { bodies, squeeze: self.squeeze, places, neighbors, contacts }
                        .steps(simd, wished, yields);
                rows.into_iter().zip(taken.each()).for_each(|(row, step)| steps[row].set(step));
                if !self.obstacles.is_empty() {
                    for (row, obstacle) in rows.into_iter().zip(obstacles) {
                        self.obstacles[row].store(obstacle as u8, Relaxed);
                    }
                }
                // The last batch may repeat a body.
                let is_new = |lane: usize| lane == 0 || places[lane] != places[lane - 1];
                let count = |lane: usize| counts[lane] * u32::from(is_new(lane));
                *noticed += u64::from((0..LANES).map(count).sum::<u32>());
            }
        }
    }
}
