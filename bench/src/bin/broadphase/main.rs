//! Races Fracas's index against other libraries: one tick's index update and circle queries.
//!
//! All contenders get the same moving crowd and the same queries in the same order, on one thread.
//! They take turns, so that a noisy machine slows them alike.

mod boxes;
mod contender;
mod points;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use fracas_bench::crowds::{Crowd, Spread};

use crate::contender::{Entrant, Pairs};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The first tick of a turn warms the caches, and is not timed.
const TICKS_PER_TURN: usize = 3;

/// Times an index update plus one circle query for every ten units, in Fracas and in its peers.
#[derive(Parser)]
struct Options {
    /// Units in each crowd.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(100..=10_000_000))]
    units: u32,
    /// Turns that each contender takes.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// Only this crowd.
    #[arg(long, value_parser = Spread::ALL.map(Spread::name))]
    crowd: Option<String>,
    /// Show every setting that was tried, not only each library's best.
    #[arg(long)]
    all_settings: bool,
}

/// Median times in milliseconds.
struct Standing {
    library: &'static str,
    setting: String,
    update: f64,
    total: f64,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let wanted = |spread: &Spread| options.crowd.as_ref().is_none_or(|name| name == spread.name());
    for spread in Spread::ALL.into_iter().filter(wanted) {
        match race(Crowd::new(spread, options.units as usize, 1), options.turns) {
            Ok((standings, pairs)) => {
                println!(
                    "{}: {} units, {pairs} pairs, the same in all",
                    spread.name(),
                    options.units
                );
                print_standings(standings, options.all_settings);
            }
            Err(error) => {
                eprintln!("error: on the {} crowd, {error}", spread.name());
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

/// Returns the standings, ours first, and the number of pairs on the last tick.
fn race(mut crowd: Crowd, turns: u32) -> Result<(Vec<Standing>, usize), String> {
    let mut entrants = vec![contender::ours()];
    entrants.extend(boxes::entrants().into_iter().chain(points::entrants(&crowd)));
    let mut times = vec![Vec::new(); entrants.len()];
    let (mut ours, mut theirs) = (Pairs::default(), Pairs::default());
    for _ in 0..turns {
        let ticks = [(); TICKS_PER_TURN].map(|()| {
            crowd.drift();
            crowd.clone()
        });
        times[0].extend(take_turn(&mut entrants[0], &ticks, &mut ours));
        for (peer, times) in entrants.iter_mut().zip(&mut times).skip(1) {
            times.extend(take_turn(peer, &ticks, &mut theirs));
            if theirs != ours {
                return Err(format!("{} ({}) found other pairs", peer.library, peer.setting));
            }
        }
    }
    let standings = entrants.into_iter().zip(times).map(|(entrant, times)| {
        let [update, total] = [0, 1].map(|part| median(times.iter().map(|it| it[part]).collect()));
        Standing { library: entrant.library, setting: entrant.setting, update, total }
    });
    Ok((standings.collect(), ours.len()))
}

/// Returns the milliseconds of each timed tick's update, and of its whole. Leaves the last tick's
/// pairs, sorted.
fn take_turn(entrant: &mut Entrant, ticks: &[Crowd], pairs: &mut Pairs) -> Vec<[f64; 2]> {
    let mut times = Vec::new();
    for tick in ticks {
        // A fresh copy, since in a tick the positions have just been written.
        let (crowd, queries) = (tick.clone(), tick.queries());
        let start = Instant::now();
        entrant.contender.update(&crowd);
        let updated = start.elapsed();
        entrant.contender.query_all(&crowd, &queries, pairs);
        times.push([updated, start.elapsed()].map(|time| time.as_secs_f64() * 1e3));
    }
    pairs.sort();
    times.split_off(1)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn print_standings(mut standings: Vec<Standing>, all_settings: bool) {
    standings[1..].sort_by(|a, b| a.total.total_cmp(&b.total));
    let (ours, best_peer) = (&standings[0], &standings[1]);
    println!("  {:<13} {:>9} {:>9} {:>7}  setting", "library", "update ms", "total ms", "ratio");
    for (place, Standing { library, setting, update, total }) in standings.iter().enumerate() {
        if all_settings || standings[..place].iter().all(|ahead| ahead.library != *library) {
            let ratio = total / ours.total;
            println!("  {library:<13} {update:>9.3} {total:>9.3} {ratio:>6.1}x  {setting}");
        }
    }
    let lead = best_peer.total / ours.total;
    println!("  fracas is {lead:.1}x as fast as the best peer, {}\n", best_peer.library);
}
