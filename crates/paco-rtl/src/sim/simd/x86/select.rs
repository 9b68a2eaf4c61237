//! Chooses the instruction for a value. With AVX-512, one instruction often takes in an operation
//! that only this value needs: a selection, or a second bitwise operation.

use iced_x86::Code::{self, *};

use super::instruction::{Compute, Folds, Instruction, Rows, Temporary};
use super::schedule::{Scheduler, Target};
use crate::sim::Simd;
use crate::sim::simd::graph::{Gather, Kind, Op, Value};

impl Scheduler<'_> {
    /// Lists the instruction for a value that is no leaf, and gives its target.
    pub fn select(&mut self, (value, is_general): (Value, bool)) -> Temporary {
        let compute = match self.graph.op(value) {
            Op::Gather(gather) => return self.gather(value, gather),
            _ if self.graph.simd == Simd::Avx2 => self.for_avx2(value),
            _ if is_general => self.in_general_register(value),
            _ if self.graph.is_mask(value) => self.opmask(value),
            _ => self.for_avx512(value),
        };
        self.define((value, is_general), |target| {
            Instruction::Compute(target, compute)
        })
    }

    fn gather(&mut self, value: Value, gather: Gather) -> Temporary {
        let offsets = self.value(gather.offsets);
        let rows = match gather.scattered {
            None => Rows::Never,
            Some(mask) if self.graph.is_zero(mask) => Rows::Always,
            Some(mask) => {
                let (mask, test) = self.test(mask, true);
                Rows::Unless(mask, test)
            }
        };
        self.note_read(value, Target::Ram(gather.ram));
        self.define((value, false), |target| Instruction::Gather {
            target,
            gather,
            offsets,
            rows,
        })
    }

    /// An instruction of this code for AVX2, or that one for AVX-512.
    pub fn unary(&mut self, [avx2, avx512]: [Code; 2], operand: Value) -> Compute {
        let (code, folds) = match self.graph.simd {
            Simd::Avx2 => (avx2, Folds::Vector),
            Simd::Avx512 if self.graph.is_mask(operand) => (avx512, Folds::Nothing),
            Simd::Avx512 => (avx512, Folds::VectorOrSplat),
        };
        Compute::new(code, self.value(operand), folds)
    }

    pub fn binary(&mut self, codes: [Code; 2], first: Value, last: Value) -> Compute {
        Compute {
            first: Some(self.value(first)),
            ..self.unary(codes, last)
        }
    }

    pub fn commutative(&mut self, codes: [Code; 2], a: Value, b: Value) -> Compute {
        Compute {
            swapped: Some(None),
            ..self.binary(codes, a, b)
        }
    }

    /// An operation that both instruction sets have, with nothing fused.
    fn common(&mut self, value: Value) -> Compute {
        let (kind, a, b) = match self.graph.op(value) {
            Op::Binary(kind, a, b) => (kind, a, b),
            Op::Float(a) => {
                return self.unary(
                    [
                        VEX_Vcvtdq2ps_ymm_ymmm256,
                        EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er,
                    ],
                    a,
                );
            }
            _ => unreachable!("the instruction sets differ in the others"),
        };
        let codes = codes(kind);
        match kind {
            Kind::Left | Kind::Right | Kind::SignedRight if let Some(by) = self.graph.scalar(b) => {
                let shift = self.unary(shift_codes(kind), a);
                Compute {
                    immediate: Some(by.min(32) as u8),
                    folds: if shift.folds == Folds::Vector {
                        Folds::Nothing
                    } else {
                        shift.folds
                    },
                    ..shift
                }
            }
            Kind::Permute if let Some(picks) = self.within_quads(a) => Compute {
                immediate: Some(picks),
                ..self.unary(
                    [
                        VEX_Vpshufd_ymm_ymmm256_imm8,
                        EVEX_Vpshufd_zmm_k1z_zmmm512b32_imm8,
                    ],
                    b,
                )
            },
            Kind::Interleave(picks) => Compute {
                immediate: Some(picks),
                ..self.binary(codes, a, b)
            },
            // Its splat would be of 64 bits.
            Kind::MultiplyEven => Compute {
                folds: Folds::Vector,
                ..self.commutative(codes, a, b)
            },
            Kind::Less => self.binary(codes, b, a),
            Kind::And | Kind::Or | Kind::Xor | Kind::Add | Kind::Multiply | Kind::Equal => {
                self.commutative(codes, a, b)
            }
            _ => self.binary(codes, a, b),
        }
    }

    /// The byte of `pshufd` for a permutation that does the same within each four elements.
    fn within_quads(&self, numbers: Value) -> Option<u8> {
        let from = &self.graph.elements(numbers)?[..self.graph.simd.elements()];
        let is_local = |(at, &each): (usize, &u32)| {
            from[at % 4] < 4 && each == from[at % 4] + at as u32 / 4 * 4
        };
        let picks = || {
            from[..4]
                .iter()
                .rev()
                .fold(0, |all, &each| all << 2 | each as u8)
        };
        from.iter().enumerate().all(is_local).then(picks)
    }

    /// The mask that `value` is the complement of, if that complement is still to be computed.
    pub fn pending_complement(&self, value: Value) -> Option<Value> {
        self.graph.negated(value).filter(|_| self.is_pending(value))
    }

    fn for_avx2(&mut self, value: Value) -> Compute {
        let graph = self.graph;
        let (a, b) = match graph.op(value) {
            Op::Not(a) => return self.commutative(codes(Kind::Xor), a, Value::FIRST),
            Op::Binary(Kind::And, a, b) => (a, b),
            Op::Select(mask, one, zero) if graph.is_zero(zero) => (mask, one),
            Op::Select(mask, one, zero) => {
                let Some(all) = graph.elements(mask) else {
                    let blend = self.binary([VEX_Vblendvps_ymm_ymm_ymmm256_ymm; 2], zero, one);
                    let selector = Some(self.value(mask));
                    return Compute { selector, ..blend };
                };
                let picks = all[..8]
                    .iter()
                    .rev()
                    .fold(0, |picks, &each| picks << 1 | each as u8 & 1);
                return Compute {
                    immediate: Some(picks),
                    swapped: Some(Some(!picks)),
                    ..self.binary([VEX_Vpblendd_ymm_ymm_ymmm256_imm8; 2], zero, one)
                };
            }
            _ => return self.common(value),
        };
        for (a, b) in [(a, b), (b, a)] {
            if let Some(removed) = self.pending_complement(a) {
                return self.binary([VEX_Vpandn_ymm_ymm_ymmm256; 2], removed, b);
            }
        }
        self.commutative(codes(Kind::And), a, b)
    }

    /// A number with AVX-512.
    fn for_avx512(&mut self, value: Value) -> Compute {
        match self.graph.op(value) {
            Op::Select(mask, one, zero) => self.masked(mask, one, zero),
            Op::Binary(kind, a, b) => (self.gated_operand(kind, a, b))
                .or_else(|| self.rotation(kind, a, b))
                .or_else(|| self.ternary(kind, a, b))
                .unwrap_or_else(|| self.common(value)),
            _ => self.common(value),
        }
    }

    fn masked(&mut self, mask: Value, one: Value, zero: Value) -> Compute {
        let is_maskable = match self.graph.op(one) {
            Op::Binary(kind, ..) => kind != Kind::MultiplyEven && self.is_fusible(one),
            _ => false,
        };
        let complement = self
            .pending_complement(mask)
            .filter(|_| self.pending_comparison(mask).is_none());
        let blend = [EVEX_Vpblendmd_zmm_k1z_zmm_zmmm512b32; 2];
        let (compute, mask) = match complement {
            Some(inner) => (self.binary(blend, one, zero), inner),
            None if is_maskable => {
                let (compute, zeroes) = (self.common(one), self.graph.is_zero(zero));
                let tied = (!zeroes).then(|| self.value(zero));
                (
                    Compute {
                        tied,
                        zeroes,
                        ..compute
                    },
                    mask,
                )
            }
            None => (self.binary(blend, zero, one), mask),
        };
        let mask = Some(self.value(mask));
        Compute { mask, ..compute }
    }

    /// An operation that leaves one operand as it is where the other is zero by a mask.
    fn gated_operand(&mut self, kind: Kind, a: Value, b: Value) -> Option<Compute> {
        let orders = match kind {
            Kind::Add | Kind::Or | Kind::Xor => &[(a, b), (b, a)][..],
            Kind::Subtract => &[(a, b)],
            _ => return None,
        };
        let (kept, (mask, other)) = orders.iter().find_map(|&(kept, gated)| {
            Some((
                kept,
                self.graph.gated(gated).filter(|_| self.is_fusible(gated))?,
            ))
        })?;
        let compute = self.binary(codes(kind), kept, other);
        Some(Compute {
            tied: compute.first,
            mask: Some(self.value(mask)),
            ..compute
        })
    }

    fn rotation(&mut self, kind: Kind, a: Value, b: Value) -> Option<Compute> {
        let (rotated, by) = [(a, b), (b, a)].into_iter().find_map(|(a, b)| {
            let (left, by) = self
                .graph
                .by_scalar(Kind::Left, a)
                .filter(|_| kind == Kind::Or)?;
            (self.graph.by_scalar(Kind::Right, b)? == (left, 32 - by)).then_some((left, by))
        })?;
        Some(Compute {
            immediate: Some(by as u8),
            ..self.unary([EVEX_Vprold_zmm_k1z_zmmm512b32_imm8; 2], rotated)
        })
    }

    /// Two bitwise operations as one `vpternlogd`, which overwrites an operand.
    fn ternary(&mut self, outer: Kind, a: Value, b: Value) -> Option<Compute> {
        let apply = |kind, a: u8, b: u8| match kind {
            Kind::And => Some(a & b),
            Kind::Or => Some(a | b),
            Kind::Xor => Some(a ^ b),
            _ => None,
        };
        let (order, table) = [(a, b), (b, a)].into_iter().find_map(|(fused, z)| {
            let Op::Binary(inner, x, y) = self.graph.op(fused) else {
                return None;
            };
            let mut order = [x, y, z];
            order.sort_by_key(|&operand| (!self.is_fusible(operand), self.graph.is_leaf(operand)));
            // The truth table's columns, for the three operands in their order.
            let column = |operand| {
                [0xf0, 0xcc, 0xaa][order.iter().position(|&each| each == operand).unwrap_or(0)]
            };
            let table = apply(outer, apply(inner, column(x), column(y))?, column(z))?;
            (self.is_fusible(fused) && self.is_fusible(order[0])).then_some((order, table))
        })?;
        Some(Compute {
            tied: Some(self.value(order[0])),
            immediate: Some(table),
            ..self.binary(
                [EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8; 2],
                order[1],
                order[2],
            )
        })
    }
}

/// An operation's code in AVX2 and in AVX-512.
#[rustfmt::skip]
pub(super) fn codes(kind: Kind) -> [Code; 2] {
    match kind {
        Kind::And => [VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32],
        Kind::Or => [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32],
        Kind::Xor => [VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32],
        Kind::Add => [VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32],
        Kind::Subtract => [VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32],
        Kind::Multiply => [VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32],
        Kind::MultiplyEven => [VEX_Vpmuludq_ymm_ymm_ymmm256, EVEX_Vpmuludq_zmm_k1z_zmm_zmmm512b64],
        Kind::Left => [VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32],
        Kind::Right => [VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32],
        Kind::SignedRight => [VEX_Vpsravd_ymm_ymm_ymmm256, EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32],
        Kind::Equal => [VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8],
        Kind::Less => [VEX_Vpcmpgtd_ymm_ymm_ymmm256, EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8],
        Kind::Permute => [VEX_Vpermd_ymm_ymm_ymmm256, EVEX_Vpermd_zmm_k1z_zmm_zmmm512b32],
        Kind::Interleave(_) => [VEX_Vshufps_ymm_ymm_ymmm256_imm8, EVEX_Vshufps_zmm_k1z_zmm_zmmm512b32_imm8],
    }
}

/// The same for a shift by a constant.
#[rustfmt::skip]
fn shift_codes(kind: Kind) -> [Code; 2] {
    match kind {
        Kind::Left => [VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8],
        Kind::Right => [VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8],
        _ => [VEX_Vpsrad_ymm_ymm_imm8, EVEX_Vpsrad_zmm_k1z_zmmm512b32_imm8],
    }
}
