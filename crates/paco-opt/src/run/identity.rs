//! What ties a checkpoint to its run.

use std::fmt::Display;
use std::hash::Hasher;
use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

/// Parts that some of release 1's checkpoints lack, with the values that its runs had in effect.
const IMPLIED: [(&str, &str); 5] = [
    ("parameter islands", "1"),
    ("parameter migration", "25"),
    ("parameter order", "file"),
    ("parameter recombination", "sbx"),
    ("parameter crowding", "cuboid"),
];

/// All that must be the same for a run to continue another: the problem, parameters and seed.
///
/// ```
/// # use paco_opt as paco;
/// let identity = paco::run::Identity::new(7).hashed("weights", [3, 1, 4]).with("ants", 25);
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    seed: u64,
    start: Option<u64>,
    parts: Vec<(String, Part)>,
    /// What some parts are in the checkpoints of an earlier release.
    #[serde(skip)]
    former: Vec<(String, Part)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Part {
    Text(String),
    Hash(u64),
}

impl Identity {
    /// The identity of a run with this seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            start: None,
            parts: Vec::new(),
            former: Vec::new(),
        }
    }

    /// Adds a short value, which a refusal quotes.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.parts
            .push((name.into(), Part::Text(value.to_string())));
        self
    }

    /// Adds a large value, of which only a hash is kept.
    ///
    /// # Panics
    /// If the value's own `Serialize` fails.
    pub fn hashed(mut self, name: &str, value: impl Serialize) -> Self {
        self.parts.push((name.into(), Part::Hash(hash(value))));
        self
    }

    /// Also accepts a checkpoint whose part `name` is this value, whose scores then do not hold.
    pub(crate) fn formerly_hashed(mut self, name: &str, value: Option<impl Serialize>) -> Self {
        (self.former).extend(value.map(|value| (name.into(), Part::Hash(hash(value)))));
        self
    }

    /// Replaces the former parts of a `stored` identity, and tells whether it had any.
    pub(super) fn update(&self, stored: &mut Self) -> bool {
        let mut is_updated = false;
        for part in (stored.parts.iter_mut()).filter(|part| self.former.contains(part)) {
            if let Some(new) = self.part(&part.0).filter(|&new| *new != part.1) {
                (part.1, is_updated) = (new.clone(), true);
            }
        }
        is_updated
    }

    /// Adds a warm start. A run that resumes may leave it out, but may not give another.
    pub fn starting_from(mut self, solutions: &[impl Serialize]) -> Self {
        self.start = (!solutions.is_empty()).then(|| hash(solutions));
        self
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    /// How the `stored` identity differs from this one. The order of parts does not count.
    pub(super) fn difference(&self, stored: &Self) -> Option<String> {
        let changed = |(name, new): &(String, Part)| match (stored.part(name)?, new) {
            (old, new) if old == new => None,
            // Release 1 had this name for the algorithm, also as a parameter's value.
            (Part::Text(old), Part::Text(new)) if old == "kernel" && new == "cma-es" => None,
            (Part::Text(old), Part::Text(new)) => {
                Some(format!("its {name} is {}, not {}", shown(old), shown(new)))
            }
            _ => Some(format!("its {name} differs")),
        };
        let is_same_algorithm = self.parts.first() == stored.parts.first();
        // A part that only one has, such as an engine's search, is why the others differ.
        let unmatched = match (stored.lacked_by(self), self.lacked_by(stored)) {
            (Some((name, Part::Text(old))), _) if is_same_algorithm => {
                return Some(format!("it has {}={}", name.escape_debug(), shown(old)));
            }
            (_, Some((name, Part::Text(new)))) if is_same_algorithm => {
                return Some(format!("it lacks {name}={}", shown(new)));
            }
            (old, new) => old.or(new),
        };
        Some(match self.parts.iter().find_map(changed) {
            Some(difference) => difference,
            None if unmatched.is_some() => "another command or algorithm wrote it".into(),
            None if stored.seed != self.seed => {
                format!("its seed is {}, not {}", stored.seed, self.seed)
            }
            None if self.start.is_some() && self.start != stored.start => {
                "it had another start, which a resumed run may leave out".into()
            }
            None => return None,
        })
    }

    /// The first of its parts that `other` neither has nor implies.
    fn lacked_by(&self, other: &Self) -> Option<&(String, Part)> {
        let is_implied = |(name, part): &(String, Part)| matches!(part, Part::Text(value) if IMPLIED.contains(&(name, value)));
        (self.parts.iter()).find(|at| other.part(&at.0).is_none() && !is_implied(at))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.part(name).is_some()
    }

    fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|at| at.0 == name).map(|at| &at.1)
    }
}

/// A part's text for a message. A word among an engine's parameters is stored with its quotes.
fn shown(text: &str) -> impl Display {
    text.trim_matches('"').escape_debug()
}

/// The XXH64 of a value's CBOR, which is the same on every machine and with every compiler.
fn hash(value: impl Serialize) -> u64 {
    struct Sink(XxHash64);

    impl Write for Sink {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut sink = Sink(XxHash64::default());
    ciborium::into_writer(&value, BufWriter::new(&mut sink)).expect("it can be serialised");
    sink.0.finish()
}
