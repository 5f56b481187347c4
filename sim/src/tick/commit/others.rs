//! The effects that are neither damage, healing nor a new buff.

use super::Committer;
use super::triggers::{Cue, Phase};
use crate::model::*;
use crate::rules::actor::prolong;
use crate::rules::formula::positive;
use crate::tick::dispatch::whereabouts;
use crate::tick::resolve::Resolved;
use crate::world::{Origin, Parties};
use glam::Vec2;

impl Committer<'_> {
    pub(super) fn other_effects(&mut self, first_row: usize, block: &Resolved) {
        let now = self.cx.now;
        for deed in &block.others {
            let row = first_row + usize::from(deed.offset);
            if self.units.condition[row].dead {
                continue;
            }
            let parties =
                deed.blame.parties(&block.parties, self.instances, self.units.identity[row].id);
            match self.cx.model.effects[deed.what].kind {
                EffectKind::Dispel(buff) => self.dispel(row, buff),
                EffectKind::Knockback { distance, over } => {
                    let over = over.max(1);
                    let step = self.away_from(parties, row) * (distance / over as f32);
                    self.units.extra[row].get_mut().knockbacks.push((step, over));
                }
                EffectKind::Knockup(ticks) => {
                    prolong(&mut self.units.timers[row].airborne_until, now, ticks)
                }
                EffectKind::Action(action) => self.units.intent[row].request(action, true),
                EffectKind::OpenCancel { tag, duration } => {
                    let opened = &mut self.units.extra[row].get_mut().opened;
                    opened.retain(|&(_, until)| until > now);
                    opened.push((tag, now.next().after(duration)));
                }
                EffectKind::Energy(amount) => self.gain_energy(row, amount, parties),
                _ => unreachable!("`resolve` lists the other kinds apart"),
            }
            self.rouse(row);
        }
    }

    fn away_from(&self, parties: Parties, row: usize) -> Vec2 {
        let (position, facing) = if let Origin::Hit(number) = parties.origin {
            let instance = &self.instances[number as usize];
            (instance.from, instance.facing)
        } else {
            let source = whereabouts(&self.units.shared(), self.graves, parties.by.unit);
            (source.position, source.facing)
        };
        (self.units.position[row].0 - position).normalize_or(facing)
    }

    fn gain_energy(&mut self, row: usize, amount: f64, mut parties: Parties) {
        let victim = whereabouts(&self.units.shared(), self.graves, parties.target).kind;
        let full = self.sheets[self.units.condition[row].sheet].attributes[AttributeId::MAX_ENERGY];
        let energy = &mut self.units.extra[row].get_mut().energy;
        *energy = positive(*energy + amount * self.cx.model.units[victim].rarity_weight);
        if *energy >= full {
            *energy = 0.0;
            // Filling and casting count as one step, so that a cast on crit needs no `chain`.
            if matches!(parties.origin, Origin::Trigger(_)) {
                parties.by.depth = parties.by.depth.saturating_sub(1);
            }
            let subject = parties.by.unit;
            self.cue_source(Cue {
                subject,
                ..Cue::new(Phase::Energy, TriggerOn::EnergyFull, parties, 0.0)
            });
        }
    }
}
