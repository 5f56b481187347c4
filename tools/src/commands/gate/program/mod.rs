//! A program under test, and the gate's side of the stepping protocol.

mod answers;
mod group;
mod pipes;

pub use answers::{Figures, State, TickTime};
pub use group::Group;

use super::case::Target;
use crate::io::duration;
use crate::io::failure::{Exit, Failure};
use fracas_sim::stepping::{ARGUMENT, VERSION};
use pipes::{Pipes, Received};
use std::fmt::Display;
use std::process::{Command, Stdio};
use std::time::Duration;

/// How long a program that is done, or has failed, may take to exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// Of a program's own error message.
const MOST_LINES: usize = 400;

/// One process with a scenario open.
pub struct Session<'a> {
    target: &'a Target,
    timeout: Duration,
    group: Group,
    pipes: Pipes,
    /// The length of its run.
    pub ticks: u32,
    played: u64,
}

impl<'a> Session<'a> {
    pub fn open(target: &'a Target) -> Result<Self, Failure> {
        Self::open_by(Command::new(&target.program.path), target, target.program.timeout)
    }

    /// `command` starts the target's program, perhaps under a tool.
    pub fn open_by(
        command: Command,
        target: &'a Target,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        let mut session = Self::ask_to_open(command, target, timeout)?;
        session.ticks = session.expect("ready", |ticks| ticks.parse().ok())?;
        Ok(session)
    }

    /// The first line of the program's own reason, if it will not open the scenario.
    pub fn refusal(target: &'a Target) -> Result<Option<String>, Failure> {
        let command = Command::new(&target.program.path);
        let answer =
            Self::ask_to_open(command, target, target.program.timeout)?.next_line("ready")?;
        Ok(answer.strip_prefix("error ").map(|why| why.trim_start_matches("error: ").to_owned()))
    }

    fn ask_to_open(
        mut command: Command,
        target: &'a Target,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::start(&mut command).map_err(|cause| {
            Failure::bad_input(format!("cannot start {}: {cause}", target.program))
        })?;
        let pipes = Pipes::of(&mut group.child);
        let mut session = Self { target, timeout, group, pipes, ticks: 0, played: 0 };
        session.greet()?;
        for (name, value) in target.play.options() {
            session.pipes.send(&format!("option {name} {value}"));
        }
        session.pipes.send(&format!("open {}", target.scenario));
        Ok(session)
    }

    fn greet(&mut self) -> Result<(), Failure> {
        match self.expect("fracas-gate", |version| version.parse().ok())? {
            VERSION => Ok(()),
            other => Err(self.fault(format!(
                "speaks version {other} of the gate's protocol, and this gate speaks {VERSION}"
            ))),
        }
    }

    pub fn step(&mut self, ticks: u32) -> Result<Vec<TickTime>, Failure> {
        self.pipes.send(&format!("step {ticks}"));
        let times = (0..ticks).map(|_| self.expect("tick", answers::tick)).collect();
        self.played += u64::from(ticks);
        times
    }

    pub fn state(&mut self) -> Result<State, Failure> {
        self.pipes.send("state");
        self.expect("state", answers::state)
    }

    /// Lets the program exit by itself, so that a tool or a wrapper can finish its own work.
    pub fn close(mut self) -> Result<(), Failure> {
        self.pipes.close_input();
        match self.group.wait(self.timeout)? {
            Some(status) if status.success() => Ok(()),
            Some(status) => Err(self.fault(format!("failed at the end of its run ({status})"))),
            None => Err(self.fault("did not exit when its input closed")),
        }
    }

    fn expect<T>(&mut self, word: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Failure> {
        let line = self.next_line(word)?;
        let parsed = match line.split_once(' ').unwrap_or((&line, "")) {
            ("error", first) => return Err(self.reported(Exit::BadInput, first)),
            ("limit", first) => return Err(self.reported(Exit::Limit, first)),
            (found, rest) => parse(rest).filter(|_| found == word),
        };
        parsed.ok_or_else(|| {
            let start: String = line.chars().take(80).collect();
            self.fault(format!("wrote `{start}` in place of {}", self.awaited(word)))
        })
    }

    fn next_line(&mut self, word: &str) -> Result<String, Failure> {
        let what = match self.pipes.listen(self.timeout)? {
            Received::Line(line) => return Ok(line),
            Received::Overlong => "wrote an endless line in place of".to_owned(),
            Received::Closed => match self.group.wait(EXIT_TIMEOUT)? {
                Some(status) => format!("ended ({status}) before"),
                None => "closed its output before".to_owned(),
            },
            Received::Nothing => {
                let waited = duration::format(self.timeout.as_nanos() as u64);
                format!("hangs: the timeout of {waited} (--timeout) passed without")
            }
        };
        Err(self.fault(format!("{what} {}", self.awaited(word))))
    }

    fn awaited(&self, word: &str) -> String {
        let (scenario, tick) = (&self.target.scenario, self.played);
        match word {
            "fracas-gate" => format!("the gate protocol's greeting, `fracas-gate {VERSION}`"),
            _ => format!("a `{word}` line, at tick {tick} of `{scenario}`"),
        }
    }

    /// The program's own message, which runs to the end of its output.
    fn reported(&self, exit: Exit, first_line: &str) -> Failure {
        let mut message = first_line.trim_start_matches("error: ").to_owned();
        for index in 0..=MOST_LINES {
            let Ok(Received::Line(line)) = self.pipes.listen(EXIT_TIMEOUT) else { break };
            message = message + "\n" + if index < MOST_LINES { &line } else { "(and more)" };
        }
        let Target { program, scenario, .. } = self.target;
        Failure::new(exit, format!("{program} cannot play `{scenario}`: {message}"))
    }

    fn fault(&self, what: impl Display) -> Failure {
        let errors = self.pipes.last_errors();
        let lead = if errors.is_empty() { "" } else { "\nits standard error ends with:\n" };
        Failure::bad_input(format!("{} {what}{lead}{errors}", self.target.program))
    }
}
