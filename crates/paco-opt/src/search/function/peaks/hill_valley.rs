//! The hill-valley test (Ursem, 1999): two points share a peak unless one between them is worse
//! than both. It needs no radius.

use rand::RngExt;

use crate::problem::function::Variable;
use crate::search::Random;
use crate::search::function::cma::fitness;
use crate::search::function::{Points, Sample};

/// The points of one test.
pub(super) const PROBES: usize = 4;
/// Each is drawn between two of these shares of the way, so that no regular pattern fools the
/// test. They crowd towards the worse end, beside which a valley is easiest to miss.
const MARKS: [f64; PROBES + 1] = [0.03, 0.15, 0.35, 0.6, 0.85];

/// The points to evaluate between two samples.
pub(super) fn probes(space: &Points, ends: [&Sample; 2], random: &mut Random) -> Vec<Vec<f64>> {
    let [from, to] = worse_first(ends).map(|end| &end.solution);
    let probe = |marks: &[f64]| {
        let share = random.random_range(marks[0]..marks[1]);
        let between = |(variable, (from, to)): (&Variable, (&f64, &f64))| {
            variable.nearest(from + share * (to - from))
        };
        let coordinates = space.variables().iter().zip(from.iter().zip(to));
        coordinates.map(between).collect()
    };
    MARKS.windows(2).map(probe).collect()
}

/// Whether a probe is worse than both ends by more than `tolerance`.
pub(super) fn divides(ends: [&Sample; 2], probes: &[Sample], tolerance: f64) -> bool {
    let [worse, _] = worse_first(ends);
    probes.iter().any(|probe| {
        let is_alike = probe.score.is_feasible() == worse.score.is_feasible();
        worse.beats(probe)
            && (!is_alike || fitness(&probe.score) - fitness(&worse.score) > tolerance)
    })
}

fn worse_first([a, b]: [&Sample; 2]) -> [&Sample; 2] {
    if a.beats(b) { [b, a] } else { [a, b] }
}
