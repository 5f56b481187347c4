//! Stopping a tick that has run away.

use crate::base::ids::Tick;
use crate::model::Model;
use crate::world::causes::Link;
use crate::world::{Origin, World};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

/// The key of `[limits]` that a tick went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Events,
    Instances,
    Candidates,
    Bystanders,
    Units,
    Records,
}

/// A limit that several threads count against. Whether it is passed depends on the total alone.
pub struct Allowance {
    used: AtomicU64,
    most: u64,
}

impl Allowance {
    /// Threads report in batches of about this many.
    pub const BATCH: u64 = 1 << 14;

    pub fn new(most: u64) -> Self {
        Self { used: AtomicU64::new(0), most }
    }

    /// Whether there is still room.
    pub fn spend(&self, amount: u64) -> bool {
        self.used.fetch_add(amount, Ordering::Relaxed) + amount <= self.most
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.used.load(Ordering::Relaxed) > self.most
    }

    pub fn total(self, overrun: Overrun) -> Result<u64, Overrun> {
        Some(self.used.into_inner()).filter(|&used| used <= self.most).ok_or(overrun)
    }
}

/// What effects may still make on this tick.
pub struct Room {
    pub instances: Allowance,
    pub effects: Allowance,
    pub summons: Allowance,
}

impl Room {
    /// Given how many there are already.
    pub fn new(model: &Model, instances: usize, effects: usize, summons: usize) -> Self {
        let left = |most: u64, used: usize| Allowance::new(most.saturating_sub(used as u64));
        Self {
            instances: left(model.limits.instances, instances),
            effects: left(model.limits.events, effects),
            summons: left(model.limits.units, summons),
        }
    }

    #[inline]
    pub fn check(&self) -> Result<(), Overrun> {
        let all = [
            (&self.instances, Overrun::Instances),
            (&self.effects, Overrun::Events),
            (&self.summons, Overrun::Units),
        ];
        all.iter().find(|limit| limit.0.is_spent()).map_or(Ok(()), |limit| Err(limit.1))
    }
}

/// A tick went past one of the scenario's `[limits]`. The simulation cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LimitError {
    /// The tick that did not finish.
    pub tick: Tick,
    /// The key in `[limits]`.
    pub limit: &'static str,
    /// That key's value.
    pub most: u64,
    /// The chain of attacks, buffs and triggers behind most of that tick's work, first cause first.
    pub chain: Vec<String>,
    /// How many triggers deep that chain had gone.
    pub depth: u32,
}

impl LimitError {
    pub(crate) fn new(model: &Model, world: &World, overrun: Overrun) -> Self {
        let (limit, most) = match overrun {
            Overrun::Events => ("events", model.limits.events),
            Overrun::Instances => ("instances", model.limits.instances),
            Overrun::Candidates => ("candidates", model.limits.candidates),
            Overrun::Bystanders => ("bystanders", model.limits.bystanders),
            Overrun::Units => ("units", model.limits.units),
            Overrun::Records => ("records", model.limits.records),
        };
        let (chain, depth) = commonest_chain(model, world);
        Self { tick: world.tick, limit, most, chain, depth }
    }
}

fn commonest_chain(model: &Model, world: &World) -> (Vec<String>, u32) {
    let instances = world.instances.iter().map(|instance| {
        (instance.by.cause, Some(Link::Attack(instance.attack)), instance.by.depth)
    });
    let deferred = (world.deferred.iter().map(|direct| direct.parties))
        .filter(|parties| matches!(parties.origin, Origin::Trigger(_)))
        .map(|parties| (parties.by.cause, None, parties.by.depth));
    let summons = world.summons.iter().map(|summoned| (summoned.cause, None, 0));
    let (causes, plain_ids) = world.causes.without_detail();
    let mut tally: BTreeMap<_, (u64, u16)> = BTreeMap::new();
    for (cause, last, depth) in instances.chain(deferred).chain(summons) {
        let entry = tally.entry((plain_ids[cause.0 as usize], last)).or_default();
        *entry = (entry.0 + 1, entry.1.max(depth));
    }
    let named = tally.into_iter().map(|((cause, last), (count, depth))| {
        let links = causes.chain(cause).into_iter().map(|cause| cause.link).chain(last);
        let names = links.map(|link| format!("{} `{}`", link.kind(), link.name(model)));
        (count, names.collect::<Vec<_>>(), depth)
    });
    named.max().map(|(_, chain, depth)| (chain, depth.into())).unwrap_or_default()
}

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, limit, most, chain, depth } = self;
        write!(f, "tick {tick}: more than {most} {limit}, the value of `limits.{limit}`")?;
        if !chain.is_empty() {
            write!(f, "; most came from {}", chain.join(" -> "))?;
        }
        if *depth > 0 {
            write!(f, ", {depth} triggers deep")?;
        }
        Ok(())
    }
}

impl std::error::Error for LimitError {}
