//! The project's files, by their paths from its root.

use fracas_sim::Source;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Repository;

impl Source for Repository {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(on_disk(path))
    }
}

pub fn exists(path: &str) -> bool {
    on_disk(path).exists()
}

pub fn text(path: &str) -> String {
    fs::read_to_string(on_disk(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The files in a folder and below it whose names end so, sorted.
pub fn files_under(folder: &str, ending: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(on_disk(folder)).unwrap() {
        let entry = entry.unwrap();
        let path = format!("{folder}/{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            paths.extend(files_under(&path, ending));
        } else if path.ends_with(ending) {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

fn on_disk(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
