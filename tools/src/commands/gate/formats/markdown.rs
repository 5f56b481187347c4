//! The report as GitHub's Markdown.

use super::table;
use crate::commands::gate::report::{Report, ScenarioReport, Verdict};
use crate::io::output::harmless;

/// GitHub drops a larger step summary whole.
const MOST_BYTES: usize = 1 << 20;
const CUT: &str = "\n\nCut here to fit a step summary. `--json` has the whole report.\n";

pub fn write(report: &Report) -> String {
    let (verdict, base, head) = (report.verdict.words(), text(&report.base), text(&report.head));
    let mut page = format!("## Performance gate: {verdict}\n\nBase: {base}. Head: {head}.\n\n");
    for (index, row) in table::rows(report).iter().enumerate() {
        let cells: Vec<_> = row.iter().map(|cell| text(cell)).collect();
        page += &format!("| {} |\n", cells.join(" | "));
        if index == 0 {
            page += &format!("|{}\n", "---|".repeat(row.len()));
        }
    }
    page.extend(report.scenarios.iter().filter(|s| !s.findings.is_empty()).map(section));
    fit(page)
}

fn section(scenario: &ScenarioReport) -> String {
    let mut section = format!("\n### {}\n\n", text(&scenario.scenario));
    for finding in &scenario.findings {
        section += &format!("- {}\n", text(&finding.message));
    }
    if scenario.verdict != Verdict::Pass {
        // Nothing within its line can end an indented block.
        section += &format!("\nTo reproduce:\n\n    {}\n", harmless(&scenario.reproduce));
    }
    section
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
