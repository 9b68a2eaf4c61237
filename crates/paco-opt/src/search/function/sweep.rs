//! A global search along one variable after another, by Brent-STEP (Baudiš and Pošík, 2015). It
//! finds the better valleys of a function whose variables hardly interact, and gives up early on
//! any other.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::cma::fitness;
use super::{Points, Sample};
use crate::search::Random;

/// The points of an iteration, and the iterations for one variable.
pub(super) const PROBES: usize = 8;
const ROUNDS: usize = 10;
/// It gives up if so many variables at its start have no better valley.
const PATIENCE: usize = 2;
/// Each better valley buys it this many more variables.
const REWARD: usize = 6;
/// A better valley is deeper by at least this share of the ridge before it.
const LEAST_GAIN: f64 = 0.002;
/// A valley's floor is known once it is bracketed by this share of the range.
const BRACKET: f64 = 5e-4;
/// STEP looks for a gain of this share of the way from the median to the best.
const AMBITION: f64 = 0.02;

#[derive(Serialize, Deserialize)]
pub(super) struct Sweep {
    pub best: Sample,
    /// The better valleys that it has found.
    pub hits: usize,
    index: usize,
    /// The variables that it has finished.
    finished: usize,
    round: usize,
    /// The variable's share of its range when its turn began.
    origin: f64,
    /// Shares and their fitnesses, in ascending order of the shares.
    line: Vec<(f64, f64)>,
}

impl Sweep {
    /// Starts at a sample that has not failed, with any variable.
    pub fn new(space: &Points, best: Sample, random: &mut Random) -> Option<Self> {
        let mut sweep = Self {
            index: random.random_range(0..best.solution.len()),
            best,
            hits: 0,
            finished: 0,
            round: 0,
            origin: 0.0,
            line: Vec::new(),
        };
        sweep.turn(space).map(|()| sweep)
    }

    /// Whether one from a checkpoint can be of this function.
    pub fn fits(&self, space: &Points) -> bool {
        crate::search::Space::holds(space, &self.best.solution, &self.best.score)
            && self.index < self.best.solution.len()
            && !self.line.is_empty()
    }

    /// Goes on to the next variable that is not fixed, if there is any.
    fn turn(&mut self, space: &Points) -> Option<()> {
        let variables = space.variables();
        let later = (1..=variables.len()).map(|turn| (self.index + turn) % variables.len());
        self.index = later.into_iter().find(|&at| variables[at].range() > 0.0)?;
        self.origin = variables[self.index].share(self.best.solution[self.index]);
        (self.round, self.line) = (0, vec![(self.origin, fitness(&self.best.score))]);
        Some(())
    }

    pub fn ask(&self, space: &Points, count: usize, random: &mut Random) -> Vec<Vec<f64>> {
        let variable = &space.variables()[self.index];
        let mut shares = Vec::new();
        if self.round >= 2 {
            shares.extend(self.vertices().into_iter().take(PROBES / 2));
            shares.extend(self.easiest_gaps());
        }
        let mut values = Vec::new();
        for value in shares
            .into_iter()
            .take(4 * PROBES)
            .map(|share| variable.at(share))
        {
            let is_known = self
                .line
                .iter()
                .any(|known| known.0 == variable.share(value));
            if !is_known && !values.contains(&value) {
                values.push(value);
            }
        }
        // The first two rounds make an even grid, with a jitter.
        let spread = |probe: usize| {
            let cell = (2 * probe + self.round % 2) as f64 + random.random::<f64>();
            variable.at(cell / (2 * PROBES) as f64)
        };
        let probe = |value| {
            let mut point = self.best.solution.clone();
            point[self.index] = value;
            point
        };
        let values = values.into_iter().chain((0..PROBES).map(spread));
        values.take(count.min(PROBES)).map(probe).collect()
    }

    /// Brent's steps: the minimum of the parabola in each bracket, the lowest first.
    fn vertices(&self) -> Vec<f64> {
        let vertex = |three: &[(f64, f64)]| {
            let [a, b, c] = [three[0], three[1], three[2]];
            let (left, right) = ((b.1 - a.1) / (b.0 - a.0), (c.1 - b.1) / (c.0 - b.0));
            let curvature = (right - left) / (c.0 - a.0);
            let share = a.0.midpoint(b.0) - left / (2.0 * curvature);
            let gain = curvature * (share - b.0).powi(2);
            let is_open = left < 0.0 && right > 0.0 && c.0 - a.0 > BRACKET;
            // A parabola that gains nothing says little, so the wider side is cut instead.
            let far = if b.0 - a.0 > c.0 - b.0 { a.0 } else { c.0 };
            let share = match (share - b.0).abs() < 0.1 * (far - b.0).abs() {
                true => b.0 + 0.25 * (far - b.0),
                false => share,
            };
            (is_open && gain.is_finite()).then_some((b.1 - gain, share))
        };
        lowest_first(self.line.windows(3).filter_map(vertex))
    }

    /// STEP's steps: the middle of each gap, in order of the curvature that would take it below the
    /// best.
    fn easiest_gaps(&self) -> Vec<f64> {
        let mut heights: Vec<_> = self.line.iter().map(|known| known.1).collect();
        heights.sort_by(f64::total_cmp);
        let finite = &heights[..heights.partition_point(|height| height.is_finite())];
        let (least, usual) = (
            heights[0],
            finite.get(finite.len() / 2).unwrap_or(&heights[0]),
        );
        let goal = least - AMBITION * (usual - least);
        let ends = [self.line[0], self.line[self.line.len() - 1]];
        let line = [&[(0.0, ends[0].1)], &self.line[..], &[(1.0, ends[1].1)]].concat();
        let gap = |two: &[(f64, f64)]| {
            let depth = (two[0].1 - goal).sqrt() + (two[1].1 - goal).sqrt();
            let difficulty = depth / (two[1].0 - two[0].0);
            (difficulty.is_finite()).then(|| (difficulty, two[0].0.midpoint(two[1].0)))
        };
        lowest_first(line.windows(2).filter_map(gap))
    }

    /// Whether the way from the origin to this share leads over a ridge, and gains enough to matter.
    fn has_crossed(&self, share: f64) -> bool {
        let height = |share: f64| {
            self.line
                .iter()
                .find(|known| known.0 == share)
                .map(|at| at.1)
        };
        let (low, high) = (self.origin.min(share), self.origin.max(share));
        let between = self
            .line
            .iter()
            .filter(|known| low < known.0 && known.0 < high);
        let ridge = between.fold(f64::MIN, |most, known| known.1.max(most));
        let heights = height(self.origin).zip(height(share));
        heights.is_some_and(|(from, to)| ridge > from && from - to > LEAST_GAIN * (ridge - from))
    }

    /// Takes the results, and says whether it goes on.
    pub fn tell(&mut self, space: &Points, ants: &[Sample]) -> bool {
        let variable = &space.variables()[self.index];
        let was_feasible = self.best.score.is_feasible();
        for ant in ants {
            let share = variable.share(ant.solution[self.index]);
            let is_alike = ant.score.is_feasible() == was_feasible;
            let height = if is_alike {
                fitness(&ant.score)
            } else {
                f64::INFINITY
            };
            if let Err(place) = (self.line).binary_search_by(|known| known.0.total_cmp(&share)) {
                self.line.insert(place, (share, height));
            }
            if ant.beats(&self.best) {
                self.best = ant.clone();
            }
        }
        self.round += 1;
        let is_exhausted = variable.is_integer && self.line.len() as f64 > variable.range();
        if self.round < ROUNDS && !is_exhausted && self.best.score.is_feasible() == was_feasible {
            return true;
        }
        self.hits += usize::from(self.has_crossed(variable.share(self.best.solution[self.index])));
        self.finished += 1;
        let open = space
            .variables()
            .iter()
            .filter(|at| at.range() > 0.0)
            .count();
        self.finished < open.min(PATIENCE + REWARD * self.hits) && self.turn(space).is_some()
    }
}

fn lowest_first(pairs: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|pair| pair.1).collect()
}
