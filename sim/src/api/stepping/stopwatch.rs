//! Times a tick's stages with the caller's clock.

use crate::api::observer::Observer;
use crate::tick::shared::stage::Stage;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(super) type Clock<'a> = &'a (dyn Fn() -> Duration + Sync);

/// Times the stages of one tick. As an [`Observer`] it times those of a simulation.
pub struct Stopwatch<'a> {
    clock: Clock<'a>,
    laps: Mutex<Laps>,
}

#[derive(Default)]
struct Laps {
    stage_start: Duration,
    stages: Vec<(&'static str, Duration)>,
}

impl<'a> Stopwatch<'a> {
    pub(super) fn new(clock: Clock<'a>) -> Self {
        Self { clock, laps: Mutex::default() }
    }

    /// Runs `work` and adds its time to `stage`, a name with no white space and no `=`.
    pub fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let (result, took) = self.measure(work);
        self.laps().stages.push((stage, took));
        result
    }

    pub(super) fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let start = (self.clock)();
        let result = work();
        (result, (self.clock)().saturating_sub(start))
    }

    /// Hands over the stages timed so far. The buffer stays, so the next tick allocates nothing.
    pub(super) fn drain(&self, mut each: impl FnMut(&'static str, Duration)) {
        self.laps().stages.drain(..).for_each(|(stage, took)| each(stage, took));
    }

    fn laps(&self) -> MutexGuard<'_, Laps> {
        self.laps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Stopwatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopwatch").finish_non_exhaustive()
    }
}

impl Observer for Stopwatch<'_> {
    fn stage_started(&self, _: Stage) {
        self.laps().stage_start = (self.clock)();
    }

    fn stage_finished(&self, stage: Stage) {
        let mut laps = self.laps();
        let took = (self.clock)().saturating_sub(laps.stage_start);
        laps.stages.push((stage.name(), took));
    }
}
