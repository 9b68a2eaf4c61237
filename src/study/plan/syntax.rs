//! A plan as it is written, with the place of everything that can be wrong.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, Visitor};
use toml::{Spanned, Value};

use crate::fpga::Family;
use crate::study::measures::Measure;
use paco_opt::run::Cost;

pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub title: Option<String>,
    pub about: Option<String>,
    pub problems: Spanned<Vec<Spanned<Short<Problem>>>>,
    /// The caller may bring them all.
    #[serde(default = "no_algorithms")]
    pub algorithms: Spanned<Vec<Spanned<Short<Algorithm>>>>,
    pub seeds: Option<Spanned<Several>>,
    pub budget: Option<Spanned<Budget>>,
    #[serde(default)]
    pub best_known: Vec<Text>,
    #[serde(default)]
    pub compare: Vec<Measure>,
    pub baseline: Option<Text>,
    pub reference: Option<Spanned<Vec<f64>>>,
    pub quick_scale: Option<Spanned<f64>>,
}

fn no_algorithms() -> Spanned<Vec<Spanned<Short<Algorithm>>>> {
    Spanned::new(0..0, Vec::new())
}

/// A column of a table.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a heading, or a number from 1")]
pub(super) enum Column {
    Heading(String),
    Number(usize),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Problem {
    pub file: Option<String>,
    pub files: Option<Vec<String>>,
    pub problem: Option<crate::rule::Kind>,
    /// Facilities with their locations, each by name or number.
    #[serde(default)]
    pub fix: Vec<[Column; 2]>,
    #[serde(rename = "as")]
    pub layout: Option<paco_opt::format::Layout>,
    #[serde(default)]
    pub columns: Vec<Column>,
    pub function: Option<String>,
    pub dimensions: Option<Several>,
    pub data: Option<String>,
    pub command: Option<String>,
    pub variables: Option<Vec<String>>,
    pub objectives: Option<Vec<String>>,
    pub constraints: Option<usize>,
    pub equalities: Option<usize>,
    pub equality_tolerance: Option<f64>,
    pub timeout: Option<f64>,
    #[serde(default)]
    pub noisy: bool,
    pub label: Option<String>,
    pub optimum: Option<f64>,
    pub target: Option<f64>,
    pub reference: Option<Spanned<Vec<f64>>>,
    pub reference_set: Option<Text>,
    pub peaks: Option<Vec<Vec<f64>>>,
    pub watch: Option<Vec<Vec<u32>>>,
    #[serde(default)]
    pub per_baseline: bool,
    pub schedule: Option<String>,
    pub budget: Option<Spanned<Budget>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Algorithm {
    /// Its span is empty if a string stands for the table.
    pub name: Option<Text>,
    pub label: Option<String>,
    #[serde(default)]
    pub set: BTreeMap<String, Spanned<Value>>,
    #[serde(alias = "local-search")]
    pub local_search: Option<Spanned<Value>>,
    pub budget: Option<Spanned<Budget>>,
    pub problems: Option<Vec<Text>>,
    #[serde(default)]
    pub optima: bool,
    #[serde(default)]
    pub unjudged: Vec<Text>,
    pub verilog: Option<Text>,
    pub on: Option<Spanned<On>>,
    pub family: Option<Spanned<Family>>,
    pub board: Option<Text>,
    pub command: Option<Text>,
    pub timeout: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum On {
    Sim,
    Reference,
    Icarus,
    Verilator,
}

/// Counts are real numbers, so that `1e5` is one.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { evaluations = 100000 }"
)]
pub(super) struct Budget {
    pub iterations: Option<f64>,
    pub evaluations: Option<f64>,
    pub evaluations_per_item: Option<f64>,
    pub cycles: Option<f64>,
    pub seconds: Option<f64>,
    pub target: Option<Cost>,
    pub stagnation: Option<f64>,
}

impl From<String> for Problem {
    fn from(file: String) -> Self {
        Self {
            file: Some(file),
            ..Self::default()
        }
    }
}

impl From<String> for Algorithm {
    fn from(name: String) -> Self {
        Self {
            name: Some(Spanned::new(0..0, name)),
            ..Self::default()
        }
    }
}

/// A table, or a string that stands for one. An untagged enum would lose the table's messages.
pub(super) struct Short<T>(pub T);

impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(std::marker::PhantomData<T>);
        impl<'de, T: Deserialize<'de> + From<String>> Visitor<'de> for Either<T> {
            type Value = T;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string or a table")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                Ok(text.to_owned().into())
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(table))
            }
        }
        (deserializer.deserialize_any(Either(std::marker::PhantomData))).map(Self)
    }
}

/// A number, or a list of numbers.
pub(super) enum Several {
    One(u64),
    List(Vec<u64>),
}

impl<'de> Deserialize<'de> for Several {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Several;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a whole number from 1, or a list of whole numbers")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
                match number {
                    1.. => Ok(Several::One(number as u64)),
                    _ => Err(E::invalid_value(de::Unexpected::Signed(number), &self)),
                }
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                let list = Vec::deserialize(SeqAccessDeserializer::new(list))?;
                match list.is_empty() {
                    true => Err(de::Error::invalid_length(0, &self)),
                    false => Ok(Several::List(list)),
                }
            }
        }
        deserializer.deserialize_any(Either)
    }
}
