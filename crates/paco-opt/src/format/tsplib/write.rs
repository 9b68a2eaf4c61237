//! Writing TSPLIB instances and tours.

use std::fmt;

use super::METRICS;
use crate::format::write_row;
use crate::problem::{Label, Tsp};

pub(in crate::format) struct Instance<'a>(pub &'a Tsp);

impl fmt::Display for Instance<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(tsp) = self;
        let size = tsp.size();
        writeln!(out, "NAME: {}", one_line(tsp.name()))?;
        writeln!(
            out,
            "TYPE: {}",
            if tsp.is_symmetric() { "TSP" } else { "ATSP" }
        )?;
        writeln!(out, "DIMENSION: {size}")?;
        if tsp.is_sparse() {
            writeln!(out, "EDGE_DATA_FORMAT: EDGE_LIST")?;
        }
        if tsp.display().is_some() {
            writeln!(out, "DISPLAY_DATA_TYPE: TWOD_DISPLAY")?;
        }
        let formula = tsp.coordinates().and_then(|(metric, points)| {
            let needed = if points.iter().all(|point| point[2] == 0.0) {
                2
            } else {
                3
            };
            let fits = |(_, (named, axes)): &(_, (_, usize))| *named == metric && *axes >= needed;
            let (name, (_, axes)) = METRICS.into_iter().find(fits)?;
            Some((name, points.iter().map(move |point| &point[..axes])))
        });
        if let Some((name, points)) = formula {
            writeln!(out, "EDGE_WEIGHT_TYPE: {name}")?;
            write_points(out, "NODE_COORD_SECTION", points)?;
        } else {
            writeln!(
                out,
                "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX"
            )?;
            writeln!(out, "EDGE_WEIGHT_SECTION")?;
            for from in 0..size {
                write_row(out, (0..size).map(|to| tsp.distance(from, to)))?;
            }
        }
        if let Some(points) = tsp.display() {
            write_points(
                out,
                "DISPLAY_DATA_SECTION",
                points.iter().map(|point| &point[..]),
            )?;
        }
        if tsp.has_forbidden() {
            let section = if tsp.is_sparse() {
                "EDGE_DATA_SECTION"
            } else {
                "FORBIDDEN_EDGES_SECTION"
            };
            write_edges(out, section, tsp.listed_edges())?;
        }
        if !tsp.fixed_edges().is_empty() {
            write_edges(
                out,
                "FIXED_EDGES_SECTION",
                tsp.fixed_edges().iter().copied(),
            )?;
        }
        writeln!(out, "EOF")
    }
}

fn write_points<'a>(
    out: &mut fmt::Formatter,
    section: &str,
    points: impl Iterator<Item = &'a [f64]>,
) -> fmt::Result {
    writeln!(out, "{section}")?;
    for (city, point) in (1..).zip(points) {
        write!(out, "{city}")?;
        point
            .iter()
            .try_for_each(|coordinate| write!(out, " {coordinate}"))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_edges(
    out: &mut fmt::Formatter,
    section: &str,
    mut edges: impl Iterator<Item = (u32, u32)>,
) -> fmt::Result {
    writeln!(out, "{section}")?;
    edges.try_for_each(|(from, to)| writeln!(out, "{} {}", from + 1, to + 1))?;
    writeln!(out, "-1")
}

pub(in crate::format) struct Tour<'a>(pub &'a Tsp, pub &'a [u32], pub &'a [Label]);

impl fmt::Display for Tour<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(tsp, tour, labels) = self;
        let kind = if tsp.is_open() { "Open path" } else { "Tour" };
        writeln!(out, "NAME: {}.tour", one_line(tsp.name()))?;
        writeln!(
            out,
            "COMMENT: {kind} of length {}",
            tsp.unchecked_user_cost(tour)
        )?;
        writeln!(out, "TYPE: TOUR\nDIMENSION: {}\nTOUR_SECTION", tsp.size())?;
        tour.iter()
            .try_for_each(|&city| writeln!(out, "{}", labels[city as usize]))?;
        writeln!(out, "-1\nEOF")
    }
}

/// A line break in a name would let the rest of it pass for keywords.
fn one_line(name: &str) -> String {
    name.replace(char::is_control, " ")
}
