//! The covariance matrix of CMA-ES, with its Cholesky factor. For many variables it is diagonal, as
//! in sep-CMA-ES .

use serde::{Deserialize, Serialize};

/// Above this many variables, only their variances are learnt: the rest would take too many points.
const MOST_CORRELATED: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Covariance {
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

impl Covariance {
    pub fn identity(size: usize) -> Self {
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
        let identity = Self::identity(size).factor;
        let is_like =
            |rows: &[Vec<f64>]| rows.iter().map(Vec::len).eq(identity.iter().map(Vec::len));
        is_like(&self.covariance) && is_like(&self.factor)
    }

    /// How much faster than a full matrix it may learn.
    pub fn learning_rate_scale(&self) -> f64 {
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

    pub fn decay(&mut self, kept: f64) {
        (self.covariance.iter_mut().flatten()).for_each(|entry| *entry *= kept);
    }

    /// Adds `weight` times the outer product of a step with itself.
    pub fn add_outer_product(&mut self, step: &[f64], weight: f64) {
        for (index, row) in self.covariance.iter_mut().enumerate() {
            let (others, own) = (beside(step, index, row), weight * step[index]);
            (row.iter_mut().zip(others)).for_each(|(entry, other)| *entry += own * other);
        }
    }

    /// Brings the factor up to date, by Cholesky's method. False if the matrix has collapsed.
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
        let mut matrix = Covariance::identity(2);
        matrix.add_outer_product(&[1.0, 2.0], 3.0);
        assert!(matrix.refactor());
        assert_eq!(matrix.factor, [vec![2.0], vec![3.0, 2.0]]);
        assert_eq!(matrix.apply(&[1.0, -1.0]).collect::<Vec<_>>(), [2.0, 1.0]);
        matrix.add_outer_product(&[1.0, 0.0], -4.0);
        assert!(!matrix.refactor());
    }
}
