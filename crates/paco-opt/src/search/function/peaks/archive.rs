//! The population of the search for every optimum: one member for each peak that it has found.

use serde::{Deserialize, Serialize};

use crate::search::function::cma::fitness;
use crate::search::function::{Points, Sample};
use crate::search::{Random, Space, roulette};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Peak {
    pub top: Sample,
    /// The deviation when the run ended.
    #[serde(rename = "blur")]
    pub final_width: f64,
    /// Whether the run went on until it converged.
    pub is_settled: bool,
    /// The distance to the nearest peak that has come before it in the archive, or 1.
    pub isolation: f64,
    #[serde(rename = "lore")]
    pub hints: Hints,
}

/// What helps to look for a better peak nearby.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hints {
    /// The deviation at the start of the run.
    pub origin: f64,
    /// Its width when the fitnesses last differed by as much as they fell short of the best.
    pub reach: f64,
    /// The searches that have set out from it; a basin hop counts 1.
    pub effort: f64,
    /// A factor on its chance to be chosen for another.
    #[serde(rename = "vigour")]
    pub priority: f64,
}

impl Hints {
    pub fn new(width: f64) -> Self {
        Self {
            origin: width,
            reach: width,
            effort: 0.0,
            priority: 1.0,
        }
    }
}

/// Peaks, best first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Archive {
    pub peaks: Vec<Peak>,
    pub capacity: usize,
    /// How much the fitnesses of uniform points differ.
    #[serde(rename = "relief")]
    pub fitness_scale: f64,
}

impl Archive {
    /// Measures the fitness scale on uniform points: from the best to the end of the best quarter.
    pub fn survey(&mut self, samples: &[Sample]) {
        let has_feasible = samples.iter().any(|at| at.score.is_feasible());
        let scores = samples.iter().map(|sample| &sample.score);
        let alike = scores.filter(|at| at.is_feasible() == has_feasible && !at.is_failed());
        let mut fitnesses: Vec<_> = alike.map(fitness).collect();
        fitnesses.sort_by(f64::total_cmp);
        if let Some(least) = fitnesses.first() {
            self.fitness_scale = (fitnesses[fitnesses.len() / 4] - least).min(f64::MAX);
        }
    }

    /// Chooses a peak that is good, far from any better one, and not yet much searched around, and
    /// charges it `effort`. All that are as good as the best share the weight `global`.
    pub fn leader(&mut self, global: f64, effort: f64, random: &mut Random) -> Option<usize> {
        let globals = self.globals();
        let weight = |(index, peak): (usize, &Peak)| {
            let share = match index.checked_sub(globals) {
                None => global / (3 * globals) as f64,
                Some(rank) => peak.hints.priority / (rank as f64 + 3.0),
            };
            share * peak.isolation * peak.isolation / (1.0 + peak.hints.effort)
        };
        let weights: Vec<_> = self.peaks.iter().enumerate().map(weight).collect();
        let chosen = roulette(weights.into_iter(), random)?;
        self.peaks[chosen].hints.effort += effort;
        Some(chosen)
    }

    /// Keeps the better of two tops of one peak.
    pub fn merge(&mut self, space: &Points, known: usize, mut peak: Peak) {
        let held = &self.peaks[known];
        if peak.top.beats(&held.top) {
            peak.hints = held.hints;
            peak.is_settled |= held.is_settled
                && fitness(&held.top.score) - fitness(&peak.top.score) < 1e-6 * self.gap(&held.top);
            self.peaks.remove(known);
            self.insert(space, peak);
        }
    }

    /// A difference in fitness that is too small to mean anything, near this sample's.
    pub fn tolerance(&self, sample: &Sample) -> f64 {
        1e-12 * self.fitness_scale + 1e-13 * fitness(&sample.score).abs()
    }

    /// How far a sample falls short of the best peak; 0 if it does not.
    pub fn gap(&self, sample: &Sample) -> f64 {
        match self.peaks.first().map(|peak| &peak.top) {
            Some(best) if best.beats(sample) && sample.score.is_feasible() => {
                fitness(&sample.score) - fitness(&best.score)
            }
            Some(best) if best.beats(sample) => {
                (fitness(&sample.score) - best.score.violation).abs()
            }
            _ => 0.0,
        }
    }

    /// Whether a sample is as good as the best peak.
    pub fn is_global(&self, sample: &Sample) -> bool {
        self.gap(sample) <= 100.0 * self.tolerance(sample)
    }

    /// How many peaks beat a sample. They come first.
    pub fn rank(&self, sample: &Sample) -> usize {
        self.peaks.partition_point(|peak| peak.top.beats(sample))
    }

    /// How many peaks are as good as the best.
    pub fn globals(&self) -> usize {
        self.peaks.partition_point(|peak| self.is_global(&peak.top))
    }

    /// The distance from a point to each peak, with the peak's index.
    pub fn distances(
        &self,
        space: &Points,
        point: &Vec<f64>,
    ) -> impl Iterator<Item = (f64, usize)> {
        let away = |peak: &Peak| space.difference(point, &peak.top.solution);
        self.peaks.iter().map(away).zip(0..)
    }

    /// The nearest of the first `count` peaks.
    pub fn nearest(&self, space: &Points, point: &Vec<f64>, count: usize) -> Option<(f64, usize)> {
        (self.distances(space, point).take(count)).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// If it is full, the worse half's least isolated peak leaves.
    pub fn insert(&mut self, space: &Points, mut peak: Peak) {
        let place = self
            .peaks
            .partition_point(|held| !peak.top.beats(&held.top));
        peak.isolation = 1.0;
        for (index, held) in self.peaks.iter_mut().enumerate() {
            let away = space.difference(&peak.top.solution, &held.top.solution);
            let lower = if index < place { &mut peak } else { held };
            lower.isolation = lower.isolation.min(away);
        }
        self.peaks.insert(place, peak);
        if self.peaks.len() > self.capacity {
            let worse = self
                .globals()
                .clamp(self.capacity.div_ceil(2), self.capacity)
                ..=self.capacity;
            let isolation = |index: &usize| self.peaks[*index].isolation;
            let leaver = worse.min_by(|a, b| isolation(a).total_cmp(&isolation(b)));
            self.peaks.remove(leaver.unwrap_or(self.capacity));
        }
    }
}
