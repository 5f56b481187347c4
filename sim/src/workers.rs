//! Spreads a stage's tasks over the simulation's threads.

use rayon::{Scope, ThreadPool, Yield};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// Told when each thread starts and stops its share of a stage.
pub trait WorkerObserver: Sync {
    /// Called on thread number `worker` before its first task. The calling thread is number 0.
    fn worker_started(&self, worker: usize);
    /// Called on the same thread after its last task.
    fn worker_finished(&self, worker: usize);
}

/// The threads that a stage may use: the calling one, and others from a rayon pool.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    threads: usize,
    /// Absent: the pool that the caller is in.
    pool: Option<&'a ThreadPool>,
    observer: Option<&'a dyn WorkerObserver>,
    eager: bool,
    standing_by: bool,
}

impl<'a> Workers<'a> {
    /// Runs every task on the calling thread.
    pub const SERIAL: Self =
        Self { threads: 1, pool: None, observer: None, eager: false, standing_by: false };

    pub fn new(threads: usize, observer: Option<&'a dyn WorkerObserver>) -> Self {
        Self { threads, observer, ..Self::SERIAL }
    }

    pub fn in_pool(self, pool: Option<&'a ThreadPool>) -> Self {
        Self { pool, ..self }
    }

    /// Whether to use every thread even for work too small to gain.
    pub fn eager(self, eager: bool) -> Self {
        Self { eager, ..self }
    }

    pub fn threads(self) -> usize {
        self.threads
    }

    /// As many threads as `work` items keep busy, where a thread pays off from `per_thread` items.
    pub fn for_work(self, work: usize, per_thread: usize) -> Self {
        let useful = if self.eager { work } else { work / per_thread };
        Self { threads: self.threads.min(useful).max(1), ..self }
    }

    /// Runs `work` on each task. Which thread takes which task is not fixed, so a task must write
    /// only to what it owns.
    pub fn each<T>(self, tasks: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        // A vector of `()` takes no memory.
        self.each_with(&mut vec![(); self.threads], tasks, |(), task| work(task));
    }

    /// As [`Self::each`], lending each thread one of `tools`, of which there must be enough.
    pub fn each_with<Tool: Send, T>(
        self,
        tools: &mut [Tool],
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Tool, T) + Sync,
    ) {
        if self.threads <= 1 {
            return tasks.for_each(|task| work(&mut tools[0], task));
        }
        let (queue, tools) = (Mutex::new(tasks), Mutex::new(tools.iter_mut()));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = |worker: usize| {
            if let Some(observer) = self.observer {
                observer.worker_started(worker);
            }
            let tool = tools.lock().unwrap_or_else(PoisonError::into_inner).next();
            let tool = tool.expect("a tool for each thread");
            while let Some(task) = next() {
                work(tool, task);
            }
            if let Some(observer) = self.observer {
                observer.worker_finished(worker);
            }
        };
        let busy = AtomicUsize::new(0);
        match self.pool {
            Some(pool) => pool.in_place_scope(|scope| self.fan_out(scope, &busy, &drain)),
            None => rayon::in_place_scope(|scope| self.fan_out(scope, &busy, &drain)),
        }
    }

    fn fan_out<'s>(
        self,
        scope: &Scope<'s>,
        busy: &'s AtomicUsize,
        drain: &'s (dyn Fn(usize) + Sync),
    ) {
        for _ in 1..self.threads {
            let shift = Shift::begin(busy);
            scope.spawn(move |_| {
                drain(rayon::current_thread_index().map_or(0, |index| index + 1));
                drop(shift);
            });
        }
        drain(0);
        // The scope would wait too, but asleep.
        if self.standing_by {
            while busy.load(Ordering::Acquire) > 0 {
                std::thread::yield_now();
            }
        }
    }

    /// Runs `tick` with as many threads kept awake as `rows` keep busy. Waking a thread for each parallel part of a tick
    /// can take as long as the part itself.
    pub fn standing_by<R>(self, rows: usize, tick: impl FnOnce(Self) -> R) -> R {
        const ROWS_PER_THREAD: usize = 4096;
        let threads = self.threads.min(rows / ROWS_PER_THREAD);
        let Some(pool) = self.pool.filter(|_| threads > 1) else { return tick(self) };
        let ticking = Arc::new(AtomicUsize::new(0));
        let (_shift, watched) = (Shift::begin(&ticking), Arc::clone(&ticking));
        pool.spawn_broadcast(move |thread| {
            while thread.index() + 1 < threads && watched.load(Ordering::Acquire) > 0 {
                if rayon::yield_now() != Some(Yield::Executed) {
                    std::thread::yield_now();
                }
            }
        });
        tick(Self { standing_by: true, ..self })
    }
}

/// Counts as busy until it is dropped, by a panic too.
struct Shift<'a>(&'a AtomicUsize);

impl<'a> Shift<'a> {
    fn begin(busy: &'a AtomicUsize) -> Self {
        busy.fetch_add(1, Ordering::Relaxed);
        Self(busy)
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}
