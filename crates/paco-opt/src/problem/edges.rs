//! Constraints on a tour's edges: those it must use and those it must not.

use super::Error;

/// The constraints that a tour or an assignment breaks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Violations {
    /// Forbidden edges that the tour uses, in its order.
    pub forbidden_used: Vec<(u32, u32)>,
    /// Fixed edges that the tour lacks.
    pub fixed_missing: Vec<(u32, u32)>,
    /// The city at which a path must start, if it does not.
    pub start_missed: Option<u32>,
    /// The city at which a path must end, if it does not.
    pub end_missed: Option<u32>,
    /// Fixed facilities that are elsewhere, each with the location that it must have.
    pub misplaced: Vec<(u32, u32)>,
}

impl Violations {
    /// How many constraints are broken.
    pub fn count(&self) -> usize {
        let ends = self.start_missed.iter().chain(&self.end_missed);
        self.forbidden_used.len() + self.fixed_missing.len() + ends.count() + self.misplaced.len()
    }

    /// Whether the solution is feasible.
    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }
}

/// Forbidden edges, in memory that grows with the edges that were named.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Forbidden {
    /// Each city's sorted ends. May have no rows if no edge was named.
    rows: Vec<Vec<u32>>,
    /// Whether the rows hold the allowed edges instead, as suits a sparse graph.
    pub lists_allowed: bool,
}

impl Forbidden {
    pub fn all_but(size: usize, allowed: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut forbidden = Self {
            rows: vec![Vec::new(); size],
            lists_allowed: true,
        };
        forbidden.list(size, allowed);
        forbidden
    }

    pub fn add(&mut self, size: usize, edges: impl Iterator<Item = (u32, u32)>) {
        if !self.lists_allowed {
            return self.list(size, edges);
        }
        for (from, to) in edges {
            self.rows[from as usize].retain(|&end| end != to);
        }
    }

    fn list(&mut self, size: usize, edges: impl Iterator<Item = (u32, u32)>) {
        for (from, to) in edges {
            self.rows.resize(size, Vec::new());
            self.rows[from as usize].push(to);
        }
        for row in &mut self.rows {
            row.sort_unstable();
            row.dedup();
        }
    }

    #[inline]
    pub fn contains(&self, from: usize, to: usize) -> bool {
        let listed = |row: &Vec<u32>| row.binary_search(&(to as u32)).is_ok();
        from != to && self.rows.get(from).is_some_and(listed) != self.lists_allowed
    }

    pub fn listed(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.rows)
            .flat_map(|(from, row)| row.iter().map(move |&to| (from, to)))
    }

    pub fn any(&self) -> bool {
        let unconstrained = if self.lists_allowed {
            self.rows.len() - 1
        } else {
            0
        };
        self.rows.iter().any(|row| row.len() != unconstrained)
    }
}

pub(super) fn check_ends(size: usize, edges: &[(u32, u32)]) -> Result<(), Error> {
    for &(from, to) in edges {
        if from.max(to) as usize >= size {
            return Err(Error::OutOfRange {
                item: from.max(to),
                size,
            });
        }
        if from == to {
            return Err(Error::Loop { city: from });
        }
    }
    Ok(())
}

/// Checks that distinct edges form disjoint paths or one whole tour.
pub(super) fn check_fixed(size: usize, edges: &[(u32, u32)], symmetric: bool) -> Result<(), Error> {
    let (mut leaving, mut entering) = (vec![0; size], vec![0; size]);
    // For a city at one end of a path, the other end.
    let mut far_end: Vec<usize> = (0..size).collect();
    for (count, &(from, to)) in (1..).zip(edges) {
        let (from, to) = (from as usize, to as usize);
        leaving[from] += 1;
        entering[to] += 1;
        for city in [from, to] {
            let (out, into): (u8, u8) = (leaving[city], entering[city]);
            if out + into > 2 || (!symmetric && out.max(into) > 1) {
                return Err(Error::FixedBranch { city: city as u32 });
            }
        }
        let (first, last) = (far_end[from], far_end[to]);
        if first == to && count < size {
            return Err(Error::FixedCycle { city: to as u32 });
        }
        (far_end[first], far_end[last]) = (last, first);
    }
    Ok(())
}
