//! Runs instances on an engine through its registers. It cannot tell what is behind the device.

use std::ops::ControlFlow;

use super::device::window;
use super::watchdog::{self, Activity, Watchdog};
use super::{
    Colony, Device, Error, Limits, PartialRun, Status, StatusObserver, Urgency, Work, qap,
    three_opt, tsp,
};
use crate::protocol::registers::{self as r, Code, command, status};
use crate::protocol::{Register, Transfer};
use crate::rule::{self, Build, Instance, RuleMember, State, Tables};

/// The colony of an engine behind a device.
///
/// ```
/// # #[cfg(feature = "sim")] {
/// use paco::host::{Colony, Driver, Simulated};
/// use paco::problem::Tsp;
/// use paco::rule::{Build, Instance, Kind, Settings};
///
/// let settings = Settings::new(Kind::Tsp);
/// let instance = Instance::new(&Tsp::example().into(), &settings.parameters)?;
/// let build = Build::new(instance.needs(), &settings)?;
/// let mut engine = Driver::connect(Simulated::new(&build)?)?;
/// engine.load(&instance, 7)?;
/// let work = engine.run_to(10)?;
/// let (tour, cost) = instance.solution(&engine.state()?.best.unwrap())?;
/// println!("{tour:?} costs {cost}, after {} cycles", work.cycles);
/// # }
/// # Ok::<(), paco::host::Error>(())
/// ```
pub struct Driver<D> {
    /// What it drives.
    pub device: D,
    build: Build,
    instance: Option<Instance>,
    /// The engine's state, while it is known, so that only changed solutions are written.
    known: Option<State>,
}

debug_by_name!(Driver<D> for D);

impl<D: Device> Driver<D> {
    /// Asks the engine what it is. One that is running goes on until the next load.
    pub fn connect(mut device: D) -> Result<Self, Error> {
        let identity = [r::MAGIC, r::BUILD_ID, r::DESCRIPTION_A, r::DESCRIPTION_B];
        let [magic, identifier, a, b] = read(&mut device, identity)?;
        if magic != u64::from(r::MAGIC_VALUE) {
            return Err(Error::Broken(format!(
                "this is no engine with our register map: MAGIC reads {magic:#010x}"
            )));
        }
        let build = Build::from_description([a, a >> 32, b, b >> 32].map(|word| word as u32))?;
        if identifier != u64::from(build.identifier()) {
            return Err(Error::Broken(format!(
                "the engine's build identifier is {identifier:#010x}, not {:#010x}: it is \
                 another revision of the hardware; build it again",
                build.identifier()
            )));
        }
        Ok(Self {
            device,
            build,
            instance: None,
            known: None,
        })
    }

    /// The engine, as it describes itself.
    pub fn build(&self) -> &Build {
        &self.build
    }

    fn loaded(&self) -> Result<Instance, Error> {
        let nothing = || rule::RuleError::Mismatch("no instance is loaded".into());
        Ok(self.instance.clone().ok_or_else(nothing)?)
    }

    fn write(&mut self, values: &[(Register, u64)]) -> Result<(), Error> {
        let writes = values
            .iter()
            .flat_map(|(register, value)| register.write(*value));
        self.device.transfer(&writes.collect::<Vec<_>>()).map(drop)
    }

    fn command(&mut self, command: Code) -> Result<(), Error> {
        self.write(&[(r::COMMAND, command.value.into())])
    }

    /// Sets the limits and starts the engine, without waiting for it.
    pub(crate) fn start(&mut self, limits: &Limits) -> Result<(), Error> {
        self.known = None;
        self.write(&[
            (r::ITERATION_LIMIT, limits.iteration.into()),
            (r::TARGET, limits.cost_below.min(1 << self.build.cost_bits)),
            (r::STAGNATION_LIMIT, limits.stagnation.into()),
            (
                r::CYCLE_LIMIT,
                limits.cycles.min((1 << r::COUNTER_BITS) - 1),
            ),
            (r::COMMAND, command::START.value.into()),
        ])
    }

    /// The status register, and the progress unless an iteration ended while it was being read.
    fn poll(&mut self) -> Result<(u32, Option<Status>), Error> {
        let wanted = [
            r::STATUS,
            r::ITERATION,
            r::STAGNATION,
            r::PRESENT,
            r::BEST_COST,
            r::CYCLES,
            r::ITERATION,
        ];
        let [status, iteration, stagnation, present, best, cycles, again] =
            read(&mut self.device, wanted)?;
        let now = Status {
            iteration: iteration as u32,
            stagnation: stagnation as u32,
            best: (present >> (self.build.places() - 1) & 1 == 1).then_some(best),
            cycles,
        };
        Ok((status as u32, (iteration == again).then_some(now)))
    }

    /// What the lanes have done, unless `iteration` is over by now.
    fn activity(&mut self, iteration: u32) -> Result<Option<Activity>, Error> {
        let [a, b, c, _] = r::ACTIVITIES;
        let [decisions, b, c, now] = read(&mut self.device, [a, b, c, r::ITERATION])?;
        let working = decisions.wrapping_add(b).wrapping_add(c);
        Ok((now == u64::from(iteration)).then_some(Activity { decisions, working }))
    }

    fn counters(&mut self) -> Result<Work, Error> {
        let [a, b, c, d] = r::ACTIVITIES;
        let [cycles, activities @ ..] = read(&mut self.device, [r::CYCLES, a, b, c, d])?;
        Ok(Work { cycles, activities })
    }

    /// The state, without the solutions at the places before `first`.
    fn state_from(&mut self, first: u32) -> Result<State, Error> {
        let (size, build) = (self.loaded()?.needs().size as usize, self.build);
        let scalars = [
            r::ITERATION,
            r::STAGNATION,
            r::SIGNATURE,
            r::OLDEST,
            r::STALE,
            r::RECORD,
            r::PRESENT,
        ];
        let [
            iteration,
            stagnation,
            signature,
            oldest,
            stale,
            record,
            present,
        ] = read(&mut self.device, scalars)?;
        let holds = |place: &u32| *place >= first && present >> place & 1 == 1;
        let mut batch = Vec::new();
        for place in (0..build.places()).filter(holds) {
            batch.extend(r::PLACE.write(place.into()).chain(r::COST.read()));
            batch.extend(reading(&build, place, size));
        }
        let words = self.device.transfer(&batch)?;
        let mut members = words.chunks_exact(2 + size).map(|words| RuleMember {
            cost: u64::from(words[1]) << 32 | u64::from(words[0]),
            items: words[2..].to_vec(),
        });
        let mut state = State {
            iteration: iteration as u32,
            stagnation: stagnation as u32,
            signature: signature as u32,
            oldest: oldest as u32,
            stale: stale as u32,
            record: holds(&build.places()).then_some(record),
            ..State::empty(build.wiring.members)
        };
        for (_, place) in (0..)
            .zip(state.places_mut())
            .filter(|(place, _)| holds(place))
        {
            *place = members.next();
        }
        Ok(state)
    }

    /// Stops the engine within an iteration. A busy engine shows no solution, so its registers
    /// are read first, and its RAM after a reset. `None` if the device cannot be reset.
    fn abandon(&mut self) -> Result<Option<PartialRun>, Error> {
        let (instance, build) = (self.loaded()?, self.build);
        self.instance = None;
        let scalars = [
            r::ITERATION,
            r::STAGNATION,
            r::SIGNATURE,
            r::BEST_COST,
            r::ITERATION,
        ];
        let [iteration, stagnation, signature, cost, again] = read(&mut self.device, scalars)?;
        let work = self.counters()?;
        if iteration != again || !self.device.try_reset()? {
            return Ok(None);
        }
        let size = instance.needs().size as usize;
        if iteration == 0 {
            return Ok(None);
        }
        let best = reading(&build, build.places() - 1, size);
        let items = self.device.transfer(&Vec::from_iter(best))?;
        let state = State {
            iteration: iteration as u32,
            stagnation: stagnation as u32,
            signature: signature as u32,
            best: Some(RuleMember { cost, items }),
            ..State::empty(build.wiring.members)
        };
        // The reset may have met a new best solution half copied.
        Ok(instance
            .check_state(&state)
            .ok()
            .map(|()| PartialRun { state, work }))
    }

    /// Waits until the engine is no longer busy, and gives its status.
    fn finish(
        &mut self,
        stride: u64,
        mut watchdog: Watchdog,
        observer: StatusObserver,
    ) -> Result<u32, Error> {
        let mut paused = false;
        loop {
            let (status, now) = self.poll()?;
            if status & status::BUSY.value == 0 {
                return Ok(status);
            }
            if let Some(now) = now {
                let activity = match watchdog.needs_activity(now) {
                    true => self.activity(now.iteration).map_err(|error| match error {
                        Error::Broken(symptom) => watchdog::verdict(now, &symptom),
                        other => other,
                    })?,
                    false => None,
                };
                watchdog.check(now, activity)?;
                let urgency = observer(now).break_value();
                if urgency.is_some() && !std::mem::replace(&mut paused, true) {
                    self.command(command::PAUSE)?;
                }
                if urgency == Some(Urgency::AtOnce) {
                    return Err(Error::Abandoned(self.abandon()?.map(Box::new)));
                }
            }
            self.device.wait(stride)?;
        }
    }
}

impl<D: Device> Colony for Driver<D> {
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error> {
        let (needs, parameters) = (instance.needs(), instance.parameters());
        self.build.admits(needs, parameters)?;
        (self.instance, self.known) = (None, None);
        let watchdog = Watchdog::new(&self.build, rule::MAX_ANTS, self.build.size, u32::MAX);
        self.finish(u64::MAX, watchdog, &mut |_| {
            ControlFlow::Break(Urgency::AfterIteration)
        })?;
        let settings = [
            (r::SIZE, needs.size.into()),
            (r::ANTS, parameters.ants.into()),
            (r::SEED, seed),
            (r::Q0, parameters.greedy_chances().into()),
            (r::RESTART, parameters.restart.into()),
            (r::DIRECTED, needs.asymmetric.into()),
            (r::SWAPS, parameters.swaps_of_an_ant(needs.size).into()),
            (r::TENURE, parameters.longest_ban(needs.size).into()),
        ];
        let held = settings
            .into_iter()
            .filter(|&(register, _)| self.build.has_register(register));
        self.write(&Vec::from_iter(held))?;
        match instance.tables() {
            Tables::Tsp(tables) => tsp::fill(&mut self.device, &self.build, tables)?,
            Tables::ThreeOpt(tables) => three_opt::fill(&mut self.device, &self.build, tables)?,
            Tables::Qap(tables) => qap::fill(&mut self.device, &self.build, tables)?,
        }
        self.instance = Some(instance.clone());
        self.set_state(&State::empty(parameters.wiring.members))
    }

    fn state(&mut self) -> Result<State, Error> {
        let state = self.state_from(0)?;
        self.known = Some(state.clone());
        Ok(state)
    }

    fn state_with_best_only(&mut self) -> Result<State, Error> {
        self.state_from(self.build.places() - 1)
    }

    fn set_state(&mut self, state: &State) -> Result<(), Error> {
        self.loaded()?.check_state(state)?;
        let (build, known) = (self.build, self.known.take());
        let mut held = known.iter().flat_map(State::places);
        let mut present = u64::from(state.record.is_some()) << build.places();
        let mut values = Vec::new();
        for (place, member) in (0u32..).zip(state.places()) {
            let unchanged = held.next() == Some(member);
            present |= u64::from(member.is_some()) << place;
            if let Some(member) = member.as_ref().filter(|_| !unchanged) {
                let row = place << build.item_bits();
                self.device.fill(&build.population(), row, &member.items)?;
                values.extend([(r::PLACE, place.into()), (r::COST, member.cost)]);
            }
        }
        values.extend([
            (r::PRESENT, present),
            (r::ITERATION, state.iteration.into()),
            (r::STAGNATION, state.stagnation.into()),
            (r::SIGNATURE, state.signature.into()),
            (r::OLDEST, state.oldest.into()),
            (r::STALE, state.stale.into()),
            (r::RECORD, state.record.unwrap_or(0)),
        ]);
        self.write(&values)?;
        self.known = Some(state.clone());
        Ok(())
    }

    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error> {
        let instance = self.loaded()?;
        self.start(limits)?;
        let (size, ants) = (instance.needs().size, instance.parameters().ants);
        let (architecture, lanes) = (self.build.architecture(), self.build.lanes);
        let stride = match limits.watch_closely {
            true => architecture
                .fewest_cycles(size.into(), ants, lanes)
                .div_ceil(2),
            false => u64::MAX,
        };
        let watchdog = Watchdog::new(&self.build, ants, size, limits.iteration);
        if self.finish(stride, watchdog, observer)? & status::FAULT.value != 0 {
            let [cycle, iteration] = read(&mut self.device, [r::CYCLES, r::ITERATION])?;
            return Err(Error::Broken(format!(
                "the engine reports a fault at cycle {cycle}, in iteration {iteration}. {}",
                status::FAULT.meaning
            )));
        }
        self.counters()
    }

    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        self.device.take_improvements()
    }
}

/// The transfers that read the `size` items of the solution at a place.
fn reading(build: &Build, place: u32, size: usize) -> impl Iterator<Item = Transfer> + use<> {
    let items = std::iter::repeat_n(Transfer::Read(r::TABLE_DATA.address), size);
    window(&build.population(), place << build.item_bits()).chain(items)
}

/// The values of `registers`, in one batch.
fn read<const N: usize>(
    device: &mut impl Device,
    registers: [Register; N],
) -> Result<[u64; N], Error> {
    let batch: Vec<_> = registers
        .iter()
        .flat_map(|register| register.read())
        .collect();
    let mut words = device.transfer(&batch)?.into_iter().map(u64::from);
    Ok(registers.map(|register| {
        let own = words.by_ref().take(register.read().count()).zip([0, 32]);
        own.fold(0, |value, (word, shift)| value | word << shift)
    }))
}
