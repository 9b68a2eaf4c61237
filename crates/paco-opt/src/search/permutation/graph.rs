//! The construction graph: what an ant may choose from, and what the heuristic says of each choice.

use std::hint::select_unpredictable;
use std::sync::{Arc, OnceLock};

use super::lanes::{BATCH, Lanes};
use super::visited::Visited;
use crate::local::{Near, Stop, go_on};
use crate::problem::{Problem, Tsp, fixed_paths};
use crate::vector::LANES;

/// Up to this size, a city that has run out of candidates gets a sorted list of all the others.
/// A k-d tree is slower, but needs no square of memory.
const MOST_SORTED: usize = 2500;

/// Candidates are looked at this many at a time.
pub(super) const BUNCH: usize = 4;

/// The candidates of each row: a city's nearest neighbours, or a facility's every location.
pub struct Graph {
    problem: Problem,
    size: usize,
    /// The candidates in a row.
    neighbours: usize,
    /// That, padded to whole vectors with the item `size`, which always counts as visited.
    width: usize,
    /// None is above `size`, which [`Rows::open`] relies on.
    ends: Vec<u32>,
    /// The nearest candidate's distance over each one's.
    closeness: Vec<f32>,
    pub(super) roads: Option<Roads>,
}

debug_fields!(Graph { size });

/// What only a tour's graph has.
pub(super) struct Roads {
    tsp: Tsp,
    near: Arc<Near>,
    sorted: Vec<OnceLock<Vec<u16>>>,
    /// Makes every distance positive.
    shift: f64,
    /// For each city, the rest of the path of fixed edges that starts there. Empty without any.
    pub onward: Vec<Vec<u32>>,
    /// Cities within such paths, which no ant may choose.
    pub inner: Vec<u32>,
    /// How many cities follow from others by fixed edges, and so take no decision.
    pub implied: usize,
}

impl Graph {
    /// A graph in which each city has up to `neighbours` candidates.
    pub fn new(problem: &Problem, neighbours: usize) -> Self {
        Self::until(problem, neighbours, &|| false)
    }

    /// The same. If it must stop, the remaining cities have no candidates.
    pub(super) fn until(problem: &Problem, neighbours: usize, stop: Stop) -> Self {
        let roads = match problem {
            Problem::Tsp(tsp) => Some(Roads::new(tsp, Arc::new(Near::new(tsp)))),
            Problem::Qap(_) => None,
        };
        Self::with_roads(problem, roads, neighbours, stop)
    }

    /// The same for a tour whose near cities are known. `None` if it must stop.
    pub(super) fn of_tour(
        tsp: &Tsp,
        near: Arc<Near>,
        neighbours: usize,
        stop: Stop,
    ) -> Option<Self> {
        let roads = Some(Roads::new(tsp, near));
        let graph = Self::with_roads(&tsp.clone().into(), roads, neighbours, stop);
        (!stop()).then_some(graph)
    }

    fn with_roads(problem: &Problem, roads: Option<Roads>, neighbours: usize, stop: Stop) -> Self {
        let size = problem.size();
        let neighbours = if roads.is_some() {
            neighbours.min(size - 1).max(1)
        } else {
            size
        };
        let width = neighbours.next_multiple_of(LANES);
        let (mut ends, mut closeness) = (vec![size as u32; size * width], vec![1.0; size * width]);
        let rows = ends.chunks_mut(width).zip(closeness.chunks_mut(width));
        for (row, (ends, closeness)) in (0..).zip(rows) {
            let Some(roads) = &roads else {
                ends.iter_mut()
                    .zip(0..size as u32)
                    .for_each(|(end, location)| *end = location);
                continue;
            };
            if go_on(row, stop).is_none() {
                break;
            }
            let edges = roads.cheapest(row, neighbours);
            for (slot, &(length, end)) in edges.iter().enumerate() {
                ends[slot] = end;
                closeness[slot] = (roads.positive(edges[0].0) / roads.positive(length)) as f32;
            }
        }
        Self {
            problem: problem.clone(),
            size,
            neighbours,
            width,
            ends,
            closeness,
            roads,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The most candidates in a row.
    pub fn neighbours(&self) -> usize {
        self.neighbours
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// Whether an edge and its reverse are one component.
    pub(super) fn is_undirected(&self) -> bool {
        matches!(&self.problem, Problem::Tsp(tsp) if tsp.is_symmetric())
    }

    /// A row's part of a table that has an entry for each candidate.
    #[inline(always)]
    pub(super) fn row<'a, T>(&self, table: &'a [T], row: u32) -> &'a [T] {
        &table[row as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn ends(&self, row: u32) -> &[u32] {
        self.row(&self.ends, row)
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        Rows {
            ends: &self.ends,
            size: self.size,
        }
    }

    /// For each candidate of a tour, the [cell](Self::cell) of its edge's other direction.
    pub(super) fn mirror(&self) -> Vec<Option<u32>> {
        let cell = |(cell, &end): (usize, &u32)| {
            let row = (cell / self.width) as u32;
            let back = ((end as usize) < self.size).then(|| self.cell(end, row));
            back.flatten().map(|back| back as u32)
        };
        self.ends.iter().enumerate().map(cell).collect()
    }

    /// Whether it is a tour's, and has no fixed edges.
    pub(super) fn is_plain_tour(&self) -> bool {
        self.roads.as_ref().is_some_and(|roads| roads.implied == 0)
    }

    /// Where such a table has the entry of a component, if that is a candidate.
    #[inline(always)]
    pub(super) fn cell(&self, row: u32, end: u32) -> Option<usize> {
        let slot = match self.roads {
            Some(_) => position(self.ends(row), end)?,
            None => end as usize,
        };
        Some(row as usize * self.width + slot)
    }

    /// The heuristic of every candidate, raised to `beta`.
    pub(super) fn heuristic(&self, beta: f64) -> Vec<f32> {
        self.closeness
            .iter()
            .map(|&closeness| power(closeness, beta))
            .collect()
    }

    /// A solution's edges, or its facilities with their locations.
    pub fn components<'a>(
        &self,
        solution: &'a [u32],
    ) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let (size, is_tour) = (solution.len(), self.roads.is_some());
        let is_open = matches!(&self.problem, Problem::Tsp(tsp) if tsp.is_open() || size == 1);
        (0..size - usize::from(is_open)).map(move |index| match is_tour {
            true => (
                solution[index],
                *solution.get(index + 1).unwrap_or(&solution[0]),
            ),
            false => (index as u32, solution[index]),
        })
    }

    /// Every city or location once, in an order that costs nothing to find.
    pub(super) fn rough_order(&self) -> Vec<u32> {
        match &self.roads {
            Some(roads) => roads.near.rough_order(),
            None => (0..self.size() as u32).collect(),
        }
    }

    /// The nearest-neighbour tour from a city, or the assignment 1, 2, ..., n.
    pub(super) fn plain_solution(&self, start: u32, stop: Stop) -> Vec<u32> {
        match &self.roads {
            Some(roads) => roads.near.nearest_neighbour_tour(start, stop),
            None => (0..self.size() as u32).collect(),
        }
    }
}

/// A graph's candidates, in a form that a loop keeps in registers.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    ends: &'a [u32],
    size: usize,
}

impl<'a> Rows<'a> {
    /// The candidates of every row, a vector at a time.
    #[cfg(target_arch = "x86_64")]
    pub fn vectors(self) -> &'a [[u32; LANES]] {
        self.ends.as_chunks().0
    }

    #[inline(always)]
    pub fn end(self, cell: usize) -> u32 {
        self.ends[cell]
    }

    /// Fills an ant's places in `open` with the weights of the candidates from cell `first` on, and with
    /// 0 for those that are visited.
    #[inline(always)]
    pub fn open(
        self,
        open: &mut [Lanes],
        ant: usize,
        weights: &[f32],
        first: usize,
        visited: Visited,
    ) {
        let Visited { marks, bit } = visited;
        assert!(marks.len() > self.size);
        let ends = self.ends[first..][..open.len()].as_chunks::<BUNCH>().0;
        let bunches = ends
            .iter()
            .zip(weights[..open.len()].as_chunks::<BUNCH>().0);
        for (open, (ends, weights)) in open.as_chunks_mut::<BUNCH>().0.iter_mut().zip(bunches) {
            for slot in 0..BUNCH {
                // SAFETY: no end is above `size`.
                let mark = unsafe { *marks.get_unchecked(ends[slot] as usize) };
                let bits = select_unpredictable(mark & bit == 0, weights[slot].to_bits(), 0);
                open[slot][ant % BATCH] = f32::from_bits(bits);
            }
        }
    }
}

/// Compares eight at a time, as the place of a match cannot be predicted.
#[inline(always)]
fn position(ends: &[u32], end: u32) -> Option<usize> {
    ends.as_chunks::<LANES>()
        .0
        .iter()
        .enumerate()
        .find_map(|(vector, ends)| {
            let matches: u32 = (0..LANES)
                .map(|lane| u32::from(ends[lane] == end) << lane)
                .sum();
            (matches != 0).then(|| vector * LANES + matches.trailing_zeros() as usize)
        })
}

/// A power that is the same on every platform, and quick for the usual exponents.
#[inline(always)]
pub(super) fn power(base: f32, exponent: f64) -> f32 {
    match exponent as u8 {
        _ if exponent == 1.0 => base,
        _ if exponent == 2.0 => base * base,
        whole @ 0..=8 if f64::from(whole) == exponent => {
            (0..whole).fold(1.0, |product, _| product * base)
        }
        _ => libm::powf(base, exponent as f32),
    }
}

impl Roads {
    fn new(tsp: &Tsp, near: Arc<Near>) -> Self {
        let size = tsp.size();
        let (mut onward, mut inner, mut implied) = (Vec::new(), Vec::new(), 0);
        if !tsp.fixed_edges().is_empty() {
            onward.resize(size, Vec::new());
            for mut path in fixed_paths(tsp).into_iter().filter(|path| path.len() > 1) {
                implied += path.len() - 1;
                inner.extend(&path[1..path.len() - usize::from(tsp.is_symmetric())]);
                for _ in 0..1 + usize::from(tsp.is_symmetric()) {
                    onward[path[0] as usize] = path[1..].into();
                    path.reverse();
                }
            }
        }
        let least = match tsp.positions() {
            Some(_) => tsp
                .edited_edges()
                .map(|(from, to)| tsp.distance(from as usize, to as usize))
                .min(),
            None => (0..size * size)
                .map(|cell| tsp.distance(cell / size, cell % size))
                .min(),
        };
        let rows = if size <= MOST_SORTED { size } else { 0 };
        Self {
            tsp: tsp.clone(),
            near,
            sorted: vec![OnceLock::new(); rows],
            shift: -least.unwrap_or(0).min(0) as f64,
            onward,
            inner,
            implied,
        }
    }

    fn cheapest(&self, city: u32, count: usize) -> Vec<(i64, u32)> {
        let (tsp, from) = (&self.tsp, city as usize);
        let length = |to: u32| {
            (!tsp.is_forbidden(from, to as usize)).then(|| tsp.distance(from, to as usize))
        };
        self.near.cheapest(city, count, length)
    }

    /// A distance that the heuristic can divide by.
    fn positive(&self, length: i64) -> f64 {
        (length as f64 + self.shift).max(0.1)
    }

    pub fn distance(&self, from: u32, to: u32) -> f64 {
        self.positive(self.tsp.distance(from as usize, to as usize))
    }

    /// One over the distance, or 0 if the edge is forbidden.
    pub fn closeness(&self, from: u32, to: u32) -> f32 {
        if self.tsp.is_forbidden(from as usize, to as usize) {
            0.0
        } else {
            self.distance(from, to).recip() as f32
        }
    }

    /// `exhausted` starts empty for each tour, and belongs to this method.
    #[inline]
    pub fn nearest_unvisited(&self, city: u32, visited: Visited, exhausted: &mut Vec<bool>) -> u32 {
        let sort = || {
            self.cheapest(city, self.tsp.size())
                .into_iter()
                .map(|(_, end)| end as u16)
                .collect()
        };
        let sorted = self
            .sorted
            .get(city as usize)
            .map(|row| row.get_or_init(sort));
        let listed = sorted.and_then(|row| {
            row.iter()
                .copied()
                .find(|&other| !visited.has(other.into()))
        });
        listed.map(u32::from).unwrap_or_else(|| {
            exhausted.resize(self.tsp.size(), false);
            self.near
                .nearest_unvisited(city, |other| visited.has(other), exhausted)
        })
    }
}
