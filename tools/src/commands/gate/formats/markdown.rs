//! The report as GitHub's Markdown.

use super::table;
use crate::commands::gate::report::{Report, ScenarioReport, Verdict};
use crate::io::output::harmless;

/// GitHub drops a larger step summary whole.
const MOST_BYTES: usize = 1 << 20;
const CUT: &str = "\n\nCut here to fit a step summary. `--json` has the whole report.\n";

pub fn write(report: &Report) -> String {
    let (verdict, base, head) = (report.verdict.words(), text(&report.base), text(&report.head));
    let sections = |passes: bool| -> String {
        let told = report.gravest_first().filter(|scenario| !scenario.findings.is_empty());
        told.filter(|scenario| passes == (scenario.verdict == Verdict::Pass)).map(section).collect()
    };
    let mut page = format!("## Performance gate: {verdict}\n{}", sections(false));
    page += &format!("\nBase: {base}. Head: {head}.\n\n");
    for (index, row) in table::rows(report).iter().enumerate() {
        let cells: Vec<_> = row.iter().map(|cell| text(cell)).collect();
        page += &format!("| {} |\n", cells.join(" | "));
        if index == 0 {
            page += &format!("|{}\n", "---|".repeat(row.len()));
        }
    }
    fit(page + &sections(true))
}

fn section(scenario: &ScenarioReport) -> String {
    let mut section = format!("\n### {}\n\n", text(&scenario.scenario));
    for finding in &scenario.findings {
        section += &format!("- {}\n", prose(&finding.message));
    }
    if scenario.verdict != Verdict::Pass {
        // Nothing within its line can end an indented block.
        section += &format!("\nTo reproduce:\n\n    {}\n", harmless(&scenario.reproduce));
    }
    section
}

/// A plain name in backticks becomes code. All else shows as it is.
fn prose(message: &str) -> String {
    let is_name =
        |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let parts = Vec::from_iter(message.split('`'));
    let mut names = parts.iter().skip(1).step_by(2);
    if parts.len() % 2 == 0 || !names.all(|name| is_name(name)) {
        return text(message);
    }
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 { text(part) } else { format!("`{part}`") }
    };
    parts.into_iter().enumerate().map(part).collect()
}

/// Shows as it is, after the start of a line.
fn text(raw: &str) -> String {
    let escape = |c| "\\`*_[]<>|&~#$!:@".contains(c).then_some('\\').into_iter().chain([c]);
    harmless(raw).chars().flat_map(escape).collect()
}

fn fit(mut page: String) -> String {
    if page.len() > MOST_BYTES {
        let room = &page.as_bytes()[..MOST_BYTES - CUT.len()];
        page.truncate(room.iter().rposition(|&byte| byte == b'\n').unwrap_or(0));
        page += CUT;
    }
    page
}

#[test]
fn a_page_too_large_for_a_summary_is_cut_between_lines_and_says_so() {
    let page = fit("ééé\n".repeat(MOST_BYTES / 4));
    assert!(page.len() <= MOST_BYTES && page.ends_with(&format!("\nééé{CUT}")));
}
