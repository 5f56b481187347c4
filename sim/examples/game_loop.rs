//! Fracas inside a game loop: fixed ticks under frames of any length, inputs in, and events out to a
//! presentation layer that cannot write back.
//!
//!     cargo run -p fracas-sim --example game_loop

use fracas_sim::{Event, EventKind, Input, Key, Options, Players, Scenario, Simulation, UnitId};
use std::error::Error;
use std::time::{Duration, Instant};

const SCENARIO: &str = r#"
format = 1
ticks = "3s"
spawn = [
  { name = "hero", unit = "knight", faction = "red" },
  { unit = "slime", faction = "blue", count = 6, at = [8, 0], area = [10, 2] },
]
units.knight = { actions = ["slash"], attributes = { move_speed = 4, crit_chance = 0.25 } }
units.slime = { attributes = { max_health = 50 } }
attacks.slash = { boxes = [{ sector = 2.5, angle = 140 }], on_hit = [{ damage = 30 }] }

[actions.slash]
frames = 12
commands = [{ keys = ["attack"], within = 6 }]
windows = [{ frames = [3, 5], attack = "slash" }]
"#;

/// After a long pause the game slows down, and does not race to catch up.
const MOST_TICKS_A_FRAME: u32 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let scenario = Scenario::from_toml(SCENARIO)?;
    let players = Players::new(&scenario, ["hero"])?;
    let attack = scenario.key("attack").ok_or("no action uses the key `attack`")?;
    let mut options = Options::default();
    options.events = true;
    let mut simulation = Simulation::new(&scenario, options)?;
    let hero = simulation.id_of("hero").ok_or("the hero has not spawned")?;

    let tick_time = Duration::from_secs(1) / scenario.tick_rate();
    let (mut screen, mut owed, mut last_frame) =
        (Screen::default(), Duration::ZERO, Instant::now());
    while simulation.tick().0 < scenario.ticks() {
        let frame_time = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        owed = (owed + frame_time).min(tick_time * MOST_TICKS_A_FRAME);
        while owed >= tick_time && simulation.tick().0 < scenario.ticks() {
            owed -= tick_time;
            simulation.feed(&players, &[read_gamepad(simulation.tick().0, attack)]);
            simulation.step()?;
            simulation.events().for_each(|event| screen.show(&event));
        }
        screen.draw(&simulation, hero);
        // Stands for waiting on the display.
        std::thread::sleep(Duration::from_millis(25));
    }
    println!("hash {:016x}, whatever the frames took", simulation.hash());
    Ok(())
}

/// Stands for a device: it walks east, and taps the button four times a second.
fn read_gamepad(tick: u32, attack: Key) -> Input {
    let stick = Input::default().walking([1.0, 0.0]);
    if tick % 15 < 3 { stick.holding(attack) } else { stick }
}

/// The presentation layer. It has state of its own, and only reads the simulation's.
#[derive(Default)]
struct Screen {
    popups: Vec<String>,
}

impl Screen {
    fn show(&mut self, event: &Event) {
        match event.kind {
            EventKind::Damage { target, amount, .. } => {
                self.popups.push(format!("-{amount} over unit {target}"));
            }
            EventKind::Death { target, .. } => self.popups.push(format!("unit {target} bursts")),
            _ => {}
        }
    }

    fn draw(&mut self, simulation: &Simulation, hero: UnitId) {
        let Some(hero) = simulation.unit(hero) else { return };
        for popup in self.popups.drain(..) {
            println!("hero at x = {:5.2}: {popup}", hero.position[0]);
        }
    }
}
