//! Timing one tick: by the clock, and without what other programs took from it.

use crate::io::failure::Failure;
use fracas_sim::{Observer, Simulation, Stage};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Asking the system for a thread's time costs about a thousandth of this.
const ASK_AFTER_NS: u64 = 250_000;
/// Less is the error of reading two clocks.
const LEAST_AWAY_NS: u64 = 10_000;
/// Of the time that tasks would save by running side by side, real threads save about this share. The
/// rest goes to waking them, and to moving memory between their caches.
const REAL_GAIN: f64 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub tick_ns: u64,
    /// By `stage as usize`.
    pub stage_ns: [u64; Stage::ALL.len()],
}

/// One tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub tick: u32,
    pub clock: Timing,
    /// Without the time in which a thread that worked alone had no core. Where threads
    /// [take turns](fracas_sim::Options::take_turns), it is as if each had a core.
    pub own: Timing,
    pub alive: u64,
    pub hits: u64,
    pub pulses: u64,
    pub blows: u64,
    pub deaths: u64,
}

impl Sample {
    /// A rough measure of how much fighting it had.
    pub fn fighting(&self) -> u64 {
        self.hits + self.pulses
    }
}

/// Plays one tick.
pub fn timed_step(
    simulation: &mut Simulation,
    others: &[&dyn Observer],
) -> Result<Sample, Failure> {
    let (tick, before) = (simulation.tick().0, simulation.work());
    let stopwatch = StageClock::start(others);
    simulation.step_observed(&stopwatch)?;
    let (clock, own) = stopwatch.stop();
    let after = simulation.work();
    Ok(Sample {
        tick,
        clock,
        own,
        alive: simulation.alive(),
        hits: after.hits - before.hits,
        pulses: after.pulses - before.pulses,
        blows: after.blows - before.blows,
        deaths: after.deaths - before.deaths,
    })
}

/// How long this thread has had a core, where the system tells.
pub fn thread_ns() -> Option<u64> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::time::{ClockId, clock_gettime};
        let time = std::time::Duration::try_from(clock_gettime(ClockId::ThreadCPUTime));
        time.ok().map(|time| time.as_nanos() as u64)
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    None
}

/// Times the stages of one tick, and passes on all that it is told.
struct StageClock<'a> {
    origin: Instant,
    /// Another thread has worked since the stepping thread's time was last asked for.
    was_helped: AtomicBool,
    readings: Mutex<Readings>,
    others: &'a [&'a dyn Observer],
}

#[derive(Default)]
struct Readings {
    clock: Timing,
    own: Timing,
    /// By the clock, and by the tick's own time.
    stage_began: [u64; 2],
    /// When the thread's time was last asked for, and the answer.
    asked: (u64, Option<u64>),
    /// How far the tick's own time is behind the clock.
    left_out: u64,
    turn_began: u64,
    schedule: Schedule,
}

impl<'a> StageClock<'a> {
    fn start(others: &'a [&'a dyn Observer]) -> Self {
        let readings = Mutex::new(Readings { asked: (0, thread_ns()), ..Readings::default() });
        Self { was_helped: false.into(), readings, others, origin: Instant::now() }
    }

    /// With the time by the clock, and the tick's own.
    fn read(&self) -> (MutexGuard<'_, Readings>, [u64; 2]) {
        let now = self.origin.elapsed().as_nanos() as u64;
        let mut readings = self.readings.lock().unwrap_or_else(PoisonError::into_inner);
        if now - readings.asked.0 > ASK_AFTER_NS {
            let ran = thread_ns();
            let (then, had_run) = std::mem::replace(&mut readings.asked, (now, ran));
            let away = ran.zip(had_run).map_or(0, |(a, b)| (now - then).saturating_sub(a - b));
            // A thread that sleeps until others are done has lost nothing.
            if !self.was_helped.swap(false, Relaxed) && away >= LEAST_AWAY_NS {
                readings.left_out += away;
            }
        }
        let own = now.saturating_sub(readings.left_out);
        (readings, [now, own])
    }

    fn stop(&self) -> (Timing, Timing) {
        let (readings, [clock, own]) = self.read();
        (Timing { tick_ns: clock, ..readings.clock }, Timing { tick_ns: own, ..readings.own })
    }
}

impl Observer for StageClock<'_> {
    fn stage_started(&self, stage: Stage) {
        self.others.iter().for_each(|other| other.stage_started(stage));
        let (mut readings, now) = self.read();
        readings.stage_began = now;
    }

    fn stage_finished(&self, stage: Stage) {
        let (mut readings, [clock, own]) = self.read();
        readings.clock.stage_ns[stage as usize] = clock - readings.stage_began[0];
        readings.own.stage_ns[stage as usize] = own.saturating_sub(readings.stage_began[1]);
        drop(readings);
        self.others.iter().for_each(|other| other.stage_finished(stage));
    }

    fn worker_started(&self, worker: usize) {
        self.was_helped.store(true, Relaxed);
        self.others.iter().for_each(|other| other.worker_started(worker));
    }

    fn worker_finished(&self, worker: usize) {
        self.others.iter().for_each(|other| other.worker_finished(worker));
    }

    fn turns_started(&self, threads: usize) {
        let (mut readings, [_, own]) = self.read();
        readings.turn_began = own;
        readings.schedule.begin(threads);
    }

    fn turn_finished(&self) {
        let (mut readings, [_, own]) = self.read();
        let task_ns = own.saturating_sub(readings.turn_began);
        let hidden = (readings.schedule.add(task_ns) as f64 * REAL_GAIN) as u64;
        readings.left_out += hidden;
        readings.turn_began = own - hidden;
    }
}

/// When each thread would be done, if the first that is free took the next task.
#[derive(Default)]
struct Schedule(Vec<u64>);

impl Schedule {
    fn begin(&mut self, threads: usize) {
        self.0.clear();
        self.0.resize(threads, 0);
    }

    /// Returns how much of the task would pass beside others.
    fn add(&mut self, task_ns: u64) -> u64 {
        let end = self.0.iter().copied().max().unwrap_or(0);
        let Some(free) = self.0.iter_mut().min() else { return 0 };
        let hidden = task_ns.min(end - *free);
        *free += task_ns;
        hidden
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_go_to_the_first_thread_that_is_free() {
        let length = |threads, tasks: &[u64]| {
            let mut schedule = Schedule::default();
            schedule.begin(threads);
            tasks.iter().map(|&task| task - schedule.add(task)).sum::<u64>()
        };
        assert_eq!(length(1, &[5, 5, 5]), 15);
        assert_eq!(length(2, &[5, 5, 5]), 10);
        assert_eq!(length(2, &[9, 2, 2, 2]), 9);
        assert_eq!(length(3, &[1, 1, 1, 8]), 9);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn time_without_a_core_is_not_the_ticks_own() {
        const ASLEEP_NS: u64 = 20_000_000;
        let left_out = |is_helped: bool| {
            let stopwatch = StageClock::start(&[]);
            stopwatch.stage_started(Stage::Move);
            is_helped.then(|| stopwatch.worker_started(1));
            std::thread::sleep(std::time::Duration::from_nanos(ASLEEP_NS));
            stopwatch.stage_finished(Stage::Move);
            let (clock, own) = stopwatch.stop();
            clock.stage_ns[Stage::Move as usize].saturating_sub(own.stage_ns[Stage::Move as usize])
        };
        assert!(left_out(false) > ASLEEP_NS / 2);
        assert_eq!(left_out(true), 0);
    }
}
