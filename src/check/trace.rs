//! Compares a simulated engine with the reference while it runs: each decision and each cost on
//! the lanes' trace ports, and the whole state at the end of each iteration.

use std::collections::VecDeque;

use serde_json::Value;

use super::Difference;
use super::lockstep::CYCLES_PAST;
use crate::engine::TRACE;
use crate::host::{Colony, Driver, Error, Limits, Simulated, StatusObserver, Watcher, Work};
use crate::rule::{Build, Instance, Reference, RuleMember, State};
use crate::sim::wave::{self, Recorder};
use paco_rtl::sim::{self, Probe, Sampler, Simulator};

/// A simulated engine that fails with a [`Difference`] as soon as it departs from the reference.
pub struct Traced(Driver<Simulated<Tracer>>);

impl std::fmt::Debug for Traced {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Traced").finish_non_exhaustive()
    }
}

/// An iteration that the engine has not finished.
struct Expected {
    /// Each ant's solution, and how many reports of it have come: its items, then its cost.
    ants: Vec<(RuleMember, usize)>,
    after: State,
}

struct Tracer {
    build: Build,
    ports: Sampler,
    values: Vec<u64>,
    iteration: Probe,
    /// It is ahead of the engine by the iterations in `open`.
    reference: Option<Reference>,
    open: VecDeque<Expected>,
    /// The state after the engine's last finished iteration.
    settled: State,
    running: bool,
    compared: u64,
    recorder: Option<Recorder>,
}

impl Traced {
    /// An engine whose RAMs spoil each word that it has promised not to read while it writes it.
    /// The waveform, if one is wanted, ends a few cycles after the first difference.
    pub fn new(build: &Build, waveform: Option<&wave::Options>) -> Result<Self, Error> {
        let options = sim::Options {
            scramble_collisions: true,
            ..Default::default()
        };
        let device = Simulated::watched(build, options, |_, simulator| {
            let find = |name: &str| simulator.find(name).map_err(Error::device);
            let ports: Result<Vec<_>, _> = TRACE
                .iter()
                .map(|name| find(&format!("{name}_o")))
                .collect();
            let ports = simulator.sampler(&ports?);
            let recorder = waveform.map(|options| Recorder::new(simulator, options));
            Ok(Tracer {
                build: *build,
                values: vec![0; ports.len()],
                ports,
                iteration: find("shell.control.iteration_q")?,
                reference: None,
                open: VecDeque::new(),
                settled: State::empty(build.wiring.members),
                running: false,
                compared: 0,
                recorder: recorder.transpose().map_err(Error::device)?,
            })
        })?;
        Ok(Self(Driver::connect(device)?))
    }

    /// The values that were found equal.
    pub fn compared(&self) -> u64 {
        self.0.device.watcher.compared
    }

    /// For a look at any signal, or to plant a fault.
    pub fn simulator(&mut self) -> &mut Simulator {
        &mut self.0.device.simulator
    }

    /// The waveform, to be finished.
    pub(crate) fn into_recorder(self) -> Option<Recorder> {
        self.0.device.watcher.recorder
    }
}

impl Colony for Traced {
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error> {
        self.0.load(instance, seed)?;
        let (tracer, reference) = (&mut self.0.device.watcher, Reference::new(instance, seed));
        tracer.settled = reference.state.clone();
        tracer.reference = Some(reference);
        Ok(())
    }

    fn state(&mut self) -> Result<State, Error> {
        let state = self.0.state()?;
        let Simulated {
            simulator, watcher, ..
        } = &mut self.0.device;
        watcher.compare_state(&state, simulator.cycle())?;
        Ok(state)
    }

    fn set_state(&mut self, state: &State) -> Result<(), Error> {
        self.0.set_state(state)?;
        self.0.device.watcher.settled = state.clone();
        Ok(())
    }

    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error> {
        let work = self.0.run(limits, observer);
        self.0.device.watcher.running = false;
        work
    }
}

impl Watcher for Tracer {
    const PACE: u64 = 1 << 17;

    fn resetting(&mut self) {
        self.running = false;
    }

    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        for _ in 0..cycles {
            if until.is_some_and(|probe| simulator.peek(probe) == 1) {
                break;
            }
            let verdict = if self.running {
                self.compare_cycle(simulator)
            } else {
                Ok(())
            };
            let cycles = if verdict.is_ok() { 1 } else { CYCLES_PAST };
            match &mut self.recorder {
                Some(recorder) => recorder.clock(simulator, cycles, None)?,
                None => simulator.run(cycles),
            }
            verdict?;
        }
        Ok(())
    }

    fn starting(&mut self, _: u64) {
        self.open.clear();
        self.running = true;
        if let Some(reference) = &mut self.reference {
            reference.state = self.settled.clone();
        }
    }
}

impl Tracer {
    fn compare_cycle(&mut self, simulator: &mut Simulator) -> Result<(), Error> {
        let (cycle, lanes) = (simulator.cycle(), self.build.stations() as usize);
        if simulator.peek(self.iteration) != u64::from(self.settled.iteration) {
            self.close_iteration(cycle)?;
            let state = self.peek_state(simulator).map_err(Error::device)?;
            self.compare_state(&state, cycle)?;
        }
        simulator.sample(&self.ports, &mut self.values);
        for lane in 0..lanes {
            let report: [u64; 6] = std::array::from_fn(|port| self.values[port * lanes + lane]);
            if report[0] | report[1] == 1 {
                self.compare_report(report, lane, cycle)?;
            }
        }
        Ok(())
    }

    /// The reference's iteration that is `ahead` of the engine's last finished one.
    fn expected(&mut self, ahead: usize) -> Option<&mut Expected> {
        let reference = self.reference.as_mut()?;
        while self.open.len() <= ahead.min(1) {
            let mut ants = Vec::new();
            reference.iterate(|ant| ants.push((ant.solution.clone(), 0)));
            self.open.push_back(Expected {
                ants,
                after: reference.state.clone(),
            });
        }
        self.open.get_mut(ahead)
    }

    fn compare_report(&mut self, report: [u64; 6], lane: usize, cycle: u64) -> Result<(), Error> {
        let [placed, _, iteration, ant, item, cost] = report;
        let ahead = (iteration as u32).wrapping_sub(self.settled.iteration);
        let differs = |what: String, ours: u64, theirs: Value| {
            let signal = format!("{what} of ant {ant} in lane {lane}");
            Err(difference(
                cycle,
                iteration as u32,
                signal,
                ours.into(),
                theirs,
            ))
        };
        let known = self
            .expected(ahead as usize)
            .and_then(|it| it.ants.get_mut(ant as usize));
        let Some((solution, reports)) = known else {
            return differs("the report".into(), 1, "absent".into());
        };
        let (position, size) = (*reports, solution.items.len());
        *reports += 1;
        if placed == 1 && solution.items.get(position) != Some(&(item as u32)) {
            return differs(
                format!("choice {position}"),
                item,
                solution.items.get(position).copied().into(),
            );
        } else if placed == 0 && position != size {
            return differs("the number of choices".into(), position as u64, size.into());
        } else if placed == 0 && cost != solution.cost {
            return differs("the cost".into(), cost, solution.cost.into());
        }
        self.compared += 1;
        Ok(())
    }

    /// Checks that every ant of the oldest open iteration has finished.
    fn close_iteration(&mut self, cycle: u64) -> Result<(), Error> {
        self.expected(0);
        let Some(Expected { ants, after }) = self.open.pop_front() else {
            return Ok(());
        };
        let iteration = std::mem::replace(&mut self.settled, after).iteration;
        let finished = ants
            .iter()
            .filter(|(solution, reports)| *reports > solution.items.len());
        match finished.count() {
            count if count == ants.len() => Ok(()),
            count => {
                let signal = "the number of finished ants".into();
                Err(difference(
                    cycle,
                    iteration,
                    signal,
                    count.into(),
                    ants.len().into(),
                ))
            }
        }
    }

    fn compare_state(&mut self, state: &State, cycle: u64) -> Result<(), Error> {
        if let Some((signal, ours, theirs)) = state.first_difference(&self.settled) {
            let iteration = self.settled.iteration.saturating_sub(1);
            return Err(difference(cycle, iteration, signal, ours, theirs));
        }
        self.compared += state.values();
        Ok(())
    }

    /// The state in the shell's registers and RAM, which the bus cannot read during a run.
    fn peek_state(&self, simulator: &mut Simulator) -> Result<State, sim::Error> {
        let size = self
            .settled
            .best
            .as_ref()
            .map_or(0, |best| best.items.len());
        let store = simulator.memory("shell.store.solutions")?;
        let mut get = |name: &str| simulator.get(&format!("shell.{name}_q"));
        let mut state = State {
            iteration: get("control.iteration")? as u32,
            stagnation: get("control.stagnation")? as u32,
            signature: get("control.signature")? as u32,
            oldest: get("population.oldest")? as u32,
            stale: get("population.stale")? as u32,
            record: (get("population.has_record")? == 1).then_some(get("population.record")?),
            ..State::empty(self.build.wiring.members)
        };
        let present = get("population.present")?;
        let mut items = vec![0; size];
        for (place, member) in state.places_mut().enumerate() {
            if present >> place & 1 == 1 {
                simulator.read_memory(store, place << self.build.item_bits(), &mut items)?;
                *member = Some(RuleMember {
                    items: items.iter().map(|&item| item as u32).collect(),
                    cost: simulator.get(&format!("shell.population.cost{place}_q"))?,
                });
            }
        }
        Ok(state)
    }
}

fn difference(cycle: u64, iteration: u32, signal: String, simulator: Value, other: Value) -> Error {
    Error::device(Difference {
        cycle: Some(cycle),
        iteration: Some(iteration),
        signal,
        simulator,
        other,
        against: "the reference".into(),
    })
}
