//! Keeps a one-thread pair on one core: a machine's cores are seldom equally fast.

/// While the result lives, the processes that this thread starts stay on the core it is on.
#[cfg(target_os = "linux")]
pub fn share() -> impl Sized {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    struct Restore(CpuSet);

    impl Drop for Restore {
        fn drop(&mut self) {
            let _ = sched_setaffinity(None, &self.0);
        }
    }

    // Where this is refused, pairs are noisier and no less fair.
    let restore = sched_getaffinity(None).ok().map(Restore);
    let (mut one, core) = (CpuSet::new(), sched_getcpu());
    if restore.is_some() && core < CpuSet::MAX_CPU {
        one.set(core);
        let _ = sched_setaffinity(None, &one);
    }
    restore
}

#[cfg(not(target_os = "linux"))]
pub fn share() -> impl Sized {}
