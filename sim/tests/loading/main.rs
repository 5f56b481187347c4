//! Scenario files as users write them: what loads, and what is said of what does not.

mod errors;
mod extends;
mod files;
mod import;
mod limits;
mod mutations;
mod overrides;
mod shipped;
mod tiled;
mod upgrading;
mod warnings;

use fracas_sim::{Diagnostic, LoadError, Overrides, Scenario, Source};
use std::io;

const EVERY_KEY: &str = include_str!("every_key.toml");

/// Paths and contents, the root file first.
struct Files<'a, T>(&'a [(&'a str, T)]);

impl<T: AsRef<[u8]>> Files<'_, T> {
    fn load(&self) -> Result<Scenario, LoadError> {
        Scenario::load(self.0[0].0, self, &Overrides::default())
    }
}

impl<T: AsRef<[u8]>> Source for Files<'_, T> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|(_, bytes)| bytes.as_ref().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The body starts on line 2.
fn load(body: &str) -> Result<Scenario, LoadError> {
    Scenario::from_toml(&format!("format = 1\n{body}"))
}

fn overrides(change: impl FnOnce(&mut Overrides)) -> Overrides {
    let mut overrides = Overrides::default();
    change(&mut overrides);
    overrides
}

/// Whether there is just one diagnostic, with this line and cause.
fn is_only(diagnostics: &[Diagnostic], line: Option<usize>, cause: &str) -> bool {
    matches!(diagnostics, [only] if only.line() == line && only.message().contains(cause))
}

#[track_caller]
fn assert_error(result: Result<Scenario, LoadError>, file: &str, line: Option<usize>, cause: &str) {
    let error = result.unwrap_err();
    assert!(is_only(error.diagnostics(), line, cause), "wanted {cause:?} on {line:?}:\n{error}");
    assert_eq!(error.diagnostics()[0].file(), file);
    assert!(error.to_string().contains(file), "{error}");
}
