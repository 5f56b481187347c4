//! The findings as workflow commands, which GitHub shows on the lines of a pull request.

use crate::commands::gate::git::absolute;
use crate::commands::gate::report::{Report, Verdict};
use crate::io::output::harmless;
use std::path::{MAIN_SEPARATOR, Path};

pub fn write(report: &Report) -> String {
    let mut commands = String::new();
    let all = report.gravest_first().flat_map(|it| it.findings.iter().map(move |one| (it, one)));
    for (scenario, finding) in all.filter(|(_, finding)| finding.verdict != Verdict::Pass) {
        let level = if finding.verdict == Verdict::Undecided { "warning" } else { "error" };
        let title = format!("{}: {}", scenario.scenario, finding.verdict.words());
        let own = Some(&scenario.scenario).filter(|name| Path::new(name).is_file());
        let properties = [
            finding.file.as_ref().or(own).map(|file| ("file", in_the_workspace(file))),
            finding.line.map(|line| ("line", line.to_string())),
            Some(("title", title)),
        ];
        let properties = properties.into_iter().flatten().map(|(name, value)| {
            format!("{name}={}", text(&value).replace(':', "%3A").replace(',', "%2C"))
        });
        let properties = Vec::from_iter(properties).join(",");
        commands += &format!("::{level} {properties}::{}\n", text(&finding.message));
    }
    commands
}

/// GitHub wants a path from the top of the repository, whatever the step's working folder.
fn in_the_workspace(file: &str) -> String {
    let top = std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into());
    let path = absolute(Path::new(file));
    let tops = [Some(absolute(top.as_ref())), Path::new(&top).canonicalize().ok()];
    let within = tops.iter().flatten().find_map(|top| path.strip_prefix(top).ok());
    within.map_or(file.to_owned(), |path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

/// One line, which can start no other command.
fn text(raw: &str) -> String {
    harmless(raw).replace('%', "%25")
}
