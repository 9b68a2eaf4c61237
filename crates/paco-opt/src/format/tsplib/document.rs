//! The outline of a TSPLIB file: `KEYWORD: value` lines, and sections of numbers.

use crate::format::Error;
use crate::format::source::{Source, is_number, is_separator, lines, quoted, words};

/// Keywords that change what is read. Others, such as `COMMENT`, are passed over.
const KEYWORDS: [&str; 8] = [
    "NAME",
    "SCALE",
    "TYPE",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "EDGE_DATA_FORMAT",
    "NODE_COORD_TYPE",
];

const SECTIONS: [&str; 7] = [
    "NODE_COORD_SECTION",
    "EDGE_WEIGHT_SECTION",
    "EDGE_DATA_SECTION",
    "FIXED_EDGES_SECTION",
    "FORBIDDEN_EDGES_SECTION",
    "DISPLAY_DATA_SECTION",
    "TOUR_SECTION",
];

/// A file's keywords and sections, in any order, each with its slice of the text.
pub(super) struct Document<'a> {
    pub source: &'a Source,
    entries: Vec<(&'static str, &'a str)>,
}

impl<'a> Document<'a> {
    /// Outlines a file whose `TYPE`, if it has one, must be among `types`.
    pub fn parse(source: &'a Source, types: &[&str]) -> Result<Self, Error> {
        let mut document = Self {
            source,
            entries: Vec::new(),
        };
        let mut in_section = false;
        for line in lines(&source.text) {
            let end = line
                .find(|c| c == ':' || c == '=' || is_separator(c))
                .unwrap_or(line.len());
            let (word, rest) = line.split_at(end);
            if in_section && (is_number(word) || !word.starts_with(char::is_alphabetic)) {
                document.extend_section(line);
                continue;
            }
            // Some files shorten this section's name.
            let word = if word.eq_ignore_ascii_case("FIXED_EDGES") {
                "FIXED_EDGES_SECTION"
            } else {
                word
            };
            if word.eq_ignore_ascii_case("EOF") {
                break;
            }
            let rest = rest.trim_start_matches(is_separator);
            let value = rest
                .strip_prefix([':', '='])
                .unwrap_or(rest)
                .trim_start_matches(is_separator);
            let mut known = KEYWORDS.into_iter().chain(SECTIONS);
            let keyword = known.find(|keyword| keyword.eq_ignore_ascii_case(word));
            in_section = keyword.is_some_and(|keyword| SECTIONS.contains(&keyword));
            match keyword {
                Some(keyword) => document.add(keyword, value)?,
                None if word.eq_ignore_ascii_case("COMMENT") || rest.starts_with(':') => {}
                None => return Err(source.error_at(line, stray(line, word))),
            }
            if keyword == Some("TYPE") {
                document.choice("TYPE", types.iter().map(|&name| (name, ())))?;
            }
        }
        Ok(document)
    }

    fn add(&mut self, keyword: &'static str, value: &'a str) -> Result<(), Error> {
        match self.get(keyword) {
            None => self.entries.push((keyword, value)),
            Some(old) if old == value && KEYWORDS.contains(&keyword) => {}
            Some(_) => {
                return Err(self
                    .source
                    .error_at(value, format!("{keyword} is given twice")));
            }
        }
        Ok(())
    }

    fn extend_section(&mut self, line: &str) {
        if let Some((_, body)) = self.entries.last_mut() {
            *body =
                &self.source.text[self.source.offset(body)..self.source.offset(line) + line.len()];
        }
    }

    /// A keyword's value or a section's numbers.
    pub fn get(&self, keyword: &str) -> Option<&'a str> {
        let entry = self.entries.iter().find(|(name, _)| *name == keyword);
        entry.map(|&(_, value)| value)
    }

    pub fn require(&self, keyword: &str) -> Result<&'a str, Error> {
        self.get(keyword).ok_or_else(|| self.missing(keyword))
    }

    pub fn missing(&self, keyword: &str) -> Error {
        self.source.error(format!("the file has no {keyword}"))
    }

    /// The meaning of a keyword's first word, if the keyword is there.
    pub fn choice<'n, T>(
        &self,
        keyword: &str,
        choices: impl IntoIterator<Item = (&'n str, T)> + Clone,
    ) -> Result<Option<T>, Error> {
        let Some(value) = self.get(keyword) else {
            return Ok(None);
        };
        let word = words(value).next().unwrap_or(value);
        let chosen = choices
            .clone()
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, meaning)| Some(meaning)).ok_or_else(|| {
            let names: Vec<_> = choices.into_iter().map(|(name, _)| name).collect();
            let cause = format!(
                "{keyword} is {}, but must be {}",
                quoted(word),
                names.join(" or ")
            );
            self.source.error_at(value, cause)
        })
    }
}

fn stray(line: &str, word: &str) -> String {
    if is_number(word) {
        "these numbers belong to no known section, such as NODE_COORD_SECTION".into()
    } else {
        format!(
            "{} is neither TSPLIB nor a number; a remark may follow a #",
            quoted(line)
        )
    }
}
