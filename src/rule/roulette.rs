//! The reference's choice among weighted slots.

use super::stream::Random;

/// A place on the wheel. One item may stand in several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    /// The city or location that it offers.
    pub item: u32,
    /// Zero if that is taken already.
    pub weight: u64,
}

/// One decision of the reference.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(all(test, feature = "sim")), allow(dead_code))]
pub struct Choice<'a> {
    /// The free slots; none if the roulette had no say.
    pub slots: &'a [Slot],
    pub random: Random,
    pub item: u32,
}

/// The position that a spin lands on, each with a chance in proportion to its weight;
/// `None` if nothing has weight.
pub fn spin(mut weights: impl Iterator<Item = u64> + Clone, random: Random) -> Option<usize> {
    let threshold = random.below(weights.clone().sum());
    let mut passed = 0;
    weights.position(|weight| {
        passed += weight;
        threshold < passed
    })
}

/// The pseudorandom proportional rule: with `greedy_chances` in 1,024 the item whose slots weigh
/// most together, the first on a tie; otherwise a spin. `None` if nothing has weight.
pub fn choose(slots: &[Slot], random: Random, greedy_chances: u32) -> Option<u32> {
    if random.chance >= greedy_chances {
        return spin(slots.iter().map(|slot| slot.weight), random).map(|at| slots[at].item);
    }
    let (mut heaviest, mut most) = (None, 0);
    for &Slot { item, .. } in slots.iter().filter(|slot| slot.weight > 0) {
        let own = slots.iter().filter(|slot| slot.item == item);
        let weight: u64 = own.map(|slot| slot.weight).sum();
        if weight > most {
            (heaviest, most) = (Some(item), weight);
        }
    }
    heaviest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::stream::tests::fits;
    use crate::rule::stream::{DRAW_BITS, Stream};

    const WEIGHTS: [u64; 8] = [63, 0, 17, 1, 8064, 0, 128, 2176];

    #[test]
    fn each_slot_gets_its_share_of_all_draws_to_within_one() {
        let mut counts = [0u64; 8];
        for draw in 0..1 << DRAW_BITS {
            counts[spin(WEIGHTS.into_iter(), Random { draw, chance: 0 }).unwrap()] += 1;
        }
        let total: u64 = WEIGHTS.iter().sum();
        for (count, weight) in counts.into_iter().zip(WEIGHTS) {
            assert!((count * total).abs_diff(weight << DRAW_BITS) < total);
            assert_eq!(count == 0, weight == 0);
        }
    }

    #[test]
    fn a_stream_spins_the_exact_distribution() {
        let weights = [5, 1, 40, 9, 20, 25];
        let (mut stream, mut counts) = (Stream::new(1, 2, 3), [0; 6]);
        for _ in 0..100_000 {
            counts[spin(weights.into_iter(), stream.take()).unwrap()] += 1;
        }
        assert!(fits(&counts, |slot| weights[slot] as f64 * 1000.0));
    }

    #[test]
    fn the_greedy_choice_adds_up_an_items_slots() {
        let slots = [(4, 5), (7, 3), (9, 0), (7, 3)].map(|(item, weight)| Slot { item, weight });
        let random = Random { draw: 0, chance: 9 };
        assert_eq!(choose(&slots, random, 10), Some(7));
        assert_eq!(choose(&slots, random, 9), Some(4));
        assert_eq!(choose(&slots[2..3], random, 10), None);
    }
}
