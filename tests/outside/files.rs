//! The readers, on TSPLIB's and QAPLIB's own files.

use paco::format::{read_problem, read_solution};
use paco::local::{Improver, Method};
use paco::problem::Problem;
use paco_opt::format::read_solution_file;

use crate::data;

fn tsplib() -> impl Iterator<Item = (String, i64, Problem)> {
    data::costs("tsplib/optima.csv")
        .into_iter()
        .map(|(name, optimum)| {
            let [symmetric, asymmetric] =
                ["tsp", "atsp"].map(|kind| data::path(&format!("tsplib/{name}.{kind}")));
            let problem = read_problem(if symmetric.exists() {
                symmetric
            } else {
                asymmetric
            });
            (name, optimum, problem.unwrap())
        })
}

#[test]
fn each_optimal_tour_costs_its_optimum() {
    let mut tours = 0;
    for (name, optimum, problem) in tsplib() {
        let path = data::path(&format!("tsplib/{name}.opt.tour"));
        if path.exists() {
            assert_eq!(
                problem
                    .cost(&read_solution(path, &problem).unwrap())
                    .unwrap(),
                optimum,
                "{name}"
            );
            tours += 1;
        }
    }
    assert!(tours >= 19, "only {tours} tours");
}

#[test]
fn each_assignment_costs_what_its_file_states() {
    let instances = data::costs("qaplib/best-known.csv");
    assert!(instances.len() >= 22);
    for (name, best) in instances {
        let problem = read_problem(data::path(&format!("qaplib/{name}.dat"))).unwrap();
        let path = data::path(&format!("qaplib/{name}.sln"));
        let cost = problem
            .cost(&read_solution(&path, &problem).unwrap())
            .unwrap();
        let file = read_solution_file(&path, &problem).unwrap();
        assert_eq!(
            (file.stated_cost, file.is_inverse),
            (Some(cost.into()), name == "kra30a"),
            "{name}"
        );
        // That file is older than the best known solution.
        assert_eq!(
            cost,
            if name == "tai100a" { 21_052_466 } else { best },
            "{name}"
        );
    }
}

#[test]
fn local_search_ends_feasible_and_never_below_the_optimum() {
    for (name, optimum, problem) in tsplib() {
        let mut tour: Vec<_> = (0..problem.size() as u32).collect();
        Improver::new(&problem, Method::TwoOptOrOpt)
            .unwrap()
            .improve(&mut tour)
            .unwrap();
        let cost = problem.cost(&tour).unwrap();
        assert!(problem.violations(&tour).unwrap().is_empty(), "{name}");
        assert!((optimum..optimum * 3 / 2).contains(&cost), "{name}: {cost}");
    }
}
