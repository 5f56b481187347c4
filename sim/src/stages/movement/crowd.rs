//! The bodies of the living as they stand before anyone moves, for separation.

use crate::ids::UnitId;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::separation::{Body, Contact, NOTICE, push, yielded};
use crate::scenario::model::{Id, KindId, Model, Table};
use crate::spatial::{Disc, DiscGrid, Near};
use crate::stages::context::Context;
use crate::world::units::{Columns, ColumnsMut};
use glam::Vec2;

const PILE_SALT: u64 = 3;

pub struct Crowd {
    /// Each kind's body and size class; absent for a radius of 0.
    kinds: Table<KindId, Option<(Body, usize)>>,
    classes: Vec<SizeClass>,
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
    near: Near,
    contacts: Vec<Contact>,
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
        Self { kinds: kinds.collect(), classes: radii.iter().map(class).collect() }
    }

    pub fn gather(&mut self, cx: &Context, units: &Columns) {
        let rows = units.identity.iter().zip(units.position).zip(units.condition);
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
    pub fn steps(
        &self,
        units: &ColumnsMut,
        first: usize,
        steps: &mut [Vec2],
        feelers: &mut Feelers,
    ) {
        let Feelers { seekers, bodies, near, contacts } = feelers;
        let yields = |row: usize| units.step[row].0 != Vec2::ZERO && !units.condition[row].shoved;
        seekers.clear();
        bodies.clear();
        for row in first..first + steps.len() {
            let identity = units.identity[row];
            if let Some((body, _)) = self.kinds[identity.kind]
                && !units.condition[row].dead
                && (body.pushable || yields(row))
            {
                seekers.push(Disc {
                    center: units.position[row].0,
                    id: identity.id.0,
                    tag: row as u32,
                });
                bodies.push(body);
            }
        }
        contacts.clear();
        for class in self.classes.iter().filter(|class| !class.is_empty) {
            let range_of = |seeker: usize| (bodies[seeker].radius + class.largest) * NOTICE;
            for (seeker, disc) in class.grid.pairs(seekers, range_of, near) {
                let Some((other, _)) = self.kinds[KindId::from_index(disc.tag as usize)] else {
                    continue;
                };
                let own = seekers[seeker];
                let (offset, ids) = (own.center - disc.center, [own.id, disc.id]);
                if let Some(contact) =
                    Contact::new(bodies[seeker], other, offset, ids, seeker as u32)
                {
                    contacts.push(contact);
                }
            }
        }
        if self.classes.len() > 1 {
            contacts.sort_by_key(|contact| contact.feeler);
        }
        for felt in contacts.chunk_by(|a, b| a.feeler == b.feeler) {
            let seeker = felt[0].feeler as usize;
            let row = seekers[seeker].tag as usize;
            let step = &mut steps[row - first];
            *step =
                push(bodies[seeker], felt) + if yields(row) { yielded(*step, felt) } else { *step };
        }
    }
}
