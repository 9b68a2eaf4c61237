//! The order of a clock edge's statements. One that overwrites fixed state comes after all that
//! read it, so that its write need not wait in the queue.
//!
//! Only the order of assignments to one register changes the meaning, and that is kept.

use std::collections::{HashMap, HashSet, VecDeque};

use super::emitter::Target;
use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::sim::design::Design;
use crate::sim::layout::Layout;

/// For each value of a statement, this much logic is searched for reads. That keeps the work linear
/// where many share a large cone; a read that is missed only makes a write wait.
const NODES_PER_VALUE: usize = 256;

/// What a statement touches, with all that it contains.
struct Access {
    /// Fixed state only.
    reads: Vec<Target>,
    writes: Vec<Target>,
}

/// For each target, the statements that touch it, in their first order.
struct Pending {
    /// Some of those that are done are still here.
    readers: HashMap<Target, VecDeque<usize>>,
    writers: HashMap<Target, VecDeque<usize>>,
    is_done: Vec<bool>,
}

pub(in crate::sim) struct Order<'a> {
    design: &'a Design,
    layout: &'a Layout,
}

impl<'a> Order<'a> {
    pub fn new(design: &'a Design, layout: &'a Layout) -> Self {
        Self { design, layout }
    }

    /// The same statements, and those within them, in a better order.
    pub fn of(&self, body: &[Statement]) -> Vec<Statement> {
        let inner = |index: usize| match &body[index] {
            Statement::When(condition, then, otherwise) => {
                Statement::When(*condition, self.of(then), self.of(otherwise))
            }
            Statement::Switch(selector, arms) => {
                let arms = arms.iter().map(|(label, arm)| (*label, self.of(arm)));
                Statement::Switch(*selector, arms.collect())
            }
            other => other.clone(),
        };
        match body {
            [_] => vec![inner(0)],
            _ => self.indices(body).into_iter().map(inner).collect(),
        }
    }

    fn indices(&self, body: &[Statement]) -> Vec<usize> {
        let accesses: Vec<_> = body.iter().map(|each| self.access(each)).collect();
        let mut pending = Pending {
            readers: HashMap::new(),
            writers: HashMap::new(),
            is_done: vec![false; body.len()],
        };
        for (index, access) in accesses.iter().enumerate() {
            for &target in &access.reads {
                pending.readers.entry(target).or_default().push_back(index);
            }
            for &target in &access.writes {
                pending.writers.entry(target).or_default().push_back(index);
            }
        }
        // Each statement on the path waits for the next. `places` says where each was put last.
        let (mut order, mut path, mut places) = (Vec::new(), Vec::new(), vec![0; body.len()]);
        for first in 0..body.len() {
            path.extend((!pending.is_done[first]).then_some(first));
            while let Some(&last) = path.last() {
                places[last] = path.len() - 1;
                let writes = &accesses[last].writes;
                let awaited = pending.writer_before(last, writes);
                let ready = match awaited.or_else(|| pending.other_reader(last, writes)) {
                    None => path.len() - 1,
                    Some(next) => {
                        match Some(places[next]).filter(|&at| path.get(at) == Some(&next)) {
                            None => {
                                path.push(next);
                                continue;
                            }
                            // Some write of a circle must wait, and a sleeper's are the rarest.
                            Some(start) => (start..path.len())
                                .map(|at| (at, path[at], &accesses[path[at]].writes))
                                .filter(|&(_, index, all)| {
                                    pending.writer_before(index, all).is_none()
                                })
                                .min_by_key(|&(_, index, all)| (!self.is_sleeper(all), index))
                                .map(|(at, ..)| at)
                                .expect("earlier writers alone make no circle"),
                        }
                    }
                };
                let index = path[ready];
                path.truncate(ready);
                pending.remove(index, &accesses[index]);
                order.push(index);
            }
        }
        order
    }

    fn is_sleeper(&self, writes: &[Target]) -> bool {
        let mut flags = self.design.sleeping.iter();
        flags.any(|&flag| writes.contains(&Target::Register(flag)))
    }

    fn access(&self, statement: &Statement) -> Access {
        let (mut nodes, mut writes): (Vec<NodeId>, _) = (Vec::new(), Vec::new());
        Statement::walk(std::slice::from_ref(statement), &mut |each| match *each {
            Statement::Assign(register, value) => {
                writes.push(Target::Register(register));
                nodes.push(value);
            }
            Statement::Write(memory, address, word) => {
                writes.push(Target::Memory(memory));
                nodes.extend([address, word]);
            }
            Statement::When(node, ..) | Statement::Switch(node, _) => nodes.push(node),
            Statement::Comment(_) => {}
        });
        let (mut reads, mut seen) = (Vec::new(), HashSet::new());
        let (most, mut nodes) = (NODES_PER_VALUE * nodes.len(), VecDeque::from(nodes));
        while let Some(node) = nodes.pop_front().filter(|_| seen.len() < most) {
            if !seen.insert(node) {
                continue;
            }
            let op = self.design.op(node);
            match *op {
                Op::Constant(_) => continue,
                Op::Register(register) if !self.layout.registers[register].sliding => {
                    reads.push(Target::Register(register));
                }
                Op::Read(memory, _) => reads.push(Target::Memory(memory)),
                _ => {}
            }
            op.clone().for_operands(|operand| nodes.push_back(*operand));
        }
        for targets in [&mut reads, &mut writes] {
            targets.sort_unstable();
            targets.dedup();
        }
        Access { reads, writes }
    }
}

impl Pending {
    /// An earlier statement that must assign one of `writes` first.
    fn writer_before(&self, index: usize, writes: &[Target]) -> Option<usize> {
        let mut firsts = writes.iter().map(|target| self.writers[target][0]);
        firsts.find(|&first| first != index)
    }

    fn other_reader(&mut self, index: usize, writes: &[Target]) -> Option<usize> {
        writes.iter().find_map(|target| {
            let readers = self.readers.get_mut(target)?;
            // It passes over itself, so that those behind it can go too.
            let mut next = 0;
            loop {
                match *readers.get(next)? {
                    reader if reader == index => next += 1,
                    reader if self.is_done[reader] => drop(readers.remove(next)),
                    reader => return Some(reader),
                }
            }
        })
    }

    fn remove(&mut self, index: usize, access: &Access) {
        self.is_done[index] = true;
        for target in &access.writes {
            self.writers.entry(*target).or_default().pop_front();
        }
    }
}
