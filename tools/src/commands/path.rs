//! `fracas path`.

use crate::io::failure::Failure;
use crate::io::input;
use crate::io::output::{self, Table, count, plural};
use fracas_sim::nav::{self, Cell, MapError, PathMap, Query};
use std::path::{Path, PathBuf};

/// Room for the largest map, in UTF-16.
const LARGEST_FILE: u64 = 256 << 20;
/// Query files round their lengths.
const TOLERANCE: f64 = 0.01;

const EXAMPLES: &str = "\
Examples:
  fracas path rooms.map rooms.map.scen
  fracas path rooms.map rooms.map.scen --algorithm astar --json";

/// Find the shortest path for each query on a Moving AI map
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Moving AI .map file
    map: PathBuf,
    /// A Moving AI .scen file of queries for that map
    scen: PathBuf,
    /// A* or jump point search; both give the same lengths
    #[arg(long, value_enum, default_value = "jps", ignore_case = true)]
    algorithm: Algorithm,
    /// Print a JSON array of the lengths, with null where there is no path
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Algorithm {
    Astar,
    Jps,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let mut map = read(&args.map, PathMap::parse)?;
    let queries = read(&args.scen, |bytes| map.parse_queries(bytes))?;
    let algorithm = match args.algorithm {
        Algorithm::Astar => nav::Algorithm::AStar,
        Algorithm::Jps => nav::Algorithm::JumpPoint,
    };
    let pending = output::progress("paths", queries.len() as u64).wrap_iter(queries.iter());
    let lengths: Vec<_> = pending.map(|query| map.shortest(query, algorithm)).collect();
    if args.json {
        output::print_json(&lengths)
    } else {
        output::print(describe(&queries, &lengths))
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, MapError>) -> Result<T, Failure> {
    parse(&input::read(path, LARGEST_FILE)?)
        .map_err(|error| Failure::bad_input(format!("`{}`, {error}", path.display())))
}

fn describe(queries: &[Query], lengths: &[Option<f64>]) -> String {
    let cell = |Cell { x, y }| format!("{x}, {y}");
    let mut table = Table::new(["line", "from", "to", "length", "stated", ""]).right([0, 3, 4]);
    let mut matching = 0;
    for (query, length) in queries.iter().zip(lengths) {
        let matches = length.is_some_and(|length| (length - query.optimal).abs() <= TOLERANCE);
        matching += u64::from(matches);
        table.row([
            query.line.to_string(),
            cell(query.from),
            cell(query.to),
            length.map_or("no path".to_owned(), |length| format!("{length:.2}")),
            format!("{:.2}", query.optimal),
            if matches { "" } else { "differs" }.to_owned(),
        ]);
    }
    let all = plural(queries.len() as u64, "stated length");
    format!("{table}\n\nmatched {} of {all}", count(matching))
}
