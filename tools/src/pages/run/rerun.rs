//! How to play a timed run again. The timed run thus pays nothing for its report.

use crate::io::failure::Failure;
use crate::io::loading::{OverrideArgs, ScenarioArgs};
use crate::io::shell;
use fracas_sim::{Options, Scenario, Simulation};

pub struct Rerun<'a> {
    pub options: Options,
    pub start: &'a dyn Fn(Options) -> Result<Simulation, Failure>,
    /// Gives the coming tick its inputs.
    pub feed: &'a dyn Fn(&mut Simulation),
    /// The [`explain_command`], where the scenario alone decides the run.
    pub explain: Option<String>,
}

impl Rerun<'_> {
    /// At the start, with a census.
    pub fn counted(&self) -> Result<Simulation, Failure> {
        let mut options = self.options;
        (options.events, options.census) = (false, true);
        (self.start)(options)
    }
}

/// It lacks only `--tick` and `--target`.
pub fn explain_command(args: &ScenarioArgs, scenario: &Scenario) -> String {
    let name = args.scenario.as_deref().unwrap_or(scenario.name());
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    let OverrideArgs { ticks, seed, scale, sets } = &args.overrides;
    let numbers = [
        ("--ticks", ticks.map(|it| it.to_string())),
        ("--seed", seed.map(|it| it.to_string())),
        ("--scale", scale.map(|it| it.to_string())),
    ];
    let sets = sets.iter().map(|set| ("--set", Some(set.clone())));
    let mut words = vec!["fracas".to_owned(), "explain".to_owned(), name];
    for (flag, value) in numbers.into_iter().chain(sets) {
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
    }
    shell::line(&words)
}
