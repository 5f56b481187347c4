//! Why a unit's triggers did not fire.

use super::committed::Committed;
use super::report::SilentTrigger;
use super::scene::{Explanations, Scene, label, name};
use super::words::{self, percent};
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::model::{TriggerId, TriggerOn, Word};
use crate::tick::shared::log::{Hindrance, Miss, Record};
use rustc_hash::FxHashSet;

impl Scene<'_> {
    /// Those that the units own before the commit.
    pub fn triggers_owned(&self, found: &Explanations) -> Vec<(UnitId, TriggerId)> {
        let living = found.keys().filter_map(|&id| Some((id, self.view.units.rows.of(id)?)));
        let owned = |(id, row)| self.view.sheet(row).triggers.iter().map(move |&it| (id, it));
        living.flat_map(owned).collect()
    }
}

impl Committed<'_> {
    pub fn explain_triggers(&self, owned: &[(UnitId, TriggerId)], found: &mut Explanations) {
        let misses = self.log.misses.iter().filter(|miss| found.contains_key(&miss.owner));
        let mut all: Vec<_> = misses.map(|it| (it.owner, it.trigger, self.reason(it))).collect();
        let fired = self.log.records.iter().filter_map(|record| match *record {
            Record::Trigger { trigger, source, .. } => Some((source, trigger)),
            _ => None,
        });
        let cued: FxHashSet<_> = fired.chain(all.iter().map(|it| (it.0, it.1))).collect();
        for &(owner, trigger) in owned.iter().filter(|own| !cued.contains(own)) {
            let on = TriggerOn::WORDS[self.cx.model.triggers[trigger].on as usize];
            all.push((owner, trigger, format!("it waits for `{on}`, and there was none")));
        }
        cold_sort::by(&mut all, Ord::cmp);
        all.dedup();
        for (owner, trigger, reason) in all {
            let trigger = self.cx.model.triggers[trigger].name.clone();
            found
                .entry(owner)
                .and_modify(|it| it.silent_triggers.push(SilentTrigger { trigger, reason }));
        }
    }

    fn reason(&self, miss: &Miss) -> String {
        let (model, def) = (self.cx.model, &self.cx.model.triggers[miss.trigger]);
        let why = match &miss.why {
            Hindrance::Depth(depth) => {
                format!("the event is {depth} deep, and its `chain` is {}", def.chain)
            }
            Hindrance::Terrain => "the unit entered another terrain".to_owned(),
            Hindrance::Tags => {
                let tags = words::list(words::names(def.tags, &model.tags));
                format!("the event has none of the tags {tags}")
            }
            Hindrance::Health([before, after]) => {
                let [before, after, below] = [*before, *after, def.below].map(percent);
                format!("health went from {before} to {after}, which does not cross {below}")
            }
            Hindrance::Chance => format!("its chance of {} failed", percent(def.chance)),
            Hindrance::CoolingUntil(tick) => format!("it is on cooldown, and ready on tick {tick}"),
            Hindrance::Unmet(when) => words::unmet(self.cx.rules(), when),
        };
        let other = label(miss.other, name(model, self.world, miss.other).as_deref());
        format!("`{}` with {other}: {why}", TriggerOn::WORDS[def.on as usize])
    }
}
