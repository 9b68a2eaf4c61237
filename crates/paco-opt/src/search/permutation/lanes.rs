//! The SIMD lanes in which ants walk side by side.

/// The most ants of a team: one for each bit of a mark.
pub(super) const TEAM: usize = 32;

/// A number for each ant of a team.
pub(super) type Abreast = [f32; TEAM];
