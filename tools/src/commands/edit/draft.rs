//! A scenario's files as they are being edited, with their history.

use super::splice::{self, Edit, Step};
use super::{encoding, heirs};
use crate::io::failure::Failure;
use crate::io::input;
use crate::io::output::{OutputFile, Outputs};
use fracas_sim::tooling::{self, Definition};
use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// By path. Versions share the texts that they have in common.
type Texts = BTreeMap<String, Arc<str>>;

pub struct Draft {
    root: String,
    tick_rate: u32,
    /// Each file as it was last read or written.
    bytes: BTreeMap<String, Vec<u8>>,
    saved: Texts,
    texts: Texts,
    earlier: Vec<Texts>,
    later: Vec<Texts>,
    revision: u64,
}

impl Draft {
    pub fn open(root: &str) -> Result<Self, LoadError> {
        let nothing = Texts::new();
        let disk = Overlay::new(&nothing);
        let scenario = Scenario::load(root, &disk, &Overrides::default())?;
        let texts: Texts =
            scenario.files().map(|(path, text)| (path.into(), text.into())).collect();
        Ok(Self {
            root: root.to_owned(),
            tick_rate: scenario.tick_rate(),
            bytes: disk.read.into_inner(),
            saved: texts.clone(),
            texts,
            earlier: Vec::new(),
            later: Vec::new(),
            revision: 0,
        })
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn unsaved(&self) -> Texts {
        let changed = self.texts.iter().filter(|(path, text)| self.saved[*path] != **text);
        changed.map(|(path, text)| (path.clone(), Arc::clone(text))).collect()
    }

    pub fn load(&self, overrides: &Overrides) -> Result<Scenario, LoadError> {
        Scenario::load(&self.root, &Overlay::new(&self.texts), overrides)
    }

    /// Of each section, by name.
    pub fn definitions<const N: usize>(&self, sections: [&str; N]) -> [Vec<Definition>; N] {
        tooling::definitions(&self.root, &Overlay::new(&self.texts), sections)
    }

    /// Makes all the edits or none. A new definition joins the file of the edit before it.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), String> {
        let [actions, attacks] = self.definitions(["actions", "attacks"]);
        let (mut texts, mut file) = (self.texts.clone(), self.root.as_str());
        for edit in edits {
            let (known, name) = match edit.path.as_slice() {
                [Step::Key(top), Step::Key(name), ..] if top == "actions" => (&actions, name),
                [Step::Key(top), Step::Key(name), ..] if top == "attacks" => (&attacks, name),
                _ => return Err("only actions and attacks can be edited".to_owned()),
            };
            let definition = known.iter().find(|it| it.name == *name);
            file = definition.map_or(file, |it| it.file.as_str());
            let edited = match definition {
                Some(it) if it.is_imported => {
                    return Err(format!(
                        "`{name}` is a row of `{file}`; change it there, and reload"
                    ));
                }
                Some(it) => heirs::apply(&texts[file], edit, it)?,
                None => splice::apply(&texts[file], edit)?,
            };
            texts.insert(file.to_owned(), edited.into());
        }
        if texts != self.texts {
            self.later.clear();
            let before = self.turn_to(texts);
            self.earlier.push(before);
        }
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), String> {
        let texts = self.earlier.pop().ok_or("there is nothing to undo")?;
        let undone = self.turn_to(texts);
        self.later.push(undone);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), String> {
        let texts = self.later.pop().ok_or("there is nothing to redo")?;
        let before = self.turn_to(texts);
        self.earlier.push(before);
        Ok(())
    }

    fn turn_to(&mut self, texts: Texts) -> Texts {
        self.revision += 1;
        std::mem::replace(&mut self.texts, texts)
    }

    /// Drops the edits and the history.
    pub fn reload(&mut self) -> Result<(), String> {
        let fresh = Self::open(&self.root).map_err(|error| error.to_string())?;
        *self = Self { revision: self.revision + 1, ..fresh };
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), String> {
        let unsaved = self.unsaved();
        // With the other files as they are on disk now, since that is what a run will read.
        Scenario::load(&self.root, &Overlay::new(&unsaved), &Overrides::default())
            .map_err(|error| format!("nothing was saved, as the scenario has errors:\n{error}"))?;
        let mut outputs = Outputs::default();
        let mut ready = Vec::new();
        for (path, text) in unsaved {
            let bytes = encoding::like(&self.bytes[&path], &self.saved[&path], &text);
            self.check_untouched(&path)?;
            ready.push((prepare(&mut outputs, &path, &bytes).map_err(cause)?, path, text, bytes));
        }
        for (file, path, text, bytes) in ready {
            file.finish().map_err(cause)?;
            self.bytes.insert(path.clone(), bytes);
            self.saved.insert(path, text);
        }
        Ok(())
    }

    fn check_untouched(&self, path: &str) -> Result<(), String> {
        if input::read(Path::new(path), input::LARGEST_TEXT).map_err(cause)? == self.bytes[path] {
            return Ok(());
        }
        Err(format!(
            "nothing was saved, as `{path}` has changed on disk; \
             Reload reads it again, and drops the edits made here"
        ))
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

fn cause(failure: Failure) -> String {
    failure.text().unwrap_or_default().trim_start_matches("error: ").to_owned()
}

/// Some texts, in front of the disk.
struct Overlay<'a> {
    texts: &'a Texts,
    /// What came from the disk.
    read: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl<'a> Overlay<'a> {
    fn new(texts: &'a Texts) -> Self {
        Self { texts, read: RefCell::default() }
    }
}

impl Source for Overlay<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(text) = self.texts.get(path) {
            return Ok(text.as_bytes().to_vec());
        }
        let bytes = input::read_bounded(Path::new(path), input::LARGEST_TEXT)?;
        self.read.borrow_mut().insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }
}
