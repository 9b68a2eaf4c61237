//! One decision: a roulette over a row's unvisited candidates, eight at a time, with no branch
//! that depends on the draw.
//!
//! It comes in stages, so that a team can take all its ants through one before the next.
//! The portable form adds in the same order as the AVX2 one, so both choose alike.

use std::hint::select_unpredictable;

pub(super) const LANES: usize = 8;

pub(super) type Vector<T> = [T; LANES];

/// For each set of visited lanes, with lane 0 in the highest bit, the bits that weights keep.
static KEPT: [Vector<u32>; 1 << LANES] = {
    let (mut kept, mut cell) = ([[0; LANES]; 1 << LANES], 0);
    while cell < LANES << LANES {
        let (visited, lane) = (cell / LANES, cell % LANES);
        kept[visited][lane] = (visited as u32 >> (LANES - 1 - lane) & 1).wrapping_sub(1);
        cell += 1;
    }
    kept
};

/// The weights, with 0 for each visited candidate. AVX2's gather was slower than these loads.
#[inline(always)]
pub(super) fn open(ends: &Vector<u32>, weights: &Vector<f32>, visited: &[bool]) -> Vector<f32> {
    // One comparison of vectors, in place of eight of indices.
    let count = visited.len().min(u32::MAX as usize) as u32;
    assert!(ends.iter().fold(true, |all, &end| all & (end < count)));
    // SAFETY: every end is below the length, as just asserted.
    let flag = |end: u32| unsafe { *visited.get_unchecked(end as usize) };
    let lanes = ends
        .iter()
        .fold(0, |lanes, &end| 2 * lanes + usize::from(flag(end)));
    let kept = &KEPT[lanes];
    std::array::from_fn(|lane| f32::from_bits(weights[lane].to_bits() & kept[lane]))
}

/// The same where the candidates are the items in their order, as an assignment's are.
#[inline(always)]
pub(super) fn open_in_order(weights: &Vector<f32>, visited: &Vector<bool>) -> Vector<f32> {
    let kept = |lane: usize| u32::from(visited[lane]).wrapping_sub(1);
    std::array::from_fn(|lane| f32::from_bits(weights[lane].to_bits() & kept(lane)))
}

/// One way to spin the wheel.
pub(super) trait Lanes: Copy {
    /// The running totals of `sums`, a bit for each lane with weight whose total is past `share`
    /// of the whole, and that point.
    fn spin(self, sums: Vector<f32>, share: f32) -> (Vector<f32>, u32, f32);

    /// The heaviest slot with probability `q0`, and otherwise one drawn by weight (Angus 3.4.2).
    /// If no slot has weight, it is one past the last. `bits` are random.
    #[inline(always)]
    fn slot(self, open: &[Vector<f32>], q0: f32, bits: u64) -> usize {
        let share = |bits: u64| (bits as i32 & 0xff_ffff) as f32 / (1 << 24) as f32;
        if q0 > 0.0 && share(bits) < q0 {
            return heaviest(open);
        }
        // Lane `k` holds the slots `k`, `k + 8`, and so on.
        let add = |sums: Vector<f32>, more: &Vector<f32>| {
            std::array::from_fn(|lane| sums[lane] + more[lane])
        };
        let (totals, lanes, point) =
            self.spin(open[1..].iter().fold(open[0], add), share(bits >> 40));
        let lane = (lanes | 1 << LANES).trailing_zeros() as usize;
        if open.len() == 1 {
            return lane;
        }
        let before = select_unpredictable(lane == 0, 0.0, totals[lane.wrapping_sub(1) % LANES]);
        let (mut left, mut chosen) = ((point - before).max(0.0), 0);
        for (index, weights) in open.iter().enumerate() {
            let weight = weights[lane % LANES];
            chosen = select_unpredictable((weight > 0.0) & (left >= 0.0), index, chosen);
            left -= weight;
        }
        select_unpredictable(lane == LANES, open.len() * LANES, chosen * LANES + lane)
    }
}

#[inline(always)]
fn heaviest(open: &[Vector<f32>]) -> usize {
    use std::array::from_fn;
    // Positive numbers sort as their bits do; of equals, the first slot wins.
    let (mut tops, mut slots) = ([0; LANES], [(open.len() * LANES) as i32; LANES]);
    for (first, weights) in (0..).step_by(LANES).zip(open) {
        let bits = weights.map(|weight| weight.to_bits() as i32);
        slots = from_fn(|lane| match bits[lane] > tops[lane] {
            true => first + lane as i32,
            false => slots[lane],
        });
        tops = from_fn(|lane| tops[lane].max(bits[lane]));
    }
    let top = tops.into_iter().fold(0, i32::max);
    let slot = |lane: usize| slots[lane] | if tops[lane] == top { 0 } else { i32::MAX };
    (0..LANES).map(slot).fold(i32::MAX, i32::min) as usize
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn spin(self, sums: Vector<f32>, share: f32) -> (Vector<f32>, u32, f32) {
        use std::array::from_fn;
        let spread = |sums: Vector<f32>, by: usize| -> Vector<f32> {
            from_fn(|lane| sums[lane] + if lane % 4 >= by { sums[lane - by] } else { 0.0 })
        };
        let halves = spread(spread(sums, 1), 2);
        let totals: Vector<f32> =
            from_fn(|lane| halves[lane] + if lane >= 4 { halves[3] } else { 0.0 });
        let point = share * totals[LANES - 1];
        let is_past = |lane: usize| u32::from((totals[lane] > point) & (sums[lane] > 0.0)) << lane;
        (totals, (0..LANES).map(is_past).sum(), point)
    }
}

/// Proof that the processor has AVX2.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        crate::vector::has_avx2().then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Lanes for Avx2 {
    #[inline(always)]
    fn spin(self, sums: Vector<f32>, share: f32) -> (Vector<f32>, u32, f32) {
        use std::arch::x86_64::*;
        let mut totals = [0.0; LANES];
        // SAFETY: `self` proves AVX2. Each load and store is of a whole array of eight.
        unsafe {
            let (zero, sums) = (_mm256_setzero_ps(), _mm256_loadu_ps(sums.as_ptr()));
            let pairs = _mm256_add_ps(
                sums,
                _mm256_castsi256_ps(_mm256_slli_si256::<4>(_mm256_castps_si256(sums))),
            );
            let halves = _mm256_add_ps(
                pairs,
                _mm256_castsi256_ps(_mm256_slli_si256::<8>(_mm256_castps_si256(pairs))),
            );
            let lower = _mm256_permutevar8x32_ps(halves, _mm256_set1_epi32(3));
            let running = _mm256_add_ps(halves, _mm256_blend_ps::<0xf0>(zero, lower));
            let whole = _mm256_permutevar8x32_ps(running, _mm256_set1_epi32(7));
            let point = _mm256_mul_ps(_mm256_set1_ps(share), whole);
            let is_past = _mm256_and_ps(
                _mm256_cmp_ps::<_CMP_GT_OQ>(running, point),
                _mm256_cmp_ps::<_CMP_GT_OQ>(sums, zero),
            );
            _mm256_storeu_ps(totals.as_mut_ptr(), running);
            (
                totals,
                _mm256_movemask_ps(is_past) as u32,
                _mm256_cvtss_f32(point),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::problem::samples::cases;

    #[test]
    fn choices_follow_the_unvisited_weights() {
        for (seed, mut random) in cases(12) {
            let width = LANES * (1 + seed as usize % 3);
            let ends: Vec<_> = (0..width as u32).rev().collect();
            let weights: Vec<f32> = (0..width).map(|_| random.random_range(0.01..1.0)).collect();
            let visited: Vec<_> = (0..width).map(|item| item > 0 && random.random()).collect();
            let vectors = || ends.as_chunks().0.iter().zip(weights.as_chunks().0);
            let open: Vec<_> = vectors()
                .map(|(ends, weights)| open(ends, weights, &visited))
                .collect();
            let (draws, q0) = (40_000, [0.0, 0.5][seed as usize % 2]);
            let mut counts = vec![0.0; width];
            for _ in 0..draws {
                let bits = random.random();
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = Avx2::detect() {
                    assert_eq!(avx2.slot(&open, q0, bits), Portable.slot(&open, q0, bits));
                }
                counts[Portable.slot(&open, q0, bits)] += 1.0;
            }
            let open = || {
                (0..width).map(|slot| {
                    if visited[ends[slot] as usize] {
                        0.0
                    } else {
                        weights[slot]
                    }
                })
            };
            let (total, most) = (open().sum::<f32>(), open().fold(0.0, f32::max));
            for (weight, count) in open().zip(counts) {
                let expected =
                    draws as f32 * ((1.0 - q0) * weight / total + q0 * f32::from(weight == most));
                assert!(
                    (count - expected).abs() <= 4.5 * expected.sqrt(),
                    "seed {seed}"
                );
            }
        }
    }

    #[test]
    fn a_row_with_nothing_left_has_no_choice() {
        for (vectors, q0) in [(1, 0.0), (1, 1.0), (3, 0.0), (3, 1.0)] {
            assert_eq!(
                Portable.slot(&vec![[0.0; LANES]; vectors], q0, 7 << 50),
                vectors * LANES
            );
        }
    }
}
