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
    /// A Moving AI .map file, or a Tiled .tmx file with a layer of walls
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
    let stated_size = queries.first().map(|query| query.map_size);
    if let Some([width, height]) = stated_size.filter(|&size| size != map.size()) {
        let [own_width, own_height] = map.size();
        output::note(format!(
            "note: the queries are for a {width}x{height} map, so this {own_width}x{own_height} \
             one is scaled to that size"
        ));
    }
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
    let header = ["line", "from", "to", "length", "stated", "mismatch"];
    let (mut table, mut differing) = (Table::new(header).right([0, 3, 4]), Vec::new());
    for (query, &length) in queries.iter().zip(lengths) {
        let mismatch = mismatch(length, query.optimal);
        differing.extend(mismatch.is_some().then_some(query.line));
        table.row([
            query.line.to_string(),
            cell(query.from),
            cell(query.to),
            length.map_or("no path".to_owned(), |length| format!("{length:.2}")),
            format!("{:.2}", query.optimal),
            mismatch.unwrap_or_default(),
        ]);
    }
    let all = plural(queries.len() as u64, "stated length");
    let matching = count((queries.len() - differing.len()) as u64);
    let verdict = differing.first().map_or(String::new(), |line| {
        let differing = count(differing.len() as u64);
        format!(
            "\nMISMATCH in {differing} of them, first on line {line}; are the queries for this map?"
        )
    });
    format!("{table}\n\nmatched {matching} of {all}{verdict}")
}

fn mismatch(length: Option<f64>, stated: f64) -> Option<String> {
    let Some(excess) = length.map(|length| length - stated) else {
        return Some("differs: none found".to_owned());
    };
    let word = if excess > 0.0 { "longer" } else { "shorter" };
    (excess.abs() > TOLERANCE).then(|| format!("differs: {:.2} {word}", excess.abs()))
}
