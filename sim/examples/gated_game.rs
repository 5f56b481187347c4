//! A game with a stage of its own around a simulation, ready for `fracas gate`.
//!
//!     cargo build --release -p fracas-sim --example gated_game
//!     fracas gate --calibrate --head target/release/examples/gated_game brawl

use fracas_sim::stepping::{self, Fault, Setup, Steppable, Stopwatch};
use fracas_sim::{Scenario, Simulation};
use std::io;
use std::time::Instant;

const BRAWL: &str = r#"
format = 1
ticks = 120
spawn = [
  { unit = "brawler", faction = "red", count = 1000, area = [80, 80], frame = "random" },
  { unit = "brawler", faction = "blue", count = 1000, area = [80, 80], frame = "random" },
]
units.brawler = { idle = "swing" }
actions.swing = { frames = 20, windows = [{ frames = [0, 0], attack = "punch" }] }
attacks.punch = { boxes = [{ circle = 2 }], on_hit = [{ damage = 5 }] }
"#;

struct Game {
    combat: Simulation,
    /// Grows for as long as units are hurt.
    score: u64,
}

impl Game {
    fn open(setup: &Setup) -> Result<Self, Fault> {
        if setup.scenario != "brawl" {
            return Err(format!("no level is called `{}`; try `brawl`", setup.scenario).into());
        }
        let scenario = Scenario::from_toml(BRAWL)?.with(&setup.overrides)?;
        Ok(Self { combat: Simulation::new(&scenario, setup.options)?, score: 0 })
    }

    fn keep_score(&mut self) {
        self.score += self.combat.units().filter(|unit| unit.health < 50.0).count() as u64;
    }
}

impl Steppable for Game {
    fn ticks(&self) -> u32 {
        self.combat.ticks()
    }

    fn play_tick(&mut self, stopwatch: &Stopwatch) -> Result<(), Fault> {
        self.combat.play_tick(stopwatch)?;
        stopwatch.time("score", || self.keep_score());
        Ok(())
    }

    fn state_hash(&self) -> u64 {
        self.combat.hash() ^ self.score
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        self.combat.counts()
    }
}

fn main() -> Result<(), Fault> {
    if std::env::args().nth(1).as_deref() != Some(stepping::ARGUMENT) {
        return Err("this example is meant to be started by `fracas gate`".into());
    }
    let start = Instant::now();
    Ok(stepping::serve(io::stdin().lock(), io::stdout().lock(), &|| start.elapsed(), Game::open)?)
}
