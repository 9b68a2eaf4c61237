//! Pareto local search (Paquete, Chiarandini and Stützle 2004) on the archive, after each iteration.
//!
//! An ant's local search shortens a weighted sum, and so ends on the front's convex hull. The tours
//! in the hollows between those are their neighbours, or their neighbours' neighbours.

use std::collections::BTreeSet;

use super::neighbours::{Candidates, Measured};
use super::{Tour, Tours};
use crate::measure::weakly_dominates;
use crate::problem::function::Values;
use crate::search::front::{Archive, fingerprint};
use crate::search::{Construct, Context, Objective, State};

/// The moves that may be tried for each ant. They take about as long as an ant of 100 cities, and
/// are nothing beside one of 1,000.
const MOVES_PER_ANT: usize = 3000;
/// One large tour in many objectives could otherwise take far longer than all the ants.
const MOST_MOVES_PER_TOUR: usize = 200_000;
/// Comparing with this many members takes as long as trying a move.
const MEMBERS_PER_MOVE: usize = 16;
/// Up to this many cities, listing every tour takes milliseconds and misses none.
const LISTED_CITIES: usize = 9;
/// With more objectives, so many of those tours are on the front that comparing them is slow.
const LISTED_OBJECTIVES: usize = 3;
/// The listed tours between two looks at the clock.
const LISTED_AT_ONCE: usize = 1000;

/// Ants, and then a search of the neighbours of the archive's members.
pub(super) struct ParetoSearch<C> {
    ants: C,
    /// The fingerprints of the members whose neighbours have been tried.
    explored: BTreeSet<u64>,
    is_listed: bool,
}

impl<C> ParetoSearch<C> {
    /// `ants` keep no state of their own.
    pub fn after(ants: C) -> Self {
        Self {
            ants,
            explored: BTreeSet::new(),
            is_listed: false,
        }
    }

    /// Offers the neighbours of the oldest unexplored members, until `allowance` is spent. Gives what
    /// is left of that, or 0 if there was nothing to do.
    fn explore(
        &mut self,
        context: &Context<Tours>,
        archive: &mut Archive<Tours>,
        allowance: usize,
    ) -> usize {
        let (space, members) = (context.space, archive.queue());
        let held = members.iter().map(fingerprint);
        self.explored = held.filter(|at| self.explored.contains(at)).collect();
        if self.explored.len() == members.len() || !members[0].score.is_feasible() {
            return 0;
        }
        let candidates = Candidates::of(space.frame(), members);
        let (mut known, mut found) = (Known::of(members), Vec::new());
        let mut costs = members[0].score.costs.clone();
        let (mut spent, scan) = (0, members.len() / MEMBERS_PER_MOVE);
        let per_move = if costs.len() == 2 { 1 } else { 1 + scan };
        for member in members {
            if spent >= allowance || context.must_stop() {
                spent = allowance;
                break;
            } else if !self.explored.insert(fingerprint(member)) {
                continue;
            }
            let most = spent + MOST_MOVES_PER_TOUR;
            let measured = Measured::new(space, member);
            candidates.moves(&member.solution, |made| {
                if spent >= most {
                    return;
                }
                spent += per_move;
                measured.costs(&made, &mut costs);
                if known.covers(&costs) {
                    return;
                }
                spent += space.size() / 2 + 2 * scan;
                let tour = scored(space, made.applied(&member.solution));
                if tour.score.is_feasible() && !known.covers(&tour.score.costs) {
                    known.add(&tour.score.costs);
                    found.push(tour);
                }
            });
        }
        let setup = scan * space.size();
        archive.offer(&found);
        allowance.saturating_sub(spent + setup)
    }
}

impl<C: Construct<Tours, Archive<Tours>>> Construct<Tours, Archive<Tours>> for ParetoSearch<C> {
    fn build(
        &mut self,
        context: &Context<Tours>,
        archive: &mut Archive<Tours>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.ants.build(context, archive, count)
    }

    fn learn(&mut self, context: &Context<Tours>, archive: &mut Archive<Tours>, ants: &[Tour]) {
        let space = context.space;
        archive.offer(ants);
        if space.size() <= LISTED_CITIES && space.objectives().len() <= LISTED_OBJECTIVES {
            self.is_listed = self.is_listed || list_all(context, archive);
            return;
        }
        let mut allowance = MOVES_PER_ANT * ants.len();
        while allowance > 0 {
            allowance = self.explore(context, archive, allowance);
        }
    }

    fn save(&self) -> State {
        State::of(&(&self.explored, self.is_listed))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        // Earlier releases saved nothing.
        if *state != State::default() {
            (self.explored, self.is_listed) = state.get()?;
        }
        Some(())
    }
}

fn scored(space: &Tours, solution: Vec<u32>) -> Tour {
    Tour {
        score: space.score(&solution),
        solution,
    }
}

/// Offers every tour, and says whether there was time for all.
fn list_all(context: &Context<Tours>, archive: &mut Archive<Tours>) -> bool {
    let (space, frame) = (context.space, context.space.frame());
    let first: Vec<_> = (0..space.size() as u32).collect();
    let tours = std::iter::successors(Some(first), |tour| next_permutation(tour));
    // A closed tour is the same from any city.
    let tours = tours.take_while(|tour| frame.is_open() || tour[0] == 0);
    let mut tours = tours.map(|tour| scored(space, tour)).peekable();
    while tours.peek().is_some() && !context.must_stop() {
        archive.offer(&Vec::from_iter(tours.by_ref().take(LISTED_AT_ONCE)));
    }
    tours.peek().is_none()
}

/// The next in lexicographic order.
fn next_permutation(tour: &[u32]) -> Option<Vec<u32>> {
    let rise = tour.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = tour.to_vec();
    next.swap(rise, tour.iter().rposition(|&city| city > tour[rise])?);
    next[rise + 1..].reverse();
    Some(next)
}

/// The costs of a front, by rising first cost.
struct Known(Vec<Values>);

impl Known {
    fn of(members: &[Tour]) -> Self {
        let mut points: Vec<_> = members.iter().map(|at| at.score.costs.clone()).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Self(points)
    }

    #[inline]
    fn covers(&self, costs: &[f64]) -> bool {
        let earlier = &self.0[..self.0.partition_point(|known| known[0] <= costs[0])];
        // In two objectives, the last of those has the least second cost.
        let suspects = if costs.len() == 2 { 1 } else { earlier.len() };
        let mut latest = earlier.iter().rev().take(suspects);
        latest.any(|known| weakly_dominates(known, costs))
    }

    fn add(&mut self, costs: &Values) {
        self.0.retain(|known| !weakly_dominates(costs, known));
        let place = self.0.partition_point(|known| known[0] <= costs[0]);
        self.0.insert(place, costs.clone());
    }
}
