//! What some buffs keep beside their place in a unit's list: a magnitude, the results of their
//! formulas, and a timer for each stack. It lies apart, so that other buffs stay small.

use super::buffs::{ActiveBuff, Buffs, Lasting, last_of};
use super::formulas::{Facts, Reading};
use super::modifiers::{HUGE, at_most};
use super::plan::Rules;
use super::sheet_key::{Details, Individual, SheetKey};
use crate::base::ids::{Tick, UnitId};
use crate::model::{BuffDef, BuffId, KindId, Magnitudes, Model};
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub struct Values {
    pub buff: BuffId,
    /// Only where it stacks by source.
    pub source: Option<UnitId>,
    pub magnitude: f64,
    /// As its last application had them.
    pub period: Option<u32>,
    pub absorb: f64,
    /// With `expire = "each"`: the last tick of each stack, oldest first.
    pub ends: SmallVec<[Tick; 4]>,
}

impl Values {
    pub fn key(&self) -> (BuffId, Option<UnitId>) {
        (self.buff, self.source)
    }
}

/// Sorted by key.
#[derive(Clone, Debug, Default)]
pub struct BuffValues(pub Vec<Values>);

/// One application of a buff that keeps values.
#[derive(Clone, Debug)]
pub struct Application {
    pub magnitude: f64,
    /// Those of `duration`, `period` and `absorb`. They read the magnitude that the buff comes to have.
    pub readings: [Option<Reading>; 3],
}

impl Application {
    pub fn new(def: &BuffDef, magnitude: f64, facts: &impl Facts) -> Self {
        Self { magnitude, readings: def.formulas.map(|formula| Some(facts.reading(formula?))) }
    }
}

fn key(model: &Model, buff: BuffId, source: UnitId) -> (BuffId, Option<UnitId>) {
    (buff, model.buffs[buff].stack_by_source.then_some(source))
}

impl BuffValues {
    fn find(&self, model: &Model, buff: BuffId, source: UnitId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key(model, buff, source), Values::key)
    }

    pub fn of(&self, model: &Model, held: &ActiveBuff) -> Option<&Values> {
        self.find(model, held.buff, held.by.unit).ok().map(|at| &self.0[at])
    }

    pub fn magnitude(&self, model: &Model, held: &ActiveBuff) -> f64 {
        self.of(model, held).map_or(0.0, |values| values.magnitude)
    }

    /// Notes one more stack of `held`, which is new if it has none, from the tick `first` on. Returns
    /// what that stack brings, and with `expire = "each"` the first end of any.
    pub fn apply(
        &mut self,
        rules @ (model, _): Rules,
        (held, source): (&ActiveBuff, UnitId),
        application: &Application,
        first: Tick,
    ) -> (Lasting, Option<Tick>) {
        let (def, (buff, own_source)) = (&model.buffs[held.buff], key(model, held.buff, source));
        let at = self.find(model, buff, source).unwrap_or_else(|at| {
            let ends = SmallVec::new();
            let new = Values {
                buff,
                source: own_source,
                magnitude: 0.0,
                period: None,
                absorb: 0.0,
                ends,
            };
            self.0.insert(at, new);
            at
        });
        let (values, new) = (&mut self.0[at], application.magnitude);
        values.magnitude = match def.magnitudes {
            _ if !def.keeps_magnitude => 0.0,
            _ if held.stacks == 0 => new,
            Magnitudes::Strongest if values.magnitude > new => values.magnitude,
            Magnitudes::Latest | Magnitudes::Strongest => new,
            Magnitudes::Sum => (values.magnitude + new).clamp(-HUGE, HUGE),
        };
        let [duration, period, absorb] = (application.readings.each_ref())
            .map(|reading| Some(reading.as_ref()?.value(rules, Some(values.magnitude))));
        let lasting = Lasting {
            duration: duration.map(|ticks| ticks as u32).or(def.duration),
            period: period.map(|ticks| ticks as u32).or(def.period),
            absorb: absorb.unwrap_or(def.absorb),
        };
        (values.period, values.absorb) = (lasting.period, lasting.absorb);
        if def.expires_each {
            let staying = usize::from(held.stacks.min(def.max_stacks - 1));
            values.ends.drain(..values.ends.len().saturating_sub(staying));
            values.ends.push(last_of(first, lasting.duration));
        }
        (lasting, values.ends.iter().min().copied())
    }

    /// Moves on the pulses of `now`, and drops each stack whose own time is up, unless it is the
    /// last. Tells of each buff that lost stacks.
    pub fn pass_time(
        &mut self,
        model: &Model,
        buffs: &mut Buffs,
        now: Tick,
        mut shrunk: impl FnMut(&ActiveBuff),
    ) {
        for held in buffs.0.iter_mut().filter(|held| held.expires.min(held.next_pulse) <= now) {
            let Ok(at) = self.find(model, held.buff, held.by.unit) else { continue };
            let values = &mut self.0[at];
            if held.next_pulse <= now {
                held.next_pulse = now.after(values.period.unwrap_or(u32::MAX));
            }
            if held.expires <= now {
                values.ends.retain(|end| *end > now);
                let Some(&next) = values.ends.iter().min() else { continue };
                (held.expires, held.stacks) = (next, values.ends.len() as u16);
                held.shield = at_most(held.shield, values.absorb * f64::from(held.stacks));
                shrunk(held);
            }
        }
    }

    /// Drops the values of buffs that are gone.
    pub fn keep_those_of(&mut self, model: &Model, buffs: &Buffs) {
        let mut stay: SmallVec<[bool; 32]> = smallvec::smallvec![false; self.0.len()];
        let places =
            buffs.0.iter().filter_map(|held| self.find(model, held.buff, held.by.unit).ok());
        places.for_each(|at| stay[at] = true);
        let mut stay = stay.into_iter();
        self.0.retain(|_| stay.next() == Some(true));
    }
}

/// Settles a unit's buffs, and names its sheet.
#[inline(always)]
pub fn settle(
    rules @ (model, plan): Rules,
    kind: KindId,
    buffs: &mut Buffs,
    (individual, values): (&Individual, &BuffValues),
) -> SheetKey {
    let key = buffs.settle(rules, kind);
    let Individual { variant, affixes, statuses, ref outfit, .. } = *individual;
    if affixes == 0 && statuses.is_empty() && values.0.is_empty() && outfit.is_none() {
        return SheetKey { variant, ..key };
    }
    let scaled = buffs.in_force().filter(|held| plan.buffs[held.buff].modifies_by_magnitude);
    let mut magnitudes: SmallVec<_> = scaled
        .map(|held| (held.buff, (held.stacks.into(), values.magnitude(model, held).to_bits())))
        .collect();
    magnitudes.sort_unstable();
    key.with(variant, Details { affixes, statuses, magnitudes, outfit: outfit.clone() })
}
