//! Each city's most promising edges, cheapest first.

use super::costs::Length;
use crate::local::{Near, Stop, go_on};
use crate::problem::Tsp;

pub(super) struct Neighbours<L> {
    starts: Vec<u32>,
    entries: Vec<(L, u32)>,
}

impl<L: Length> Neighbours<L> {
    /// The `count` cheapest edges of each city, and one more into each quadrant that has none.
    pub fn nearest(
        tsp: &Tsp,
        near: &Near,
        count: usize,
        length: impl Fn(u32, u32) -> L,
        stop: Stop,
    ) -> Option<Self> {
        let ends = |city| {
            go_on(city, stop)?;
            let edges = near.cheapest(city, count, |other| Some(length(city, other)));
            let nearest = edges.iter().map(|&(_, other)| other);
            Some(near.around(city, nearest.clone()).chain(nearest).collect())
        };
        let lists = Self::new(tsp, (0..tsp.size() as u32).map_while(ends), &length);
        (lists.starts.len() == tsp.size() + 2).then_some(lists)
    }

    /// The edges from each city to the given ends, and to the gap of an open path.
    pub fn new(
        tsp: &Tsp,
        ends: impl Iterator<Item = Vec<u32>>,
        length: impl Fn(u32, u32) -> L,
    ) -> Self {
        let (mut starts, mut entries) = (vec![0], Vec::new());
        let gap = tsp.is_open().then_some(tsp.size() as u32);
        for (city, ends) in (0..).zip(ends) {
            let first = entries.len();
            entries.extend(
                ends.into_iter()
                    .chain(gap)
                    .map(|end| (length(city, end), end)),
            );
            entries[first..].sort_unstable();
            starts.push(entries.len() as u32);
        }
        // The gap has no neighbours of its own.
        starts.push(entries.len() as u32);
        Self { starts, entries }
    }

    #[inline]
    pub fn of(&self, city: u32) -> &[(L, u32)] {
        &self.entries[self.starts[city as usize] as usize..self.starts[city as usize + 1] as usize]
    }
}
