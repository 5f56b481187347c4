//! The stages' names.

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
    /// Candidates are put in commit order, and dealt out to their targets.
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
