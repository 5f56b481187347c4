//! Work charged to content: what each attack, buff, trigger and brain made the tick do.
//!
//! The stages count by id. This module gives the counts their names when asked.

use crate::api::simulation::Simulation;
use crate::model::Model;
use crate::watch::tally::{Counts, Payer, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The sort of thing that work is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ContentKind {
    /// Its queries, and what its contacts do.
    Attack,
    /// Its applications and its pulses.
    Buff,
    /// Its firings and their effects.
    Trigger,
    /// Its thinking and steering.
    Brain,
    /// The `do` effects of its windows.
    Action,
    /// `[[script]]`.
    Script,
    /// The end of a summoned unit's time. The name is that of the unit.
    Lifetime,
}

impl ContentKind {
    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        ["attack", "buff", "trigger", "brain", "action", "script", "lifetime"][self as usize]
    }
}

/// One definition of a scenario.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Content {
    /// The section that defines it.
    pub kind: ContentKind,
    /// Its name there.
    pub name: String,
}

/// The work that one definition did, for one reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Charge {
    /// What led to it, first cause first. Loops are cut out, so nothing appears twice.
    pub causes: Vec<Content>,
    /// What did the work.
    pub content: Content,
    /// How many triggers lay behind it.
    pub depth: u32,
    /// The work.
    pub counts: Counts,
}

impl Simulation {
    /// The work since the start or the last restore, by causes, content and depth.
    /// It is empty unless [`Options::census`](crate::Options::census) is on.
    ///
    /// The charges add up exactly to what [`Self::work`] gained in that time, and are the same on
    /// any number of threads.
    pub fn census(&self) -> Vec<Charge> {
        self.charges(&self.scratch.census.total)
    }

    /// As [`Self::census`], for the last tick alone.
    pub fn tick_census(&self) -> Vec<Charge> {
        self.charges(&self.scratch.census.tick)
    }

    /// The sum of [`Self::tick_census`], cheap enough to read after every tick.
    pub fn tick_counts(&self) -> Counts {
        self.scratch.census.tick.iter().map(|(_, counts)| counts).sum()
    }

    fn charges(&self, tally: &Tally) -> Vec<Charge> {
        let model = self.scenario.model();
        // Several accounts can read alike once their loops are cut.
        let mut merged: BTreeMap<_, Counts> = BTreeMap::new();
        for (account, counts) in tally.iter() {
            let chain = self.world.causes.chain(account.cause);
            let causes = (chain.iter().map(|cause| Payer::from(cause.link)))
                .take_while(|&payer| payer != account.payer);
            let mut path: Vec<_> = causes.map(|payer| content(model, payer)).collect();
            path.push(content(model, account.payer));
            *merged.entry((path, account.depth)).or_default() += counts;
        }
        let charge = |((mut causes, depth), counts): ((Vec<Content>, u16), Counts)| {
            Some(Charge { content: causes.pop()?, causes, depth: depth.into(), counts })
        };
        merged.into_iter().filter_map(charge).collect()
    }
}

fn content(model: &Model, payer: Payer) -> Content {
    let (kind, name) = match payer {
        Payer::Attack(id) => (ContentKind::Attack, model.attacks[id].name.as_str()),
        Payer::Buff(id) => (ContentKind::Buff, model.buffs[id].name.as_str()),
        Payer::Trigger(id) => (ContentKind::Trigger, model.triggers[id].name.as_str()),
        Payer::Brain(id) => (ContentKind::Brain, model.brains[id].name.as_str()),
        Payer::Action(id) => (ContentKind::Action, model.actions[id].name.as_str()),
        Payer::Script => (ContentKind::Script, "script"),
        Payer::Lifetime(id) => (ContentKind::Lifetime, model.units[id].name.as_str()),
    };
    Content { kind, name: name.to_owned() }
}
