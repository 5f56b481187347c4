//! The scenario's files as they were last seen on disk.

use crate::io::input;
use fracas_sim::Source;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

/// By path. Versions share the texts that they have in common.
pub type Texts = BTreeMap<String, Arc<str>>;

#[derive(Clone, PartialEq)]
pub struct Seen {
    /// The last that could be read.
    pub bytes: Arc<[u8]>,
    /// As the loader reads it.
    pub text: Result<Arc<str>, (ErrorKind, String)>,
}

impl Seen {
    fn read(path: &str, before: Option<&Self>) -> Self {
        let bytes = match input::read_bounded(Path::new(path), input::LARGEST_TEXT) {
            Ok(bytes) => bytes,
            Err(error) => {
                let bytes = before.map(|it| Arc::clone(&it.bytes)).unwrap_or_default();
                return Self { bytes, text: Err((error.kind(), error.to_string())) };
            }
        };
        if let Some(same) = before.filter(|it| it.text.is_ok() && *it.bytes == bytes) {
            return same.clone();
        }
        match input::decode(&bytes) {
            Ok(text) => {
                let text = Ok(text.replace("\r\n", "\n").replace('\r', "\n").into());
                Self { bytes: bytes.into(), text }
            }
            Err(cause) => {
                Self { bytes: Arc::default(), text: Err((ErrorKind::InvalidData, cause)) }
            }
        }
    }
}

#[derive(Default)]
pub struct Disk(RefCell<BTreeMap<String, Seen>>);

impl Disk {
    pub fn file(&self, path: &str) -> Seen {
        let mut files = self.0.borrow_mut();
        files.entry(path.to_owned()).or_insert_with(|| Seen::read(path, None)).clone()
    }

    /// Reads every file again, and says whether any has changed.
    pub fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for (path, seen) in self.0.get_mut() {
            let now = Seen::read(path, Some(seen));
            has_changed |= now != *seen;
            *seen = now;
        }
        has_changed
    }

    pub fn behind(&self, texts: Texts) -> Overlay<'_> {
        Overlay { disk: self, texts, read: RefCell::default() }
    }
}

/// Some texts, in front of the disk.
pub struct Overlay<'a> {
    disk: &'a Disk,
    texts: Texts,
    read: RefCell<Texts>,
}

impl Overlay<'_> {
    /// Those that the loader has asked for.
    pub fn into_read(self) -> Texts {
        self.read.into_inner()
    }
}

impl Source for Overlay<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let text = self.texts.get(path).cloned().map_or_else(|| self.disk.file(path).text, Ok);
        let text = text.map_err(|(kind, cause)| io::Error::new(kind, cause))?;
        self.read.borrow_mut().insert(path.to_owned(), Arc::clone(&text));
        Ok(text.as_bytes().to_vec())
    }
}
