//! What comes in and goes out: shared flags, files, streams, signals and exit codes.

pub mod controls;
pub mod divergence;
pub mod duration;
pub mod engine;
pub mod failure;
pub mod fight;
pub mod input;
pub mod interrupt;
pub mod lists;
pub mod loading;
pub mod output;
pub mod results;
pub mod shell;
pub mod stored;
