//! Least squares, which is exact for this model, and says what the data can determine.

use super::algebra::{absorb, dot, orthogonalise};
use super::{Corrections, PARAMETERS, Session};

/// A direction in which the delays respond less, relative to the strongest, is not observed at all.
const NULL: f64 = 1e-7;
/// A parameter with more of its square in such directions is not determined.
const NULL_SHARE: f64 = 1e-8;
/// Nor is one whose standard error passes the thesis's bound, unless it is this many errors from 0.
const SIGNIFICANT: f64 = 5.0;

/// The corrections with the least RMS.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// For each antenna. Of equally good ones, these are the nearest to 0.
    pub corrections: Vec<Corrections>,
    /// Each one's standard error, if all delays have the same independent noise. It is `None` if the
    /// data cannot determine the parameter, and NaN if there are too few delays to show the noise.
    pub errors: Vec<[Option<f64>; 7]>,
    /// In nanoseconds.
    pub rms: f64,
}

impl Session {
    /// The exact optimum, by a singular value decomposition.
    pub fn least_squares(&self) -> Fit {
        self.fit(self.natural_units())
    }

    /// Each antenna's ranges around a first-order fit, that of its offsets and rate alone (Angus
    /// 8.4.1). Their widths have the proportions of Tables 8.8 and 8.9: an offset's is the misfit
    /// left in its band, and any other's moves a delay by the sum of those two. The thesis does not
    /// say how it measures that misfit; here it is the RMS.
    pub(super) fn estimated_ranges(&self) -> Vec<[(f64, f64); 7]> {
        let units = self.natural_units();
        let is_fitted = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0];
        let fit = self.fit(std::array::from_fn(|at| units[at] * is_fitted[at]));
        let mut sums = vec![[(0.0, 0.0_f64); 2]; self.antennas.len()];
        for observation in self.observations.iter() {
            let misfit = self.modelled(observation, &fit.corrections) - observation.delay;
            for antenna in observation.ends {
                let (squares, count) = &mut sums[antenna][observation.band];
                (*squares, *count) = (*squares + misfit * misfit, *count + 1.0);
            }
        }
        let ranges = |(centre, sums): (&Corrections, [(f64, f64); 2])| {
            let [first, second] = sums.map(|(squares, count)| (squares / count.max(1.0)).sqrt());
            let both = first + second;
            let widths = [both, both, both, first, second, both, both];
            std::array::from_fn(|at| {
                let reach = widths[at] * units[at] / 2.0;
                (centre[at] - reach, centre[at] + reach)
            })
        };
        fit.corrections.iter().zip(sums).map(ranges).collect()
    }

    /// The least RMS, with each correction measured in these units. One whose unit is 0 stays 0.
    fn fit(&self, units: Corrections) -> Fit {
        let count = self.antennas.len();
        let slot = |antenna: usize| {
            (antenna != self.reference)
                .then(|| 7 * (antenna - usize::from(antenna > self.reference)))
        };
        let unknowns = 7 * (count - 1);
        let mut triangle = vec![vec![0.0; unknowns + 1]; unknowns];
        for baseline in self.baselines.iter() {
            for terms in &baseline.factor[..7] {
                let mut row = vec![0.0; unknowns + 1];
                row[unknowns] = terms[7];
                for (antenna, sign) in baseline.ends.into_iter().zip([-1.0, 1.0]) {
                    if let Some(first) = slot(antenna) {
                        (0..7).for_each(|at| row[first + at] = sign * terms[at] * units[at]);
                    }
                }
                absorb(&mut triangle, &mut row);
            }
        }
        let column = |at: usize| triangle.iter().map(|row| row[at]).collect::<Vec<_>>();
        let (mut columns, delays): (Vec<_>, _) =
            ((0..unknowns).map(column).collect(), column(unknowns));
        let directions = orthogonalise(&mut columns);
        let lengths = columns.iter().map(|column| dot(column, column).sqrt());
        let least = NULL * lengths.clone().fold(0.0, f64::max);
        let inverses: Vec<_> = lengths
            .map(|length| if length > least { 1.0 / length } else { 0.0 })
            .collect();
        let mut solution = vec![0.0; unknowns];
        for ((column, direction), inverse) in columns.iter().zip(&directions).zip(&inverses) {
            let amount = dot(column, &delays) * inverse * inverse;
            (solution.iter_mut().zip(direction)).for_each(|(value, part)| *value += amount * part);
        }

        let own = |antenna| {
            std::array::from_fn(|at| {
                slot(antenna).map_or(0.0, |first| solution[first + at] * units[at])
            })
        };
        let corrections: Vec<Corrections> = (0..count).map(own).collect();
        let (rms, size) = (self.rms(&corrections), self.observations.len());
        let noise = match size.saturating_sub(inverses.iter().filter(|&&at| at > 0.0).count()) {
            0 => f64::NAN,
            freedom => rms * (size as f64 / freedom as f64).sqrt(),
        };
        let error = |antenna: usize, at: usize| {
            let Some(first) = slot(antenna) else {
                return Some(0.0);
            };
            let (mut unseen, mut variance) = (0.0, 0.0);
            for (part, &inverse) in directions.iter().map(|own| own[first + at]).zip(&inverses) {
                unseen += f64::from(inverse == 0.0) * part * part;
                variance += (part * inverse).powi(2);
            }
            let error = noise * variance.sqrt() * units[at];
            let is_lost = error
                > PARAMETERS[at]
                    .bound
                    .max(corrections[antenna][at].abs() / SIGNIFICANT);
            (unseen < NULL_SHARE && !is_lost).then_some(error)
        };
        let errors = (0..count).map(|antenna| std::array::from_fn(|at| error(antenna, at)));
        Fit {
            errors: errors.collect(),
            corrections,
            rms,
        }
    }
}
