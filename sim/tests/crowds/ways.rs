//! Ways that know a body's size and the terrain, targets that can be struck, and what searches cost.

use super::{advance, draw, start};
use fracas_sim::{Options, Scenario, Simulation, UnitState};
use glam::Vec2;

const CLAW: &str = "
    actions.claw = { frames = '300ms', turn = 'aim', windows = [{ frames = [1, 1], attack = 'claw' }] }
    attacks.claw.on_hit = [{ damage = 10 }]";

/// A fight on a map, which is turned by quarters and has cells of some size.
#[derive(Clone, Copy, Debug)]
struct Variation {
    quarters: u32,
    cell: f32,
    tick_rate: u32,
    /// In cells a second.
    speed: f32,
    paths: &'static str,
}

const VARIATIONS: [Variation; 6] = [
    Variation { quarters: 0, cell: 1.0, tick_rate: 60, speed: 4.0, paths: "auto" },
    Variation { quarters: 1, cell: 0.3, tick_rate: 30, speed: 2.5, paths: "flow" },
    Variation { quarters: 2, cell: 2.0, tick_rate: 20, speed: 6.0, paths: "search" },
    Variation { quarters: 3, cell: 1.0, tick_rate: 120, speed: 9.0, paths: "flow" },
    Variation { quarters: 1, cell: 0.7, tick_rate: 10, speed: 3.0, paths: "search" },
    Variation { quarters: 2, cell: 5.0, tick_rate: 20, speed: 7.0, paths: "flow" },
];

impl Variation {
    /// In `rows`, `A` is the hero, and `a` and `b` are enemies of 20 health. Lengths are in cells.
    fn fight(self, rows: &[&str], hero: &str, radius: f32, reach: f32) -> Simulation {
        let mut rows: Vec<Vec<char>> = rows.iter().map(|row| row.chars().collect()).collect();
        for _ in 0..self.quarters {
            rows =
                (0..rows[0].len()).map(|x| rows.iter().rev().map(|it| it[x]).collect()).collect();
        }
        let Self { cell, tick_rate, paths, .. } = self;
        let spawn = |(symbol, unit, faction)| {
            let column = |row: &Vec<char>| row.iter().position(|&it| it == symbol);
            let (y, x) = rows.iter().enumerate().find_map(|(y, row)| Some((y, column(row)?)))?;
            let at = (Vec2::new(x as f32, y as f32) + 0.5) * cell;
            Some(format!(
                "{{ name = '{symbol}', unit = '{unit}', faction = '{faction}', at = {at} }},"
            ))
        };
        let units = [('A', "hero", "red"), ('a', "prey", "blue"), ('b', "prey", "blue")];
        let spawns: String = units.into_iter().filter_map(spawn).collect();
        let map: String = rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect();
        let map = map.replace(['A', 'a', 'b'], ".");
        let [radius, reach, speed, sight, small] =
            [radius, reach, self.speed, 40.0, 0.3].map(|length| length * cell);
        start(&load(&format!(
            "tick_rate = {tick_rate}
            spawn = [{spawns}]
            world = {{ map_cell = {cell}, map = '''\n{map}''' }}
            terrain = {{ bog = {{ symbol = '~', speed = 0.1 }}, road = {{ symbol = '=', speed = 4 }} }}
            units.prey = {{ radius = {small}, attributes.max_health = 20 }}
            units.hero = {{ radius = {radius}, brain = 'b', actions = ['claw'], attributes.move_speed = {speed} }}
            brains.b = {{ sight = {sight}, paths = '{paths}', tree.brain = '{hero}' }}
            attacks.claw.boxes = [{{ sector = {reach}, angle = 30 }}]
            {CLAW}"
        )))
    }

    /// Plays for as long as it takes to walk so many cells and to strike twice, and gives the prey's
    /// health.
    fn outcome(self, mut fight: Simulation, cells: f32) -> Vec<f64> {
        advance(&mut fight, ((cells / self.speed + 1.0) * self.tick_rate as f32) as u32 + 40);
        ["a", "b"].iter().filter_map(|name| Some(named(&fight, name)?.health.max(0.0))).collect()
    }
}

fn named<'a>(fight: &'a Simulation, name: &str) -> Option<UnitState<'a>> {
    fight.unit(fight.id_of(name)?)
}

fn load(body: &str) -> Scenario {
    Scenario::from_toml(&format!("format = 2\n{body}")).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_body_takes_the_nearest_door_that_it_fits() {
    let rows = [
        ".......#.......",
        ".......#.......",
        "..A.........a..",
        ".......#.......",
        ".......#.......",
        ".......#.......",
        "...............",
        "...............",
        ".......#.......",
        ".......#.......",
        "...............",
        "...............",
        "...............",
        ".......#.......",
    ];
    for variation in VARIATIONS {
        for (radius, door) in
            [(0.5, Some(2)), (0.6, Some(6)), (1.0, Some(6)), (1.5, Some(10)), (1.6, None)]
        {
            let mut fight = variation.fight(&rows, "chase", radius, radius + 0.7);
            let place = |fight: &Simulation, name| Vec2::from(named(fight, name).unwrap().position);
            let (hero, prey) = (place(&fight, "A"), place(&fight, "a"));
            let (along, mut crossed_at) = ((prey - hero).normalize(), None);
            for _ in 0..((40.0 / variation.speed + 2.0) * variation.tick_rate as f32) as u32 {
                fight.step().unwrap();
                let way = (place(&fight, "A") - hero) / variation.cell;
                let row = 2.5 + way.perp_dot(along).abs();
                crossed_at = crossed_at.or((way.dot(along) > 5.0).then_some(row));
            }
            let took = crossed_at.map(|row| (row as u32 - 1) / 4 * 4 + 2);
            assert_eq!(took, door, "{variation:?}, radius {radius}: {crossed_at:?}");
            assert_eq!(named(&fight, "a").unwrap().alive, door.is_none(), "{variation:?} {radius}");
        }
    }
}

#[test]
fn a_giant_strikes_into_a_nook_as_far_as_it_reaches() {
    let rows =
        ["........######", "........######", "..A......a...b", "........######", "........######"];
    for variation in VARIATIONS {
        // Its center stops 1.94 short of the mouth. The edge of `a` is 1.2 beyond it, that of `b` 5.2.
        for (reach, healths) in [(2.9, [20.0, 20.0]), (3.4, [0.0, 20.0]), (7.4, [0.0, 0.0])] {
            let fight = variation.fight(&rows, "chase", 2.0, reach);
            assert_eq!(variation.outcome(fight, 30.0), healths, "{variation:?}, reach {reach}");
        }
    }
}

#[test]
fn a_crowd_pushes_no_giant_through_a_slit() {
    let map = draw(16, 9, |x, y| x == 10 && !(4..6).contains(&y));
    let mut fight = start(&load(&format!(
        "world = {{ separation = true, map = '''\n{map}''' }}
        rules.steering = 'held'
        units.giant = {{ radius = 1.05, mass = 0.1 }}
        units.ram = {{ brain = 'b', pushable = false, attributes.move_speed = 5 }}
        brains.b.tree.go_to = [15, 5]
        spawn = [
          {{ name = 'giant', unit = 'giant', faction = 'red', at = [8, 5] }},
          {{ unit = 'ram', faction = 'red', count = 30, at = [3, 5], lattice = 1 }},
        ]"
    )));
    let mut farthest = 0.0f32;
    for _ in 0..300 {
        fight.step().unwrap();
        farthest = farthest.max(named(&fight, "giant").unwrap().position[0]);
    }
    assert!((9.0..10.0).contains(&farthest), "{farthest}");
}

#[test]
fn a_walker_goes_round_a_bog_and_by_a_road() {
    let bog = ["............", "............", "A.~~~~~~~..a", "..~~~~~~~...", "..~~~~~~~..."];
    let road =
        [&*format!("A{}a", ".".repeat(38)), &"=".repeat(40), &"=".repeat(40), &"=".repeat(40)];
    for variation in VARIATIONS {
        // Straight on, they take as long as 74 and 38 cells of plain ground.
        for (rows, cells) in [(&bog[..], 20.0), (&road[..], 14.0)] {
            let fight = variation.fight(rows, "chase", 0.3, 1.0);
            assert_eq!(variation.outcome(fight, cells), [0.0], "{variation:?} {cells}");
        }
    }
}

#[test]
fn the_sealed_in_are_passed_over() {
    let cage = ["a#........", ".#.A....b.", ".#........"];
    let slit =
        ["...#..........", "...#..........", "...#.A.......b", "a..#..........", ".............."];
    for variation in VARIATIONS {
        for (rows, radius) in [(&cage[..], 0.4), (&cage[..], 1.2), (&slit[..], 0.8)] {
            let fight = variation.fight(rows, "chase", radius, radius + 0.7);
            assert_eq!(variation.outcome(fight, 12.0), [20.0, 0.0], "{variation:?} {radius}");
        }
    }
}

#[test]
fn one_that_cannot_walk_passes_over_the_hidden() {
    let rows = ["..........", ".a#A...b..", ".........."];
    for variation in VARIATIONS {
        let fights = [
            variation.fight(&rows, "hold", 0.3, 6.0),
            Variation { speed: 0.0, ..variation }.fight(&rows, "chase", 0.3, 6.0),
        ];
        for fight in fights {
            assert_eq!(variation.outcome(fight, 0.0), [20.0, 0.0], "{variation:?}");
        }
    }
}

/// Chasers round a short wall, after prey that keeps changing its cell. One more unit is walled in.
fn detour(side: usize, settings: &str, paths: &str, radius: f32) -> Scenario {
    let is_cage = |x: usize, y: usize| x.abs_diff(4).max(y.abs_diff(4)) == 1;
    let map = draw(side, side, |x, y| x == 12 && (8..16).contains(&y) || is_cage(x, y));
    let map = map.replacen('.', "~", 1);
    load(&format!(
        "rules = {{ {settings} }}
        world.map = '''\n{map}'''
        terrain.mud = {{ symbol = '~', speed = 0.5 }}
        units.sheep = {{ brain = 'drift', attributes.move_speed = 3 }}
        units.wolf = {{ radius = {radius}, brain = 'b', attributes.move_speed = 2 }}
        brains.b = {{ paths = '{paths}', tree.brain = 'chase' }}
        spawn = [
          {{ unit = 'wolf', faction = 'red', count = 40, at = [7, 12], lattice = 0.3 }},
          {{ unit = 'wolf', faction = 'red', at = [4.5, 4.5] }},
          {{ unit = 'sheep', faction = 'blue', at = [13.5, 9.5], facing = 90 }},
        ]"
    ))
}

const FORMAT_1: &str = "walls = 'points', steering = 'held', targeting = 'any'";

#[test]
fn a_detour_searches_the_same_cells_on_any_map() {
    for (settings, radius) in [(FORMAT_1, 0.5), ("", 0.5), ("", 1.2)] {
        for paths in ["flow", "search"] {
            let [small, large] = [48, 300].map(|side| {
                let mut fight = start(&detour(side, settings, paths, radius));
                advance(&mut fight, 120);
                (fight.hash(), fight.work())
            });
            assert_eq!(small, large, "{settings} {paths} {radius}");
            assert!(small.1.cells_searched > small.1.path_steps, "{:?}", small.1);
        }
    }
}

#[test]
fn cells_searched_are_the_same_after_a_restore_and_on_any_threads() {
    for (settings, paths, radius) in
        [(FORMAT_1, "auto", 0.5), ("", "flow", 1.2), ("", "search", 0.5)]
    {
        let scenario = detour(32, settings, paths, radius);
        let mut options = Options::default();
        (options.threads, options.split_finely) = (3, true);
        let (mut plain, mut rolled) =
            (start(&scenario), Simulation::new(&scenario, options).unwrap());
        let mut resumed = start(&scenario);
        for _ in 0..20 {
            let checkpoint = rolled.checkpoint();
            advance(&mut rolled, 25);
            rolled.roll_back(&checkpoint).unwrap();
            resumed = Simulation::resume(&resumed.snapshot().unwrap(), options).unwrap();
            resumed.shuffle_storage(7);
            let [plain, rolled, resumed] = [&mut plain, &mut rolled, &mut resumed].map(|fight| {
                advance(fight, 3);
                (fight.hash(), fight.work().cells_searched)
            });
            assert!(
                plain == rolled && plain == resumed,
                "{paths}: {plain:?} {rolled:?} {resumed:?}"
            );
        }
    }
}

#[test]
fn a_field_that_is_kept_is_not_searched_again() {
    let map = draw(20, 20, |x, y| x == 10 && y > 2);
    let mut fight = start(&load(&format!(
        "world.map = '''\n{map}'''
        units.post = {{ brain = 'b', attributes.move_speed = 1e-3 }}
        brains.b = {{ think = 1, paths = 'flow', tree.go_to = [19.5, 19.5] }}
        spawn = [{{ unit = 'post', faction = 'red', at = [0.5, 19.5] }}]"
    )));
    advance(&mut fight, 10);
    // It stands in the farthest of the open cells.
    assert_eq!((fight.work().path_steps, fight.work().cells_searched), (10, 20 * 20 - 17));
}
