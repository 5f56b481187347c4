//! Ctrl-C. It ends the process at once, even in the middle of a long tick, unless a command has
//! asked to wind down by itself.

use crate::failure::{Exit, Failure};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

static PRESSED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// What `clean_up` returns is held until the process has ended.
pub fn install<Held>(clean_up: impl Fn() -> Held + Send + 'static) {
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        let again = PRESSED.swap(true, SeqCst);
        if again || DEFERRALS.load(SeqCst) == 0 {
            let _held = clean_up();
            std::process::exit(Exit::Interrupted as i32);
        }
    });
}

/// While this lives, a first Ctrl-C only makes [`check`] fail. For a command that has a child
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
