//! The pheromone that a few tours lay, held only for the edges that they use.

use crate::problem::Tsp;

/// For each city of a tour, the next one and, if edges have no direction, the one before.
pub(super) struct Sides(Vec<[u32; 2]>);

impl Sides {
    /// Where a city has no such neighbour, it gets the number of cities.
    pub fn of(frame: &Tsp, tour: &[u32]) -> Self {
        let mut sides = vec![[tour.len() as u32; 2]; tour.len()];
        frame
            .edges(tour)
            .for_each(|(from, to)| sides[from as usize][0] = to);
        if frame.is_symmetric() {
            frame
                .edges(tour)
                .for_each(|(from, to)| sides[to as usize][1] = from);
        }
        Self(sides)
    }

    /// How many edges of another tour this one lacks.
    pub fn lacking(&self, frame: &Tsp, other: &[u32]) -> usize {
        let lacks = |(from, to): (u32, u32)| {
            let [next, before] = self.0[from as usize];
            usize::from((next != to) & (before != to))
        };
        frame.edges(other).map(lacks).sum()
    }
}

/// The edges with more than the initial pheromone, and their levels in units of that.
pub(super) struct Trail {
    /// Where each city's edges begin, and where the last one's end.
    starts: Vec<usize>,
    edges: Vec<(u32, f32)>,
}

impl Trail {
    /// The pheromone after each tour has added its amount.
    pub fn of<'a>(frame: &Tsp, tours: impl Iterator<Item = (&'a [u32], f32)>) -> Self {
        let tours: Vec<_> = tours.map(|at| (Sides::of(frame, at.0), at.1)).collect();
        let size = frame.size();
        let (mut starts, mut edges) = (vec![0], Vec::new());
        // One city's levels, with 0 for an edge that is not yet among its `ends`.
        let (mut levels, mut ends) = (vec![0.0_f32; size + 1], vec![0; size + 2]);
        for city in 0..size {
            let mut count = 0;
            for (sides, amount) in &tours {
                for end in sides.0[city] {
                    let level = &mut levels[end as usize];
                    ends[count] = end;
                    count += usize::from(*level == 0.0);
                    *level = level.max(1.0) + amount;
                }
            }
            let taken = |&end: &u32| (end, std::mem::take(&mut levels[end as usize]));
            let row = ends[..count].iter().map(taken);
            edges.extend(row.filter(|&(end, _)| end as usize != size));
            starts.push(edges.len());
        }
        Self { starts, edges }
    }

    /// The ends and levels of a city's edges.
    #[inline]
    pub fn row(&self, city: usize) -> &[(u32, f32)] {
        &self.edges[self.starts[city]..self.starts[city + 1]]
    }

    /// The same edges, with each level changed.
    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        (self.edges.iter_mut()).for_each(|(_, level)| *level = change(*level));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tours_add_up_on_the_edges_that_the_frame_has() {
        let closed = Tsp::from_matrix("", 4, vec![0; 16]).unwrap();
        let (a, b) = ([0, 1, 2, 3], [0, 2, 1, 3]);
        let rows = |frame: &Tsp| {
            let trail = Trail::of(frame, [(&a[..], 2.0), (&b[..], 0.5)].into_iter());
            [0, 3].map(|city| trail.row(city).to_vec())
        };
        assert_eq!(rows(&closed)[0], [(1, 3.0), (3, 3.5), (2, 1.5)]);
        assert_eq!(Sides::of(&closed, &a).lacking(&closed, &b), 2);
        let path = closed.directed().unwrap().open().unwrap();
        assert_eq!(rows(&path), [vec![(1, 3.0), (2, 1.5)], vec![]]);
        assert_eq!(Sides::of(&path, &a).lacking(&path, &b), 3);
    }
}
