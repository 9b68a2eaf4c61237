//! Reading solutions: TSPLIB tours, QAPLIB assignments and plain lists.

use super::source::Item;
use super::source::{Source, lines, words};
use super::{Error, table, tsplib};
use crate::problem::{self, Problem, inverse};

/// A solution as its file gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolutionFile {
    /// The permutation as written, but counted from 0.
    pub permutation: Vec<u32>,
    /// The cost on the first line of a `.sln`.
    pub stated_cost: Option<i64>,
    /// Whether the stated cost is that of the inverse permutation, and not of the one written.
    pub is_inverse: bool,
}

/// What a file says beside its permutation.
#[derive(Default)]
struct Header {
    size: Option<Item>,
    cost: Option<Item>,
}

pub(super) fn read(source: &Source, problem: &Problem) -> Result<SolutionFile, Error> {
    let size = problem.size();
    let item = |word: &str| Ok((source.integer(word)?, source.offset(word)));
    let (header, mut items) = if let Some(route) = table::route::read(source, problem.names())? {
        (Header::default(), route)
    } else if source.starts_with_number()? {
        let numbers = words(&source.text)
            .map(item)
            .collect::<Result<_, Error>>()?;
        split_list(source, numbers, problem)
    } else {
        let (size, cities) = tsplib::read_tour(source)?;
        let header = Header {
            size: size.map(item).transpose()?,
            cost: None,
        };
        (header, cities.map(item).collect::<Result<_, Error>>()?)
    };
    if let Some((stated, offset)) = header.size.filter(|stated| stated.0 != size as i64) {
        let name = problem.name();
        let cause = format!("the solution is of size {stated}, but {name} is of size {size}");
        return Err(source.error_at_offset(offset, cause));
    }
    // A tour is often written with its return to the first city.
    if matches!(problem, Problem::Tsp(_)) && items.len() == size + 1 && items[0].0 == items[size].0
    {
        items.pop();
    }
    let permutation = permutation(source, &items, size)?;
    let stated_cost = header.cost.map(|(cost, _)| cost);
    let is_inverse = matches!(problem, Problem::Qap(_))
        && stated_cost != Some(problem.unchecked_cost(&permutation))
        && stated_cost == Some(problem.unchecked_cost(&inverse(&permutation)));
    Ok(SolutionFile {
        permutation,
        stated_cost,
        is_inverse,
    })
}

/// Splits a file of numbers into its header (nothing, a size, a cost, or both) and the rest.
fn split_list(source: &Source, mut numbers: Vec<Item>, problem: &Problem) -> (Header, Vec<Item>) {
    let (size, first_line) = (problem.size(), lines(&source.text).next());
    let on_first_line = first_line.map_or(0, |line| words(line).count());
    while numbers.len() > 1 && matches!(numbers.last(), Some((-1, _))) {
        numbers.pop();
    }
    let (has_size, has_cost) = match numbers.len().checked_sub(size) {
        _ if on_first_line == 2 && size > 2 && numbers.len() > 2 => (true, true),
        Some(extra @ 1..=2) if numbers[0].0 == size as i64 => (true, extra == 2),
        Some(1) if on_first_line == 1 => (false, matches!(problem, Problem::Qap(_))),
        _ => (false, false),
    };
    let header = Header {
        size: has_size.then(|| numbers.remove(0)),
        cost: has_cost.then(|| numbers.remove(0)),
    };
    (header, numbers)
}

fn permutation(source: &Source, items: &[Item], size: usize) -> Result<Vec<u32>, Error> {
    if items.len() != size {
        let found = items.len();
        let cause = problem::Error::SolutionLength { found, size };
        return Err(match items.get(size).or(items.last()) {
            Some(&(_, offset)) => source.error_at_offset(offset, cause),
            None => source.error(cause),
        });
    }
    let has = |number: usize| items.iter().any(|item| item.0 == number as i64);
    let first = i64::from(!has(0) || has(size));
    let mut seen = vec![false; size];
    let index = |&item: &Item| {
        let index = source.index(item, first, size)?;
        if std::mem::replace(&mut seen[index as usize], true) {
            return Err(source.error_at_offset(item.1, format!("{} appears twice", item.0)));
        }
        Ok(index)
    };
    items.iter().map(index).collect()
}
