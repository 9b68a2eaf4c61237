//! The log of decisions, which is read from the engine's signals, against the reference's choices.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::Continue;

use crate::job::hardware::{Backend, EngineChoice, Job};
use crate::rule::Reference;
use paco_opt::problem::Problem;
use paco_opt::problem::generate::{asymmetric_tsp, clustered_tsp, uniform_qap, uniform_tsp};
use paco_opt::run::Budget;

const ITERATIONS: u32 = 5;

#[derive(Debug, serde::Deserialize)]
struct Row {
    cycle: u64,
    lane: u32,
    iteration: u32,
    ant: u32,
    step: u32,
    from: Option<u32>,
    chosen: u32,
    how: String,
    candidates: String,
    weights: String,
    draw: u32,
    threshold: u64,
}

impl Row {
    fn slots(&self) -> Vec<(u64, u64)> {
        let numbers = |list: &str| Vec::from_iter(list.split_whitespace().flat_map(str::parse));
        let slots = numbers(&self.candidates).into_iter();
        slots.zip(numbers(&self.weights)).collect()
    }
}

/// Compares every row, and gives the manners that occurred. Each of `lanes` must have rows.
fn compare(problem: impl Into<Problem>, lanes: u32, set: &str) -> String {
    let (problem, folder) = (problem.into(), tempfile::tempdir().unwrap());
    let pairs = set.split(' ').filter_map(|pair| pair.split_once('='));
    let engine = EngineChoice::default().with("lanes", lanes);
    let job = Job {
        engine: pairs.fold(engine, |engine, (name, value)| engine.with(name, value)),
        budget: Budget::iterations(ITERATIONS.into()),
        decisions: Some(folder.path().join("log.csv")),
        ..Job::new(problem.clone(), 3)
    };
    let solved = job.run(Backend::Simulator, &mut |_| Continue(())).unwrap();
    let mut reader = csv::Reader::from_path(job.decisions.as_ref().unwrap()).unwrap();
    let rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(solved.logged, Some(rows.len() as u64));
    assert_eq!(solved.outcome.decisions, rows.len() as u64);
    assert!(rows.is_sorted_by(|a, b| (a.cycle, a.lane) < (b.cycle, b.lane)));
    assert!((0..lanes).eq(BTreeSet::from_iter(rows.iter().map(|row| row.lane))));

    let mut by_ant: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in &rows {
        by_ant
            .entry((row.iteration, row.ant))
            .or_default()
            .push(row);
    }
    let instance = job.engine.instance(&problem).unwrap();
    let legend = instance.legend();
    let number = |item: u32| legend[item as usize].first().map_or(0, |city| city + 1);
    let mut reference = Reference::new(&instance, job.seed);
    for iteration in 0..ITERATIONS {
        for ant in 0..instance.parameters().ants {
            let own = by_ant.remove(&(iteration, ant)).unwrap();
            assert!(own.iter().all(|row| row.lane == own[0].lane));
            let (mut own, mut last) = (own.into_iter().zip(0..), None);
            reference.decide(ant, |choice| {
                let (row, step) = own.next().unwrap();
                let from = match problem {
                    Problem::Tsp(_) => last.replace(number(choice.item)),
                    Problem::Qap(_) => Some(step + 1),
                };
                let expected = (step, from, number(choice.item));
                assert_eq!((row.step, row.from, row.chosen), expected, "{row:?}");
                let slots = choice.slots.iter();
                let slots = Vec::from_iter(slots.map(|it| (number(it.item).into(), it.weight)));
                let total = slots.iter().map(|slot| slot.1).sum();
                let is_greedy = choice.random.chance < instance.parameters().greedy_chances();
                match &row.how[..] {
                    "start" => assert_eq!((step, row.draw), (0, choice.random.draw)),
                    "fixed" | "fallback" => {
                        assert!(step > 0 && slots.is_empty(), "{row:?}");
                        assert_eq!((row.slots()[0].0, row.draw), (row.chosen.into(), 0));
                    }
                    how => {
                        assert_eq!(how, if is_greedy { "greedy" } else { "roulette" });
                        assert_eq!((row.slots(), row.draw), (slots, choice.random.draw));
                        assert_eq!(row.threshold, choice.random.below(total));
                    }
                }
            });
            assert!(own.next().is_none());
        }
        reference.iterate(|_| {});
    }
    assert!(by_ant.is_empty());
    let manners = BTreeSet::from_iter(rows.iter().map(|row| &row.how[..]));
    Vec::from_iter(manners).join(" ")
}

#[test]
fn the_log_of_tours_is_the_references() {
    // A short fallback list makes the engine number the cities anew.
    let cities = clustered_tsp(40, 1).unwrap();
    let manners = compare(cities, 5, "ants=31 share=2 depth=8 q0=0.3");
    assert_eq!(manners, "fallback greedy roulette start");
}

#[test]
fn the_log_of_sixteen_lanes_side_by_side_is_the_references() {
    let manners = compare(asymmetric_tsp(17, 1).unwrap(), 16, "ants=40");
    assert_eq!(manners, "fallback roulette start");
}

#[test]
fn the_log_of_a_path_with_fixed_edges_is_the_references() {
    let path = uniform_tsp(14, 2).unwrap().open().unwrap();
    let path = path.with_fixed_edges(&[(2, 9), (9, 4), (0, 7)]).unwrap();
    assert!(compare(path, 1, "ants=14").contains("fixed"));
}

#[test]
fn the_log_of_tours_with_3_opt_is_the_references() {
    let cities = clustered_tsp(30, 2).unwrap();
    let manners = compare(cities, 11, "search=3-opt share=6 ants=24");
    assert_eq!(manners, "fallback roulette start");
}

#[test]
fn the_log_of_assignments_is_the_references() {
    let manners = compare(uniform_qap(7, 1).unwrap(), 3, "ants=7 q0=0.4");
    assert_eq!(manners, "greedy roulette");
}

#[test]
fn the_log_of_assignments_with_tabu_search_is_the_references() {
    let manners = compare(uniform_qap(6, 1).unwrap(), 2, "search=tabu ants=3");
    assert_eq!(manners, "roulette");
}
