//! Whether one figure rose by more than the seeds explain.

/// With fewer, not even a head that is above the base on every seed is clearly so.
pub const FEWEST_SEEDS: usize = 5;

/// One figure on both sides, as means over the seeds.
#[derive(Clone, Copy, Debug)]
pub struct Rise {
    pub base: f64,
    pub head: f64,
    pub is_clear: bool,
}

impl Rise {
    /// Both have a figure for each seed.
    pub fn between(base: &[f64], head: &[f64]) -> Self {
        Self { base: mean(base), head: mean(head), is_clear: is_clearly_above(base, head) }
    }

    pub fn added(self) -> f64 {
        self.head - self.base
    }

    pub fn exceeds(self, percent: f64) -> bool {
        100.0 * self.added() > percent * self.base
    }
}

pub fn mean(sample: &[f64]) -> f64 {
    sample.iter().sum::<f64>() / sample.len() as f64
}

/// The Mann-Whitney test, one-sided at 1 in 200. It is in whole numbers, so every machine agrees.
fn is_clearly_above(base: &[f64], head: &[f64]) -> bool {
    /// The square of the normal quantile, in thousandths.
    const Z_SQUARED: i128 = 6635;
    let signs = head.iter().flat_map(|new| base.iter().map(|old| new.total_cmp(old) as i128));
    let (lead, n) = (signs.sum::<i128>(), head.len() as i128);
    lead > 0 && 3000 * lead * lead >= Z_SQUARED * n * n * (2 * n + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_the_fewest_seeds_a_rise_is_clear_only_without_overlap() {
        let base = [1.0, 2.0, 3.0, 4.0, 5.0];
        assert_eq!(base.len(), FEWEST_SEEDS);
        assert!(is_clearly_above(&base, &base.map(|it| it + 4.5)));
        assert!(!is_clearly_above(&base, &base.map(|it| it + 4.0)));
        assert!(!is_clearly_above(&base, &base.map(|it| it - 4.5)));
        assert!(!is_clearly_above(&base[1..], &[9.0; 4]));
    }

    #[test]
    fn the_same_fight_on_other_seeds_is_seldom_a_clear_rise() {
        let mut dice = fastrand::Rng::with_seed(1);
        for seeds in [5, 8, 20] {
            let mut sample = || Vec::from_iter((0..seeds).map(|_| dice.f64()));
            let alarms = (0..20_000).filter(|_| is_clearly_above(&sample(), &sample())).count();
            assert!((30..=120).contains(&alarms), "{alarms} of 20,000 with {seeds} seeds");
        }
    }
}
