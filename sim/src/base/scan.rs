//! Finding the few rows of a block that need work. The CPU has no branch on a row to guess wrong.

use super::ids::Tick;
use crate::base::simd::dispatch;
use bytemuck::Pod;
use fearless_simd::{Level, prelude::*, u8x64, u32x16};

const RUN: usize = u64::BITS as usize;

/// Replaces `found` with the offsets of the ticks that have come. `T` is a tick's number.
pub fn due_by<T: Pod>(level: Level, ticks: &[T], now: Tick, found: &mut Vec<u16>) {
    at_most(level, bytemuck::cast_slice(ticks), now.0, found);
}

fn at_most(level: Level, values: &[u32], most: u32, found: &mut Vec<u16>) {
    dispatch!(level, simd => offsets(values, |&value| value <= most, found, #[inline(always)] |run| {
        let mut bits = 0;
        for (nth, &part) in run.as_chunks().0.iter().enumerate() {
            bits |= u32x16::load_array(simd, part).simd_le(most).to_bitmask() << (16 * nth);
        }
        bits
    }));
}

/// Replaces `found` with the offsets of the flags that are set.
pub fn flagged(level: Level, flags: &[bool], found: &mut Vec<u16>) {
    let bytes: &[u8] = bytemuck::cast_slice(flags);
    dispatch!(level, simd => offsets(bytes, |&byte| byte == 1, found, #[inline(always)] |&run| {
        u8x64::load_array(simd, run).simd_eq(1).to_bitmask()
    }));
}

#[inline(always)]
fn offsets<T>(
    items: &[T],
    passes: impl Fn(&T) -> bool,
    found: &mut Vec<u16>,
    test: impl Fn(&[T; RUN]) -> u64,
) {
    found.clear();
    let (runs, rest) = items.as_chunks();
    for (nth, run) in runs.iter().enumerate() {
        let mut bits = test(run);
        found.extend((0..bits.count_ones()).map(|_| {
            let offset = (nth * RUN) as u16 + bits.trailing_zeros() as u16;
            bits &= bits - 1;
            offset
        }));
    }
    found.extend((runs.len() * RUN..).zip(rest).filter(|it| passes(it.1)).map(|it| it.0 as u16));
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// `Vec::retain` without a branch on the answers, which would often be guessed wrong.
#[inline(always)]
pub fn keep_if<T: Copy>(list: &mut Vec<T>, mut is_kept: impl FnMut(&T) -> bool) {
    let (items, mut kept) = (&mut list[..], 0);
    for at in 0..items.len() {
        let item = items[at];
        items[kept] = item;
        kept += usize::from(is_kept(&item));
    }
    list.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_filter_finds() {
        let mut found = vec![9];
        for (length, divisor) in [0, 1, 63, 64, 65, 200, 2048]
            .into_iter()
            .flat_map(|it| [1, 2, 7, 5000].map(|by| (it, by)))
        {
            let flags: Vec<bool> = (1..=length).map(|n: u16| n.is_multiple_of(divisor)).collect();
            let expected: Vec<u16> = (0..length).filter(|&at| flags[usize::from(at)]).collect();
            let values: Vec<u32> =
                flags.iter().map(|&flag| if flag { 7 } else { u32::MAX }).collect();
            for level in [Level::new(), Level::baseline()] {
                flagged(level, &flags, &mut found);
                assert_eq!(found, expected);
                at_most(level, &values, 7, &mut found);
                assert_eq!(found, expected);
            }
        }
    }
}
