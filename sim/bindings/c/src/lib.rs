//! Fracas as a C library. `include/fracas.h` is its interface, and says what a caller must keep to.
//!
//! A pointer to one value arrives as an `Option` of a reference or a box, which is `None` where it is
//! null. Only `pointers` deals in text and arrays, and only it has `unsafe` blocks.

// Exporting a function under its own name counts as unsafe. Each has the prefix `fracas_`.
#![allow(unsafe_code)]
#![deny(unsafe_op_in_unsafe_fn)]

mod arrays;
mod commands;
mod events;
mod pointers;
mod reading;
mod scenario;
mod simulation;
mod status;
mod storing;
#[cfg(test)]
mod tests;
mod values;
