use crate::base::simd::dispatch;
use fearless_simd::Level;
use glam::Vec2;

use super::regroup::BATCH;
use super::{DiscGrid, DiscSearch, Discs, GROUP, NO_CLASS, Neighbors, Packing};
use crate::base::workers::Workers;

const MARGIN: f32 = 1.125;

/// For each row, the rows that the grid finds around it, in rising order.
fn neighbors(
    discs: &[(Vec2, f32)],
    packing: Packing,
    level: Level,
    workers: Workers,
) -> Vec<Vec<u32>> {
    let mut grid = DiscGrid::new(discs.iter().map(|disc| disc.1), packing, MARGIN);
    let centers: Vec<Vec2> = discs.iter().map(|disc| disc.0).collect();
    let classes: Vec<u32> = discs.iter().map(|disc| grid.class_of(disc.1)).collect();
    let count_of = |class| classes.iter().filter(|&&it| it == class as u32).count();
    grid.build((&centers, &mut classes.clone()), count_of, std::cmp::Reverse, workers);
    assert_eq!(grid.rows().len(), classes.iter().filter(|&&it| it != NO_CLASS).count());

    let column = |of: fn(&(Vec2, f32)) -> f32| -> Vec<f32> {
        let values = grid.rows().iter().map(|&row| of(&discs[row as usize]));
        values.chain([f32::INFINITY; Discs::PADDING]).collect()
    };
    let (x, y, radius) = (&column(|it| it.0.x), &column(|it| it.0.y), &column(|it| it.1));
    let (mut search, mut found) = (DiscSearch::default(), vec![Vec::new(); discs.len()]);
    let mut neighbors = Neighbors::default();
    for group in grid.runs(GROUP) {
        neighbors.begin(group.start, grid.rows().len());
        for first in group.clone().step_by(BATCH) {
            let places = first..group.end.min(first + BATCH);
            let (sorted, lanes) = ((&grid, Discs { x, y, radius }), (1 << places.len()) - 1);
            dispatch!(level, simd => search.find(simd, sorted, places, lanes, &mut neighbors));
        }
        for number in 0..neighbors.regroup() {
            let (places, near) = neighbors.batch(number);
            for (lane, place) in places.into_iter().enumerate() {
                let rows = near.iter().filter_map(|places| grid.rows().get(places[lane] as usize));
                let own = &mut found[grid.rows()[place as usize] as usize];
                *own = rows.copied().collect();
                own.sort_unstable();
            }
        }
    }
    found
}

#[test]
fn it_finds_once_each_disc_that_brute_force_does() {
    for packing in [Packing::Strewn, Packing::Lined] {
        for stretch in [Vec2::ONE, Vec2::new(0.1, 10.0), Vec2::new(10.0, 0.1)] {
            agrees_with_brute_force(packing, stretch);
        }
    }
}

fn agrees_with_brute_force(packing: Packing, stretch: Vec2) {
    let spread = |nth: u32, step: u32| (nth * step % 1009) as f32 / 1009.0 - 0.5;
    let sizes: [&[f32]; 4] = [&[0.5], &[0.3, 0.6], &[0.0, 0.1, 0.1, 0.4, 1.0], &[0.3; 99]];
    for (count, side) in [(0, 1.0), (7, 2.0), (30, 5.0), (500, 20.0), (500, 300.0), (900, 30.0)] {
        for (radii, giant) in sizes.into_iter().zip([0.5, 4.0, 900.0, 12.0]) {
            let disc = |nth: u32| {
                let radius = if nth == 3 { giant } else { radii[nth as usize % radii.len()] };
                (Vec2::new(spread(nth, 389), spread(nth * nth, 5)) * stretch * side, radius)
            };
            let discs: Vec<_> = (0..count).map(disc).collect();
            let found = neighbors(&discs, packing, Level::new(), Workers::SERIAL);
            for (own, found) in found.iter().enumerate() {
                let touches = |&other: &u32| {
                    let (a, b) = (discs[own], discs[other as usize]);
                    let are_two = own != other as usize && a.1 > 0.0 && b.1 > 0.0;
                    are_two && a.0.distance(b.0) < (a.1 + b.1) * MARGIN
                };
                let touching: Vec<u32> = found.iter().copied().filter(touches).collect();
                assert_eq!(touching, (0..count).filter(touches).collect::<Vec<_>>());
                assert!(!found.contains(&(own as u32)));
            }
            assert_eq!(found, neighbors(&discs, packing, Level::new(), Workers::new(3, None)));
        }
    }
}

#[test]
fn a_pile_shows_only_its_lowest_ranks() {
    for (packing, level) in [
        (Packing::Strewn, Level::new()),
        (Packing::Strewn, Level::baseline()),
        (Packing::Lined, Level::new()),
    ] {
        let found = neighbors(&[(Vec2::ZERO, 0.5); 1000], packing, level, Workers::new(2, None));
        for (own, found) in (0..).zip(found) {
            assert_eq!(found, (968..1000).filter(|&row| row != own).collect::<Vec<_>>());
        }
    }
}
