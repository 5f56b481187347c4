//! No setting changes a result: one hash, one event log and the same work counts.

use crate::everyone;
use crate::generator::{TICKS, for_each_fight};
use fracas_sim::{IndexKind, Options, Scenario, Simulation, Work};

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    options: Options,
    explains: bool,
    shuffles: bool,
}

impl Setting {
    fn plain() -> Self {
        let mut options = Options::default();
        (options.index, options.events) = (IndexKind::Grid, true);
        Self { options, explains: false, shuffles: false }
    }

    fn with(change: impl FnOnce(&mut Self)) -> Self {
        let mut setting = Self::plain();
        change(&mut setting);
        setting
    }
}

/// Each differs from the plain one in a way or two.
pub fn settings(split_finely: bool) -> Vec<Setting> {
    let threaded = |threads, change: fn(&mut Setting)| {
        Setting::with(|it| {
            (it.options.threads, it.options.split_finely) = (threads, split_finely);
            change(it);
        })
    };
    vec![
        Setting::with(|it| it.options.events = false),
        Setting::with(|it| (it.options.index, it.shuffles) = (IndexKind::Brute, true)),
        Setting::with(|it| (it.options.index, it.explains) = (IndexKind::RTree, true)),
        Setting::with(|it| (it.options.cell_size, it.options.events) = (Some(0.37), false)),
        Setting::with(|it| (it.options.cell_size, it.options.simd) = (Some(53.1), false)),
        threaded(1, |it| (it.options.index, it.shuffles) = (IndexKind::Auto, true)),
        threaded(2, |it| (it.options.simd, it.shuffles) = (false, true)),
        threaded(3, |it| (it.explains, it.options.events) = (true, false)),
        threaded(8, |_| {}),
    ]
}

/// What one tick left.
struct Moment {
    hash: u64,
    work: Work,
    events: Vec<String>,
}

/// Also the tick and the limit that stopped it, if any did.
fn play(
    scenario: &Scenario,
    setting: Setting,
    ticks: u32,
) -> (Vec<Moment>, Option<(u32, &'static str)>) {
    let mut simulation = Simulation::new(scenario, setting.options).unwrap();
    if setting.explains {
        simulation.keep_chains_in_detail();
    }
    let mut moments = Vec::new();
    for tick in 0..ticks {
        if setting.shuffles && tick % 4 == 1 {
            simulation.shuffle_storage(tick.into());
        }
        let result = match setting.explains {
            true => simulation.step_explained(&everyone(&simulation)[..8]).map(drop),
            false => simulation.step(),
        };
        if let Err(error) = result {
            return (moments, Some((error.tick.0, error.limit)));
        }
        let events = simulation.events().map(|event| serde_json::to_string(&event).unwrap());
        moments.push(Moment {
            hash: simulation.hash(),
            work: simulation.work(),
            events: events.collect(),
        });
    }
    (moments, None)
}

/// Returns the work of the whole run.
pub fn assert_all_agree(scenario: &Scenario, settings: &[Setting], ticks: u32) -> Work {
    let plain = Setting::plain();
    let (expected, expected_stop) = play(scenario, plain, ticks);
    for &setting in settings {
        let (actual, stop) = play(scenario, setting, ticks);
        let Options { index, cell_size, events, .. } = setting.options;
        for (tick, (expected, mut actual)) in expected.iter().zip(actual).enumerate() {
            let place = format!("on tick {tick} with {setting:?}");
            let wanted = if events { &expected.events[..] } else { &[] };
            wanted.iter().zip(&actual.events).for_each(|(a, b)| assert_eq!(a, b, "{place}"));
            assert_eq!(wanted.len(), actual.events.len(), "the number of events {place}");
            assert_eq!(expected.hash, actual.hash, "the hash {place}");
            if (index, cell_size) != (plain.options.index, plain.options.cell_size) {
                actual.work.tested = expected.work.tested;
            }
            assert_eq!(expected.work, actual.work, "{place}");
        }
        assert_eq!(expected_stop, stop, "with {setting:?}");
    }
    expected.last().map(|moment| moment.work).unwrap_or_default()
}

#[test]
fn no_setting_changes_a_random_fight() {
    let mut seen = [0; 5];
    for_each_fight(40, |fight| {
        let work = assert_all_agree(&fight.scenario, &settings(true), TICKS);
        let counts = [work.hits, work.deaths, work.pulses, work.buffs, work.triggers];
        seen.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    });
    assert!(seen.iter().all(|&count| count > 100), "too little happened: {seen:?}");
}
