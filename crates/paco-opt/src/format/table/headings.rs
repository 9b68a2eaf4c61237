//! What headings say: the one list of the words that tell a column's meaning.

use unicode_normalization::UnicodeNormalization;

use super::Layout;

const LATITUDE: &[&str] = &["latitude", "lat"];
const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];
const X: &[&str] = &["x", "xcoord", "easting", "east"];
const Y: &[&str] = &["y", "ycoord", "northing", "north"];
const Z: &[&str] = &["z", "zcoord"];
/// Words that add nothing to a heading of coordinates or cities, as in `x_coord` and `from_id`.
const FILLERS: &str = "coord coords coordinate pos position loc location point utm centre center \
                       centroid stop city node customer id index name";
const LENGTHS: &str = "mm cm m km ft mi miles meters metres px";
const TIMES: &str = "s sec seconds min minutes h hours";
const ANGLES: &str = "° deg degrees dd rad radians";
const ENDS: [[&str; 2]; 12] = [
    ["from", "to"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["src", "dest"],
    ["start", "end"],
    ["input", "target"],
    ["i", "j"],
    ["u", "v"],
    ["1", "2"],
];
const COSTS: &str = "distance distances dist cost costs weight weights length duration durations \
                     time times";
/// The headings of cities' names, in order of preference.
pub(super) const NAME: &[&str] = &["name", "city", "place", "label", "id"];
/// A heading's meaning is looked for in no more columns than this, as pairs of them are compared.
const MOST_ALIKE: usize = 8;

/// Whether a word is among those of a list with spaces between them.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// A name in the form in which it is compared, as macOS may store a letter and its accent apart.
pub(super) fn composed(name: &str) -> String {
    match name.is_ascii() {
        true => name.into(),
        false => name.nfc().collect(),
    }
}

/// The words of a heading in lower case: `GPSLatitude_2` has `gps`, `latitude` and `2`.
pub(in crate::format) fn words(heading: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in heading.split(|letter: char| !letter.is_alphanumeric()) {
        let letters: Vec<_> = part.chars().collect();
        let begins_word = |&at: &usize| {
            let (last, this) = (letters[at - 1], letters[at]);
            let ends_capitals = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            last.is_numeric() != this.is_numeric()
                || this.is_uppercase() && (last.is_lowercase() || ends_capitals)
        };
        let mut start = 0;
        for end in (1..letters.len())
            .filter(begins_word)
            .chain([letters.len()])
        {
            words.push(String::from_iter(&letters[start..end]).to_lowercase());
            start = end;
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// A heading as its words and its unit, which is in brackets or is the last of several words.
struct Heading {
    words: Vec<String>,
    unit: Option<String>,
}

impl Heading {
    fn new(text: &str) -> Self {
        let (bare, bracketed) = text.split_once(['(', '[']).unwrap_or((text, ""));
        let mut words = words(bare);
        let is_unit = |word: &String| [LENGTHS, TIMES, ANGLES].iter().any(|at| is_among(word, at));
        let has_unit = words.len() > 1 && words.last().is_some_and(is_unit);
        let last = if has_unit { words.pop() } else { None };
        let bracketed = bracketed.trim_end_matches([')', ']']).trim();
        let unit = (!bracketed.is_empty()).then(|| bracketed.into()).or(last);
        Self { words, unit }
    }

    /// If one of `names` is among the words, the others that mean something.
    fn beside(&self, names: &[&str]) -> Option<Vec<&str>> {
        // No other word ends as the long names do, so `gpslatitude` needs no break.
        let is_named = |word: &str| {
            (names.iter()).any(|name| word == *name || name.len() > 7 && word.ends_with(name))
        };
        let at = self.words.iter().position(|word| is_named(word))?;
        let others = self.words.iter().enumerate();
        let others = others.filter(|(index, word)| *index != at && !is_among(word, FILLERS));
        Some(others.map(|(_, word)| &**word).collect())
    }

    fn is(&self, names: &[&str]) -> bool {
        self.beside(names).is_some_and(|others| others.is_empty())
    }

    fn has_unit_among(&self, units: &str) -> bool {
        (self.unit.as_ref()).is_some_and(|unit| is_among(&unit.to_lowercase(), units))
    }
}

pub(super) fn unit(heading: &str) -> Option<String> {
    Heading::new(heading).unit
}

pub(super) fn is_cost(heading: &str) -> bool {
    words(heading).iter().any(|word| is_among(word, COSTS))
}

/// Whether a row or a column is called a total, and nothing else.
pub(super) fn is_total(label: &str) -> bool {
    // Every cell of a table is asked, and most are numbers.
    if label.as_bytes().first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let label = label.trim_end_matches([':', ' ']);
    let labels = ["total", "totals", "grand total", "sum"];
    labels.iter().any(|known| label.eq_ignore_ascii_case(known))
}

/// The number in a heading that a program made up, as `0` by pandas and `V1` or `X1` by R.
pub(super) fn serial(heading: &str) -> Option<usize> {
    let digits = heading.trim_start_matches(char::is_alphabetic);
    let prefix = heading[..heading.len() - digits.len()].to_lowercase();
    let is_made_up = prefix.is_empty() || is_among(&prefix, "v x var col column");
    digits.trim_start().parse().ok().filter(|_| is_made_up)
}

/// Every choice of columns whose headings make them a point's or a place's coordinates. Plain
/// `lat` and `lon` put `depot_lat` and `depot_lon` out of the question.
pub(super) fn coordinates<'a>(row: impl Iterator<Item = &'a str>) -> Vec<(Layout, Vec<usize>)> {
    let row: Vec<_> = row.map(Heading::new).collect();
    let find = |names: &'static [&str]| {
        let named = row.iter().enumerate();
        let named = named.filter_map(move |(column, at)| Some((column, at, at.beside(names)?)));
        named.take(MOST_ALIKE)
    };
    let (mut plain, mut qualified) = (Vec::new(), Vec::new());
    for (first, latitude, others) in find(LATITUDE) {
        for (second, longitude, _) in find(LONGITUDE).filter(|found| found.2 == others) {
            let is_other = |at: &Heading| at.has_unit_among("rad radians dms m km");
            if first != second && !is_other(latitude) && !is_other(longitude) {
                let list = if others.is_empty() {
                    &mut plain
                } else {
                    &mut qualified
                };
                list.push((Layout::Places, vec![first, second]));
            }
        }
    }
    let axis = |names| find(names).filter(|found| found.2.is_empty());
    for (first, x, _) in axis(X).filter(|found| !found.1.has_unit_among(ANGLES)) {
        for (second, y, _) in axis(Y) {
            let z = axis(Z).next();
            let fits =
                |other: &Heading| x.unit.is_none() || other.unit.is_none() || x.unit == other.unit;
            if fits(y) && z.as_ref().is_none_or(|z| fits(z.1)) {
                let columns = [first, second].into_iter().chain(z.map(|z| z.0));
                plain.push((Layout::Points, columns.collect()));
            }
        }
    }
    if plain.is_empty() { qualified } else { plain }
}

/// The columns of a pair's origin and destination, if only one of each is headed so.
pub(super) fn ends<'a>(row: impl Iterator<Item = &'a str>) -> Option<[usize; 2]> {
    // A bare `1` is a number, where `city1` is an end.
    let heading = |text: &str| Heading::new(if serial(text).is_some() { "" } else { text });
    let row: Vec<_> = row.map(heading).collect();
    let find = |name: &str| {
        let mut columns = (0..row.len()).filter(|&column| row[column].is(&[name]));
        columns.next().filter(|_| columns.next().is_none())
    };
    // `Stop 1`, `Stop 2` and `Stop 3` head a matrix.
    let known = ENDS
        .iter()
        .filter(|ends| ends[0] != "1" || find("3").is_none());
    known
        .into_iter()
        .find_map(|[from, to]| Some([find(from)?, find(to)?]))
}
