//! Chooses the instructions for AVX-512's masks.
//!
//! Few of a core's units work on mask registers, and comparisons need those. So logic on masks is
//! done in the general registers, unless it lies between comparisons.

use iced_x86::Code::*;

use super::instruction::{Class, Compute, Folds};
use super::schedule::Scheduler;
use super::select::codes;
use crate::sim::Simd;
use crate::sim::simd::graph::{Graph, Kind, Op, Value};

/// The predicates of `vpcmpud`.
const EQUAL: u8 = 0;
const LESS: u8 = 1;
const GREATER: u8 = 6;
/// Flipping this bit of a predicate gives its opposite.
const OPPOSITE: u8 = 4;

/// A mask with more users is worth its move to a general register.
const FEW_USERS: u32 = 2;

/// The class of register in which each value is best computed.
pub(super) fn classes(graph: &Graph, users: &[u32]) -> Vec<Class> {
    let mut classes: Vec<Class> = Vec::new();
    for value in graph.values() {
        let is_opmask = |operand: Value| classes[operand.index()] == Class::Opmask;
        let is_computed = |operand| {
            !is_opmask(operand) && !graph.is_leaf(graph.negated(operand).unwrap_or(operand))
        };
        let is_close = |operand: Value| is_opmask(operand) && users[operand.index()] <= FEW_USERS;
        let is_fused = |operand: Value| {
            let compared = graph.negated(operand).unwrap_or(operand);
            let is_comparison =
                matches!(graph.op(compared), Op::Binary(Kind::Equal | Kind::Less, ..));
            is_comparison && users[operand.index()] == 1 && users[compared.index()] == 1
        };
        let stays = match graph.op(value) {
            Op::Binary(Kind::Equal | Kind::Less, ..) => true,
            Op::Binary(Kind::And, a, b) if is_fused(a) || is_fused(b) => true,
            Op::Binary(_, a, b) if is_opmask(a) && is_opmask(b) => true,
            Op::Binary(_, a, b) => {
                (is_close(a) || is_close(b)) && !is_computed(a) && !is_computed(b)
            }
            Op::Not(a) => is_opmask(a),
            _ => false,
        };
        classes.push(match stays {
            _ if graph.simd == Simd::Avx2 || !graph.is_mask(value) => Class::Vector,
            true => Class::Opmask,
            false => Class::General,
        });
    }
    classes
}

impl Scheduler<'_> {
    /// A mask in a general register.
    pub fn in_general_register(&mut self, value: Value) -> Compute {
        let (code, a, b) = match self.graph.op(value) {
            Op::Not(a) => (Xor_r16_rm16, a, Value::FIRST),
            Op::Binary(Kind::And, a, b) => (And_r16_rm16, a, b),
            Op::Binary(Kind::Or, a, b) => (Or_r16_rm16, a, b),
            Op::Binary(Kind::Xor, a, b) => (Xor_r16_rm16, a, b),
            _ => unreachable!("AVX-512's masks are not selected or shuffled"),
        };
        for (a, b) in [(a, b), (b, a)] {
            if let Some(removed) = self.pending_complement(a).filter(|_| code == And_r16_rm16) {
                let first = Some(self.keyed((removed, true)));
                let and_not =
                    Compute::new(VEX_Andn_r32_r32_rm32, self.keyed((b, true)), Folds::Nothing);
                return Compute { first, ..and_not };
            }
        }
        let (overwritten, other) = if self.is_fusible(b) { (b, a) } else { (a, b) };
        Compute {
            tied: Some(self.keyed((overwritten, true))),
            ..Compute::new(code, self.keyed((other, true)), Folds::VectorOrSplat)
        }
    }

    /// The kind and operands of a comparison that is still to be made, and whether `value` is its
    /// opposite.
    pub fn pending_comparison(&self, value: Value) -> Option<(Kind, Value, Value, bool)> {
        let inner = self.pending_complement(value);
        let compared = inner.unwrap_or(value);
        match self.graph.op(compared) {
            Op::Binary(kind @ (Kind::Equal | Kind::Less), a, b) if self.is_pending(compared) => {
                Some((kind, a, b, inner.is_some()))
            }
            _ => None,
        }
    }

    fn comparison(&mut self, (kind, a, b, is_opposite): (Kind, Value, Value, bool)) -> Compute {
        if kind == Kind::Equal
            && self.graph.is_zero(b)
            && let Some((a, b)) = self
                .graph
                .parts(Kind::And, a)
                .filter(|_| self.is_pending(a))
        {
            let code = match is_opposite {
                true => EVEX_Vptestmd_kr_k1_zmm_zmmm512b32,
                false => EVEX_Vptestnmd_kr_k1_zmm_zmmm512b32,
            };
            return self.commutative([code; 2], a, b);
        }
        let predicates = if kind == Kind::Equal {
            [EQUAL; 2]
        } else {
            [LESS, GREATER]
        };
        let [predicate, mirrored] =
            predicates.map(|each| each ^ (OPPOSITE * u8::from(is_opposite)));
        Compute {
            immediate: Some(predicate),
            swapped: Some(Some(mirrored)),
            ..self.binary(codes(kind), a, b)
        }
    }

    /// A mask in a mask register.
    pub fn opmask(&mut self, value: Value) -> Compute {
        if let Some(comparison) = self.pending_comparison(value) {
            return self.comparison(comparison);
        }
        let (code, a, b) = match self.graph.op(value) {
            Op::Not(inner) => match self
                .graph
                .parts(Kind::Xor, inner)
                .filter(|_| self.is_fusible(inner))
            {
                Some((a, b)) => (VEX_Kxnorw_kr_kr_kr, a, b),
                None => return self.unary([VEX_Knotw_kr_kr; 2], inner),
            },
            Op::Binary(Kind::And, a, b) => return self.both_masks(a, b),
            Op::Binary(Kind::Or, a, b) => (VEX_Korw_kr_kr_kr, a, b),
            Op::Binary(Kind::Xor, a, b) => (VEX_Kxorw_kr_kr_kr, a, b),
            _ => unreachable!("AVX-512's masks are not selected or shuffled"),
        };
        self.binary([code; 2], a, b)
    }

    fn both_masks(&mut self, a: Value, b: Value) -> Compute {
        for (a, b) in [(a, b), (b, a)] {
            if self.is_fusible(a)
                && self
                    .graph
                    .negated(a)
                    .is_none_or(|inner| self.is_fusible(inner))
                && let Some(comparison) = self.pending_comparison(a)
            {
                let comparison = self.comparison(comparison);
                let mask = Some(self.value(b));
                return Compute { mask, ..comparison };
            }
        }
        for (a, b) in [(a, b), (b, a)] {
            if let Some(removed) = self.pending_complement(a) {
                return self.binary([VEX_Kandnw_kr_kr_kr; 2], removed, b);
            }
        }
        self.binary([VEX_Kandw_kr_kr_kr; 2], a, b)
    }
}
