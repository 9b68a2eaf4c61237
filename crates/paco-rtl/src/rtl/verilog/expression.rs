//! The text of a term, with the brackets that a careful engineer would write.

use super::layout::{Text, literal};
use super::naming::Names;
use super::term::{Kind, Term, TermId};
use crate::rtl::Module;
use crate::rtl::netlist::Binary;

#[derive(Clone, Copy)]
pub(super) struct Expressions<'a> {
    pub module: &'a Module,
    pub terms: &'a [Term],
    pub names: &'a Names,
}

/// `[7:4]` or `[4]`.
pub(super) fn bit_range(low: u32, width: u32) -> String {
    match width {
        1 => format!("[{low}]"),
        _ => format!("[{}:{low}]", low + width - 1),
    }
}

fn operator(kind: Binary, logical: bool) -> &'static str {
    match kind {
        Binary::And if logical => "&&",
        Binary::Or if logical => "||",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Equal => "==",
        Binary::Less => "<",
    }
}

impl<'a> Expressions<'a> {
    /// A term where it is used: its name, if it has one.
    pub fn text(self, id: TermId) -> Text {
        match &self.names.of[id] {
            Some(name) => Text::Atom(name.clone()),
            None => self.definition(id),
        }
    }

    /// What a term computes.
    pub fn definition(self, id: TermId) -> Text {
        let Term { kind, width, .. } = &self.terms[id];
        match *kind {
            Kind::Literal(value) | Kind::Label(_, value) => Text::Atom(literal(value, *width)),
            Kind::Variable(_) | Kind::Pin(..) | Kind::Case(..) => self.text(id),
            Kind::Wire(_, value) => self.text(value),
            Kind::Word(memory, address) => {
                let name = &self.module.memories[memory].name;
                self.text(address).wrap(&format!("{name}["), "]")
            }
            Kind::Not(a) => match self.inline(a) {
                Some(Kind::Chain(kind @ (Binary::Equal | Binary::Less), pair)) => {
                    self.comparison(*kind, pair, true)
                }
                _ => self
                    .operand(a)
                    .wrap(if *width == 1 { "!" } else { "~" }, ""),
            },
            Kind::Chain(kind @ (Binary::Equal | Binary::Less), ref pair) => {
                self.comparison(kind, pair, false)
            }
            Kind::Chain(kind, ref operands) => {
                let separator = format!(" {}", operator(kind, *width == 1));
                Text::list(self.chain(kind, operands), &separator)
            }
            Kind::Product(a, b, true) => {
                Text::list([a, b].map(|id| self.text(id).wrap("$signed(", ")")), " *")
            }
            Kind::Product(a, b, false) => Text::list([a, b].map(|id| self.operand(id)), " *"),
            Kind::Shift(a, distance @ 0..) => self.operand(a).wrap("", &format!(" << {distance}")),
            Kind::Shift(a, distance) => self.operand(a).wrap("", &format!(" >> {}", -distance)),
            Kind::Select(..) => self.choices(id),
            Kind::Slice(a, low) => self.text(a).wrap("", &bit_range(low, *width)),
            Kind::Bit(a, position) => {
                let before = self.text(a).flat() + "[";
                self.text(position).wrap(&before, "]")
            }
            Kind::Concat(ref pieces) => {
                Text::list(pieces.iter().rev().map(|&id| self.text(id)), ",").wrap("{", "}")
            }
            Kind::Repeat(bit) => self.text(bit).wrap(&format!("{{{width}{{"), "}}"),
            Kind::Reduce(kind, a) => {
                let operand = match self.inline(a) {
                    Some(Kind::Not(_)) => self.text(a).wrap("(", ")"),
                    _ => self.operand(a),
                };
                operand.wrap(operator(kind, false), "")
            }
        }
    }

    /// The kind of a term that is written out where it is used.
    fn inline(self, id: TermId) -> Option<&'a Kind> {
        self.names.of[id].is_none().then(|| &self.terms[id].kind)
    }

    /// A term beside an operator.
    fn operand(self, id: TermId) -> Text {
        let bracket = match self.inline(id) {
            Some(&Kind::Not(a)) => matches!(
                self.inline(a),
                Some(Kind::Chain(Binary::Equal | Binary::Less, _))
            ),
            Some(Kind::Chain(..) | Kind::Shift(..) | Kind::Select(..) | Kind::Reduce(..)) => true,
            _ => false,
        };
        match (bracket, self.text(id)) {
            (true, text) => text.wrap("(", ")"),
            (false, text) => text,
        }
    }

    /// Verilog groups from the left, so a first operand of the same kind needs no brackets.
    fn chain(self, kind: Binary, operands: &[TermId]) -> Vec<Text> {
        let mut items = match self.inline(operands[0]) {
            Some(Kind::Chain(inner, first)) if *inner == kind => self.chain(kind, first),
            _ => vec![self.operand(operands[0])],
        };
        items.extend(operands[1..].iter().map(|&id| self.operand(id)));
        items
    }

    /// A constant stands on the right.
    fn comparison(self, kind: Binary, pair: &[TermId], negated: bool) -> Text {
        let swap = matches!(self.terms[pair[0]].kind, Kind::Literal(_) | Kind::Label(..));
        let operator = match (kind, negated, swap) {
            (Binary::Equal, false, _) => " ==",
            (Binary::Equal, true, _) => " !=",
            (_, false, false) => " <",
            (_, false, true) => " >",
            (_, true, false) => " >=",
            (_, true, true) => " <=",
        };
        let order = [usize::from(swap), usize::from(!swap)];
        Text::list(order.map(|i| self.operand(pair[i])), operator)
    }

    /// `a ? x : b ? y : z`, which breaks into one line for each choice.
    fn choices(self, id: TermId) -> Text {
        let (mut items, mut rest) = (Vec::new(), id);
        let mut next = Some(&self.terms[id].kind);
        while let Some(&Kind::Select(condition, one, zero)) = next {
            let choice = Text::list([condition, one].map(|id| self.operand(id)), " ?");
            items.push(choice.wrap("", " :"));
            (rest, next) = (zero, self.inline(zero));
        }
        items.push(self.operand(rest));
        Text::Items(items, false)
    }
}
