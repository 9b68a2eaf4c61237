//! The state of one function while its code is made.
//!
//! A node's code is emitted where it is first needed, and its value is remembered until the end
//! of that branch. So logic that only a rare branch needs costs nothing in other cycles.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, InstBuilder, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext};

use super::job::Job;
use super::value::{Form, Scalar, Vector};
use crate::rtl::netlist::{NodeId, Op};
use crate::sim::design::Design;
use crate::sim::layout::Layout;

/// The two addresses from which a unit's state is found.
#[derive(Clone, Copy)]
pub(super) struct Base {
    pub fixed: Value,
    pub frame: Value,
}

/// Fixed state that a clock edge changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Target {
    Register(usize),
    Memory(usize),
}

/// A map that can forget what it learnt after some point.
pub(super) struct Scoped<K, V> {
    map: HashMap<K, V>,
    order: Vec<K>,
}

impl<K: Copy + Eq + Hash, V: Clone> Scoped<K, V> {
    fn new() -> Self {
        Self {
            map: HashMap::new(),
            order: Vec::new(),
        }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.map.get(&key).cloned()
    }

    pub fn insert(&mut self, key: K, value: V) {
        if self.map.insert(key, value).is_none() {
            self.order.push(key);
        }
    }

    pub fn mark(&self) -> usize {
        self.order.len()
    }

    /// Forgets, and returns, the keys that came after `mark`.
    pub fn rewind(&mut self, mark: usize) -> Vec<K> {
        let forgotten = self.order.split_off(mark);
        for key in &forgotten {
            self.map.remove(key);
        }
        forgotten
    }
}

pub(super) struct Emitter<'a, 'f> {
    pub design: &'a Design,
    pub layout: &'a Layout,
    pub isa: &'a dyn TargetIsa,
    pub use_vectors: bool,
    pub code: FunctionBuilder<'f>,
    /// For the top, and for each loop that is open.
    pub bases: Vec<Base>,
    /// In code that settles logic: the wires that are stored already, in order.
    pub settled: Option<&'a [NodeId]>,
    /// By node and element; no element stands for all of them, packed.
    pub scalars: Scoped<(NodeId, Option<usize>), Scalar>,
    /// Those of `scalars` that are loads, and could be repeated.
    pub reloadable: Vec<(NodeId, Option<usize>)>,
    /// By node, lane size and form; neither stands for the vector as it was computed.
    pub vectors: Scoped<(NodeId, Option<(usize, Form)>), Vector>,
    /// What may have been overwritten on the way here.
    pub written: Scoped<Target, ()>,
    /// What was read after it may have been overwritten.
    pub hazards: HashSet<Target>,
}

impl<'a, 'f> Emitter<'a, 'f> {
    /// The function that `body` describes. It returns the frame's new address.
    pub fn build(job: Job<'a>, body: impl FnOnce(&mut Emitter<'a, '_>) -> Value) -> Function {
        let (mut function, mut context) = (job.function(), FunctionBuilderContext::new());
        let mut code = FunctionBuilder::new(&mut function, &mut context);
        let entry = code.create_block();
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        let [fixed, frame] = [0, 1].map(|i| code.block_params(entry)[i]);
        let mut emitter = Emitter {
            design: job.design,
            layout: job.layout,
            isa: job.isa,
            use_vectors: job.vectors,
            code,
            bases: vec![Base { fixed, frame }],
            settled: None,
            scalars: Scoped::new(),
            reloadable: Vec::new(),
            vectors: Scoped::new(),
            written: Scoped::new(),
            hazards: HashSet::new(),
        };
        let frame = body(&mut emitter);
        emitter.ins().return_(&[frame]);
        emitter.code.seal_all_blocks();
        emitter.code.finalize(job.isa.frontend_config());
        function
    }

    pub fn ins<'s>(&'s mut self) -> FuncInstBuilder<'s, 'f> {
        self.code.ins()
    }

    pub fn number(&mut self, value: u64) -> Value {
        self.ins().iconst(I64, value as i64)
    }

    /// Emits code that does not always run, so that its values are of no use afterwards.
    pub fn branch(&mut self, body: impl FnOnce(&mut Self)) {
        let (scalars, vectors) = (self.scalars.mark(), self.vectors.mark());
        body(self);
        self.scalars.rewind(scalars);
        self.vectors.rewind(vectors);
    }

    /// A load is cheaper than a register that is held, and then spilled, across a branch.
    pub fn forget_loads(&mut self) {
        for key in self.reloadable.drain(..) {
            self.scalars.map.remove(&key);
        }
    }

    /// Keeps what has been loaded from a register that is about to be overwritten.
    pub fn hold(&mut self, register: usize) {
        let (design, held) = (self.design, Op::Register(register));
        self.reloadable.retain(|key| *design.op(key.0) != held);
    }

    pub fn forget_values(&mut self) {
        self.scalars.rewind(0);
        self.vectors.rewind(0);
    }
}
