//! Ways around walls and slow ground: one flow field for each crowd, and a search for each loner.
//!
//! Which of the two a unit gets depends on this tick's requests alone. A field is a pure function of
//! the map and the goal, so whether it was still at hand changes nothing but the work done.

use super::fields::Fields;
use crate::base::workers::Workers;
use crate::model::{Brain, KindId, Paths};
use crate::nav::{FloorId, FlowField, Map, PathFinder, Trip};
use crate::tick::shared::view::View;
use crate::world::extents::FieldExtent;
use glam::Vec2;

/// So many units bound for one cell are a crowd.
const CROWD: u64 = 32;
const SEARCHES_PER_THREAD: usize = 16;

/// A unit that wants to get to a point to which it cannot walk straight.
#[derive(Clone, Copy)]
pub struct PathRequest {
    row: u32,
    kind: KindId,
    position: Vec2,
    trip: Trip,
    pace: f32,
    paths: Paths,
    /// Of units that think every n ticks, each one that asks stands for n.
    stands_for: u32,
    direction: Option<Vec2>,
    /// How far its way holds that direction. Before the answer, how far that matters.
    run: f32,
    searched: u64,
}

impl PathRequest {
    /// Absent for a unit without a behavior tree.
    pub fn new(view: &View, row: usize, trip: Trip, pace: f32) -> Option<Self> {
        let kind = view.units.identity[row].kind;
        let Brain::Tree(brain) = view.model.units[kind].brain? else { return None };
        let def = &view.model.brains[brain];
        Some(Self { pace, paths: def.paths, ..Self::ordered(view, row, trip, def.think) })
    }

    /// For a unit that a host has sent, and that asks once in `stands_for` ticks.
    pub fn ordered(view: &View, row: usize, trip: Trip, stands_for: u32) -> Self {
        let (kind, position) = (view.units.identity[row].kind, view.units.position[row].0);
        let (row, pace, paths) = (row as u32, 1.0, Paths::Auto);
        let (direction, run, searched) = (None, 0.0, 0);
        Self { row, kind, position, trip, pace, paths, stands_for, direction, run, searched }
    }

    /// Asks also where the way turns, if that is within `distance`.
    pub fn looking_ahead(self, distance: f32) -> Self {
        Self { run: distance, ..self }
    }

    fn party(&self) -> (u8, FloorId, u32, u32) {
        (self.paths as u8, self.trip.floor, self.trip.goal.y, self.trip.goal.x)
    }

    fn follow(&mut self, floor: &Map, field: &FlowField) {
        let Trip { from, to, .. } = self.trip;
        let Some(way) = field.direction(floor, from) else { return self.head_for(to) };
        (self.direction, self.run) = (Some(way), self.straight_run(floor, field, way));
        if from != self.position {
            self.head_for(from + way * self.run.max(floor.cell_size()));
        }
    }

    fn head_for(&mut self, waypoint: Vec2) {
        let way = waypoint - self.position;
        (self.direction, self.run) = (way.try_normalize(), way.length());
    }

    /// How far a field keeps about the direction that it has at the start.
    fn straight_run(&self, floor: &Map, field: &FlowField, way: Vec2) -> f32 {
        /// The cosine of the widest turn that counts as straight on.
        const STRAIGHT: f32 = 0.95;
        let (from, hop, mut hops) = (self.trip.from, floor.cell_size() / 2.0, 1.0);
        while hop * hops < self.run {
            match field.direction_ahead(floor, from, from + way * (hop * hops)) {
                Some(there) if there.dot(way) >= STRAIGHT => hops += 1.0,
                // The last point may lie in a wall.
                None if hops > 1.0 => return hop * (hops - 1.0),
                _ => break,
            }
        }
        hop * hops
    }
}

#[derive(Default)]
pub struct Router {
    requests: Vec<PathRequest>,
    loners: Vec<PathRequest>,
    fields: Fields,
    finders: Vec<PathFinder>,
}

impl Router {
    /// Each request's row, heading and waypoint, in no order.
    pub fn route(
        &mut self,
        map: &Map,
        requests: impl Iterator<Item = PathRequest>,
        extents: &mut Vec<FieldExtent>,
        workers: Workers,
    ) -> impl Iterator<Item = (usize, Vec2, Vec2)> {
        self.requests.clear();
        self.requests.extend(requests);
        // No request's answer depends on its place within its party.
        self.requests.sort_unstable_by_key(PathRequest::party);
        self.loners.clear();
        for party in self.requests.chunk_by_mut(|a, b| a.party() == b.party()) {
            if is_crowd(party) {
                flow(&mut self.fields, extents, map, party);
            } else {
                self.loners.extend_from_slice(party);
            }
        }
        self.search(map, workers.for_work(self.loners.len(), SEARCHES_PER_THREAD));
        let all = self.requests.iter().chain(&self.loners);
        all.filter_map(|one| {
            let way = one.direction?;
            Some((one.row as usize, way * one.pace, one.position + way * one.run))
        })
    }

    /// The cells that the last call to [`Self::route`] searched, and for which kinds of unit.
    pub fn searched(&self) -> impl Iterator<Item = (KindId, u64)> {
        let all = self.requests.iter().chain(&self.loners);
        all.filter(|one| one.searched > 0).map(|one| (one.kind, one.searched))
    }

    fn search(&mut self, map: &Map, workers: Workers) {
        let threads = workers.threads();
        self.finders.resize_with(self.finders.len().max(threads), PathFinder::default);
        let share = self.loners.len().div_ceil(threads).max(1);
        workers.each(self.loners.chunks_mut(share).zip(&mut self.finders), |(loners, finder)| {
            for loner in loners {
                let (floor, Trip { from, to, .. }) = (map.floor(loner.trip.floor), loner.trip);
                let waypoint = match floor.is_weighed() {
                    true => finder.quickest_waypoint(floor, from, to),
                    false => finder.next_waypoint(floor, from, to),
                };
                loner.searched = finder.searched();
                waypoint.inspect(|&waypoint| loner.head_for(waypoint));
            }
        });
    }
}

fn is_crowd(party: &[PathRequest]) -> bool {
    let units = || party.iter().map(|one| u64::from(one.stands_for)).sum::<u64>();
    match party[0].paths {
        Paths::Auto => party.len() > 1 && units() >= CROWD,
        paths => paths == Paths::Flow,
    }
}

fn flow(fields: &mut Fields, extents: &mut Vec<FieldExtent>, map: &Map, party: &mut [PathRequest]) {
    let Trip { floor: id, goal, .. } = party[0].trip;
    let floor = map.floor(id);
    let searched = fields.with(extents, floor, (id, goal), |field| {
        for one in &mut *party {
            field.search_to(floor, one.trip.from);
            one.follow(floor, field);
        }
    });
    // Whose request took the field further depends on their order, so the first kind pays for all.
    if let Some(payer) = party.iter_mut().filter(|_| searched > 0).min_by_key(|one| one.kind) {
        payer.searched = searched.into();
    }
}
