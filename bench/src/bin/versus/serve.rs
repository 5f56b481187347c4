//! A contender's side. It prints its load time, then answers each line that holds a count with
//! that many lines of `ns hits [stage ns...]`, and at the end of input prints its peak memory.

use crate::Outcome;
use crate::contender::Contender;
use fracas_bench::{builtin, clock::timed_step};
use fracas_sim::Simulation;
use std::time::Instant;

/// Plays a tick, and returns its hits followed by any stage times.
type Stepper = Box<dyn FnMut() -> Outcome<Vec<u64>>>;

pub fn serve(contender: &Contender) -> Outcome<()> {
    let began = Instant::now();
    let mut step = if contender.is_peer { peer(contender)? } else { ours(contender)? };
    let load_ns = began.elapsed().as_nanos();
    for _ in 0..contender.skip {
        step()?;
    }
    println!("{load_ns}");
    for line in std::io::stdin().lines() {
        // Printing would wake the parent in mid-turn.
        let mut answer = String::new();
        for _ in 0..line?.parse::<u32>()? {
            let began = Instant::now();
            let figures = step()?;
            answer += &began.elapsed().as_nanos().to_string();
            answer.extend(figures.iter().map(|figure| format!(" {figure}")));
            answer.push('\n');
        }
        print!("{answer}");
    }
    println!("{}", peak_kilobytes().unwrap_or_default());
    Ok(())
}

fn ours(contender: &Contender) -> Outcome<Stepper> {
    let scenario =
        builtin::load(&contender.scenario, contender.scale).map_err(|e| e.to_string())?;
    let mut simulation = Simulation::new(&scenario, contender.options)?;
    Ok(Box::new(move || {
        let before = simulation.work().hits;
        let stages = timed_step(&mut simulation)?;
        Ok([simulation.work().hits - before].into_iter().chain(stages).collect())
    }))
}

#[cfg(feature = "peers")]
fn peer(contender: &Contender) -> Outcome<Stepper> {
    let mut peer = fracas_bench::peers::BevyYardstick::new(contender.scale, 1);
    Ok(Box::new(move || Ok(vec![peer.step()])))
}

#[cfg(not(feature = "peers"))]
fn peer(_: &Contender) -> Outcome<Stepper> {
    Err("the peer needs a build with `--features peers`".into())
}

/// Known on Linux only.
fn peak_kilobytes() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next().map(String::from)
}
