//! Where a path starts and ends, and which city a closed tour is written from.

use super::Tsp;
use crate::problem::{Error, completed_tour, edges};

impl Tsp {
    /// Asks for a path that starts at `from` and ends at `to`. An end that is `None` is free.
    /// With one city for both, it is a closed tour that starts there.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// use paco::problem::Tsp;
    ///
    /// let line = Tsp::from_points("", &[[0.0, 0.0], [1.0, 0.0], [5.0, 0.0]])?;
    /// let path = line.with_ends(Some(1), None)?;
    /// assert!(path.violations(&[1, 0, 2])?.is_empty());
    /// assert_eq!(path.violations(&[0, 1, 2])?.start_missed, Some(1));
    /// # Ok::<(), paco::problem::Error>(())
    /// ```
    pub fn with_ends(mut self, from: Option<u32>, to: Option<u32>) -> Result<Self, Error> {
        let size = self.size;
        if let Some(item) = from.max(to).filter(|&city| city as usize >= size) {
            return Err(Error::OutOfRange { item, size });
        }
        self.open |= from != to || from.is_none();
        self.ends = [from, to];
        self.checked()
    }

    /// The cities at which an open path must start and end.
    pub fn ends(&self) -> [Option<u32>; 2] {
        self.ends.map(|end| end.filter(|_| self.open))
    }

    /// Whether it is a path with an end that is not free.
    pub fn has_ends(&self) -> bool {
        self.ends() != [None; 2]
    }

    /// Whether a tour must have fixed edges or ends, which [`completed_tour`] puts in.
    pub(crate) fn has_fixed_parts(&self) -> bool {
        !self.fixed.is_empty() || self.has_ends()
    }

    /// What [`Tsp::with_ends`] was given, for a closed tour too.
    pub(crate) fn given_ends(&self) -> [Option<u32>; 2] {
        self.ends
    }

    /// The fixed edges, and those that join a path's ends to an extra city, numbered last, that
    /// closes it.
    pub fn fixed_edges_with_gap(&self) -> impl Iterator<Item = (u32, u32)> {
        let ([from, to], gap) = (self.ends(), self.size as u32);
        let ends = [from.map(|from| (gap, from)), to.map(|to| (to, gap))];
        self.fixed.iter().copied().chain(ends.into_iter().flatten())
    }

    pub(super) fn check_path_ends(&self) -> Result<(), Error> {
        match self.ends() {
            [None, None] => Ok(()),
            [Some(city), to] if to == Some(city) && self.size > 1 => Err(Error::SameEnds { city }),
            _ if self.size == 1 => Ok(()),
            _ => {
                let all: Vec<_> = self.fixed_edges_with_gap().collect();
                edges::check_fixed(self.size + 1, &all, self.symmetric)
                    .map_err(|_| Error::FixedAgainstEnds)
            }
        }
    }

    /// Writes the same tour as it is reported: a closed one from its first city, and a symmetric
    /// path in the direction of its ends.
    pub(crate) fn orient(&self, tour: &mut [u32]) {
        let [from, to] = self.ends;
        if !self.open {
            let first = tour.iter().position(|&city| city == from.unwrap_or(0));
            tour.rotate_left(first.unwrap_or(0));
        } else if self.symmetric && (tour.last() == from.as_ref() || tour.first() == to.as_ref()) {
            tour.reverse();
        }
    }

    /// A tour to start from, turned or cut so that it has the path's ends.
    pub(crate) fn fitted_to_ends(&self, tour: &[u32]) -> Vec<u32> {
        let mut tour = tour.to_vec();
        if self.has_ends() {
            self.orient(&mut tour);
            tour = completed_tour(self, &tour);
        }
        tour
    }
}
