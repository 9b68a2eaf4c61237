//! The indicators of a problem's fronts, on a scale that poor points do not set.

use rayon::prelude::*;

use crate::study::manifest::Subject;
use paco_opt::measure::{
    Error, additive_epsilon, dominates, estimate_hypervolume, extents, hypervolume_within,
    igd_plus, non_dominated,
};

/// The hypervolume's reference point, in scaled objectives.
const REFERENCE: f64 = 1.1;
/// A point that gains less than this for each unit that it loses in the other objectives is an
/// outlier (α-dominance). DTLZ1 and DTLZ3 leave many: next to 0 in some objectives, and so
/// dominated by nothing, but hundreds of times too large in another.
const LEAST_TRADE_OFF: f64 = 0.01;
/// An outlier is also this many times as far from the ideal as the upper quartile is.
const FAR: f64 = 2.0;
/// The work that an exact hypervolume may take for one run: some tenths of a second.
const MOST_COMPARISONS: u64 = 500_000_000;
const SAMPLES: usize = 100_000;

type Front<'a> = &'a [Vec<f64>];

/// How a problem's fronts were measured. All values are costs to minimise.
pub(super) struct Yardstick {
    /// For each objective, the values that are scaled to 0 and to 1.
    pub scale: Vec<(f64, f64)>,
    /// The hypervolume's reference point, unscaled.
    pub reference: Vec<f64>,
    /// If hypervolumes are estimated, the largest standard error.
    pub standard_error: Option<f64>,
}

/// Each front's hypervolume, epsilon and IGD+. The last is infinite without a reference set.
pub(super) fn measure(
    subject: &Subject,
    fronts: &[Front],
) -> Result<(Yardstick, Vec<[f64; 3]>), Error> {
    let all: Vec<_> = fronts.iter().copied().flatten().collect();
    let best: Vec<_> = non_dominated(&all).into_iter().map(|at| all[at]).collect();
    let scale = scale(&best, fronts);
    let best: Vec<_> = best.iter().map(|point| scaled(point, &scale)).collect();
    let scale_all = |front: &Front| Vec::from_iter(front.iter().map(|at| scaled(at, &scale)));
    let scaled_fronts: Vec<_> = fronts.iter().map(scale_all).collect();
    let (reference, (volumes, standard_error)) = match &subject.reference {
        Some(given) => {
            let reference = subject.turned(given);
            let volumes = volumes(fronts, &reference)?;
            (reference, volumes)
        }
        None => {
            let beyond = |&(low, high): &(f64, f64)| low + REFERENCE * (high - low);
            let volumes = volumes(&scaled_fronts, &vec![REFERENCE; subject.goals.len()])?;
            (scale.iter().map(beyond).collect(), volumes)
        }
    };
    let distance = |found| match found {
        Err(Error::EmptySet | Error::Overflow) => Ok(f64::INFINITY),
        found => found,
    };
    let set = subject.reference_set.as_deref().unwrap_or_default();
    let all = |((front, scaled), volume): ((&Front, &Vec<_>), f64)| {
        let epsilon = distance(additive_epsilon(scaled, &best))?;
        Ok([volume, epsilon, distance(igd_plus(front, set))?])
    };
    let values = fronts.par_iter().zip(&scaled_fronts).zip(volumes).map(all);
    let values = values.collect::<Result<_, Error>>()?;
    let yardstick = Yardstick {
        scale,
        reference,
        standard_error,
    };
    Ok((yardstick, values))
}

/// Exact if every front can afford it, and else all estimated, with the largest standard error.
fn volumes(
    fronts: &[impl AsRef<[Vec<f64>]> + Sync],
    reference: &[f64],
) -> Result<(Vec<f64>, Option<f64>), Error> {
    let exact = (fronts.par_iter())
        .map(|front| hypervolume_within(front.as_ref(), reference, MOST_COMPARISONS).transpose());
    if let Some(exact) = exact.collect::<Option<Result<_, _>>>() {
        return Ok((exact?, None));
    }
    let estimates =
        (fronts.par_iter()).map(|front| estimate_hypervolume(front.as_ref(), reference, SAMPLES));
    let estimates: Vec<_> = estimates.collect::<Result<_, _>>()?;
    let errors = estimates.iter().map(|at| at.standard_error);
    let values = estimates.iter().map(|at| at.value).collect();
    Ok((values, errors.reduce(f64::max)))
}

fn scaled(point: &[f64], scale: &[(f64, f64)]) -> Vec<f64> {
    // Halves cannot overflow, and a penalty such as 1e308 stays finite.
    let share = |(value, (low, high)): (&f64, &(f64, f64))| {
        ((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE)).min(1e300)
    };
    point.iter().zip(scale).map(share).collect()
}

/// The ideal and the nadir of the `best` points, less their outliers.
fn scale(best: &[&Vec<f64>], fronts: &[Front]) -> Vec<(f64, f64)> {
    let (mut kept, ideal) = (best.to_vec(), extents(best));
    // Each outlier that goes sharpens the scale on which the next is seen.
    while drop_outliers(&mut kept) {}
    let ends = ideal.into_iter().zip(extents(&kept));
    let mut scale: Vec<_> = ends.map(|(all, kept)| (all.0, kept.1)).collect();
    // Where the best points agree, the runs that fall short of them are all that gives a scale.
    for (axis, (low, high)) in scale.iter_mut().enumerate() {
        if low == high {
            let values = fronts.iter().copied().flatten().map(|point| point[axis]);
            let mut worse: Vec<_> = values.filter(|value| value > low).collect();
            worse.sort_by(f64::total_cmp);
            *high = (worse.get(worse.len() / 2).copied()).unwrap_or(*low + low.abs().max(1.0));
        }
    }
    scale
}

/// Drops the points that lie far out in an objective and that another α-dominates, and says whether
/// there were any. Both are judged on a scale up to the upper quartile, which they cannot stretch.
fn drop_outliers(points: &mut Vec<&Vec<f64>>) -> bool {
    let bulk = |(axis, (low, high)): (usize, (f64, f64))| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        let quartile =
            *(values.select_nth_unstable_by((points.len() - 1) * 3 / 4, f64::total_cmp)).1;
        (low, if quartile > low { quartile } else { high })
    };
    let scale: Vec<_> = extents(points).into_iter().enumerate().map(bulk).collect();
    let blend = |point: &&Vec<f64>| {
        let point = scaled(point, &scale);
        let sum: f64 = point.iter().sum();
        Vec::from_iter(point.iter().map(|own| own + LEAST_TRADE_OFF * (sum - own)))
    };
    let blended: Vec<_> = points.iter().map(blend).collect();
    points.retain(|point| {
        let (is_far, own) = (
            scaled(point, &scale).iter().any(|&at| at > FAR),
            blend(point),
        );
        !(is_far && blended.iter().any(|other| dominates(other, &own)))
    });
    points.len() < blended.len()
}
