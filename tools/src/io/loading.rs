//! From the command line to a loaded scenario.

use crate::io::failure::Failure;
use crate::io::{input, output, stored};
use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::io;
use std::path::{Path, PathBuf};

const DEFAULT: &str = "armies";

/// A scenario, and the changes to it.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct ScenarioArgs {
    /// A scenario file, or the name of a built-in scenario [default: armies]
    pub scenario: Option<String>,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct OverrideArgs {
    /// Play this many ticks, not the scenario's own number
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// Roll with this seed, not the scenario's own
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Multiply every crowd by X, and the area with it
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub scale: Option<f64>,
    /// Override one value by its dotted path, as in spawn.0.count=500; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
}

impl OverrideArgs {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.ticks = self.ticks;
        overrides.seed = self.seed;
        overrides.scale = self.scale;
        overrides.sets = self.sets.clone();
        overrides
    }
}

impl ScenarioArgs {
    /// Loads the scenario and prints its warnings.
    pub fn load(&self) -> Result<Scenario, Failure> {
        load(self.scenario.as_deref().unwrap_or(DEFAULT), &self.overrides.overrides())
    }

    /// The words that give another command the same scenario.
    pub fn words(&self) -> Vec<String> {
        let name = self.scenario.as_deref().unwrap_or(DEFAULT);
        let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
        let OverrideArgs { ticks, seed, scale, sets } = &self.overrides;
        let numbers = [
            ("--ticks", ticks.map(|it| it.to_string())),
            ("--seed", seed.map(|it| it.to_string())),
            ("--scale", scale.map(|it| it.to_string())),
        ];
        let sets = sets.iter().map(|set| ("--set", Some(set.clone())));
        let mut words = vec![name];
        for (flag, value) in numbers.into_iter().chain(sets) {
            words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        words
    }

    /// The files on disk that `loaded` was read from, which no output may replace.
    pub fn inputs(&self, loaded: &Scenario) -> Vec<PathBuf> {
        match self.scenario.as_deref().map(Location::find) {
            Some(Ok(Location::File(_))) => loaded.files().map(|(path, _)| path.into()).collect(),
            _ => Vec::new(),
        }
    }
}

/// Loads a path or a built-in name, and prints its warnings, bar those of unused definitions.
pub fn load(path_or_name: &str, overrides: &Overrides) -> Result<Scenario, Failure> {
    let scenario = Location::find(path_or_name)?.load(overrides)?;
    scenario.warnings().iter().filter(|warning| !warning.is_unused()).for_each(output::note);
    Ok(scenario)
}

#[derive(Clone, Copy)]
pub enum Location<'a> {
    File(&'a str),
    BuiltIn(&'static str),
}

impl<'a> Location<'a> {
    /// A file wins over a built-in of the same name; a folder does not.
    pub fn find(path_or_name: &'a str) -> Result<Self, Failure> {
        let path = Path::new(path_or_name);
        let written_as_path = path_or_name.contains(['/', '\\', '.']);
        match built_in(path_or_name) {
            Some(name) if !path.is_file() => Ok(Self::BuiltIn(name)),
            None if !written_as_path && !path.exists() => Err(Failure::bad_input(format!(
                "`{path_or_name}` is neither a file nor a built-in scenario; {}",
                hint(path_or_name)
            ))),
            _ => Ok(Self::File(path_or_name)),
        }
    }

    /// Prints nothing.
    pub fn load(self, overrides: &Overrides) -> Result<Scenario, LoadError> {
        match self {
            Self::File(path) => Scenario::load(path, &Disk, overrides),
            Self::BuiltIn(name) => Scenario::load(&format!("{name}.toml"), &Embedded, overrides),
        }
    }
}

pub fn built_in(name: &str) -> Option<&'static str> {
    fracas_scenarios::names().find(|known| known.eq_ignore_ascii_case(name))
}

/// What to try in place of a name that is not built in.
pub fn hint(name: &str) -> String {
    let name = name.to_lowercase();
    let edits = |known| (strsim::osa_distance(&name, known), known);
    match fracas_scenarios::names().map(edits).min() {
        Some((edits, known)) if edits <= known.len() / 3 + 1 => format!("did you mean `{known}`?"),
        _ => "`fracas list` shows the built-in ones".to_owned(),
    }
}

pub struct Disk;

impl Source for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match stored::advice_for(Path::new(path)) {
            Some(advice) => Err(io::Error::other(advice)),
            None => input::read_bounded(Path::new(path), input::LARGEST_TEXT),
        }
    }
}

pub struct Embedded;

impl Source for Embedded {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "no such file is built in");
        fracas_scenarios::file(path).map(<[u8]>::to_vec).ok_or_else(missing)
    }
}
