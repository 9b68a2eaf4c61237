//! Writing rows: numbers with spaces between them, and CSV.

/// Writes numbers on one line, with spaces between them.
pub(super) fn write_row(
    out: &mut std::fmt::Formatter,
    row: impl Iterator<Item = impl std::fmt::Display>,
) -> std::fmt::Result {
    for (column, number) in row.enumerate() {
        write!(out, "{}{number}", if column == 0 { "" } else { " " })?;
    }
    writeln!(out)
}

/// Rows of equal length as CSV.
///
/// # Panics
/// If the rows differ in length.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("memory takes any row");
    }
    let bytes = writer.into_inner().expect("memory takes any row");
    String::from_utf8(bytes).expect("every cell was text")
}

/// A user's text as a cell that no spreadsheet takes for a formula.
pub fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
