//! A matrix over every label of a changing problem.

use super::Label;
use crate::problem::{Error, MAX_MATRIX_SIZE, check_size};

/// A matrix that can grow. If it starts symmetric it stays so, and one engine serves throughout.
#[derive(Clone, Debug)]
pub(super) struct Table<T> {
    rows: Vec<Vec<T>>,
    symmetric: bool,
}

impl<T: Copy + PartialEq> Table<T> {
    pub fn new(size: usize, symmetric: bool, entry: impl Fn(usize, usize) -> T) -> Self {
        let rows = (0..size)
            .map(|i| (0..size).map(|j| entry(i, j)).collect())
            .collect();
        Self { rows, symmetric }
    }

    pub fn set(&mut self, from: usize, to: usize, value: T) {
        self.rows[from][to] = value;
        if self.symmetric {
            self.rows[to][from] = value;
        }
    }

    pub fn grow(&mut self, row: &[T], column: Option<&[T]>) -> Result<(), Error> {
        let column = column.unwrap_or(row);
        let needed = self.rows.len() + 1;
        check_size(needed, MAX_MATRIX_SIZE)?;
        if let Some(found) = [row.len(), column.len()]
            .into_iter()
            .find(|&found| found != needed)
        {
            return Err(Error::BorderLength { found, needed });
        }
        if row.last() != column.last() {
            return Err(Error::Unsuited(
                "the new row and column must end in the same diagonal entry",
            ));
        }
        if self.symmetric && row != column {
            return Err(Error::Unsuited(
                "the matrix is symmetric, so the new column must equal the row",
            ));
        }
        self.rows
            .iter_mut()
            .zip(column)
            .for_each(|(old, &entry)| old.push(entry));
        self.rows.push(row.into());
        Ok(())
    }

    pub fn select(&self, labels: &[Label]) -> Vec<T> {
        let rows = labels.iter().map(|&label| &self.rows[label as usize - 1]);
        rows.flat_map(|row| labels.iter().map(|&label| row[label as usize - 1]))
            .collect()
    }
}
