//! Hit records: whom an instance has struck.

use crate::base::ids::{Tick, UnitId};
use crate::model::{AttackDef, Delivery};

/// By target.
#[derive(Clone, Debug, Default)]
pub struct HitRecord(pub Vec<Struck>);

#[derive(Clone, Copy, Debug)]
pub struct Struck {
    pub target: UnitId,
    pub hits: u32,
    pub last: Tick,
}

impl HitRecord {
    #[inline(always)]
    pub fn find(&self, target: UnitId) -> Option<&Struck> {
        self.0.binary_search_by_key(&target, |struck| struck.target).ok().map(|at| &self.0[at])
    }

    /// Adds a tick's targets, which ascend. Where any is new, it forgets those that no rule will ask
    /// about, so that an endless aura's record stays small.
    pub fn add(&mut self, targets: &[UnitId], attack: &AttackDef, now: Tick) {
        let (list, mut new) = (&mut self.0, 0);
        for target in targets {
            match list.binary_search_by_key(target, |struck| struck.target) {
                Ok(at) => list[at] = Struck { hits: list[at].hits + 1, last: now, ..list[at] },
                Err(_) => new += 1,
            }
        }
        if new == 0 {
            return;
        }
        // Merged from the back, so that each entry moves once.
        let (mut old, first_hit) = (list.len(), |target| Struck { target, hits: 1, last: now });
        list.resize(old + new, first_hit(targets[0]));
        for &target in targets.iter().rev() {
            while old > 0 && list[old - 1].target > target {
                old -= 1;
                list[old + new] = list[old];
            }
            if old == 0 || list[old - 1].target != target {
                new -= 1;
                list[old + new] = first_hit(target);
            }
        }
        let stays_put = matches!(attack.delivery, Delivery::Still | Delivery::Follow);
        if attack.max_hits == u32::MAX && attack.max_targets.is_none() && stays_put {
            list.retain(|struck| now.since(struck.last) < attack.hit_interval);
        }
    }
}

impl Struck {
    #[inline(always)]
    pub fn forbids(&self, attack: &AttackDef, now: Tick) -> bool {
        (self.hits >= attack.max_hits) | (now.since(self.last) < attack.hit_interval)
    }
}
