//! One point of a sweep: its cost, and how the fight came out.

use super::plan::Plan;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::fight::Fight;
use crate::io::results::Versioned;
use crate::outcomes::books::Score;
use crate::outcomes::scorer;
use crate::timing::benchmark::{Trial, WarmupArgs};
use crate::timing::cost::Cost;
use crate::timing::machine::Host;
use crate::timing::replays::Replays;
use crate::timing::stats::Summary;
use fracas_sim::Scenario;
use indicatif::ProgressBar;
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
    const FORMAT: u32 = 2;
    const OLDEST_FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    #[serde(flatten)]
    pub trial: Trial,
    pub damage: f64,
    /// The ticks played until no two enemies were left alive. Absent where two still are at the
    /// end, or never were.
    pub ticks_to_clear: Option<u32>,
    /// Format 1 has neither.
    pub cost: Option<Cost>,
    pub score: Option<Score>,
}

impl Point {
    /// `base` has the plan's own `sets` and `ticks`.
    pub fn play(
        plan: &Plan,
        number: usize,
        base: &Scenario,
        replays: u8,
        host: &Host,
    ) -> Result<Self, Failure> {
        let (result, stopped) = match Played::of(plan, number, base, replays) {
            Ok(played) => (Some(played), None),
            Err(failure) => (None, Some(failure.into_limit()?)),
        };
        Ok(Self { number, host: host.clone(), result, stopped })
    }
}

impl Played {
    fn of(plan: &Plan, number: usize, base: &Scenario, replays: u8) -> Result<Self, Failure> {
        let (configuration, seed) = plan.locate(number);
        let configuration = plan.configuration(configuration);
        let engine = EngineArgs {
            threads: configuration.threads,
            index: configuration.index.parse().map_err(Failure::bad_input)?,
            cell_size: configuration.cell_size,
            no_simd: !plan.simd,
        };
        let (scenario, options) = (base.with(&configuration.overrides(seed))?, engine.options());
        let (warmup, hidden) =
            (WarmupArgs { warmup: plan.warmup }.of(scenario.ticks())?, ProgressBar::hidden());
        let fight = Fight::Scenario(scenario.clone());
        let mut replays = Replays::new(&fight, options, replays, warmup);
        while Replays::advance(&mut [&mut replays], &hidden)? {}
        let (score, simulation) = scorer::play(&scenario, options, &hidden)?;
        let dealt = score.dealt();
        Ok(Self {
            trial: Trial::new(&simulation, options.threads, warmup, &replays.run.clock),
            damage: (dealt.damage + dealt.overkill).min(f64::MAX),
            ticks_to_clear: score.ticks_to_clear,
            cost: Some(replays.run.cost()),
            score: Some(score),
        })
    }

    /// Format 1 had one replay, so its times by the clock are the best that it has.
    pub fn cost_ns(&self) -> Summary {
        self.cost.as_ref().map_or(self.trial.tick_ns, |cost| cost.tick_ns)
    }
}
