//! The rules of the built-in scenario `yardstick`, written the usual way for bevy_ecs: a system a
//! step, a hash-map grid, and messages from hits to damage.

use bevy_ecs::message::{MessageRegistry, message_update_system};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

const UNITS: f64 = 100_000.0;
const HALF_SIDE: f64 = 316.0;
const TICK_RATE: f32 = 60.0;
const BODY_RADIUS: f32 = 0.5;
const CAST_FRAMES: u32 = 10;
const NOVA_RADIUS: f32 = 4.0;
const NOVA_DAMAGE: f64 = 10.0;
const ARMOR_FACTOR: f64 = 5.0;
const CHILL_CHANCE: f32 = 0.2;
const CHILL_TICKS: u32 = 30;
const CHILL_MAX_STACKS: u32 = 5;
const CHILL_SLOW: f32 = 0.1;
const CELL_SIZE: f32 = 8.0;

#[derive(Component)]
struct Position(Vec2);

#[derive(Component)]
struct Facing(Vec2);

#[derive(Component)]
struct Radius(f32);

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
enum Faction {
    Red,
    Blue,
}

#[derive(Component)]
struct MoveSpeed {
    base: f32,
    current: f32,
}

#[derive(Component)]
struct Health(f64);

#[derive(Component)]
struct Offense {
    increased_damage: f64,
    crit_chance: f32,
    crit_multiplier: f64,
}

#[derive(Component)]
struct Defense {
    armor: f64,
    fire_resistance: f64,
}

#[derive(Component)]
struct CastFrame(u32);

/// On every unit, since inserting and removing it would move units between tables.
#[derive(Component, Default)]
struct Chilled {
    stacks: u32,
    last_tick: u32,
}

#[derive(Message)]
struct Hit {
    source: Entity,
    target: Entity,
}

#[derive(Message)]
struct Damage {
    target: Entity,
    amount: f64,
    chills: bool,
}

#[derive(Resource)]
struct Arena {
    half_side: f32,
}

#[derive(Resource, Default)]
struct Tick(u32);

#[derive(Resource)]
struct Dice(fastrand::Rng);

struct Body {
    entity: Entity,
    position: Vec2,
    radius: f32,
}

/// Keyed by faction too, so that allies are never tested.
#[derive(Resource, Default)]
struct Grid(FxHashMap<(IVec2, Faction), Vec<Body>>);

fn cell_of(position: Vec2) -> IVec2 {
    (position / CELL_SIZE).floor().as_ivec2()
}

/// The yardstick in a Bevy world, on one thread.
pub struct BevyYardstick {
    world: World,
    schedule: Schedule,
}

impl BevyYardstick {
    /// 100,000 units times `scale`, always at the same density.
    pub fn new(scale: f64, seed: u64) -> Self {
        let half_side = (HALF_SIDE * scale.sqrt()) as f32;
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut world = World::new();
        for faction in [Faction::Red, Faction::Blue] {
            for _ in 0..(UNITS * scale / 2.0).round() as usize {
                world.spawn(caster(faction, half_side, &mut dice));
            }
        }
        world.insert_resource(Arena { half_side });
        world.insert_resource(Dice(dice));
        world.init_resource::<Tick>();
        world.init_resource::<Grid>();
        MessageRegistry::register_message::<Hit>(&mut world);
        MessageRegistry::register_message::<Damage>(&mut world);

        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        let combat = (drift, fill_grid, cast, resolve_hits, apply_damage, expire_chill, slow_down);
        schedule.add_systems((message_update_system, combat.chain()).chain());
        Self { world, schedule }
    }

    /// Plays one tick, and returns its number of hits.
    pub fn step(&mut self) -> u64 {
        self.schedule.run(&mut self.world);
        self.world.resource_mut::<Tick>().0 += 1;
        self.world.resource::<Messages<Hit>>().iter_current_update_messages().len() as u64
    }
}

fn caster(faction: Faction, half_side: f32, dice: &mut fastrand::Rng) -> impl Bundle + use<> {
    (
        faction,
        Position((Vec2::new(dice.f32(), dice.f32()) * 2.0 - 1.0) * half_side),
        Facing(Vec2::from_angle(dice.f32() * std::f32::consts::TAU)),
        Radius(BODY_RADIUS),
        MoveSpeed { base: 5.0, current: 5.0 },
        Health(1e6),
        Offense { increased_damage: 0.3, crit_chance: 0.1, crit_multiplier: 2.0 },
        Defense { armor: 50.0, fire_resistance: 0.2 },
        CastFrame(dice.u32(0..CAST_FRAMES)),
        Chilled::default(),
    )
}

fn drift(arena: Res<Arena>, mut units: Query<(&mut Position, &mut Facing, &MoveSpeed)>) {
    for (mut position, mut facing, speed) in &mut units {
        let mut next = position.0 + facing.0 * (speed.current / TICK_RATE);
        for axis in 0..2 {
            if next[axis].abs() > arena.half_side {
                next[axis] = (2.0 * arena.half_side).copysign(next[axis]) - next[axis];
                facing.0[axis] = -facing.0[axis];
            }
        }
        position.0 = next;
    }
}

fn fill_grid(mut grid: ResMut<Grid>, units: Query<(Entity, &Position, &Radius, &Faction)>) {
    let cells = &mut grid.0;
    cells.values_mut().for_each(Vec::clear);
    for (entity, &Position(position), &Radius(radius), &faction) in &units {
        let body = Body { entity, position, radius };
        cells.entry((cell_of(position), faction)).or_default().push(body);
    }
}

fn cast(
    grid: Res<Grid>,
    mut casters: Query<(Entity, &Position, &Faction, &mut CastFrame)>,
    mut hits: MessageWriter<Hit>,
) {
    for (source, &Position(center), &faction, mut frame) in &mut casters {
        let due = frame.0 == 0;
        frame.0 = (frame.0 + 1) % CAST_FRAMES;
        if !due {
            continue;
        }
        let enemy = if faction == Faction::Red { Faction::Blue } else { Faction::Red };
        let reach = NOVA_RADIUS + BODY_RADIUS;
        let (first, last) = (cell_of(center - reach), cell_of(center + reach));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                for body in grid.0.get(&(IVec2::new(x, y), enemy)).into_iter().flatten() {
                    if body.position.distance_squared(center) <= (NOVA_RADIUS + body.radius).powi(2)
                    {
                        hits.write(Hit { source, target: body.entity });
                    }
                }
            }
        }
    }
}

fn resolve_hits(
    mut hits: MessageReader<Hit>,
    offenses: Query<&Offense>,
    defenses: Query<&Defense>,
    mut dice: ResMut<Dice>,
    mut damage: MessageWriter<Damage>,
) {
    let dice = &mut dice.0;
    for &Hit { source, target } in hits.read() {
        let (Ok(offense), Ok(defense)) = (offenses.get(source), defenses.get(target)) else {
            continue;
        };
        let crit = if dice.f32() < offense.crit_chance { offense.crit_multiplier } else { 1.0 };
        let raw = NOVA_DAMAGE * (1.0 + offense.increased_damage) * crit;
        let blocked = defense.armor / (defense.armor + ARMOR_FACTOR * raw);
        let amount = raw * (1.0 - blocked) * (1.0 - defense.fire_resistance);
        damage.write(Damage { target, amount, chills: dice.f32() < CHILL_CHANCE });
    }
}

fn apply_damage(
    mut damage: MessageReader<Damage>,
    mut units: Query<(&mut Health, &mut Chilled)>,
    tick: Res<Tick>,
    mut commands: Commands,
) {
    for blow in damage.read() {
        let Ok((mut health, mut chilled)) = units.get_mut(blow.target) else { continue };
        if health.0 <= 0.0 {
            continue;
        }
        health.0 -= blow.amount;
        if health.0 <= 0.0 {
            commands.entity(blow.target).despawn();
        } else if blow.chills {
            let stacks = (chilled.stacks + 1).min(CHILL_MAX_STACKS);
            *chilled = Chilled { stacks, last_tick: tick.0 + CHILL_TICKS };
        }
    }
}

fn expire_chill(tick: Res<Tick>, mut units: Query<&mut Chilled>) {
    for mut chilled in &mut units {
        if chilled.last_tick == tick.0 && chilled.stacks > 0 {
            chilled.stacks = 0;
        }
    }
}

fn slow_down(mut units: Query<(&mut MoveSpeed, &Chilled), Changed<Chilled>>) {
    for (mut speed, chilled) in &mut units {
        speed.current = speed.base * (1.0 - CHILL_SLOW * chilled.stacks as f32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_plays_the_yardsticks_rules() {
        let mut peer = BevyYardstick::new(0.04, 1);
        let hits = (0..100).map(|_| peer.step()).sum::<u64>() as f64;
        // Each tick 400 casts reach 2,000 enemies' share of the arena, less 3% over its edges.
        let expected = 400.0 * 2000.0 * (std::f64::consts::PI * 4.5 * 4.5) / (126.4 * 126.4) * 0.97;
        assert!((hits / 100.0 / expected - 1.0).abs() < 0.03, "{hits} hits");

        let mut units = peer.world.query::<(&Health, &Position, &MoveSpeed, &Chilled)>();
        let (mut lost, mut stacks_seen) = (0.0, [false; 6]);
        for (health, position, speed, chilled) in units.iter(&peer.world) {
            lost += 1e6 - health.0;
            stacks_seen[chilled.stacks as usize] = true;
            assert!(position.0.abs().max_element() <= 63.2);
            assert!((speed.current - (5.0 - 0.5 * chilled.stacks as f32)).abs() < 1e-5);
        }
        let mean_blow = 0.8 * (0.9 * 13.0 * 65.0 / 115.0 + 0.1 * 26.0 * 130.0 / 180.0);
        assert!((lost / hits / mean_blow - 1.0).abs() < 0.01);
        assert_eq!(stacks_seen, [true; 6]);
    }
}
