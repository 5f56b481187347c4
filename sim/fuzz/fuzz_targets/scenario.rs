//! Any bytes load, or are refused with a message that can be printed.

#![no_main]

use fracas_fuzz::files;
use fracas_sim::{Overrides, Scenario};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match files::load(input, &Overrides::default()) {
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
});
