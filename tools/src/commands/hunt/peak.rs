//! A run's tick with the most work, and a file that plays up to it.

use crate::io::failure::{Exit, Failure};
use crate::io::output::hex;
use crate::timing::census::{Cause, effort};
use fracas_sim::{Counts, Error, Options, Scenario, Simulation};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Peak {
    /// The first of those with the most effort, or the one that ran into a limit.
    pub tick: u32,
    pub effort: u64,
    pub counts: Counts,
    /// The limit. Such a tick is unfinished, and has no counts.
    pub stopped: Option<String>,
}

pub struct Reproduction {
    pub text: String,
    pub causes: Vec<Cause>,
    pub hash: Option<String>,
}

impl Peak {
    pub fn of(scenario: &Scenario, options: Options) -> Result<Self, Failure> {
        Ok(Self::play(scenario, options)?.0)
    }

    /// Also the simulation at its end, unless a limit stopped it.
    fn play(scenario: &Scenario, options: Options) -> Result<(Self, Option<Simulation>), Failure> {
        let mut peak = Self::default();
        let played = Simulation::new(scenario, options).and_then(|mut simulation| {
            for tick in 0..scenario.ticks() {
                simulation.step()?;
                let counts = simulation.tick_counts();
                if effort(&counts) > peak.effort {
                    peak = Self { tick, effort: effort(&counts), counts, stopped: None };
                }
            }
            Ok(simulation)
        });
        match played {
            Ok(simulation) => Ok((peak, Some(simulation))),
            Err(Error::Limit(limit)) => {
                let stopped = Some(limit.to_string());
                Ok((Self { tick: limit.tick.0, stopped, ..Self::default() }, None))
            }
            Err(other) => Err(other.into()),
        }
    }

    /// `scenario` ends with this tick. The text is loaded and played before it is believed.
    pub fn reproduce(
        &self,
        scenario: &Scenario,
        options: Options,
    ) -> Result<Reproduction, Failure> {
        let header = "# Written by `fracas hunt`. The last tick has the most work that it found.";
        let text = format!("{header}\n{}", scenario.to_toml());
        let (again, simulation) = Self::play(&Scenario::from_toml(&text)?, options)?;
        if again != *self {
            let message = format!("the written scenario does not reproduce tick {}", self.tick);
            return Err(Failure::new(Exit::Diverged, message));
        }
        Ok(Reproduction {
            text,
            causes: simulation.iter().flat_map(Cause::of_last_tick).collect(),
            hash: simulation.map(|last| hex(last.hash())),
        })
    }
}
