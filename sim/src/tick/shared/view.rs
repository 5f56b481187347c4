//! The world as the read-only stages and `explain` see it.

use super::context::Context;
use super::cues::Listener;
use super::event_set::EventSet;
use super::touch::Manner;
use crate::base::ids::Tick;
use crate::model::{
    AttackId, AttributeId, BuffId, Defense, Hurtbox, LayerId, Model, Set, StatusId,
};
use crate::rules::actor::Actor;
use crate::rules::agent::Agent;
use crate::rules::offense::{Attacker, size};
use crate::rules::outcome::{Bypass, GuardTest, Outcome, Relation, try_defense, within_arc};
use crate::rules::plan::Plan;
use crate::rules::sheet::{Defenses, Sheet};
use crate::rules::stats::Stats;
use crate::spatial::Placed;
use crate::world::World;
use crate::world::access::Combatants;
use crate::world::graves::Graves;
use crate::world::instance::Instance;
use crate::world::sheets::Sheets;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub model: &'a Model,
    pub plan: &'a Plan,
    pub now: Tick,
    pub level: fearless_simd::Level,
    pub units: Combatants<'a>,
    pub sheets: &'a Sheets,
    pub graves: &'a Graves,
    pub events: EventSet,
    pub explaining: bool,
}

impl<'a> View<'a> {
    pub fn new(cx: &Context<'a>, units: Combatants<'a>, world: &'a World) -> Self {
        Self::of(cx, units, &world.sheets, &world.graves)
    }

    pub fn of(
        cx: &Context<'a>,
        units: Combatants<'a>,
        sheets: &'a Sheets,
        graves: &'a Graves,
    ) -> Self {
        let Context { model, plan, now, level, events, explaining, .. } = *cx;
        Self { model, plan, now, level, units, sheets, graves, events, explaining }
    }

    #[inline(always)]
    pub fn stats(&self, row: usize) -> Stats<'a> {
        let sheet = self.sheet(row);
        // Asking the plan first spares a trip to the sheet's memory.
        let varies = self.plan.formulas.has_individuals && sheet.varies();
        let own = if varies { &self.units.individual.get(row).values[..] } else { &[] };
        Stats { rules: (self.model, self.plan), sheet, own }
    }

    /// Those that an instance or a buff kept of its source.
    #[inline(always)]
    pub fn kept_stats(&self, by: &Agent) -> Stats<'a> {
        let sheet = &self.sheets[by.offense];
        let own = match (self.plan.formulas.has_individuals && sheet.varies())
            .then(|| self.units.rows.of(by.unit))
        {
            None => &[][..],
            Some(Some(row)) => &self.units.individual.get(row).values,
            Some(None) => &self.graves.of(by.unit).individual().values,
        };
        Stats { rules: (self.model, self.plan), sheet, own }
    }

    #[inline(always)]
    pub fn max_health(&self, row: usize) -> f64 {
        self.defenses(row).max_health.unwrap_or_else(|| self.stats(row).max_health())
    }

    pub fn sheet(&self, row: usize) -> &'a Sheet {
        &self.sheets[self.units.condition[row].sheet]
    }

    pub fn actor(&self, row: usize) -> Actor<'a> {
        let Self { model, plan, now, units, .. } = *self;
        let (playing, buffs, timers) =
            (&units.playing[row], &units.buffs[row], units.timers.get(row));
        let (sheet, extras) = (self.sheet(row), units.extras.get(row).as_deref());
        let (id, health) = (&units.identity[row].id, &units.health[row].0);
        let (pools, individual) = (units.pools.get(row), units.individual.get(row));
        Actor {
            model,
            plan,
            now,
            sheet,
            playing,
            timers,
            buffs,
            extras,
            id,
            health,
            pools,
            individual,
        }
    }

    #[inline(always)]
    pub fn defenses(&self, row: usize) -> &'a Defenses {
        self.sheets.defenses(self.units.condition[row].sheet)
    }

    /// From all sources, those that wait too.
    pub fn stacks(&self, row: usize, buff: BuffId) -> u32 {
        if self.model.buffs[buff].group.is_some() {
            return self.units.buffs[row].stacks(buff);
        }
        self.sheet(row).key.buffs.iter().find(|total| total.0 == buff).map_or(0, |total| total.1)
    }

    #[inline(always)]
    pub fn listener(&self, row: usize) -> Listener<'a> {
        Listener {
            model: self.model,
            now: self.now,
            explaining: self.explaining,
            sheets: self.sheets,
            row,
            sheet: self.units.condition[row].sheet,
        }
    }

    /// The instance's source, apart from any blow.
    pub fn attacker(&self, instance: &Instance) -> Attacker<'a> {
        let stats = self.kept_stats(&instance.by);
        let offense =
            self.sheets[instance.by.offense].offense(self.plan.attacks[instance.attack].class);
        Attacker { stats, offense, blow: None }
    }

    /// From a table that stays in the cache. The second may be [`Sheets::OWN_LIFE_STEAL`].
    #[inline(always)]
    pub fn size_and_life_steal(&self, instance: &Instance) -> (f32, f64) {
        let class = self.plan.attacks[instance.attack].class;
        match self.sheets.size_and_life_steal(instance.by.offense, class) {
            (Sheets::OWN_SIZE, life_steal) => (self.own_size(instance), life_steal),
            shared => shared,
        }
    }

    #[inline(never)]
    fn own_size(&self, instance: &Instance) -> f32 {
        size(self.attacker(instance).get(AttributeId::AREA))
    }

    /// Whether the attack is help to this unit, and no blow.
    #[inline(always)]
    pub fn is_help(&self, attack: AttackId, by: &Agent, row: usize) -> bool {
        self.plan.attacks[attack].may_help && self.units.identity[row].faction == by.faction
    }

    #[inline(always)]
    pub fn relation(&self, by: &Agent, row: usize) -> Relation {
        let target = self.units.identity[row];
        Relation::between((by.unit, by.faction), (target.id, target.faction))
    }

    pub fn hurtboxes(&self, row: usize) -> &'a [Hurtbox] {
        &self.model.units[self.units.identity[row].kind].hurtboxes
    }

    pub fn place(&self, hurtbox: &Hurtbox, row: usize) -> Placed {
        hurtbox.shape.place(self.units.position[row].0, self.units.facing[row].0)
    }

    /// The layers on which a hurtbox can be struck on this tick, and its priority.
    pub fn exposure(&self, hurtbox: &Hurtbox, row: usize) -> (Set<LayerId>, i64) {
        let (mut on, mut off, mut priority) = (hurtbox.enabled, false, i64::from(hurtbox.priority));
        if let Some(part) = hurtbox.part {
            for window in self.units.playing[row].windows(self.model, self.now) {
                on |= window.hurtboxes_on.contains(&part);
                off |= window.hurtboxes_off.contains(&part);
                let raised = window.hurtbox_priority.iter().filter(|raise| raise.0 == part);
                priority += raised.map(|raise| i64::from(raise.1)).sum::<i64>();
            }
        }
        let layers = match self.units.condition[row].has(StatusId::AIRBORNE) {
            _ if off || !on => Set::EMPTY,
            true => Set::of(LayerId::AIR),
            false => hurtbox.layers,
        };
        (layers, priority)
    }

    /// The defense that stops an instance.
    #[inline(always)]
    pub fn defense(&self, instance: &Instance, row: usize, manner: Manner) -> Option<Outcome> {
        let defends =
            self.units.condition[row].defends && !self.is_help(instance.attack, &instance.by, row);
        let tried = defends.then(|| self.try_defenses(instance, row, manner))?;
        tried.into_iter().find_map(|(_, result)| result?.ok())
    }

    /// What each defense makes of an instance, in the rules' order.
    #[inline(never)]
    pub fn try_defenses(
        &self,
        instance: &Instance,
        row: usize,
        manner: Manner,
    ) -> [(Defense, Option<Result<Outcome, Bypass>>); 3] {
        let (attack, grants) = (&self.model.attacks[instance.attack], self.actor(row).grants());
        let is_within_arc = || {
            let arc = self.stats(row).get(AttributeId::GUARD_ARC);
            within_arc(self.units.facing[row].0, arc, instance.from - self.units.position[row].0)
        };
        let guard = GuardTest { on_its_layers: !manner.passes_guard(), is_within_arc };
        self.model.rules.defense_order.map(|it| (it, try_defense(it, attack, &grants, &guard)))
    }

    /// Absent for a free instance, which never clashes.
    pub fn clash_priority(&self, instance: &Instance) -> Option<i64> {
        instance.playing?;
        let row = self.units.row_near(instance.by.unit, instance.row_hint)?;
        let windows = self.units.playing[row].windows(self.model, self.now);
        let own = windows.filter(|window| window.attack == Some(instance.attack));
        let raised = own.map(|window| window.attack_priority).max().unwrap_or(0);
        Some(i64::from(self.model.attacks[instance.attack].priority) + i64::from(raised))
    }
}
