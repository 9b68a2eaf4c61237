//! The hypervolume by Monte Carlo sampling, for more objectives than the exact one can afford.
//!
//! Samples come from the box around all points or, if they are smaller in sum, from the points' own
//! boxes (Karp and Luby's estimator of a union). So the error is relative, however small the volume.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::measure::{Error, check, extents, strongly_dominates, weakly_dominates};

/// A value from random samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The estimate, which has no bias.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
}

/// Estimates the [`hypervolume`](super::hypervolume), in time proportional to the `samples` and the
/// points. The same arguments give the same result.
pub fn estimate_hypervolume(
    points: &[impl AsRef<[f64]>],
    reference: &[f64],
    samples: usize,
) -> Result<Estimate, Error> {
    check(&[reference], reference.len())?;
    check(points, reference.len())?;
    let mut inside: Vec<_> = points.iter().map(AsRef::as_ref).collect();
    inside.retain(|point| strongly_dominates(point, reference));
    if samples == 0 {
        return Err(Error::EmptySample);
    } else if inside.is_empty() {
        return Ok(Estimate::default());
    }
    // Each point's box as its sides from the reference, where the box around all has sides of 1.
    let whole = extents(&inside).into_iter().zip(reference);
    let whole: Vec<_> = whole.map(|((low, _), high)| high - low).collect();
    let sides = |point: &&[f64]| {
        let axes = point.iter().zip(reference).zip(&whole);
        Vec::from_iter(axes.map(|((low, high), whole)| (high - low) / whole))
    };
    let boxes: Vec<_> = inside.iter().map(sides).collect();
    let accumulate = |sum: &mut f64, sides: &Vec<f64>| {
        *sum += sides.iter().product::<f64>();
        Some(*sum)
    };
    let sums: Vec<_> = boxes.iter().scan(0.0, accumulate).collect();
    let total = sums[sums.len() - 1];

    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut sample, mut sum, mut squares) = (vec![0.0; whole.len()], 0.0, 0.0);
    for _ in 0..samples {
        sample.fill_with(|| random.random::<f64>());
        let weight = if total < 1.0 {
            let place = random.random::<f64>() * total;
            let chosen = &boxes[sums.partition_point(|&sum| sum < place)];
            (sample.iter_mut().zip(chosen)).for_each(|(value, side)| *value *= side);
            let holders = boxes.iter().filter(|at| weakly_dominates(&sample, at));
            1.0 / holders.count() as f64
        } else {
            f64::from(boxes.iter().any(|at| weakly_dominates(&sample, at)))
        };
        sum += weight;
        squares += weight * weight;
    }
    let (count, scale) = (
        samples as f64,
        whole.iter().product::<f64>() * total.min(1.0),
    );
    let mean = sum / count;
    // Samples that all agree do not show that the next one would.
    let variance = (squares / count - mean * mean).max(mean * mean / count);
    let estimate = Estimate {
        value: scale * mean,
        standard_error: scale * (variance / count).sqrt(),
    };
    (estimate.value.is_finite() && total.is_finite())
        .then_some(estimate)
        .ok_or(Error::Overflow)
}
