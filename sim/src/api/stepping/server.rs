//! Answers the gate's requests.

use super::setup::{Setup, parse};
use super::steppable::{Fault, Steppable};
use super::stopwatch::Stopwatch;
use crate::{Error, LimitError};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::time::Duration;

/// The version of the protocol, which a program states in its first line.
pub const VERSION: u32 = 1;

/// The one argument with which the gate starts a program.
pub const ARGUMENT: &str = "gate-serve";

/// Answers `requests` until they end, or until a [`Fault`] has been reported to the gate.
///
/// `clock` is monotonic and may start anywhere. `open` makes the program that the gate asks for.
/// An error is one of reading or writing.
pub fn serve<P: Steppable>(
    requests: impl BufRead,
    mut answers: impl Write,
    clock: &(dyn Fn() -> Duration + Sync),
    open: impl FnOnce(&Setup) -> Result<P, Fault>,
) -> io::Result<()> {
    let mut send = |text: &str| answers.write_all(text.as_bytes()).and_then(|()| answers.flush());
    send(&format!("fracas-gate {VERSION}\n"))?;
    let stopwatch = Stopwatch::new(clock);
    let mut server = Server { setup: Setup::default(), open: Some(open), program: None, stopwatch };
    for request in requests.lines() {
        match server.answer(&request?) {
            Ok(answer) => send(&answer)?,
            Err(fault) if is_limit(&fault) => return send(&format!("limit {fault}\n")),
            Err(fault) => return send(&format!("error {fault}\n")),
        }
    }
    Ok(())
}

fn is_limit(fault: &Fault) -> bool {
    fault.is::<LimitError>() || matches!(fault.downcast_ref(), Some(Error::Limit(_)))
}

struct Server<'a, P, Open> {
    setup: Setup,
    open: Option<Open>,
    program: Option<P>,
    stopwatch: Stopwatch<'a>,
}

impl<P: Steppable, Open: FnOnce(&Setup) -> Result<P, Fault>> Server<'_, P, Open> {
    fn answer(&mut self, request: &str) -> Result<String, Fault> {
        let (verb, rest) = request.split_once(' ').unwrap_or((request, ""));
        match (verb, &mut self.program) {
            ("option", None) => self.setup.take_option(rest).map(|()| String::new()),
            ("open", _) => {
                let open = self.open.take().ok_or("a scenario is already open")?;
                rest.clone_into(&mut self.setup.scenario);
                Ok(format!("ready {}\n", self.program.insert(open(&self.setup)?).ticks()))
            }
            ("step", Some(program)) => {
                (0..parse::<u32>(verb, rest)?).map(|_| step(program, &self.stopwatch)).collect()
            }
            ("state", Some(program)) => Ok(state(program, self.setup.census.as_deref())),
            _ => Err(format!("unexpected request `{request}`").into()),
        }
    }
}

fn step(program: &mut impl Steppable, stopwatch: &Stopwatch) -> Result<String, Fault> {
    let (played, took) = stopwatch.measure(|| program.play_tick(stopwatch));
    played?;
    let mut line = format!("tick {}", took.as_nanos());
    stopwatch.drain(|stage, took| line += &format!(" {stage}={}", took.as_nanos()));
    Ok(line + "\n")
}

fn state(program: &impl Steppable, census: Option<&str>) -> String {
    let counts = program.counts().into_iter().map(|(name, count)| format!(" {name}={count}"));
    let shares = census.map(|count| by_definition(program, count)).unwrap_or_default();
    format!("state {:016x}{}{shares}\n", program.state_hash(), counts.collect::<String>())
}

fn by_definition(program: &impl Steppable, count: &str) -> String {
    let mut totals = BTreeMap::<_, u64>::new();
    for charge in program.charges() {
        *totals.entry(charge.content).or_default() += charge.counts.named(count).unwrap_or(0);
    }
    let words = totals.into_iter().filter(|(_, total)| *total > 0).map(|(content, total)| {
        let name = utf8_percent_encode(&content.name, NON_ALPHANUMERIC);
        format!(" {count}/{}/{name}={total}", content.kind.name())
    });
    words.collect()
}
