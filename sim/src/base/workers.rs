//! Spreads a stage's tasks over the simulation's threads.

use super::crew::Crew;
use rayon_core::{Scope, ThreadPool, Yield};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Told when each thread starts and stops its share of a stage.
pub trait WorkerObserver: Sync {
    /// Called on thread number `worker` before its first task. The calling thread is number 0.
    fn worker_started(&self, worker: usize);
    /// Called on the same thread after its last task.
    fn worker_finished(&self, worker: usize);
    /// Called where one thread is [alone](Workers::alone) with tasks meant for so many.
    fn turns_started(&self, _threads: usize) {}
    /// Called after each of those tasks.
    fn turn_finished(&self) {}
}

/// The threads that a stage may use: the calling one, and others from a rayon pool.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    threads: usize,
    /// Absent: the pool that the caller is in.
    pool: Option<&'a ThreadPool>,
    observer: Option<&'a dyn WorkerObserver>,
    eager: bool,
    alone: bool,
    standby: Option<(&'a Standby, &'a Crew)>,
}

impl<'a> Workers<'a> {
    /// Runs every task on the calling thread.
    pub const SERIAL: Self =
        Self { threads: 1, pool: None, observer: None, eager: false, alone: false, standby: None };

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

    /// Whether the calling thread takes every task in turn, though work is split as for all.
    pub fn alone(self, alone: bool) -> Self {
        Self { alone, ..self }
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
    pub fn each<T: Send>(self, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        // A vector of `()` takes no memory.
        self.each_with(&mut vec![(); self.threads], tasks, |(), task| work(task));
    }

    /// As [`Self::each`], lending each thread one of `tools`, of which there must be enough.
    pub fn each_with<Tool: Send, T: Send>(
        self,
        tools: &mut [Tool],
        tasks: impl Iterator<Item = T>,
        work: impl Fn(&mut Tool, T) + Sync,
    ) {
        let at_hand =
            self.standby.filter(|_| !self.eager).map_or(usize::MAX, |(_, crew)| crew.at_hand());
        let this = Self { threads: self.threads.min(at_hand), ..self };
        if this.threads <= 1 || self.alone {
            let observer = self.observer.filter(|_| this.threads > 1);
            observer.inspect(|it| it.turns_started(this.threads));
            return tasks.for_each(|task| {
                work(&mut tools[0], task);
                observer.inspect(|it| it.turn_finished());
            });
        }
        let (shares, tools) = (Shares::new(tasks, this.threads), Mutex::new(tools.iter_mut()));
        let drain = |worker: usize| {
            if let Some(observer) = self.observer {
                observer.worker_started(worker);
            }
            let tool = tools.lock().unwrap_or_else(PoisonError::into_inner).next();
            let tool = tool.expect("a tool for each thread");
            while let Some(task) = shares.next(worker) {
                work(tool, task);
            }
            if let Some(observer) = self.observer {
                observer.worker_finished(worker);
            }
        };
        this.fan_out(&drain);
    }

    fn fan_out(self, drain: &(dyn Fn(usize) + Sync)) {
        if let Some(((standby, _), pool)) = self.standby.zip(self.pool) {
            standby.keep_awake(pool, self.threads - 1);
        }
        let (busy, began) = (AtomicUsize::new(0), Instant::now());
        match self.pool {
            Some(pool) => pool.in_place_scope(|scope| self.share(scope, &busy, began, drain)),
            None => rayon_core::in_place_scope(|scope| self.share(scope, &busy, began, drain)),
        }
    }

    fn share<'s>(
        self,
        scope: &Scope<'s>,
        busy: &'s AtomicUsize,
        began: Instant,
        drain: &'s (dyn Fn(usize) + Sync),
    ) where
        'a: 's,
    {
        /// A thread that takes longer has lost its core, which this one can leave to it by sleeping.
        const PATIENCE: Duration = Duration::from_micros(500);
        for _ in 1..self.threads {
            let shift = Shift::begin(busy);
            scope.spawn(move |_| {
                self.standby.inspect(|(_, crew)| crew.joined_after(began.elapsed()));
                drain(rayon_core::current_thread_index().map_or(0, |index| index + 1));
                drop(shift);
            });
        }
        drain(0);
        // The scope would wait too, but asleep.
        let done = Instant::now();
        while self.standby.is_some()
            && busy.load(Ordering::Acquire) > 0
            && done.elapsed() < PATIENCE
        {
            if self.eager { idle() } else { std::hint::spin_loop() }
        }
    }

    /// Runs `tick`, and keeps each thread awake from its first task to the end. Waking a thread for
    /// each parallel part of a tick can take as long as the part itself.
    pub fn standing_by<R>(self, crew: &Crew, tick: impl FnOnce(Workers) -> R) -> R {
        if self.pool.is_none() {
            return tick(self);
        }
        crew.begin_tick(self.threads);
        tick(Workers { standby: Some((&Standby::default(), crew)), ..self })
    }
}

/// Each thread's stretch of the tasks. A thread that starts on its own meets the same rows from
/// stage to stage, and finds them in its cache.
struct Shares<T>(Vec<Mutex<VecDeque<T>>>);

impl<T> Shares<T> {
    fn new(tasks: impl Iterator<Item = T>, threads: usize) -> Self {
        let mut tasks = tasks.collect::<Vec<_>>().into_iter();
        let mut share = |threads_left| {
            let count = tasks.len().div_ceil(threads_left);
            Mutex::new(tasks.by_ref().take(count).collect())
        };
        Self((1..=threads).rev().map(&mut share).collect())
    }

    /// Its own first task, or else another's last.
    fn next(&self, worker: usize) -> Option<T> {
        let share = |nth: usize| {
            self.0[(worker + nth) % self.0.len()].lock().unwrap_or_else(PoisonError::into_inner)
        };
        let own = share(0).pop_front();
        own.or_else(|| (1..self.0.len()).find_map(|nth| share(nth).pop_back()))
    }
}

#[derive(Default)]
struct Standby {
    /// Threads stay awake for as long as this lives. A tick that needs none allocates nothing.
    tick: OnceLock<Arc<()>>,
    /// How many of the pool's threads are kept awake.
    awake: AtomicUsize,
}

impl Standby {
    fn keep_awake(&self, pool: &ThreadPool, threads: usize) {
        let sleepers = self.awake.fetch_max(threads, Ordering::Relaxed)..threads;
        if sleepers.is_empty() {
            return;
        }
        let tick = Arc::downgrade(self.tick.get_or_init(Arc::default));
        pool.spawn_broadcast(move |thread| {
            while sleepers.contains(&thread.index()) && tick.strong_count() > 0 {
                if rayon_core::yield_now() != Some(Yield::Executed) {
                    idle();
                }
            }
        });
    }
}

/// Waits a moment, and leaves the core to whoever shares it.
fn idle() {
    (0..32).for_each(|_| std::hint::spin_loop());
    std::thread::yield_now();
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
