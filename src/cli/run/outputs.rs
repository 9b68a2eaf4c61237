//! Guarding a run's outputs before it starts, and writing them when it ends.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use paco_opt::format::{self, Output, file_behind};
use paco_opt::job::solve::Report;
use paco_opt::plot;
use paco_opt::run::history_csv;

use super::Options;
use crate::cli::print::{self, Style};

impl Options {
    /// Fails now if an output could not be written later, or would replace an input, another
    /// output or a file of another kind. `solution` is the kind of `--output`.
    /// A command may have `more` outputs of its own.
    pub fn check_outputs(
        &self,
        solution: Output,
        inputs: &[&Path],
        more: &[(&PathBuf, Output)],
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.plot {
            plot::check_name(path)?;
        }
        let inputs = inputs.iter().copied().chain(self.schedule.as_deref());
        let mut taken: Vec<_> = inputs.filter_map(file_behind).collect();
        let start = self.start.as_deref().and_then(file_behind);
        if let Some(path) = &self.output {
            claim(path, &mut taken, self.style)?;
            // The solution may replace the one that the run started from; nothing else may.
            if start.is_none() || start != file_behind(path) {
                self.force.allows(path, solution)?;
            }
        }
        taken.extend(start);
        if let Some(path) = &self.checkpoint {
            claim(path, &mut taken, self.style)?;
        }
        let own = [
            (&self.history, Output::History),
            (&self.plot, Output::Picture),
        ];
        let own = own
            .into_iter()
            .filter_map(|(path, kind)| Some((path.as_ref()?, kind)));
        for (path, kind) in own.chain(more.iter().copied()) {
            claim(path, &mut taken, self.style)?;
            self.force.allows(path, kind)?;
        }
        Ok(())
    }

    /// Writes the solution, history and picture. One that fails does not keep back the others.
    pub fn write_outputs(&self, report: &Report) -> anyhow::Result<()> {
        let text = |path: &Path, text| Ok(format::write_atomically(path, text)?);
        all_written([
            written(&self.output, |path| Ok(report.write_solution(path)?)),
            written(&self.history, |path| {
                text(path, history_csv(&report.statistics.history))
            }),
            written(&self.plot, |path| text(path, report.picture()?)),
        ])
    }

    /// Prints the result; to standard error if standard output is taken by an output, or fails.
    pub fn print(
        &self,
        result: &(impl serde::Serialize + std::fmt::Display),
    ) -> anyhow::Result<()> {
        let outputs = [&self.output, &self.history, &self.plot];
        if outputs
            .into_iter()
            .flatten()
            .any(format::is_standard_output)
        {
            print::aside(result.to_string().trim_end());
            return Ok(());
        }
        let printed = self.style.print(result);
        printed.inspect_err(|_| match serde_json::to_string(result) {
            Ok(json) if self.style.json => print::aside(json),
            _ => print::aside(result.to_string().trim_end()),
        })
    }
}

/// Writes an output, if it was asked for. One that fails goes to the temporary folder instead.
pub fn written(
    path: &Option<PathBuf>,
    write: impl Fn(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    write(path).map_err(|error| {
        // The name's ending chooses the format.
        let name = path.file_name().unwrap_or_default().display();
        let name = format!("paco-{:016x}-{name}", rand::random::<u64>());
        let refuge = std::env::temp_dir().join(name);
        match write(&refuge) {
            Ok(()) => anyhow!("{error:#}; it is in {} instead", refuge.display()),
            Err(_) => error,
        }
    })
}

/// The first failure among a run's outputs, all of which were tried. The others are printed.
pub fn all_written(outputs: impl IntoIterator<Item = anyhow::Result<()>>) -> anyhow::Result<()> {
    let mut failures = outputs.into_iter().filter_map(Result::err);
    let first = failures.next();
    failures.for_each(|error| print::aside(format_args!("error: {error:#}")));
    first.map_or(Ok(()), Err)
}

/// Whether the files that a run writes as it goes were written.
pub fn kept(failure: &Option<String>) -> anyhow::Result<()> {
    failure.as_ref().map_or(Ok(()), |cause| bail!("{cause}"))
}

/// Fails if an output could not be written, or is among the files that are `taken`; else takes it.
pub fn claim(path: &Path, taken: &mut Vec<PathBuf>, style: Style) -> anyhow::Result<()> {
    format::check_writable(path)?;
    let name = path.display();
    if style.json && format::is_standard_output(path) {
        bail!("standard output can hold the JSON or {name}, but not both");
    }
    let file = file_behind(path);
    if file.as_ref().is_some_and(|file| taken.contains(file)) {
        bail!("{name} is named twice, and one use would overwrite the other");
    }
    taken.extend(file);
    Ok(())
}
