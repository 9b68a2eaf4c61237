//! Each fast indicator against its plain definition, on small grids that are full of ties.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SIDE: usize = 4;

fn sets(count: usize) -> impl Strategy<Value = Vec<Vec<Vec<f64>>>> {
    (1..=5_usize).prop_flat_map(move |objectives| {
        let value = (1..=SIDE as u32 + 1).prop_map(f64::from);
        vec(vec(vec(value, objectives), 1..14), count)
    })
}

/// Every point with whole values from 1 to `side`.
fn grid(objectives: usize, side: usize) -> impl Iterator<Item = Vec<f64>> {
    (0..side.pow(objectives as u32)).map(move |cell| {
        let value = |axis| (cell / side.pow(axis) % side + 1) as f64;
        (0..objectives as u32).rev().map(value).collect()
    })
}

fn attains(set: &[Vec<f64>], goal: &[f64]) -> bool {
    set.iter().any(|point| weakly_dominates(point, goal))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_hypervolume_counts_the_dominated_cells(sets in sets(1)) {
        let (set, objectives) = (&sets[0], sets[0][0].len());
        let cells = grid(objectives, SIDE).filter(|cell| attains(set, cell)).count();
        let reference = vec![SIDE as f64 + 1.0; objectives];
        prop_assert_eq!(hypervolume(set, &reference), Ok(cells as f64));
    }

    #[test]
    fn a_rank_is_one_more_than_the_highest_that_dominates(sets in sets(1)) {
        let (set, ranks) = (&sets[0], ranks(&sets[0]));
        for (point, &rank) in set.iter().zip(&ranks) {
            let above = set.iter().zip(&ranks).filter(|(other, _)| dominates(other, point));
            prop_assert_eq!(rank, above.map(|(_, rank)| rank + 1).max().unwrap_or(0));
        }
        let is_first = |&at: &usize| ranks[at] == 0 && !set[..at].contains(&set[at]);
        let mut front = non_dominated(set);
        front.sort_unstable();
        prop_assert_eq!(front, (0..set.len()).filter(is_first).collect::<Vec<_>>());
    }

    #[test]
    fn a_surface_holds_the_best_cells_that_enough_runs_attain(sets in sets(3), level in 1..=3_usize) {
        let is_attained = |cell: &Vec<f64>| sets.iter().filter(|set| attains(set, cell)).count() >= level;
        let cells: Vec<_> = grid(sets[0][0].len(), SIDE + 1).filter(is_attained).collect();
        let best: Vec<_> = non_dominated(&cells).into_iter().map(|at| cells[at].clone()).collect();
        prop_assert_eq!(attainment_surface(&sets, level as f64 * 33.0), Ok(best));
    }

    #[test]
    fn distances_follow_their_definitions(sets in sets(3)) {
        let (front, reference) = (sets[..2].concat(), &sets[2]);
        let nearest = |gap: &dyn Fn(&[f64], &[f64]) -> f64| -> Vec<f64> {
            let least = |goal: &Vec<f64>| front.iter().map(|own| gap(own, goal)).fold(f64::MAX, f64::min);
            reference.iter().map(least).collect()
        };
        let most = |values: Vec<f64>| values.into_iter().fold(f64::MIN, f64::max);
        let each = |a: &[f64], b: &[f64], gap: fn(f64, f64) -> f64| -> Vec<f64> {
            a.iter().zip(b).map(|(&a, &b)| gap(a, b)).collect()
        };
        let added = most(nearest(&|a, b| most(each(a, b, |a, b| a - b))));
        let factor = most(nearest(&|a, b| most(each(a, b, |a, b| a / b))));
        let plus = nearest(&|a, b| each(a, b, |a, b| (a - b).max(0.0).powi(2)).iter().sum::<f64>().sqrt());
        prop_assert_eq!(additive_epsilon(&front, reference), Ok(added));
        prop_assert_eq!(multiplicative_epsilon(&front, reference, &[]), Ok(factor));
        prop_assert_eq!(igd_plus(&front, reference), Ok(plus.iter().sum::<f64>() / plus.len() as f64));
    }
}

#[test]
fn thinning_drops_the_crowded_point_and_keeps_the_ends() {
    for objectives in 2..=4 {
        let point = |at: f64| {
            let mut point = vec![1.0 - at; objectives];
            point[0] = at;
            point
        };
        let front = [0.5, 0.0, 0.51, 1.0, 0.25].map(point);
        let four = thin(&front, 4);
        assert!(four == [0, 1, 3, 4] || four == [1, 2, 3, 4], "{four:?}");
        assert_eq!(thin(&front, 2), [1, 3]);
        assert_eq!(thin(&front, 9).len(), 5);
    }
}

#[test]
fn crowding_distances_are_shares_of_each_range() {
    let front = [[0.0, 40.0], [1.0, 10.0], [4.0, 0.0], [2.0, 5.0]];
    let expected = [f64::INFINITY, 1.375, f64::INFINITY, 1.0];
    assert_eq!(crowding_distances(&front), expected);
}

#[test]
fn a_curve_in_many_objectives_has_the_volume_of_its_slabs() {
    for objectives in 4..=6 {
        let point = |at: i32| {
            Vec::from_iter((0..objectives).map(|axis| f64::from([at, 99 - at][axis % 2])))
        };
        let curve: Vec<_> = (0..100).map(point).collect();
        let (rising, falling) = (objectives.div_ceil(2) as u32, objectives as u32 / 2);
        let slab =
            |at: u64| ((100 - at).pow(rising) - (99 - at).pow(rising)) * (at + 1).pow(falling);
        let expected = (0..100).map(slab).sum::<u64>() as f64;
        assert_eq!(hypervolume(&curve, &vec![100.0; objectives]), Ok(expected));
    }
}

#[test]
fn a_huge_front_is_sifted_and_refused_without_comparing_every_pair() {
    let point = |at: u32| [at % 500, at / 500, 1000 - at % 500 - at / 500].map(f64::from);
    let plane: Vec<_> = (0..200_000).map(point).collect();
    assert_eq!(non_dominated(&plane).len(), plane.len());
    let refusal = attainment_surface(&[plane], 50.0);
    assert!(matches!(
        refusal,
        Err(Error::TooManyPoints { most: 44_721, .. })
    ));
}

#[test]
fn bad_sets_are_refused() {
    let (none, one): ([[f64; 2]; 0], _) = ([], [[1.0, -1.0]]);
    assert_eq!(hypervolume(&none, &[1.0, 1.0]), Ok(0.0));
    assert_eq!(hypervolume(&[[f64::NAN]], &[1.0]), Err(Error::NotFinite));
    assert_eq!(hypervolume(&one, &[1e300, 1e300]), Err(Error::Overflow));
    assert!(matches!(
        hypervolume(&one, &[1.0]),
        Err(Error::Objectives { .. })
    ));
    assert_eq!(igd(&none, &one), Err(Error::EmptySet));
    assert_eq!(
        multiplicative_epsilon(&one, &one, &[]),
        Err(Error::NotPositive)
    );
    let halved = multiplicative_epsilon(&one, &[[1.0, -2.0]], &[false, true]);
    assert_eq!(halved, Ok(2.0));
    assert_eq!(attainment_surface(&[one], 101.0), Err(Error::Percentile));
}
