//! For `explain`: one unit's coming thought, played on a copy of its mind, with notes.
//!
//! A thought reads only the state at the start of the tick, so the real one goes the same way.

use super::find::{Criteria, Objection, SearchBuffers, ordered_target, shortlists_for};
use super::thinker::{Course, Thinker, ticks_to_turn};
use crate::base::cold_sort;
use crate::base::ids::{Tick, UnitId};
use crate::brain::{Host, NodeId, Status};
use crate::model::{ActionId, Brain, BrainId, Find, Leaf, Pick, Predicate, Walk, Whose};
use crate::rules::choice::Refusal;
use crate::rules::formulas::{Facts, Reading};
use crate::spatial::Index;
use crate::tick::shared::context::Context;
use crate::tick::shared::limits::Allowance;
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::Combatants;
use crate::world::units::Columns;

pub struct Rehearsal {
    pub brain: BrainId,
    /// In the order in which they were entered. Empty where it does not think on this tick.
    pub visits: Vec<Visit>,
    /// After the thought.
    pub target: Option<UnitId>,
    pub next_thought: Tick,
}

pub struct Visit {
    pub node: NodeId,
    pub status: Status,
    /// What the node's slot holds afterwards.
    pub word: Option<u32>,
    pub note: Option<Note>,
}

/// What lies behind a leaf's status.
pub enum Note {
    NoTarget,
    /// The distance to the target's edge, and the one that the leaf compares it with.
    Gap(f32, f32),
    /// A wall hides the target.
    Hidden,
    NoWay,
    WalksStraight,
    WalksAround,
    /// The actions that it would request, each with what forbids that.
    Actions(Vec<(ActionId, Option<Refusal>)>),
    Found(Finding),
    Condition(Reading),
}

pub struct Finding {
    pub target: Option<UnitId>,
    pub is_taunted: bool,
    pub is_ordered: bool,
    /// Nearest first: the others within its range, and the nearest beyond.
    pub passed_over: Vec<PassedOver>,
}

pub struct PassedOver {
    pub unit: UnitId,
    pub distance: f32,
    pub why: Why,
    /// The `when` that it fails.
    pub unmet: Option<Reading>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Why {
    TooFar,
    /// It spawned on this tick.
    Unseen,
    Unfit(Objection),
    /// It is not `among` the nearest.
    Crowded,
    Outranked,
}

/// Absent for a unit that is dead or has no behavior tree.
pub fn rehearse(cx: &Context, world: &World, index: &Index, id: UnitId) -> Option<Rehearsal> {
    let (combatants, columns) = (Combatants::lock(&world.units), Columns::lock(&world.units));
    let (view, columns) = (View::new(cx, combatants.columns(), world), columns.columns());
    let row = view.units.rows.of(id).filter(|&row| !view.units.condition[row].dead)?;
    let Brain::Tree(brain) = cx.model.units[view.units.identity[row].kind].brain? else {
        return None;
    };
    let (def, mut mind) = (&cx.model.brains[brain], columns.mind[row].clone());
    let (wait, mut visits) = (ticks_to_turn(id, def.think, cx.now), Vec::new());
    let rests = columns.next_thought[row].is_after(cx.now) || world.host.journeys.contains_key(&id);
    if wait == 0 && !rests {
        // Its own lists and allowance, so that the tick's are not touched.
        let (shortlists, allowance) = (&shortlists_for(cx.rules()), &Allowance::new(u64::MAX));
        let seeker = Seeker { view: &view, index, shortlists, allowance };
        let (mut buffers, mut intent) = (SearchBuffers::default(), columns.intent[row].clone());
        let mut thinker = Thinker::new(seeker, &mut buffers, def, row, &mut intent);
        thinker.target_id = mind.target;
        let mut notetaker = Notetaker { thinker, seeker, row, note: None, visits };
        def.tree.think(&mut mind.memory, cx.now, &mut notetaker);
        (mind.target, visits) = (notetaker.thinker.target_id, notetaker.visits);
        cold_sort::by_key(&mut visits, |visit| visit.node);
    }
    let next_thought = cx.now.after(if wait == 0 { def.think } else { wait });
    let target = mind.target.filter(|&target| view.units.rows.of(target).is_some());
    Some(Rehearsal { brain, visits, target, next_thought })
}

struct Notetaker<'a> {
    thinker: Thinker<'a>,
    seeker: Seeker<'a>,
    row: usize,
    /// Of the leaf that was just performed.
    note: Option<Note>,
    visits: Vec<Visit>,
}

impl Host<Leaf> for Notetaker<'_> {
    fn perform(&mut self, leaf: &Leaf, node: NodeId) -> Status {
        let status = self.thinker.perform(leaf, node);
        self.note = self.note_on(leaf, node, status);
        status
    }

    fn passes(&self, chance: f64, node: NodeId) -> bool {
        self.thinker.passes(chance, node)
    }

    fn visited(&mut self, node: NodeId, status: Status, word: impl FnOnce() -> Option<u32>) {
        self.visits.push(Visit { node, status, word: word(), note: self.note.take() });
    }
}

impl Notetaker<'_> {
    fn note_on(&self, leaf: &Leaf, node: NodeId, status: Status) -> Option<Note> {
        let thinker = &self.thinker;
        let asks = |action| (action, thinker.refusal(action));
        let walks = || match thinker.course {
            _ if status == Status::Failure => Note::NoWay,
            Course::Around(_) => Note::WalksAround,
            _ => Note::WalksStraight,
        };
        Some(match (leaf, thinker.target()) {
            (Leaf::Find(find), _) => Note::Found(self.finding(find)),
            (&Leaf::Use(action) | &Leaf::Predicate(Predicate::Ready(action)), _) => {
                Note::Actions(vec![asks(action)])
            }
            (&Leaf::Predicate(Predicate::When(when)), _) => thinker
                .scope(when, node)
                .map_or(Note::NoTarget, |it| Note::Condition(it.reading(when))),
            (Leaf::Walk(Walk::GoTo { .. }, _), _) if status != Status::Success => walks(),
            (_, None) if needs_target(leaf) => Note::NoTarget,
            (Leaf::Walk(Walk::Approach(_), _), _) if status != Status::Success => walks(),
            (
                &Leaf::Walk(Walk::Approach(distance) | Walk::Retreat(distance), _)
                | &Leaf::Predicate(Predicate::TargetWithin(distance)),
                Some(target),
            ) => Note::Gap(target.gap, target.length_of(distance)),
            (Leaf::UseAny, Some(target)) => {
                let (gap, arsenal) = (target.gap, target.arsenal);
                if gap > arsenal.longest && !arsenal.actions.is_empty() {
                    Note::Gap(gap, arsenal.longest)
                } else if !thinker.sees(target.position) {
                    Note::Hidden
                } else {
                    let in_reach = arsenal.actions.iter().filter(|(_, reach)| gap <= *reach);
                    Note::Actions(in_reach.map(|&(action, _)| asks(action)).collect())
                }
            }
            _ => return None,
        })
    }

    fn finding(&self, find: &Find) -> Finding {
        let (view, target) = (self.seeker.view, self.thinker.target_id);
        let taunter = view.actor(self.row).taunter().filter(|_| find.of.enemy);
        let is_taunted = target.is_some() && target == taunter;
        let is_ordered = !is_taunted && ordered_target(view, self.row, find).is_some();
        if is_taunted || is_ordered {
            return Finding { target, is_taunted, is_ordered, passed_over: Vec::new() };
        }
        let mut is_seen = vec![false; view.units.identity.len()];
        self.seeker.index.each_row(|row, _| is_seen[row as usize] = true);
        let (criteria, center) =
            (Criteria::new(view, self.row, find), view.units.position[self.row].0);
        let sought = (view.units.identity.iter().enumerate())
            .filter(|&(row, it)| {
                !view.units.condition[row].dead && criteria.filter.is_related(it.id, it.faction)
            })
            .map(|(row, it)| (center.distance_squared(view.units.position[row].0), it.id, row));
        let mut sought: Vec<_> = sought.collect();
        cold_sort::by_key(&mut sought, |&(squared, id, _)| (squared.to_bits(), id));
        let in_range = sought.partition_point(|it| it.0 <= find.within * find.within);
        sought.truncate(in_range + usize::from(target.is_none()));

        let among = find.among.filter(|_| !matches!(find.pick, Pick::Nearest));
        let (mut passed_over, mut fitting) = (Vec::new(), 0);
        for (nth, (squared, unit, row)) in sought.into_iter().enumerate() {
            let why = if nth >= in_range {
                Why::TooFar
            } else if !is_seen[row] {
                Why::Unseen
            } else if let Some(objection) = criteria.objection(row) {
                Why::Unfit(objection)
            } else {
                fitting += 1;
                if among.is_some_and(|most| fitting > most) { Why::Crowded } else { Why::Outranked }
            };
            if Some(unit) != target {
                let unmet = criteria.condition(row).filter(|_| why == Why::Unfit(Objection::Unmet));
                let unmet = unmet.map(|(when, scope)| scope.reading(when));
                passed_over.push(PassedOver { unit, distance: squared.sqrt(), why, unmet });
            }
        }
        Finding { target, is_taunted, is_ordered, passed_over }
    }
}

fn needs_target(leaf: &Leaf) -> bool {
    matches!(
        leaf,
        Leaf::Aim
            | Leaf::UseAny
            | Leaf::Walk(Walk::Approach(_) | Walk::Retreat(_), _)
            | Leaf::Predicate(
                Predicate::TargetWithin(_)
                    | Predicate::LineOfSight
                    | Predicate::HealthBelow(Whose::Target, _)
                    | Predicate::HasBuff(Whose::Target, ..)
                    | Predicate::HasStatus(Whose::Target, _)
            )
    )
}
