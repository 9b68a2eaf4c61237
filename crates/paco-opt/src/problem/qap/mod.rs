//! The quadratic assignment problem, in QAPLIB's form.

mod decimals;
mod fixed;
mod stored;

use std::sync::Arc;

use super::{Error, check_costs, check_permutation, matrix};
use decimals::Decimals;
use stored::StoredQap;

/// A quadratic assignment instance. Cheap to clone.
///
/// A solution `p` puts facility `i` at location `p[i]`, and costs the sum of
/// `a(i, j) * b(p[i], p[j])`. Entries may be negative, and diagonals count.
///
/// With fewer facilities than locations, dummy facilities without flows follow the real ones and
/// take the locations that stay empty. So a solution is always a permutation of the locations.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredQap", into = "StoredQap")]
pub struct Qap {
    name: Arc<str>,
    size: usize,
    a: Arc<[i64]>,
    b: Arc<[i64]>,
    symmetric: [bool; 2],
    facilities: usize,
    /// Facilities with the locations that they must have, sorted.
    fixed: Arc<[(u32, u32)]>,
    /// Those of the facilities, and those of the locations.
    names: [Option<Arc<[String]>>; 2],
    decimals: Option<Arc<Decimals>>,
}

impl Qap {
    /// An instance from its two full matrices, row by row.
    pub fn new(name: &str, size: usize, a: Vec<i64>, b: Vec<i64>) -> Result<Self, Error> {
        Self::rectangular(name, size, size, a, b)
    }

    /// An instance from a full matrix between its facilities and one between its locations, of
    /// which there may be more.
    pub fn rectangular(
        name: &str,
        facilities: usize,
        locations: usize,
        a: Vec<i64>,
        b: Vec<i64>,
    ) -> Result<Self, Error> {
        check_shapes([facilities, locations], [&a, &b])?;
        let (size, a) = (locations, padded(a, facilities, locations));
        let total = a.iter().map(|entry| u128::from(entry.unsigned_abs())).sum();
        check_costs(matrix::largest_magnitude(&a), 1)?;
        check_costs(matrix::largest_magnitude(&b), total)?;
        Ok(Self {
            name: name.into(),
            size,
            symmetric: [&a, &b].map(|entries| matrix::is_symmetric(size, entries)),
            a: a.into(),
            b: b.into(),
            facilities,
            fixed: Arc::default(),
            names: [None, None],
            decimals: None,
        })
    }

    /// Gives each facility a name, or each location, or both.
    pub fn with_names(
        self,
        facilities: Option<Vec<String>>,
        locations: Option<Vec<String>>,
    ) -> Result<Self, Error> {
        let checked = |names: Option<Vec<String>>, size, items| match names {
            Some(names) if names.len() != size => Err(Error::AssignmentNames {
                found: names.len(),
                size,
                items,
            }),
            names => Ok(names.map(Arc::from)),
        };
        let names = [
            checked(facilities, self.facilities, "facilities")?,
            checked(locations, self.size, "locations")?,
        ];
        Ok(Self { names, ..self })
    }

    /// The facilities' names, if they have any.
    pub fn facility_names(&self) -> Option<&[String]> {
        self.names[0].as_deref()
    }

    /// The locations' names, if they have any.
    pub fn location_names(&self) -> Option<&[String]> {
        self.names[1].as_deref()
    }

    /// The facility with this name, or else with this number from 1.
    pub fn facility(&self, name: &str) -> Result<u32, Error> {
        find(name, self.facility_names(), self.facilities, "facility")
    }

    /// The location with this name, or else with this number from 1.
    pub fn location(&self, name: &str) -> Result<u32, Error> {
        find(name, self.location_names(), self.size, "location")
    }

    /// The instance's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of locations, and of facilities with the dummies; at least 1.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of facilities without the dummies; at least 1.
    pub fn facilities(&self) -> usize {
        self.facilities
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
    /// overflow. For an instance with decimals, see [`Qap::user_cost`].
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
        let real = assignment.iter().take(self.facilities);
        real.enumerate().map(row_cost).sum()
    }
}

fn check_shapes<T>([facilities, locations]: [usize; 2], [a, b]: [&[T]; 2]) -> Result<(), Error> {
    matrix::check_square(facilities, a)?;
    matrix::check_square(locations, b)?;
    match facilities <= locations {
        true => Ok(()),
        false => Err(Error::TooFewLocations {
            facilities,
            locations,
        }),
    }
}

/// A square matrix of `size` rows, with zeros up to `larger` rows and columns.
fn padded(entries: Vec<i64>, size: usize, larger: usize) -> Vec<i64> {
    if size == larger {
        return entries;
    }
    let mut padded = vec![0; larger * larger];
    for (row, entries) in padded.chunks_mut(larger).zip(entries.chunks(size)) {
        row[..size].copy_from_slice(entries);
    }
    padded
}

fn find(
    name: &str,
    names: Option<&[String]>,
    count: usize,
    item: &'static str,
) -> Result<u32, Error> {
    let found = super::names::candidates(name, names, count);
    let name = name.into();
    match found[..] {
        [found] => Ok(found),
        [] => Err(Error::UnknownItem {
            item,
            name,
            count,
            names: names.unwrap_or_default().into(),
        }),
        _ => Err(Error::SharedItemName { item, name }),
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
