//! The simulator's errors.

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

pub(super) fn suggest(near: &[String]) -> String {
    match near {
        [] => String::new(),
        _ => format!("; similar names: {}", near.join(", ")),
    }
}
