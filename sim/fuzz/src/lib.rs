//! What the fuzz targets share.

pub mod files;
pub mod stored;
pub mod values;

use fracas_sim::Scenario;

/// Whether it is small enough to play many times a second.
pub fn is_small(scenario: &Scenario) -> bool {
    scenario.unit_count() <= 300
}
