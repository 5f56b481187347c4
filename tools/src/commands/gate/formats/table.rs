//! The report as a table, and the cells that Markdown shares with it.

use crate::commands::gate::report::{
    EffortChange, Measure, OutcomeChange, Report, ScenarioReport, Verdict,
};
use crate::io::duration;
use crate::io::output::{Table, harmless};

pub fn write(report: &Report) -> String {
    let mut table = Table::plain();
    rows(report).into_iter().for_each(|row| table.row(row));
    let mut text: String =
        report.gravest_first().filter(|it| it.verdict != Verdict::Pass).map(section).collect();
    text += &format!("{table}\n\n");
    text.extend(report.gravest_first().filter(|it| it.verdict == Verdict::Pass).map(section));
    text + "gate: " + report.verdict.words()
}

fn section(scenario: &ScenarioReport) -> String {
    if scenario.findings.is_empty() {
        return String::new();
    }
    let mut text = format!("{}\n", harmless(&scenario.scenario));
    for finding in &scenario.findings {
        text += &format!("  {}\n", harmless(&finding.message));
    }
    if scenario.verdict != Verdict::Pass {
        text += &format!("  reproduce: {}\n", harmless(&scenario.reproduce));
    }
    text + "\n"
}

type Cell = fn(&ScenarioReport) -> Option<String>;

const COLUMNS: [(&str, Cell); 12] = [
    ("scenario", |s| Some(s.scenario.clone())),
    ("verdict", |s| Some(s.verdict.words().to_owned())),
    ("outcome", outcome),
    ("work", work),
    ("effort", |s| effort(s.content.as_ref()?.mean_tick)),
    ("worst tick", |s| effort(s.content.as_ref()?.worst_tick)),
    ("instructions", |s| Some(format!("{:+.2}%", s.instructions.as_ref()?.percent()))),
    ("base", |s| Some(duration::format(s.timing.as_ref()?.median.base_ns))),
    ("head", |s| Some(duration::format(s.timing.as_ref()?.median.head_ns))),
    ("median", |s| change(&s.timing.as_ref()?.median)),
    ("tail", |s| change(&s.timing.as_ref()?.tail)),
    ("pairs", |s| Some(s.timing.as_ref()?.pairs.to_string())),
];

/// The header, then a row a scenario. A column that none of them fills is left out.
pub fn rows(report: &Report) -> Vec<Vec<String>> {
    let is_filled = |cell: &Cell| report.scenarios.iter().any(|scenario| cell(scenario).is_some());
    let (header, cells): (Vec<_>, Vec<_>) = (COLUMNS.into_iter())
        .filter(|(_, cell)| is_filled(cell))
        .map(|(title, cell)| (title.to_owned(), cell))
        .unzip();
    let row = |scenario| cells.iter().map(|cell| cell(scenario).unwrap_or_default()).collect();
    [header].into_iter().chain(report.scenarios.iter().map(row)).collect()
}

fn outcome(scenario: &ScenarioReport) -> Option<String> {
    let OutcomeChange { first_differing_tick, base_hash, .. } = &scenario.outcome;
    match (scenario.only_in, first_differing_tick) {
        (Some(side), _) => Some(side.alone().to_owned()),
        (None, Some(tick)) => Some(format!("differs at tick {tick}")),
        // One side could not be played.
        (None, None) if base_hash.is_empty() && !scenario.findings.is_empty() => None,
        (None, None) => Some("same".to_owned()),
    }
}

fn effort(change: EffortChange) -> Option<String> {
    let base = change.base.filter(|&base| base > 0.0)?;
    Some(format!("{:+.1}%", 100.0 * change.added() / base))
}

/// The count that rose most, or else the one that fell least.
fn work(scenario: &ScenarioReport) -> Option<String> {
    if scenario.content.is_some() {
        return None;
    }
    let moved = scenario.work.iter().filter(|count| count.base != count.head);
    match moved.max_by(|a, b| a.percent().total_cmp(&b.percent())) {
        Some(count) if count.base == 0 => Some(format!("{} from 0", count.name)),
        Some(count) => Some(format!("{} {:+.2}%", count.name, count.percent())),
        None => scenario.work.first().map(|_| "same".to_owned()),
    }
}

fn change(measure: &Measure) -> Option<String> {
    // The upper bound needs fewer pairs, and a pass needs no other.
    let bounds = match (measure.lower_percent, measure.upper_percent) {
        (Some(lower), Some(upper)) => format!("{lower:+.1} to {upper:+.1}"),
        (None, Some(upper)) => format!("at most {upper:+.1}"),
        (_, None) => "too few pairs".to_owned(),
    };
    let is_measured = !measure.pair_percents.is_empty();
    is_measured.then(|| format!("{:+.1}% ({bounds})", measure.change_percent))
}
