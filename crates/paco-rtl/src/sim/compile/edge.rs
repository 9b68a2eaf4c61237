//! The code of the clock edge, inside the loop over cycles.
//!
//! Fixed registers and RAMs are overwritten in place where nothing reads them later in the cycle.
//! The other writes wait in a queue until the cycle ends, which costs nothing while it is empty.

use std::collections::{HashMap, HashSet};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Function, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Switch;

use super::emitter::{Base, Emitter, Target};
use super::job::Job;
use super::order::Order;
use super::value::{Address, TRUSTED};
use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::sim::design::UnitId;
use crate::sim::layout::{QUEUE_ENTRY, value_bytes};
use crate::sim::simd::Kernels;

/// Offsets of the 64-bit fields that steer the loop.
pub(super) mod header {
    /// The loop ends when the frame has this address,
    pub const LAST_FRAME: i32 = 0;
    /// or when the byte at this address,
    pub const WATCH_BASE: i32 = 8;
    /// plus these bits of the frame's,
    pub const WATCH_FRAME_MASK: i32 = 16;
    /// has in these bits
    pub const WATCH_MASK: i32 = 24;
    /// this value.
    pub const WATCH_VALUE: i32 = 32;
    /// Bytes in the queue.
    pub const QUEUED: i32 = 40;
}

pub(super) fn function(job: Job<'_>, kernels: &Kernels) -> Function {
    // Emitting is cheap, and is the surest way to learn what is read after it is written.
    let mut postponed = HashSet::new();
    let bodies = bodies(job);
    loop {
        let mut hazards = HashSet::new();
        let function = Emitter::build(job, |emitter| {
            let frame = Edge {
                emitter,
                postponed: &postponed,
            }
            .cycles(&bodies, kernels);
            hazards = std::mem::take(&mut emitter.hazards);
            frame
        });
        if hazards.is_empty() {
            return function;
        }
        postponed.extend(hazards);
    }
}

/// The statements of each unit that gets code, in the order in which they run.
type Bodies = HashMap<UnitId, Vec<Statement>>;

fn bodies(job: Job<'_>) -> Bodies {
    let order = Order::new(job.design, job.layout);
    let (mut bodies, mut waiting) = (Bodies::new(), vec![0]);
    while let Some(id) = waiting.pop() {
        let unit = &job.design.units[id];
        bodies.insert(id, order.of(&unit.body));
        let firsts = unit.groups.iter().map(|group| group[0]);
        waiting.extend(firsts.filter(|&first| job.design.units[first].seat.is_none()));
    }
    bodies
}

struct Edge<'e, 'a, 'f> {
    emitter: &'e mut Emitter<'a, 'f>,
    postponed: &'e HashSet<Target>,
}

impl Edge<'_, '_, '_> {
    fn cycles(mut self, bodies: &Bodies, kernels: &Kernels) -> Value {
        let e = &mut *self.emitter;
        let [cycle, watch, exit] = [(); 3].map(|()| e.code.create_block());
        let first = e.bases[0].frame;
        e.ins().jump(cycle, &[first.into()]);
        e.bases[0].frame = e.code.append_block_param(cycle, I64);
        e.code.switch_to_block(cycle);
        self.unit(0, bodies, kernels);
        if !self.postponed.is_empty() {
            self.drain_queue();
        }

        let e = &mut *self.emitter;
        let Base { fixed, frame } = e.bases[0];
        let field = |e: &mut Emitter, offset| e.ins().load(I64, TRUSTED, fixed, offset);
        let step = e.layout.step as i64;
        let frame = e.ins().iadd_imm_s(frame, -step);
        let last = field(e, header::LAST_FRAME);
        let ended = e.ins().icmp(IntCC::Equal, frame, last);
        e.ins().brif(ended, exit, &[], watch, &[]);
        e.code.switch_to_block(watch);
        let mask = field(e, header::WATCH_FRAME_MASK);
        let moved = e.ins().band(frame, mask);
        let base = field(e, header::WATCH_BASE);
        let watched = e.ins().iadd(moved, base);
        let byte = e.load_bytes(watched, 0, 1);
        let mask = field(e, header::WATCH_MASK);
        let byte = e.ins().band(byte, mask);
        let value = field(e, header::WATCH_VALUE);
        let reached = e.ins().icmp(IntCC::Equal, byte, value);
        e.ins().brif(reached, exit, &[], cycle, &[frame.into()]);
        e.code.set_cold_block(exit);
        e.code.switch_to_block(exit);
        frame
    }

    /// The inner units come last, so that all that reads their state sees the old values.
    fn unit(&mut self, id: UnitId, bodies: &Bodies, kernels: &Kernels) {
        let unit = &self.emitter.design.units[id];
        for group in &unit.groups {
            match kernels.get(&group[0]) {
                Some(kernel) => {
                    self.emitter.drive_batches(group);
                    self.emitter.broadcast(kernel);
                }
                None => group.iter().for_each(|&inner| self.drive(inner)),
            }
        }
        self.statements(&bodies[&id]);
        for group in &unit.groups {
            match kernels.get(&group[0]) {
                Some(kernel) => self.emitter.call(kernel, group[0]),
                None => self.group(group, bodies, kernels),
            }
        }
    }

    /// Stores the inputs of a unit of a loop.
    fn drive(&mut self, unit: UnitId) {
        let (design, layout) = (self.emitter.design, self.emitter.layout);
        for &input in &design.units[unit].inputs {
            if let Some(driver) = design.inputs[input].driver
                && !matches!(design.op(driver), Op::Constant(_))
            {
                let address = self.emitter.address(layout.inputs[input], unit);
                self.emitter.store(address, driver);
            }
        }
    }

    fn group(&mut self, group: &[UnitId], bodies: &Bodies, kernels: &Kernels) {
        let e = &mut *self.emitter;
        let [first, second] = [0, 1].map(|i| e.layout.starts[group[i]]);
        let (fixed_stride, frame_stride) = (second.fixed - first.fixed, second.frame - first.frame);
        let outer = e.bases[e.bases.len() - 1];
        let [round, done] = [(); 2].map(|()| e.code.create_block());
        let count = e.number(group.len() as u64);
        e.ins().jump(
            round,
            &[outer.fixed.into(), outer.frame.into(), count.into()],
        );
        let [fixed, frame, left] = [(); 3].map(|()| e.code.append_block_param(round, I64));
        e.code.switch_to_block(round);
        e.forget_values();
        e.bases.push(Base { fixed, frame });
        self.unit(group[0], bodies, kernels);

        let e = &mut *self.emitter;
        e.bases.pop();
        e.forget_values();
        let fixed = e.ins().iadd_imm_u(fixed, fixed_stride as i64);
        let frame = e.ins().iadd_imm_u(frame, frame_stride as i64);
        let left = e.ins().iadd_imm_s(left, -1);
        e.ins().brif(
            left,
            round,
            &[fixed.into(), frame.into(), left.into()],
            done,
            &[],
        );
        e.code.switch_to_block(done);
    }

    fn statements(&mut self, body: &[Statement]) {
        for statement in body {
            match *statement {
                Statement::Assign(register, value) => self.assign(register, value),
                Statement::Write(memory, index, word) => self.write(memory, index, word),
                Statement::When(condition, ref then, ref otherwise) => {
                    let e = &mut *self.emitter;
                    let [one, zero, join] = [(); 3].map(|()| e.code.create_block());
                    if otherwise.is_empty() {
                        e.branch_seldom(condition, one, zero);
                        e.code.set_cold_block(one);
                    } else {
                        e.branch_on(condition, one, zero);
                    }
                    self.arms(&[(one, then), (zero, otherwise)], join);
                }
                Statement::Switch(selector, ref arms) => self.switch(selector, arms),
                Statement::Comment(_) => {}
            }
        }
    }

    fn switch(&mut self, selector: NodeId, arms: &[(NodeId, Vec<Statement>)]) {
        let e = &mut *self.emitter;
        let selector = e.element(selector, 0);
        let [others, join] = [(); 2].map(|()| e.code.create_block());
        let (mut switch, mut zero, mut blocks) = (Switch::new(), join, Vec::new());
        for (label, arm) in arms {
            let Op::Constant(label) = e.design.op(*label) else {
                unreachable!("the builder takes only constants as labels")
            };
            let block = e.code.create_block();
            match label[0] {
                0 => zero = block,
                label => switch.set_entry(label.into(), block),
            }
            blocks.push((block, &arm[..]));
        }
        // State machines idle in their first state.
        e.ins().brif(selector, others, &[], zero, &[]);
        e.code.switch_to_block(others);
        switch.emit(&mut e.code, selector, join);
        self.arms(&blocks, join);
    }

    /// Fills blocks of which at most one runs, and carries on at `join`.
    fn arms(&mut self, arms: &[(Block, &[Statement])], join: Block) {
        let (mark, postponed) = (self.emitter.written.mark(), self.postponed);
        let mut written = Vec::new();
        for (_, body) in arms {
            Statement::walk(body, &mut |statement| {
                if let Statement::Assign(register, _) = *statement
                    && !self.emitter.layout.registers[register].sliding
                    && !postponed.contains(&Target::Register(register))
                {
                    self.emitter.hold(register);
                }
            });
        }
        self.emitter.forget_loads();
        for &(block, body) in arms {
            self.emitter.code.switch_to_block(block);
            self.emitter
                .branch(|emitter| Edge { emitter, postponed }.statements(body));
            self.emitter.ins().jump(join, &[]);
            written.extend(self.emitter.written.rewind(mark));
        }
        for target in written {
            self.emitter.written.insert(target, ());
        }
        self.emitter.code.switch_to_block(join);
    }

    fn assign(&mut self, register: usize, value: NodeId) {
        let e = &mut *self.emitter;
        if e.layout.follows[register] {
            return;
        }
        let place = e.layout.registers[register];
        let mut address = e.address(place, e.design.registers[register].unit);
        if place.sliding {
            address.offset -= e.layout.step as i32;
            e.store(address, value);
        } else {
            self.overwrite(Target::Register(register), address, value);
        }
    }

    fn write(&mut self, memory: usize, index: NodeId, word: NodeId) {
        let e = &mut *self.emitter;
        let depth = e.design.memories[memory].depth as u64;
        let past_end = (depth <= e.design.shape(index).mask()).then(|| {
            let [inside, join] = [(); 2].map(|()| e.code.create_block());
            let index = e.element(index, 0);
            let fits = e
                .ins()
                .icmp_imm_u(IntCC::UnsignedLessThan, index, depth as i64);
            e.ins().brif(fits, inside, &[], join, &[]);
            e.code.switch_to_block(inside);
            join
        });
        let postponed = self.postponed;
        e.branch(|emitter| {
            let address = emitter.word_address(memory, index, 0);
            Edge { emitter, postponed }.overwrite(Target::Memory(memory), address, word);
        });
        if let Some(join) = past_end {
            e.ins().jump(join, &[]);
            e.code.switch_to_block(join);
        }
    }

    fn overwrite(&mut self, target: Target, address: Address, value: NodeId) {
        let e = &mut *self.emitter;
        if !self.postponed.contains(&target) {
            e.store(address, value);
            e.written.insert(target, ());
            if let Target::Register(register) = target {
                e.hold(register);
            }
            return;
        }
        let bytes = value_bytes(e.design.shape(value));
        let mut words = Vec::new();
        if e.design.shape(value).len == 1 {
            words.push(e.element(value, 0));
        } else {
            let source = e.materialise(value);
            let load = |byte| e.load_bytes(source.base, source.byte(byte), bytes.min(8));
            words.extend((0..bytes).step_by(8).map(load));
        }
        if bytes < 8 && matches!(target, Target::Memory(_)) {
            // The words that follow are written back as they are; no other port can change them.
            let unaligned = MemFlagsData::new().with_notrap();
            let old = e.ins().load(I64, unaligned, address.base, address.offset);
            let others = e.ins().band_imm_s(old, -1 << (8 * bytes));
            words[0] = e.ins().bor(words[0], others);
        }
        let (fixed, queue) = (e.bases[0].fixed, e.layout.queue as i32);
        let queued = e.ins().load(I64, TRUSTED, fixed, header::QUEUED);
        let end = e.ins().iadd(fixed, queued);
        for (position, &word) in words.iter().enumerate() {
            let entry = queue + (position * QUEUE_ENTRY) as i32;
            let target = e
                .ins()
                .iadd_imm_s(address.base, i64::from(address.byte(8 * position)));
            e.ins().store(TRUSTED, target, end, entry);
            e.ins().store(TRUSTED, word, end, entry + 8);
        }
        let queued = e
            .ins()
            .iadd_imm_u(queued, (words.len() * QUEUE_ENTRY) as i64);
        e.ins().store(TRUSTED, queued, fixed, header::QUEUED);
    }

    fn drain_queue(&mut self) {
        let e = &mut *self.emitter;
        let (fixed, queue) = (e.bases[0].fixed, e.layout.queue as i32);
        let [start, next, done] = [(); 3].map(|()| e.code.create_block());
        let queued = e.ins().load(I64, TRUSTED, fixed, header::QUEUED);
        e.ins().brif(queued, start, &[], done, &[]);

        e.code.set_cold_block(start);
        e.code.switch_to_block(start);
        let (zero, end) = (e.number(0), e.ins().iadd(fixed, queued));
        e.ins().store(TRUSTED, zero, fixed, header::QUEUED);
        e.ins().jump(next, &[fixed.into()]);

        let entry = e.code.append_block_param(next, I64);
        e.code.set_cold_block(next);
        e.code.switch_to_block(next);
        let [target, word] = [0, 8].map(|field| e.ins().load(I64, TRUSTED, entry, queue + field));
        e.ins()
            .store(MemFlagsData::new().with_notrap(), word, target, 0);
        let entry = e.ins().iadd_imm_u(entry, QUEUE_ENTRY as i64);
        let more = e.ins().icmp(IntCC::NotEqual, entry, end);
        e.ins().brif(more, next, &[entry.into()], done, &[]);
        e.code.switch_to_block(done);
    }
}
