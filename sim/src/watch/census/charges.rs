//! Counts are kept by id. This gives them their names, when asked.

use super::account::{Payer, Tally};
use super::counts::Counts;
use crate::model::Model;
use crate::world::causes::Causes;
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
    /// The death of a summoned unit by no blow. The name is that of the unit.
    Lifetime,
    /// A kind of unit: its spawning, acting, moving, paths and indexing.
    Unit,
    /// An entry of `[host.effects]`.
    Host,
}

impl ContentKind {
    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        ["attack", "buff", "trigger", "brain", "action", "script", "lifetime", "unit", "host"]
            [self as usize]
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

/// `earlier` are charges under other tuning, which are added in.
pub fn charges(model: &Model, causes: &Causes, tally: &Tally, earlier: &[Charge]) -> Vec<Charge> {
    // Several accounts can read alike once their loops are cut.
    let mut merged: BTreeMap<_, Counts> = BTreeMap::new();
    for Charge { causes, content, depth, counts } in earlier {
        let path = causes.iter().chain([content]).cloned().collect();
        *merged.entry((path, *depth as u16)).or_default() += counts;
    }
    for (account, counts) in tally.iter() {
        let chain = causes.chain(account.cause);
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

fn content(model: &Model, payer: Payer) -> Content {
    let (kind, name) = match payer {
        Payer::Attack(id) => (ContentKind::Attack, model.attacks[id].name.as_str()),
        Payer::Buff(id) => (ContentKind::Buff, model.buffs[id].name.as_str()),
        Payer::Trigger(id) => (ContentKind::Trigger, model.triggers[id].name.as_str()),
        Payer::Brain(id) => (ContentKind::Brain, model.brains[id].name.as_str()),
        Payer::Action(id) => (ContentKind::Action, model.actions[id].name.as_str()),
        Payer::Script => (ContentKind::Script, "script"),
        Payer::Host(id) => (ContentKind::Host, model.host_effects[id].name.as_str()),
        Payer::Lifetime(id) => (ContentKind::Lifetime, model.units[id].name.as_str()),
        Payer::Unit(id) => (ContentKind::Unit, model.units[id].name.as_str()),
    };
    Content { kind, name: name.to_owned() }
}
