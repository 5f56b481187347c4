//! The scenarios of a gate between two programs, or two versions of a scenario.

use super::args::Args;
use super::case::{Case, Play, Program, Target};
use super::program::Session;
use crate::io::failure::{Exit, Failure};
use crate::io::output;
use std::time::Duration;

struct Usual {
    name: &'static str,
    scenario: &'static str,
    scale: f64,
    ticks: u32,
    /// One thread measures most sharply; all of them show lost parallelism.
    on_all_cores: bool,
}

/// For a gate that names no scenario. The quickest come first, and leave their time to the rest.
const USUAL: [Usual; 5] = [
    Usual { name: "yardstick", scenario: "yardstick", scale: 0.1, ticks: 100, on_all_cores: false },
    Usual { name: "plague", scenario: "plague", scale: 0.3, ticks: 300, on_all_cores: false },
    Usual { name: "armies", scenario: "armies", scale: 0.1, ticks: 300, on_all_cores: false },
    Usual { name: "gauntlet", scenario: "gauntlet", scale: 0.03, ticks: 100, on_all_cores: false },
    Usual {
        name: "yardstick-parallel",
        scenario: "yardstick",
        scale: 0.5,
        ticks: 40,
        on_all_cores: true,
    },
];

/// The usual scenarios that a base from an earlier release may lack.
const RECENT: [&str; 1] = ["gauntlet"];

/// The names of the scenarios, with their options. Those that the user gives win.
pub struct Suite(Vec<(String, String, Play)>);

impl Suite {
    pub fn new(args: &Args) -> Result<Self, Failure> {
        if args.base_scenario.is_some() && args.scenarios.len() != 1 {
            return Err(Failure::bad_input("--base-scenario needs one SCENARIO to compare with"));
        }
        let given = args.play();
        if !args.scenarios.is_empty() {
            let named =
                args.scenarios.iter().map(|name| (name.clone(), name.clone(), given.clone()));
            return Ok(Self(named.collect()));
        }
        let useful = USUAL.iter().filter(|usual| !usual.on_all_cores || given.threads > 1);
        let row = |usual: &Usual| {
            let keeps_threads = usual.on_all_cores || args.engine.threads.is_some();
            let play = Play {
                scale: given.scale.or(Some(usual.scale)),
                ticks: given.ticks.or(Some(usual.ticks)),
                threads: if keeps_threads { given.threads } else { 1 },
                ..given.clone()
            };
            (usual.name.to_owned(), usual.scenario.to_owned(), play)
        };
        Ok(Self(useful.map(row).collect()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn cases(self, args: &Args, base: &Program, head: &Program) -> Result<Vec<Case>, Failure> {
        let case = |(name, scenario, play): (String, String, Play)| {
            let base = Target::new(base, args.base_scenario.as_ref().unwrap_or(&scenario), &play)?;
            Ok(Case { name, base, head: Target::new(head, &scenario, &play)? })
        };
        let mut cases = self.0.into_iter().map(case).collect::<Result<Vec<_>, Failure>>()?;
        if args.scenarios.is_empty() {
            cases.retain(|case| !RECENT.contains(&case.name.as_str()) || base_has(case));
        }
        Ok(cases)
    }
}

fn base_has(case: &Case) -> bool {
    match Session::open(&case.base) {
        Err(failure) if failure.exit == Exit::BadInput => {
            let cause = failure.text().unwrap_or_default().trim_start_matches("error: ");
            output::warn(format_args!("`{}` is left out, since {cause}", case.name));
            false
        }
        // Any other failure comes again when the case is played.
        _ => true,
    }
}

/// For the whole gate, building aside.
pub fn time_limit(args: &Args) -> Duration {
    let usual = if args.scenarios.is_empty() { 55 } else { 120 * args.scenarios.len() as u64 };
    args.time_limit.unwrap_or(Duration::from_secs(usual))
}
