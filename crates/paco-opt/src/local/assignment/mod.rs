//! Local search for assignments. What a swap changes is a sum over layers of rows' dot products.

pub(super) mod exchange;
pub(super) mod tabu;

use crate::problem::Qap;

/// A matrix between facilities and one between locations, row by row, with zero diagonals.
type Layer = [Vec<i64>; 2];

/// One layer of symmetric matrices, or two of which each is the other's transpose.
fn layers(qap: &Qap) -> Vec<Layer> {
    let size = qap.size();
    let table = |entry: &dyn Fn(usize, usize) -> i64| -> Vec<i64> {
        let off_diagonal = |i, j| if i == j { 0 } else { entry(i, j) };
        (0..size * size)
            .map(|cell| off_diagonal(cell / size, cell % size))
            .collect()
    };
    let (a, b) = (|i, j| qap.a(i, j), |i, j| qap.b(i, j));
    // If one matrix is symmetric, the other can be added to its transpose, which halves the work.
    if qap.is_b_symmetric() {
        vec![[table(&|i, j| a(i, j) + a(j, i)), table(&b)]]
    } else if qap.is_a_symmetric() {
        vec![[table(&a), table(&|i, j| b(i, j) + b(j, i))]]
    } else {
        vec![
            [table(&a), table(&b)],
            [table(&|i, j| a(j, i)), table(&|i, j| b(j, i))],
        ]
    }
}

/// No two entries differ by more.
fn spread(entries: &[i64]) -> i64 {
    let (low, high) = entries.iter().fold((0, 0), |(low, high), &entry| {
        (entry.min(low), entry.max(high))
    });
    high - low
}

/// Whether [`pair_difference`] can be other than 0.
fn pair_matters(qap: &Qap) -> bool {
    let diagonal_varies = (1..qap.size()).any(|i| qap.a(i, i) != qap.a(0, 0));
    diagonal_varies || !(qap.is_a_symmetric() || qap.is_b_symmetric())
}

/// What a swap of facilities `r` and `s` changes in the entries among those two.
#[inline]
fn pair_difference(qap: &Qap, solution: &[u32], r: usize, s: usize) -> i64 {
    let (u, v) = (solution[r] as usize, solution[s] as usize);
    (qap.a(r, r) - qap.a(s, s)) * (qap.b(v, v) - qap.b(u, u))
        + (qap.a(r, s) - qap.a(s, r)) * (qap.b(v, u) - qap.b(u, v))
}

/// By facility, whether it must stay where it is.
fn pinned(qap: &Qap) -> Vec<bool> {
    (0..qap.size())
        .map(|facility| qap.is_fixed(facility))
        .collect()
}
