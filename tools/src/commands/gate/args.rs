//! The flags of `fracas gate`.

use super::case::{self, Play, Program};
use super::exact::Tolerance;
use super::formats::FormatArgs;
use crate::io::duration;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::lists;
use crate::io::loading::OverrideArgs;
use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const TAIL_THRESHOLD: f64 = 50.0;
pub const MAX_PAIRS: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(20);

const EXAMPLES: &str = "\
Examples:
  fracas gate --content --base-rev main            Do the scenarios here take more work?
  fracas gate --base old/fracas                    This build against another
  fracas gate --base-rev main --markdown gate.md   Against a revision, with a summary
  fracas gate --base-scenario old.toml new.toml    What a change of content costs
  fracas gate --baseline gate.toml --update duel   Record hashes, work and budgets
  fracas gate --baseline gate.toml                 Check them, exactly
  fracas gate --calibrate                          What this machine can detect

Exit codes:
  0 pass, 1 slower, more work or over budget, 3 undecided, 4 the outcome changed";

/// Tell whether a change altered the outcome, added work or slowed the tick
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(
    ArgGroup::new("against")
        .required(true)
        .multiple(true)
        .args(["base", "base_rev", "base_scenario", "baseline", "calibrate"])
))]
pub struct Args {
    /// Scenario files or built-in names, and with --content folders [default: a set of built-ins,
    /// those of --baseline, or with --content the working folder]
    #[arg(value_name = "SCENARIO")]
    pub scenarios: Vec<String>,

    /// Compare the work of the scenarios' two versions; build nothing and time nothing
    #[arg(long, help_heading = "What to compare")]
    #[arg(conflicts_with_all = [
        "base", "head", "bin", "build_command", "built", "baseline", "update", "headroom",
        "calibrate", "instructions", "work_tolerance", "threshold", "tail_threshold", "max_pairs",
        "time_limit", "timeout", "seed",
    ])]
    pub content: bool,
    /// The program to compare with, or a script that starts it
    #[arg(long, value_name = "BINARY", help_heading = "What to compare")]
    pub base: Option<PathBuf>,
    /// The program to judge, or a script that starts it [default: this one]
    #[arg(long, value_name = "BINARY", help_heading = "What to compare")]
    pub head: Option<PathBuf>,
    /// Take the base's program and scenario files from this Git revision
    #[arg(long, value_name = "REV", conflicts_with = "base", help_heading = "What to compare")]
    pub base_rev: Option<String>,
    /// The program that Cargo builds from --base-rev [default: fracas]
    #[arg(long, value_name = "NAME", requires_all = ["base_rev", "head"])]
    #[arg(conflicts_with_all = ["base", "baseline", "calibrate", "build_command"])]
    #[arg(help_heading = "What to compare")]
    pub bin: Option<String>,
    /// The shell command that builds --base-rev, in place of Cargo
    #[arg(long, value_name = "COMMAND", requires_all = ["base_rev", "built"])]
    #[arg(conflicts_with_all = ["base", "baseline", "calibrate"], help_heading = "What to compare")]
    pub build_command: Option<String>,
    /// The program that --build-command makes, from the repository's root
    #[arg(long, value_name = "PATH", requires = "build_command", help_heading = "What to compare")]
    #[arg(conflicts_with_all = ["base", "baseline", "calibrate"])]
    pub built: Option<PathBuf>,
    /// The earlier version of SCENARIO; a changed outcome is reported and accepted
    #[arg(long, value_name = "SCENARIO", help_heading = "What to compare")]
    pub base_scenario: Option<String>,
    /// Check hashes, work and budgets against this file, and time nothing
    #[arg(long, value_name = "FILE", help_heading = "What to compare")]
    #[arg(conflicts_with_all = [
        "base", "base_rev", "base_scenario", "instructions", "calibrate",
        "threshold", "tail_threshold", "max_pairs", "time_limit",
    ])]
    pub baseline: Option<PathBuf>,
    /// Rewrite the baseline's hashes and work; named scenarios are added
    #[arg(long, requires = "baseline", help_heading = "What to compare")]
    #[arg(conflicts_with_all = ["base", "base_rev", "base_scenario", "calibrate"])]
    pub update: bool,
    /// With --update, set the budgets anew, this far above the work [new scenarios: 25]
    #[arg(long, value_name = "PERCENT", requires = "update", value_parser = percent)]
    #[arg(conflicts_with_all = ["base", "base_rev", "base_scenario", "calibrate"])]
    #[arg(help_heading = "What to compare")]
    pub headroom: Option<f64>,
    /// Run the head against itself, and report what this machine can detect
    #[arg(long, help_heading = "What to compare")]
    #[arg(conflicts_with_all = ["base", "base_rev", "base_scenario", "instructions"])]
    pub calibrate: bool,

    /// With --content, the ceilings in this file take the place of the usual tolerances
    #[arg(long, value_name = "FILE", help_heading = "How to judge")]
    pub budgets: Option<PathBuf>,
    /// With --content, play both sides on these seeds, as in 1-10 [default: 1-5]
    #[arg(long, value_name = "N,M-K", value_delimiter = ',', value_parser = lists::seeds)]
    #[arg(help_heading = "How to judge")]
    pub seeds: Vec<RangeInclusive<u64>>,
    /// Count instructions with Cachegrind, and time nothing [default threads: 1]
    #[arg(long, help_heading = "How to judge")]
    #[arg(conflicts_with_all = ["tail_threshold", "max_pairs", "time_limit"])]
    pub instructions: bool,
    /// Report a changed outcome without failing, and go on to judge the cost
    #[arg(long, help_heading = "How to judge")]
    pub accept_outcome: bool,
    /// How much more of any work count the same outcome may take
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = percent)]
    #[arg(help_heading = "How to judge")]
    pub work_tolerance: f64,
    /// The slowdown of the median tick that must not pass [default: 3; for instructions, 1]
    #[arg(long, value_name = "PERCENT", value_parser = threshold, help_heading = "How to judge")]
    pub threshold: Option<f64>,
    /// The same for the slowest 2% of the ticks
    #[arg(long, value_name = "PERCENT", default_value_t = TAIL_THRESHOLD, value_parser = threshold)]
    #[arg(help_heading = "How to judge")]
    pub tail_threshold: f64,
    /// Give a scenario up as undecided after this many pairs of processes
    #[arg(long, value_name = "N", default_value_t = MAX_PAIRS, help_heading = "How to judge")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    pub max_pairs: usize,
    /// Or once the whole gate has taken this long [default: 55s, or 120s a named scenario]
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = "How to judge")]
    pub time_limit: Option<Duration>,
    /// Take a program to hang when one answer takes this long [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = "How to judge")]
    pub timeout: Option<Duration>,

    #[command(flatten, next_help_heading = "What to play")]
    pub overrides: OverrideArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten, next_help_heading = "Output")]
    pub formats: FormatArgs,
}

impl Args {
    /// What clap's own rules cannot say.
    pub fn check(&self) -> Result<(), Failure> {
        let fault = if let Some(name) = case::repeated(&self.scenarios) {
            format!("`{name}` is named twice")
        } else if self.base_scenario.is_some() && self.scenarios.len() != 1 {
            "--base-scenario needs one SCENARIO to compare with".to_owned()
        } else if !self.content && (self.budgets.is_some() || !self.seeds.is_empty()) {
            "--budgets and --seeds need --content".to_owned()
        } else {
            return Ok(());
        };
        Err(Failure::bad_input(fault))
    }

    pub fn play(&self) -> Play {
        let mut play = Play::new(&self.overrides, &self.engine);
        // Threads that wait by spinning would add instructions at random.
        if self.instructions && self.engine.threads.is_none() {
            play.threads = 1;
        }
        play
    }

    pub fn tolerance(&self) -> Tolerance {
        let accept_outcome = self.accept_outcome || self.base_scenario.is_some();
        Tolerance { accept_outcome, work_percent: self.work_tolerance }
    }

    pub fn threshold(&self) -> f64 {
        self.threshold.unwrap_or(if self.instructions { 1.0 } else { 3.0 })
    }

    pub fn program(&self, role: &'static str, path: &Path) -> Program {
        Program::new(role, path, self.timeout.unwrap_or(TIMEOUT))
    }

    pub fn head(&self) -> Result<Program, Failure> {
        let path = self.head.clone().map_or_else(std::env::current_exe, Ok).map_err(|cause| {
            Failure::bad_input(format!("cannot find this program ({cause}); give --head"))
        })?;
        Ok(self.program("head", &path))
    }
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    let usable = number.filter(|number: &f64| (0.0..=1e6).contains(number));
    usable.ok_or_else(|| "expected a percentage from 0 to 1000000, such as 2.5".to_owned())
}

fn threshold(text: &str) -> Result<f64, String> {
    match percent(text)? {
        0.0 => Err("no measurement can show that a change is below 0".to_owned()),
        percent => Ok(percent),
    }
}
