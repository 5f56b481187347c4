//! Ceilings on counts of work. They outlast updates, so small steps cannot add up unseen.

use crate::commands::gate::exact::History;
use crate::commands::gate::program::Figures;
use crate::commands::gate::report::{ScenarioReport, Verdict};
use crate::io::output::count;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    run: Figures,
    /// For any one tick.
    tick: Figures,
}

impl Budget {
    /// Work that the run does not do at all gets no ceiling.
    pub fn above(history: &History, headroom_percent: f64) -> Self {
        let ceilings = |counts: &Figures| {
            let done = counts.iter().filter(|(_, count)| **count > 0);
            let room = |count: u64| (count as f64 * headroom_percent / 100.0).ceil() as u64;
            done.map(|(name, &count)| (name.clone(), count.saturating_add(room(count)))).collect()
        };
        Self { run: ceilings(&history.totals), tick: ceilings(&history.peaks) }
    }

    /// Fails on a budget for a count that the program does not have.
    pub fn judge(&self, history: &History, report: &mut ScenarioReport) -> Result<(), String> {
        let spans =
            [("the run", &self.run, &history.totals), ("a tick", &self.tick, &history.peaks)];
        for (span, ceilings, counts) in spans {
            for (name, &ceiling) in ceilings {
                let &taken = counts.get(name).ok_or_else(|| {
                    let known = counts.keys().cloned().collect::<Vec<_>>().join(", ");
                    format!("has a budget for `{name}`, which is not among the counts ({known})")
                })?;
                if taken > ceiling {
                    let (taken, ceiling) = (count(taken), count(ceiling));
                    let message = format!("{span} takes {taken} {name}; the budget is {ceiling}");
                    report.find(Verdict::OverBudget, message);
                }
            }
        }
        Ok(())
    }
}
