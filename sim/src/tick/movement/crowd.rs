//! The bodies of the living as they stand before anyone moves, for separation.

use crate::base::ids::UnitId;
use crate::model::{Id, KindId, Model, Table};
use crate::rules::dice::{Dice, Purpose};
use crate::rules::lanes::{LANES, Vectors};
use crate::rules::separation::{Body, NOTICE, Squad};
use crate::spatial::{Disc, DiscGrid, Near};
use crate::tick::shared::context::Context;
use crate::world::access::Movers;
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

const PILE_SALT: u64 = 3;

pub struct Crowd {
    /// Each kind's body and size class; absent for a radius of 0.
    kinds: Table<KindId, Option<(Body, usize)>>,
    classes: Vec<SizeClass>,
    level: Level,
}

/// Bodies whose radii lie within a factor of 2, so that a giant slows no search among the small.
struct SizeClass {
    largest: f32,
    grid: DiscGrid,
    is_empty: bool,
}

/// Scratch space for one block.
#[derive(Default)]
pub struct Feelers {
    /// Those whom others may move or stop, each with its row as the tag, and their bodies.
    seekers: Vec<Disc>,
    bodies: Vec<Body>,
    /// One for each size class.
    near: Vec<Near>,
    squad: Squad,
}

impl Crowd {
    pub fn new(model: &Model, simd: bool) -> Self {
        let mut radii: Vec<f32> = model.units.values().iter().map(|unit| unit.radius).collect();
        radii.sort_by(|a, b| b.total_cmp(a));
        radii.retain(|&radius| radius > 0.0);
        radii.dedup_by(|radius, largest| *radius >= *largest / 2.0);
        let kinds = model.units.values().iter().map(|unit| {
            let body = Body { radius: unit.radius, mass: unit.mass, pushable: unit.pushable };
            let class = radii.partition_point(|&largest| largest >= unit.radius);
            (unit.radius > 0.0).then(|| (body, class - 1))
        });
        let class = |&largest: &f32| SizeClass {
            largest,
            grid: DiscGrid::new((largest + largest) * NOTICE, simd),
            is_empty: true,
        };
        let level = if simd { Level::new() } else { Level::baseline() };
        Self { kinds: kinds.collect(), classes: radii.iter().map(class).collect(), level }
    }

    pub fn gather(&mut self, cx: &Context, units: &Movers) {
        let rows = units.identity.iter().zip(&*units.position).zip(units.condition);
        for ((identity, position), _) in rows.filter(|(_, condition)| !condition.dead) {
            if let Some((_, class)) = self.kinds[identity.kind] {
                let (id, tag) = (identity.id.0, identity.kind.0.into());
                self.classes[class].grid.incoming.push(Disc { center: position.0, id, tag });
            }
        }
        // Others of a pile do the pushing on each tick.
        let dice = Dice::new(cx.model.seed, PILE_SALT);
        for class in &mut self.classes {
            class.is_empty = class.grid.incoming.is_empty();
            class.grid.build(|id| dice.at(cx.now, UnitId(id)).roll(Purpose::X).to_bits());
        }
    }

    /// Writes the steps that the units from `first` on take among the others.
    pub fn steps(&self, units: &Movers, first: usize, steps: &mut [Vec2], feelers: &mut Feelers) {
        let Feelers { seekers, bodies, near, .. } = feelers;
        seekers.clear();
        bodies.clear();
        for row in first..first + steps.len() {
            let identity = units.identity[row];
            if let Some((body, _)) = self.kinds[identity.kind]
                && !units.condition[row].dead
                && (body.pushable || yields(units, row))
            {
                seekers.push(Disc {
                    center: units.position[row].0,
                    id: identity.id.0,
                    tag: row as u32,
                });
                bodies.push(body);
            }
        }
        near.resize_with(self.classes.len(), Near::default);
        for (class, near) in self.classes.iter().zip(near) {
            let range_of = |seeker: usize| (bodies[seeker].radius + class.largest) * NOTICE;
            class.grid.seek(if class.is_empty { &[] } else { seekers }, range_of, near);
        }
        dispatch!(self.level, simd => self.step_in_squads(simd, units, first, steps, feelers));
    }

    #[inline(always)]
    fn step_in_squads<S: Simd>(
        &self,
        simd: S,
        units: &Movers,
        first: usize,
        steps: &mut [Vec2],
        Feelers { seekers, bodies, near, squad }: &mut Feelers,
    ) {
        for (nth, (members, bodies)) in seekers.chunks(LANES).zip(bodies.chunks(LANES)).enumerate()
        {
            squad.clear();
            for (class, near) in self.classes.iter().zip(&mut *near) {
                for (seeker, disc) in class.grid.pairs(near, (nth + 1) * LANES) {
                    if let Some((body, _)) = self.kinds[KindId::from_index(disc.tag as usize)] {
                        squad.add_neighbor(seeker, disc.id, disc.center, body);
                    }
                }
            }
            let (mut wished, mut yielding) = ([[0.0; LANES]; 2], 0);
            for (lane, (member, &body)) in members.iter().zip(bodies).enumerate() {
                let row = member.tag as usize;
                squad.enlist(lane, member.id, member.center, body);
                [wished[0][lane], wished[1][lane]] = steps[row - first].to_array();
                yielding |= u64::from(yields(units, row)) << lane;
            }
            let [x, y] = squad.steps(simd, Vectors::load(simd, wished), yielding).to_arrays();
            for (member, step) in members.iter().zip(x.into_iter().zip(y)) {
                steps[member.tag as usize - first] = step.into();
            }
        }
    }
}

#[inline(always)]
fn yields(units: &Movers, row: usize) -> bool {
    let step = units.step[row].0;
    ((step.x != 0.0) | (step.y != 0.0)) & !units.shoved[row].0
}
