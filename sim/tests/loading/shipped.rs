//! The files that the project ships load without complaint.

use crate::load_from_disk;

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios");

pub fn case_paths() -> Vec<String> {
    let entries = std::fs::read_dir(format!("{SCENARIOS}/cases")).unwrap();
    let mut paths: Vec<_> =
        entries.map(|entry| entry.unwrap().path().to_str().unwrap().to_owned()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

#[test]
fn every_case_loads_with_its_expectations() {
    for path in case_paths() {
        let scenario = load_from_disk(&path).unwrap();
        assert!(path.ends_with(&format!("{}.toml", scenario.name())), "{path}");
        assert!(scenario.expectation_count() > 0, "{path}");
    }
}

#[test]
fn the_yardstick_is_quiet_up_to_a_million_units() {
    let yardstick = load_from_disk(&format!("{SCENARIOS}/builtin/yardstick.toml")).unwrap();
    let mut tenfold = fracas_sim::Overrides::default();
    tenfold.scale = Some(10.0);
    let large = yardstick.with(&tenfold).unwrap();
    assert_eq!((yardstick.unit_count(), large.unit_count()), (100_000, 1_000_000));
    assert!(yardstick.warnings().is_empty(), "{:?}", yardstick.warnings());
    assert!(large.warnings().is_empty(), "{:?}", large.warnings());
}
