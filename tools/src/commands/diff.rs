//! `fracas diff`.

use crate::io::divergence::Divergence;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::stored::{self, Stored};
use crate::io::{interrupt, output};
use fracas_sim::{Options, RULES_VERSION, Recording, Simulation, Tick};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  fracas diff mine.snap theirs.snap
  fracas diff mine.rec theirs.rec --json
  fracas diff mine.rec theirs.snap";

/// Find the first tick, unit and field at which two snapshots or recordings differ
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A snapshot or a recording
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let options = EngineArgs::default().options();
    let mut sides = [Side::open(&args.a, options)?, Side::open(&args.b, options)?];
    let [a, b] = sides.each_ref().map(|side| side.simulation.scenario().fingerprint());
    if a != b {
        output::warn("the files are of different scenarios");
    }
    let first = sides[0].simulation.tick().max(sides[1].simulation.tick());
    let last = sides[0].last_tick().min(sides[1].last_tick());
    let divergence = if first > last {
        let [a, b] = sides.each_ref().map(|side| stored::moment(side.last_tick()));
        let message = format!("the files share no tick: the first ends {a}, and the second {b}");
        return Err(Failure::bad_input(message));
    } else {
        let parting =
            (first.0..=last.0).map(Tick).find(|&at| sides[0].hash(at) != sides[1].hash(at));
        parting.map(|at| explain(&mut sides, at)).transpose()?
    };
    if args.json {
        let same = divergence.is_none();
        output::print_json(&json!({ "format": 1, "same": same, "divergence": divergence }))?;
    } else if divergence.is_none() {
        let states = output::plural(u64::from(last.0 - first.0) + 1, "state");
        output::print(format!(
            "the files agree: {states} compared, the last {}",
            stored::moment(last)
        ))?;
    }
    divergence.map_or(Ok(()), |divergence| Err(divergence.failure("the files differ")))
}

fn explain(sides: &mut [Side; 2], at: Tick) -> Result<Divergence, Failure> {
    sides.iter_mut().try_for_each(|side| side.play_to(at))?;
    if let Some(astray) = sides.iter().find(|side| side.hash(at) != Some(side.simulation.hash())) {
        let path = astray.path.display();
        if astray.recording.as_ref().is_some_and(|made| made.rules_version() != RULES_VERSION) {
            return Err(Failure::bad_input(format!("`{path}` was made under older rules")));
        }
        let advice = "to see the unit and the field, compare a snapshot made where it was";
        return Ok(Divergence::told(at, &format!("`{path}` does not replay here; {advice}")));
    }
    let found = Divergence::between(&sides[0].simulation, &sides[1].simulation);
    Ok(found.unwrap_or_else(|| Divergence::told(at, "their hashes differ")))
}

struct Side<'a> {
    path: &'a Path,
    simulation: Simulation,
    recording: Option<Recording>,
}

impl<'a> Side<'a> {
    fn open(path: &'a Path, options: Options) -> Result<Self, Failure> {
        let (simulation, recording) = match stored::read_either(path)? {
            Stored::Snapshot(snapshot) => (Simulation::resume(&snapshot, options), None),
            Stored::Recording(recording) => (recording.start(options), Some(recording)),
        };
        Ok(Self { path, simulation: simulation.map_err(stored::in_file(path))?, recording })
    }

    /// What [`Simulation::tick`] is at its end.
    fn last_tick(&self) -> Tick {
        let end = |recording: &Recording| Tick(recording.first_tick().0 + recording.ticks());
        self.recording.as_ref().map_or(self.simulation.tick(), end)
    }

    /// What the file says the hash is where `next` is the tick to be played.
    fn hash(&self, next: Tick) -> Option<u64> {
        match &self.recording {
            Some(recording) => recording.hash_after(next.0 - recording.first_tick().0),
            None => Some(self.simulation.hash()),
        }
    }

    fn play_to(&mut self, next: Tick) -> Result<(), Failure> {
        let Some(recording) = &self.recording else { return Ok(()) };
        for played in 0..next.0 - recording.first_tick().0 {
            interrupt::check()?;
            self.simulation.feed(recording.players(), &recording.inputs(played));
            self.simulation.step()?;
        }
        Ok(())
    }
}
