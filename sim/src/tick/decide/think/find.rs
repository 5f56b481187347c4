//! Choosing a target. Ties go to the nearer center, then to the lower id.

use crate::model::{Find, Pick};
use crate::spatial::{Circle, Found, Neighbor};
use crate::tick::shared::filter::{Filter, health_share};
use crate::tick::shared::seeking::Seeker;

#[derive(Default)]
pub struct SearchBuffers {
    found: Found,
    candidates: Vec<Neighbor>,
    around: Vec<Neighbor>,
}

/// The best target for the unit in `row`.
pub fn find_target(
    seeker: Seeker,
    row: usize,
    &Find { pick, of, within, unit, below, among }: &Find,
    SearchBuffers { found, candidates, around }: &mut SearchBuffers,
) -> Option<Neighbor> {
    let (own, center) = (seeker.view.units.identity[row], seeker.view.units.position[row].0);
    let filter = &Filter { seeker: own.id, faction: own.faction, of, unit, below };
    let reach = Circle { center, radius: within };
    match if matches!(pick, Pick::Nearest) { Some(1) } else { among } {
        Some(most) => seeker.nearest(reach, filter, most as usize, |_| true, candidates),
        None => seeker.all_within(reach, filter, found, candidates),
    }
    let mut badness = |candidate: &Neighbor| match pick {
        Pick::Nearest => 0,
        // Floats that aren't negative sort as their bits do.
        Pick::Weakest => health_share(seeker.view, candidate.row as usize).to_bits(),
        Pick::Densest { radius } => {
            seeker.all_within(Circle { center: candidate.position, radius }, filter, found, around);
            u64::MAX - around.len() as u64
        }
    };
    let key = |it: &&Neighbor| (badness(it), it.distance_squared.to_bits(), it.id);
    candidates.iter().min_by_key(key).copied()
}
