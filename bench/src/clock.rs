//! Times the stages of a tick.

use fracas_sim::{LimitError, Observer, Simulation, Stage};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

struct StageEnds {
    start: Instant,
    ends: [AtomicU64; 8],
}

impl Observer for StageEnds {
    fn stage_finished(&self, stage: Stage) {
        self.ends[stage as usize].store(self.start.elapsed().as_nanos() as u64, Relaxed);
    }
}

/// Plays a tick, and returns each stage's nanoseconds.
pub fn timed_step(simulation: &mut Simulation) -> Result<[u64; 8], LimitError> {
    let clock = StageEnds { start: Instant::now(), ends: Default::default() };
    simulation.step_observed(&clock)?;
    let mut last = 0;
    Ok(clock.ends.map(|end| {
        let end = end.into_inner();
        end - std::mem::replace(&mut last, end)
    }))
}
