//! Flags that take a list of values.

use crate::io::failure::Failure;
use crate::io::output::count;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::RangeInclusive;

/// A value given twice would count twice in every median.
pub fn distinct<T: Debug>(flag: &str, values: impl Iterator<Item = T>) -> Result<Vec<T>, Failure> {
    let (values, mut seen): (Vec<T>, _) = (values.collect(), BTreeSet::new());
    match values.iter().position(|value| !seen.insert(format!("{value:?}"))) {
        Some(at) => Err(Failure::bad_input(format!("value {} of {flag} is a repeat", at + 1))),
        None => Ok(values),
    }
}

pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a whole number, or a rising range such as 1-10"),
    }
}

/// Those of `--seeds`.
pub fn seed_list(ranges: &[RangeInclusive<u64>], most: usize) -> Result<Vec<u64>, Failure> {
    let seeds = distinct("--seeds", ranges.iter().cloned().flatten().take(most + 1))?;
    let too_many = || format!("--seeds has more than the limit of {}", count(most as u64));
    if seeds.len() > most { Err(Failure::bad_input(too_many())) } else { Ok(seeds) }
}
