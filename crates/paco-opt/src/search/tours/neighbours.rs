//! The 2-opt and Or-opt neighbours of a tour, with their costs in every objective.

use std::ops::Range;

use super::{Tour, Tours};
use crate::problem::Tsp;

/// Up to this many cities, every move is tried.
const FEW_CITIES: usize = 32;
/// The longest stretch that Or-opt moves.
const LONGEST_STRETCH: usize = 3;

/// The edges that a move may bring in: those that some tour of the front has (Lust and Jaszkiewicz
/// 2010). They are a few for each city, however many cities there are.
pub(super) struct Candidates {
    ends: Vec<Vec<u32>>,
    has_or_opt: bool,
}

impl Candidates {
    pub fn of(frame: &Tsp, front: &[Tour]) -> Self {
        let size = frame.size();
        let mut ends = vec![Vec::new(); size];
        if size <= FEW_CITIES {
            ends.fill((0..size as u32).collect());
        } else {
            let mut is_listed = vec![false; size * size];
            let mut add = |from: u32, to: u32| {
                if !std::mem::replace(&mut is_listed[from as usize * size + to as usize], true) {
                    ends[from as usize].push(to);
                    if frame.is_symmetric() {
                        is_listed[to as usize * size + from as usize] = true;
                        ends[to as usize].push(from);
                    }
                }
            };
            for tour in front {
                (frame.edges(&tour.solution)).for_each(|(from, to)| add(from, to));
            }
        }
        Self {
            ends,
            // On a large symmetric instance, the time is better spent on more tours' 2-opt moves.
            has_or_opt: size <= FEW_CITIES || !frame.is_symmetric(),
        }
    }

    /// Visits the moves on `tour` that bring in a candidate.
    pub fn moves(&self, tour: &[u32], mut visit: impl FnMut(Move)) {
        let mut places = vec![0; tour.len()];
        for (place, &city) in tour.iter().enumerate() {
            places[city as usize] = place;
        }
        for (from, &city) in tour.iter().enumerate() {
            for to in self.ends[city as usize]
                .iter()
                .map(|&end| places[end as usize])
            {
                if to > from + 1 {
                    visit(Move::new(from + 1..to + 1, from + 1, true));
                    visit(Move::new(from..to, from, true));
                }
                if !self.has_or_opt {
                    continue;
                }
                for length in 1..=LONGEST_STRETCH {
                    if to + length <= tour.len() && (to > from + 1 || to + length <= from) {
                        visit(Move::new(to..to + length, from + 1, false));
                    }
                    if length > 1 && to + 1 >= length && (to + 1 - length > from || to < from) {
                        visit(Move::new(to + 1 - length..to + 1, from + 1, true));
                    }
                }
            }
        }
    }
}

/// A stretch of a tour that is taken out, perhaps reversed, and put in before another place.
pub(super) struct Move {
    stretch: Range<usize>,
    before: usize,
    is_reversed: bool,
}

impl Move {
    fn new(stretch: Range<usize>, before: usize, is_reversed: bool) -> Self {
        Self {
            stretch,
            before,
            is_reversed,
        }
    }

    /// The stretches that make up the new tour, and whether each is reversed.
    #[inline]
    fn pieces(&self, size: usize) -> impl Iterator<Item = (Range<usize>, bool)> {
        let (Range { start, end }, before) = (self.stretch.clone(), self.before);
        let moved = (start..end, self.is_reversed);
        let kept = |range| (range, false);
        let pieces = if before <= start {
            [kept(0..before), moved, kept(before..start), kept(end..size)]
        } else {
            [kept(0..start), kept(end..before), moved, kept(before..size)]
        };
        pieces.into_iter().filter(|piece| !piece.0.is_empty())
    }

    /// The tour after this move.
    pub fn applied(&self, tour: &[u32]) -> Vec<u32> {
        let mut moved = Vec::with_capacity(tour.len());
        for (range, is_reversed) in self.pieces(tour.len()) {
            let start = moved.len();
            moved.extend(&tour[range]);
            if is_reversed {
                moved[start..].reverse();
            }
        }
        moved
    }
}

/// A tour with the running sums that give any move's costs in constant time.
pub(super) struct Measured<'a> {
    tour: &'a Tour,
    objectives: &'a [Tsp],
    /// For each objective, the length up to each place: forwards, and against the edges.
    sums: Vec<Vec<[i64; 2]>>,
    totals: Vec<i64>,
}

impl<'a> Measured<'a> {
    pub fn new(space: &'a Tours, tour: &'a Tour) -> Self {
        let (objectives, cities) = (space.objectives(), &tour.solution);
        let sums = |tsp: &Tsp| {
            let add = |sum: &mut [i64; 2], pair: &[u32]| {
                let (from, to) = (pair[0] as usize, pair[1] as usize);
                *sum = [
                    sum[0] + tsp.distance(from, to),
                    sum[1] + tsp.distance(to, from),
                ];
                Some(*sum)
            };
            let later = cities.windows(2).scan([0; 2], add);
            std::iter::once([0; 2]).chain(later).collect()
        };
        Self {
            tour,
            objectives,
            sums: objectives.iter().map(sums).collect(),
            totals: objectives
                .iter()
                .map(|tsp| tsp.unchecked_cost(cities))
                .collect(),
        }
    }

    /// The costs after a move. Those of real lengths are rounded.
    #[inline]
    pub fn costs(&self, made: &Move, costs: &mut [f64]) {
        let cities = &self.tour.solution;
        for (axis, tsp) in self.objectives.iter().enumerate() {
            let (sums, mut length, mut ends) = (&self.sums[axis], 0, None);
            for (range, is_reversed) in made.pieces(cities.len()) {
                let (low, high, way) = (range.start, range.end - 1, usize::from(is_reversed));
                length += sums[high][way] - sums[low][way];
                let places = if is_reversed {
                    [high, low]
                } else {
                    [low, high]
                };
                let [entry, exit] = places.map(|place| cities[place] as usize);
                length += ends.map_or(0, |(_, last)| tsp.distance(last, entry));
                ends = Some((ends.map_or(entry, |(first, _)| first), exit));
            }
            if let Some((first, last)) = ends.filter(|_| !tsp.is_open()) {
                length += tsp.distance(last, first);
            }
            let change = (length - self.totals[axis]) as f64 / tsp.scale().unwrap_or(1.0);
            costs[axis] = self.tour.score.costs[axis] + change;
        }
    }
}
