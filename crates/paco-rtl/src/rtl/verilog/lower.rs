//! Turns each node of a netlist into terms, one for each of its variables (see [`Part::of`]).

use super::layout::literal;
use super::term::{Kind, TermId, Terms};
use crate::rtl::netlist::{Binary, NodeId, Op, Shift};
use crate::rtl::{Module, Part, Shape, bits_for};

pub(super) struct Lowered<'a> {
    module: &'a Module,
    pub terms: Terms,
    /// For each node, a term for each of its variables.
    pub parts: Vec<Vec<TermId>>,
    /// For each instance, what each of its outputs drives.
    pub pins: Vec<Vec<TermId>>,
}

impl<'a> Lowered<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut this = Self {
            module,
            terms: Terms::default(),
            parts: Vec::new(),
            pins: Vec::new(),
        };
        this.pins = (0..module.instances.len()).map(|i| this.pins(i)).collect();
        for (id, node) in module.nodes.iter().enumerate() {
            this.terms.origin = (id, None);
            let mut parts = this.lower(id);
            if let Some(name) = &node.name {
                for (term, part) in parts.iter_mut().zip(Part::of(name, node.shape)) {
                    let kind = match node.op {
                        Op::Constant(ref values) => Kind::Label(part.name, values[0]),
                        _ => Kind::Wire(part.name, *term),
                    };
                    *term = this.terms.shared(kind, this.terms.width(*term));
                }
            }
            this.parts.push(parts);
        }
        this
    }

    /// All elements of a node side by side.
    pub fn packed(&mut self, id: NodeId) -> TermId {
        self.terms.concat(self.parts[id].clone())
    }

    pub fn element(&mut self, id: NodeId, position: u32) -> TermId {
        match self.module.nodes[id].shape {
            Shape { len: 1, .. } => self.parts[id][0],
            Shape { width: 1, .. } => self.terms.slice(self.parts[id][0], position, 1),
            _ => self.parts[id][position as usize],
        }
    }

    pub fn variables(&mut self, register: usize) -> Vec<TermId> {
        let register = &self.module.registers[register];
        let variable = |part: Part| {
            let width = part.elements.len() as u32 * register.shape.width;
            self.terms.shared(Kind::Variable(part.name), width)
        };
        let parts = Part::of(&register.name, register.shape);
        parts.into_iter().map(variable).collect()
    }

    /// The variables of a value, from the term for each of its elements.
    pub fn each(
        &mut self,
        shape: Shape,
        mut element: impl FnMut(&mut Self, u32) -> TermId,
    ) -> Vec<TermId> {
        let elements = (0..shape.len).map(|position| {
            self.terms.origin.1 = (shape.len > 1).then_some(position);
            element(self, position)
        });
        let elements = elements.collect();
        self.terms.origin.1 = None;
        match shape.width {
            1 => vec![self.terms.concat(elements)],
            _ => elements,
        }
    }

    /// An instance's output that is also this module's needs no wire between the two ports.
    fn pins(&mut self, instance: usize) -> Vec<TermId> {
        let (module, child) = (self.module, &self.module.instances[instance].module);
        let pin = |output: usize| {
            let port = module.outputs.iter().find(|port| {
                let node = &module.nodes[port.node];
                node.op == Op::Output(instance, output) && node.name.is_none()
            });
            let kind = port.map_or(Kind::Pin(instance, output), |port| {
                Kind::Variable(port.name.clone())
            });
            let shape = child.nodes[child.outputs[output].node].shape;
            self.terms.shared(kind, shape.bits())
        };
        (0..child.outputs.len()).map(pin).collect()
    }

    fn lower(&mut self, id: NodeId) -> Vec<TermId> {
        let module = self.module;
        let (op, shape) = (&module.nodes[id].op, module.nodes[id].shape);
        let len = |id: NodeId| module.nodes[id].shape.len;
        let bits = shape.width == 1;
        let whole = match *op {
            Op::Register(register) => return self.variables(register),
            Op::Input(input) => {
                let name = module.inputs[input].name.clone();
                self.terms.shared(Kind::Variable(name), shape.bits())
            }
            Op::Output(instance, output) => self.pins[instance][output],
            Op::Read(memory, address) if len(address) == 1 => {
                let word = Kind::Word(memory, self.parts[address][0]);
                self.terms.shared(word, shape.bits())
            }
            Op::Reshape(a) => self.packed(a),
            Op::Not(a) if bits => self.terms.not(self.parts[a][0]),
            Op::Binary(kind @ (Binary::And | Binary::Or | Binary::Xor), a, b) if bits => {
                self.terms.binary(kind, self.parts[a][0], self.parts[b][0])
            }
            Op::Select(condition, one, zero) if bits => {
                let [mask, one, zero] = [condition, one, zero].map(|id| self.parts[id][0]);
                if len(condition) == 1 {
                    self.terms.select(mask, one, zero)
                } else {
                    // Like `?:`, this hides an unknown bit that is not chosen.
                    let others = self.terms.not(mask);
                    let one = self.terms.binary(Binary::And, mask, one);
                    let zero = self.terms.binary(Binary::And, others, zero);
                    self.terms.binary(Binary::Or, one, zero)
                }
            }
            Op::Reduce(Binary::Add, a) if bits => self.terms.reduce(Binary::Xor, self.parts[a][0]),
            Op::Reduce(kind, a) if bits => self.terms.reduce(kind, self.parts[a][0]),
            Op::Reduce(kind, a) => self.terms.combine(kind, &self.parts[a]),
            Op::First(a) => self.priority_encoder(self.parts[a][0], shape.width),
            _ => return self.each(shape, |this, i| this.lower_element(op, shape.width, i)),
        };
        if bits {
            return vec![whole];
        }
        let width = shape.width;
        self.each(shape, |this, i| this.terms.slice(whole, i * width, width))
    }

    fn lower_element(&mut self, op: &Op, width: u32, i: u32) -> TermId {
        match *op {
            Op::Constant(ref values) => return self.terms.literal(values[i as usize], width),
            Op::Pick(ref elements) => {
                return match elements[i as usize] {
                    Some((id, position)) => self.element(id, position),
                    None => self.terms.zeros(width),
                };
            }
            Op::Index(table, index) => {
                let index = self.element(index, i);
                return self.index(table, index);
            }
            _ => {}
        }
        let operands = op.operands().into_iter();
        let operands: Vec<_> = operands.map(|id| self.element(id, i)).collect();
        let (a, terms) = (operands[0], &mut self.terms);
        match *op {
            Op::Read(memory, _) => terms.shared(Kind::Word(memory, a), width),
            Op::Not(_) => terms.not(a),
            Op::Binary(kind, ..) => terms.binary(kind, a, operands[1]),
            Op::Multiply(.., signed) => terms.product(a, operands[1], signed),
            Op::Shift(Shift::Left, _, distance) => terms.shift(a, distance.into()),
            Op::Shift(Shift::Right, _, distance) => terms.shift(a, -i64::from(distance)),
            Op::Shift(Shift::RotateLeft, _, distance) => {
                let low = terms.slice(a, width - distance, distance);
                let high = terms.slice(a, 0, width - distance);
                terms.concat(vec![low, high])
            }
            Op::Select(..) => terms.select(a, operands[1], operands[2]),
            Op::Bits(_, low) => terms.slice(a, low, width),
            Op::Extend(_, signed) => terms.extend(a, width, signed),
            Op::Concat(..) => terms.concat(vec![operands[1], a]),
            _ => unreachable!("{op:?} is lowered as a whole"),
        }
    }

    /// A multiplexer: a part-select at `index * width` would synthesise as a shifter.
    fn index(&mut self, table: NodeId, index: TermId) -> TermId {
        let shape = self.module.nodes[table].shape;
        let given = self.terms.width(index);
        let needed = bits_for(u64::from(shape.len) - 1).min(given);
        let (reach, zero) = (shape.len.min(1 << needed), self.terms.zeros(shape.width));
        let low = self.terms.slice(index, 0, needed);
        let is_zero = self.terms.value(self.parts[table][0]) == Some(0);
        let chosen = if shape.width == 1 && !is_zero && self.terms.value(low).is_none() {
            let mut padded = vec![self.terms.slice(self.parts[table][0], 0, reach)];
            padded.resize(1 + (1 << needed) - reach as usize, zero);
            let padded = self.terms.concat(padded);
            self.terms.shared(Kind::Bit(padded, low), 1)
        } else {
            let mut choices: Vec<_> = (0..reach).map(|i| self.element(table, i)).collect();
            choices.resize(1 << needed, zero);
            self.multiplexer(low, &choices)
        };
        if given == needed {
            return chosen;
        }
        let high = self.terms.slice(index, needed, given - needed);
        let outside = self.terms.reduce(Binary::Or, high);
        self.terms.select(outside, zero, chosen)
    }

    /// `choices[index]`, with one choice for each value of `index`. Equal choices share an arm.
    fn multiplexer(&mut self, index: TermId, choices: &[TermId]) -> TermId {
        let mut arms: Vec<(Vec<String>, TermId)> = Vec::new();
        for (value, &choice) in (0..).zip(choices) {
            let label = literal(value, self.terms.width(index));
            match arms.iter_mut().find(|arm| arm.1 == choice) {
                Some((labels, _)) => labels.push(label),
                None => arms.push((vec![label], choice)),
            }
        }
        let width = self.terms.width(choices[0]);
        match (self.terms.value(index), choices) {
            (Some(value), _) => choices[value as usize],
            (_, &[zero, one]) => self.terms.select(index, one, zero),
            _ if arms.len() == 1 => choices[0],
            _ => self.terms.shared(Kind::Case(index, arms), width),
        }
    }

    /// The position of the lowest 1 in `bits`, or the highest position if there is none.
    fn priority_encoder(&mut self, bits: TermId, width: u32) -> TermId {
        let len = self.terms.width(bits);
        if let Some(value) = self.terms.value(bits).or((len == 1).then_some(0)) {
            let position = value.trailing_zeros().min(len - 1);
            return self.terms.literal(position.into(), width);
        }
        let arm = |position: u32| {
            let own = if position + 1 < len { "1" } else { "?" };
            let (len, zeros) = (len as usize, "0".repeat(position as usize));
            let pattern = format!("{len}'b{:?>len$}", format!("{own}{zeros}"));
            (vec![pattern], self.terms.literal(position.into(), width))
        };
        let arms = (0..len).map(arm).collect();
        self.terms.shared(Kind::Case(bits, arms), width)
    }
}
