//! A self-checking testbench, and the files that it and a user's own processor replay.

use super::Bus;
use crate::engine::TRACE;
use crate::host::{Colony, Error, Replay, Simulated};
use crate::protocol::Transfer;
use crate::protocol::registers::{BUILD_ID, COMMAND, MAGIC, MAGIC_VALUE, command};
use crate::rule::{self, Build, Instance, Kind, Reference, RuleParameters};
use paco_opt::problem::{Problem, generate};
use paco_rtl::rtl::verilog::File;

const TESTBENCH: &str = include_str!("../../../../sim/testbench.v");
const NATIVE: &str = include_str!("../../../../sim/testbench_native.vh");
const AXI: &str = include_str!("../../../../sim/testbench_axi.vh");
const WISHBONE: &str = include_str!("../../../../sim/testbench_wishbone.vh");
const UART: &str = include_str!("../../../../sim/testbench_uart.vh");

/// Cycles that one access may take.
const PATIENCE: u64 = 100;
/// What a serial line adds to that: the longest frame and its reply, with every byte escaped.
const PATIENCE_IN_BITS: u64 = 8000;

/// The size of the instance that stands in for a missing one: Icarus runs it in seconds.
const STAND_IN_SIZE: u32 = 12;

/// The run that a load sequence starts, and that a testbench checks.
#[derive(Debug, Clone)]
pub struct Vectors {
    /// The problem and the rule's parameters.
    pub instance: Instance,
    /// The key of every random stream.
    pub seed: u64,
    /// At least 1. The third is the first that builds from a population.
    pub iterations: u32,
}

impl Vectors {
    /// A small generated instance that `build` can run.
    pub fn stand_in(build: &Build, parameters: &RuleParameters) -> Result<Instance, Error> {
        let size = build.size.min(STAND_IN_SIZE) as usize;
        let problem: Result<Problem, _> = match build.problem {
            Kind::Tsp => generate::uniform_tsp(size, 1).map(Into::into),
            Kind::Qap => generate::uniform_qap(size, 1).map(Into::into),
        };
        let instance = Instance::new(&problem.map_err(Error::device)?, parameters)?;
        build
            .admits(instance.needs(), parameters)
            .map_err(|cause| {
                rule::RuleError::DoesNotFit(format!(
                    "give the testbench a file, as the generated instance does not fit: {cause}"
                ))
            })?;
        Ok(instance)
    }

    /// The transfers of the run on the simulator, whose result must be the reference's.
    fn replay(&self, build: &Build) -> Result<Replay, Error> {
        if self.iterations == 0 {
            return Err(rule::RuleError::Parameter(
                "a testbench needs at least 1 iteration".into(),
            )
            .into());
        }
        let replay = Replay::record(
            Simulated::new(build)?,
            &self.instance,
            self.seed,
            self.iterations,
        )?;
        let mut reference = Reference::new(&self.instance, self.seed);
        reference.run_to(self.iterations)?;
        match replay.state.first_difference(&reference.state) {
            None => Ok(replay),
            Some((name, ours, theirs)) => Err(Error::Broken(format!(
                "{name} is {ours} in the simulator and {theirs} in the reference"
            ))),
        }
    }
}

pub(super) fn files(
    build: &Build,
    prefix: &str,
    bus: Bus,
    vectors: &Vectors,
) -> Result<Vec<File>, Error> {
    let replay = vectors.replay(build)?;
    let identity = [(MAGIC, MAGIC_VALUE), (BUILD_ID, build.identifier())];
    let identity = identity.map(|(register, value)| (Transfer::Read(register.address), value));
    let expected = identity
        .iter()
        .chain(&replay.results)
        .map(|(transfer, value)| {
            let writes = u8::from(transfer.value().is_some());
            format!("{writes} {:02x} {value:08x}\n", transfer.address())
        });
    let legend = vectors.instance.legend().into_iter().map(|items| {
        let numbers: Vec<_> = items.iter().map(|item| (item + 1).to_string()).collect();
        numbers.join(" ") + "\n"
    });

    let (master, clocks_per_bit) = match bus {
        Bus::Native => (NATIVE, 0),
        Bus::Axi4Lite => (AXI, 0),
        Bus::Wishbone => (WISHBONE, 0),
        Bus::Uart(uart) => (UART, u64::from(uart.clocks_per_bit())),
    };
    let unconnected = TRACE.map(|name| format!(".{name}_o()"));
    let fields = [
        ("BUS", master.trim_end().to_owned()),
        ("TRACE", unconnected.join(",\n      ")),
        ("CLOCKS_PER_BIT", clocks_per_bit.to_string()),
        (
            "PATIENCE",
            (PATIENCE + PATIENCE_IN_BITS * clocks_per_bit).to_string(),
        ),
        ("PREFIX", prefix.into()),
        ("CYCLES", replay.cycles.to_string()),
        (
            "CHECKS",
            (identity.len() + replay.results.len()).to_string(),
        ),
        ("COMMAND", format!("{:02x}", COMMAND.address)),
        ("ACKNOWLEDGE", command::ACKNOWLEDGE.value.to_string()),
    ];
    let fill =
        |text: String, (name, value): &(&str, String)| text.replace(&format!("@{name}@"), value);
    let files = [
        (
            "testbench.v",
            fields.iter().fold(TESTBENCH.to_owned(), fill),
        ),
        ("load.hex", replay.script()),
        ("expected.hex", expected.collect()),
        ("items.txt", legend.collect()),
    ];
    let file = |(name, text)| File {
        name: format!("{prefix}_{name}"),
        text,
    };
    Ok(files.map(file).into())
}
