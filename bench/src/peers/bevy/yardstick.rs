//! The rules of `yardstick`.

use super::Systems;
use super::field::{Arena, Dice, Faction, HitCount, MoveSpeed, Position, Tick, drift, mitigated};
use super::grid::Grid;
use bevy_ecs::message::MessageRegistry;
use bevy_ecs::prelude::*;
use parry2d::math::Vec2;

const UNITS: f64 = 100_000.0;
const BODY_RADIUS: f32 = 0.5;
const CAST_FRAMES: u32 = 10;
const NOVA_RADIUS: f32 = 4.0;
const NOVA_DAMAGE: f64 = 10.0;
const CHILL_CHANCE: f32 = 0.2;
const CHILL_TICKS: u32 = 30;
const CHILL_MAX_STACKS: u32 = 5;
const CHILL_SLOW: f32 = 0.1;
const CELL_SIZE: f32 = 8.0;

#[derive(Component)]
struct Radius(f32);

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

struct Body {
    entity: Entity,
    position: Vec2,
    radius: f32,
}

pub fn set_up(world: &mut World, scale: f64) -> Systems {
    let arena = *world.resource::<Arena>();
    for faction in [Faction::Red, Faction::Blue] {
        for _ in 0..(UNITS * scale / 2.0).round() as usize {
            let unit = caster(faction, arena, &mut world.resource_mut::<Dice>());
            world.spawn(unit);
        }
    }
    world.insert_resource(Grid::<Body>::new(CELL_SIZE));
    MessageRegistry::register_message::<Hit>(world);
    MessageRegistry::register_message::<Damage>(world);
    (drift, fill_grid, cast, resolve_hits, apply_damage, expire_chill, slow_down).chain()
}

fn caster(faction: Faction, arena: Arena, dice: &mut Dice) -> impl Bundle + use<> {
    (
        faction,
        arena.walker(5.0, dice),
        Radius(BODY_RADIUS),
        Health(1e6),
        Offense { increased_damage: 0.3, crit_chance: 0.1, crit_multiplier: 2.0 },
        Defense { armor: 50.0, fire_resistance: 0.2 },
        CastFrame(dice.0.u32(0..CAST_FRAMES)),
        Chilled::default(),
    )
}

fn fill_grid(mut grid: ResMut<Grid<Body>>, units: Query<(Entity, &Position, &Radius, &Faction)>) {
    grid.clear();
    for (entity, &Position(position), &Radius(radius), &faction) in &units {
        grid.insert(position, faction, Body { entity, position, radius });
    }
}

fn cast(
    grid: Res<Grid<Body>>,
    mut casters: Query<(Entity, &Position, &Faction, &mut CastFrame)>,
    mut hits: MessageWriter<Hit>,
) {
    for (source, &Position(center), &faction, mut frame) in &mut casters {
        let due = frame.0 == 0;
        frame.0 = (frame.0 + 1) % CAST_FRAMES;
        if !due {
            continue;
        }
        let reach = NOVA_RADIUS + BODY_RADIUS;
        grid.visit([center - reach, center + reach], faction.enemy(), |body| {
            if body.position.distance_squared(center) <= (NOVA_RADIUS + body.radius).powi(2) {
                hits.write(Hit { source, target: body.entity });
            }
        });
    }
}

fn resolve_hits(
    mut hits: MessageReader<Hit>,
    offenses: Query<&Offense>,
    defenses: Query<&Defense>,
    mut dice: ResMut<Dice>,
    mut count: ResMut<HitCount>,
    mut damage: MessageWriter<Damage>,
) {
    count.0 = hits.len() as u64;
    for &Hit { source, target } in hits.read() {
        let (Ok(offense), Ok(defense)) = (offenses.get(source), defenses.get(target)) else {
            continue;
        };
        let crit = if dice.roll(offense.crit_chance) { offense.crit_multiplier } else { 1.0 };
        let raw = NOVA_DAMAGE * (1.0 + offense.increased_damage) * crit;
        let amount = mitigated(raw, defense.armor, defense.fire_resistance);
        damage.write(Damage { target, amount, chills: dice.roll(CHILL_CHANCE) });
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
    use crate::peers::bevy::Peer;

    #[test]
    fn it_plays_the_yardsticks_rules() {
        let mut peer = Peer::new("yardstick", 0.04, 1).unwrap();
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
