//! Lists of best known costs.

use std::path::Path;

use super::Table;
use crate::format::Error;
use crate::format::source::Source;

const NAME: &[&str] = &["name", "instance", "problem"];
const COST: &[&str] = &[
    "optimum",
    "best_known",
    "best known",
    "best",
    "cost",
    "length",
];

/// Reads lines of a name and a cost, as `berlin52,7542` or TSPLIB's `berlin52 : 7542`. Lines with
/// no number before the first such one are headings, which may pick both out of more columns.
pub fn read_best_known(path: impl AsRef<Path>) -> Result<Vec<(String, f64)>, Error> {
    let source = Source::read(path.as_ref())?;
    let has_colons = super::delimiter(&source.text).is_none();
    let source = match has_colons {
        true => source.with_text(source.text.replace(':', " ")),
        false => source,
    };
    let table = Table::new(&source)?;
    table.check_no_total(Vec::new())?;
    let rows = 0..table.height();
    let is_header = |&row: &usize| {
        table
            .headed(row, NAME)
            .and(table.headed(row, COST))
            .is_some()
    };
    // Below headings every row is an entry, even one whose cost is no number.
    let below = rows.clone().find(is_header).map(|header| header + 1);
    let numbered = rows.clone().find(|&row| table.has_number(row));
    let first = numbered.map(|row| below.map_or(row, |below| below.min(row)));
    let first = first.ok_or_else(|| source.error("no line has a name and a cost"))?;
    let headed = |headings| table.headed(first.checked_sub(1)?, headings);
    let columns = headed(NAME).zip(headed(COST));
    let entry = |row| {
        table.check_length(row, if columns.is_some() { first - 1 } else { row })?;
        let is_plain = (2..table.length(row)).all(|column| !table.is_number(row, column));
        let cause = "expected a name and one cost; or head those two columns name and optimum";
        let columns = columns.or(is_plain.then_some((0, 1)));
        let (name, cost) = columns.ok_or_else(|| table.error(row, cause))?;
        if table.cell(row, name).is_empty() {
            return Err(table.bad_cell(row, name, "a name"));
        }
        Ok((
            table.cell(row, name).trim_end_matches([' ', ':']).into(),
            table.finite(row, cost)?,
        ))
    };
    (first..table.height()).map(entry).collect()
}
