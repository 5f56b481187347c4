//! Spreads a stage's tasks over the simulation's threads.

use rayon::{Scope, ThreadPool};
use std::sync::{Mutex, PoisonError};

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
}

impl<'a> Workers<'a> {
    /// Runs every task on the calling thread.
    pub const SERIAL: Self = Self { threads: 1, pool: None, observer: None, eager: false };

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
        match self.pool {
            Some(pool) => pool.in_place_scope(|scope| self.fan_out(scope, &drain)),
            None => rayon::in_place_scope(|scope| self.fan_out(scope, &drain)),
        }
    }

    fn fan_out<'s>(self, scope: &Scope<'s>, drain: &'s (dyn Fn(usize) + Sync)) {
        for _ in 1..self.threads {
            scope.spawn(move |_| drain(rayon::current_thread_index().map_or(0, |index| index + 1)));
        }
        drain(0);
    }
}
