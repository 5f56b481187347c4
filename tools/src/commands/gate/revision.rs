//! Builds the base from a Git revision, in a worktree that is removed afterwards.

use super::program::Group;
use crate::io::failure::Failure;
use crate::io::output;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// How to make a program from a checkout.
pub struct Recipe {
    /// For the shell, run at the checkout's root.
    pub command: String,
    /// From the checkout's root.
    pub product: PathBuf,
}

impl Recipe {
    pub fn fracas(optimized: bool) -> Self {
        let (flag, folder) = if optimized { (" --release", "release") } else { ("", "debug") };
        let product = format!("target/{folder}/fracas{}", std::env::consts::EXE_SUFFIX);
        Self { command: format!("cargo build{flag} --bin fracas"), product: product.into() }
    }
}

pub struct Checkout {
    root: PathBuf,
    pub commit: String,
    _folder: TempDir,
}

impl Checkout {
    /// From the repository of the working folder.
    pub fn of(revision: &str) -> Result<Self, Failure> {
        let failed = |cause| Failure::bad_input(format!("cannot check out `{revision}`: {cause}"));
        let commit = format!("{revision}^{{commit}}");
        let commit = ask(git().args(["rev-parse", "--verify", "--end-of-options", &commit]));
        let commit = commit.map_err(failed)?;
        let folder = tempfile::Builder::new().prefix("fracas-base-").tempdir().map_err(failed)?;
        let checkout = Self { root: folder.path().join("base"), commit, _folder: folder };
        let mut add = git();
        add.args(["worktree", "add", "--quiet", "--detach"]).arg(&checkout.root);
        ask(add.arg(&checkout.commit)).map_err(failed)?;
        Ok(checkout)
    }

    pub fn build(&self, recipe: &Recipe) -> Result<PathBuf, Failure> {
        let Recipe { command, product } = recipe;
        let failed =
            |cause| Failure::bad_input(format!("cannot build the base: `{command}` {cause}"));
        output::note(format_args!("building {} with `{command}`", self.commit));
        let mut shell = away_from_the_users_tree("sh");
        // A shared target folder would let this build replace the head.
        shell.env("CARGO_TARGET_DIR", self.root.join("target"));
        shell.args(["-c", command]).current_dir(&self.root).stdout(io::stderr());
        let mut group =
            Group::start(&mut shell).map_err(|e| failed(format!("did not start: {e}")))?;
        let program = self.root.join(product);
        match group.wait(Duration::MAX)? {
            Some(status) if !status.success() => Err(failed(format!("failed ({status})"))),
            _ if !program.is_file() => Err(failed(format!("made no `{}`", product.display()))),
            _ => Ok(program),
        }
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        let remove = ask(git().args(["worktree", "remove", "--force"]).arg(&self.root));
        if let Some(cause) = remove.err().filter(|_| Path::exists(&self.root)) {
            output::warn(format!(
                "run `git worktree prune` to forget the base's checkout: {cause}"
            ));
        }
    }
}

fn git() -> Command {
    away_from_the_users_tree("git")
}

/// In a Git hook, these variables would point every checkout at the user's own index and files.
fn away_from_the_users_tree(program: &str) -> Command {
    let mut command = Command::new(program);
    for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null());
    command
}

fn ask(git: &mut Command) -> io::Result<String> {
    let output = git.output().map_err(|e| io::Error::other(format!("cannot start git: {e}")))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(io::Error::other(text(&output.stderr))),
    }
}
