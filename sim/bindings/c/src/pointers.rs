//! Text and arrays from C. This is the one place that follows a raw pointer.
//!
//! Safety: the fields of these types are private, and nothing outside the tests makes one, so each
//! comes from a caller in C. The header binds that caller: a pointer is null, or is valid for the
//! length given, or up to its NUL, and nothing else uses that memory until the call returns. Null is
//! checked here. What is returned borrows the argument, and so cannot outlast the call.

use crate::status::{Failure, FracasStatus, Outcome, required};
use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

/// UTF-8 that ends with a NUL.
#[repr(transparent)]
pub struct FracasText(*const c_char);

impl FracasText {
    /// `name` is the parameter's.
    pub fn get(&self, name: &str) -> Outcome<&str> {
        required(NonNull::new(self.0.cast_mut()), name)?;
        // SAFETY: it is not null, so it is valid up to its NUL.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map_err(|_| Failure::new(FracasStatus::BadArgument, format!("`{name}` is not UTF-8")))
    }
}

/// The first of some bytes that are only read.
#[repr(transparent)]
pub struct FracasBytes(*const u8);

impl FracasBytes {
    pub fn get(&self, length: usize) -> Outcome<&[u8]> {
        required(NonNull::new(self.0.cast_mut()), "bytes")?;
        if isize::try_from(length).is_err() {
            return Err(Failure::new(FracasStatus::BadArgument, "`length` is past any memory"));
        }
        // SAFETY: it is not null, so it is valid for `length` bytes.
        Ok(unsafe { std::slice::from_raw_parts(self.0, length) })
    }
}

/// The first element of an array that is to be filled. The header shows it as a plain pointer.
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T: Copy> Array<T> {
    /// Sets `count`, and returns the first `needed` elements, which are to be written and not read.
    pub fn room(
        &mut self,
        capacity: usize,
        needed: usize,
        count: Option<&mut usize>,
    ) -> Outcome<&mut [T]> {
        let (first, count) = (required(NonNull::new(self.0), "buffer")?, required(count, "count")?);
        if !first.is_aligned() {
            return Err(Failure::new(FracasStatus::BadArgument, "`buffer` is not aligned"));
        }
        *count = needed;
        if capacity < needed {
            let message = format!("the buffer has room for {capacity}, and needs it for {needed}");
            return Err(Failure::new(FracasStatus::ShortBuffer, message));
        }
        // SAFETY: it is aligned and not null, so it is valid for `capacity` elements, and ours alone.
        // They have no destructor, so writing one reads nothing.
        Ok(unsafe { std::slice::from_raw_parts_mut(first.as_ptr(), needed) })
    }
}

#[cfg(test)]
impl FracasText {
    pub const NULL: Self = Self(std::ptr::null());

    pub fn of(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}
