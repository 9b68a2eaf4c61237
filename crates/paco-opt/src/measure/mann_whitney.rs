//! The Mann-Whitney U test, with the defaults of SciPy's `mannwhitneyu`.

use super::{Error, check_sample};

/// What is suspected of the first sample, compared with the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    /// Its values tend to be smaller.
    Less,
    /// Its values tend to be larger.
    Greater,
    /// Either.
    TwoSided,
}

/// The outcome of a Mann-Whitney test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MannWhitney {
    /// The pairs in which the first sample's value is the larger. A tie counts half.
    pub u: f64,
    /// The chance of a `u` as extreme, if both samples come from one distribution.
    pub p: f64,
    /// Vargha and Delaney's effect size A: `u` as a share of all pairs. 0.5 is no effect.
    pub effect: f64,
}

/// Tests whether two independent samples come from one distribution.
///
/// The p-value is exact if a sample has at most 8 values and there are no ties. Otherwise it comes
/// from the normal approximation, corrected for ties and for continuity.
pub fn mann_whitney(
    first: &[f64],
    second: &[f64],
    alternative: Alternative,
) -> Result<MannWhitney, Error> {
    check_sample(first).and(check_sample(second))?;
    let (u, ties) = statistic(first, second);
    let (small, large) = (first.len().min(second.len()), first.len().max(second.len()));
    let (pairs, count) = (small as f64 * large as f64, (small + large) as f64);
    let at_most = |u: f64| {
        if small <= 8 && ties == 0.0 {
            return exact_at_most(u as usize, small, large);
        }
        let variance = pairs / 12.0 * (count + 1.0 - ties / (count * (count - 1.0)));
        // If all values are equal this divides by zero, and rightly gives a chance of 1.
        0.5 * libm::erfc((pairs / 2.0 - u - 0.5) / (2.0 * variance.max(0.0)).sqrt())
    };
    let p = match alternative {
        Alternative::Less => at_most(u),
        Alternative::Greater => at_most(pairs - u),
        Alternative::TwoSided => (2.0 * at_most(u.min(pairs - u))).min(1.0),
    };
    let effect = u / pairs;
    Ok(MannWhitney { u, p, effect })
}

/// U, and the sum of t^3 - t over the groups of t equal values.
fn statistic(first: &[f64], second: &[f64]) -> (f64, f64) {
    let mut values: Vec<_> = first.iter().map(|&value| (value, true)).collect();
    values.extend(second.iter().map(|&value| (value, false)));
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut u, mut ties, mut smaller) = (0.0, 0.0, 0.0);
    for group in values.chunk_by(|a, b| a.0 == b.0) {
        let size = group.len() as f64;
        let firsts = group.iter().filter(|&&(_, is_first)| is_first).count() as f64;
        u += firsts * (smaller + (size - firsts) / 2.0);
        smaller += size - firsts;
        ties += size * size * size - size;
    }
    (u, ties)
}

/// The chance that U is at most `u`. Its distribution is the coefficients of the Gaussian binomial,
/// the product over i of (1 - q^(large + i)) / (1 - q^i), scaled to sum to 1.
fn exact_at_most(u: usize, small: usize, large: usize) -> f64 {
    let pairs = small * large;
    if u >= pairs {
        return 1.0;
    }
    // The upper tail would be the small difference of large terms, so use the symmetry.
    if 2 * u > pairs {
        return 1.0 - exact_at_most(pairs - u - 1, small, large);
    }
    let mut chances = vec![0.0; u + 1];
    chances[0] = 1.0;
    for i in 1..=small {
        (large + i..=u)
            .rev()
            .for_each(|k| chances[k] -= chances[k - large - i]);
        (i..=u).for_each(|k| chances[k] += chances[k - i]);
        chances
            .iter_mut()
            .for_each(|chance| *chance *= i as f64 / (large + i) as f64);
    }
    chances.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Alternative::*;

    fn ramp(count: u32, start: f64, step: f64) -> Vec<f64> {
        (0..count).map(|i| start + step * f64::from(i)).collect()
    }

    #[test]
    fn it_equals_scipy() {
        // U and the three p-values from `scipy.stats.mannwhitneyu`, version 1.17.1.
        for (first, second, u, chances) in [
            (
                vec![19.0, 22.0, 16.0, 29.0, 24.0],
                vec![20.0, 11.0, 17.0, 12.0],
                17.0,
                [0.96825396825, 0.055555555556, 0.11111111111],
            ),
            (vec![1.0], vec![2.0], 0.0, [0.5, 1.0, 1.0]),
            (
                vec![1.0, 2.0, 2.0, 5.0],
                vec![2.0, 5.0, 7.0],
                2.5,
                [0.13318996167, 0.93081882906, 0.26637992334],
            ),
            (vec![3.0; 4], vec![3.0; 2], 4.0, [1.0, 1.0, 1.0]),
            (
                ramp(8, 20.5, 31.0),
                ramp(500, 0.0, 1.0),
                1036.0,
                [0.0086370836838, 0.99142550485, 0.017274167368],
            ),
            (
                ramp(9, 0.5, 1.0),
                ramp(9, 3.0, 1.0),
                21.0,
                [0.046698837264, 0.96130569443, 0.093397674529],
            ),
            (
                ramp(20, 0.0, 1.0),
                ramp(20, 15.0, 2.0),
                7.5,
                [1.0271923795e-07, 0.99999991121, 2.0543847591e-07],
            ),
        ] {
            for (alternative, p) in [Less, Greater, TwoSided].into_iter().zip(chances) {
                let result = mann_whitney(&first, &second, alternative).unwrap();
                assert!(
                    result.u == u && (result.p / p - 1.0).abs() < 1e-9,
                    "{result:?}, not {u} and {p}"
                );
            }
        }
    }

    #[test]
    fn samples_without_ranks_are_refused() {
        assert_eq!(mann_whitney(&[], &[1.0], Less), Err(Error::EmptySample));
        assert_eq!(
            mann_whitney(&[f64::NAN], &[1.0], Less),
            Err(Error::NotANumber)
        );
    }
}
