//! A stable radix sort of words by their upper bits.

/// So many counters, and as many places being written, stay in the nearest caches.
const DIGIT: u32 = 10;
/// Fewer words than this are sorted faster by comparing them.
const FEW: usize = 256;

/// Sorts `words` by their bits from `lowest_bit` up. `spare` is working memory.
pub fn sort(words: &mut Vec<u64>, lowest_bit: u32, spare: &mut Vec<u64>) {
    if words.len() < FEW {
        return words.sort_by_key(|word| word >> lowest_bit);
    }
    // Bits in which all words agree need no pass.
    let mut varying = words.iter().fold(0, |bits, word| bits | (word ^ words[0]));
    varying &= u64::MAX << lowest_bit;
    spare.resize(words.len(), 0);
    while varying != 0 {
        let shift = varying.trailing_zeros();
        varying &= u64::MAX.unbounded_shl(shift + DIGIT);
        let digit = |word: u64| (word >> shift) as usize % (1 << DIGIT);
        let mut starts = [0u32; 1 << DIGIT];
        words.iter().for_each(|&word| starts[digit(word)] += 1);
        counts_to_starts(&mut starts);
        let sorted = &mut spare[..];
        for &word in words.iter() {
            let start = &mut starts[digit(word)];
            sorted[*start as usize] = word;
            *start += 1;
        }
        std::mem::swap(words, spare);
    }
}

/// Replaces each count by the sum of those before it.
#[inline]
pub fn counts_to_starts(counts: &mut [u32]) {
    let mut next = 0;
    for count in counts {
        next += std::mem::replace(count, next);
    }
}

/// How many bits hold every number up to `most`.
pub fn bits_for(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort() {
        let mut spare = Vec::new();
        for count in [0, 1, FEW as u64 - 1, FEW as u64, 3000] {
            for bits in [0..1, 5..9, 14..31, 32..64, 0..64, 3..44] {
                let scrambled = |n: u64| n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits.end);
                let mut words: Vec<u64> = (0..count).map(scrambled).collect();
                let mut expected = words.clone();
                expected.sort_by_key(|word| word >> bits.start);
                sort(&mut words, bits.start, &mut spare);
                assert_eq!(words, expected, "{count} words by {bits:?}");
            }
        }
    }
}
