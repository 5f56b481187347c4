//! Deaths, by id: credit for the kill, and at the very end of the commit a grave.

use super::stores::BlockBuffers;
use crate::model::TriggerOn;
use crate::tick::resolve::{Death, Resolved};
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Cues, Listener, Phase};
use crate::tick::shared::log::{Log, Record};
use crate::world::World;
use crate::world::access::Recipients;
use crate::world::graves::Grave;
use crate::world::units::Columns;

#[derive(Default)]
pub struct Buffers {
    deaths: Vec<Death>,
}

impl Buffers {
    pub fn settle(
        &mut self,
        cx: &Context,
        World { units, sheets, graves, .. }: &mut World,
        blocks: &[Resolved],
        buffers: &mut [BlockBuffers],
        cues: &mut Cues,
        log: &mut Log,
    ) {
        self.deaths.clear();
        self.deaths.extend(blocks.iter().flat_map(|block| &block.wounds.deaths));
        if self.deaths.is_empty() {
            return;
        }
        self.deaths.sort_unstable_by_key(|death| death.parties.target);
        let mut guard = Recipients::lock(units.exclusive());
        let mut units = guard.columns();
        for &Death { row, parties, blow } in &self.deaths {
            let (row, killer) = (row as usize, units.rows.of(parties.by.unit));
            units.kill(row, &mut buffers[cx.blocks.locate(row).0].stacker.spare);
            if cx.logging {
                let origin = blow.map(|_| parties.origin);
                log.push(Record::Death { source: parties.by.unit, target: parties.target, origin });
            }
            let cue = |on| Cue::new(Phase::Death, on, parties, blow.unwrap_or(0.0));
            let listener = |row| Listener {
                model: cx.model,
                now: cx.now,
                sheets,
                row,
                sheet: units.condition(row).sheet,
            };
            if let Some(killer) = killer.filter(|_| blow.is_some()) {
                listener(killer).caused(cue(TriggerOn::Kill), cues);
            }
            listener(row).suffered(cue(TriggerOn::Death), cues);
            let score = match killer {
                _ if blow.is_none() => None,
                Some(killer) => Some(&mut units.score[killer]),
                None => graves.get_mut(parties.by.unit).map(|grave| &mut grave.score),
            };
            if let Some(score) = score {
                score.kills = score.kills.saturating_add(1);
                score.experience += cx.model.units[units.identity[row].kind].experience;
            }
        }
    }

    pub fn bury(&self, cx: &Context, World { units, graves, kept, .. }: &mut World) {
        if self.deaths.is_empty() {
            return;
        }
        let guard = Columns::lock(units);
        for death in &self.deaths {
            graves.insert(Grave::of(cx.model, &guard.columns(), death.row as usize, cx.now));
        }
        drop(guard);
        let dead = self.deaths.iter().map(|death| death.parties.target);
        dead.clone().for_each(|id| units.bury(id));
        kept.vacate(dead);
    }
}
