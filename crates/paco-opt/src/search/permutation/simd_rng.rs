//! A SIMD generator for a batch's ants: Blackman and Vigna's xoshiro128+, with a stream in each lane.

use std::hint::select_unpredictable;

use super::lanes::{BATCH, Lanes};
use super::wheel::GREEDY;

/// Each word of the state, for every ant.
#[derive(Default)]
pub(super) struct SimdRng([[u32; BATCH]; 4]);

impl SimdRng {
    pub fn seed(&mut self, ant: usize, state: [u32; 4]) {
        for (words, word) in self.0.iter_mut().zip(state) {
            words[ant] = word;
        }
    }

    /// The next number of an ant's stream, from 0 to below 1. It has the top 24 bits, which are the
    /// generator's good ones.
    #[inline(always)]
    fn next(&mut self, ant: usize) -> f32 {
        let [a, b, c, d] = &mut self.0;
        let (sum, shifted) = (a[ant].wrapping_add(d[ant]), b[ant] << 9);
        c[ant] ^= a[ant];
        d[ant] ^= b[ant];
        b[ant] ^= c[ant];
        a[ant] ^= d[ant];
        c[ant] ^= shifted;
        d[ant] = d[ant].rotate_left(11);
        (sum >> 8) as i32 as f32 / (1 << 24) as f32
    }

    /// Gives each ant a share of the wheel; or, with its probability `q0`, [`GREEDY`] (Angus 3.4.2).
    #[inline(always)]
    pub fn draw(&mut self, shares: &mut Lanes, q0: Option<&Lanes>) {
        for (ant, share) in shares.iter_mut().enumerate() {
            *share = self.next(ant);
        }
        let Some(q0) = q0 else { return };
        for (ant, share) in shares.iter_mut().enumerate() {
            *share = select_unpredictable(self.next(ant) < q0[ant], GREEDY, *share);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro128Plus;

    use super::*;

    #[test]
    fn each_stream_is_that_of_the_generator() {
        let state = |ant: usize| [1, 77, ant as u32, 0xdead_beef];
        let seed = |ant| from_fn(|byte| state(ant)[byte / 4].to_le_bytes()[byte % 4]);
        let mut plain: [_; BATCH] = from_fn(|ant| Xoshiro128Plus::from_seed(seed(ant)));
        let mut simd_rng = SimdRng::default();
        (0..BATCH).for_each(|ant| simd_rng.seed(ant, state(ant)));
        for _ in 0..100 {
            let mut shares = [0.0; BATCH];
            simd_rng.draw(&mut shares, None);
            let rolled = shares.map(|share| (share * 16_777_216.0) as u32);
            assert_eq!(rolled, plain.each_mut().map(|plain| plain.next_u32() >> 8));
        }
    }
}
