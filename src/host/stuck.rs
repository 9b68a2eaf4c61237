//! A bit that is stuck in a simulated engine, as it may be in a faulty chip.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::Error;
use crate::rule::{Build, RuleError, Table};
use paco_rtl::sim::{MemoryId, Probe, SignalKind, Simulator};

/// A bit of a register or of a table's RAM that keeps one value: `PATH:BIT=VALUE`, or
/// `PATH[ROW]:BIT=VALUE` for one row of a RAM.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StuckBit {
    /// The register or the RAM, as a waveform names it below the engine.
    pub path: String,
    /// The RAM's row; without one, the bit is stuck in every row.
    pub row: Option<u32>,
    /// The bit of the register or the row, as the Verilog counts them.
    pub bit: u32,
    /// What it reads as.
    pub value: bool,
}

impl FromStr for StuckBit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (place, rest) = text.split_once(':')?;
            let (bit, value @ ("0" | "1")) = rest.split_once('=')? else {
                return None;
            };
            let (path, row) = match place.split_once('[') {
                Some((path, row)) => (path, Some(row.strip_suffix(']')?.parse().ok()?)),
                None => (place, None),
            };
            Some(Self {
                path: path.into(),
                row,
                bit: bit.parse().ok()?,
                value: value == "1",
            })
        };
        parse().ok_or("expected PATH:BIT=VALUE or PATH[ROW]:BIT=VALUE, with a value of 0 or 1")
    }
}

impl fmt::Display for StuckBit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = self.row.map(|row| format!("[{row}]")).unwrap_or_default();
        write!(
            f,
            "{}{row}:{}={}",
            self.path,
            self.bit,
            u8::from(self.value)
        )
    }
}

/// A RAM that holds a table of the instance, or a bank of one.
#[derive(Debug, Clone)]
pub(crate) struct TableRam {
    pub path: String,
    pub table: Table,
    pub rows: u32,
    id: MemoryId,
}

impl TableRam {
    pub fn all(simulator: &Simulator, build: &Build) -> Vec<Self> {
        let mut rams = Vec::new();
        for table in build.tables().into_iter().skip(1) {
            for (name, rows) in table.banks().chain([(table.name.into(), 0..table.rows)]) {
                let is_copy = |(path, _): &(&str, _)| path.rsplit('.').next() == Some(&name);
                rams.extend(simulator.memories().filter(is_copy).map(|(path, id)| Self {
                    path: path.into(),
                    table,
                    rows: rows.len() as u32,
                    id,
                }));
            }
        }
        rams
    }

    /// The bits in a row.
    pub fn bits(&self) -> u32 {
        self.table.columns * self.table.width
    }

    pub fn read(&self, simulator: &Simulator, rows: Range<u32>) -> Result<Vec<u64>, Error> {
        let mut entries = vec![0; rows.len() * self.table.columns as usize];
        let read = simulator.read_memory(self.id, rows.start as usize, &mut entries);
        read.map(|()| entries).map_err(Error::device)
    }

    pub fn write(
        &self,
        simulator: &mut Simulator,
        row: u32,
        entries: Vec<u64>,
    ) -> Result<(), Error> {
        (simulator.write_memory(self.id, row as usize, entries)).map_err(Error::device)
    }

    /// Gives `bits` of `rows` the value that `change` makes of each. False if that changes nothing.
    pub fn change(
        &self,
        simulator: &mut Simulator,
        (rows, bits): (Range<u32>, Range<u32>),
        change: impl Fn(bool) -> bool,
    ) -> Result<bool, Error> {
        let Table { columns, width, .. } = self.table;
        let mut entries = self.read(simulator, rows.clone())?;
        let mut has_changed = false;
        for row in entries.chunks_mut(columns as usize) {
            for bit in bits.clone() {
                let (entry, bit) = (&mut row[(bit / width) as usize], bit % width);
                let old = *entry >> bit & 1 == 1;
                has_changed |= change(old) != old;
                *entry ^= u64::from(change(old) != old) << bit;
            }
        }
        if has_changed {
            self.write(simulator, rows.start, entries)?;
        }
        Ok(has_changed)
    }
}

/// A [`StuckBit`] that has been found in a simulator.
pub(crate) struct Planted {
    place: Place,
    bit: u32,
    value: bool,
}

enum Place {
    /// The register's element that has the bit.
    Register(Probe),
    Ram(TableRam, Range<u32>),
}

impl Planted {
    /// Finds `stuck` in the engine whose paths start with `scope`.
    pub fn find(
        stuck: &StuckBit,
        simulator: &Simulator,
        scope: &str,
        build: &Build,
    ) -> Result<Self, Error> {
        let refuse = |cause: String| {
            let cause = format!("cannot plant {}: {cause}", stuck.to_string().escape_debug());
            Err(RuleError::Parameter(cause).into())
        };
        let (path, rams) = (
            scope.to_owned() + &stuck.path,
            TableRam::all(simulator, build),
        );
        let (mut bit, value) = (stuck.bit, stuck.value);
        let place = if let Some(ram) = rams.iter().find(|ram| ram.path == path) {
            if bit >= ram.bits() || stuck.row.is_some_and(|row| row >= ram.rows) {
                return refuse(format!("it has {} rows of {} bits", ram.rows, ram.bits()));
            }
            Place::Ram(ram.clone(), stuck.row.map_or(0..ram.rows, |r| r..r + 1))
        } else {
            let mut signals = simulator.signals().iter();
            let found = signals.find(|s| s.path == path && s.kind == SignalKind::Register);
            let Some(register) = found.filter(|_| stuck.row.is_none()) else {
                let tables = rams.iter().filter_map(|ram| ram.path.strip_prefix(scope));
                let tables = Vec::from_iter(tables.take(8)).join(", ");
                return refuse(format!(
                    "it is neither a register, as a waveform names them, nor a table, such as {tables}"
                ));
            };
            let shape = register.shape;
            if bit >= shape.bits() {
                return refuse(format!("it has {} bits", shape.bits()));
            }
            let element = register.probe.element((bit / shape.width) as usize);
            bit %= shape.width;
            Place::Register(element.expect("the bit lies within the register"))
        };
        Ok(Self { place, bit, value })
    }

    /// Gives the bit its value again, after a cycle. Only the host writes a table, so that needs
    /// it only when a run `has_begun`.
    pub fn hold(&self, simulator: &mut Simulator, has_begun: bool) -> Result<(), Error> {
        let (bit, value) = (self.bit, self.value);
        match &self.place {
            Place::Register(probe) => match simulator.peek(*probe) {
                now if (now >> bit & 1 == 1) == value => Ok(()),
                now => simulator
                    .poke(*probe, now ^ 1 << bit)
                    .map_err(Error::device),
            },
            Place::Ram(ram, rows) if has_begun => {
                (ram.change(simulator, (rows.clone(), bit..bit + 1), |_| value)).map(drop)
            }
            Place::Ram(..) => Ok(()),
        }
    }
}
