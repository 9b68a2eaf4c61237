//! The files of the two applications: residual delays in CSV, and a vehicle's network in TOML.

use std::fmt::Write;
use std::path::Path;

use serde::Serialize;
use toml::de::DeTable;

use super::rows::{csv_text, guarded};
use super::source::{Source, extension};
use super::{Error, write_text};
use crate::problem::allocation::{Description, Network};
use crate::problem::antenna::{PARAMETERS, Synthetic};
use crate::run::Cost;

pub(super) fn network_from(source: &Source) -> Result<Network, Error> {
    let mut description: Description = source.toml()?;
    description.name.get_or_insert_with(|| source.stem().into());
    Network::new(description).map_err(|error| {
        let offset = error.place.and_then(|(key, index)| {
            let table = DeTable::parse(&source.text).ok()?.into_inner();
            Some(
                table
                    .get(key)?
                    .get_ref()
                    .as_array()?
                    .get(index)?
                    .span()
                    .start,
            )
        });
        match offset {
            Some(offset) => source.error_at_offset(offset, error),
            None => source.error(error),
        }
    })
}

/// Writes a generated network, under a remark that says it is synthetic.
pub fn write_network(path: impl AsRef<Path>, description: &Description) -> Result<(), Error> {
    let text =
        toml::to_string(description).map_err(|cause| Error::invalid(path.as_ref(), None, cause))?;
    let mut document =
        String::from("# Synthetic: made by paco generate. It describes no real vehicle.\n");
    // The library gives each small table a heading of its own, which is hard to read and to edit.
    for paragraph in text.split("\n\n") {
        let mut rows = paragraph.lines();
        let heading = rows
            .next()
            .and_then(|row| row.strip_prefix('[')?.strip_suffix(']'));
        let _ = match heading.and_then(|heading| heading.split_once('.')) {
            Some((_, key)) => writeln!(
                document,
                "{key} = {{ {} }}",
                rows.collect::<Vec<_>>().join(", ")
            ),
            None => writeln!(document, "\n{}", paragraph.trim_end()),
        };
    }
    write_text(path.as_ref(), &document)
}

/// Writes generated delays, under remarks that say so and give the planted corrections.
pub fn write_session(path: impl AsRef<Path>, synthetic: &Synthetic) -> Result<(), Error> {
    let Synthetic {
        session,
        planted,
        noise,
    } = synthetic;
    let mut text = format!(
        "# Synthetic: made by paco generate from these corrections and {noise} ns of noise.\n"
    );
    for (name, corrections) in session.antennas().iter().zip(planted) {
        let values = PARAMETERS.iter().zip(corrections);
        let values: String = values
            .map(|(at, value)| format!(" {}={value:.6}", at.name))
            .collect();
        let _ = writeln!(text, "# planted {}{values}", name.escape_debug());
    }
    let header = ["time", "baseline", "band", "sx", "sy", "sz", "delay_ns"].map(String::from);
    let rows = session.observations().iter().map(|at| {
        let names = [
            session.baseline_name(at.ends),
            session.bands()[at.band].clone(),
        ];
        let numbers = at
            .direction
            .iter()
            .chain([&at.delay])
            .map(|value| format!("{value:.9}"));
        let cells = [format!("{:.9}", at.time)]
            .into_iter()
            .chain(names.map(|name| guarded(&name)));
        cells.chain(numbers).collect()
    });
    write_text(
        path.as_ref(),
        &(text + &csv_text([header.into()].into_iter().chain(rows))),
    )
}

/// One correction of one antenna, as it is reported.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Correction {
    /// The antenna's name.
    pub antenna: String,
    /// The name of one of the [`PARAMETERS`].
    pub parameter: &'static str,
    /// None if the data cannot determine it.
    pub value: Option<f64>,
    /// Its standard error, if that is known.
    pub error: Option<f64>,
    /// The unit of both.
    pub unit: &'static str,
    /// Whether it has a value.
    pub determined: bool,
}

/// Writes corrections as JSON if the name ends in `.json`, and otherwise as CSV.
pub fn write_corrections(path: impl AsRef<Path>, corrections: &[Correction]) -> Result<(), Error> {
    let path = path.as_ref();
    if extension(path) == "json" {
        let document =
            serde_json::json!({"version": env!("CARGO_PKG_VERSION"), "corrections": corrections});
        return write_text(path, &format!("{document}\n"));
    }
    let number = |value: Option<f64>| {
        value
            .map(|value| Cost::Real(value).to_string())
            .unwrap_or_default()
    };
    let header = [
        "antenna",
        "parameter",
        "value",
        "error",
        "unit",
        "determined",
    ]
    .map(String::from);
    let rows = corrections.iter().map(|at| {
        vec![
            guarded(&at.antenna),
            at.parameter.into(),
            number(at.value),
            number(at.error),
            at.unit.into(),
            at.determined.to_string(),
        ]
    });
    write_text(path, &csv_text([header.into()].into_iter().chain(rows)))
}
