//! What a program that embeds the simulation calls.

pub mod checkpoint;
pub mod error;
pub mod expectation;
pub mod explain;
pub mod host;
pub mod input;
pub mod observer;
pub mod options;
pub mod reading;
mod recorder;
pub mod recording;
mod saving;
pub mod simulation;
pub mod stepping;
mod tuning;
pub mod unit_state;
pub mod warning;
