use rand::seq::SliceRandom;

use super::*;
use crate::problem::samples::{self, Random, cases, permutation};
use crate::vector::{HIGHEST, Level};

/// Entries of any width, with or without symmetry, a diagonal, rows that are alike, and pins.
fn awkward(random: &mut Random, size: usize) -> (Qap, Vec<u32>) {
    let mut matrix = || {
        let largest = [1, 9, 100, 13_000, 1 << 22][random.random_range(0..5)];
        let factor = [1, 1, 6][random.random_range(0..3)];
        let entries: Vec<i64> = (0..size * size)
            .map(|_| factor * random.random_range(-largest / 4..=largest))
            .collect();
        let (is_symmetric, has_diagonal) = (random.random_bool(0.5), random.random_bool(0.5));
        let kinds = [size, size, size.div_ceil(2)][random.random_range(0..3)];
        let entry = |i: usize, j: usize| match (i % kinds, j % kinds) {
            _ if i == j && !has_diagonal => 0,
            (i, j) if is_symmetric => entries[i.min(j) * size + i.max(j)],
            (i, j) => entries[i * size + j],
        };
        (0..size * size)
            .map(|cell| entry(cell / size, cell % size))
            .collect()
    };
    let qap = Qap::new("", size, matrix(), matrix()).unwrap();
    let solution = permutation(random, size);
    let share = [0.0, 0.0, 0.3, 0.9][random.random_range(0..4)];
    let pins: Vec<_> = (0..)
        .zip(solution.clone())
        .filter(|_| random.random_bool(share))
        .collect();
    (qap.with_fixed(&pins).unwrap(), solution)
}

fn pairs(size: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..size).flat_map(move |r| (r + 1..size).map(move |s| [r, s]))
}

fn effect(qap: &Qap, solution: &[u32], [r, s]: [usize; 2]) -> i64 {
    let mut other = solution.to_vec();
    other.swap(r, s);
    qap.unchecked_cost(&other) - qap.unchecked_cost(solution)
}

/// Makes random swaps, and checks the tables and the tabu list against their definitions.
fn follow<W: Word, const L: usize>(qap: &Qap, start: &[u32], random: &mut Random) {
    let (size, reduced) = (qap.size(), Reduced::new(qap));
    if !reduced.fits::<W>() {
        return;
    }
    let Tabu {
        mut effects,
        mut list,
        ..
    } = Tabu::<W, L>::new(qap, &reduced, 0);
    let mut banned = vec![vec![0; size]; size];
    effects.load(start, |_| true).unwrap();
    list.start(start);
    for step in 1..=12 {
        let (free, solution) = (effects.settle(), effects.solution.clone());
        let mut useful = Vec::new();
        for pair @ [r, s] in pairs(size) {
            let effect = effect(qap, &solution, pair);
            assert_eq!(effects.effect(pair) * reduced.unit, effect);
            let is_pinned = qap.is_fixed(r) || qap.is_fixed(s);
            if effects.is_useful(pair) {
                assert!(!is_pinned);
                useful.push((effect, pair));
            } else {
                assert!(is_pinned || effect == 0);
            }
        }
        let ban = |r: usize, s: usize| banned[r][solution[s] as usize];
        let (tabu, allowed): (Vec<_>, Vec<_>) = useful
            .iter()
            .partition(|&&(_, [r, s])| ban(r, s) >= step && ban(s, r) >= step);
        assert_eq!(free, allowed.into_iter().min().map(|&(_, pair)| pair));
        assert_eq!(
            list.best_below(&effects, i64::MAX)
                .map(|pair| effect(qap, &solution, pair)),
            tabu.into_iter().min().map(|&(effect, _)| effect)
        );
        useful.shuffle(random);
        let Some(&(_, pair)) = useful.first() else {
            return;
        };
        let untils = pair.map(|_| step + random.random_range(1..=6));
        for (facility, until) in pair.into_iter().zip(untils) {
            banned[facility][solution[facility] as usize] = until;
        }
        effects.swap(pair);
        list.record(&mut effects, pair, untils, step);
    }
}

#[test]
fn the_tables_and_the_tabu_list_follow_their_definitions() {
    for (seed, mut random) in cases(300) {
        let (qap, start) = awkward(&mut random, 1 + seed as usize % 11);
        // Short vectors give small instances several strips.
        follow::<Wrapping<i16>, 4>(&qap, &start, &mut random);
        follow::<Wrapping<i32>, 4>(&qap, &start, &mut random);
        follow::<Wrapping<i64>, 8>(&qap, &start, &mut random);
    }
}

#[test]
fn effects_are_exact_at_the_limit_of_each_width() {
    fn check<W: Word>(random: &mut Random) {
        // Two facilities whose flows are opposite, at two locations whose distances are.
        let size = 6;
        let opposite = |entry: i64| -> Vec<i64> {
            let cell = |i: usize, j: usize| match (i.min(j), i.max(j)) {
                (0, 2..) => entry,
                (1, 2..) => -entry,
                (2, 3) => 1,
                _ => 0,
            };
            (0..size * size).map(|k| cell(k / size, k % size)).collect()
        };
        let qap = |entry| Qap::new("", size, opposite(entry), opposite(1)).unwrap();
        let mut entries = (-2..=2).rev().map(|offset| W::LIMIT / 16 + offset);
        let largest = entries.find(|&entry| Reduced::new(&qap(entry)).fits::<W>());
        let (qap, start) = (qap(largest.unwrap()), [0, 1, 2, 3, 4, 5]);
        assert_eq!(
            effect(&qap, &start, [0, 1]) / Reduced::new(&qap).unit,
            16 - W::LIMIT
        );
        follow::<W, 4>(&qap, &start, random);
        follow::<W, 4>(&qap, &[1, 0, 2, 3, 4, 5], random);
    }
    for (_, mut random) in cases(3) {
        check::<Wrapping<i16>>(&mut random);
        check::<Wrapping<i32>>(&mut random);
    }
}

#[test]
fn neither_the_instructions_nor_the_width_change_a_search() {
    let mut widths = [0; 3];
    for (seed, mut random) in cases(36) {
        let size = [2, 7, 17, 33, 40, 66][seed as usize % 6];
        let (qap, start) = awkward(&mut random, size);
        let reduced = Reduced::new(&qap);
        widths[usize::from(reduced.fits::<Wrapping<i16>>())
            + usize::from(reduced.fits::<Wrapping<i32>>())] += 1;
        let mut expected = start.clone();
        Tabu::<Wrapping<i64>, 8>::new(&qap, &reduced, size as u32).walk(&mut expected, &|| false);
        assert!(qap.unchecked_cost(&expected) <= qap.unchecked_cost(&start));
        let mut search = search(&qap, 1).fork();
        for level in [Level::Portable, Level::Avx2, Level::Avx512] {
            HIGHEST.set(level);
            let mut solution = start.clone();
            search.improve(&mut solution, &|| false);
            assert_eq!(solution, expected, "{seed} {level:?}");
        }
    }
    assert!(widths.iter().all(|&count| count > 0), "{widths:?}");
}

#[test]
fn both_searches_leave_pinned_facilities_in_place() {
    for (seed, mut random) in cases(100) {
        let (qap, start) = awkward(&mut random, 1 + seed as usize % 12);
        for mut search in [search(&qap, 20), super::super::exchange::search(&qap)] {
            let mut solution = start.clone();
            search.improve(&mut solution, &|| false);
            for &(facility, location) in qap.fixed() {
                assert_eq!(solution[facility as usize], location);
            }
            for pair in pairs(qap.size()).filter(|pair| !pair.iter().any(|&i| qap.is_fixed(i))) {
                assert!(effect(&qap, &solution, pair) >= 0, "{seed}");
            }
        }
    }
}

#[test]
fn no_step_is_spent_on_two_dummies_or_two_equal_locations() {
    for (_, mut random) in cases(10) {
        let full = samples::qap(&mut random, 12);
        let first_four = |cell: usize| {
            if cell / 12 < 4 && cell % 12 < 4 {
                full.a(cell / 12, cell % 12)
            } else {
                0
            }
        };
        let few: Vec<_> = (0..144).map(first_four).collect();
        let all: Vec<_> = (0..144).map(|cell| full.b(cell / 12, cell % 12)).collect();
        for (a, b) in [(&few, &all), (&all, &few)] {
            let qap = Qap::new("", 12, a.clone(), b.clone()).unwrap();
            let mut effects = Tabu::<Wrapping<i64>, 8>::new(&qap, &Reduced::new(&qap), 0).effects;
            effects.load(&permutation(&mut random, 12), |_| true);
            let useful = pairs(12).filter(|&pair| effects.is_useful(pair)).count();
            assert_eq!(useful, pairs(12).count() - pairs(8).count());
        }
    }
}
