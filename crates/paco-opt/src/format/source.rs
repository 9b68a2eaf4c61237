//! A file's text, its words and numbers, and errors that point into it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;

use super::Error;
use crate::problem::MAX_ENTRY;

/// A file is smaller than this, before and after unpacking.
const MAX_FILE_BYTES: u64 = 512 << 20;
/// The detector is slow beyond a text's first letter that is not ASCII, so it sees only this much.
const SAMPLE_BYTES: usize = 256 << 10;

/// A file's text. Any slice of it knows its own line, so readers carry no positions about.
pub struct Source {
    path: PathBuf,
    /// The decoded text.
    pub text: String,
}

debug_fields!(Source { path });

impl Source {
    /// Reads, unpacks and decodes a file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path).map_err(|cause| Error::Read {
            path: path.into(),
            cause,
        })?;
        Ok(Self::new(path, decoded(&bytes)))
    }

    /// A text whose errors name `path`.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
        }
    }

    /// Another text whose errors name this file.
    pub fn with_text(&self, text: String) -> Self {
        Self::new(&self.path, text)
    }

    /// The ending of the file's name, in lower case.
    pub fn extension(&self) -> String {
        extension(&self.path)
    }

    /// The file's name without its extensions, for an instance that has no name of its own.
    pub fn stem(&self) -> &str {
        let name = self
            .path
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or("-");
        let name = name.strip_suffix(".gz").unwrap_or(name);
        match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
            "" | "-" => "unnamed",
            stem => stem,
        }
    }

    /// An error about the file as a whole.
    pub fn error(&self, cause: impl ToString) -> Error {
        Error::invalid(&self.path, None, cause)
    }

    /// An error on the line where `part`, a slice of the text, begins.
    pub fn error_at(&self, part: &str, cause: impl ToString) -> Error {
        self.error_at_offset(self.offset(part), cause)
    }

    /// An error on the line that holds this byte.
    pub fn error_at_offset(&self, offset: usize, cause: impl ToString) -> Error {
        Error::invalid(&self.path, Some(1 + self.line_ends(0..offset)), cause)
    }

    /// The lines that end within a range of bytes.
    pub fn line_ends(&self, range: Range<usize>) -> usize {
        let bytes = self.text.as_bytes();
        let ends_line = |&index: &usize| {
            bytes[index] == b'\n' || bytes[index] == b'\r' && bytes.get(index + 1) != Some(&b'\n')
        };
        (range.start..range.end.min(bytes.len()))
            .filter(ends_line)
            .count()
    }

    /// A place in the file, as an error would begin.
    pub fn place(&self, line: usize) -> String {
        Error::invalid(&self.path, Some(line), "").to_string()
    }

    /// The text as TOML.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| self.toml_error(&error))
    }

    /// A TOML parser's error, on its line.
    pub fn toml_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().unwrap_or_default().start;
        let (before, after) = self.text.split_at_checked(offset).unwrap_or_default();
        let line = before.rsplit('\n').take(1).chain(after.lines().take(1));
        // Text from a web page or a word processor looks right, and the parser's words do not help.
        let hint = match line
            .flat_map(str::chars)
            .find(|&letter| "\u{a0}“”‘’".contains(letter))
        {
            Some('\u{a0}') => "; the line has a no-break space, which TOML takes only in a string",
            Some(_) => "; the line has curly quotes, which TOML takes only in a string",
            None => "",
        };
        self.error_at_offset(offset, format!("{}{hint}", error.message()))
    }

    /// Where a slice of the text begins.
    pub fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// Whether the first word is a number.
    pub fn starts_with_number(&self) -> Result<bool, Error> {
        let first = words(&self.text)
            .next()
            .ok_or_else(|| self.error("the file is empty"))?;
        Ok(is_number(first))
    }

    /// A whole number, also in spellings such as `3.0e+02`.
    #[inline]
    pub fn integer(&self, word: &str) -> Result<i64, Error> {
        word.parse().or_else(|_| self.spelt_integer(word))
    }

    fn spelt_integer(&self, word: &str) -> Result<i64, Error> {
        let value = self.real(word)?;
        if value.abs() >= MAX_ENTRY as f64 {
            Err(self.error_at(
                word,
                format!("{} is too large: the limit is 2^53", quoted(word)),
            ))
        } else if value.fract() != 0.0 {
            Err(self.error_at(word, format!("{} is not a whole number", quoted(word))))
        } else {
            Ok(value as i64)
        }
    }

    /// A finite number.
    pub fn real(&self, word: &str) -> Result<f64, Error> {
        let value = word.parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| self.error_at(word, format!("{} is not a finite number", quoted(word))))
    }

    /// A number of cities or facilities, within `limit`.
    pub fn size(&self, word: &str, limit: usize) -> Result<usize, Error> {
        let size = usize::try_from(self.integer(word)?.max(0)).unwrap_or(usize::MAX);
        crate::problem::check_size(size, limit).map_err(|cause| self.error_at(word, cause))?;
        Ok(size)
    }

    /// A number that was read at some offset, as an index among the `size` numbers from `first`.
    pub fn index(
        &self,
        (number, offset): (i64, usize),
        first: i64,
        size: usize,
    ) -> Result<u32, Error> {
        let last = first + size as i64 - 1;
        if (first..=last).contains(&number) {
            return Ok((number - first) as u32);
        }
        Err(self.error_at_offset(
            offset,
            format!("{number} is not between {first} and {last}"),
        ))
    }
}

/// In lower case, and before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.to_string_lossy().to_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension();
    extension.unwrap_or_default().to_string_lossy().into()
}

/// The text in the encoding that its byte-order mark names, or else that chardetng finds.
fn decoded(bytes: &[u8]) -> String {
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.into_owned()
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    static HAS_READ_INPUT: AtomicBool = AtomicBool::new(false);
    let bytes = if path != "-" {
        let file = File::open(path)?;
        read_within_limit(&file, file.metadata()?.len())?
    } else if HAS_READ_INPUT.swap(true, Ordering::Relaxed) {
        return Err(io::Error::other("it can hold only one of the files"));
    } else {
        read_within_limit(io::stdin().lock(), 0)?
    };
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    // Measuring it first refuses a small file of vast content without filling the memory.
    let unpacked = || MultiGzDecoder::new(&bytes[..]);
    let mut counted = BufReader::with_capacity(1 << 18, unpacked().take(MAX_FILE_BYTES));
    read_within_limit(unpacked(), io::copy(&mut counted, &mut io::sink())?)
}

fn read_within_limit(mut reader: impl Read, known_length: u64) -> io::Result<Vec<u8>> {
    if known_length < MAX_FILE_BYTES {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(known_length as usize)?;
        // One byte more would double the room that a stream is given.
        (reader.by_ref().take(MAX_FILE_BYTES - 1)).read_to_end(&mut bytes)?;
        if reader.read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!(
        "it is above the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    )))
}

/// The lines that hold a word, without their `#` comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text
        .split(['\n', '\r'])
        .map(|line| line.split('#').next().unwrap_or(line));
    lines
        .map(|line| line.trim_matches(is_separator))
        .filter(|line| !line.is_empty())
}

/// The words of the text, whatever its line breaks.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text)
        .flat_map(|line| line.split(is_separator))
        .filter(|word| !word.is_empty())
}

/// Spreadsheets put commas, semicolons and quotes between numbers.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// Whether a word is meant as a number, though perhaps a bad one.
pub(super) fn is_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-', '.']);
    digits.starts_with(|first: char| first.is_ascii_digit()) || word.parse::<f64>().is_ok()
}

/// A piece of the file for a message: short, and safe to print even if the file is binary.
pub(super) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    let rest = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{rest}`", shown.escape_debug())
}

/// What to add to a message about too many numbers, if commas may be the cause.
pub(super) fn comma_hint(text: &str) -> &'static str {
    if text.contains(',') {
        "; a comma separates numbers, so write 1.5 and 1000, not 1,5 and 1,000"
    } else {
        ""
    }
}

/// A number, and its place in the file's text.
pub(super) type Item = (i64, usize);
