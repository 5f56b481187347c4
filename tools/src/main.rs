//! The `fracas` command.

mod commands;
mod io;
mod outcomes;
mod pages;
mod timing;

use clap::Parser;
use io::{interrupt, output};
use std::process::ExitCode;

#[cfg(feature = "mimalloc")]
use mimalloc::MiMalloc as Heap;
#[cfg(not(feature = "mimalloc"))]
use std::alloc::System as Heap;

/// Counts for `profile`, in counters that each thread has to itself.
#[global_allocator]
static ALLOCATOR: alloc_tracker::Allocator<Heap> = alloc_tracker::Allocator::new(Heap);

fn main() -> ExitCode {
    let cli = commands::Cli::parse();
    interrupt::install(output::draft::discard_unfinished);
    match cli.command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if let Some(text) = failure.text() {
                output::note(text);
            }
            ExitCode::from(interrupt::finish(failure.exit))
        }
    }
}
