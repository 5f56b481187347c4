//! `fracas replay`.

use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, hex};
use crate::io::stored;
use crate::timing::clock::Sample;
use crate::timing::measure::{self, Hook, Measurement};
use crate::timing::run::RunDocument;
use fracas_sim::{RULES_VERSION, Recording, Simulation};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas run duel --record duel.rec
  fracas replay duel.rec
  fracas replay duel.rec --threads 1 --index rtree --json";

/// Play a recording again, and check the hash after every tick
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file from `fracas run --record`, or from a game
    file: PathBuf,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let recording = stored::read_recording(&args.file)?;
    let options = args.engine.options();
    let mut simulation = recording.start(options).map_err(stored::in_file(&args.file))?;
    let mut playback = Playback(&recording);
    playback.check(&simulation)?;
    let progress = output::progress(recording.scenario().name(), recording.ticks().into());
    let mut measurement = Measurement::default();
    let hooks: &mut [&mut dyn Hook] = &mut [&mut playback, &mut measurement];
    let played = measure::play(&mut simulation, recording.ticks(), &progress, hooks);
    drop(progress);
    played.map_err(|failure| match failure.exit {
        Exit::Limit => playback.parted(format!(
            "at tick {}: a limit stops it, and did not stop the recording",
            simulation.tick()
        )),
        _ => failure,
    })?;
    let document = RunDocument::new(&simulation, options.threads, &measurement);
    output::show(args.json, &document, document.text())
}

struct Playback<'a>(&'a Recording);

impl Playback<'_> {
    fn played(&self, simulation: &Simulation) -> u32 {
        simulation.tick().0 - self.0.first_tick().0
    }

    fn check(&self, simulation: &Simulation) -> Result<(), Failure> {
        let hash = simulation.hash();
        match self.0.hash_after(self.played(simulation)).filter(|&recorded| recorded != hash) {
            None => Ok(()),
            Some(recorded) => Err(self.parted(format!(
                "{}: its hash is {}, and the recorded one {}",
                stored::moment(simulation.tick()),
                hex(hash),
                hex(recorded)
            ))),
        }
    }

    fn parted(&self, how: String) -> Failure {
        match self.0.rules_version() {
            RULES_VERSION => Failure::new(Exit::Diverged, format!("the replay diverges {how}")),
            older => Failure::bad_input(format!(
                "the recording was made under rules version {older}, and this Fracas plays version \
                 {RULES_VERSION}; they part {how}"
            )),
        }
    }
}

impl Hook for Playback<'_> {
    fn before_tick(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        simulation.feed(self.0.players(), &self.0.inputs(self.played(simulation)));
        Ok(())
    }

    fn after_tick(&mut self, simulation: &Simulation, _: &Sample) -> Result<(), Failure> {
        self.check(simulation)
    }
}
