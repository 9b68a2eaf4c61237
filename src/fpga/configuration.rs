//! An iCE40's configuration in IceStorm's text form, as nextpnr and `iceunpack` write it.

use std::collections::BTreeMap;

/// A row of bits in which a bitstream is not the routed design.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alteration {
    /// The tile or memory, and the row in it.
    pub place: String,
    /// The row as nextpnr set it.
    pub routed: String,
    /// The row in the bitstream.
    pub found: String,
}

/// The first row that differs, in the order of the places' names.
pub(super) fn first_alteration(routed: &str, found: &str) -> Option<Alteration> {
    let (routed, found) = (rows(routed), rows(found));
    let differs = |key: &&(&str, usize)| routed.get(key) != found.get(key);
    let key @ (part, row) = routed.keys().chain(found.keys()).filter(differs).min()?;
    let bits = |rows: &Rows| rows.get(key).copied().unwrap_or("0").into();
    Some(Alteration {
        place: format!("row {row} of {part}"),
        routed: bits(&routed),
        found: bits(&found),
    })
}

type Rows<'a> = BTreeMap<(&'a str, usize), &'a str>;

/// The rows that set any bit, since a part whose bits are all 0 may be left out.
fn rows(text: &str) -> Rows<'_> {
    let mut rows = Rows::new();
    let (mut part, mut row) = ("", 0);
    for line in text.lines().filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('.') {
            (part, row) = (heading, 0);
            if heading.starts_with("extra_bit") {
                rows.insert((part, 0), "1");
            }
        } else if !part.starts_with("comment") {
            if line.contains(|digit| digit != '0') {
                rows.insert((part, row), line);
            }
            row += 1;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROUTED: &str = ".comment from the router\n.logic_tile 1 2\n000\n010\n\n.sym 7 name\n";

    #[test]
    fn only_bits_count() {
        let same = ".comment\nany text\n.ram_data 8 1\n000\n.logic_tile 1 2\n000\n010\n";
        assert_eq!(first_alteration(ROUTED, same), None);
        for (from, to, place, bits) in [
            ("010", "011", "row 1 of logic_tile 1 2", ["010", "011"]),
            ("010", "000", "row 1 of logic_tile 1 2", ["010", "0"]),
            ("1\n000", "1\n00f", "row 0 of ram_data 8 1", ["0", "00f"]),
            (
                "any text",
                ".extra_bit 0 1 2",
                "row 0 of extra_bit 0 1 2",
                ["0", "1"],
            ),
        ] {
            let found = first_alteration(ROUTED, &same.replace(from, to)).unwrap();
            assert_eq!(found.place, place);
            assert_eq!([found.routed, found.found], bits);
        }
    }
}
