//! The tests' error rate, on studies whose runs are drawn at random.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::data::Group;
use super::significance;
use super::table::Cell;
use crate::study::manifest::{Case, Manifest, Subject};
use crate::study::store::{Finding, Record, Store};
use paco_opt::run::{Cost, Stop};

/// Random studies of one problem.
#[derive(Clone, Copy)]
struct Simulation {
    /// The first entrants, if any, are the grid of the baseline.
    baseline_points: u64,
    entrants: u64,
    seeds: u64,
    has_fronts: bool,
    /// How far the first entrant is ahead, where results spread over a width of 1.
    lead: f64,
    studies: u32,
}

impl Simulation {
    fn manifest(&self) -> Manifest {
        let subject = Subject {
            label: "noise".into(),
            fingerprint: 0,
            goals: vec![("cost".into(), false); 1 + usize::from(self.has_fronts)],
            size: None,
            optimum: None,
            target: None,
            reference: None,
            reference_set: None,
        };
        let case = |key| Case {
            key,
            problem: 0,
            algorithm: match key < self.baseline_points {
                true => "baseline".into(),
                false => format!("algorithm {key}"),
            },
            set: Vec::new(),
            seeds: (0..self.seeds).collect(),
            budget: String::new(),
            scale: 1.0,
        };
        Manifest {
            problems: vec![subject],
            cases: (0..self.entrants).map(case).collect(),
            ..Manifest::default()
        }
    }

    /// A run's whole front lies nearer or farther, as real ones do.
    fn finding(&self, offset: f64) -> Finding {
        let front = vec![vec![offset, offset + 0.1], vec![offset + 0.1, offset]];
        Finding {
            parameters: String::new(),
            cost: (!self.has_fronts).then_some(Cost::Real(offset)),
            solution: Vec::new(),
            iterations: 1,
            evaluations: 1,
            stop: Some(Stop::Evaluations),
            seconds: 0.0,
            seconds_to_best: None,
            history: Vec::new(),
            front: if self.has_fronts { front } else { Vec::new() },
            census: Vec::new(),
            witnesses: Vec::new(),
            measures: Vec::new(),
        }
    }

    /// The share of the studies in which this table names a better algorithm.
    fn share_with_a_verdict(&self, table: &str) -> f64 {
        let (manifest, folder) = (self.manifest(), tempfile::tempdir().unwrap());
        let mut store = Store::open(folder.path()).unwrap();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let has_verdict = |_: &u32| {
            for key in 0..self.entrants {
                for seed in 0..self.seeds {
                    let offset = random.random::<f64>() - self.lead * f64::from(key == 0);
                    let record = Record {
                        id: (key, seed),
                        version: String::new(),
                        build: 0,
                        result: Ok(self.finding(offset)),
                    };
                    store.records.insert(record.id, record);
                }
            }
            let mut groups = Group::all(&manifest, &store);
            groups[0].analyse().unwrap();
            let tables = significance::tables(&groups, Some("baseline")).unwrap();
            let table = tables.iter().find(|at| at.name == table).unwrap();
            (table.rows.iter()).any(|row| matches!(row.last(), Some(Cell::Text(_))))
        };
        let share = (0..self.studies).filter(has_verdict).count() as f64 / f64::from(self.studies);
        println!(
            "{table}, {} entrants, {} in the baseline, lead {}: {share}",
            self.entrants, self.baseline_points, self.lead
        );
        share
    }
}

#[test]
fn identical_algorithms_differ_in_at_most_one_study_in_twenty() {
    for (entrants, baseline_points) in [(6, 0), (12, 0), (30, 0), (12, 1), (12, 8)] {
        let same = Simulation {
            baseline_points,
            entrants,
            seeds: 20,
            has_fronts: false,
            lead: 0.0,
            studies: 2000,
        };
        assert!(same.share_with_a_verdict("mann_whitney_cost") <= 0.05);
        let apart = Simulation {
            lead: 0.7,
            studies: 50,
            ..same
        };
        assert!(apart.share_with_a_verdict("mann_whitney_cost") > 0.9);
    }
}

#[test]
fn identical_algorithms_have_unlike_surfaces_in_at_most_one_study_in_twenty() {
    for (entrants, studies) in [(3, 1000), (12, 300)] {
        let same = Simulation {
            baseline_points: 0,
            entrants,
            seeds: 10,
            has_fronts: true,
            lead: 0.0,
            studies,
        };
        assert!(same.share_with_a_verdict("attainment") <= 0.05);
        let apart = Simulation {
            lead: 0.9,
            studies: 20,
            ..same
        };
        assert!(apart.share_with_a_verdict("attainment") > 0.9);
    }
}
