//! The facade: a scenario being played.

use crate::api::error::Error;
use crate::api::input::{Input, Players};
use crate::api::observer::Observer;
use crate::api::options::Options;
use crate::api::reading::UnitReader;
use crate::api::recorder::{Playback, Recorder};
use crate::api::unit_state::UnitState;
use crate::api::warning::Warning;
use crate::base::crew::Crew;
use crate::base::ids::{Tick, UnitId};
use crate::base::workers::{WorkerObserver, Workers};
use crate::load::Scenario;
use crate::rules::plan::Plan;
use crate::spatial::{Index, IndexConfig, IndexKind};
use crate::store::state::{self, Difference};
use crate::tick::shared::context::{Blocks, Context};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::limits::{LimitError, Overrun};
use crate::tick::shared::log::Log;
use crate::tick::shared::stage::Stage;
use crate::tick::{self, Buffers, Resolution, Watcher};
use crate::watch::census::{Census, Charge, Counts, charges};
use crate::watch::event::Event;
use crate::world::{Work, World, order};
use fearless_simd::Level;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::fmt;
use std::sync::OnceLock;

/// A scenario being played, one tick at a time.
pub struct Simulation {
    pub(crate) scenario: Scenario,
    pub(crate) plan: Plan,
    pub(crate) options: Options,
    pub(crate) world: World,
    pub(crate) buffers: Buffers,
    /// For a host's searches, where no tick has built an index of this state.
    pub(crate) spare_index: OnceLock<Box<Index>>,
    pub(crate) events: EventSet,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) playback: Option<Playback>,
    /// The state is just as [`Self::new`] makes it.
    pub(crate) is_new: bool,
    pub(crate) census: Census,
    pub(crate) level: Level,
    /// Those of the options, as far as there are cores for them.
    threads: usize,
    crew: Crew,
    pool: Option<ThreadPool>,
    pub(crate) stopped: Option<LimitError>,
    pub(crate) warnings: Vec<Warning>,
}

impl Simulation {
    /// Starts the threads and spawns the first tick's units.
    pub fn new(scenario: &Scenario, options: Options) -> Result<Self, Error> {
        let mut simulation = Self::empty(scenario, options)?;
        check_memory(scenario)?;
        simulation.run(None, false, |cx, world, buffers, _| {
            buffers.decide.spawn(cx, world, &buffers.index, &mut buffers.log)
        })?;
        simulation.is_new = true;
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
        let threads = useful_threads(options);
        let pool = (threads > 1 && !options.take_turns && !options.shared_pool)
            .then(|| ThreadPoolBuilder::new().num_threads(threads - 1).build());
        let no_threads = |error| Error::Options(format!("cannot start {threads} threads: {error}"));
        let (model, pool) = (scenario.model(), pool.transpose().map_err(no_threads)?);
        let plan = Plan::new(model);
        Ok(Self {
            world: World::new((model, &plan)),
            buffers: new_buffers(scenario, &plan, options),
            spare_index: OnceLock::new(),
            events: if options.events { EventSet::ALL } else { EventSet::NONE },
            recorder: None,
            playback: None,
            is_new: false,
            census: Census::default(),
            threads,
            crew: Crew::default(),
            level: if options.simd { Level::new() } else { Level::baseline() },
            scenario: scenario.clone(),
            plan,
            options,
            pool,
            stopped: None,
            warnings: Vec::new(),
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
        players.merge(self.scenario.model(), inputs, &mut self.buffers.controls);
    }

    /// Plays one tick. It may go on past the scenario's `ticks`.
    ///
    /// After an error the state is that of an unfinished tick, and every later step fails alike.
    pub fn step(&mut self) -> Result<(), LimitError> {
        self.step_watched(None, false, &mut Unwatched)
    }

    /// As [`Self::step`], telling `observer` where the tick is.
    pub fn step_observed(&mut self, observer: &dyn Observer) -> Result<(), LimitError> {
        self.step_watched(Some(&Observed(observer)), false, &mut Observed(observer))
    }

    pub(crate) fn step_watched(
        &mut self,
        observer: Option<&dyn WorkerObserver>,
        explaining: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<(), LimitError> {
        self.stopped.clone().map_or(Ok(()), Err)?;
        self.follow_playback();
        if let Some(recorder) = &mut self.recorder {
            recorder.add_controls(&self.buffers.controls);
        }
        self.run(observer, explaining, |cx, world, buffers, census| match cx.counting {
            true => {
                census.population.begin(cx.model, world);
                tick::step(cx, world, buffers, &mut CensusTaker(census, watcher))
            }
            false => tick::step(cx, world, buffers, watcher),
        })?;
        if let Some(recorder) = &mut self.recorder {
            recorder.add_step(state::hash(&self.world));
        }
        Ok(())
    }

    fn run(
        &mut self,
        observer: Option<&dyn WorkerObserver>,
        explaining: bool,
        work: impl FnOnce(&Context, &mut World, &mut Buffers, &mut Census) -> Result<(), Overrun>,
    ) -> Result<(), LimitError> {
        if self.world.host.sets_units_apart {
            self.plan.expect_host();
        }
        self.spare_index.take();
        self.is_new = false;
        let (Options { split_finely, .. }, threads) = (self.options, self.threads);
        let (model, now) = (self.scenario.model(), self.world.tick);
        let cx = Context {
            model,
            plan: &self.plan,
            now,
            workers: Workers::new(threads, observer)
                .in_pool(self.pool.as_ref())
                .eager(split_finely)
                .alone(self.options.take_turns),
            blocks: if split_finely { Blocks::FINE } else { Blocks::USUAL },
            level: self.level,
            events: if explaining { EventSet::ALL } else { self.events },
            explaining,
            counting: self.options.census,
        };
        let tick = |workers: Workers| {
            work(&Context { workers, ..cx }, &mut self.world, &mut self.buffers, &mut self.census)
        };
        if self.stopped.is_none()
            && let Err(overrun) = cx.workers.standing_by(&self.crew, tick)
        {
            self.stopped = Some(LimitError::new(model, &self.world, overrun));
        }
        for formula in self.plan.faults.news() {
            if self.warnings.iter().all(|warning| warning.formula != formula) {
                self.warnings.push(Warning::new(model, formula, now));
            }
        }
        self.stopped.clone().map_or(Ok(()), Err)
    }

    /// What has gone wrong in formulas since the start or the last new tuning, oldest first.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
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
        state::hash(&self.world)
    }

    /// The first place at which this state differs from another's; absent where the hashes agree.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        state::difference(self.scenario.model(), &self.world, &other.world)
    }

    /// Exact totals of work since the first tick.
    pub fn work(&self) -> Work {
        self.world.work
    }

    /// The work since the start or the last restore, by causes, content and depth.
    /// It is empty unless [`Options::census`](crate::Options::census) is on.
    ///
    /// The charges add up exactly to what [`Self::work`] gained in that time, and are the same on
    /// any number of threads.
    pub fn census(&self) -> Vec<Charge> {
        charges(self.scenario.model(), &self.world.causes, &self.census.total, &self.census.earlier)
    }

    /// As [`Self::census`], for the last tick alone.
    pub fn tick_census(&self) -> Vec<Charge> {
        charges(self.scenario.model(), &self.world.causes, &self.census.tick, &[])
    }

    /// The sum of [`Self::tick_census`], cheap enough to read after every tick.
    pub fn tick_counts(&self) -> Counts {
        self.census.tick.iter().map(|(_, counts)| counts).sum()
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
        self.buffers.index.index().chosen()
    }

    /// Keeps only these kinds of event, whatever [`Options::events`] said. The others cost no time.
    pub fn keep_events(&mut self, kinds: EventSet) {
        self.events = kinds;
        self.buffers.log.keep_only(kinds);
    }

    /// The last tick's events in commit order; none without [`Options::events`] or
    /// [`Self::keep_events`].
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let (model, tick) = (self.scenario.model(), self.world.last_tick());
        self.buffers.log.records.iter().map(move |record| Event::new(model, tick, record))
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
        self.buffers.index.forget();
        self.spare_index.take();
    }

    /// To be called after the world is replaced.
    pub(crate) fn forget_last_tick(&mut self) {
        // A tick that was stopped leaves its work lying about.
        if self.stopped.take().is_some() {
            self.buffers = new_buffers(&self.scenario, &self.plan, self.options);
        }
        self.buffers.index.forget();
        self.spare_index.take();
        self.is_new = false;
        if self.world.host.sets_units_apart {
            self.plan.expect_host();
        }
        self.buffers.controls.clear();
        self.buffers.log.clear();
        // Its causes were those of the old world.
        self.census = Census::default();
    }

    pub(crate) fn reader(&self) -> UnitReader<'_> {
        UnitReader::new(self.scenario.model(), &self.plan, &self.world)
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

pub(crate) fn new_buffers(scenario: &Scenario, plan: &Plan, options: Options) -> Buffers {
    Buffers::new((scenario.model(), plan), index_config(plan, options))
}

pub(crate) fn index_config(plan: &Plan, options: Options) -> IndexConfig {
    let Options { index: kind, cell_size, simd, .. } = options;
    IndexConfig { kind, cell_size, simd, typical_query_radius: plan.typical_reach }
}

/// Threads that share a core wait for one another's time slices. A few do little harm.
fn useful_threads(options: Options) -> usize {
    const FEW: usize = 4;
    if options.threads <= FEW || options.split_finely || options.take_turns {
        return options.threads;
    }
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    options.threads.min(cores.max(FEW))
}

/// An allocation that fails later on would abort the process.
fn check_memory(scenario: &Scenario) -> Result<(), Error> {
    /// What a unit with few rules takes, with the room that its columns grow into.
    const BYTES_A_UNIT: u64 = 400;
    /// Asking for less tells nothing.
    const SMALL: u64 = 64 << 20;
    let units = scenario.first_units();
    let (bytes, mut room) = (units * BYTES_A_UNIT, Vec::<u8>::new());
    let is_given = bytes < SMALL
        || usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(room);
    if is_given { Ok(()) } else { Err(Error::Memory { units, bytes }) }
}

struct Unwatched;

impl Watcher for Unwatched {}

/// Takes the census, within the stages, beside another watcher.
struct CensusTaker<'a>(&'a mut Census, &'a mut dyn Watcher);

impl Watcher for CensusTaker<'_> {
    fn before(&mut self, stage: Stage) {
        self.1.before(stage);
    }

    fn after(&mut self, stage: Stage) {
        self.1.after(stage);
    }

    fn spawned(&mut self, cx: &Context, world: &World, index: &Index) {
        self.0.population.count_spawns(world);
        self.1.spawned(cx, world, index);
    }

    fn resolved(&mut self, cx: &Context, tick: Resolution) {
        self.0.count_resolution(cx, tick);
        self.1.resolved(cx, tick);
    }

    fn committed(&mut self, cx: &Context, world: &World, log: &Log) {
        self.0.count_commit(log);
        self.1.committed(cx, world, log);
    }
}

struct Observed<'a>(&'a dyn Observer);

impl Watcher for Observed<'_> {
    fn before(&mut self, stage: Stage) {
        self.0.stage_started(stage);
    }

    fn after(&mut self, stage: Stage) {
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

    fn turns_started(&self, threads: usize) {
        self.0.turns_started(threads);
    }

    fn turn_finished(&self) {
        self.0.turn_finished();
    }
}
