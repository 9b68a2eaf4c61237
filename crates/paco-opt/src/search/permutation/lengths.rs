//! A table of a small tour's distances, made once enough tours have been scored to pay for it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::problem::Tsp;

/// The table then takes 9 MB.
const MOST_CITIES: usize = 1500;

#[derive(Default)]
pub(super) struct Lengths {
    scored: AtomicUsize,
    table: OnceLock<Vec<i32>>,
}

impl Lengths {
    /// The same as [`Tsp::cost`]. It must always be given the same instance.
    pub fn cost(&self, tsp: &Tsp, tour: &[u32]) -> i64 {
        let size = tsp.size();
        let suits =
            size <= MOST_CITIES && tsp.distance_bound() <= i32::MAX.into() && tour.len() == size;
        let pays =
            || self.table.get().is_some() || self.scored.fetch_add(1, Ordering::Relaxed) >= size;
        if !(suits && pays()) {
            return tsp.unchecked_cost(tour);
        }
        let row = |from| (0..size).map(move |to| tsp.distance(from, to) as i32);
        let table = self.table.get_or_init(|| (0..size).flat_map(row).collect());
        let length = |from: u32, to: u32| i64::from(table[from as usize * size + to as usize]);
        let closing = if tsp.is_open() {
            0
        } else {
            length(tour[size - 1], tour[0])
        };
        tour.iter()
            .zip(&tour[1..])
            .map(|(&from, &to)| length(from, to))
            .sum::<i64>()
            + closing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::samples::{self, cases, permutation};

    #[test]
    fn the_table_changes_no_cost() {
        for (seed, mut random) in cases(100) {
            let size = 1 + seed as usize % 9;
            let (tsp, lengths) = (samples::tsp_or_path(&mut random, size), Lengths::default());
            for _ in 0..3 * size {
                let tour = permutation(&mut random, size);
                assert_eq!(
                    lengths.cost(&tsp, &tour),
                    tsp.unchecked_cost(&tour),
                    "seed {seed}"
                );
            }
        }
    }
}
