//! Tests of the `fracas` command, run as a user runs it.

mod check;
mod determinism;
mod edit;
mod endings;
mod explain;
mod files;
mod gate;
mod host;
mod hunt;
mod interface;
mod limits;
mod lockstep;
mod new;
mod outcomes;
mod path;
mod profile;
mod report;
mod run;
mod schema;
mod shells;
mod sizing;
mod stored;
mod support;
mod sweep;
mod test;
