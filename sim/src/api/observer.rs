//! Watching a tick, for timing and tracing.

use crate::tick::shared::stage::Stage;

/// Told where a tick is. The library reports no timings; an observer can take them.
pub trait Observer: Sync {
    /// Called on the stepping thread.
    fn stage_started(&self, _stage: Stage) {}
    /// Called on the stepping thread.
    fn stage_finished(&self, _stage: Stage) {}
    /// Called on each thread as it joins a parallel part of a stage. The stepping thread is 0.
    fn worker_started(&self, _worker: usize) {}
    /// Called on that thread as it runs out of tasks.
    fn worker_finished(&self, _worker: usize) {}
    /// With `Options::take_turns`: a part begins that so many threads would share.
    #[doc(hidden)]
    fn turns_started(&self, _threads: usize) {}
    /// Called after each task of that part.
    #[doc(hidden)]
    fn turn_finished(&self) {}
}
