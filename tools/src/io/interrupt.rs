//! Ctrl-C, SIGTERM and SIGHUP. They end the process at once, even in the middle of a long tick,
//! unless a command has asked to wind down by itself.

use crate::io::failure::{Exit, Failure};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

static PRESSED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// What `clean_up` returns is held until the process has ended.
pub fn install<Held: 'static>(clean_up: fn() -> Held) {
    let stop = move || {
        let again = PRESSED.swap(true, SeqCst);
        if again || DEFERRALS.load(SeqCst) == 0 {
            let _held = clean_up();
            std::process::exit(finish(Exit::Interrupted).into());
        }
    };
    // Without a handler, a signal still ends the process.
    let _ = ctrlc::set_handler(stop);
    #[cfg(unix)]
    unix::install(stop);
}

/// The process's exit code, unless it dies of its signal here.
pub fn finish(exit: Exit) -> u8 {
    #[cfg(unix)]
    if exit == Exit::Interrupted {
        return unix::finish();
    }
    exit as u8
}

#[cfg(unix)]
mod unix {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use std::fs::{self, File};
    use std::io::{self, IsTerminal};
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    static SIGNAL: AtomicI32 = AtomicI32::new(SIGINT);

    /// ctrlc takes SIGTERM only together with SIGHUP, which would undo `nohup`.
    pub fn install(stop: impl Fn() + Send + 'static) {
        let hangup = (!ignores_hangups()).then_some(SIGHUP);
        if let Ok(mut signals) = Signals::new([SIGTERM].into_iter().chain(hangup)) {
            std::thread::spawn(move || {
                for signal in signals.forever() {
                    // A terminal that closes sends two, and the second must not cut the first short.
                    if SIGNAL.swap(signal, SeqCst) != SIGHUP {
                        stop();
                    }
                }
            });
        }
    }

    /// Linux tells. Elsewhere the sign of `nohup` is that it takes standard error off the terminal.
    fn ignores_hangups() -> bool {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
            Some(mask) => mask >> (SIGHUP - 1) & 1 == 1,
            None => !io::stderr().is_terminal(),
        }
    }

    /// A shell leaves a loop only if its command died of Ctrl-C.
    pub fn finish() -> u8 {
        let signal = SIGNAL.load(SeqCst);
        if signal == SIGHUP || (signal == SIGINT && is_in_the_foreground()) {
            // If that fails, the exit code says the same.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        128 + signal as u8
    }

    fn is_in_the_foreground() -> bool {
        let foreground =
            File::open("/dev/tty").ok().and_then(|it| rustix::termios::tcgetpgrp(it).ok());
        foreground == Some(rustix::process::getpgrp())
    }
}

/// While this lives, a first signal only makes [`check`] fail. For a command that has a child
/// process, a folder or the terminal to put right.
pub struct Deferral(());

pub fn defer() -> Deferral {
    DEFERRALS.fetch_add(1, SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

pub fn check() -> Result<(), Failure> {
    if PRESSED.load(SeqCst) { Err(Failure::silent(Exit::Interrupted)) } else { Ok(()) }
}
