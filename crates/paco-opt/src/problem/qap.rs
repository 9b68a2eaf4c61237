//! The quadratic assignment problem, in QAPLIB's form.

use std::sync::Arc;

use super::{Error, check_costs, check_permutation, matrix};

/// A quadratic assignment instance. Cheap to clone.
///
/// A solution `p` puts facility `i` at location `p[i]`, and costs the sum of
/// `a(i, j) * b(p[i], p[j])`. Entries may be negative, and diagonals count.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredQap", into = "StoredQap")]
pub struct Qap {
    name: Arc<str>,
    size: usize,
    a: Arc<[i64]>,
    b: Arc<[i64]>,
    symmetric: [bool; 2],
}

impl Qap {
    /// An instance from its two full matrices, row by row.
    pub fn new(name: &str, size: usize, a: Vec<i64>, b: Vec<i64>) -> Result<Self, Error> {
        matrix::check_square(size, &a)?;
        matrix::check_square(size, &b)?;
        let total = a.iter().map(|entry| u128::from(entry.unsigned_abs())).sum();
        check_costs(matrix::largest_magnitude(&a), 1)?;
        check_costs(matrix::largest_magnitude(&b), total)?;
        Ok(Self {
            name: name.into(),
            size,
            symmetric: [&a, &b].map(|entries| matrix::is_symmetric(size, entries)),
            a: a.into(),
            b: b.into(),
        })
    }

    /// The instance's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of facilities, and of locations; at least 1.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The first matrix, between facilities.
    ///
    /// # Panics
    /// If an index is not below the size.
    #[inline]
    pub fn a(&self, i: usize, j: usize) -> i64 {
        self.a_row(i)[j]
    }

    /// The second matrix, between locations.
    ///
    /// # Panics
    /// If an index is not below the size.
    #[inline]
    pub fn b(&self, i: usize, j: usize) -> i64 {
        self.b_row(i)[j]
    }

    /// A row of the first matrix.
    ///
    /// # Panics
    /// If an index is not below the size.
    #[inline]
    pub fn a_row(&self, i: usize) -> &[i64] {
        &self.a[i * self.size..][..self.size]
    }

    /// A row of the second matrix.
    ///
    /// # Panics
    /// If an index is not below the size.
    #[inline]
    pub fn b_row(&self, i: usize) -> &[i64] {
        &self.b[i * self.size..][..self.size]
    }

    /// Whether the first matrix is symmetric.
    pub fn is_a_symmetric(&self) -> bool {
        self.symmetric[0]
    }

    /// Whether the second matrix is symmetric.
    pub fn is_b_symmetric(&self) -> bool {
        self.symmetric[1]
    }

    /// Whether both matrices are symmetric.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric == [true; 2]
    }

    /// The cost of an assignment, or an error if it is no permutation of `0..size`. It cannot
    /// overflow.
    pub fn cost(&self, assignment: &[u32]) -> Result<i64, Error> {
        check_permutation(assignment, self.size()).map(|()| self.unchecked_cost(assignment))
    }

    /// [`Qap::cost`] of what is known to be an assignment.
    ///
    /// # Panics
    /// It may, if the solution is no permutation of this problem.
    pub fn unchecked_cost(&self, assignment: &[u32]) -> i64 {
        let row_cost = |(facility, &location): (usize, &u32)| -> i64 {
            let (a, b) = (self.a_row(facility), self.b_row(location as usize));
            let sum = |a: &[i64]| -> i64 {
                let terms = a.iter().zip(assignment);
                terms.map(|(a, &other)| a * b[other as usize]).sum()
            };
            match self.is_symmetric() {
                true => 2 * sum(&a[..facility]) + a[facility] * b[location as usize],
                false => sum(a),
            }
        };
        assignment.iter().enumerate().map(row_cost).sum()
    }
}

/// What is serialised of a [`Qap`].
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredQap {
    name: String,
    size: usize,
    a: Vec<i64>,
    b: Vec<i64>,
}

impl From<Qap> for StoredQap {
    fn from(
        Qap {
            name, size, a, b, ..
        }: Qap,
    ) -> Self {
        Self {
            name: name.to_string(),
            size,
            a: a.to_vec(),
            b: b.to_vec(),
        }
    }
}

impl TryFrom<StoredQap> for Qap {
    type Error = Error;

    fn try_from(StoredQap { name, size, a, b }: StoredQap) -> Result<Self, Error> {
        Self::new(&name, size, a, b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_permutation_and_its_inverse_differ() {
        let a = vec![0, 1, 2, 3, 0, 4, 5, 6, 0];
        let qap = Qap::new("", 3, a, vec![0, 7, 1, 2, 0, 9, 4, 3, 0]).unwrap();
        assert_eq!(
            (qap.cost(&[1, 2, 0]), qap.cost(&[2, 0, 1])),
            (Ok(79), Ok(98))
        );
        assert!(!qap.is_symmetric());
    }

    #[test]
    fn costs_are_exact_or_refused() {
        let cost = |a, b| Qap::new("", 1, vec![a], vec![b]).and_then(|qap| qap.cost(&[0]));
        assert_eq!(cost(1 << 30, -1 << 30), Ok(-1 << 60));
        assert_eq!(cost(1 << 31, 1 << 30), Err(Error::Overflow));
        assert_eq!(cost(i64::MIN, 0), Err(Error::Overflow));
    }
}
