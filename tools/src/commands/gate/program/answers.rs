//! The lines that a program answers with.

use std::collections::BTreeMap;

/// Whole numbers by name: the nanoseconds of stages, or counts of work.
pub type Figures = BTreeMap<String, u64>;

#[derive(Clone, Debug, PartialEq)]
pub struct TickTime {
    pub ns: u64,
    pub stages: Figures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub hash: u64,
    pub counts: Figures,
}

pub fn tick(words: &str) -> Option<TickTime> {
    let mut words = words.split_whitespace();
    // A coarse clock may read 0, which has no ratio.
    Some(TickTime { ns: words.next()?.parse::<u64>().ok()?.max(1), stages: figures(words)? })
}

pub fn state(words: &str) -> Option<State> {
    let mut words = words.split_whitespace();
    Some(State { hash: u64::from_str_radix(words.next()?, 16).ok()?, counts: figures(words)? })
}

/// A name that comes twice is summed.
fn figures<'a>(words: impl Iterator<Item = &'a str>) -> Option<Figures> {
    let mut figures = Figures::new();
    for word in words {
        let (name, value) = word.split_once('=').filter(|(name, _)| !name.is_empty())?;
        let sum = figures.entry(name.to_owned()).or_default();
        *sum = sum.checked_add(value.parse().ok()?)?;
    }
    Some(figures)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_summed_by_name() {
        let stages = Figures::from([("a".into(), 4), ("b".into(), 2)]);
        assert_eq!(tick("9 a=1 b=2 a=3"), Some(TickTime { ns: 9, stages }));
        assert_eq!(state("fF").map(|state| state.hash), Some(255));
    }

    #[test]
    fn malformed_answers_are_refused() {
        for words in ["", "-1", "1.5", "1 a", "1 =2", "1 a=x", "1 a=18446744073709551615 a=1"] {
            assert_eq!((tick(words), state(words)), (None, None), "{words}");
        }
    }
}
