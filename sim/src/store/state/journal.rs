//! All that a host did to a fight, tick by tick.

use super::codec::{Decoder, Encoder, Flaw, Known, Stored};
use crate::load::Scenario;
use crate::model::SpawnId;
use crate::rules::keys::Controls;
use crate::store::envelope;
use crate::store::error::FileError;
use crate::world::command::Command;

/// Its ids are those of the scenario in force.
#[derive(Clone, Debug)]
pub enum Entry {
    Command(Command),
    /// What was fed to a named unit.
    Controls(SpawnId, Controls),
    Retune(Scenario),
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    entries: Vec<Entry>,
    /// For each tick, how many entries come before its step.
    ends: Vec<usize>,
    /// The scenario of each `Retune`, with the number of ticks before it.
    tunings: Vec<(u32, Scenario)>,
}

const STEP: u8 = 0;
const COMMAND: u8 = 1;
const CONTROLS: u8 = 2;
const RETUNE: u8 = 3;

impl Journal {
    pub fn push(&mut self, entry: Entry) {
        if let Entry::Retune(scenario) = &entry {
            self.tunings.push((self.ticks(), scenario.clone()));
        }
        self.entries.push(entry);
    }

    pub fn end_tick(&mut self) {
        self.ends.push(self.entries.len());
    }

    pub fn ticks(&self) -> u32 {
        self.ends.len() as u32
    }

    /// Whether no tick has an entry.
    pub fn is_blank(&self) -> bool {
        self.ends.last().is_none_or(|&end| end == 0)
    }

    /// Those of the tick that follows so many.
    pub fn of_tick(&self, ticks: u32) -> &[Entry] {
        let start = (ticks as usize).checked_sub(1).and_then(|last| self.ends.get(last));
        let end = self.ends.get(ticks as usize);
        end.map_or(&[], |&end| &self.entries[start.copied().unwrap_or(0)..end])
    }

    /// The last new scenario of the first so many ticks.
    pub fn tuning_before(&self, ticks: u32) -> Option<&Scenario> {
        let past = self.tunings.partition_point(|tuning| tuning.0 < ticks);
        self.tunings[..past].last().map(|tuning| &tuning.1)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let out = &mut Encoder { bytes: Vec::new(), sheet_names: &[] };
        for tick in 0..self.ticks() {
            for entry in self.of_tick(tick) {
                match entry {
                    Entry::Command(command) => (COMMAND, *command).put(out),
                    Entry::Controls(unit, controls) => (CONTROLS, (*unit, *controls)).put(out),
                    Entry::Retune(scenario) => {
                        let packed = envelope::pack(scenario);
                        (RETUNE, packed.len() as u64).put(out);
                        out.bytes.extend(packed);
                    }
                }
            }
            STEP.put(out);
        }
        std::mem::take(&mut out.bytes)
    }

    /// `scenario` is the one that it begins with.
    pub fn from_bytes(mut bytes: &[u8], scenario: &Scenario) -> Result<Self, FileError> {
        let (mut journal, mut scenario) = (Self::default(), scenario.clone());
        loop {
            let mut from = Decoder { bytes, known: Known::new(scenario.model(), None) };
            let Some(length) = journal.read(&mut from).map_err(FileError::impossible)? else {
                return Ok(journal);
            };
            let (packed, rest) = bytes[bytes.len() - from.bytes.len()..].split_at(length);
            (scenario, bytes) = (envelope::unpack(packed)?, rest);
            journal.push(Entry::Retune(scenario.clone()));
        }
    }

    /// Reads to the end, or up to a scenario, whose length it returns.
    fn read(&mut self, from: &mut Decoder) -> Result<Option<usize>, Flaw> {
        while !from.bytes.is_empty() {
            match u8::take(from)? {
                STEP => self.end_tick(),
                COMMAND => self.push(Entry::Command(Stored::take(from)?)),
                CONTROLS => self.push(Entry::Controls(Stored::take(from)?, Stored::take(from)?)),
                RETUNE => return from.length().map(Some),
                _ => return Err("an entry of no known kind"),
            }
        }
        Ok(None)
    }
}
