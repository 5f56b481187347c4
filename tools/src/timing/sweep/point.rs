//! One point of a sweep: its cost, and how the fight came out.

use super::plan::Plan;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::results::Versioned;
use crate::timing::benchmark::{Trial, WarmupArgs};
use crate::timing::census;
use crate::timing::machine::Host;
use crate::timing::measure::{Hook, Sample};
use fracas_sim::{Scenario, Simulation, UnitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    pub number: usize,
    #[serde(flatten)]
    pub host: Host,
    /// Absent where a limit stopped it.
    pub result: Option<Played>,
    pub stopped: Option<String>,
}

impl Versioned for Point {
    const KIND: &'static str = "sweep point";
    const FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    #[serde(flatten)]
    pub trial: Trial,
    pub damage: f64,
    /// The ticks played until no two enemies were left alive. Absent where two still are at the
    /// end, or never were.
    pub ticks_to_clear: Option<u32>,
}

impl Point {
    /// `base` has the plan's own `sets` and `ticks`.
    pub fn play(plan: &Plan, number: usize, base: &Scenario, host: &Host) -> Result<Self, Failure> {
        let (result, stopped) = match Played::of(plan, number, base) {
            Ok(played) => (Some(played), None),
            Err(failure) => (None, Some(failure.into_limit()?)),
        };
        Ok(Self { number, host: host.clone(), result, stopped })
    }
}

impl Played {
    fn of(plan: &Plan, number: usize, base: &Scenario) -> Result<Self, Failure> {
        let (configuration, seed) = plan.locate(number);
        let configuration = plan.configuration(configuration);
        let engine = EngineArgs {
            threads: configuration.threads,
            index: configuration.index.parse().map_err(Failure::bad_input)?,
            cell_size: configuration.cell_size,
            no_simd: !plan.simd,
        };
        let mut options = engine.options();
        options.census = true;
        let mut simulation = Simulation::new(&base.with(&configuration.overrides(seed))?, options)?;
        let mut detector = ClearDetector::new(&simulation);
        let warmup = WarmupArgs { warmup: plan.warmup };
        let trial = Trial::play(&mut simulation, options.threads, warmup, &mut [&mut detector])?;
        Ok(Self {
            trial,
            damage: census::totals(&simulation).damage(),
            ticks_to_clear: detector.cleared,
        })
    }
}

/// Notices when a fight is over. It follows two enemies, and looks for others only when one dies.
struct ClearDetector {
    enemies: Option<[UnitId; 2]>,
    spawned: u64,
    cleared: Option<u32>,
}

impl ClearDetector {
    fn new(simulation: &Simulation) -> Self {
        Self { enemies: two_enemies(simulation), spawned: simulation.spawned(), cleared: None }
    }
}

impl Hook for ClearDetector {
    fn after_tick(&mut self, simulation: &Simulation, _: &Sample) -> Result<(), Failure> {
        let is_alive = |id| simulation.unit(id).is_some_and(|unit| unit.alive);
        let spawned = std::mem::replace(&mut self.spawned, simulation.spawned());
        if self.enemies.map_or(spawned == self.spawned, |pair| pair.into_iter().all(is_alive)) {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.enemies, two_enemies(simulation));
        match (before, self.enemies) {
            (_, Some(_)) => self.cleared = None,
            (Some(_), None) => self.cleared = Some(simulation.tick().0),
            (None, None) => {}
        }
        Ok(())
    }
}

fn two_enemies(simulation: &Simulation) -> Option<[UnitId; 2]> {
    let mut fighters = simulation.units().filter(|unit| unit.alive && unit.faction != "neutral");
    let first = fighters.next()?;
    Some([first.id, fighters.find(|other| other.faction != first.faction)?.id])
}
