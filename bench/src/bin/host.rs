//! What a host's calls cost, as shares of the yardstick's tick on one thread. It fails if a target is
//! missed, or if reading allocates.

use fracas_sim::host::{Among, Area, Hits, HostError, Order};
use fracas_sim::{EventSet, Options, Scenario, Simulation, UnitId};
use stats_alloc::StatsAlloc;
use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: StatsAlloc<std::alloc::System> = StatsAlloc::system();

type Outcome<T> = Result<T, Box<dyn Error>>;
type Command = fn(&mut Simulation, UnitId, [f32; 2]) -> Result<(), HostError>;

/// By then the buffs have reached their steady number.
const WARM_TICKS: u32 = 40;
const ROUNDS: usize = 15;
const COMMANDS: u32 = 10_000;
const MOST_FOR_READING: f64 = 0.05;
const MOST_FOR_COMMANDS: f64 = 1.0;

const HOST: &str = "
[items.ring]
modifiers = [{ attribute = 'armor', flat = 5 }]

[host]
items = ['ring']
effects.trap = [{ damage = 'event' }]
";

const KINDS: [(&str, Command); 10] = [
    ("spawn", |it, _, at| it.spawn("caster", "red", at, 0.0).map(drop)),
    ("despawn", |it, id, _| it.despawn(id)),
    ("place", |it, id, at| it.place(id, at)),
    ("walk", |it, id, at| it.order(id, Order::Walk(at))),
    ("go to", |it, id, point| it.order(id, Order::GoTo { point, within: 1.0 })),
    ("aim", |it, id, at| it.order(id, Order::Aim(Some(at)))),
    ("target", |it, id, _| it.order(id, Order::Target(Some(UnitId(0))))),
    ("apply", |it, id, _| it.apply("trap", id, id, 5.0)),
    ("set attribute", |it, id, at| it.set_attribute(id, "armor", at[0].abs().into())),
    ("equip", |it, id, _| it.equip(id, "ring")),
];

fn main() -> Outcome<ExitCode> {
    let yardstick = fracas_scenarios::file("yardstick.toml").ok_or("there is no yardstick")?;
    let scenario = Scenario::from_toml(&format!("{}{HOST}", str::from_utf8(yardstick)?))?;
    let mut simulation = Simulation::new(&scenario, Options::default())?;
    (0..WARM_TICKS).try_for_each(|_| simulation.step())?;
    let ([reading, searching], allocations) = reading(&mut simulation)?;
    println!("{:<44} ticks", format!("with {} units", simulation.alive()));
    show("reading positions and healths", reading);
    show("a thousand each of overlap, ray and nearest", searching);
    for (name, kinds) in
        [("deaths", EventSet::DEATH), ("damage", EventSet::DAMAGE), ("all", EventSet::ALL)]
    {
        let ticks = extra(&mut simulation, |it| {
            it.keep_events(kinds);
            Ok(())
        })?;
        show(&format!("keeping events: {name}"), ticks);
    }
    let mixed = extra(&mut simulation, |it| give(it, &KINDS))?;
    show(&format!("{COMMANDS} commands: of every kind"), mixed);
    for kind in KINDS {
        show(
            &format!("{COMMANDS} commands: {}", kind.0),
            extra(&mut simulation, |it| give(it, &[kind]))?,
        );
    }
    let holds = reading < MOST_FOR_READING && mixed < MOST_FOR_COMMANDS && allocations == 0;
    println!("Reading and searching allocated {allocations} times.");
    println!("The targets are {}met.", if holds { "" } else { "NOT " });
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn show(name: &str, ticks: f64) {
    println!("{name:<44} {ticks:>5.3}");
}

/// Reading and searching come right after a tick, as in a game. Also their allocations, once their
/// buffers have grown.
fn reading(simulation: &mut Simulation) -> Outcome<([f64; 2], usize)> {
    let (mut positions, mut healths, mut hits) = (Vec::new(), Vec::new(), Hits::default());
    simulation.overlap(Area::Circle { center: [0.0; 2], radius: 50.0 }, Among::All, &mut hits)?;
    let (mut rounds, mut allocations) = (Vec::new(), 0);
    for round in 0..=ROUNDS {
        let tick = timed(|| Ok(simulation.step()?))?;
        let before = ALLOCATOR.stats();
        let read = timed(|| {
            let crowd = simulation.crowd();
            crowd.positions().copy_into(&mut positions);
            crowd.healths().copy_into(&mut healths);
            black_box((&positions, &healths));
            Ok(())
        })?;
        let search = timed(|| {
            for center @ [x, y] in (0..1000).map(point) {
                simulation.overlap(Area::Circle { center, radius: 4.0 }, Among::All, &mut hits)?;
                simulation.ray(center, [x + 12.0, y + 9.0], Among::All, &mut hits)?;
                simulation.nearest(center, 20.0, 1, Among::Faction("red"), &mut hits)?;
            }
            Ok(())
        })?;
        black_box(simulation.crowd().units().map(|unit| unit.max_health).sum::<f64>());
        let change = ALLOCATOR.stats() - before;
        if round > 0 {
            allocations += change.allocations + change.reallocations;
            rounds.push([read / tick, search / tick]);
        }
    }
    Ok(([0, 1].map(|job| median(rounds.iter().map(|round| round[job]).collect())), allocations))
}

/// What `prepare` and the tick after it take beyond that same tick alone.
fn extra(
    simulation: &mut Simulation,
    prepare: impl Fn(&mut Simulation) -> Result<(), HostError>,
) -> Outcome<f64> {
    let (checkpoint, mut shares) = (simulation.checkpoint(), Vec::new());
    for _ in 0..ROUNDS {
        let mut time = |is_prepared: bool| {
            // The first ticks after a rollback find cold caches, which would flatter the ratio.
            (0..2).try_for_each(|_| simulation.step())?;
            let seconds = timed(|| {
                is_prepared.then(|| prepare(simulation)).transpose()?;
                Ok(simulation.step()?)
            });
            simulation.keep_events(EventSet::NONE);
            simulation.roll_back(&checkpoint)?;
            seconds
        };
        shares.push(time(true)? / time(false)? - 1.0);
    }
    Ok(median(shares))
}

/// Each to another unit, in no order of memory.
fn give(simulation: &mut Simulation, kinds: &[(&str, Command)]) -> Result<(), HostError> {
    let mut commands = (0..COMMANDS).zip(kinds.iter().cycle());
    commands
        .try_for_each(|(nth, (_, command))| command(simulation, UnitId(1 + 9 * nth), point(nth)))
}

fn point(nth: u32) -> [f32; 2] {
    [nth * 37 % 601, nth * 101 % 607].map(|part| part as f32 - 300.0)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn timed(job: impl FnOnce() -> Outcome<()>) -> Outcome<f64> {
    let start = Instant::now();
    job().map(|()| start.elapsed().as_secs_f64())
}
