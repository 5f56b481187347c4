//! How to play a timed run again. The timed run thus pays nothing for its report.

use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::shell;
use fracas_sim::{Options, Simulation};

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
pub fn explain_command(args: &ScenarioArgs) -> String {
    shell::line(&[vec!["fracas".to_owned(), "explain".to_owned()], args.words()].concat())
}
