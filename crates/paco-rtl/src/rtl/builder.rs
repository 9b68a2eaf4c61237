//! Describes one module. The first mistake is kept, with its place in the Rust source, and
//! returned by [`Builder::finish`], so that descriptions read as plain expressions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::Location;
use std::sync::Arc;

use super::latency::{self, Latency};
use super::netlist::{Module, Netlist, Node, NodeId, Op, Port, Register, Shape, Statement};
use super::{Error, prune, validate};

/// The longest vector; a longer one is surely a mistake, and would exhaust the compiler.
const MAX_ELEMENTS: u32 = 1 << 12;

/// A module under construction.
pub struct Builder {
    pub(super) module: RefCell<Netlist>,
    /// Equal expressions share one node.
    known: RefCell<HashMap<(Op, Shape), NodeId>>,
    mistake: RefCell<Option<String>>,
    latencies: RefCell<Vec<Latency>>,
}

/// A value in the module that a [`Builder`] describes.
#[derive(Debug, Clone, Copy)]
pub struct Signal<'m> {
    pub(super) m: &'m Builder,
    pub(super) id: NodeId,
    pub(super) shape: Shape,
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Builder({})", self.module.borrow().name)
    }
}

impl Builder {
    /// Starts a module. `purpose` heads its Verilog file.
    pub fn new(name: &str, purpose: &str) -> Self {
        let module = Netlist {
            name: name.into(),
            purpose: purpose.into(),
            ..Netlist::default()
        };
        Self {
            module: module.into(),
            known: RefCell::default(),
            mistake: RefCell::default(),
            latencies: RefCell::default(),
        }
    }

    /// The input called `{name}_i`. Asking again gives the same one.
    #[track_caller]
    pub fn input(&self, name: &str, shape: impl Into<Shape>) -> Signal<'_> {
        let (name, shape) = (format!("{name}_i"), shape.into());
        let inputs = self.module.borrow().inputs.clone();
        let known = inputs.iter().position(|port| port.name == name);
        let signal = self.node(Op::Input(known.unwrap_or(inputs.len())), shape);
        let node = signal.id;
        match known {
            Some(index) => self.require(inputs[index].node == node, || {
                format!("input {name} has two shapes")
            }),
            None => self.module.borrow_mut().inputs.push(Port {
                name,
                node,
                ..Port::default()
            }),
        }
        signal
    }

    /// An output called `{name}_o`.
    #[track_caller]
    pub fn output(&self, name: &str, value: Signal<'_>) {
        let (name, node) = (format!("{name}_o"), self.own(value));
        self.module.borrow_mut().outputs.push(Port {
            name,
            node,
            ..Port::default()
        });
    }

    /// A constant with `value` in every element.
    #[track_caller]
    pub fn constant(&self, shape: impl Into<Shape>, value: u64) -> Signal<'_> {
        let shape = self.legal(shape.into());
        self.constants(shape.width, &vec![value; shape.len as usize])
    }

    /// A constant vector.
    #[track_caller]
    pub fn constants(&self, width: u32, values: &[u64]) -> Signal<'_> {
        let shape = Shape::vector(values.len(), width);
        let fit = values.iter().all(|&value| value <= shape.mask());
        self.require(fit, || format!("{values:?} needs more than {width} bits"));
        self.node(Op::Constant(values.to_vec()), shape)
    }

    /// A scalar constant that is a `localparam` in Verilog, such as a state or an address.
    #[track_caller]
    pub fn label(&self, name: &str, width: u32, value: u64) -> Signal<'_> {
        let plain = self.constant(width, value);
        let mut module = self.module.borrow_mut();
        let node = Node {
            name: Some(name.to_uppercase()),
            ..module.nodes[plain.id].clone()
        };
        let id = module.nodes.iter().position(|known| *known == node);
        let id = id.unwrap_or_else(|| {
            module.nodes.push(node);
            module.nodes.len() - 1
        });
        Signal { id, ..plain }
    }

    /// Labels for the states of a machine, numbered from 0.
    #[track_caller]
    pub fn states<const N: usize>(&self, names: [&str; N]) -> [Signal<'_>; N] {
        let width = super::bits_for(N.saturating_sub(1) as u64);
        std::array::from_fn(|i| self.label(names[i], width, i as u64))
    }

    /// A data register called `{name}_q`, which ignores the reset. See [`Signal::set`].
    #[track_caller]
    pub fn register(&self, name: &str, shape: impl Into<Shape>) -> Signal<'_> {
        self.declare(name, shape.into(), None, None)
    }

    /// A register called `{name}_q` that the reset sets to `reset`.
    #[track_caller]
    pub fn control(&self, name: &str, shape: impl Into<Shape>, reset: u64) -> Signal<'_> {
        self.declare(name, shape.into(), Some(reset), None)
    }

    /// A one-bit [`control`](Self::control) register that the reset clears, with what it means.
    #[track_caller]
    pub fn bit(&self, name: &str, meaning: &str) -> Signal<'_> {
        self.control(name, 1, 0).about(meaning)
    }

    /// `value` one cycle later, in a data register.
    #[track_caller]
    pub fn delay(&self, name: &str, value: Signal<'_>) -> Signal<'_> {
        let register = self.register(name, value.shape);
        register.set(value);
        register
    }

    /// `value` one cycle later, in a register that the reset clears.
    #[track_caller]
    pub fn flag(&self, name: &str, value: Signal<'_>) -> Signal<'_> {
        let register = self.control(name, value.shape, 0);
        register.set(value);
        register
    }

    /// The elements of `parts`, one after another, as one vector.
    #[track_caller]
    pub fn join<'m>(&'m self, parts: impl IntoIterator<Item = Signal<'m>>) -> Signal<'m> {
        let (mut elements, mut width) = (Vec::new(), None);
        for part in parts {
            let same = *width.get_or_insert(part.width()) == part.width();
            self.require(same, || "joined vectors differ in width".into());
            let id = self.own(part);
            elements.extend((0..part.shape.len).map(|i| Some((id, i))));
        }
        self.pick(elements, width.unwrap_or(1))
    }

    /// What `then` describes happens only in cycles in which `condition` is 1.
    ///
    /// The simulator branches here and skips the logic that only `then` needs, so this suits
    /// conditions that are rare or steady; [`Signal::select`] suits the others.
    #[track_caller]
    pub fn when<T>(&self, condition: Signal<'_>, then: impl FnOnce() -> T) -> T {
        let mut result = None;
        self.either(condition, || result = Some(then()), || {});
        result.expect("`either` describes both of its branches")
    }

    /// [`when`](Self::when), with statements for the other cycles.
    #[track_caller]
    pub fn either(&self, condition: Signal<'_>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        self.require(condition.shape.bits() == 1, || {
            "a condition must be one bit".into()
        });
        let (then, otherwise) = (self.statements(then), self.statements(otherwise));
        self.push(Statement::When(self.own(condition), then, otherwise));
    }

    /// What `then` describes happens only while `selector` equals the constant `label`.
    /// Cases on one selector that follow each other make one `case` statement.
    #[track_caller]
    pub fn case(&self, selector: Signal<'_>, label: Signal<'_>, then: impl FnOnce()) {
        let arm = (self.own(label), self.statements(then));
        let op = |id: NodeId| self.module.borrow().nodes[id].op.clone();
        let fits = label.shape == selector.shape && label.len() == 1;
        self.require(fits && matches!(op(arm.0), Op::Constant(_)), || {
            "a case needs a constant of the selector's width".into()
        });
        let last = self.module.borrow_mut().body.pop();
        let mut arms = match last {
            Some(Statement::Switch(id, arms)) if id == selector.id => arms,
            other => {
                self.module.borrow_mut().body.extend(other);
                Vec::new()
            }
        };
        let fresh = arms.iter().all(|(known, _)| op(*known) != op(arm.0));
        self.require(fresh, || "two cases have one value".into());
        arms.push(arm);
        self.push(Statement::Switch(self.own(selector), arms));
    }

    /// A remark in the Verilog, above the statements that follow.
    pub fn comment(&self, text: &str) {
        self.push(Statement::Comment(text.into()));
    }

    /// Makes the module fail to build unless the shortest path from `from` to `to` has `cycles`
    /// registers. Paths lead through instances, RAMs and conditions; a signal's path to itself is
    /// a loop. The path may be described later.
    #[track_caller]
    pub fn check_latency(&self, from: Signal<'_>, to: Signal<'_>, cycles: u32) {
        let (from, to, location) = (self.own(from), self.own(to), Location::caller().to_string());
        self.latencies.borrow_mut().push(Latency {
            from,
            to,
            cycles,
            location,
        });
    }

    /// Checks the module and drops what can reach no output.
    pub fn finish(&self) -> Result<Arc<Module>, Error> {
        self.checked(true)
    }

    pub(super) fn checked(&self, keep_unread_inputs: bool) -> Result<Arc<Module>, Error> {
        let mut module = self.module.borrow().clone();
        let checked = match self.mistake.borrow().clone() {
            Some(mistake) => Err(mistake),
            None => validate::drivers(&module).and_then(|()| {
                latency::check(&module, &self.latencies.borrow())?;
                prune::prune(&mut module, keep_unread_inputs);
                module.feedthrough = validate::feedthrough(&module)?;
                validate::names(&module)
            }),
        };
        match checked {
            Ok(()) => Ok(Arc::new(Module(module))),
            Err(cause) => Err(Error {
                module: module.name,
                cause,
            }),
        }
    }

    #[track_caller]
    pub(super) fn declare(
        &self,
        name: &str,
        shape: Shape,
        reset: Option<u64>,
        stage: Option<&str>,
    ) -> Signal<'_> {
        self.require(reset.unwrap_or(0) <= shape.mask(), || {
            format!("the reset value of {name} does not fit")
        });
        let index = self.module.borrow().registers.len();
        self.module.borrow_mut().registers.push(Register {
            name: format!("{name}_q"),
            shape,
            reset,
            valid: None,
            about: String::new(),
            stage: stage.map(str::to_owned),
        });
        self.node(Op::Register(index), shape)
    }

    /// A vector of other vectors' elements. Picks of picks are followed to their sources.
    #[track_caller]
    pub(super) fn pick(&self, mut elements: Vec<Option<(NodeId, u32)>>, width: u32) -> Signal<'_> {
        let shape = Shape::vector(elements.len(), width);
        let module = self.module.borrow();
        for element in &mut elements {
            if let Some((id, i)) = *element
                && let (Op::Pick(inner), None) = (&module.nodes[id].op, &module.nodes[id].name)
            {
                *element = inner.get(i as usize).copied().flatten();
            }
        }
        if let Some(&Some((id, _))) = elements.first()
            && module.nodes[id].shape == shape
            && (0..).zip(&elements).all(|(i, &e)| e == Some((id, i)))
        {
            return Signal { m: self, id, shape };
        }
        let constant = |element: &Option<(NodeId, u32)>| match *element {
            None => Some(0),
            Some((id, i)) => match &module.nodes[id].op {
                Op::Constant(values) => values.get(i as usize).copied(),
                _ => None,
            },
        };
        let values: Option<Vec<u64>> = elements.iter().map(constant).collect();
        drop(module);
        self.node(values.map_or(Op::Pick(elements), Op::Constant), shape)
    }

    #[track_caller]
    pub(super) fn node(&self, op: Op, shape: Shape) -> Signal<'_> {
        let shape = self.legal(shape);
        let mut known = self.known.borrow_mut();
        let id = *known.entry((op.clone(), shape)).or_insert_with(|| {
            let nodes = &mut self.module.borrow_mut().nodes;
            let name = None;
            nodes.push(Node { op, shape, name });
            nodes.len() - 1
        });
        Signal { m: self, id, shape }
    }

    /// The node of a signal, which must belong to this module.
    #[track_caller]
    pub(super) fn own(&self, signal: Signal<'_>) -> NodeId {
        if std::ptr::eq(self, signal.m) {
            return signal.id;
        }
        self.require(false, || "a signal of another module is used".into());
        self.constant(signal.shape, 0).id
    }

    pub(super) fn push(&self, statement: Statement) {
        self.module.borrow_mut().body.push(statement);
    }

    #[track_caller]
    pub(super) fn require(&self, holds: bool, cause: impl FnOnce() -> String) {
        if !holds && self.mistake.borrow().is_none() {
            self.mistake
                .replace(Some(format!("{} ({})", cause(), Location::caller())));
        }
    }

    #[track_caller]
    pub(super) fn legal(&self, shape: Shape) -> Shape {
        let legal = Shape {
            len: shape.len.clamp(1, MAX_ELEMENTS),
            width: shape.width.clamp(1, 64),
        };
        self.require(legal == shape, || {
            format!("a signal has 1 to {MAX_ELEMENTS} elements of 1 to 64 bits, not {shape:?}")
        });
        legal
    }

    fn statements(&self, describe: impl FnOnce()) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.module.borrow_mut().body);
        describe();
        std::mem::replace(&mut self.module.borrow_mut().body, outer)
    }
}
