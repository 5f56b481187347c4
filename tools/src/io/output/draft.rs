//! The hidden files in which outputs grow.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".fracas-";
const RANDOM_LETTERS: usize = 6;

/// This process's drafts on disk.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn any_unfinished() -> bool {
    !drafts().is_empty()
}

/// Removes every draft. No other is made while the result is held.
pub fn discard_unfinished() -> impl Sized {
    let mut drafts = drafts();
    drafts.drain(..).for_each(|draft| drop(fs::remove_file(draft)));
    drafts
}

/// Removes what killed processes left in a folder. A draft is locked for as long as its writer lives.
pub fn discard_abandoned(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let letters =
            entry.file_name().to_str().and_then(|it| Some(it.strip_prefix(PREFIX)?.len()));
        letters == Some(RANDOM_LETTERS) && entry.file_type().is_ok_and(|it| it.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        let opened = File::options().write(true).open(entry.path());
        if let Some(_held) = opened.ok().filter(|file| file.try_lock().is_ok()) {
            // Another shard may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub struct DraftFile {
    pub file: File,
    pub path: PathBuf,
    pub target: PathBuf,
}

impl DraftFile {
    pub fn beside(target: PathBuf) -> io::Result<Self> {
        let mut drafts = drafts();
        let folder = target.parent().unwrap_or(Path::new("."));
        let create = |path: &Path| {
            let file = File::create_new(path)?;
            // Where nothing can be locked, nothing is taken for abandoned either.
            let _ = file.lock();
            // It may have been, before the lock. This error has another name tried.
            if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
        };
        let mut names = tempfile::Builder::new();
        let made = names.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, create)?;
        let (file, path) = made.keep()?;
        drafts.push(path.clone());
        Ok(Self { file, path, target })
    }
}

impl Drop for DraftFile {
    fn drop(&mut self) {
        let mut drafts = drafts();
        // A finished draft is no longer there.
        let _ = fs::remove_file(&self.path);
        drafts.retain(|draft| *draft != self.path);
    }
}
