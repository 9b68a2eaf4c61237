//! A job on the simulator whose clock the caller turns.

use super::{Backend, Job, Observer, refuse};
use crate::host::{Colony, Driver, Error, Simulated, Watcher};
use crate::rule::Instance;
use paco_opt::local::Method;
use paco_opt::run::Cost;
use paco_rtl::sim::{Options, Probe, Simulator};

/// An engine in the compiled simulator, which has been loaded and started.
pub struct Stepped {
    driver: Driver<Simulated<Origin>>,
    instance: Instance,
}

debug_by_name!(Stepped);

/// Notes the first cycle of the first run.
struct Origin(Option<u64>);

impl Watcher for Origin {
    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        ().clock(simulator, cycles, until)
    }

    fn starting(&mut self, cycle: u64) {
        self.0.get_or_insert(cycle);
    }
}

impl Job {
    /// Loads the job and starts it. The engine stops by itself at the end of the budget.
    pub fn stepped(&self, observer: Observer) -> Result<Stepped, Error> {
        self.refuse_waveform()?;
        self.refuse_verilog()?;
        let needs_host = self.local_search != Method::None
            || self.schedule.next_due(0).is_some()
            || self.checkpoint.is_some()
            || self.budget.seconds.is_some();
        refuse(needs_host.then_some(
            "a stepped engine has no host, and so no local search, schedule, checkpoint or seconds",
        ))?;
        let mut prepared = self.prepare(Backend::Simulator.usual_cycles())?;
        let device =
            Simulated::watched(&prepared.build, Options::default(), |_, _| Ok(Origin(None)));
        let mut driver = Driver::connect(device?)?;
        prepared.load(&mut driver, observer)?;
        driver.start(&prepared.run.limits(&prepared.budget))?;
        let instance = prepared.run.instance().clone();
        Ok(Stepped { driver, instance })
    }
}

impl Stepped {
    /// For a look at any signal, and for the clock.
    pub fn simulator(&mut self) -> &mut Simulator {
        &mut self.driver.device.simulator
    }

    /// The engine's bus. An access takes a few cycles.
    pub fn bus(&mut self) -> &mut impl crate::host::Device {
        &mut self.driver.device
    }

    /// The cycles since the start, as a waveform counts them.
    pub fn cycle(&self) -> u64 {
        let device = &self.driver.device;
        (device.simulator.cycle()).saturating_sub(device.watcher.0.unwrap_or(0))
    }

    /// The best solution with its cost, if there is one. The engine must have stopped.
    pub fn best(&mut self) -> Result<Option<(Vec<u32>, Cost)>, Error> {
        let state = self.driver.state()?;
        let (Some(member), Some(cost)) = (&state.best, self.instance.best_cost(&state)) else {
            return Ok(None);
        };
        let (mut solution, problem) = (self.instance.solution(member)?.0, self.instance.problem());
        problem.orient(&mut solution);
        let cost = problem.user_cost(&solution).unwrap_or(cost);
        solution.truncate(problem.reported_size());
        Ok(Some((solution, cost)))
    }
}
