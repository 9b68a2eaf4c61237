//! Makes an engine do all that `docs/registers.md` promises, beyond what one run needs.
//!
//! The exercises judge nothing: the lock step does. They read the simulator's answers only to
//! find the edges of ranges and limits, so they are the same for any Verilog of one build.

mod cases;
mod control;
mod map;
mod runs;

use rand::RngExt;

use super::bench::Bench;
use super::coverage::Group;
use super::verilog::Phases;
use crate::cosim::Tool;
use crate::host::{Colony, Driver, Error};
use crate::protocol::registers::{self as r, Code, command};
use crate::protocol::{Register, Transfer};
use cases::{Case, Values};

type Exercise = fn(&mut Host) -> Result<(), Error>;

/// Each with what a report says of a difference within it. The cheap ones come first.
const ALL: [(&str, Exercise); 10] = [
    ("reads and writes of every register", map::registers),
    ("the bus's own cases", |host| {
        host.bench().exercise_bus(u64::MAX)
    }),
    ("accesses to the tables", map::tables),
    ("limits at their edges", control::edges),
    ("commands and accesses during a run", control::commands),
    ("runs that end at each limit", control::limits),
    ("restarts of the population", control::restarts),
    ("resets", control::resets),
    ("runs with ties and extreme values", runs::corners),
    ("runs on random instances", runs::random),
];

/// The last exercise, after which a RAM may hold anything.
const FAULTS: (&str, Exercise) = ("a run on tables that are no instance's", runs::faults);

/// The cycles that any run may take, however slow the tool.
const LEAST_RUN: u64 = 1500;

/// What the exercises work with.
struct Host<'a> {
    driver: Driver<&'a mut Bench>,
    /// The cycles for the runs on random instances, which set the scale of all others.
    allowance: u64,
    /// Whether the tool is fast enough for each bit of each register to be tried alone.
    is_thorough: bool,
}

/// Sets the goals of the exercises, whether they are run or not.
pub(super) fn want(bench: &mut Bench) {
    let tally = &mut bench.pins.tally;
    tally.want_map(&bench.build);
    for goal in control::GOALS {
        tally.want(Group::Resets, goal);
    }
    for goal in cases::goals(&bench.build) {
        tally.want(Group::Instances, &goal);
    }
}

/// The cycles that take `tool` a few seconds. Its time goes with the values in each.
fn allowance(bench: &Bench, tool: Tool) -> u64 {
    let values: u64 = match tool {
        Tool::Verilator => 300_000_000,
        Tool::Icarus => 3_000_000,
    };
    values / bench.pins.lockstep.size()
}

/// Runs them in turn while `may_go_on` says so, and adds each to `phases`.
pub(super) fn run(
    bench: &mut Bench,
    tool: Tool,
    phases: &mut Phases,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Result<(), Error> {
    bench.pins.restless = true;
    let mut host = Host {
        allowance: allowance(bench, tool),
        is_thorough: tool == Tool::Verilator,
        driver: Driver::connect(bench)?,
    };
    for (name, exercise) in ALL.into_iter().chain([FAULTS]).take_while(|_| may_go_on()) {
        phases.push((host.bench().cycle(), name));
        host.bench().reset()?;
        exercise(&mut host)?;
        host.bench().catch_up()?;
    }
    Ok(())
}

/// Exercises a serial link, in which little but the link itself moves.
pub(super) fn link(bench: &mut Bench, tool: Tool, phases: &mut Phases) -> Result<(), Error> {
    const GOAL: &str = "a run through the serial link";

    phases.push((0, "the serial link's own cases"));
    let allowance = allowance(bench, tool) * if tool == Tool::Icarus { 20 } else { 2 };
    bench.pins.tally.want(Group::Bus, GOAL);
    bench.exercise_bus(allowance)?;
    let is_complete = bench.pins.tally.missed(Group::Bus) == 1;
    bench.reset()?;
    bench.pins.run(1)?;
    // The run takes a few times as long as all those cases.
    if !is_complete || bench.cycle() > allowance / 2 {
        return Ok(());
    }
    phases.push((bench.cycle(), GOAL));
    let mut host = Host {
        allowance,
        is_thorough: false,
        driver: Driver::connect(bench)?,
    };
    if host.load(&Case::small(Values::Random))? && host.iterate(1)? {
        host.note(Group::Bus, GOAL);
    }
    Ok(())
}

impl Host<'_> {
    fn bench(&mut self) -> &mut Bench {
        self.driver.device
    }

    fn note(&mut self, group: Group, goal: &str) {
        self.bench().pins.tally.note(group, goal);
    }

    /// A random number from `least` to `most`.
    fn between(&mut self, least: u32, most: u32) -> u32 {
        self.bench().pins.random.random_range(least..=most)
    }

    /// Writes a word, and says whether the engine took it.
    fn try_write(&mut self, address: u32, value: u32) -> Result<bool, Error> {
        Ok(self
            .bench()
            .access(Transfer::Write(address, value))?
            .is_some())
    }

    /// Writes registers. The engine may refuse.
    fn write(&mut self, values: &[(Register, u64)]) -> Result<(), Error> {
        let mut words = values.iter().flat_map(|(at, value)| at.write(*value));
        words.try_for_each(|word| self.bench().access(word).map(drop))
    }

    /// Reads a register. A refused word is 0.
    fn read(&mut self, register: Register) -> Result<u64, Error> {
        let mut value = 0;
        for (word, shift) in register.read().zip([0, 32]) {
            value |= u64::from(self.bench().access(word)?.unwrap_or(0)) << shift;
        }
        Ok(value)
    }

    fn command(&mut self, code: Code) -> Result<(), Error> {
        self.write(&[(r::COMMAND, code.value.into())])
    }

    /// Loads an instance with a random seed, unless the engine holds none of this kind.
    fn load(&mut self, case: &Case) -> Result<bool, Error> {
        let bench = self.bench();
        let Some(instance) = case.instance(&bench.build, &mut bench.pins.random) else {
            return Ok(false);
        };
        let seed = bench.pins.random.random();
        self.driver.load(&instance, seed)?;
        Ok(true)
    }

    /// Starts a run of so many more iterations.
    fn start(&mut self, iterations: u32) -> Result<(), Error> {
        let end = (self.read(r::ITERATION)? as u32).saturating_add(iterations);
        self.write(&[(r::ITERATION_LIMIT, end.into())])?;
        self.command(command::START)
    }

    /// Waits for the end of the run and reads why it ended. After `cycles` it resets the engine
    /// instead, and gives false.
    fn finish_within(&mut self, cycles: u64) -> Result<bool, Error> {
        let has_ended = self.bench().finish(cycles.max(LEAST_RUN))?;
        match has_ended {
            true => self.read(r::STATUS).map(drop)?,
            false => self.bench().reset()?,
        }
        Ok(has_ended)
    }

    /// Makes up to so many iterations of a small instance.
    fn iterate(&mut self, iterations: u32) -> Result<bool, Error> {
        self.start(iterations)?;
        self.finish_within(LEAST_RUN * u64::from(iterations))
    }
}
