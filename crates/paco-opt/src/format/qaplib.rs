//! QAPLIB's `.dat` files, a size and two matrices, and the writing of its `.sln` files.

use std::fmt;
use std::iter::repeat_n;

use super::source::{Source, comma_hint, lines, words};
use super::{Error, write_row};
use crate::problem::{Label, MAX_MATRIX_SIZE, Qap};

/// No line that tells a QAPLIB file from a table has this many numbers.
pub(super) const WIDEST: usize = 3 * MAX_MATRIX_SIZE;

/// Whether the text has as many numbers as an instance of this size, with any of its headers.
pub(super) fn has_entries_for(text: &str, size: usize) -> bool {
    (1..=MAX_MATRIX_SIZE).contains(&size)
        && matches!(words(text).skip(2 * size * size).take(4).count(), 1..=3)
}

pub(super) fn read(source: &Source) -> Result<Qap, Error> {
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
            .try_for_each(|word| source.integer(word).map(drop))?;
        let place = numbers.take(needed + 1).last().unwrap_or(size_word);
        let hint = if found > needed { comma_hint(text) } else { "" };
        let cause = format!(
            "a QAPLIB file of size {size} has {needed} matrix entries, but this has {found}{hint}"
        );
        return Err(source.error_at(place, cause));
    }
    let mut numbers = numbers.map(|word| source.integer(word));
    let mut matrix = || {
        numbers
            .by_ref()
            .take(size * size)
            .collect::<Result<Vec<_>, _>>()
    };
    Qap::new(source.stem(), size, matrix()?, matrix()?).map_err(|cause| source.error(cause))
}

pub(super) struct Instance<'a>(pub &'a Qap);

impl fmt::Display for Instance<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(qap) = self;
        writeln!(out, "{}", qap.size())?;
        for row in [Qap::a_row, Qap::b_row] {
            writeln!(out)?;
            (0..qap.size()).try_for_each(|i| write_row(out, row(qap, i).iter().copied()))?;
        }
        Ok(())
    }
}

pub(super) struct Assignment<'a>(pub &'a Qap, pub &'a [u32], pub &'a [Label]);

impl fmt::Display for Assignment<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(qap, assignment, labels) = self;
        writeln!(out, "{} {}", qap.size(), qap.unchecked_cost(assignment))?;
        write_row(
            out,
            assignment
                .iter()
                .map(|&location| labels[location as usize].into()),
        )
    }
}
