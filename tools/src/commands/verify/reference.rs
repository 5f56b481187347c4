//! Holding one way of playing to the plain one, tick by tick.

use crate::io::controls::Controls;
use crate::io::divergence::Divergence;
use crate::io::failure::{Exit, Failure};
use crate::io::interrupt;
use fracas_sim::{Options, Scenario, Simulation, Tick, Work};
use indicatif::ProgressBar;

/// Done to a simulation before each tick.
pub type BeforeTick = fn(&mut Simulation, Options) -> Result<(), Failure>;

pub struct Mode {
    pub name: String,
    pub options: Options,
    pub before_tick: BeforeTick,
    /// Why it is not run.
    pub skipped: Option<&'static str>,
}

/// The run with the default options.
pub struct Reference<'a> {
    scenario: &'a Scenario,
    controls: &'a Controls,
    /// Before the first tick, then after each.
    marks: Vec<(u64, Work)>,
    pub cell_size: Option<f32>,
    pub most_alive: u64,
}

fn mark(simulation: &Simulation) -> (u64, Work) {
    let mut work = simulation.work();
    // The one count that an index may change.
    work.tested = 0;
    (simulation.hash(), work)
}

fn step(simulation: &mut Simulation, controls: &Controls) -> Result<(), Failure> {
    interrupt::check()?;
    controls.feed(simulation);
    Ok(simulation.step()?)
}

impl<'a> Reference<'a> {
    pub fn play(
        scenario: &'a Scenario,
        controls: &'a Controls,
        progress: &ProgressBar,
    ) -> Result<Self, Failure> {
        let mut simulation = Simulation::new(scenario, Options::default())?;
        let (mut marks, mut most_alive) = (vec![mark(&simulation)], 0);
        for _ in 0..scenario.ticks() {
            most_alive = most_alive.max(simulation.alive());
            step(&mut simulation, controls)?;
            marks.push(mark(&simulation));
            progress.inc(1);
        }
        Ok(Self { scenario, controls, marks, cell_size: simulation.index().1, most_alive })
    }

    pub fn last_hash(&self) -> u64 {
        self.marks[self.marks.len() - 1].0
    }

    pub fn try_out(
        &self,
        mode: &Mode,
        progress: &ProgressBar,
    ) -> Result<Option<Divergence>, Failure> {
        let mut simulation = Simulation::new(self.scenario, mode.options)?;
        for (next, expected) in (0..).map(Tick).zip(&self.marks) {
            if next > Tick(0) {
                let prepared = (mode.before_tick)(&mut simulation, mode.options);
                match prepared.and_then(|()| step(&mut simulation, self.controls)) {
                    Err(failure) if failure.exit == Exit::Interrupted => return Err(failure),
                    Err(failure) => {
                        let what = format!("it alone fails: {}", failure.text().unwrap_or(""));
                        return Ok(Some(Divergence::told(next, &what)));
                    }
                    Ok(()) => progress.inc(1),
                }
            }
            if mark(&simulation) != *expected {
                return self.explain(&simulation).map(Some);
            }
        }
        Ok(None)
    }

    /// Plays the reference again up to where `other` stands, since only its hashes were kept.
    fn explain(&self, other: &Simulation) -> Result<Divergence, Failure> {
        let mut simulation = Simulation::new(self.scenario, Options::default())?;
        while simulation.tick() < other.tick() {
            step(&mut simulation, self.controls)?;
        }
        let (first, again) = (self.marks[other.tick().0 as usize], mark(&simulation));
        let what = match first == again {
            true => format!("the counts differ: {}", differing(first.1, mark(other).1)),
            false => "the run on one thread does not repeat itself".to_owned(),
        };
        let found = Divergence::between(&simulation, other);
        Ok(found.unwrap_or_else(|| Divergence::told(other.tick(), &what)))
    }
}

fn differing(one: Work, other: Work) -> String {
    let [one, other] = [one, other].map(|work| serde_json::json!(work));
    let counts =
        one.as_object().into_iter().flatten().filter(|(name, count)| other[name] != **count);
    let told = counts.map(|(name, count)| format!("{name} {count} against {}", other[name]));
    Vec::from_iter(told).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use fracas_sim::{Snapshot, UnitId};

    const STILL_LIFE: &str = r#"
        format = 1
        ticks = 9
        units.vase = {}
        units.urn = { attributes = { max_health = 123.456 } }
        spawn = [{ unit = "vase", faction = "a" }, { name = "urn", unit = "urn", faction = "a" }]
    "#;

    /// Flips the lowest bit of the urn's health before tick 5.
    fn plant(simulation: &mut Simulation, _: Options) -> Result<(), Failure> {
        if simulation.tick() == Tick(5) {
            let mut file = simulation.snapshot()?.into_bytes();
            file.truncate(file.len() - 8);
            let at = file.windows(8).position(|bytes| bytes == 123.456f64.to_le_bytes()).unwrap();
            file[at] ^= 1;
            file.extend(xxhash_rust::xxh3::xxh3_64(&file).to_le_bytes());
            simulation.restore(&Snapshot::from_bytes(file).unwrap())?;
        }
        Ok(())
    }

    #[test]
    fn a_planted_bit_is_found_by_tick_unit_and_field() {
        let (scenario, bar) = (Scenario::from_toml(STILL_LIFE).unwrap(), ProgressBar::hidden());
        let controls = Controls::seeded(&scenario, 0);
        let reference = Reference::play(&scenario, &controls, &bar).unwrap();
        let options = Options::default();
        let planted = Mode { name: String::new(), options, before_tick: plant, skipped: None };
        let divergence = reference.try_out(&planted, &bar).unwrap().unwrap();
        assert_eq!(divergence.failure("").exit, Exit::Diverged);
        assert_eq!((divergence.tick, divergence.name.as_deref()), (Some(5), Some("urn")));
        let difference = divergence.difference.unwrap();
        assert_eq!((difference.unit, difference.field), (Some(UnitId(1)), "health"));
    }
}
