//! Small random instances with every awkward feature, for property tests.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Metric, Qap, Tsp};

pub type Random = Xoshiro256PlusPlus;

/// One generator a case, so that a failure names its seed.
pub fn cases(count: u64) -> impl Iterator<Item = (u64, Random)> {
    (0..count).map(|seed| (seed, Random::seed_from_u64(seed)))
}

pub fn permutation(random: &mut Random, size: usize) -> Vec<u32> {
    let mut items: Vec<_> = (0..size as u32).collect();
    items.shuffle(random);
    items
}

fn matrix(random: &mut Random, size: usize, largest: i64) -> Vec<i64> {
    let mut entries: Vec<_> = (0..size * size)
        .map(|_| random.random_range(-largest / 4..=largest))
        .collect();
    if random.random() {
        (0..size * size).for_each(|cell| entries[cell] = entries[cell % size * size + cell / size]);
    }
    entries
}

/// A closed instance, with fixed and forbidden edges that some tour respects.
pub fn tsp(random: &mut Random, size: usize) -> Tsp {
    let metrics = [
        Metric::Euclidean,
        Metric::Geographic,
        Metric::Manhattan,
        Metric::Att,
    ];
    let mut tsp = match metrics.get(random.random_range(0..8)) {
        Some(&metric) => {
            let mut coordinate = || f64::from(random.random_range(-20..20)) * 4.25;
            let points = (0..size)
                .map(|_| [coordinate(), coordinate(), 0.0])
                .collect();
            Tsp::from_coordinates("sample", metric, points).unwrap()
        }
        None => {
            let largest = if random.random() { 100 } else { 1 << 53 };
            Tsp::from_matrix("sample", size, matrix(random, size, largest)).unwrap()
        }
    };
    if size < 3 || random.random() {
        return tsp;
    }
    let tour = permutation(random, size);
    let edge = |i: usize, step: usize| (tour[i], tour[(i + step) % size]);
    let used: Vec<_> = (0..size).map(|i| edge(i, 1)).collect();
    let chords = (0..size).flat_map(|i| (2..size - 1).map(move |step| (i, step)));
    let chords: Vec<_> = chords
        .filter(|_| random.random_bool(0.2))
        .map(|(i, step)| edge(i, step))
        .collect();
    tsp = match random.random_range(0..3) {
        0 => tsp.with_forbidden_edges(&chords).unwrap(),
        1 => tsp
            .with_only_edges(&[chords, used.clone()].concat())
            .unwrap(),
        _ => tsp,
    };
    let share = [0.0, 0.3, 0.9][random.random_range(0..3)];
    let fixed: Vec<_> = used
        .into_iter()
        .filter(|_| random.random_bool(share))
        .collect();
    tsp.with_fixed_edges(&fixed).unwrap()
}

/// Like [`tsp`], but often an open path.
pub fn tsp_or_path(random: &mut Random, size: usize) -> Tsp {
    let tsp = tsp(random, size);
    tsp.clone()
        .open()
        .ok()
        .filter(|_| random.random())
        .unwrap_or(tsp)
}

pub fn qap(random: &mut Random, size: usize) -> Qap {
    let largest = [9, 3000, 13_000, 1 << 24][random.random_range(0..4)];
    Qap::new(
        "sample",
        size,
        matrix(random, size, largest),
        matrix(random, size, largest),
    )
    .unwrap()
}
