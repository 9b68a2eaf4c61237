//! Where the next climb starts. The constants come from runs on the CEC 2013 suite.

use libm::pow;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::archive::{Archive, Lore, Peak};
use crate::problem::function::Variable;
use crate::search::function::sampling::{Wheel, gaussian, stepwise};
use crate::search::function::{Points, Sample};
use crate::search::{Random, Space};

/// No climb starts narrower than this share of the ranges, or it could not move.
const NARROWEST: f64 = 1e-14;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Source {
    /// Uniform points that have no better one nearby.
    Scout,
    /// A point far from every peak, however poor: rugged ground hides its depth from scouts.
    Roam,
    /// Points that take each coordinate from another good peak (Angus, Algorithm 6).
    Blend,
    /// See [`leap`](super::leap).
    Leap,
    /// Beside a lesser peak that leads its region, in case there is a better one.
    Hop,
    /// The best peak whose climb was cut short.
    Polish,
}

impl Source {
    pub const ALL: [Self; 6] = [
        Self::Scout,
        Self::Roam,
        Self::Blend,
        Self::Leap,
        Self::Hop,
        Self::Polish,
    ];

    /// Its share of the evaluations.
    pub fn share(self, polish: f64) -> f64 {
        let share = match self {
            Self::Polish => return polish,
            Self::Scout => 0.25,
            Self::Roam => 0.15,
            Self::Blend => 0.03,
            Self::Leap => 0.2,
            Self::Hop => 0.37,
        };
        share * (1.0 - polish)
    }
}

/// The start of a climb.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Seed {
    pub point: Vec<f64>,
    /// That point, if it has been evaluated.
    pub sample: Option<Sample>,
    pub width: f64,
    /// The climb has this many times the usual ants.
    pub crowd: usize,
    pub lore: Lore,
}

impl Seed {
    fn at(point: Vec<f64>, width: f64, crowd: f64) -> Self {
        let width = width.max(NARROWEST);
        Self {
            point,
            sample: None,
            width,
            crowd: crowd.round() as usize,
            lore: Lore::new(width),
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
pub(super) fn scouted(space: &Points, samples: &[Sample], random: &mut Random) -> Vec<Seed> {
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

pub(super) fn roam(space: &Points, archive: &Archive, random: &mut Random) -> Option<Seed> {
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

/// The peaks that are blended: those as good as the best, and a few more.
pub(super) fn blended(archive: &Archive) -> &[Peak] {
    &archive.peaks[..archive.peaks.len().min(archive.globals() * 5 / 4 + 4)]
}

pub(super) fn blends(
    space: &Points,
    archive: &Archive,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<f64>> {
    let tops: Vec<_> = blended(archive)
        .iter()
        .map(|peak| peak.top.clone())
        .collect();
    let wheel = Wheel::new(tops.iter().map(|_| 1.0));
    let blend = |_| stepwise(space, &tops, &wheel, 0.0, random);
    (0..count).map(blend).collect()
}

/// The best of some blends or leaps that is on no known top, if it beats `bar` or nearly equals the
/// best peak. It is probably close to a top of its own.
pub(super) fn landed(
    space: &Points,
    archive: &Archive,
    samples: &[Sample],
    bar: &Peak,
) -> Option<Seed> {
    let is_good = |at: &&Sample| at.beats(&bar.top) || archive.gap(at) < 1e-6 * archive.relief;
    let mut good: Vec<_> = samples.iter().filter(is_good).collect();
    good.sort_by(|a, b| a.score.order(&b.score));
    good.into_iter().find_map(|sample| {
        let (away, nearest) = archive.nearest(space, &sample.solution, usize::MAX)?;
        (away > SAME.max(10.0 * archive.peaks[nearest].blur)).then(|| Seed {
            lore: Lore::new(bar.lore.origin),
            ..Seed::on(sample, away / 1000.0, 1.0)
        })
    })
}

/// A better peak may be about as far away as the climb to this one was wide, or in its fine detail.
/// The more hops have failed, the more ants the next may have.
pub(super) fn hop(space: &Points, peak: &Peak, random: &mut Random) -> Seed {
    let width = match random.random_bool(0.25) {
        true => peak.lore.reach * between(0.2, 2.0, random),
        false => peak.lore.origin * between(0.5, 3.0, random),
    };
    let width = width.min(0.3 * peak.isolation).min(0.2);
    let most = (2.0 * (1.0 + peak.lore.effort)).min(16.0);
    let crowd = between(1.0, most, random);
    let kick = |(variable, &x): (&Variable, _)| {
        gaussian(variable, x, 1.5 * width * variable.range(), random)
    };
    let point = space.variables().iter().zip(&peak.top.solution).map(kick);
    Seed::at(point.collect(), width, crowd)
}

/// Tops this close, as a share of the diagonal, are one without a test.
pub(super) const SAME: f64 = 1e-7;
