//! The host's side of an engine: devices, and the driver that runs an instance on any of them.

mod colony;
#[cfg(feature = "sim")]
mod cosim;
mod device;
mod driver;
mod error;
#[cfg(unix)]
mod mapped;
mod qap;
mod replay;
mod run;
pub mod serial;
#[cfg(feature = "sim")]
mod simulated;
#[cfg(feature = "sim")]
mod stuck;
mod three_opt;
mod tsp;
mod watchdog;
mod work;

pub use colony::{Colony, Limits, Status, StatusObserver, Urgency};
#[cfg(feature = "sim")]
pub(crate) use cosim::Verilog;
pub use device::Device;
pub use driver::Driver;
pub use error::Error;
#[cfg(unix)]
pub use mapped::Mapped;
pub use replay::Replay;
pub use run::{Plan, Run, RunResult};
pub use serial::Serial;
#[cfg(feature = "sim")]
pub use simulated::{Simulated, Watcher};
#[cfg(feature = "sim")]
pub use stuck::StuckBit;
#[cfg(feature = "sim")]
pub(crate) use stuck::TableRam;
pub use work::{PartialRun, Work};
