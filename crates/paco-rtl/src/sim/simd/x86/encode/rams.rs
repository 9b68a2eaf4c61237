//! Encodes the reads and writes of RAMs.
//!
//! Gathers and scatters are single loads and stores through `rax` and `rcx`. The processor's own were
//! no faster on a Zen 5, and are much slower on many others.

use iced_x86::Code::*;
use iced_x86::{Instruction, MemoryOperand, Register as Name};

use super::{Encoder, Operand, Part, Register, SPARE, address};
use crate::sim::simd::graph::Gather;
use crate::sim::simd::x86::instruction::{Memory, Temporary, Test};

/// A gather that runs only if a test holds.
#[derive(Clone, Copy)]
pub(in crate::sim::simd::x86) struct Detour {
    pub target: Register,
    pub gather: Gather,
    pub offsets: Register,
    /// Where the offsets may be put.
    pub slot: Memory,
    pub mask: Register,
    pub test: Test,
}

fn xmm(register: Register) -> Part {
    Part::Name(Name::XMM0 + u32::from(register.number))
}

/// The fixed storage at the offset in `rax`.
fn indexed(displacement: i32) -> Part {
    let (base, index) = (Name::RDI, Name::RAX);
    Part::Address(MemoryOperand::with_base_index_scale_displ_size(
        base,
        index,
        1,
        displacement.into(),
        1,
    ))
}

impl Encoder {
    /// Puts an element of `offsets` into `rax`. Of a register, only the first can be taken.
    fn take_offset(&mut self, offsets: Operand, element: u8) {
        self.tested = None;
        let eax = Part::Name(Name::EAX);
        match offsets {
            Operand::Memory(memory) => self.put(
                Mov_r32_rm32,
                &[eax, Part::Address(address(memory, element))],
            ),
            Operand::Register(register) => {
                self.put(
                    self.either(VEX_Vmovd_rm32_xmm, EVEX_Vmovd_rm32_xmm),
                    &[eax, xmm(register)],
                );
            }
        }
    }

    pub fn load_row(&mut self, target: Register, displacement: i32, offsets: Operand) {
        self.take_offset(offsets, 0);
        self.put(
            self.move_code(),
            &[self.whole(target), indexed(displacement)],
        );
    }

    pub fn store_row(
        &mut self,
        displacement: i32,
        offsets: Operand,
        value: Register,
        mask: Option<Register>,
    ) {
        self.take_offset(offsets, 0);
        self.store_at(indexed(displacement), value, mask);
    }

    pub fn gather(&mut self, target: Register, gather: Gather, offsets: Memory) {
        let word = indexed(gather.ram + gather.displacement);
        let insert_quad = self.either(
            VEX_Vinserti128_ymm_ymm_xmmm128_imm8,
            EVEX_Vinserti32x4_zmm_k1z_zmm_xmmm128_imm8,
        );
        let [load, insert] = match gather.bytes {
            4 => [
                self.either(VEX_Vmovd_xmm_rm32, EVEX_Vmovd_xmm_rm32),
                self.either(
                    VEX_Vpinsrd_xmm_xmm_rm32_imm8,
                    EVEX_Vpinsrd_xmm_xmm_rm32_imm8,
                ),
            ],
            8 => [
                self.either(VEX_Vmovq_xmm_xmmm64, EVEX_Vmovq_xmm_xmmm64),
                self.either(
                    VEX_Vpinsrq_xmm_xmm_rm64_imm8,
                    EVEX_Vpinsrq_xmm_xmm_rm64_imm8,
                ),
            ],
            _ => [
                self.either(VEX_Vmovdqu_xmm_xmmm128, EVEX_Vmovdqu32_xmm_k1z_xmmm128),
                insert_quad,
            ],
        };
        let quads = gather.elements[..gather.count.into()].chunks(16 / usize::from(gather.bytes));
        for (quad, elements) in (0..).zip(quads) {
            let (part, whole) = (
                xmm(if quad == 0 { target } else { SPARE }),
                self.whole(target),
            );
            let is_direct = quad > 0 && gather.bytes == 16;
            for (position, &element) in (0..).zip(elements) {
                self.take_offset(Operand::Memory(offsets), element);
                match position {
                    0 if is_direct => {}
                    0 => self.put(load, &[part, word]),
                    _ => self.put(insert, &[part, part, word, Part::Byte(position)]),
                }
            }
            if quad > 0 {
                self.put(
                    insert_quad,
                    &[
                        whole,
                        whole,
                        if is_direct { word } else { part },
                        Part::Byte(quad),
                    ],
                );
            }
        }
    }

    /// The load of one row, and out of line a gather in its place if a test holds. `inputs` tells
    /// these offsets and this mask from others.
    pub fn gather_or_row(&mut self, detour: Detour, inputs: [Temporary; 2]) {
        if self.tested != Some(inputs) {
            self.test_offsets(detour);
            self.tested = Some(inputs);
        }
        let Detour {
            target,
            gather,
            mask,
            test,
            ..
        } = detour;
        let row = indexed(gather.ram + gather.displacement);
        self.put(self.move_code(), &[self.whole(target), row]);
        let jump = self.jump_unless(
            Operand::Register(mask),
            Test {
                answer: !test.answer,
                ..test
            },
        );
        self.detours.push((jump, detour));
    }

    /// Puts the first offset into `rax`, and the test into the flags.
    fn test_offsets(&mut self, detour: Detour) {
        self.compare(Operand::Register(detour.mask), detour.test);
        self.take_offset(Operand::Register(detour.offsets), 0);
    }

    pub(super) fn place_detours(&mut self) {
        for (jump, detour) in std::mem::take(&mut self.detours) {
            let back = jump.0;
            self.bind(jump);
            self.store(detour.slot, detour.offsets, None);
            self.gather(detour.target, detour.gather, detour.slot);
            self.test_offsets(detour);
            self.encode(Instruction::with_branch(Jmp_rel32_64, back as u64));
        }
    }

    pub fn scatter(
        &mut self,
        displacement: i32,
        [offsets, values]: [Memory; 2],
        bytes: u8,
        elements: u16,
    ) {
        let (code, part) = match bytes {
            1 => (Mov_rm8_r8, Name::CL),
            2 => (Mov_rm16_r16, Name::CX),
            _ => (Mov_rm32_r32, Name::ECX),
        };
        for element in (0..16).filter(|element| elements >> element & 1 == 1) {
            self.take_offset(Operand::Memory(offsets), element);
            self.put(
                Mov_r32_rm32,
                &[
                    Part::Name(Name::ECX),
                    Part::Address(address(values, element)),
                ],
            );
            self.put(code, &[indexed(displacement), Part::Name(part)]);
        }
    }
}
