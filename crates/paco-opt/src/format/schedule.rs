//! Schedules of changes, in TOML.

use std::collections::HashMap;

use serde::Deserialize;
use toml::Spanned;

use super::Error;
use super::source::Source;
use crate::problem::{Border, Change, Label, Point, Problem, Schedule, Turnover};
use crate::run::Cost;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    change: Vec<Spanned<Batch>>,
    replace: Option<Spanned<Replace>>,
}

/// The fields are in the order in which they apply.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    iteration: u64,
    #[serde(default)]
    add: Vec<Spanned<Add>>,
    #[serde(default)]
    restore: Vec<Spanned<Label>>,
    #[serde(default)]
    r#move: Vec<Spanned<Move>>,
    #[serde(default)]
    cost: Vec<Spanned<Entry>>,
    #[serde(default)]
    a: Vec<Spanned<Entry>>,
    #[serde(default)]
    b: Vec<Spanned<Entry>>,
    #[serde(default)]
    remove: Vec<Spanned<Label>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Add {
    at: Option<Vec<f64>>,
    row: Option<Vec<Cost>>,
    column: Option<Vec<Cost>>,
    a_row: Option<Vec<Cost>>,
    a_column: Option<Vec<Cost>>,
    b_row: Option<Vec<Cost>>,
    b_column: Option<Vec<Cost>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    city: Label,
    to: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    from: Label,
    to: Label,
    value: Cost,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Replace {
    fraction: f64,
    every: u64,
    until: u64,
    spare: Option<f64>,
    #[serde(default)]
    seed: u64,
}

/// A change with its place in the text, or why it is none.
type Placed = (usize, Result<Change, &'static str>);

pub(super) fn read(source: &Source, problem: &Problem) -> Result<Schedule, Error> {
    let file: File = source.toml()?;
    let mut schedule = Schedule::default();
    let mut offsets: HashMap<u64, Vec<usize>> = HashMap::new();
    for batch in file.change {
        let (start, iteration) = (batch.span().start, batch.get_ref().iteration);
        let changes = batch.into_inner().changes(Units(problem));
        if changes.is_empty() {
            return Err(source.error_at_offset(start, "this change changes nothing"));
        }
        for (offset, change) in changes {
            schedule.push(
                iteration,
                change.map_err(|cause| source.error_at_offset(offset, cause))?,
            );
            offsets.entry(iteration).or_default().push(offset);
        }
    }
    let rule_offset = file.replace.as_ref().map_or(0, |rule| rule.span().start);
    if let Some(Replace {
        fraction,
        every,
        until,
        spare,
        seed,
    }) = file.replace.map(Spanned::into_inner)
    {
        let rule = Turnover {
            fraction,
            every,
            until,
            spare: spare.unwrap_or(0.5),
            seed,
        };
        let spared: Vec<_> = match problem {
            Problem::Tsp(tsp) => tsp.given_ends().into_iter().flatten().collect(),
            Problem::Qap(qap) => qap.fixed().iter().flat_map(|&(a, b)| [a, b]).collect(),
        };
        let spared: Vec<_> = spared.into_iter().map(|item| item + 1).collect();
        let added = schedule.add_turnover_sparing(problem.size(), rule, &spared);
        added.map_err(|cause| source.error_at_offset(rule_offset, cause))?;
    }
    if schedule == Schedule::default() {
        return Err(source.error("a schedule needs a [[change]] or a [replace] table"));
    }
    schedule.largest_size(problem).map_err(|error| {
        let written = offsets
            .get(&error.iteration)
            .and_then(|batch| batch.get(error.fault.index));
        source.error_at_offset(written.copied().unwrap_or(rule_offset), error)
    })?;
    Ok(schedule)
}

impl Batch {
    fn changes(self, units: Units) -> Vec<Placed> {
        fn each<T>(
            list: Vec<Spanned<T>>,
            change: impl Fn(T) -> Result<Change, &'static str>,
        ) -> impl Iterator<Item = Placed> {
            list.into_iter()
                .map(move |item| (item.span().start, change(item.into_inner())))
        }
        let entry = |change: fn(Label, Label, i64) -> Change| {
            move |Entry { from, to, value }| {
                let change = change(from, to, units.entry(value)?);
                Ok(units.rounded(change, vec![value.real()]))
            }
        };
        each(self.add, |add| add.change(units))
            .chain(each(self.restore, |label| Ok(Change::Restore(label))))
            .chain(each(self.r#move, |Move { city, to }| {
                units.placed(&to, |to| Change::Move { city, to })
            }))
            .chain(each(
                self.cost,
                entry(|from, to, value| Change::SetCost { from, to, value }),
            ))
            .chain(each(
                self.a,
                entry(|from, to, value| Change::SetA { from, to, value }),
            ))
            .chain(each(
                self.b,
                entry(|from, to, value| Change::SetB { from, to, value }),
            ))
            .chain(each(self.remove, |label| Ok(Change::Remove(label))))
            .collect()
    }
}

impl Add {
    fn change(self, units: Units) -> Result<Change, &'static str> {
        let entries = |list: Option<Vec<Cost>>| {
            list.map(|list| list.into_iter().map(|value| units.entry(value)).collect())
                .transpose()
        };
        let border = |row, column| match (entries(row)?, entries(column)?) {
            (None, Some(_)) => Err("a column needs its row"),
            (row, column) => Ok(row.map(|row| Border { row, column })),
        };
        let lists = [
            &self.row,
            &self.column,
            &self.a_row,
            &self.a_column,
            &self.b_row,
            &self.b_column,
        ];
        let given = lists.into_iter().flatten().flatten();
        let given = given.map(|value| value.real()).collect();
        let city = border(self.row, self.column)?;
        let (a, b) = (
            border(self.a_row, self.a_column)?,
            border(self.b_row, self.b_column)?,
        );
        match (self.at, city, a, b) {
            (Some(at), None, None, None) => units.placed(&at, Change::AddPoint),
            (None, Some(city), None, None) => Ok(units.rounded(Change::AddCity(city), given)),
            (None, None, Some(a), Some(b)) => {
                Ok(units.rounded(Change::AddFacility { a, b }, given))
            }
            _ => Err("an addition has either `at`, or `row`, or both `a_row` and `b_row`"),
        }
    }
}

/// Turns the user's numbers into those that a problem holds; see [`Problem::scale`].
#[derive(Clone, Copy)]
struct Units<'a>(&'a Problem);

impl Units<'_> {
    fn entry(self, value: Cost) -> Result<i64, &'static str> {
        match self.0.scale() {
            _ if !value.real().is_finite() => Err("an entry is a finite number"),
            _ if matches!(self.0, Problem::Qap(_)) => Ok(value.floor()),
            Some(scale) => Ok((value.real() * scale).round() as i64),
            None if value.real().fract() == 0.0 => Ok(value.floor()),
            None => Err("this problem's entries are whole numbers"),
        }
    }

    /// The change that puts a city at these coordinates.
    fn placed(
        self,
        coordinates: &[f64],
        change: impl Fn(Point) -> Change,
    ) -> Result<Change, &'static str> {
        let point = match *coordinates {
            [x, y] => [x, y, 0.0],
            [x, y, z] => [x, y, z],
            _ => return Err("a point has two or three coordinates"),
        };
        let (origin, factor) = match self.0 {
            Problem::Tsp(tsp) => tsp.frame(),
            Problem::Qap(_) => ([0.0; 3], 1.0),
        };
        let held = [0, 1, 2].map(|axis| (point[axis] - origin[axis]) * factor);
        Ok(self.rounded(change(held), point.into()))
    }

    /// A change with the numbers that it was made from, if the problem rounds them.
    fn rounded(self, change: Change, given: Vec<f64>) -> Change {
        let has_decimals = given.iter().any(|number| number.fract() != 0.0);
        match self.0 {
            Problem::Tsp(tsp) if tsp.scale().is_some() => Change::Rounded(change.into(), given),
            Problem::Qap(_) if has_decimals => Change::Decimal(change.into(), given),
            _ => change,
        }
    }
}
