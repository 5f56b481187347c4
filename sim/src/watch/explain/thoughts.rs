//! What a brain thought: the nodes that it ran, and whom it passed over.

use super::nodes;
use super::report::{PassedOver, Thought, ThoughtNode};
use super::scene::Scene;
use super::words::{self, figure, list, percent};
use crate::base::ids::UnitId;
use crate::brain::{Node, NodeId, Status};
use crate::model::{BrainDef, Find, Leaf, Pick};
use crate::rules::formulas::Reading;
use crate::tick::decide::{Finding, Note, Objection, Rehearsal, Visit, Why};

/// The most units that are listed for one `find`.
const LISTED: usize = 8;

impl Scene<'_> {
    pub fn thought(&self, id: UnitId, rehearsal: &Rehearsal) -> Option<Thought> {
        let Rehearsal { brain, ref visits, target, next_thought } = *rehearsal;
        let (brain, row) = (&self.view.model.brains[brain], self.view.units.rows.of(id)?);
        // Where each node that holds the present one ends.
        let mut ends = Vec::new();
        let nodes = visits.iter().enumerate().map(|(nth, visit)| {
            let (node, end) = brain.tree.node(visit.node);
            ends.retain(|&end| visit.node < end);
            let depth = ends.len() as u32;
            ends.push(end);
            let first_child = visits.get(nth + 1).map(|next| next.node).filter(|&next| next < end);
            let mut told = ThoughtNode {
                node: nodes::node(self.view.model, brain, node),
                depth,
                status: match visit.status {
                    Status::Success => "success",
                    Status::Failure => "failure",
                    Status::Running => "running",
                },
                reason: match &visit.note {
                    Some(note) => Some(self.note(note, row)),
                    None => own_reason(brain, visit, first_child),
                },
                passed_over: Vec::new(),
                more_passed_over: 0,
            };
            if let (Node::Leaf(Leaf::Find(find)), Some(Note::Found(finding))) = (node, &visit.note)
            {
                told.passed_over = self.passed_over(find, finding);
                told.more_passed_over = (finding.passed_over.len() - told.passed_over.len()) as u32;
            }
            told
        });
        Some(Thought {
            brain: brain.name.clone(),
            nodes: nodes.collect(),
            target,
            target_name: target.and_then(|target| self.name(target)),
            next_thought,
        })
    }

    fn note(&self, note: &Note, row: usize) -> String {
        match *note {
            Note::NoTarget => "it has no target".to_owned(),
            Note::Gap(gap, length) => {
                format!("the target's edge is {} away, against {}", figure(gap), figure(length))
            }
            Note::Condition(ref when) => words::reading(self.cx.rules(), when),
            Note::Hidden => "a wall hides the target".to_owned(),
            Note::NoWay => "no way that it fits leads there".to_owned(),
            Note::WalksStraight => "it walks straight there".to_owned(),
            Note::WalksAround => "it takes a path, for walls or slow ground".to_owned(),
            Note::Actions(ref actions) if actions.is_empty() => {
                "none of its actions suits the target".to_owned()
            }
            Note::Actions(ref actions) => list(actions.iter().map(|&(action, refusal)| {
                let name = &self.view.model.actions[action].name;
                match refusal {
                    None => format!("`{name}` is ready"),
                    Some(refusal) => {
                        let played = self.view.sheet(row).swapped(action);
                        format!("`{name}` is not ready ({})", self.refusal(refusal, played, row))
                    }
                }
            })),
            Note::Found(Finding { target: None, .. }) => "it finds nobody".to_owned(),
            Note::Found(Finding { target: Some(target), is_taunted, is_ordered, .. }) => {
                let taunt = if is_taunted { ", who taunts it" } else { "" };
                let order = if is_ordered { ", as the host has ordered" } else { "" };
                format!("it chooses {}{taunt}{order}", self.label(target))
            }
        }
    }

    fn passed_over(&self, find: &Find, finding: &Finding) -> Vec<PassedOver> {
        let listed = finding.passed_over.iter().take(LISTED).map(|it| {
            let (why, reason) = self.why(find, it.why, it.unmet.as_ref());
            PassedOver {
                unit: it.unit,
                name: self.name(it.unit),
                distance: it.distance,
                why,
                reason,
            }
        });
        listed.collect()
    }

    fn why(&self, find: &Find, why: Why, unmet: Option<&Reading>) -> (&'static str, String) {
        let kind = find.unit.map_or("", |kind| &self.view.model.units[kind].name);
        match why {
            Why::TooFar => ("too_far", format!("`find` looks only {} far", figure(find.within))),
            Why::Unseen => ("unseen", "it is seen from the tick after it spawns".to_owned()),
            Why::Unfit(Objection::OtherKind) => ("other_kind", format!("it is no `{kind}`")),
            Why::Unfit(Objection::Healthy) => {
                let share = percent(find.below.unwrap_or_default());
                ("healthy", format!("its health is not below {share}"))
            }
            Why::Unfit(Objection::OtherLayer) => {
                ("other_layer", "it is on no layer that the finder strikes".to_owned())
            }
            Why::Unfit(Objection::SealedOff) => {
                ("sealed_off", "no way that the finder fits leads within reach of it".to_owned())
            }
            Why::Unfit(Objection::OutOfSight) => {
                ("out_of_sight", "a wall hides it, and the finder cannot walk".to_owned())
            }
            Why::Unfit(Objection::Unmet) => {
                ("unmet", list(unmet.map(|when| words::unmet(self.cx.rules(), when))))
            }
            Why::Crowded => {
                let among = find.among.unwrap_or_default();
                ("not_among", format!("it is not among the {among} nearest"))
            }
            Why::Outranked => {
                let better = match find.pick {
                    Pick::Nearest => "is nearer",
                    Pick::Weakest => "is weaker",
                    Pick::Densest { .. } => "has more around it",
                };
                ("outranked", format!("the chosen one {better}, or wins the tie"))
            }
        }
    }
}

/// Of a node that is no leaf.
fn own_reason(brain: &BrainDef, visit: &Visit, first_child: Option<NodeId>) -> Option<String> {
    Some(match (brain.tree.node(visit.node).0, first_child) {
        (Node::Sequence { .. }, Some(child)) if child > visit.node + 1 => {
            "it goes on from the child that was running".to_owned()
        }
        (Node::Chance(_), None) => "the roll fails".to_owned(),
        (Node::Cooldown { .. }, None) => format!("it is ready on tick {}", visit.word?),
        (Node::Wait { .. }, _) => format!("until tick {}", visit.word?),
        (Node::Repeat { times: Some(_), .. }, _) => format!("{} done", visit.word?),
        (Node::Add(..) | Node::Test(..), _) => {
            format!("it is {}", figure(f32::from_bits(visit.word?)))
        }
        _ => return None,
    })
}
