//! An attack's effects as a short program, with all that follows from its source worked out.
//!
//! A hit runs its program's steps and adds only what belongs to its target: rolls, factors and
//! mitigation. Pulses and other effects make the same steps, one at a time.

use crate::model::{Amount, AttackId, Basis, BuffId, DamageTypeId, Delivery, Effect, EffectId};
use crate::model::{Falloff, LifeStealFrom, Model, Route};
use crate::rules::agent::SheetId;
use crate::rules::damage::{base_amount, convert};
use crate::rules::dice::{Odds, Purpose};
use crate::rules::modifiers::positive;
use crate::rules::sheet::{Offense, Sheet};
use crate::tick::query::Strike;
use crate::tick::shared::view::View;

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

#[derive(Clone, Copy)]
pub struct BlowStep {
    pub size: Size,
    /// The amount before and after the source's modifiers, where those apply.
    pub modified: Option<[f64; 2]>,
    pub damage_type: DamageTypeId,
    /// With its effect's place in the list. Absent where it always happens.
    pub chance: Option<(Odds, u32)>,
    /// Added damage, which goes with the first modified effect that happens.
    pub is_added: bool,
}

impl BlowStep {
    const fn of(size: Size, damage_type: DamageTypeId) -> Self {
        Self { size, modified: None, damage_type, chance: None, is_added: false }
    }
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
    pub odds: Odds,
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
        let modified = self.offense.damage[damage_type].apply(base);
        let size = Size { value: positive(modified), is_share: false };
        BlowStep { modified: Some([base, modified]), ..BlowStep::of(size, damage_type) }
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
                    blow(BlowStep::of(size, damage_type));
                }
                return None;
            }
            Route::Heal { amount, of } => Step::Heal(self.size(amount, of)),
            Route::Buff(buff) => Step::Buff(buff),
            Route::Dispel(buff) => Step::Dispel(buff),
            Route::Alter => Step::Alter,
            Route::Launch(_) | Route::Summon(_) | Route::Teleport(_) => Step::Create,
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

/// The passes that a program needs beyond those that every hit takes, as bits.
#[derive(Clone, Copy, Default)]
pub struct Needs(u32);

impl Needs {
    pub const NONE: Self = Self(0);
    /// It steals from the health that its blows take.
    pub const STEALING: Self = Self(1);
    /// Falloff or jumps.
    pub const FADING: Self = Self(2);
    /// Its attack `notes_hits`. Of a batch: that, or some outcome is no hit.
    pub const CONTACTS: Self = Self(4);
    /// A blow has a chance, is not an amount of its own, or steals raw damage.
    pub const CAREFUL_BLOWS: Self = Self(8);

    #[inline(always)]
    pub fn has(self, need: Self) -> bool {
        self.0 & need.0 != 0
    }

    /// The numbers of steps are kept as so many bits each, so that the union holds the greatest.
    const MOST_STEPS: u32 = 12;

    fn steps([blows, effects]: [Steps; 2]) -> Self {
        let bits = |steps: Steps| (1 << steps.count.min(Self::MOST_STEPS)) - 1;
        Self(bits(blows) << 8 | bits(effects) << (8 + Self::MOST_STEPS))
    }

    /// The most blows (`nth` 0) or other effects (1) of one program, unless they are many.
    #[inline(always)]
    pub fn most_steps(self, nth: u32) -> Option<usize> {
        let count = (self.0 >> (8 + nth * Self::MOST_STEPS)).trailing_ones().min(Self::MOST_STEPS);
        (count < Self::MOST_STEPS).then_some(count as usize)
    }

    fn only_if(self, is_needed: bool) -> Self {
        if is_needed { self } else { Self::NONE }
    }
}

impl std::ops::BitOr for Needs {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A run of a list of steps.
#[derive(Clone, Copy)]
pub struct Steps {
    first: u32,
    pub count: u32,
}

impl Steps {
    #[inline(always)]
    pub fn nth<T>(self, list: &[T], nth: usize) -> Option<&T> {
        (nth < self.count as usize).then(|| &list[self.first as usize + nth])
    }
}

#[derive(Clone)]
#[repr(align(64))]
pub struct Program {
    pub crit: Odds,
    /// Without and with a crit.
    pub crit_factors: [f64; 2],
    /// Its blows, and its other effects.
    pub steps: [Steps; 2],
    /// The radius that its falloff goes by.
    pub radius: f32,
    pub needs: Needs,
}

#[derive(Clone, Copy, Default)]
pub struct ProgramId(u16);

const MOST_PROGRAMS: usize = 1 << 11;
const SLOTS: usize = 2 * MOST_PROGRAMS;

/// So many steps of each kind are kept in columns. Any further one is put in a last column when needed.
const KEPT_STEPS: usize = 3;

/// Something of each program.
pub struct Column<T>([T; MOST_PROGRAMS]);

impl<T: Clone> Column<T> {
    fn of(blank: T) -> Box<Self> {
        Box::new(Self(std::array::from_fn(|_| blank.clone())))
    }
}

impl<T> std::ops::Index<ProgramId> for Column<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: ProgramId) -> &T {
        &self.0[usize::from(id.0) % MOST_PROGRAMS]
    }
}

#[derive(Clone, Copy)]
struct Slot {
    key: u64,
    program: ProgramId,
    needs: Needs,
}

impl Slot {
    const EMPTY: Self = Self { key: u64::MAX, program: ProgramId(0), needs: Needs::NONE };
}

/// One thread's programs, by attack and source's sheet.
pub struct Programs {
    table: Box<Column<Program>>,
    /// For each step: the size and type of a blow, and the odds of another effect. 0 where a program
    /// has no such step.
    sizes: [Box<Column<(f64, DamageTypeId)>>; KEPT_STEPS + 1],
    odds: [Box<Column<Odds>>; KEPT_STEPS + 1],
    /// The slot of each.
    filled: Vec<u16>,
    /// By hash. A new program takes the slot of any other.
    slots: Box<[Slot; SLOTS]>,
    pub blows: Vec<BlowStep>,
    pub effects: Vec<EffectStep>,
}

impl Default for Programs {
    fn default() -> Self {
        const UNUSED: Program = Program {
            crit: Odds::NEVER,
            crit_factors: [1.0; 2],
            steps: [Steps { first: 0, count: 0 }; 2],
            radius: 0.0,
            needs: Needs::NONE,
        };
        Self {
            table: Column::of(UNUSED),
            sizes: std::array::from_fn(|_| Column::of(NO_BLOW)),
            odds: std::array::from_fn(|_| Column::of(Odds::NEVER)),
            filled: Vec::new(),
            slots: Box::new([Slot::EMPTY; _]),
            blows: Vec::new(),
            effects: Vec::new(),
        }
    }
}

const NO_BLOW: (f64, DamageTypeId) = (0.0, DamageTypeId::TRUE);

impl Programs {
    #[inline(always)]
    pub fn table(&self) -> &Column<Program> {
        &self.table
    }

    /// The nth blow of at least these programs.
    #[inline(always)]
    pub fn blow_column(&mut self, nth: usize, ids: &[ProgramId]) -> &Column<(f64, DamageTypeId)> {
        ids.iter().filter(|_| nth >= KEPT_STEPS).for_each(|&id| self.fill_columns(id, nth));
        &self.sizes[nth.min(KEPT_STEPS)]
    }

    /// The odds of the nth other effect of at least these programs.
    #[inline(always)]
    pub fn odds_column(&mut self, nth: usize, ids: &[ProgramId]) -> &Column<Odds> {
        ids.iter().filter(|_| nth >= KEPT_STEPS).for_each(|&id| self.fill_columns(id, nth));
        &self.odds[nth.min(KEPT_STEPS)]
    }

    fn fill_columns(&mut self, id: ProgramId, nth: usize) {
        let ([blows, effects], at) = (self.table[id].steps, usize::from(id.0));
        let blow = blows.nth(&self.blows, nth).map(|blow| (blow.size.value, blow.damage_type));
        self.sizes[nth.min(KEPT_STEPS)].0[at] = blow.unwrap_or(NO_BLOW);
        self.odds[nth.min(KEPT_STEPS)].0[at] =
            effects.nth(&self.effects, nth).map_or(Odds::NEVER, |it| it.odds);
    }

    /// A sheet's id may stand for another sheet on the next tick.
    pub fn forget(&mut self) {
        self.filled.drain(..).for_each(|slot| self.slots[usize::from(slot)] = Slot::EMPTY);
        self.blows.clear();
        self.effects.clear();
    }

    /// To be called before each batch, with its size.
    pub fn make_room(&mut self, programs: usize) {
        if self.filled.len() + programs > MOST_PROGRAMS
            || self.blows.len() + self.effects.len() > 16 * MOST_PROGRAMS
        {
            self.forget();
        }
    }

    #[inline(always)]
    fn slot(key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    pub fn find(&self, strike: &Strike) -> Option<(ProgramId, Needs)> {
        let slot = &self.slots[Self::slot(strike.program_key())];
        (slot.key == strike.program_key()).then_some((slot.program, slot.needs))
    }

    pub fn compile(&mut self, view: &View, strike: &Strike) {
        let (id, source, key) = (strike.attack, strike.by.offense, strike.program_key());
        let (model, source, plan) = (view.model, &view.sheets[source], &view.plan.attacks[id]);
        let (attack, offense) = (&model.attacks[id], source.offense(plan.class));
        let terms = Terms { model, source, offense, attack: Some(id), event: 0.0 };
        let (first_blow, first_effect) = (self.blows.len() as u32, self.effects.len() as u32);
        // Whether an earlier effect has brought the added damage: surely, or perhaps.
        let (mut has_added, mut may_have_added) = (offense.added.is_empty(), false);
        for (nth, id) in (0..).zip(attack.on_hit.ids()) {
            let (effect, first) = (&model.effects[id], self.blows.len());
            let odds = Odds::of(Purpose::Effect(nth), effect.chance);
            let step =
                step_elsewhere(effect).or_else(|| terms.steps(effect, |it| self.blows.push(it)));
            self.effects.extend(step.map(|step| EffectStep { odds, effect: id, step }));
            let is_certain = effect.chance >= 1.0;
            let needs_roll = !is_certain || (may_have_added && !has_added);
            let is_modified = matches!(effect.route(), Route::Damage { of: Basis::Absolute, .. });
            if step.is_none() && is_modified && !has_added {
                let added =
                    offense.added.iter().map(|&(kind, base)| terms.modified_blow(kind, base));
                self.blows.extend(added.map(|blow| BlowStep { is_added: true, ..blow }));
                (has_added, may_have_added) = (is_certain, true);
            }
            self.blows[first..]
                .iter_mut()
                .for_each(|it| it.chance = needs_roll.then_some((odds, nth)));
        }
        let steps = [(first_blow, self.blows.len()), (first_effect, self.effects.len())]
            .map(|(first, end)| Steps { first, count: end as u32 - first });
        let (steals, from_raw) =
            (offense.life_steal > 0.0, model.rules.life_steal_from == LifeStealFrom::Raw);
        let is_careful = |blow: &BlowStep| blow.chance.is_some() || blow.modified.is_none();
        let fades =
            attack.falloff != Falloff::None || matches!(attack.delivery, Delivery::Jumps { .. });
        let needs = Needs::steps(steps)
            | Needs::STEALING.only_if(steals && !from_raw)
            | Needs::FADING.only_if(fades)
            | Needs::CONTACTS.only_if(plan.notes_hits)
            | Needs::CAREFUL_BLOWS.only_if(
                steals && from_raw || self.blows[first_blow as usize..].iter().any(is_careful),
            );
        self.table.0[self.filled.len()] = Program {
            crit: Odds::of(Purpose::Crit, offense.crit_chance),
            crit_factors: [1.0, offense.crit_multiplier],
            steps,
            radius: attack.boxes[0].shape.form.radius().unwrap_or(0.0) * offense.size,
            needs,
        };
        let program = ProgramId(self.filled.len() as u16);
        self.slots[Self::slot(key)] = Slot { key, program, needs };
        self.filled.push(Self::slot(key) as u16);
        (0..KEPT_STEPS).for_each(|nth| self.fill_columns(program, nth));
    }
}
