//! QAPLIB's `.dat` files, one size or two and two matrices, and the writing of its `.sln` files.

use std::fmt;
use std::iter::repeat_n;

use super::source::{Source, comma_hint, lines, words};
use super::{Error, write_row};
use crate::problem::{self, Label, MAX_ENTRY, MAX_MATRIX_SIZE, Qap};

/// No line that tells a QAPLIB file from a table has this many numbers.
pub(super) const WIDEST: usize = 3 * MAX_MATRIX_SIZE;

/// Whether the text has as many numbers as an instance of this size, with any of its headers.
pub(super) fn has_entries_for(text: &str, size: usize) -> bool {
    (1..=MAX_MATRIX_SIZE).contains(&size)
        && matches!(words(text).skip(2 * size * size).take(4).count(), 1..=3)
}

/// The numbers of facilities and of locations, if the first line has both and the rest fits them.
pub(super) fn two_sizes(text: &str) -> Option<[usize; 2]> {
    let size = |word: &str| {
        word.parse()
            .ok()
            .filter(|size| (1..=MAX_MATRIX_SIZE).contains(size))
    };
    let first_line = Vec::from_iter(words(lines(text).next()?).take(3).map(size));
    let [Some(facilities), Some(locations)] = first_line[..] else {
        return None;
    };
    let count = 2 + facilities * facilities + locations * locations;
    (words(text).take(count + 1).count() == count).then_some([facilities, locations])
}

pub(super) fn read(source: &Source) -> Result<Qap, Error> {
    let ([facilities, locations], header) = match two_sizes(&source.text) {
        Some(sizes) => (sizes, 2),
        None => one_size(source).map(|(size, header)| ([size; 2], header))?,
    };
    let mut entries = (words(&source.text).skip(header)).map(|word| entry(source, word));
    let mut matrix = |size| (entries.by_ref().take(size * size)).collect::<Result<Vec<_>, _>>();
    let (a, b) = (matrix(facilities)?, matrix(locations)?);
    Qap::from_real_matrices(source.stem(), facilities, locations, a, b)
        .map_err(|cause| source.error(cause))
}

fn entry(source: &Source, word: &str) -> Result<f64, Error> {
    let value = source.real(word)?;
    // From here on, a real number may not be the whole one that was written.
    match value.abs() < MAX_ENTRY as f64 || source.integer(word)?.unsigned_abs() == MAX_ENTRY as u64
    {
        true => Ok(value),
        false => Err(source.error_at(word, problem::Error::Overflow)),
    }
}

/// The size of both matrices, and how many numbers stand before them.
fn one_size(source: &Source) -> Result<(usize, usize), Error> {
    let text = &source.text;
    let first_line = lines(text).next().unwrap_or(text);
    let size_word = words(first_line).next().unwrap_or(first_line);
    let size = source.size(size_word, MAX_MATRIX_SIZE)?;
    let (needed, count) = (2 * size * size, words(text).count());

    // Some collections put the optimum, or two bounds on it, after the size. A short first line
    // is such a header, so that it cannot make up for entries missing from the matrices.
    let on_first_line = words(first_line).count();
    let header = match count.checked_sub(needed) {
        Some(header @ 1..=3) if header == on_first_line => header,
        Some(header @ 1..=3) if on_first_line > size.min(3) => header.min(on_first_line),
        _ if on_first_line <= 3 => on_first_line,
        _ => 1,
    };
    let numbers = words(text).skip(header);
    // Others put it below the last row.
    let widths = || lines(text).skip(1).map(|line| words(line).count());
    let has_footer = size > 1
        && count - header == needed + 1
        && widths().eq(repeat_n(size, 2 * size).chain([1]));
    let found = count - header - usize::from(has_footer);
    if found != needed {
        // A word that is no number explains a wrong count better than the count does.
        numbers
            .clone()
            .try_for_each(|word| source.real(word).map(drop))?;
        let place = numbers.take(needed + 1).last().unwrap_or(size_word);
        let hint = if found > needed { comma_hint(text) } else { "" };
        let cause = format!(
            "a QAPLIB file of size {size} has {needed} matrix entries, but this has {found}{hint}"
        );
        return Err(source.error_at(place, cause));
    }
    Ok((size, header))
}

pub(super) struct Instance<'a>(pub &'a Qap);

impl fmt::Display for Instance<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(qap) = self;
        match (qap.facilities(), qap.size()) {
            (facilities, size) if facilities < size => writeln!(out, "{facilities} {size}"),
            (_, size) => writeln!(out, "{size}"),
        }?;
        for matrix in 0..2 {
            writeln!(out)?;
            qap.given_rows(matrix)
                .try_for_each(|row| write_row(out, row))?;
        }
        Ok(())
    }
}

pub(super) struct Assignment<'a>(pub &'a Qap, pub &'a [u32], pub &'a [Label]);

impl fmt::Display for Assignment<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(qap, assignment, labels) = self;
        let cost = qap.unchecked_user_cost(assignment);
        writeln!(out, "{} {cost}", qap.facilities())?;
        let real = assignment.iter().take(qap.facilities());
        write_row(out, real.map(|&location| labels[location as usize]))
    }
}
