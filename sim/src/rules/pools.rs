//! A unit's pools.

use crate::base::ids::Tick;
use crate::model::{PoolId, UnitDef};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    pub amount: f64,
    /// The first tick on which it regenerates after a loss.
    pub resumes: Tick,
}

/// In the order of its kind's `pools`.
#[derive(Clone, Debug, Default)]
pub struct Pools(pub SmallVec<[Pool; 2]>);

impl Pools {
    pub fn amount(&self, kind: &UnitDef, pool: PoolId) -> f64 {
        kind.pools.iter().zip(&self.0).find(|it| *it.0 == pool).map_or(0.0, |it| it.1.amount)
    }
}
