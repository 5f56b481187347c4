//! Attacks, buffs and triggers that can feed themselves.

use super::notes::{Consequence, LintNotes};
use crate::base::cold_sort;
use crate::load::report::{Report, Span, quoted};
use crate::model::{AttackId, BuffId, Effects, Model, Set, TagId, TriggerId, TriggerOn};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::VecDeque;

/// In one strongly connected component, so many triggers are tried as a cycle's start, those with the
/// longest `chain` first. Trying all would take quadratic time.
const STARTS: usize = 16;
/// A longer cycle is cut short in its message.
const NAMED: usize = 12;

const OF_A_HIT: [TriggerOn; 3] = [TriggerOn::Hit, TriggerOn::Crit, TriggerOn::HitTaken];
const OF_DAMAGE: [TriggerOn; 4] =
    [TriggerOn::Damaged, TriggerOn::HealthBelow, TriggerOn::Kill, TriggerOn::Death];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Vertex {
    Attack(AttackId),
    Buff(BuffId),
    Trigger(TriggerId),
    /// A [`TriggerOn`], with this tag or with any. It spares an edge from each cause to each trigger.
    Event(u8, Option<TagId>),
}

/// An edge runs from a cause to what it causes, and says whether that is one deeper.
type Graph = DiGraphMap<Vertex, bool>;

pub fn check(model: &Model, notes: &LintNotes, report: &Report) {
    let mut causes = CauseGraph { model, notes, graph: Graph::new() };
    causes.add_attacks_and_buffs();
    // Without triggers no `chain` stops a cycle, so each of a component's members lies on one.
    for component in causes.components() {
        if let Some(cycle) =
            component.first().and_then(|&start| causes.cycle_from(start, &component))
        {
            causes.warn(&cycle, "and nothing ends it while it finds targets", report);
        }
    }
    causes.add_triggers();
    for component in causes.components() {
        let mut starts: Vec<_> = component
            .iter()
            .filter_map(|&node| Some((Reverse(causes.chain(node)?), node)))
            .collect();
        cold_sort::by(&mut starts, Ord::cmp);
        let mut starts = starts.into_iter().take(STARTS);
        if let Some(cycle) = starts.find_map(|(_, start)| causes.cycle_from(start, &component)) {
            causes.warn(&cycle, "as far as `chain` allows", report);
        }
    }
}

struct CauseGraph<'a> {
    model: &'a Model,
    notes: &'a LintNotes,
    graph: Graph,
}

impl CauseGraph<'_> {
    fn add_attacks_and_buffs(&mut self) {
        let (model, notes) = (self.model, self.notes);
        for (id, attack) in model.attacks.iter().filter(|(id, _)| notes.attacks[*id].is_some()) {
            let node = Vertex::Attack(id);
            self.add_effects(node, attack.on_hit, attack.tags);
            self.add_effects(node, attack.on_end, attack.tags);
            self.add_events(node, &OF_A_HIT, attack.tags, false);
            if attack.counterable {
                self.add_events(node, &[TriggerOn::Countered], attack.tags, false);
            }
            if attack.stun > 0 {
                self.add_events(node, &[TriggerOn::Stun], attack.tags, false);
            }
        }
        for (id, buff) in model.buffs.iter().filter(|(id, _)| notes.buffs[*id].is_some()) {
            for effects in [buff.on_pulse, buff.on_apply, buff.on_expire] {
                self.add_effects(Vertex::Buff(id), effects, buff.tags);
            }
        }
    }

    fn add_triggers(&mut self) {
        for (id, trigger) in self.model.triggers.iter() {
            if self.notes.triggers[id].is_none() || trigger.chance == 0.0 {
                continue;
            }
            let node = Vertex::Trigger(id);
            self.add_effects(node, trigger.effects, Set::EMPTY);
            for tag in trigger.tags.iter().map(Some).chain(trigger.tags.is_empty().then_some(None))
            {
                self.graph.add_edge(Vertex::Event(trigger.on as u8, tag), node, false);
            }
        }
    }

    fn add_effects(&mut self, cause: Vertex, effects: Effects, tags: Set<TagId>) {
        let (model, deeper) = (self.model, matches!(cause, Vertex::Trigger(_)));
        for effect in effects.ids().filter(|&id| model.effects[id].chance > 0.0) {
            match self.notes.consequences[effect] {
                Consequence::Attack(attack) => {
                    self.graph.add_edge(cause, Vertex::Attack(attack), deeper);
                }
                Consequence::Buff(buff) => {
                    self.graph.add_edge(cause, Vertex::Buff(buff), deeper);
                }
                Consequence::Damage => self.add_events(cause, &OF_DAMAGE, tags, deeper),
                Consequence::Energy => {
                    self.add_events(cause, &[TriggerOn::EnergyFull], tags, false)
                }
                Consequence::None => {}
            }
        }
    }

    fn add_events(&mut self, cause: Vertex, events: &[TriggerOn], tags: Set<TagId>, deeper: bool) {
        for tag in tags.iter().map(Some).chain([None]) {
            for &on in events {
                self.graph.add_edge(cause, Vertex::Event(on as u8, tag), deeper);
            }
        }
    }

    /// The sets of nodes that can all reach one another, each sorted.
    fn components(&self) -> impl Iterator<Item = Vec<Vertex>> {
        let components = kosaraju_scc(&self.graph).into_iter();
        components
            .filter(|nodes| nodes.len() > 1 || self.graph.contains_edge(nodes[0], nodes[0]))
            .map(|mut nodes| {
                cold_sort::by(&mut nodes, Ord::cmp);
                nodes
            })
    }

    fn chain(&self, node: Vertex) -> Option<u32> {
        match node {
            Vertex::Trigger(id) => Some(self.model.triggers[id].chain.into()),
            _ => None,
        }
    }

    /// The shallowest way from `start`, at depth 0, back to it that no trigger's `chain` cuts.
    fn cycle_from(&self, start: Vertex, component: &[Vertex]) -> Option<Vec<Vertex>> {
        let mut came_from = FxHashMap::default();
        let mut queue = VecDeque::from([(start, None, 0)]);
        while let Some((node, before, depth)) = queue.pop_front() {
            if let Some(before) = before {
                if node == start {
                    let back = std::iter::successors(Some(before), |at| came_from.get(at).copied());
                    let mut cycle: Vec<_> = [start].into_iter().chain(back).collect();
                    cycle.reverse();
                    return Some(cycle);
                }
                if came_from.contains_key(&node) {
                    continue;
                }
                came_from.insert(node, before);
            }
            for (_, next, &deeper) in self.graph.edges(node) {
                let depth = depth + u32::from(deeper);
                if component.binary_search(&next).is_ok()
                    && self.chain(next).is_none_or(|chain| depth <= chain)
                {
                    let add = if deeper { VecDeque::push_back } else { VecDeque::push_front };
                    add(&mut queue, (next, Some(node), depth));
                }
            }
        }
        None
    }

    fn warn(&self, cycle: &[Vertex], how_far: &str, report: &Report) {
        let (mut names, spans): (Vec<_>, Vec<_>) =
            cycle.iter().filter_map(|&node| self.describe(node)).unzip();
        if names.len() > NAMED {
            let last = names.len() - 1;
            names.splice(NAMED - 2..last, [format!("{} more", last - (NAMED - 2))]);
        }
        if let Some(&span) = spans.first() {
            let names = names.join(" -> ");
            report.warn(span, format!("this cycle can feed itself, {how_far}: {names}"));
        }
    }

    fn describe(&self, node: Vertex) -> Option<(String, Span)> {
        let (model, notes) = (self.model, self.notes);
        let (kind, name, span) = match node {
            Vertex::Attack(id) => ("attack", &model.attacks[id].name, notes.attacks[id]),
            Vertex::Buff(id) => ("buff", &model.buffs[id].name, notes.buffs[id]),
            Vertex::Trigger(id) => ("trigger", &model.triggers[id].name, notes.triggers[id]),
            Vertex::Event(..) => return None,
        };
        Some((format!("{kind} {}", quoted(name)), span?))
    }
}
