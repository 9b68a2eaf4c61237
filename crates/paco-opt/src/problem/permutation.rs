//! A list that is known to be a permutation.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::Error;

/// A tour or an assignment: each of `0..len` once. It can be read as a slice.
///
/// ```
/// # use paco_opt as paco;
/// use paco::problem::Permutation;
///
/// assert_eq!(Permutation::try_from(vec![2, 0, 1])?.one_based(), [3, 1, 2]);
/// assert!(Permutation::try_from(vec![0, 0, 1]).is_err());
/// # Ok::<(), paco::problem::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub struct Permutation(Vec<u32>);

impl Permutation {
    /// The items in the numbering of files and messages.
    pub fn one_based(&self) -> Vec<u32> {
        self.iter().map(|item| item + 1).collect()
    }
}

impl TryFrom<Vec<u32>> for Permutation {
    type Error = Error;

    fn try_from(items: Vec<u32>) -> Result<Self, Error> {
        check_permutation(&items, items.len()).map(|()| Self(items))
    }
}

impl Deref for Permutation {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

/// Checks that `solution` holds each of `0..size` once.
pub fn check_permutation(solution: &[u32], size: usize) -> Result<(), Error> {
    if solution.len() != size {
        let found = solution.len();
        return Err(Error::SolutionLength { found, size });
    }
    let mut seen = vec![false; size];
    for &item in solution {
        match seen.get_mut(item as usize) {
            None => return Err(Error::OutOfRange { item, size }),
            Some(true) => return Err(Error::Repeated { item }),
            Some(seen) => *seen = true,
        }
    }
    Ok(())
}

/// The inverse of a permutation: where each item stands in it.
///
/// # Panics
/// If an item is not below the length.
pub fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; permutation.len()];
    for (position, &item) in (0..).zip(permutation) {
        positions[item as usize] = position;
    }
    positions
}
