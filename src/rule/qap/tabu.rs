//! The reference's tabu search (Taillard 1991), with bans that are counted in periods of swaps.

use super::exchange::difference;
use super::{BAN_PERIOD, Tables};
use crate::rule::RuleParameters;
use crate::rule::stream::Stream;

/// The best assignment on a walk from `assignment`; of equals, the first.
pub(super) fn search(
    tables: &Tables,
    parameters: &RuleParameters,
    mut assignment: Vec<u32>,
    mut stream: Stream,
) -> Vec<u32> {
    let size = assignment.len();
    let tenure = parameters.longest_ban(tables.size()).into();
    // The period in which a facility may return to a location.
    let mut returns = vec![vec![0; size]; size];
    let mut effects = vec![vec![0; size]; size];
    for facility in 0..size {
        renew(tables, &assignment, &mut effects, facility);
    }
    let (mut best, mut above_best) = (assignment.clone(), 0);
    for swaps in 0..parameters.swaps_of_an_ant(tables.size()) {
        let period = |swaps: u32| u64::from(swaps.div_ceil(BAN_PERIOD));
        let may_go = |facility: usize, to: usize| {
            returns[facility][assignment[to] as usize] <= period(swaps)
        };
        let (mut least, mut pair) = (i64::MAX, None);
        for (r, row) in effects.iter().enumerate() {
            for (s, &effect) in row.iter().enumerate().skip(r + 1) {
                if effect < least && effect != 0 && (may_go(r, s) || may_go(s, r)) {
                    (least, pair) = (effect, Some((r, s)));
                }
            }
        }
        let Some((r, s)) = pair else { break };
        for facility in [r, s] {
            let ban = 1 + stream.take().below(tenure);
            returns[facility][assignment[facility] as usize] = period(swaps + 1) + ban;
        }
        assignment.swap(r, s);
        update(tables, &assignment, &mut effects, r, s);
        above_best += least;
        if above_best < 0 {
            (best, above_best) = (assignment.clone(), 0);
        }
    }
    best
}

/// Makes `effects[i][j]`, for i below j, that of the assignment in which `r` and `s` have swapped.
fn update(tables: &Tables, assignment: &[u32], effects: &mut [Vec<i64>], r: usize, s: usize) {
    let size = assignment.len();
    let a = |i: usize, j: usize| i64::from(tables.flows(i as u32)[j]);
    let b = |i: usize, j: usize| i64::from(tables.distances(assignment[i])[assignment[j] as usize]);
    let outward = |k| (a(r, k) - a(s, k), b(r, k) - b(s, k));
    let inward = |k| (a(k, r) - a(k, s), b(k, r) - b(k, s));
    let changes = Vec::from_iter((0..size).map(|k| [outward(k), inward(k)]));
    for (i, row) in effects.iter_mut().enumerate() {
        for (effect, of_j) in row.iter_mut().zip(&changes).skip(i + 1) {
            for (&(a_i, b_i), &(a_j, b_j)) in changes[i].iter().zip(of_j) {
                // The effects of `r` and `s` may wrap here. They are replaced below.
                *effect = effect.wrapping_add((a_i - a_j).wrapping_mul(b_j - b_i));
            }
        }
    }
    renew(tables, assignment, effects, r);
    renew(tables, assignment, effects, s);
}

/// Computes the effect of each swap of `facility`.
fn renew(tables: &Tables, assignment: &[u32], effects: &mut [Vec<i64>], facility: usize) {
    for other in (0..assignment.len()).filter(|&other| other != facility) {
        let (r, s) = (other.min(facility), other.max(facility));
        effects[r][s] = difference(tables, assignment, r, s);
    }
}
