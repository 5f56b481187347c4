//! How a simulation does its work.

use crate::spatial::IndexKind;

/// How a simulation does its work. Nothing here changes a result.
///
/// ```
/// # use fracas_sim::{IndexKind, Options, Scenario, Simulation};
/// # let text = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
/// # let scenario = Scenario::from_toml(text)?;
/// let mut options = Options::default();
/// options.threads = 2;
/// options.index = IndexKind::RTree;
/// let mut tuned = Simulation::new(&scenario, options)?;
/// let mut plain = Simulation::new(&scenario, Options::default())?;
/// tuned.step()?;
/// plain.step()?;
/// assert_eq!(tuned.hash(), plain.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// From 1 (the default) to [`Options::MOST_THREADS`], the stepping thread included.
    pub threads: usize,
    /// Start no threads, and take the others from the rayon pool that a step is called in, as by
    /// `ThreadPool::install`; outside any, from rayon's global pool. Off by default.
    pub shared_pool: bool,
    /// How units are looked up by position.
    pub index: IndexKind,
    /// The grid's cell size; absent, it is chosen from the crowd.
    pub cell_size: Option<f32>,
    /// Use the CPU's widest vector instructions (the default). Without it, only those that every CPU of
    /// its kind has are used: SSE2 on x86-64, and NEON on AArch64.
    pub simd: bool,
    /// Keep each tick's events for [`Simulation::events`](crate::Simulation::events). Off by
    /// default, since it takes time. [`Simulation::keep_events`](crate::Simulation::keep_events)
    /// keeps some kinds only.
    pub events: bool,
    /// Charge work to content for [`Simulation::census`](crate::Simulation::census). Off by
    /// default.
    pub census: bool,
    /// Split even a small fight among all threads. It is slower, and serves `fracas verify`.
    #[doc(hidden)]
    pub split_finely: bool,
    /// Split the work as for `threads`, and do it all on the stepping thread. It serves
    /// `fracas capacity` on a machine whose other cores are taken.
    #[doc(hidden)]
    pub take_turns: bool,
}

impl Options {
    /// The most that `threads` may be.
    pub const MOST_THREADS: usize = 1024;
}

impl Default for Options {
    fn default() -> Self {
        let index = IndexKind::Auto;
        Self {
            threads: 1,
            shared_pool: false,
            index,
            cell_size: None,
            simd: true,
            events: false,
            census: false,
            split_finely: false,
            take_turns: false,
        }
    }
}
