//! Loads a built-in scenario, or a file.

use fracas_sim::{LoadError, Overrides, Scenario, Source};

struct BuiltIns;

impl Source for BuiltIns {
    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        fracas_scenarios::file(path).map_or_else(|| std::fs::read(path), |bytes| Ok(bytes.to_vec()))
    }
}

pub fn load(name_or_path: &str, scale: f64) -> Result<Scenario, LoadError> {
    let mut overrides = Overrides::default();
    overrides.scale = Some(scale);
    load_with(name_or_path, &overrides)
}

pub fn load_with(name_or_path: &str, overrides: &Overrides) -> Result<Scenario, LoadError> {
    let name = name_or_path.trim_end_matches(".toml");
    Scenario::load(&format!("{name}.toml"), &BuiltIns, overrides)
}
