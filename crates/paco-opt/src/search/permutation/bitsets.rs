//! A fast path for small tours: the cities that an ant has visited fit one AVX2 register, in which
//! two instructions look up eight candidates. It fills in what [`Rows::open`] does, bit for bit.
//!
//! [`Rows::open`]: super::graph::Rows::open

use std::arch::x86_64::*;
use std::mem::transmute_copy;

use super::Graph;
use super::lanes::{BATCH, Lanes};
use super::walk::Walk;
use crate::vector::{LANES, Level, Vector};

/// For each ant of a batch, a bit for each city that it has left, and one for the padding of rows.
pub(super) struct Bitsets([Vector<u32>; BATCH]);

impl Bitsets {
    /// For ants that have not moved yet, if the processor and the tour suit. Each city must come
    /// by a decision of its own, or the sets would not hear of it.
    pub fn new(graph: &Graph, decisions: usize) -> Option<Self> {
        let size = graph.size();
        let suits = graph.is_plain_tour() && decisions + 1 == size && Level::Avx2.is_available();
        let mut set = [0; LANES];
        *set.get_mut(size / 32).filter(|_| suits)? = 1 << (size % 32);
        Some(Self([set; BATCH]))
    }

    /// Fills `open` with the weights of each ant's candidates, and with 0 for those it has visited.
    #[inline(always)]
    pub fn open(&mut self, open: &mut [Lanes], walks: &[Walk], graph: &Graph, weights: &[f32]) {
        let (ends, weights) = (graph.rows().vectors(), weights.as_chunks().0);
        // SAFETY: `new` has detected AVX2.
        unsafe { self.open_in_avx2(open, walks, ends, weights) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn open_in_avx2(
        &mut self,
        open: &mut [Lanes],
        walks: &[Walk],
        ends: &[Vector<u32>],
        weights: &[Vector],
    ) {
        let vectors = open.len().div_ceil(LANES);
        let firsts = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
        let weights = &weights[..ends.len()];
        let groups = walks.chunks(LANES).zip(self.0.as_chunks_mut::<LANES>().0);
        for (group, (walks, sets)) in groups.enumerate() {
            for (vector, open) in open.chunks_mut(LANES).enumerate() {
                let mut rows = [_mm256_setzero_ps(); LANES];
                for (lane, row) in rows.iter_mut().enumerate() {
                    let Some(walk) = walks.get(lane) else { break };
                    // A shift by more than 31, or by less than 0, leaves no bit.
                    let shifts = _mm256_sub_epi32(_mm256_set1_epi32(walk.row as i32), firsts);
                    let here = _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts);
                    let set = _mm256_or_si256(cast(sets[lane]), here);
                    sets[lane] = cast(set);
                    let cell = walk.row as usize * vectors + vector;
                    let ends = cast(ends[cell]);
                    let words = _mm256_permutevar8x32_epi32(set, _mm256_srli_epi32::<5>(ends));
                    // Each candidate's bit becomes the sign of its word.
                    let signs =
                        _mm256_sllv_epi32(words, _mm256_andnot_si256(ends, _mm256_set1_epi32(31)));
                    *row = _mm256_blendv_ps(cast(weights[cell]), _mm256_setzero_ps(), cast(signs));
                }
                for (open, column) in open.iter_mut().zip(transposed(rows)) {
                    open.as_chunks_mut::<LANES>().0[group] = cast(column);
                }
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transposed([a, b, c, d, e, f, g, h]: [__m256; LANES]) -> [__m256; LANES] {
    // Each half of four registers is a square of its own.
    let squares = |a, b, c, d| {
        let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (next_low, next_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(low, next_low),
            _mm256_shuffle_ps::<0xee>(low, next_low),
            _mm256_shuffle_ps::<0x44>(high, next_high),
            _mm256_shuffle_ps::<0xee>(high, next_high),
        ]
    };
    let (upper, lower) = (squares(a, b, c, d), squares(e, f, g, h));
    let mut columns = [a; LANES];
    for column in 0..LANES / 2 {
        columns[column] = _mm256_permute2f128_ps::<0x20>(upper[column], lower[column]);
        columns[column + LANES / 2] = _mm256_permute2f128_ps::<0x31>(upper[column], lower[column]);
    }
    columns
}

/// A type of 32 bytes, any of which make a value.
trait Bits: Copy {}

impl Bits for Vector {}
impl Bits for Vector<u32> {}
impl Bits for __m256 {}
impl Bits for __m256i {}

#[inline(always)]
fn cast<From: Bits, To: Bits>(value: From) -> To {
    // SAFETY: both types are `Bits`.
    unsafe { transmute_copy(&value) }
}
