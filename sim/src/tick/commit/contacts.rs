//! What a contact does besides its effects: the hit record, spent counters, guard stamina, hit
//! stop and staggers.

use super::Committer;
use super::triggers::{Cue, Phase};
use crate::base::ids::UnitId;
use crate::base::prefetch::{ahead, fetch};
use crate::model::*;
use crate::rules::actor::prolong;
use crate::rules::buffs::SPENDABLE;
use crate::rules::outcome::Outcome;
use crate::tick::log::{ContactRecord, Record};
use crate::tick::probe::Probe;
use crate::tick::resolve::{Contact, Resolved};
use crate::tick::start::start_action;
use crate::tick::view::View;
use crate::world::{Origin, Parties};

pub(super) struct Stagger {
    row: usize,
    parties: Parties,
    stun: u32,
    damage: f64,
    guard_break: bool,
}

impl Committer<'_> {
    pub(super) fn contacts(&mut self, first_row: usize, block: &Resolved) {
        self.work.hits += block.hits;
        self.work.pulses += block.pulses;
        for (coming, contact) in ahead(&block.contacts) {
            if let Some(coming) = coming {
                fetch(self.instances, coming.instance as usize);
                fetch(self.units.identity, first_row + usize::from(coming.offset));
            }
            if let Some(contact) = contact {
                self.contact(first_row + usize::from(contact.offset), contact);
            }
        }
    }

    fn contact(&mut self, row: usize, contact: &Contact) {
        let (cx, target) = (self.cx, self.units.identity[row].id);
        if cx.logging {
            self.log_contact(row, contact);
        }
        let instance = &mut self.instances[contact.instance as usize];
        let (attack, plan) =
            (&cx.model.attacks[instance.attack], &cx.plan.attacks[instance.attack]);
        if !instance.brief && plan.reads_record && contact.outcome.is_recorded(&cx.model.rules) {
            instance.record.add(target, cx.now);
        }
        if contact.outcome == Outcome::Hit && !plan.hits_matter {
            return;
        }
        let parties = Parties { by: instance.by, target, origin: Origin::Hit(contact.instance) };
        let (source, hint) = (instance.by.unit, instance.row_hint);
        let owner = instance.playing.and_then(|_| self.units.shared().row_near(source, hint));
        let cue = |on| Cue::new(Phase::Contact, on, parties, contact.damage);
        let mut broke_guard = false;
        match contact.outcome {
            Outcome::Hit => {
                self.land(row, owner, attack, parties, contact.damage);
                self.cue_source(cue(TriggerOn::Hit));
                if contact.crit {
                    self.cue_source(cue(TriggerOn::Crit));
                }
                self.cue_target(row, cue(TriggerOn::HitTaken));
            }
            Outcome::Guarded => {
                if let Some(owner) = owner {
                    self.units.playing[owner].note(CancelOn::Guarded);
                }
                broke_guard = self.tire_guard(row, attack.guard_damage);
                if broke_guard {
                    let stun = cx.model.rules.guard_break_stun;
                    self.ledger.staggers.push(Stagger {
                        row,
                        parties,
                        stun,
                        damage: 0.0,
                        guard_break: true,
                    });
                }
            }
            Outcome::Countered => {
                self.spend(row, StatusId::COUNTER);
                self.cue_target(row, cue(TriggerOn::Countered));
            }
            _ => {}
        }
        self.ask_reactions(row, contact, broke_guard);
    }

    /// `owner` is the row of the unit whose action it is.
    fn land(
        &mut self,
        row: usize,
        owner: Option<usize>,
        attack: &AttackDef,
        parties: Parties,
        damage: f64,
    ) {
        let now = self.cx.now;
        self.units.playing[row].note(CancelOn::HitTaken);
        if let Some(owner) = owner {
            self.units.playing[owner].note(CancelOn::Hit);
            if attack.hit_stop > 0 {
                prolong(&mut self.units.timers[owner].frozen_until, now, attack.hit_stop);
                self.rouse(owner);
            }
        }
        if attack.victim_hit_stop > 0 {
            self.ledger.victim_stops.push((row, attack.victim_hit_stop));
        }
        let respite = self.cx.model.units[self.units.identity[row].kind].invulnerable_after_hit;
        if respite > 0 {
            prolong(&mut self.units.timers[row].invulnerable_until, now, respite);
            self.rouse(row);
        }
        let condition = self.units.condition[row];
        if attack.poise_damage > 0.0
            && attack.poise_damage > self.sheets[condition.sheet].attributes[AttributeId::POISE]
            && !condition.statuses.contains(StatusId::SUPER_ARMOR)
        {
            let stun = attack.stun;
            self.ledger.staggers.push(Stagger { row, parties, stun, damage, guard_break: false });
        }
    }

    /// Whether the guard breaks.
    fn tire_guard(&mut self, row: usize, cost: f64) -> bool {
        let sheet = &self.sheets[self.units.condition[row].sheet];
        let stamina = sheet.attributes[AttributeId::GUARD_STAMINA];
        if stamina <= 0.0 || cost <= 0.0 {
            return false;
        }
        let seldom = self.units.extra[row].get_mut();
        let fatigue = seldom.fatigue_at(self.cx.model, sheet, self.cx.now) + cost;
        let breaks = fatigue >= stamina;
        seldom.fatigue = (if breaks { 0.0 } else { fatigue }, self.cx.now);
        breaks
    }

    /// Uses up a status of [`SPENDABLE`] in every window, buff and item that grants it now.
    pub(super) fn spend(&mut self, row: usize, status: StatusId) {
        let slot = SPENDABLE.iter().position(|&spendable| spendable == status).unwrap_or_default();
        let (cx, unit) = (self.cx, self.units.unit(row));
        let seldom = unit.extra.get_mut();
        seldom.spent_on_frame[slot] = Some(unit.playing.elapsed(cx.now));
        seldom.spent_by_gear |= 1 << slot;
        for held in unit.buffs.0.iter_mut().filter(|held| !held.waiting) {
            held.spent |= 1 << slot;
        }
        unit.condition.statuses = unit.condition.statuses.without(Set::of(status));
        self.rouse(row);
    }

    pub(super) fn staggers(&mut self) {
        let (cx, mut staggers) = (self.cx, std::mem::take(&mut self.ledger.staggers));
        for Stagger { row, parties, stun, damage, guard_break } in staggers.drain(..) {
            let mut unit = self.units.unit(row);
            if unit.condition.dead {
                continue;
            }
            let idle =
                self.sheets[unit.condition.sheet].swapped(cx.model.units[unit.identity.kind].idle);
            start_action(cx, &mut unit, idle, 0);
            unit.timers.staggered_until = cx.now.next();
            prolong(&mut unit.timers.stunned_until, cx.now, stun);
            self.rouse(row);
            if cx.logging {
                let (source, target) = (parties.by.unit, parties.target);
                self.log.push(Record::Stagger { source, target, stun, guard_break });
            }
            if stun > 0 && !guard_break {
                self.cue_source(Cue::new(Phase::Stagger, TriggerOn::Stun, parties, damage));
            }
        }
        self.ledger.staggers = staggers;
        // After the staggers, since a start ends hit stop.
        while let Some((row, ticks)) = self.ledger.victim_stops.pop() {
            prolong(&mut self.units.timers[row].frozen_until, cx.now, ticks);
            self.rouse(row);
        }
    }

    fn log_contact(&mut self, row: usize, contact: &Contact) {
        let view = View::new(self.cx, self.units.shared(), self.sheets);
        let instance = &self.instances[contact.instance as usize];
        let hurtbox = &view.hurtboxes(row)[usize::from(contact.hurtbox)];
        let target: UnitId = view.units.identity[row].id;
        self.log.push(Record::Contact(ContactRecord {
            attack: instance.attack,
            source: instance.by.unit,
            target,
            outcome: contact.outcome,
            instance: (instance.born, instance.number),
            part: hurtbox.part,
            crit: contact.crit,
            point: Probe::new(&view, instance).point_on(&view.place(hurtbox, row)),
            direction: (view.units.position[row].0 - instance.from).normalize_or(instance.facing),
        }));
    }
}
