//! The Verilog's side of a waveform: beside each compared variable, what the tool has in it.

use crate::cosim::{Observed, Record};
use crate::sim::wave::Note;
use paco_rtl::rtl::Part;

/// What follows a variable's name in that of its mirror.
const SUFFIX: &str = "_verilog";

/// The notes, and which elements of a record each shows.
pub(super) struct Mirror {
    pub notes: Vec<Note>,
    /// For each note, its first element, their number and their width.
    sources: Vec<(usize, usize, u32)>,
}

impl Mirror {
    pub fn of(observed: &[Observed]) -> Self {
        let (mut notes, mut sources) = (Vec::new(), Vec::new());
        for signal in observed {
            let (scope, name) = signal.path.rsplit_once('.').unwrap_or(("", &signal.path));
            let width = signal.shape.width;
            for Part { name, elements } in Part::of(name, signal.shape) {
                // A note holds 64 bits, so a longer vector of single bits takes several.
                let is_cut = elements.len() > 64;
                for first in elements.clone().step_by(64) {
                    let count = (elements.end - first).min(64);
                    let from = if is_cut {
                        format!("_from_{first}")
                    } else {
                        String::new()
                    };
                    notes.push(Note {
                        scope: scope.into(),
                        name: format!("{name}{from}{SUFFIX}"),
                        group: "Verilog".into(),
                        width: (count * width + 1).min(64),
                    });
                    sources.push((
                        signal.elements.start + first as usize,
                        count as usize,
                        width,
                    ));
                }
            }
        }
        Self { notes, sources }
    }

    /// The paths of a variable and of its mirror.
    pub fn pair(path: &str) -> Vec<String> {
        vec![path.into(), format!("{path}{SUFFIX}")]
    }

    /// Gives each note its value, or -1 if any bit is unknown.
    pub fn fill(&self, record: Record, notes: &mut [i64]) {
        for (note, &(first, count, width)) in notes.iter_mut().zip(&self.sources) {
            let elements = first..first + count;
            let values = record.values[elements.clone()].iter().rev();
            *note = match record.unknown[elements].iter().any(|&bits| bits != 0) {
                true => -1,
                false => values.fold(0_u64, |all, value| all.unbounded_shl(width) | value) as i64,
            };
        }
    }
}
