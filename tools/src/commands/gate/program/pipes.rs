//! A child's three streams, each on a thread, so that no child can make the gate wait for good.

use crate::io::failure::Failure;
use crate::io::interrupt;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line arrives without its end, and is refused.
const LONGEST_LINE: u64 = 64 << 10;
/// How many of the last bytes of standard error are kept.
const KEPT_ERRORS: usize = 2 << 10;
const CTRL_C_POLL: Duration = Duration::from_millis(50);

pub enum Received {
    Line(String),
    Overlong,
    Closed,
    Nothing,
}

pub struct Pipes {
    requests: Option<Sender<String>>,
    lines: Receiver<Received>,
    errors: Arc<Mutex<Vec<u8>>>,
    /// Disconnects at the end of standard error.
    errors_open: Receiver<()>,
}

impl Pipes {
    /// The child's streams must all be piped.
    pub fn of(child: &mut Child) -> Self {
        let streams = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = streams.expect("the streams are piped");
        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (received, lines) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while next_line(&mut stdout).is_some_and(|line| received.send(line).is_ok()) {}
        });
        let errors = Arc::<Mutex<Vec<u8>>>::default();
        let (kept, (open, errors_open)) = (Arc::clone(&errors), mpsc::channel());
        thread::spawn(move || {
            keep_the_end(stderr, &kept);
            drop(open);
        });
        Self { requests: Some(requests), lines, errors, errors_open }
    }

    /// A child that no longer reads is found out by the answer it fails to give.
    pub fn send(&self, line: &str) {
        let _ = self.requests.as_ref().map(|requests| requests.send(format!("{line}\n")));
    }

    pub fn close_input(&mut self) {
        self.requests = None;
    }

    pub fn listen(&self, timeout: Duration) -> Result<Received, Failure> {
        let start = Instant::now();
        loop {
            interrupt::check()?;
            match self.lines.recv_timeout(CTRL_C_POLL.min(timeout)) {
                Ok(received) => return Ok(received),
                Err(RecvTimeoutError::Disconnected) => return Ok(Received::Closed),
                Err(_) if start.elapsed() >= timeout => return Ok(Received::Nothing),
                Err(_) => {}
            }
        }
    }

    /// The end of what the child wrote to standard error.
    pub fn last_errors(&self) -> String {
        let _ = self.errors_open.recv_timeout(Duration::from_millis(200));
        let errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&errors).trim().to_owned()
    }
}

fn next_line(stdout: &mut impl BufRead) -> Option<Received> {
    let mut line = Vec::new();
    match stdout.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? as u64 {
        0 => None,
        LONGEST_LINE if !line.ends_with(b"\n") => Some(Received::Overlong),
        _ => Some(Received::Line(String::from_utf8_lossy(&line).trim_end().to_owned())),
    }
}

fn keep_the_end(mut stream: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(&chunk[..length]);
        let excess = kept.len().saturating_sub(KEPT_ERRORS);
        kept.drain(..excess);
    }
}
