//! Which variables a waveform has, and where their values lie in a sample.

use std::collections::HashMap;
use std::ops::Range;

use globset::GlobBuilder;

use super::{Error, Options};
use crate::rtl::verilog::BadPrefix;
use crate::rtl::{Part, is_identifier};
use crate::sim::signals::similar;
use crate::sim::{Probe, SignalInfo, SignalKind, Simulator};

/// The first two traces, which are also the first two values of a sample.
pub(super) const CLOCK: usize = 0;
pub(super) const RESET: usize = 1;

/// A sequence of values. Variables that are wired together share one.
#[derive(Clone)]
pub(super) struct Trace {
    /// Its place in a sample, lowest bits first.
    pub elements: Range<usize>,
    /// Bits in each element.
    pub width: u32,
}

impl Trace {
    pub fn bits(&self) -> u32 {
        self.elements.len() as u32 * self.width
    }
}

/// A variable of the Verilog.
pub(super) struct Variable {
    /// The top module and the instances below it, joined by dots.
    pub scope: String,
    pub name: String,
    pub kind: SignalKind,
    pub stage: Option<String>,
    pub trace: usize,
}

/// A step of the walk through the hierarchy with which both formats begin.
pub(super) enum Declaration<'a> {
    Enter(&'a str),
    Variable(&'a Variable),
    Leave,
}

pub(super) struct Selection {
    /// Those of one instance are together, and come before those of the instances inside it.
    pub variables: Vec<Variable>,
    pub traces: Vec<Trace>,
    /// One for each element of each trace after the clock and the reset.
    pub probes: Vec<Probe>,
}

impl Selection {
    pub fn new(simulator: &Simulator, options: &Options) -> Result<Self, Error> {
        let design = &simulator.design;
        let top = format!("{}_{}", options.prefix, design.name);
        if !is_identifier(&top) {
            return Err(BadPrefix(options.prefix.clone()).into());
        }
        let mut filter = Filter::new(&options.signals, &top)?;
        let implicit = [CLOCK, RESET].map(|i| Trace {
            elements: i..i + 1,
            width: 1,
        });
        let mut this = Self {
            variables: Vec::new(),
            traces: implicit.into(),
            probes: Vec::new(),
        };
        let mut known = HashMap::new();
        for signals in simulator.signals().chunk_by(|a, b| a.scope() == b.scope()) {
            let inner = signals[0].scope();
            let variable = |name: &str, kind, stage, trace| Variable {
                scope: joined(&top, inner),
                name: name.into(),
                kind,
                stage,
                trace,
            };
            for (name, trace) in [("clk", CLOCK), ("rst", RESET)] {
                if filter.accepts(inner, &[name]) || inner.is_empty() {
                    let port = variable(name, SignalKind::Input, None, trace);
                    this.variables.push(port);
                }
            }
            for signal in signals {
                let node = design.source(design.names[signal.probe.signal].node);
                for Part { name, elements } in parts(signal) {
                    if filter.accepts(inner, &[&name, &signal.name]) {
                        let trace = known.entry((node, elements.clone()));
                        let trace = *trace.or_insert_with(|| this.trace(signal, elements));
                        let stage = signal.stage.clone();
                        let part = variable(&name, signal.kind, stage, trace);
                        this.variables.push(part);
                    }
                }
            }
        }
        match filter.used.iter().position(|used| !used) {
            None => Ok(this),
            Some(unused) => {
                let glob = options.signals[unused].clone();
                let paths = simulator.signals().iter().map(|s| s.path.as_str());
                let near = similar(&glob.replace('*', ""), paths);
                Err(Error::NoMatch { glob, near })
            }
        }
    }

    /// The values in a sample.
    pub fn sample_len(&self) -> usize {
        RESET + 1 + self.probes.len()
    }

    pub fn declarations(&self) -> Vec<Declaration<'_>> {
        let (mut steps, mut open) = (Vec::new(), Vec::new());
        for variable in &self.variables {
            let wanted: Vec<&str> = variable.scope.split('.').collect();
            let shared = open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            steps.extend(open[shared..].iter().map(|_| Declaration::Leave));
            steps.extend(wanted[shared..].iter().map(|name| Declaration::Enter(name)));
            steps.push(Declaration::Variable(variable));
            open = wanted;
        }
        steps.extend(open.iter().map(|_| Declaration::Leave));
        steps
    }

    /// ` [7:0]` for a variable of eight bits, and nothing for a single bit.
    pub fn range(&self, variable: &Variable) -> String {
        match self.traces[variable.trace].bits() {
            1 => String::new(),
            bits => format!(" [{}:0]", bits - 1),
        }
    }

    fn trace(&mut self, signal: &SignalInfo, elements: Range<u32>) -> usize {
        let start = self.sample_len();
        let probes = elements.filter_map(|element| signal.probe.element(element as usize));
        self.probes.extend(probes);
        self.traces.push(Trace {
            elements: start..self.sample_len(),
            width: signal.shape.width,
        });
        self.traces.len() - 1
    }
}

/// A signal's variables.
fn parts(signal: &SignalInfo) -> Vec<Part> {
    match signal.kind {
        SignalKind::Input | SignalKind::Output => vec![Part {
            name: signal.name.clone(),
            elements: 0..signal.shape.len,
        }],
        SignalKind::Register | SignalKind::Wire => Part::of(&signal.name, signal.shape),
    }
}

fn joined(outer: &str, inner: &str) -> String {
    match (outer, inner) {
        ("", only) | (only, "") => only.into(),
        _ => format!("{outer}.{inner}"),
    }
}

/// The user's globs, and whether each has chosen anything.
struct Filter<'a> {
    globs: globset::GlobSet,
    used: Vec<bool>,
    top: &'a str,
}

impl<'a> Filter<'a> {
    fn new(globs: &[String], top: &'a str) -> Result<Self, Error> {
        let build = |glob: &String| GlobBuilder::new(glob).backslash_escape(true).build();
        let built: Result<Vec<_>, _> = globs.iter().map(build).collect();
        Ok(Self {
            globs: globset::GlobSet::new(built?)?,
            used: vec![false; globs.len()],
            top,
        })
    }

    /// Whether a variable in `scope` that goes by these names is chosen.
    fn accepts(&mut self, scope: &str, names: &[&str]) -> bool {
        if self.used.is_empty() {
            return true;
        }
        let mut candidates: Vec<String> = names.iter().map(|&name| name.into()).collect();
        for name in names {
            let path = joined(scope, name);
            for path in [joined(self.top, &path), path] {
                let instances = path
                    .match_indices('.')
                    .map(|(end, _)| path[..end].to_owned());
                candidates.extend(instances);
                candidates.push(path);
            }
        }
        let matches = candidates.iter().flat_map(|text| self.globs.matches(text));
        let matches: Vec<usize> = matches.collect();
        matches.iter().for_each(|&glob| self.used[glob] = true);
        !matches.is_empty()
    }
}
