//! Which files of a user's folder a simulation runs, and why it passes over the others.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::sources::{EXTENSIONS, files};
use super::{Error, Outline};

/// Every file of a folder but the hidden ones.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Inventory {
    /// Those that are part of the simulated design.
    pub checked: Vec<String>,
    /// The others.
    pub passed_over: Vec<PassedOver>,
}

/// A file that is no part of the simulated design.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PassedOver {
    /// Its name in the folder.
    pub file: String,
    /// Why not.
    pub reason: String,
}

impl Inventory {
    /// Sorts the files of `folder`, whose preprocessed Verilog is `design`, by their use in `top`.
    pub(super) fn of(folder: &Path, design: &Outline, top: &str) -> Result<Self, Error> {
        let (used, texts) = (design.below(top), texts(folder)?);
        let is_used = |text: &str| Outline::of(text).modules().any(|name| used.contains(name));
        let (run, idle): (Vec<_>, Vec<_>) = texts.iter().partition(|(_, text)| is_used(text));
        let mut this = Self::default();
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder).map_err(Error::file(folder))? {
            entries.push(entry.map_err(Error::file(folder))?.path());
        }
        entries.sort();
        for path in entries {
            let file = name(&path);
            let is_it = |(own, _): &&(String, String)| *own == file;
            let includes = |(_, text): &&(String, String)| {
                let mut lines = text.lines().map(str::trim_start);
                lines.any(|line| {
                    line.starts_with("`include") && line.contains(&format!("\"{file}\""))
                })
            };
            let reason = if file.starts_with('.') {
                continue;
            } else if run.iter().any(is_it) || run.iter().any(includes) {
                this.checked.push(file);
                continue;
            } else if idle.iter().any(is_it) {
                format!("no module of it is used by {top}")
            } else if path.is_dir() {
                "a folder, whose files count only if they are included".into()
            } else {
                "not a .v or .sv file".into()
            };
            this.passed_over.push(PassedOver { file, reason });
        }
        Ok(this)
    }
}

/// The name and the text of each file that the tools are given.
pub(crate) fn texts(folder: &Path) -> Result<Vec<(String, String)>, Error> {
    let read = |file| {
        let path = folder.join(&file);
        let bytes = fs::read(&path).map_err(Error::file(&path))?;
        Ok((name(&path), String::from_utf8_lossy(&bytes).into_owned()))
    };
    files(folder, EXTENSIONS)?.into_iter().map(read).collect()
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
