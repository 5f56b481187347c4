//! Finding units by where they stand.

use super::error::HostError;
use super::names::Names;
use crate::api::simulation::{Simulation, index_config};
use crate::base::ids::UnitId;
use crate::base::workers::Workers;
use crate::model::{FactionId, Targets};
use crate::rules::outcome::Relation;
use crate::spatial::{Circle, Form, Found, GroupMask, Index, Nearest, Neighbor, Placed, direction};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::view::View;
use crate::world::access::{Bodies, Combatants};
use crate::world::command::{OutOfRange, check, check_angle, check_length, check_point};
use crate::world::components::Position;
use bytemuck::TransparentWrapper;
use glam::Vec2;
use std::fmt;

/// A shape in the world. Angles are degrees: 0 is +x, 90 is +y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A disc.
    Circle {
        /// Its middle.
        center: [f32; 2],
        /// From there to the edge. With 0 it is a point.
        radius: f32,
    },
    /// A rectangle.
    Rect {
        /// Its middle.
        center: [f32; 2],
        /// Along the facing, and across it.
        size: [f32; 2],
        /// How it is turned.
        facing: f32,
    },
    /// A slice of a disc.
    Sector {
        /// Its apex.
        center: [f32; 2],
        /// From there to the arc.
        radius: f32,
        /// The whole opening, up to 360.
        angle: f32,
        /// The middle of the opening.
        facing: f32,
    },
}

/// Whom a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Among<'a> {
    /// Everybody.
    All,
    /// Those of this faction.
    Faction(&'a str),
    /// The enemies of this living unit.
    EnemiesOf(UnitId),
    /// The others of its faction.
    AlliesOf(UnitId),
}

/// A unit that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Its id.
    pub unit: UnitId,
    /// From the search's center to its own; for a ray, how far that had gone as it touched.
    pub distance: f32,
}

/// What the last search found: nearest first, and then by id. Use it again, and searches allocate
/// nothing.
#[derive(Default)]
pub struct Hits {
    list: Vec<Hit>,
    rows: Found,
    neighbors: Vec<Neighbor>,
}

impl std::ops::Deref for Hits {
    type Target = [Hit];

    fn deref(&self) -> &[Hit] {
        &self.list
    }
}

impl fmt::Debug for Hits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}

impl Hits {
    /// `measure` gives the distance of each of `rows` that counts.
    fn list(&mut self, search: &Search, measure: impl Fn(usize) -> Option<f32>) {
        let hit =
            |&row: &u32| Some(Hit { unit: search.meet(row)?, distance: measure(row as usize)? });
        self.list.extend(self.rows.rows().iter().filter_map(hit));
        self.sort();
    }

    fn sort(&mut self) {
        self.list
            .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.unit.cmp(&b.unit)));
    }
}

impl Simulation {
    /// Finds the units that have a hurtbox which is switched on and touches the area. Layers and
    /// walls do not count.
    pub fn overlap(&self, area: Area, among: Among, hits: &mut Hits) -> Result<(), HostError> {
        hits.list.clear();
        let area = area.placed().map_err(HostError::out_of_range)?;
        self.search(among, |search| {
            search.index.overlapping(area.bounding_circle(), search.groups, &mut hits.rows);
            hits.list(search, |row| {
                let touches = search.hurtboxes(row).any(|hurtbox| area.overlaps(&hurtbox));
                touches.then(|| search.view.units.position[row].0.distance(area.center))
            });
        })
    }

    /// Finds the units whose hurtboxes a straight line touches, up to the first wall. Returns how far
    /// off that wall is, if there is one.
    pub fn ray(
        &self,
        from: [f32; 2],
        to: [f32; 2],
        among: Among,
        hits: &mut Hits,
    ) -> Result<Option<f32>, HostError> {
        hits.list.clear();
        let (from, to) = (Vec2::from(from), Vec2::from(to));
        check_point(from).and(check_point(to)).map_err(HostError::out_of_range)?;
        let map = self.scenario.model().world.map.as_ref();
        let wall = map.and_then(|map| map.first_wall(from, to));
        let to = wall.map_or(to, |share| from.lerp(to, share));
        let (tip, length) = (Circle { center: from, radius: 0.0 }, from.distance(to));
        self.search(among, |search| {
            search.index.swept(tip, to, search.groups, &mut hits.rows);
            hits.list(search, |row| {
                let shares = search.hurtboxes(row).filter_map(|it| it.first_touch(tip, to));
                shares.reduce(f32::min).map(|share| share * length)
            });
            wall.map(|_| length)
        })
    }

    /// Finds up to `count` units: those whose centers are nearest to a point, and no farther than
    /// `within`.
    pub fn nearest(
        &self,
        point: [f32; 2],
        within: f32,
        count: usize,
        among: Among,
        hits: &mut Hits,
    ) -> Result<(), HostError> {
        /// The index keeps its best by insertion, which is slow for more.
        const FEW: usize = 64;
        hits.list.clear();
        let (center, limit) = (Vec2::from(point), within * within);
        check_point(center).and(check_length(within)).map_err(HostError::out_of_range)?;
        self.search(among, |search| {
            if count > FEW {
                let reach = Circle { center, radius: within };
                search.index.overlapping(reach, search.groups, &mut hits.rows);
                hits.list(search, |row| {
                    let squared = center.distance_squared(search.view.units.position[row].0);
                    (squared <= limit).then(|| squared.sqrt())
                });
                hits.list.truncate(count);
            } else if count > 0 {
                let id_of = |row| search.meet(row).map(|id| id.0);
                let nearest = Nearest::new(center, limit, count, &id_of, &mut hits.neighbors);
                search.index.nearest(search.groups, nearest);
                let hit = |it: &Neighbor| Hit {
                    unit: UnitId(it.id),
                    distance: it.distance_squared.sqrt(),
                };
                hits.list.extend(hits.neighbors.iter().map(hit));
                hits.sort();
            }
        })
    }

    fn search<R>(&self, among: Among, work: impl FnOnce(&Search) -> R) -> Result<R, HostError> {
        let (model, plan, world) = (self.scenario.model(), &self.plan, &self.world);
        let guard = Combatants::lock(&world.units);
        let units = guard.columns();
        let party = |id| {
            let row = units.rows.of(id).ok_or(HostError::NoSuchUnit(id));
            row.map(|row| (id, units.identity[row].faction))
        };
        let allies = Targets { ally: true, ..Targets::default() };
        let sought = match among {
            Among::All => None,
            Among::Faction(name) => Some(((NOBODY, Names(model).faction(name)?), allies)),
            Among::EnemiesOf(id) => {
                Some((party(id)?, Targets { enemy: true, ..Targets::default() }))
            }
            Among::AlliesOf(id) => Some((party(id)?, allies)),
        };
        let groups = sought.map_or(GroupMask::MAX, |((_, own), of)| plan.groups(of, own).0);
        let (sheets, graves, now, level) =
            (&world.sheets, &world.graves, world.last_tick(), self.level);
        let (events, explaining) = (EventSet::NONE, false);
        let view = View { model, plan, now, level, units, sheets, graves, events, explaining };
        Ok(work(&Search { view, index: self.current_index(), groups, sought }))
    }

    fn current_index(&self) -> &Index {
        let build = || {
            let (mut index, bodies) = (
                Index::new(index_config(&self.plan, self.options)),
                Bodies::lock(&self.world.units),
            );
            let Bodies { position, footprint, .. } = bodies.columns();
            index.rebuild(Position::peel_slice(position), footprint, Workers::SERIAL);
            Box::new(index)
        };
        self.buffers.index.current().unwrap_or_else(|| self.spare_index.get_or_init(build))
    }
}

/// No unit ever has this id.
const NOBODY: UnitId = UnitId(u32::MAX);

struct Search<'a> {
    view: View<'a>,
    index: &'a Index,
    groups: GroupMask,
    /// Whose relations count, and which.
    sought: Option<((UnitId, FactionId), Targets)>,
}

impl Search<'_> {
    /// The unit's id, if it lives and is sought.
    fn meet(&self, row: u32) -> Option<UnitId> {
        let other = self.view.units.identity[row as usize];
        let is_related = |(own, of)| Relation::between(own, (other.id, other.faction)).is_in(of);
        let counts =
            !self.view.units.condition[row as usize].dead && self.sought.is_none_or(is_related);
        counts.then_some(other.id)
    }

    fn hurtboxes(&self, row: usize) -> impl Iterator<Item = Placed> {
        let all = self.view.hurtboxes(row).iter();
        let exposed = all.filter(move |it| !self.view.exposure(it, row).0.is_empty());
        exposed.map(move |hurtbox| self.view.place(hurtbox, row))
    }
}

impl Area {
    fn placed(self) -> Result<Placed, OutOfRange> {
        let (center, form, facing) = match self {
            Self::Circle { center, radius } => {
                check_length(radius)?;
                (center, Form::Circle { radius }, 0.0)
            }
            Self::Rect { center, size: [length, width], facing } => {
                check_length(length).and(check_length(width))?;
                (center, Form::Rect { length, width }, facing)
            }
            Self::Sector { center, radius, angle, facing } => {
                check_length(radius).and(check("an opening", angle.into(), [0.0, 360.0]))?;
                (center, Form::sector(radius, angle), facing)
            }
        };
        check_point(center.into()).and(check_angle(facing))?;
        Ok(Placed { form, center: center.into(), facing: direction(facing) })
    }
}
