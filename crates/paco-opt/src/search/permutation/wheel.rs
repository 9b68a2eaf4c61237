//! The roulettes of a batch, side by side: each vector holds one slot of eight ants.
//!
//! No step goes across a vector's lanes and no branch depends on a draw, so the compiler needs no
//! help with it, and every processor adds in the same order.

use std::array::from_fn;

use crate::vector::{LANES, Vector};

/// In place of a share of the wheel, this asks for the heaviest slot.
pub(super) const GREEDY: f32 = -1.0;

/// The weights of each slot in turn.
pub(super) trait Slots: ExactSizeIterator<Item = Vector> + Clone {}

impl<T: ExactSizeIterator<Item = Vector> + Clone> Slots for T {}

/// For each lane, the slot at its share of the wheel. If no slot has weight, it is one past the last.
#[inline(always)]
pub(super) fn spin(weights: impl Slots, shares: Vector) -> Vector<u32> {
    let mut totals = [0.0; LANES];
    for weights in weights.clone() {
        totals = from_fn(|lane| totals[lane] + weights[lane]);
    }
    // A share is below 1 by enough that this is below the total.
    let points: Vector = from_fn(|lane| shares[lane] * totals[lane]);
    let (mut sums, mut slots) = ([0.0; LANES], [weights.len() as u32; LANES]);
    for weights in weights {
        sums = from_fn(|lane| sums[lane] + weights[lane]);
        slots = from_fn(|lane| slots[lane] - u32::from(sums[lane] > points[lane]));
    }
    slots
}

/// The same, but a lane whose share is [`GREEDY`] gets the first of its heaviest slots.
#[inline(always)]
pub(super) fn spin_or_greedy(weights: impl Slots, shares: Vector) -> Vector<u32> {
    let (mut tops, mut slots) = ([0; LANES], [weights.len() as u32; LANES]);
    let blend = |is_first: bool, first: u32, second: u32| {
        second ^ (first ^ second) & u32::from(is_first).wrapping_neg()
    };
    for (slot, weights) in (0..).zip(weights.clone()) {
        // Positive numbers sort as their bits do.
        let bits = weights.map(|weight| weight.to_bits() as i32);
        slots = from_fn(|lane| blend(bits[lane] > tops[lane], slot, slots[lane]));
        tops = from_fn(|lane| tops[lane].max(bits[lane]));
    }
    let drawn = spin(weights, shares);
    from_fn(|lane| blend(shares[lane] == GREEDY, slots[lane], drawn[lane]))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::problem::samples::cases;

    #[test]
    fn choices_follow_the_weights() {
        for (seed, mut random) in cases(12) {
            let weight = |slot| match slot == 1 || random.random() {
                true => random.random_range(0.01..1.0),
                false => 0.0,
            };
            let weights: Vec<f32> = (0..2 + 2 * seed as usize).map(weight).collect();
            let wheels = weights.iter().map(|&weight| [weight; LANES]);
            let (draws, q0) = (40_000, [0.0, 0.5][seed as usize % 2]);
            let mut counts = vec![0.0; weights.len()];
            for _ in 0..draws / LANES {
                let shares = from_fn(|_| match random.random::<f32>() < q0 {
                    true => GREEDY,
                    false => random.random(),
                });
                for slot in spin_or_greedy(wheels.clone(), shares) {
                    counts[slot as usize] += 1.0;
                }
            }
            let total = weights.iter().sum::<f32>();
            let most = weights.iter().copied().fold(0.0, f32::max);
            for (weight, count) in weights.into_iter().zip(counts) {
                let chance = (1.0 - q0) * weight / total + q0 * f32::from(weight == most);
                let expected = draws as f32 * chance;
                let is_near = (count - expected).abs() <= 4.5 * expected.sqrt();
                assert!(is_near, "seed {seed}");
            }
        }
    }

    #[test]
    fn the_extreme_shares_take_slots_with_weight() {
        let last = 1.0_f32.next_down();
        for (seed, mut random) in cases(1000) {
            let weight =
                from_fn(|lane| random.random_range(1.0..2.0) * 1e-30_f32.powi(lane as i32 % 2));
            let wheels = [[0.0; LANES], weight, [0.0; LANES]];
            for share in [0.0, last, GREEDY] {
                assert_eq!(
                    spin_or_greedy(wheels.into_iter(), [share; LANES]),
                    [1; LANES],
                    "{seed}"
                );
                assert_eq!(
                    spin_or_greedy(wheels.into_iter().take(1), [share; LANES]),
                    [1; LANES]
                );
            }
        }
    }
}
