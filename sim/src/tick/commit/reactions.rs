//! Reactions: actions that a contact asks of either party.

use super::Committer;
use crate::base::ids::UnitId;
use crate::model::{ActionId, StatusId};
use crate::rules::outcome::Outcome;
use crate::rules::reaction::{Stimulus, answers, pick, side_of};
use crate::tick::log::Record;
use crate::tick::resolve::Contact;
use crate::world::instance::InstanceKey;
use std::cmp::Reverse;

/// The least of one unit's wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Asked {
    unit: UnitId,
    priority: Reverse<i32>,
    contact: (UnitId, InstanceKey),
    listed: usize,
    action: ActionId,
}

impl Committer<'_> {
    pub(super) fn ask_reactions(&mut self, row: usize, contact: &Contact, broke_guard: bool) {
        let (model, units) = (self.cx.model, &self.units);
        let instance = &self.instances[contact.instance as usize];
        let attack = &model.attacks[instance.attack];
        let hurtbox =
            &model.units[units.identity[row].kind].hurtboxes[usize::from(contact.hurtbox)];
        let stands_firm = contact.outcome == Outcome::Hit
            && units.condition[row].statuses.contains(StatusId::SUPER_ARMOR);
        for (listed, reaction) in attack.reactions.iter().chain(&hurtbox.reactions).enumerate() {
            let party = match reaction.by_attacker {
                _ if !answers(reaction, contact.outcome) => None,
                true => units.row_of(instance.by.unit).map(|own| (own, units.position[row].0)),
                false => (!stands_firm).then_some((row, instance.from)),
            };
            let Some((own, other)) = party else { continue };
            let side = side_of(units.facing[own].0, other - units.position[own].0);
            let stimulus = Stimulus { side, impact: attack.impact, broke_guard };
            let identity = units.identity[own];
            if let Some(action) = pick(model, &model.units[identity.kind], reaction.asks, stimulus)
            {
                self.ledger.asked.push(Asked {
                    unit: identity.id,
                    priority: Reverse(reaction.priority),
                    contact: (units.identity[row].id, instance.key()),
                    listed,
                    action,
                });
            }
        }
    }

    pub(super) fn reactions(&mut self) {
        let mut asked = std::mem::take(&mut self.ledger.asked);
        asked.sort_unstable();
        asked.dedup_by_key(|asked| asked.unit);
        for Asked { unit, action, .. } in asked.drain(..) {
            let Some(row) = self.units.living(unit) else { continue };
            self.units.intent[row].request(action, true);
            self.rouse(row);
            if self.cx.logging {
                self.log.push(Record::Reaction { unit, action });
            }
        }
        self.ledger.asked = asked;
    }
}
