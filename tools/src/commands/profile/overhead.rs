//! What watching costs. Four copies of one fight take turns, so that the machine's moods fall on
//! all alike: a plain one, a profiled one, a traced one, and a second plain one that shows the noise.

use crate::io::failure::{Exit, Failure};
use crate::io::fight::Fight;
use crate::io::output::{self, Outputs, Table, percent};
use crate::timing::measure::{self, Hook};
use crate::timing::profiler::Profiler;
use crate::timing::stats::Estimate;
use crate::timing::trace::Trace;
use fracas_sim::{Options, Simulation};
use indicatif::ProgressBar;
use serde::Serialize;
use std::time::Instant;

/// Each copy plays this many ticks in its turn, after `COLD_TICKS` that fill the caches again.
const TIMED_TICKS: u32 = 4;
const COLD_TICKS: u32 = 2;
/// Each round has copies of its own, since where one lies in memory shifts all its ticks.
const ROUNDS: usize = 8;

/// Each is the extra time as a fraction of the plain copy's, with one sample a round.
#[derive(Serialize)]
pub struct Overhead {
    format: u32,
    profiling: Estimate,
    tracing: Estimate,
    nothing: Estimate,
}

pub fn measure(fight: &Fight, options: Options) -> Result<Overhead, Failure> {
    let turns = (fight.ticks() / (COLD_TICKS + TIMED_TICKS)).max(1);
    let progress = output::progress(fight.scenario().name(), ROUNDS as u64 * u64::from(turns));
    let rounds = (0..ROUNDS).map(|_| round(fight, options, turns, &progress));
    let rounds = rounds.collect::<Result<Vec<_>, _>>()?;
    let [profiling, tracing, nothing] = [0, 1, 2].map(|copy| {
        Estimate::of(rounds.iter().map(|round| round[copy])).expect("there is a round")
    });
    Ok(Overhead { format: 1, profiling, tracing, nothing })
}

/// The median extra time of the profiled, the traced and the second plain copy.
fn round(
    fight: &Fight,
    options: Options,
    turns: u32,
    progress: &ProgressBar,
) -> Result<[f64; 3], Failure> {
    let start = |census| {
        let mut options = options;
        options.census = census;
        fight.start(options)
    };
    let mut copies = [start(true)?, start(false)?, start(false)?, start(false)?];
    let mut profiler = Profiler::new(options.threads, 3);
    // Never finished, so it leaves nothing behind.
    let draft = Outputs::default().open(&std::env::temp_dir().join("fracas-overhead.json"))?;
    let mut trace = Trace::start(draft, &copies[1], options.threads)?;
    let mut hooks: [Option<&mut dyn Hook>; 4] = [Some(&mut profiler), Some(&mut trace), None, None];

    let mut seconds = Vec::new();
    for turn in 0..turns as usize {
        let mut spent = [0.0; 4];
        for copy in (0..4).map(|nth| (nth + turn) % 4) {
            spent[copy] = take_turn(&mut copies[copy], hooks[copy].as_mut_slice())?;
        }
        seconds.push(spent);
        progress.inc(1);
    }
    if copies.each_ref().map(Simulation::hash).windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(Failure::new(Exit::Diverged, "watching the fight changed its hash"));
    }
    let extra = |copy: usize| seconds.iter().map(move |spent| spent[copy] / spent[3] - 1.0);
    Ok([0, 1, 2].map(|copy| crate::timing::stats::median(extra(copy)).expect("there is a turn")))
}

/// Seconds, with the hooks' work between the ticks.
fn take_turn(simulation: &mut Simulation, hooks: &mut [&mut dyn Hook]) -> Result<f64, Failure> {
    let hidden = ProgressBar::hidden();
    measure::play(simulation, COLD_TICKS, &hidden, hooks)?;
    let began = Instant::now();
    measure::play(simulation, TIMED_TICKS, &hidden, hooks)?;
    Ok(began.elapsed().as_secs_f64())
}

impl Overhead {
    pub fn print(&self, json: bool) -> Result<(), Failure> {
        let mut table = Table::new(["watched by", "extra time"]);
        table.row(["profile", &self.profiling.show(percent)]);
        table.row(["run --trace", &self.tracing.show(percent)]);
        table.row(["nothing", &self.nothing.show(percent)]);
        output::show(json, self, table)
    }
}
