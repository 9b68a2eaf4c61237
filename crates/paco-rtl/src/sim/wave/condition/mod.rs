//! The condition of a trigger: an expression over a simulator's signals and its user's own values.

mod parse;

use super::Error;
use crate::sim::error::suggest;
use crate::sim::signals::similar;
use crate::sim::{Probe, Sampler, Simulator};
use parse::{Name, Tree};

/// An expression such as `shell.control.state_q == GATHER && trace_ant_o[1] > 6`.
#[derive(Debug, Clone)]
pub struct Condition {
    tree: Tree<usize>,
    leaves: Vec<Leaf>,
    sampler: Sampler,
    values: Vec<u64>,
}

/// What a name stands for.
#[derive(Debug, Clone)]
enum Leaf {
    /// Sampled elements of this width, the lowest first.
    Signal(std::ops::Range<usize>, u32),
    /// A bit of a sampled element.
    Bit(usize, usize),
    State(u64),
    /// One of the values that the user gives.
    Given(usize),
}

impl Condition {
    /// Reads `text`. A name is one of `given`, a signal, or a state of a machine that the text
    /// names. A path may begin with the scope `top`, and may lack its start if the rest is unique.
    pub fn new(
        text: &str,
        simulator: &Simulator,
        top: &str,
        given: &[String],
    ) -> Result<Self, Error> {
        let refuse = |cause| Error::Trigger {
            text: text.into(),
            cause,
        };
        let (tree, names) = parse::parse(text).map_err(refuse)?;
        let mut scope = Scope {
            simulator,
            top: format!("{top}."),
            given,
            probes: Vec::new(),
        };
        // A state may stand before its machine.
        let found = Vec::from_iter(names.iter().map(|&name| scope.leaf(name)));
        let leaves = names
            .iter()
            .zip(found)
            .map(|(&(name, _), found)| found?.map_or_else(|| scope.state(name), Ok));
        let leaves = leaves.collect::<Result<_, _>>().map_err(refuse)?;
        let sampler = simulator.sampler(&scope.probes);
        Ok(Self {
            tree,
            leaves,
            values: vec![0; sampler.len()],
            sampler,
        })
    }

    /// Whether it names the value at this place among those that are given.
    pub fn uses(&self, given: usize) -> bool {
        (self.leaves.iter()).any(|leaf| matches!(leaf, Leaf::Given(own) if *own == given))
    }

    /// Whether the given values that are not missing leave it a chance, whatever the signals are.
    pub fn may_hold(&self, given: impl Fn(usize) -> Option<i64>) -> bool {
        let value = |&leaf: &usize| match self.leaves[leaf] {
            Leaf::Given(place) => given(place).map(i128::from),
            _ => None,
        };
        self.tree.value(&value) != Some(0)
    }

    /// Reads the signals of the present cycle.
    pub fn sample(&mut self, simulator: &mut Simulator) {
        simulator.sample(&self.sampler, &mut self.values);
    }

    /// Whether it is not 0, with the last sample and a value for each of the given names. It
    /// does not hold if that depends on a value that is missing.
    pub fn holds(&self, given: impl Fn(usize) -> Option<i64>) -> bool {
        let value = |&leaf: &usize| match self.leaves[leaf] {
            Leaf::Signal(ref elements, width) => {
                let elements = self.values[elements.clone()].iter().rev();
                Some(elements.fold(0, |all, &element| all << width | i128::from(element)))
            }
            Leaf::Bit(element, bit) => Some((self.values[element] >> bit & 1).into()),
            Leaf::State(value) => Some(value.into()),
            Leaf::Given(place) => given(place).map(i128::from),
        };
        self.tree.value(&value).is_some_and(|value| value != 0)
    }
}

/// The names that a condition may use, and the signals that it has used.
struct Scope<'a> {
    simulator: &'a Simulator,
    top: String,
    given: &'a [String],
    probes: Vec<Probe>,
}

impl Scope<'_> {
    fn paths(&self) -> impl Iterator<Item = &str> {
        let signals = self.simulator.signals().iter().map(|signal| &signal.path);
        self.given.iter().chain(signals).map(String::as_str)
    }

    /// The whole path that `name` stands for.
    fn complete(&self, name: &str) -> Result<Option<String>, String> {
        let name = name.strip_prefix(&self.top).unwrap_or(name);
        let exists = |path: &String| self.given.contains(path) || self.simulator.has(path);
        if exists(&name.into()) {
            return Ok(Some(name.into()));
        }
        let signals = self.simulator.signals();
        let scopes = signals.chunk_by(|a, b| a.scope() == b.scope());
        let paths = scopes.map(|signals| format!("{}.{name}", signals[0].scope()));
        match &Vec::from_iter(paths.filter(exists))[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.clone())),
            all @ [first, second, ..] => Err(format!(
                "{} signals are called {name}; give more of the path, as in {first} or {second}",
                all.len()
            )),
        }
    }

    /// `None` if nothing has that name.
    fn leaf(&mut self, (name, index): Name) -> Result<Option<Leaf>, String> {
        let Some(path) = self.complete(name)? else {
            return Ok(None);
        };
        if let Some(place) = self.given.iter().position(|given| *given == path) {
            return match index {
                None => Ok(Some(Leaf::Given(place))),
                Some(_) => Err(format!("{name} has no elements")),
            };
        }
        let mut probe = (self.simulator.find(&path)).map_err(|cause| cause.to_string())?;
        let first = (self.probes.iter().map(|probe| probe.shape().len as usize)).sum();
        let (len, width) = (probe.shape().len as usize, probe.shape().width);
        let leaf = match index {
            None if probe.shape().bits() > 64 => {
                return Err(format!(
                    "{name} has {len} elements; choose one, as in {name}[0]"
                ));
            }
            None => Leaf::Signal(first..first + len, width),
            Some(bit) if len == 1 && bit < width as usize => Leaf::Bit(first, bit),
            Some(_) if len == 1 => return Err(format!("{name} has bits 0 to {}", width - 1)),
            Some(element) => {
                let past = || format!("{name} has elements 0 to {}", len - 1);
                probe = probe.element(element).ok_or_else(past)?;
                Leaf::Signal(first..first + 1, width)
            }
        };
        self.probes.push(probe);
        Ok(Some(leaf))
    }

    fn state(&self, name: &str) -> Result<Leaf, String> {
        let machines = (self.probes.iter()).map(|probe| &self.simulator.signals()[probe.signal]);
        let states = machines.flat_map(|machine| &machine.states);
        let mut named = states.clone().filter(|(_, state)| *state == name);
        let Some((&value, _)) = named.next() else {
            let states = states.map(|(_, state)| state.as_str());
            let near = similar(name, self.paths().chain(states));
            return Err(format!("no signal is called {name}{}", suggest(&near)));
        };
        match named.all(|(&other, _)| other == value) {
            true => Ok(Leaf::State(value)),
            false => Err(format!(
                "two of its machines have a state {name}; give its number"
            )),
        }
    }
}
