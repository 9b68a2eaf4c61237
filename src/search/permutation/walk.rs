//! One ant on its way: what it has visited, and what it does when no candidate is left.

use std::hint::select_unpredictable;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::graph::power;
use super::wheel::{self, LANES, Lanes, Portable, Vector};
use super::{Choice, Graph, Trails};
use crate::search::Random;

pub(super) struct Walk {
    /// The state of Wang Yi's wyrand, which takes a third of the instructions of [`Random`].
    stream: u64,
    /// The city that it stands on, or the facility that it places next.
    pub row: u32,
    pub solution: Vec<u32>,
    visited: Vec<bool>,
    exhausted: Vec<bool>,
    /// The facilities after `row`, last first.
    waiting: Vec<u32>,
    /// The decisions still to make.
    left: usize,
}

impl Walk {
    fn new(graph: &Graph, random: &mut Random) -> Self {
        let size = graph.size();
        let mut visited = vec![false; size + LANES];
        visited[size..].fill(true);
        let solution = Vec::with_capacity(size);
        Self {
            stream: random.random(),
            row: 0,
            solution,
            visited,
            exhausted: Vec::new(),
            waiting: Vec::new(),
            left: size,
        }
    }

    /// An ant on a random city, or one that will place the facilities in a random order.
    pub fn start(graph: &Graph, mut random: Random) -> Self {
        let size = graph.size() as u32;
        let Some(roads) = &graph.roads else {
            return Self::completing(graph, random, &vec![None; size as usize], true);
        };
        let mut walk = Self::new(graph, &mut random);
        walk.left -= roads.implied;
        for &city in &roads.inner {
            walk.visited[city as usize] = true;
        }
        let drawn = random.random_range(0..size);
        let city = (drawn..size)
            .chain(0..drawn)
            .find(|&city| !walk.visited[city as usize]);
        walk.take(graph, city.expect("a path of fixed edges has a first city"));
        walk
    }

    /// An ant that will place the facilities that have no location yet.
    pub fn completing(
        graph: &Graph,
        mut random: Random,
        kept: &[Option<u32>],
        is_shuffled: bool,
    ) -> Self {
        let mut walk = Self::new(graph, &mut random);
        for (facility, location) in kept.iter().enumerate().rev() {
            match location {
                Some(location) => walk.visited[*location as usize] = true,
                None => walk.waiting.push(facility as u32),
            }
        }
        walk.solution
            .extend(kept.iter().map(|location| location.unwrap_or(0)));
        if is_shuffled {
            walk.waiting.shuffle(&mut random);
        }
        walk.left = walk.waiting.len();
        walk.row = walk.waiting.pop().unwrap_or(0);
        walk
    }

    #[inline(always)]
    pub fn decisions_left(&self) -> usize {
        self.left
    }

    /// A flag for each item, and then some that are set, for the padding of rows.
    #[inline(always)]
    pub fn visited(&self) -> &[bool] {
        &self.visited
    }

    /// The random bits of one decision.
    #[inline(always)]
    pub fn draw(&mut self) -> u64 {
        self.stream = self.stream.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.stream) * u128::from(self.stream ^ 0x8bb8_4b93_962e_acc9);
        (product >> 64) as u64 ^ product as u64
    }

    /// Fills `open` with the weights of a row's unvisited candidates. With no `ends`, the
    /// candidates are all the items in their order.
    #[inline(always)]
    pub fn open(
        &self,
        open: &mut [Vector<f32>],
        weights: &[Vector<f32>],
        ends: Option<&[Vector<u32>]>,
    ) {
        let row = open.iter_mut().zip(weights);
        match ends {
            Some(ends) => {
                for ((open, weights), ends) in row.zip(ends) {
                    *open = wheel::open(ends, weights, &self.visited);
                }
            }
            None => {
                for ((open, weights), visited) in row.zip(self.visited.as_chunks().0) {
                    *open = wheel::open_in_order(weights, visited);
                }
            }
        }
    }

    /// Makes one decision on its own, given the weights of the row's candidates and as much room
    /// in `open`. Gives its choice, and that candidate's slot if it is one.
    #[inline(always)]
    pub fn step(
        &mut self,
        trails: &Trails,
        (weights, open): (&[f32], &mut [Vector<f32>]),
        choice: &Choice,
    ) -> (u32, Option<usize>) {
        let graph = trails.graph();
        let ends = graph.ends(self.row);
        let listed = graph.roads.is_some().then_some(ends.as_chunks().0);
        self.open(open, weights.as_chunks().0, listed);
        let slot = Portable.slot(open, choice.q0 as f32, self.draw());
        let (end, slot) = match ends.get(slot) {
            Some(&end) => (end, Some(slot)),
            None => (self.fall_back(trails, choice), None),
        };
        self.take(graph, end);
        (end, slot)
    }

    /// Adds a city to a tour.
    #[inline(always)]
    pub fn go_to(&mut self, city: u32) {
        (self.row, self.left) = (city, self.left - 1);
        self.solution.push(city);
        self.visited[city as usize] = true;
    }

    /// Adds a city with the fixed edges that follow it, or gives a facility its location.
    #[inline]
    pub fn take(&mut self, graph: &Graph, end: u32) {
        let Some(roads) = &graph.roads else {
            self.visited[end as usize] = true;
            self.solution[self.row as usize] = end;
            (self.row, self.left) = (self.waiting.pop().unwrap_or(0), self.left - 1);
            return;
        };
        self.go_to(end);
        if let Some(path @ [.., last]) = roads.onward.get(end as usize).map(Vec::as_slice) {
            self.solution.extend(path);
            self.visited[*last as usize] = true;
            self.row = *last;
        }
    }

    /// The heaviest of all unvisited cities. Only an edge with extra pheromone can outweigh the
    /// shortest, so there is no need to look at the rest.
    #[inline(never)]
    pub fn fall_back(&mut self, trails: &Trails, choice: &Choice) -> u32 {
        let Some(roads) = &trails.graph().roads else {
            return self
                .visited
                .iter()
                .position(|visited| !visited)
                .expect("a location is free") as u32;
        };
        let nearest = roads.nearest_unvisited(self.row, &self.visited, &mut self.exhausted);
        let extras = trails.extras(self.row);
        if extras
            .iter()
            .fold(true, |none, extra| none & self.visited[extra.end as usize])
        {
            return nearest;
        }
        let (shortest, base) = (
            roads.distance(self.row, nearest) as f32,
            trails.base().recip(),
        );
        let mut best = (1.0, nearest);
        for extra in extras {
            let weight = power(extra.level * base, choice.alpha)
                * power(shortest * extra.closeness, choice.beta);
            let is_better =
                !self.visited[extra.end as usize] & (extra.closeness > 0.0) & (weight > best.0);
            best = select_unpredictable(is_better, (weight, extra.end), best);
        }
        best.1
    }
}
