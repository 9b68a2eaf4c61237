//! Expressions. Operations work on each element; a scalar or a number beside a vector stands for
//! every element. Widths never change by themselves.

use super::netlist::{Binary, NodeId, Op, Shape, Shift, Statement};
use super::{Builder, Signal, bits_for};

/// A signal, or a number that takes the width of the signal beside it.
pub trait Operand<'m>: Copy {
    /// Its own shape, if it has one.
    fn shape_hint(self) -> Option<Shape>;
    /// This operand as a signal; a number gets `shape`.
    fn signal(self, m: &'m Builder, shape: Shape) -> Signal<'m>;
}

impl<'m, 's> Operand<'m> for Signal<'s> {
    fn shape_hint(self) -> Option<Shape> {
        Some(self.shape)
    }

    #[track_caller]
    fn signal(self, m: &'m Builder, _: Shape) -> Signal<'m> {
        let (id, shape) = (m.own(self), self.shape);
        Signal { m, id, shape }
    }
}

impl<'m> Operand<'m> for u64 {
    fn shape_hint(self) -> Option<Shape> {
        None
    }

    #[track_caller]
    fn signal(self, m: &'m Builder, shape: Shape) -> Signal<'m> {
        m.constant(shape, self)
    }
}

impl Builder {
    /// `operand` with exactly `shape`.
    #[track_caller]
    pub(super) fn fit<'m>(&'m self, operand: impl Operand<'m>, shape: Shape) -> Signal<'m> {
        let shape = self.legal(shape);
        let signal = operand.signal(self, shape).spread(shape.len);
        self.require(signal.shape == shape, || {
            format!("expected {shape:?}, found {:?}", signal.shape)
        });
        signal
    }
}

#[expect(clippy::len_without_is_empty, reason = "no signal is empty")]
impl<'m> Signal<'m> {
    /// Its elements and their width.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// Bits in each element.
    pub fn width(self) -> u32 {
        self.shape.width
    }

    /// Elements.
    pub fn len(self) -> usize {
        self.shape.len as usize
    }

    /// Makes this expression a named wire, unless it has a name already or is a constant.
    pub fn named(self, name: &str) -> Self {
        let node = &mut self.m.module.borrow_mut().nodes[self.id];
        if !matches!(node.op, Op::Constant(_) | Op::Input(_) | Op::Register(_)) {
            node.name.get_or_insert_with(|| name.into());
        }
        self
    }

    /// Says what this register means, in a comment on its declaration in the Verilog.
    #[track_caller]
    pub fn about(self, meaning: &str) -> Self {
        if let Some(register) = self.register() {
            self.m.module.borrow_mut().registers[register].about = meaning.into();
        }
        self
    }

    /// Gives this register its next value. Of several assignments in a cycle, the last wins.
    #[track_caller]
    pub fn set(self, value: impl Operand<'m>) {
        let value = self.m.fit(value, self.shape).id;
        if let Some(register) = self.register() {
            self.m.push(Statement::Assign(register, value));
        }
    }

    /// Promises that this register is never unknown while the one-bit register `valid` is 1.
    #[track_caller]
    pub fn valid_with(self, valid: Self) -> Self {
        let valid = self.m.fit(valid, 1.into()).register();
        if let Some(register) = self.register() {
            self.m.module.borrow_mut().registers[register].valid = valid;
        }
        self
    }

    /// Whether the elements are equal.
    #[track_caller]
    pub fn is(self, other: impl Operand<'m>) -> Self {
        self.binary(Binary::Equal, other)
    }

    /// Whether this is the smaller, unsigned.
    #[track_caller]
    pub fn below(self, other: impl Operand<'m>) -> Self {
        self.binary(Binary::Less, other)
    }

    /// Whether this is the larger, unsigned.
    #[track_caller]
    pub fn above(self, other: impl Operand<'m>) -> Self {
        other.signal(self.m, self.shape).below(self)
    }

    /// The whole unsigned product.
    #[track_caller]
    pub fn times(self, other: Self) -> Self {
        self.side_by_side(other, |a, b| Op::Multiply(a, b, false))
    }

    /// The whole product of two's complement numbers.
    #[track_caller]
    pub fn times_signed(self, other: Self) -> Self {
        self.side_by_side(other, |a, b| Op::Multiply(a, b, true))
    }

    /// These bits above those of `low`.
    #[track_caller]
    pub fn concat(self, low: Self) -> Self {
        self.side_by_side(low, Op::Concat)
    }

    /// `one` where this bit is 1, and `zero` elsewhere. At least one must be a signal.
    #[track_caller]
    pub fn select(self, one: impl Operand<'m>, zero: impl Operand<'m>) -> Self {
        let hints = [one.shape_hint(), zero.shape_hint()].into_iter().flatten();
        let shape = Shape {
            len: hints.clone().fold(self.shape.len, |len, s| len.max(s.len)),
            width: hints.map(|shape| shape.width).next().unwrap_or(0),
        };
        let fits = self.width() == 1 && [1, shape.len].contains(&self.shape.len);
        self.m.require(fits, || {
            "a condition must be one bit, or one for each element".into()
        });
        let (one, zero) = (self.m.fit(one, shape), self.m.fit(zero, shape));
        match self.uniform() {
            Some(0) => zero,
            Some(_) => one,
            None if one.id == zero.id => one,
            None => self.m.node(Op::Select(self.id, one.id, zero.id), shape),
        }
    }

    /// `width` bits of each element, from bit `low` up.
    #[track_caller]
    pub fn bits(self, low: u32, width: u32) -> Self {
        self.m
            .require(low.saturating_add(width) <= self.width(), || {
                format!("no {width} bits from bit {low} in {:?}", self.shape)
            });
        if width == self.width() {
            return self;
        }
        self.with_width(Op::Bits(self.id, low), width)
    }

    /// One bit of each element.
    #[track_caller]
    pub fn bit(self, position: u32) -> Self {
        self.bits(position, 1)
    }

    /// The highest `width` bits of each element.
    #[track_caller]
    pub fn top(self, width: u32) -> Self {
        self.bits(self.width().saturating_sub(width), width)
    }

    /// Each element cut to its lowest `width` bits, or filled up with zeros.
    #[track_caller]
    pub fn resize(self, width: u32) -> Self {
        self.extend(width, false)
    }

    /// [`resize`](Self::resize) for two's complement numbers.
    #[track_caller]
    pub fn resize_signed(self, width: u32) -> Self {
        self.extend(width, true)
    }

    /// Each element's bits rotated towards the top.
    #[track_caller]
    pub fn rotate_left(self, distance: u32) -> Self {
        self.shift(Shift::RotateLeft, distance % self.width())
    }

    /// One element.
    #[track_caller]
    pub fn at(self, position: usize) -> Self {
        self.shuffle([Some(position)])
    }

    /// Every element, as scalars.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(move |position| self.at(position))
    }

    /// A vector of the elements at `positions`; `None` gives zero.
    #[track_caller]
    pub fn shuffle(self, positions: impl IntoIterator<Item = Option<usize>>) -> Self {
        let positions: Vec<_> = positions.into_iter().collect();
        let inside = positions.iter().flatten().all(|&p| p < self.len());
        self.m.require(inside, || {
            format!("no elements {positions:?} in {:?}", self.shape)
        });
        let element = |position: Option<usize>| position.map(|p| (self.id, p as u32));
        let elements = positions.into_iter().map(element).collect();
        self.m.pick(elements, self.width())
    }

    /// A scalar, `len` times.
    #[track_caller]
    pub fn repeat(self, len: usize) -> Self {
        self.m.fit(self, Shape::vector(len, self.width()))
    }

    /// The element that each element of `index` names; 0 past the end.
    #[track_caller]
    pub fn index(self, index: Self) -> Self {
        let shape = Shape::vector(index.len(), self.width());
        self.m.node(Op::Index(self.id, self.m.own(index)), shape)
    }

    /// All elements, 64 bits at most, as one scalar with element 0 lowest.
    #[track_caller]
    pub fn pack(self) -> Self {
        self.unpack(self.shape.bits())
    }

    /// The same bits, 64 at most, as elements of `width` bits.
    #[track_caller]
    pub fn unpack(self, width: u32) -> Self {
        let bits = self.shape.bits();
        self.m
            .require(bits <= 64 && bits.is_multiple_of(width), || {
                format!("cannot cut {:?} into {width}-bit elements", self.shape)
            });
        if width == self.width() {
            return self;
        }
        let len = bits / width.max(1);
        self.m.node(Op::Reshape(self.id), Shape { len, width })
    }

    /// The bitwise or of all elements.
    pub fn any(self) -> Self {
        self.reduce(Binary::Or)
    }

    /// The bitwise and of all elements.
    pub fn all(self) -> Self {
        self.reduce(Binary::And)
    }

    /// The sum of all elements, wrapped to their width.
    pub fn sum(self) -> Self {
        self.reduce(Binary::Add)
    }

    /// The position of the first 1 among at most 64 single bits; the last position if none.
    #[track_caller]
    pub fn first(self) -> Self {
        self.m.require(self.width() == 1 && self.len() <= 64, || {
            format!("first needs up to 64 single bits, not {:?}", self.shape)
        });
        match self.len() as u64 {
            1 => self.m.constant(1, 0),
            len => self.m.node(Op::First(self.id), bits_for(len - 1).into()),
        }
    }

    #[track_caller]
    fn register(self) -> Option<usize> {
        if let Op::Register(register) = self.m.module.borrow().nodes[self.id].op {
            return Some(register);
        }
        self.m.require(false, || "a register is needed here".into());
        None
    }

    /// The value of a constant whose elements are all equal.
    pub(super) fn uniform(self) -> Option<u64> {
        match &self.m.module.borrow().nodes[self.id].op {
            Op::Constant(values) if values.iter().all(|v| *v == values[0]) => {
                values.first().copied()
            }
            _ => None,
        }
    }

    #[track_caller]
    fn spread(self, len: u32) -> Self {
        if self.shape.len == 1 && len > 1 {
            return self.shuffle(vec![Some(0); len as usize]);
        }
        self
    }

    #[track_caller]
    fn with_width(self, op: Op, width: u32) -> Self {
        self.m.node(op, Shape::vector(self.len(), width))
    }

    #[track_caller]
    fn side_by_side(self, other: Self, op: impl FnOnce(NodeId, NodeId) -> Op) -> Self {
        let a = self.spread(other.shape.len);
        let b = self.m.fit(other, Shape::vector(a.len(), other.width()));
        a.with_width(op(a.id, b.id), a.width() + b.width())
    }

    #[track_caller]
    fn extend(self, width: u32, signed: bool) -> Self {
        match self.uniform() {
            _ if width <= self.width() => self.bits(0, width),
            Some(value) if !signed => self.m.constant(Shape::vector(self.len(), width), value),
            _ => self.with_width(Op::Extend(self.id, signed), width),
        }
    }

    #[track_caller]
    pub(super) fn shift(self, kind: Shift, distance: u32) -> Self {
        match distance {
            0 => self,
            _ if distance >= self.width() => self.m.constant(self.shape, 0),
            _ => self.m.node(Op::Shift(kind, self.id, distance), self.shape),
        }
    }

    #[track_caller]
    pub(super) fn binary(self, kind: Binary, other: impl Operand<'m>) -> Self {
        let a = self.spread(other.shape_hint().map_or(1, |shape| shape.len));
        let b = self.m.fit(other, a.shape);
        // Options that a build leaves out arrive as constants; their logic should not be printed.
        let ones = Some(a.shape.mask());
        match (kind, a.uniform(), b.uniform()) {
            (Binary::Less, x, y) if y == Some(0) || x == ones => {
                self.m.constant(Shape::vector(a.len(), 1), 0)
            }
            (Binary::Equal | Binary::Less, ..) => a.with_width(Op::Binary(kind, a.id, b.id), 1),
            (Binary::And, x, y) if x == Some(0) || y == ones => a,
            (Binary::And, x, y) if y == Some(0) || x == ones => b,
            (_, _, Some(0)) => a,
            (Binary::Or | Binary::Xor | Binary::Add, Some(0), _) => b,
            _ => self.m.node(Op::Binary(kind, a.id, b.id), a.shape),
        }
    }

    fn reduce(self, kind: Binary) -> Self {
        match self.len() {
            1 => self,
            _ => self.m.node(Op::Reduce(kind, self.id), self.width().into()),
        }
    }
}
