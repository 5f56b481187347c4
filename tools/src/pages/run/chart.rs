//! The ticks that a report shows, out of a run of any length.

use crate::io::failure::Failure;
use crate::timing::clock::Sample;
use crate::timing::cost::STRETCH;
use crate::timing::measure::Hook;
use fracas_sim::Simulation;
use fracas_sim::tooling::cold_sort;

const MOST_BARS: u32 = 4000;
const BUSIEST: usize = 5;

pub struct Chart {
    /// Those so far.
    pub ticks: u32,
    pub budget_ns: u64,
    pub ticks_over_budget: u32,
    /// The slowest of every so many ticks.
    slowest: Vec<Sample>,
    pub every: u32,
    /// The most fighting first.
    busiest: Vec<Sample>,
}

impl Hook for Chart {
    fn after_tick(&mut self, _: &Simulation, sample: &Sample) -> Result<(), Failure> {
        self.add(sample);
        Ok(())
    }
}

impl Chart {
    pub fn new(ticks: u32, budget_ns: u64) -> Self {
        let every = if ticks > STRETCH { ticks.div_ceil(MOST_BARS) } else { 1 };
        let (slowest, busiest) = Default::default();
        Self { ticks: 0, budget_ns, ticks_over_budget: 0, slowest, every, busiest }
    }

    pub fn add(&mut self, sample: &Sample) {
        match self.slowest.get_mut((self.ticks / self.every) as usize) {
            Some(kept) if kept.clock.tick_ns >= sample.clock.tick_ns => {}
            Some(kept) => *kept = *sample,
            None => self.slowest.push(*sample),
        }
        let place = self.busiest.partition_point(|kept| kept.fighting() >= sample.fighting());
        self.busiest.insert(place, *sample);
        self.busiest.truncate(BUSIEST);
        self.ticks += 1;
        self.ticks_over_budget += u32::from(sample.clock.tick_ns > self.budget_ns);
    }

    /// The ticks that have a bar and may have a frame, in order.
    pub fn samples(&self, wanted: Option<Sample>) -> Vec<Sample> {
        let mut samples = [&self.slowest, &self.busiest, wanted.as_slice()].concat();
        cold_sort::by_key(&mut samples, |sample| sample.tick);
        samples.dedup_by_key(|sample| sample.tick);
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_ticks_and_among_them_the_worst() {
        let (ticks, slow, busy) = (100_000, 70_001, 70_002);
        let mut chart = Chart::new(ticks, 5);
        for tick in 0..ticks {
            let mut sample = Sample { tick, hits: u64::from(tick == busy), ..Sample::default() };
            sample.clock.tick_ns = if tick == slow { 9 } else { 1 };
            chart.add(&sample);
        }
        let kept: Vec<_> = chart.samples(None).iter().map(|sample| sample.tick).collect();
        assert!(kept.len() <= STRETCH as usize && kept.contains(&slow) && kept.contains(&busy));
        assert_eq!(chart.ticks_over_budget, 1);
    }
}
