//! Ways around walls: one flow field for each crowd, and a search for each loner.
//!
//! Which of the two a unit gets depends on this tick's requests alone. A field is a pure function of
//! the map and the goal, so whether it was still at hand changes nothing but the time taken.

use crate::base::workers::Workers;
use crate::model::{BrainDef, Paths};
use crate::nav::{Cell, FlowField, Map, PathFinder};
use glam::Vec2;

/// So many units bound for one cell are a crowd.
const CROWD: u64 = 32;
/// The most cells in all the fields that are kept, at three bytes each; and the most fields.
const KEPT_CELLS: u64 = 16 << 20;
const KEPT_FIELDS: u64 = 256;
const SEARCHES_PER_THREAD: usize = 16;

/// A unit that wants to get to a point that it cannot see.
#[derive(Clone, Copy)]
pub struct PathRequest {
    row: u32,
    from: Vec2,
    to: Vec2,
    goal: Cell,
    pace: f32,
    paths: Paths,
    /// Of units that think every n ticks, each one that asks stands for n.
    stands_for: u32,
    direction: Option<Vec2>,
}

impl PathRequest {
    /// Absent where no way leads there, which the map's regions tell without a search.
    pub fn new(
        map: &Map,
        brain: &BrainDef,
        row: usize,
        (from, to): (Vec2, Vec2),
        pace: f32,
    ) -> Option<Self> {
        let goal = map.cell_at(to).filter(|_| map.connected(from, to))?;
        let (row, paths, stands_for) = (row as u32, brain.paths, brain.think);
        Some(Self { row, from, to, goal, pace, paths, stands_for, direction: None })
    }

    fn party(&self) -> (u8, u32, u32) {
        (self.paths as u8, self.goal.y, self.goal.x)
    }
}

#[derive(Default)]
pub struct Router {
    requests: Vec<PathRequest>,
    loners: Vec<PathRequest>,
    /// The one used last comes last.
    fields: Vec<(Cell, FlowField)>,
    finders: Vec<PathFinder>,
}

impl Router {
    /// Each request's row and heading, in no order.
    pub fn route(
        &mut self,
        map: &Map,
        requests: impl Iterator<Item = PathRequest>,
        workers: Workers,
    ) -> impl Iterator<Item = (usize, Vec2)> {
        self.requests.clear();
        self.requests.extend(requests);
        // No request's answer depends on its place within its party.
        self.requests.sort_unstable_by_key(PathRequest::party);
        self.loners.clear();
        for party in self.requests.chunk_by_mut(|a, b| a.party() == b.party()) {
            if is_crowd(party) {
                let field = field_toward(&mut self.fields, map, party[0].goal);
                party.iter_mut().for_each(|one| one.direction = field.direction(map, one.from));
            } else {
                self.loners.extend_from_slice(party);
            }
        }
        self.search(map, workers.for_work(self.loners.len(), SEARCHES_PER_THREAD));
        let all = self.requests.iter().chain(&self.loners);
        all.filter_map(|one| Some((one.row as usize, one.direction? * one.pace)))
    }

    fn search(&mut self, map: &Map, workers: Workers) {
        let threads = workers.threads();
        self.finders.resize_with(self.finders.len().max(threads), PathFinder::default);
        let share = self.loners.len().div_ceil(threads).max(1);
        workers.each(self.loners.chunks_mut(share).zip(&mut self.finders), |(loners, finder)| {
            for loner in loners {
                let waypoint = finder.next_waypoint(map, loner.from, loner.to);
                loner.direction = waypoint.and_then(|point| (point - loner.from).try_normalize());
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

fn field_toward<'a>(kept: &'a mut Vec<(Cell, FlowField)>, map: &Map, goal: Cell) -> &'a FlowField {
    let cells = u64::from(map.grid().width()) * u64::from(map.grid().height());
    let room = (KEPT_CELLS / cells).clamp(1, KEPT_FIELDS) as usize;
    if let Some(at) = kept.iter().rposition(|entry| entry.0 == goal) {
        kept[at..].rotate_left(1);
    } else {
        if kept.len() >= room {
            kept.remove(0);
        }
        kept.push((goal, FlowField::toward(map, goal)));
    }
    &kept[kept.len() - 1].1
}
