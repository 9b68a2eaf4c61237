//! Numbers as spreadsheets show them, with either decimal mark and with marks between thousands.

use std::cell::OnceCell;

/// The decimal marks. Each is also what stands between thousands beside the other.
const MARKS: [char; 2] = ['.', ','];
const GAPS: [char; 3] = ['\u{a0}', '\u{202f}', '\''];
const MINUS: char = '\u{2212}';

/// How one table writes its numbers.
pub(super) struct Notation {
    /// The index of the decimal mark that goes with the table's delimiter.
    usual: usize,
    /// For each mark, whether some cell is a number only if that is the decimal mark.
    proven: [OnceCell<bool>; 2],
}

impl Notation {
    pub fn beside(delimiter: u8) -> Self {
        Self {
            usual: usize::from(delimiter == b';'),
            proven: Default::default(),
        }
    }

    pub fn admits(cell: &str) -> bool {
        cell.parse::<f64>().is_ok() || Self::readings(cell) != [None; 2]
    }

    /// What a cell means with a decimal point, and with a decimal comma.
    pub fn readings(cell: &str) -> [Option<f64>; 2] {
        [0, 1].map(|mark| reading(cell, MARKS[mark], MARKS[1 - mark]))
    }

    /// A cell such as `1.200` is settled by `all` the table's cells, or else gives NaN.
    pub fn read<'a, I: Iterator<Item = &'a str>>(
        &self,
        cell: &str,
        all: impl Fn() -> I,
    ) -> Option<f64> {
        let is_proven = |mark: usize| {
            let proves = |both: [Option<f64>; 2]| both[mark].is_some() && both[1 - mark].is_none();
            let marked = || all().filter(|cell| cell.contains(MARKS));
            *self.proven[mark].get_or_init(|| marked().map(Self::readings).any(proves))
        };
        let may_be_grouped = matches!(cell.as_bytes(), [.., b'.', _, _, _]);
        if let Ok(number) = cell.parse()
            && (!may_be_grouped || self.usual == 0 && (is_proven(0) || !is_proven(1)))
        {
            return Some(number);
        }
        let [point, comma] = Self::readings(cell);
        if point.is_none() || comma.is_none() || !cell.contains(MARKS) {
            return point.or(comma);
        }
        let (own, readings) = (usize::from(cell.contains(',')), [point, comma]);
        match (own == self.usual, is_proven(own), is_proven(1 - own)) {
            (true, true, _) | (true, _, false) | (false, true, false) => readings[own],
            (false, false, true) => readings[1 - own],
            _ => Some(f64::NAN),
        }
    }
}

fn reading(cell: &str, mark: char, thousands: char) -> Option<f64> {
    let (sign, digits) = match cell.strip_prefix(['-', MINUS]) {
        Some(digits) => (-1.0, digits),
        None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
    };
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
        return None;
    }
    let is_gap = |letter: char| letter == thousands || GAPS.contains(&letter);
    let whole = digits.split(mark).next()?;
    if digits[whole.len()..].contains(is_gap) {
        return None;
    } else if whole.contains(is_gap) {
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let mut groups = whole.split(is_gap);
        let first = groups.next()?;
        let is_grouped = first.len() <= 3
            && !first.starts_with('0')
            && is_digits(first)
            && groups.all(|group| group.len() == 3 && is_digits(group));
        if !is_grouped {
            return None;
        }
    }
    let plain = digits.chars().filter(|&letter| !is_gap(letter));
    let plain: String = plain
        .map(|letter| if letter == mark { '.' } else { letter })
        .collect();
    plain.parse().ok().map(|number: f64| sign * number)
}
