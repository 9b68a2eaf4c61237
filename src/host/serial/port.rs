//! A serial port of the operating system.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use serial2::SerialPort;

use super::{Line, LinkError};
use crate::host::device::pause;

/// A port that takes no byte for this long is broken.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

/// A port of 8 data bits, no parity, one stop bit and no flow control.
pub struct Port {
    port: SerialPort,
    baud: u32,
}

debug_by_name!(Port);

impl Port {
    /// Opens a port that no other paco has open.
    pub(super) fn open(path: &Path, baud: u32) -> Result<Self, LinkError> {
        let open = || {
            if baud == 0 {
                return Err(io::Error::other("the rate must be above 0"));
            }
            // The rate of a port that is in use must stay as it is.
            let mut port = SerialPort::open(bare(path), serial2::KeepSettings)?;
            #[cfg(unix)]
            lock(&port)?;
            let mut settings = port.get_configuration()?;
            serial2::IntoSettings::apply_to_settings(baud, &mut settings)?;
            configure(&mut port, &settings)?;
            port.set_write_timeout(WRITE_TIMEOUT)?;
            port.discard_buffers()?;
            Ok(Self { port, baud })
        };
        open().map_err(|cause| LinkError::Open {
            path: path.into(),
            baud,
            cause,
        })
    }
}

/// `COM10` for `\\.\COM10`: serial2 adds that prefix by itself.
fn bare(path: &Path) -> &Path {
    let name = path.to_str().and_then(|name| name.strip_prefix(r"\\.\"));
    name.filter(|_| cfg!(windows)).map_or(path, Path::new)
}

/// macOS sets a rate above 230,400 by a request that only a real port knows. A pseudo-terminal has
/// no use for a rate, and has taken the other settings by then.
fn configure(port: &mut SerialPort, settings: &serial2::Settings) -> io::Result<()> {
    const ENOTTY: Option<i32> = Some(25);
    match port.set_configuration(settings) {
        Err(error) if cfg!(target_vendor = "apple") && error.raw_os_error() == ENOTTY => Ok(()),
        outcome => outcome,
    }
}

/// Keeps a second host out until the port is closed, or its process is killed. Windows does that
/// by itself.
#[cfg(unix)]
fn lock(port: &SerialPort) -> io::Result<()> {
    use std::fs::{File, TryLockError};
    use std::os::fd::AsFd;

    match File::from(port.as_fd().try_clone_to_owned()?).try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another program is using it")),
        other => other.map_err(io::Error::from),
    }
}

/// Appends what arrives within `timeout` to `bytes`.
pub(super) fn read(
    port: &mut SerialPort,
    bytes: &mut Vec<u8>,
    timeout: Duration,
) -> io::Result<()> {
    let mut buffer = [0; 1024];
    port.set_read_timeout(timeout)?;
    match port.read(&mut buffer) {
        Ok(0) => return Err(io::Error::other("it was disconnected")),
        Ok(count) => bytes.extend(&buffer[..count]),
        Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
        // macOS cannot poll every device, and the read then comes back at once.
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            std::thread::sleep(timeout.min(Duration::from_millis(1)));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

impl Line for Port {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.port.write_all(bytes)
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()> {
        let before = bytes.len();
        while bytes.len() == before
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            read(&mut self.port, bytes, left.max(Duration::from_millis(1)))?;
        }
        Ok(())
    }

    fn byte_time(&self) -> Duration {
        Duration::from_secs(10) / self.baud
    }

    fn idle(&mut self, cycles: u64) {
        pause(cycles);
    }
}
