//! The options that name a board's serial port.

use std::path::PathBuf;

use crate::host::{Driver, Serial};
use anyhow::Context;

use super::Options;

/// The rate of the boards that come with paco.
const USUAL_BAUD: u32 = 3_000_000;

/// Where a board is.
#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
pub struct Port {
    /// The board's serial port, such as /dev/ttyUSB0, /dev/cu.usbserial-1 or COM3
    #[arg(long, value_name = "PATH")]
    pub port: Option<PathBuf>,
    /// The port's rate [default: that of --build, or 3000000]
    #[arg(long, value_name = "N", requires = "port")]
    baud: Option<u32>,
}

impl Port {
    /// Opens the port, and asks the board what it holds.
    pub fn connect(&self, options: &Options) -> anyhow::Result<Driver<Serial>> {
        let path = self.port.as_ref().context("a board needs --port")?;
        let built = options.engine.serial()?;
        let baud = self.baud.or(built.map(|(baud, _)| baud));
        Ok(Driver::connect(Serial::open(
            path,
            baud.unwrap_or(USUAL_BAUD),
        )?)?)
    }
}
