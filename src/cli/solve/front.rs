//! What the runs that give a front of tours or allocations share.

use std::fmt;

use crate::{format, plot};
use paco_opt::format::front::Front;
use serde::Serialize;

use crate::cli::print::row;
use crate::cli::run::{Options, written};

/// The size of a front, and the range of each objective.
pub fn front_rows<S>(out: &mut fmt::Formatter, front: &Front<S>) -> fmt::Result {
    let count = front.solutions.len();
    row(
        out,
        "front",
        format_args!("{count} (see --output or --json)"),
    )?;
    for (axis, name) in front.objectives.iter().enumerate() {
        let costs = front.solutions.iter().map(|entry| entry.costs[axis]);
        let least = costs.clone().reduce(|a, b| if b < a { b } else { a });
        let most = costs.reduce(|a, b| if b > a { b } else { a });
        if let Some((least, most)) = least.zip(most) {
            row(out, name, format_args!("{least} to {most}"))?;
        }
    }
    Ok(())
}

/// Writes the front's picture, if it was asked for.
pub fn write_plot(
    options: &Options,
    name: &str,
    front: &Front<impl Serialize>,
) -> anyhow::Result<()> {
    written(&options.plot, |path| {
        let picture = plot::front(name, &front.objectives, &front.points())?;
        Ok(format::write_atomically(path, picture)?)
    })
}
