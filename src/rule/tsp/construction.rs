//! How the reference's ants build tours. There is no pheromone matrix (Angus 2008, 4.6): an
//! edge's pheromone is counted in the population when an ant stands before it.
//!
//! ```text
//! weight(i, j) = eta(i, j) * (listed(i, j) + sum of the weights of the members that use (i, j))
//! ```

use super::{Neighbours, Tables};
use crate::rule::roulette::{Choice, Slot, choose};
use crate::rule::stream::{Random, Stream};
use crate::rule::{RuleMember, RuleParameters};
use paco_opt::problem::inverse;

/// A member of the population, ready to be asked for a city's two neighbours.
struct Guide<'a> {
    tour: &'a [u32],
    positions: Vec<u32>,
    weight: u32,
}

/// One iteration's view of the instance and the population.
pub(in crate::rule) struct Construction<'a, T> {
    tables: &'a T,
    guides: Vec<Guide<'a>>,
    greedy_chances: u32,
}

impl Construction<'_, Tables> {
    /// One ant's tour, with its cost.
    pub fn build(&self, stream: Stream) -> RuleMember {
        let items = self.tour(stream);
        let cost = self.tables.cost(&items);
        RuleMember { items, cost }
    }
}

impl<'a, T: Neighbours> Construction<'a, T> {
    pub fn new(
        tables: &'a T,
        parameters: &RuleParameters,
        members: &'a [Option<RuleMember>],
    ) -> Self {
        let guide = |(place, member): (usize, &'a Option<RuleMember>)| {
            let tour = &member.as_ref()?.items;
            Some(Guide {
                tour,
                positions: inverse(tour),
                weight: parameters.wiring.weight(place),
            })
        };
        Self {
            tables,
            guides: members.iter().enumerate().filter_map(guide).collect(),
            greedy_chances: parameters.greedy_chances(),
        }
    }

    /// One ant's tour. Every decision takes one step of the stream, whether it needs it or not.
    pub fn tour(&self, stream: Stream) -> Vec<u32> {
        self.observed_tour(stream, |_| {})
    }

    /// The same, with each decision shown to `observe`.
    pub fn observed_tour(&self, mut stream: Stream, mut observe: impl FnMut(Choice)) -> Vec<u32> {
        let size = self.tables.size() as usize;
        let (mut tour, mut visited) = (Vec::with_capacity(size), vec![false; size]);
        let mut slots = Vec::new();
        while tour.len() < size {
            let random = stream.take();
            slots.clear();
            let next = match tour.last() {
                None => random.below(size as u64) as u32,
                Some(&city) => self.next(city, &visited, random, &mut slots),
            };
            observe(Choice {
                slots: &slots,
                random,
                item: next,
            });
            visited[next as usize] = true;
            tour.push(next);
        }
        tour
    }

    /// Whether a member has this edge, in either direction.
    pub fn members_have(&self, from: u32, to: u32) -> bool {
        self.guides.iter().any(|guide| {
            let apart = guide.positions[from as usize].abs_diff(guide.positions[to as usize]);
            apart == 1 || apart as usize == guide.tour.len() - 1
        })
    }

    fn next(&self, city: u32, visited: &[bool], random: Random, slots: &mut Vec<Slot>) -> u32 {
        let listed = self.tables.listed(city);
        if let Some(fixed) = listed.first()
            && fixed.eta == 0
            && !visited[fixed.city as usize]
        {
            return fixed.city;
        }

        let mut offer = |item: u32, pheromone: u32| {
            if !visited[item as usize] {
                let eta = listed.iter().find(|n| n.city == item).map_or(1, |n| n.eta);
                slots.push(Slot {
                    item,
                    weight: u64::from(eta * pheromone),
                });
            }
        };
        for neighbour in listed {
            offer(neighbour.city, 1);
        }
        for Guide {
            tour,
            positions,
            weight,
        } in &self.guides
        {
            let at = positions[city as usize] as usize;
            offer(*tour.get(at + 1).unwrap_or(&tour[0]), *weight);
            if !self.tables.directed() {
                offer(tour[at.checked_sub(1).unwrap_or(tour.len() - 1)], *weight);
            }
        }
        choose(slots, random, self.greedy_chances).unwrap_or_else(|| self.fallback(city, visited))
    }

    /// The nearest unvisited city in the table, or else the nearest in number.
    fn fallback(&self, city: u32, visited: &[bool]) -> u32 {
        let by_distance = self.tables.fallback(city).iter().map(|&to| u32::from(to));
        let by_number = (1..self.tables.size()).flat_map(|k| [city + k, city.wrapping_sub(k)]);
        let mut candidates = by_distance.chain(by_number);
        let unvisited = candidates.find(|&to| visited.get(to as usize) == Some(&false));
        unvisited.expect("an unfinished tour has an unvisited city")
    }
}
