//! The facade: a scenario being played.

use crate::api::error::Error;
use crate::api::input::{Input, Players};
use crate::api::observer::{Observer, Stage};
use crate::api::options::Options;
use crate::api::reading::Reader;
use crate::api::unit_state::UnitState;
use crate::base::ids::{Tick, UnitId};
use crate::base::workers::{WorkerObserver, Workers};
use crate::load::Scenario;
use crate::rules::plan::Plan;
use crate::spatial::{IndexConfig, IndexKind};
use crate::tick::context::{Blocks, Context};
use crate::tick::limits::{LimitError, Overrun};
use crate::tick::scratch::Scratch;
use crate::tick::{self, Watcher, spawn};
use crate::watch::event::Event;
use crate::world::logical::Difference;
use crate::world::{Work, World, order};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::fmt;

/// A scenario being played, one tick at a time.
pub struct Simulation {
    pub(crate) scenario: Scenario,
    pub(crate) plan: Plan,
    pub(crate) options: Options,
    pub(crate) world: World,
    pub(crate) scratch: Scratch,
    pool: Option<ThreadPool>,
    pub(crate) stopped: Option<LimitError>,
}

impl Simulation {
    /// Starts the threads and spawns the first tick's units.
    pub fn new(scenario: &Scenario, options: Options) -> Result<Self, Error> {
        let mut simulation = Self::empty(scenario, options)?;
        simulation.run(None, false, spawn::run)?;
        Ok(simulation)
    }

    pub(crate) fn empty(scenario: &Scenario, options: Options) -> Result<Self, Error> {
        let Options { threads, cell_size, .. } = options;
        if !(1..=Options::MOST_THREADS).contains(&threads) {
            let most = Options::MOST_THREADS;
            return Err(Error::Options(format!("threads must be from 1 to {most}, not {threads}")));
        }
        if let Some(size) = cell_size.filter(|size| !(size.is_finite() && *size > 0.0)) {
            return Err(Error::Options(format!(
                "the cell size must be a number above 0, not {size}"
            )));
        }
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads - 1).build());
        let no_threads = |error| Error::Options(format!("cannot start {threads} threads: {error}"));
        let (model, pool) = (scenario.model(), pool.transpose().map_err(no_threads)?);
        let plan = Plan::new(model);
        Ok(Self {
            world: World::new(model, &plan),
            scratch: new_scratch(scenario, &plan, options),
            scenario: scenario.clone(),
            plan,
            options,
            pool,
            stopped: None,
        })
    }

    /// Gives the next step the players' inputs, player 0's first. It replaces what was fed for that
    /// step before. A player past the end of `inputs` holds nothing, and an input past the last
    /// player has no unit to go to.
    ///
    /// Where players share a unit, their keys add up, and the walk and the aim are each those of
    /// the lowest player who gives one. On a tick on which a unit is fed, its brain rests; the script
    /// comes after the input, and so has the last word.
    pub fn feed(&mut self, players: &Players, inputs: &[Input]) {
        players.merge(inputs, &mut self.scratch.inputs);
    }

    /// Plays one tick. It may go on past the scenario's `ticks`.
    ///
    /// After an error the state is that of an unfinished tick, and every later step fails alike.
    pub fn step(&mut self) -> Result<(), LimitError> {
        self.run(None, false, |cx, world, scratch| tick::step(cx, world, scratch, &mut Unwatched))
    }

    /// As [`Self::step`], telling `observer` where the tick is.
    pub fn step_observed(&mut self, observer: &dyn Observer) -> Result<(), LimitError> {
        let (for_workers, mut for_stages) = (Observed(observer), Observed(observer));
        self.run(Some(&for_workers), false, |cx, world, scratch| {
            tick::step(cx, world, scratch, &mut for_stages)
        })
    }

    pub(crate) fn run(
        &mut self,
        observer: Option<&dyn WorkerObserver>,
        explaining: bool,
        work: impl FnOnce(&Context, &mut World, &mut Scratch) -> Result<(), Overrun>,
    ) -> Result<(), LimitError> {
        let Options { threads, split_finely, events, .. } = self.options;
        let model = self.scenario.model();
        let cx = Context {
            model,
            plan: &self.plan,
            now: self.world.tick,
            workers: Workers::new(threads, observer)
                .in_pool(self.pool.as_ref())
                .eager(split_finely),
            blocks: if split_finely { Blocks::FINE } else { Blocks::USUAL },
            logging: events || explaining,
            explaining,
            counting: self.options.census,
        };
        let tick =
            |workers: Workers| work(&Context { workers, ..cx }, &mut self.world, &mut self.scratch);
        if self.stopped.is_none()
            && let Err(overrun) = cx.workers.standing_by(tick)
        {
            self.stopped = Some(LimitError::new(model, &self.world, overrun));
        }
        self.stopped.clone().map_or(Ok(()), Err)
    }

    /// What it plays.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The tick that the next step plays, which is also how many have been played.
    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    /// A hash of the whole state. It is the same for the same scenario and tick whatever the
    /// [`Options`], the CPU and the build. It reads every unit, so it costs a few ticks' time.
    pub fn hash(&self) -> u64 {
        self.world.hash()
    }

    /// The first place at which this state differs from another's; absent where the hashes agree.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        self.world.difference(&other.world)
    }

    /// Exact totals of work since the first tick.
    pub fn work(&self) -> Work {
        self.world.work
    }

    /// How many units have spawned so far.
    pub fn spawned(&self) -> u64 {
        self.world.units.spawned() as u64
    }

    /// How many units are alive.
    pub fn alive(&self) -> u64 {
        self.world.units.alive() as u64
    }

    /// The index that the last tick used, never `Auto`, and the grid's cell size.
    pub fn index(&self) -> (IndexKind, Option<f32>) {
        self.scratch.index.chosen()
    }

    /// The last tick's events in commit order; none unless [`Options::events`] is on.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let (model, tick) = (self.scenario.model(), self.world.last_tick());
        self.scratch.log.records.iter().map(move |record| Event::new(model, tick, record))
    }

    /// Each living or named unit, by id.
    pub fn units(&self) -> impl Iterator<Item = UnitState<'_>> {
        let reader = self.reader();
        (0..self.spawned() as u32).filter_map(move |id| reader.unit(UnitId(id)))
    }

    /// A unit that is alive or has a name.
    pub fn unit(&self, id: UnitId) -> Option<UnitState<'_>> {
        self.reader().unit(id)
    }

    /// The unit of the spawn entry with this name, once it has spawned.
    pub fn id_of(&self, name: &str) -> Option<UnitId> {
        let spawns = &self.scenario.model().spawns;
        let mut named = self.world.named.iter();
        named.find(|(entry, _)| spawns[**entry].name.as_deref() == Some(name)).map(|(_, &id)| id)
    }

    /// Puts the units in random order in memory. It changes no result, as `fracas verify` checks.
    #[doc(hidden)]
    pub fn shuffle_storage(&mut self, seed: u64) {
        order::shuffle(&mut self.world.units, seed);
        self.scratch.index_is_current = false;
    }

    /// To be called after the world is replaced.
    pub(crate) fn forget_last_tick(&mut self) {
        // A tick that was stopped leaves its work lying about.
        if self.stopped.take().is_some() {
            self.scratch = new_scratch(&self.scenario, &self.plan, self.options);
        }
        self.scratch.index_is_current = false;
        self.scratch.inputs.clear();
        self.scratch.log.records.clear();
        // Its causes were those of the old world.
        self.scratch.census = Default::default();
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self.scenario.model(), &self.plan, &self.world)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("scenario", &self.scenario)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

fn new_scratch(scenario: &Scenario, plan: &Plan, options: Options) -> Scratch {
    let Options { index: kind, cell_size, simd, .. } = options;
    let index = IndexConfig { kind, cell_size, simd, typical_query_radius: plan.typical_reach };
    Scratch::new(scenario.model(), plan, index)
}

struct Unwatched;

impl Watcher for Unwatched {}

pub(crate) struct Observed<'a>(pub &'a dyn Observer);

impl Watcher for Observed<'_> {
    fn before(&mut self, stage: Stage) {
        self.0.stage_started(stage);
    }

    fn after(&mut self, stage: Stage, _: &Context, _: &World, _: &Scratch) {
        self.0.stage_finished(stage);
    }
}

impl WorkerObserver for Observed<'_> {
    fn worker_started(&self, worker: usize) {
        self.0.worker_started(worker);
    }

    fn worker_finished(&self, worker: usize) {
        self.0.worker_finished(worker);
    }
}
