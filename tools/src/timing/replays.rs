//! Playing a fight several times in this process, to find what its ticks cost.

use super::cost::{Replayed, RunCost, STRETCH, Stretch};
use super::measure;
use crate::io::failure::Failure;
use crate::io::fight::Fight;
use fracas_sim::{Options, Simulation};
use indicatif::ProgressBar;

pub fn replay_count() -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=100)
}

/// A long run is replayed a stretch at a time, by copies that take turns, so that only one stretch's
/// times are held. A short one has one copy at a time.
pub struct Replays<'a> {
    fight: &'a Fight,
    options: Options,
    /// The ticks before this one are not timed.
    warmup: u32,
    copies: Vec<Option<Simulation>>,
    played: u32,
    stretch: Stretch,
    pub run: RunCost,
}

impl<'a> Replays<'a> {
    pub fn new(fight: &'a Fight, options: Options, count: u8, warmup: u32) -> Self {
        let (copies, (stretch, run)) = ((0..count).map(|_| None).collect(), Default::default());
        Self { fight, options, warmup, copies, played: 0, stretch, run }
    }

    /// Replays the next stretch of each fight, and says whether any had one. The fights take turns,
    /// so that a slow minute falls on all. Each has as many replays.
    pub fn advance(all: &mut [&mut Self], progress: &ProgressBar) -> Result<bool, Failure> {
        all.iter_mut().for_each(|replays| replays.stretch = Stretch::default());
        if all.iter().all(|replays| replays.coming() == 0) {
            return Ok(false);
        }
        for copy in 0..all[0].copies.len() {
            all.iter_mut().try_for_each(|replays| replays.replay(copy, progress))?;
        }
        for replays in all {
            replays.played += replays.coming();
            replays.run.add(&replays.stretch);
        }
        Ok(true)
    }

    /// The timed ticks of the last stretch.
    pub fn ticks(&self) -> &[Replayed] {
        &self.stretch.ticks
    }

    fn coming(&self) -> u32 {
        (self.fight.ticks() - self.played).min(STRETCH)
    }

    fn replay(&mut self, copy: usize, progress: &ProgressBar) -> Result<(), Failure> {
        if self.coming() == 0 {
            return Ok(());
        }
        let mut simulation = match self.copies[copy].take() {
            Some(simulation) => simulation,
            None => self.fight.start(self.options)?,
        };
        let mut samples = Vec::with_capacity(self.coming() as usize);
        measure::play(&mut simulation, self.coming(), progress, &mut [&mut samples])?;
        samples.retain(|sample| sample.tick >= self.warmup);
        self.stretch.add(&samples);
        self.copies[copy] =
            (self.played + self.coming() < self.fight.ticks()).then_some(simulation);
        Ok(())
    }
}
