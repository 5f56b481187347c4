//! A scenario's files as a commit has them.

use crate::commands::gate::git::{Revision, TreeEntry, answer, ask, git};
use crate::io::loading::Disk;
use fracas_sim::Source;
use std::io;
use std::path::Path;

pub struct Committed {
    pub revision: Revision,
    pub tree: Vec<TreeEntry>,
}

/// What Git finds at a path, after following symbolic links.
enum Found {
    File(String),
    /// A link out of the repository, from its root.
    Outside(String),
    Nothing,
}

impl Committed {
    pub fn new(revision: Revision) -> io::Result<Self> {
        Ok(Self { tree: revision.tree()?, revision })
    }

    /// `path` starts from the root. Absent where the commit has no such file.
    pub fn bytes(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        for TreeEntry { path: folder, commit } in &self.tree {
            let rest = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'));
            if let Some((commit, rest)) = commit.as_ref().zip(rest) {
                let inner = self.revision.submodule(folder, commit).ok_or_else(|| {
                    io::Error::other(format!("the submodule `{folder}` lacks {commit}; fetch it"))
                })?;
                return Self::new(inner)?.bytes(rest);
            }
        }
        match self.find(path)? {
            // Filters turn a pointer of Git LFS into its file.
            Found::File(id) => {
                let (mut show, path) = (self.revision.git(), format!("--path={path}"));
                answer(show.args(["cat-file", "--filters", &path, &id]), "").map(Some)
            }
            Found::Outside(target) => {
                Disk.read(&self.revision.root.join(target).to_string_lossy()).map(Some)
            }
            Found::Nothing => Ok(None),
        }
    }

    fn find(&self, path: &str) -> io::Result<Found> {
        let mut check = self.revision.git();
        check.args(["cat-file", "--batch-check", "--follow-symlinks"]);
        let found = answer(&mut check, &format!("{}:{path}\n", self.revision.commit))?;
        let found = String::from_utf8_lossy(&found);
        let (first, rest) = found.split_once('\n').unwrap_or_default();
        Ok(match Vec::from_iter(first.split(' '))[..] {
            ["symlink", _] => Found::Outside(rest.trim_end().to_owned()),
            [id, "blob", _] if !id.contains(':') => Found::File(id.to_owned()),
            _ => Found::Nothing,
        })
    }

    /// The files in a folder of the working tree that Git does not ignore, from that folder.
    pub fn working_files(folder: &str) -> io::Result<Vec<String>> {
        let mut list = git();
        list.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        Ok(ask(list.current_dir(folder))?.split_terminator('\0').map(str::to_owned).collect())
    }
}

impl Source for Committed {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let Some(within) = self.revision.within(Path::new(path)) else { return Disk.read(path) };
        match self.bytes(&within)? {
            Some(bytes) => Ok(bytes),
            None if self.revision.ignores(&within) => Disk.read(path),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "the base has no such file")),
        }
    }
}
