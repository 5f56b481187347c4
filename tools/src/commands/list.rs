//! `fracas list`.

use crate::io::failure::Failure;
use crate::io::loading::Location;
use crate::io::output::{self, Table, count};
use fracas_sim::Overrides;
use serde::Serialize;

/// Show the built-in scenarios
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fracas list\n  fracas list --json")]
pub struct Args {
    /// Print a JSON array in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing {
    name: &'static str,
    units: u64,
    ticks: u32,
    description: String,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let entries = fracas_scenarios::names().map(entry).collect::<Result<Vec<_>, _>>()?;
    let mut table = Table::new(["name", "units", "ticks", "description"]).right([1, 2]);
    for Listing { name, units, ticks, description } in &entries {
        table.row([*name, &count(*units), &count(u64::from(*ticks)), description]);
    }
    output::show(args.json, &entries, table)
}

fn entry(name: &'static str) -> Result<Listing, Failure> {
    let scenario = Location::BuiltIn(name).load(&Overrides::default())?;
    let description = scenario.description().to_owned();
    Ok(Listing { name, units: scenario.unit_count(), ticks: scenario.ticks(), description })
}
