//! The subcommands, one module each.

mod bench;
mod capacity;
mod check;
mod completions;
mod diff;
mod edit;
mod explain;
mod gate;
mod gate_serve;
mod hunt;
mod list;
mod lockstep;
mod merge;
mod new;
mod outcomes;
mod path;
mod profile;
mod replay;
mod run;
mod schema;
mod sweep;
mod test;
mod trial;
mod verify;

use crate::io::failure::Failure;
use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  fracas run                    Play the default scenario and show where the time went
  fracas list                   Show the built-in scenarios
  fracas run fight.toml --json  Play your own, for a script to read

Exit codes:
  0 done, 1 a check failed, 2 bad input or usage, 3 the gate could not decide,
  4 two runs diverged, 5 a limit stopped the run, 130 interrupted";

/// A deterministic stress simulator for crowd combat
#[derive(Parser)]
#[command(name = "fracas", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Run(run::Args),
    Check(check::Args),
    List(list::Args),
    Test(test::Args),
    New(new::Args),
    Edit(edit::Args),
    Path(path::Args),
    Schema(schema::Args),
    Completions(completions::Args),
    Explain(explain::Args),
    Verify(verify::Args),
    Replay(replay::Args),
    Diff(diff::Args),
    Lockstep(lockstep::Args),
    Gate(Box<gate::Args>),
    GateServe(gate_serve::Args),
    Profile(profile::Args),
    Hunt(hunt::Args),
    Outcomes(outcomes::Args),
    Bench(bench::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Capacity(capacity::Args),
    Trial(trial::Args),
}

impl Command {
    pub fn execute(self) -> Result<(), Failure> {
        match self {
            Self::Run(args) => run::execute(args),
            Self::Check(args) => check::execute(args),
            Self::List(args) => list::execute(args),
            Self::Test(args) => test::execute(args),
            Self::New(args) => new::execute(args),
            Self::Edit(args) => edit::execute(args),
            Self::Path(args) => path::execute(args),
            Self::Schema(args) => schema::execute(args),
            Self::Completions(args) => completions::execute(args, Cli::command()),
            Self::Explain(args) => explain::execute(args),
            Self::Verify(args) => verify::execute(args),
            Self::Replay(args) => replay::execute(args),
            Self::Diff(args) => diff::execute(args),
            Self::Lockstep(args) => lockstep::execute(args),
            Self::Gate(args) => gate::execute(*args),
            Self::GateServe(args) => gate_serve::execute(args),
            Self::Profile(args) => profile::execute(args),
            Self::Hunt(args) => hunt::execute(args),
            Self::Outcomes(args) => outcomes::execute(args),
            Self::Bench(args) => bench::execute(args),
            Self::Sweep(args) => sweep::execute(args),
            Self::Merge(args) => merge::execute(args),
            Self::Capacity(args) => capacity::execute(args),
            Self::Trial(args) => trial::execute(args),
        }
    }
}
