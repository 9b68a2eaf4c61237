//! The two matrices of a changing assignment, in the user's own numbers.

use super::table::Table;
use super::{Border, Label, index_of, names_of};
use crate::problem::{Error, Qap, check_costs};

#[derive(Clone, Debug)]
pub(super) struct Matrices {
    /// The source of the names and the fixed facilities.
    original: Qap,
    tables: [Table<f64>; 2],
}

impl Matrices {
    pub fn new(qap: &Qap) -> Self {
        let symmetric = [qap.is_a_symmetric(), qap.is_b_symmetric()];
        let table =
            |at: usize| Table::new(qap.size(), symmetric[at], |i, j| qap.given(at, i, j).real());
        Self {
            original: qap.clone(),
            tables: [0, 1].map(table),
        }
    }

    /// Whether a label, counted from 0, is that of a location alone.
    fn is_dummy(&self, item: usize) -> bool {
        (self.original.facilities()..self.original.size()).contains(&item)
    }

    pub fn set(&mut self, matrix: usize, from: usize, to: usize, value: f64) -> Result<(), Error> {
        if matrix == 0 && (self.is_dummy(from) || self.is_dummy(to)) {
            let (item, size) = (from.max(to) as u32, self.original.facilities());
            return Err(Error::OutOfRange { item, size });
        }
        self.tables[matrix].set(from, to, value);
        Ok(())
    }

    /// Numbers that `given` lacks are those of the borders themselves.
    pub fn grow(&mut self, borders: [&Border; 2], given: &[f64]) -> Result<(), Error> {
        if self.original.facilities() < self.original.size() {
            return Err(Error::Unsuited(
                "a QAP with fewer facilities than locations cannot gain any; list them in its \
                 matrices, remove them at iteration 0 and restore them later",
            ));
        }
        let mut given = given.iter().copied();
        let mut real = |entries: &Vec<i64>| -> Result<Vec<f64>, Error> {
            let entry = |&entry: &i64| {
                check_costs(entry.unsigned_abs(), 1).map(|()| given.next().unwrap_or(entry as f64))
            };
            entries.iter().map(entry).collect()
        };
        for (table, Border { row, column }) in self.tables.iter_mut().zip(borders) {
            let (row, column) = (real(row)?, column.as_ref().map(&mut real).transpose()?);
            table.grow(&row, column.as_deref())?;
        }
        Ok(())
    }

    /// The problem over the items with these labels.
    pub fn problem(&self, labels: &[Label]) -> Result<Qap, Error> {
        let original = &self.original;
        let real = &labels[..labels.partition_point(|&label| !self.is_dummy(label as usize - 1))];
        let (a, b) = (self.tables[0].select(real), self.tables[1].select(labels));
        let mut fixed = Vec::new();
        for (facility, location) in original.fixed().iter().map(|&(at, to)| (at + 1, to + 1)) {
            match (index_of(labels, facility), index_of(labels, location)) {
                (Some(facility), Some(location)) => fixed.push((facility, location)),
                (Some(_), None) => return Err(Error::FixedLocationRemoved { facility, location }),
                (None, _) => {}
            }
        }
        Qap::from_real_matrices(original.name(), real.len(), labels.len(), a, b)?
            .with_names(
                original.facility_names().map(|names| names_of(names, real)),
                original
                    .location_names()
                    .map(|names| names_of(names, labels)),
            )?
            .with_fixed(&fixed)
    }
}
