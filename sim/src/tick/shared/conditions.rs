//! Whether an effect with formulas happens, to whom and how often. This reads any unit and writes
//! none, so it is settled before a stage carries effects out.

use super::context::Context;
use super::limits::{Allowance, Overrun};
use super::log::{Dropped, Why};
use super::picking::Picker;
use super::scope::{Scope, Side};
use super::seeking::Seeker;
use super::shortlists::Shortlists;
use super::view::View;
use crate::base::ids::UnitId;
use crate::model::Effects;
use crate::rules::dice::Purpose;
use crate::rules::formulas::Facts;
use crate::spatial::Index;
use crate::world::access::{Combatants, Targets};
use crate::world::{Direct, Moment, Parties, World};
use glam::Vec2;
use std::ops::Range;

/// A list of effects about to happen.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub effects: Effects,
    pub parties: Parties,
    pub moment: Moment,
    pub event: f64,
    /// What `at = "here"` means.
    pub here: Option<Vec2>,
}

/// An effect that does happen.
#[derive(Clone, Copy)]
pub struct Ready {
    pub direct: Direct,
    /// That of a launch or a summons, where a formula gives it.
    pub count: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub view: &'a View<'a>,
    pub picker: Picker<'a>,
}

/// Lends a judge, whose picks see the units where `index` has them, and none of `dying`, who are in order.
pub fn judging<R>(
    cx: &Context,
    (world, index): (&World, &Index),
    dying: &[UnitId],
    work: impl FnOnce(Judge) -> R,
) -> Result<R, Overrun> {
    let (units, targets) = (Combatants::lock(&world.units), Targets::lock(&world.units));
    let view = &View::new(cx, units.columns(), world);
    let shortlists =
        &Shortlists::new(cx.plan.formulas.has_picks.then_some((None, None)).into_iter());
    let allowance = Allowance::new(cx.model.limits.bystanders);
    let seeker = Seeker { view, index, shortlists, allowance: &allowance };
    let picks = Allowance::new(cx.model.limits.events);
    let picker = Picker { seeker, targets: targets.columns(), allowance: &picks, dying };
    let result = work(Judge { view, picker });
    allowance.total(Overrun::Bystanders).and(picks.total(Overrun::Events)).map(|_| result)
}

impl Judge<'_> {
    /// Gives the nth effect of a list once for each unit that it is for, or why it does not happen.
    /// `scope` is that of `direct`.
    pub fn effect(
        &self,
        (nth, direct): (u32, Direct),
        scope: &Scope,
        verdict: &mut dyn FnMut(Result<Ready, Dropped>),
    ) {
        let Some(pick) = &self.view.model.effects[direct.effect].pick else {
            return verdict(try_effect(nth, direct, scope));
        };
        // Each effect's rolls for a pick are its own.
        let dice = direct.moment.dice.with(nth.into());
        let searching = Scope { moment: Moment { dice, ..direct.moment }, ..*scope };
        let picked = self.picker.pick(pick, &searching, direct.parties.by.faction);
        if picked.is_empty() {
            verdict(Err(Dropped { direct, why: Why::NobodyPicked }));
        }
        for row in picked {
            let target = Side::at(self.view, row as usize);
            let moment = Moment { dice: dice.with(target.id.0.into()), ..direct.moment };
            let parties = Parties { target: target.id, ..direct.parties };
            let direct = Direct { parties, moment, ..direct };
            verdict(try_effect(nth, direct, &Scope { target, moment, ..*scope }));
        }
    }
}

#[allow(clippy::result_large_err, reason = "dropping is common, and a box would allocate")]
pub fn try_effect(nth: u32, direct: Direct, scope: &Scope) -> Result<Ready, Dropped> {
    let (effect, explaining) = (&scope.view.model.effects[direct.effect], scope.view.explaining);
    let reading = |formula: Option<_>| formula.filter(|_| explaining).map(|it| scope.reading(it));
    if !scope.holds(effect.when) {
        return Err(Dropped { direct, why: Why::Unmet(reading(effect.when)) });
    }
    let chance = scope.value_or(effect.chance_formula, effect.chance);
    if !direct.moment.dice.passes(Purpose::Effect(nth), chance) {
        return Err(Dropped { direct, why: Why::Unlucky(reading(effect.chance_formula)) });
    }
    let count = effect.formula.filter(|_| effect.creates());
    Ok(Ready { direct, count: count.map(|count| scope.value(count) as u32) })
}

/// The verdicts on some lists of effects.
#[derive(Default)]
pub struct Verdicts {
    pub ready: Vec<Ready>,
    /// Kept while explaining.
    pub dropped: Vec<Dropped>,
}

/// One list's part of [`Verdicts`].
#[derive(Clone)]
pub struct Judgment {
    pub ready: Range<usize>,
    pub dropped: Range<usize>,
}

impl Verdicts {
    pub fn clear(&mut self) {
        self.ready.clear();
        self.dropped.clear();
    }

    /// Absent for a list without formulas, which needs no judge.
    pub fn add(&mut self, judge: &Judge, occasion: &Occasion) -> Option<Judgment> {
        let Occasion { effects, parties, moment, event, .. } = *occasion;
        judge.view.plan.formulas.any_computed(effects).then_some(())?;
        let (ready, dropped) = (self.ready.len(), self.dropped.len());
        let target = Side::of(judge.view, parties.target);
        for (nth, effect) in (0..).zip(effects.ids()) {
            let direct = Direct { effect, parties, event, moment };
            judge.effect(
                (nth, direct),
                &Scope::on(judge.view, &direct, target),
                &mut |it| match it {
                    Ok(ready) => self.ready.push(ready),
                    Err(dropped) => self.dropped.extend(judge.view.explaining.then_some(dropped)),
                },
            );
        }
        Some(Judgment { ready: ready..self.ready.len(), dropped: dropped..self.dropped.len() })
    }
}

/// Occasions that wait for their judge, and then for their dispatcher.
#[derive(Default)]
pub struct Docket {
    pub occasions: Vec<(Occasion, Option<Judgment>)>,
    pub verdicts: Verdicts,
}

impl Docket {
    pub fn push(&mut self, occasion: Occasion) {
        self.occasions.push((occasion, None));
    }

    pub fn needs_judge(&self, cx: &Context) -> bool {
        let plan = &cx.plan.formulas;
        plan.has_computed && self.occasions.iter().any(|it| plan.any_computed(it.0.effects))
    }

    pub fn judge(&mut self, judge: &Judge) {
        self.verdicts.clear();
        for (occasion, judgment) in &mut self.occasions {
            *judgment = self.verdicts.add(judge, occasion);
        }
    }
}
