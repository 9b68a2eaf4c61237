//! The reference's 3-opt: sequential moves over neighbour lists, first improvement, with a queue of
//! cities to search from (Bentley 1992). Cities have Lin and Kernighan's names: a move breaks the
//! edges t1 t2, t3 t4 and perhaps t5 t6, joins t2 t3 and t4 t5, and closes the tour back to t1.

use std::collections::VecDeque;

use super::Tables;
use crate::rule::tsp::Neighbours;
use paco_opt::problem::inverse;

/// A tour in the array representation, and the cities that are still to be searched from.
struct Search<'a> {
    tables: &'a Tables,
    tour: Vec<u32>,
    positions: Vec<u32>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
}

/// A move's first two exchanges.
struct Branch {
    forward: bool,
    /// Whether t4 lies beyond t3, which leaves a cycle for the third exchange to open.
    beyond: bool,
    cities: [u32; 4],
    gain: i64,
}

/// Improves `tour`, from the cities that are `due`, until none that was queued has a move.
pub(super) fn improve(tables: &Tables, tour: Vec<u32>, due: &[bool]) -> Vec<u32> {
    let mut search = Search {
        tables,
        positions: inverse(&tour),
        queue: tour
            .iter()
            .copied()
            .filter(|&city| due[city as usize])
            .collect(),
        is_queued: due.into(),
        tour,
    };
    while let Some(t2) = search.queue.pop_front() {
        search.is_queued[t2 as usize] = false;
        for city in search.make_move(t2) {
            if !std::mem::replace(&mut search.is_queued[city as usize], true) {
                search.queue.push_back(city);
            }
        }
    }
    search.tour
}

impl Search<'_> {
    /// Makes the first move from `t2` that gains, with every 2-opt move before any 3-opt move.
    /// Gives the ends of its new edges; none if there is no such move.
    fn make_move(&mut self, t2: u32) -> Vec<u32> {
        let mut branches = Vec::new();
        for forward in [false, true] {
            let t1 = self.step(t2, !forward);
            for (t3, gain) in self.joins(t2, self.length(t1, t2)) {
                for beyond in [false, true] {
                    let t4 = self.step(t3, beyond == forward);
                    if t3 == self.step(t2, forward) || t4 == t1 {
                        continue;
                    }
                    let gain = gain + self.length(t3, t4);
                    if !beyond && gain > self.length(t4, t1) {
                        self.reverse([t1, t2], [t4, t3]);
                        return vec![t2, t3, t1, t4];
                    }
                    let cities = [t1, t2, t3, t4];
                    branches.push(Branch {
                        forward,
                        beyond,
                        cities,
                        gain,
                    });
                }
            }
        }
        let moved = branches
            .iter()
            .find_map(|branch| self.third_exchange(branch));
        moved.map_or(Vec::new(), Vec::from)
    }

    fn third_exchange(&mut self, branch: &Branch) -> Option<[u32; 6]> {
        let &Branch {
            forward,
            beyond,
            cities: [t1, t2, t3, t4],
            gain,
        } = branch;
        for (t5, gain) in self.joins(t4, gain) {
            let is_inside = self.ahead(t2, t5, forward) < self.ahead(t2, t3, forward);
            let sides: &[bool] = match (beyond, is_inside) {
                _ if t5 == t1 || t5 == t3 => &[],
                (false, true) => &[true],
                (false, false) => &[false],
                (true, true) => &[false, true],
                (true, false) => &[],
            };
            for &is_later in sides {
                let t6 = self.step(t5, is_later == forward);
                if t6 == t1 || gain + self.length(t5, t6) <= self.length(t6, t1) {
                    continue;
                }
                let reversals: &[_] = match (beyond, is_later) {
                    (false, _) => &[([t1, t2], [t4, t3]), ([t1, t4], [t6, t5])],
                    (true, false) => &[([t1, t2], [t6, t5]), ([t2, t5], [t3, t4])],
                    (true, true) => &[
                        ([t1, t2], [t5, t6]),
                        ([t2, t6], [t3, t4]),
                        ([t1, t5], [t6, t4]),
                    ],
                };
                reversals
                    .iter()
                    .for_each(|&(one, other)| self.reverse(one, other));
                return Some([t2, t3, t4, t5, t1, t6]);
            }
        }
        None
    }

    /// Each neighbour of `city` whose edge leaves some of `gain`, with what it leaves.
    fn joins(&self, city: u32, gain: i64) -> Vec<(u32, i64)> {
        let listed = self.tables.listed(city).iter();
        let left = listed.map(|to| (to.city, gain - self.length(city, to.city)));
        left.take_while(|&(_, left)| left > 0).collect()
    }

    /// A 2-opt move: reverses the shorter part between two edges; the inner one on a tie.
    fn reverse(&mut self, one: [u32; 2], other: [u32; 2]) {
        let size = self.tour.len();
        let [a, b] = [one, other].map(|[a, b]| {
            let first = if self.step(a, true) == b { a } else { b };
            self.positions[first as usize] as usize
        });
        let (low, high) = (a.min(b), a.max(b));
        let (from, to) = if 2 * (high - low) <= size {
            (low + 1, high)
        } else {
            (high + 1, low + size)
        };
        for k in 0..(to + 1 - from) / 2 {
            let (left, right) = ((from + k) % size, (to - k) % size);
            self.tour.swap(left, right);
            self.positions[self.tour[left] as usize] = left as u32;
            self.positions[self.tour[right] as usize] = right as u32;
        }
    }

    fn length(&self, from: u32, to: u32) -> i64 {
        self.tables.distance(from, to).into()
    }

    /// The city after this one in the array, or the one before.
    fn step(&self, city: u32, forward: bool) -> u32 {
        let (at, size) = (self.positions[city as usize] as usize, self.tour.len());
        self.tour[if forward { at + 1 } else { at + size - 1 } % size]
    }

    /// The steps from one city to another in that direction.
    fn ahead(&self, from: u32, to: u32, forward: bool) -> u32 {
        let (from, to) = if forward { (from, to) } else { (to, from) };
        let size = self.tour.len() as u32;
        (self.positions[to as usize] + size - self.positions[from as usize]) % size
    }
}
