//! How the time to load a scenario and start it grows with the file, for each kind of content.

use fracas_sim::{Options, Scenario, Simulation};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [usize; 2] = [6_000, 60_000];
const ROUNDS: usize = 5;
/// Linear growth gives 10, and a little more as the caches overflow. Quadratic growth gives 100.
const MOST_GROWTH: f64 = 20.0;

const BASE: &str = "format = 1
units.base = {}
buffs.base = {}
attacks.base.boxes = [{ circle = 1 }]
[[spawn]]
name = 'hero'
unit = 'base'
faction = 'red'
";

/// Each is repeated, with its number for `N` and that of the next for `M`.
const CONTENT: [(&str, &str); 11] = [
    ("script entries", "[[script]]\ntick = N\nunit = 'hero'\ndo = [{ launch = 'base' }]"),
    ("named spawns", "[[spawn]]\nname = 'sN'\nunit = 'base'\nfaction = 'fN'\nat = [N, 0]"),
    ("expectations", "[[expect]]\nunit = 'hero'\nhealth = N"),
    ("units", "[units.uN]\nbrain = 'chase'\nradius = N\nbuffs = ['base']"),
    (
        "actions",
        "[actions.aN]\nframes = 9\nnext = 'aM'\nwindows = [{ frames = [0, 1], cancel = ['cN'] }]",
    ),
    (
        "attacks in one cycle",
        "[attacks.aN]\nboxes = [{ circle = 1 }]\non_hit = [{ launch = 'aM' }]",
    ),
    (
        "buffs",
        "[buffs.bN]\ngroup = 'gN'\nimmune = ['gM']\nmodifiers = [{ attribute = 'armor', flat = N }]",
    ),
    (
        "triggers that feed each other",
        "[triggers.tN]\non = 'damaged'\nchain = 3\ndo = [{ damage = 1 }]\n[buffs.bN]\ntriggers = ['tN']",
    ),
    (
        "items and affixes",
        "[affixes.aN]\n[items.iN]\naffixes = ['aN']\n[units.uN]\nequipment = ['iN']",
    ),
    (
        "brains",
        "[brains.bN]\ntree = { sequence = [{ wait = 3 }, 'stop'] }\n[units.uN]\nbrain = 'bN'",
    ),
    (MISSPELLED, "[buffs.bN]\nimmune = ['dN']"),
];
const MISSPELLED: &str = "misspelled names";

fn main() -> ExitCode {
    let [few, many] = SIZES;
    println!("{:<30} {few:>9} {many:>9} {:>7}", "ms to load and start", "growth");
    let mut holds = true;
    for (name, entry) in CONTENT {
        let [few, many] = SIZES.map(|count| seconds(&text(entry, count), name != MISSPELLED));
        println!("{name:<30} {:>9.1} {:>9.1} {:>7.1}", few * 1e3, many * 1e3, many / few);
        holds &= many / few <= MOST_GROWTH;
    }
    let verdict = if holds { "takes" } else { "does NOT take" };
    println!("Ten times the content {verdict} at most {MOST_GROWTH} times as long.");
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn text(entry: &str, count: usize) -> String {
    let numbered = |nth: usize| {
        entry.replace('N', &nth.to_string()).replace('M', &((nth + 1) % count).to_string()) + "\n"
    };
    BASE.to_owned() + &(0..count).map(numbered).collect::<String>()
}

/// The quickest of several rounds.
fn seconds(text: &str, is_sound: bool) -> f64 {
    let round = |_| {
        let start = Instant::now();
        match Scenario::from_toml(text) {
            Ok(scenario) => {
                assert!(is_sound, "a faulty scenario loads");
                black_box(Simulation::new(&scenario, Options::default()).expect("it starts"));
            }
            Err(error) => assert!(!is_sound, "{error}"),
        }
        start.elapsed().as_secs_f64()
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}
