//! What changed between two profiles, definition by definition.

use super::saved::Saved;
use super::tables::left_out;
use crate::io::duration;
use crate::io::output::{Table, amount, percent, plural};
use crate::timing::content::ContentCost;
use crate::timing::cost::Cost;
use crate::timing::stats::Estimate;
use crate::timing::weights::price;
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Content, ContentKind};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The counts that one row of the table names.
const MOST_NAMED: usize = 3;

/// Each pair is the old figure and the new.
#[derive(Serialize)]
pub struct Comparison {
    scenarios: [String; 2],
    ticks: [u32; 2],
    /// The mean tick's. Absent, as `relative` is, where `untimed` gives a reason.
    cost_ns: Option<[u64; 2]>,
    noise: Option<[f64; 2]>,
    relative: Option<Estimate>,
    untimed: Option<String>,
    /// The greatest change of effort first.
    changes: Vec<Change>,
    /// How many definitions have the same counts on a mean tick.
    unchanged: usize,
}

#[derive(Serialize)]
struct Change {
    #[serde(flatten)]
    content: Content,
    file: Option<String>,
    line: Option<usize>,
    /// `new`, `gone` or `changed`.
    status: &'static str,
    /// On a mean tick, as are the counts.
    effort: [f64; 2],
    /// Both by the same weights, so that they differ only as the counts do.
    estimated_ns: Option<[u64; 2]>,
    /// Those that differ.
    counts: BTreeMap<String, [f64; 2]>,
    #[serde(skip)]
    label: [String; 2],
}

impl Comparison {
    pub fn new(old: &Saved, new: &Saved) -> Self {
        let untimed = if old.cost.is_none() {
            Some(
                "the old profile is of format 1, which has no costs and no kinds of unit"
                    .to_owned(),
            )
        } else if old.machine != new.machine {
            Some(format!("the old profile is from another machine: {}", old.machine))
        } else if old.threads != new.threads {
            Some(format!("the old profile is on {}", plural(old.threads as u64, "thread")))
        } else {
            None
        };
        let costs = old.cost.as_ref().zip(new.cost.as_ref()).filter(|_| untimed.is_none());
        let mut pairs: BTreeMap<&Content, [Option<&ContentCost>; 2]> = BTreeMap::new();
        for (side, profile) in [old, new].into_iter().enumerate() {
            profile
                .content
                .iter()
                .for_each(|it| pairs.entry(&it.content).or_default()[side] = Some(it));
        }
        pairs.retain(|content, _| old.cost.is_some() || content.kind != ContentKind::Unit);
        let change = |pair| Change::between(pair, [old, new], costs.is_some());
        let mut changes: Vec<_> = pairs.values().copied().filter_map(change).collect();
        cold_sort::by(&mut changes, |a, b| b.size().total_cmp(&a.size()));
        Self {
            scenarios: [old.scenario.clone(), new.scenario.clone()],
            ticks: [old.ticks, new.ticks],
            cost_ns: costs.map(|(old, new)| [old.tick_ns.mean, new.tick_ns.mean]),
            noise: costs.map(|(old, new)| [old.noise, new.noise]),
            relative: costs.and_then(|(old, new)| relative(old, new)),
            untimed,
            unchanged: pairs.len() - changes.len(),
            changes,
        }
    }

    pub fn text(&self, top: usize) -> String {
        let mut overview = Table::plain();
        for (side, name) in ["old", "new"].into_iter().enumerate() {
            let mut text =
                format!("{}, {}", self.scenarios[side], plural(self.ticks[side].into(), "tick"));
            if let Some((ns, noise)) = self.cost_ns.zip(self.noise) {
                text += &format!(
                    ", {} a tick, noise {}",
                    duration::format(ns[side]),
                    percent(noise[side])
                );
            }
            overview.row([name, &text]);
        }
        self.relative.inspect(|relative| overview.row(["new / old", &relative.show_ratio()]));
        self.untimed.iter().for_each(|why| overview.row(["time", &format!("not compared: {why}")]));

        let mut table =
            Table::new(["content", "where", "effort", "estimated a tick", "counts a tick"])
                .right(2..4);
        let mut changes = Vec::from_iter(&self.changes);
        cold_sort::by_key(&mut changes, |it| {
            Reverse(it.estimated_ns.map(|[old, new]| old.abs_diff(new)))
        });
        changes.iter().take(top).for_each(|change| table.row(change.cells()));
        let same = format!("The same counts: {}.", plural(self.unchanged as u64, "definition"));
        match changes.len() {
            0 => format!("{overview}\n\nNo definition does more or less work."),
            all => format!("{overview}\n\n{table}{}\n\n{same}", left_out(all, top)),
        }
    }
}

/// The interval runs from the least to the greatest ratio of any new replay to any old one. It misses
/// the truth only if all of one side's replays were luckier than all of the other's.
fn relative(old: &Cost, new: &Cost) -> Option<Estimate> {
    let ends = |cost: &Cost| {
        let all = || cost.replay_ns.iter().map(|&ns| ns.max(1) as f64);
        all().reduce(f64::min).zip(all().reduce(f64::max))
    };
    let ((old_least, old_most), (new_least, new_most)) = ends(old).zip(ends(new))?;
    let (olds, news) = (old.replay_ns.len(), new.replay_ns.len());
    let orders: f64 = (1..=olds).map(|nth| (news + nth) as f64 / nth as f64).product();
    let median = new.tick_ns.mean as f64 / old.tick_ns.mean.max(1) as f64;
    Some(Estimate {
        median,
        low: median.min(new_least / old_most),
        high: median.max(new_most / old_least),
        confidence: 1.0 - 2.0 / orders,
        samples: olds * news,
    })
}

impl Change {
    /// Absent where the counts are the same.
    fn between(pair: [Option<&ContentCost>; 2], runs: [&Saved; 2], is_timed: bool) -> Option<Self> {
        let a_tick = |side: usize, total: f64| total / f64::from(runs[side].ticks.max(1));
        let mut counts: BTreeMap<String, [f64; 2]> = BTreeMap::new();
        for (side, cost) in pair.into_iter().enumerate() {
            let all = serde_json::json!(cost.map(|cost| cost.counts));
            for (name, total) in all.as_object().into_iter().flatten() {
                counts.entry(name.clone()).or_default()[side] = a_tick(side, total.as_f64()?);
            }
        }
        // Format 1 did not count these.
        counts.retain(|name, _| {
            runs[0].cost.is_some() || !["cells_searched", "neighbors"].contains(&name.as_str())
        });
        counts.retain(|_, [old, new]| old != new);
        let latest = pair[1].or(pair[0]).filter(|_| !counts.is_empty())?;
        let estimate = |side: usize| {
            let price = |cost: &ContentCost| price(&cost.counts, &runs.map(|run| &run.weights[..]));
            a_tick(side, pair[side].map_or(0.0, price)).round() as u64
        };
        Some(Self {
            content: latest.content.clone(),
            file: latest.file.clone(),
            line: latest.line,
            status: match pair {
                [None, _] => "new",
                [_, None] => "gone",
                _ => "changed",
            },
            effort: [0, 1].map(|side| a_tick(side, pair[side].map_or(0.0, |it| it.effort as f64))),
            estimated_ns: is_timed.then(|| [0, 1].map(estimate)),
            counts,
            label: [latest.title(), latest.place()],
        })
    }

    fn size(&self) -> f64 {
        (self.effort[1] - self.effort[0]).abs()
    }

    fn cells(&self) -> [String; 5] {
        let effort = match self.status {
            "changed" => format!("{:.2}×", self.effort[1] / self.effort[0].max(f64::MIN_POSITIVE)),
            status => status.to_owned(),
        };
        let time = self.estimated_ns.map_or("-".to_owned(), |[old, new]| {
            let sign = if new < old { '-' } else { '+' };
            format!("{sign}{} to ~{}", duration::format(old.abs_diff(new)), duration::format(new))
        });
        let growth = |[old, new]: &[f64; 2]| (new - old).abs() / (new + old);
        let mut counts = Vec::from_iter(&self.counts);
        cold_sort::by(&mut counts, |a, b| growth(b.1).total_cmp(&growth(a.1)));
        let figure = |mean: f64| if mean < 10.0 { format!("{mean:.2}") } else { amount(mean) };
        let named = counts.iter().take(MOST_NAMED).map(|(name, [old, new])| {
            format!("{} {} to {}", name.replace('_', " "), figure(*old), figure(*new))
        });
        let [title, place] = self.label.clone();
        [title, place, effort, time, Vec::from_iter(named).join(", ")]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::cost::RunCost;

    #[test]
    fn replays_that_overlap_show_no_difference() {
        let cost = |replay_ns: &[u64]| {
            let mut cost = Cost { replay_ns: replay_ns.into(), ..RunCost::default().cost() };
            cost.tick_ns.mean = replay_ns[0];
            cost
        };
        let old = cost(&[100, 110, 125]);
        assert!(relative(&old, &cost(&[120, 130, 140])).unwrap().includes_one());
        let slower = relative(&old, &cost(&[150, 160, 200])).unwrap();
        // Of the 20 orders of three and three, 2 keep them apart.
        assert_eq!(
            (slower.low, slower.median, slower.high, slower.confidence),
            (1.2, 1.5, 2.0, 0.9)
        );
    }
}
