//! Dominance, indicators of fronts, and statistics for comparing runs.
//!
//! A point is a slice of objectives, all minimised: negate one that is to be maximised.

mod attainment;
mod distance;
mod dominance;
mod friedman;
mod hypervolume;
mod kruskal_wallis;
mod mann_whitney;
mod max_peak;
mod order;
mod peaks;
mod quantile;
mod rays;
mod surfaces;
#[cfg(test)]
mod tests;
mod thin;

pub use attainment::attainment_surface;
pub(crate) use distance::squared_distance;
pub use distance::{additive_epsilon, igd, igd_plus, multiplicative_epsilon};
pub(crate) use dominance::{crowding_distances, normalised, strongly_dominates, weakly_dominates};
pub use dominance::{dominates, extents, non_dominated, ranks};
pub use friedman::{Friedman, friedman};
pub use hypervolume::{Estimate, estimate_hypervolume, hypervolume, hypervolume_within};
pub use kruskal_wallis::{KruskalWallis, holm, holm_among, kruskal_wallis};
pub use mann_whitney::{Alternative, MannWhitney, mann_whitney};
pub use max_peak::max_peak_ratio;
pub use peaks::Peaks;
pub use quantile::Summary;
pub use surfaces::{SurfaceComparison, compare_surfaces};
pub use thin::thin;
pub(crate) use thin::thin_by_volume;

/// Why a statistic is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sample has no values.
    #[error("a sample has no values")]
    EmptySample,
    /// A sample holds NaN, which has no rank.
    #[error("a sample holds NaN, which has no rank")]
    NotANumber,
    /// The blocks of a paired test differ in length.
    #[error("the samples differ in length")]
    Unpaired,
    /// An indicator needs at least one point, with at least one objective.
    #[error("a set has no points")]
    EmptySet,
    /// A point holds NaN or an infinity.
    #[error("a point has a value that is not a finite number")]
    NotFinite,
    /// Points differ in their number of objectives.
    #[error("one point has {found} objectives, and another {expected}")]
    Objectives {
        /// Those of the reference, or of the first point.
        expected: usize,
        /// Those of another point.
        found: usize,
    },
    /// The multiplicative epsilon met a value that is not above 0.
    #[error("the multiplicative epsilon needs objectives above 0; use the additive one")]
    NotPositive,
    /// The result is too large for a real number.
    #[error("the result overflows; scale the objectives down")]
    Overflow,
    /// A percentile is out of range.
    #[error("a percentile is between 0 and 100")]
    Percentile,
    /// An attainment surface would take too long.
    #[error("an attainment surface in {objectives} objectives is limited to {most} points in all")]
    TooManyPoints {
        /// The objectives.
        objectives: usize,
        /// The limit on non-dominated points, over all sets.
        most: usize,
    },
}

/// Checks that each point has this many objectives, all finite.
fn check(points: &[impl AsRef<[f64]>], expected: usize) -> Result<(), Error> {
    for point in points.iter().map(AsRef::as_ref) {
        let found = point.len();
        if found != expected {
            return Err(Error::Objectives { expected, found });
        } else if found == 0 {
            return Err(Error::EmptySet);
        } else if !point.iter().all(|value| value.is_finite()) {
            return Err(Error::NotFinite);
        }
    }
    Ok(())
}

/// Checks that a sample has values, and that each has a rank.
fn check_sample(sample: &[f64]) -> Result<(), Error> {
    if sample.is_empty() {
        Err(Error::EmptySample)
    } else if sample.iter().any(|value| value.is_nan()) {
        Err(Error::NotANumber)
    } else {
        Ok(())
    }
}
