//! Searches for a target, by a brain or a homing shot. In a pile each one meets everybody, so such
//! searches count against `limits.bystanders`.

use super::filter::{Filter, health_share};
use super::limits::Allowance;
use super::shortlists::Shortlists;
use super::view::View;
use crate::base::ids::UnitId;
use crate::model::Pick;
use crate::spatial::{Circle, Found, GroupMask, Index, Nearest, Neighbor};
use std::cell::{Cell, RefCell};

/// A search with no more units than this within its reach counts for nothing. How many an index
/// offers beyond its reach differs between indexes, so only a larger one is counted, and exactly.
const PILE: usize = 1000;

/// Once the allowance is spent its searches find nobody, and the tick is lost.
#[derive(Clone, Copy)]
pub struct Seeker<'a> {
    pub view: &'a View<'a>,
    pub index: &'a Index,
    pub shortlists: &'a Shortlists,
    pub allowance: &'a Allowance,
}

/// Puts the filter to the units that one search meets, and counts them.
struct SearchFilter<'a> {
    view: &'a View<'a>,
    filter: &'a Filter,
    /// Those of the factions sought that fit the filter, and the rest.
    sought: Cell<usize>,
    wasted: Cell<usize>,
}

impl<'a> SearchFilter<'a> {
    fn new(view: &'a View<'a>, filter: &'a Filter) -> Self {
        Self { view, filter, sought: Cell::new(0), wasted: Cell::new(0) }
    }

    /// The unit's id, if it passes the filter.
    #[inline(always)]
    fn meet(&self, row: u32) -> Option<UnitId> {
        let other = self.view.units.identity[row as usize];
        if !(self.filter.seeks(other.faction) && self.filter.fits(self.view, row as usize)) {
            self.wasted.update(|count| count + 1);
            return None;
        }
        self.sought.update(|count| count + 1);
        self.filter.is_related(other.id, other.faction).then_some(other.id)
    }
}

impl Seeker<'_> {
    /// Replaces `out` by the `k` nearest centers in a circle, among the units that pass the filter
    /// and `accepts`, ordered by squared distance and then id.
    #[inline]
    pub fn nearest(
        self,
        circle: Circle,
        filter: &Filter,
        k: usize,
        accepts: impl Fn(UnitId) -> bool,
        out: &mut Vec<Neighbor>,
    ) {
        self.nearest_where(circle, filter, k, |_, id| accepts(id), out);
    }

    /// As [`Self::nearest`], where `accepts` is told the row too.
    #[inline]
    pub fn nearest_where(
        self,
        Circle { center, radius }: Circle,
        filter: &Filter,
        k: usize,
        accepts: impl Fn(u32, UnitId) -> bool,
        out: &mut Vec<Neighbor>,
    ) {
        if self.allowance.is_spent() {
            return out.clear();
        }
        let screen = SearchFilter::new(self.view, filter);
        let id_of = |row| screen.meet(row).filter(|&id| accepts(row, id)).map(|id| id.0);
        self.search(&screen, Nearest::new(center, radius * radius, k, &id_of, out));
        if screen.sought.get() > PILE {
            let reach = out.get(k - 1).map_or(radius * radius, |last| last.distance_squared);
            let screen = SearchFilter::new(self.view, filter);
            let count = |row| screen.meet(row).and(None);
            self.search(&screen, Nearest::new(center, reach, 1, &count, &mut Vec::new()));
            self.charge(&screen);
        }
    }

    /// Replaces `out` by all who pass the filter and whose centers lie in a circle, in no order.
    /// The units must stand where the index has them. `found` is a buffer.
    pub fn all_within(
        self,
        circle: Circle,
        filter: &Filter,
        found: &mut Found,
        out: &mut Vec<Neighbor>,
    ) {
        out.clear();
        if self.allowance.is_spent() {
            return;
        }
        let (list, limit) = (self.shortlists.of(filter), circle.radius * circle.radius);
        if let Some(tree) = list.tree() {
            found.clear();
            let found = RefCell::new(&mut *found);
            let keep = |row| {
                found.borrow_mut().push_if(row, true);
                None
            };
            let search = Nearest::new(circle.center, limit, 1, &keep, out);
            tree.nearest(&|factions| filter.may_seek(factions), search);
        } else {
            self.index.overlapping(circle, self.groups(filter), found);
        }
        let screen = SearchFilter::new(self.view, filter);
        out.extend(found.rows().iter().filter_map(|&row| {
            let position = self.view.units.position[row as usize].0;
            let distance_squared = circle.center.distance_squared(position);
            let id = if distance_squared <= limit { screen.meet(row)?.0 } else { return None };
            Some(Neighbor { row, id, position, distance_squared })
        }));
        if list.tree().is_none() {
            // A large body is found from afar.
            list.note_waste(
                found.rows().len() - screen.sought.get(),
                self.view,
                self.index,
                filter,
            );
        }
        self.charge(&screen);
    }

    /// The candidate with the least is the best. The pair are buffers.
    #[inline]
    pub fn badness(
        self,
        pick: Pick,
        candidate: &Neighbor,
        filter: &Filter,
        (found, around): (&mut Found, &mut Vec<Neighbor>),
    ) -> u64 {
        match pick {
            Pick::Nearest => 0,
            // Floats that aren't negative sort as their bits do.
            Pick::Weakest => health_share(self.view, candidate.row as usize).to_bits(),
            Pick::Densest { radius } => {
                self.all_within(
                    Circle { center: candidate.position, radius },
                    filter,
                    found,
                    around,
                );
                u64::MAX - around.len() as u64
            }
        }
    }

    fn search(self, screen: &SearchFilter, search: Nearest) {
        let (filter, list) = (screen.filter, self.shortlists.of(screen.filter));
        if let Some(tree) = list.tree() {
            tree.nearest(&|factions| filter.may_seek(factions), search);
        } else {
            self.index.nearest(self.groups(filter), search);
            list.note_waste(screen.wasted.get(), self.view, self.index, filter);
        }
    }

    fn groups(self, filter: &Filter) -> GroupMask {
        self.view.plan.groups(filter.of, filter.faction).0
    }

    fn charge(self, screen: &SearchFilter) {
        if screen.sought.get() > PILE {
            self.allowance.spend(screen.sought.get() as u64);
        }
    }
}
