//! The account of how a table was read.

use super::cells::Table;
use super::headings;
use super::options::{Layout, Reading};

impl Reading {
    /// The account of a table whose rows below any `header` were all read.
    pub(super) fn of(
        table: &Table,
        header: Option<usize>,
        layout: Layout,
        columns: &[usize],
    ) -> Self {
        Self {
            layout,
            rows: table.height() - usize::from(header.is_some()),
            columns: Vec::from_iter(columns.iter().map(|&at| table.label(header, at))),
            metric: match layout {
                Layout::Points => "euclidean",
                Layout::Places => "great-circle",
                Layout::Matrix | Layout::Pairs => "explicit",
            },
            unit: match layout {
                Layout::Places => Some("km".into()),
                _ => (header.zip(columns.last()))
                    .and_then(|(row, &column)| headings::unit(table.cell(row, column))),
            },
            mirrored: false,
            missing: 0,
            skipped_lines: table.dropped_lines(),
        }
    }
}
