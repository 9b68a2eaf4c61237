//! Puts the operations of a clock edge in order.
//!
//! A value is computed where it is first needed, and is known until the end of that branch. One
//! that reads what a step overwrites is computed before that step. Listing is cheap, so those are
//! found by listing again until none is left.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::instruction::{Class, Instruction, Listing, Memory, Temporary, Test, Traits};
use super::masks;
use super::scratch::Scratch;
use crate::sim::Simd;
use crate::sim::simd::graph::{Graph, Op, Row, Step, Value};

/// What a step overwrites.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Row(Row),
    Ram(i32),
}

/// The number of a step, and a value that must be computed before it.
type Early = BTreeSet<(usize, Value)>;

/// A value, and whether it is in a general register.
type Key = (Value, bool);

pub(super) struct Scheduler<'a> {
    pub graph: &'a Graph,
    /// How many steps and operations read each value.
    users: &'a [u32],
    /// The class of register in which each value is best computed.
    classes: &'a [Class],
    listing: Listing,
    leaves: HashMap<Key, Temporary>,
    computed: HashMap<Key, Temporary>,
    /// The values in `computed`, in order.
    trail: Vec<Key>,
    /// The numbers of the present step and of those around it, from the outermost.
    path: Vec<usize>,
    steps: usize,
    /// The path of the first step that overwrites each target.
    written: HashMap<Target, Vec<usize>>,
    early: &'a Early,
    too_late: Early,
}

pub(super) fn list(graph: &Graph, steps: &[Step]) -> Listing {
    let (mut users, mut early) = (vec![0; graph.len()], Early::new());
    count_users(graph, steps, &mut users);
    let classes = masks::classes(graph, &users);
    loop {
        let mut scheduler = Scheduler {
            graph,
            users: &users,
            classes: &classes,
            listing: Listing {
                instructions: Vec::new(),
                temporaries: Vec::new(),
                scratch: Scratch::default(),
            },
            leaves: HashMap::new(),
            computed: HashMap::new(),
            trail: Vec::new(),
            path: Vec::new(),
            steps: 0,
            written: HashMap::new(),
            early: &early,
            too_late: Early::new(),
        };
        scheduler.block(steps);
        let Scheduler {
            listing, too_late, ..
        } = scheduler;
        if too_late.is_empty() {
            return listing;
        }
        early.extend(too_late);
    }
}

fn count_users(graph: &Graph, steps: &[Step], users: &mut [u32]) {
    for step in steps {
        if let Step::If(_, _, body) = step {
            count_users(graph, body, users);
        }
        let mut waiting = Vec::from_iter(step.values());
        while let Some(value) = waiting.pop() {
            users[value.index()] += 1;
            if users[value.index()] == 1 {
                waiting.extend(graph.op(value).operands());
            }
        }
    }
}

impl Scheduler<'_> {
    fn block(&mut self, steps: &[Step]) {
        self.prepare_gathers(steps);
        for step in steps {
            let number = self.steps;
            self.steps += 1;
            self.path.push(number);
            let early = self
                .early
                .range((number, Value::FIRST)..(number + 1, Value::FIRST));
            early.for_each(|&(_, value)| self.hold(value));
            self.step(step);
            self.path.pop();
        }
    }

    /// A gather reads its offsets from memory, and would have to wait for their store. So those of
    /// a block's own gathers are stored first of all.
    fn prepare_gathers(&mut self, steps: &[Step]) {
        let mut waiting = Vec::from_iter(steps.iter().rev().flat_map(Step::values));
        let mut seen = HashSet::new();
        while let Some(value) = waiting.pop() {
            match self.graph.op(value) {
                _ if !self.is_pending(value) || !seen.insert(value) => {}
                Op::Gather(gather) if gather.scattered.is_none() => {
                    self.path.push(self.steps);
                    let offsets = self.value(gather.offsets);
                    self.path.pop();
                    self.push(Instruction::Spill(offsets));
                }
                op => waiting.extend(op.operands()),
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let (instruction, target) = match *step {
            Step::Store(row, value, mask) => {
                let (value, mask) = (self.wherever(value), mask.map(|mask| self.value(mask)));
                (
                    Instruction::Store(row.into(), value, mask),
                    Target::Row(row),
                )
            }
            Step::Scatter(scatter, bytes, elements) => {
                let instruction = Instruction::Scatter {
                    displacement: scatter.ram + scatter.displacement,
                    offsets: self.value(scatter.offsets),
                    value: self.value(scatter.value),
                    bytes,
                    elements,
                };
                (instruction, Target::Ram(scatter.ram))
            }
            Step::StoreRow(row, mask) => {
                let instruction = Instruction::StoreRow {
                    displacement: row.ram + row.displacement,
                    offsets: self.value(row.offsets),
                    value: self.value(row.value),
                    mask: mask.map(|mask| self.value(mask)),
                };
                (instruction, Target::Ram(row.ram))
            }
            Step::If(mask, answer, ref body) => {
                let (mask, test) = self.test(mask, answer);
                self.push(Instruction::If(mask, test));
                let mark = self.trail.len();
                self.block(body);
                for key in self.trail.drain(mark..) {
                    self.computed.remove(&key);
                }
                return self.push(Instruction::End);
            }
        };
        self.push(instruction);
        self.written
            .entry(target)
            .or_insert_with(|| self.path.clone());
    }

    /// The test of whether `mask` has any element set, with the answer at which it holds.
    pub fn test(&mut self, mask: Value, answer: bool) -> (Temporary, Test) {
        let inner = self.graph.negated(mask).filter(|_| self.is_pending(mask));
        let of_clear = inner.is_some();
        (
            self.wherever(inner.unwrap_or(mask)),
            Test { of_clear, answer },
        )
    }

    /// Computes a value now. A row is copied, since it would otherwise be loaded where it is used.
    fn hold(&mut self, value: Value) {
        let source = self.wherever(value);
        if self.is_pending(value) {
            let key = (value, self.classes[value.index()] == Class::General);
            self.define(key, |target| Instruction::Copy(target, source));
        }
    }

    /// Lists the instruction that gives a value.
    pub fn define(
        &mut self,
        key: Key,
        instruction: impl FnOnce(Temporary) -> Instruction,
    ) -> Temporary {
        let target = self.temporary(key, None);
        self.push(instruction(target));
        self.computed.insert(key, target);
        self.trail.push(key);
        target
    }

    /// Whether no instruction has given the value yet.
    pub fn is_pending(&self, value: Value) -> bool {
        [false, true]
            .iter()
            .all(|&is_general| !self.computed.contains_key(&(value, is_general)))
    }

    /// Whether the one user of a value may compute it in its own instruction.
    pub fn is_fusible(&self, value: Value) -> bool {
        self.is_pending(value) && self.users[value.index()] == 1 && !self.graph.is_leaf(value)
    }

    fn push(&mut self, instruction: Instruction) {
        self.listing.instructions.push(instruction);
    }

    fn temporary(&mut self, (value, is_general): Key, home: Option<Memory>) -> Temporary {
        let class = match self.classes[value.index()] {
            Class::Vector => Class::Vector,
            _ if is_general => Class::General,
            _ => Class::Opmask,
        };
        self.listing.temporaries.push(Traits { class, home });
        self.listing.temporaries.len() - 1
    }

    /// The temporary with a value as a vector instruction takes it, after the instructions that it needs.
    pub fn value(&mut self, value: Value) -> Temporary {
        self.keyed((value, false))
    }

    /// The same in the class of register that costs least.
    fn wherever(&mut self, value: Value) -> Temporary {
        let is_general = self.classes[value.index()] == Class::General;
        let known = [true, false]
            .into_iter()
            .find_map(|each| self.computed.get(&(value, each)));
        known
            .copied()
            .unwrap_or_else(|| self.keyed((value, is_general)))
    }

    pub fn keyed(&mut self, key: Key) -> Temporary {
        let (value, is_general) = key;
        if let Some(&known) = self.computed.get(&key) {
            return known;
        }
        if self.is_pending(value) {
            if let Op::Load(row) = self.graph.op(value) {
                self.note_read(value, Target::Row(row));
            }
            if self.graph.is_leaf(value) {
                return self.leaf(key);
            }
            if is_general == (self.classes[value.index()] == Class::General) {
                return self.select(key);
            }
        }
        let source = self.wherever(value);
        self.define(key, |target| Instruction::Copy(target, source))
    }

    fn leaf(&mut self, key: Key) -> Temporary {
        let (value, is_general) = key;
        if let Some(&known) = self.leaves.get(&key) {
            return known;
        }
        let twin = self.leaves.get(&(value, !is_general));
        let home = twin.and_then(|&twin| self.listing.temporaries[twin].home);
        let home = home.unwrap_or_else(|| self.home(value));
        let temporary = self.temporary(key, Some(home));
        self.leaves.insert(key, temporary);
        temporary
    }

    /// Where a leaf lies.
    fn home(&mut self, value: Value) -> Memory {
        let (graph, scratch) = (self.graph, &mut self.listing.scratch);
        match graph.op(value) {
            Op::Load(row) | Op::Reload(row, _) => row.into(),
            Op::Broadcast(broadcast) => scratch.add_broadcast(broadcast),
            Op::Constant(all) => match graph.simd {
                Simd::Avx512 if graph.is_mask(value) => {
                    let bits = all
                        .iter()
                        .rev()
                        .fold(0, |bits, element| bits << 1 | element & 1);
                    scratch.add(&[bits])
                }
                Simd::Avx512 if graph.is_uniform(value) => scratch.add(&all[..1]),
                simd => scratch.add(&all[..simd.elements()]),
            },
            _ => unreachable!("no other value is a leaf"),
        }
    }

    /// Notes that `value` reads `target` now, which is too late if a step has overwritten that.
    pub fn note_read(&mut self, value: Value, target: Target) {
        if let Some(path) = self.written.get(&target) {
            let mut steps = path.iter().zip(&self.path);
            let (&step, _) = steps
                .find(|(a, b)| a != b)
                .expect("a step reads before it writes");
            self.too_late.insert((step, value));
        }
    }
}
