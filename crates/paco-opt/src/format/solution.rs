//! Reading solutions: TSPLIB tours, QAPLIB assignments and plain lists.

use super::source::Item;
use super::source::{Source, lines, words};
use super::{Error, table, tsplib};
use crate::problem::{self, Problem, Qap, inverse};
use crate::run::Cost;

/// A solution as its file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct SolutionFile {
    /// The permutation as written, but counted from 0, and with any dummy facilities.
    pub permutation: Vec<u32>,
    /// The cost on the first line of a `.sln`.
    pub stated_cost: Option<Cost>,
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
    let qap = match problem {
        Problem::Qap(qap) => Some(qap),
        Problem::Tsp(_) => None,
    };
    let completed = |locations: Vec<u32>| match qap {
        Some(qap) => qap
            .completed(&locations)
            .map_err(|cause| source.error(cause)),
        None => Ok(locations),
    };
    if let Some(qap) = qap
        && let Some(locations) = table::placement::read(source, qap)?
    {
        return Ok(SolutionFile {
            permutation: completed(locations)?,
            stated_cost: None,
            is_inverse: false,
        });
    }
    let size = qap.map_or(problem.size(), |qap| listed_size(source, qap));
    let item = |word: &str| Ok((source.integer(word)?, source.offset(word)));
    let mut decimal_cost = None;
    let (header, mut items) = if let Some(route) = table::route::read(source, problem.names())? {
        (Header::default(), route)
    } else if source.starts_with_number()? {
        // An assignment's cost is one of the first two numbers, and need not be whole.
        let mut first = words(&source.text).take(if qap.is_some() { 2 } else { 0 });
        let decimal = first.find(|word| source.integer(word).is_err());
        let place = decimal.map(|word| source.offset(word));
        let number = |word: &str| match place {
            Some(place) if place == source.offset(word) => Ok((0, place)),
            _ => item(word),
        };
        let numbers = words(&source.text)
            .map(number)
            .collect::<Result<_, Error>>()?;
        let (header, items) = split_list(source, numbers, size, qap.is_some());
        match decimal {
            Some(word) if header.cost.map(|cost| cost.1) == place => {
                decimal_cost = Some(Cost::Real(source.real(word)?));
            }
            Some(word) => _ = item(word)?,
            None => {}
        }
        (header, items)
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
    let permutation = completed(permutation(source, &items, size, problem.size())?)?;
    let stated_cost = decimal_cost.or(header.cost.map(|(cost, _)| cost.into()));
    let is_inverse = qap.is_some_and(|qap| {
        size == qap.size()
            && stated_cost != Some(qap.unchecked_user_cost(&permutation))
            && stated_cost == Some(qap.unchecked_user_cost(&inverse(&permutation)))
    });
    Ok(SolutionFile {
        permutation,
        stated_cost,
        is_inverse,
    })
}

/// How many locations a list gives: those of the real facilities, or those of the dummies too.
fn listed_size(source: &Source, qap: &Qap) -> usize {
    let (text, size) = (&source.text, qap.size());
    let count = words(text).count();
    let is_bare = count == size && lines(text).count() == 1;
    let is_stated = count > size && words(text).next() == Some(&size.to_string());
    if is_bare || is_stated {
        size
    } else {
        qap.facilities()
    }
}

/// Splits a file of numbers into its header (nothing, a size, a cost, or both) and the rest.
fn split_list(
    source: &Source,
    mut numbers: Vec<Item>,
    size: usize,
    is_assignment: bool,
) -> (Header, Vec<Item>) {
    let first_line = lines(&source.text).next();
    let on_first_line = first_line.map_or(0, |line| words(line).count());
    while numbers.len() > 1 && matches!(numbers.last(), Some((-1, _))) {
        numbers.pop();
    }
    let (has_size, has_cost) = match numbers.len().checked_sub(size) {
        _ if on_first_line == 2 && size > 2 && numbers.len() > 2 => (true, true),
        Some(extra @ 1..=2) if numbers[0].0 == size as i64 => (true, extra == 2),
        Some(1) if on_first_line == 1 => (false, is_assignment),
        _ => (false, false),
    };
    let header = Header {
        size: has_size.then(|| numbers.remove(0)),
        cost: has_cost.then(|| numbers.remove(0)),
    };
    (header, numbers)
}

/// `length` distinct numbers of the `size` that there are.
fn permutation(
    source: &Source,
    items: &[Item],
    length: usize,
    size: usize,
) -> Result<Vec<u32>, Error> {
    if items.len() != length {
        let found = items.len();
        let cause = problem::Error::SolutionLength {
            found,
            size: length,
        };
        return Err(match items.get(length).or(items.last()) {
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
