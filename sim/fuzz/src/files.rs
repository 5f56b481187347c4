//! One input as several files.

use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::io;

/// The bytes before the first form feed, and those after it.
pub fn split(input: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == b'\x0c');
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// The input's first part is the root file. Its second is every file that is included or named as
/// a map.
pub fn load(input: &[u8], overrides: &Overrides) -> Result<Scenario, LoadError> {
    Scenario::load(ROOT, &Parts(input), overrides)
}

/// What loads can be written out as it is, and each error has a line.
pub fn check(loaded: Result<Scenario, LoadError>) {
    match loaded {
        Ok(scenario) => {
            for warning in scenario.warnings() {
                assert!(warning.to_string().contains(warning.file()));
            }
            let copy = Scenario::from_toml(&scenario.to_toml()).expect("its own text loads");
            assert_eq!(copy.fingerprint(), scenario.fingerprint());
        }
        Err(error) => {
            assert!(error.diagnostics().iter().all(|each| each.line().is_some()), "{error}");
            assert!(error.to_string().contains(error.diagnostics()[0].file()), "{error}");
        }
    }
}

const ROOT: &str = "root.toml";

struct Parts<'a>(&'a [u8]);

impl Source for Parts<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (root, other) = split(self.0);
        Ok(if path == ROOT { root } else { other }.to_vec())
    }
}
