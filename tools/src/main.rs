//! The `fracas` command.

mod commands;
mod controls;
mod divergence;
mod document;
mod duration;
mod engine;
mod failure;
mod input;
mod interrupt;
mod keys;
mod loading;
mod measure;
mod output;
mod stats;
mod stored;
mod summary;
mod web;

use clap::Parser;
use std::process::ExitCode;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = commands::Cli::parse();
    interrupt::install(output::file::discard_unfinished);
    match cli.command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if let Some(text) = failure.text() {
                output::note(text);
            }
            ExitCode::from(failure.exit as u8)
        }
    }
}
