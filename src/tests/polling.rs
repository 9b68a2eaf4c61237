//! How the driver watches an engine that is running.

use std::ops::ControlFlow::Continue;

use crate::host::{Colony, Device, Driver, Error, Simulated};
use crate::job::hardware::{Backend, EngineChoice, Job};
use crate::protocol::Transfer;
use crate::protocol::registers::CYCLES;
use paco_opt::problem::generate::uniform_qap;
use paco_opt::run::Budget;

fn job(size: usize, ants: u32, lanes: u32) -> Job {
    Job {
        engine: EngineChoice::default()
            .with("ants", ants)
            .with("lanes", lanes),
        budget: Budget::iterations(25),
        history: true,
        ..Job::new(uniform_qap(size, 2).unwrap().into(), 1)
    }
}

/// The iterations and costs of the history, and how often the run was looked at.
fn watch(job: &Job, backend: Backend) -> (Vec<(u64, String)>, u64) {
    let mut looks = 0;
    let mut count = |_: &_| {
        looks += 1;
        Continue(())
    };
    let history = job.run(backend, &mut count).unwrap().outcome.history;
    let rows = history
        .iter()
        .map(|row| (row.iterations, row.cost.to_string()));
    (rows.collect(), looks)
}

#[test]
fn few_looks_give_the_whole_history_of_an_assignment() {
    for (size, ants, lanes) in [(14, 1, 1), (14, 4, 3), (8, 1, 1), (14, 1, 2)] {
        let job = job(size, ants, lanes);
        let (expected, _) = watch(&job, Backend::Reference);
        let (history, looks) = watch(&job, Backend::Simulator);
        assert!(expected.len() > 1);
        assert_eq!(history, expected);
        assert!(ants < lanes || looks < 25 * 30, "{looks}");
    }
}

#[test]
fn the_history_has_a_winner_only_after_its_local_search() {
    let job = Job {
        problem: paco_opt::problem::Tsp::example().into(),
        local_search: "2-opt".parse().unwrap(),
        ..job(3, 2, 1)
    };
    let (expected, _) = watch(&job, Backend::Reference);
    assert!(expected.is_sorted_by(|a, b| a.0 < b.0), "{expected:?}");
    assert_eq!(watch(&job, Backend::Simulator).0, expected);
}

/// An engine whose `CYCLES` carries into its high word between the two reads of the third look.
struct Torn(Simulated, u32);

impl Device for Torn {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut values = self.0.transfer(batch)?;
        let high = Transfer::Read(CYCLES.address + 4);
        if let Some(place) = batch.iter().position(|&transfer| transfer == high) {
            self.1 += 1;
            values[place] += u32::from(self.1 == 3);
        }
        Ok(values)
    }

    fn wait(&mut self, _: u64) -> Result<(), Error> {
        self.0.wait(100)
    }
}

#[test]
fn a_counter_that_carries_while_it_is_read_is_not_taken_for_a_hang() {
    let Job {
        engine, problem, ..
    } = job(8, 2, 1);
    let instance = engine.instance(&problem).unwrap();
    let build = engine.build(Some(instance.needs())).unwrap();
    let mut driver = Driver::connect(Torn(Simulated::new(&build).unwrap(), 0)).unwrap();
    driver.load(&instance, 1).unwrap();
    driver.run_to(1).unwrap();
    assert!(driver.device.1 > 4);
}
