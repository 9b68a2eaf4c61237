//! Which variables a waveform has, and where their values lie in a sample.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::derived::{Derived, Spelling};
use super::filter::Filter;
use super::{Error, Note, Options};
use crate::rtl::verilog::BadPrefix;
use crate::rtl::{Part, Shape, is_identifier};
use crate::sim::signals::similar;
use crate::sim::{MemoryId, Probe, SignalInfo, SignalKind, Simulator};

/// The first two traces, which are also the first two values of a sample.
pub(super) const CLOCK: usize = 0;
pub(super) const RESET: usize = 1;

/// Each word of a RAM is read in each cycle, and is a line in a viewer.
const MOST_WORDS: usize = 1 << 16;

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

/// How a viewer should show a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Radix {
    Unsigned,
    Signed,
    Ascii,
    /// Not at all, since its elements are variables too.
    Hidden,
}

/// A variable of the Verilog, or one that explains it.
pub(super) struct Variable {
    /// The top module and the instances below it, joined by dots.
    pub scope: String,
    pub name: String,
    pub kind: SignalKind,
    pub stage: Option<String>,
    pub trace: usize,
    pub radix: Radix,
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
    /// The values that follow those of the probes.
    pub derived: Vec<Derived>,
}

/// A selection in the making.
struct Chooser<'a> {
    chosen: Selection,
    simulator: &'a Simulator,
    top: &'a str,
    filter: Filter<'a>,
    /// The trace of a node's elements.
    known: HashMap<(usize, Range<u32>), usize>,
    /// The derived traces. Until all probes are known, their elements count from 0.
    late: Vec<usize>,
    derived_len: usize,
    words: usize,
}

impl Selection {
    /// With `notes`, even if there are none, states get their names and wide ports their elements.
    pub fn new(
        simulator: &Simulator,
        options: &Options,
        notes: Option<&[Note]>,
    ) -> Result<Self, Error> {
        let top = format!("{}_{}", options.prefix, simulator.design.name);
        if !is_identifier(&top) {
            return Err(BadPrefix(options.prefix.clone()).into());
        }
        let implicit = [CLOCK, RESET].map(|i| Trace {
            elements: i..i + 1,
            width: 1,
        });
        let mut chooser = Chooser {
            chosen: Self {
                variables: Vec::new(),
                traces: implicit.into(),
                probes: Vec::new(),
                derived: Vec::new(),
            },
            simulator,
            top: &top,
            filter: Filter::new(&options.signals, &top)?,
            known: HashMap::new(),
            late: Vec::new(),
            derived_len: 0,
            words: 0,
        };
        let (mut rams, mut chosen_rams) = (Filter::new(&options.rams, &top)?, Vec::new());
        for (path, id) in simulator.memories().filter(|_| !options.rams.is_empty()) {
            let (scope, name) = path.rsplit_once('.').unwrap_or(("", path));
            chosen_rams.extend(rams.accepts(scope, &[name]).then_some((scope, name, id)));
        }
        if let Some(glob) = rams.unused(&options.rams) {
            let names = (simulator.memories()).filter_map(|(path, _)| path.rsplit('.').next());
            let names = Vec::from_iter(BTreeSet::from_iter(names.map(String::from)));
            return Err(Error::NoRam { glob, names });
        }
        for signals in simulator.signals().chunk_by(|a, b| a.scope() == b.scope()) {
            let scope = signals[0].scope();
            chooser.implicit(scope);
            let own = notes.into_iter().flatten().enumerate();
            for (number, note) in own.filter(|(_, note)| note.scope == scope) {
                chooser.note(number, note);
            }
            for signal in signals {
                chooser.signal(signal, notes.is_some());
            }
            for &(_, name, id) in chosen_rams.iter().filter(|ram| ram.0 == scope) {
                chooser.ram(scope, name, id)?;
            }
        }
        if let Some(glob) = chooser.filter.unused(&options.signals) {
            let paths = simulator.signals().iter().map(|s| s.path.as_str());
            let near = similar(&glob.replace('*', ""), paths);
            return Err(Error::NoMatch { glob, near });
        }
        let (mut this, late) = (chooser.chosen, chooser.late);
        let probed = this.probed_len();
        for trace in late {
            let elements = &mut this.traces[trace].elements;
            *elements = elements.start + probed..elements.end + probed;
        }
        Ok(this)
    }

    /// The values in a sample before those that are derived.
    pub fn probed_len(&self) -> usize {
        RESET + 1 + self.probes.len()
    }

    /// The values in a sample.
    pub fn sample_len(&self) -> usize {
        self.probed_len() + self.derived.iter().map(Derived::len).sum::<usize>()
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
}

impl Chooser<'_> {
    /// Adds a plain wire.
    fn variable(&mut self, scope: &str, name: &str, trace: usize) -> &mut Variable {
        let variables = &mut self.chosen.variables;
        variables.push(Variable {
            scope: joined(self.top, scope),
            name: name.into(),
            kind: SignalKind::Wire,
            stage: None,
            trace,
            radix: Radix::Unsigned,
        });
        variables.last_mut().expect("one was just added")
    }

    fn implicit(&mut self, scope: &str) {
        for (name, trace) in [("clk", CLOCK), ("rst", RESET)] {
            if self.filter.accepts(scope, &[name]) || scope.is_empty() {
                self.variable(scope, name, trace).kind = SignalKind::Input;
            }
        }
    }

    fn signal(&mut self, signal: &SignalInfo, explains: bool) {
        let (scope, mut parts) = (signal.scope(), parts(signal));
        let elements = Part::of(&signal.name, signal.shape);
        let is_split = explains && elements.len() > parts.len();
        if is_split {
            parts.extend(elements);
        }
        for Part { name, elements } in parts {
            if !self.filter.accepts(scope, &[&name, &signal.name]) {
                continue;
            }
            let is_hidden = is_split && elements.len() > 1;
            let trace = self.probed(signal, elements);
            let variable = self.variable(scope, &name, trace);
            (variable.kind, variable.stage) = (signal.kind, signal.stage.clone());
            if is_hidden {
                variable.radix = Radix::Hidden;
            }
        }
        if explains && !signal.states.is_empty() {
            self.state_name(signal);
        }
    }

    fn state_name(&mut self, signal: &SignalInfo) {
        let name = format!("{}_name", signal.name.trim_end_matches("_q"));
        let is_taken = self.simulator.has(&joined(signal.scope(), &name));
        let names = [&name[..], &signal.name];
        if is_taken || !self.filter.accepts(signal.scope(), &names) {
            return;
        }
        // The state is chosen with its name, so that its trace has a variable.
        let state = self.probed(signal, 0..1);
        if !self.filter.accepts(signal.scope(), &[&signal.name]) {
            self.variable(signal.scope(), &signal.name, state).kind = signal.kind;
        }
        let spelling = Spelling::new(&signal.states);
        let (trace, place) = (
            self.derived(spelling.shape),
            self.chosen.traces[state].elements.start,
        );
        (self.chosen.derived).push(Derived::StateName(place, spelling));
        let variable = self.variable(signal.scope(), &name, trace);
        (variable.kind, variable.radix) = (signal.kind, Radix::Ascii);
    }

    fn note(&mut self, number: usize, note: &Note) {
        if self.filter.accepts(&note.scope, &[&note.name]) {
            let shape = Shape::from(note.width.clamp(2, 64));
            let trace = self.derived(shape);
            (self.chosen.derived).push(Derived::Note(number, shape.mask()));
            let variable = self.variable(&note.scope, &note.name, trace);
            (variable.stage, variable.radix) = (Some(note.group.clone()), Radix::Signed);
        }
    }

    fn ram(&mut self, scope: &str, name: &str, id: MemoryId) -> Result<(), Error> {
        let memory = &self.simulator.design.memories[id.0];
        let parts = Part::of(name, memory.shape);
        self.words += memory.depth * parts.len();
        if self.words > MOST_WORDS {
            return Err(Error::LargeRam {
                path: memory.path.clone(),
                words: self.words,
                most: MOST_WORDS,
            });
        }
        let count = memory.depth * memory.shape.len as usize;
        self.chosen.derived.push(Derived::Words(id, count));
        for address in 0..memory.depth {
            for part in &parts {
                let trace = self.derived(Shape::vector(part.elements.len(), memory.shape.width));
                let word = self.variable(scope, &format!("{}[{address}]", part.name), trace);
                (word.kind, word.stage) = (SignalKind::Register, Some(format!("RAM {name}")));
            }
        }
        Ok(())
    }

    /// The trace of a signal's elements.
    fn probed(&mut self, signal: &SignalInfo, elements: Range<u32>) -> usize {
        let (design, chosen) = (&self.simulator.design, &mut self.chosen);
        let node = design.source(design.names[signal.probe.signal].node);
        *self
            .known
            .entry((node, elements.clone()))
            .or_insert_with(|| {
                let start = chosen.probed_len();
                let probes = elements.filter_map(|element| signal.probe.element(element as usize));
                chosen.probes.extend(probes);
                chosen.traces.push(Trace {
                    elements: start..chosen.probed_len(),
                    width: signal.shape.width,
                });
                chosen.traces.len() - 1
            })
    }

    /// A trace of the next derived values.
    fn derived(&mut self, shape: Shape) -> usize {
        let (start, trace) = (self.derived_len, self.chosen.traces.len());
        self.derived_len += shape.len as usize;
        self.chosen.traces.push(Trace {
            elements: start..self.derived_len,
            width: shape.width,
        });
        self.late.push(trace);
        trace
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

pub(super) fn joined(outer: &str, inner: &str) -> String {
    match (outer, inner) {
        ("", only) | (only, "") => only.into(),
        _ => format!("{outer}.{inner}"),
    }
}
