//! The scenarios of a gate between two programs, or two versions of a scenario.

use super::args::Args;
use super::case::{Case, Play, Program, Target};
use super::checkout::Checkout;
use super::program::Session;
use crate::io::failure::{Exit, Failure};
use crate::io::output;
use std::path::Path;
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
    pub fn new(args: &Args) -> Self {
        let given = args.play();
        if !args.scenarios.is_empty() {
            let named =
                args.scenarios.iter().map(|name| (name.clone(), name.clone(), given.clone()));
            return Self(named.collect());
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
        Self(useful.map(row).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// With a checkout, the base plays its own version of each file.
    pub fn cases(
        self,
        args: &Args,
        [base, head]: [&Program; 2],
        checkout: Option<&Checkout>,
    ) -> Result<Vec<Case>, Failure> {
        let case = |(name, scenario, play): (String, String, Play)| {
            let old = args.base_scenario.as_ref().unwrap_or(&scenario);
            let own = checkout.and_then(|checkout| checkout.counterpart(Path::new(old)));
            let own = own.filter(|own| own.is_file() || Path::new(old).is_file());
            let old = own.as_ref().map_or(old.clone(), |own| own.display().to_string());
            let (base, head) =
                (Target::new(base, &old, &play)?, Target::new(head, &scenario, &play)?);
            Ok(Case { name, base, head, is_committed: own.is_some() })
        };
        let mut cases = self.0.into_iter().map(case).collect::<Result<Vec<_>, Failure>>()?;
        if args.scenarios.is_empty() && checkout.is_none() {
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
