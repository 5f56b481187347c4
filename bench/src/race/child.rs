//! A contender's process, from the outside.

use super::messages::{Ending, Sample};
use super::{Contender, Outcome};
use serde::de::DeserializeOwned;
use std::env::consts::EXE_EXTENSION;
use std::io::{BufRead, BufReader, Write};
use std::process::{self, ChildStdout, Command, Stdio};

/// It ends by itself when its input closes.
pub struct Child {
    process: process::Child,
    output: BufReader<ChildStdout>,
    pub load_ms: f64,
}

impl Child {
    pub fn start(contender: &Contender, common: &str) -> Outcome<Self> {
        let mut program = contender.build.clone().map_or_else(std::env::current_exe, Ok)?;
        if contender.counts_allocations {
            program = program.with_file_name("versus-counting").with_extension(EXE_EXTENSION);
        }
        let mut process = Command::new(&program)
            .args(["--serve", "--all", common, &contender.text])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}", program.display()))?;
        let output = BufReader::new(process.stdout.take().ok_or("no pipe")?);
        let mut child = Self { process, output, load_ms: 0.0 };
        child.load_ms = child.answer()?;
        Ok(child)
    }

    fn answer<T: DeserializeOwned>(&mut self) -> Outcome<T> {
        let mut line = String::new();
        if self.output.read_line(&mut line)? == 0 {
            return Err("a contender stopped".into());
        }
        Ok(serde_json::from_str(&line)?)
    }

    pub fn step(&mut self, ticks: usize) -> Outcome<Vec<Sample>> {
        writeln!(self.process.stdin.as_ref().ok_or("no pipe")?, "{ticks}")?;
        self.answer()
    }

    pub(super) fn finish(mut self) -> Outcome<Ending> {
        drop(self.process.stdin.take());
        let ending = self.answer()?;
        self.process.wait()?;
        Ok(ending)
    }
}
