//! Two units and a moment: all that the formulas of an effect or a blow can read.

use super::view::View;
use crate::base::ids::UnitId;
use crate::model::{AttackId, AttributeId, DamageTypeId, FormulaId, Input, Party, Stat};
use crate::rules::agent::Agent;
use crate::rules::damage::{Mitigated, before_armor, mitigate, mitigate_with};
use crate::rules::dice::Dice;
use crate::rules::formulas::{Facts, seconds};
use crate::rules::modifiers::at_most;
use crate::rules::offense::Attacker;
use crate::rules::plan::{Rules, TagClass};
use crate::rules::sheet::{Protection, Sheet};
use crate::rules::stats::{PerBlow, Stats};
use crate::world::{Direct, Moment, Origin};
use glam::Vec2;

/// One party.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub id: UnitId,
    /// Where that is at hand.
    row: Option<u32>,
    /// A source's is the one that its instance or buff kept.
    sheet: &'a Sheet,
    own: &'a [f64],
}

impl<'a> Side<'a> {
    #[inline(always)]
    pub fn at(view: &View<'a>, row: usize) -> Self {
        let (sheet, own) = (view.sheet(row), view.stats(row).own);
        Self { id: view.units.identity[row].id, row: Some(row as u32), sheet, own }
    }

    #[inline(always)]
    pub fn kept(view: &View<'a>, by: &Agent) -> Self {
        let (sheet, own) = (&view.sheets[by.offense], view.kept_stats(by).own);
        Self { id: by.unit, row: None, sheet, own }
    }

    /// As [`Self::kept`], for a source whose row is at hand.
    #[inline(always)]
    pub fn kept_at(view: &View<'a>, by: &Agent, row: u32) -> Self {
        let sheet = &view.sheets[by.offense];
        let varies = view.plan.formulas.has_individuals && sheet.varies();
        let own = if varies { &view.units.individual.get(row as usize).values[..] } else { &[] };
        Self { id: by.unit, row: Some(row), sheet, own }
    }

    /// Living or dead.
    pub fn of(view: &View<'a>, id: UnitId) -> Self {
        if let Some(row) = view.units.rows.of(id) {
            return Self::at(view, row);
        }
        let grave = view.graves.of(id);
        let sheet = grave.individual().bare_sheet(grave.identity.kind);
        Self { id, row: None, sheet: &view.sheets[sheet], own: &grave.individual().values }
    }

    #[inline(always)]
    fn row(&self, view: &View) -> Option<usize> {
        self.row.map(|row| row as usize).or_else(|| view.units.rows.of(self.id))
    }

    pub fn position(&self, view: &View) -> Vec2 {
        (self.row(view).map(|row| view.units.position[row].0))
            .unwrap_or_else(|| view.graves.of(self.id).position)
    }

    #[inline(always)]
    pub fn stats(&self, view: &View<'a>) -> Stats<'a> {
        Stats { rules: (view.model, view.plan), sheet: self.sheet, own: self.own }
    }

    #[inline(always)]
    fn read(&self, view: &View, stat: Stat) -> f64 {
        match stat {
            Stat::Attribute(attribute) => return self.stats(view).get(attribute),
            Stat::Is(_) => return self.stats(view).read(stat),
            _ => {}
        }
        match self.row(view).filter(|&row| !view.units.condition[row].dead) {
            None => 0.0,
            Some(row) if stat == Stat::Health => view.units.health[row].0,
            Some(row) if matches!(stat, Stat::Stacks(_)) => view.stats(row).read(stat),
            Some(row) => view.actor(row).read(stat),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub view: &'a View<'a>,
    pub source: Side<'a>,
    pub target: Side<'a>,
    /// The attack whose skill level counts.
    pub attack: Option<AttackId>,
    pub class: TagClass,
    pub moment: Moment,
    pub event: f64,
    /// In a formula of `[rules]`, which reads the target as one blow does: what reaches armor.
    pub damage: Option<f64>,
}

impl<'a> Scope<'a> {
    /// Apart from any effect.
    #[inline(always)]
    pub fn between(view: &'a View<'a>, source: Side<'a>, target: Side<'a>, dice: Dice) -> Self {
        let (class, moment) = (TagClass::UNTAGGED, Moment::of(dice));
        Self { view, source, target, attack: None, class, moment, event: 0.0, damage: None }
    }

    /// `target` need not be the effect's.
    #[inline(always)]
    pub fn on(view: &'a View<'a>, direct: &Direct, target: Side<'a>) -> Self {
        let Direct { parties, event, moment, .. } = *direct;
        let launched = || Some(view.model.effects[direct.effect].launch()?.attack);
        let attack = parties.origin.attack().or_else(launched);
        let class = match (attack, parties.origin) {
            (Some(attack), _) => view.plan.attacks[attack].class,
            (_, Origin::Pulse(buff) | Origin::Apply(buff) | Origin::Expire(buff)) => {
                view.plan.buffs[buff].class
            }
            _ => TagClass::UNTAGGED,
        };
        let source = Side::kept(view, &parties.by);
        Self { view, source, target, attack, class, moment, event, damage: None }
    }

    pub fn of(view: &'a View<'a>, direct: &Direct) -> Self {
        Self::on(view, direct, Side::of(view, direct.parties.target))
    }

    #[inline(always)]
    pub fn attacker(&self) -> Attacker<'_> {
        let stats = self.source.stats(self.view);
        Attacker { stats, offense: self.source.sheet.offense(self.class), blow: Some(self) }
    }

    /// An attribute of the target, as this blow finds it.
    #[inline(always)]
    pub fn defense(&self, attribute: AttributeId) -> f64 {
        self.target.stats(self.view).in_blow(attribute, Some(self))
    }

    #[inline(always)]
    pub fn protection(&self, damage_type: DamageTypeId) -> Protection {
        let penetration = self.attacker().penetration(damage_type);
        Protection::new(
            self.view.model,
            damage_type,
            penetration,
            #[inline(always)]
            |it| self.defense(it),
        )
    }

    /// With a unit that a search has met as the target. Each has its own rolls.
    #[inline]
    pub fn trying(&self, target: Side<'a>) -> Self {
        let moment = Moment { dice: self.moment.dice.with(target.id.0.into()), ..self.moment };
        Self { target, moment, ..*self }
    }

    pub fn in_rules(&self, damage: f64) -> Self {
        Self { damage: Some(damage), ..*self }
    }

    /// As a modifier that counts for one blow sees it.
    pub fn for_term(&self, magnitude: f64) -> Self {
        Self { moment: Moment { magnitude, ..self.moment }, damage: None, ..*self }
    }

    /// The chance that the target evades.
    pub fn evasion(&self) -> f64 {
        let rules = &self.view.model.rules;
        match rules.evasion_formula {
            Some(formula) => self.in_rules(0.0).value(formula),
            None => at_most(self.defense(AttributeId::EVASION), rules.evasion_cap),
        }
    }

    /// One blow alone. `meets_armor` says whether its type and its origin do.
    pub fn mitigate(&self, protection: Protection, raw: f64, meets_armor: bool) -> Mitigated {
        let rules = &self.view.model.rules;
        let is_met = meets_armor && before_armor(rules, protection, raw) > 0.0;
        match rules.armor_formula.filter(|_| is_met) {
            Some(formula) => {
                mitigate_with(rules, protection, raw, |it| self.in_rules(it).value(formula))
            }
            None => mitigate(rules, protection, raw),
        }
    }
}

impl Facts for Scope<'_> {
    #[inline(always)]
    fn rules(&self) -> Rules<'_> {
        (self.view.model, self.view.plan)
    }

    #[inline(always)]
    fn read(&self, input: Input) -> f64 {
        let view = self.view;
        match input {
            Input::Unit(Party::Target, Stat::Attribute(id)) if self.damage.is_some() => {
                self.defense(id)
            }
            Input::Unit(Party::Source, stat) => self.source.read(view, stat),
            Input::Unit(Party::Target, stat) => self.target.read(view, stat),
            Input::Distance => self
                .source
                .position(view)
                .as_dvec2()
                .distance(self.target.position(view).as_dvec2()),
            Input::Time => seconds(view.model, view.now),
            Input::Level => self.attacker().level(self.attack),
            Input::Crit => self.moment.crit.into(),
            Input::Magnitude => self.moment.magnitude,
            Input::Event => self.event,
            Input::Damage => self.damage.unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn dice(&self) -> Dice {
        self.moment.dice
    }
}

impl PerBlow for Scope<'_> {
    fn term(&self, formula: FormulaId, magnitude: f64) -> f64 {
        self.for_term(magnitude).value(formula)
    }
}
