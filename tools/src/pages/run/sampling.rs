//! Which ticks a replay keeps. A tick is named by its place among the samples.

use crate::timing::clock::Sample;
use fracas_sim::tooling::cold_sort;
use std::cmp::Reverse;
use std::collections::BTreeSet;

pub const SLOWEST: usize = 5;
pub const BUSIEST: usize = 3;
const MOST_FRAMES: usize = 2000;

/// The slowest ticks by the clock, and the busiest by hits and pulses.
pub fn worst(samples: &[Sample]) -> BTreeSet<usize> {
    let top = |count, measure: fn(&Sample) -> u64| {
        let mut ticks: Vec<_> = (0..samples.len()).collect();
        cold_sort::by_key(&mut ticks, |&tick| (Reverse(measure(&samples[tick])), tick));
        ticks.into_iter().take(count).filter(move |&tick| measure(&samples[tick]) > 0)
    };
    top(SLOWEST, |it| it.clock.tick_ns).chain(top(BUSIEST, Sample::fighting)).collect()
}

/// Spreads frames over a run as densely as `room` allows, going by the size of the last one. Of
/// each stretch of ticks it keeps the slowest, so that the spikes of the chart have frames.
pub struct Sampler<'a> {
    samples: &'a [Sample],
    worst: &'a BTreeSet<usize>,
    room: usize,
    /// Each kept tick and its bytes.
    kept: Vec<(usize, usize)>,
    next: usize,
    stretch_end: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(samples: &'a [Sample], worst: &'a BTreeSet<usize>, room: usize) -> Self {
        Self { samples, worst, room, kept: Vec::new(), next: 0, stretch_end: 1 }
    }

    /// About how many frames there will be.
    pub fn expected(&self, bytes_each: usize) -> usize {
        (self.room / bytes_each.max(1)).min(self.samples.len()).clamp(1, MOST_FRAMES)
    }

    pub fn wants(&self, tick: usize) -> bool {
        tick == self.next || self.worst.contains(&tick)
    }

    pub fn keep(&mut self, tick: usize, bytes: usize) {
        self.kept.push((tick, bytes));
        if tick != self.next {
            return;
        }
        let owed = self.worst.range(tick + 1..).count();
        let affordable = self.room.saturating_sub(self.spent()) / bytes.max(1);
        let frames = affordable.min(MOST_FRAMES.saturating_sub(self.kept.len()));
        let (start, end) = (self.stretch_end, self.samples.len());
        self.stretch_end += (end - start).div_ceil(frames.saturating_sub(owed).max(1));
        let slowness = |&tick: &usize| (self.samples[tick].clock.tick_ns, Reverse(tick));
        self.next = (start..self.stretch_end).max_by_key(slowness).unwrap_or(end);
    }

    fn spent(&self) -> usize {
        self.kept.iter().map(|kept| kept.1).sum()
    }

    /// The ticks that stay. Where frames grew past the plan, those closest to a neighbor go.
    pub fn finish(mut self) -> BTreeSet<usize> {
        while self.spent() > self.room {
            let kept = &self.kept;
            let gap = |nth: usize| kept[nth].0 - kept[nth.saturating_sub(1)].0;
            let spare = (0..kept.len()).filter(|&nth| !self.worst.contains(&kept[nth].0));
            let Some(nth) = spare.min_by_key(|&nth| (nth == 0, gap(nth), nth)) else { break };
            self.kept.remove(nth);
        }
        self.kept.into_iter().map(|kept| kept.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::clock::Timing;

    fn run(ticks: u64) -> Vec<Sample> {
        let sample = |tick| Sample {
            clock: Timing { tick_ns: 1 + tick * 7919 % 1009, ..Timing::default() },
            hits: u64::from(tick == 77),
            ..Sample::default()
        };
        (0..ticks).map(sample).collect()
    }

    fn kept(samples: &[Sample], room: usize, bytes: fn(usize) -> usize) -> BTreeSet<usize> {
        let worst = worst(samples);
        let mut sampler = Sampler::new(samples, &worst, room);
        for tick in 0..samples.len() {
            if sampler.wants(tick) {
                sampler.keep(tick, bytes(tick));
            }
        }
        sampler.finish()
    }

    #[test]
    fn a_run_that_fits_keeps_every_tick() {
        for ticks in [0, 1, 2, 600] {
            assert_eq!(kept(&run(ticks), 1 << 20, |_| 100).len() as u64, ticks);
        }
    }

    #[test]
    fn the_worst_ticks_stay_and_the_room_holds_however_frames_grow() {
        let samples = run(1000);
        let slowest = (0..1000).max_by_key(|&tick| samples[tick].clock.tick_ns).unwrap();
        let growths: [fn(usize) -> usize; 4] =
            [|_| 500, |tick| 1 + tick, |tick| 1000 - tick, |tick| 1 + tick / 900 * 999];
        for bytes in growths {
            let kept = kept(&samples, 20_000, bytes);
            assert!(kept.is_superset(&worst(&samples)));
            assert!(kept.contains(&slowest) && kept.contains(&77) && kept.len() >= 20);
            assert!(kept.iter().map(|&tick| bytes(tick)).sum::<usize>() <= 20_000);
        }
    }
}
