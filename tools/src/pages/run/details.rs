//! What a frame's side panel shows, cut down to fit.

use super::columns::{compress, json};
use crate::timing::census::Cause;
use fracas_sim::explain::{Condition, Explanation};
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Simulation, UnitId};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const CAUSE_LINES: usize = 12;
/// What is left of a list that has to be cut.
const SHORT_LIST: usize = 40;

#[derive(Serialize)]
pub struct CauseLine {
    /// Indented by its depth.
    text: String,
    /// With that of all that it caused. Absent on the line that counts those left out.
    effort: Option<u64>,
}

impl CauseLine {
    pub fn of_last_tick(simulation: &Simulation) -> Vec<Self> {
        fn efforts(level: &[Cause], all: &mut Vec<u64>) {
            for cause in level {
                all.push(cause.effort);
                efforts(&cause.caused, all);
            }
        }
        let (tree, mut all) = (Cause::of_last_tick(simulation), Vec::new());
        efforts(&tree, &mut all);
        let lines = Cause::outline(&tree, 0).into_iter().zip(&all).take(CAUSE_LINES);
        let more = all.len().checked_sub(CAUSE_LINES).filter(|&more| more > 0);
        let more = more.map(|more| Self { text: format!("and {more} more"), effort: None });
        lines.map(|(text, &effort)| Self { text, effort: Some(effort) }).chain(more).collect()
    }
}

#[derive(Serialize)]
pub struct Details<'a> {
    causes: &'a [CauseLine],
    /// Absent where they did not fit.
    conditions: Option<Vec<Condition>>,
    /// Those of named units come first.
    explanations: Vec<Explanation>,
    /// How many lines each unit's lists have lost.
    cut: BTreeMap<u32, usize>,
    #[serde(skip)]
    named: usize,
}

impl<'a> Details<'a> {
    pub fn new(
        causes: &'a [CauseLine],
        conditions: Vec<Condition>,
        mut explanations: Vec<Explanation>,
        named: &BTreeSet<UnitId>,
    ) -> Self {
        cold_sort::by_key(&mut explanations, |it| (!named.contains(&it.target), it.target));
        let named = explanations.partition_point(|it| named.contains(&it.target));
        Self { causes, conditions: Some(conditions), explanations, cut: BTreeMap::new(), named }
    }

    /// With the number of units that it explains in full.
    pub fn pack(mut self, room: usize) -> (String, usize) {
        loop {
            let packed = compress(&json(&self));
            if packed.len() <= room {
                return (packed, self.explanations.len().saturating_sub(self.cut.len()));
            } else if !self.shrink() {
                return (compress(b"null"), 0);
            }
        }
    }

    /// Named units' reasons go last.
    fn shrink(&mut self) -> bool {
        let count = self.explanations.len();
        if count > self.named {
            self.explanations.truncate(self.named + (count - self.named) / 2);
        } else if !self.cut_lists() && self.conditions.take().is_none() {
            self.explanations.truncate(count / 2);
            return count > 0;
        }
        true
    }

    fn cut_lists(&mut self) -> bool {
        fn cut<T>(list: &mut Vec<T>) -> usize {
            list.drain(list.len().min(SHORT_LIST)..).count()
        }
        let before = self.cut.len();
        for unit in &mut self.explanations {
            let lost = cut(&mut unit.contacts) + cut(&mut unit.effects) + cut(&mut unit.committed);
            self.cut.extend((lost > 0).then_some((unit.target.0, lost)));
        }
        self.cut.len() > before
    }
}
