//! An assignment from two tables: the flows between facilities and the distances between locations.

use super::{Contents, Error, Layout, Reading, Role, Square, TableOptions, contents, is_table};
use crate::format::source::Source;
use crate::problem::{self, MAX_MATRIX_SIZE, Qap, Tsp, check_size};

pub(in crate::format) fn read(
    sources: [&Source; 2],
    options: &TableOptions,
) -> Result<(Qap, [Reading; 2]), Error> {
    let (a, first) = square(sources[0], options, Role::Flows)?;
    let (b, second) = square(sources[1], options, Role::Distances)?;
    let readings = [first, second];
    let is_heeded = |reading: &Reading| {
        options.layout.is_none_or(|layout| layout == reading.layout)
            && (options.columns.is_empty() || !reading.columns.is_empty())
    };
    if !readings.iter().any(is_heeded) {
        let cause = "both tables are matrices, so there is no other layout or column to choose";
        return Err(sources[0].error(cause));
    }
    let name = sources.map(Source::stem).join("+");
    let qap = Qap::from_real_matrices(&name, a.size, b.size, a.entries, b.entries)
        .and_then(|qap| qap.with_names(a.names, b.names))
        .map_err(|cause| match cause {
            problem::Error::ImpreciseEntry { matrix, .. } => sources[matrix].error(cause),
            _ => sources[0].error(cause),
        })?;
    Ok((qap, readings))
}

/// One set of options serves both files, so it is for those that are not plainly a matrix.
fn square(source: &Source, options: &TableOptions, role: Role) -> Result<(Square, Reading), Error> {
    let unaided = &TableOptions::default();
    let read = match contents(source, unaided, role) {
        Ok(matrix) if matrix.1.layout == Layout::Matrix => Ok(matrix),
        read if options.is_empty() => read,
        // Options that do not suit this file may be for the other.
        read => contents(source, options, role).or_else(|error| read.map_err(|_| error)),
    };
    let (contents, reading) = read.map_err(|error| match is_table(source, unaided) {
        Ok(false) if matches!(&*source.extension(), "dat" | "qap" | "tsp" | "atsp") => {
            source.error("the file is a whole instance, and not one of an assignment's two tables")
        }
        _ => error,
    })?;
    let square = match contents {
        Contents::Square(square) => square,
        Contents::Points(tsp) if role == Role::Distances => distances(&tsp, source)?,
        Contents::Points(_) => {
            let cause = "the table holds coordinates, but the flows between facilities come first";
            return Err(source.error(cause));
        }
    };
    Ok((square, reading))
}

fn distances(points: &Tsp, source: &Source) -> Result<Square, Error> {
    let (size, scale) = (points.size(), points.scale().unwrap_or(1.0));
    check_size(size, MAX_MATRIX_SIZE).map_err(|cause| source.error(cause))?;
    let entry = |cell| points.distance(cell / size, cell % size) as f64 / scale;
    Ok(Square {
        size,
        entries: (0..size * size).map(entry).collect(),
        names: points.names().map(Vec::from),
    })
}
