//! GTKWave's compressed format. The `fst-writer` crate writes the header and the hierarchy; it takes
//! a value as text and keeps changes in linked lists, which is ten times too slow for the blocks.

mod block;

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::sync::Arc;

use fst_writer::{
    FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalType, FstVarDirection, FstVarType,
};

use super::background::BackgroundWriter;
use super::selection::{CLOCK, Declaration, Selection};
use super::sink::{Cycle, PERIOD, Sink, VERSION};
use super::text::{SLACK, write_trace};
use crate::sim::SignalKind;
use crate::sim::wave::output::Draft;
use block::{Block, List};

/// A block holds this many bytes of changes for each trace, so that its lists pack well; but it is
/// no smaller than one for the least traces.
const BYTES_PER_TRACE: usize = 512;
const LEAST_TRACES: usize = 2048;

/// Where the header has the first and last time, and its four counts.
const SPAN_AT: u64 = 9;
const COUNTS_AT: u64 = 41;

pub(super) struct Fst {
    writer: BackgroundWriter<Block>,
    selection: Arc<Selection>,
    block: Block,
    /// The bytes of changes in it.
    size: usize,
    blocks: usize,
    /// The time of the first cycle.
    start: Option<u64>,
}

impl Fst {
    pub fn new(mut draft: Draft, selection: Arc<Selection>) -> io::Result<Self> {
        draft.write_all(&head(&selection).map_err(io::Error::other)?)?;
        let bits = selection.traces.iter().map(|trace| trace.bits() as usize);
        let block = Block {
            frame: vec![b'x'; bits.sum()],
            lists: vec![List::default(); selection.traces.len()],
            ..Block::default()
        };
        Ok(Self {
            writer: BackgroundWriter::new(draft, 1, Block::write)?,
            selection,
            block,
            size: 0,
            blocks: 0,
            start: None,
        })
    }

    /// Hands the block over, and begins one whose frame has these values.
    fn renew(&mut self, values: &[u64]) -> io::Result<()> {
        let (end, digits) = (self.block.end, self.block.frame.len());
        self.writer.send(&mut self.block)?;
        let Self { block, .. } = self;
        (block.start, self.size, self.blocks) = (end, 0, self.blocks + 1);
        block
            .lists
            .resize(self.selection.traces.len(), List::default());
        block.frame.resize(digits + SLACK, 0);
        let mut filled = 0;
        for trace in &self.selection.traces {
            write_trace(&mut block.frame[filled..], trace, values);
            filled += trace.bits() as usize;
        }
        block.frame.truncate(filled);
        Ok(())
    }
}

impl Sink for Fst {
    fn cycle(&mut self, cycle: Cycle) -> io::Result<()> {
        let block = &mut self.block;
        if self.start.is_none() {
            (self.start, block.start) = (Some(cycle.time), cycle.time);
        }
        let [rise, fall] = [0, PERIOD / 2].map(|delay| block.advance(cycle.time + delay));
        let clock = &mut block.lists[CLOCK];
        let mut size = self.size + clock.push(rise, &[1], 1) + clock.push(fall, &[0], 1);
        for &index in cycle.changed {
            let trace = &self.selection.traces[index as usize];
            let elements = &cycle.values[trace.elements.clone()];
            size += block.lists[index as usize].push(rise, elements, trace.width);
        }
        self.size = size;
        if size >= BYTES_PER_TRACE * block.lists.len().max(LEAST_TRACES) {
            self.renew(cycle.values)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, time: u64) -> io::Result<()> {
        // Readers need a block with a time after its start.
        let end = time.max(1);
        self.block.advance(end);
        self.writer.send(&mut self.block)?;
        let mut draft = self.writer.finish()?;

        let Selection {
            variables, traces, ..
        } = &*self.selection;
        let declarations = self.selection.declarations().into_iter();
        let scopes = declarations.filter(|each| matches!(each, Declaration::Enter(_)));
        let counts = [
            scopes.count(),
            variables.len(),
            traces.len(),
            self.blocks + 1,
        ];
        for (offset, fields) in [
            (SPAN_AT, &[self.start.unwrap_or(0), end][..]),
            (COUNTS_AT, &counts.map(|count| count as u64)),
        ] {
            draft.seek(SeekFrom::Start(offset))?;
            for field in fields {
                draft.write_all(&field.to_be_bytes())?;
            }
        }
        draft.commit()
    }
}

/// All that comes before the first block.
fn head(selection: &Selection) -> fst_writer::Result<Vec<u8>> {
    let info = FstInfo {
        // Viewers add this to every time.
        start_time: 0,
        timescale_exponent: -9,
        version: VERSION.into(),
        date: String::new(),
        file_type: FstFileType::Verilog,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut header = FstHeaderWriter::new(&mut bytes, &info)?;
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
    header.finish()?;
    Ok(bytes.into_inner())
}
