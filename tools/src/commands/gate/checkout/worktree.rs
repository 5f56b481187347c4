//! A revision's files, in a worktree that is removed afterwards.

use crate::commands::gate::git::{Revision, ask, git};
use crate::commands::gate::program::Group;
use crate::io::failure::Failure;
use crate::io::output;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

pub struct Checkout {
    pub revision: Revision,
    pub(super) root: PathBuf,
    /// The repository's and then its submodules': the user's tree, and the one made from it.
    worktrees: Vec<(PathBuf, PathBuf)>,
    pub(super) folder: TempDir,
}

impl Checkout {
    /// From the repository of the working folder.
    pub fn of(name: &str) -> Result<Self, Failure> {
        let revision = Revision::named(name)?;
        let folder = tempfile::Builder::new().prefix("fracas-base-").tempdir();
        let folder = folder.map_err(|cause| cannot(format!("check out `{name}`"), cause))?;
        let root = folder.path().join("base");
        let mut checkout =
            Self { revision: revision.clone(), root: root.clone(), worktrees: Vec::new(), folder };
        checkout.add(&revision, &root)?;
        Ok(checkout)
    }

    /// Where the checkout has, or would have, one of the user's files. Absent for a file that
    /// belongs to no commit.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let within = self.revision.within(path)?;
        let own = self.root.join(&within);
        (own.exists() || !self.revision.ignores(&within)).then_some(own)
    }

    fn add(&mut self, revision: &Revision, place: &Path) -> Result<(), Failure> {
        let doing = format!("check out {}", revision.commit);
        let mut add = revision.git();
        add.args(["worktree", "add", "--quiet", "--detach"]).arg(place).arg(&revision.commit);
        self.worktrees.push((revision.root.clone(), place.to_owned()));
        run(add.stdout(io::stderr()), &doing, "git worktree add")?;
        for entry in revision.tree().map_err(|cause| cannot(&doing, cause))? {
            let Some(commit) = &entry.commit else { continue };
            let own = revision.root.join(&entry.path);
            // The head does without a submodule whose folder is empty, and so can the base.
            let is_left_out = own.read_dir().is_ok_and(|mut files| files.next().is_none());
            if let Some(inner) = revision.submodule(&entry.path, commit) {
                self.add(&inner, &place.join(&entry.path))?;
            } else if !is_left_out {
                let mut fetch = git();
                fetch.args(["submodule", "update", "--init", "--recursive", "--", &entry.path]);
                run(fetch.current_dir(place).stdout(io::stderr()), &doing, "git submodule update")?;
            }
        }
        Ok(())
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        for (repository, place) in self.worktrees.iter().rev() {
            let mut remove = git();
            remove.current_dir(repository).args(["worktree", "remove", "--force"]).arg(place);
            if let Some(cause) = ask(&mut remove).err().filter(|_| place.join(".git").exists()) {
                output::warn(format!(
                    "run `git worktree prune` to forget the base's checkout: {cause}"
                ));
            }
        }
    }
}

/// Runs a step that may reach for the network, and so for a password.
pub(super) fn run(command: &mut Command, doing: &str, shown: &str) -> Result<(), Failure> {
    let failed = |cause: String| cannot(doing, format!("`{shown}` {cause}"));
    let mut group = Group::start(command).map_err(|e| failed(format!("did not start: {e}")))?;
    loop {
        match group.wait(Duration::from_millis(250))? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(failed(format!("failed ({status})"))),
            None if group.is_stopped() => {
                return Err(failed(
                    "wants the terminal, as for a password; store the credentials or start an SSH \
                     agent, so that it needs no answer"
                        .to_owned(),
                ));
            }
            None => {}
        }
    }
}

pub(super) fn cannot(doing: impl std::fmt::Display, cause: impl std::fmt::Display) -> Failure {
    Failure::bad_input(format!("cannot {doing}: {cause}"))
}
