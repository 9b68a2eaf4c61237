//! Formulas as straight-line code, which computes several points at once.
//!
//! The registers are the variables, then one for each constant and each step.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::operation::{Operation, POWER};
use crate::problem::function::{Evaluator, Fatal, MustStop, Values};

/// Points computed together, which share the cost of decoding a step.
const LANES: usize = 4;
/// Greater whole powers are left to `pow`, which is more exact.
const LARGEST_UNROLLED: f64 = 16.0;

/// Steps between two looks at the clock: a few milliseconds.
const STEPS_UNTIMED: usize = 1 << 18;
/// A sum is taken apart in at most this many steps, from the outside in.
const MOST_SPLITS: usize = 64;

/// A part of a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Constant(f64),
    Register(u32),
}

#[derive(Clone, Copy)]
struct Step {
    operation: Operation,
    operands: [u32; 3],
    result: u32,
}

#[derive(Clone)]
enum Node {
    Variable,
    Constant(f64),
    Step(Operation, [u32; 3]),
}

/// Code in the making. It folds constants, and joins common pairs of steps.
#[derive(Clone)]
pub(super) struct Builder {
    nodes: Vec<Node>,
}

impl Builder {
    pub fn new(variables: usize) -> Self {
        Self {
            nodes: vec![Node::Variable; variables],
        }
    }

    /// From one to three operands.
    pub fn apply(&mut self, operation: Operation, operands: &[Value]) -> Value {
        let all: [_; 3] = std::array::from_fn(|index| *operands.get(index).unwrap_or(&operands[0]));
        if let [Value::Constant(a), Value::Constant(b), Value::Constant(c)] = all {
            return Value::Constant(operation.apply([&[a], &[b], &[c]], 1)[0]);
        }
        let [a, b, c] = all.map(|value| self.register(value));
        let node = match (operation, &self.nodes[a as usize], &self.nodes[b as usize]) {
            (Operation::Add, _, &Node::Step(Operation::Multiply, [x, y, _])) => {
                Node::Step(Operation::MultiplyAdd, [x, y, a])
            }
            (Operation::Add, &Node::Step(Operation::Multiply, [x, y, _]), _) => {
                Node::Step(Operation::MultiplyAdd, [x, y, b])
            }
            (Operation::Multiply, &Node::Step(Operation::Subtract, pair), _) if a == b => {
                Node::Step(Operation::SquaredDifference, pair)
            }
            _ => Node::Step(operation, [a, b, c]),
        };
        Value::Register(self.push(node))
    }

    /// Small whole powers become products.
    pub fn power(&mut self, base: Value, exponent: Value) -> Value {
        let whole = match (base, exponent) {
            (Value::Register(_), Value::Constant(power))
                if power.fract() == 0.0 && (1.0..=LARGEST_UNROLLED).contains(&power) =>
            {
                power as u32
            }
            _ => return self.apply(POWER, &[base, exponent]),
        };
        (0..whole.ilog2()).rev().fold(base, |so_far, bit| {
            let square = self.apply(Operation::Multiply, &[so_far, so_far]);
            match whole >> bit & 1 {
                0 => square,
                _ => self.apply(Operation::Multiply, &[square, base]),
            }
        })
    }

    /// A value as a constant plus terms, each with its constant factor.
    pub fn terms(&mut self, sum: Value) -> (f64, Vec<(f64, Value)>) {
        let (mut constant, mut terms) = (0.0, Vec::new());
        let mut parts = VecDeque::from([(1.0, self.register(sum))]);
        for _ in 0..MOST_SPLITS {
            let Some((factor, part)) = parts.pop_front() else {
                break;
            };
            let value = |register: u32| match self.nodes[register as usize] {
                Node::Constant(value) => Some(value),
                _ => None,
            };
            match self.nodes[part as usize] {
                Node::Constant(value) => constant += factor * value,
                Node::Step(Operation::Add, [a, b, _]) => parts.extend([(factor, a), (factor, b)]),
                Node::Step(Operation::Subtract, [a, b, _]) => {
                    parts.extend([(factor, a), (-factor, b)])
                }
                Node::Step(Operation::MultiplyAdd, [a, b, c]) => {
                    let product = self.push(Node::Step(Operation::Multiply, [a, b, a]));
                    parts.extend([(factor, product), (factor, c)]);
                }
                Node::Step(Operation::Multiply, [a, b, _]) => match (value(a), value(b)) {
                    (Some(a), _) => parts.push_back((factor * a, b)),
                    (_, Some(b)) => parts.push_back((factor * b, a)),
                    _ => terms.push((factor, part)),
                },
                Node::Step(Operation::Divide, [a, b, _]) => match value(b) {
                    Some(b) => parts.push_back((factor / b, a)),
                    None => terms.push((factor, part)),
                },
                _ => terms.push((factor, part)),
            }
        }
        let terms = terms.into_iter().chain(parts);
        let terms = terms.map(|(factor, part)| (factor, Value::Register(part)));
        (constant, terms.collect())
    }

    /// If a value is `abs(x) - limit`, or that less a further constant, `x` and all that limit.
    pub fn band(&self, value: Value) -> Option<(Value, Value)> {
        let (Value::Register(mut part), mut limit) = (value, 0.0) else {
            return None;
        };
        loop {
            match self.nodes[part as usize] {
                Node::Step(Operation::Magnitude, [inner, ..]) => {
                    return Some((Value::Register(inner), Value::Constant(limit)));
                }
                Node::Step(Operation::Subtract, [left, right, _]) => {
                    let Node::Constant(constant) = self.nodes[right as usize] else {
                        return None;
                    };
                    (part, limit) = (left, limit + constant);
                }
                _ => return None,
            }
        }
    }

    /// For each register, whether it depends on a variable whose index is `chosen`.
    pub fn dependents(&self, chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks: Vec<bool> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            marks.push(match node {
                Node::Variable => chosen(index),
                Node::Constant(_) => false,
                Node::Step(_, operands) => operands.iter().any(|&at| marks[at as usize]),
            });
        }
        marks
    }

    /// The code of these outputs, without the steps that they do not need.
    pub fn finish(mut self, outputs: &[Value]) -> Code {
        let outputs: Vec<_> = outputs.iter().map(|&value| self.register(value)).collect();
        let mut is_used = vec![false; self.nodes.len()];
        outputs.iter().for_each(|&at| is_used[at as usize] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (Node::Step(_, operands), true) = (node, is_used[index]) {
                operands.iter().for_each(|&at| is_used[at as usize] = true);
            }
        }
        let mut code = Code::default();
        let mut places = Vec::new();
        for (node, is_used) in self.nodes.into_iter().zip(is_used) {
            let result = code.registers as u32;
            places.push(result);
            match node {
                Node::Variable => {}
                _ if !is_used => continue,
                Node::Constant(value) => code.constants.push((result, value)),
                Node::Step(operation, operands) => code.steps.push(Step {
                    operation,
                    operands: operands.map(|at| places[at as usize]),
                    result,
                }),
            }
            code.registers += 1;
        }
        code.outputs = outputs.iter().map(|&at| places[at as usize]).collect();
        code
    }

    fn register(&mut self, value: Value) -> u32 {
        match value {
            Value::Register(register) => register,
            Value::Constant(value) => self.push(Node::Constant(value)),
        }
    }

    fn push(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}

/// Finished code.
#[derive(Default)]
pub(super) struct Code {
    registers: usize,
    constants: Vec<(u32, f64)>,
    steps: Vec<Step>,
    outputs: Vec<u32>,
}

thread_local! {
    static REGISTERS: RefCell<Vec<[f64; LANES]>> = const { RefCell::new(Vec::new()) };
}

impl Code {
    /// Hands each point's values to `take`, in order.
    fn run(&self, points: &[impl AsRef<[f64]>], mut take: impl FnMut(Values)) {
        REGISTERS.with_borrow_mut(|registers| {
            registers.resize(self.registers, [0.0; LANES]);
            let registers = &mut registers[..];
            for &(register, value) in &self.constants {
                registers[register as usize] = [value; LANES];
            }
            for points in points.chunks(LANES) {
                for (lane, point) in points.iter().enumerate() {
                    let pairs = registers.iter_mut().zip(point.as_ref());
                    pairs.for_each(|(register, &value)| register[lane] = value);
                }
                for step in &self.steps {
                    let operands = step.operands.map(|at| &registers[at as usize]);
                    registers[step.result as usize] = step.operation.apply(operands, points.len());
                }
                let values = |lane: usize| {
                    let value = |&at: &u32| registers[at as usize][lane];
                    self.outputs.iter().map(value).collect()
                };
                (0..points.len()).map(values).for_each(&mut take);
            }
        });
    }
}

impl Evaluator for Code {
    fn evaluate(&self, point: &[f64], values: &mut [f64]) {
        self.run(&[point], |computed| values.copy_from_slice(&computed));
    }

    fn evaluate_all(&self, points: &[Vec<f64>]) -> Option<Result<Vec<Values>, Fatal>> {
        self.evaluate_until(points, &|| false)
    }

    fn evaluate_until(
        &self,
        points: &[Vec<f64>],
        must_stop: MustStop,
    ) -> Option<Result<Vec<Values>, Fatal>> {
        let mut rows = Vec::with_capacity(points.len());
        for points in points.chunks(LANES * STEPS_UNTIMED.div_ceil(self.registers)) {
            if !rows.is_empty() && must_stop() {
                break;
            }
            self.run(points, |values| rows.push(values));
        }
        Some(Ok(rows))
    }
}
