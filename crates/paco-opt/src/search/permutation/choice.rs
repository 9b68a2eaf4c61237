//! The random proportional rule, by which an ant weighs its choices (Angus, equation 3.4.2).

use super::graph::power;
use crate::search::Parameters;
use crate::vector::{LANES, Vector};
use std::array::from_fn;

/// No candidate weighs less, so a row whose weights all underflow still has a choice.
pub(super) const LIGHTEST: f32 = 1e-30;

/// How an ant chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// The exponent of pheromone.
    pub alpha: f64,
    /// The exponent of the heuristic, which is one over the distance.
    pub beta: f64,
    /// The probability of taking the heaviest candidate instead of drawing one.
    pub q0: f64,
}

impl Choice {
    /// The parameters `alpha`, `beta` and `q0`. Without a default for it, there is no heuristic.
    pub fn chosen(parameters: &mut Parameters, beta: Option<f64>, q0: f64) -> Self {
        Self {
            alpha: parameters.real("alpha", 1.0, 0.0..=20.0, "the exponent of pheromone"),
            beta: beta.map_or(0.0, |beta| {
                parameters.real("beta", beta, 0.0..=20.0, "the exponent of the heuristic")
            }),
            q0: parameters.real("q0", q0, 0.0..=1.0, "the probability of a greedy choice"),
        }
    }

    /// Turns rows of pheromone levels and of the heuristic's powers into weights. A row has
    /// `vectors` vectors.
    #[inline(always)]
    pub(super) fn weigh(
        &self,
        weights: &mut [Vector],
        levels: &[f32],
        heuristic: &[f32],
        vectors: usize,
    ) {
        if self.alpha != 1.0 {
            return self.weigh_powers(
                weights.as_flattened_mut(),
                levels,
                heuristic,
                vectors * LANES,
            );
        }
        let factors = levels
            .as_chunks::<LANES>()
            .0
            .iter()
            .zip(heuristic.as_chunks::<LANES>().0);
        for (weights, (&levels, &heuristic)) in weights.iter_mut().zip(factors) {
            *weights = from_fn(|lane| (levels[lane] * heuristic[lane]).max(LIGHTEST));
        }
    }

    pub(super) fn weigh_powers(
        &self,
        weights: &mut [f32],
        levels: &[f32],
        heuristic: &[f32],
        width: usize,
    ) {
        let rows = weights
            .chunks_mut(width)
            .zip(levels.chunks(width).zip(heuristic.chunks(width)));
        for (weights, (levels, heuristic)) in rows {
            // Relative to the row's highest level, a power cannot overflow.
            let highest = levels.iter().copied().fold(LIGHTEST, f32::max);
            for (weight, (level, heuristic)) in weights.iter_mut().zip(levels.iter().zip(heuristic))
            {
                *weight = (power(level / highest, self.alpha) * heuristic).max(LIGHTEST);
            }
        }
    }
}
