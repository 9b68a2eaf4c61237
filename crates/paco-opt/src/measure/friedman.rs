//! Friedman's test, as SciPy's `friedmanchisquare` makes it, with the mean ranks that it rests on.

use super::kruskal_wallis::{add_ranks, chi_squared_above};
use super::{Error, check_sample};

/// The outcome of Friedman's test.
#[derive(Clone, Debug, PartialEq)]
pub struct Friedman {
    /// Of each treatment. The least value of a block has rank 1, and equal values share theirs.
    pub mean_ranks: Vec<f64>,
    /// The statistic, corrected for ties.
    pub chi_squared: f64,
    /// The chance of a statistic as large, if the treatments are alike.
    pub p: f64,
}

/// Tests whether treatments (algorithms) differ, from a value for each in every block (problem),
/// by the chi-squared approximation. If the values within each block are equal, `p` is 1.
///
/// ```
/// # use paco_opt as paco;
/// let test = paco::measure::friedman(&[[1.0, 2.0, 3.0], [10.0, 30.0, 30.0]])?;
/// assert_eq!(test.mean_ranks, [1.0, 2.25, 2.75]);
/// assert_eq!(test.chi_squared, 26.0 / 7.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn friedman(blocks: &[impl AsRef<[f64]>]) -> Result<Friedman, Error> {
    let treatments = blocks.first().ok_or(Error::EmptySample)?.as_ref().len();
    let (mut sums, mut squares) = (vec![0.0; treatments], 0.0);
    for block in blocks.iter().map(AsRef::as_ref) {
        check_sample(block)?;
        if block.len() != treatments {
            return Err(Error::Unpaired);
        }
        squares += add_ranks(
            &mut Vec::from_iter(block.iter().copied().zip(0..)),
            &mut sums,
        );
    }
    let between: f64 = sums.iter().map(|sum| sum * sum).sum();
    let chi_squared = match squares {
        0.0 => 0.0,
        _ => (treatments - 1) as f64 * between / squares,
    };
    let mean_rank = |sum: &f64| sum / blocks.len() as f64 + (treatments + 1) as f64 / 2.0;
    Ok(Friedman {
        mean_ranks: sums.iter().map(mean_rank).collect(),
        chi_squared,
        p: chi_squared_above(chi_squared, treatments - 1),
    })
}
