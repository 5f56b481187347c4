//! Error codes and messages, and the guard that keeps panics in.

use fracas_sim::host::HostError;
use fracas_sim::{Error, FileError, LimitError, LoadError};
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What became of a call. More codes may be added.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FracasStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null.
    Null = 1,
    /// A number is NaN or out of range, or text is not UTF-8.
    BadArgument = 2,
    /// The unit is dead, or never was.
    NoSuchUnit = 3,
    /// The scenario has nothing of that name or index.
    UnknownName = 4,
    /// The buffer is too short, and is left as it was.
    ShortBuffer = 5,
    /// The scenario does not load.
    BadScenario = 6,
    /// The snapshot or the checkpoint is damaged, or of another scenario.
    BadState = 7,
    /// The state cannot carry over to that scenario.
    Tuning = 8,
    /// One of the scenario's `[limits]` is reached, or memory is short.
    Limit = 9,
    /// The simulation is not recording.
    NotRecording = 10,
    /// A fault in Fracas. A simulation that was being changed can now only be freed.
    Panic = 11,
}

pub struct Failure(FracasStatus, String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(status: FracasStatus, message: impl Display) -> Self {
        Self(status, message.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did; empty before any has.
///
/// The text belongs to the library. It lasts until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The whole body of every call.
pub fn guard(work: impl FnOnce() -> Outcome) -> FracasStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::new(FracasStatus::Panic, format!("a fault in Fracas: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return FracasStatus::Ok };
    // It fails only while the thread ends, when nobody could read the message.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

/// `name` is the parameter's.
pub fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::new(FracasStatus::Null, format!("`{name}` is null")))
}

/// A NUL within the text is written as its escape.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

impl From<HostError> for Failure {
    fn from(error: HostError) -> Self {
        let status = match error {
            HostError::NoSuchUnit(_) => FracasStatus::NoSuchUnit,
            HostError::UnknownName { .. } => FracasStatus::UnknownName,
            HostError::ShortBuffer(_) => FracasStatus::ShortBuffer,
            HostError::TooManyUnits(_) | HostError::Stopped(_) => FracasStatus::Limit,
            _ => FracasStatus::BadArgument,
        };
        Self::new(status, error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Limit(_) | Error::Memory { .. } => FracasStatus::Limit,
            Error::File(_) | Error::OtherScenario => FracasStatus::BadState,
            Error::Tuning(_) => FracasStatus::Tuning,
            _ => FracasStatus::BadArgument,
        };
        Self::new(status, error)
    }
}

impl From<LimitError> for Failure {
    fn from(error: LimitError) -> Self {
        Error::from(error).into()
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Error::from(error).into()
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::new(FracasStatus::BadScenario, error)
    }
}
