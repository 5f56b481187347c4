//! No change to a sound file makes the loader panic, or fail without naming a line.

use crate::{EVERY_KEY, Files};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const VALUES: &[&str] = &[
    "0",
    "-1",
    "1",
    "0.5",
    "1e15",
    "1e300",
    "nan",
    "4294967296",
    "true",
    "''",
    "'é'",
    "'idle'",
    "'1e9s'",
    "'-5%'",
    "'random'",
    "[]",
    "[[]]",
    "[0, 0]",
    "['mud']",
    "{}",
    "[{}]",
    "07:32:00",
];

#[derive(Clone, Debug)]
enum Mutation {
    Value(&'static str),
    RemoveLine,
    CopyLineTo(Index),
    Byte(Index, u8),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    prop_oneof![
        6 => select(VALUES).prop_map(Mutation::Value),
        2 => Just(Mutation::RemoveLine),
        1 => any::<Index>().prop_map(Mutation::CopyLineTo),
        1 => any::<(Index, u8)>().prop_map(|(at, byte)| Mutation::Byte(at, byte)),
    ]
}

fn mutate(lines: &mut Vec<Vec<u8>>, at: Index, mutation: Mutation) {
    let at = at.index(lines.len());
    match mutation {
        Mutation::Value(value) => replace_last_value(&mut lines[at], value),
        Mutation::RemoveLine => drop(lines.remove(at)),
        Mutation::CopyLineTo(to) => lines.insert(to.index(lines.len()), lines[at].clone()),
        Mutation::Byte(column, byte) => *column.get_mut(&mut lines[at]) = byte,
    }
}

/// Up to the brace that closes its table, if there is one.
fn replace_last_value(line: &mut Vec<u8>, value: &str) {
    let Some(sign) = line.iter().rposition(|&byte| byte == b'=') else { return };
    let end = (sign..line.len()).find(|&at| line[at] == b'}').unwrap_or(line.len());
    line.splice(sign + 1..end, value.bytes());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_file_loads_or_is_refused(
        mutations in prop::collection::vec((any::<Index>(), mutation()), 1..4),
    ) {
        let mut lines = EVERY_KEY.lines().filter(|line| !line.is_empty()).map(Vec::from).collect();
        for (at, mutation) in mutations {
            mutate(&mut lines, at, mutation);
        }
        let diagnostics = match Files(&[("a.toml", lines.join(&b'\n'))]).load() {
            Ok(scenario) => scenario.warnings().to_vec(),
            Err(error) => {
                prop_assert!(!error.diagnostics().is_empty());
                error.diagnostics().to_vec()
            }
        };
        for diagnostic in diagnostics {
            let place = format!("a.toml:{}", diagnostic.line().unwrap());
            prop_assert!(diagnostic.to_string().contains(&place), "{diagnostic}");
        }
    }
}
