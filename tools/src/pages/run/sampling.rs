//! Which ticks a replay keeps. A tick is named by its place among the samples.

use fracas_sim::tooling::cold_sort;
use std::cmp::Reverse;
use std::collections::BTreeSet;

pub const SLOWEST: usize = 5;
pub const HEAVIEST: usize = 5;
const MOST_FRAMES: usize = 2000;

/// The places of the greatest few measures. Of equals, the first.
pub fn top(count: usize, measures: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut ticks = Vec::from_iter(measures.enumerate().filter(|tick| tick.1 > 0));
    cold_sort::by_key(&mut ticks, |&(tick, measure)| (Reverse(measure), tick));
    ticks.into_iter().take(count).map(|(tick, _)| tick)
}

/// Spreads frames over a run as densely as room and time allow, going by the last one. Of each
/// stretch of ticks it keeps the slowest, so that the spikes of the chart have frames.
pub struct Sampler<'a> {
    times: &'a [u64],
    worst: &'a BTreeSet<usize>,
    room: usize,
    ns_left: u64,
    /// Each kept tick and its bytes.
    kept: Vec<(usize, usize)>,
    next: usize,
    stretch_end: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(times: &'a [u64], worst: &'a BTreeSet<usize>, room: usize, ns: u64) -> Self {
        Self { times, worst, room, ns_left: ns, kept: Vec::new(), next: 0, stretch_end: 1 }
    }

    /// About how many frames there will be.
    pub fn expected(&self, bytes_each: usize) -> usize {
        (self.room / bytes_each.max(1)).min(self.times.len()).clamp(1, MOST_FRAMES)
    }

    pub fn wants(&self, tick: usize) -> bool {
        tick == self.next || self.worst.contains(&tick)
    }

    pub fn keep(&mut self, tick: usize, bytes: usize, ns: u64) {
        self.kept.push((tick, bytes));
        self.ns_left = self.ns_left.saturating_sub(ns);
        if tick != self.next {
            return;
        }
        let owed = self.worst.range(tick + 1..).count();
        let affordable = self.room.saturating_sub(self.spent()) / bytes.max(1);
        let affordable = affordable.min((self.ns_left / ns.max(1)) as usize);
        let frames = affordable.min(MOST_FRAMES.saturating_sub(self.kept.len()));
        let (start, end) = (self.stretch_end, self.times.len());
        self.stretch_end += (end - start).div_ceil(frames.saturating_sub(owed).max(1));
        let slowness = |&tick: &usize| (self.times[tick], Reverse(tick));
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

    fn run(ticks: u64) -> Vec<u64> {
        (0..ticks).map(|tick| 1 + tick * 7919 % 1009).collect()
    }

    fn worst(times: &[u64]) -> BTreeSet<usize> {
        top(SLOWEST, times.iter().copied()).collect()
    }

    /// Each frame takes a nanosecond.
    fn kept(times: &[u64], room: usize, ns: u64, bytes: fn(usize) -> usize) -> BTreeSet<usize> {
        let worst = worst(times);
        let mut sampler = Sampler::new(times, &worst, room, ns);
        for tick in 0..times.len() {
            if sampler.wants(tick) {
                sampler.keep(tick, bytes(tick), 1);
            }
        }
        sampler.finish()
    }

    #[test]
    fn frames_that_take_long_are_fewer_and_reach_the_end() {
        let kept = kept(&run(1000), 1 << 20, 50, |_| 1);
        assert!((40..=51).contains(&kept.len()) && kept.last() > Some(&950), "{kept:?}");
    }

    #[test]
    fn a_run_that_fits_keeps_every_tick() {
        for ticks in [0, 1, 2, 600] {
            assert_eq!(kept(&run(ticks), 1 << 20, 1000, |_| 100).len() as u64, ticks);
        }
    }

    #[test]
    fn the_worst_ticks_stay_and_the_room_holds_however_frames_grow() {
        let samples = run(1000);
        let slowest = (0..1000).max_by_key(|&tick| samples[tick]).unwrap();
        let growths: [fn(usize) -> usize; 4] =
            [|_| 500, |tick| 1 + tick, |tick| 1000 - tick, |tick| 1 + tick / 900 * 999];
        for bytes in growths {
            let kept = kept(&samples, 20_000, 1000, bytes);
            assert!(kept.is_superset(&worst(&samples)));
            assert!(kept.contains(&slowest) && kept.len() >= 20);
            assert!(kept.iter().map(|&tick| bytes(tick)).sum::<usize>() <= 20_000);
        }
    }
}
