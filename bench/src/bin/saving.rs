//! What keeping a state costs, in ticks of the yardstick on one thread, at three sizes.

use fracas_bench::builtin;
use fracas_sim::{Options, Simulation, Snapshot};
use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T> = Result<T, Box<dyn Error>>;

const SCALES: [f64; 3] = [0.1, 1.0, 10.0];
/// By then the buffs have reached their steady number.
const WARM_TICKS: u32 = 40;
const ROUNDS: usize = 15;
/// For a snapshot and for a restore of 100,000 units.
const MOST_TICKS: f64 = 5.0;
const JOBS: [&str; 6] = ["tick", "snapshot", "restore", "checkpoint", "roll back", "hash"];

fn main() -> Outcome<ExitCode> {
    let mut holds = true;
    println!("{:>9}  {:<10} {:>9} {:>9} {:>6}", "units", "job", "ms", "ns a unit", "ticks");
    for scale in SCALES {
        let scenario = builtin::load("yardstick", scale)?;
        let mut simulation = Simulation::new(&scenario, Options::default())?;
        let (seconds, units) = (medians(&mut simulation)?, simulation.alive() as f64);
        for (job, time) in JOBS.into_iter().zip(seconds) {
            let (ms, ns, ticks) = (time * 1e3, time * 1e9 / units, time / seconds[0]);
            println!("{units:>9}  {job:<10} {ms:>9.2} {ns:>9.1} {ticks:>6.2}");
            holds &= scale != 1.0 || !matches!(job, "snapshot" | "restore") || ticks <= MOST_TICKS;
        }
        let bytes = simulation.snapshot()?.as_bytes().len() as f64 / units;
        println!("{units:>9}  a snapshot takes {bytes:.1} bytes a unit\n");
    }
    let verdict = if holds { "each cost" } else { "do NOT each cost" };
    println!("A snapshot and a restore of 100,000 units {verdict} at most {MOST_TICKS} ticks.");
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The seconds of each of [`JOBS`]. They take turns, so that noise falls on all alike.
fn medians(simulation: &mut Simulation) -> Outcome<[f64; JOBS.len()]> {
    (0..WARM_TICKS).try_for_each(|_| simulation.step())?;
    let mut checkpoint = simulation.checkpoint();
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        // The first ticks after the other jobs find cold caches, which would flatter the ratios.
        (0..2).try_for_each(|_| simulation.step())?;
        let (tick, stepped) = timed(|| simulation.step());
        stepped?;
        let (save, snapshot) = timed(|| simulation.snapshot());
        let bytes = snapshot?.into_bytes();
        let (restore, restored) =
            timed(|| -> Outcome<()> { Ok(simulation.restore(&Snapshot::from_bytes(bytes)?)?) });
        restored?;
        let (keep, ()) = timed(|| simulation.checkpoint_into(&mut checkpoint));
        let (roll_back, rolled) = timed(|| simulation.roll_back(&checkpoint));
        rolled?;
        rounds.push([tick, save, restore, keep, roll_back, timed(|| simulation.hash()).0]);
    }
    Ok(std::array::from_fn(|job| {
        rounds.sort_by(|a, b| a[job].total_cmp(&b[job]));
        rounds[ROUNDS / 2][job]
    }))
}

fn timed<T>(job: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(job());
    (start.elapsed().as_secs_f64(), result)
}
