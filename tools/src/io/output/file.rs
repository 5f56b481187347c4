//! Files that appear whole or not at all.
//!
//! An output is opened before the work, so that a bad path is found first. It grows as a hidden
//! draft beside its target, and takes the target's name when it is finished.

use super::draft::{self, DraftFile};
use super::streams;
use crate::io::failure::{Exit, Failure};
use serde::Serialize;
use std::fmt::Display;
use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Opens one command's outputs, and keeps them off its inputs and off one another.
#[derive(Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    targets: Vec<PathBuf>,
    json: bool,
    stdout_taken: bool,
}

impl Outputs {
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        Self { inputs, ..Self::default() }
    }

    /// With `--json`, standard output is the document's alone.
    pub fn beside_json(self, json: bool) -> Self {
        Self { json, stdout_taken: json, ..self }
    }

    /// Prints the command's result, unless an output has standard output.
    pub fn show(&self, document: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        let is_free = self.json || !self.stdout_taken;
        if is_free { streams::show(self.json, document, text) } else { Ok(()) }
    }

    pub fn open_if(&mut self, path: Option<&Path>) -> Result<Option<OutputFile>, Failure> {
        path.map(|path| self.open(path)).transpose()
    }

    /// `-` is standard output. A device or a pipe is written as the command goes.
    pub fn open(&mut self, path: &Path) -> Result<OutputFile, Failure> {
        let (sink, draft) = self.sink(path).map_err(|cause| cannot_write(path, cause))?;
        let writer = BufWriter::with_capacity(1 << 16, Sink { inner: sink, closed: false });
        Ok(OutputFile { path: path.to_owned(), writer, draft })
    }

    fn sink(&mut self, path: &Path) -> io::Result<(Box<dyn Write + Send>, Option<DraftFile>)> {
        let existing = fs::metadata(path).ok();
        if path == Path::new("-") || (is_descriptor(path) && is_stdout(path)) {
            return self.take_stdout().map(|()| (Box::new(io::stdout()) as _, None));
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder"));
        } else if is_descriptor(path) || existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok((Box::new(OpenOptions::new().append(true).open(path)?), None));
        }
        let target = self.claim(path)?;
        if existing.is_some() {
            // A rename would replace even a file that may not be written.
            OpenOptions::new().append(true).open(&target)?;
        }
        let draft = DraftFile::beside(target)?;
        let file = draft.file.try_clone()?;
        existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))?;
        Ok((Box::new(file), Some(draft)))
    }

    fn take_stdout(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.stdout_taken, true) {
            true => Err(io::Error::other("--json or another output already has standard output")),
            false => Ok(()),
        }
    }

    /// The file that `path` stands for, links followed.
    fn claim(&mut self, path: &Path) -> io::Result<PathBuf> {
        let target = match fs::canonicalize(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
                fs::canonicalize(folder)?.join(name)
            }
            found => found?,
        };
        if self.inputs.contains(&target) {
            return Err(io::Error::other("it is an input of this command"));
        } else if self.targets.contains(&target) {
            return Err(io::Error::other("another output goes to the same file"));
        }
        self.targets.push(target.clone());
        Ok(target)
    }
}

/// Whether it names a stream that is already open, which may well lead to a regular file.
fn is_descriptor(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    names.iter().any(|name| path.starts_with(name))
}

fn is_stdout(path: &Path) -> bool {
    ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

fn cannot_write(path: &Path, cause: impl Display) -> Failure {
    Failure::bad_input(format!("cannot write `{}`: {cause}", path.display()))
}

/// Dropped before [`Self::finish`], it leaves nothing behind.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Sink>,
    draft: Option<DraftFile>,
}

impl OutputFile {
    /// Lets `write` add to the file, and names the file in its error.
    pub fn write_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.writer).map_err(|error| self.failure(error))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write_with(|writer| writer.write_all(bytes.as_ref()))
    }

    /// Adds one line of JSON for each item.
    pub fn json_lines(&mut self, items: impl Iterator<Item: Serialize>) -> Result<(), Failure> {
        for item in items {
            let written = serde_json::to_writer(&mut self.writer, &item).map_err(io::Error::from);
            written.and_then(|()| self.writer.write_all(b"\n")).map_err(|e| self.failure(e))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        Self::finish_all([self])
    }

    /// Finishes none unless all could be written.
    pub fn finish_all(files: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let mut files: Vec<_> = files.into_iter().collect();
        files.iter_mut().try_for_each(Self::store)?;
        files.into_iter().try_for_each(Self::rename)
    }

    /// Some file systems tell of a full disk only now, and after a crash a rename can outlast the
    /// bytes that were not yet stored.
    fn store(&mut self) -> Result<(), Failure> {
        self.write_with(|writer| writer.flush())?;
        match self.draft.as_ref().map_or(Ok(()), |draft| draft.file.sync_all()) {
            Err(error) if cannot_sync(&error) => Ok(()),
            synced => synced.map_err(|error| self.failure(error)),
        }
    }

    fn rename(self) -> Result<(), Failure> {
        let Self { path, writer, draft } = self;
        drop(writer);
        let renamed = draft.map_or(Ok(()), |draft| fs::rename(&draft.path, &draft.target));
        renamed.map_err(|cause| cannot_write(&path, cause))
    }

    fn failure(&self, error: io::Error) -> Failure {
        match error.kind() {
            ErrorKind::BrokenPipe => Failure::silent(Exit::ClosedPipe),
            _ => cannot_write(&self.path, error),
        }
    }
}

/// As some shared folders answer. On macOS, ENOTSUP has no kind of its own.
fn cannot_sync(error: &io::Error) -> bool {
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOTSUP) {
        return true;
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// A closed pipe ends the command, unless files are still to be finished: then it is ignored.
struct Sink {
    inner: Box<dyn Write + Send>,
    closed: bool,
}

impl Sink {
    fn attempt(&mut self, step: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match if self.closed { Ok(()) } else { step(&mut self.inner) } {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && draft::any_unfinished() => {
                self.closed = true;
                Ok(())
            }
            result => result,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|inner| inner.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|inner| inner.flush())
    }
}

#[cfg(unix)]
#[test]
fn a_share_that_cannot_sync_is_no_error_and_a_full_one_is() {
    use rustix::io::Errno;
    assert!(
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL].iter().all(|&it| cannot_sync(&it.into()))
    );
    assert!(![Errno::NOSPC, Errno::IO].iter().any(|&it| cannot_sync(&it.into())));
}
