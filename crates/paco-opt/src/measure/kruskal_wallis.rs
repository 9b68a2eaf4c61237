//! The Kruskal-Wallis test, as SciPy's `kruskal` makes it, and Holm's correction.

use super::{Error, check_sample};

/// The outcome of a Kruskal-Wallis test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KruskalWallis {
    /// The statistic, corrected for ties.
    pub h: f64,
    /// The chance of an `h` as large, if all samples come from one distribution.
    pub p: f64,
}

/// Tests whether independent samples come from one distribution, by the chi-squared approximation.
///
/// If all values are equal, or there is one sample, nothing speaks for a difference and `p` is 1.
pub fn kruskal_wallis(samples: &[impl AsRef<[f64]>]) -> Result<KruskalWallis, Error> {
    let mut values = Vec::new();
    for (index, sample) in samples.iter().map(AsRef::as_ref).enumerate() {
        check_sample(sample)?;
        values.extend(sample.iter().map(|&value| (value, index)));
    }
    let mut sums = vec![0.0; samples.len()];
    let squares = add_ranks(&mut values, &mut sums);
    if squares == 0.0 || samples.len() < 2 {
        return Ok(KruskalWallis { h: 0.0, p: 1.0 });
    }
    let sizes = samples.iter().map(|sample| sample.as_ref().len() as f64);
    let between: f64 = sums.iter().zip(sizes).map(|(sum, n)| sum * sum / n).sum();
    let h = (values.len() - 1) as f64 * between / squares;
    let p = chi_squared_above(h, samples.len() - 1);
    Ok(KruskalWallis { h, p })
}

/// Ranks values, and adds each rank to the sum at its index. Gives the sum of their squares.
pub(super) fn add_ranks(values: &mut [(f64, usize)], sums: &mut [f64]) -> f64 {
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // Ranks are counted from their mean, so that no large terms cancel.
    let mut before = -(values.len() as f64) / 2.0;
    let mut squares = 0.0;
    for group in values.chunk_by(|a, b| a.0 == b.0) {
        let size = group.len() as f64;
        let rank = before + size / 2.0;
        group.iter().for_each(|&(_, index)| sums[index] += rank);
        squares += size * rank * rank;
        before += size;
    }
    squares
}

/// The upper tail, which for whole degrees of freedom is a finite sum.
pub(super) fn chi_squared_above(value: f64, freedom: usize) -> f64 {
    if value <= 0.0 {
        return 1.0;
    }
    let half = value / 2.0;
    let (first, rest) = match freedom % 2 {
        0 => (0.0, 0.0),
        _ => (0.5, libm::erfc(half.sqrt())),
    };
    let term = |index: usize| {
        let power = first + index as f64;
        libm::exp(power * libm::log(half) - half - libm::lgamma(power + 1.0))
    };
    (rest + (0..freedom / 2).map(term).sum::<f64>()).min(1.0)
}

/// The p-values of a family of tests after Holm's correction, in the same order.
///
/// ```
/// # use paco_opt as paco;
/// assert_eq!(paco::measure::holm(&[0.04, 0.01, 0.03]), [0.06, 0.03, 0.06]);
/// ```
pub fn holm(chances: &[f64]) -> Vec<f64> {
    holm_among(chances, chances.len())
}

/// Holm's correction of tests that the data picked out of a `family` of more, as when each
/// algorithm is tested against the best. The others count as if their p-values were 1.
///
/// ```
/// # use paco_opt as paco;
/// assert_eq!(paco::measure::holm_among(&[0.25, 0.125], 3), [0.5, 0.375]);
/// ```
pub fn holm_among(chances: &[f64], family: usize) -> Vec<f64> {
    let family = family.max(chances.len());
    let mut order: Vec<_> = (0..chances.len()).collect();
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    let (mut corrected, mut largest) = (chances.to_vec(), 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        largest = largest.max(chances[index] * (family - rank) as f64);
        corrected[index] = largest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_the_examples_of_scipy() {
        let close = |found: KruskalWallis, h: f64, p: f64| {
            assert!((found.h - h).abs() < 1e-12 && (found.p - p).abs() < 1e-12);
        };
        let apart = [[1.0, 3.0, 5.0, 7.0, 9.0], [2.0, 4.0, 6.0, 8.0, 10.0]];
        close(
            kruskal_wallis(&apart).unwrap(),
            3.0 / 11.0,
            0.6015081344405895,
        );
        let tied = [&[1.0; 3][..], &[2.0; 3], &[2.0; 2]];
        close(kruskal_wallis(&tied).unwrap(), 7.0, 0.0301973834223185);
        close(kruskal_wallis(&[[3.0; 2]; 2]).unwrap(), 0.0, 1.0);
    }
}
