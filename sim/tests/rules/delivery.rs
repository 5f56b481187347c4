//! Shots, pulls and summons keep their rules at any speed, size, tick rate and direction.

use fracas_sim::{EventKind, Options, Scenario, Simulation, UnitId};

const TICK_RATES: [u32; 3] = [10, 60, 240];
const DIRECTIONS: [f32; 5] = [0.0, 37.0, 90.0, 200.0, 315.0];
const A: UnitId = UnitId(0);
const B: UnitId = UnitId(1);

fn start(text: &str) -> Simulation {
    let scenario = Scenario::from_toml(&format!("format = 2\n{text}")).unwrap();
    let mut options = Options::default();
    (options.threads, options.events) = (1, true);
    Simulation::new(&scenario, options).unwrap()
}

/// `a` and `b` are enemies with these keys, and on tick 0 `a` has the effect on `b`.
fn duel(rate: u32, [a, b]: [&str; 2], effect: &str, rest: &str) -> String {
    format!(
        "tick_rate = {rate}
        spawn = [
          {{ name = 'a', unit = 'a', faction = 'red', {a} }},
          {{ name = 'b', unit = 'b', faction = 'blue', {b} }},
        ]
        script = [{{ tick = 0, unit = 'a', target = 'b', do = [{effect}] }}]
        units.a = {{}}
        {rest}"
    )
}

fn polar(length: f32, degrees: f32) -> [f32; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [length * cos, length * sin]
}

/// Whether anything meets `b` within so many ticks.
fn is_hit(text: &str, ticks: u32) -> bool {
    let mut simulation = start(text);
    (0..ticks).any(|_| {
        simulation.step().unwrap();
        simulation.events().any(|it| matches!(it.kind, EventKind::Contact { target: B, .. }))
    })
}

fn settings() -> impl Iterator<Item = (u32, f32)> {
    TICK_RATES.into_iter().flat_map(|rate| DIRECTIONS.map(|degrees| (rate, degrees)))
}

#[test]
fn a_homing_shot_arrives_within_two_turns() {
    let mut circled = 0;
    for (rate, degrees) in settings() {
        for (speed, turn, distance, radius) in
            [(12, 360, 2.0, 0.5), (40, 180, 6.0, 0.1), (5, 90, 1.0, 0.25), (30, 900, 2.5, 0.05)]
        {
            let rest = format!(
                "units.b.radius = {radius}
                attacks.shot = {{ boxes = [{{ circle = 0.05 }}], speed = {speed}, range = 1e4, homing = {turn}, homing_range = 99 }}"
            );
            let at = format!("at = {:?}", polar(distance, degrees));
            let text = duel(rate, ["facing = 10", &at], "{ launch = 'shot' }", &rest);
            let ticks = 2 * rate * 360 / turn;
            assert!(is_hit(&text, ticks), "{text}");
            circled += u32::from(!is_hit(&format!("rules.homing = 'orbit'\n{text}"), ticks));
        }
    }
    assert!(circled >= 10, "only {circled} of these needed the rule");
}

#[test]
fn locked_and_leading_shots_hit_a_walker() {
    for (rate, degrees) in settings() {
        for (shot, walker) in [(30, 4), (10, 6), (200, 5)] {
            for effect in
                ["{ launch = 'shot', lock = true }", "{ launch = 'shot', toward = 'lead' }"]
            {
                let rest = format!(
                    "units.b = {{ brain = 'drift', attributes.move_speed = {walker} }}
                    attacks.shot = {{ boxes = [{{ circle = 0.1 }}], speed = {shot}, range = 40 }}"
                );
                let text =
                    duel(rate, ["", &format!("at = [-6, 8], facing = {degrees}")], effect, &rest);
                assert!(is_hit(&text, 3 * rate), "{text}");
            }
        }
    }
}

#[test]
fn a_pull_goes_its_length_or_to_its_point() {
    for (rate, degrees) in settings() {
        for (distance, pull, time) in
            [(1.5, 6.0, "0.2s"), (8.0, 3.0, "0.1s"), (0.1, 50.0, "0.5s"), (4.0, 4.0, "0.3s")]
        {
            let at = format!("at = {:?}", polar(distance, degrees));
            let effect = format!("{{ knockback = -{pull:?}, over = '{time}' }}");
            let mut simulation = start(&duel(rate, ["", &at], &effect, "units.b = {}"));
            (0..rate).for_each(|_| simulation.step().unwrap());
            let [x, y] = simulation.unit(B).unwrap().position;
            let [end_x, end_y] = polar((distance - pull).max(0.0), degrees);
            assert!((x - end_x).hypot(y - end_y) < 1e-3, "{effect} from {at}: {x}, {y}");
        }
    }
}

/// One cell in the middle, closed in by walls, and open ground around those.
fn cage(cell: f32) -> String {
    let (map, origin) = (".....\\n.###.\\n.#.#.\\n.###.\\n.....", -2.5 * cell);
    format!(
        "world = {{ map = \"{map}\", map_cell = {cell:?}, map_origin = [{origin:?}, {origin:?}] }}"
    )
}

#[test]
fn no_box_of_a_shot_or_a_ray_leaves_a_cage() {
    for (rate, degrees) in settings() {
        for (cell, way) in
            [(0.25, "speed = 3, range = 9"), (1.0, "speed = 300, range = 9"), (4.0, "ray = 9")]
        {
            let [x, y] = polar(1.0, degrees);
            let far = 2.0 * cell / x.abs().max(y.abs());
            let sides =
                [format!("facing = {degrees}"), format!("at = [{:?}, {:?}]", x * far, y * far)];
            for shape in
                [format!("circle = {far}"), format!("circle = {}, offset = [{far}, 0]", cell / 2.0)]
            {
                let rest = format!(
                    "{}\nunits.b.radius = {}\nattacks.shot = {{ boxes = [{{ {shape} }}], {way} }}",
                    cage(cell),
                    cell / 4.0
                );
                let text = duel(rate, [&sides[0], &sides[1]], "{ launch = 'shot' }", &rest);
                assert!(!is_hit(&text, 5), "{text}");
                assert!(is_hit(&format!("rules.walls = 'points'\n{text}"), 5), "{text}");
            }
        }
    }
}

#[test]
fn nothing_scattered_summoned_or_teleported_leaves_a_cage() {
    for (cell, degrees) in
        [0.25, 1.0, 4.0].into_iter().flat_map(|cell| DIRECTIONS.map(|it| (cell, it)))
    {
        for length in [0.6, 1.4, 2.0, 1e3].map(|cells| cells * cell) {
            let point = polar(length, degrees);
            let effects = format!(
                "{{ summon = 'b', count = 9, scatter = {length} }}, {{ summon = 'b', at = {point:?} }},
                {{ launch = 'ember', count = 9, scatter = {length} }}, {{ teleport = {point:?} }}"
            );
            let rest = format!(
                "{}\nunits.b.radius = 0.1\nattacks.ember.boxes = [{{ circle = 0 }}]",
                cage(cell)
            );
            let (mut simulation, mut places) =
                (start(&duel(60, ["", ""], &effects, &rest)), Vec::new());
            for _ in 0..2 {
                simulation.step().unwrap();
                places.extend(simulation.events().filter_map(|event| match event.kind {
                    EventKind::Spawn { position, source: Some(A), .. }
                    | EventKind::Launch { position, .. }
                    | EventKind::Teleport { position, .. } => Some(position),
                    _ => None,
                }));
            }
            assert_eq!(places.len(), 20);
            assert!(
                places.as_flattened().iter().all(|it| it.abs() <= cell / 2.0),
                "{effects}: {places:?}"
            );
        }
    }
}

#[test]
fn explain_says_why_a_bystander_of_a_locked_shot_is_not_hit() {
    let case = crate::repository::text("scenarios/rules/flight/lock-passes-bystanders.toml");
    let mut simulation = start(&case.replace("format = 2", ""));
    // The shot flies a third a tick, so on tick 5 it is within the bystander at x = 2.
    (0..5).for_each(|_| simulation.step().unwrap());
    let contact = &simulation.step_explained(&[B]).unwrap()[0].contacts[0];
    assert_eq!(contact.outcome, fracas_sim::Outcome::Filtered);
    assert!(contact.reason.contains("locked on runner"), "{}", contact.reason);
}

#[test]
fn the_state_shows_summoners_and_taunts() {
    let effects = "{ taunt = 2 }, { summon = 'b', count = 3, max_alive = 2 }";
    let mut simulation = start(&duel(60, ["", ""], effects, "units.b = {}"));
    for taunted_by in [Some(A), Some(A), None] {
        simulation.step().unwrap();
        assert_eq!(simulation.unit(B).unwrap().taunted_by, taunted_by);
    }
    let summoners: Vec<_> = simulation.units().map(|unit| (unit.id.0, unit.summoner)).collect();
    assert_eq!(summoners, [(0, None), (1, None), (3, Some(A)), (4, Some(A))]);
}
