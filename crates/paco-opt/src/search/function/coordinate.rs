//! The heuristic that narrows the ranges (Angus 8.4.1): a coordinate search on ever finer grids,
//! and a window around its result in which each variable can make up for all the error left.

use serde::{Deserialize, Serialize};

use super::{Points, Sample};

/// Each variable is searched in this many sweeps, on this many grids of this many points.
const SWEEPS: usize = 3;
const GRIDS: usize = 3;
pub(super) const PROBES: usize = 12;

/// A coordinate search under way. Each step is one iteration, on one variable.
#[derive(Serialize, Deserialize)]
pub(super) struct CoordinateSearch {
    /// The best point so far, or before there is one the middle of the first window.
    pub centre: Vec<f64>,
    /// Half the window's side in each variable.
    pub reaches: Vec<f64>,
    step: usize,
    /// The cost after each sweep.
    costs: Vec<f64>,
}

impl CoordinateSearch {
    pub fn new(centre: Vec<f64>, reaches: Vec<f64>) -> Self {
        Self {
            centre,
            reaches,
            step: 0,
            costs: Vec::new(),
        }
    }

    /// The evaluations that it takes.
    pub fn evaluations(variables: usize) -> u64 {
        (variables * (SWEEPS * GRIDS + 1) * PROBES) as u64
    }

    pub fn is_done(&self) -> bool {
        self.step >= self.fitting_steps() + self.centre.len()
    }

    fn fitting_steps(&self) -> usize {
        self.centre.len() * SWEEPS * GRIDS
    }

    /// Points along one variable: an ever finer grid, or after the fit, ever shorter moves.
    pub fn probes(&self, space: &Points) -> impl Iterator<Item = Vec<f64>> {
        let measured = self.step.checked_sub(self.fitting_steps());
        let index = measured.unwrap_or(self.step / GRIDS % self.centre.len());
        let (variable, value) = (&space.variables()[index], self.centre[index]);
        let inwards = (variable.low.midpoint(variable.high) - value).signum();
        (0..PROBES).map(move |probe| {
            let share = match measured {
                Some(_) => inwards * 0.5_f64.powi(probe as i32),
                None => {
                    let half = (PROBES - 1) as f64 / 2.0;
                    (probe as f64 / half - 1.0) / half.powi((self.step % GRIDS) as i32)
                }
            };
            let mut point = self.centre.clone();
            point[index] = variable.nearest(value + share * self.reaches[index]);
            point
        })
    }

    /// Ends a step. `best` is the best point so far, of these probes or before.
    pub fn learn(&mut self, probes: &[Sample], best: &Sample) {
        let measured = self.step.checked_sub(self.fitting_steps());
        self.step += 1;
        let Some(index) = measured else {
            self.centre.clone_from(&best.solution);
            if self.step.is_multiple_of(self.centre.len() * GRIDS) {
                self.costs.push(best.score.costs[0]);
            }
            return;
        };
        // The cost may not fall to 0, so what the last sweep gained also counts as error left.
        let (before, cost) = (self.costs[SWEEPS - 2], self.costs[SWEEPS - 1]);
        let limit = cost + cost.abs().max(before - cost);
        let too_far = probes
            .iter()
            .take_while(|probe| probe.score.costs[0] > limit);
        self.reaches[index] *= 0.5_f64.powi(too_far.count().saturating_sub(1) as i32);
    }
}
