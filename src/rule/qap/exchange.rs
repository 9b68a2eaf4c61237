//! The reference's pair exchange: first improvement, round and round the pairs.

use super::Tables;

/// Tries the pairs (0, 1), (0, 2), ..., (1, 2), ... and makes each exchange that lowers the cost,
/// until a whole round of pairs has made none.
pub(super) fn descend(tables: &Tables, assignment: &mut [u32]) {
    let size = assignment.len();
    let pairs = (0..size).flat_map(|r| (r + 1..size).map(move |s| (r, s)));
    let (round, mut failures) = (size * (size - 1) / 2, 0);
    for (r, s) in pairs.cycle() {
        if difference(tables, assignment, r, s) < 0 {
            assignment.swap(r, s);
            failures = 0;
        }
        failures += 1;
        if failures > round {
            break;
        }
    }
}

/// What the cost rises by if facilities `r` and `s` exchange their locations.
pub(super) fn difference(tables: &Tables, assignment: &[u32], r: usize, s: usize) -> i64 {
    let a = |i: usize, j: usize| i64::from(tables.flows(i as u32)[j]);
    let b = |i: usize, j: usize| i64::from(tables.distances(assignment[i])[assignment[j] as usize]);
    let others = || (0..assignment.len()).filter(|&k| k != r && k != s);
    let from = |k| (a(r, k) - a(s, k)) * (b(s, k) - b(r, k));
    let to = |k| (a(k, r) - a(k, s)) * (b(k, s) - b(k, r));
    let outward: i64 = others().map(from).sum();
    let inward = match tables.directed() {
        true => others().map(to).sum(),
        false => outward,
    };
    let diagonal = (a(r, r) - a(s, s)) * (b(s, s) - b(r, r));
    let between = (a(r, s) - a(s, r)) * (b(s, r) - b(r, s));
    outward + inward + diagonal + between
}
