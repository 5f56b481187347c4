//! One block of targets, and what all of `resolve`'s passes do with an effect.

use super::blows::BlowBatch;
use super::output::{Attempt, Breakdown, Crossing, Fate, Pending, Resolved, Source};
use super::program::{BlowStep, Part, Step};
use crate::base::ids::UnitId;
use crate::base::prefetch::warm;
use crate::model::{DamageTypeId, EffectId};
use crate::rules::damage::Factors;
use crate::rules::modifiers::positive;
use crate::rules::sheet::Protection;
use crate::tick::query::Strikes;
use crate::tick::shared::conditions::{Judge, Ready};
use crate::tick::shared::context::Context;
use crate::tick::shared::scope::Scope;
use crate::tick::shared::view::View;
use crate::tick::sort::Candidate;
use crate::world::components::{Condition, Identity};
use crate::world::instance::Instances;
use crate::world::{Direct, Origin, Parties};

/// What `resolve` reads.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub cx: &'a Context<'a>,
    pub view: &'a View<'a>,
    pub judge: Judge<'a>,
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

    #[inline(always)]
    pub fn is_help(&self, candidate: Candidate) -> bool {
        let strike = &self.strikes[candidate.strike];
        self.view.is_help(strike.attack, &strike.by, self.row(candidate.offset))
    }

    /// What stands against a blow, and whether armor is a part of that.
    pub fn protection(
        &self,
        scope: &Scope,
        origin: Origin,
        kind: DamageTypeId,
    ) -> (Protection, bool) {
        let (rules, protection) = (&self.view.model.rules, scope.protection(kind));
        let is_armored = rules.armor_types.contains(kind)
            && (rules.armor_on_pulses || !matches!(origin, Origin::Pulse(_)));
        (
            Protection { armor: if is_armored { protection.armor } else { 0.0 }, ..protection },
            is_armored,
        )
    }

    /// Sets a step aside for `commit`. `stacks` are a pulse's.
    #[inline(always)]
    pub fn set_aside(
        &self,
        (effect, step): (EffectId, Step),
        Pending { source, offset, what: stacks }: Pending<u16>,
        out: &mut Resolved,
    ) {
        let crossing = |out: &Resolved| {
            let direct = Direct::plain(effect, self.parties(source, offset, &out.parties));
            Crossing { ready: Ready { direct, count: None }, struck: direct.parties.target, stacks }
        };
        match step {
            Step::Heal(size) => {
                let what = positive(size.on(self.view, self.row(offset))) * f64::from(stacks);
                out.heals.push(Pending { source, offset, what });
            }
            Step::Buff(what) => out.buffs.push(Pending { source, offset, what }),
            Step::Dispel(what) => out.dispels.push(Pending { source, offset, what }),
            Step::Alter => out.alterations.push(Pending { source, offset, what: effect }),
            Step::Create => out.creations.push(crossing(out)),
            Step::Cross => out.outgoing.push(crossing(out)),
            Step::Computed => unreachable!("it comes to another step"),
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
        (step, direct, scope): (&BlowStep, Direct, &Scope),
        (factors, raw): (Factors, f64),
        out: &mut Resolved,
    ) {
        let size = |row| step.size.on(self.view, row);
        let size = self.view.units.rows.of(scope.target.id).map_or(0.0, size);
        let (protection, is_armored) =
            self.protection(scope, direct.parties.origin, step.damage_type);
        out.breakdowns.push(Breakdown {
            direct,
            recipient: scope.target.id,
            damage_type: step.damage_type,
            is_added: matches!(step.part, Part::Added(_)),
            base: step.modified.map_or(size, |[base, _]| base),
            modified: step.modified.map(|[_, modified]| modified),
            factors,
            raw,
            is_armored,
            mitigated: scope.mitigate(protection, raw, is_armored),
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
