//! Splitting a file into rows and cells, whatever its delimiter.

use csv::{ReaderBuilder, StringRecord};

use super::number::Notation;
use crate::format::Error;
use crate::format::source::{Source, is_number, lines, quoted};
use crate::problem::{MAX_CITIES, MAX_MATRIX_SIZE};

/// A table shows its delimiter and its headings within this many rows.
pub(super) const FIRST_ROWS: usize = 12;
const MAX_COLUMNS: usize = 20_000;
/// The delimiter that stands for any run of white space.
const BLANKS: u8 = b' ';

/// The cells of a file, without its blank lines, remarks, row of totals and empty last columns.
pub(super) struct Table<'a> {
    pub source: &'a Source,
    pub width: usize,
    /// Every cell's text, end to end. A string for each would take ten times the file's size.
    text: String,
    /// Where each cell begins, and the last one ends.
    bounds: Vec<u32>,
    rows: Vec<Row>,
    notation: Notation,
}

#[derive(Clone, Copy)]
struct Row {
    first_cell: u32,
    cells: u32,
    /// Its place in the file's text.
    offset: u32,
}

/// Of tab, semicolon and comma, the first that most of the first rows have outside quotes.
pub(super) fn delimiter(text: &str) -> Option<u8> {
    let rows = text.split(['\n', '\r']).map(str::trim_start);
    let rows = rows.filter(|row| !row.is_empty() && !row.starts_with('#'));
    let rows: Vec<_> = rows.take(FIRST_ROWS).collect();
    let has = |row: &str, mark: u8| {
        let mut unquoted = row.split('"').step_by(2);
        unquoted.any(|bare| bare.contains(char::from(mark)))
    };
    let is_usual = |&mark: &u8| 2 * rows.iter().filter(|row| has(row, mark)).count() > rows.len();
    b"\t;,".iter().copied().find(is_usual)
}

/// Refuses a table that is beyond a limit, in much less time than reading it would take.
fn check_extent(source: &Source, delimiter: u8) -> Result<(), Error> {
    let (mut rows, mut is_wide) = (0, None);
    for line in source
        .text
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
    {
        rows += 1;
        let cells = line.split(char::from(delimiter));
        let cells = cells.filter(|cell| delimiter != BLANKS || !cell.is_empty());
        if line.len() > MAX_MATRIX_SIZE && is_wide.is_none() {
            let name = usize::from(!cells.clone().next().is_some_and(is_number));
            let mut costs = cells.clone().skip(name).filter(|cell| !cell.is_empty());
            is_wide = Some(costs.nth(MAX_MATRIX_SIZE).is_some());
        }
        let marks = || line.bytes().filter(|&byte| byte == delimiter).count();
        let limit = if rows > MAX_CITIES + FIRST_ROWS {
            format!("{MAX_CITIES} rows")
        } else if rows > MAX_MATRIX_SIZE && is_wide == Some(true) {
            format!("{MAX_MATRIX_SIZE} rows and columns at once")
        } else if line.len() >= MAX_COLUMNS && marks() >= MAX_COLUMNS && { cells }
            .nth(MAX_COLUMNS)
            .is_some()
        {
            format!("{MAX_COLUMNS} columns")
        } else {
            continue;
        };
        return Err(source.error_at(line, format!("the table is above the limit of {limit}")));
    }
    Ok(())
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Error> {
        let text = &source.text;
        let has_commas = || {
            lines(text)
                .take(FIRST_ROWS)
                .any(|line| line.contains([',', '"']))
        };
        // Excel may name the delimiter on a line of its own.
        let (start, delimiter) = match text.as_bytes() {
            &[b's', b'e', b'p', b'=', mark, b'\r' | b'\n', ..] => (6, mark),
            _ => (
                0,
                delimiter(text).unwrap_or_else(|| if has_commas() { b',' } else { BLANKS }),
            ),
        };
        check_extent(source, delimiter)?;
        let mut table = Self {
            source,
            width: 0,
            text: String::new(),
            bounds: vec![0],
            rows: Vec::new(),
            notation: Notation::beside(delimiter),
        };
        if delimiter == BLANKS {
            lines(&text[start..])
                .for_each(|line| table.push(source.offset(line), line.split_whitespace()));
        } else {
            let mut builder = ReaderBuilder::new();
            builder
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter);
            let mut reader = builder.from_reader(&text.as_bytes()[start..]);
            let mut record = StringRecord::new();
            while (reader.read_record(&mut record)).map_err(|cause| source.error(cause))? {
                let offset = record.position().map_or(0, |at| at.byte() as usize);
                table.push(start + offset, record.iter().map(str::trim));
            }
        }
        if table.rows.is_empty() {
            return Err(source.error("the file is empty"));
        }
        if table.ends_with_totals() {
            table.rows.pop();
        }
        table.drop_rows(0);
        Ok(table)
    }

    fn push<'c>(&mut self, offset: usize, cells: impl Iterator<Item = &'c str>) {
        let (first, length) = (self.bounds.len() - 1, self.text.len());
        for cell in cells {
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
        }
        let row = self.rows.len();
        self.rows.push(Row {
            first_cell: first as u32,
            cells: (self.bounds.len() - 1 - first) as u32,
            offset: offset as u32,
        });
        // A name such as `#7` or an error such as `#N/A` is no remark, as numbers follow it.
        let is_remark = self
            .cell(row, 0)
            .strip_prefix('#')
            .is_some_and(|rest| rest.starts_with(' ') || !self.row(row).any(Notation::admits));
        if is_remark || self.text.len() == length {
            self.rows.pop();
            self.bounds.truncate(first + 1);
            self.text.truncate(length);
        }
    }

    /// Whether the last row is called a total, and its numbers are the sums of their columns.
    fn ends_with_totals(&self) -> bool {
        let last = self.height() - 1;
        let is_label = |cell: &str| {
            let cell = cell.to_lowercase();
            ["total", "grand total", "sum"]
                .iter()
                .any(|label| cell.starts_with(label))
        };
        let is_sum = |column: usize| {
            let above = (0..last).filter_map(|row| self.number(row, column));
            let total = self.number(last, column)?;
            // It may be shown with fewer digits.
            Some((above.sum::<f64>() - total).abs() <= 1e-3 * total.abs())
        };
        self.row(last).any(is_label) && {
            let sums: Vec<_> = (0..self.length(last)).filter_map(is_sum).collect();
            !sums.is_empty() && !sums.contains(&false)
        }
    }

    /// Forgets this many rows at the top.
    pub fn drop_rows(&mut self, count: usize) {
        self.rows.drain(..count);
        self.width = (0..self.height())
            .map(|row| self.filled(row))
            .max()
            .unwrap_or(0);
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The cells of a row, as they are written.
    pub fn length(&self, row: usize) -> usize {
        self.rows[row].cells as usize
    }

    /// The same, up to the last that is not empty.
    pub fn filled(&self, row: usize) -> usize {
        let last = (0..self.length(row)).rfind(|&column| !self.cell(row, column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.length(row)).map(move |column| self.cell(row, column))
    }

    /// Empty beyond a row's end.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.length(row) {
            return "";
        }
        let index = self.rows[row].first_cell as usize + column;
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// The column with the first of these headings that a row has, whatever its case and any unit
    /// in brackets.
    pub fn headed(&self, row: usize, headings: &[&str]) -> Option<usize> {
        let is = |cell: &str, heading: &str| {
            let bare = cell.split(['(', '[']).next().unwrap_or(cell);
            bare.trim().eq_ignore_ascii_case(heading)
        };
        (headings.iter()).find_map(|heading| self.row(row).position(|cell| is(cell, heading)))
    }

    /// The only column with one of these words in its heading, as in `stop_lat`, and no other word
    /// that `may_join` refuses.
    pub fn mentioning(
        &self,
        row: usize,
        words: &[&str],
        may_join: fn(&str) -> bool,
    ) -> Option<usize> {
        let mentions = |&column: &usize| {
            let cell = self.cell(row, column).to_lowercase();
            let own = cell.split(|letter: char| !letter.is_alphanumeric());
            let own = own.filter(|word| !word.is_empty());
            let (found, others): (Vec<_>, Vec<_>) = own.partition(|word| words.contains(word));
            !found.is_empty() && others.into_iter().all(may_join)
        };
        let mut columns = (0..self.length(row)).filter(mentions);
        columns.next().filter(|_| columns.next().is_none())
    }

    /// Whether the first row numbers the columns from 0, after an empty corner, as pandas does.
    /// With no corner, whole numbers above nothing but decimals are ambiguous.
    pub fn numbers_its_columns(&self) -> Result<bool, Error> {
        let corner = usize::from(self.cell(0, 0).is_empty());
        let is_number = |column: usize| self.cell(0, column) == (column - corner).to_string();
        if self.width < corner + 2 || !(corner..self.width).all(is_number) {
            return Ok(false);
        }
        let has_decimals = |row| self.row(row).all(|cell| cell.contains(['.', 'e']));
        if corner == 0 && self.height() > 3 && (1..self.height()).all(has_decimals) {
            let cause = "the first row may be a point or the columns' numbers; write 0.0, or put headings in its place";
            return Err(self.error(0, cause));
        }
        Ok(corner == 1)
    }

    /// Whether the first column holds a running number, from 0 or 1, from this row on.
    pub fn counts_from(&self, top: usize) -> bool {
        [0, 1].into_iter().any(|start| {
            let mut numbered = (top..self.height()).zip(start..);
            numbered.all(|(row, number)| self.number(row, 0) == Some(f64::from(number)))
        })
    }

    /// Whether the headings of a column and of the row of that number are alike, as in a matrix.
    pub fn mirrors(&self, index: usize) -> bool {
        index < self.height()
            && self.cell(0, index).to_lowercase() == self.cell(index, 0).to_lowercase()
    }

    /// Perhaps not a finite one: NaN if it can be read in two ways.
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        let all = || (0..self.height()).flat_map(|row| self.row(row));
        self.notation.read(self.cell(row, column), all)
    }

    pub fn is_number(&self, row: usize, column: usize) -> bool {
        Notation::admits(self.cell(row, column))
    }

    pub fn has_number(&self, row: usize) -> bool {
        self.row(row).any(Notation::admits)
    }

    pub fn finite(&self, row: usize, column: usize) -> Result<f64, Error> {
        let number = self.number(row, column).filter(|number| number.is_finite());
        number.ok_or_else(|| self.bad_cell(row, column, "a finite number"))
    }

    /// Fails if a row is longer than the first. Decimal commas, or a comma in a name that is not
    /// quoted, would shift its columns.
    pub fn check_length(&self, row: usize, first: usize) -> Result<(), Error> {
        if self.filled(row) <= self.length(first) {
            return Ok(());
        }
        let cause = "the row has more cells than the first; quote any name with a comma, and write 1.5, not 1,5";
        Err(self.error(row, cause))
    }

    /// Where a row begins in the file's text.
    pub fn offset(&self, row: usize) -> usize {
        // A record begins where the last one ended, before any blank lines.
        let rest = &self.source.text.as_bytes()[self.rows[row].offset as usize..];
        let blanks = rest.iter().take_while(|byte| b"\r\n".contains(byte));
        self.rows[row].offset as usize + blanks.count()
    }

    pub fn error(&self, row: usize, cause: impl ToString) -> Error {
        self.source.error_at_offset(self.offset(row), cause)
    }

    /// An error for a cell that does not hold `wanted`.
    pub fn bad_cell(&self, row: usize, column: usize, wanted: &str) -> Error {
        let cell = self.cell(row, column);
        let fault = match (cell, Notation::readings(cell)) {
            ("", _) => format!("is empty, but needs {wanted}"),
            (_, [Some(one), Some(other)]) if one != other => format!(
                "holds {}, which may mean {one} or {other}; leave out a mark between thousands, \
                 or add a 0 after the decimals",
                quoted(cell)
            ),
            _ => format!("holds {}, but needs {wanted}", quoted(cell)),
        };
        self.error(row, format!("column {} {fault}", column + 1))
    }
}
