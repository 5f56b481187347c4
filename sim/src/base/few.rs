//! Ordering a handful of keys without a branch on any of them.

const FEW: usize = 16;

/// Makes `order` the places of `keys`, least first. No two keys are equal, and all are below 2⁶³ − 2⁵³.
#[inline]
pub fn order_of(keys: &[u64], order: &mut Vec<u32>) {
    order.clear();
    if !(2..=FEW).contains(&keys.len()) {
        order.extend(0..keys.len() as u32);
        return order.sort_unstable_by_key(|&at| keys[at as usize]);
    }
    // Such keys compare as the floats with their bits do, and every CPU compares those in vectors.
    // The added bit keeps them normal, where a host may have told the CPU to treat tiny floats as 0.
    let float = |key: u64| f64::from_bits(key + (1 << 52));
    let (mut all, mut ranks) = ([0.0; FEW], [0u64; FEW]);
    all.iter_mut().zip(keys).for_each(|(own, &key)| *own = float(key));
    for &key in keys {
        for (rank, &other) in ranks.iter_mut().zip(&all) {
            *rank += u64::from(float(key) < other);
        }
    }
    let mut places = [0; FEW];
    (0..keys.len()).for_each(|at| places[ranks[at] as usize % FEW] = at as u32);
    order.extend_from_slice(&places);
    order.truncate(keys.len());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_sort() {
        let mut order = vec![7];
        for (count, shift) in (0..40).flat_map(|count| [(count, 2), (count, 50)]) {
            let keys: Vec<u64> =
                (0..count).map(|n: u64| n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift).collect();
            order_of(&keys, &mut order);
            let mut sorted = keys.clone();
            sorted.sort_unstable();
            assert_eq!(order.iter().map(|&at| keys[at as usize]).collect::<Vec<_>>(), sorted);
        }
    }
}
