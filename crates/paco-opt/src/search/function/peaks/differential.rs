//! Differential evolution among neighbouring peaks, with a factor of 1 and no crossover. Peaks
//! often repeat at intervals, and then one of them plus the difference of two others is a peak too,
//! for one evaluation.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::seeding::between;
use crate::search::function::{Points, Sample};
use crate::search::{Random, Space};

const MOST_ITERATIONS: usize = 30;
/// It stops after this many iterations in which no trial point has joined its better half.
const PATIENCE: usize = 3;

/// A small population that begins as a peak and its lesser neighbours, best first.
#[derive(Serialize, Deserialize)]
pub(super) struct DifferentialEvolution {
    /// The index of that peak.
    pub from: usize,
    pub members: Vec<Sample>,
    size: usize,
    /// Points closer than this are one peak.
    grain: f64,
    /// Iterations that it may still go on for, and those that were in vain.
    left: usize,
    idle: usize,
}

impl DifferentialEvolution {
    /// From one of the best peaks there is no way up, so it looks once for another as good.
    pub fn gather(
        space: &Points,
        archive: &Archive,
        from: usize,
        random: &mut Random,
    ) -> Option<Self> {
        let base = &archive.peaks[from].top.solution;
        let first = if from < archive.globals() { 0 } else { from };
        let mut near: Vec<_> = archive.distances(space, base).skip(first).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.truncate(between(4.0, 32.0, random) as usize);
        let grain = 1e-3 * near.get(2)?.0;
        near.sort_by_key(|&(_, index)| index);
        let top = |&(_, index): &(f64, usize)| archive.peaks[index].top.clone();
        Some(Self {
            from,
            members: near.iter().map(top).collect(),
            size: near.len().max(3 * base.len().min(100)),
            grain,
            left: if from < archive.globals() {
                1
            } else {
                MOST_ITERATIONS
            },
            idle: 0,
        })
    }

    pub fn trial(&self, space: &Points, random: &mut Random) -> Vec<f64> {
        let mut pick = || {
            let share: f64 = random.random();
            &self.members[(share * share.sqrt() * self.members.len() as f64) as usize].solution
        };
        let (base, a, mut b) = (pick(), pick(), pick());
        if std::ptr::eq(a, b) || std::ptr::eq(base, b) {
            b = self
                .members
                .choose(random)
                .map_or(b, |other| &other.solution);
        }
        let variables = space.variables().iter().enumerate();
        (variables.map(|(i, variable)| variable.nearest(base[i] + (a[i] - b[i])))).collect()
    }

    /// Takes in the trial points that are new and good enough. False once it is time to stop.
    pub fn learn(&mut self, space: &Points, trials: &[Sample]) -> bool {
        self.idle += 1;
        for trial in trials {
            let place = self.members.partition_point(|member| !trial.beats(member));
            let is_known =
                |member: &Sample| space.difference(&member.solution, &trial.solution) <= self.grain;
            if place < self.size && !self.members.iter().any(is_known) {
                if place < self.members.len() / 2 {
                    self.idle = 0;
                }
                self.members.insert(place, trial.clone());
                self.members.truncate(self.size);
            }
        }
        self.left -= 1;
        self.left > 0 && self.idle < PATIENCE
    }
}
