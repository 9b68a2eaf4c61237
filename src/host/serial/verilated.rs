//! A board in Verilator, which can hold edited Verilog. Only its serial wires are used, so an edit
//! may change anything behind them.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Line;
use super::wires::Wires;
use crate::cosim::{self, Batch, Session, Tool};
use crate::engine;
use crate::host::Error;
use crate::job::hardware::EditedVerilog;
use paco_opt::run::temporary::Temporary;

/// The cycles in one round trip to Verilator, summed over the lanes.
const BATCH_CYCLES: u64 = 1 << 12;
/// No pin shows that the engine is busy. A host that waits for a run asks far more often than this.
const RESTING_AFTER: Duration = Duration::from_secs(2);

pub(crate) struct Verilated {
    session: Session,
    wires: Wires,
    clocks_per_bit: u64,
    batch_bits: u64,
    last_request: Instant,
    _sources: Temporary,
}

impl Verilated {
    /// Compiles and resets the edited engine behind a serial link.
    pub fn start(edited: &EditedVerilog, clocks_per_bit: u32) -> Result<Self, Error> {
        let core = &edited.core;
        let design = engine::linked(&core.build, clocks_per_bit).map_err(Error::device)?;
        let sources = Temporary::scratch().map_err(Error::device)?;
        let folder: &Path = sources.path();
        edited.copy(folder)?;
        for file in edited.around(&design, clocks_per_bit, &core.prefix)? {
            std::fs::write(folder.join(file.name), file.text).map_err(Error::device)?;
        }
        let options = cosim::Options {
            folder: Some(folder.into()),
            prefix: core.prefix.clone(),
            ..cosim::Options::default()
        };
        let mut session = Session::start(Tool::Verilator, &design, &options)?;
        let mut batch = Batch::new();
        batch.set(session.input("rx_i")?, &[1]);
        session.run(batch.reset(true).step(1).reset(false))?;
        Ok(Self {
            session,
            wires: Wires::default(),
            clocks_per_bit: clocks_per_bit.into(),
            batch_bits: BATCH_CYCLES.div_ceil(u64::from(clocks_per_bit * core.build.lanes)),
            last_request: Instant::now(),
            _sources: sources,
        })
    }

    /// Whether no host has been heard for a while, so that the clock may stand still.
    pub fn is_at_rest(&self) -> bool {
        self.wires.levels.is_empty() && self.last_request.elapsed() > RESTING_AFTER
    }

    fn run_batch(&mut self) -> Result<(), cosim::Error> {
        let (rx, tx) = (self.session.input("rx_i")?, self.session.output("tx_o")?);
        let mut batch = Batch::new();
        let bit = |_| {
            batch.set(rx, &[self.wires.next_level().into()]);
            batch.step(self.clocks_per_bit).read(tx)
        };
        let queries = Vec::from_iter((0..self.batch_bits).map(bit));
        let answers = self.session.run(&batch)?;
        for query in queries {
            self.wires.see(answers.value(query)?[0] as u8);
        }
        Ok(())
    }
}

impl Line for Verilated {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.wires.send(bytes);
        self.last_request = Instant::now();
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()> {
        while !self.is_at_rest() {
            (self.run_batch()).map_err(|cause| io::Error::other(cause.to_string()))?;
            if !self.wires.arrived.is_empty() || Instant::now() >= deadline {
                break;
            }
        }
        bytes.append(&mut self.wires.arrived);
        Ok(())
    }

    fn byte_time(&self) -> Duration {
        Duration::ZERO
    }

    /// The clock turns while the host receives.
    fn idle(&mut self, _cycles: u64) {}
}
