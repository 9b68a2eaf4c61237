//! Where the next run of CMA-ES starts. The constants come from runs on the CEC 2013 suite.

use libm::pow;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::archive::{Archive, Hints, Peak};
use crate::problem::function::Variable;
use crate::search::function::sampling::{Wheel, gaussian, stepwise};
use crate::search::function::{Points, Sample};
use crate::search::{Random, Space};

/// No run starts narrower than this share of the ranges, or it could not move.
const NARROWEST: f64 = 1e-14;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Seeding {
    /// Uniform points that have no better one nearby, as in nearest-better clustering.
    #[serde(rename = "Scout")]
    NearestBetter,
    /// A point far from every peak, however poor: rugged ground hides its depth from samples.
    #[serde(rename = "Roam")]
    Farthest,
    /// Points that take each coordinate from another good peak (Angus, Algorithm 6).
    #[serde(rename = "Blend")]
    Recombination,
    /// [Differential evolution](super::differential) among peaks.
    #[serde(rename = "Leap")]
    Differential,
    /// Basin hopping: beside a lesser peak that leads its region, in case there is a better one.
    #[serde(rename = "Hop")]
    BasinHop,
    /// The best peak whose run was cut short.
    Polish,
}

impl Seeding {
    pub const ALL: [Self; 6] = [
        Self::NearestBetter,
        Self::Farthest,
        Self::Recombination,
        Self::Differential,
        Self::BasinHop,
        Self::Polish,
    ];

    /// Its share of the evaluations.
    pub fn share(self, polish: f64) -> f64 {
        let share = match self {
            Self::Polish => return polish,
            Self::NearestBetter => 0.25,
            Self::Farthest => 0.15,
            Self::Recombination => 0.03,
            Self::Differential => 0.2,
            Self::BasinHop => 0.37,
        };
        share * (1.0 - polish)
    }
}

/// The start of a run.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Seed {
    pub point: Vec<f64>,
    /// That point, if it has been evaluated.
    pub sample: Option<Sample>,
    pub width: f64,
    /// The run has this many times the usual ants.
    pub crowd: usize,
    #[serde(rename = "lore")]
    pub hints: Hints,
}

impl Seed {
    fn at(point: Vec<f64>, width: f64, crowd: f64) -> Self {
        let width = width.max(NARROWEST);
        Self {
            point,
            sample: None,
            width,
            crowd: crowd.round() as usize,
            hints: Hints::new(width),
        }
    }

    pub fn on(sample: &Sample, width: f64, crowd: f64) -> Self {
        Self {
            sample: Some(sample.clone()),
            ..Self::at(sample.solution.clone(), width, crowd)
        }
    }
}

/// A number between two, with each order of magnitude equally likely.
pub(super) fn between(low: f64, high: f64, random: &mut Random) -> f64 {
    low * pow(high / low, random.random())
}

/// Of the better half of the samples, the tenth that are furthest from a better one; best last.
pub(super) fn nearest_better(space: &Points, samples: &[Sample], random: &mut Random) -> Vec<Seed> {
    let mut better: Vec<_> = samples.iter().filter(|at| !at.score.is_failed()).collect();
    better.sort_by(|a, b| a.score.order(&b.score));
    better.truncate(samples.len() / 2 + 1);
    let isolation = |(index, sample): (usize, &&Sample)| {
        let away = |other: &&Sample| space.difference(&sample.solution, &other.solution);
        better[..index].iter().map(away).fold(1.0, f64::min)
    };
    let isolations: Vec<_> = better.iter().enumerate().map(isolation).collect();
    let mut sorted = isolations.clone();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let least = sorted.get(sorted.len() / 10);
    let spacing = sorted.get(sorted.len() / 2).map_or(1.0, |at| at.max(1e-5));
    let seeds = better
        .iter()
        .zip(&isolations)
        .filter(|pair| Some(pair.1) >= least);
    let seed = |(&sample, _): (&&Sample, _)| {
        let width = (spacing * between(0.1, 0.5, random)).min(0.1);
        Seed::on(sample, width, between(1.0, 2.0, random))
    };
    seeds.rev().map(seed).collect()
}

pub(super) fn farthest(space: &Points, archive: &Archive, random: &mut Random) -> Option<Seed> {
    let placed = |_| {
        let point = space.random(random);
        Some((archive.nearest(space, &point, usize::MAX)?.0, point))
    };
    let (_, point) = (0..4)
        .filter_map(placed)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let width = between(0.002, 0.04, random);
    Some(Seed::at(point, width, between(1.0, 3.0, random)))
}

/// The peaks that are recombined: those as good as the best, and a few more.
pub(super) fn parents(archive: &Archive) -> &[Peak] {
    &archive.peaks[..archive.peaks.len().min(archive.globals() * 5 / 4 + 4)]
}

pub(super) fn recombinations(
    space: &Points,
    archive: &Archive,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<f64>> {
    let tops: Vec<_> = parents(archive)
        .iter()
        .map(|peak| peak.top.clone())
        .collect();
    let wheel = Wheel::new(tops.iter().map(|_| 1.0));
    let recombine = |_| stepwise(space, &tops, &wheel, 0.0, random);
    (0..count).map(recombine).collect()
}

/// The best of some samples that is on no known top, if it beats `bar` or nearly equals the
/// best peak. It is probably close to a top of its own.
pub(super) fn promising(
    space: &Points,
    archive: &Archive,
    samples: &[Sample],
    bar: &Peak,
) -> Option<Seed> {
    let is_good =
        |at: &&Sample| at.beats(&bar.top) || archive.gap(at) < 1e-6 * archive.fitness_scale;
    let mut good: Vec<_> = samples.iter().filter(is_good).collect();
    good.sort_by(|a, b| a.score.order(&b.score));
    good.into_iter().find_map(|sample| {
        let (away, nearest) = archive.nearest(space, &sample.solution, usize::MAX)?;
        (away > SAME.max(10.0 * archive.peaks[nearest].final_width)).then(|| Seed {
            hints: Hints::new(bar.hints.origin),
            ..Seed::on(sample, away / 1000.0, 1.0)
        })
    })
}

/// A better peak may be about as far away as the run to this one was wide, or in its fine detail.
/// The more basin hops have failed, the more ants the next may have.
pub(super) fn basin_hop(space: &Points, peak: &Peak, random: &mut Random) -> Seed {
    let width = match random.random_bool(0.25) {
        true => peak.hints.reach * between(0.2, 2.0, random),
        false => peak.hints.origin * between(0.5, 3.0, random),
    };
    let width = width.min(0.3 * peak.isolation).min(0.2);
    let most = (2.0 * (1.0 + peak.hints.effort)).min(16.0);
    let crowd = between(1.0, most, random);
    let kick = |(variable, &x): (&Variable, _)| {
        gaussian(variable, x, 1.5 * width * variable.range(), random)
    };
    let point = space.variables().iter().zip(&peak.top.solution).map(kick);
    Seed::at(point.collect(), width, crowd)
}

/// Tops this close, as a share of the diagonal, are one without a test.
pub(super) const SAME: f64 = 1e-7;
