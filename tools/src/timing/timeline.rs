//! When each stage and each worker began and ended.

use fracas_sim::{Observer, Stage};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Tick,
    Stage(Stage),
    /// One thread's share of a parallel part of the current stage.
    Worker(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Since the timeline was made. Each mark is later than the one before it, so that a reader
    /// never has to guess how spans nest.
    pub ns: u64,
    pub span: Span,
    pub begins: bool,
}

pub struct Timeline {
    origin: Instant,
    marks: Mutex<Vec<Mark>>,
}

impl Timeline {
    pub fn new(threads: usize) -> Self {
        // Room for a tick, so that the timeline's growth is not among the tick's allocations.
        Self { origin: Instant::now(), marks: Mutex::new(Vec::with_capacity(128 * threads)) }
    }

    fn mark(&self, span: Span, begins: bool) {
        let mut marks = self.marks.lock().unwrap_or_else(PoisonError::into_inner);
        let earliest = marks.last().map_or(0, |last| last.ns + 1);
        let ns = (self.origin.elapsed().as_nanos() as u64).max(earliest);
        marks.push(Mark { ns, span, begins });
    }

    /// Takes the marks so far, in order.
    pub fn drain(&mut self) -> impl Iterator<Item = Mark> {
        let marks = self.marks.get_mut().unwrap_or_else(PoisonError::into_inner);
        marks.drain(..)
    }
}

impl Observer for Timeline {
    fn stage_started(&self, stage: Stage) {
        if Some(&stage) == Stage::ALL.first() {
            self.mark(Span::Tick, true);
        }
        self.mark(Span::Stage(stage), true);
    }

    fn stage_finished(&self, stage: Stage) {
        self.mark(Span::Stage(stage), false);
        if Some(&stage) == Stage::ALL.last() {
            self.mark(Span::Tick, false);
        }
    }

    fn worker_started(&self, worker: usize) {
        self.mark(Span::Worker(worker), true);
    }

    fn worker_finished(&self, worker: usize) {
        self.mark(Span::Worker(worker), false);
    }
}

/// How the threads spent a stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occupancy {
    pub wall_ns: u64,
    /// Summed over the threads at work. Outside the parallel parts, that is the stepping thread.
    pub busy_ns: u64,
    /// With no more than one thread at work.
    pub serial_ns: u64,
}

impl Occupancy {
    /// Adds whole ticks' marks to each stage's occupancy.
    pub fn add(stages: &mut [Self; Stage::ALL.len()], marks: impl Iterator<Item = Mark>) {
        let (mut stage, mut working, mut last_ns) = (None, 0u64, 0);
        for Mark { ns, span, begins } in marks {
            if let Some(stage) = stage {
                let (occupancy, passed): (&mut Self, _) = (&mut stages[stage], ns - last_ns);
                occupancy.wall_ns += passed;
                occupancy.busy_ns += passed * working.max(1);
                occupancy.serial_ns += if working <= 1 { passed } else { 0 };
            }
            last_ns = ns;
            match span {
                Span::Stage(this) => stage = begins.then_some(this as usize),
                Span::Worker(_) if begins => working += 1,
                Span::Worker(_) => working -= 1,
                Span::Tick => {}
            }
        }
    }

    pub fn sum(all: &[Self]) -> Self {
        let sum = |part: fn(&Self) -> u64| all.iter().map(part).sum();
        Self {
            wall_ns: sum(|one| one.wall_ns),
            busy_ns: sum(|one| one.busy_ns),
            serial_ns: sum(|one| one.serial_ns),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_serial_until_a_second_thread_works() {
        let query = Span::Stage(Stage::Query);
        let marks = [
            (100, query, true),
            (110, Span::Worker(0), true),
            (120, Span::Worker(1), true),
            (170, Span::Worker(0), false),
            (190, Span::Worker(1), false),
            (200, query, false),
            (900, Span::Tick, false),
        ];
        let mut stages = Default::default();
        let marks = marks.into_iter().map(|(ns, span, begins)| Mark { ns, span, begins });
        Occupancy::add(&mut stages, marks);
        let expected = Occupancy { wall_ns: 100, busy_ns: 150, serial_ns: 50 };
        assert_eq!((stages[Stage::Query as usize], Occupancy::sum(&stages)), (expected, expected));
    }
}
