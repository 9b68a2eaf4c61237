//! The SIMD lanes in which ants walk side by side.

/// The most ants of a batch: one for each bit of a mark.
pub(super) const BATCH: usize = 32;

/// A number for each ant of a batch.
pub(super) type Lanes = [f32; BATCH];
