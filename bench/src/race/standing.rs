//! A contender's figures at the end of a race.

use super::messages::{Ending, Sample};
use super::{Child, Outcome};
use fracas_sim::Stage;
use serde::Serialize;
use std::fmt;

/// Times are medians over the ticks, and counts are means.
#[derive(Serialize)]
pub struct Standing {
    contender: String,
    /// Its tick over the first contender's: the median over the turns.
    ratio: f64,
    quartiles: [f64; 2],
    tick_ms: f64,
    p99_ms: f64,
    hits: f64,
    /// How far those are from the first contender's, where they differ.
    hits_percent: Option<f64>,
    stage_ms: Option<[f64; 8]>,
    hash_ms: Option<f64>,
    allocations: Option<f64>,
    load_ms: f64,
    #[serde(flatten)]
    ending: Ending,
}

impl Standing {
    /// Ends the child. `turns` are its own, and `first` those of the first contender.
    pub fn new(
        contender: &str,
        child: Child,
        turns: &[Vec<Sample>],
        first: &[Vec<Sample>],
    ) -> Outcome<Self> {
        let samples = || turns.iter().flatten();
        let tick = |share| quantile(samples().map(|sample| sample.tick_ms), share);
        let typical = |turn: &Vec<Sample>| median(turn.iter().map(|sample| sample.tick_ms));
        let ratios = || turns.iter().zip(first).map(|(own, first)| typical(own) / typical(first));
        let mean = |total: f64| total / samples().count() as f64;
        let hits =
            |turns: &[Vec<Sample>]| turns.iter().flatten().map(|s| s.hits as f64).sum::<f64>();
        let (hits, first_hits) = (hits(turns), hits(first));
        let stages: Option<Vec<_>> = samples().map(|sample| sample.stage_ms).collect();
        let hashes: Option<Vec<_>> = samples().map(|sample| sample.hash_ms).collect();
        let allocations: Option<usize> = samples().map(|sample| sample.allocations).sum();
        Ok(Self {
            contender: contender.into(),
            ratio: median(ratios()),
            quartiles: [0.25, 0.75].map(|share| quantile(ratios(), share)),
            tick_ms: tick(0.5),
            p99_ms: tick(0.99),
            hits: mean(hits),
            hits_percent: (hits != first_hits).then(|| (hits / first_hits - 1.0) * 100.0),
            stage_ms: stages.map(|all| std::array::from_fn(|at| median(all.iter().map(|s| s[at])))),
            hash_ms: hashes.map(|all| median(all.into_iter())),
            allocations: allocations.map(|total| mean(total as f64)),
            load_ms: child.load_ms,
            ending: child.finish()?,
        })
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { contender, ratio, quartiles: [low, high], tick_ms, p99_ms, hits, .. } = self;
        writeln!(f, "{contender}: {ratio:.3}x (quartiles {low:.3} to {high:.3})")?;
        write!(f, "  tick p50 {tick_ms:.3} ms, p99 {p99_ms:.3} ms; {hits:.0} hits a tick")?;
        if let Some(percent) = self.hits_percent {
            write!(f, " ({percent:+.1}%)")?;
        }
        let extras = [
            self.allocations.map(|count| format!("{count:.1} allocations a tick")),
            self.hash_ms.map(|ms| format!("hashing {ms:.3} ms")),
            Some(format!("loaded in {:.0} ms", self.load_ms)),
            self.ending.peak_mb.map(|megabytes| format!("peak {megabytes:.0} MB")),
            self.ending.hash.as_ref().map(|hash| format!("hash {hash}")),
        ];
        extras.iter().flatten().try_for_each(|extra| write!(f, "; {extra}"))?;
        let Some(ms) = self.stage_ms else { return Ok(()) };
        let stages = Stage::ALL.map(|stage| format!("{} {:.3}", stage.name(), ms[stage as usize]));
        write!(f, "\n  {}", stages.join(", "))
    }
}
