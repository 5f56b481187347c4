//! The flags that say how a simulation does its work. None changes a result.

use crate::io::output;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use fracas_sim::{IndexKind, Options};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct EngineArgs {
    /// Work on this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<usize>,
    /// How units are looked up by position
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = index_kind())]
    pub index: IndexKind,
    /// The grid's cell size [default: chosen from the crowd]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub cell_size: Option<f32>,
    /// Use no vector instructions beyond those that every CPU of this kind has
    #[arg(long)]
    pub no_simd: bool,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads.unwrap_or_else(all_cores);
        options.index = self.index;
        options.cell_size = self.cell_size;
        options.simd = !self.no_simd;
        options
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(Options::MOST_THREADS)
}

pub fn thread_count() -> impl TypedValueParser<Value = usize> {
    let counts = RangedU64ValueParser::new().range(1..=Options::MOST_THREADS as u64);
    counts.map(|threads: usize| {
        let (cores, used) = (all_cores(), all_cores().max(4));
        if threads > used {
            let cores = output::plural(cores as u64, "core");
            output::warn(format_args!(
                "this machine has {cores}, so {used} of {threads} threads are used"
            ));
        }
        threads
    })
}

pub fn index_kind() -> impl TypedValueParser<Value = IndexKind> {
    PossibleValuesParser::new(["auto", "grid", "rtree", "brute"])
        .try_map(|name| name.to_lowercase().parse::<IndexKind>())
}
