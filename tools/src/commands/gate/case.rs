//! What is played, by which program, with which options.

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::OverrideArgs;
use fracas_sim::IndexKind;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Program {
    /// `base` or `head`.
    role: &'static str,
    pub path: PathBuf,
    /// For any one answer.
    pub timeout: Duration,
}

impl Program {
    /// A bare name is a file in the working folder if there is one, and else a command.
    pub fn new(role: &'static str, path: &Path, timeout: Duration) -> Self {
        let is_local = path.components().count() == 1 && path.is_file();
        let path = if is_local { Path::new(".").join(path) } else { path.to_owned() };
        Self { role, path, timeout }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} program `{}`", self.role, self.path.display())
    }
}

/// The options of a run. Those that a baseline stores are those that a hash or a count depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Play {
    pub ticks: Option<u32>,
    pub seed: Option<u64>,
    pub scale: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    pub index: Option<String>,
    pub cell_size: Option<f32>,
    #[serde(skip)]
    pub threads: usize,
    #[serde(skip)]
    pub no_simd: bool,
    /// The count to be given by definition.
    #[serde(skip)]
    pub census: Option<String>,
}

impl Play {
    pub fn new(overrides: &OverrideArgs, engine: &EngineArgs) -> Self {
        Self {
            ticks: overrides.ticks,
            seed: overrides.seed,
            scale: overrides.scale,
            set: overrides.sets.clone(),
            index: (engine.index != IndexKind::Auto).then(|| engine.index.to_string()),
            cell_size: engine.cell_size,
            threads: engine.options().threads,
            no_simd: engine.no_simd,
            census: None,
        }
    }

    /// This play, with the threads and vector instructions of `other`.
    pub fn on_engine_of(&self, other: &Self) -> Self {
        Self { threads: other.threads, no_simd: other.no_simd, ..self.clone() }
    }

    /// Whether it sets anything that a baseline stores.
    pub fn changes_the_run(&self) -> bool {
        *self != Self::default().on_engine_of(self)
    }

    /// As the protocol names them.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let single = [
            ("ticks", self.ticks.map(|ticks| ticks.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("scale", self.scale.map(|scale| scale.to_string())),
            ("threads", Some(self.threads.to_string())),
            ("index", self.index.clone()),
            ("cell-size", self.cell_size.map(|size| size.to_string())),
            ("simd", self.no_simd.then(|| "false".to_owned())),
            ("census", self.census.clone()),
        ];
        let given = single.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.chain(self.set.iter().map(|set| ("set", set.clone()))).collect()
    }

    /// As the command line names them.
    pub fn flags(&self) -> Vec<String> {
        let flag = |(name, value)| match name {
            "simd" => vec!["--no-simd".to_owned()],
            _ => vec![format!("--{name}"), value],
        };
        self.options().into_iter().flat_map(flag).collect()
    }
}

/// One side of a comparison.
#[derive(Clone, Debug)]
pub struct Target {
    pub program: Program,
    pub scenario: String,
    pub play: Play,
}

impl Target {
    pub fn new(program: &Program, scenario: &str, play: &Play) -> Result<Self, Failure> {
        let options = play.options();
        let mut texts = options.iter().map(|(_, value)| value.as_str()).chain([scenario]);
        if let Some(text) = texts.find(|text| text.contains(['\n', '\r'])) {
            return Err(Failure::bad_input(format!("{text:?} must fit on one line")));
        }
        Ok(Self { program: program.clone(), scenario: scenario.to_owned(), play: play.clone() })
    }
}

/// One row of the report.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub base: Target,
    pub head: Target,
    /// Whether the scenario is a file of the repository, of which each side has its own.
    pub is_committed: bool,
}

/// The first name that comes again. Reports are keyed by name.
pub fn repeated<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().find(|&name| !seen.insert(name))
}
