//! A scenario's files as they are being edited: the disk's texts, and the unsaved edits on top.

use super::disk::{Disk, Overlay, Texts};
use super::encoding;
use super::keeper::{Edited, Keeper, Unsaved, cause};
use super::merge::{self, Conflict, Side, Unmerged};
use crate::io::failure::Failure;
use crate::io::output::{OutputFile, Outputs};
use fracas_sim::{LoadError, Overrides, Scenario};
use serde::{Deserialize, Serialize};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

/// A value that both the draft and the disk have changed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Clash {
    file: String,
    #[serde(flatten)]
    conflict: Conflict,
}

pub struct Draft {
    pub root: String,
    disk: Disk,
    unsaved: Unsaved,
    keeper: Keeper,
    /// Why the edits are not in the keeper's file.
    pub unkept: Option<String>,
    /// A file's edits stay on their old base while it has any of these.
    pub clashes: Vec<Clash>,
    pub unreadable: Vec<String>,
    choices: Vec<(Clash, Side)>,
}

impl Draft {
    /// With the edits that the last editor left.
    pub fn open(root: &str) -> Result<Self, Failure> {
        let disk = Disk::default();
        let scenario = Scenario::load(root, &disk.behind(Texts::new()), &Overrides::default())?;
        let files = Vec::from_iter(scenario.files().map(|(path, _)| path));
        let (keeper, unsaved) = Keeper::open(root, &files)?;
        let (root, (unkept, clashes, unreadable, choices)) = (root.to_owned(), Default::default());
        let mut draft = Self { root, disk, unsaved, keeper, unkept, clashes, unreadable, choices };
        draft.settle();
        Ok(draft)
    }

    pub fn unsaved(&self) -> Vec<&str> {
        self.unsaved.keys().map(String::as_str).collect()
    }

    pub fn kept_in(&self) -> &Path {
        &self.keeper.path
    }

    pub fn source(&self) -> Overlay<'_> {
        self.source_with(
            self.unsaved.iter().map(|(at, it)| (at.clone(), it.text.clone())).collect(),
        )
    }

    pub fn source_with(&self, texts: Texts) -> Overlay<'_> {
        self.disk.behind(texts)
    }

    pub fn load(&self, overrides: &Overrides) -> Result<Scenario, LoadError> {
        Scenario::load(&self.root, &self.source(), overrides)
    }

    pub fn text(&self, path: &str) -> Result<Arc<str>, String> {
        let own = self.unsaved.get(path).map(|edited| Ok(Arc::clone(&edited.text)));
        let text = own.unwrap_or_else(|| self.disk.file(path).text);
        text.map_err(|(_, cause)| format!("cannot read `{path}`: {cause}"))
    }

    pub fn set(&mut self, texts: Texts) -> Result<(), String> {
        let edit = |(path, text): (String, Arc<str>)| {
            let base = self.unsaved.get(&path).map(|edited| Ok(Arc::clone(&edited.base)));
            let base = base.unwrap_or_else(|| self.text(&path))?;
            Ok((path, Edited { base, text }))
        };
        let edited: Unsaved = texts.into_iter().map(edit).collect::<Result<_, String>>()?;
        self.unsaved.extend(edited);
        self.settle();
        Ok(())
    }

    /// Says whether the disk has changed.
    pub fn follow_disk(&mut self) -> bool {
        let has_changed = self.disk.refresh();
        if has_changed {
            self.settle();
        }
        has_changed
    }

    pub fn choose(&mut self, clash: Clash, side: Side) -> Result<(), String> {
        if !self.clashes.contains(&clash) {
            return Err("those values have changed since; choose again".to_owned());
        }
        self.choices.push((clash, side));
        self.settle();
        Ok(())
    }

    /// Returns the edits that it had.
    pub fn replace(&mut self, unsaved: Unsaved) -> Unsaved {
        let before = std::mem::replace(&mut self.unsaved, unsaved);
        self.settle();
        before
    }

    /// Puts the edits on top of what the disk has now, as far as they merge, and keeps them.
    fn settle(&mut self) {
        (self.clashes, self.unreadable) = Default::default();
        self.unsaved.retain(|_, edited| edited.base != edited.text);
        for (path, edited) in &mut self.unsaved {
            let clash =
                |conflict: &Conflict| Clash { file: path.clone(), conflict: conflict.clone() };
            let choose =
                |it: &Conflict| Some(self.choices.iter().find(|own| own.0 == clash(it))?.1);
            let merged = match self.disk.file(path).text {
                Ok(base) => merge::texts(&edited.base, &edited.text, &base, &choose)
                    .map(|text| Edited { base, text: text.into() }),
                // Saving writes it again.
                Err((ErrorKind::NotFound, _)) => continue,
                Err((_, cause)) => Err(Unmerged::Unreadable(cause)),
            };
            match merged {
                Ok(merged) => *edited = merged,
                Err(Unmerged::Conflicts(all)) => self.clashes.extend(all.iter().map(clash)),
                Err(Unmerged::Unreadable(cause)) => self.unreadable.push(format!(
                    "`{path}` has changed on disk, and cannot take the edits yet: {cause}"
                )),
            }
        }
        self.unsaved.retain(|_, edited| edited.base != edited.text);
        if self.clashes.is_empty() {
            self.choices.clear();
        }
        self.unkept = self.keeper.keep(&self.unsaved).err();
    }

    pub fn save(&mut self) -> Result<(), String> {
        let refuse = |why: &str| format!("nothing was saved, as {why}");
        if let Some(cause) = self.unreadable.first() {
            return Err(refuse(cause));
        } else if !self.clashes.is_empty() {
            return Err(refuse("some values have also changed on disk; choose which to keep"));
        }
        self.load(&Overrides::default()).map_err(|_| refuse("the scenario has errors"))?;
        let (mut outputs, mut files) = (Outputs::default(), Vec::new());
        for (path, Edited { base, text }) in &self.unsaved {
            let bytes = encoding::like(&self.disk.file(path).bytes, base, text);
            let file = prepare(&mut outputs, path, &bytes);
            files.push(file.map_err(|it| format!("nothing was saved: {}", cause(it)))?);
        }
        if self.follow_disk() {
            return Err(refuse("a file has just changed on disk; save again"));
        }
        let written = OutputFile::finish_all(files).map_err(cause);
        // A file that now holds its edits has none left.
        self.follow_disk();
        written
    }
}

/// Written out in full, though not yet under its name.
fn prepare(outputs: &mut Outputs, path: &str, bytes: &[u8]) -> Result<OutputFile, Failure> {
    // Beginning with the folder keeps a file named `-` from meaning standard output.
    let path = if path == "-" { "./-" } else { path };
    let mut file = outputs.open(Path::new(path))?;
    file.write_with(|writer| writer.write_all(bytes).and_then(|()| writer.flush()))?;
    Ok(file)
}
