//! The entries of a simulator's log.

/// Something that was done to a simulator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// An element of a top-level input got a new value.
    Set {
        /// Its place in [`Simulator::signals`](super::Simulator::signals).
        signal: usize,
        /// The element.
        element: usize,
        /// The value.
        value: u64,
    },
    /// `rst` was raised or lowered.
    Reset(bool),
    /// This many clock edges came.
    Run(u64),
    /// A register or a RAM was written directly, which no port could do.
    Tamper,
}
