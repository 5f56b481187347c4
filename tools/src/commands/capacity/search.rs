//! Finds the size at which a cost crosses its budget. It knows nothing of fights.

/// A search ends when the size that fails is within this factor of the one that fits.
const PRECISION: f64 = 1.04;
/// While no crossing is known, each step changes the size by a factor between these.
const STEPS: [f64; 2] = [1.08, 4.0];

/// Both ends were measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    /// Absent where even a size of 1 is over the budget.
    pub fits: Option<u64>,
    /// Absent where even the largest size fits.
    pub fails: Option<u64>,
}

/// `load` gives a size's cost as a multiple of the budget. Sizes go from 1 to `most`.
pub fn bracket<E>(
    start: u64,
    most: u64,
    mut load: impl FnMut(u64) -> Result<f64, E>,
) -> Result<Bracket, E> {
    let mut found = Bracket { fits: None, fails: None };
    let (mut size, mut least_step) = (start.clamp(1, most), STEPS[0]);
    loop {
        let load = load(size)?;
        *(if load <= 1.0 { &mut found.fits } else { &mut found.fails }) = Some(size);
        // As if cost went with size; but ever longer steps, in case it hardly does.
        let step = load.max(load.recip()).clamp(least_step, STEPS[1]);
        least_step = (least_step * least_step).min(STEPS[1]);
        size = match (found.fits, found.fails) {
            (Some(fits), None) if fits < most => ((fits as f64 * step).ceil() as u64).min(most),
            (None, Some(fails)) if fails > 1 => ((fails as f64 / step) as u64).max(1),
            (Some(fits), Some(fails)) if fails > (fits as f64 * PRECISION).ceil() as u64 => {
                ((fits as f64 * fails as f64).sqrt() as u64).max(fits + 1)
            }
            _ => return Ok(found),
        };
    }
}

/// Searches `rounds` times, each from where the last ended and with measurements of its own, so
/// that one unlucky measurement spoils one answer.
pub fn repeat<E>(
    rounds: usize,
    mut start: u64,
    most: u64,
    mut load: impl FnMut(usize, u64) -> Result<f64, E>,
) -> Result<Vec<Bracket>, E> {
    let search = |round| {
        let found = bracket(start, most, |size| load(round, size))?;
        // Starting from either end in turn favors neither.
        let ends =
            if round % 2 == 0 { [found.fails, found.fits] } else { [found.fits, found.fails] };
        start = ends[0].or(ends[1]).unwrap_or(start);
        Ok(found)
    };
    (0..rounds).map(search).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOST: u64 = 5_000_000;

    fn search(start: u64, load: impl Fn(f64) -> f64) -> (Bracket, usize) {
        let mut probes = 0;
        let found = bracket(start, MOST, |size| {
            probes += 1;
            Ok::<_, ()>(load(size as f64))
        });
        (found.unwrap(), probes)
    }

    #[test]
    fn the_crossing_is_found_whatever_the_curve() {
        let curves: [fn(f64) -> f64; 5] = [
            |share| share,
            |share| share * share,
            |share| 0.999 + 0.001 * share,
            |share| if share <= 1.0 { 0.0 } else { 1.0001 },
            |share| if share <= 1.0 { 0.5 } else { f64::INFINITY },
        ];
        for (nth, curve) in curves.into_iter().enumerate() {
            for crossing in [1.5, 7.5, 999.5, 123_456.5, 4_900_000.5] {
                for start in [1, 1000, MOST] {
                    let (found, probes) = search(start, |size| curve(size / crossing));
                    let [fits, fails] = [found.fits, found.fails].map(|end| end.unwrap() as f64);
                    let case = format!("curve {nth}, {crossing} from {start}: {found:?}");
                    assert!(fits < crossing && crossing < fails, "{case}");
                    assert!(fails <= (fits * PRECISION).ceil() && probes <= 24, "{case} {probes}");
                }
            }
        }
    }

    #[test]
    fn a_budget_may_hold_everything_or_nothing() {
        assert_eq!(search(1000, |_| 0.9).0, Bracket { fits: Some(MOST), fails: None });
        assert_eq!(search(1000, |_| 1.1).0, Bracket { fits: None, fails: Some(1) });
    }

    #[test]
    fn one_hiccup_does_not_move_the_best_answer() {
        for hiccup in 0..25 {
            let mut probes = 0..;
            let rounds = repeat(5, 1000, MOST, |_, size| {
                let noise = if probes.next() == Some(hiccup) { 100.0 } else { 1.0 };
                Ok::<_, ()>(noise * size as f64 / 80_000.0)
            });
            let answers = rounds.unwrap().into_iter().map(|found| found.fits.unwrap_or(0) as f64);
            let answer = answers.fold(0.0, f64::max);
            assert!((76_000.0..=80_000.0).contains(&answer), "{hiccup}: {answer}");
        }
    }
}
