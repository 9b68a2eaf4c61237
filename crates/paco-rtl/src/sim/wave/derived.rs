//! The values of a waveform that no probe reads: the names of states, the words of RAMs, and notes.

use std::collections::BTreeMap;

use crate::rtl::Shape;
use crate::sim::{MemoryId, Simulator};

/// A variable that explains a design without being part of it. Whoever records gives its values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// The path of the instance that it stands in.
    pub scope: String,
    /// Its name there.
    pub name: String,
    /// The stage, or other group of the save file, that it is shown with.
    pub group: String,
    /// Its bits in two's complement, from 2 to 64.
    pub width: u32,
}

impl Note {
    /// Its scope and its name, joined as in a signal's path.
    pub fn path(&self) -> String {
        super::selection::joined(&self.scope, &self.name)
    }
}

/// Where one or more consecutive values of a sample come from.
pub(super) enum Derived {
    /// The name of the state that is at this place in the sample.
    StateName(usize, Spelling),
    /// A RAM, and the elements of all its words.
    Words(MemoryId, usize),
    /// One of the notes, and the mask of its width.
    Note(usize, u64),
}

impl Derived {
    pub fn len(&self) -> usize {
        match self {
            Self::StateName(_, spelling) => spelling.shape.len as usize,
            Self::Words(.., count) => *count,
            Self::Note(..) => 1,
        }
    }

    /// Fills `values`. `probed` is the part of the sample that has been read already.
    pub fn read(&self, simulator: &Simulator, probed: &[u64], notes: &[i64], values: &mut [u64]) {
        match *self {
            Self::StateName(state, ref spelling) => {
                let name = spelling.names.get(&probed[state]);
                values.copy_from_slice(name.unwrap_or(&spelling.unnamed));
            }
            Self::Words(memory, _) => {
                let read = simulator.read_memory(memory, 0, values);
                read.expect("the words are within the RAM");
            }
            Self::Note(note, mask) => values[0] = notes[note] as u64 & mask,
        }
    }
}

/// A machine's states in ASCII, as a Verilog string holds them, and padded with spaces. Unlike a
/// string variable, that is within IEEE 1364, so every reader takes it.
pub(super) struct Spelling {
    pub shape: Shape,
    names: BTreeMap<u64, Vec<u64>>,
    unnamed: Vec<u64>,
}

impl Spelling {
    pub fn new(states: &BTreeMap<u64, String>) -> Self {
        let longest = states.values().map(String::len).fold(1, usize::max);
        let elements = longest.div_ceil(8);
        let letters = longest.div_ceil(elements);
        let spell = |name: &str| {
            let padded = format!("{name:0$}", elements * letters);
            let pack = |part: &[u8]| part.iter().fold(0, |all, &b| all << 8 | u64::from(b));
            Vec::from_iter(padded.as_bytes().rchunks(letters).map(pack))
        };
        Self {
            shape: Shape::vector(elements, 8 * letters as u32),
            names: (states.iter().map(|(&value, name)| (value, spell(name)))).collect(),
            unnamed: spell("?"),
        }
    }
}
