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

    /// Asks the CPU for what [`Self::step`] will soon read for the rows after `row`.
    #[inline(always)]
    pub fn fetch_after(&self, units: &ColumnsMut, row: usize) {
        const LEAD: usize = 8;
        let grid_and_center = |row: usize| {
            let (_, class) = self.kinds[units.identity.get(row)?.kind]?;
            Some((&self.classes[class].grid, units.position[row].0))
        };
        if let Some((grid, center)) = grid_and_center(row + LEAD) {
            grid.fetch_buckets(center);
        }
    }

    /// The unit's step among the others.
    #[inline]
    pub fn step(&self, units: &ColumnsMut, row: usize, feelers: &mut Feelers) -> Vec2 {
        let (identity, condition) = (units.identity[row], units.condition[row]);
        let step = units.step[row].0;
        let Some((body, _)) = self.kinds[identity.kind] else { return step };
        let yields = step != Vec2::ZERO && !condition.shoved;
        if condition.dead || !(body.pushable || yields) {
            return step;
        }
        let own = Disc { center: units.position[row].0, id: identity.id.0, tag: 0 };
        let Feelers { near, contacts } = feelers;
        contacts.clear();
        for class in self.classes.iter().filter(|class| !class.is_empty) {
            class.grid.each_near(
                own,
                (body.radius + class.largest) * NOTICE,
                near,
                #[inline(always)]
                |disc| {
                    if let Some((other, _)) = self.kinds[KindId::from_index(disc.tag as usize)] {
                        let offset = own.center - disc.center;
                        contacts.extend(Contact::new(body, other, offset, [own.id, disc.id]));
                    }
                },
            );
        }
        if contacts.is_empty() {
            return step;
        }
        push(body, contacts) + if yields { yielded(step, contacts) } else { step }
    }
}
