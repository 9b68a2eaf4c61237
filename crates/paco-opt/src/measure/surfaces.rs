//! The comparison of two algorithms' attainment surfaces (Angus 7.3.1, 7.3.4).
//!
//! Parallel diagonal lines cross the box that the fronts span. Where a line meets a surface is one
//! number, so rank tests apply. Neighbouring lines meet the same fronts and are far from
//! independent, so the test that decides takes one number from each run.

use super::{Alternative, Error, check, extents, kruskal_wallis, mann_whitney};

/// About this many lines are drawn.
const LINES: f64 = 100.0;

/// How the fronts of one algorithm's runs lie against another's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceComparison {
    /// Two-sided Mann-Whitney between the runs, each scored by its mean rank over the lines.
    pub p: f64,
    /// Angus's test: Kruskal-Wallis between the two median surfaces, each sampled once on every
    /// line. It ignores the spread between runs, so it holds no level.
    pub median_p: f64,
    /// Whether the first algorithm's runs rank as the nearer to the ideal point.
    pub is_first_ahead: bool,
    /// For each algorithm, the share of the lines on which its runs are ahead by a two-sided
    /// Mann-Whitney test.
    pub shares: [f64; 2],
}

/// Compares two sets of fronts. A line is won at a p-value below `level`.
pub fn compare_surfaces<P: AsRef<[f64]>>(
    fronts: [&[impl AsRef<[P]>]; 2],
    level: f64,
) -> Result<SurfaceComparison, Error> {
    let runs = fronts.into_iter().flatten();
    let all: Vec<_> = runs.flat_map(AsRef::as_ref).map(AsRef::as_ref).collect();
    check(&all, all.first().ok_or(Error::EmptySet)?.len())?;
    let extents = extents(&all);
    let (mut medians, mut wins) = ([Vec::new(), Vec::new()], [0.0; 2]);
    let origins = origins(extents.len());
    let mut scores = fronts.map(|runs| vec![0.0; runs.len()]);
    for origin in &origins {
        let along = |point: &P| {
            let axes = point.as_ref().iter().zip(&extents).zip(origin);
            let steps = axes.map(|((value, (low, high)), origin)| {
                (value - low) / (high - low).max(f64::MIN_POSITIVE) - origin
            });
            steps.fold(f64::NEG_INFINITY, f64::max)
        };
        let crossing = |front: &[P]| front.iter().map(along).fold(f64::INFINITY, f64::min);
        let mut crossings =
            fronts.map(|runs| Vec::from_iter(runs.iter().map(|run| crossing(run.as_ref()))));
        let test = mann_whitney(&crossings[0], &crossings[1], Alternative::TwoSided)?;
        if test.p < level {
            wins[usize::from(test.effect > 0.5)] += 1.0;
        }
        let mut pooled = crossings.concat();
        pooled.sort_unstable_by(f64::total_cmp);
        for (score, crossing) in scores.iter_mut().flatten().zip(crossings.iter().flatten()) {
            // Twice the rank, of which ties have the mean.
            let before = pooled.partition_point(|other| other < crossing);
            *score += (before + pooled.partition_point(|other| other <= crossing)) as f64;
        }
        for (crossings, medians) in crossings.iter_mut().zip(&mut medians) {
            let middle = (crossings.len() - 1) / 2;
            medians.push(*crossings.select_nth_unstable_by(middle, f64::total_cmp).1);
        }
    }
    let test = mann_whitney(&scores[0], &scores[1], Alternative::TwoSided)?;
    Ok(SurfaceComparison {
        p: test.p,
        median_p: kruskal_wallis(&medians)?.p,
        is_first_ahead: test.effect < 0.5,
        shares: wins.map(|count| count / origins.len() as f64),
    })
}

/// A grid on each face of the unit box that touches the ideal point.
fn origins(objectives: usize) -> Vec<Vec<f64>> {
    let free = objectives - 1;
    let side = (LINES / objectives as f64).powf(1.0 / free.max(1) as f64);
    let side = (side.round() as usize).max(1);
    let origin = |face: usize, cell: usize| {
        let place = |axis| ((cell / side.pow(axis) % side) as f64 + 0.5) / side as f64;
        let mut origin: Vec<_> = (0..free as u32).map(place).collect();
        origin.insert(face, 0.0);
        origin
    };
    let face = |face| (0..side.pow(free as u32)).map(move |cell| origin(face, cell));
    (0..objectives).flat_map(face).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten runs near the line from (0, left) to (1, right).
    fn runs(left: f64, right: f64) -> Vec<Vec<[f64; 2]>> {
        let point = |x: f64, run: i32| [x, left + (right - left) * x + f64::from(run) * 1e-4];
        let front = |run| {
            (0..=500)
                .map(|x| point(f64::from(x) / 500.0, run))
                .collect()
        };
        (0..10).map(front).collect()
    }

    #[test]
    fn a_front_that_is_ahead_everywhere_wins() {
        let (near, far) = (runs(1.0, 0.0), runs(1.5, 0.5));
        let found = compare_surfaces([&near[..], &far], 0.05).unwrap();
        assert!(found.is_first_ahead && found.p < 1e-3 && found.shares[0] > 0.95);
        assert!(found.median_p < 1e-6);
        assert_eq!(found.shares[1], 0.0);
        let same = compare_surfaces([&near[..], &near], 0.05).unwrap();
        assert_eq!((same.p, same.shares), (1.0, [0.0; 2]));
    }

    #[test]
    fn fronts_that_cross_share_the_lines() {
        let found = compare_surfaces([&runs(1.0, 0.0)[..], &runs(0.8, 0.2)], 0.05).unwrap();
        assert!(found.median_p > 0.05 && found.shares.iter().all(|&share| share > 0.3));
    }
}
