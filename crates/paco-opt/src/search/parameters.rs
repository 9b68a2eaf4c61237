//! The schema of parameters. An algorithm, or the engine, declares each parameter's name, kind,
//! default, range and meaning in the one call that reads it, so a listing cannot go stale, and a
//! default can depend on the parameters before it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Error;

/// A parameter that an algorithm has read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// The name by which a user sets it.
    pub name: &'static str,
    /// The value in use.
    pub value: Value,
    /// The values that it may take, in words.
    pub valid: String,
    /// What it does.
    pub about: &'static str,
}

impl Parameter {
    /// The value as a user would write it.
    pub fn text(&self) -> String {
        self.value
            .as_str()
            .map_or_else(|| self.value.to_string(), String::from)
    }
}

/// The user's overrides, and the parameters read so far.
///
/// A bad override reads as the default, and [`Parameters::check`] reports it with the whole list.
///
/// ```
/// # use paco_opt as paco;
/// let mut parameters = paco::search::Parameters::new([("beta", "3")]);
/// assert_eq!(parameters.real("beta", 2.0, 0.0..=20.0, "the heuristic's exponent"), 3.0);
/// assert!(parameters.check("my algorithm").is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    overrides: BTreeMap<String, String>,
    read: Vec<Parameter>,
    fault: Option<String>,
    /// Why the parameters being read must keep their defaults.
    fixed: Option<&'static str>,
}

impl Parameters {
    /// Names and values as text. Of two values for one name, the later holds.
    pub fn new(overrides: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> Self {
        let mut parameters = Self::default();
        for (name, value) in overrides {
            let name = name.as_ref().trim().replace('-', "_");
            parameters.overrides.insert(name, value.to_string());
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
        self.whole(name, default, range, about)
    }

    /// A whole number of any unsigned type, or an `Option` of it whose default is `None`.
    pub fn whole<N: TryFrom<u64> + PartialOrd + Display, T: From<N> + Into<Value> + Copy>(
        &mut self,
        name: &'static str,
        default: T,
        range: RangeInclusive<N>,
        about: &'static str,
    ) -> T {
        let valid = format!("whole, {} to {}", range.start(), range.end());
        self.read(name, default, valid, about, |text| {
            let is_whole = |value: &f64| value.fract() == 0.0 && *value >= 0.0;
            let value = N::try_from(text.parse().ok().filter(is_whole)? as u64).ok()?;
            range.contains(&value).then(|| value.into())
        })
    }

    /// Yes or no: a `bool`, or an `Option` of it whose default is `None`.
    pub fn switch<T: From<bool> + Into<Value> + Copy>(
        &mut self,
        name: &'static str,
        default: T,
        about: &'static str,
    ) -> T {
        let parse = |text: &str| match &*text.to_lowercase() {
            "true" | "on" | "yes" | "1" => Some(true.into()),
            "false" | "off" | "no" | "0" => Some(false.into()),
            _ => None,
        };
        self.read(name, default, "true, false".into(), about, parse)
    }

    /// Reads parameters that do not apply if there is a `reason`, such as "a parameter of tours".
    /// They then take no value but their default, as any other would silently do nothing.
    pub fn fixed_if<T>(
        &mut self,
        reason: Option<&'static str>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.fixed;
        self.fixed = outer.or(reason);
        let value = read(self);
        self.fixed = outer;
        value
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
        let mut value = default;
        if let Some(text) = self.overrides.get(name) {
            let fault = match (parse(text.trim()), self.fixed) {
                (None, _) => Some(format!("{name} cannot be `{}`", text.escape_debug())),
                (Some(given), Some(reason)) if given.into() != default.into() => {
                    Some(format!("{name} is {reason}"))
                }
                (Some(given), _) => {
                    value = given;
                    None
                }
            };
            self.fault = self.fault.take().or(fault);
        }
        if self.read.iter().all(|known| known.name != name) {
            self.read.push(Parameter {
                name,
                value: match value.into() {
                    Value::Null => "as needed".into(),
                    value => value,
                },
                valid: (self.fixed).map_or(valid, |reason| format!("fixed: {reason}")),
                about,
            });
        }
        value
    }

    /// Fails if an override was out of range, or for a parameter that `algorithm` has not read.
    pub fn check(&self, algorithm: &str) -> Result<(), Error> {
        let is_unknown = |name: &&String| self.read.iter().all(|known| known.name != *name);
        let unknown = self.overrides.keys().find(is_unknown);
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
    fn overrides_replace_defaults() {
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
