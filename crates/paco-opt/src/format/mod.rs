//! Readers and writers of problems and solutions (TSPLIB, QAPLIB and CSV), and of schedules (TOML).
//!
//! The path `-` is standard input or output. Gzipped input is unpacked, and a problem or solution
//! written to a name that ends in `.gz` is packed.

pub mod application;
mod error;
pub mod formula;
pub mod front;
pub mod function;
mod input;
mod output;
pub mod program;
mod qaplib;
mod rows;
mod schedule;
mod solution;
mod source;
mod table;
mod tsplib;

use std::io::Write;
use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use crate::problem::{Changing, Label, Problem, Qap, Schedule, check_permutation, inverse};
use crate::run::file;
pub use crate::run::file::{Draft, file_behind, is_standard_output};
pub use error::Error;
pub use input::Input;
pub use output::{DECISIONS_HEADER, Output};
use rows::write_row;
pub use rows::{csv_text, guarded};
pub use solution::SolutionFile;
pub use source::Source;
pub use table::best_known::read_best_known;
pub use table::{Layout, Reading, TableOptions};
pub use tsplib::METRICS;

/// Reads a TSPLIB or QAPLIB instance, or a table of points or costs in CSV or JSON, telling which
/// by the content.
pub fn read_problem(path: impl AsRef<Path>) -> Result<Problem, Error> {
    Ok(read_problem_with(path, &TableOptions::default())?.0)
}

/// Reads as [`read_problem`] does, with `options` for a table, and tells how a table was read.
pub fn read_problem_with(
    path: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<(Problem, Option<Reading>), Error> {
    problem_from(&Source::read(path.as_ref())?, options)
}

/// Reads an assignment from two tables: the flows between facilities, and the distances between
/// locations or their coordinates. `options` are for whichever is not plainly a matrix.
pub fn read_assignment(
    flows: impl AsRef<Path>,
    distances: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<(Qap, [Reading; 2]), Error> {
    let (flows, distances) = (
        Source::read(flows.as_ref())?,
        Source::read(distances.as_ref())?,
    );
    table::assignment::read([&flows, &distances], options)
}

/// Whether a file holds a table, and no instance of TSPLIB or QAPLIB. A stream can be read only
/// once, so it is taken for no table.
pub fn is_table(path: impl AsRef<Path>) -> Result<bool, Error> {
    let path = path.as_ref();
    Ok(path.is_file() && table::is_table(&Source::read(path)?, &TableOptions::default())?)
}

fn problem_from(
    source: &Source,
    options: &TableOptions,
) -> Result<(Problem, Option<Reading>), Error> {
    if table::is_table(source, options)? {
        let (tsp, reading) = table::read(source, options)?;
        Ok((tsp.into(), Some(reading)))
    } else if source.starts_with_number()? {
        Ok((qaplib::read(source)?.into(), None))
    } else {
        refuse_options(source, options, "TSPLIB")?;
        Ok((tsplib::read(source)?.into(), None))
    }
}

/// Fails if there are options for a table, as the file is in this other `format`.
fn refuse_options(source: &Source, options: &TableOptions, format: &str) -> Result<(), Error> {
    let cause =
        format!("the file is {format}, and only a table has a layout and columns to choose");
    options
        .is_empty()
        .then_some(())
        .ok_or_else(|| source.error(cause))
}

/// Reads a `.tour`, a `.sln` or a plain list as a 0-based permutation that fits `problem`.
///
/// An assignment whose stated cost fits only its inverse is inverted. To tell the user so, call
/// [`read_solution_file`] instead.
pub fn read_solution(path: impl AsRef<Path>, problem: &Problem) -> Result<Vec<u32>, Error> {
    let file = read_solution_file(path, problem)?;
    Ok(if file.is_inverse {
        inverse(&file.permutation)
    } else {
        file.permutation
    })
}

/// Reads a solution as it is written, with the cost that its file states.
pub fn read_solution_file(
    path: impl AsRef<Path>,
    problem: &Problem,
) -> Result<SolutionFile, Error> {
    solution::read(&Source::read(path.as_ref())?, problem)
}

/// Reads a schedule of changes, and checks all of it against the problem that it will change.
pub fn read_schedule(path: impl AsRef<Path>, problem: &Problem) -> Result<Schedule, Error> {
    schedule::read(&Source::read(path.as_ref())?, problem)
}

/// Writes an instance in TSPLIB's or QAPLIB's format. Neither can describe an open path.
pub fn write_problem(path: impl AsRef<Path>, problem: &Problem) -> Result<(), Error> {
    let path = path.as_ref();
    match problem {
        Problem::Tsp(tsp) if tsp.is_open() => Err(Error::invalid(
            path,
            None,
            "a TSPLIB file cannot say that a path is open",
        )),
        Problem::Tsp(tsp) if tsp.scale().is_some() => Err(Error::invalid(
            path,
            None,
            "a TSPLIB file cannot hold unrounded costs",
        )),
        Problem::Qap(qap) if !qap.fixed().is_empty() => Err(Error::invalid(
            path,
            None,
            "a QAPLIB file cannot say that a facility is fixed",
        )),
        Problem::Tsp(tsp) => write_text(path, &tsplib::Instance(tsp).to_string()),
        Problem::Qap(qap) => write_text(path, &qaplib::Instance(qap).to_string()),
    }
}

/// Writes a 0-based permutation as a TSPLIB `.tour` or a QAPLIB `.sln`, as suits the problem.
/// Under a name that ends in `.csv`, it is a table of the stops or the facilities.
pub fn write_solution(
    path: impl AsRef<Path>,
    problem: &Problem,
    solution: &[u32],
) -> Result<(), Error> {
    let labels: Vec<_> = (1..=problem.size() as Label).collect();
    write_with_labels(path.as_ref(), problem, solution, &labels)
}

/// Writes a solution of a problem that may have changed, naming each item by its lasting label.
pub fn write_labelled_solution(
    path: impl AsRef<Path>,
    changing: &Changing,
    solution: &[u32],
) -> Result<(), Error> {
    write_with_labels(
        path.as_ref(),
        changing.problem(),
        solution,
        changing.labels(),
    )
}

fn write_with_labels(
    path: &Path,
    problem: &Problem,
    solution: &[u32],
    labels: &[Label],
) -> Result<(), Error> {
    check_permutation(solution, problem.size())
        .map_err(|cause| Error::invalid(path, None, cause))?;
    match problem {
        Problem::Tsp(tsp) if source::extension(path) == "csv" => {
            write_text(path, &table::route::text(tsp, solution, labels))
        }
        Problem::Tsp(tsp) => write_text(path, &tsplib::Tour(tsp, solution, labels).to_string()),
        Problem::Qap(qap) if source::extension(path) == "csv" => {
            write_text(path, &table::placement::text(qap, solution, labels))
        }
        Problem::Qap(qap) => {
            write_text(path, &qaplib::Assignment(qap, solution, labels).to_string())
        }
    }
}

/// Writes `bytes` so that the file holds either its old content or all the new.
///
/// Symbolic links are followed, and an existing file keeps its permissions. Devices, pipes and `-`
/// (standard output) are written in place; a reader that closes standard output is no error.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    file::write_atomically(&path, bytes).map_err(|cause| Error::write(path.as_ref(), cause))
}

/// Writes named texts into a folder, which is made if need be. If one could not be written, none is.
pub fn write_files<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::write(folder, cause))?;
    let draft = |(name, text): (&str, &str)| {
        let path = folder.join(name);
        match Draft::holding(&path, text.as_bytes()) {
            Ok(draft) => Ok((draft, path)),
            Err(cause) => Err(Error::write(&path, cause)),
        }
    };
    let drafts: Vec<_> = files.map(draft).collect::<Result<_, _>>()?;
    (drafts.into_iter())
        .try_for_each(|(draft, path)| draft.commit().map_err(|cause| Error::write(&path, cause)))
}

/// Fails as [`write_atomically`] would, but changes nothing. Call it before a long run.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    file::check_writable(&path).map_err(|cause| Error::write(path.as_ref(), cause))
}

fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    if path.extension().is_none_or(|extension| extension != "gz") {
        return write_atomically(path, text);
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let packed = encoder
        .write_all(text.as_bytes())
        .and_then(|()| encoder.finish());
    write_atomically(path, packed.map_err(|cause| Error::write(path, cause))?)
}

#[cfg(test)]
mod tests;
