//! The edge of the constraints, on which a front often lies. It runs between each point that missed
//! them and the feasible members.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::measure::weakly_dominates;
use crate::search::function::sampling::normal;
use crate::search::function::{Points, Sample};
use crate::search::{Random, Space};

// These come from runs of 500 evaluations on TNK, a truss, a welded beam, CTP2 and a ball.
const MOST_MISSES: usize = 8;
/// The share of ants that look for the edge while it holds that many.
const SHARE: f64 = 0.4;
/// An ant heads from a miss to the nearest of this many feasible members.
const NEIGHBOUR_DRAWS: usize = 4;
/// Its deviation from that line, over the line's length.
const WIDTH: f64 = 0.3;

/// The latest infeasible points whose objectives would have joined the front. If the constraints do
/// not hold the front back, there are soon none.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Edge {
    misses: Vec<Sample>,
}

impl Edge {
    pub fn learn(&mut self, members: &[Sample], ants: &[Sample]) {
        let is_miss = |ant: &&Sample| !ant.score.is_feasible() && !ant.score.is_failed();
        self.misses
            .splice(..0, ants.iter().filter(is_miss).cloned());
        self.misses.retain(|miss| {
            let mut feasible = members
                .iter()
                .chain(ants)
                .filter(|at| at.score.is_feasible());
            !feasible.any(|at| weakly_dominates(&at.score.costs, &miss.score.costs))
        });
        self.misses.truncate(MOST_MISSES);
    }

    /// For its share of the ants, a point between a miss and one of the `feasible` members.
    pub fn draw(
        &self,
        space: &Points,
        feasible: &[&Sample],
        random: &mut Random,
    ) -> Option<Vec<f64>> {
        let miss = &self.misses.choose(random)?.solution;
        let share = SHARE * self.misses.len() as f64 / MOST_MISSES as f64;
        (random.random::<f64>() < share).then_some(())?;
        let drawn = (0..NEIGHBOUR_DRAWS).filter_map(|_| feasible.choose(random));
        let (length, member) = drawn
            .map(|member| (space.difference(miss, &member.solution), &member.solution))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let along: f64 = random.random();
        let ends = space.variables().iter().zip(miss.iter().zip(member));
        let point = ends.map(|(variable, (from, to))| {
            let aside = WIDTH * length * variable.range() * normal(random);
            variable.nearest(from + along * (to - from) + aside)
        });
        Some(point.collect())
    }
}
