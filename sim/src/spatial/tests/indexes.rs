use std::cell::Cell;

use glam::Vec2;

use super::Dice;
use super::crowds::{Crowd, Question, SPREADS, Spread, config};
use crate::base::workers::Workers;
use crate::spatial::*;

#[derive(Debug, PartialEq)]
struct Answer {
    overlapping: Vec<u32>,
    swept: Vec<u32>,
    /// Squared distance, id and row.
    nearest: Vec<(u32, u32, u32)>,
}

/// Ids are in another order than rows, and some rows have none.
fn id_of(row: u32) -> Option<u32> {
    (row % 5 != 3).then(|| row.reverse_bits())
}

/// The answer, and how many rows the overlap and the sweep tested.
fn ask(index: &Index, question: Question) -> (Answer, [u32; 2]) {
    let Question { circle, to, groups, range, k } = question;
    let sorted = |found: &Found| {
        let mut rows = found.rows().to_vec();
        rows.sort_unstable();
        rows
    };
    let (mut found, mut neighbors) = (Found::default(), Vec::new());
    let overlap_tests = index.overlapping(circle, groups, &mut found);
    let overlapping = sorted(&found);
    let sweep_tests = index.swept(circle, to, groups, &mut found);
    index.nearest(groups, Nearest::new(circle.center, range * range, k, &id_of, &mut neighbors));
    let nearest = neighbors.iter().map(|n| (n.distance_squared.to_bits(), n.id, n.row)).collect();
    (Answer { overlapping, swept: sorted(&found), nearest }, [overlap_tests, sweep_tests])
}

fn placed(circle: Circle) -> Placed {
    Placed { form: Form::Circle { radius: circle.radius }, center: circle.center, facing: Vec2::Y }
}

fn blast(center: Vec2, radius: f32) -> Question {
    Question { circle: Circle { center, radius }, to: center, groups: u8::MAX, range: radius, k: 1 }
}

#[test]
fn brute_force_agrees_with_the_shapes() {
    let dice = &mut Dice(1);
    for spread in SPREADS {
        let crowd = Crowd::new(spread, 300, dice);
        let index = crowd.index(config(IndexKind::Brute));
        for _ in 0..100 {
            let question @ Question { circle, to, groups, range, k } = crowd.question(dice);
            let (answer, _) = ask(&index, question);
            let mut nearest = Vec::new();
            for (row, body) in crowd.rows(groups) {
                let overlaps = placed(body).overlaps(&placed(circle));
                assert_eq!(answer.overlapping.contains(&row), overlaps, "{question:?}");
                let hair = (circle.center.distance(to) + circle.radius + body.radius) * 1e-5;
                let swept = answer.swept.contains(&row);
                let radius = circle.radius + if swept { hair } else { 0.0 };
                let touch = placed(body).first_touch(Circle { radius, ..circle }, to);
                assert_eq!(swept, touch.is_some(), "{question:?} {body:?}");
                let distance = body.center.distance_squared(circle.center);
                let id = id_of(row).filter(|_| distance <= range * range);
                nearest.extend(id.map(|id| (distance.to_bits(), id, row)));
            }
            nearest.sort_unstable();
            nearest.truncate(k);
            assert_eq!(answer.nearest, nearest, "{question:?}");
        }
    }
}

#[test]
fn every_index_equals_brute_force() {
    let dice = &mut Dice(2);
    let mut configs = vec![config(IndexKind::Auto), config(IndexKind::RTree)];
    for cell_size in
        [1e-38, 0.01, 0.7, 3.0, 8.0, 500.0, f32::MAX].map(Some).into_iter().chain([None])
    {
        for simd in [false, true] {
            let typical_query_radius = dice.pick(&[0.0, 1.0, 4.0, 100.0]);
            configs.push(IndexConfig {
                kind: IndexKind::Grid,
                cell_size,
                simd,
                typical_query_radius,
            });
        }
    }
    // The indexes live on from crowd to crowd, so stale buffers would show.
    let mut indexes: Vec<_> = configs.iter().map(|&config| Index::new(config)).collect();
    for (rows, spread) in [1500, 0, 1, 17, 300].into_iter().flat_map(|n| SPREADS.map(|it| (n, it)))
    {
        let crowd = Crowd::new(spread, rows, dice);
        let brute = crowd.index(config(IndexKind::Brute));
        for index in &mut indexes {
            index.rebuild(&crowd.positions, &crowd.footprints, Workers::SERIAL);
        }
        for _ in 0..60 {
            let question = crowd.question(dice);
            let (expected, _) = ask(&brute, question);
            for (index, config) in indexes.iter().zip(&configs) {
                assert_eq!(ask(index, question).0, expected, "{spread:?} {config:?} {question:?}");
            }
        }
    }
}

#[test]
fn a_batch_finds_what_its_queries_find_one_by_one() {
    let (dice, mut batch, mut alone) = (&mut Dice(10), Batch::default(), Found::default());
    let grid = |cell_size, simd| IndexConfig { cell_size, simd, ..config(IndexKind::Grid) };
    let grids = [grid(None, true), grid(Some(0.7), true), grid(Some(3.0), false)];
    for config in grids.into_iter().chain([IndexKind::RTree, IndexKind::Brute].map(config)) {
        for spread in SPREADS {
            let crowd = Crowd::new(spread, 400, dice);
            // Each batch adds to the last one's rows.
            let (index, mut found) = (crowd.index(config), Found::default());
            for size in [0, 1, 5, 64] {
                let asked = (0..size).map(|_| {
                    let Question { circle, to, groups, .. } = crowd.question(dice);
                    (Area { circle, to: dice.pick(&[None, Some(to)]) }, groups)
                });
                let asked: Vec<_> = asked.collect();
                batch.clear();
                (0..).zip(&asked).for_each(|(tag, &(area, groups))| batch.push(tag, area, groups));
                index.find_each(&mut batch, &mut found);
                assert_eq!(batch.answers().count(), size);
                for answer in batch.answers() {
                    let (area, groups) = asked[answer.tag as usize];
                    let tested = index.find(area, groups, &mut alone);
                    let own = &found.rows()[answer.first as usize..][..answer.count as usize];
                    let [mut own, mut expected] = [own, alone.rows()].map(<[u32]>::to_vec);
                    own.sort_unstable();
                    expected.sort_unstable();
                    assert_eq!((own, answer.tested), (expected, tested), "{spread:?} {config:?}");
                }
            }
        }
    }
}

#[test]
fn threads_change_no_answer_count_or_choice() {
    let dice = &mut Dice(3);
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for spread in SPREADS {
        let mut crowd = Crowd::new(spread, 40_001, dice);
        if dice.below(2) == 0 {
            crowd.positions.sort_unstable_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        }
        let grid =
            IndexConfig { cell_size: dice.pick(&[None, Some(2.0)]), ..config(IndexKind::Grid) };
        let (serial, brute) = (crowd.index(grid), crowd.index(config(IndexKind::Brute)));
        for threads in [2, 3] {
            let mut index = Index::new(IndexConfig { simd: threads == 2, ..grid });
            let workers = Workers::new(threads, None);
            pool.install(|| index.rebuild(&crowd.positions, &crowd.footprints, workers));
            assert_eq!(index.chosen(), serial.chosen());
            let everything = blast(Vec2::ZERO, 3e7);
            for question in (0..8).map(|_| crowd.question(dice)).chain([everything]) {
                let expected = (ask(&brute, question).0, ask(&serial, question).1);
                assert!(ask(&index, question) == expected, "{spread:?} {threads} {question:?}");
            }
        }
    }
}

#[test]
fn row_order_changes_no_count_or_choice() {
    let dice = &mut Dice(4);
    for spread in SPREADS {
        let crowd = Crowd::new(spread, 2500, dice);
        let mut shuffled = crowd.clone();
        for row in 1..crowd.positions.len() {
            let other = dice.below(row + 1);
            shuffled.positions.swap(row, other);
            shuffled.footprints.swap(row, other);
        }
        for kind in [IndexKind::Auto, IndexKind::RTree] {
            let [a, b] = [&crowd, &shuffled].map(|crowd| crowd.index(config(kind)));
            assert_eq!(a.chosen(), b.chosen());
            for question in (0..30).map(|_| crowd.question(dice)) {
                assert_eq!(ask(&a, question).1, ask(&b, question).1, "{spread:?} {kind}");
            }
        }
    }
}

/// The rows that radius-4 blasts on the first 200 rows test and find.
fn tested_and_found(crowd: &Crowd) -> (u32, u32) {
    let index = crowd.index(config(IndexKind::Auto));
    crowd.positions[..200].iter().fold((0, 0), |(tested, found), &center| {
        let (answer, [tests, _]) = ask(&index, blast(center, 4.0));
        (tested + tests, found + answer.overlapping.len() as u32)
    })
}

#[test]
fn a_distant_boss_adds_no_tests() {
    let mut crowd = Crowd::new(Spread::Uniform, 5000, &mut Dice(5));
    let before = tested_and_found(&crowd);
    crowd.push(Vec2::splat(5000.0), 20.0, 0);
    assert_eq!(tested_and_found(&crowd), before);
}

#[test]
fn the_grid_tests_few_more_rows_than_it_finds() {
    for spread in [Spread::Uniform, Spread::Clustered, Spread::FarApart, Spread::Sparse] {
        let (tested, found) = tested_and_found(&Crowd::new(spread, 5000, &mut Dice(6)));
        assert!(tested < found * 5 + 200 * 30, "{spread:?}: tested {tested} for {found}");
    }
}

#[test]
fn a_long_ray_tests_only_the_rows_along_it() {
    let crowd = Crowd::new(Spread::Uniform, 40_000, &mut Dice(7));
    let ray = Question { to: Vec2::splat(200.0), ..blast(Vec2::splat(-200.0), 0.0) };
    for kind in [IndexKind::Grid, IndexKind::RTree] {
        let (answer, [_, tested]) = ask(&crowd.index(config(kind)), ray);
        assert!(answer.swept.len() > 100 && tested < 2500, "{kind} tested {tested}");
    }
}

#[test]
fn nearest_stops_early_in_a_dense_crowd() {
    let crowd = Crowd::new(Spread::Uniform, 20_000, &mut Dice(8));
    let (asked, mut out) = (Cell::new(0), Vec::new());
    let nobody_nearby = |row: u32| {
        asked.set(asked.get() + 1);
        (crowd.positions[row as usize].length() > 10.0).then_some(row)
    };
    let search = Nearest::new(Vec2::ZERO, 1e8, 1, &nobody_nearby, &mut out);
    crowd.index(config(IndexKind::Grid)).nearest(u8::MAX, search);
    assert!(out.len() == 1 && asked.get() < 300, "asked about {} rows", asked.get());
}

#[test]
fn auto_says_what_it_chose() {
    let chosen = |rows| {
        Crowd::new(Spread::Uniform, rows, &mut Dice(9)).index(config(IndexKind::Auto)).chosen()
    };
    assert_eq!(chosen(3), (IndexKind::Brute, None));
    assert!(matches!(chosen(5000), (IndexKind::Grid, Some(4.0..=9.0))));
}

#[test]
fn kinds_have_names() {
    for name in ["auto", "grid", "rtree", "brute"] {
        assert_eq!(name.parse::<IndexKind>().unwrap().to_string(), name);
    }
    assert!("quadtree".parse::<IndexKind>().unwrap_err().contains("auto, grid, rtree, brute"));
}

#[test]
fn a_row_that_touches_only_by_rounding_is_found() {
    // 1 + 2e-8 rounds to 1, so the test passes although the centers are further apart than that.
    let mut crowd = Crowd::default();
    crowd.push(Vec2::new(-2e-8, 0.0), 0.5, 0);
    for kind in [IndexKind::Brute, IndexKind::Grid, IndexKind::RTree] {
        let (answer, _) =
            ask(&crowd.index(config(kind)), Question { range: 1.0, ..blast(Vec2::X, 0.5) });
        assert_eq!(
            [answer.overlapping.len(), answer.swept.len(), answer.nearest.len()],
            [1; 3],
            "{kind}"
        );
    }
}
