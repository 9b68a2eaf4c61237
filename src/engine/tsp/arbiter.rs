//! A fixed-priority arbiter.

use crate::engine::logic::one_hot;
use paco_rtl::rtl::{Builder, Signal, bits_for};

/// The lowest of up to 128 requests in a vector of bits, as a mask, and a way to its operands. A
/// mask that is wider than a scalar can be is a vector of bits.
pub(super) fn arbitrate<'m>(m: &'m Builder, requests: Signal<'m>) -> (Signal<'m>, Signal<'m>) {
    const WORD: usize = u64::BITS as usize;
    let count = requests.len();
    if count <= WORD {
        let winner = requests.first().named("winner");
        return (one_hot(m, winner, count as u32), winner);
    }
    let [low, high] = [0..WORD, WORD..count].map(|part| requests.shuffle(part.map(Some)));
    let width = bits_for(count as u64 - 1);
    let [first_low, first_high] = [low, high].map(|part| part.first().resize(width));
    let winner = low.any().select(first_low, first_high + WORD as u64);
    let (winner, numbers) = (winner.named("winner"), Vec::from_iter(0..count as u64));
    (m.constants(width, &numbers).is(winner), winner)
}
