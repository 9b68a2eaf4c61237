//! A positive definite matrix with its Cholesky factor: the covariance of CMA-ES, or the Hessian of
//! SQP.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Factored {
    /// Row `i` holds the columns up to `i`; without correlations, only column `i`.
    #[serde(rename = "covariance")]
    matrix: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The entries of a vector that go with a row.
fn beside<'a>(vector: &'a [f64], index: usize, row: &[f64]) -> &'a [f64] {
    &vector[index + 1 - row.len()..=index]
}

impl Factored {
    pub fn identity(size: usize, is_diagonal: bool) -> Self {
        let row = |index: usize| {
            let mut row = vec![0.0; if is_diagonal { 0 } else { index }];
            row.push(1.0);
            row
        };
        let matrix: Vec<_> = (0..size).map(row).collect();
        Self {
            factor: matrix.clone(),
            matrix,
        }
    }

    /// Whether its rows are those of this many variables.
    pub fn fits(&self, size: usize, is_diagonal: bool) -> bool {
        let identity = Self::identity(size, is_diagonal).factor;
        let is_like =
            |rows: &[Vec<f64>]| rows.iter().map(Vec::len).eq(identity.iter().map(Vec::len));
        is_like(&self.matrix) && is_like(&self.factor)
    }

    pub fn deviation(&self, index: usize) -> f64 {
        self.matrix[index].last().map_or(0.0, |own| own.sqrt())
    }

    pub fn apply(&self, noise: &[f64]) -> impl Iterator<Item = f64> {
        let rows = self.factor.iter().enumerate();
        rows.map(|(index, row)| dot(row, beside(noise, index, row)))
    }

    /// The factor's transpose times a vector.
    pub fn apply_transposed(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for (row, own) in self.factor.iter().zip(vector) {
            (product.iter_mut().zip(row)).for_each(|(sum, entry)| *sum += entry * own);
        }
        product
    }

    /// Divides a vector by the factor, by forward substitution. The matrix is not diagonal.
    pub fn solve(&self, vector: &mut [f64]) {
        for (index, row) in self.factor.iter().enumerate() {
            vector[index] = (vector[index] - dot(&row[..index], vector)) / row[index];
        }
    }

    /// Divides a vector by the factor's transpose, by back substitution.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for (index, row) in self.factor.iter().enumerate().rev() {
            vector[index] /= row[index];
            let own = vector[index];
            (vector[..index].iter_mut().zip(row)).for_each(|(left, entry)| *left -= entry * own);
        }
    }

    pub fn decay(&mut self, kept: f64) {
        (self.matrix.iter_mut().flatten()).for_each(|entry| *entry *= kept);
    }

    /// Adds `weight` times the outer product of a step with itself.
    pub fn add_outer_product(&mut self, step: &[f64], weight: f64) {
        for (index, row) in self.matrix.iter_mut().enumerate() {
            let (others, own) = (beside(step, index, row), weight * step[index]);
            (row.iter_mut().zip(others)).for_each(|(entry, other)| *entry += own * other);
        }
    }

    /// Brings the factor up to date, by Cholesky's method. False if the matrix has collapsed.
    pub fn refactor(&mut self) -> bool {
        for (index, wanted) in self.matrix.iter().enumerate() {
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
        let mut matrix = Factored::identity(2, false);
        matrix.add_outer_product(&[1.0, 2.0], 3.0);
        assert!(matrix.refactor());
        assert_eq!(matrix.factor, [vec![2.0], vec![3.0, 2.0]]);
        assert_eq!(matrix.apply(&[1.0, -1.0]).collect::<Vec<_>>(), [2.0, 1.0]);
        assert_eq!(matrix.apply_transposed(&[1.0, -1.0]), [-1.0, -2.0]);
        let (mut forward, mut back) = ([2.0, 1.0], [-1.0, -2.0]);
        matrix.solve(&mut forward);
        matrix.solve_transposed(&mut back);
        assert_eq!([forward, back], [[1.0, -1.0]; 2]);
        matrix.add_outer_product(&[1.0, 0.0], -4.0);
        assert!(!matrix.refactor());
    }
}
