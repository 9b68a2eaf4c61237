//! A command's result on standard output, as text or as one JSON object.

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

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
        if self.json {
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
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Writes a line of a summary, with values aligned from line to line.
pub fn row(out: &mut std::fmt::Formatter, name: &str, value: impl Display) -> std::fmt::Result {
    // A name from a user's file must not steer the terminal.
    let line = format!("{name:<12} {value}").replace(char::is_control, " ");
    writeln!(out, "{line}")
}

/// A permutation in the numbering of files.
pub fn one_based(solution: &[u32]) -> Vec<u32> {
    solution.iter().map(|item| item + 1).collect()
}
