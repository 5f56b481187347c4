//! Keeps the unsaved edits in a hidden file beside the scenario, so that they outlast the command.

use crate::io::failure::Failure;
use crate::io::output::Outputs;
use crate::io::results::{self, Versioned};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file with unsaved edits, and the text that they were made on.
#[derive(Clone, PartialEq)]
pub struct Edited {
    pub base: Arc<str>,
    pub text: Arc<str>,
}

/// By path.
pub type Unsaved = BTreeMap<String, Edited>;

#[derive(Serialize, Deserialize)]
struct Stored {
    files: Vec<StoredFile>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    /// From the scenario's folder.
    path: PathBuf,
    base: String,
    text: String,
}

impl Versioned for Stored {
    const KIND: &'static str = "draft";
    const FORMAT: u32 = 1;
}

pub struct Keeper {
    pub path: PathBuf,
    /// What the file holds, as edits and as bytes.
    kept: Unsaved,
    bytes: Option<Vec<u8>>,
}

impl Keeper {
    /// With the edits that were left, which must be of the scenario's `files`.
    pub fn open(root: &str, files: &[&str]) -> Result<(Self, Unsaved), Failure> {
        let name = Path::new(root).file_name().unwrap_or_default().to_string_lossy();
        let path = Path::new(root).with_file_name(format!(".{name}.draft"));
        let mut keeper = Self { bytes: None, kept: Unsaved::new(), path };
        if !keeper.path.exists() {
            return Ok((keeper, Unsaved::new()));
        }
        let unusable = |cause: String| {
            let advice = "it holds unsaved edits; move it away to edit without them";
            Failure::bad_input(format!("{cause}\n{advice}"))
        };
        let stored: Stored = results::read(&keeper.path).map_err(|it| unusable(cause(it)))?;
        for StoredFile { path, base, text } in stored.files {
            let file =
                files.iter().find(|file| keeper.relative(file) == path).ok_or_else(|| {
                    let (draft, file) = (keeper.path.display(), path.display());
                    unusable(format!("`{draft}` is of `{file}`, which the scenario does not read"))
                })?;
            keeper.kept.insert((*file).to_owned(), Edited { base: base.into(), text: text.into() });
        }
        keeper.bytes = fs::read(&keeper.path).ok();
        let unsaved = keeper.kept.clone();
        Ok((keeper, unsaved))
    }

    /// The same from whichever folder the command is started.
    fn relative(&self, file: &str) -> PathBuf {
        let whole = |path: &Path| {
            let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
            let folder = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder));
            folder.unwrap_or_default().join(path.file_name().unwrap_or_default())
        };
        let (file, own) = (whole(Path::new(file)), whole(&self.path));
        own.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(&file).to_owned()
    }

    pub fn keep(&mut self, unsaved: &Unsaved) -> Result<(), String> {
        if *unsaved == self.kept {
            return Ok(());
        }
        let (shown, found) = (self.path.display(), fs::read(&self.path).ok());
        let is_anothers = found.is_some() && found != self.bytes;
        if is_anothers && !unsaved.is_empty() {
            return Err(format!("another `fracas edit` keeps its edits in `{shown}`"));
        } else if !unsaved.is_empty() {
            let file = |(path, Edited { base, text }): (&String, &Edited)| StoredFile {
                path: self.relative(path),
                base: base.to_string(),
                text: text.to_string(),
            };
            let stored = Stored { files: unsaved.iter().map(file).collect() };
            let output = Outputs::default().open(&self.path);
            output.and_then(|file| results::write(file, &stored)).map_err(cause)?;
            self.bytes = fs::read(&self.path).ok();
        } else if found.is_some() && !is_anothers {
            fs::remove_file(&self.path).map_err(|it| format!("cannot remove `{shown}`: {it}"))?;
        }
        self.kept = unsaved.clone();
        Ok(())
    }
}

pub fn cause(failure: Failure) -> String {
    failure.text().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
