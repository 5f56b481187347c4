//! A commit of the user's repository, and the questions that the gate asks Git.

use crate::io::failure::Failure;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

/// The mode of a submodule in a tree.
const SUBMODULE: &str = "160000";

#[derive(Clone)]
pub struct Revision {
    /// The top of the user's working tree, canonical.
    pub root: PathBuf,
    pub commit: String,
}

/// A file or a submodule of a commit.
pub struct TreeEntry {
    pub path: String,
    /// Only for a submodule.
    pub commit: Option<String>,
}

impl Revision {
    /// In the repository of the working folder.
    pub fn named(name: &str) -> Result<Self, Failure> {
        let failed = |cause| Failure::bad_input(format!("cannot check out `{name}`: {cause}"));
        let root = ask(git().args(["rev-parse", "--show-toplevel"])).map_err(failed)?;
        let commit = format!("{name}^{{commit}}");
        let commit = ask(git().args(["rev-parse", "--verify", "--end-of-options", &commit]));
        let commit = commit.map_err(|_| {
            let is_shallow = ask(git().args(["rev-parse", "--is-shallow-repository"]));
            failed(io::Error::other(match is_shallow.as_deref() {
                Ok("true") => "this shallow clone lacks it; fetch more, as with `fetch-depth: 2`",
                _ => "Git knows no such commit",
            }))
        })?;
        Ok(Self { root: Path::new(&root).canonicalize().map_err(failed)?, commit })
    }

    pub fn git(&self) -> Command {
        let mut git = git();
        git.current_dir(&self.root);
        git
    }

    /// The path from the root, with forward slashes. Absent outside the repository. The file need
    /// not exist.
    pub fn within(&self, path: &Path) -> Option<String> {
        let path = absolute(path);
        let is_root = |folder: &&Path| folder.canonicalize().is_ok_and(|it| it == self.root);
        let rest = path.strip_prefix(path.ancestors().find(is_root)?).ok()?;
        Some(Vec::from_iter(rest.iter().map(|part| part.to_string_lossy())).join("/"))
    }

    pub fn tree(&self) -> io::Result<Vec<TreeEntry>> {
        let listing = ask(self.git().args(["ls-tree", "-r", "-z", "--full-tree", &self.commit]))?;
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let commit = about.strip_prefix(SUBMODULE).and_then(|rest| rest.rsplit(' ').next());
            Some(TreeEntry { path: path.to_owned(), commit: commit.map(str::to_owned) })
        };
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    /// Absent unless the user's tree has the submodule, and that has the commit.
    pub fn submodule(&self, path: &str, commit: &str) -> Option<Self> {
        let inner = Self { root: self.root.join(path), commit: commit.to_owned() };
        let has_commit = || ask(inner.git().args(["cat-file", "-e", commit])).is_ok();
        (inner.root.join(".git").exists() && has_commit()).then_some(inner)
    }

    /// Such a file belongs to no commit, so both sides share the one on disk.
    pub fn ignores(&self, path: &str) -> bool {
        ask(self.git().args(["check-ignore", "--quiet", "--", path])).is_ok()
    }
}

/// With `.` and `..` worked out by the letter, as includes have them.
pub fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

pub fn git() -> Command {
    unattended("git")
}

/// A command that asks nobody anything, and leaves the user's tree alone.
pub fn unattended(program: &str) -> Command {
    let mut command = Command::new(program);
    // In a Git hook, these would point every checkout at the user's own index and files.
    for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        command.env_remove(variable);
    }
    command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never").stdin(Stdio::null());
    command
}

pub fn ask(git: &mut Command) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&answer(git, "")?).trim_end_matches(['\r', '\n']).to_owned())
}

/// What it prints, given a line of input that fits in a pipe.
pub fn answer(git: &mut Command, input: &str) -> io::Result<Vec<u8>> {
    let child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child =
        child.map_err(|cause| io::Error::other(format!("cannot start git: {cause}")))?;
    // If it has ended already, its status says why.
    let _ = child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned())),
    }
}
