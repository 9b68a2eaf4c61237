//! A kernel's covariance, with the triangular factor that turns round noise into its shape.

use serde::{Deserialize, Serialize};

/// Above this many variables, only their variances are learnt: the rest would take too many points.
const MOST_CORRELATED: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shape {
    /// Row `i` holds the columns up to `i`; without correlations, only column `i`.
    covariance: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The entries of a vector that go with a row.
fn beside<'a>(vector: &'a [f64], index: usize, row: &[f64]) -> &'a [f64] {
    &vector[index + 1 - row.len()..=index]
}

impl Shape {
    pub fn round(size: usize) -> Self {
        let row = |index: usize| {
            let mut row = vec![0.0; if size > MOST_CORRELATED { 0 } else { index }];
            row.push(1.0);
            row
        };
        let covariance: Vec<_> = (0..size).map(row).collect();
        Self {
            factor: covariance.clone(),
            covariance,
        }
    }

    /// Whether its rows are those of this many variables.
    pub fn fits(&self, size: usize) -> bool {
        let round = Self::round(size).factor;
        let is_like = |rows: &[Vec<f64>]| rows.iter().map(Vec::len).eq(round.iter().map(Vec::len));
        is_like(&self.covariance) && is_like(&self.factor)
    }

    /// How much faster than a full matrix it may learn (Ros and Hansen, 2008).
    pub fn haste(&self) -> f64 {
        match self.covariance.len() {
            ..=MOST_CORRELATED => 1.0,
            size => (size as f64 + 2.0) / 3.0,
        }
    }

    pub fn deviation(&self, index: usize) -> f64 {
        self.covariance[index].last().map_or(0.0, |own| own.sqrt())
    }

    pub fn apply(&self, noise: &[f64]) -> impl Iterator<Item = f64> {
        let rows = self.factor.iter().enumerate();
        rows.map(|(index, row)| dot(row, beside(noise, index, row)))
    }

    pub fn evaporate(&mut self, kept: f64) {
        (self.covariance.iter_mut().flatten()).for_each(|entry| *entry *= kept);
    }

    /// Stretches it along a step, or with a negative weight shrinks it.
    pub fn deposit(&mut self, step: &[f64], weight: f64) {
        for (index, row) in self.covariance.iter_mut().enumerate() {
            let (others, own) = (beside(step, index, row), weight * step[index]);
            (row.iter_mut().zip(others)).for_each(|(entry, other)| *entry += own * other);
        }
    }

    /// Brings the factor up to date, by Cholesky's method. False if the shape has collapsed.
    pub fn refactor(&mut self) -> bool {
        for (index, wanted) in self.covariance.iter().enumerate() {
            let (above, rest) = self.factor.split_at_mut(index);
            let (row, last) = (&mut rest[0], wanted.len() - 1);
            for (column, earlier) in above[..last].iter().enumerate() {
                row[column] = (wanted[column] - dot(&row[..column], earlier)) / earlier[column];
            }
            let left = wanted[last] - dot(&row[..last], row);
            if !(left > 1e-15 * wanted[last] && left.is_normal()) {
                return false;
            }
            row[last] = left.sqrt();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_reproduces_the_covariance() {
        let mut shape = Shape::round(2);
        shape.deposit(&[1.0, 2.0], 3.0);
        assert!(shape.refactor());
        assert_eq!(shape.factor, [vec![2.0], vec![3.0, 2.0]]);
        assert_eq!(shape.apply(&[1.0, -1.0]).collect::<Vec<_>>(), [2.0, 1.0]);
        shape.deposit(&[1.0, 0.0], -4.0);
        assert!(!shape.refactor());
    }
}
