//! An engine that never finishes is stopped soon, with the cycle and the symptom.

use crate::host::{Colony, Device, Driver, Error, Simulated};
use crate::job::hardware::EngineChoice;
use crate::protocol::Transfer;
use crate::protocol::registers::{self as r, Register};
use paco_opt::problem::{Problem, generate};

/// Gives what a register's low word reads after this many cycles.
type Counter = (Register, fn(u32) -> u32);

/// An engine that stays busy once it is started, and whose counters read 0 unless they are listed.
struct Endless {
    engine: Simulated,
    counters: Vec<Counter>,
    cycles: Option<u32>,
}

impl Device for Endless {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let Some(cycles) = self.cycles else {
            let start = Transfer::Write(r::COMMAND.address, r::command::START.value);
            self.cycles = batch.contains(&start).then_some(0);
            return self.engine.transfer(batch);
        };
        let read = |transfer: &Transfer| {
            let mut counters = self.counters.iter();
            match counters.find(|(register, _)| register.address == transfer.address()) {
                Some((_, value)) => value(cycles),
                None if transfer.address() == r::STATUS.address => r::status::BUSY.value,
                None => 0,
            }
        };
        let reads = batch.iter().filter(|transfer| transfer.value().is_none());
        Ok(reads.map(read).collect())
    }

    fn wait(&mut self, _: u64) -> Result<(), Error> {
        self.cycles = self.cycles.map(|cycles| cycles + 500);
        Ok(())
    }
}

#[test]
fn each_way_not_to_finish_is_named_with_its_cycle() {
    let tour: Problem = generate::uniform_tsp(20, 1).unwrap().into();
    let assignment: Problem = generate::uniform_qap(4, 1).unwrap().into();
    let rising = |register| -> Counter { (register, |cycles| cycles) };
    let (clock, [deciding, other, ..]) = (
        rising(r::CYCLES),
        [r::ACTIVITY_0, r::ACTIVITY_1].map(rising),
    );
    for (problem, counters, symptom, soon) in [
        (&tour, vec![], "stands still", 2_000),
        (&tour, vec![clock], "no lane has worked", 20_000),
        (&tour, vec![clock, other], "no ant has moved", 20_000),
        (&tour, vec![clock, deciding], "ants never finish", 20_000),
        (&tour, vec![clock, rising(r::ITERATION)], "limit", 2_000),
        (&assignment, vec![clock], "no lane has worked", 20_000),
        (&assignment, vec![clock, other], "no ant has moved", 600_000),
    ] {
        let choice = EngineChoice::default().with("ants", 8);
        let instance = choice.instance(problem).unwrap();
        let build = choice.build(Some(instance.needs())).unwrap();
        let mut driver = Driver::connect(Endless {
            engine: Simulated::new(&build).unwrap(),
            counters,
            cycles: None,
        })
        .unwrap();
        driver.load(&instance, 1).unwrap();
        let message = driver.run_to(3).unwrap_err().to_string();
        assert!(message.contains(symptom), "{message}");
        assert!(message.contains("at cycle "), "{message}");
        assert!(driver.device.cycles.unwrap() < soon, "{message}");
    }
}
