//! Whether the same work is slower: pairs of processes, until the answer is clear.

mod calibration;
mod core;
mod pair;
mod rule;
mod samples;
#[cfg(test)]
mod tests;

use super::case::Case;
use super::report::{Calibration, Measure, ScenarioReport, Sensitivity, Timing, Verdict};
use crate::io::failure::Failure;
use crate::io::output::{self, plural};
use fastrand::Rng;
use pair::Pair;
use rule::Rule;
use samples::Samples;
use std::time::{Duration, Instant};

/// The chance that a whole gate fails a head that is no slower.
const FALSE_ALARM: f64 = 0.005;
/// A shorter scenario is played on to this many ticks.
const FEWEST_TICKS: u32 = 16;
const CALIBRATION_PAIRS: usize = 30;

pub struct Judge {
    median: Rule,
    tail: Rule,
    most_pairs: usize,
}

impl Judge {
    /// The thresholds are those of the median and the tail, in percent.
    pub fn new(thresholds: [f64; 2], most_pairs: usize, scenarios: usize) -> Result<Self, Failure> {
        let share = FALSE_ALARM / (thresholds.len() * scenarios) as f64;
        let [median, tail] = thresholds.map(|threshold| Rule::new(threshold, most_pairs, share));
        // The tail has one sample less than there are pairs.
        if tail.fewest_samples().is_none_or(|fewest| fewest >= most_pairs) {
            return Err(Failure::bad_input(format!(
                "--max-pairs {most_pairs} is too few ever to show a slowdown; try 30 or more"
            )));
        }
        Ok(Self { median, tail, most_pairs })
    }

    fn verdict(&self, samples: &Samples) -> Verdict {
        let median = self.median.judge(&samples.median.log_ratios).verdict;
        median.max(self.tail.judge(&samples.tail.log_ratios).verdict)
    }

    fn timing(&self, samples: &Samples) -> Timing {
        let (median, tail) =
            (samples.median.measure(&self.median), samples.tail.measure(&self.tail));
        Timing { pairs: samples.pairs(), median, tail }
    }

    /// Times `ticks` ticks a pair until the answer is clear, or the pairs or the time run out.
    pub fn time(
        &self,
        case: &Case,
        ticks: u32,
        limit: Duration,
        report: &mut ScenarioReport,
    ) -> Result<(), Failure> {
        let is_clear = |samples: &Samples| self.verdict(samples) != Verdict::Undecided;
        let samples = sample(case, ticks, self.most_pairs, limit, is_clear)?;
        let (timing, verdict) = (self.timing(&samples), self.verdict(&samples));
        for (subject, measure) in [("median tick", &timing.median), ("tail", &timing.tail)] {
            if measure.verdict == verdict && verdict != Verdict::Pass {
                report.find(verdict, self.explain(subject, measure, timing.pairs));
            }
        }
        report.timing = Some(timing);
        Ok(())
    }

    fn explain(&self, subject: &str, measure: &Measure, pairs: usize) -> String {
        let change = measure.change_percent;
        if measure.verdict == Verdict::Slower {
            let stage = measure.stages.first().filter(|stage| stage.change_percent > 0.0);
            let blame = stage.map(|stage| {
                let (name, added) = (&stage.stage, stage.change_percent);
                format!("; the stage `{name}` moved most, by {added:+.1}% of the tick")
            });
            return format!("the {subject} is {change:.1}% slower{}", blame.unwrap_or_default());
        }
        let advice = match pairs < self.most_pairs {
            true => "raise --time-limit, or lower --ticks or --scale",
            false => "raise --max-pairs or the threshold, or use --instructions",
        };
        let pairs = plural(pairs as u64, "pair");
        format!("the {subject} ({change:+.1}%) is still unclear after {pairs}; {advice}")
    }

    /// Both sides of `case` are the same.
    pub fn calibrate(
        &self,
        case: &Case,
        limit: Duration,
        report: &mut ScenarioReport,
    ) -> Result<(), Failure> {
        let (start, pairs) = (Instant::now(), CALIBRATION_PAIRS.min(self.most_pairs));
        let samples = sample(case, report.ticks, pairs, limit, |_| false)?;
        let in_time = limit.div_duration_f64(start.elapsed()) * samples.pairs() as f64;
        let pairs = (in_time as usize).clamp(samples.pairs(), self.most_pairs);
        let median = calibration::sensitivity(&self.median, &samples.median.log_ratios, pairs);
        let tail = calibration::sensitivity(&self.tail, &samples.tail.log_ratios, pairs - 1);
        report.find(Verdict::Pass, describe("median tick", &median, pairs));
        report.find(Verdict::Pass, describe("tail", &tail, pairs));
        report.calibration = Some(Calibration { affordable_pairs: pairs, median, tail });
        report.timing = Some(self.timing(&samples));
        Ok(())
    }
}

fn sample(
    case: &Case,
    ticks: u32,
    most_pairs: usize,
    limit: Duration,
    is_enough: impl Fn(&Samples) -> bool,
) -> Result<Samples, Failure> {
    let (start, mut rng, mut samples) = (Instant::now(), Rng::new(), Samples::default());
    let progress = output::progress(&case.name, most_pairs as u64);
    loop {
        samples.add(&Pair::play(case, ticks.max(FEWEST_TICKS), &mut rng)?);
        progress.inc(1);
        if samples.pairs() >= most_pairs || start.elapsed() >= limit || is_enough(&samples) {
            return Ok(samples);
        }
    }
}

fn describe(subject: &str, sensitivity: &Sensitivity, pairs: usize) -> String {
    let Sensitivity { noise_percent, undecided_percent, detectable_percent } = sensitivity;
    let caught = detectable_percent.map_or("no slowdown".to_owned(), |size| format!("+{size:.1}%"));
    format!(
        "{subject}: noise {noise_percent:.1}% a pair; within {}, {caught} is caught 19 times in \
         20, and {undecided_percent:.0}% of gates on unchanged code are undecided",
        plural(pairs as u64, "pair")
    )
}
