//! Playing a simulation against the clock, and finding what its time goes to.

pub mod benchmark;
pub mod census;
pub mod clock;
pub mod content;
pub mod cost;
pub mod machine;
pub mod measure;
pub mod profile;
pub mod profiler;
pub mod replays;
pub mod run;
pub mod seeds;
pub mod stats;
pub mod sweep;
pub mod timeline;
pub mod trace;
pub mod weights;
