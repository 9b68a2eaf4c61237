//! The library's problems, searches and pictures answer bad arguments with errors.

use paco::job::solve::{Instance, Settings, ToursTask};
use paco::local::{Improver, Method};
use paco::problem::{Changing, Problem, Tsp};
use paco::run::Budget;
use paco::search::permutation::{Permutations, Preset};
use paco::search::{Parameters, Search};
use paco_opt::plot;
use paco_opt::problem::generate;

fn search(problem: &Problem) -> Search<Permutations> {
    let (space, preset) = (Permutations::new(problem.clone()), &Preset::ALL[0]);
    let algorithm = preset.build(&space, &mut Parameters::default(), None);
    Search::new(space, algorithm.unwrap(), 1)
}

#[test]
fn what_is_no_permutation_is_an_error() {
    let (tsp, qap) = (generate::uniform_tsp(4, 1), generate::uniform_qap(4, 1));
    let (tsp, qap) = (tsp.unwrap(), qap.unwrap());
    for bad in [
        &[][..],
        &[0, 1, 2],
        &[0; 4],
        &[0, 1, 2, 9],
        &[0, 1, 2, 3, 4],
    ] {
        assert!(tsp.cost(bad).is_err() && qap.cost(bad).is_err());
        for (problem, method) in [
            (Problem::from(tsp.clone()), Method::TwoOpt),
            (Problem::from(qap.clone()), Method::Exchange),
        ] {
            assert!(problem.user_cost(bad).is_err() && problem.violations(bad).is_err());
            let mut improver = Improver::new(&problem, method).unwrap();
            assert!(improver.improve(&mut bad.to_vec()).is_err());
            assert!(plot::run(&problem, bad, &[]).is_err());
            let mut search = search(&problem);
            assert!(search.start_from(vec![bad.into()]).is_err() && search.best().is_none());
            if let Ok(of_another_size) = bad.to_vec().try_into() {
                let mut instance = Instance::new(problem.clone());
                instance.watched.push(of_another_size);
                assert!(instance.solve(&Settings::new(1)).is_err());
            }
            let changing = Changing::new(problem);
            assert!(changing.repair(bad).is_err() && changing.labelled(bad).is_err());
        }
    }
    assert!(tsp.with_ends(Some(4), None).is_err());
    assert!(plot::front("", &["a".into(), "b".into()], &[vec![1.0]]).is_err());
}

#[test]
fn a_budget_of_cycles_alone_is_an_error_on_the_cpu() {
    let budget = Budget {
        cycles: Some(1000),
        ..Budget::default()
    };
    let error = search(&Tsp::example().into()).run(&budget).unwrap_err();
    assert!(error.to_string().contains("cycles"));
}

#[test]
fn a_fronts_tours_start_another_run() {
    let objectives = [1, 2].map(|seed| generate::uniform_tsp(12, seed).unwrap());
    let mut task = ToursTask::new(objectives.to_vec());
    let settings = Settings {
        budget: Budget::evaluations(50),
        ..Settings::new(1)
    };
    for entry in task.solve(&settings).unwrap().front.solutions {
        assert_eq!(entry.solution[0], 0);
        assert_eq!(objectives[1].user_cost(&entry.solution), Ok(entry.costs[1]));
        task.start.push(entry.solution);
    }
    assert!(task.solve(&settings).is_ok());
}
