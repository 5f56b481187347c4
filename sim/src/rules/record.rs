//! Hit records: whom an instance has struck.

use crate::base::ids::{Tick, UnitId};
use crate::model::{AttackDef, Delivery};

/// In any order while it is short, and otherwise by target.
#[derive(Clone, Debug, Default)]
pub struct HitRecord(pub Vec<Struck>);

#[derive(Clone, Copy, Debug)]
pub struct Struck {
    pub target: UnitId,
    pub hits: u32,
    pub last: Tick,
}

impl HitRecord {
    /// So few are looked through faster than they are sorted.
    pub const SHORT: usize = 32;

    #[inline(always)]
    fn position(list: &[Struck], target: UnitId) -> Option<usize> {
        match list.len() {
            ..=Self::SHORT => list.iter().position(|struck| struck.target == target),
            _ => list.binary_search_by_key(&target, |struck| struck.target).ok(),
        }
    }

    #[inline(always)]
    pub fn find(&self, target: UnitId) -> Option<&Struck> {
        Self::position(&self.0, target).map(|at| &self.0[at])
    }

    pub fn by_target(&self) -> Vec<Struck> {
        let mut list = self.0.clone();
        list.sort_unstable_by_key(|struck| struck.target);
        list
    }

    /// Adds a tick's targets. Where any is new, it forgets those that no rule will ask about, so that
    /// an endless aura's record stays small.
    #[inline]
    pub fn add(&mut self, targets: &[UnitId], attack: &AttackDef, now: Tick) {
        let (old, list) = (self.0.len(), &mut self.0);
        for &target in targets {
            match Self::position(&list[..if attack.max_hits > 1 { old } else { 0 }], target) {
                Some(at) => list[at] = Struck { target, hits: list[at].hits + 1, last: now },
                None => list.push(Struck { target, hits: 1, last: now }),
            }
        }
        if list.len() == old {
            return;
        }
        let stays_put =
            matches!(attack.delivery, Delivery::Still | Delivery::Follow | Delivery::Orbit { .. });
        if attack.max_hits == u32::MAX && attack.max_targets.is_none() && stays_put {
            list.retain(|struck| now.since(struck.last) < attack.hit_interval);
        }
        if list.len() > Self::SHORT {
            // The stable sort merges what is in order already.
            list.sort_by_key(|struck| struck.target);
        }
    }
}

impl Struck {
    #[inline(always)]
    pub fn forbids(&self, attack: &AttackDef, now: Tick) -> bool {
        (self.hits >= attack.max_hits) | (now.since(self.last) < attack.hit_interval)
    }
}
