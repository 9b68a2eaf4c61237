use rand::RngExt;

use super::*;
use crate::problem::samples::{self, cases, permutation};
use crate::problem::{Qap, Tsp, check_permutation, generate};

fn tsp(changing: &Changing) -> &Tsp {
    let Problem::Tsp(tsp) = changing.problem() else {
        panic!("not a TSP")
    };
    tsp
}

#[test]
fn repairs_are_valid_and_restoring_everything_gives_the_original() {
    for (seed, mut random) in cases(600) {
        let size = 1 + seed as usize % 13;
        let original: Problem = match seed % 4 {
            0 => samples::qap(&mut random, size).into(),
            _ => samples::tsp_or_path(&mut random, size).into(),
        };
        let mut changing = Changing::new(original.clone());
        let mut solution = permutation(&mut random, size);
        for round in 0..5 {
            let change = |label| match changing.labels().contains(&label) {
                true => (round < 4 && random.random_bool(0.3)).then_some(Change::Remove(label)),
                false => (round == 4 || random.random()).then_some(Change::Restore(label)),
            };
            let batch: Vec<_> = (2..=size as Label).filter_map(change).collect();
            changing.apply(&batch).unwrap();
            solution = changing.unchecked_repair(&solution);
            check_permutation(&solution, changing.problem().size()).unwrap();
            assert_eq!(
                changing
                    .problem()
                    .unchecked_violations(&solution)
                    .fixed_missing,
                [],
                "seed {seed}"
            );
            // With nothing to mend, a second repair keeps the solution's cost.
            changing.apply(&[]).unwrap();
            let problem = changing.problem();
            assert_eq!(
                problem.unchecked_cost(&changing.unchecked_repair(&solution)),
                problem.unchecked_cost(&solution),
                "seed {seed}"
            );
        }
        assert_eq!(changing.problem(), &original, "seed {seed}");
    }
}

#[test]
fn a_returning_city_goes_where_it_costs_least() {
    for (seed, mut random) in cases(300) {
        let original = samples::tsp_or_path(&mut random, 8);
        if !original.fixed_edges().is_empty() {
            continue;
        }
        let mut changing = Changing::new(original.clone().into());
        changing.apply(&[Change::Remove(8)]).unwrap();
        changing.apply(&[Change::Restore(8)]).unwrap();
        let old = permutation(&mut random, 7);
        let standing = |tour: &[u32]| {
            (
                original.unchecked_violations(tour).count(),
                original.unchecked_cost(tour),
            )
        };
        let best = (0..8)
            .map(|gap| standing(&[&old[..gap], &[7], &old[gap..]].concat()))
            .min();
        assert_eq!(
            Some(standing(&changing.unchecked_repair(&old))),
            best,
            "seed {seed}"
        );
    }
}

#[test]
fn edits_outlast_absence_but_not_a_move() {
    let cities = Tsp::from_points("", &[[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]).unwrap();
    let mut changing = Changing::new(cities.into());
    changing
        .apply(&[
            Change::SetCost {
                from: 2,
                to: 3,
                value: 70,
            },
            Change::Remove(3),
        ])
        .unwrap();
    changing
        .apply(&[Change::Restore(3), Change::Remove(1)])
        .unwrap();
    assert_eq!(
        (changing.labels(), tsp(&changing).distance(1, 0)),
        (&[2, 3][..], 70)
    );
    changing
        .apply(&[Change::Move {
            city: 3,
            to: [3.0, 9.0, 0.0],
        }])
        .unwrap();
    assert_eq!(tsp(&changing).distance(1, 0), 9);
}

#[test]
fn matrices_grow_by_a_border() {
    let border = |row: &[i64], column: &[i64]| Border {
        row: row.into(),
        column: Some(column.into()),
    };
    let mut changing = Changing::new(Tsp::from_matrix("", 2, vec![0, 1, 2, 0]).unwrap().into());
    changing
        .apply(&[Change::AddCity(border(&[10, 20, 0], &[100, 200, 0]))])
        .unwrap();
    assert_eq!(changing.problem().unchecked_cost(&[0, 1, 2]), 211);

    let mut changing = Changing::new(
        Qap::new("", 2, vec![0, 1, 3, 0], vec![0, 7, 2, 0])
            .unwrap()
            .into(),
    );
    let (a, b) = (
        border(&[5, 6, 0], &[2, 4, 0]),
        border(&[4, 3, 0], &[1, 8, 0]),
    );
    changing
        .apply(&[
            Change::AddFacility { a, b },
            Change::SetB {
                from: 2,
                to: 3,
                value: 9,
            },
        ])
        .unwrap();
    assert_eq!(changing.problem().unchecked_cost(&[1, 2, 0]), 79);
    assert_eq!(changing.unchecked_repair(&[1, 0]), [1, 0, 2]);
}

#[test]
fn a_refused_batch_changes_nothing() {
    let mut changing = Changing::new(Tsp::example().into());
    let refusal = changing
        .apply(&[Change::Remove(5), Change::Remove(5)])
        .unwrap_err();
    assert_eq!(
        refusal,
        ChangeError {
            index: 1,
            cause: Error::AlreadyAbsent { label: 5 }
        }
    );
    let all: Vec<_> = (1..=64).map(Change::Remove).collect();
    assert_eq!(changing.apply(&all).unwrap_err().cause, Error::Empty);
    changing.apply(&[Change::Remove(5)]).unwrap();
    assert_eq!(changing.problem().size(), 63);
}

#[test]
fn turnover_replaces_its_share_and_keeps_the_size() {
    let problem = Problem::Tsp(generate::uniform_tsp(200, 1).unwrap());
    let mut schedule = Schedule::default();
    let rule = Turnover {
        fraction: 0.05,
        every: 50,
        until: 520,
        spare: 0.5,
        seed: 3,
    };
    schedule.add_turnover(200, rule).unwrap();
    assert_eq!(
        (
            schedule.largest_size(&problem),
            schedule.problems(&problem).count()
        ),
        (Ok(100), 11)
    );
    let labels = |iteration| {
        schedule
            .state_at(&problem, iteration)
            .unwrap()
            .labels()
            .to_vec()
    };
    let (first, second) = (labels(49), labels(50));
    assert_eq!(first, labels(0));
    assert_eq!(
        second.iter().filter(|label| !first.contains(label)).count(),
        5
    );
    assert_eq!(
        schedule.after(50).next().map(|(iteration, _)| iteration),
        Some(100)
    );
}
