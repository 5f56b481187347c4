//! A sign test that may be looked at after every pair.
//!
//! Each pair gives one log-ratio of head to base. Whatever the noise, each is as likely to fall
//! below the true change as above it, so the k-th smallest and largest bound that change. `k` is
//! set so that the chance of a bound being wrong at *any* look is the stated risk.

use crate::commands::gate::report::Verdict;
use crate::timing::stats;

/// For each number of samples, how many at one end a bound may pass over.
#[derive(Clone, Debug)]
pub struct Boundary(Vec<Option<usize>>);

impl Boundary {
    /// The tightest one with the same level at each look that is crossed with at most `risk`.
    pub fn new(most_samples: usize, risk: f64) -> Self {
        let (mut safe, mut unsafe_level) = (0.0, 0.5);
        for _ in 0..30 {
            let level = f64::midpoint(safe, unsafe_level);
            match Self::at_level(most_samples, level).chance_of_crossing() <= risk {
                true => safe = level,
                false => unsafe_level = level,
            }
        }
        Self::at_level(most_samples, safe)
    }

    fn at_level(most_samples: usize, level: f64) -> Self {
        let mut chances = vec![1.0];
        let look = |_| {
            toss(&mut chances);
            let sums = chances.iter().scan(0.0, |sum, chance| {
                *sum += chance;
                Some(*sum)
            });
            sums.take_while(|&sum| sum <= level).count().checked_sub(1)
        };
        Self([None].into_iter().chain((0..most_samples).map(look)).collect())
    }

    fn chance_of_crossing(&self) -> f64 {
        let (mut chances, mut crossed) = (vec![1.0], 0.0);
        for outliers in &self.0[1..] {
            toss(&mut chances);
            let crossing = &mut chances[..outliers.map_or(0, |most| most + 1)];
            crossed += crossing.iter_mut().map(std::mem::take).sum::<f64>();
        }
        crossed
    }

    fn outliers(&self, samples: usize) -> Option<usize> {
        self.0.get(samples).copied().flatten()
    }
}

/// Turns the chances of each number of heads into those after one more fair coin.
fn toss(chances: &mut Vec<f64>) {
    chances.push(0.0);
    for heads in (1..chances.len()).rev() {
        chances[heads] = f64::midpoint(chances[heads], chances[heads - 1]);
    }
    chances[0] /= 2.0;
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub threshold_percent: f64,
    lower: Boundary,
    upper: Boundary,
}

/// In percent.
#[derive(Clone, Copy, Debug)]
pub struct Judgment {
    pub verdict: Verdict,
    pub change: f64,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl Rule {
    /// The chance of passing a slowdown that is as large as the threshold.
    pub const MISS: f64 = 0.025;

    /// `false_alarm` is the chance of failing a head that is no slower.
    pub fn new(threshold_percent: f64, most_samples: usize, false_alarm: f64) -> Self {
        let [lower, upper] =
            [false_alarm, Self::MISS].map(|risk| Boundary::new(most_samples, risk));
        Self { threshold_percent, lower, upper }
    }

    /// The fewest samples that can show a slowdown, if any number allowed can.
    pub fn fewest_samples(&self) -> Option<usize> {
        self.lower.0.iter().position(Option::is_some)
    }

    /// Half the threshold divides the two answers, since code layout alone moves a build a little.
    pub fn judge(&self, log_ratios: &[f64]) -> Judgment {
        let mut sorted = log_ratios.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let samples = sorted.len();
        let change = percent(stats::median(sorted.iter().copied()).unwrap_or(0.0));
        let lower = self.lower.outliers(samples).map(|skip| percent(sorted[skip]));
        let upper = self.upper.outliers(samples).map(|skip| percent(sorted[samples - 1 - skip]));
        let matters = change > self.threshold_percent / 2.0;
        let verdict = if matters && lower.is_some_and(|lower| lower > 0.0) {
            Verdict::Slower
        } else if !matters && upper.is_some_and(|upper| upper < self.threshold_percent) {
            Verdict::Pass
        } else {
            Verdict::Undecided
        };
        Judgment { verdict, change, lower, upper }
    }

    /// The first answer that `samples` lead to.
    pub fn follow(&self, samples: impl Iterator<Item = f64>) -> Verdict {
        let mut seen = Vec::new();
        let mut verdicts = samples.map(|sample| {
            seen.push(sample);
            self.judge(&seen).verdict
        });
        verdicts.find(|&verdict| verdict != Verdict::Undecided).unwrap_or(Verdict::Undecided)
    }
}

pub fn percent(log_ratio: f64) -> f64 {
    100.0 * log_ratio.exp_m1()
}

pub fn log_ratio(percent: f64) -> f64 {
    (percent / 100.0).ln_1p()
}
