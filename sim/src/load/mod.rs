//! Files to the model.
//!
//! `document` merges the files and overrides into one tree of values, `import` adds the rows of
//! tables, and `extends` fills in what definitions inherit. `sections` turn that tree into the
//! [`Model`] through the `reader`, which checks each value by its row in `keys`, and `lint` looks
//! the model over. Each step notes its problems in one `report` and keeps going.

mod assemble;
mod bundle;
mod document;
mod edits;
mod extends;
mod import;
mod keys;
mod lint;
mod outline;
mod overrides;
mod places;
mod reader;
mod report;
mod sections;
#[cfg(test)]
mod tests;

pub(crate) use bundle::Bundle;
pub use document::Source;
pub use edits::{Edit, Edits};
pub use keys::TABLES;
pub use lint::OldFault;
pub use outline::{Definition, definitions};
pub use overrides::Overrides;
pub use places::Places;
pub use reader::key::{Absent, KeyRow, KeyTable, Type};
pub use report::{Diagnostic, LoadError, NO_WARNING};

use crate::model::Model;
use report::Report;
use std::fmt;
use std::sync::Arc;

/// A loaded and checked scenario. Clones share it.
///
/// ```
/// let scenario = fracas_sim::Scenario::from_toml(
///     r#"
///     format = 1
///     ticks = "2s"
///     units.walker = {}
///     spawn = [{ unit = "walker", faction = "red", count = 50, area = [10, 10] }]
///     "#,
/// )?;
/// assert_eq!((scenario.ticks(), scenario.unit_count()), (120, 50));
/// # Ok::<(), fracas_sim::LoadError>(())
/// ```
#[derive(Clone)]
pub struct Scenario(Arc<Loaded>);

struct Loaded {
    model: Model,
    bundle: Bundle,
    warnings: Vec<Diagnostic>,
    fingerprint: u64,
}

impl Scenario {
    /// Reads the file at `path` and all that it includes.
    ///
    /// ```
    /// use fracas_sim::{Overrides, Scenario, Source};
    ///
    /// struct Disk;
    ///
    /// impl Source for Disk {
    ///     fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
    ///         std::fs::read(path)
    ///     }
    /// }
    ///
    /// let error = Scenario::load("absent.toml", &Disk, &Overrides::default()).unwrap_err();
    /// assert_eq!(error.diagnostics()[0].file(), "absent.toml");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(path: &str, source: &dyn Source, overrides: &Overrides) -> Result<Self, LoadError> {
        let report = Report::default();
        let document = assemble::written(path, source, overrides, &report);
        let Some(document) = document.and_then(|it| assemble::inherit(it, overrides, &report))
        else {
            return Err(report.into_error());
        };
        let (model, notes) = sections::compile(&document, keys::TABLES, overrides, &report);
        if report.has_errors() {
            return Err(report.into_error());
        }
        lint::check(&model, &notes, &report);
        Ok(Self(Arc::new(Loaded {
            fingerprint: document.fingerprint(model.seed, overrides.scale_or_one()),
            bundle: Bundle::new(path, report.files(), overrides.clone()),
            warnings: report.into_warnings(),
            model,
        })))
    }

    /// Loads one text that includes nothing. Messages call it `scenario.toml`.
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        const PATH: &str = "scenario.toml";
        Bundle::new(PATH, [(PATH.to_owned(), text.to_owned())], Overrides::default()).load()
    }

    /// The same files, with these overrides on top of this scenario's own. A scale replaces the
    /// earlier one.
    ///
    /// ```
    /// # use fracas_sim::{Overrides, Scenario};
    /// let text = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
    /// let mut overrides = Overrides::default();
    /// overrides.sets.push("spawn.0.count=50".into());
    /// overrides.scale = Some(2.0);
    /// assert_eq!(Scenario::from_toml(text)?.with(&overrides)?.unit_count(), 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with(&self, overrides: &Overrides) -> Result<Self, LoadError> {
        let bundle = self.bundle();
        Self::load(bundle.root(), bundle, &overrides.on_top_of(bundle.overrides()))
    }

    /// One text that loads to the same fight, with its includes, tables, map and overrides written
    /// in. Comments and `[[expect]]` are left out, and the order and layout of the keys may change.
    ///
    /// A scale is written as the top-level key `scale`, since rounded counts and lengths would make
    /// another fight.
    pub fn to_toml(&self) -> String {
        let (bundle, overrides) = (self.bundle(), self.bundle().overrides());
        assemble::written(bundle.root(), bundle, overrides, &Report::default())
            .expect("these files have loaded before")
            .into_toml(self.model(), overrides.scale_or_one())
    }

    /// Its `name`, or else its file's name without the extension.
    pub fn name(&self) -> &str {
        &self.model().name
    }

    /// Its `description`, which may be empty.
    pub fn description(&self) -> &str {
        &self.model().description
    }

    /// The seed of every roll.
    pub fn seed(&self) -> u64 {
        self.model().seed
    }

    /// The length of a run.
    pub fn ticks(&self) -> u32 {
        self.model().ticks
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.model().tick_rate
    }

    /// The units that `[[spawn]]` lists, after scaling.
    pub fn unit_count(&self) -> u64 {
        sections::listed_units(&self.model().spawns)
    }

    /// The tick on which the unit of a named `[[spawn]]` entry spawns.
    pub fn spawn_tick_of(&self, name: &str) -> Option<crate::base::ids::Tick> {
        let mut spawns = self.model().spawns.values().iter();
        spawns.find(|spawn| spawn.name.as_deref() == Some(name)).map(|spawn| spawn.tick)
    }

    /// The values that `[[expect]]` names; one entry may name several.
    pub fn expectation_count(&self) -> usize {
        self.model().expectations.len()
    }

    /// What loads but may not be meant, by file and line. Unused definitions come last.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The path and text of every file read, the root file first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bundle().files()
    }

    /// A hash of the values that decide what happens, overrides included.
    ///
    /// Comments, spacing, encoding, file paths, `ticks`, `name`, `description` and `expect` do not
    /// change it.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Where its definitions are written. It reads the files' text again.
    #[doc(hidden)]
    pub fn places(&self) -> Places {
        Places::new(self.bundle())
    }

    /// Where it would meet a fault that format 2 mends. It reads the files' text again.
    #[doc(hidden)]
    pub fn old_faults(&self) -> Vec<OldFault> {
        if self.model().format > 1 {
            return Vec::new();
        }
        let (bundle, overrides, report) =
            (self.bundle(), self.bundle().overrides(), Report::default());
        let document = assemble::written(bundle.root(), bundle, overrides, &report)
            .and_then(|document| assemble::inherit(document, overrides, &report))
            .expect("these files have loaded before");
        let (model, notes) = sections::compile(&document, keys::TABLES, overrides, &report);
        lint::old_faults(&model, &notes, &document.root, &report)
    }

    /// Those that spawn before the first tick.
    pub(crate) fn first_units(&self) -> u64 {
        let first = self.model().spawns.values().iter().filter(|spawn| spawn.tick.0 == 0);
        first.map(|spawn| u64::from(spawn.count)).sum()
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    pub(crate) fn bundle(&self) -> &Bundle {
        &self.0.bundle
    }
}

impl Bundle {
    pub fn load(&self) -> Result<Scenario, LoadError> {
        Scenario::load(self.root(), self, self.overrides())
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("name", &self.name()).finish_non_exhaustive()
    }
}
