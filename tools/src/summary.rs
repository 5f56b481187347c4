//! A series of timings in four figures.

use serde::{Deserialize, Serialize};

/// All are 0 for no samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: u64,
    pub p50: u64,
    pub p99: u64,
    pub max: u64,
}

impl Summary {
    pub fn of(samples: impl IntoIterator<Item = u64>) -> Self {
        let mut sorted: Vec<u64> = samples.into_iter().collect();
        sorted.sort_unstable();
        let mean = sorted.iter().sum::<u64>().checked_div(sorted.len() as u64).unwrap_or(0);
        let [p50, p99, max] = [50, 99, 100].map(|percent| percentile(&sorted, percent));
        Self { mean, p50, p99, max }
    }
}

/// The smallest sample that `percent` of the samples do not exceed; 0 for none.
pub fn percentile(sorted: &[u64], percent: usize) -> u64 {
    let rank = (sorted.len() * percent).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        assert_eq!(
            Summary::of((1..=200).rev()),
            Summary { mean: 100, p50: 100, p99: 198, max: 200 }
        );
        assert_eq!(Summary::of([7]), Summary { mean: 7, p50: 7, p99: 7, max: 7 });
        assert_eq!(Summary::of([]), Summary::default());
    }
}
