//! Pareto dominance, and the ranks and crowding distances of NSGA-II (Angus 7.2).

use std::collections::BTreeMap;

use super::order::{lexicographic, order, sortable};

/// Whether `a` is no worse than `b` in every objective.
#[inline]
pub fn weakly_dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b)
}

/// Whether `a` is no worse than `b` in every objective, and better in one.
#[inline]
pub fn dominates(a: &[f64], b: &[f64]) -> bool {
    weakly_dominates(a, b) && a != b
}

/// Whether `a` is better than `b` in every objective.
#[inline]
pub fn strongly_dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a < b)
}

/// The indices of the points that none dominates, by rising first objective. Of equal points,
/// only the first is listed.
pub fn non_dominated(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    front(points).collect()
}

/// The same, one by one.
pub(super) fn front(points: &[impl AsRef<[f64]>]) -> impl Iterator<Item = usize> {
    let mut members = Vec::new();
    // In three objectives, the members' front in the last two: the second's key to the third.
    let mut steps = BTreeMap::new();
    let sorted = lexicographic(points).into_iter();
    sorted.map(|index| index as usize).filter(move |&index| {
        let point = points[index].as_ref();
        if let &[_, second, third] = point {
            let key = sortable(second);
            let before = steps.range(..=key).next_back();
            if before.is_some_and(|(_, &least)| least <= third) {
                return false;
            }
            while let Some((&covered, _)) = (steps.range(key..).next()).filter(|at| *at.1 >= third)
            {
                steps.remove(&covered);
            }
            steps.insert(key, third);
        } else if covers(points, &members, point) {
            return false;
        }
        members.push(index);
        true
    })
}

/// Each point's rank: 0 if none dominates it, and else one more than the highest that does.
///
/// # Panics
/// It may, if the points differ in length.
pub fn ranks(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    let mut ranks = vec![0; points.len()];
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    let mut last: Option<usize> = None;
    for index in lexicographic(points) {
        let (index, point) = (index as usize, points[index as usize].as_ref());
        if let Some(twin) = last.filter(|&last| points[last].as_ref() == point) {
            ranks[index] = ranks[twin];
            continue;
        }
        // A front that dominates the point is itself dominated by every front before it.
        let rank = fronts.partition_point(|front| covers(points, front, point));
        if rank == fronts.len() {
            fronts.push(Vec::new());
        }
        fronts[rank].push(index);
        (ranks[index], last) = (rank, Some(index));
    }
    ranks
}

/// Whether a member of `front`, all of which sort before `point`, weakly dominates it.
#[inline]
fn covers(points: &[impl AsRef<[f64]>], front: &[usize], point: &[f64]) -> bool {
    // In two objectives, the last member has the least second one.
    let suspects = if point.len() <= 2 { 1 } else { front.len() };
    let mut latest = front.iter().rev().take(suspects);
    latest.any(|&member| weakly_dominates(points[member].as_ref(), point))
}

/// For each point of a front, the sum over the objectives of the gap between its two neighbours,
/// as a share of that objective's range. It is infinite at the ends.
///
/// # Panics
/// It may, if the points differ in length.
pub fn crowding_distances(front: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let mut distances = vec![0.0; front.len()];
    for axis in 0..front.first().map_or(0, |point| point.as_ref().len()) {
        let value = |index: u32| front[index as usize].as_ref()[axis];
        let sorted = order(front.len(), |index| value(index as u32));
        let (first, last) = (sorted[0], sorted[front.len() - 1]);
        let range = value(last) - value(first);
        if range > 0.0 && range.is_finite() {
            for three in sorted.windows(3) {
                distances[three[1] as usize] += (value(three[2]) - value(three[0])) / range;
            }
            distances[first as usize] = f64::INFINITY;
            distances[last as usize] = f64::INFINITY;
        }
    }
    distances
}

/// The least and the greatest value of each objective: of a front, its ideal and nadir points.
pub fn extents(points: &[impl AsRef<[f64]>]) -> Vec<(f64, f64)> {
    let count = points.first().map_or(0, |point| point.as_ref().len());
    let mut extents = vec![(f64::INFINITY, f64::NEG_INFINITY); count];
    for point in points {
        for ((low, high), &value) in extents.iter_mut().zip(point.as_ref()) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    extents
}

/// The points with each objective scaled to run from 0 to 1 (Angus, Algorithm 14). One that does
/// not vary becomes 0.
pub fn normalised(points: &[impl AsRef<[f64]>]) -> Vec<Vec<f64>> {
    let extents = extents(points);
    let scaled = |(value, &(low, high)): (&f64, &(f64, f64))| {
        // Halves cannot overflow.
        let range = high / 2.0 - low / 2.0;
        if range > 0.0 {
            (value / 2.0 - low / 2.0) / range
        } else {
            0.0
        }
    };
    points
        .iter()
        .map(|point| point.as_ref().iter().zip(&extents).map(scaled).collect())
        .collect()
}
