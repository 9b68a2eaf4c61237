//! A pseudo-terminal with an emulated board at its far end.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serial2::SerialPort;

use super::{Emulated, Line, port};

/// How long a board at rest waits for bytes before [`Terminal::serve`] asks whether to go on.
const REST: Duration = Duration::from_millis(50);

/// A path that any number of hosts may open as a serial port, one after another.
pub struct Terminal {
    master: SerialPort,
    /// While this end is open, the terminal does not hang up when a host goes.
    _held: SerialPort,
    path: PathBuf,
}

debug_by_name!(Terminal);

impl Terminal {
    /// Makes a new one.
    pub fn open() -> io::Result<Self> {
        let (mut master, held) = SerialPort::pair()?;
        let mut settings = held.get_configuration()?;
        settings.set_raw();
        held.set_configuration(&settings)?;
        master.set_write_timeout(Duration::ZERO)?;
        let name = rustix::termios::ttyname(&held, Vec::new())?;
        Ok(Self {
            master,
            _held: held,
            path: OsString::from_vec(name.into_bytes()).into(),
        })
    }

    /// What a host opens.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Connects `board` for as long as `go_on` says so, which is asked many times a second.
    /// The board's clock stands still while it has nothing to do.
    pub fn serve(
        &mut self,
        board: &mut Emulated,
        mut go_on: impl FnMut(&mut Emulated) -> bool,
    ) -> io::Result<()> {
        while go_on(board) {
            let is_at_rest = board.is_at_rest();
            self.relay(board, is_at_rest)?;
        }
        Ok(())
    }

    /// Gives `board` what a host has sent, or else a moment to run, and passes on what it says.
    pub(crate) fn relay(&mut self, board: &mut impl Line, is_at_rest: bool) -> io::Result<()> {
        let (mut bytes, patience) = (Vec::new(), if is_at_rest { REST } else { Duration::ZERO });
        port::read(&mut self.master, &mut bytes, patience)?;
        match bytes.is_empty() {
            true => board.idle(u64::MAX),
            false => board.send(&bytes)?,
        }
        bytes.clear();
        board.receive(&mut bytes, Instant::now())?;
        // As on a wire, what no host reads is lost.
        match self.master.write_all(&bytes) {
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}
