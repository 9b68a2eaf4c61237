use super::pool::Pool;
use crate::local::{Method, Near};
use crate::problem::samples::{self, cases};
use crate::problem::{Tsp, check_permutation, generate};
use crate::run::Budget;
use crate::search::permutation::{Graph, Permutations, Preset};
use crate::search::{Context, Objective, Parameters, Search, State};

fn search(tsp: &Tsp, seed: u64, set: &[(&str, &str)]) -> Search<Permutations> {
    let space = Permutations::new(tsp.clone());
    let parameters = &mut Parameters::new(set.iter().copied());
    let algorithm = Preset::ALL[0].build(&space, parameters, None).unwrap();
    Search::new(space, algorithm, seed)
}

#[test]
fn a_pool_converges_on_tours_that_keep_any_constraints() {
    for (seed, mut random) in cases(60) {
        let size = 12 + seed as usize % 20;
        let mut tsp = samples::tsp_or_path(&mut random, size);
        if tsp.is_open() && tsp.fixed_edges().is_empty() && !tsp.has_forbidden() {
            tsp = tsp.with_ends(Some(3), Some(1)).unwrap();
        }
        let (space, near) = (Permutations::new(tsp.clone()), Near::new(&tsp));
        let graph = Graph::new(space.problem(), 8);
        let mut pool = Pool::new(&tsp, &near, Method::LinKernighan, 32, &|| false).unwrap();
        let elite = near.nearest_neighbour_tour(0, &|| false);
        let advance = |iteration| {
            let context = Context::new(&space, seed, iteration);
            pool.advance(&context, (&near, &graph), &elite, 8)
        };
        let iterations: Vec<_> = (0..200).map_while(advance).collect();
        assert!((5..200).contains(&iterations.len()), "seed {seed}");
        for tour in iterations.iter().flatten() {
            check_permutation(tour, size).unwrap();
            assert!(
                tsp.has_forbidden() || space.score(tour).violations == 0,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn neither_threads_nor_a_pause_in_any_phase_change_a_result() {
    let path = generate::clustered_tsp(40, 2).unwrap().open().unwrap();
    for tsp in [
        generate::uniform_tsp(50, 1).unwrap(),
        generate::asymmetric_tsp(30, 1).unwrap(),
        path.with_ends(Some(5), Some(9)).unwrap(),
    ] {
        // Few ants at many places make short turns, and generations of several iterations.
        let new = || search(&tsp, 1, &[("ants", "5"), ("places", "20")]);
        let (mut whole, mut state, mut sizes) = (new(), new().save(), Vec::new());
        for iterations in 1..=120 {
            let mut resumed = new().with_threads(1 + iterations as usize % 3);
            resumed.restore(&state).unwrap();
            let [ants, expected] = [&mut resumed, &mut whole].map(|search| {
                search.run(&Budget::iterations(iterations)).unwrap();
                Vec::from_iter(search.last().iter().map(|ant| ant.solution.clone()))
            });
            assert_eq!(ants, expected, "iteration {iterations}");
            state = resumed.save();
            sizes.push(serde_json::to_vec(&state).unwrap().len());
        }
        let has_shrunk = sizes.windows(2).any(|pair| pair[1] < pair[0] / 3);
        assert!(has_shrunk, "no pool came and went");
    }
}

#[test]
fn a_state_from_before_pools_goes_on_with_its_members() {
    let tsp = generate::uniform_tsp(60, 1).unwrap();
    let (space, tour) = (Permutations::new(tsp), Vec::from_iter(0..60_u32));
    let member = crate::search::Member::<Permutations> {
        score: space.score(&tour),
        solution: tour.clone(),
    };
    let state = State::of(&[State::of(&tour), State::of(&(Some(&member), [&member]))]);
    let parameters = &mut Parameters::default();
    let mut algorithm = Preset::ALL[0].build(&space, parameters, None).unwrap();
    algorithm.restore(&state).unwrap();
    assert_eq!(algorithm.members().len(), 2);
    assert_eq!(algorithm.ask(&Context::new(&space, 1, 5), 8).len(), 8);
}

#[test]
fn every_seed_ends_at_one_length_where_local_search_alone_stalls() {
    let tsp = generate::asymmetric_tsp(100, 1).unwrap();
    let costs = [1, 2, 3].map(|seed| {
        let mut search = search(&tsp, seed, &[]);
        search.run(&Budget::iterations(500)).unwrap();
        search.best().unwrap().score.cost
    });
    assert_eq!(costs, [costs[0]; 3]);
}
