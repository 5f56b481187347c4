//! The statistics, on seeded synthetic samples. Nothing here reads a clock.

use super::*;
use crate::commands::gate::program::{Figures, TickTime};

/// Symmetric about 0, with the heavy tails of a busy machine.
fn noise(rng: &mut Rng, size: f64) -> f64 {
    size * (rng.f64() - rng.f64()) * if rng.u8(..10) == 0 { 20.0 } else { 1.0 }
}

/// How many of `gates` end in `verdict`.
fn tally(rule: &Rule, gates: usize, slowdown: f64, size: f64, verdict: Verdict) -> usize {
    let (mut rng, shift) = (Rng::with_seed(1), rule::log_ratio(slowdown));
    let mut gate = || rule.follow((0..40).map(|_| shift + noise(&mut rng, size)));
    (0..gates).filter(|_| gate() == verdict).count()
}

#[test]
fn false_alarms_keep_to_the_risk_however_loud_the_noise_and_however_often_it_is_looked_at() {
    // Noise so loud that the threshold protects nothing. At most 100 are expected, give or take 10.
    let alarms = tally(&Rule::new(3.0, 40, 0.05), 2000, 0.0, 10.0, Verdict::Slower);
    assert!((60..=125).contains(&alarms), "{alarms}");
}

#[test]
fn a_slowdown_of_the_threshold_is_caught_and_unchanged_code_passes() {
    let rule = Judge::new([3.0, 40.0], 40, 1).unwrap().median;
    assert!(tally(&rule, 200, 3.0, 0.03, Verdict::Slower) >= 190);
    assert!(tally(&rule, 200, 3.0, 0.3, Verdict::Pass) <= 5);
    assert!(tally(&rule, 200, 0.0, 0.03, Verdict::Pass) >= 190);
    assert_eq!(tally(&rule, 50, -20.0, 0.03, Verdict::Pass), 50);
    assert_eq!(tally(&rule, 50, 0.5, 0.001, Verdict::Pass), 50, "sure, but too small to matter");
    assert!(tally(&rule, 200, 0.0, 0.5, Verdict::Undecided) >= 180);
}

#[test]
fn more_scenarios_need_more_evidence_each() {
    let fewest = |count| Judge::new([3.0, 40.0], 100, count).unwrap().median.fewest_samples();
    assert!(fewest(16).unwrap() >= fewest(1).unwrap() + 4);
    assert!(Judge::new([3.0, 40.0], 8, 1).is_err());
}

/// The nanoseconds of the stages `query` and `commit` in a tick.
type TickCost = fn(usize) -> [f64; 2];

/// Gates two programs on a machine that drifts, and stalls on one tick in 30.
fn gate(seed: u64, base: TickCost, head: TickCost) -> (Verdict, Timing) {
    let judge = Judge::new([3.0, 40.0], 60, 1).unwrap();
    let (mut rng, mut samples) = (Rng::with_seed(seed), Samples::default());
    while samples.pairs() < 60 && judge.verdict(&samples) == Verdict::Undecided {
        let weather = 1.0 + rng.f64();
        let mut play = |cost: TickCost, tick| {
            let stall = if rng.u8(..30) == 0 { 8.0 } else { 1.0 };
            let [query, commit] =
                cost(tick).map(|ns| (ns * weather * stall * (1.0 + 0.05 * rng.f64())) as u64);
            let stages = Figures::from([("query".into(), query), ("commit".into(), commit)]);
            TickTime { ns: query + commit, stages }
        };
        let (base, head) = (0..100).map(|tick| (play(base, tick), play(head, tick))).unzip();
        samples.add(&Pair { base, head, warm: (0..100).collect() });
    }
    (judge.verdict(&samples), judge.timing(&samples))
}

const STEADY: TickCost = |_| [9e5, 1e5];

#[test]
fn the_machines_stalls_are_not_the_programs_tail() {
    for seed in 0..10 {
        assert_eq!(gate(seed, STEADY, STEADY).0, Verdict::Pass, "seed {seed}");
    }
}

#[test]
fn the_stage_that_moved_is_named_even_if_it_is_a_small_one() {
    let (verdict, timing) = gate(1, STEADY, |_| [9e5, 1.4e5]);
    let stage = &timing.median.stages[0];
    assert_eq!((verdict, stage.stage.as_str()), (Verdict::Slower, "commit"));
    assert!((stage.change_percent - 4.0).abs() < 0.5, "{stage:?}");
}

#[test]
fn a_spike_on_every_fiftieth_tick_fails_the_tail_alone() {
    let (_, timing) = gate(1, STEADY, |tick| [9e5, if tick % 50 == 49 { 11e5 } else { 1e5 }]);
    assert_eq!((timing.median.verdict, timing.tail.verdict), (Verdict::Pass, Verdict::Slower));
    assert_eq!(timing.tail.stages[0].stage, "commit");
}

#[test]
fn a_spike_that_only_moves_to_other_ticks_passes() {
    let base: TickCost = |tick| [9e5, if tick % 50 == 10 { 11e5 } else { 1e5 }];
    let head: TickCost = |tick| [9e5, if tick % 50 == 20 { 11e5 } else { 1e5 }];
    assert_eq!(gate(1, base, head).0, Verdict::Pass);
}

#[test]
fn idle_ticks_do_not_hide_a_slower_fight() {
    let base: TickCost = |tick| [if tick < 70 { 1e4 } else { 9e5 }, 1e4];
    let head: TickCost = |tick| [if tick < 70 { 1e4 } else { 9.6e5 }, 1e4];
    assert_eq!(gate(1, base, head).1.median.verdict, Verdict::Slower);
}

#[test]
fn calibration_tells_a_quiet_machine_from_a_loud_one() {
    let (rule, mut rng) = (Rule::new(3.0, 30, 0.0025), Rng::with_seed(1));
    let [quiet, loud] = [0.002, 0.3].map(|size| {
        let samples: Vec<_> = (0..30).map(|_| noise(&mut rng, size)).collect();
        calibration::sensitivity(&rule, &samples, 30)
    });
    assert!(quiet.detectable_percent.unwrap() < 2.0 && quiet.undecided_percent < 5.0, "{quiet:?}");
    assert!(loud.detectable_percent.unwrap() > 10.0 && loud.undecided_percent > 50.0, "{loud:?}");
    assert_eq!(calibration::sensitivity(&rule, &[], 30).detectable_percent, None);
}
