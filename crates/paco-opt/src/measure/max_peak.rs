//! The modified max-peak ratio (Angus 2008, Algorithm 10).

use super::{Error, check};

/// The mean distance from each known optimum to the nearest point, where each variable's range
/// has the same length and the box's diagonal is 1. The best value is 0.
///
/// ```
/// # use paco_opt as paco;
/// let (points, optima) = ([[0.0, 0.0], [9.0, 90.0]], [[0.0, 0.0], [10.0, 100.0]]);
/// let ratio = paco::measure::max_peak_ratio(&points, &optima, &[10.0, 100.0])?;
/// assert!((ratio - 0.05).abs() < 1e-12);
/// # Ok::<(), paco::measure::Error>(())
/// ```
pub fn max_peak_ratio(
    points: &[impl AsRef<[f64]>],
    optima: &[impl AsRef<[f64]>],
    ranges: &[f64],
) -> Result<f64, Error> {
    check(&[ranges], ranges.len())?;
    check(points, ranges.len())?;
    check(optima, ranges.len())?;
    if points.is_empty() || optima.is_empty() {
        return Err(Error::EmptySet);
    }
    let distance = |a: &[f64], b: &[f64]| {
        let terms = a.iter().zip(b).zip(ranges).filter(|term| *term.1 > 0.0);
        let squares = terms.map(|((a, b), range)| ((a - b) / range).powi(2));
        (squares.sum::<f64>() / ranges.len() as f64).sqrt()
    };
    let nearest = |optimum: &[f64]| {
        let distances = points.iter().map(|point| distance(point.as_ref(), optimum));
        distances.fold(f64::INFINITY, f64::min)
    };
    let total: f64 = optima.iter().map(AsRef::as_ref).map(nearest).sum();
    Ok(total / optima.len() as f64)
}
