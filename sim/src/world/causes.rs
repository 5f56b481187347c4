//! Chains of causes: which attacks, buffs and triggers led to something. They serve messages and
//! profiles, and no rule reads them.

use crate::base::ids::{Tick, UnitId};
use crate::model::{AttackId, BuffId, Model, TriggerId};
use crate::rules::agent::CauseId;
use rustc_hash::FxHashMap;

/// Past this many chains, a new one is known by its last link alone.
const MOST_CHAINS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    Attack(AttackId),
    Buff(BuffId),
    Trigger(TriggerId),
}

impl Link {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Attack(_) => "attack",
            Self::Buff(_) => "buff",
            Self::Trigger(_) => "trigger",
        }
    }

    pub fn name(self, model: &Model) -> &str {
        match self {
            Self::Attack(id) => &model.attacks[id].name,
            Self::Buff(id) => &model.buffs[id].name,
            Self::Trigger(id) => &model.triggers[id].name,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cause {
    pub parent: CauseId,
    pub link: Link,
    /// When, and whose. Known only where chains are kept in detail.
    pub occasion: Option<(Tick, UnitId)>,
}

#[derive(Clone, Default)]
pub struct Causes {
    /// Id n is at n − 1.
    list: Vec<Cause>,
    known: FxHashMap<(CauseId, Link), CauseId>,
    /// Keep each occasion apart. Otherwise equal chains are one, and loops are cut out of them.
    pub detailed: bool,
}

impl Causes {
    pub fn extend(&mut self, parent: CauseId, link: Link, now: Tick, unit: UnitId) -> CauseId {
        let is_full = self.list.len() >= MOST_CHAINS;
        if self.detailed && !is_full {
            return self.push(Cause { parent, link, occasion: Some((now, unit)) });
        }
        let parent = if is_full { CauseId::ROOT } else { parent };
        if let Some(&id) = self.known.get(&(parent, link)) {
            return id;
        }
        let earlier = self.ancestry(parent).find(|(_, cause)| cause.link == link).map(|(id, _)| id);
        let id = earlier.unwrap_or_else(|| self.push(Cause { parent, link, occasion: None }));
        self.known.insert((parent, link), id);
        id
    }

    /// These chains as they would be without detail, and the id that each has there.
    pub fn without_detail(&self) -> (Self, Vec<CauseId>) {
        let (mut plain, mut ids) = (Self::default(), vec![CauseId::ROOT]);
        for cause in &self.list {
            ids.push(plain.extend(ids[cause.parent.0 as usize], cause.link, Tick(0), UnitId(0)));
        }
        (plain, ids)
    }

    fn push(&mut self, cause: Cause) -> CauseId {
        self.list.push(cause);
        CauseId(self.list.len() as u32)
    }

    fn ancestry(&self, id: CauseId) -> impl Iterator<Item = (CauseId, &Cause)> {
        let get = |id: CauseId| Some((id, self.list.get(id.0.checked_sub(1)? as usize)?));
        std::iter::successors(get(id), move |(_, cause)| get(cause.parent))
    }

    /// First cause first.
    pub fn chain(&self, id: CauseId) -> Vec<Cause> {
        let mut chain: Vec<Cause> = self.ancestry(id).map(|(_, cause)| *cause).collect();
        chain.reverse();
        chain
    }
}
