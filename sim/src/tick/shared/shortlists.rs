//! Small indexes of the units that pass a filter, for searches that keep passing over others.
//!
//! One is built in mid-stage, once the searches with its filter have wasted about as much time as
//! building takes. So searches cost at most a few times what the better choice would have. A
//! shortlist changes no result, and when it is built may depend on the threads.

use super::filter::Filter;
use super::view::View;
use crate::base::cold_sort;
use crate::model::{FactionId, KindId, LayerId, Set};
use crate::spatial::{Index, KdTree, LabeledPoint};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A search passes over one unit in the time that building takes to look at so many rows, and over
/// so many in the time that it takes to sort in one unit.
const BUILDING: usize = 8;

/// A filter's `unit`, and the bits of its `below` and its `layers`.
type Tests = (Option<KindId>, Option<u64>, Option<u64>);

fn tests(unit: Option<KindId>, below: Option<f64>, layers: Option<Set<LayerId>>) -> Tests {
    (unit, below.map(f64::to_bits), layers.map(|layers| layers.0))
}

/// Sorted. For each, a list for seekers of a faction or two, and lists for seekers of nearly all,
/// without and with the neutral one.
pub struct Shortlists(Vec<(Tests, [Shortlist; 3])>);

#[derive(Default)]
pub struct Shortlist {
    /// The units that searches have passed over in this stage.
    wasted: AtomicUsize,
    tree: OnceLock<KdTree>,
    /// The last tree's memory, and how many units it had.
    spare: Mutex<KdTree>,
    last_count: usize,
}

impl Shortlists {
    /// For filters with these values of `unit` and `below`, and no `layers`.
    pub fn new(filters: impl Iterator<Item = (Option<KindId>, Option<f64>)>) -> Self {
        Self::with_layers(filters.map(|(unit, below)| (unit, below, None)))
    }

    pub fn with_layers(
        filters: impl Iterator<Item = (Option<KindId>, Option<f64>, Option<Set<LayerId>>)>,
    ) -> Self {
        let mut all: Vec<_> = filters.map(|it| tests(it.0, it.1, it.2)).collect();
        cold_sort::by(&mut all, Ord::cmp);
        all.dedup();
        Self(all.into_iter().map(|tests| (tests, <_>::default())).collect())
    }

    /// To be called before a stage's searches.
    pub fn clear(&mut self) {
        for list in self.0.iter_mut().flat_map(|(_, lists)| lists) {
            *list.wasted.get_mut() = 0;
            if let Some(tree) = list.tree.take() {
                (list.last_count, list.spare) = (tree.point_count(), Mutex::new(tree));
            }
        }
    }

    #[inline]
    pub fn of(&self, filter: &Filter) -> &Shortlist {
        let tests = tests(filter.unit, filter.below, filter.layers);
        let lists = &self.0[self.0.partition_point(|it| it.0 < tests)].1;
        match filter.seeks_strangers() {
            false => &lists[0],
            true => &lists[1 + usize::from(filter.seeks(FactionId::NEUTRAL))],
        }
    }
}

impl Shortlist {
    #[inline]
    pub fn tree(&self) -> Option<&KdTree> {
        self.tree.get()
    }

    /// Notes that a search of the whole index has passed over so many units.
    #[inline]
    pub fn note_waste(&self, wasted: usize, view: &View, index: &Index, filter: &Filter) {
        // A search of the shortlist would take as long as passing over a few.
        if wasted > BUILDING {
            let cost = view.units.identity.len() / BUILDING + self.last_count * BUILDING;
            if self.wasted.fetch_add(wasted, Relaxed) + wasted > cost {
                self.tree.get_or_init(|| self.build(view, index, filter));
            }
        }
    }

    #[cold]
    fn build(&self, view: &View, index: &Index, filter: &Filter) -> KdTree {
        let mut tree =
            std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
        let by_faction = !filter.seeks_strangers();
        let takes_neutrals = by_faction || filter.seeks(FactionId::NEUTRAL);
        // Searches see the units where the index has them, and none that is newer than it.
        tree.rebuild(by_faction, |points| {
            index.each_row(|row, position| {
                if filter.fits(view, row as usize) {
                    let faction = view.units.identity[row as usize].faction;
                    if takes_neutrals || faction != FactionId::NEUTRAL {
                        points.push(LabeledPoint { position, row, label: faction.0 });
                    }
                }
            });
        });
        tree
    }
}
