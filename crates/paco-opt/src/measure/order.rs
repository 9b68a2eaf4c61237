//! Sorting by a real key, which is most of the work of the indicators in two and three objectives.

/// A word that sorts as the number does.
#[inline]
pub(super) fn sortable(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The indices `0..count` by rising key; equal keys keep their order, and -0 equals 0.
///
/// It sorts single words, each the top of a key above its index, which is twice as fast as sorting
/// pairs. Keys with the same top are then put right.
pub(super) fn order(count: usize, key: impl Fn(usize) -> f64) -> Vec<u32> {
    let exact = |index: usize| sortable(key(index));
    let low = count.next_power_of_two() as u64 - 1;
    let mut words: Vec<_> = (0..count)
        .map(|index| exact(index) & !low | index as u64)
        .collect();
    words.sort_unstable();
    for run in words.chunk_by_mut(|a, b| a ^ b <= low) {
        if run.len() > 1 {
            run.sort_by_key(|word| exact((word & low) as usize));
        }
    }
    words.iter().map(|word| (word & low) as u32).collect()
}

/// The indices of points by their first objective, then their second, and so on. No point then
/// dominates an earlier one.
pub(super) fn lexicographic(points: &[impl AsRef<[f64]>]) -> Vec<u32> {
    let point = |index: u32| points[index as usize].as_ref();
    let first = |index: u32| point(index).first().copied().unwrap_or(0.0);
    let mut sorted = order(points.len(), |index| first(index as u32));
    for run in sorted.chunk_by_mut(|&a, &b| first(a) == first(b)) {
        if run.len() > 1 {
            run.sort_by(|&a, &b| {
                let pairs = point(a).iter().zip(point(b));
                let mut orders = pairs.map(|(a, b)| (a + 0.0).total_cmp(&(b + 0.0)));
                let unequal = orders.find(|order| order.is_ne());
                unequal.unwrap_or(std::cmp::Ordering::Equal)
            });
        }
    }
    sorted
}
