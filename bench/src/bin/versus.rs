//! Runs contenders in turn, each in a process of its own, and prints their ratio.

use clap::Parser;
use fracas_bench::race::{self, Child, Contender, Outcome, Sample, Standing};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each turn's first ticks find the caches full of another contender's data.
const COLD_TICKS: usize = 2;

/// Runs contenders in turn and prints how many times as long each tick takes as the first's.
///
/// A contender is `ours` or `peer` (bevy_ecs; needs `--features peers`), followed by settings, as
/// in `ours ours,threads=2 peer`:
///
///   scenario=NAME     a built-in, or the path of a .toml file [default: yardstick]
///   scale=X, set=KEY=VALUE, threads=N, index=KIND, cell=X
///                     as for `fracas run`; `set` may be repeated
///   events=true       keep each tick's events, and read them
///   hash=true         hash the state after each tick, as part of its time
///   allocations=true  count them, in the slower `versus-counting` beside this program
///   skip=TICKS        play these before timing
///   build=PATH        another build of this program
#[derive(Parser)]
#[command(verbatim_doc_comment)]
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
    /// Print a line of JSON for each contender.
    #[arg(long)]
    json: bool,
    /// Be the one contender, stepping as standard input asks.
    #[arg(long, hide = true)]
    serve: bool,
}

fn main() -> ExitCode {
    race::exit_code(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let parse = |text: &String| Contender::parse(text, &arguments.all);
    let contenders = arguments.contenders.iter().map(parse).collect::<Outcome<Vec<_>>>()?;
    if arguments.serve {
        return race::serve(&contenders[0], || None);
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
        let standing = Standing::new(&contender.text, child, own, &turns[0])?;
        match arguments.json {
            true => println!("{}", serde_json::to_string(&standing)?),
            false => println!("{standing}"),
        }
    }
    Ok(())
}
