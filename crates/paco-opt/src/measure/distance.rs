//! How far a front is from a reference set: epsilon (Angus 7.3.3), IGD and IGD+. Lower is better.

use super::{Error, check};
use crate::vector::vectorised;

/// Points are compared this many at a time, in vectors.
const BLOCK: usize = 16;

/// The square of the Euclidean distance between two points.
#[inline]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// The least amount that, taken from every objective, makes `front` weakly dominate `reference`.
pub fn additive_epsilon(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
) -> Result<f64, Error> {
    epsilon(front, reference, |_, own, other| own - other)
}

/// The least factor that, dividing every objective, makes `front` weakly dominate `reference`.
///
/// Values must be above 0. A maximised objective is passed negated, as everywhere, and named in
/// `is_negated`; the factor then multiplies it.
pub fn multiplicative_epsilon(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
    is_negated: &[bool],
) -> Result<f64, Error> {
    let is_negated = |axis: usize| is_negated.get(axis) == Some(&true);
    let is_wrong =
        |(axis, &value): (usize, &f64)| value == 0.0 || (value < 0.0) != is_negated(axis);
    let points = front.iter().map(AsRef::as_ref);
    let mut points = points.chain(reference.iter().map(AsRef::as_ref));
    if points.any(|point| point.iter().enumerate().any(is_wrong)) {
        return Err(Error::NotPositive);
    }
    epsilon(front, reference, |axis, own, other| {
        if is_negated(axis) {
            other / own
        } else {
            own / other
        }
    })
}

/// The mean distance from each reference point to the nearest point of `front`.
pub fn igd(front: &[impl AsRef<[f64]>], reference: &[impl AsRef<[f64]>]) -> Result<f64, Error> {
    mean_distance(front, reference, |gap| gap)
}

/// IGD+: the same, counting only the objectives in which the front's point is the worse. Unlike
/// IGD, it never prefers a dominated front.
pub fn igd_plus(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
) -> Result<f64, Error> {
    mean_distance(front, reference, |gap| larger(gap, 0.0))
}

fn epsilon(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
    gap: impl Fn(usize, f64, f64) -> f64,
) -> Result<f64, Error> {
    let blocks = blocks(front, reference)?;
    let mut worst = f64::NEG_INFINITY;
    for point in reference {
        let widen = |so_far, axis, own, other| larger(so_far, gap(axis, own, other));
        let least = nearest(&blocks, point.as_ref(), f64::NEG_INFINITY, worst, widen);
        worst = worst.max(least);
    }
    worst.is_finite().then_some(worst).ok_or(Error::Overflow)
}

fn mean_distance(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
    counted: impl Fn(f64) -> f64,
) -> Result<f64, Error> {
    let blocks = blocks(front, reference)?;
    let add = |sum, _, own: f64, other: f64| sum + counted(own - other) * counted(own - other);
    let distances = reference
        .iter()
        .map(|point| nearest(&blocks, point.as_ref(), 0.0, 0.0, add).sqrt());
    let mean = distances.sum::<f64>() / reference.len() as f64;
    mean.is_finite().then_some(mean).ok_or(Error::Overflow)
}

/// One objective of [`BLOCK`] points after another. The last point fills the last block.
fn blocks(
    front: &[impl AsRef<[f64]>],
    reference: &[impl AsRef<[f64]>],
) -> Result<Vec<[f64; BLOCK]>, Error> {
    let (Some(first), Some(_)) = (front.first(), reference.first()) else {
        return Err(Error::EmptySet);
    };
    let objectives = first.as_ref().len();
    check(front, objectives)?;
    check(reference, objectives)?;
    let mut blocks = Vec::new();
    for points in front.chunks(BLOCK) {
        let value = |lane: usize, axis: usize| points[lane.min(points.len() - 1)].as_ref()[axis];
        blocks.extend((0..objectives).map(|axis| std::array::from_fn(|lane| value(lane, axis))));
    }
    Ok(blocks)
}

/// The least, over the front, of a fold over the objectives; or `enough` if that is more.
#[inline]
fn nearest(
    blocks: &[[f64; BLOCK]],
    point: &[f64],
    start: f64,
    enough: f64,
    fold: impl Fn(f64, usize, f64, f64) -> f64,
) -> f64 {
    vectorised!({
        let mut least = [f64::INFINITY; BLOCK];
        for block in blocks.chunks_exact(point.len()) {
            let mut gaps = [start; BLOCK];
            for (axis, (values, &other)) in block.iter().zip(point).enumerate() {
                for lane in 0..BLOCK {
                    gaps[lane] = fold(gaps[lane], axis, values[lane], other);
                }
            }
            let mut is_enough = false;
            for (least, gap) in least.iter_mut().zip(gaps) {
                *least = if gap < *least { gap } else { *least };
                is_enough |= gap <= enough;
            }
            if is_enough {
                return enough;
            }
        }
        least.into_iter().fold(f64::INFINITY, f64::min)
    })
}

/// One instruction, where `f64::max` also has to look for NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
