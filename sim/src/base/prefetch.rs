//! Fetching rows before they are needed.

use prefetch_index::prefetch_index;

/// Pairs each item with one some way further on: the one to fetch, and the one to work on. A stage
/// that picks rows here and there would otherwise wait for memory on each in turn.
#[inline(always)]
pub fn ahead<T>(items: &[T]) -> impl Iterator<Item = (Option<&T>, Option<&T>)> {
    const LEAD: usize = 16;
    let steps = if items.is_empty() { 0 } else { items.len() + LEAD };
    (0..steps).map(|step| (items.get(step), items.get(step.wrapping_sub(LEAD))))
}

/// How many items ahead a row is fetched, and then what it points to.
pub const FAR: usize = 24;
pub const NEAR: usize = 8;

/// As [`ahead`], with an item between the two, for what can be fetched only once its row has come.
#[inline(always)]
pub fn far_ahead<T>(items: &[T]) -> impl Iterator<Item = [Option<&T>; 3]> {
    let steps = if items.is_empty() { 0 } else { items.len() + FAR };
    (0..steps).map(|step| [0, FAR - NEAR, FAR].map(|behind| items.get(step.wrapping_sub(behind))))
}

/// Reads a column from end to end, if so many visits in no order would meet much of it. Memory comes
/// several times as fast in order, and the CPU drops a burst of single requests.
#[inline(always)]
pub fn warm<T, R>(column: &[T], visits: usize, read: impl Fn(&T) -> R) {
    let rows_per_line = (64 / size_of::<T>()).max(1);
    if 3 * visits > column.len() / rows_per_line {
        column.iter().step_by(rows_per_line).for_each(|row| drop(std::hint::black_box(read(row))));
    }
}

/// Asks the CPU for every cache line of one row of a column.
#[inline(always)]
pub fn fetch<T>(column: &[T], row: usize) {
    // The crate takes a slice and any index, so an empty one of bytes can name any address.
    let origin: &[u8] = &[];
    let first = column.as_ptr().wrapping_add(row).addr().wrapping_sub(origin.as_ptr().addr());
    for byte in (0..size_of::<T>()).step_by(64) {
        prefetch_index(origin, first.wrapping_add(byte));
    }
    if size_of::<T>() > align_of::<T>().max(16) {
        prefetch_index(origin, first.wrapping_add(size_of::<T>() - 1));
    }
}
