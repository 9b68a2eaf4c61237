//! Follows the shell from one iteration to the next.

use paco_rtl::sim::{Error, Probe, Simulator};

pub(super) struct Progress {
    state: Probe,
    counter: Probe,
    stagnation: Probe,
    /// The state in which an iteration has just been counted.
    assess: u64,
    /// The states from which a run may end before it comes to that one.
    ending: Vec<u64>,
    /// The finished iterations at the last look.
    pub finished: u32,
}

impl Progress {
    pub fn new(simulator: &Simulator) -> Result<Self, Error> {
        let find = |name| simulator.find(&format!("shell.control.{name}_q"));
        let state = find("state")?;
        let machine = simulator.signals().iter().filter(|it| it.probe == state);
        let states = machine.flat_map(|machine| &machine.states);
        let value = |name| {
            let found = states.clone().find(|(_, known)| *known == name);
            *found.expect("the shell's control has this state").0
        };
        Ok(Self {
            state,
            counter: find("iteration")?,
            stagnation: find("stagnation")?,
            assess: value("ASSESS"),
            ending: ["IDLE", "ASSESS", "DECIDE", "DRAIN"].map(value).into(),
            finished: 0,
        })
    }

    /// Whether this is the first cycle to count an iteration that found a better solution.
    pub fn look(&mut self, simulator: &mut Simulator) -> bool {
        let before = std::mem::replace(&mut self.finished, simulator.peek(self.counter) as u32);
        before != self.finished
            && simulator.peek(self.state) == self.assess
            && simulator.peek(self.stagnation) == 0
    }

    /// Runs up to `cycles` at full speed, past neither the end of an iteration nor that of the run.
    /// Gives how many, which is at least one.
    pub fn skip(&self, simulator: &mut Simulator, cycles: u64) -> u64 {
        if self.ending.contains(&simulator.peek(self.state)) {
            simulator.step();
            return 1;
        }
        simulator.run_until(self.state, self.assess, cycles)
    }
}
