//! A contender's process, from the inside.

use super::messages::{Ending, Sample};
use super::{Contender, Outcome};
use crate::{builtin, clock::timed_step};
use fracas_sim::Simulation;
use serde::Serialize;
use std::hint::black_box;
use std::time::Instant;

/// Plays ticks as standard input asks. `allocations` gives the process's count so far, where its
/// allocator keeps one.
pub fn serve(contender: &Contender, allocations: fn() -> Option<usize>) -> Outcome<()> {
    let began = Instant::now();
    let mut player = if contender.is_peer { peer(contender)? } else { ours(contender)? };
    let load_ms = milliseconds_since(began);
    for _ in 0..contender.skip {
        player.step()?;
    }
    say(&load_ms)?;
    for line in std::io::stdin().lines() {
        let measured = |_| {
            let (before, began) = (allocations(), Instant::now());
            let sample = player.step()?;
            let tick_ms = milliseconds_since(began);
            let allocations = allocations().zip(before).map(|(after, before)| after - before);
            Ok(Sample { tick_ms, allocations, ..sample })
        };
        // One answer for the turn: an earlier one would wake the parent in the middle of it.
        say(&(0..line?.parse::<u32>()?).map(measured).collect::<Outcome<Vec<_>>>()?)?;
    }
    // The peak comes first, since hashing takes memory.
    let peak_mb = peak_megabytes();
    say(&Ending { peak_mb, hash: player.hash().map(|hash| format!("{hash:016x}")) })
}

fn say(message: &impl Serialize) -> Outcome<()> {
    println!("{}", serde_json::to_string(message)?);
    Ok(())
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

trait Player {
    /// Plays a tick, and fills in what only it can know.
    fn step(&mut self) -> Outcome<Sample>;

    fn hash(&self) -> Option<u64> {
        None
    }
}

struct Ours {
    simulation: Simulation,
    hashes_each_tick: bool,
}

impl Player for Ours {
    fn step(&mut self) -> Outcome<Sample> {
        let simulation = &mut self.simulation;
        let before = simulation.work().hits;
        let stage_ms = Some(timed_step(simulation)?.map(|ns| ns as f64 / 1e6));
        for event in simulation.events() {
            black_box(event);
        }
        let hash_ms = self.hashes_each_tick.then(|| {
            let began = Instant::now();
            black_box(simulation.hash());
            milliseconds_since(began)
        });
        Ok(Sample { hits: simulation.work().hits - before, stage_ms, hash_ms, ..Sample::default() })
    }

    fn hash(&self) -> Option<u64> {
        Some(self.simulation.hash())
    }
}

fn ours(contender: &Contender) -> Outcome<Box<dyn Player>> {
    let scenario = builtin::load_with(&contender.scenario, &contender.overrides)?;
    let simulation = Simulation::new(&scenario, contender.options)?;
    Ok(Box::new(Ours { simulation, hashes_each_tick: contender.hashes_each_tick }))
}

#[cfg(feature = "peers")]
impl Player for crate::peers::bevy::Peer {
    fn step(&mut self) -> Outcome<Sample> {
        Ok(Sample { hits: self.step(), ..Sample::default() })
    }
}

#[cfg(feature = "peers")]
fn peer(contender: &Contender) -> Outcome<Box<dyn Player>> {
    let scale = contender.overrides.scale.unwrap_or(1.0);
    let peer = crate::peers::bevy::Peer::new(&contender.scenario, scale, 1);
    Ok(Box::new(peer.ok_or("the peer plays only `yardstick` and `gauntlet`")?))
}

#[cfg(not(feature = "peers"))]
fn peer(_: &Contender) -> Outcome<Box<dyn Player>> {
    Err("the peer needs a build with `--features peers`".into())
}

/// Known on Linux only.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
