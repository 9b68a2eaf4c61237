//! The integers of a tabu search's tables, and rows of them that fill whole vectors.

use std::num::Wrapping;
use std::ops::{Add, BitOr, BitXor, Deref, DerefMut, Mul, Sub};
use std::sync::atomic::{Ordering, compiler_fence};

/// The bytes of a cache line, and of the widest vector.
const LINE: usize = 64;

/// Sums on the way may wrap; a swap's effect, which fits, still comes out exact.
pub(super) trait Word:
    Copy
    + Ord
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Send
    + Sync
    + 'static
{
    const MAX: Self;
    /// The sign bit alone.
    const SIGN: Self;
    /// A quarter of the range. Every effect must be smaller than this in magnitude.
    const LIMIT: i64;
    fn narrow(value: i64) -> Self;
    fn widen(self) -> i64;
    // `Ord::min` and `max` of a `Wrapping` are three-way comparisons, which vectorise badly.
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
}

macro_rules! word {
    ($($type:ty),*) => {$(
        impl Word for Wrapping<$type> {
            const MAX: Self = Self(<$type>::MAX);
            const SIGN: Self = Self(<$type>::MIN);
            const LIMIT: i64 = 1 << (<$type>::BITS - 2);

            #[inline(always)]
            fn narrow(value: i64) -> Self {
                Self(value as $type)
            }

            #[inline(always)]
            fn widen(self) -> i64 {
                self.0.into()
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }
        }
    )*};
}
word!(i16, i32, i64);

/// Words that start at a cache line, so that no vector of them straddles two.
pub(super) struct Aligned<W> {
    words: Vec<W>,
    start: usize,
}

impl<W: Word> Aligned<W> {
    pub fn zeros(length: usize) -> Self {
        let mut words = vec![W::default(); length + LINE / size_of::<W>()];
        let start = words.as_ptr().addr().wrapping_neg() % LINE / size_of::<W>();
        words.truncate(start + length);
        Self { words, start }
    }

    /// Rows of `size` values, each padded with zeros to `stride`.
    pub fn padded(values: &[i64], size: usize, stride: usize) -> Self {
        let mut padded = Self::zeros(values.len() / size * stride);
        for (words, values) in padded.chunks_exact_mut(stride).zip(values.chunks(size)) {
            for (word, &value) in words.iter_mut().zip(values) {
                *word = W::narrow(value);
            }
        }
        padded
    }
}

impl<W> Deref for Aligned<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        &self.words[self.start..]
    }
}

impl<W> DerefMut for Aligned<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [W] {
        &mut self.words[self.start..]
    }
}

/// The vector whose lanes have these values. Unlike `array::from_fn`, it is always inlined, and so
/// compiled for its caller's instructions.
#[inline(always)]
pub(super) fn vector<W: Word, const L: usize>(value: impl Fn(usize) -> W) -> [W; L] {
    let mut lanes = [W::default(); L];
    let mut lane = 0;
    while lane < L {
        lanes[lane] = value(lane);
        lane += 1;
    }
    lanes
}

/// Marks the body of a loop that already works on vectors. Without it, the compiler vectorises
/// across the iterations instead, with gathers, which is four times slower. It emits nothing.
#[inline(always)]
pub(super) fn already_vectorised() {
    compiler_fence(Ordering::SeqCst);
}
