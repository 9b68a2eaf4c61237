//! A formula's numbers, names and signs.

use std::ops::Range;

use super::Error;

/// Each spelling and what it stands for, longest first. Some come from pasting a paper's text.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("**", "^"), ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="),
    ("≤", "<="), ("≥", ">="), ("≠", "!="), ("−", "-"), ("×", "*"), ("·", "*"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"),
    ("<", "<"), (">", ">"), ("=", "="), (",", ","),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'t> {
    Number(f64),
    Name(&'t str),
    /// A category in quotes, without them.
    Quoted(&'t str),
    Sign(&'static str),
    End,
}

/// Whether a formula could use this as a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

fn starts_name(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

fn continues_name(letter: char) -> bool {
    starts_name(letter) || letter.is_ascii_digit()
}

/// The tokens with their places. The last is [`Token::End`].
pub(super) fn split(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Error> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let error = |length: usize, cause: String| Error {
            text: text.into(),
            place: start..start + length,
            cause,
        };
        let (token, length) = if starts_name(first) {
            let length = rest.find(|at| !continues_name(at)).unwrap_or(rest.len());
            (Token::Name(&rest[..length]), length)
        } else if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            let number = rest[..length].parse().ok().filter(|x: &f64| x.is_finite());
            let number = number.ok_or_else(|| error(length, "this is not a number".into()))?;
            (Token::Number(number), length)
        } else if matches!(first, '"' | '\'') {
            let length = rest[1..].find(first);
            let length = length.ok_or_else(|| error(1, "this quote is never closed".into()))?;
            (Token::Quoted(&rest[1..=length]), length + 2)
        } else if let Some((spelt, sign)) = SIGNS.iter().find(|sign| rest.starts_with(sign.0)) {
            (Token::Sign(sign), spelt.len())
        } else {
            let cause = format!("`{}` means nothing in a formula", first.escape_debug());
            return Err(error(first.len_utf8(), cause));
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let after_digits = |text| str::trim_start_matches(text, |at| matches!(at, '0'..='9' | '.'));
    let rest = after_digits(text);
    let exponent = (rest.strip_prefix(['e', 'E']))
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest))
        .filter(|rest| rest.starts_with(|at: char| at.is_ascii_digit()));
    text.len() - exponent.map_or(rest, after_digits).len()
}
