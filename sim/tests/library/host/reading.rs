use super::{MAZE, POST, start, steps};
use fracas_sim::host::{Among, Area, Column, Hits, HostError};
use fracas_sim::{Options, Simulation, UnitId};

fn all<T: Copy>(column: Column<T>) -> Vec<T> {
    let mut values = Vec::new();
    column.copy_into(&mut values);
    values
}

fn found(hits: &Hits) -> Vec<(u32, f32)> {
    hits.iter().map(|hit| (hit.unit.0, hit.distance)).collect()
}

#[test]
fn columns_hold_the_living_and_agree_with_each_units_state() {
    let scenario = crate::load("chain-reaction", 0.05);
    let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
    while simulation.work().deaths < 20 {
        simulation.step().unwrap();
        let crowd = simulation.crowd();
        let (ids, kinds, factions) = (all(crowd.ids()), all(crowd.kinds()), all(crowd.factions()));
        let (positions, healths) = (all(crowd.positions()), all(crowd.healths()));
        let (facings, actions, frames) =
            (all(crowd.facings()), all(crowd.actions()), all(crowd.frames()));
        assert_eq!(ids.len(), simulation.units().filter(|unit| unit.alive).count());
        assert!(crowd.units().map(|unit| unit.id).eq(ids.iter().copied()));
        for (nth, &id) in ids.iter().enumerate() {
            let state = simulation.unit(id).unwrap();
            assert_eq!(
                (positions[nth], healths[nth], frames[nth]),
                (state.position, state.health, state.frame)
            );
            assert_eq!(scenario.kind_name(kinds[nth]), Some(state.unit));
            assert_eq!(scenario.faction_name(factions[nth]), Some(state.faction));
            assert_eq!(scenario.action_name(actions[nth]), Some(state.action));
            assert!((facings[nth][1] - state.facing.to_radians().sin()).abs() < 1e-4);
        }
        assert_eq!(crowd.healths().copy_to(&mut [0.0; 3]), Err(HostError::ShortBuffer(ids.len())));
    }
}

#[test]
fn searches_go_by_bodies_sides_and_walls() {
    let (simulation, hits) = (&mut start(&MAZE), &mut Hits::default());
    simulation.despawn(POST).unwrap();
    for (faction, x) in [("red", 1.0), ("blue", 3.0), ("red", 2.0), ("blue", 8.0)] {
        simulation.spawn("dummy", faction, [x, 1.0], 0.0).unwrap();
    }
    steps(simulation, 1);
    // A restored state has no index yet.
    let resumed = &Simulation::resume(&simulation.snapshot().unwrap(), Options::default()).unwrap();
    for simulation in [simulation, resumed] {
        simulation
            .overlap(Area::Circle { center: [1.0, 1.0], radius: 0.5 }, Among::All, hits)
            .unwrap();
        assert_eq!(found(hits), [(1, 0.0), (3, 1.0)], "touching counts");
        let strip = Area::Rect { center: [5.0, 1.0], size: [0.1, 6.0], facing: 90.0 };
        simulation.overlap(strip, Among::Faction("blue"), hits).unwrap();
        assert_eq!(found(hits), [(2, 2.0), (4, 3.0)]);
        let wall = simulation.ray([1.0, 1.0], [9.0, 1.0], Among::EnemiesOf(UnitId(1)), hits);
        assert_eq!((wall, found(hits)), (Ok(Some(3.0)), vec![(2, 1.5)]));
        for count in [2, 100] {
            simulation.nearest([2.0, 1.0], 5.0, count, Among::All, hits).unwrap();
            assert_eq!(found(hits), [(3, 0.0), (1, 1.0), (2, 1.0)][..count.min(3)]);
        }
        simulation.nearest([9.0, 1.0], 50.0, 9, Among::AlliesOf(UnitId(4)), hits).unwrap();
        assert_eq!(found(hits), [(2, 6.0)]);
        assert!(
            simulation.nearest([f32::NAN, 0.0], 1.0, 1, Among::All, hits).is_err()
                && hits.is_empty()
        );
    }
}
