//! Deaths, by id: credit for the kill, and at the very end of the commit a grave.

use super::stores::BlockBuffers;
use crate::base::ids::UnitId;
use crate::model::TriggerOn;
use crate::rules::agent::Agent;
use crate::tick::resolve::{Death, Resolved};
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Cues, Phase};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::{Log, Record};
use crate::tick::shared::view::View;
use crate::world::access::{Combatants, Recipients};
use crate::world::minions::Minions;
use crate::world::{Origin, Parties, World};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Buffers {
    deaths: Vec<Death>,
    /// Their ids, in order.
    pub dying: Vec<UnitId>,
}

impl Buffers {
    /// Lists who dies and offers that to triggers, before anything is written.
    pub fn gather(
        &mut self,
        cx: &Context,
        world: &mut World,
        blocks: &[Resolved],
        cues: &mut Cues,
        log: &mut Log,
    ) {
        self.deaths.clear();
        self.dying.clear();
        self.deaths.extend(blocks.iter().flat_map(|block| &block.wounds.deaths));
        if self.deaths.is_empty() {
            return;
        }
        let guard = Combatants::lock(&world.units);
        let (units, fallen) = (guard.columns(), self.deaths.len());
        if !world.minions.is_empty() {
            self.add_orphans(&world.minions, &units);
        }
        let orphans = self.deaths[fallen..].iter().map(|it| units.identity[it.row as usize].kind);
        world.work.deaths += orphans.len() as u64;
        log.orphans.extend(orphans.filter(|_| cx.counting));
        self.deaths.sort_unstable_by_key(|death| death.parties.target);
        self.dying.extend(self.deaths.iter().map(|death| death.parties.target));
        let view = View::new(cx, units, world);
        for &Death { row, parties, blow } in &self.deaths {
            let cue = |on| Cue::new(Phase::Death, on, parties, blow.unwrap_or(0.0));
            if let Some(killer) = units.rows.of(parties.by.unit).filter(|_| blow.is_some()) {
                view.listener(killer).caused(cue(TriggerOn::Kill), cues);
            }
            view.listener(row as usize).suffered(cue(TriggerOn::Death), cues);
        }
    }

    pub fn settle(
        &self,
        cx: &Context,
        World { units, graves, .. }: &mut World,
        buffers: &mut [BlockBuffers],
        log: &mut Log,
    ) {
        if self.deaths.is_empty() {
            return;
        }
        let mut guard = Recipients::lock(units.exclusive());
        let mut units = guard.columns();
        for &Death { row, parties, blow } in &self.deaths {
            let (row, killer) = (row as usize, units.rows.of(parties.by.unit));
            units.kill(row, &mut buffers[cx.blocks.locate(row).0].stacker.spare);
            let own_score = killer.map(|killer| &units.score[killer]);
            let own_score = own_score.or_else(|| Some(&graves.get(parties.by.unit)?.score));
            let owner = own_score.and_then(|score| score.credit.get()).filter(|_| blow.is_some());
            let credited = owner.unwrap_or(parties.by.unit);
            if cx.logs(EventSet::DEATH) {
                let origin = blow.map(|_| parties.origin);
                log.push(Record::Death { source: credited, target: parties.target, origin });
            }
            let score = match units.rows.of(credited) {
                _ if blow.is_none() => None,
                Some(killer) => Some(&mut units.score[killer]),
                None => graves.get_mut(credited).map(|grave| &mut grave.score),
            };
            if let Some(score) = score {
                score.kills = score.kills.saturating_add(1);
                score.experience += cx.model.units[units.identity[row].kind].experience;
            }
        }
    }

    /// Adds the deaths of those who are bound to the dead, and of those bound to them in turn.
    fn add_orphans(&mut self, minions: &Minions, units: &Combatants) {
        let mut dying: FxHashSet<_> = self.deaths.iter().map(|it| it.parties.target).collect();
        let mut next = 0;
        while let Some(summoner) = self.deaths.get(next).map(|death| death.parties.target) {
            for id in minions.bound_to(summoner).filter(|&id| dying.insert(id)) {
                let row = units.rows.of(id).expect("a minion lives");
                let by = Agent::root(id, units.identity[row].faction, units.condition[row].sheet);
                let parties = Parties { by, target: id, origin: Origin::Script };
                self.deaths.push(Death { row: row as u32, parties, blow: None });
            }
            next += 1;
        }
    }

    pub fn bury(&self, cx: &Context, world: &mut World) {
        if !self.dying.is_empty() {
            world.bury(cx.model, self.dying.iter().copied());
        }
    }
}
