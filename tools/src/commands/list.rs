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
struct Entry {
    name: &'static str,
    units: u64,
    ticks: u32,
    description: String,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let entries = fracas_scenarios::names().map(entry).collect::<Result<Vec<_>, _>>()?;
    if args.json {
        return output::print_json(&entries);
    }
    let mut table = Table::new(["name", "units", "ticks", "description"]).right([1, 2]);
    for Entry { name, units, ticks, description } in entries {
        table.row([name, &count(units), &count(ticks.into()), &description]);
    }
    output::print(table)
}

fn entry(name: &'static str) -> Result<Entry, Failure> {
    let scenario = Location::BuiltIn(name).load(&Overrides::default())?;
    let description = scenario.description().to_owned();
    Ok(Entry { name, units: scenario.unit_count(), ticks: scenario.ticks(), description })
}
