//! Equalities. Each is judged as two constraints: it may be a little above 0, and a little below.
//!
//! A formula knows how much is a little, and computes both sides itself. Any other evaluator gives
//! one residual, whose size a search measures first, so that its unit does not matter.

use std::sync::{Arc, OnceLock};

use super::{Error, Function, Values, limited};

/// The default share of a residual's size by which it may miss 0. A formula may miss by 1e-6 of
/// its terms, which can be a thousand times smaller at a solution than over the box.
const RESIDUAL_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Default)]
pub(super) struct Equalities {
    count: usize,
    residuals: Option<Residuals>,
}

#[derive(Clone)]
struct Residuals {
    tolerance: f64,
    /// Until they are known, only 0 meets an equality.
    sizes: Arc<OnceLock<Vec<f64>>>,
}

impl Equalities {
    /// How many values an evaluator gives for them.
    pub fn width(&self) -> usize {
        self.count * if self.residuals.is_some() { 1 } else { 2 }
    }

    /// Turns the residuals that end `values` into all upper sides, and then all lower ones.
    pub fn to_sides(&self, values: &mut Values) {
        let Some(Residuals { tolerance, sizes }) = &self.residuals else {
            return;
        };
        let first = values.len() - self.count;
        for index in 0..self.count {
            let allowed = sizes.get().map_or(0.0, |sizes| tolerance * sizes[index]);
            values.push(-values[first + index] - allowed);
            values[first + index] -= allowed;
        }
    }
}

impl Function {
    /// Says how many equalities follow the constraints among the values. Each is met at 0, within
    /// `tolerance` of its size; by default that share is 1e-9. A search measures the sizes with its first evaluations.
    pub fn with_equalities(mut self, count: usize, tolerance: Option<f64>) -> Result<Self, Error> {
        let tolerance = tolerance.unwrap_or(RESIDUAL_TOLERANCE);
        if !(0.0..1.0).contains(&tolerance) {
            return Err(Error("a tolerance is at least 0, and less than 1".into()));
        }
        self.equalities = Equalities {
            count: limited(count)?,
            residuals: (count > 0).then(|| Residuals {
                tolerance,
                sizes: Arc::default(),
            }),
        };
        Ok(self)
    }

    /// Says that the upper sides of this many equalities end the values, followed by the lower.
    pub(crate) fn with_sides(mut self, count: usize) -> Result<Self, Error> {
        self.equalities = Equalities {
            count: limited(count)?,
            residuals: None,
        };
        Ok(self)
    }

    /// The number of its equalities.
    pub fn equalities(&self) -> usize {
        self.equalities.count
    }

    /// The tolerance, if its evaluator gives residuals.
    pub(crate) fn equality_tolerance(&self) -> Option<f64> {
        (self.equalities.residuals.as_ref()).map(|residuals| residuals.tolerance)
    }

    /// A copy that shares no measured sizes, so that no run depends on an earlier one.
    pub(crate) fn unmeasured(&self) -> Self {
        let mut copy = self.clone();
        if let Some(residuals) = &mut copy.equalities.residuals {
            residuals.sizes = Arc::default();
        }
        copy
    }

    /// Gives it and its clones the size of each residual.
    pub(crate) fn measured(&self, sizes: &[f64]) {
        if let Some(residuals) = &self.equalities.residuals {
            (residuals.sizes).get_or_init(|| sizes.into());
        }
    }

    /// The number of an outcome's constraints, in which each equality counts twice.
    pub fn sides(&self) -> usize {
        self.constraints + 2 * self.equalities()
    }

    /// The index of the other side, if this one of an outcome's constraints is an equality's.
    pub(crate) fn other_side(&self, index: usize) -> Option<usize> {
        let (side, count) = (index.checked_sub(self.constraints)?, self.equalities());
        Some(if side < count {
            index + count
        } else {
            index - count
        })
    }
}
