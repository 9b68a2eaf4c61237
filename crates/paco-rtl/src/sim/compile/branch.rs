//! Branches on one-bit nodes.

use cranelift_codegen::ir::{Block, InstBuilder};

use super::emitter::Emitter;
use crate::rtl::netlist::{Binary, NodeId, Op};

/// How deep a condition is split. Its parts share no work, so a large one is better computed whole.
const MOST_SPLITS: u32 = 3;

impl Emitter<'_, '_> {
    /// Ends the block, and goes to `one` or `zero`.
    pub fn branch_on(&mut self, condition: NodeId, one: Block, zero: Block) {
        let (value, sense) = self.condition(condition, 0);
        let (yes, no) = if sense { (one, zero) } else { (zero, one) };
        self.ins().brif(value, yes, &[], no, &[]);
    }

    /// The same for a condition that is seldom 1. Each side of an or is then seldom 1 too, as is
    /// usually the enable beside a comparison, so a branch on each part is well predicted.
    pub fn branch_seldom(&mut self, condition: NodeId, one: Block, zero: Block) {
        self.split(condition, MOST_SPLITS, one, zero);
    }

    fn split(&mut self, condition: NodeId, splits: u32, one: Block, zero: Block) {
        let design = self.design;
        let is_bit = |node| matches!(design.op(node), Op::Register(_) | Op::Input(_));
        let compares = |node| matches!(design.op(node), Op::Binary(Binary::Equal, ..));
        let (first, second, is_or) = match *design.op(condition) {
            _ if splits == 0 || !self.is_pending(condition, 0) => {
                return self.branch_on(condition, one, zero);
            }
            Op::Binary(Binary::Or, a, b) => (a, b, true),
            Op::Binary(Binary::And, a, b) if is_bit(a) && compares(b) => (a, b, false),
            Op::Binary(Binary::And, a, b) if is_bit(b) && compares(a) => (b, a, false),
            _ => return self.branch_on(condition, one, zero),
        };
        let next = self.code.create_block();
        if is_or {
            self.split(first, splits - 1, one, next);
        } else {
            self.branch_on(first, next, zero);
            self.code.set_cold_block(next);
        }
        self.code.switch_to_block(next);
        self.branch(|e| e.split(second, splits - 1, one, zero));
    }
}
