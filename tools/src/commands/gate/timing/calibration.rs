//! What the rule would make of this machine's noise.

use super::rule::{self, Rule};
use crate::commands::gate::report::{Sensitivity, Verdict};
use crate::timing::stats;
use fastrand::Rng;

const TRIALS: usize = 200;

/// Replays the rule on gates of `pairs` samples drawn from `noise`, a build against itself.
pub fn sensitivity(rule: &Rule, noise: &[f64], pairs: usize) -> Sensitivity {
    let share = |slowdown_percent, verdict| {
        let (shift, mut rng) = (rule::log_ratio(slowdown_percent), Rng::with_seed(0));
        // Either process might have been called the head, so either sign is as likely.
        let mut draw = || Some(shift + rng.choice(noise)? * rng.choice([1.0, -1.0])?);
        let gates = (0..TRIALS).map(|_| rule.follow((0..pairs).map_while(|_| draw())));
        gates.filter(|&found| found == verdict).count() as f64 / TRIALS as f64
    };
    let sizes = noise.iter().map(|sample| sample.abs());
    // In steps of a tenth, up from the least that the rule fails.
    let mut slowdowns = (1..60).map(|step| rule.threshold_percent / 2.0 * 1.1_f64.powi(step));
    Sensitivity {
        noise_percent: rule::percent(stats::median(sizes).unwrap_or(0.0)),
        undecided_percent: 100.0 * share(0.0, Verdict::Undecided),
        detectable_percent: slowdowns.find(|&slowdown| share(slowdown, Verdict::Slower) >= 0.95),
    }
}
