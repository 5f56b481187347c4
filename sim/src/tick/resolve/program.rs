//! An attack's effects as a short program, with all that follows from its source worked out.
//!
//! A hit runs its program's steps and adds only what belongs to its target: rolls, factors and
//! mitigation. Pulses and other effects make the same steps, one at a time.

use crate::model::{Amount, AttackId, AttributeId, Basis, BuffId, DamageTypeId, Delivery, Effect};
use crate::model::{EffectId, Falloff, LifeStealFrom, Route};
use crate::rules::damage::{base_amount, converted_share};
use crate::rules::dice::{Odds, Purpose};
use crate::rules::modifiers::positive;
use crate::rules::offense::Attacker;
use crate::rules::stats::Stats;
use crate::tick::query::Strike;
use crate::tick::shared::view::View;
use crate::world::sheets::Sheets;

/// An amount, before the factors of a hit.
#[derive(Clone, Copy)]
pub struct Size {
    pub value: f64,
    /// It is yet to be multiplied by the target's `max_health`.
    pub is_share: bool,
}

impl Size {
    #[inline(always)]
    pub fn on(self, view: &View, row: usize) -> f64 {
        if self.is_share { self.value * view.max_health(row) } else { self.value }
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
    pub effect: EffectId,
    pub part: Part,
    /// In a computed program: its base is its effect's amount, with nothing added or converted.
    pub is_bare: bool,
}

impl BlowStep {
    #[inline(always)]
    pub fn of_base(self, base: f64, source: &Attacker) -> Self {
        let modified = source.modify(self.damage_type, base);
        let size = Size { value: positive(modified), is_share: false };
        Self { size, modified: Some([base, modified]), ..self }
    }
}

/// Which of an effect's blows one is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The one blow of an effect with `of`.
    Whole,
    /// What keeps the effect's type, or else what the offense's nth conversion takes.
    Converted(Option<u16>),
    /// The offense's nth added damage, which goes with the first modified effect that happens.
    Added(u16),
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
    /// It takes both parties to say what it does, and whether.
    Computed,
}

#[derive(Clone, Copy)]
pub struct EffectStep {
    pub odds: Odds,
    pub effect: EffectId,
    pub step: Step,
}

/// What an effect's amounts follow from.
pub struct Terms<'a> {
    pub source: Attacker<'a>,
    /// The attack whose skill level counts.
    pub attack: Option<AttackId>,
    pub event: f64,
}

impl<'a> Terms<'a> {
    #[inline(always)]
    fn effect(&self, id: EffectId) -> &'a Effect {
        &self.source.stats.rules.0.effects[id]
    }

    /// `value` is that of the effect's formula.
    #[inline(always)]
    fn size(&self, amount: &Amount, value: Option<f64>, of: Basis) -> Size {
        let own = value.unwrap_or(amount.base);
        let value = match of {
            Basis::Absolute => base_amount(amount, own, &self.source, self.attack),
            Basis::MaxHealth => own,
            Basis::Event | Basis::Hit => own * self.event,
        };
        Size { value, is_share: of == Basis::MaxHealth }
    }

    /// Each blow that a damage effect may come to, with its type.
    #[inline(always)]
    fn parts(&self, own: DamageTypeId, of: Basis) -> impl Iterator<Item = (Part, DamageTypeId)> {
        let is_modified = of == Basis::Absolute;
        let conversions = (0..).zip(&self.source.offense.conversions);
        let converted = conversions.filter(move |(_, it)| is_modified && it.from == own);
        std::iter::once((if is_modified { Part::Converted(None) } else { Part::Whole }, own))
            .chain(converted.map(|(nth, it)| (Part::Converted(Some(nth)), it.into)))
    }

    /// Absent where nothing comes of that part.
    #[inline(always)]
    pub fn blow(&self, effect: EffectId, value: Option<f64>, part: Part) -> Option<BlowStep> {
        let Route::Damage { amount, damage_type, of } = self.effect(effect).route() else {
            return None;
        };
        let (size, offense) = (self.size(amount, value, of), self.source.offense);
        let whole = BlowStep {
            size,
            modified: None,
            damage_type,
            chance: None,
            effect,
            part,
            is_bare: false,
        };
        let (damage_type, base) = match part {
            Part::Whole => return Some(whole),
            Part::Converted(None) if offense.conversions.is_empty() => (damage_type, size.value),
            Part::Converted(nth) => {
                let nth = nth.map(usize::from);
                let share = converted_share(&self.source.conversions(), damage_type, nth)?;
                (nth.map_or(damage_type, |nth| offense.conversions[nth].into), size.value * share)
            }
            Part::Added(nth) => (offense.added[usize::from(nth)].0, self.source.added(nth.into())?),
        };
        Some(BlowStep { damage_type, ..whole }.of_base(base, &self.source))
    }

    /// What an effect does to its recipient: some blows, or else one other step.
    #[inline(always)]
    pub fn steps(
        &self,
        id: EffectId,
        value: Option<f64>,
        mut blow: impl FnMut(BlowStep),
    ) -> Option<Step> {
        Some(match self.effect(id).route() {
            Route::Damage { damage_type, of, .. } => {
                for (part, _) in self.parts(damage_type, of) {
                    if let Some(step) = self.blow(id, value, part) {
                        blow(step);
                    }
                }
                return None;
            }
            Route::Heal { amount, of } => Step::Heal(self.size(amount, value, of)),
            Route::Buff(buff) => Step::Buff(buff),
            Route::Dispel(buff) => Step::Dispel(buff),
            Route::Alter => Step::Alter,
            Route::Launch(_) | Route::Summon(_) | Route::Teleport(_) => Step::Create,
        })
    }

    /// Its amount follows from an attribute that is the source's own.
    fn is_personal(&self, effect: &Effect) -> bool {
        let (Route::Damage { amount, .. } | Route::Heal { amount, .. }) = effect.route() else {
            return false;
        };
        amount.scale.iter().any(|it| self.source.stats.sheet.is_personal(it.0))
            || amount.per_level != 0.0
                && self.source.offense.fixed(AttributeId::BONUS_LEVELS).is_none()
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
    /// Its attack is help to allies.
    pub const HELP: Self = Self(16);
    /// Its blows have no size until both parties are known.
    pub const COMPUTED_BLOWS: Self = Self(32);
    /// It has a [`Step::Computed`].
    pub const COMPUTED_EFFECTS: Self = Self(64);
    /// These differ from source to source, or from blow to blow.
    pub const OWN_CRITS: Self = Self(128);
    pub const OWN_LIFE_STEAL: Self = Self(256);
    pub const PENETRATING: Self = Self(512);
    /// Any that needs both parties.
    pub const SCOPES: Self = Self(32 | 64 | 128 | 256 | 512);
    const FLAGS: u32 = 10;

    #[inline(always)]
    pub fn has(self, need: Self) -> bool {
        self.0 & need.0 != 0
    }

    /// The numbers of steps are kept as so many bits each, so that the union holds the greatest.
    const MOST_STEPS: u32 = 11;

    fn steps([blows, effects]: [Steps; 2]) -> Self {
        let bits = |steps: Steps| (1 << steps.count.min(Self::MOST_STEPS)) - 1;
        Self(bits(blows) << Self::FLAGS | bits(effects) << (Self::FLAGS + Self::MOST_STEPS))
    }

    /// The most blows (`nth` 0) or other effects (1) of one program, unless they are many.
    #[inline(always)]
    pub fn most_steps(self, nth: u32) -> Option<usize> {
        let count = (self.0 >> (Self::FLAGS + nth * Self::MOST_STEPS))
            .trailing_ones()
            .min(Self::MOST_STEPS);
        (count < Self::MOST_STEPS).then_some(count as usize)
    }

    pub fn only_if(self, is_needed: bool) -> Self {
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
    /// The radius that its falloff goes by, unless each source has its own.
    pub radius: Option<f32>,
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
            radius: None,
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
        let (model, sheet, plan) = (view.model, &view.sheets[source], &view.plan.attacks[id]);
        let (attack, offense) = (&model.attacks[id], sheet.offense(plan.class));
        // No step that is worked out here reads what is one unit's own.
        let stats = Stats { rules: (model, view.plan), sheet, own: &[] };
        let terms =
            Terms { source: Attacker { stats, offense, blow: None }, attack: Some(id), event: 0.0 };
        let (first_blow, first_effect) = (self.blows.len() as u32, self.effects.len() as u32);
        let is_computed =
            |id| view.plan.formulas.is_computed(id) || terms.is_personal(&model.effects[id]);
        let mut own_blows =
            attack.on_hit.ids().filter(|&id| model.effects[id].own_blow().is_some());
        let computes_blows = own_blows.any(|id| offense.varies() || is_computed(id));
        // Whether an earlier effect has brought the added damage: surely, or perhaps.
        let (mut has_added, mut may_have_added) = (offense.added.is_empty(), false);
        for (nth, id) in (0..).zip(attack.on_hit.ids()) {
            let (effect, odds) =
                (&model.effects[id], Odds::of(Purpose::Effect(nth), model.effects[id].chance));
            let (Route::Damage { damage_type, of, .. }, Some(amount)) =
                (effect.route(), effect.own_blow())
            else {
                let (odds, step) = match is_computed(id) {
                    true => (Odds::ALWAYS, Some(Step::Computed)),
                    false => {
                        (odds, step_elsewhere(effect).or_else(|| terms.steps(id, None, |_| {})))
                    }
                };
                self.effects.extend(step.map(|step| EffectStep { odds, effect: id, step }));
                continue;
            };
            let is_certain =
                effect.chance >= 1.0 && effect.when.or(effect.chance_formula).is_none();
            let chance = (!is_certain || (may_have_added && !has_added)).then_some((odds, nth));
            let is_bare = amount.scale.is_empty()
                && amount.per_level == 0.0
                && offense.conversions.is_empty();
            let adds = of == Basis::Absolute && !has_added;
            let added = (0..)
                .zip(&offense.added)
                .filter(|_| adds)
                .map(|(nth, it)| (Part::Added(nth), it.0));
            for (part, damage_type) in terms.parts(damage_type, of).chain(added) {
                let size = Size { value: 0.0, is_share: false };
                self.blows.extend(match computes_blows {
                    true => Some(BlowStep {
                        size,
                        modified: None,
                        damage_type,
                        chance: None,
                        effect: id,
                        part,
                        is_bare: is_bare && part == Part::Converted(None),
                    }),
                    false => terms.blow(id, None, part).map(|blow| BlowStep { chance, ..blow }),
                });
            }
            if adds {
                (has_added, may_have_added) = (is_certain, true);
            }
        }
        let steps = [(first_blow, self.blows.len()), (first_effect, self.effects.len())]
            .map(|(first, end)| Steps { first, count: end as u32 - first });
        let crits = offense
            .fixed(AttributeId::CRIT_CHANCE)
            .zip(offense.fixed(AttributeId::CRIT_MULTIPLIER));
        let (size, life_steal) = view.sheets.size_and_life_steal(source, plan.class);
        let is_computed = |it: &EffectStep| matches!(it.step, Step::Computed);
        let (steals, from_raw) =
            (life_steal > 0.0, model.rules.life_steal_from == LifeStealFrom::Raw);
        let is_careful = |blow: &BlowStep| blow.chance.is_some() || blow.modified.is_none();
        let fades =
            attack.falloff != Falloff::None || matches!(attack.delivery, Delivery::Jumps { .. });
        let needs = Needs::steps(steps)
            | Needs::STEALING.only_if(steals && !from_raw)
            | Needs::FADING.only_if(fades)
            | Needs::HELP.only_if(plan.may_help)
            | Needs::COMPUTED_BLOWS.only_if(computes_blows)
            | Needs::COMPUTED_EFFECTS
                .only_if(self.effects[first_effect as usize..].iter().any(is_computed))
            | Needs::OWN_CRITS.only_if(crits.is_none())
            | Needs::OWN_LIFE_STEAL.only_if(life_steal == Sheets::OWN_LIFE_STEAL)
            | Needs::PENETRATING.only_if(offense.penetrates())
            | Needs::CONTACTS.only_if(plan.notes_hits)
            | Needs::CAREFUL_BLOWS.only_if(
                steals && from_raw || self.blows[first_blow as usize..].iter().any(is_careful),
            );
        self.table.0[self.filled.len()] = Program {
            crit: Odds::of(Purpose::Crit, crits.map_or(0.0, |it| it.0)),
            crit_factors: [1.0, crits.map_or(1.0, |it| positive(it.1))],
            steps,
            radius: (size != Sheets::OWN_SIZE)
                .then(|| attack.boxes[0].shape.form.radius().unwrap_or(0.0) * size),
            needs,
        };
        let program = ProgramId(self.filled.len() as u16);
        self.slots[Self::slot(key)] = Slot { key, program, needs };
        self.filled.push(Self::slot(key) as u16);
        (0..KEPT_STEPS).for_each(|nth| self.fill_columns(program, nth));
    }
}
