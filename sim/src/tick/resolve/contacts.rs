//! What a contact does besides its effects: spent counters, guard stamina, hit stop, staggers,
//! reactions and triggers.

use super::block::Block;
use super::output::{Aftermath, AskedReaction, Contact, Stagger};
use crate::model::{AttributeId, StatusId, TriggerOn};
use crate::rules::outcome::Outcome;
use crate::rules::reaction::{Stimulus, answers, pick, side_of};
use crate::tick::query::Strike;
use crate::tick::shared::cues::{Cue, Phase};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::log::{ContactRecord, Record};
use crate::world::Parties;
use std::cmp::Reverse;

#[inline(always)]
pub fn follow(block: &Block, contact: &Contact, out: &mut Aftermath) {
    let (view, id, offset) = (block.view, contact.candidate.strike, contact.candidate.offset);
    let (strike, row) = (&block.strikes[id], block.row(offset));
    let (attack, parties) =
        (&view.model.attacks[strike.attack], strike.parties(id, block.id(offset)));
    if block.cx.logs(EventSet::CONTACT) {
        out.records.push(Record::Contact(record(block, contact)));
    }
    if contact.outcome == Outcome::Hit && block.is_help(contact.candidate) {
        return;
    }
    let mut broke_guard = false;
    match contact.outcome {
        Outcome::Hit => land(block, contact, parties, out),
        Outcome::Guarded => {
            let owner = view.units.rows.of(strike.by.unit).filter(|_| strike.is_held);
            out.guarded.extend(owner.map(|row| row as u32));
            broke_guard = tire_guard(block, offset, attack.guard_damage, out);
            if broke_guard {
                let stun = view.model.rules.guard_break_stun;
                out.staggers.push(Stagger {
                    offset,
                    parties,
                    stun,
                    damage: 0.0,
                    guard_break: true,
                });
            }
        }
        Outcome::Countered => {
            out.countered.push(offset);
            let cue = Cue::new(Phase::Contact, TriggerOn::Countered, parties, contact.damage);
            view.listener(row).suffered(cue, &mut out.cues);
        }
        _ => {}
    }
    if !attack.reactions.is_empty() || view.defenses(row).has_reactions {
        ask_reactions(block, contact, broke_guard, out);
    }
}

#[inline(always)]
fn land(block: &Block, contact: &Contact, parties: Parties, out: &mut Aftermath) {
    let (view, offset, damage) = (block.view, contact.candidate.offset, contact.damage);
    let (strike, row) = (&block.strikes[contact.candidate.strike], block.row(offset));
    let attack = &view.model.attacks[strike.attack];
    if attack.hit_stop > 0 && strike.is_held && strike.source_row != Strike::NO_ROW {
        out.hit_stops.push((strike.source_row, attack.hit_stop));
    }
    if attack.victim_hit_stop > 0 {
        out.victim_stops.push((row as u32, attack.victim_hit_stop));
    }
    let poise = || match view.defenses(row).least_poise {
        f64::NEG_INFINITY => view.stats(row).get(AttributeId::POISE),
        shared => shared,
    };
    if attack.poise_damage > 0.0
        && attack.poise_damage > poise()
        && !view.units.condition[row].has(StatusId::SUPER_ARMOR)
    {
        out.staggers.push(Stagger {
            offset,
            parties,
            stun: attack.stun,
            damage,
            guard_break: false,
        });
    }
    let cue = |on| Cue { crit: contact.crit, ..Cue::new(Phase::Contact, on, parties, damage) };
    for (on, happened) in [(TriggerOn::Hit, true), (TriggerOn::Crit, contact.crit)] {
        if happened && strike.source_listens.to(on) {
            view.listener(strike.source_row as usize).caused(cue(on), &mut out.cues);
        }
    }
    if view.defenses(row).reacts_to_hits {
        let respite = view.model.units[view.units.identity[row].kind].invulnerable_after_hit;
        out.respites.extend((respite > 0).then_some((offset, respite)));
        view.listener(row).suffered(cue(TriggerOn::HitTaken), &mut out.cues);
    }
}

/// Whether the guard breaks.
#[inline(never)]
fn tire_guard(block: &Block, offset: u16, cost: f64, out: &mut Aftermath) -> bool {
    let actor = block.view.actor(block.row(offset));
    let stamina = actor.stats().get(AttributeId::GUARD_STAMINA);
    if stamina <= 0.0 || cost <= 0.0 {
        return false;
    }
    let fatigue = out.fatigue.entry(offset).or_insert_with(|| actor.fatigue());
    let breaks = *fatigue + cost >= stamina;
    *fatigue = if breaks { 0.0 } else { *fatigue + cost };
    breaks
}

#[inline(never)]
fn ask_reactions(block: &Block, contact: &Contact, broke_guard: bool, out: &mut Aftermath) {
    let (model, units, row) =
        (block.view.model, &block.view.units, block.row(contact.candidate.offset));
    let strike = &block.strikes[contact.candidate.strike];
    let attack = &model.attacks[strike.attack];
    let hurtbox = &block.view.hurtboxes(row)[contact.candidate.manner.hurtbox()];
    for (listed, reaction) in attack.reactions.iter().chain(&hurtbox.reactions).enumerate() {
        let stands_firm =
            contact.outcome == Outcome::Hit && units.condition[row].has(StatusId::SUPER_ARMOR);
        let party = match reaction.by_attacker {
            _ if !answers(reaction, contact.outcome) => None,
            true => units.rows.of(strike.by.unit).map(|own| (own, units.position[row].0)),
            false => (!stands_firm).then_some((row, strike.from)),
        };
        let Some((own, other)) = party else { continue };
        let side = side_of(units.facing[own].0, other - units.position[own].0);
        let (stimulus, identity) =
            (Stimulus { side, impact: attack.impact, broke_guard }, units.identity[own]);
        if let Some(action) = pick(model, &model.units[identity.kind], reaction.asks, stimulus) {
            out.reactions.push(AskedReaction {
                unit: identity.id,
                priority: Reverse(reaction.priority),
                contact: (units.identity[row].id, strike.instance(block.instances).key()),
                listed,
                action,
            });
        }
    }
}

#[inline(never)]
fn record(block: &Block, &Contact { candidate, outcome, crit, .. }: &Contact) -> ContactRecord {
    let (view, row) = (block.view, block.row(candidate.offset));
    let instance = block.strikes[candidate.strike].instance(block.instances);
    let hurtbox = &view.hurtboxes(row)[candidate.manner.hurtbox()];
    ContactRecord {
        attack: instance.attack,
        source: instance.by.unit,
        target: block.id(candidate.offset),
        outcome,
        instance: (instance.born, instance.number),
        part: hurtbox.part,
        crit,
        point: Hitboxes::new(view, instance).point_on(&view.place(hurtbox, row)),
        direction: (view.units.position[row].0 - instance.from).normalize_or(instance.facing),
    }
}
