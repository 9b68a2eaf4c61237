//! A table's cells, as text and as numbers.

use std::ops::Range;

use super::number::Notation;
use super::split::{self, BLANKS};
use super::{Role, TableOptions, headings};
use crate::format::Error;
use crate::format::source::{Source, quoted};

/// How spreadsheets, R, pandas and databases write that a cell has no value.
const MISSING: [&str; 11] = [
    "", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "null", "none",
];

/// The cells of a file, without its blank lines, remarks, row of totals and empty last columns.
pub(super) struct Table<'a> {
    pub source: &'a Source,
    pub width: usize,
    /// Whether blanks separate the cells, so that an empty one cannot be seen.
    pub is_spaced: bool,
    /// Every cell's text, end to end. A string for each would take ten times the file's size.
    text: String,
    /// Where each cell begins, and the last one ends.
    bounds: Vec<u32>,
    rows: Vec<Row>,
    /// The remark just above the first row, where NumPy writes the headings.
    remark: Option<(usize, Vec<String>)>,
    /// The places of the rows that were dropped.
    dropped: Vec<u32>,
    notation: Notation,
}

#[derive(Clone, Copy)]
struct Row {
    first_cell: u32,
    cells: u32,
    /// Its place in the file's text, unless it was made from JSON.
    offset: Option<u32>,
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Error> {
        Self::split(source, split::dialect(&source.text))
    }

    /// A table whose cells any blanks separate, tabs among them.
    pub fn spaced(source: &'a Source) -> Result<Self, Error> {
        Self::split(source, (0, BLANKS))
    }

    /// A table whose cells only commas separate, if it has more than one column.
    pub fn with_commas(source: &'a Source) -> Result<Self, Error> {
        Self::split(source, (0, b','))
    }

    /// A table of cells that another format held.
    pub fn of_rows(
        source: &'a Source,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<Self, Error> {
        let mut table = Self::empty(source, b',');
        for row in rows {
            let row = table.store(None, row.iter().map(String::as_str));
            table.rows.push(row);
        }
        table.finished()
    }

    fn empty(source: &'a Source, delimiter: u8) -> Self {
        Self {
            source,
            width: 0,
            is_spaced: delimiter == BLANKS,
            text: String::new(),
            bounds: vec![0],
            rows: Vec::new(),
            remark: None,
            dropped: Vec::new(),
            notation: Notation::beside(delimiter),
        }
    }

    fn split(source: &'a Source, dialect: (usize, u8)) -> Result<Self, Error> {
        let mut table = Self::empty(source, dialect.1);
        split::rows(source, dialect, |offset, cells| table.push(offset, cells))?;
        table.finished()
    }

    fn finished(mut self) -> Result<Self, Error> {
        if self.rows.is_empty() {
            return Err(self.source.error("the file is empty"));
        }
        match self.total().filter(|&row| self.holds_sums(row)) {
            Some(row) => self.drop_rows(row..row + 1),
            None => self.drop_rows(0..0),
        }
        Ok(self)
    }

    fn store<'c>(&mut self, offset: Option<usize>, cells: impl Iterator<Item = &'c str>) -> Row {
        let first = self.bounds.len() - 1;
        for cell in cells {
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
        }
        Row {
            first_cell: first as u32,
            cells: (self.bounds.len() - 1 - first) as u32,
            offset: offset.map(|offset| offset as u32),
        }
    }

    fn push<'c>(&mut self, offset: usize, cells: impl Iterator<Item = &'c str>) {
        let (row, length) = (self.height(), self.text.len());
        let stored = self.store(Some(offset), cells);
        self.rows.push(stored);
        // `#7` and `#N/A` are cells if numbers follow them, and `#` alone heads running numbers.
        let is_remark = match self.cell(row, 0).strip_prefix('#') {
            None => false,
            Some("") => self.filled(row) == 1,
            Some(rest) => rest.starts_with(' ') || !self.has_number(row),
        };
        if is_remark && row == 0 {
            let cells = self.row(0).skip(self.is_spaced.into());
            let cells = cells.map(|cell| cell.trim_start_matches(['#', ' ']).into());
            self.remark = Some((offset, cells.collect()));
        }
        // Among the rows, a remark with numbers may be a city whose name begins with the mark.
        if is_remark && row > 0 && self.has_number(row) {
            self.dropped.push(offset as u32);
        }
        if is_remark || self.text.len() == length {
            self.rows.pop();
            self.bounds.truncate(stored.first_cell as usize + 1);
            self.text.truncate(length);
        }
    }

    /// Makes the remark above the first row a row, if it has a cell for each column and
    /// `are_headings` knows them.
    pub fn restore_headings(&mut self, are_headings: impl Fn(&[String]) -> bool) {
        let fits = |cells: &[String]| cells.len() == self.width && are_headings(cells);
        let remark = self.remark.clone().filter(|(_, cells)| fits(cells));
        if let Some((offset, cells)) = remark.filter(|_| self.has_number(0)) {
            let row = self.store(Some(offset), cells.iter().map(String::as_str));
            self.rows.insert(0, row);
        }
    }

    /// Puts an empty cell before those of the first row.
    pub fn add_corner(&mut self) {
        let cells: Vec<_> = [""]
            .into_iter()
            .chain(self.row(0))
            .map(String::from)
            .collect();
        let offset = self.rows[0].offset.map(|offset| offset as usize);
        self.rows[0] = self.store(offset, cells.iter().map(String::as_str));
    }

    /// The row of numbers whose only text calls it a total.
    fn total(&self) -> Option<usize> {
        (0..self.height()).rfind(|&row| {
            let mut texts = (0..self.length(row)).filter(|&column| self.is_text(row, column));
            self.row(row).any(headings::is_total) && texts.nth(1).is_none() && self.has_number(row)
        })
    }

    fn holds_sums(&self, row: usize) -> bool {
        let is_sum = |column: usize| {
            let others = (0..self.height()).filter(|&other| other != row);
            let sum: f64 = others.filter_map(|other| self.number(other, column)).sum();
            let total = self.number(row, column)?;
            // It may be shown with fewer digits.
            Some((sum - total).abs() <= 1e-3 * total.abs())
        };
        self.height() > 2 && (0..self.length(row)).filter_map(is_sum).all(|is| is)
    }

    /// Refuses a row that is called a total but is none, as it may be data or a stale total.
    pub fn check_no_total(&self, choices: Vec<TableOptions>) -> Result<(), Error> {
        let cause = "the row is called a total, but does not hold the sums of the others; \
                     remove it, or rename it if it is data";
        (self.total()).map_or(Ok(()), |row| Err(self.unclear(row, cause, choices)))
    }

    /// Forgets rows that are not data.
    pub fn drop_rows(&mut self, rows: Range<usize>) {
        (self.dropped).extend(self.rows.drain(rows).filter_map(|row| row.offset));
        self.width = (0..self.height())
            .map(|row| self.filled(row))
            .max()
            .unwrap_or(0);
    }

    /// The lines of the rows that were dropped.
    pub fn dropped_lines(&self) -> Vec<usize> {
        let line = |&offset: &u32| 1 + self.source.line_ends(0..offset as usize);
        let mut lines: Vec<_> = self.dropped.iter().map(line).collect();
        lines.sort_unstable();
        lines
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
        let is = |cell: &str, heading: &str| bare(cell).eq_ignore_ascii_case(heading);
        (headings.iter()).find_map(|heading| self.row(row).position(|cell| is(cell, heading)))
    }

    /// The columns that a user chose, by their headings or else by their numbers from 1.
    pub fn chosen(&self, header: Option<usize>, names: &[String]) -> Result<Vec<usize>, Error> {
        let headings = Vec::from_iter(header.into_iter().flat_map(|row| self.row(row)));
        let mut columns = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            let named = |is: &dyn Fn(&str) -> bool| {
                let found = Vec::from_iter((0..headings.len()).filter(|&at| is(headings[at])));
                (!found.is_empty()).then_some(found)
            };
            let lower = name.to_lowercase();
            let numbered = name.parse().ok().filter(|at| (1..=self.width).contains(at));
            let found = named(&|heading| heading == name)
                .or_else(|| named(&|heading| bare(heading).to_lowercase() == lower))
                .or(numbered.map(|number: usize| vec![number - 1]));
            let cause = match found.as_deref() {
                Some([column]) if !columns.contains(column) => {
                    columns.push(*column);
                    continue;
                }
                Some([_]) => format!("column {} is chosen twice", quoted(name)),
                Some(_) => format!("several columns are called {}; give a number", quoted(name)),
                None => {
                    let known = (0..self.width.min(12)).map(|at| quoted(&self.label(header, at)));
                    let known = Vec::from_iter(known).join(", ");
                    format!("there is no column {}; the table has {known}", quoted(name))
                }
            };
            return Err(self.error(header.unwrap_or(0), cause));
        }
        Ok(columns)
    }

    /// A column's heading, or its number from 1 if it has none of its own.
    pub fn label(&self, header: Option<usize>, column: usize) -> String {
        let is_own = |&row: &usize| {
            let heading = self.cell(row, column);
            !heading.is_empty() && self.row(row).filter(|&other| other == heading).count() == 1
        };
        match header.filter(is_own) {
            Some(row) => self.cell(row, column).into(),
            None => (column + 1).to_string(),
        }
    }

    /// The first number, 0 or 1, if the first row only counts the columns from `start` on.
    pub fn serial_headings(&self, start: usize) -> Option<usize> {
        let first = headings::serial(self.cell(0, start)).filter(|&first| first < 2)?;
        let follows = |at: usize| headings::serial(self.cell(0, at)) == Some(first + at - start);
        (self.width > start + 1 && (start..self.width).all(follows)).then_some(first)
    }

    /// Whether the first row numbers the columns from 0 after an empty corner, as pandas does.
    pub fn has_pandas_headings(&self) -> bool {
        self.cell(0, 0).is_empty() && self.serial_headings(1) == Some(0)
    }

    /// Whether the first row may be pandas' headings without the corner: it is written `0,1`, and
    /// every number below it has decimals.
    pub fn may_have_pandas_headings(&self) -> bool {
        let has_decimals = |row| self.row(row).all(|cell| cell.contains(['.', 'e']));
        self.cell(0, 0) == "0"
            && self.serial_headings(0).is_some()
            && self.height() > 3
            && (1..self.height()).all(has_decimals)
    }

    /// If the first column numbers these rows from 0 or 1, in any order, each row's rank.
    pub fn running_numbers(&self, rows: Range<usize>) -> Option<Vec<usize>> {
        let whole = |row| {
            self.number(row, 0)
                .filter(|at| at.fract() == 0.0 && *at >= 0.0)
        };
        let numbers: Vec<_> = rows.map(whole).collect::<Option<_>>()?;
        let first = usize::from(!numbers.contains(&0.0));
        let mut is_seen = vec![false; numbers.len()];
        let rank = |number: f64| {
            let rank = number as usize - first;
            (!std::mem::replace(is_seen.get_mut(rank)?, true)).then_some(rank)
        };
        numbers.into_iter().map(rank).collect()
    }

    /// Perhaps not a finite one: NaN if it can be read in two ways.
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        let all = || (0..self.height()).flat_map(|row| self.row(row));
        self.notation.read(self.cell(row, column), all)
    }

    /// Whether a cell holds a number in digits. `Nan` and `Infinity` may be names.
    pub fn is_number(&self, row: usize, column: usize) -> bool {
        let cell = self.cell(row, column);
        cell.contains(|letter: char| letter.is_ascii_digit()) && Notation::admits(cell)
    }

    /// Whether a row has a number in digits, or nothing but the likes of `inf` and `nan`.
    pub fn has_number(&self, row: usize) -> bool {
        (0..self.length(row)).any(|column| self.is_number(row, column))
            || self.length(row) > 0 && self.row(row).all(Notation::admits)
    }

    pub fn is_missing(&self, row: usize, column: usize) -> bool {
        let cell = self.cell(row, column);
        !cell.as_bytes().first().is_some_and(u8::is_ascii_digit)
            && MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
    }

    /// Whether a cell holds words. `(1` and `5 2` are numbers gone wrong.
    pub fn is_text(&self, row: usize, column: usize) -> bool {
        let cell = self.cell(row, column);
        cell.contains(char::is_alphabetic)
            && !self.is_missing(row, column)
            && !Notation::admits(cell)
    }

    /// A cost or a flow. An edge's is infinite if the edge is forbidden, and `None` if it is missing.
    pub fn entry(&self, row: usize, column: usize, role: Role) -> Result<Option<f64>, Error> {
        match self.number(row, column) {
            _ if role == Role::Flows && self.is_missing(row, column) => Ok(Some(0.0)),
            _ if role != Role::Edges => self.finite(row, column).map(Some),
            Some(cost) if cost > f64::NEG_INFINITY => Ok(Some(cost)),
            _ if self.is_missing(row, column) => Ok(None),
            _ if self.cell(row, column) == "∞" => Ok(Some(f64::INFINITY)),
            _ => Err(self.bad_cell(row, column, "a cost, or inf to forbid the edge")),
        }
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

    /// Fails if a row's cells may have slipped from under the headings in the first row.
    pub fn check_aligned(&self, row: usize) -> Result<(), Error> {
        if self.is_spaced && self.length(row) < self.length(0) {
            return Err(self.error(row, "the row has fewer cells than the first"));
        }
        self.check_length(row, 0)
    }

    /// Where a row begins in the file's text.
    pub fn offset(&self, row: usize) -> usize {
        self.rows[row].offset.unwrap_or(0) as usize
    }

    pub fn error(&self, row: usize, cause: impl ToString) -> Error {
        match self.rows[row].offset {
            Some(offset) => self.source.error_at_offset(offset as usize, cause),
            None => (self.source).error(format!("row {}: {}", row + 1, cause.to_string())),
        }
    }

    /// An error for what would be a guess, with the options that would each settle it.
    pub fn unclear(&self, row: usize, cause: impl ToString, choices: Vec<TableOptions>) -> Error {
        self.error(row, cause).settled_by(choices)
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

/// A heading without its unit in brackets.
fn bare(heading: &str) -> &str {
    heading.split(['(', '[']).next().unwrap_or(heading).trim()
}
