//! The report as JUnit XML: a test case a scenario, skipped where it is undecided.

use crate::commands::gate::report::{Report, ScenarioReport, Verdict};
use crate::io::output::harmless;

pub fn write(report: &Report) -> String {
    let count = |which: fn(Verdict) -> bool| {
        report.scenarios.iter().filter(|scenario| which(scenario.verdict)).count()
    };
    let totals = format!(
        r#"name="fracas gate" tests="{}" failures="{}" errors="0" skipped="{}""#,
        report.scenarios.len(),
        count(|verdict| verdict > Verdict::Undecided),
        count(|verdict| verdict == Verdict::Undecided),
    );
    let cases: String = report.gravest_first().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn case(scenario: &ScenarioReport) -> String {
    let findings = scenario.findings.iter();
    let details: String = findings.clone().map(|finding| text(&finding.message) + "\n").collect();
    let gravest = findings.clone().find(|finding| finding.verdict == scenario.verdict);
    let message = gravest.map(|finding| text(&finding.message)).unwrap_or_default();
    let advice = format!("{details}reproduce: {}", text(&scenario.reproduce));
    let body = match scenario.verdict {
        Verdict::Pass => format!("<system-out>{details}</system-out>"),
        Verdict::Undecided => format!(r#"<skipped message="{message}">{advice}</skipped>"#),
        failed => {
            format!(r#"<failure type="{}" message="{message}">{advice}</failure>"#, failed.words())
        }
    };
    let name = text(&scenario.scenario);
    let place = gravest.and_then(|finding| finding.file.as_ref().zip(finding.line));
    let place = place.map(|(file, line)| format!(r#" file="{}" line="{line}""#, text(file)));
    let place = place.unwrap_or_default();
    format!("    <testcase classname=\"fracas.gate\" name=\"{name}\"{place}>{body}</testcase>\n")
}

/// Fit for an attribute or an element.
fn text(raw: &str) -> String {
    let escape = |c| match c {
        '&' | '<' | '>' | '"' => format!("&#{};", u32::from(c)),
        // XML has no way to hold these two.
        '\u{FFFE}' | '\u{FFFF}' => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    harmless(raw).chars().map(escape).collect()
}
