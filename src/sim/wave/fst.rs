//! GTKWave's compressed format, written a block at a time.

use std::io::{self, BufWriter};
use std::sync::Arc;

use fst_writer::{
    FstBodyWriter, FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalId, FstSignalType,
    FstVarDirection, FstVarType, FstWriteError,
};

use super::selection::{CLOCK, Declaration, Selection};
use super::text::{SLACK, write_trace};
use super::{Cycle, PERIOD, Sink, VERSION};
use crate::run::file::Draft;
use crate::sim::SignalKind;

/// Bytes of changes that are held before they are compressed and written.
const BLOCK: usize = 8 << 20;

pub(super) struct Fst {
    body: FstBodyWriter<BufWriter<Draft>>,
    selection: Arc<Selection>,
    /// For each trace.
    ids: Vec<FstSignalId>,
    text: Vec<u8>,
}

impl Fst {
    pub fn new(draft: Draft, selection: Arc<Selection>) -> io::Result<Self> {
        let info = FstInfo {
            // Viewers add this to every time.
            start_time: 0,
            timescale_exponent: -9,
            version: VERSION.into(),
            date: String::new(),
            file_type: FstFileType::Verilog,
        };
        let mut header = FstHeaderWriter::new(BufWriter::new(draft), &info).map_err(cause)?;
        let ids = declare(&mut header, &selection).map_err(cause)?;
        let mut body = header.finish().map_err(cause)?;
        body.set_deduplicate(false);
        let widest = selection.traces.iter().map(|trace| trace.bits()).max();
        Ok(Self {
            body,
            ids,
            text: vec![0; widest.unwrap_or(0) as usize + SLACK],
            selection,
        })
    }

    fn write(&mut self, cycle: Cycle) -> fst_writer::Result<()> {
        if self.body.size() >= BLOCK {
            self.body.flush()?;
        }
        self.body.time_change(cycle.time)?;
        self.body.signal_change(self.ids[CLOCK], b"1")?;
        for &index in cycle.changed {
            let trace = &self.selection.traces[index as usize];
            write_trace(&mut self.text, trace, cycle.values);
            let digits = &self.text[..trace.bits() as usize];
            self.body.signal_change(self.ids[index as usize], digits)?;
        }
        self.body.time_change(cycle.time + PERIOD / 2)?;
        self.body.signal_change(self.ids[CLOCK], b"0")
    }
}

impl Sink for Fst {
    fn cycle(&mut self, cycle: Cycle) -> io::Result<()> {
        self.write(cycle).map_err(cause)
    }

    fn finish(mut self: Box<Self>, time: u64) -> io::Result<()> {
        // Readers need a block with at least one time in it.
        self.body.time_change(time.max(1)).map_err(cause)?;
        self.body.finish().map_err(cause)?.into_inner()?.commit()
    }
}

/// Writes the hierarchy, and returns the identifier of each trace.
fn declare(
    header: &mut FstHeaderWriter<BufWriter<Draft>>,
    selection: &Selection,
) -> fst_writer::Result<Vec<FstSignalId>> {
    let mut ids = Vec::new();
    for declaration in selection.declarations() {
        match declaration {
            Declaration::Enter(name) => header.scope(name, "", FstScopeType::Module)?,
            Declaration::Leave => header.up_scope()?,
            Declaration::Variable(variable) => {
                let (kind, direction) = match variable.kind {
                    SignalKind::Input => (FstVarType::Wire, FstVarDirection::Input),
                    SignalKind::Output => (FstVarType::Wire, FstVarDirection::Output),
                    SignalKind::Register => (FstVarType::Reg, FstVarDirection::Implicit),
                    SignalKind::Wire => (FstVarType::Wire, FstVarDirection::Implicit),
                };
                let bits = FstSignalType::bit_vec(selection.traces[variable.trace].bits());
                let name = format!("{}{}", variable.name, selection.range(variable));
                // Traces are numbered in the order of their first variables.
                let alias = ids.get(variable.trace).copied();
                let id = header.var(name, bits, kind, direction, alias)?;
                ids.extend(alias.is_none().then_some(id));
            }
        }
    }
    Ok(ids)
}

fn cause(error: FstWriteError) -> io::Error {
    match error {
        FstWriteError::Io(error) => error,
        other => io::Error::other(other),
    }
}
