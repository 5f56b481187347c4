//! Finding the few rows of a block that need work.

/// Replaces `found` with the offsets of the items that pass. The CPU has no branch to guess wrong.
#[inline]
pub fn offsets_where<T>(items: &[T], passes: impl Fn(&T) -> bool, found: &mut Vec<u16>) {
    const RUN: usize = 64;
    found.clear();
    let mut gather = |first: usize, run: &[T]| {
        let mut flags = [0u8; RUN];
        flags.iter_mut().zip(run).for_each(|(flag, item)| *flag = passes(item).into());
        // The product lines up eight flags, one a byte, as the bits of its top byte.
        let packed =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits = flags.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | packed(bytes));
        found.extend((0..bits.count_ones()).map(|_| {
            let offset = first as u16 + bits.trailing_zeros() as u16;
            bits &= bits - 1;
            offset
        }));
    };
    let (runs, rest) = items.as_chunks::<RUN>();
    runs.iter().enumerate().for_each(|(nth, run)| gather(nth * RUN, run));
    gather(runs.len() * RUN, rest);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_filter_finds() {
        let mut found = vec![9];
        for length in [0, 1, 63, 64, 65, 200, 2048] {
            let items: Vec<u16> = (0..length).collect();
            for divisor in [1, 2, 7, 5000] {
                let passes = |item: &u16| (item + 1).is_multiple_of(divisor);
                offsets_where(&items, passes, &mut found);
                assert_eq!(found, items.iter().copied().filter(passes).collect::<Vec<_>>());
            }
        }
    }
}
