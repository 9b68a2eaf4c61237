//! The nearest point of a polyhedron, by the dual active-set method of Goldfarb and Idnani (1983).
//!
//! It starts at the given point, and adds one violated constraint after another. So a constraint
//! that is never violated costs only its test.

use super::{add_scaled, norm};
use crate::search::function::factored::dot;

/// A normal counts as a combination of the active ones if no greater share of it is left.
const DEPENDENT: f64 = 1e-10;

/// A linear constraint that a point violates.
pub(super) struct Cut {
    /// The caller's name for it.
    pub index: usize,
    pub normal: Vec<f64>,
    /// How far the product of the normal and the point is too large.
    pub excess: f64,
}

/// The active constraints, with the QR factorisation of their normals.
#[derive(Default)]
pub(super) struct ActiveSet {
    pub indices: Vec<usize>,
    pub multipliers: Vec<f64>,
    /// The columns of Q.
    basis: Vec<Vec<f64>>,
    /// The columns of R, down to the diagonal.
    triangle: Vec<Vec<f64>>,
}

impl ActiveSet {
    /// Moves the point to the nearest one that also meets this constraint. `None` if there is none.
    pub fn add(&mut self, point: &mut [f64], cut: Cut) -> Option<()> {
        let (mut excess, mut multiplier) = (cut.excess, 0.0);
        loop {
            let (mut column, mut rest) = self.split(&cut.normal);
            let length = norm(&rest);
            let full = (length > DEPENDENT * norm(&cut.normal)).then(|| excess / length / length);
            let shares = self.back_substituted(column.clone());
            let ratios = (shares.iter().zip(&self.multipliers).enumerate())
                .filter(|(_, (share, _))| **share > 0.0)
                .map(|(place, (share, own))| (own / share, Some(place)));
            let (step, leaver) = (full.map(|step| (step, None)).into_iter())
                .chain(ratios)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|(step, _)| step.is_finite())?;
            if full.is_some() {
                add_scaled(point, -step, &rest);
                excess -= step * length * length;
            }
            for (own, share) in self.multipliers.iter_mut().zip(&shares) {
                *own = (*own - step * share).max(0.0);
            }
            multiplier += step;
            match leaver {
                Some(place) => self.remove(place),
                None => {
                    rest.iter_mut().for_each(|entry| *entry /= length);
                    column.push(length);
                    self.basis.push(rest);
                    self.triangle.push(column);
                    self.indices.push(cut.index);
                    self.multipliers.push(multiplier);
                    return Some(());
                }
            }
        }
    }

    /// A vector's coordinates in the basis, and the rest of it. Gram-Schmidt runs twice, so that
    /// a small rest is still orthogonal.
    fn split(&self, vector: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (mut column, mut rest) = (vec![0.0; self.basis.len()], vector.to_vec());
        for _ in 0..2 {
            for (coordinate, axis) in column.iter_mut().zip(&self.basis) {
                let along = dot(axis, &rest);
                add_scaled(&mut rest, -along, axis);
                *coordinate += along;
            }
        }
        (column, rest)
    }

    fn back_substituted(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for (index, column) in self.triangle.iter().enumerate().rev() {
            vector[index] /= column[index];
            let own = vector[index];
            add_scaled(&mut vector[..index], -own, column);
        }
        vector
    }

    /// Givens rotations make R triangular again.
    fn remove(&mut self, place: usize) {
        self.indices.remove(place);
        self.multipliers.remove(place);
        self.triangle.remove(place);
        for index in place..self.triangle.len() {
            let (upper, lower) = (self.triangle[index][index], self.triangle[index][index + 1]);
            let length = libm::hypot(upper, lower);
            let (cos, sin) = (upper / length, lower / length);
            let rotated = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
            for column in &mut self.triangle[index..] {
                (column[index], column[index + 1]) = rotated(column[index], column[index + 1]);
            }
            self.triangle[index].pop();
            let (first, second) = self.basis[index..].split_at_mut(1);
            for (a, b) in first[0].iter_mut().zip(&mut second[0]) {
                (*a, *b) = rotated(*a, *b);
            }
        }
        self.basis.pop();
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Random;

    /// The nearest point to `start` with `rows[i] · x <= limits[i]`.
    fn nearest(start: &[f64], rows: &[Vec<f64>], limits: &[f64]) -> Option<(Vec<f64>, ActiveSet)> {
        let (mut point, mut active) = (start.to_vec(), ActiveSet::default());
        loop {
            let cut = |index: usize| Cut {
                index,
                normal: rows[index].clone(),
                excess: dot(&rows[index], &point) - limits[index],
            };
            match (0..rows.len()).map(cut).find(|cut| cut.excess > 1e-10) {
                Some(cut) => active.add(&mut point, cut)?,
                None => return Some((point, active)),
            }
        }
    }

    #[test]
    fn the_result_meets_the_conditions_of_karush_kuhn_and_tucker() {
        let random = &mut Random::seed_from_u64(1);
        for size in (1..8).cycle().take(300) {
            let mut vector = |reach: f64| -> Vec<f64> {
                (0..size)
                    .map(|_| random.random_range(-reach..reach))
                    .collect()
            };
            let (start, mut rows) = (vector(9.0), Vec::from_iter((0..12).map(|_| vector(1.0))));
            rows.push(rows[0].iter().map(|entry| 3.0 * entry).collect());
            let (mut point, active) = nearest(&start, &rows, &[1.0; 13]).unwrap();
            let binding = Vec::from_iter(active.indices.iter().zip(&active.multipliers));
            for &(&index, &multiplier) in &binding {
                assert!(multiplier >= 0.0 && (dot(&rows[index], &point) - 1.0).abs() < 1e-9);
            }
            for (&index, &multiplier) in binding {
                add_scaled(&mut point, multiplier, &rows[index]);
            }
            add_scaled(&mut point, -1.0, &start);
            assert!(norm(&point) < 1e-9);
        }
    }

    #[test]
    fn an_empty_polyhedron_has_no_nearest_point() {
        let rows = [vec![1.0, 1.0], vec![-1.0, 0.0], vec![0.0, -1.0]];
        assert!(nearest(&[5.0, 5.0], &rows, &[-1.0, 0.0, 0.0]).is_none());
    }
}
