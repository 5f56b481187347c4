//! The reference index: it tests every row of the groups asked for.

use glam::Vec2;

use super::form::Circle;
use super::nearest::Nearest;
use super::probe::Probe;
use super::rows::{Footprint, Found, GROUPS, GroupMask, set_bits};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub row: u32,
    pub circle: Circle,
}

#[derive(Default)]
pub(super) struct Brute {
    pub groups: [Vec<Entry>; GROUPS as usize],
}

impl Brute {
    pub fn rebuild(&mut self, positions: &[Vec2], footprints: &[Footprint]) {
        self.groups.iter_mut().for_each(Vec::clear);
        for (row, (&center, footprint)) in (0..).zip(positions.iter().zip(footprints)) {
            let circle = Circle { center, radius: footprint.radius };
            self.groups[usize::from(footprint.group)].push(Entry { row, circle });
        }
    }

    pub fn find(&self, probe: impl Probe, groups: GroupMask, found: &mut Found) -> u32 {
        test_each(self.entries(groups), probe, found)
    }

    pub fn nearest(&self, groups: GroupMask, search: &mut Nearest) {
        self.entries(groups).for_each(|entry| search.offer(entry.row, entry.circle.center));
    }

    pub fn entries(&self, groups: GroupMask) -> impl Iterator<Item = &Entry> {
        set_bits(groups.into()).flat_map(|group| &self.groups[group])
    }
}

/// Adds the entries that the probe finds, and returns how many it tested.
pub(super) fn test_each<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    probe: impl Probe,
    found: &mut Found,
) -> u32 {
    entries.fold(0, |tested, entry| {
        found.push_if(entry.row, probe.finds(entry.circle));
        tested + 1
    })
}
