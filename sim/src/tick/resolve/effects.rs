//! One effect on one unit, whatever caused it.

use super::{Attempt, Blame, Crossing, Deed, Fate, Harm, Resolver, Steal, Working};
use crate::model::*;
use crate::rules::damage::{Factors, Mitigated, base_amount, convert, mitigate};
use crate::rules::formula::positive;
use crate::rules::outcome::is_invulnerable;
use crate::rules::plan::TagClass;
use crate::rules::sheet::{Offense, Sheet};
use crate::world::{Direct, Origin, Parties};

/// What the effects of one hit, pulse or direct effect share.
#[derive(Clone, Copy)]
pub(super) struct Dealing<'a> {
    pub offset: u16,
    pub blame: Blame,
    pub source: &'a Sheet,
    pub offense: &'a Offense,
    pub target: &'a Sheet,
    pub attack: Option<AttackId>,
    pub factors: Factors,
    pub event: f64,
    pub is_pulse: bool,
    /// The source's added damage is yet to come.
    pub adds: bool,
    pub steals: bool,
    /// The damage so far.
    pub dealt: f64,
}

impl Resolver<'_> {
    /// Whether it concerns anybody but the unit that was hit or that holds the buff.
    #[inline(always)]
    pub(super) fn goes_elsewhere(effect: &Effect) -> bool {
        use EffectKind::{Energy, Launch, Summon};
        effect.to_self || matches!(effect.kind, Launch(_) | Summon(_) | Energy(_))
    }

    /// Sets aside an effect of a hit or a pulse that goes elsewhere. Whether it does.
    pub(super) fn send_elsewhere(&mut self, direct: &Direct, stacks: u16) -> bool {
        let effect = &self.view.model.effects[direct.effect];
        match effect.kind {
            EffectKind::Launch(_) | EffectKind::Summon(_) => self.out.errands.push(*direct),
            _ if Self::goes_elsewhere(effect) => {
                self.out.crossing.push(Crossing { direct: *direct, stacks })
            }
            _ => return false,
        }
        true
    }

    /// An effect with no crit, part or falloff.
    pub(super) fn direct(&mut self, offset: u16, direct: &Direct, stacks: u16) {
        let (view, row) = (&self.view, self.first_row + usize::from(offset));
        let (effect, origin) = (&view.model.effects[direct.effect], direct.parties.origin);
        let attack = origin.attack(self.instances);
        let class = match (attack, origin) {
            (Some(attack), _) => view.plan.attacks[attack].class,
            (_, Origin::Pulse(buff)) => view.plan.buffs[buff].class,
            _ => TagClass::UNTAGGED,
        };
        let can_be_warded = matches!(effect.kind, EffectKind::Damage { .. })
            && !matches!(origin, Origin::Hit(_) | Origin::Window(_));
        if can_be_warded
            && view.units.condition[row].defends
            && is_invulnerable(&view.actor(row).grants(), origin.tags(view.model, self.instances))
        {
            return self.note(direct, Fate::Warded);
        }
        let source = &view.sheets[direct.parties.by.offense];
        let mut dealing = Dealing {
            offset,
            blame: self.out.list(direct.parties),
            source,
            offense: source.offense(class),
            target: view.sheet(row),
            attack,
            factors: Factors { repeat: stacks.into(), ..Factors::NONE },
            event: direct.event,
            is_pulse: matches!(origin, Origin::Pulse(_)),
            adds: false,
            steals: false,
            dealt: 0.0,
        };
        let earlier = self.out.workings.len();
        self.deal(direct.effect, effect, &mut dealing);
        if self.cx.explaining {
            let workings = self.out.workings.split_off(earlier);
            self.note(direct, Fate::Dealt(workings));
        }
    }

    /// Keeps what became of an effect, while explaining.
    #[cold]
    pub(super) fn note(&mut self, direct: &Direct, fate: Fate) {
        if self.cx.explaining {
            self.out.attempts.push(Attempt { direct: *direct, fate });
        }
    }

    #[inline(always)]
    pub(super) fn deal(&mut self, id: EffectId, effect: &Effect, dealing: &mut Dealing) {
        let Dealing { offset, blame, offense, .. } = *dealing;
        match effect.kind {
            EffectKind::Damage { ref amount, damage_type, of } => {
                let base = self.base(amount, of, dealing);
                let is_modified = of == Basis::Absolute;
                if is_modified && !(offense.conversions.is_empty() && offense.added.is_empty()) {
                    self.reshaped_blows(damage_type, base, dealing);
                } else {
                    self.blow(damage_type, base, is_modified, dealing);
                }
            }
            EffectKind::Heal { ref amount, of } => {
                let stacks = if dealing.is_pulse { dealing.factors.repeat } else { 1.0 };
                let amount = positive(self.base(amount, of, dealing)) * stacks;
                self.out.heals.push(Deed { amount, blame, offset, what: () });
            }
            EffectKind::Buff(buff) => {
                self.out.buffs.push(Deed { amount: 0.0, blame, offset, what: buff })
            }
            _ => self.out.others.push(Deed { amount: 0.0, blame, offset, what: id }),
        }
    }

    #[inline(always)]
    pub(super) fn base(&self, amount: &Amount, of: Basis, dealing: &Dealing) -> f64 {
        match of {
            Basis::Absolute => base_amount(
                self.view.model,
                amount,
                dealing.source,
                dealing.offense,
                dealing.attack,
            ),
            Basis::MaxHealth => amount.base * dealing.target.max_health(),
            Basis::Event => amount.base * dealing.event,
        }
    }

    #[inline(never)]
    fn reshaped_blows(&mut self, damage_type: DamageTypeId, base: f64, dealing: &mut Dealing) {
        let offense = dealing.offense;
        convert(offense, damage_type, base, |damage_type, base| {
            self.blow(damage_type, base, true, dealing)
        });
        if std::mem::take(&mut dealing.adds) {
            for &(damage_type, base) in &offense.added {
                self.blow(damage_type, base, true, dealing);
            }
        }
    }

    #[inline(always)]
    fn blow(
        &mut self,
        damage_type: DamageTypeId,
        base: f64,
        is_modified: bool,
        dealing: &mut Dealing,
    ) {
        let Dealing { offset, blame, offense, factors, .. } = *dealing;
        let rules = &self.view.model.rules;
        let (modified, raw, mitigated) = arithmetic(rules, damage_type, base, is_modified, dealing);
        let steals_raw = dealing.steals && rules.life_steal_from == LifeStealFrom::Raw;
        if steals_raw || self.cx.explaining {
            let recipient = self.view.units.identity[self.first_row + usize::from(offset)].id;
            let parties: Parties = blame.parties(&self.out.parties, self.instances, recipient);
            if steals_raw {
                let amount = raw * offense.life_steal;
                self.out.steals.push(Steal { thief: parties.by.unit, victim: recipient, amount });
            }
            if self.cx.explaining {
                let working = Working {
                    parties,
                    recipient,
                    damage_type,
                    base,
                    modified,
                    factors,
                    raw,
                    mitigated,
                };
                self.out.workings.push(working);
            }
        }
        if mitigated.taken > 0.0 {
            let what = Harm { damage_type, steals: dealing.steals && !steals_raw };
            self.out.blows.push(Deed { amount: mitigated.taken, blame, offset, what });
            dealing.dealt += mitigated.taken;
        }
    }
}

/// One blow's amount after modifiers, raw, and through mitigation.
#[inline(always)]
pub(super) fn arithmetic(
    rules: &RuleChoices,
    damage_type: DamageTypeId,
    base: f64,
    is_modified: bool,
    dealing: &Dealing,
) -> (Option<f64>, f64, Mitigated) {
    let modified = is_modified.then(|| dealing.offense.damage[damage_type].apply(base));
    let raw = positive(modified.unwrap_or(base)) * dealing.factors.product();
    (modified, raw, mitigate(rules, dealing.target, damage_type, raw, dealing.is_pulse))
}
