//! The integers of a tabu search's tables, and rows of them that fill whole vectors.

use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::{Add, BitOr, BitXor, Deref, DerefMut, Mul, Sub};
use std::sync::atomic::{Ordering, compiler_fence};

/// Sums on the way may wrap; a swap's effect, which fits, still comes out exact.
///
/// # Safety
/// It must be a plain integer, for [`Aligned`] keeps words as bytes.
pub(super) unsafe trait Word:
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
        // SAFETY: `Wrapping` is transparent.
        unsafe impl Word for Wrapping<$type> {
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

/// A cache line, which is also the widest vector.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// Words that fill whole cache lines, so that no vector of them straddles two.
pub(super) struct Aligned<W> {
    lines: Box<[Line]>,
    length: usize,
    word: PhantomData<W>,
}

impl<W: Word> Aligned<W> {
    pub fn zeros(length: usize) -> Self {
        Self {
            lines: vec![Line([0; 64]); (length * size_of::<W>()).div_ceil(size_of::<Line>())]
                .into(),
            length,
            word: PhantomData,
        }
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

impl<W: Word> Deref for Aligned<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        // SAFETY: the lines hold `length` aligned words, and any bytes are a word. Slicing a `Vec`
        // at an offset would be safe, but its checks slow every step.
        unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.length) }
    }
}

impl<W: Word> DerefMut for Aligned<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [W] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.length) }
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
