//! The file from which GTKWave sets up its window: the top's ports, and a group for each stage.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, absolute};

use super::Output;
use super::selection::{Radix, Selection, Variable, joined};
use super::sink::PERIOD;
use crate::sim::SignalKind;

/// The first line. GTKWave writes another when a user saves over the file.
const MARK: &str =
    "[*] Written by paco, which replaces this file while it starts with this line.\n";

/// GTKWave's flags for the lines that follow, in hexadecimal.
const BINARY: &str = "@28";
const DECIMAL: &str = "@24";
const SIGNED: &str = "@424";
const ASCII: &str = "@820";
const OPEN_GROUP: [&str; 2] = ["@800200", "@1000200"];
const CLOSED_GROUP: [&str; 2] = ["@c00200", "@1401200"];

/// A viewer opens with no more cycles than these before the marker, so that it is in sight.
const LEAD: u64 = 12;

/// What a user should see first.
#[derive(Default)]
pub(super) struct View {
    /// The time of the trigger.
    pub marker: Option<u64>,
    /// The title of each group at the top, and its variables' paths.
    pub featured: Vec<(String, Vec<String>)>,
}

/// Writes the save file of `waveform` to `path`, unless the user has their own there.
pub(super) fn write<F: Output>(
    path: &Path,
    waveform: &Path,
    selection: &Selection,
    start: u64,
    view: &View,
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
    let marker = view.marker.unwrap_or(start);
    let start = start.max(marker.saturating_sub(LEAD * PERIOD));
    text += &format!("[timestart] {start}\n*-5.000000 {marker}\n");
    if !view.featured.is_empty() {
        // GTKWave's own width cuts off the values at the marker.
        text += "[signals_width] 510\n";
    }
    text += &featured(selection, view);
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
                Some(_) => shown.insert(name) && !first.name.ends_with(']'),
                None => scope.is_none() && name == "ports",
            };
            let title = scope.map_or(name.into(), |scope| format!("{scope}: {name}"));
            let members = variables.iter().filter(|v| group(v) == name);
            text += &listing(selection, &title, open, members);
        }
    }
    text
}

fn featured(selection: &Selection, view: &View) -> String {
    let inner = |v: &Variable| joined(v.scope.split_once('.').map_or("", |s| s.1), &v.name);
    let by_path: HashMap<_, _> = selection.variables.iter().map(|v| (inner(v), v)).collect();
    let mut text = String::new();
    for (title, paths) in &view.featured {
        let members = paths.iter().filter_map(|path| by_path.get(path).copied());
        if members.clone().next().is_some() {
            text += &listing(selection, title, true, members);
        }
    }
    text
}

fn listing<'a>(
    selection: &Selection,
    title: &str,
    open: bool,
    members: impl Iterator<Item = &'a Variable>,
) -> String {
    let [start, end] = if open { OPEN_GROUP } else { CLOSED_GROUP };
    let mut text = format!("{start}\n-{title}\n");
    for variable in members {
        let radix = match variable.radix {
            Radix::Hidden => continue,
            Radix::Ascii => ASCII,
            Radix::Signed => SIGNED,
            Radix::Unsigned if selection.traces[variable.trace].width == 1 => BINARY,
            Radix::Unsigned => DECIMAL,
        };
        let (Variable { scope, name, .. }, range) = (variable, selection.range(variable));
        text += &format!("{radix}\n{scope}.{name}{}\n", range.trim_start());
    }
    text + &format!("{end}\n-{title}\n")
}

fn group(variable: &Variable) -> &str {
    variable.stage.as_deref().unwrap_or(match variable.kind {
        SignalKind::Input | SignalKind::Output => "ports",
        SignalKind::Register => "registers",
        SignalKind::Wire => "wires",
    })
}
