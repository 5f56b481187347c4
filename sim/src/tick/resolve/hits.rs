//! A candidate's outcome, and what multiplies its damage.

use super::effects::Dealing;
use super::{Blame, Contact, Fate, Resolver};
use crate::model::*;
use crate::rules::damage::{Factors, falloff};
use crate::rules::dice::Purpose;
use crate::rules::formula::{positive, power};
use crate::rules::outcome::Outcome;
use crate::spatial::nearest_on_segment;
use crate::tick::query::{Candidate, Strike};
use crate::world::instance::Instance;
use crate::world::{Direct, Origin, Parties};

impl<'a> Resolver<'a> {
    #[inline(never)]
    pub(super) fn candidate(&mut self, candidate: Candidate) {
        let Candidate { offset, hurtbox, .. } = candidate;
        let (model, row) = (self.view.model, self.first_row + usize::from(offset));
        let instance = &self.instances[candidate.instance as usize];
        let strike = &self.strikes[candidate.instance as usize];
        let attack = &model.attacks[strike.attack];
        let (id, target) = (self.view.units.identity[row].id, self.view.sheet(row));
        let dice = strike.dice.at(self.view.now, id);
        let outcome = match self.view.defense(instance, row, candidate.guard_covers()) {
            Some(defense) => defense,
            None if candidate.is_outclashed() => Outcome::Clashed,
            None if dice.passes(Purpose::Evade, target.evasion) => Outcome::Evaded,
            None => Outcome::Hit,
        };
        let mut contact = Contact {
            instance: candidate.instance,
            offset,
            hurtbox,
            outcome,
            crit: false,
            damage: 0.0,
        };
        let is_hit = outcome == Outcome::Hit;
        if is_hit || outcome == Outcome::Guarded {
            let factors = self.factors(instance, attack, row, hurtbox);
            let mut dealing =
                self.hit_dealing(strike, Blame::instance(candidate.instance), offset, factors);
            contact.crit = dice.passes(Purpose::Crit, dealing.offense.crit_chance);
            dealing.factors.crit =
                [1.0, dealing.offense.crit_multiplier][usize::from(contact.crit)];
            if !is_hit {
                dealing.factors.guard =
                    positive(1.0 - target.attributes[AttributeId::GUARD_REDUCTION]);
                dealing.steals = false;
            }
            for (nth, effect_id) in (0..).zip(attack.on_hit.ids()) {
                let effect = &model.effects[effect_id];
                let gets_through =
                    is_hit || (!effect.to_self && matches!(effect.kind, EffectKind::Damage { .. }));
                let direct = || {
                    let origin = Origin::Hit(candidate.instance);
                    let parties = Parties { by: instance.by, target: id, origin };
                    Direct { effect: effect_id, parties, event: 0.0 }
                };
                if !gets_through || !dice.passes(Purpose::Effect(nth), effect.chance) {
                    if self.cx.explaining {
                        self.note(
                            &direct(),
                            if gets_through { Fate::Unlucky } else { Fate::Guarded },
                        );
                    }
                } else if Self::goes_elsewhere(effect) {
                    self.send_elsewhere(&direct(), 1);
                } else {
                    self.deal(effect_id, effect, &mut dealing);
                }
            }
            contact.damage = dealing.dealt;
        }
        self.out.hits += u64::from(is_hit);
        if !is_hit || strike.lists_hits {
            self.out.contacts.push(contact);
        }
    }

    #[inline(always)]
    pub(super) fn hit_dealing(
        &self,
        strike: &Strike,
        blame: Blame,
        offset: u16,
        factors: Factors,
    ) -> Dealing<'a> {
        let source = &self.view.sheets[strike.by.offense];
        let offense = source.offense(self.view.plan.attacks[strike.attack].class);
        Dealing {
            offset,
            blame,
            source,
            offense,
            target: self.view.sheet(self.first_row + usize::from(offset)),
            attack: Some(strike.attack),
            factors,
            event: 0.0,
            is_pulse: false,
            adds: true,
            steals: offense.life_steal > 0.0,
            dealt: 0.0,
        }
    }

    #[inline(always)]
    fn factors(&self, instance: &Instance, attack: &AttackDef, row: usize, hurtbox: u8) -> Factors {
        let hurtbox = &self.view.hurtboxes(row)[usize::from(hurtbox)];
        let mut factors = Factors { part: hurtbox.multiplier, ..Factors::NONE };
        if attack.falloff != Falloff::None {
            factors.falloff = self.falloff(instance, attack, row, hurtbox);
        }
        if let Delivery::Jumps { scale, .. } = attack.delivery
            && instance.playing.is_none()
        {
            factors.repeat = power(scale, self.view.now.since(instance.born));
        }
        factors
    }

    fn falloff(
        &self,
        instance: &Instance,
        attack: &AttackDef,
        row: usize,
        hurtbox: &Hurtbox,
    ) -> f64 {
        let end = instance.path_end(attack);
        let center = self.view.units.position[row].0;
        let distance = match (attack.falloff_to_edge, end) {
            (false, None) => center.distance(instance.from),
            (false, Some(end)) => center.distance(nearest_on_segment(instance.from, end, center)),
            (true, None) => self.view.place(hurtbox, row).distance_to(instance.from),
            (true, Some(end)) => {
                self.view.place(hurtbox, row).distance_to_segment(instance.from, end)
            }
        };
        let radius = attack.boxes[0].shape.form.radius().unwrap_or(0.0);
        falloff(attack.falloff, distance, radius * self.view.offense(instance).size)
    }
}
