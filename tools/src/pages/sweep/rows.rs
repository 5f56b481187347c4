//! A sweep as rows of cells, one for each point.

use crate::timing::sweep::point::{Played, Point};
use crate::timing::sweep::summary::Sweep;
use fracas_sim::Stage;

type CsvColumn = (&'static str, fn(&Played) -> String);

const COLUMNS: [CsvColumn; 18] = [
    ("hash", |played| format!("0x{}", played.trial.hash)),
    ("ticks", |played| played.trial.ticks.to_string()),
    ("threads_used", |played| played.trial.threads.to_string()),
    ("index_used", |played| played.trial.index.clone()),
    ("spawned", |played| played.trial.spawned.to_string()),
    ("alive", |played| played.trial.alive.to_string()),
    ("queries", |played| played.trial.work.queries.to_string()),
    ("tested", |played| played.trial.work.tested.to_string()),
    ("candidates", |played| played.trial.work.candidates.to_string()),
    ("hits", |played| played.trial.work.hits.to_string()),
    ("deaths", |played| played.trial.work.deaths.to_string()),
    ("damage", |played| played.damage.to_string()),
    ("ticks_to_clear", |played| played.ticks_to_clear.map_or(String::new(), |at| at.to_string())),
    ("warmup", |played| played.trial.warmup.to_string()),
    ("tick_mean_ns", |played| played.trial.tick_ns.mean.to_string()),
    ("tick_p50_ns", |played| played.trial.tick_ns.p50.to_string()),
    ("tick_p99_ns", |played| played.trial.tick_ns.p99.to_string()),
    ("tick_max_ns", |played| played.trial.tick_ns.max.to_string()),
];

type LateColumn = (&'static str, fn(&Played) -> Option<String>);

/// They come last, so that the others keep their places. A point of format 1 has none of them.
const LATE_COLUMNS: [LateColumn; 8] = [
    ("cost_mean_ns", |played| Some(played.cost.as_ref()?.tick_ns.mean.to_string())),
    ("cost_p50_ns", |played| Some(played.cost.as_ref()?.tick_ns.p50.to_string())),
    ("cost_p99_ns", |played| Some(played.cost.as_ref()?.tick_ns.p99.to_string())),
    ("cost_max_ns", |played| Some(played.cost.as_ref()?.tick_ns.max.to_string())),
    ("noise", |played| Some(played.cost.as_ref()?.noise.to_string())),
    ("winner", |played| played.score.as_ref()?.winner.clone()),
    ("overkill", |played| Some(played.score.as_ref()?.dealt().overkill.to_string())),
    ("healing", |played| Some(played.score.as_ref()?.dealt().healing.to_string())),
];

/// The header comes first.
pub fn rows(sweep: &Sweep) -> impl Iterator<Item = Vec<String>> {
    let mut header = vec!["point".to_owned()];
    header.extend(sweep.plan.configuration(0).settings().into_iter().map(|(axis, _)| axis));
    header.push("seed".to_owned());
    header.extend(COLUMNS.map(|(name, _)| name.to_owned()));
    header.extend(Stage::ALL.map(|stage| format!("{}_mean_ns", stage.name())));
    header.extend(["stopped", "machine", "build"].map(str::to_owned));
    header.extend(LATE_COLUMNS.map(|(name, _)| name.to_owned()));
    std::iter::once(header).chain(sweep.points.iter().map(|point| row(sweep, point)))
}

fn row(sweep: &Sweep, point: &Point) -> Vec<String> {
    let ((configuration, seed), result) = (sweep.plan.locate(point.number), point.result.as_ref());
    let stage_mean =
        |stage: Stage| Some(result?.trial.stage_ns.get(stage.name())?.mean.to_string());
    let mut cells = vec![point.number.to_string()];
    cells.extend(sweep.plan.configuration(configuration).settings().into_iter().map(|set| set.1));
    cells.push(seed.to_string());
    cells.extend(COLUMNS.map(|(_, cell)| result.map(cell).unwrap_or_default()));
    cells.extend(Stage::ALL.map(|stage| stage_mean(stage).unwrap_or_default()));
    cells.push(point.stopped.clone().unwrap_or_default());
    cells.extend([point.host.machine.to_string(), point.host.build.to_string()]);
    cells.extend(LATE_COLUMNS.map(|(_, cell)| result.and_then(cell).unwrap_or_default()));
    cells
}
