//! Plays a fight, and keeps its books from the events.

use super::books::{Additive, Books, Dealt, Kind, Score, entry};
use crate::io::failure::Failure;
use crate::io::interrupt;
use fracas_sim::{EventKind, Options, Scenario, Simulation, UnitId};
use indicatif::ProgressBar;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// It is nobody's enemy, so it neither wins nor keeps a fight going.
pub const NEUTRAL: &str = "neutral";

/// Also returns the simulation at its end.
pub fn play(
    scenario: &Scenario,
    mut options: Options,
    progress: &ProgressBar,
) -> Result<(Score, Simulation), Failure> {
    options.events = true;
    let (mut simulation, mut scorer) = (Simulation::new(scenario, options)?, Scorer::default());
    for _ in 0..scenario.ticks() {
        interrupt::check()?;
        simulation.step()?;
        scorer.add_tick(&simulation);
        progress.inc(1);
    }
    Ok((scorer.finish(scenario), simulation))
}

/// The units of one faction and kind.
struct Troop {
    faction: String,
    unit: String,
    /// How many have each buff now.
    holders: BTreeMap<String, u64>,
}

/// What is kept of a living unit.
#[derive(Default)]
struct Life {
    first_blow: Option<u32>,
    buffs: BTreeSet<String>,
}

#[derive(Default)]
struct Scorer {
    books: Books,
    troops: Vec<Troop>,
    troop_places: BTreeMap<String, BTreeMap<String, Option<u32>>>,
    /// By id. The dead stay, since what they left behind is still theirs.
    troop_of: Vec<u32>,
    lives: HashMap<UnitId, Life>,
    is_contested: bool,
    at_clear: Option<Books>,
}

impl Scorer {
    fn add_tick(&mut self, simulation: &Simulation) {
        let (first_new, mut has_deaths) = (self.troop_of.len() as u32, false);
        for event in simulation.events() {
            // Spawns come first, so a wave that dies at once still takes up the fight again.
            if matches!(event.kind, EventKind::Death { .. }) && !has_deaths {
                has_deaths = true;
                self.note_contest();
            }
            self.enter(event.tick.0, event.kind);
        }
        // The buffs that a unit is born with are no events.
        for unit in
            (first_new..self.troop_of.len() as u32).filter_map(|id| simulation.unit(UnitId(id)))
        {
            unit.stacks.keys().for_each(|buff| self.set_buff(unit.id, buff, true));
        }
        self.books.ticks += 1;
        for troop in &self.troops {
            let kind = kind_in(&mut self.books, troop);
            kind.unit_ticks += kind.alive();
            troop.holders.iter().for_each(|(buff, count)| *entry(&mut kind.buffs, buff) += count);
        }
        self.note_contest();
    }

    fn enter(&mut self, tick: u32, event: EventKind) {
        match event {
            EventKind::Spawn { target, unit, faction, .. } => self.spawn(target, faction, unit),
            EventKind::Damage { source, target, amount, overkill, from, name, .. } => {
                let blow = Dealt { damage: amount - overkill, overkill, ..Dealt::default() };
                self.credit(source, from, name, &blow);
                if let Some(life) = self.lives.get_mut(&target) {
                    life.first_blow.get_or_insert(tick);
                }
            }
            EventKind::Heal { source, amount, from, name, .. } => {
                self.credit(source, from, name, &Dealt { healing: amount, ..Dealt::default() });
            }
            EventKind::Death { source, target, from, name, .. } => {
                let Life { first_blow, buffs } = self.lives.remove(&target).unwrap_or_default();
                let troop = &mut self.troops[self.troop_of[target.0 as usize] as usize];
                buffs.iter().for_each(|buff| *entry(&mut troop.holders, buff) -= 1);
                let kind = kind_in(&mut self.books, troop);
                kind.deaths += 1;
                if from != "lifetime" {
                    kind.killed += 1;
                    kind.ticks_to_kill += u64::from(tick - first_blow.unwrap_or(tick));
                    self.credit(source, from, name, &Dealt { kills: 1.0, ..Dealt::default() });
                }
            }
            EventKind::Buff { target, buff, stacks, .. } => self.set_buff(target, buff, stacks > 0),
            EventKind::Refused { source, action, pool, .. } => {
                let troop = &self.troops[self.troop_of[source.0 as usize] as usize];
                *entry(entry(&mut kind_in(&mut self.books, troop).refused, action), pool) += 1;
            }
            _ => {}
        }
    }

    fn spawn(&mut self, id: UnitId, faction: &str, unit: &str) {
        let place = *entry(entry(&mut self.troop_places, faction), unit).get_or_insert_with(|| {
            let (faction, unit) = (faction.to_owned(), unit.to_owned());
            self.troops.push(Troop { faction, unit, holders: BTreeMap::new() });
            self.troops.len() as u32 - 1
        });
        // Ids count up from 0, and spawns come in their order.
        self.troop_of.push(place);
        self.lives.insert(id, Life::default());
        kind_in(&mut self.books, &self.troops[place as usize]).spawned += 1;
    }

    fn credit(&mut self, source: UnitId, from: &str, name: Option<&str>, dealt: &Dealt) {
        let troop = &self.troops[self.troop_of[source.0 as usize] as usize];
        let faction = entry(&mut self.books.factions, &troop.faction);
        let sort = match from {
            "hit" | "end" => "attack",
            "pulse" => "buff",
            "window" => "action",
            other => other,
        };
        faction.dealt.add(dealt);
        entry(&mut faction.units, &troop.unit).dealt.add(dealt);
        entry(entry(&mut faction.skills, sort), name.unwrap_or(sort)).add(dealt);
    }

    fn set_buff(&mut self, unit: UnitId, buff: &str, has: bool) {
        let Some(life) = self.lives.get_mut(&unit) else { return };
        let holders = &mut self.troops[self.troop_of[unit.0 as usize] as usize].holders;
        if has && !life.buffs.contains(buff) {
            life.buffs.insert(buff.to_owned());
            *entry(holders, buff) += 1;
        } else if !has && life.buffs.remove(buff) {
            *entry(holders, buff) -= 1;
        }
    }

    fn standing(&self) -> impl Iterator<Item = &String> {
        let factions = self.books.factions.iter();
        factions.filter(|(name, faction)| *name != NEUTRAL && faction.alive() > 0).map(|it| it.0)
    }

    fn note_contest(&mut self) {
        let is_contested = self.standing().nth(1).is_some();
        if std::mem::replace(&mut self.is_contested, is_contested) != is_contested {
            self.at_clear = (!is_contested).then(|| self.books.clone());
        }
    }

    fn finish(self, scenario: &Scenario) -> Score {
        let winner = self.standing().next().filter(|_| self.at_clear.is_some()).cloned();
        Score {
            tick_rate: scenario.tick_rate(),
            ticks_to_clear: self.at_clear.as_ref().map(|books| books.ticks as u32),
            winner,
            at_clear: self.at_clear.filter(|books| books.ticks < self.books.ticks),
            whole: self.books,
        }
    }
}

fn kind_in<'a>(books: &'a mut Books, troop: &Troop) -> &'a mut Kind {
    entry(&mut entry(&mut books.factions, &troop.faction).units, &troop.unit)
}
