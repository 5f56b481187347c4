//! A contender's process, from the outside.

use crate::Outcome;
use crate::contender::Contender;
use std::io::{BufRead, BufReader, Write};
use std::process::{self, ChildStdout, Command, Stdio};

#[derive(Clone)]
pub struct Sample {
    pub tick_ms: f64,
    pub hits: f64,
    pub stage_ms: Vec<f64>,
}

/// It ends by itself when its input closes.
pub struct Child {
    process: process::Child,
    output: BufReader<ChildStdout>,
    pub load_ms: f64,
}

impl Child {
    pub fn start(contender: &Contender, common: &str) -> Outcome<Self> {
        let program = contender.build.clone().map_or_else(std::env::current_exe, Ok)?;
        let mut process = Command::new(&program)
            .args(["--serve", "--all", common, &contender.text])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}", program.display()))?;
        let output = BufReader::new(process.stdout.take().ok_or("no pipe")?);
        let mut child = Self { process, output, load_ms: 0.0 };
        child.load_ms = child.numbers()?.first().ok_or("the contender did not start")? / 1e6;
        Ok(child)
    }

    fn numbers(&mut self) -> Outcome<Vec<f64>> {
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        Ok(line.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    }

    pub fn step(&mut self, ticks: usize) -> Outcome<Vec<Sample>> {
        writeln!(self.process.stdin.as_ref().ok_or("no pipe")?, "{ticks}")?;
        let sample = |_| match self.numbers()?[..] {
            [ns, hits, ref stages @ ..] => Ok(Sample {
                tick_ms: ns / 1e6,
                hits,
                stage_ms: stages.iter().map(|ns| ns / 1e6).collect(),
            }),
            _ => Err("the contender stopped".into()),
        };
        (0..ticks).map(sample).collect()
    }

    /// Its peak memory in megabytes, where that is known.
    pub fn finish(mut self) -> Outcome<Option<f64>> {
        drop(self.process.stdin.take());
        let kilobytes = self.numbers()?.first().copied();
        self.process.wait()?;
        Ok(kilobytes.map(|kilobytes| kilobytes * 1024.0 / 1e6))
    }
}
