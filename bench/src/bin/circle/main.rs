//! RVO2's circle, in Fracas and in dodgy_2d: agents stand on a circle, each bound for the far side.

mod orca;
mod ours;

use clap::Parser;
use cpu_time::ThreadTime;
use fracas_bench::race::{self, Outcome};
use glam::Vec2;
use serde::Serialize;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RADIUS: f32 = 1.5;
const SPEED: f32 = 2.0;
const TICK_RATE: u32 = 4;
/// The circle's radius for each agent: 200 for 250.
const ROOM: f32 = 0.8;
/// The ticks of a turn. Arrivals and overlaps are looked at between turns, outside the timing.
const TURN: u32 = 20;

/// Plays the circle in both, in turns on one thread, until all have arrived. An agent has arrived
/// within its radius of its goal.
#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u16).range(3..))]
    agents: u16,
    /// Give up after this multiple of the time that one agent alone would take.
    #[arg(long, default_value_t = 3.0)]
    patience: f32,
    /// Print a line of JSON for each.
    #[arg(long)]
    json: bool,
}

trait Crowd {
    fn step(&mut self) -> Outcome<()>;
    fn positions(&self) -> Vec<Vec2>;
}

#[derive(Default, Serialize)]
struct Standing {
    contender: &'static str,
    /// Its tick over ours: the median over the turns that both played.
    ratio: f64,
    quartiles: [f64; 2],
    /// The mean, in the thread's own time.
    tick_ms: f64,
    /// The seconds by which half, 95% and all had arrived.
    arrivals: [Option<f32>; 3],
    /// In radii.
    deepest_overlap: f32,
    #[serde(skip)]
    turns_ms: Vec<f64>,
}

impl Standing {
    fn play_turn(&mut self, crowd: &mut dyn Crowd, goals: &[Vec2]) -> Outcome<()> {
        let began = ThreadTime::now();
        (0..TURN).try_for_each(|_| crowd.step())?;
        self.turns_ms.push(began.elapsed().as_secs_f64() * 1e3);
        let positions = crowd.positions();
        let arrived =
            positions.iter().zip(goals).filter(|(at, goal)| at.distance(**goal) <= RADIUS);
        let percent = arrived.count() * 100 / goals.len();
        let seconds = (self.turns_ms.len() as u32 * TURN / TICK_RATE) as f32;
        for (time, needed) in self.arrivals.iter_mut().zip([50, 95, 100]) {
            *time = time.or((percent >= needed).then_some(seconds));
        }
        self.deepest_overlap = self.deepest_overlap.max(deepest_overlap(positions));
        Ok(())
    }

    fn sum_up(&mut self, ours_ms: &[f64]) {
        let mut ratios: Vec<_> = self.turns_ms.iter().zip(ours_ms).map(|(a, b)| a / b).collect();
        ratios.sort_by(f64::total_cmp);
        let quartile = |nth: usize| ratios[ratios.len() * nth / 4];
        (self.ratio, self.quartiles) = (quartile(2), [quartile(1), quartile(3)]);
        let ticks = self.turns_ms.len() as f64 * f64::from(TURN);
        self.tick_ms = self.turns_ms.iter().sum::<f64>() / ticks;
    }
}

fn deepest_overlap(mut positions: Vec<Vec2>) -> f32 {
    positions.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    let overlaps = positions.iter().enumerate().flat_map(|(nth, one)| {
        let near = positions[nth + 1..].iter().take_while(|other| other.x - one.x < 2.0 * RADIUS);
        near.map(|other| 2.0 - other.distance(*one) / RADIUS)
    });
    overlaps.fold(0.0, f32::max)
}

fn main() -> ExitCode {
    race::exit_code(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let count = f32::from(arguments.agents);
    let goal =
        |nth| Vec2::from_angle(f32::from(nth) / count * std::f32::consts::TAU) * ROOM * count;
    let goals: Vec<Vec2> = (0..arguments.agents).map(goal).collect();
    let alone = 2.0 * ROOM * count / SPEED;
    let turns = (arguments.patience * alone * TICK_RATE as f32) as u32 / TURN;
    let mut crowds: [Box<dyn Crowd>; 2] =
        [Box::new(ours::start(&goals)?), Box::new(orca::Orca::new(&goals))];
    let mut standings =
        ["ours", "dodgy_2d"].map(|contender| Standing { contender, ..Standing::default() });
    for _ in 0..turns.max(1) {
        for (crowd, standing) in crowds.iter_mut().zip(&mut standings) {
            if standing.arrivals[2].is_none() {
                standing.play_turn(crowd.as_mut(), &goals)?;
            }
        }
    }
    let ours_ms = standings[0].turns_ms.clone();
    for mut standing in standings {
        standing.sum_up(&ours_ms);
        if arguments.json {
            println!("{}", serde_json::to_string(&standing)?);
            continue;
        }
        let Standing { contender, ratio, quartiles: [low, high], tick_ms, .. } = standing;
        let [half, most, all] =
            standing.arrivals.map(|time| time.map_or("never".into(), |time| format!("{time} s")));
        println!(
            "{contender}: {ratio:.2}x (quartiles {low:.2} to {high:.2}), tick {tick_ms:.3} ms"
        );
        println!("  half arrive: {half}; 95%: {most}; all: {all}; one alone: {alone} s");
        println!("  deepest overlap {:.2} radii", standing.deepest_overlap);
    }
    Ok(())
}
