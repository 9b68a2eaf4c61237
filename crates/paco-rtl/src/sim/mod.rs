//! A cycle-accurate simulator that compiles a netlist to machine code.
//!
//! ```
//! # use paco_rtl as paco;
//! use paco::{rtl::Builder, sim::Simulator};
//!
//! let m = Builder::new("counter", "Adds `step` in each cycle.");
//! let count = m.control("count", 16, 0);
//! count.set(count + m.input("step", 16));
//! m.output("count", count);
//!
//! let mut simulator = Simulator::new(&m.finish()?)?;
//! simulator.set("step_i", 3)?;
//! simulator.run(10);
//! assert_eq!(simulator.get("count_o")?, 30);
//!
//! let count = simulator.find("count_q")?;
//! assert_eq!(simulator.run_until(count, 300, 1_000), 90);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compile;
mod design;
mod flatten;
mod layout;
mod log;
mod memories;
mod signals;
mod simulator;
mod sleep;
mod state;
pub mod wave;

pub use log::Event;
pub use memories::MemoryId;
pub use signals::{Probe, SignalInfo, SignalKind};
pub use simulator::{Sampler, Simulator};

/// Choices that are fixed when a [`Simulator`] is made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// A read of a [`collisions_unused`](crate::rtl::netlist::Memory::collisions_unused) RAM at
    /// the address being written gives the complement of the word, which tests that promise.
    pub scramble_collisions: bool,
    /// The instructions that the compiled code may use. Results never depend on it.
    pub instructions: Instructions,
}

/// How much of the processor's instruction set to use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instructions {
    /// All that this processor has.
    #[default]
    Native,
    /// The oldest vector instructions that suffice: SSE4.1 on x86, NEON on Arm.
    OldestVectors,
    /// Only what every processor of the family has, and no vectors.
    Scalar,
}

/// Why a simulator could not be made, or refused a request.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name that the design does not have.
    #[error("no {what} is called {name}{}", suggest(near))]
    Unknown {
        /// A signal or a RAM.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// Similar names that exist, the closest first.
        near: Vec<String>,
    },
    /// A probe or a RAM that another simulator gave out.
    #[error("this {0} belongs to another simulator")]
    Foreign(&'static str),
    /// A write to a signal that logic drives.
    #[error("{0} is driven by logic; only registers and top-level inputs can be set")]
    Driven(String),
    /// A value that its signal or RAM cannot hold.
    #[error("{value} does not fit the {width} bits of {name}")]
    TooWide {
        /// The signal or RAM.
        name: String,
        /// The value.
        value: u64,
        /// Bits in each element.
        width: u32,
    },
    /// The wrong number of values for a vector.
    #[error("{name} has {expected} elements, not {found}")]
    Length {
        /// The signal.
        name: String,
        /// Its elements.
        expected: usize,
        /// The values given.
        found: usize,
    },
    /// An access past the last word of a RAM.
    #[error("RAM {name} has only {depth} words")]
    PastEnd {
        /// The RAM.
        name: String,
        /// Its words.
        depth: usize,
    },
    /// The system refused the address space for the design's state.
    #[error("cannot reserve {bytes} bytes for the design's registers and RAMs: {cause}")]
    Reserve {
        /// The size of the state.
        bytes: usize,
        /// What the system said.
        cause: String,
    },
    /// Cranelift cannot make code for this design on this processor.
    #[error("cannot compile the design: {0}")]
    Compile(String),
}

fn suggest(near: &[String]) -> String {
    match near {
        [] => String::new(),
        _ => format!("; similar names: {}", near.join(", ")),
    }
}

/// Runs `job`, which recurses along paths of logic at most `depth` nodes long, on a stack that
/// is deep enough. Only the part that is used costs memory.
fn with_stack<T: Send>(depth: usize, job: impl FnOnce() -> T + Send) -> Result<T, Error> {
    const BYTES_PER_NODE: usize = 8 << 10;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((depth + 512) * BYTES_PER_NODE);
        let thread = thread.spawn_scoped(scope, job);
        let ended = thread.map_err(|e| Error::Compile(e.to_string()))?.join();
        Ok(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
