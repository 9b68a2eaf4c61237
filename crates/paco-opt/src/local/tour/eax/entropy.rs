//! How many members have each edge, and the edge entropy that measures their diversity.

use smallvec::SmallVec;

use super::{Change, Parent};

/// The edge frequencies of a population, in memory that grows with the edges in use.
pub(crate) struct Frequencies {
    /// For each city, the far ends of its edges with their counts.
    rows: Vec<SmallVec<[(u32, u32); 4]>>,
    is_symmetric: bool,
    /// What an edge adds to the entropy, by its count.
    terms: Vec<f64>,
}

impl Frequencies {
    pub fn new(members: &[Parent], is_symmetric: bool) -> Self {
        let term = |count| match count as f64 / members.len() as f64 {
            0.0 => 0.0,
            share => -share * libm::log(share),
        };
        let mut frequencies = Self {
            rows: vec![SmallVec::new(); members[0].order.len()],
            is_symmetric,
            terms: (0..=members.len() + 1).map(term).collect(),
        };
        for edge in members.iter().flat_map(Parent::edges) {
            frequencies.add(edge, 1);
        }
        frequencies
    }

    fn key(&self, [from, to]: [u32; 2]) -> (usize, u32) {
        match self.is_symmetric {
            true => (from.min(to) as usize, from.max(to)),
            false => (from as usize, to),
        }
    }

    fn count(&self, edge: [u32; 2]) -> usize {
        let (row, end) = self.key(edge);
        let entry = self.rows[row].iter().find(|entry| entry.0 == end);
        entry.map_or(0, |entry| entry.1 as usize)
    }

    fn add(&mut self, edge: [u32; 2], amount: i32) {
        let (row, end) = self.key(edge);
        let row = &mut self.rows[row];
        match row.iter().position(|entry| entry.0 == end) {
            Some(slot) => match row[slot].1.wrapping_add_signed(amount) {
                0 => drop(row.swap_remove(slot)),
                count => row[slot].1 = count,
            },
            None => row.push((end, 1)),
        }
    }

    /// Hears that a member has changed.
    pub fn apply(&mut self, change: &Change) {
        change.removed.iter().for_each(|&edge| self.add(edge, -1));
        change.added.iter().for_each(|&edge| self.add(edge, 1));
    }

    /// The entropy that the population would lose by a change to a member.
    pub(super) fn loss(&self, change: &Change) -> f64 {
        let loss = |edges: &[[u32; 2]], step: isize| -> f64 {
            let counts = edges.iter().map(|&edge| self.count(edge));
            counts
                .map(|count| self.terms[count] - self.terms[count.wrapping_add_signed(step)])
                .sum()
        };
        loss(&change.removed, -1) + loss(&change.added, 1)
    }
}
