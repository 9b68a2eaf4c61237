//! Parameters by name. An algorithm declares each where it reads it, so a list cannot go stale.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Error;

/// A parameter that an algorithm has read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// Its name in `--set`.
    pub name: &'static str,
    /// The value in use.
    pub value: Value,
    /// The values that it may take, in words.
    pub valid: String,
    /// What it does.
    pub about: &'static str,
}

impl Parameter {
    /// Its value as `--set` takes it.
    pub fn text(&self) -> String {
        self.value
            .as_str()
            .map_or_else(|| self.value.to_string(), String::from)
    }
}

/// The user's wishes, and the parameters read so far.
///
/// A bad wish reads as the default, and [`Parameters::check`] then reports it with the whole list.
///
/// ```
/// # use paco_opt as paco;
/// let mut parameters = paco::search::Parameters::new([("beta", "3")]);
/// assert_eq!(parameters.real("beta", 2.0, 0.0..=20.0, "the heuristic's exponent"), 3.0);
/// assert!(parameters.check("my algorithm").is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    wishes: BTreeMap<String, String>,
    read: Vec<Parameter>,
    fault: Option<String>,
}

impl Parameters {
    /// Names and values as text. Of two wishes for one name, the later holds.
    pub fn new(wishes: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> Self {
        let mut parameters = Self::default();
        for (name, value) in wishes {
            let name = name.as_ref().trim().replace('-', "_");
            parameters.wishes.insert(name, value.to_string());
        }
        parameters
    }

    /// A real number.
    pub fn real(
        &mut self,
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        about: &'static str,
    ) -> f64 {
        let valid = format!("{} to {}", range.start(), range.end());
        self.read(name, default, valid, about, |text| {
            text.parse().ok().filter(|value| range.contains(value))
        })
    }

    /// A whole number, also spelt as `1e3`.
    pub fn count(
        &mut self,
        name: &'static str,
        default: usize,
        range: RangeInclusive<usize>,
        about: &'static str,
    ) -> usize {
        let valid = format!("whole, {} to {}", range.start(), range.end());
        self.read(name, default, valid, about, |text| {
            let value = text
                .parse()
                .ok()
                .filter(|value: &f64| value.fract() == 0.0 && *value >= 0.0)?;
            Some(value as usize).filter(|value| range.contains(value))
        })
    }

    /// Yes or no.
    pub fn switch(&mut self, name: &'static str, default: bool, about: &'static str) -> bool {
        self.read(
            name,
            default,
            "true, false".into(),
            about,
            |text| match &*text.to_lowercase() {
                "true" | "on" | "yes" | "1" => Some(true),
                "false" | "off" | "no" | "0" => Some(false),
                _ => None,
            },
        )
    }

    /// One of several named things.
    ///
    /// # Panics
    /// If `default` names none of them.
    pub fn choice<T>(
        &mut self,
        name: &'static str,
        default: &'static str,
        options: impl IntoIterator<Item = (&'static str, T)>,
        about: &'static str,
    ) -> T {
        let (names, things): (Vec<_>, Vec<_>) = options.into_iter().unzip();
        let chosen = self.read(name, default, names.join(", "), about, |text| {
            names
                .iter()
                .copied()
                .find(|name| name.eq_ignore_ascii_case(text))
        });
        let named = names
            .into_iter()
            .zip(things)
            .find(|&(name, _)| name == chosen);
        named.expect("the default is one of the options").1
    }

    fn read<T: Into<Value> + Copy>(
        &mut self,
        name: &'static str,
        default: T,
        valid: String,
        about: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> T {
        let value = match self.wishes.get(name).map(|text| (text, parse(text.trim()))) {
            Some((_, Some(value))) => value,
            Some((text, None)) => {
                self.fault
                    .get_or_insert(format!("{name} cannot be `{}`", text.escape_debug()));
                default
            }
            None => default,
        };
        if self.read.iter().all(|known| known.name != name) {
            self.read.push(Parameter {
                name,
                value: value.into(),
                valid,
                about,
            });
        }
        value
    }

    /// Fails if a wish was out of range, or for a parameter that `algorithm` has not read.
    pub fn check(&self, algorithm: &str) -> Result<(), Error> {
        let is_unknown = |name: &&String| self.read.iter().all(|known| known.name != *name);
        let unknown = self.wishes.keys().find(is_unknown);
        let unknown =
            unknown.map(|name| format!("there is no parameter `{}`", name.escape_debug()));
        let Some(fault) = self.fault.clone().or(unknown) else {
            return Ok(());
        };
        let line = |known: &Parameter| format!("\n  {:<14} {}", known.name, known.valid);
        let lines: String = self.read.iter().map(line).collect();
        Err(Error::Setting(format!(
            "{fault}; the parameters of {algorithm} are:{lines}"
        )))
    }

    /// The parameters read so far, in that order.
    pub fn list(&self) -> &[Parameter] {
        &self.read
    }

    /// Their values by name: enough to repeat the run.
    pub fn values(&self) -> Map<String, Value> {
        self.read
            .iter()
            .map(|known| (known.name.into(), known.value.clone()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, value: &str) -> Result<(usize, f64, u8), Error> {
        let mut parameters = Parameters::new([(name, value)]);
        let values = (
            parameters.count("ants", 5, 1..=1000, ""),
            parameters.real("elite_weight", 0.5, 0.0..=1.0, ""),
            parameters.choice("rule", "a", [("a", 1), ("b", 2)], ""),
        );
        parameters.check("it").map(|()| values)
    }

    #[test]
    fn wishes_replace_defaults() {
        assert_eq!(read("ants", "1e3").unwrap(), (1000, 0.5, 1));
        assert_eq!(read("elite-weight", ".25").unwrap(), (5, 0.25, 1));
        assert_eq!(read("rule", "B").unwrap(), (5, 0.5, 2));
    }

    #[test]
    fn every_mistake_lists_what_is_valid() {
        for (name, value) in [
            ("antz", "1"),
            ("ants", "0"),
            ("ants", "1.5"),
            ("ants", "-1"),
            ("elite_weight", "nan"),
            ("rule", "c"),
        ] {
            let message = read(name, value).unwrap_err().to_string();
            assert!(
                message.contains(name) && message.contains("1 to 1000") && message.contains("a, b")
            );
        }
    }
}
