//! A command's result on standard output, as text or as one JSON object.

use std::fmt::Display;
use std::io::Write;

pub use paco_opt::job::solve::row;
use serde::Serialize;

use super::caller;

/// The `--json` option, for a command to flatten into its arguments.
#[derive(clap::Args, Clone, Copy)]
pub struct Style {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Style {
    /// Prints a result. Its `Display` form ends each of its lines.
    pub fn print(self, result: &(impl Serialize + Display)) -> anyhow::Result<()> {
        if caller::is_present() {
            let forms = (serde_json::to_string(result)?, result.to_string());
            caller::with(|_, answer| answer.result = Some(forms));
            Ok(())
        } else if self.json {
            text(serde_json::to_string(result)? + "\n")
        } else {
            text(result)
        }
    }
}

/// Prints to standard output. Unlike `print!`, it does not panic at a closed pipe.
pub fn text(text: impl Display) -> anyhow::Result<()> {
    Ok(paco_opt::format::write_atomically("-", text.to_string())?)
}

/// Prints a line to standard error, if that is open.
pub fn aside(text: impl Display) {
    if caller::with(|_, answer| answer.notes.push(text.to_string())).is_none() {
        let _ = writeln!(std::io::stderr(), "{text}");
    }
}

/// A permutation in the numbering of files.
pub fn one_based(solution: &[u32]) -> Vec<u32> {
    solution.iter().map(|item| item + 1).collect()
}
