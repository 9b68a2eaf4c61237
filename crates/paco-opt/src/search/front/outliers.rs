//! Dominance-resistant solutions, and α-dominance to be rid of them (Ikeda, Kita and Kobayashi 2001).
//!
//! Above two objectives, a point far behind the front is seldom dominated if it is the least bit
//! better in one of them. Such points crowd out the rest, and set the ranges that scale the front.

use super::{Fronted, costs};
use crate::measure::{self, normalised};
use crate::problem::function::Values;
use crate::search::Member;

/// The least gain that is worth a loss of 1, for each objective above two. With 0.02 in three
/// objectives, MOP7's front loses its ends.
const TRADE_OFF: f64 = 0.005;
const GREATEST_TRADE_OFF: f64 = 0.02;

/// Gives those of the first rank that another α-dominates a rank of their own, behind it.
pub(super) fn demote_outliers<P: Fronted>(all: &[&Member<P>], ranks: &mut [usize]) {
    let objectives = all.first().map_or(0, |at| at.score.costs.len());
    if objectives <= 2 {
        return;
    }
    let is_first = |&index: &usize| ranks[index] == 0 && !all[index].score.is_failed();
    let first: Vec<_> = (0..all.len()).filter(is_first).collect();
    let alpha = (TRADE_OFF * (objectives - 2) as f64).min(GREATEST_TRADE_OFF);
    let points = normalised(&costs(first.iter().map(|&index| all[index])));
    // By the whole ranges, one outlier would make its objective count for nothing among the rest. By
    // the usual ones, a point that opens a new part of the front would be an outlier. Both must agree.
    let scales = [vec![1.0; objectives], usual_ranges(&points, objectives)];
    let [whole, usual] = scales.map(|ranges| alpha_ranks(&points, &ranges, alpha));
    for rank in ranks.iter_mut().filter(|rank| **rank > 0) {
        *rank += 1;
    }
    for (at, index) in first.into_iter().enumerate() {
        ranks[index] = whole[at].min(usual[at]).min(1);
    }
}

/// For each objective of normalised points, the range without its highest tenth.
fn usual_ranges(points: &[Vec<f64>], objectives: usize) -> Vec<f64> {
    let range = |axis: usize| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        let place = values.len().checked_sub(1)? * 9 / 10;
        Some(*values.select_nth_unstable_by(place, f64::total_cmp).1).filter(|at| at.is_normal())
    };
    (0..objectives)
        .map(|axis| range(axis).unwrap_or(1.0))
        .collect()
}

/// The ranks when each objective, over its range, has `alpha` of their sum added.
fn alpha_ranks(points: &[Vec<f64>], ranges: &[f64], alpha: f64) -> Vec<usize> {
    let blended = |point: &Vec<f64>| -> Values {
        let scaled = point.iter().zip(ranges).map(|(value, range)| value / range);
        let blend = alpha * scaled.clone().sum::<f64>();
        scaled.map(|value| value + blend).collect()
    };
    measure::ranks(&Vec::from_iter(points.iter().map(blended)))
}
