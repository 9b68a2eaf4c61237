use std::collections::BTreeMap;

use super::cycles::{added, removed};
use super::*;
use crate::local::{Method, Near, breeding};
use crate::problem::samples::{self, cases, permutation};
use crate::problem::{Tsp, check_permutation, generate};

fn crossover(tsp: &Tsp) -> Box<dyn Crossover> {
    let tools = breeding(tsp, &Near::new(tsp), Method::None, &|| false);
    tools.unwrap().1
}

fn census(edges: impl Iterator<Item = [u32; 2]>, is_symmetric: bool) -> BTreeMap<[u32; 2], i32> {
    let mut counts = BTreeMap::new();
    for [from, to] in edges {
        let is_turned = is_symmetric && from > to;
        *(counts.entry(if is_turned { [to, from] } else { [from, to] })).or_default() += 1;
    }
    counts
}

#[test]
fn all_ab_cycles_together_turn_one_parent_into_the_other() {
    let mut cycles = AbCycles::default();
    for (seed, mut random) in cases(200) {
        let (size, is_symmetric) = (5 + seed as usize % 30, seed % 2 == 0);
        let [a, b] = [(); 2].map(|()| Parent::new(permutation(&mut random, size), 0));
        cycles.find([&a, &b], is_symmetric, usize::MAX, &mut random);
        let all = || (0..cycles.count()).map(|index| cycles.cycle(index));
        assert_eq!(
            census(a.edges().chain(all().flat_map(added)), is_symmetric),
            census(b.edges().chain(all().flat_map(removed)), is_symmetric),
            "seed {seed}"
        );
    }
}

#[test]
fn a_child_is_a_better_tour_of_the_length_that_it_claims() {
    let mut children = 0;
    for (seed, mut random) in cases(300) {
        let size = 12 + seed as usize % 40;
        let tsp = samples::tsp_or_path(&mut random, size);
        let mut crossover = crossover(&tsp);
        let [mut a, b] = [(); 2].map(|()| crossover.parent(&permutation(&mut random, size)));
        for strategy in [Strategy::Single, Strategy::Block2].repeat(4) {
            let Some((child, _)) = crossover.cross([&a, &b], strategy, None, &mut random) else {
                continue;
            };
            let tour = child.cities(&tsp);
            check_permutation(&tour, size).unwrap();
            let again = crossover.parent(&tour);
            assert_eq!(
                (again.length, &again.order),
                (child.length, &child.order),
                "seed {seed}"
            );
            assert!(child.length < a.length, "seed {seed}");
            (a, children) = (child, children + 1);
        }
    }
    assert!(children > 500, "{children}");
}

#[test]
fn the_loss_of_entropy_is_that_of_a_new_count() {
    let entropy = |members: &[Parent], is_symmetric| -> f64 {
        let counts = census(members.iter().flat_map(Parent::edges), is_symmetric);
        let shares = counts
            .values()
            .map(|&count| f64::from(count) / members.len() as f64);
        shares.map(|share| -share * share.ln()).sum()
    };
    for (seed, mut random) in cases(4) {
        let tsp = [generate::uniform_tsp, generate::asymmetric_tsp][seed as usize % 2](30, seed);
        let tsp = tsp.unwrap();
        let (mut crossover, is_symmetric) = (crossover(&tsp), tsp.is_symmetric());
        let mut members = [(); 8].map(|()| crossover.parent(&permutation(&mut random, 30)));
        let mut frequencies = Frequencies::new(&members, is_symmetric);
        let first = entropy(&members, is_symmetric);
        let mut lost = 0.0;
        for index in (0..8).cycle().take(200) {
            let parents = [&members[index], &members[(index + 1) % 8]];
            let child = crossover.cross(parents, Strategy::Single, Some(&frequencies), &mut random);
            if let Some((child, change)) = child {
                lost += frequencies.loss(&change);
                frequencies.apply(&change);
                members[index] = child;
            }
        }
        let left = entropy(&members, is_symmetric);
        assert!(
            lost > 1.0 && (first - lost - left).abs() < 1e-9,
            "seed {seed}"
        );
    }
}

#[test]
fn block2_takes_the_cycles_that_make_a_tour_only_together() {
    // A double bridge: each of its two AB-cycles alone leaves two subtours.
    let a = Parent::new((0..400).collect(), 0);
    let quarters = [0..100, 300..400, 200..300, 100..200];
    let b = Parent::new(quarters.into_iter().flatten().collect(), 0);
    for (_, mut random) in cases(10) {
        let (mut cycles, mut block2, mut e_set) = <(AbCycles, Block2, Vec<_>)>::default();
        cycles.find([&a, &b], false, usize::MAX, &mut random);
        let centres = block2.centres(&a, &cycles);
        block2.choose(&cycles, centres[0], &mut e_set, &mut random);
        assert_eq!((centres.len(), e_set.len()), (2, 2));
    }
}
