//! Facilities whose locations are settled beforehand.

use super::Qap;
use crate::problem::{Error, Violations, inverse};

impl Qap {
    /// Requires each of these facilities at its location, as well as those that are fixed already.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// use paco::problem::{Problem, Qap};
    ///
    /// let qap = Qap::new("", 2, vec![0, 1, 2, 0], vec![0, 3, 4, 0])?.with_fixed(&[(0, 1)])?;
    /// assert!(qap.clone().with_fixed(&[(1, 1)]).is_err());
    /// assert_eq!(Problem::Qap(qap).violations(&[0, 1])?.misplaced, [(0, 1)]);
    /// # Ok::<(), paco::problem::Error>(())
    /// ```
    pub fn with_fixed(self, pairs: &[(u32, u32)]) -> Result<Self, Error> {
        let mut fixed = [&self.fixed, pairs].concat();
        fixed.sort_unstable();
        fixed.dedup();
        let called = |side: usize, item: u32| match &self.names[side] {
            Some(names) => format!("`{}`", names[item as usize].escape_debug()),
            None => (item + 1).to_string(),
        };
        let mut partners = [vec![None; self.facilities], vec![None; self.size]];
        for &(facility, location) in &fixed {
            let pair = [facility, location];
            for (item, size) in pair.into_iter().zip([self.facilities, self.size]) {
                if item as usize >= size {
                    return Err(Error::OutOfRange { item, size });
                }
            }
            if let Some(other) = partners[0][facility as usize].replace(location) {
                return Err(Error::FixedTwice {
                    facility: called(0, facility),
                    locations: [called(1, other), called(1, location)],
                });
            }
            if let Some(other) = partners[1][location as usize].replace(facility) {
                return Err(Error::FixedTogether {
                    facilities: [called(0, other), called(0, facility)],
                    location: called(1, location),
                });
            }
        }
        let fixed = fixed.into();
        Ok(Self { fixed, ..self })
    }

    /// The same for pairs of a facility and a location, each by its name or its number from 1.
    pub fn with_fixed_by_name(self, pairs: &[[impl AsRef<str>; 2]]) -> Result<Self, Error> {
        let mut fixed = Vec::new();
        for [facility, location] in pairs {
            fixed.push((
                self.facility(facility.as_ref())?,
                self.location(location.as_ref())?,
            ));
        }
        self.with_fixed(&fixed)
    }

    /// The fixed facilities in their order, each with its location.
    pub fn fixed(&self) -> &[(u32, u32)] {
        &self.fixed
    }

    /// Whether a facility's location is fixed.
    pub fn is_fixed(&self, facility: usize) -> bool {
        (self
            .fixed
            .binary_search_by_key(&facility, |pair| pair.0 as usize))
        .is_ok()
    }

    /// The whole solution with these locations for the first facilities. The others take the free
    /// ones in their order.
    pub fn completed(&self, locations: &[u32]) -> Result<Vec<u32>, Error> {
        let mut is_taken = vec![false; self.size];
        for &item in locations {
            let size = self.size;
            let taken = is_taken.get_mut(item as usize);
            if std::mem::replace(taken.ok_or(Error::OutOfRange { item, size })?, true) {
                return Err(Error::Repeated { item });
            }
        }
        let free = (0..self.size as u32).filter(|&location| !is_taken[location as usize]);
        Ok(locations.iter().copied().chain(free).collect())
    }

    /// Swaps each fixed facility with the one that stands at its location.
    pub(crate) fn move_fixed_home(&self, solution: &mut [u32]) {
        if self.fixed.is_empty() {
            return;
        }
        let mut occupants = inverse(solution);
        for &(facility, location) in self.fixed() {
            let (other, left) = (occupants[location as usize], solution[facility as usize]);
            solution.swap(facility as usize, other as usize);
            occupants.swap(location as usize, left as usize);
        }
    }

    pub(crate) fn unchecked_violations(&self, solution: &[u32]) -> Violations {
        let is_away = |&(facility, location): &(u32, u32)| solution[facility as usize] != location;
        Violations {
            misplaced: self.fixed.iter().copied().filter(is_away).collect(),
            ..Violations::default()
        }
    }
}
