//! Percentiles, medians, and intervals that assume nothing of how the samples are distributed.

use crate::io::duration;
use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

/// A series of timings in four figures. All are 0 for no samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: u64,
    pub p50: u64,
    pub p99: u64,
    pub max: u64,
}

/// Any number of samples in a bounded room. The mean and the greatest are exact, and percentiles are
/// right to a thousandth.
#[derive(Clone, Debug)]
pub struct Series {
    histogram: Histogram<u64>,
    sum: u128,
    max: u64,
}

impl Default for Series {
    fn default() -> Self {
        Self { histogram: Histogram::new(3).expect("3 digits are allowed"), sum: 0, max: 0 }
    }
}

impl Series {
    pub fn push(&mut self, sample: u64) {
        self.histogram.record(sample).expect("it grows to hold any sample");
        self.sum += u128::from(sample);
        self.max = self.max.max(sample);
    }

    pub fn len(&self) -> u64 {
        self.histogram.len()
    }

    pub fn summary(&self) -> Summary {
        let [p50, p99] = [0.5, 0.99].map(|at| self.histogram.value_at_quantile(at).min(self.max));
        let mean = self.sum.checked_div(self.len().into()).unwrap_or(0) as u64;
        Summary { mean, p50, p99, max: self.max }
    }
}

/// The confidence that an [`Estimate`] reaches from 6 samples on.
pub const CONFIDENCE: f64 = 0.95;

/// A median, and the range that holds the true one if the samples are independent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    /// The chance that such a range holds the true median.
    pub confidence: f64,
    pub samples: usize,
}

impl Estimate {
    /// The narrowest pair of order statistics with [`CONFIDENCE`], or else the extremes. Absent for
    /// no samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = samples.into_iter().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let confidences = lower_tails(sorted.len()).map(|tail| 1.0 - 2.0 * tail).enumerate();
        let (dropped, confidence) =
            confidences.take_while(|&(dropped, sure)| dropped == 0 || sure >= CONFIDENCE).last()?;
        Some(Self {
            median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
            low: sorted[dropped],
            high: sorted[last - dropped],
            confidence,
            samples: sorted.len(),
        })
    }

    /// Such as `4.10 ms (4.02 ms to 4.31 ms)`.
    pub fn show(&self, format: impl Fn(f64) -> String) -> String {
        let [median, low, high] = [self.median, self.low, self.high].map(format);
        if self.samples > 1 { format!("{median} ({low} to {high})") } else { median }
    }

    pub fn show_time(&self) -> String {
        self.show(|nanoseconds| duration::format(nanoseconds as u64))
    }

    /// Of a ratio.
    pub fn includes_one(&self) -> bool {
        self.samples > 1 && (self.low..=self.high).contains(&1.0)
    }

    /// Such as `1.31 (1.27 to 1.36)`, or `no clear difference (0.98 to 1.03)`.
    pub fn show_ratio(&self) -> String {
        match self.includes_one() {
            true => format!("no clear difference ({:.2} to {:.2})", self.low, self.high),
            false => self.show(|ratio| format!("{ratio:.2}")),
        }
    }
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> Option<f64> {
    Estimate::of(samples).map(|estimate| estimate.median)
}

/// The chance of at most 0, 1, 2 and so on heads in `tosses` of a fair coin.
fn lower_tails(tosses: usize) -> impl Iterator<Item = f64> {
    // In logarithms, since 2 to the power of -1075 is 0.
    let first = (-(tosses as f64) * std::f64::consts::LN_2, 0.0);
    (0..=tosses).scan(first, move |(log_chance, sum), heads| {
        *sum += log_chance.exp();
        *log_chance += ((tosses - heads) as f64 / (heads + 1) as f64).ln();
        Some(*sum)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(samples: impl IntoIterator<Item = u64>) -> Summary {
        let mut series = Series::default();
        samples.into_iter().for_each(|sample| series.push(sample));
        series.summary()
    }

    #[test]
    fn a_series_is_within_a_thousandth_of_its_sorted_samples() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [1, 2, 99, 100, 101, 300, 600, 700, 5000] {
            let draw = |_| random.u64(..) >> random.u32(16..64);
            let mut samples: Vec<u64> = (0..count).map(draw).collect();
            let found = summary(samples.iter().copied());
            samples.sort_unstable();
            assert_eq!(found.mean, samples.iter().sum::<u64>() / count);
            for (found, percent) in [(found.p50, 50), (found.p99, 99), (found.max, 100)] {
                let exact = samples[(samples.len() * percent).div_ceil(100) - 1];
                assert!((exact..=exact + exact / 1000).contains(&found), "{count}: {percent}");
            }
        }
    }

    #[test]
    fn a_ratio_whose_interval_holds_1_is_no_difference() {
        let shown = |ratios: &[f64]| Estimate::of(ratios.iter().copied()).unwrap().show_ratio();
        assert_eq!(shown(&[0.9, 1.2, 1.3]), "no clear difference (0.90 to 1.30)");
        assert_eq!(shown(&[1.1, 1.2, 1.3]), "1.20 (1.10 to 1.30)");
    }

    #[test]
    fn percentiles_go_by_nearest_rank() {
        assert_eq!(summary((1..=200).rev()), Summary { mean: 100, p50: 100, p99: 198, max: 200 });
        assert_eq!(summary([7]), Summary { mean: 7, p50: 7, p99: 7, max: 7 });
        assert_eq!(summary([]), Summary::default());
    }

    /// The ranks are those of the sign test's tables.
    #[test]
    fn intervals_have_the_known_ranks() {
        let cases = [
            (1, 1.0, 0.0),
            (5, 1.0, 0.9375),
            (6, 1.0, 0.96875),
            (10, 2.0, 0.97852),
            (30, 10.0, 0.95723),
            (100, 40.0, 0.96480),
        ];
        for (count, low, confidence) in cases {
            let estimate = Estimate::of((1..=count).rev().map(f64::from)).unwrap();
            let ends = f64::from(count + 1);
            assert_eq!((estimate.low, estimate.high), (low, ends - low), "{count}");
            assert_eq!(estimate.median, ends / 2.0);
            assert!((estimate.confidence - confidence).abs() < 1e-5, "{estimate:?}");
        }
        assert_eq!(Estimate::of([]), None);
    }

    #[test]
    fn many_samples_give_the_normal_interval() {
        let estimate = Estimate::of((1..=10_000).map(f64::from)).unwrap();
        assert!((estimate.low - (5000.0 - 1.96 * 50.0)).abs() <= 1.0, "{estimate:?}");
    }
}
