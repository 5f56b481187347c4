//! `fracas gate-serve`: this build's side of a gate.

use crate::io::failure::{Exit, Failure};
use crate::io::fight::Fight;
use crate::io::loading::Location;
use fracas_sim::Simulation;
use fracas_sim::stepping::{self, Fault, Setup};
use std::io::{self, ErrorKind};
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  printf 'open yardstick\\nstep 2\\nstate\\n' | fracas gate-serve";

/// Step and time a scenario on request; `fracas gate` starts this
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn execute(_: Args) -> Result<(), Failure> {
    let start = Instant::now();
    let served = stepping::serve(io::stdin().lock(), io::stdout(), &|| start.elapsed(), open);
    served.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::silent(Exit::ClosedPipe),
        _ => Failure::bad_input(format!("cannot talk to the gate: {error}")),
    })
}

fn open(setup: &Setup) -> Result<Simulation, Fault> {
    let text = |failure: Failure| failure.text().unwrap_or_default().to_owned();
    if let Some(fight) = Fight::recorded(&setup.scenario, &setup.overrides).map_err(text)? {
        return Ok(fight.start(setup.options).map_err(text)?);
    }
    let location = Location::find(&setup.scenario).map_err(text)?;
    Ok(Simulation::new(&location.load(&setup.overrides)?, setup.options)?)
}
