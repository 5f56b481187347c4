//! Ctrl-C and SIGTERM. They end the process at once, even in the middle of a long tick, unless a
//! command has asked to wind down by itself.

use crate::io::failure::{Exit, Failure};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

static PRESSED: AtomicBool = AtomicBool::new(false);
static TERMINATED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// What shells report for a process that SIGTERM ended.
const TERMINATED_CODE: u8 = 143;

/// What `clean_up` returns is held until the process has ended.
pub fn install<Held: 'static>(clean_up: fn() -> Held) {
    let stop = move || {
        let again = PRESSED.swap(true, SeqCst);
        if again || DEFERRALS.load(SeqCst) == 0 {
            let _held = clean_up();
            std::process::exit(code(Exit::Interrupted).into());
        }
    };
    // Without a handler, a signal still ends the process.
    let _ = ctrlc::set_handler(stop);
    // ctrlc takes SIGTERM only together with SIGHUP, which would undo `nohup`.
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || {
            for _ in signals.forever() {
                TERMINATED.store(true, SeqCst);
                stop();
            }
        });
    }
}

/// The process's exit code, which tells SIGTERM from Ctrl-C.
pub fn code(exit: Exit) -> u8 {
    if exit == Exit::Interrupted && TERMINATED.load(SeqCst) { TERMINATED_CODE } else { exit as u8 }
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
