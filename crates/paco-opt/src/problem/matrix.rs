//! A square matrix of distances, in half the memory when its entries allow.

use super::{Error, MAX_MATRIX_SIZE, check_size};

#[derive(Debug, PartialEq)]
pub(super) struct Matrix {
    size: usize,
    entries: Entries,
}

#[derive(Debug, PartialEq)]
enum Entries {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

impl Matrix {
    pub fn new(size: usize, entries: Vec<i64>) -> Self {
        let entries = if entries.iter().all(|&entry| i32::try_from(entry).is_ok()) {
            Entries::Narrow(entries.iter().map(|&entry| entry as i32).collect())
        } else {
            Entries::Wide(entries)
        };
        Self { size, entries }
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> i64 {
        match &self.entries {
            Entries::Narrow(entries) => entries[row * self.size + column].into(),
            Entries::Wide(entries) => entries[row * self.size + column],
        }
    }
}

pub(super) fn check_square<T>(size: usize, entries: &[T]) -> Result<(), Error> {
    check_size(size, MAX_MATRIX_SIZE)?;
    match entries.len() {
        found if found == size * size => Ok(()),
        found => Err(Error::MatrixLength { size, found }),
    }
}

pub(super) fn is_symmetric(size: usize, entries: &[impl PartialEq]) -> bool {
    // A few rows at a time, so that each line of the cache serves all their columns.
    (0..size).step_by(8).all(|first| {
        let rows = first..size.min(first + 8);
        let agrees = |i: usize, j: usize| i <= j || entries[i * size + j] == entries[j * size + i];
        (0..rows.end).all(|j| rows.clone().all(|i| agrees(i, j)))
    })
}

pub(super) fn largest_magnitude(entries: &[i64]) -> u64 {
    let magnitudes = entries.iter().map(|entry| entry.unsigned_abs());
    magnitudes.max().unwrap_or(0)
}
