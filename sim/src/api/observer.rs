//! Watching a tick, for timing and tracing.

/// One of the eight parts of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Units spawn; the script, keys and brains make requests.
    Decide,
    /// Each unit picks its action frame; attack instances open.
    Act,
    /// Units and moving attacks move.
    Move,
    /// The spatial index is brought up to date.
    Index,
    /// Attack boxes against hurtboxes give candidates.
    Query,
    /// Candidates are grouped by target, in commit order.
    Sort,
    /// Each candidate gets an outcome and its amounts.
    Resolve,
    /// One writer changes health, buffs and attributes.
    Commit,
}

impl Stage {
    /// In the tick's order, which is also that of `stage as usize`.
    pub const ALL: [Self; 8] = [
        Self::Decide,
        Self::Act,
        Self::Move,
        Self::Index,
        Self::Query,
        Self::Sort,
        Self::Resolve,
        Self::Commit,
    ];

    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        ["decide", "act", "move", "index", "query", "sort", "resolve", "commit"][self as usize]
    }
}

/// Told where a tick is. The library reads no clock; an observer can.
pub trait Observer: Sync {
    /// Called on the stepping thread.
    fn stage_started(&self, _stage: Stage) {}
    /// Called on the stepping thread.
    fn stage_finished(&self, _stage: Stage) {}
    /// Called on each thread as it joins a parallel part of a stage. The stepping thread is 0.
    fn worker_started(&self, _worker: usize) {}
    /// Called on that thread as it runs out of tasks.
    fn worker_finished(&self, _worker: usize) {}
}
