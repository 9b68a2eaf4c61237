//! The CSV file with a row for each decision.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::Decision;
use paco_opt::format::{DECISIONS_HEADER, Draft};

pub(super) struct Log {
    path: PathBuf,
    /// The file, or why it was given up.
    file: io::Result<BufWriter<Draft>>,
    /// In the order of their cycles, from the first whose iteration the engine may yet drop.
    unsure: VecDeque<Decision>,
    rows: u64,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self, String> {
        let start = |draft| {
            let mut file = BufWriter::new(draft);
            writeln!(file, "{DECISIONS_HEADER}").map(|()| file)
        };
        let file = Draft::create(path).and_then(start);
        Ok(Self {
            file: Ok(file.map_err(|cause| failure(path, &cause))?),
            path: path.into(),
            unsure: VecDeque::new(),
            rows: 0,
        })
    }

    pub fn push(&mut self, decision: Decision) {
        self.unsure.push_back(decision);
    }

    /// Writes what is certain now that so many iterations are finished.
    pub fn confirm(&mut self, finished: u32) {
        while let Some(decision) = self.unsure.pop_front_if(|it| it.iteration < finished) {
            if let Ok(file) = &mut self.file
                && let Err(cause) = write_row(file, &decision)
            {
                self.file = Err(cause);
            }
            self.rows += 1;
        }
    }

    /// The engine has stopped, and has dropped the ants of the iterations that it did not finish.
    pub fn stop(&mut self, finished: u32) {
        self.unsure.retain(|decision| decision.iteration < finished);
        self.confirm(finished);
    }

    /// Puts the file in place, and gives its rows.
    pub fn finish(self) -> Result<u64, String> {
        let commit = |file: BufWriter<Draft>| file.into_inner()?.commit();
        let written = self.file.and_then(commit).map(|()| self.rows);
        written.map_err(|cause| failure(&self.path, &cause))
    }
}

fn failure(path: &Path, cause: &io::Error) -> String {
    format!("cannot write {}: {cause}", path.display())
}

fn write_row(file: &mut impl Write, decision: &Decision) -> io::Result<()> {
    let Decision {
        cycle,
        lane,
        iteration,
        ant,
        step,
        chosen,
        draw,
        threshold,
        ..
    } = decision;
    write!(file, "{cycle},{lane},{iteration},{ant},{step},")?;
    if let Some(from) = decision.from {
        write!(file, "{from}")?;
    }
    write!(file, ",{chosen},{},", decision.manner.name())?;
    write_list(file, decision.offers().map(|(item, _)| item.into()))?;
    write_list(file, decision.offers().map(|(_, weight)| weight))?;
    writeln!(file, "{draw},{threshold}")
}

/// A field of numbers between spaces, and its comma.
fn write_list(file: &mut impl Write, numbers: impl Iterator<Item = u64>) -> io::Result<()> {
    for (place, number) in numbers.enumerate() {
        write!(file, "{}{number}", if place == 0 { "" } else { " " })?;
    }
    file.write_all(b",")
}
