//! Quantiles and the mean of a sample.

use super::{Error, check_sample};

/// Where a sample lies. Infinite values are allowed: they stand for runs that found nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The least value, the first quartile, the median, the third quartile and the greatest.
    pub quartiles: [f64; 5],
    /// The mean.
    pub mean: f64,
}

impl Summary {
    /// Quartiles are interpolated linearly, as NumPy and R do by default.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// let summary = paco::measure::Summary::of(&[4.0, 1.0, 2.0, 3.0])?;
    /// assert_eq!(summary.quartiles, [1.0, 1.75, 2.5, 3.25, 4.0]);
    /// # Ok::<(), paco::measure::Error>(())
    /// ```
    pub fn of(sample: &[f64]) -> Result<Self, Error> {
        check_sample(sample)?;
        let mut sorted = sample.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let quantile = |share: f64| {
            let place = share * (sorted.len() - 1) as f64;
            let (low, high) = (sorted[place as usize], sorted[place.ceil() as usize]);
            if low == high || low.is_infinite() {
                low
            } else {
                low + (high - low) * place.fract()
            }
        };
        Ok(Self {
            quartiles: [0.0, 0.25, 0.5, 0.75, 1.0].map(quantile),
            mean: sorted.iter().sum::<f64>() / sorted.len() as f64,
        })
    }

    /// The median.
    pub fn median(&self) -> f64 {
        self.quartiles[2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_without_a_result_rank_last() {
        let none = f64::INFINITY;
        let summary = Summary::of(&[none, 1.0, 2.0, none, 3.0]).unwrap();
        assert_eq!(summary.quartiles, [1.0, 2.0, 3.0, none, none]);
        assert_eq!(Summary::of(&[-none, 1.0]).unwrap().median(), -none);
        assert_eq!(Summary::of(&[]), Err(Error::EmptySample));
    }
}
