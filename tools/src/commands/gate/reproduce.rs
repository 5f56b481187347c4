//! The shell command that gates one scenario again.

use super::args::{self, Args};
use super::case::Case;
use crate::io::shell;
use std::path::Path;

/// `commit` is what `--base-rev` stood for.
pub fn paired(args: &Args, case: &Case, commit: Option<&str>) -> String {
    let mut line = CommandLine::new(args);
    line.path("--base", args.base.as_deref());
    line.option("--base-rev", commit);
    line.option("--bin", args.bin.as_ref());
    line.option("--build-command", args.build_command.as_ref());
    line.path("--built", args.built.as_deref());
    line.option("--base-scenario", args.base_scenario.as_ref());
    line.switch("--instructions", args.instructions);
    line.switch("--calibrate", args.calibrate);
    line.option("--threshold", args.threshold);
    line.unless_usual("--tail-threshold", args.tail_threshold, args::TAIL_THRESHOLD);
    line.unless_usual("--max-pairs", args.max_pairs, args::MAX_PAIRS);
    line.option("--time-limit", args.time_limit.map(seconds));
    line.0.extend(case.head.play.flags());
    line.finish(&case.head.scenario)
}

pub fn content(args: &Args, commit: Option<&str>, base: Option<&str>, scenario: &str) -> String {
    let mut line = CommandLine::new(args);
    line.switch("--content", true);
    line.option("--base-rev", commit);
    line.option("--base-scenario", base);
    line.path("--budgets", args.budgets.as_deref());
    for seeds in &args.seeds {
        line.option("--seeds", Some(format!("{}-{}", seeds.start(), seeds.end())));
    }
    line.0.extend(args.play().flags());
    line.finish(scenario)
}

pub fn against_baseline(args: &Args, baseline: &Path, scenario: &str) -> String {
    let mut line = CommandLine::new(args);
    line.path("--baseline", Some(baseline));
    line.option("--threads", args.engine.threads);
    line.switch("--no-simd", args.engine.no_simd);
    line.finish(scenario)
}

fn seconds(time: std::time::Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

struct CommandLine(Vec<String>);

impl CommandLine {
    fn new(args: &Args) -> Self {
        let program = std::env::args_os().next().unwrap_or("fracas".into());
        let mut line = Self(vec![program.to_string_lossy().into_owned(), "gate".to_owned()]);
        line.path("--head", args.head.as_deref());
        line.switch("--accept-outcome", args.accept_outcome);
        line.unless_usual("--work-tolerance", args.work_tolerance, 0.0);
        line.option("--timeout", args.timeout.map(seconds));
        line
    }

    fn option(&mut self, flag: &str, value: Option<impl ToString>) {
        self.0.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value.to_string()]));
    }

    fn path(&mut self, flag: &str, path: Option<&Path>) {
        self.option(flag, path.map(Path::display));
    }

    fn unless_usual<T: ToString + PartialEq>(&mut self, flag: &str, value: T, usual: T) {
        self.option(flag, Some(value).filter(|value| *value != usual));
    }

    fn switch(&mut self, flag: &str, is_on: bool) {
        self.0.extend(is_on.then(|| flag.to_owned()));
    }

    fn finish(mut self, scenario: &str) -> String {
        self.switch("--", scenario.starts_with('-'));
        self.0.push(scenario.to_owned());
        shell::command(&self.0)
    }
}
