//! One pinned hash for each crowd and the gauntlet, whatever the threads, the index and the order
//! of storage, and across restores, which empty every cache.

use crate::{crowds, load};
use fracas_sim::{IndexKind, Options, Scenario, Simulation};

/// Small enough for the brute-force index.
const SCALE: f64 = 0.2;
const GAUNTLET_SCALE: f64 = 0.01;
const TICKS: u32 = 120;

/// A change of the rules or of a scenario changes these. The failure prints the new table.
const PINNED: &[(&str, u64)] = &[
    ("armies", 0x264fcbdf1e583279),
    ("arpg", 0x1ee13f2cc3a89c0b),
    ("bullet-hell", 0x21e1984b574868ba),
    ("chain-reaction", 0x33dd9bc5586b5dae),
    ("chokepoint", 0x73bf35b624bc3581),
    ("horde", 0xc51ea4defad7a548),
    ("meteor-storm", 0x563046dcbafd7a8c),
    ("plague", 0xd6cd5fa377b97d00),
    ("raid", 0x835befe3bbed9ffe),
    ("rts", 0xee5b05058eb7e606),
    ("skirmishes", 0x4b1267de0ccacc8f),
    ("survivors", 0x6e6017874a890484),
    ("gauntlet", 0x2f0b51b7769baf0a),
];

fn hash(scenario: &Scenario, threads: usize, index: IndexKind) -> u64 {
    let mut options = Options::default();
    (options.threads, options.index, options.split_finely) = (threads, index, threads > 1);
    let mut simulation = Simulation::new(scenario, options).unwrap();
    for tick in 0..TICKS {
        if threads > 1 && tick % 50 == 25 {
            simulation.shuffle_storage(tick.into());
        }
        if index == IndexKind::RTree && tick % 40 == 30 {
            let snapshot = simulation.snapshot().unwrap();
            simulation = Simulation::new(scenario, options).unwrap();
            simulation.restore(&snapshot).unwrap();
        }
        simulation.step().unwrap();
    }
    simulation.hash()
}

#[test]
fn each_crowd_has_its_one_hash() {
    let agreed = |(name, scale)| {
        let scenario = load(name, scale);
        let plain = hash(&scenario, 1, IndexKind::Auto);
        for (threads, index) in [(3, IndexKind::Grid), (2, IndexKind::RTree), (1, IndexKind::Brute)]
        {
            assert_eq!(
                hash(&scenario, threads, index),
                plain,
                "{name}: {index}, {threads} threads"
            );
        }
        (name, plain)
    };
    let scaled = crowds().map(|name| (name, SCALE)).chain([("gauntlet", GAUNTLET_SCALE)]);
    let fresh: Vec<_> = scaled.map(agreed).collect();
    let rows: Vec<_> =
        fresh.iter().map(|(name, hash)| format!("    ({name:?}, {hash:#018x}),")).collect();
    assert!(fresh == PINNED, "the hashes are now:\n{}", rows.join("\n"));
}
