//! Changing a scenario value by value. Changes to its bytes seldom leave one that loads.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use toml::{Table, Value};

/// The ends of the ranges that keys allow, and the smallest steps off 0 and 1.
const WHOLE: &[i64] =
    &[0, 1, 2, 3, -1, 64, 180, 360, 10_000, 65_535, 1_000_000, -1_000_000, 1_000_000_000];
const DECIMAL: &[f64] = &[-0.0, 1e-300, 1e-44, 1e-20, 1e-6, 0.5, -0.5, 0.999_999_9, 1e15, -1e15];

pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let changed = parse(&buffer[..size]).filter(|_| rng.u8(..8) > 0).and_then(|mut root| {
        for _ in 0..rng.u8(1..4) {
            let nth = rng.usize(..leaves(&mut root).len().max(1));
            change(leaves(&mut root).into_iter().nth(nth)?, rng);
        }
        write(&root, &mut buffer[..most])
    });
    changed.unwrap_or_else(|| fuzzer_mutate(buffer, size, most))
}

/// One scenario with the content of both, so that rules meet which no sample has together.
pub fn cross(first: &[u8], second: &[u8], out: &mut [u8], seed: u32) -> usize {
    let crossed = parse(first).zip(parse(second)).and_then(|(mut first, second)| {
        merge(&mut first, second, &mut Rng::with_seed(seed.into()));
        write(&first, out)
    });
    crossed.unwrap_or(0)
}

fn parse(bytes: &[u8]) -> Option<Value> {
    let mut root: Table = toml::from_slice(bytes).ok()?;
    root.remove("expect");
    Some(root.into())
}

fn write(root: &Value, out: &mut [u8]) -> Option<usize> {
    let text = toml::to_string(root).ok()?;
    out.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    Some(text.len())
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Table(table) => table.iter_mut().flat_map(|entry| leaves(entry.1)).collect(),
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::String(_) | Value::Datetime(_) => Vec::new(),
        leaf => vec![leaf],
    }
}

fn change(leaf: &mut Value, rng: &mut Rng) {
    *leaf = match (&*leaf, rng.u8(..4)) {
        (Value::Boolean(flag), _) => (!flag).into(),
        (_, 0) => rng.i64(0..30).into(),
        (_, 1) => DECIMAL[rng.usize(..DECIMAL.len())].into(),
        _ => WHOLE[rng.usize(..WHOLE.len())].into(),
    };
}

fn merge(into: &mut Value, from: Value, rng: &mut Rng) {
    match (into, from) {
        (Value::Table(into), Value::Table(from)) => {
            for (key, value) in from {
                match into.get_mut(&key) {
                    Some(earlier) => merge(earlier, value, rng),
                    None => drop(into.insert(key, value)),
                }
            }
        }
        (Value::Array(into), Value::Array(from)) if from.iter().all(Value::is_table) => {
            for item in from {
                // A name may be given only once.
                if item
                    .get("name")
                    .is_none_or(|name| into.iter().all(|it| it.get("name") != Some(name)))
                {
                    into.push(item);
                }
            }
        }
        (into, from) if rng.bool() => *into = from,
        _ => {}
    }
}
