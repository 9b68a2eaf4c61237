//! Estimates what a unit costs in a loop, and in a batch.

use std::collections::{HashMap, HashSet};

use super::MOST_FLAGS;
use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::rtl::{Shape, bits_for};
use crate::sim::Simd;
use crate::sim::design::{Design, UnitId};
use crate::sim::layout::{Form, value_bytes};
use crate::sim::sleep::Sleeper;

/// The share of cycles in which one instance runs a conditional statement; and in which some
/// instance of a batch does.
const SCALAR_SHARE: f64 = 0.3;
const VECTOR_SHARE: f64 = 0.6;

/// The time of a vector operation, in scalar ones. With these figures, our engines go side by side from
/// about the number of lanes at which that was measured to be faster.
const VECTOR_TIME: f64 = 1.75;

/// The cost of a unit, without those within it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cost {
    /// The time of one instance in a loop, in scalar operations.
    pub scalar: f64,
    /// The time of a batch, in the same.
    pub vector: f64,
    /// The size of its part of a kernel.
    pub operations: f64,
    /// At most its state in one element.
    pub bytes: f64,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            scalar: self.scalar + other.scalar,
            vector: self.vector + other.vector,
            operations: self.operations + other.operations,
            bytes: self.bytes + other.bytes,
        }
    }
}

impl std::ops::Mul<usize> for Cost {
    type Output = Self;

    fn mul(self, count: usize) -> Self {
        (0..count).fold(Self::default(), |sum, _| sum + self)
    }
}

pub(super) struct Costs<'a> {
    design: &'a Design,
    sleepers: &'a [Sleeper],
    simd: Simd,
    known: HashMap<UnitId, Cost>,
}

/// One unit's cost, while it is added up.
struct Tally<'a> {
    design: &'a Design,
    simd: Simd,
    unit: UnitId,
    counted: HashSet<NodeId>,
    cost: Cost,
}

impl<'a> Costs<'a> {
    pub fn new(design: &'a Design, sleepers: &'a [Sleeper], simd: Simd) -> Self {
        Self {
            design,
            sleepers,
            simd,
            known: HashMap::new(),
        }
    }

    pub fn of(&mut self, id: UnitId) -> Cost {
        let (design, unit) = (self.design, &self.design.units[id]);
        *self.known.entry(id).or_insert_with(|| {
            let mut tally = Tally {
                design,
                simd: self.simd,
                unit: id,
                counted: HashSet::new(),
                cost: Cost::default(),
            };
            tally.statements(&unit.body, [1.0; 2]);
            let inner = unit.groups.iter().flatten();
            let inputs = inner.flat_map(|&inner| &design.units[inner].inputs);
            for driver in inputs.filter_map(|&input| design.inputs[input].driver) {
                tally.logic(driver, [1.0; 2]);
            }
            for sleeper in self.sleepers.iter().filter(|sleeper| sleeper.unit == id) {
                tally.statements(&sleeper.body, [SCALAR_SHARE, 1.0]);
            }
            // A register that slides takes two rows. A RAM has a word for each address, and a spare.
            let registers = unit
                .registers
                .iter()
                .map(|&r| (design.registers[r].shape, 2));
            let inputs = unit.inputs.iter().map(|&i| (design.inputs[i].shape, 1));
            let memories = unit.memories.iter().map(|&m| &design.memories[m]);
            let memories = memories.map(|m| (m.shape, (1 << bits_for(m.depth as u64 - 1)) + 64));
            let bytes = |(shape, count): (Shape, u64)| {
                let row = value_bytes(shape).max(4 * Form::Limbs.rows(shape));
                row as f64 * count as f64
            };
            tally.cost.bytes = registers.chain(inputs).chain(memories).map(bytes).sum();
            tally.cost
        })
    }

    /// What it takes more to drive one instance's inputs if they lie in rows.
    pub fn wiring(&self, unit: UnitId) -> f64 {
        let inputs = self.design.units[unit].inputs.iter();
        let lens = inputs.map(|&input| self.design.inputs[input].shape.len);
        lens.map(|len| f64::from(len - 1)).sum()
    }
}

impl Tally<'_> {
    /// `shares` says how often they run in a loop, and in a batch.
    fn statements(&mut self, body: &[Statement], shares: [f64; 2]) {
        // What runs in every cycle is counted first, so that shared logic has its share.
        let (plain, others): (Vec<_>, Vec<_>) =
            (body.iter()).partition(|statement| matches!(statement, Statement::Assign(..)));
        let rarer = [shares[0] * SCALAR_SHARE, shares[1] * VECTOR_SHARE];
        for statement in plain.into_iter().chain(others) {
            match *statement {
                Statement::Assign(_, value) => {
                    self.logic(value, shares);
                    let is_delay = matches!(self.design.op(value), Op::Register(_));
                    if !is_delay || shares[1] < 1.0 {
                        self.add(self.design.shape(value), 1.0, shares);
                    }
                }
                Statement::Write(_, address, word) => {
                    self.logic(address, shares);
                    self.logic(word, shares);
                    self.add(
                        self.design.shape(word),
                        self.simd.elements() as f64 * 2.0,
                        shares,
                    );
                }
                Statement::When(condition, ref then, ref otherwise) => {
                    self.logic(condition, shares);
                    self.add(1.into(), 2.0, shares);
                    self.statements(then, rarer);
                    self.statements(otherwise, rarer);
                }
                Statement::Switch(selector, ref arms) => {
                    self.logic(selector, shares);
                    self.add(1.into(), 2.0 * arms.len() as f64, shares);
                    arms.iter().for_each(|(_, arm)| self.statements(arm, rarer));
                }
                Statement::Comment(_) => {}
            }
        }
    }

    fn logic(&mut self, node: NodeId, shares: [f64; 2]) {
        let design = self.design;
        let is_outside = design.nodes[node].depth < design.units[self.unit].depth;
        if is_outside || !self.counted.insert(node) {
            return;
        }
        let (op, shape) = (design.op(node), design.shape(node));
        let len = |node| f64::from(design.shape(node).len);
        match *op {
            Op::Constant(_) | Op::Pick(_) if shape.len == 1 => {}
            Op::Read(_, address) => {
                let each = self.simd.elements() as f64 * 1.5;
                (0..design.shape(address).len).for_each(|_| self.add(1.into(), each, shares));
                self.add(shape, 1.0, shares);
            }
            Op::Index(table, index) => {
                let each = f64::from(design.shape(table).bits().div_ceil(32));
                let each = if shape.width > 1 { len(table) } else { each };
                (0..design.shape(index).len).for_each(|_| self.add(1.into(), each, shares));
            }
            Op::Reduce(_, all) | Op::First(all) => self.add(design.shape(all), 1.0, shares),
            Op::Register(_) | Op::Input(_) | Op::Pick(_) => self.add(shape, 0.4, shares),
            _ => self.add(shape, 1.0, shares),
        }
        for operand in op.operands() {
            self.logic(operand, shares);
        }
    }

    /// One operation on a value, which takes a batch `each` operations for a row.
    fn add(&mut self, shape: Shape, each: f64, [scalar, vector]: [f64; 2]) {
        let is_packed = shape.width == 1 && shape.len > MOST_FLAGS;
        let rows = if is_packed { Form::Packed } else { Form::Limbs }.rows(shape);
        self.cost.scalar += scalar * Form::Plain.rows(shape) as f64;
        self.cost.vector += vector * VECTOR_TIME * each * rows as f64;
        self.cost.operations += each * Form::Limbs.rows(shape) as f64;
    }
}
