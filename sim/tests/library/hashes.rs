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
    ("armies", 0xe557e0e88414b7fe),
    ("bullet-hell", 0xbc4ce0254f7c7e25),
    ("chain-reaction", 0x33dd9bc5586b5dae),
    ("chokepoint", 0xc7328aab77964571),
    ("horde", 0x1b966b5298b251eb),
    ("meteor-storm", 0xc35878131fbc1b92),
    ("plague", 0xbe339c3ef90bf45a),
    ("raid", 0x2974236925660cab),
    ("skirmishes", 0xd0f000ec5f77a5a3),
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
