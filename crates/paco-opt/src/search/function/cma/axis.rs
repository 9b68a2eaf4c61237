//! Box constraints for CMA-ES: a variable as an endless line, folded into its bounds.
//!
//! The line is mirrored at each bound, and flattened just before it. An optimum on a bound is then
//! an ordinary smooth one.

use serde::{Deserialize, Serialize};

use crate::problem::function::Variable;

/// The share of the range, at each end, in which the line is flattened.
const BEND: f64 = 0.01;

/// A variable that is neither fixed nor categorical.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Axis {
    /// Its place among the variables.
    pub index: usize,
    pub is_integer: bool,
    pub range: f64,
    low: f64,
    high: f64,
    bend: f64,
}

impl Axis {
    pub fn all(variables: &[Variable]) -> Vec<Self> {
        let axis = |(index, variable): (usize, &Variable)| {
            let margin = variable.margin();
            let bend = if variable.is_integer {
                0.0
            } else {
                BEND * variable.range()
            };
            (variable.range() > 0.0 && variable.categories().is_empty()).then_some(Self {
                index,
                is_integer: variable.is_integer,
                range: variable.range() + 2.0 * margin,
                low: variable.low - margin,
                high: variable.high + margin,
                bend,
            })
        };
        variables.iter().enumerate().filter_map(axis).collect()
    }

    /// The value at a place on the line.
    #[inline]
    pub fn fold(&self, place: f64) -> f64 {
        if (self.low + self.bend..=self.high - self.bend).contains(&place) {
            return place;
        }
        let length = self.range + 2.0 * self.bend;
        let along = (place - (self.low - self.bend)).abs() % (2.0 * length);
        let along = along.min(2.0 * length - along);
        if along < 2.0 * self.bend {
            self.low + along * (along / (4.0 * self.bend))
        } else if length - along < 2.0 * self.bend {
            self.high - (length - along) * ((length - along) / (4.0 * self.bend))
        } else {
            self.low - self.bend + along
        }
    }

    /// A place on the line that has this value.
    pub fn unfold(&self, value: f64) -> f64 {
        if value < self.low + self.bend {
            self.low - self.bend + 2.0 * (self.bend * (value - self.low)).sqrt()
        } else if value > self.high - self.bend {
            self.high + self.bend - 2.0 * (self.bend * (self.high - value)).sqrt()
        } else {
            value
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_is_continuous_and_can_be_undone() {
        let axis = Axis::all(&[Variable::real("x", 2.0, 12.0)])[0];
        for step in -5000..5000 {
            let place = f64::from(step) / 100.0;
            let value = axis.fold(place);
            assert!((2.0..=12.0).contains(&value));
            assert!((axis.fold(place + 0.01) - value).abs() < 0.0101);
            assert!((axis.fold(axis.unfold(value)) - value).abs() < 1e-12);
        }
    }
}
