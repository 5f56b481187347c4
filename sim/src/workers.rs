//! Spreads a stage's tasks over the simulation's threads.

use std::sync::{Mutex, PoisonError};

/// Told when each thread starts and stops its share of a stage.
pub trait WorkerObserver: Sync {
    /// Called on thread number `worker` before its first task.
    fn worker_started(&self, worker: usize);
    /// Called on the same thread after its last task.
    fn worker_finished(&self, worker: usize);
}

/// The threads that a stage may use: those of the rayon pool it is called in.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    threads: usize,
    observer: Option<&'a dyn WorkerObserver>,
}

impl<'a> Workers<'a> {
    /// Runs every task on the calling thread.
    pub const SERIAL: Self = Self { threads: 1, observer: None };

    pub fn new(threads: usize, observer: Option<&'a dyn WorkerObserver>) -> Self {
        Self { threads, observer }
    }

    pub fn threads(self) -> usize {
        self.threads
    }

    /// As many threads as `work` items keep busy, where a thread pays off from `per_thread` items.
    pub fn for_work(self, work: usize, per_thread: usize) -> Self {
        let threads = self.threads.min(work / per_thread).max(1);
        Self { threads, ..self }
    }

    /// Runs `work` on each task. Which thread takes which task is not fixed, so a task must write
    /// only to what it owns.
    pub fn each<T>(self, tasks: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        if self.threads <= 1 {
            return tasks.for_each(work);
        }
        let queue = Mutex::new(tasks);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            let worker = rayon::current_thread_index().unwrap_or(0);
            if let Some(observer) = self.observer {
                observer.worker_started(worker);
            }
            while let Some(task) = next() {
                work(task);
            }
            if let Some(observer) = self.observer {
                observer.worker_finished(worker);
            }
        };
        rayon::in_place_scope(|scope| {
            for _ in 1..self.threads {
                scope.spawn(|_| drain());
            }
            drain();
        });
    }
}
