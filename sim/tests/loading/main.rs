//! Scenario files as users write them: what loads, and what is said of what does not.

mod shipped;

use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::io;

struct Disk;

impl Source for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

fn load_from_disk(path: &str) -> Result<Scenario, LoadError> {
    Scenario::load(path, &Disk, &Overrides::default())
}
