//! The program's side of the protocol, with a clock that gains 10 ns at each reading.

use super::*;
use crate::{IndexKind, Options, Scenario, Simulation};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

struct Counter(u64);

impl Steppable for Counter {
    fn ticks(&self) -> u32 {
        3
    }

    fn play_tick(&mut self, stopwatch: &Stopwatch) -> Result<(), Fault> {
        stopwatch.time("add", || self.0 += 1);
        if self.0 > 3 { Err("ran out\nof numbers".into()) } else { Ok(()) }
    }

    fn state_hash(&self) -> u64 {
        self.0 * 0x11
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        vec![("sums", self.0)]
    }
}

fn talk<P: Steppable>(requests: &str, open: impl FnOnce(&Setup) -> Result<P, Fault>) -> String {
    let (now, mut answers) = (AtomicU64::new(0), Vec::new());
    let clock = || Duration::from_nanos(now.fetch_add(10, Ordering::Relaxed));
    serve(requests.as_bytes(), &mut answers, &clock, open).unwrap();
    String::from_utf8(answers).unwrap()
}

#[test]
fn a_whole_conversation() {
    assert_eq!(
        talk("open any\nstep 2\nstate\nstep 2\nstate\n", |_| Ok(Counter(0))),
        "fracas-gate 1\nready 3\ntick 30 add=10\ntick 30 add=10\nstate 0000000000000022 sums=2\n\
         error ran out\nof numbers\n"
    );
}

#[test]
fn options_reach_the_program() {
    let requests = "option scale 0.5\noption set a = 1\noption index rtree\noption threads 3\n\
                    open my file.toml\n";
    let answers = talk(requests, |setup| {
        assert_eq!(setup.scenario, "my file.toml");
        assert_eq!(setup.overrides.scale, Some(0.5));
        assert_eq!(setup.overrides.sets, ["a = 1"]);
        assert_eq!((setup.options.index, setup.options.threads), (IndexKind::RTree, 3));
        Ok(Counter(0))
    });
    assert!(answers.ends_with("ready 3\n"));
}

#[test]
fn a_bad_request_is_an_error_and_the_last_answer() {
    for (requests, error) in [
        ("step 1", "unexpected request `step 1`"),
        ("option color red", "unknown option `color`"),
        ("option seed -1", "`-1` is no value for `seed`"),
        ("open a\nopen b", "a scenario is already open"),
        ("open a\nstep many", "`many` is no value for `step`"),
        ("open a\noption seed 1", "unexpected request `option seed 1`"),
    ] {
        let answers = talk(&format!("{requests}\nopen c\n"), |_| Ok(Counter(0)));
        assert!(answers.ends_with(&format!("error {error}\n")), "{answers}");
    }
}

#[test]
fn a_simulation_reports_its_stages_and_its_hash() {
    let text = "format = 1\nunits.a = {}\nspawn = [{ unit = 'a', faction = 'red' }]";
    let start = || Simulation::new(&Scenario::from_toml(text).unwrap(), Options::default());
    let answers = talk("open a\nstep 1\nstate\n", |_| Ok(start()?));
    let mut alone = start().unwrap();
    alone.step().unwrap();
    let stages = "decide=10 act=10 move=10 index=10 query=10 sort=10 resolve=10 commit=10";
    let expected = format!("tick 170 {stages}\nstate {:016x} queries=0 ", alone.hash());
    assert!(answers.contains(&expected), "{answers}");
}
