//! A run as Chrome trace JSON, written tick by tick.

use super::timeline::{Mark, Span, Timeline};
use crate::io::failure::Failure;
use crate::io::output::OutputFile;
use crate::timing::clock::Sample;
use crate::timing::measure::Hook;
use fracas_sim::{Observer, Simulation, Stage, Work};
use serde_json::json;
use std::fmt;
use std::io::{self, Write};

/// The main thread's id, which is the process's too. Perfetto would take 0 to mean that.
const FIRST_TID: usize = 1;

pub struct Trace {
    file: OutputFile,
    timeline: Timeline,
    /// The spans that have begun and not ended.
    open: Vec<Mark>,
    work: Work,
}

impl Trace {
    pub fn start(
        mut file: OutputFile,
        simulation: &Simulation,
        threads: usize,
    ) -> Result<Self, Failure> {
        let name = |what: &str, thread: usize, name: &str| json!({ "ph": "M", "name": what, "pid": 1, "tid": FIRST_TID + thread, "args": { "name": name } });
        let process = name("process_name", 0, simulation.scenario().name());
        file.write(format!("{{\"otherData\":{{\"format\":1}},\"traceEvents\":[\n{process}"))?;
        for thread in 0..threads {
            let label = if thread == 0 { "main".to_owned() } else { format!("worker {thread}") };
            file.write(format!(",\n{}", name("thread_name", thread, &label)))?;
        }
        let (timeline, work) = (Timeline::new(threads), simulation.work());
        Ok(Self { file, timeline, open: Vec::new(), work })
    }

    /// Ends the document, and hands back the file to be finished.
    pub fn close(mut self) -> Result<OutputFile, Failure> {
        self.file.write("\n]}\n")?;
        Ok(self.file)
    }
}

impl Hook for Trace {
    fn observer(&self) -> Option<&dyn Observer> {
        Some(&self.timeline)
    }

    fn after_tick(&mut self, simulation: &Simulation, _: &Sample) -> Result<(), Failure> {
        let before = std::mem::replace(&mut self.work, simulation.work());
        self.file.write_with(|out| {
            let tick = simulation.tick().0 - 1;
            let began = write_slices(out, self.timeline.drain(), &mut self.open, tick)?;
            write_counters(out, began, simulation, before)
        })
    }
}

/// Returns when the tick began.
fn write_slices(
    out: &mut dyn Write,
    marks: impl Iterator<Item = Mark>,
    open: &mut Vec<Mark>,
    tick: u32,
) -> io::Result<Micros> {
    let (mut stage, mut tick_began) = (Stage::Decide, 0);
    for mark in marks {
        if mark.begins {
            match mark.span {
                Span::Tick => tick_began = mark.ns,
                Span::Stage(this) => stage = this,
                Span::Worker(_) => {}
            }
            open.push(mark);
        } else if let Some(at) = open.iter().rposition(|begun| begun.span == mark.span) {
            let began = open.remove(at).ns;
            let (category, name, suffix, thread) = match mark.span {
                Span::Tick => ("tick", "tick", "", 0),
                Span::Stage(_) => ("stage", stage.name(), "", 0),
                Span::Worker(worker) => ("worker", stage.name(), " tasks", worker),
            };
            let thread = FIRST_TID + thread;
            let (start, length) = (Micros(began), Micros(mark.ns - began));
            write!(out, ",\n{{\"ph\":\"X\",\"cat\":\"{category}\",\"name\":\"{name}{suffix}\",")?;
            write!(out, "\"pid\":1,\"tid\":{thread},\"ts\":{start},\"dur\":{length}")?;
            if mark.span == Span::Tick {
                write!(out, ",\"args\":{{\"tick\":{tick}}}")?;
            }
            out.write_all(b"}")?;
        }
    }
    Ok(Micros(tick_began))
}

fn write_counters(
    out: &mut dyn Write,
    at: Micros,
    simulation: &Simulation,
    before: Work,
) -> io::Result<()> {
    let after = simulation.work();
    let counters = [
        ("alive", simulation.alive()),
        ("queries", after.queries - before.queries),
        ("candidates", after.candidates - before.candidates),
        ("hits", after.hits - before.hits),
        ("pulses", after.pulses - before.pulses),
        ("triggers", after.triggers - before.triggers),
        ("deaths", after.deaths - before.deaths),
    ];
    for (name, value) in counters {
        write!(
            out,
            ",\n{{\"ph\":\"C\",\"name\":\"{name}\",\"pid\":1,\"tid\":{FIRST_TID},\"ts\":{at},"
        )?;
        write!(out, "\"args\":{{\"count\":{value}}}}}")?;
    }
    Ok(())
}

/// Whole nanoseconds, shown as microseconds with no rounding: viewers drop a slice that overlaps
/// its neighbor by even one.
#[derive(Clone, Copy)]
struct Micros(u64);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}
