//! The calibration as a function to optimise (Angus 8.2 and 8.3).

use smallvec::SmallVec;

use super::{Corrections, Error, PARAMETERS, Session, fault};
use crate::problem::function::{Function, Goal, Variable};

/// Wide ranges let each correction explain this many times the largest delay, since corrections
/// can cancel each other.
const REACH: f64 = 1000.0;

/// Which corrections are variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formulation {
    /// Those of every antenna: 35 for five.
    Full,
    /// Those of all but the reference: 28.
    Relative,
    /// The same, with each antenna's seven as a problem of their own.
    Separate,
}

/// How far the variables range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranges {
    /// As in Table 8.1.
    Thesis,
    /// Far enough for any delays of this size.
    Wide,
    /// Around a first-order fit, as in section 8.4. The optimum may lie outside them.
    Estimated,
}

impl Session {
    /// Whether each other antenna has one baseline, to the reference, so that the problem separates.
    pub fn is_star(&self) -> bool {
        let mut ends = self.baselines.iter().map(|baseline| baseline.ends);
        self.baselines.len() + 1 == self.antennas.len()
            && ends.all(|ends| ends.contains(&self.reference))
    }

    /// A formulation's variables, seven for each antenna that has any.
    pub fn variables(&self, formulation: Formulation, ranges: Ranges) -> Vec<Variable> {
        let delays = self.observations.iter().map(|at| at.delay.abs());
        let reach = f64::from(ranges == Ranges::Wide) * REACH * delays.fold(0.0, f64::max);
        let units = self.natural_units();
        let around_zero = std::array::from_fn(|at| {
            let bound = PARAMETERS[at].bound.max(reach * units[at]);
            (-bound, bound)
        });
        let bounds = match ranges {
            Ranges::Estimated => self.estimated_ranges(),
            _ => vec![around_zero; self.antennas.len()],
        };
        let own = |antenna: usize| {
            let pairs = PARAMETERS.iter().zip(bounds[antenna]);
            pairs.map(move |(parameter, (low, high))| {
                let name = format!("{}.{}", self.antennas[antenna], parameter.name);
                Variable::real(name, low, high)
            })
        };
        self.free(formulation).flat_map(own).collect()
    }

    /// The RMS of all delays as one objective, or that of each baseline as one of several.
    pub fn function(
        &self,
        formulation: Formulation,
        ranges: Ranges,
        per_baseline: bool,
    ) -> Result<Function, Error> {
        let own = self
            .baselines
            .iter()
            .map(|at| Goal::minimize(self.baseline_name(at.ends)));
        let goals = if per_baseline {
            own.collect()
        } else {
            vec![Goal::minimize("rms")]
        };
        let function = Function::new(self.variables(formulation, ranges), goals);
        let (function, session) = (function.map_err(|cause| fault(cause.0))?, self.clone());
        Ok(function
            .named(&self.name)
            .computed_by(move |point, values| {
                let corrections = session.corrections(formulation, point);
                if per_baseline {
                    let pairs = values.iter_mut().zip(session.baselines());
                    pairs.for_each(|(value, baseline)| *value = baseline.rms(&corrections));
                } else {
                    values[0] = session.rms(&corrections);
                }
            }))
    }

    /// The problems of [`Formulation::Separate`], in the order of its variables: each the RMS of one
    /// baseline.
    pub fn parts(&self, ranges: Ranges) -> Result<Vec<Function>, Error> {
        if !self.is_star() {
            return Err(fault(
                "the separate formulation needs the reference antenna in every baseline",
            ));
        }
        let variables = self.variables(Formulation::Separate, ranges);
        let part = |(antenna, variables): (usize, &[Variable])| {
            let own = self.baselines.iter().find(|at| at.ends.contains(&antenna));
            let own = own.expect("in a star, each antenna has a baseline").clone();
            let sign = if own.ends[1] == antenna { 1.0 } else { -1.0 };
            let rms = move |point: &[f64]| {
                let squares = own.squares(&std::array::from_fn(|at| sign * point[at]));
                (squares / own.observations.len() as f64).sqrt()
            };
            Function::minimize(variables.into(), rms).map_err(|cause| fault(cause.0))
        };
        let antennas = self.free(Formulation::Separate);
        antennas.zip(variables.chunks(7)).map(part).collect()
    }

    /// Each antenna's corrections at a point of a formulation, relative to the reference.
    pub fn corrections(
        &self,
        formulation: Formulation,
        point: &[f64],
    ) -> SmallVec<[Corrections; 8]> {
        let mut all: SmallVec<[Corrections; 8]> =
            SmallVec::from_elem([0.0; 7], self.antennas.len());
        for (antenna, own) in self.free(formulation).zip(point.as_chunks().0) {
            all[antenna] = *own;
        }
        let reference = all[self.reference];
        for own in &mut all {
            *own = std::array::from_fn(|at| own[at] - reference[at]);
        }
        all
    }

    fn free(&self, formulation: Formulation) -> impl Iterator<Item = usize> {
        let is_free =
            move |&antenna: &usize| formulation == Formulation::Full || antenna != self.reference;
        (0..self.antennas.len()).filter(is_free)
    }
}
