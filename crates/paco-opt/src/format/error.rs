//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use super::TableOptions;

/// Why a file could not be read or written. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant's fields")]
pub enum Error {
    /// The system could not read the file.
    #[error("cannot read {}: {cause}", name(path, "standard input"))]
    Read { path: PathBuf, cause: io::Error },
    /// The system could not write the file.
    #[error("cannot write {}: {cause}", name(path, "standard output"))]
    Write { path: PathBuf, cause: io::Error },
    /// The content is wrong. Lines count from 1.
    #[error(
        "{}{}: {cause}",
        name(path, "standard input"),
        line.map(|line| format!(", line {line}")).unwrap_or_default()
    )]
    Invalid {
        path: PathBuf,
        line: Option<usize>,
        cause: String,
    },
    /// A table could be read in several ways. Each of the `choices` would settle it.
    #[error("{fault}; settle it with {}", listed(choices))]
    Ambiguous {
        fault: Box<Error>,
        choices: Vec<TableOptions>,
    },
}

impl Error {
    /// Adds the options that would each settle this error, if there are any.
    pub(super) fn settled_by(self, choices: Vec<TableOptions>) -> Self {
        match choices.is_empty() {
            true => self,
            false => Self::Ambiguous {
                fault: Box::new(self),
                choices,
            },
        }
    }

    pub(super) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write {
            path: path.into(),
            cause,
        }
    }

    pub(super) fn invalid(path: &Path, line: Option<usize>, cause: impl ToString) -> Self {
        Self::Invalid {
            path: path.into(),
            line,
            cause: cause.to_string(),
        }
    }
}

fn listed(choices: &[TableOptions]) -> String {
    Vec::from_iter(choices.iter().map(|choice| format!("`{choice}`"))).join(" or ")
}

fn name(path: &Path, stream: &str) -> String {
    if path == "-" {
        stream.into()
    } else {
        path.display().to_string()
    }
}
