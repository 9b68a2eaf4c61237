//! What carries a link's bytes, and how a link fails.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::host::Error;

/// How often a request is sent in vain before the board is given up: for about 8 seconds.
pub(super) const ATTEMPTS: u32 = 12;

/// Carries bytes to a board and back, and may lose, change or repeat them.
pub trait Line {
    /// Sends bytes.
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Appends what has arrived to `bytes`. Appends nothing only if nothing comes by `deadline`.
    fn receive(&mut self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()>;

    /// The time that one byte takes.
    fn byte_time(&self) -> Duration;

    /// Lets the board run, as [`Device::wait`](crate::host::Device::wait) does.
    fn idle(&mut self, cycles: u64);
}

/// Why a serial link failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The port cannot be opened.
    #[error("cannot open {} as a serial port at {baud} baud: {cause}", path.display())]
    Open {
        /// The port.
        path: PathBuf,
        /// The rate that was asked for.
        baud: u32,
        /// What the system said.
        cause: io::Error,
    },
    /// The port failed, as when its cable is pulled.
    #[error("the serial port failed: {0}")]
    Port(io::Error),
    /// Nothing answered a greeting.
    #[error(
        "no board answers ({0} bytes came back); check the port, the baud rate, and that the \
         board holds a bitstream of `paco fpga build`"
    )]
    Absent(u64),
    /// The board stopped answering.
    #[error(
        "the board stopped answering: a request was sent {ATTEMPTS} times in vain ({0} replies \
         have arrived damaged)"
    )]
    Lost(u64),
    /// The board has lost its state.
    #[error("the board was reset or reloaded while it was in use")]
    Reset,
    /// A reply with a right checksum makes no sense.
    #[error("the board's reply does not fit the request")]
    Garbled,
}

// The message holds the cause, which as a source would be printed twice.
impl From<io::Error> for LinkError {
    fn from(cause: io::Error) -> Self {
        Self::Port(cause)
    }
}

impl From<LinkError> for Error {
    fn from(error: LinkError) -> Self {
        Self::device(error)
    }
}
