//! What a simulation keeps while it records itself, or follows a recording.

use crate::base::ids::Tick;
use crate::load::Scenario;
use crate::model::SpawnId;
use crate::rules::keys::Controls;
use crate::store::Snapshot;
use crate::store::state::{Entry, Journal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Playback {
    /// The scenario that it begins with.
    pub first: Scenario,
    pub first_tick: Tick,
    pub journal: Arc<Journal>,
}

/// Where a recording begins.
#[derive(Clone)]
pub struct Opening {
    pub scenario: Scenario,
    /// Absent for a simulation that is new.
    pub snapshot: Option<Snapshot>,
    pub tick: Tick,
    pub hash: u64,
}

pub struct Recorder {
    pub opening: Opening,
    notes: Vec<Note>,
    /// Each take, with the number of notes that came before it. The last is being written.
    takes: Vec<(Take, usize)>,
}

enum Note {
    Entry(Entry),
    /// With the hash after it.
    Step(u64),
}

/// A stretch of notes between two rollbacks. No two in a process are alike, so a checkpoint cannot
/// be taken for part of another recording, or of a future that was undone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Take(u64);

impl Take {
    fn new() -> Self {
        static TAKES: AtomicU64 = AtomicU64::new(0);
        Self(TAKES.fetch_add(1, Ordering::Relaxed))
    }
}

/// A moment of a recording.
#[derive(Clone, Copy)]
pub struct Mark {
    take: Take,
    notes: usize,
}

impl Recorder {
    pub fn new(opening: Opening) -> Self {
        Self { opening, notes: Vec::new(), takes: vec![(Take::new(), 0)] }
    }

    pub fn add(&mut self, entry: Entry) {
        self.notes.push(Note::Entry(entry));
    }

    pub fn add_controls(&mut self, controls: &[(SpawnId, Controls)]) {
        controls.iter().for_each(|&(unit, controls)| self.add(Entry::Controls(unit, controls)));
    }

    pub fn add_step(&mut self, hash: u64) {
        self.notes.push(Note::Step(hash));
    }

    /// It belongs to the take that wrote the last note, and so holds for as long as that note does.
    pub fn mark(&self) -> Mark {
        let notes = self.notes.len();
        let written = self.takes.partition_point(|take| take.1 < notes);
        Mark { take: self.takes[written.saturating_sub(1)].0, notes }
    }

    /// Forgets what came after the mark. False where that is no moment of this recording.
    pub fn go_back(&mut self, mark: Option<Mark>) -> bool {
        let Some(Mark { take, notes }) = mark else { return false };
        let Ok(nth) = self.takes.binary_search_by_key(&take, |take| take.0) else { return false };
        if notes > self.takes.get(nth + 1).map_or(self.notes.len(), |next| next.1) {
            return false;
        }
        self.notes.truncate(notes);
        self.takes.truncate(nth + 1);
        self.takes.push((Take::new(), notes));
        true
    }

    /// The whole ticks, and the hash after each.
    pub fn ticks(&self) -> (Journal, Vec<u64>) {
        let (mut journal, mut hashes) = (Journal::default(), Vec::new());
        for note in &self.notes {
            match note {
                Note::Entry(entry) => journal.push(entry.clone()),
                Note::Step(hash) => {
                    journal.end_tick();
                    hashes.push(*hash);
                }
            }
        }
        (journal, hashes)
    }
}
