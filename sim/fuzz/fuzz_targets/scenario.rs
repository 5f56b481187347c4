//! Any bytes load, or are refused with a message that can be printed.

#![no_main]

use fracas_fuzz::files;
use fracas_sim::Overrides;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    files::check(files::load(input, &Overrides::default()));
});
