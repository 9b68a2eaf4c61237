//! The file from which GTKWave sets up its window: the top's ports, and a group for each stage.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, absolute};

use super::Output;
use super::selection::{Selection, Variable};
use crate::sim::SignalKind;

/// The first line. GTKWave writes another when a user saves over the file.
const MARK: &str =
    "[*] Written by paco, which replaces this file while it starts with this line.\n";

/// GTKWave's flags for the lines that follow, in hexadecimal.
const BINARY: &str = "@28";
const DECIMAL: &str = "@24";
const OPEN_GROUP: [&str; 2] = ["@800200", "@1000200"];
const CLOSED_GROUP: [&str; 2] = ["@c00200", "@1401200"];

/// Writes the save file of `waveform` to `path`, unless the user has their own there.
pub(super) fn write<F: Output>(
    path: &Path,
    waveform: &Path,
    selection: &Selection,
    start: u64,
) -> io::Result<()> {
    if let Ok(mut file) = std::fs::File::open(path) {
        let mut head = [0; MARK.len()];
        if file.read_exact(&mut head).is_err() || head != MARK.as_bytes() {
            return Ok(());
        }
    }
    let mut text = MARK.to_owned();
    // With both paths, GTKWave finds the waveform after the two have been moved together.
    for (key, path) in [("dumpfile", waveform), ("savefile", path)] {
        let path = absolute(path)?;
        if let Some(path) = path.to_str().filter(|p| !p.contains(char::is_control)) {
            text += &format!("[{key}] \"{path}\"\n");
        }
    }
    // The zoom gives a cycle room for a few digits.
    text += &format!("[timestart] {start}\n*-5.000000 {start}\n");
    text += &groups(selection);
    let mut draft = Box::new(F::create(path)?);
    draft.write_all(text.as_bytes())?;
    draft.commit()
}

fn groups(selection: &Selection) -> String {
    let (mut text, mut shown) = (String::new(), HashSet::new());
    for variables in selection.variables.chunk_by(|a, b| a.scope == b.scope) {
        let scope = variables[0].scope.split_once('.').map(|(_, inner)| inner);
        let mut seen = HashSet::new();
        for first in variables.iter().filter(|v| seen.insert(group(v))) {
            let name = group(first);
            // Of the instances of one module, only the first has its stages open.
            let open = match first.stage {
                Some(_) => shown.insert(name),
                None => scope.is_none() && name == "ports",
            };
            let [start, end] = if open { OPEN_GROUP } else { CLOSED_GROUP };
            let title = scope.map_or(name.into(), |scope| format!("{scope}: {name}"));
            text += &format!("{start}\n-{title}\n");
            for variable in variables.iter().filter(|v| group(v) == name) {
                let bits = selection.traces[variable.trace].width == 1;
                let radix = if bits { BINARY } else { DECIMAL };
                let (Variable { scope, name, .. }, range) = (variable, selection.range(variable));
                text += &format!("{radix}\n{scope}.{name}{}\n", range.trim_start());
            }
            text += &format!("{end}\n-{title}\n");
        }
    }
    text
}

fn group(variable: &Variable) -> &str {
    variable.stage.as_deref().unwrap_or(match variable.kind {
        SignalKind::Input | SignalKind::Output => "ports",
        SignalKind::Register => "registers",
        SignalKind::Wire => "wires",
    })
}
