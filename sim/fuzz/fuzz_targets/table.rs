//! A CSV file is imported or refused, and what is imported can be written out.

#![no_main]

use fracas_fuzz::files;
use fracas_sim::Overrides;

const ROOTS: [&str; 2] = [
    "format = 2\nimport = [{ csv = 't', into = 'units' }]",
    "format = 2\nimport = [{ csv = 't', into = 'attacks', extends = 'blow' }]\n\
     attacks.blow = { boxes = [{ circle = 1 }], on_hit = [{ damage = 1 }] }",
];

libfuzzer_sys::fuzz_target!(|table: &[u8]| {
    for root in ROOTS {
        let input = [root.as_bytes(), b"\x0c", table].concat();
        files::check(files::load(&input, &Overrides::default()));
    }
});
