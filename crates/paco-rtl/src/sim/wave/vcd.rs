//! The value change dump of IEEE 1364. The `vcd` crate writes the header; it formats a value bit
//! by bit, which is thirty times too slow for the body.

use std::io::{self, Write};
use std::sync::Arc;

use vcd::{IdCode, TimescaleUnit, VarType};

use super::background::BackgroundWriter;
use super::selection::{CLOCK, Declaration, Selection};
use super::sink::{Cycle, PERIOD, Sink, VERSION};
use super::text::{SLACK, write_number, write_trace};
use crate::sim::SignalKind;
use crate::sim::wave::output::Draft;

/// Bytes that are gathered for one write: few enough to stay in the second-level cache.
const CHUNK: usize = 1 << 17;

/// Bytes for what follows a value: a space, the identifier and a line break.
const TAIL: usize = 8;

/// Bytes for a time stamp and a clock edge.
const STAMP: usize = 32;

/// How a trace's changes are written.
struct Line {
    tail: [u8; TAIL],
    tail_len: u8,
    /// Its bits if it is one element, and otherwise 0.
    width: u8,
    element: u32,
}

#[derive(Default)]
struct Chunk {
    /// Room for [`CHUNK`] bytes, and for one more cycle.
    text: Vec<u8>,
    filled: usize,
}

impl Chunk {
    fn write(&mut self, file: &mut Draft) -> io::Result<()> {
        file.write_all(&self.text[..std::mem::take(&mut self.filled)])
    }
}

pub(super) struct Vcd {
    writer: BackgroundWriter<Chunk>,
    selection: Arc<Selection>,
    lines: Vec<Line>,
    chunk: Chunk,
    started: bool,
}

impl Vcd {
    pub fn new(mut draft: Draft, selection: Arc<Selection>) -> io::Result<Self> {
        draft.write_all(&header(&selection)?)?;
        let (mut lines, mut room) = (Vec::new(), CHUNK + 4 * STAMP + 2 * SLACK);
        for (trace, index) in selection.traces.iter().zip(0_u32..) {
            let space = if trace.bits() == 1 { "" } else { " " };
            let text = format!("{space}{}\n", IdCode::from(index));
            let mut tail = [0; TAIL];
            tail[..text.len()].copy_from_slice(text.as_bytes());
            lines.push(Line {
                tail,
                tail_len: text.len() as u8,
                width: trace.width as u8 * u8::from(trace.elements.len() == 1),
                element: trace.elements.start as u32,
            });
            room += 1 + trace.bits() as usize + TAIL;
        }
        Ok(Self {
            writer: BackgroundWriter::new(draft, 4, Chunk::write)?,
            selection,
            lines,
            chunk: Chunk {
                text: vec![0; room],
                filled: 0,
            },
            started: false,
        })
    }

    fn push(&mut self, bytes: &[u8]) {
        let Chunk { text, filled } = &mut self.chunk;
        text[*filled..][..bytes.len()].copy_from_slice(bytes);
        *filled += bytes.len();
    }

    fn stamp(&mut self, time: u64) {
        self.push(b"#");
        self.push(itoa::Buffer::new().format(time).as_bytes());
        self.push(b"\n");
    }

    fn clock(&mut self, level: u8) {
        let tail = self.lines[CLOCK].tail;
        self.push(&[level, tail[0], tail[1]]);
    }

    fn changes(&mut self, cycle: Cycle) {
        let (text, mut end) = (&mut self.chunk.text[..], self.chunk.filled);
        for &index in cycle.changed {
            let line = &self.lines[index as usize];
            let (value, width) = (cycle.values[line.element as usize], line.width.into());
            if width == 0 {
                let trace = &self.selection.traces[index as usize];
                text[end] = b'b';
                write_trace(&mut text[end + 1..], trace, cycle.values);
                end += 1 + trace.bits() as usize;
            } else {
                // A single bit has no `b`, and a reader supplies leading zeros.
                text[end] = b'b';
                end += usize::from(width > 1);
                let digits = (value | 1).ilog2() + 1;
                let room = text[end..].first_chunk_mut();
                write_number(room.expect("the text has slack"), value, digits, width);
                end += digits as usize;
            }
            text[end..end + TAIL].copy_from_slice(&line.tail);
            end += usize::from(line.tail_len);
        }
        self.chunk.filled = end;
    }

    fn flush(&mut self) -> io::Result<()> {
        let room = self.chunk.text.len();
        self.writer.send(&mut self.chunk)?;
        self.chunk.text.resize(room, 0);
        Ok(())
    }
}

impl Sink for Vcd {
    fn cycle(&mut self, cycle: Cycle) -> io::Result<()> {
        let first = !std::mem::replace(&mut self.started, true);
        self.stamp(cycle.time);
        if first {
            self.push(b"$dumpvars\n");
        }
        self.clock(b'1');
        self.changes(cycle);
        if first {
            self.push(b"$end\n");
        }
        self.stamp(cycle.time + PERIOD / 2);
        self.clock(b'0');
        if self.chunk.filled >= CHUNK {
            self.flush()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, time: u64) -> io::Result<()> {
        self.stamp(time);
        self.flush()?;
        self.writer.finish()?.commit()
    }
}

fn header(selection: &Selection) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut writer = vcd::Writer::new(&mut text);
    writer.version(VERSION)?;
    writer.timescale(1, TimescaleUnit::NS)?;
    for declaration in selection.declarations() {
        match declaration {
            Declaration::Enter(name) => writer.add_module(name)?,
            Declaration::Leave => writer.upscope()?,
            Declaration::Variable(variable) => {
                let kind = match variable.kind {
                    SignalKind::Register => VarType::Reg,
                    _ => VarType::Wire,
                };
                let bits = selection.traces[variable.trace].bits();
                let name = format!("{}{}", variable.name, selection.range(variable));
                writer.var_def(kind, bits, (variable.trace as u64).into(), &name, None)?;
            }
        }
    }
    writer.enddefinitions()?;
    Ok(text)
}
