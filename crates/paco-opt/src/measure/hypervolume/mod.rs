//! The hypervolume (Angus 7.3.2) in any number of objectives: exact, or estimated by sampling.

mod estimate;
mod ranked;
mod staircase;

use super::order::order;
use super::{Error, check, strongly_dominates};
pub use estimate::{Estimate, estimate_hypervolume};
pub(super) use ranked::Ranked;
use staircase::Staircase;

/// The multiplier of Fibonacci hashing.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The volume that the points dominate, up to `reference`. Higher is better.
///
/// Duplicates, dominated points and points that are not better than the reference add nothing. The
/// time grows exponentially with the objectives; [`hypervolume_within`] limits it.
///
/// ```
/// # use paco_opt as paco;
/// let front = [[1.0, 2.0], [2.0, 1.0], [2.0, 1.0], [4.0, 0.0]];
/// assert_eq!(paco::measure::hypervolume(&front, &[3.0, 3.0]), Ok(3.0));
/// ```
pub fn hypervolume(points: &[impl AsRef<[f64]>], reference: &[f64]) -> Result<f64, Error> {
    hypervolume_within(points, reference, u64::MAX)?.ok_or(Error::Overflow)
}

/// The exact hypervolume, or `None` if it takes more than about `comparisons` of two values. Up to
/// three objectives need only sorting, and always have a result.
pub fn hypervolume_within(
    points: &[impl AsRef<[f64]>],
    reference: &[f64],
    comparisons: u64,
) -> Result<Option<f64>, Error> {
    check(&[reference], reference.len())?;
    check(points, reference.len())?;
    let points = points.iter().map(AsRef::as_ref);
    let inside = points.filter(|point| strongly_dominates(point, reference));
    let volume = match *reference {
        [limit] => inside.fold(0.0, |length, point| (limit - point[0]).max(length)),
        [right, top] => area(
            &inside.map(|at| [at[0], at[1]]).collect::<Vec<_>>(),
            right,
            top,
        ),
        [a, b, c] => {
            let inside = sifted(inside.map(|at| [at[0], at[1], at[2]]), reference);
            volume(&inside, [a, b, c])
        }
        _ => match Ranked::new(&sifted(inside, reference), reference).volume(comparisons) {
            Some(volume) => volume,
            None => return Ok(None),
        },
    };
    (volume.is_finite().then_some(Some(volume))).ok_or(Error::Overflow)
}

/// The points, less most duplicates and those behind the one that dominates most. If they are not a
/// front, that saves sorting most of them.
fn sifted<P: AsRef<[f64]> + Copy>(points: impl Iterator<Item = P>, reference: &[f64]) -> Vec<P> {
    let mut points: Vec<_> = points.collect();
    let mut largest = (f64::NEG_INFINITY, None);
    for point in &points {
        let sides = point.as_ref().iter().zip(reference);
        let cuboid: f64 = sides.map(|(low, high)| high - low).product();
        if cuboid > largest.0 {
            largest = (cuboid, Some(*point));
        }
    }
    if let (_, Some(best)) = largest {
        let mut recent = vec![best; (points.len() / 2).clamp(1, 4096).next_power_of_two()];
        points.retain(|point| {
            let mix = |hash: u64, value: &f64| {
                (hash.rotate_left(29) ^ value.to_bits()).wrapping_mul(SCATTER)
            };
            let slot = (point.as_ref().iter().fold(0, mix) >> 52) as usize & (recent.len() - 1);
            let pairs = point.as_ref().iter().zip(best.as_ref());
            let leads = pairs.fold(false, |leads, (own, best)| leads | (own < best));
            let twin = std::mem::replace(&mut recent[slot], *point);
            leads && point.as_ref() != twin.as_ref()
        });
        points.push(best);
    }
    points
}

fn area(points: &[[f64; 2]], right: f64, mut top: f64) -> f64 {
    let mut area = 0.0;
    for index in order(points.len(), |index| points[index][0]) {
        let [first, second] = points[index as usize];
        let lower = if second < top { second } else { top };
        area += (right - first) * (top - lower);
        top = lower;
    }
    area
}

fn volume(points: &[[f64; 3]], reference: [f64; 3]) -> f64 {
    let by_first = order(points.len(), |index| points[index][0]);
    let points: Vec<_> = by_first.iter().map(|&at| points[at as usize]).collect();
    let firsts: Vec<_> = points.iter().map(|point| point[0]).collect();
    let by_third = order(points.len(), |rank| points[rank][2]);
    let point = |&rank: &u32| (rank, points[rank as usize][1], points[rank as usize][2]);
    let sweep: Vec<_> = by_third.iter().map(point).collect();
    Staircase::new(points.len()).volume(&firsts, sweep.into_iter(), reference)
}
