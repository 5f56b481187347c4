//! Runs contenders in turn, each in a process of its own, and prints their ratio.

mod child;
mod contender;
mod serve;

use child::{Child, Sample};
use clap::Parser;
use contender::Contender;
use fracas_sim::Stage;
use std::error::Error;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each turn's first ticks find the caches full of another contender's data.
const COLD_TICKS: usize = 2;

/// Runs contenders in turn and prints how many times as long each tick takes as the first's.
///
/// A contender is `ours` or `peer` (the yardstick in bevy_ecs; needs `--features peers`), followed
/// by settings: scenario=NAME, scale=X, threads=N, index=KIND, cell=X, skip=TICKS (played before
/// timing), and build=PATH (another build of this program). Example: `ours ours,threads=2 peer`.
#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    contenders: Vec<String>,
    /// Settings for every contender, such as `scenario=armies,scale=10`.
    #[arg(long, default_value = "")]
    all: String,
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// Timed ticks in each turn.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
    /// Be the one contender, stepping as standard input asks.
    #[arg(long, hide = true)]
    serve: bool,
}

fn main() -> Outcome<()> {
    let arguments = Arguments::parse();
    let parse = |text: &String| Contender::parse(text, &arguments.all);
    let contenders = arguments.contenders.iter().map(parse).collect::<Outcome<Vec<_>>>()?;
    if arguments.serve {
        return serve::serve(&contenders[0]);
    }
    let start = |contender| Child::start(contender, &arguments.all);
    let mut children = contenders.iter().map(start).collect::<Outcome<Vec<_>>>()?;
    let mut turns: Vec<Vec<Vec<Sample>>> = vec![Vec::new(); children.len()];
    let mut order: Vec<usize> = (0..children.len()).collect();
    for _ in 0..arguments.turns {
        fastrand::shuffle(&mut order);
        for &nth in &order {
            let mut samples = children[nth].step(COLD_TICKS + arguments.ticks as usize)?;
            turns[nth].push(samples.split_off(COLD_TICKS));
        }
    }
    for ((contender, child), own) in contenders.iter().zip(children).zip(&turns) {
        report(&contender.text, child, own, &turns[0])?;
    }
    Ok(())
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

fn report(name: &str, child: Child, turns: &[Vec<Sample>], first: &[Vec<Sample>]) -> Outcome<()> {
    let samples = || turns.iter().flatten();
    let tick = |share| quantile(samples().map(|sample| sample.tick_ms), share);
    let typical = |turn: &Vec<Sample>| quantile(turn.iter().map(|sample| sample.tick_ms), 0.5);
    let ratios = || turns.iter().zip(first).map(|(own, first)| typical(own) / typical(first));
    let [low, ratio, high] = [0.25, 0.5, 0.75].map(|share| quantile(ratios(), share));
    let hits = samples().map(|sample| sample.hits).sum::<f64>() / samples().count() as f64;
    println!("{name}: {ratio:.3}x (quartiles {low:.3} to {high:.3})");
    print!("  tick p50 {:.3} ms, p99 {:.3} ms; {hits:.0} hits a tick", tick(0.5), tick(0.99));
    print!("; loaded in {:.0} ms", child.load_ms);
    match child.finish()? {
        Some(megabytes) => println!("; peak {megabytes:.0} MB"),
        None => println!(),
    }
    if samples().all(|sample| !sample.stage_ms.is_empty()) {
        let median = |stage: Stage| quantile(samples().map(|s| s.stage_ms[stage as usize]), 0.5);
        let stages = Stage::ALL.map(|stage| format!("{} {:.3}", stage.name(), median(stage)));
        println!("  {}", stages.join(", "));
    }
    Ok(())
}
