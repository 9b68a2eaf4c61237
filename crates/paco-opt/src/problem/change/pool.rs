//! Every item that a changing problem has had, present or not, in a form that is easy to edit.

use std::collections::BTreeMap;

use super::assignment::Matrices;
use super::table::Table;
use super::unrounded::Given;
use super::{Change, Label, index_of, names_of};
use crate::problem::{Error, Metric, Point, Problem, Tsp, check_costs};

#[derive(Clone, Debug)]
pub(super) struct Pool {
    /// The source of the name and the constraints, which never change.
    original: Problem,
    present: Vec<bool>,
    data: Data,
    given: Given,
}

#[derive(Clone, Debug)]
enum Data {
    Points {
        metric: Metric,
        points: Vec<Point>,
        edits: BTreeMap<(u32, u32), i64>,
        symmetric: bool,
    },
    Distances(Table<i64>),
    Assignment(Matrices),
}

impl Pool {
    pub fn new(problem: &Problem) -> Self {
        let size = problem.size();
        let data = match problem {
            Problem::Tsp(tsp) => match tsp.space() {
                Some(space) => Data::Points {
                    metric: space.metric,
                    points: space.points.clone(),
                    edits: tsp
                        .edited_edges()
                        .map(|(a, b)| ((a, b), tsp.distance(a as usize, b as usize)))
                        .collect(),
                    symmetric: tsp.is_symmetric(),
                },
                None => Data::Distances(Table::new(size, tsp.is_symmetric(), |i, j| {
                    tsp.distance(i, j)
                })),
            },
            Problem::Qap(qap) => Data::Assignment(Matrices::new(qap)),
        };
        Self {
            original: problem.clone(),
            present: vec![true; size],
            data,
            given: Given::default(),
        }
    }

    pub fn present_labels(&self) -> Vec<Label> {
        (1..)
            .zip(&self.present)
            .filter_map(|(label, &present)| present.then_some(label))
            .collect()
    }

    pub fn apply(&mut self, change: &Change) -> Result<(), Error> {
        let (change, given) = match change {
            Change::Rounded(change, given) | Change::Decimal(change, given) => {
                (&**change, &given[..])
            }
            change => (change, &[][..]),
        };
        if !given.iter().all(|number| number.is_finite()) {
            return Err(Error::Unsuited("a change's numbers must be finite"));
        }
        self.edit(change, given)?;
        if let Problem::Tsp(original) = &self.original {
            let last = self.present.len() as Label;
            self.given.note(original, change, given, last);
        }
        Ok(())
    }

    fn edit(&mut self, change: &Change, given: &[f64]) -> Result<(), Error> {
        let count = self.present.len();
        let index = |label: Label| match label as usize {
            number if (1..=count).contains(&number) => Ok(number - 1),
            _ => Err(Error::UnknownLabel { label, count }),
        };
        let is_sparse = matches!(&self.original, Problem::Tsp(tsp) if tsp.is_sparse());
        let is_end = |label: Label| {
            let city = Some(label.wrapping_sub(1));
            matches!(&self.original, Problem::Tsp(tsp) if tsp.given_ends().contains(&city))
        };
        match (change, &mut self.data) {
            (&Change::Remove(label), _) if is_end(label) => {
                return Err(Error::EndRemoved { label });
            }
            (&(Change::Remove(label) | Change::Restore(label)), _) => {
                let wanted = matches!(change, Change::Restore(_));
                if std::mem::replace(&mut self.present[index(label)?], wanted) == wanted {
                    return Err(if wanted {
                        Error::AlreadyPresent { label }
                    } else {
                        Error::AlreadyAbsent { label }
                    });
                }
            }
            (Change::AddPoint(_) | Change::AddCity(_), _) if is_sparse => {
                return Err(Error::Unsuited(
                    "a new city would have no edges in a graph that lists its edges",
                ));
            }
            (&Change::AddPoint(point), Data::Points { metric, points, .. }) => {
                points.push(check_point(*metric, count, point)?);
                self.present.push(true);
            }
            (Change::AddCity(border), Data::Distances(table)) => {
                table.grow(&border.row, border.column.as_deref())?;
                self.present.push(true);
            }
            (Change::AddFacility { a, b }, Data::Assignment(matrices)) => {
                matrices.grow([a, b], given)?;
                self.present.push(true);
            }
            (
                &Change::Move { city, to },
                Data::Points {
                    metric,
                    points,
                    edits,
                    ..
                },
            ) => {
                let city = index(city)?;
                points[city] = check_point(*metric, city, to)?;
                edits.retain(|&(from, to), _| from as usize != city && to as usize != city);
            }
            (&Change::SetCost { from, to, .. }, _) if from == to => {
                return Err(Error::Loop {
                    city: index(from)? as u32,
                });
            }
            (
                &Change::SetCost { from, to, value },
                Data::Points {
                    edits, symmetric, ..
                },
            ) => {
                let (from, to) = (index(from)? as u32, index(to)? as u32);
                check_costs(value.unsigned_abs(), 1)?;
                edits.insert((from, to), value);
                if *symmetric {
                    edits.insert((to, from), value);
                }
            }
            (&Change::SetCost { from, to, value }, Data::Distances(table)) => {
                check_costs(value.unsigned_abs(), 1)?;
                table.set(index(from)?, index(to)?, value);
            }
            (
                &(Change::SetA { from, to, value } | Change::SetB { from, to, value }),
                Data::Assignment(matrices),
            ) => {
                check_costs(value.unsigned_abs(), 1)?;
                let matrix = usize::from(matches!(change, Change::SetB { .. }));
                let value = given.first().copied().unwrap_or(value as f64);
                matrices.set(matrix, index(from)?, index(to)?, value)?;
            }
            (_, data) => return Err(Error::Unsuited(data.what_suits())),
        }
        Ok(())
    }

    /// The problem over the items with these labels.
    pub fn problem(&self, labels: &[Label]) -> Result<Problem, Error> {
        let (name, size) = (self.original.name(), labels.len());
        let tsp = match &self.data {
            Data::Assignment(matrices) => return matrices.problem(labels).map(Problem::Qap),
            Data::Distances(table) => Tsp::from_matrix(name, size, table.select(labels))?,
            Data::Points {
                metric,
                points,
                edits,
                ..
            } => {
                let points = labels
                    .iter()
                    .map(|&label| points[label as usize - 1])
                    .collect();
                let edits = edits
                    .iter()
                    .filter_map(|(&edge, &value)| Some((renumber(labels, edge)?, value)));
                Tsp::from_edited_coordinates(name, *metric, points, edits.collect())?
            }
        };
        let tsp = match self.original.names() {
            Some(names) => tsp.with_names(names_of(names, labels))?,
            None => tsp,
        };
        match &self.original {
            Problem::Tsp(original) => {
                let tsp = constrain(tsp, original, labels)?;
                self.given.restore(tsp, original, labels).map(Problem::Tsp)
            }
            Problem::Qap(_) => unreachable!("an assignment's data are two tables"),
        }
    }
}

impl Data {
    fn what_suits(&self) -> &'static str {
        match self {
            Self::Points { .. } => {
                "this TSP has coordinates: add or move a city by its coordinates, or set a cost"
            }
            Self::Distances(_) => "this TSP is a matrix: add a city by its row, or set a cost",
            Self::Assignment(..) => {
                "this is a QAP: add a facility by its rows of a and b, or set an entry of a or b"
            }
        }
    }
}

fn check_point(metric: Metric, city: usize, point: Point) -> Result<Point, Error> {
    if !point.iter().all(|value| value.is_finite()) {
        return Err(Error::NotFinite { city: city as u32 });
    }
    if point[2] != 0.0 && (metric.is_on_globe() || metric == Metric::Att) {
        return Err(Error::Unsuited(
            "this TSP's cities have only two coordinates",
        ));
    }
    Ok(point)
}

/// An edge between items of the pool, as one between those with these labels.
fn renumber(labels: &[Label], (from, to): (u32, u32)) -> Option<(u32, u32)> {
    index_of(labels, from + 1).zip(index_of(labels, to + 1))
}

/// Carries over the original's constraints on the cities that are present.
fn constrain(mut tsp: Tsp, original: &Tsp, labels: &[Label]) -> Result<Tsp, Error> {
    if !original.is_symmetric() {
        tsp = tsp.directed()?;
    }
    if original.is_open() {
        tsp = tsp.open()?;
    }
    let [from, to] = (original.given_ends()).map(|end| index_of(labels, end? + 1));
    if from.or(to).is_some() {
        tsp = tsp.with_ends(from, to)?;
    }
    let listed: Vec<_> = original
        .listed_edges()
        .filter_map(|edge| renumber(labels, edge))
        .collect();
    let fixed: Vec<_> = original
        .fixed_edges()
        .iter()
        .filter_map(|&edge| renumber(labels, edge))
        .collect();
    let tsp = if original.is_sparse() {
        tsp.with_only_edges(&listed)
    } else {
        tsp.with_forbidden_edges(&listed)
    };
    tsp?.with_fixed_edges(&fixed)
}
