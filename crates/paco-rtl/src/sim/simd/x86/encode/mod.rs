//! Turns instructions with registers into bytes.
//!
//! `rdi`, `rsi` and `rdx` hold the addresses of the batch's fixed storage, of its frame and of the
//! scratch, and `r8` counts the batches.

mod rams;

use iced_x86::Code::{self, *};
use iced_x86::{IcedError, Instruction, MemoryOperand, OpKind, Register as Name};

use super::instruction::{Base, Class, Compute, Memory, Temporary, Test};
use crate::sim::Simd;
use crate::sim::layout::Extent;
pub(super) use rams::Detour;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Register {
    pub class: Class,
    number: u8,
}

/// The vector register that holds no value between instructions. Both encodings can name it.
const SPARE: Register = Register {
    class: Class::Vector,
    number: 15,
};

/// The general registers for masks: `r9` to `r15`, `rbx` and `rbp`.
const GENERAL: [u8; 9] = [9, 10, 11, 12, 13, 14, 15, 3, 5];

#[derive(Debug, Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Memory(Memory),
}

/// The end of a jump whose distance is still to be filled in.
pub(super) struct Label(usize);

/// An operand as the encoder takes it.
#[derive(Clone, Copy)]
enum Part {
    Name(Name),
    Address(MemoryOperand),
    Byte(u8),
}

pub(super) struct Encoder {
    pub simd: Simd,
    encoder: iced_x86::Encoder,
    len: usize,
    /// The end of each jump, and where it leads.
    jumps: Vec<(usize, usize)>,
    detours: Vec<(Label, Detour)>,
    /// The offsets and the mask that `rax` and the flags are still those of.
    tested: Option<[Temporary; 2]>,
    failure: Option<IcedError>,
}

/// The lowest 16 bits of a general register.
fn short(register: Register) -> Part {
    Part::Name(Name::AX + u32::from(register.number))
}

/// The element `element` of a vector in memory.
fn address(memory: Memory, element: u8) -> MemoryOperand {
    let base = match memory.base {
        Base::Fixed => Name::RDI,
        Base::Frame => Name::RSI,
        Base::Scratch => Name::RDX,
    };
    let offset = memory.offset
        + if memory.is_splat {
            0
        } else {
            4 * i32::from(element)
        };
    MemoryOperand::with_base_displ_size(base, offset.into(), 1)
}

impl Encoder {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            encoder: iced_x86::Encoder::new(64),
            len: 0,
            jumps: Vec::new(),
            detours: Vec::new(),
            tested: None,
            failure: None,
        }
    }

    /// The registers that values may have. The mask register 0 cannot mask an instruction.
    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        let (vectors, masks, general) = match self.simd {
            Simd::Avx2 => (0..16, 0..0, &[][..]),
            Simd::Avx512 => (0..32, 1..8, &GENERAL[..]),
        };
        let of = |class| move |number| Register { class, number };
        let all = vectors
            .map(of(Class::Vector))
            .chain(masks.map(of(Class::Opmask)));
        let all = all.chain(general.iter().copied().map(of(Class::General)));
        all.filter(|&register| register != SPARE)
    }

    /// Those of them that the caller expects back.
    fn saved(&self) -> Vec<Part> {
        let is_saved =
            |each: &Register| each.class == Class::General && !(9..=11).contains(&each.number);
        let name = |each: Register| Part::Name(Name::RAX + u32::from(each.number));
        self.registers().filter(is_saved).map(name).collect()
    }

    /// The code for AVX2, or that for AVX-512.
    fn either(&self, avx2: Code, avx512: Code) -> Code {
        if self.simd == Simd::Avx2 {
            avx2
        } else {
            avx512
        }
    }

    fn name(&self, register: Register) -> Name {
        let first = match (register.class, self.simd) {
            (Class::General, _) => Name::EAX,
            (Class::Opmask, _) => Name::K0,
            (Class::Vector, Simd::Avx2) => Name::YMM0,
            (Class::Vector, Simd::Avx512) => Name::ZMM0,
        };
        first + u32::from(register.number)
    }

    fn whole(&self, register: Register) -> Part {
        Part::Name(self.name(register))
    }

    fn describe(code: Code, parts: &[Part]) -> Instruction {
        let mut instruction = Instruction::new();
        instruction.set_code(code);
        for (position, &part) in (0..).zip(parts) {
            let kind = match part {
                Part::Name(name) => {
                    instruction.set_op_register(position, name);
                    OpKind::Register
                }
                Part::Address(memory) => {
                    instruction.set_memory_base(memory.base);
                    instruction.set_memory_index(memory.index);
                    instruction.set_memory_displacement64(memory.displacement as u64);
                    instruction.set_memory_displ_size(memory.displ_size);
                    instruction.set_is_broadcast(memory.is_broadcast);
                    OpKind::Memory
                }
                Part::Byte(byte) => {
                    instruction.set_immediate8(byte);
                    OpKind::Immediate8
                }
            };
            instruction.set_op_kind(position, kind);
        }
        instruction
    }

    fn encode(&mut self, instruction: Result<Instruction, IcedError>) {
        match instruction.and_then(|each| self.encoder.encode(&each, self.len as u64)) {
            Ok(len) => self.len += len,
            Err(cause) => drop(self.failure.get_or_insert(cause)),
        }
    }

    fn put(&mut self, code: Code, parts: &[Part]) {
        self.encode(Ok(Self::describe(code, parts)));
    }

    fn put_masked(&mut self, code: Code, parts: &[Part], mask: Option<Register>, zeroes: bool) {
        let mut instruction = Self::describe(code, parts);
        instruction.set_op_mask(mask.map_or(Name::None, |mask| self.name(mask)));
        instruction.set_zeroing_masking(zeroes);
        self.encode(Ok(instruction));
    }

    pub fn compute(
        &mut self,
        compute: Compute,
        target: Register,
        [first, selector, mask]: [Option<Register>; 3],
        last: Operand,
    ) {
        if target.class == Class::General {
            self.tested = None;
        }
        if target.class == Class::General && compute.tied.is_some() {
            let last = match last {
                Operand::Register(register) => short(register),
                Operand::Memory(memory) => Part::Address(address(memory, 0)),
            };
            return self.put(compute.code, &[short(target), last]);
        }
        let last = match last {
            Operand::Register(register) => self.whole(register),
            Operand::Memory(memory) => Part::Address(MemoryOperand {
                is_broadcast: memory.is_splat,
                ..address(memory, 0)
            }),
        };
        let [target, first, selector] =
            [Some(target), first, selector].map(|r| r.map(|r| self.whole(r)));
        let parts = [
            target,
            first,
            Some(last),
            selector,
            compute.immediate.map(Part::Byte),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        self.put_masked(compute.code, &parts, mask, compute.zeroes);
    }

    /// The code that fills a vector register.
    fn move_code(&self) -> Code {
        self.either(VEX_Vmovdqu_ymm_ymmm256, EVEX_Vmovdqu32_zmm_k1z_zmmm512)
    }

    pub fn copy(&mut self, target: Register, source: Register) {
        let code = match (target.class, source.class) {
            (Class::Vector, _) => self.move_code(),
            (Class::Opmask, Class::General) => VEX_Kmovw_kr_r32,
            (Class::Opmask, _) => VEX_Kmovw_kr_km16,
            (Class::General, Class::General) => Mov_r32_rm32,
            (Class::General, _) => VEX_Kmovw_r32_kr,
        };
        self.put(code, &[self.whole(target), self.whole(source)]);
    }

    pub fn load(&mut self, target: Register, memory: Memory) {
        let code = match target.class {
            Class::General => Movzx_r32_rm16,
            Class::Opmask => VEX_Kmovw_kr_km16,
            Class::Vector if memory.is_splat => self.either(
                VEX_Vpbroadcastd_ymm_xmmm32,
                EVEX_Vpbroadcastd_zmm_k1z_xmmm32,
            ),
            Class::Vector => self.move_code(),
        };
        self.put(
            code,
            &[self.whole(target), Part::Address(address(memory, 0))],
        );
    }

    pub fn store(&mut self, memory: Memory, value: Register, mask: Option<Register>) {
        self.store_at(Part::Address(address(memory, 0)), value, mask);
    }

    fn store_at(&mut self, place: Part, mut value: Register, mut mask: Option<Register>) {
        // AVX2's masked store is very slow on AMD's processors.
        if let Some(mask) = mask.take_if(|_| self.simd == Simd::Avx2) {
            let [spare, new, mask] = [SPARE, value, mask].map(|register| self.whole(register));
            self.put(VEX_Vmovdqu_ymm_ymmm256, &[spare, place]);
            self.put(
                VEX_Vblendvps_ymm_ymm_ymmm256_ymm,
                &[spare, spare, new, mask],
            );
            value = SPARE;
        }
        let code = match value.class {
            Class::General => return self.put(Mov_rm16_r16, &[place, short(value)]),
            Class::Opmask => VEX_Kmovw_m16_kr,
            Class::Vector => self.either(VEX_Vmovdqu_ymmm256_ymm, EVEX_Vmovdqu32_zmmm512_k1z_zmm),
        };
        self.put_masked(code, &[place, self.whole(value)], mask, false);
    }

    /// Jumps to the label unless the test holds. A mask in memory is one of AVX-512, or a splat.
    pub fn skip_unless(&mut self, mask: Operand, test: Test) -> Label {
        self.compare(mask, test);
        self.jump_unless(mask, test)
    }

    fn compare(&mut self, mask: Operand, test: Test) {
        self.tested = None;
        // What the mask's bits are if the answer is no.
        let none = if test.of_clear { -1 } else { 0 };
        match mask {
            Operand::Memory(memory) => {
                self.encode(Instruction::with2(Cmp_rm16_imm8, address(memory, 0), none));
            }
            Operand::Register(register) if register.class == Class::General => {
                self.encode(Instruction::with2(
                    Cmp_rm16_imm8,
                    Name::AX + u32::from(register.number),
                    none,
                ));
            }
            Operand::Register(register) if register.class == Class::Opmask => {
                self.put(VEX_Kortestw_kr_kr, &[self.whole(register); 2]);
            }
            Operand::Register(register) => {
                self.put(
                    VEX_Vmovmskps_r32_ymm,
                    &[Part::Name(Name::ECX), self.whole(register)],
                );
                self.encode(Instruction::with2(Cmp_rm8_imm8, Name::CL, none));
            }
        }
    }

    /// The jump after [`compare`](Self::compare).
    fn jump_unless(&mut self, mask: Operand, test: Test) -> Label {
        let jumps = match mask {
            Operand::Register(mask) if mask.class == Class::Opmask && test.of_clear => {
                [Jb_rel32_64, Jae_rel32_64]
            }
            _ => [Je_rel32_64, Jne_rel32_64],
        };
        self.encode(Instruction::with_branch(
            jumps[usize::from(!test.answer)],
            0,
        ));
        Label(self.len)
    }

    pub fn bind(&mut self, label: Label) {
        self.tested = None;
        self.jumps.push((label.0, self.len));
    }

    /// Begins the loop over the batches, and gives its start.
    pub fn begin_loop(&mut self, batches: usize) -> usize {
        for register in self.saved() {
            self.put(Push_r64, &[register]);
        }
        self.encode(Instruction::with2(Mov_r32_imm32, Name::R8D, batches as u32));
        self.len
    }

    pub fn end_loop(&mut self, start: usize, stride: Extent) {
        for (base, bytes) in [(Name::RDI, stride.fixed), (Name::RSI, stride.frame)] {
            self.encode(Instruction::with2(Add_rm64_imm32, base, bytes as i32));
        }
        self.put(Dec_rm32, &[Part::Name(Name::R8D)]);
        self.encode(Instruction::with_branch(Jne_rel32_64, start as u64));
        for register in self.saved().into_iter().rev() {
            self.put(Pop_r64, &[register]);
        }
        self.put(VEX_Vzeroupper, &[]);
        self.put(Retnq, &[]);
        self.place_detours();
    }

    pub fn finish(mut self) -> Result<Vec<u8>, IcedError> {
        let mut code = self.encoder.take_buffer();
        self.failure.map_or(Ok(()), Err)?;
        for (end, target) in self.jumps {
            code[end - 4..end].copy_from_slice(&((target - end) as u32).to_le_bytes());
        }
        Ok(code)
    }
}
