//! What a run came to, as JSON and as a table.

use crate::io::duration;
use crate::io::output::{self, Table, count, hex};
use crate::timing::measure::Measurement;
use crate::timing::stats::Summary;
use fracas_sim::{Simulation, Stage, Work};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, Serialize)]
pub struct RunDocument {
    pub format: u32,
    pub scenario: String,
    pub seed: u64,
    /// Since tick 0, as `work` is; the timings cover the measured ticks.
    pub ticks: u32,
    pub threads: usize,
    pub index: String,
    pub cell_size: Option<f32>,
    pub hash: String,
    pub units: Units,
    pub work: Work,
    pub tick_ns: Summary,
    /// By `stage as usize`.
    #[serde(serialize_with = "by_stage_name")]
    pub stages: [StageTime; Stage::ALL.len()],
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Units {
    pub spawned: u64,
    pub alive: u64,
    pub mean_alive: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct StageTime {
    pub mean_ns: u64,
    pub p99_ns: u64,
}

fn by_stage_name<S: Serializer>(times: &[StageTime], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Stage::ALL.map(Stage::name).into_iter().zip(times))
}

impl RunDocument {
    pub fn new(simulation: &Simulation, threads: usize, measurement: &Measurement) -> Self {
        let (scenario, work, ticks) =
            (simulation.scenario(), simulation.work(), simulation.tick().0);
        let (index, cell_size) = simulation.index();
        let mean_alive = work.unit_ticks as f64 / f64::from(ticks.max(1));
        Self {
            format: 1,
            scenario: scenario.name().to_owned(),
            seed: scenario.seed(),
            ticks,
            threads,
            index: index.to_string(),
            cell_size,
            hash: hex(simulation.hash()),
            units: Units { spawned: simulation.spawned(), alive: simulation.alive(), mean_alive },
            work,
            tick_ns: measurement.times.tick_ns(),
            stages: Stage::ALL.map(|stage| {
                let Summary { mean, p99, .. } = measurement.times.stage_ns(stage);
                StageTime { mean_ns: mean, p99_ns: p99 }
            }),
        }
    }

    pub fn text(&self) -> String {
        format!("{}\n\n{}", self.overview(), self.stage_table())
    }

    fn overview(&self) -> Table {
        let Units { alive, spawned, .. } = self.units;
        let Summary { p50, p99, max, .. } = self.tick_ns;
        let [p50, p99, max] = [p50, p99, max].map(duration::format);
        let ticks = output::plural(self.ticks.into(), "tick");
        let cells = self.cell_size.map_or(String::new(), |size| format!(", cell size {size:.2}"));
        let hits = match self.work.hits as f64 / f64::from(self.ticks.max(1)) {
            few if few < 100.0 => format!("{few:.2}"),
            many => count(many.round() as u64),
        };
        let mut table = Table::plain();
        table.row(["scenario", &format!("{}, seed {}, {ticks}", self.scenario, self.seed)]);
        table.row(["threads", &self.threads.to_string()]);
        table.row(["index", &format!("{}{cells}", self.index)]);
        table.row(["units alive", &format!("{} of {}", count(alive), count(spawned))]);
        table.row(["hits a tick", &hits]);
        table.row(["tick", &format!("p50 {p50}, p99 {p99}, max {max}")]);
        table.row(["hash", &self.hash]);
        table
    }

    fn stage_table(&self) -> Table {
        let mut table = Table::new(["stage", "mean", "p99", "share", ""]).right(1..4);
        for (stage, time) in Stage::ALL.into_iter().zip(self.stages) {
            let share = time.mean_ns as f64 / self.tick_ns.mean.max(1) as f64;
            table.row([
                stage.name().to_owned(),
                duration::format(time.mean_ns),
                duration::format(time.p99_ns),
                output::percent(share),
                "#".repeat((40.0 * share).round() as usize),
            ]);
        }
        table
    }
}
