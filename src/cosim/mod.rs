//! Co-simulation: runs the Verilog of any netlist in Icarus Verilog or Verilator.
//!
//! ```no_run
//! use paco::cosim::{Batch, Options, Session, Tool};
//! # fn run(counter: &std::sync::Arc<paco::rtl::Module>) -> Result<(), paco::cosim::Error> {
//! let mut icarus = Session::start(Tool::Icarus, counter, &Options::default())?;
//! let mut batch = Batch::new();
//! batch.reset(true).step(1).reset(false);
//! batch.set(icarus.input("enable_i")?, &[1]).step(5);
//! let count = batch.read(icarus.output("count_o")?);
//! assert_eq!(icarus.run(&batch)?.value(count)?, [5]);
//! # Ok(())
//! # }
//! ```

mod batch;
mod cache;
mod error;
mod icarus;
mod options;
mod programs;
mod session;
mod sources;
mod verilator;
mod wiring;

pub use batch::{Answers, Batch, Input, Output, Query, Stream};
pub use error::Error;
pub use options::{Options, Tool};
pub use programs::{Program, programs};
pub use session::{Record, Session};
pub use wiring::{Observed, Role};
