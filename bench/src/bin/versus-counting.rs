//! The process that `versus` starts for a contender with `allocations=true`. It is a program of its
//! own, so that no timed contender pays for the counting.

use fracas_bench::race::{self, Contender, Outcome};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() -> ExitCode {
    race::exit_code(run())
}

fn run() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, _serve, _all, common, text] = &arguments[..] else {
        return Err("`versus` starts this program; give it `ours,allocations=true`".into());
    };
    race::serve(&Contender::parse(text, common)?, || {
        let stats = ALLOCATOR.stats();
        Some(stats.allocations + stats.reallocations)
    })
}
