//! What each count costs in each stage, fitted to one run's stage times.
//!
//! Counts that rise and fall together cannot be told apart by regression alone. So the fit starts from
//! usual proportions, and leaves them as far as this run's ticks give it cause to: a ridge regression.

use super::measure::Times;
use fracas_sim::{Counts, Stage};
use serde::{Deserialize, Serialize};

const STAGES: usize = Stage::ALL.len();

/// A count, and its usual nanoseconds in each stage. Only their proportions within a stage matter.
/// They are rounded from a regression across the built-in scenarios.
struct Driver(&'static str, fn(&Counts) -> u64, [f64; STAGES]);

#[rustfmt::skip]
const DRIVERS: [Driver; 17] = [
    //                                               decide    act   move  index  query   sort resolve commit
    Driver("unit_ticks", |it| it.unit_ticks,         [  0.5,   0.5,   0.8,  10.0,   0.5,   0.4,   1.3,   0.5]),
    Driver("spawns", |it| it.spawns,                 [600.0,   0.0,   0.0, 300.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("acts", |it| it.acts,                     [  0.0, 100.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("neighbors", |it| it.neighbors,           [  0.0,   0.0,   6.0,   0.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("thinks", |it| it.thinks,                 [180.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("path_steps", |it| it.path_steps,         [300.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("cells_searched", |it| it.cells_searched, [ 60.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0]),
    Driver("queries", |it| it.queries,               [  0.0,  12.0,  14.0,   0.0,  65.0,   2.0,   2.0,   6.0]),
    Driver("tested", |it| it.tested,                 [  0.0,   0.0,   0.0,   0.0,   2.0,   0.0,   0.0,   0.0]),
    Driver("candidates", |it| it.candidates,         [  0.0,   0.0,   0.0,   0.0,   1.0,   0.0,   0.0,   0.0]),
    Driver("contacts", contacts,                     [  0.0,   0.0,   0.0,   0.0,   0.0,   3.2,  11.0,   0.2]),
    Driver("blows", |it| it.blows,                   [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   8.0,   0.5]),
    Driver("buffs", |it| it.buffs,                   [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,  23.0,  57.0]),
    Driver("pulses", |it| it.pulses,                 [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,  40.0,  14.0]),
    Driver("effects", |it| it.effects,               [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,  60.0, 100.0]),
    Driver("triggers", |it| it.triggers,             [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,  20.0, 200.0]),
    Driver("deaths", |it| it.deaths,                 [  0.0,   0.0,   0.0,   0.0,   0.0,   0.0,  80.0, 600.0]),
];

/// What a unit tick takes in `move` on top of that, where units keep apart.
const SEPARATION_NS: f64 = 30.0;
/// What a stage usually takes with nothing to do. It is the fit's last term, and belongs to no content.
const IDLE_NS: f64 = 100.0;
const TERMS: usize = DRIVERS.len() + 1;
/// A count whose ups and downs come to this share of its stage's time is believed halfway.
const DOUBT: f64 = 0.05;
/// No work is free, whatever the fit says.
const LEAST_FACTOR: f64 = 0.2;
const SWEEPS: usize = 2000;

/// The candidates that go on to `sort` and `resolve`.
pub fn contacts(counts: &Counts) -> u64 {
    counts.candidates.saturating_sub(counts.duplicate).saturating_sub(counts.capped)
}

fn terms(counts: &Counts, ticks: u64) -> [f64; TERMS] {
    std::array::from_fn(|term| DRIVERS.get(term).map_or(ticks, |driver| driver.1(counts)) as f64)
}

fn dot(a: &[f64; TERMS], b: &[f64; TERMS]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sums of the normal equations, which take the same room for any number of ticks.
#[derive(Default)]
pub struct Fit {
    ticks: f64,
    products: [[f64; TERMS]; TERMS],
    by_stage: [[f64; TERMS]; STAGES],
}

impl Fit {
    pub fn add(&mut self, tick: &Counts, stage_ns: &[u64; STAGES]) {
        let terms = terms(tick, 1);
        let factors = terms.into_iter().chain(stage_ns.map(|ns| ns as f64));
        for (sums, factor) in self.products.iter_mut().chain(&mut self.by_stage).zip(factors) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
        }
        self.ticks += 1.0;
    }

    /// By these weights, `totals` take all of each stage's time in `times`.
    pub fn weights(&self, totals: &Counts, times: &Times) -> Weights {
        let ticks = times.ticks().max(1);
        let means = terms(totals, ticks).map(|total| total / ticks as f64);
        let of_stage = |stage: Stage| {
            let fitted = self.proportions(stage as usize, totals.neighbors > 0);
            let scale = times.stage_ns(stage).mean as f64 / dot(&fitted, &means);
            fitted.map(|ns| ns * scale)
        };
        Weights { ns: Stage::ALL.map(of_stage), means, ticks }
    }

    /// By coordinate descent, which keeps each weight above its bound.
    fn proportions(&self, stage: usize, has_separation: bool) -> [f64; TERMS] {
        let mut usual =
            std::array::from_fn(|term| DRIVERS.get(term).map_or(IDLE_NS, |it| it.2[stage]));
        if has_separation && stage == Stage::Move as usize {
            usual[0] += SEPARATION_NS;
        }
        let (with_time, total_ns) = (&self.by_stage[stage], self.by_stage[stage][TERMS - 1]);
        if total_ns == 0.0 {
            return usual;
        }
        let scale = total_ns / dot(&usual, &self.products[TERMS - 1]);
        let usual = usual.map(|ns| ns * scale);
        let (mut fitted, ridge) = (usual, (DOUBT * total_ns).powi(2) / self.ticks);
        for term in (0..SWEEPS).flat_map(|_| 0..TERMS).filter(|&term| usual[term] > 0.0) {
            let (products, pull) = (&self.products[term], ridge / usual[term].powi(2));
            let slope =
                with_time[term] - dot(products, &fitted) + pull * (usual[term] - fitted[term]);
            let best = fitted[term] + slope / (products[term] + pull);
            fitted[term] = best.max(LEAST_FACTOR * usual[term]);
        }
        fitted
    }
}

pub struct Weights {
    ns: [[f64; TERMS]; STAGES],
    /// Each term on a mean tick.
    means: [f64; TERMS],
    ticks: u64,
}

/// What one of a count takes in one stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weight {
    pub stage: String,
    pub count: String,
    pub ns: f64,
}

/// What so much work takes, by the mean weights of the runs that had each count. Two runs' work can
/// be compared by it, where their own weights would differ by the machine's mood.
pub fn price(counts: &Counts, runs: &[&[Weight]]) -> f64 {
    let of_driver = |Driver(name, count, _): &Driver| {
        let each =
            |run: &&[Weight]| run.iter().filter(|it| it.count == *name).map(|it| it.ns).sum();
        let known: Vec<f64> = runs.iter().map(each).filter(|&ns| ns > 0.0).collect();
        count(counts) as f64 * known.iter().sum::<f64>() / known.len().max(1) as f64
    };
    DRIVERS.iter().map(of_driver).sum()
}

impl Weights {
    /// What so much work over the run adds to each stage of a mean tick.
    pub fn stage_ns(&self, counts: &Counts) -> [f64; STAGES] {
        let terms = terms(counts, 0);
        self.ns.map(|weights| dot(&weights, &terms) / self.ticks as f64)
    }

    /// Those of the counts that the run had.
    pub fn list(&self) -> Vec<Weight> {
        let of_stage =
            |stage: Stage| {
                let all = DRIVERS.iter().zip(self.ns[stage as usize]).zip(self.means);
                all.filter(|&((_, ns), mean)| ns * mean > 0.0).map(move |((driver, ns), _)| {
                    Weight { stage: stage.name().to_owned(), count: driver.0.to_owned(), ns }
                })
            };
        Stage::ALL.into_iter().flat_map(of_stage).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::clock::Timing;

    const COMMIT: usize = Stage::Commit as usize;

    fn counts(buffs: u64, pulses: u64) -> Counts {
        let mut counts = Counts::default();
        (counts.buffs, counts.pulses) = (buffs, pulses);
        counts
    }

    /// The time given to buffs and to pulses, on a machine where they take 20 and 30 ns each.
    fn shared_out(ticks: impl Iterator<Item = Counts>) -> [f64; 2] {
        let (mut fit, mut totals, mut times) =
            (Fit::default(), Counts::default(), Times::default());
        for tick in ticks {
            let mut timing = Timing::default();
            timing.stage_ns[COMMIT] = 20 * tick.buffs + 30 * tick.pulses;
            fit.add(&tick, &timing.stage_ns);
            times.add(&timing);
            totals += &tick;
        }
        let weights = fit.weights(&totals, &times);
        [counts(totals.buffs, 0), counts(0, totals.pulses)].map(|it| weights.stage_ns(&it)[COMMIT])
    }

    #[test]
    fn counts_that_vary_apart_get_their_true_weights() {
        let ticks = (0..100).map(|tick| counts(tick % 2 * 2000, tick / 2 % 2 * 2000));
        for (found, exact) in shared_out(ticks).into_iter().zip([20_000.0, 30_000.0]) {
            assert!((found / exact - 1.0).abs() < 0.1, "{found} for {exact}");
        }
    }

    #[test]
    fn counts_that_never_vary_share_the_time_as_is_usual() {
        let [buffs, pulses] = shared_out((0..100).map(|_| counts(1000, 1000)));
        let usual = |name| DRIVERS.iter().find(|driver| driver.0 == name).unwrap().2[COMMIT];
        assert!((buffs / pulses / (usual("buffs") / usual("pulses")) - 1.0).abs() < 1e-6);
        assert!(((buffs + pulses) / 50_000.0 - 1.0).abs() < 0.01);
    }
}
