//! An attack's effects as a short program, with all that follows from its source worked out.
//!
//! A hit runs its program's steps and adds only what belongs to its target: rolls, factors and
//! mitigation. Pulses and other effects make the same steps, one at a time.

use crate::model::{Amount, AttackId, Basis, BuffId, DamageTypeId, Delivery, Effect, EffectId};
use crate::model::{Falloff, Model, Route};
use crate::rules::agent::SheetId;
use crate::rules::damage::{base_amount, convert};
use crate::rules::dice::Odds;
use crate::rules::sheet::{Offense, Sheet};
use crate::tick::shared::view::View;
use std::ops::Range;

/// An amount, before the factors of a hit.
#[derive(Clone, Copy)]
pub struct Size {
    pub value: f64,
    /// It is yet to be multiplied by the target's `max_health`.
    pub is_share: bool,
}

impl Size {
    #[inline(always)]
    pub fn on(self, view: &View, target: SheetId) -> f64 {
        if self.is_share { self.value * view.sheets[target].max_health() } else { self.value }
    }
}

/// When a step happens.
#[derive(Clone, Copy)]
pub struct Chance {
    pub odds: Odds,
    /// Its effect's place in the list.
    pub nth: u32,
}

#[derive(Clone, Copy)]
pub struct BlowStep {
    pub size: Size,
    /// The amount before the source's modifiers, where those apply.
    pub unmodified: Option<f64>,
    pub damage_type: DamageTypeId,
    /// Absent where it always happens.
    pub chance: Option<Chance>,
    /// Added damage, which goes with the first modified effect that happens.
    pub is_added: bool,
}

/// Any effect but damage to the target.
#[derive(Clone, Copy)]
pub enum Step {
    Heal(Size),
    Buff(BuffId),
    Dispel(BuffId),
    Alter,
    Create,
    /// It is for the source, whose own block takes it.
    Cross,
}

#[derive(Clone, Copy)]
pub struct EffectStep {
    pub chance: Chance,
    pub effect: EffectId,
    pub step: Step,
}

/// What an effect's amounts follow from.
pub struct Terms<'a> {
    pub model: &'a Model,
    pub source: &'a Sheet,
    pub offense: &'a Offense,
    /// The attack whose skill level counts.
    pub attack: Option<AttackId>,
    pub event: f64,
}

impl Terms<'_> {
    #[inline(always)]
    fn size(&self, amount: &Amount, of: Basis) -> Size {
        let value = match of {
            Basis::Absolute => {
                base_amount(self.model, amount, self.source, self.offense, self.attack)
            }
            Basis::MaxHealth => amount.base,
            Basis::Event => amount.base * self.event,
        };
        Size { value, is_share: of == Basis::MaxHealth }
    }

    #[inline(always)]
    fn modified_blow(&self, damage_type: DamageTypeId, base: f64) -> BlowStep {
        let size = Size { value: self.offense.damage[damage_type].apply(base), is_share: false };
        BlowStep { size, unmodified: Some(base), damage_type, chance: None, is_added: false }
    }

    /// What an effect does to its recipient: some blows, or else one other step.
    #[inline(always)]
    pub fn steps(&self, effect: &Effect, mut blow: impl FnMut(BlowStep)) -> Option<Step> {
        Some(match effect.route() {
            Route::Damage { amount, damage_type, of } => {
                let size = self.size(amount, of);
                if of == Basis::Absolute {
                    let part = |damage_type, base| blow(self.modified_blow(damage_type, base));
                    convert(self.offense, damage_type, size.value, part);
                } else {
                    blow(BlowStep {
                        size,
                        unmodified: None,
                        damage_type,
                        chance: None,
                        is_added: false,
                    });
                }
                return None;
            }
            Route::Heal { amount, of } => Step::Heal(self.size(amount, of)),
            Route::Buff(buff) => Step::Buff(buff),
            Route::Dispel(buff) => Step::Dispel(buff),
            Route::Alter => Step::Alter,
            Route::Launch(_) | Route::Summon(_) => Step::Create,
        })
    }
}

/// The step of a hit's or a pulse's effect that does not stay with the unit that was hit.
#[inline(always)]
pub fn step_elsewhere(effect: &Effect) -> Option<Step> {
    if effect.creates() {
        Some(Step::Create)
    } else {
        effect.goes_to_source().then_some(Step::Cross)
    }
}

#[derive(Clone)]
pub struct Program {
    key: u64,
    pub crit: Odds,
    /// Without and with a crit.
    pub crit_factors: [f64; 2],
    pub blows: Range<u32>,
    pub effects: Range<u32>,
    pub poise_damage: f64,
    /// The radius that its falloff goes by.
    pub radius: f32,
    /// It has falloff or jumps.
    pub fades: bool,
    pub steals: bool,
    pub notes_hits: bool,
    /// It has hit stop or reactions.
    pub has_aftermath: bool,
}

/// One thread's programs, by attack and source's sheet.
pub struct Programs {
    /// The first is nobody's.
    pub list: Vec<Program>,
    pub blows: Vec<BlowStep>,
    pub effects: Vec<EffectStep>,
    /// A place in `list` for each hash. A new program takes the slot of any other.
    slots: Box<[u16; Self::SLOTS]>,
}

impl Default for Programs {
    fn default() -> Self {
        let nobodys = Program {
            key: u64::MAX,
            crit: Odds::NEVER,
            crit_factors: [1.0; 2],
            blows: 0..0,
            effects: 0..0,
            poise_damage: 0.0,
            radius: 0.0,
            fades: false,
            steals: false,
            notes_hits: false,
            has_aftermath: false,
        };
        Self { list: vec![nobodys], blows: vec![], effects: vec![], slots: Box::new([0; _]) }
    }
}

impl Programs {
    const SLOTS: usize = 1 << 12;

    /// A sheet's id may stand for another sheet on the next tick.
    pub fn forget(&mut self) {
        self.list.drain(1..).for_each(|program| self.slots[Self::slot(program.key)] = 0);
        self.blows.clear();
        self.effects.clear();
    }

    /// To be called between batches, so that sources that are all unlike take little memory.
    pub fn trim(&mut self) {
        if self.list.len() + self.blows.len() + self.effects.len() > 2 * Self::SLOTS {
            self.forget();
        }
    }

    #[inline(always)]
    fn slot(key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::SLOTS.ilog2())) as usize
    }

    /// Its place in `list`.
    #[inline(always)]
    pub fn of(&mut self, view: &View, attack: AttackId, source: SheetId) -> u16 {
        let key = u64::from(attack.0) << 32 | u64::from(source.0);
        let slot = Self::slot(key);
        if self.list[usize::from(self.slots[slot])].key != key {
            self.slots[slot] = self.list.len() as u16;
            self.compile(view, attack, source, key);
        }
        self.slots[slot]
    }

    #[inline(never)]
    fn compile(&mut self, view: &View, id: AttackId, source: SheetId, key: u64) {
        let (model, source, plan) = (view.model, &view.sheets[source], &view.plan.attacks[id]);
        let (attack, offense) = (&model.attacks[id], source.offense(plan.class));
        let terms = Terms { model, source, offense, attack: Some(id), event: 0.0 };
        let (first_blow, first_effect) = (self.blows.len() as u32, self.effects.len() as u32);
        // Whether an earlier effect has brought the added damage: surely, or perhaps.
        let (mut has_added, mut may_have_added) = (offense.added.is_empty(), false);
        for (nth, id) in (0..).zip(attack.on_hit.ids()) {
            let (effect, first) = (&model.effects[id], self.blows.len());
            let chance = Chance { odds: Odds::of(effect.chance), nth };
            let step =
                step_elsewhere(effect).or_else(|| terms.steps(effect, |it| self.blows.push(it)));
            self.effects.extend(step.map(|step| EffectStep { chance, effect: id, step }));
            let is_certain = chance.odds == Odds::CERTAIN;
            let needs_roll = !is_certain || (may_have_added && !has_added);
            let is_modified = matches!(effect.route(), Route::Damage { of: Basis::Absolute, .. });
            if step.is_none() && is_modified && !has_added {
                let added =
                    offense.added.iter().map(|&(kind, base)| terms.modified_blow(kind, base));
                self.blows.extend(added.map(|blow| BlowStep { is_added: true, ..blow }));
                (has_added, may_have_added) = (is_certain, true);
            }
            self.blows[first..].iter_mut().for_each(|it| it.chance = needs_roll.then_some(chance));
        }
        self.list.push(Program {
            key,
            crit: Odds::of(offense.crit_chance),
            crit_factors: [1.0, offense.crit_multiplier],
            blows: first_blow..self.blows.len() as u32,
            effects: first_effect..self.effects.len() as u32,
            poise_damage: attack.poise_damage,
            radius: attack.boxes[0].shape.form.radius().unwrap_or(0.0) * offense.size,
            fades: attack.falloff != Falloff::None
                || matches!(attack.delivery, Delivery::Jumps { .. }),
            steals: offense.life_steal > 0.0,
            notes_hits: plan.notes_hits,
            has_aftermath: attack.hit_stop + attack.victim_hit_stop > 0
                || !attack.reactions.is_empty(),
        });
    }
}
