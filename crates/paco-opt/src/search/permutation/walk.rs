//! One ant on its way: what it has chosen, and what it does when no candidate is left.

use std::hint::select_unpredictable;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::graph::power;
use super::visited::Visited;
use super::{Choice, Graph, Trails};
use crate::problem::Problem;
use crate::search::Random;

/// The location of a facility that has none yet.
const UNPLACED: u32 = u32::MAX;

/// Where an ant begins. Fixed facilities are always in place.
pub(super) enum Start {
    /// On a random city; or with no facility placed, and those in a random order.
    Anywhere,
    /// The same, but the facilities are placed in their order.
    InOrder,
    /// With these locations for the facilities, and the others to place in a random order.
    Keeping(Vec<Option<u32>>),
}

pub(super) struct Walk {
    /// The city that it stands on, or the facility that it places next.
    pub row: u32,
    /// Its bit in the batch's marks.
    bit: u32,
    pub solution: Vec<u32>,
    /// The last cities of a path with a fixed end, which no ant may choose before.
    tail: Vec<u32>,
    exhausted: Vec<bool>,
    /// The facilities after `row`, last first.
    waiting: Vec<u32>,
    /// The decisions that it has to make in all.
    pub decisions: usize,
}

impl Walk {
    pub fn new(
        graph: &Graph,
        start: Start,
        mut random: Random,
        marks: &mut [u32],
        bit: u32,
    ) -> Self {
        let size = graph.size();
        let mut walk = Self {
            row: 0,
            bit,
            solution: Vec::with_capacity(size),
            tail: Vec::new(),
            exhausted: Vec::new(),
            waiting: Vec::new(),
            decisions: 0,
        };
        if let Some(roads) = &graph.roads {
            walk.decisions = size - roads.implied - 1;
            roads
                .inner
                .iter()
                .for_each(|&city| marks[city as usize] |= bit);
            let [mut from, to] = match graph.problem() {
                Problem::Tsp(tsp) => tsp.ends(),
                Problem::Qap(_) => [None; 2],
            };
            if let Some(to) = to {
                let mut paths = (0..).zip(&roads.onward);
                let tail = match paths.find(|(_, path)| path.last() == Some(&to)) {
                    Some((first, path)) => [&[first], &path[..]].concat(),
                    None => vec![to],
                };
                if tail.len() == size {
                    from = Some(tail[0]);
                } else {
                    tail.iter().for_each(|&city| marks[city as usize] |= bit);
                    (walk.tail, walk.decisions) = (tail, walk.decisions - 1);
                }
            }
            let drawn = random.random_range(0..size as u32);
            let mut cities = (drawn..size as u32).chain(0..drawn);
            let city = from.or_else(|| cities.find(|&city| !walk.visited(marks).has(city)));
            walk.take(
                graph,
                city.expect("a path of fixed edges has a first city"),
                marks,
            );
            return walk;
        }
        let (fixed, real) = match graph.problem() {
            Problem::Qap(qap) => (qap.fixed(), qap.facilities()),
            Problem::Tsp(_) => (&[][..], size),
        };
        walk.solution.resize(size, UNPLACED);
        for &(facility, location) in fixed {
            walk.solution[facility as usize] = location;
            marks[location as usize] |= bit;
        }
        // Dummies choose last and keep nothing, so that every empty location is open to the others.
        walk.waiting.extend((real as u32..size as u32).rev());
        for facility in (0..real).rev() {
            match &start {
                _ if walk.solution[facility] != UNPLACED => {}
                Start::Keeping(kept)
                    if let Some(location) = kept[facility]
                        && !walk.visited(marks).has(location) =>
                {
                    walk.solution[facility] = location;
                    marks[location as usize] |= bit;
                }
                _ => walk.waiting.push(facility as u32),
            }
        }
        if !matches!(start, Start::InOrder) {
            walk.waiting[size - real..].shuffle(&mut random);
        }
        walk.decisions = walk.waiting.len();
        walk.row = walk.waiting.pop().unwrap_or(0);
        walk
    }

    /// The solution, once every decision is made.
    pub fn finish(mut self) -> Vec<u32> {
        self.solution.append(&mut self.tail);
        self.solution
    }

    #[inline(always)]
    pub fn visited<'a>(&self, marks: &'a [u32]) -> Visited<'a> {
        Visited {
            marks,
            bit: self.bit,
        }
    }

    /// Adds a city to a tour.
    #[inline(always)]
    pub fn go_to(&mut self, city: u32, marks: &mut [u32]) {
        self.row = city;
        marks[city as usize] |= self.bit;
        self.solution.push(city);
    }

    /// Adds a city with the fixed edges that follow it, or gives a facility its location.
    #[inline(always)]
    pub fn take(&mut self, graph: &Graph, end: u32, marks: &mut [u32]) {
        let Some(roads) = &graph.roads else {
            marks[end as usize] |= self.bit;
            self.solution[self.row as usize] = end;
            self.row = self.waiting.pop().unwrap_or(0);
            return;
        };
        self.go_to(end, marks);
        if let Some(path @ [.., last]) = roads.onward.get(end as usize).map(Vec::as_slice) {
            self.solution.extend(path);
            marks[*last as usize] |= self.bit;
            self.row = *last;
        }
    }

    /// The heaviest of all unvisited cities. Only an edge with extra pheromone can outweigh the
    /// shortest, so there is no need to look at the rest.
    #[inline(never)]
    pub fn fall_back(&mut self, (trails, choice): (&Trails, &Choice), marks: &[u32]) -> u32 {
        let visited = self.visited(marks);
        let Some(roads) = &trails.graph().roads else {
            let free = (0..).find(|&location| !visited.has(location));
            return free.expect("a location is free");
        };
        let extras = trails.extras(self.row);
        let has_extra = extras
            .iter()
            .fold(false, |any, extra| any | !visited.has(extra.end));
        let nearest = roads.nearest_unvisited(self.row, visited, &mut self.exhausted);
        if !has_extra {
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
            let is_better = !visited.has(extra.end) & (extra.closeness > 0.0) & (weight > best.0);
            best = select_unpredictable(is_better, (weight, extra.end), best);
        }
        best.1
    }
}
