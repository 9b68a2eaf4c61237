//! An engine's Verilog in Icarus or Verilator, as a device.

use super::device::PATIENCE;
use super::{Device, Error};
use crate::cosim::{self, Batch, Session, Tool};
use crate::engine;
use crate::protocol::Transfer;
use crate::rule::Build;

/// A Verilog simulator that runs an engine's Verilog.
pub struct Verilog {
    session: Session,
    /// Cycles that take it about a moment.
    pace: u64,
}

impl From<cosim::Error> for Error {
    fn from(cause: cosim::Error) -> Self {
        Self::device(cause)
    }
}

impl Verilog {
    /// Compiles and resets the Verilog of `build`, or that in the folder that `options` names.
    pub fn start(tool: Tool, build: &Build, options: &cosim::Options) -> Result<Self, Error> {
        let top = engine::top(build).map_err(Error::device)?;
        let mut session = Session::start(tool, &top, options)?;
        let mut batch = Batch::new();
        batch.set(session.input("rsp_ready_i")?, &[1]);
        session.run(batch.reset(true).step(1).reset(false))?;
        let pace = match tool {
            Tool::Icarus => 1 << 10,
            Tool::Verilator => 1 << 17,
        };
        Ok(Self {
            session,
            pace: pace / u64::from(build.lanes),
        })
    }
}

impl Device for Verilog {
    fn transfer(&mut self, transfers: &[Transfer]) -> Result<Vec<u32>, Error> {
        let (input, output) = (
            |name| self.session.input(name),
            |name| self.session.output(name),
        );
        let (valid, ready) = (input("req_valid_i")?, output("req_ready_o")?);
        let (write, address, data) = (
            input("req_write_i")?,
            input("req_address_i")?,
            input("req_data_i")?,
        );
        let (responds, response, error) = (
            output("rsp_valid_o")?,
            output("rsp_data_o")?,
            output("rsp_error_o")?,
        );

        let mut batch = Batch::new();
        let ask = |transfer: &Transfer| {
            let accepted = batch.run_until(ready, 1, PATIENCE);
            batch.set(address, &[transfer.address().into()]);
            batch.set(write, &[transfer.value().is_some().into()]);
            batch.set(data, &[transfer.value().unwrap_or(0).into()]);
            batch.set(valid, &[1]).step(1).set(valid, &[0]);
            let answered = batch.run_until(responds, 1, PATIENCE);
            let queries = (accepted, answered, batch.read(error), batch.read(response));
            batch.step(1);
            queries
        };
        let queries: Vec<_> = transfers.iter().map(ask).collect();
        let answers = self.session.run(&batch)?;

        let mut values = Vec::new();
        let cycle = self.session.cycle();
        for (&transfer, (accepted, answered, error, response)) in transfers.iter().zip(queries) {
            if answers
                .waited(accepted)?
                .and(answers.waited(answered)?)
                .is_none()
            {
                return Err(Error::unanswered(transfer));
            }
            if answers.value(error)? != [0] {
                return Err(Error::Refused(transfer));
            }
            if transfer.value().is_none() {
                let value = answers.value(response).map_err(|unknown| {
                    Error::Broken(format!(
                        "{unknown} after {transfer}, {cycle} cycles into the simulation"
                    ))
                })?;
                values.push(value[0] as u32);
            }
        }
        Ok(values)
    }

    fn try_reset(&mut self) -> Result<bool, Error> {
        let mut batch = Batch::new();
        self.session.run(batch.reset(true).step(1).reset(false))?;
        Ok(true)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        let mut batch = Batch::new();
        batch.run_until(self.session.output("done_o")?, 1, cycles.min(self.pace));
        Ok(self.session.run(&batch).map(drop)?)
    }
}
