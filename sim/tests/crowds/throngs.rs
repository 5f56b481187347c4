//! Live steering in hundreds: crowds that cross, and queue.

use crate::{advance, deepest_overlap, draw, load_live, positions, start, ticks_until};
use fracas_sim::{IndexKind, Options, Simulation};
use glam::Vec2;

/// RVO2's example: 250 of radius 1.5 and speed 2 on a circle of radius 200, in steps of 0.25 s.
#[test]
fn all_on_a_circle_reach_the_far_side() {
    let starts =
        (0..250).map(|nth| Vec2::from_angle(nth as f32 * std::f32::consts::TAU / 250.0) * 200.0);
    let goals: Vec<Vec2> = starts.map(|start| -start).collect();
    let agent = |(nth, &goal): (usize, &Vec2)| {
        format!(
            "[units.u{nth}]\nradius = 1.5\nbrain = 'b{nth}'\nattributes.move_speed = 2
            [brains.b{nth}]\ntree = {{ go_to = {goal}, within = 0.1 }}
            [[spawn]]\nunit = 'u{nth}'\nfaction = 'f'\nat = {}\n",
            -goal
        )
    };
    let agents: String = goals.iter().enumerate().map(agent).collect();
    for tick_rate in [4, 10] {
        let world = format!("tick_rate = {tick_rate}\nworld.separation = true\n{agents}");
        let (mut simulation, mut deepest) = (start(&load_live(&world)), 0.0);
        // Alone, each would take 200 s.
        let ticks = ticks_until(&mut simulation, 400 * tick_rate, |simulation| {
            if simulation.tick().0 % 20 > 0 {
                return false;
            }
            let places = positions(simulation);
            deepest = deepest_overlap(&places, 1.5).max(deepest);
            places.iter().zip(&goals).all(|(place, &goal)| place.distance(goal) <= 0.1)
        });
        assert!(ticks.is_some() && deepest < 0.5, "{ticks:?} ticks; overlap {deepest}");
    }
}

/// In the open, and in a street that is no wider than they are, so that neither can go round.
#[test]
fn two_crowds_of_500_pass_through_each_other() {
    for (world, spacing) in [("", 1.2), (", bounds = [[-1000, -14.25], [1000, 14.25]]", 1.5)] {
        let crowd = |name, x: i32| {
            format!(
                "[units.{name}]\nbrain = '{name}'\nattributes.move_speed = 4
                [brains.{name}]\ntree.go_to = [{}, 0]
                [[spawn]]\nunit = '{name}'\nfaction = 'f'\ncount = 500\nat = [{x}, 0]
                lattice = {spacing}\ncolumns = 25\n",
                x * -30
            )
        };
        let (east, west) = (crowd("east", -30), crowd("west", 30));
        let text = format!("tick_rate = 30\nworld = {{ separation = true{world} }}\n{east}{west}");
        let (mut simulation, mut deepest) = (start(&load_live(&text)), 0.0);
        // Alone, the last would be past the other's middle in 21 s.
        let ticks = ticks_until(&mut simulation, 90 * 30, |simulation| {
            if simulation.tick().0 % 20 > 0 {
                return false;
            }
            let places = positions(simulation);
            deepest = deepest_overlap(&places, 0.5).max(deepest);
            let (east, west) = places.split_at(500);
            east.iter().all(|place| place.x > 30.0) && west.iter().all(|place| place.x < -30.0)
        });
        assert!(ticks.is_some() && deepest < 0.5, "{spacing}{world}: {ticks:?}; overlap {deepest}");
    }
}

/// The last goal is in sight through the door.
#[test]
fn a_crowd_gets_through_a_door_about_as_fast_as_under_held_steering() {
    for (door, goal) in [(1, 5), (2, 5), (4, 15)] {
        let map = draw(60, 30, |x, y| x == 30 && !(14..14 + door).contains(&y));
        let through = |steering| {
            let mut simulation = start(&load_live(&format!(
                "tick_rate = 30\nrules.steering = '{steering}'
                world = {{ separation = true, map = '''\n{map}''' }}
                units.a = {{ radius = 0.4, brain = 'leave', attributes.move_speed = 4 }}
                brains.leave.tree = {{ go_to = [55, {goal}], within = 10 }}
                spawn = [{{ unit = 'a', faction = 'f', count = 300, at = [18, 15], lattice = 1.2 }}]"
            )));
            advance(&mut simulation, 600);
            positions(&simulation).iter().filter(|place| place.x > 31.0).count()
        };
        let (live, held) = (through("live"), through("held"));
        assert!(live * 10 >= held * 8, "door {door}, goal {goal}: {live} against {held}");
    }
}

#[test]
fn neighbors_count_each_body_that_another_notices() {
    // A line of 11, in which each notices only those beside it; and one far off.
    let mut simulation = start(&load_live(
        "world.separation = true
        units.a = {}
        spawn = [
          { unit = 'a', faction = 'f', count = 11, lattice = 1.1, columns = 11 },
          { unit = 'a', faction = 'f', at = [0, 9] },
        ]",
    ));
    advance(&mut simulation, 3);
    assert_eq!(simulation.work().neighbors, 3 * 2 * 10);
}

/// Fast and slow walkers with every kind of goal, on paths and off them, shoved and turned.
#[test]
fn threads_indexes_storage_order_and_snapshots_change_no_walker() {
    let map = draw(16, 12, |x, y| x % 5 == 3 && y % 4 > 0);
    let scenario = load_live(&format!(
        "tick_rate = 20
        world = {{ separation = true, map = '''\n{map}''' }}
        actions.limp = {{ frames = 7, windows = [{{ frames = [0, 3], root_motion = [0, 1] }}] }}
        actions.slam = {{ frames = 9, windows = [{{ frames = [2, 2], attack = 'slam' }}] }}
        attacks.slam = {{ boxes = [{{ circle = 1 }}], on_hit = [{{ damage = 20 }}, {{ knockback = 1, over = 2 }}] }}
        units.wolf = {{ radius = 0.3, brain = 'chase', actions = ['slam'], attributes.move_speed = 9 }}
        units.hare = {{ radius = 0.2, brain = 'flee', attributes.move_speed = 5 }}
        units.cow = {{ radius = 0.4, brain = 'wander', idle = 'limp', attributes.move_speed = 1 }}
        spawn = [
          {{ unit = 'wolf', faction = 'a', count = 50, at = [1, 6], area = [2, 10] }},
          {{ unit = 'hare', faction = 'b', count = 20, at = [11, 6], area = [9, 10], keep = true }},
          {{ unit = 'cow', faction = 'b', count = 20, at = [11, 6], area = [9, 10], keep = true }},
        ]"
    ));
    let outcome = |threads, index, shuffles: bool| {
        let mut options = Options::default();
        (options.threads, options.index, options.split_finely) = (threads, index, threads > 1);
        let mut simulation = Simulation::new(&scenario, options).unwrap();
        for tick in 0..120 {
            if shuffles {
                simulation.shuffle_storage(tick);
            } else if threads > 1 && tick % 3 == 1 {
                simulation = Simulation::resume(&simulation.snapshot().unwrap(), options).unwrap();
            }
            advance(&mut simulation, 1);
        }
        let work = simulation.work();
        (simulation.hash(), [work.neighbors, work.path_steps, work.deaths])
    };
    let expected = outcome(1, IndexKind::Auto, false);
    assert!(expected.1.iter().all(|&count| count > 0), "{expected:?}");
    assert_eq!(outcome(3, IndexKind::Grid, false), expected);
    assert_eq!(outcome(2, IndexKind::RTree, true), expected);
}
