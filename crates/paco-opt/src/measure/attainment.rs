//! Summary attainment surfaces (Angus 7.3.1): what a given share of runs reached.

use super::dominance::front;
use super::order::order;
use super::{Error, check, weakly_dominates};

/// The work grows as the points to the power of the objectives less one. This much takes seconds.
const MOST_WORK: f64 = 2e9;

/// The best points that at least `percentile` per cent of the sets weakly dominate, by rising
/// first objective. 0 gives the best surface, 50 the median and 100 the worst.
///
/// ```
/// # use paco_opt as paco;
/// let runs = [vec![[1.0, 3.0], [3.0, 1.0]], vec![[2.0, 2.0]]];
/// let worst = paco::measure::attainment_surface(&runs, 100.0)?;
/// assert_eq!(worst, [[2.0, 3.0], [3.0, 2.0]]);
/// # Ok::<(), paco::measure::Error>(())
/// ```
pub fn attainment_surface<P: AsRef<[f64]>>(
    sets: &[impl AsRef<[P]>],
    percentile: f64,
) -> Result<Vec<Vec<f64>>, Error> {
    if !(0.0..=100.0).contains(&percentile) {
        return Err(Error::Percentile);
    }
    let first = sets.iter().find_map(|set| set.as_ref().first());
    let objectives = first.ok_or(Error::EmptySet)?.as_ref().len();
    let most = MOST_WORK.powf(1.0 / (objectives as f64 - 1.0).max(0.0)) as usize;
    let mut points = Vec::new();
    for (run, set) in sets.iter().map(AsRef::as_ref).enumerate() {
        check(set, objectives)?;
        for index in front(set) {
            if points.len() == most {
                return Err(Error::TooManyPoints { objectives, most });
            }
            points.push((set[index].as_ref(), run));
        }
    }
    // 28% of 25 runs are 7, though the product rounds to a little more.
    let level = (percentile / 100.0 * sets.len() as f64 - 1e-9).ceil();
    let sorted = order(points.len(), |index| points[index].0[0]);
    let points: Vec<_> = sorted.iter().map(|&at| points[at as usize]).collect();
    let sweep = Sweep {
        runs: sets.len(),
        level: (level as usize).max(1),
    };
    let mut surface = match objectives {
        1 => {
            let attained = points.get(sweep.level - 1);
            Vec::from_iter(attained.map(|point| point.0.to_vec()))
        }
        _ => sweep.surface(&points, objectives),
    };
    surface.sort_by(|a, b| a.partial_cmp(b).expect("the values are finite"));
    Ok(surface)
}

struct Sweep {
    runs: usize,
    /// How many of them must attain a point.
    level: usize,
}

impl Sweep {
    /// The surface in the first `objectives` of points, which come with their runs and by rising
    /// first objective: what each slice along the last of those adds to the slice before it.
    fn surface(&self, points: &[(&[f64], usize)], objectives: usize) -> Vec<Vec<f64>> {
        if objectives == 2 {
            let steps = self.steps(points.iter().copied());
            return steps.into_iter().map(Vec::from).collect();
        }
        let last = objectives - 1;
        let mut depths: Vec<_> = points.iter().map(|point| point.0[last]).collect();
        depths.sort_by(f64::total_cmp);
        depths.dedup();
        let (mut surface, mut before) = (Vec::new(), Vec::new());
        let mut steps_before: Vec<[f64; 2]> = Vec::new();
        for depth in depths {
            let within = points
                .iter()
                .copied()
                .filter(|point| point.0[last] <= depth);
            if last == 2 {
                let steps = self.steps(within);
                let is_new = |step: &&[f64; 2]| {
                    let at = steps_before.partition_point(|old| old[0] < step[0]);
                    steps_before.get(at) != Some(step)
                };
                let new = steps.iter().filter(is_new);
                surface.extend(new.map(|step| vec![step[0], step[1], depth]));
                steps_before = steps;
            } else {
                let slice = self.surface(&within.collect::<Vec<_>>(), last);
                let is_new = |point: &&Vec<f64>| {
                    !before
                        .iter()
                        .any(|old: &Vec<f64>| weakly_dominates(old, point))
                };
                let new = slice.iter().filter(is_new);
                surface.extend(new.map(|point| [point, &[depth][..]].concat()));
                before = slice;
            }
        }
        surface
    }

    /// The surface in the first two objectives.
    fn steps<'a>(&self, points: impl Iterator<Item = (&'a [f64], usize)>) -> Vec<[f64; 2]> {
        let mut least = vec![f64::INFINITY; self.runs];
        let mut sorted = least.clone();
        let mut steps: Vec<[f64; 2]> = Vec::new();
        for (point, run) in points {
            if point[1] >= least[run] {
                continue;
            }
            let old = sorted.partition_point(|&value| value < least[run]);
            let new = sorted.partition_point(|&value| value < point[1]);
            sorted.copy_within(new..old, new + 1);
            (sorted[new], least[run]) = (point[1], point[1]);
            let attained = sorted[self.level - 1];
            if attained < steps.last().map_or(f64::INFINITY, |step| step[1]) {
                steps.pop_if(|step| step[0] == point[0]);
                steps.push([point[0], attained]);
            }
        }
        steps
    }
}
