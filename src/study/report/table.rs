//! A table, and its forms as CSV, LaTeX and HTML. In each, a user's text stays text.

use paco_opt::format::{csv_text, guarded};
use paco_opt::run::Cost;

/// The page shows no more rows of a table; its files have them all.
const MOST_SHOWN: usize = 2000;
/// The heading of a column of runs that found nothing feasible.
pub(super) const INFEASIBLE: &str = "infeasible";

#[derive(Clone)]
pub(super) enum Cell {
    Empty,
    Text(String),
    Number(f64),
    /// A number that is the best of its kind.
    Best(f64),
}

pub(super) struct Table {
    /// Of its files.
    pub name: String,
    pub title: String,
    pub note: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

impl Table {
    pub fn new(name: &str, title: &str, note: &str, header: &[&str]) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            note: note.into(),
            header: header.iter().map(|&name| name.into()).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a column of counts, one for each row, unless all are 0.
    pub fn add_counts(&mut self, heading: &str, counts: &[usize]) {
        if counts.iter().any(|&count| count > 0) {
            self.header.push(heading.into());
            for (row, &count) in self.rows.iter_mut().zip(counts) {
                row.push(Cell::Number(count as f64));
            }
        }
    }

    /// Numbers keep every digit.
    pub fn csv(&self) -> String {
        let cell = |cell: &Cell| match cell {
            Cell::Empty => String::new(),
            Cell::Text(text) => guarded(text),
            &Cell::Number(number) | &Cell::Best(number) => Cost::Real(number).to_string(),
        };
        let header = self.header.iter().map(|name| guarded(name)).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        csv_text(std::iter::once(header).chain(rows))
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let number = |number: f64| match short(number) {
            text if number.is_infinite() => text.replace('∞', "\\infty"),
            text if text.contains('e') => text.replace('e', "\\times10^{") + "}",
            text => text,
        };
        let cell = |cell: &Cell| match cell {
            Cell::Empty => String::new(),
            Cell::Text(text) => latex(text),
            &Cell::Number(value) => format!("${}$", number(value)),
            &Cell::Best(value) => format!("$\\mathbf{{{}}}$", number(value)),
        };
        let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let side = |column| if self.is_text(column) { 'l' } else { 'r' };
        let rows = (self.rows.iter()).map(|row| line(row.iter().map(cell).collect()));
        format!(
            "% {}\n\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            self.title,
            String::from_iter((0..self.header.len()).map(side)),
            line(self.header.iter().map(|name| latex(name)).collect()),
            String::from_iter(rows),
        )
    }

    pub fn html(&self) -> String {
        let heading = |(column, name): (usize, &String)| match self.is_text(column) {
            true => format!("<th class=text>{}</th>", html(name)),
            false => format!("<th>{}</th>", html(name)),
        };
        let cell = |cell: &Cell| match cell {
            Cell::Empty => "<td></td>".into(),
            Cell::Text(text) => format!("<td class=text>{}</td>", html(text)),
            &Cell::Number(number) => format!("<td>{}</td>", short(number)),
            &Cell::Best(number) => format!("<td><strong>{}</strong></td>", short(number)),
        };
        let row =
            |row: &Vec<Cell>| format!("<tr>{}</tr>\n", String::from_iter(row.iter().map(cell)));
        let rest = match self.rows.len().saturating_sub(MOST_SHOWN) {
            0 => String::new(),
            count => format!("<p>The table's files have {count} more rows.</p>\n"),
        };
        format!(
            "<div class=table><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n{rest}",
            String::from_iter(self.header.iter().enumerate().map(heading)),
            String::from_iter(self.rows.iter().take(MOST_SHOWN).map(row)),
        )
    }

    fn is_text(&self, column: usize) -> bool {
        (self.rows.iter()).any(|row| matches!(row[column], Cell::Text(_)))
    }
}

/// A number to read: all its whole digits, and at least four significant ones.
pub(super) fn short(number: f64) -> String {
    let size = number.abs();
    if size.is_infinite() {
        number.to_string().replace("inf", "∞")
    } else if size < 1e15 && number.fract() == 0.0 {
        (number + 0.0).to_string()
    } else if (1e-3..1e15).contains(&size) {
        let decimals = (3.0 - size.log10().floor()).max(1.0) as usize;
        format!("{number:.decimals$}")
    } else {
        format!("{number:.2e}")
    }
}

pub(super) fn html(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(letter)),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

fn latex(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // At a row's start, these would be read as options of the line break before it.
        '[' | '*' => format!("{{{letter}}}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_keeps_text_and_numbers_apart() {
        let mut table = Table::new("t", "T", "", &["=a", "b", "c"]);
        (table.rows).push(vec![
            "[<b>_&".into(),
            Cell::Best(-1.5e-7),
            Cell::Number(1234.56),
        ]);
        assert_eq!(table.csv(), "'=a,b,c\n[<b>_&,-1.5e-7,1234.56\n");
        let row =
            r"{[}\textless{}b\textgreater{}\_\& & $\mathbf{-1.50\times10^{-7}}$ & $1234.6$ \\";
        assert!(table.latex().contains(row) && table.latex().contains("{lrr}"));
        assert!(table.html().contains("[&#60;b&#62;_&#38;"));
    }
}
