//! Live steering, one or a few walkers at a time, at many speeds, sizes, tick rates and directions.

use crate::{advance, draw, load_live, positions, start, ticks_until};
use fracas_sim::{Simulation, UnitId};
use glam::Vec2;

const CLAW: &str = "
    attacks.claw = { boxes = [{ sector = 1.2, angle = 90 }], on_hit = [{ damage = 10 }] }
    actions.claw = { frames = '400ms', turn = 'aim', windows = [{ frames = [1, 1], attack = 'claw' }] }";

#[derive(Clone, Copy, Debug)]
struct Variation {
    speed: f32,
    radius: f32,
    tick_rate: u32,
    way: Vec2,
}

impl Variation {
    fn all() -> impl Iterator<Item = Self> {
        let ways = [Vec2::X, Vec2::NEG_Y, Vec2::new(-0.6, 0.8), Vec2::ONE.normalize()];
        let bodies = [(1.5, 0.5), (4.0, 0.5), (12.0, 0.5), (3.0, 0.2), (5.0, 2.0)];
        bodies.into_iter().flat_map(move |(speed, radius)| {
            [10, 20, 60, 144]
                .into_iter()
                .flat_map(move |tick_rate| ways.map(|way| Self { speed, radius, tick_rate, way }))
        })
    }

    /// So many radii ahead and to the left.
    fn at(self, ahead: f32, aside: f32) -> Vec2 {
        (self.way * ahead + self.way.perp() * aside) * self.radius
    }

    fn ticks_to_walk(self, radii: f32) -> u32 {
        (radii * self.radius / self.speed * self.tick_rate as f32).ceil() as u32
    }

    /// It covers at most a radius in a tick.
    fn is_sure_footed(self) -> bool {
        self.speed <= self.radius * self.tick_rate as f32
    }

    fn walker(self, name: &str, goal: Vec2) -> String {
        let Self { speed, radius, .. } = self;
        format!(
            "units.{name} = {{ radius = {radius}, brain = '{name}', attributes.move_speed = {speed} }}
            brains.{name} = {{ think = 10, tree = {{ go_to = {goal}, within = 0.0005 }} }}"
        )
    }
}

fn place(simulation: &Simulation, id: u32) -> Vec2 {
    simulation.unit(UnitId(id)).unwrap().position.into()
}

/// Reports every variation that fails, not only the first.
fn check_all<T: std::fmt::Debug>(
    all: impl Iterator<Item = T>,
    check: impl Fn(&T) -> Option<String>,
) {
    let faults: Vec<_> = all.filter_map(|it| Some(format!("{it:?}: {}", check(&it)?))).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn walkers_that_meet_pass_each_other() {
    // Head-on, nearly so, and at right angles.
    let starts = [(10.0, 0.0), (10.0, 0.2), (10.0, -0.2), (0.0, 10.0)];
    let all = Variation::all().flat_map(|it| starts.map(|start| (it, start)));
    check_all(all, |&(it, (ahead, aside))| {
        let starts = [it.at(-10.0, 0.0), it.at(ahead, aside)];
        let goals = [-starts[0], it.at(-ahead, if ahead == 0.0 { -aside } else { aside })];
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {}\nworld.separation = true\n{}\n{}
            spawn = [{{ unit = 'a', faction = 'f', at = {} }}, {{ unit = 'b', faction = 'f', at = {} }}]",
            it.tick_rate,
            it.walker("a", goals[0]),
            it.walker("b", goals[1]),
            starts[0],
            starts[1],
        )));
        let mut nearest = f32::MAX;
        let arrived = ticks_until(&mut simulation, it.ticks_to_walk(30.0) + 10, |simulation| {
            let places = positions(simulation);
            nearest = nearest.min(places[0].distance(places[1]) / it.radius);
            places.iter().zip(goals).all(|(place, goal)| place.distance(goal) < 1e-3)
        });
        (arrived.is_none() || it.is_sure_footed() && nearest < 1.8)
            .then(|| format!("arrived {arrived:?}, {nearest} radii apart"))
    });
}

#[test]
fn a_walker_goes_round_a_line_of_standing_friends() {
    let lines = [(2, 2.0, true), (2, 3.0, false), (3, 2.2, false), (9, 2.0, false)];
    let all = Variation::all().flat_map(|it| lines.map(|line| (it, line)));
    check_all(all, |&(it, (count, spacing, pushable))| {
        let (half, goal) = ((count - 1) as f32 * spacing / 2.0, it.at(10.0, 0.0));
        let friend = |nth| {
            let at = it.at(0.0, nth as f32 * spacing - half);
            format!("{{ unit = 'friend', faction = 'f', at = {at} }},")
        };
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {}\nworld.separation = true\n{}
            units.friend = {{ radius = {}, pushable = {pushable} }}
            spawn = [{} {{ unit = 'a', faction = 'f', at = {} }}]",
            it.tick_rate,
            it.walker("a", goal),
            it.radius,
            (0..count).map(friend).collect::<String>(),
            -goal,
        )));
        // Up to the line, along half of it and back, at half speed.
        let most = it.ticks_to_walk(20.0 + 4.0 * (half + 2.0)) + 10 + 4 * count;
        ticks_until(&mut simulation, most, |now| place(now, count).distance(goal) < 1e-3)
            .is_none()
            .then(|| format!("it is at {}", place(&simulation, count) / it.radius))
    });
}

#[test]
fn a_pack_takes_the_places_around_a_boss() {
    let packs = [(12, 2.0, 12), (40, 2.0, 16), (40, 5.0, 31), (6, 0.5, 6)];
    let all = Variation::all().filter(|it| it.radius == 0.5 && it.tick_rate < 100);
    // At the rim of their reach, 20 fit round the second boss and 38 round the third: it wants 80%.
    check_all(all.flat_map(|it| packs.map(|pack| (it, pack))), |&(it, (count, size, least))| {
        let Variation { speed, tick_rate, .. } = it;
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {tick_rate}\nworld.separation = true\n{CLAW}
            units.boss = {{ radius = {size}, pushable = false, attributes.max_health = 1e9 }}
            units.wolf = {{ brain = 'chase', actions = ['claw'], attributes.move_speed = {speed} }}
            spawn = [
              {{ unit = 'boss', faction = 'blue' }},
              {{ unit = 'wolf', faction = 'red', count = {count}, at = {}, lattice = 1.1 }},
            ]",
            it.at(24.0, 0.0)
        )));
        advance(&mut simulation, it.ticks_to_walk(60.0 + 36.0 * size) + 30);
        let wolves = positions(&simulation).split_off(1);
        let in_reach = wolves.iter().filter(|wolf| wolf.length() <= size + 1.2).count();
        // Steps of more than a radius are too coarse to find every gap.
        let least = if it.is_sure_footed() { least } else { least * 5 / 6 };
        (in_reach < least).then(|| format!("{in_reach} in reach"))
    });
}

#[test]
fn a_faster_chaser_hits_with_each_swing() {
    let all = Variation::all().filter(|it| it.radius == 0.5);
    let chases = [(0.5, false), (0.8, false), (0.5, true)];
    check_all(all.flat_map(|it| chases.map(|chase| (it, chase))), |&(it, (share, separation))| {
        let Variation { speed, tick_rate, way, .. } = it;
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {tick_rate}\nworld.separation = {separation}\n{CLAW}
            units.sheep = {{ brain = 'drift', attributes = {{ max_health = 30, move_speed = {} }} }}
            units.wolf = {{ brain = 'chase', actions = ['claw'], attributes.move_speed = {speed} }}
            spawn = [
              {{ unit = 'wolf', faction = 'red' }},
              {{ unit = 'sheep', faction = 'blue', at = {}, facing = {} }},
            ]",
            speed * share,
            it.at(10.0, 2.0),
            way.to_angle().to_degrees(),
        )));
        // The chase, and three swings that each wait for a thought.
        let most = it.ticks_to_walk(10.0 / (1.0 - share)) + 3 * (tick_rate * 2 / 5 + 10);
        ticks_until(&mut simulation, most, |now| now.alive() == 1)
            .is_none()
            .then(|| format!("{} hits", simulation.work().hits))
    });
}

#[test]
fn a_chaser_turns_into_a_door() {
    let all = Variation::all().filter(|it| it.radius <= 0.5);
    let all = all.chain(Variation::all().take(16).map(|it| Variation { speed: 40.0, ..it }));
    let minds = [("flow", 10), ("search", 10), ("flow", 120), ("search", 120)];
    check_all(all.flat_map(|it| minds.map(|mind| (it, mind))), |&(it, (paths, think))| {
        // The way picks one of four mirror images.
        let (swaps, mirrors) = (it.way.y > 0.0, it.way.max_element() < 0.75);
        let image = |x: usize, y: usize| {
            let x = if mirrors { 11 - x } else { x };
            if swaps { (y, x) } else { (x, y) }
        };
        let is_wall = |x, y| (1..11).contains(&y) && x != 5;
        let walls: Vec<_> =
            (0..144).map(|n| (n % 12, n / 12)).filter(|&(x, y)| is_wall(x, y)).collect();
        let map = draw(12, 12, |x, y| walls.iter().any(|&wall| image(wall.0, wall.1) == (x, y)));
        let [from, to] =
            [0, 11].map(|y| image(0, y)).map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.5);
        let Variation { speed, radius, tick_rate, .. } = it;
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {tick_rate}\nworld.map = '''\n{map}'''
            units.sheep = {{}}
            units.wolf = {{ radius = {radius}, brain = 'hunt', attributes.move_speed = {speed} }}
            brains.hunt = {{ think = {think}, paths = '{paths}', tree.brain = 'chase' }}
            spawn = [
              {{ unit = 'wolf', faction = 'red', at = {from} }},
              {{ unit = 'sheep', faction = 'blue', at = {to} }},
            ]"
        )));
        // The way is 21 long, and each of its two corners may take a few short steps.
        let most = it.ticks_to_walk(21.0 * 1.2 / radius) + 8;
        ticks_until(&mut simulation, most, |now| place(now, 0).distance(to) <= radius + 0.5)
            .is_none()
            .then(|| format!("it is at {}", place(&simulation, 0)))
    });
}

#[test]
fn prey_flees_along_a_wall_or_the_bounds() {
    let worlds = [
        format!(
            "{{ map_origin = [-40, -40], map_cell = 8, map = '''\n{}''' }}",
            draw(10, 5, |_, _| false)
        ),
        "{ bounds = [[-40, -40], [40, 0]] }".to_owned(),
    ];
    let all = Variation::all().flat_map(|it| [0, 1].map(|world| (it, world)));
    check_all(all, |&(it, world)| {
        let Variation { speed, radius, tick_rate, way } = it;
        let mut simulation = start(&load_live(&format!(
            "tick_rate = {tick_rate}\nworld = {}
            units.wolf = {{}}
            units.sheep = {{ radius = {radius}, brain = 'flee', attributes.move_speed = {speed} }}
            spawn = [
              {{ unit = 'sheep', faction = 'blue', at = [0, -{radius}] }},
              {{ unit = 'wolf', faction = 'red', at = [{}, -8] }},
            ]",
            worlds[world],
            way.x * 0.2,
        )));
        // Along the wall at half speed or better.
        let most = it.ticks_to_walk(2.0 * 8.0 / radius + 4.0) + 4;
        ticks_until(&mut simulation, most, |now| place(now, 0).x.abs() > 8.0)
            .is_none()
            .then(|| format!("it is at {}", place(&simulation, 0)))
    });
}
