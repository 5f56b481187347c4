//! What the hunt tries next: the worst start so far, with one thing changed.

use super::layout::{Layout, Position};
use fracas_sim::Overrides;
use std::array::from_fn;

/// A way to begin the fight.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub seed: u64,
    /// By spawn entry.
    pub places: Vec<Position>,
}

impl Guess {
    pub fn original(seed: u64, layout: &Layout) -> Self {
        Self { seed, places: layout.entries.iter().map(|entry| entry.at).collect() }
    }

    /// The entries that are not where the file has them.
    pub fn moved(&self, layout: &Layout) -> impl Iterator<Item = (usize, Position)> {
        let places = self.places.iter().copied().enumerate();
        places.filter(|&(entry, place)| place != layout.entries[entry].at)
    }

    pub fn overrides(&self, layout: &Layout) -> Overrides {
        let set = |(entry, [x, y]): (usize, Position)| format!("spawn.{entry}.at=[{x:?}, {y:?}]");
        let mut overrides = Overrides::default();
        overrides.seed = Some(self.seed);
        overrides.sets = self.moved(layout).map(set).collect();
        overrides
    }
}

pub struct Guesser<'a> {
    layout: &'a Layout,
    movable: Vec<usize>,
    seed: u64,
    rolls: u64,
}

impl<'a> Guesser<'a> {
    pub fn new(layout: &'a Layout, movable: Vec<usize>, seed: u64) -> Self {
        Self { layout, movable, seed, rolls: 0 }
    }

    /// Never `worst` itself.
    pub fn vary(&mut self, worst: &Guess) -> Guess {
        let mut next = worst.clone();
        if !self.movable.is_empty() && self.roll() < 0.75 {
            let pick = self.below(self.movable.len());
            let entry = self.movable[pick];
            let wanted = self.place(worst, entry);
            next.places[entry] = self.layout.confine(entry, wanted);
        }
        while next == *worst {
            next.seed = self.below(1 << 31) as u64;
        }
        next
    }

    /// On another entry, since work peaks where crowds meet; or near where it is; or anywhere.
    fn place(&mut self, worst: &Guess, entry: usize) -> Position {
        let ([low, high], count) = (self.layout.arena, worst.places.len());
        match self.below(3) {
            0 if count > 1 => worst.places[(entry + 1 + self.below(count - 1)) % count],
            1 => {
                let reach = 1.0 / f64::from(2 << self.below(7));
                let mut step = |axis: usize| (self.roll() - 0.5) * reach * (high[axis] - low[axis]);
                from_fn(|axis| worst.places[entry][axis] + step(axis))
            }
            _ => from_fn(|axis| low[axis] + self.roll() * (high[axis] - low[axis])),
        }
    }

    /// From 0 up to 1.
    fn roll(&mut self) -> f64 {
        self.rolls += 1;
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed);
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        (self.roll() * count as f64) as usize
    }
}
