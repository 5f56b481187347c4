//! One block of targets, and what all of `resolve`'s passes do with an effect.

use super::blows::BlowBatch;
use super::output::{Attempt, Breakdown, Crossing, Fate, Pending, Resolved, Source};
use super::program::{BlowStep, Step};
use crate::base::ids::UnitId;
use crate::base::prefetch::warm;
use crate::model::EffectId;
use crate::rules::damage::{Factors, mitigate};
use crate::rules::modifiers::positive;
use crate::rules::sheet::Protection;
use crate::tick::query::Strikes;
use crate::tick::shared::context::Context;
use crate::tick::shared::view::View;
use crate::world::components::{Condition, Identity};
use crate::world::instance::Instances;
use crate::world::{Direct, Parties};

/// What `resolve` reads.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub cx: &'a Context<'a>,
    pub view: &'a View<'a>,
    pub instances: &'a Instances,
    pub strikes: Strikes<'a>,
    pub first_row: usize,
    pub len: usize,
}

impl Block<'_> {
    #[inline(always)]
    pub fn identities(&self) -> &[Identity] {
        &self.view.units.identity[self.first_row..][..self.len]
    }

    #[inline(always)]
    pub fn conditions(&self) -> &[Condition] {
        &self.view.units.condition[self.first_row..][..self.len]
    }

    /// Brings near what so many hits read of their targets.
    pub fn warm(&self, hits: usize) {
        warm(self.identities(), hits, |identity| identity.id);
        warm(self.conditions(), hits, |condition| condition.sheet);
    }

    #[inline(always)]
    pub fn row(&self, offset: u16) -> usize {
        self.first_row + usize::from(offset)
    }

    #[inline(always)]
    pub fn id(&self, offset: u16) -> UnitId {
        self.view.units.identity[self.row(offset)].id
    }

    #[inline(always)]
    pub fn parties(&self, source: Source, offset: u16, listed: &[Parties]) -> Parties {
        source.parties(listed, self.strikes, self.id(offset))
    }

    /// Sets a step aside for `commit`. `stacks` are a pulse's.
    #[inline(always)]
    pub fn set_aside(
        &self,
        (effect, step): (EffectId, Step),
        Pending { source, offset, what: stacks }: Pending<u16>,
        out: &mut Resolved,
    ) {
        let direct = |out: &Resolved| Direct {
            effect,
            parties: self.parties(source, offset, &out.parties),
            event: 0.0,
        };
        match step {
            Step::Heal(size) => {
                let sheet = self.view.units.condition[self.row(offset)].sheet;
                let what = positive(size.on(self.view, sheet)) * f64::from(stacks);
                out.heals.push(Pending { source, offset, what });
            }
            Step::Buff(what) => out.buffs.push(Pending { source, offset, what }),
            Step::Dispel(what) => out.dispels.push(Pending { source, offset, what }),
            Step::Alter => out.alterations.push(Pending { source, offset, what: effect }),
            Step::Create => out.creations.push(direct(out)),
            Step::Cross => out.outgoing.push(Crossing { direct: direct(out), stacks }),
        }
    }

    #[inline(always)]
    pub fn flush(&self, blows: &mut BlowBatch, out: &mut Resolved) {
        blows.flush(self.cx.level, &self.view.model.rules, &mut out.blows);
    }

    /// Keeps the arithmetic of a blow, for `explain`.
    #[cold]
    pub fn break_down(
        &self,
        (step, source, offset): (&BlowStep, Source, u16),
        (factors, raw, protection): (Factors, f64, Protection),
        out: &mut Resolved,
    ) {
        let size = step.size.on(self.view, self.view.units.condition[self.row(offset)].sheet);
        out.breakdowns.push(Breakdown {
            parties: self.parties(source, offset, &out.parties),
            recipient: self.id(offset),
            damage_type: step.damage_type,
            base: step.modified.map_or(size, |[base, _]| base),
            modified: step.modified.map(|[_, modified]| modified),
            factors,
            raw,
            mitigated: mitigate(&self.view.model.rules, protection, raw),
        });
    }

    /// Keeps what became of an effect, while explaining.
    #[inline(always)]
    pub fn note(&self, direct: &Direct, fate: Fate, out: &mut Resolved) {
        if self.cx.explaining {
            out.attempts.push(Attempt { direct: *direct, fate });
        }
    }
}
