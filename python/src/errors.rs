//! paco's errors as Python's exceptions.

use std::fmt::Display;
use std::io;

use clap::error::{ContextKind, ErrorKind};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// For a mistake in what the caller gave.
pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// An unknown keyword is a `TypeError`, a file that cannot be used an `OSError`, and all else a
/// `ValueError`.
pub fn of_command(error: anyhow::Error) -> PyErr {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let text = usage.to_string();
        let first = text.trim_start_matches("error: ").split("\n\n").next();
        let word = |kind| usage.get(kind).map(ToString::to_string);
        return match (usage.kind(), word(ContextKind::InvalidArg)) {
            (ErrorKind::UnknownArgument, Some(name)) if name.starts_with("--") => {
                let hint =
                    word(ContextKind::SuggestedArg).map(|at| format!("; did you mean {at}?"));
                PyTypeError::new_err(format!(
                    "there is no keyword {name}{}",
                    hint.unwrap_or_default()
                ))
            }
            (ErrorKind::DisplayHelp, _) => PyTypeError::new_err("there is no keyword help"),
            _ => invalid(first.unwrap_or_default()),
        };
    }
    use paco_opt::format::Error::{Read, Write};
    let kind = error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(Read { cause, .. } | Write { cause, .. }) => Some(cause.kind()),
        _ => cause.downcast_ref().map(io::Error::kind),
    });
    let message = format!("{error:#}");
    kind.map_or_else(
        || invalid(&message),
        |kind| io::Error::new(kind, message.clone()).into(),
    )
}
