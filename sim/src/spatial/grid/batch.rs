//! Many queries at once. Each pass asks the CPU for what the next one reads, so the queries wait for
//! memory together, where one by one each would wait twice.

use crate::base::simd::dispatch;
use fearless_simd::Level;
use prefetch_index::prefetch_index;

use super::layer::{GridRows, Layers};
use super::query::Query;
use super::scan::{OneByOne, Scanner, VectorScanner};
use crate::spatial::rows::{Answer, Found, GroupMask};

/// Some cells side by side: first as entries of the table, and then as places in the columns.
#[derive(Clone, Copy)]
pub struct Stretch {
    start: u32,
    end: u32,
    query: u32,
    /// That of every row, or negative where they differ.
    radius: f32,
}

/// Adds each query's rows to `found`, and makes `answers` say where they lie.
pub fn find_each<Q: Query>(
    (layers, columns, simd): (&Layers, &GridRows, Option<Level>),
    queries: &[(Q, GroupMask)],
    stretches: &mut Vec<Stretch>,
    found: &mut Found,
    answers: &mut [Answer],
) {
    let table = layers.table.entries();
    let mut has_repeats = false;
    stretches.clear();
    for (number, &(query, groups)) in (0..).zip(queries) {
        for layer in layers.of(groups) {
            let radius = if layer.extent.one_size { layer.extent.max_radius } else { -1.0 };
            has_repeats |= query.cells(
                layer,
                #[inline(always)]
                |cells| {
                    prefetch_index(table, cells.start as usize);
                    stretches.push(Stretch {
                        start: cells.start,
                        end: cells.end,
                        query: number,
                        radius,
                    });
                },
            );
        }
    }
    for stretch in stretches.iter_mut() {
        (stretch.start, stretch.end) =
            (table[stretch.start as usize].get(), table[stretch.end as usize].get());
        answers[stretch.query as usize].tested += stretch.end - stretch.start;
        // A little further on, since a vector may reach into the next line, and so may the next query.
        let at = stretch.start as usize + 7;
        prefetch_index(&columns.x, at);
        prefetch_index(&columns.y, at);
        prefetch_index(&columns.row, at);
        prefetch_index(&columns.radius, if stretch.radius < 0.0 { at } else { 0 });
    }
    match simd {
        Some(level) => {
            dispatch!(level, simd => scan(VectorScanner(simd), columns, queries, stretches, found, answers))
        }
        None => scan(OneByOne, columns, queries, stretches, found, answers),
    }
    if has_repeats {
        answers.iter_mut().for_each(|answer| found.drop_repeats(answer));
    }
}

#[inline(always)]
fn scan(
    scanner: impl Scanner,
    columns: &GridRows,
    queries: &[(impl Query, GroupMask)],
    stretches: &[Stretch],
    found: &mut Found,
    answers: &mut [Answer],
) {
    let (columns, first) = (columns.view(), found.end());
    let mut end = first;
    for &Stretch { start, end: last, query, radius } in stretches {
        let (run, radius) = (start as usize..last as usize, (radius >= 0.0).then_some(radius));
        let spare = found.room_at(end, run.len() + super::layer::MAX_LANES);
        let count = scanner.collect(columns, run, radius, queries[query as usize].0, spare);
        answers[query as usize].count += count as u32;
        end += count;
    }
    found.end_at(end);
    answers.iter_mut().fold(first as u32, |first, answer| {
        answer.first = first;
        first + answer.count
    });
}
