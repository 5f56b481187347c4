use super::{MAZE, POST, position, start, steps};
use fracas_sim::host::{HostError, Order};
use fracas_sim::{EventKind, Simulation, UnitId};

#[test]
fn a_spawn_has_its_id_at_once_and_comes_before_the_files_own() {
    let simulation = &mut start(&["spawn.0.tick=1"]);
    let first = simulation.spawn("dummy", "red", [1.0, 2.0], 90.0).unwrap();
    steps(simulation, 1);
    let second = simulation.spawn("knight", "neutral", [0.0; 2], 0.0).unwrap();
    assert_eq!(simulation.crowd().unit(second), Err(HostError::NoSuchUnit(second)));
    steps(simulation, 1);
    assert_eq!([first, second, simulation.id_of("post").unwrap()], [0, 1, 2].map(UnitId));
    let unit = simulation.unit(first).unwrap();
    assert_eq!(
        (unit.unit, unit.faction, unit.position, unit.facing),
        ("dummy", "red", [1.0, 2.0], 90.0)
    );
}

#[test]
fn a_bad_command_says_why_and_changes_nothing() {
    let simulation = &mut start(&["limits.units=2"]);
    let leaving = simulation.spawn("dummy", "red", [0.0; 2], 0.0).unwrap();
    simulation.despawn(leaving).unwrap();
    let before = simulation.hash();
    let refusals = [
        (simulation.despawn(leaving), "no living unit 1"),
        (
            simulation.order(POST, Order::Target(Some(UnitId(u32::MAX)))),
            "no living unit 4294967295",
        ),
        (simulation.apply("hurt", UnitId(2), POST, 1.0), "no living unit 2"),
        (simulation.spawn("dummy", "red", [0.0; 2], 0.0).map(drop), "`limits.units`"),
        (simulation.spawn("dummy", "pink", [0.0; 2], 0.0).map(drop), "no faction named `pink`"),
        (simulation.equip(POST, "sword"), "`host.items` lists those"),
        (simulation.order(POST, Order::Action("fly")), "no action named `fly`"),
        (simulation.place(POST, [0.0, f32::NAN]), "not NaN"),
        (simulation.order(POST, Order::GoTo { point: [0.0; 2], within: -1.0 }), "a length must be"),
        (simulation.apply("hurt", POST, POST, f64::INFINITY), "not inf"),
        (simulation.set_attribute(POST, "max_health", 0.0), "from 1e-6"),
    ];
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(simulation.hash(), before);
}

#[test]
fn a_despawn_is_no_death_but_takes_the_bound_along() {
    let simulation = &mut start(&[]);
    let knight = simulation.spawn("knight", "red", [0.0; 2], 0.0).unwrap();
    simulation.apply("call", knight, knight, 0.0).unwrap();
    steps(simulation, 2);
    assert_eq!(simulation.alive(), 3);
    simulation.apply("hurt", knight, POST, 30.0).unwrap();
    simulation.despawn(knight).unwrap();
    steps(simulation, 1);
    let gone = simulation.events().filter_map(|event| match event.kind {
        EventKind::Death { target, .. } => Some(("death", target)),
        EventKind::Despawn { target, .. } => Some(("despawn", target)),
        _ => None,
    });
    assert_eq!(Vec::from_iter(gone), [("death", UnitId(2)), ("despawn", knight)]);
    steps(simulation, 2);
    assert_eq!((simulation.alive(), simulation.unit(POST).unwrap().health), (1, 70.0));
}

#[test]
fn a_base_value_and_items_go_through_the_modifiers() {
    let simulation = &mut start(&[]);
    let [knight, twin] = [0; 2].map(|_| simulation.spawn("knight", "red", [0.0; 2], 0.0).unwrap());
    let mut after = |command: &dyn Fn(&mut Simulation) -> Result<(), HostError>| {
        command(simulation).unwrap();
        steps(simulation, 1);
        let crowd = simulation.crowd();
        assert_eq!(crowd.attribute(twin, "armor"), Ok(1.0));
        (crowd.attribute(knight, "armor").unwrap(), crowd.unit(knight).unwrap().health)
    };
    assert_eq!(after(&|it| it.apply("hurt", knight, knight, 50.0)), (1.0, 50.0));
    assert_eq!(after(&|it| it.set_attribute(knight, "armor", 5.0)), (6.0, 50.0));
    assert_eq!(after(&|it| it.equip(knight, "axe")), (15.0, 50.0), "it replaces the sword");
    assert_eq!(after(&|it| it.equip(knight, "cloak")), (30.0, 100.0));
    assert_eq!(after(&|it| it.set_attribute(knight, "max_health", 300.0)), (30.0, 300.0));
    assert_eq!(after(&|it| it.set_attribute(knight, "armor", 0.0)), (20.0, 300.0));
    assert_eq!(after(&|it| it.unequip(knight, "axe")), (0.0, 300.0));
}

#[test]
fn orders_walk_turn_place_and_start_actions() {
    let simulation = &mut start(&["units.dummy.actions=['block']"]);
    simulation.order(POST, Order::Walk([0.0, 0.5])).unwrap();
    steps(simulation, 4);
    assert_eq!(position(simulation, POST), [-20.0, 2.0]);
    simulation.place(POST, [7.0, 7.0]).unwrap();
    for order in [Order::Stop, Order::Face(180.0), Order::Action("wave")] {
        simulation.order(POST, order).unwrap();
    }
    steps(simulation, 3);
    let unit = simulation.unit(POST).unwrap();
    assert_eq!((unit.position, unit.facing, unit.action, unit.frame), ([7.0; 2], 180.0, "wave", 2));
    steps(simulation, 3);
    for (order, action) in [(Order::Hold("shield"), "block"), (Order::Release("shield"), "idle")] {
        simulation.order(POST, order).unwrap();
        steps(simulation, 9);
        assert_eq!(simulation.unit(POST).unwrap().action, action);
    }
}

#[test]
fn go_to_leads_around_walls_with_or_without_a_brain_and_ends_where_there_is_no_way() {
    for (kind, count) in [("dummy", 1), ("wolf", 1), ("dummy", 9), ("wolf", 9)] {
        let simulation = &mut start(&MAZE);
        simulation.despawn(POST).unwrap();
        let units = Vec::from_iter(
            (0..count).map(|_| simulation.spawn(kind, "red", [1.0, 1.0], 0.0).unwrap()),
        );
        for (point, end) in [([8.0, 1.5], [8.0, 1.5]), ([13.0, 1.0], [8.0, 1.5])] {
            units
                .iter()
                .for_each(|&id| simulation.order(id, Order::GoTo { point, within: 0.0 }).unwrap());
            steps(simulation, 40);
            for &id in &units {
                let [x, y] = position(simulation, id);
                assert!((x - end[0]).hypot(y - end[1]) < 0.01, "{count} of {kind}: [{x}, {y}]");
                assert_eq!(simulation.crowd().destination(id), Ok(None));
            }
        }
    }
}

#[test]
fn a_brain_keeps_to_an_ordered_target_until_that_is_gone() {
    let simulation = &mut start(&[]);
    let wolf = simulation.spawn("wolf", "red", [0.0; 2], 0.0).unwrap();
    simulation.spawn("dummy", "blue", [-5.0, 0.0], 0.0).unwrap();
    let far = simulation.spawn("dummy", "blue", [9.0, 0.0], 0.0).unwrap();
    simulation.order(wolf, Order::Target(Some(far))).unwrap();
    steps(simulation, 30);
    assert!(position(simulation, wolf)[0] > 7.0);
    simulation.despawn(far).unwrap();
    steps(simulation, 40);
    assert!(position(simulation, wolf)[0] < -3.0);
}

#[test]
fn explain_lists_the_commands() {
    let simulation = &mut start(&[]);
    simulation.apply("hurt", POST, POST, 7.0).unwrap();
    simulation.order(POST, Order::Action("wave")).unwrap();
    let explanation = simulation.step_explained(&[POST]).unwrap().remove(0);
    assert_eq!(
        explanation.commands,
        ["apply `hurt` from post, with the amount 7", "request `wave`"]
    );
    assert_eq!((explanation.effects[0].from, explanation.health), ("host", 93.0));
}

#[test]
fn the_games_own_pool_does_the_work() {
    struct Names(std::sync::Mutex<Vec<Option<String>>>);
    impl fracas_sim::Observer for Names {
        fn worker_started(&self, _: usize) {
            self.0.lock().unwrap().push(std::thread::current().name().map(str::to_owned));
        }
    }
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).thread_name(|_| "game".into());
    let (scenario, names) = (crate::load("yardstick", 0.002), Names(<_>::default()));
    let mut options = fracas_sim::Options::default();
    let mut plain = Simulation::new(&scenario, options).unwrap();
    (options.threads, options.shared_pool, options.split_finely) = (2, true, true);
    let mut shared = Simulation::new(&scenario, options).unwrap();
    pool.build().unwrap().install(|| shared.step_observed(&names)).unwrap();
    plain.step().unwrap();
    let names = names.0.into_inner().unwrap();
    assert!(names.len() > 2 && names.iter().all(|name| name.as_deref() == Some("game")));
    assert_eq!(shared.hash(), plain.hash());
}
