//! The files that the project ships load without complaint.

use crate::overrides;
use fracas_sim::{Overrides, Scenario, Source};
use std::{fs, io};

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios");

struct Disk;

impl Source for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

#[test]
fn every_case_loads_with_its_expectations() {
    let entries = fs::read_dir(format!("{SCENARIOS}/cases")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scenario = Scenario::load(path.to_str().unwrap(), &Disk, &Overrides::default());
        assert!(scenario.unwrap().expectation_count() > 0, "{path:?}");
    }
}

#[test]
fn the_yardstick_is_quiet_up_to_a_million_units() {
    let path = format!("{SCENARIOS}/builtin/yardstick.toml");
    for (scale, units) in [(1.0, 100_000), (10.0, 1_000_000)] {
        let overrides = overrides(|overrides| overrides.scale = Some(scale));
        let yardstick = Scenario::load(&path, &Disk, &overrides).unwrap();
        assert_eq!(yardstick.unit_count(), units);
        assert!(yardstick.warnings().is_empty(), "{:?}", yardstick.warnings());
    }
}
