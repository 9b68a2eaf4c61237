//! Compiles a design with Cranelift, owns the machine code, and calls it.

mod assemble;
mod batch;
mod branch;
mod edge;
mod emitter;
mod job;
mod lanes;
pub(super) mod order;
mod scalar;
mod settle;
mod storage;
mod value;
mod vector;

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::design::Design;
use super::layout::Layout;
use super::signals::Logic;
use super::simd::{self, Kernels};
use super::stack::with_stack;
use super::state::State;
use super::{Error, Instructions};
use crate::rtl::netlist::NodeId;
use edge::header;
use job::Job;

/// Takes the addresses of the fixed storage and the frame, and returns the frame's new address.
type Entry = unsafe extern "C" fn(*mut u8, *mut u8) -> *mut u8;

/// A bit of the state, and the value at which a run stops.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Its byte, counted as in a [`Place`](super::layout::Place).
    pub offset: usize,
    pub sliding: bool,
    pub mask: u8,
    pub value: bool,
}

/// The code that settles some wires, and computes only the logic that leads to them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cone(usize);

/// Functions in executable memory, which is freed with them.
struct Functions {
    module: Option<JITModule>,
    entries: Vec<Entry>,
}

impl Functions {
    fn new(isa: &OwnedTargetIsa, functions: Vec<Function>) -> Result<Self, Error> {
        let mut owner = Self {
            module: None,
            entries: Vec::new(),
        };
        let builder = JITBuilder::with_isa(isa.clone(), default_libcall_names());
        let module = owner.module.insert(JITModule::new(builder));
        let mut ids = Vec::new();
        for function in functions {
            let id = module.declare_anonymous_function(&function.signature);
            let id = id.map_err(failure)?;
            let mut context = Context::for_function(function);
            module.define_function(id, &mut context).map_err(failure)?;
            ids.push(id);
        }
        module.finalize_definitions().map_err(failure)?;
        for id in ids {
            let code = module.get_finalized_function(id);
            // SAFETY: `Job::function` gave it this signature and the platform's convention.
            owner
                .entries
                .push(unsafe { std::mem::transmute::<*const u8, Entry>(code) });
        }
        Ok(owner)
    }

    /// Calls each function, and moves the frame as they say.
    #[inline]
    fn call(&self, state: &mut State) {
        let fixed = state.bytes.as_mut_ptr();
        for entry in &self.entries {
            // SAFETY: the code and the state were made from one layout. Every stored value fits
            // its width and every RAM has a word for each address, so no access leaves its
            // place; `Code::run` stops the frame at the end of its track.
            let frame = unsafe { entry(fixed, fixed.add(state.frame)) };
            state.frame = frame.addr() - fixed.addr();
        }
    }
}

impl Drop for Functions {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the only pointers to the code are dropped with it.
            unsafe { module.free_memory() };
        }
    }
}

/// The machine code of one design.
pub(super) struct Code {
    isa: OwnedTargetIsa,
    vectors: bool,
    /// The code of the batches, which `edge` calls.
    kernels: Kernels,
    edge: Functions,
    /// For each kind of [`Logic`], once it has been needed.
    settle: [Option<Functions>; 2],
    /// Sets of wires that are settled without the others, each with its code.
    cones: Vec<(Vec<NodeId>, Functions)>,
}

impl Code {
    /// Compiles the clock edge, and adds the storage that its code needs to `layout`.
    pub fn new(
        design: &Design,
        layout: &mut Layout,
        instructions: Instructions,
    ) -> Result<Self, Error> {
        let (isa, vectors) = host(instructions)?;
        let kernels = with_stack(design.nodes.len(), || simd::compile(design, layout))??;
        let job = Job {
            design,
            layout,
            isa: &*isa,
            vectors,
        };
        let compile = || Functions::new(&isa, vec![edge::function(job, &kernels)]);
        let edge = with_stack(design.nodes.len(), compile)??;
        Ok(Self {
            isa,
            vectors,
            kernels,
            edge,
            settle: [None, None],
            cones: Vec::new(),
        })
    }

    /// Puts the code's constants into a new state.
    pub fn prepare(&self, state: &mut State) {
        for kernel in self.kernels.values() {
            let constants = &kernel.constants;
            state.bytes[kernel.scratch..][..constants.len()].copy_from_slice(constants);
        }
    }

    /// Runs at least one cycle and at most `limit`, and returns how many.
    #[inline]
    pub fn run(&self, state: &mut State, limit: u64, watch: Option<Watch>) -> u64 {
        let cycles = limit.clamp(1, state.make_room() as u64) as usize;
        let (fixed, start) = (state.bytes.as_ptr().addr(), state.frame);
        let (base, frame_mask) = match watch {
            Some(watch) if watch.sliding => (watch.offset, usize::MAX),
            Some(watch) => (fixed + watch.offset, 0),
            None => (fixed, 0),
        };
        // No byte has a 1 in none of its bits.
        let (mask, value) = watch.map_or((0, 1), |w| (w.mask, w.mask * u8::from(w.value)));
        for (field, value) in [
            (header::LAST_FRAME, fixed + start - cycles * state.step),
            (header::WATCH_BASE, base),
            (header::WATCH_FRAME_MASK, frame_mask),
            (header::WATCH_MASK, mask.into()),
            (header::WATCH_VALUE, value.into()),
        ] {
            state.bytes[field as usize..][..8].copy_from_slice(&(value as u64).to_le_bytes());
        }
        self.edge.call(state);
        ((start - state.frame) >> state.step.ilog2()) as u64
    }

    /// Stores the present values of `logic`.
    pub fn settle(&mut self, design: &Design, layout: &Layout, state: &mut State, logic: Logic) {
        if self.settle[logic as usize].is_none() {
            let job = self.job(design, layout);
            self.settle[logic as usize] = Some(self.settling(job, &settle::wires(job, logic)));
        }
        if let Some(functions) = &self.settle[logic as usize] {
            functions.call(state);
        }
    }

    /// The code that settles just the sorted `wires`. It is compiled unless there are `most` cones
    /// already.
    pub fn cone(
        &mut self,
        design: &Design,
        layout: &Layout,
        wires: &[NodeId],
        most: usize,
    ) -> Option<Cone> {
        let known = self.cones.iter().position(|(known, _)| known == wires);
        if known.is_some() || self.cones.len() >= most {
            return known.map(Cone);
        }
        let functions = self.settling(self.job(design, layout), wires);
        self.cones.push((wires.to_vec(), functions));
        Some(Cone(self.cones.len() - 1))
    }

    /// Stores the present values of a cone's wires.
    #[inline]
    pub fn settle_cone(&self, state: &mut State, cone: Cone) {
        self.cones[cone.0].1.call(state);
    }

    fn job<'a>(&'a self, design: &'a Design, layout: &'a Layout) -> Job<'a> {
        Job {
            design,
            layout,
            isa: &*self.isa,
            vectors: self.vectors,
        }
    }

    fn settling(&self, job: Job<'_>, wires: &[NodeId]) -> Functions {
        let isa = &self.isa;
        let compile = || Functions::new(isa, settle::functions(job, wires));
        // The clock edge was compiled from the same operations, so only memory can be lacking.
        with_stack(job.design.nodes.len(), compile)
            .flatten()
            .expect("memory for machine code")
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Compile(cause.to_string())
}

/// This processor, and whether to use its vectors.
fn host(instructions: Instructions) -> Result<(OwnedTargetIsa, bool), Error> {
    if cfg!(any(target_endian = "big", not(target_pointer_width = "64"))) {
        return Err(failure(
            "the simulator needs a 64-bit little-endian processor",
        ));
    }
    let native = matches!(
        instructions,
        Instructions::Native | Instructions::WithoutAvx512
    );
    let mut isa = cranelift_native::builder_with_options(native).map_err(failure)?;
    #[cfg(target_arch = "x86_64")]
    let available = is_x86_feature_detected!("ssse3") && is_x86_feature_detected!("sse4.1");
    #[cfg(not(target_arch = "x86_64"))]
    let available = cfg!(target_arch = "aarch64");
    let vectors = available && instructions != Instructions::Scalar;
    if vectors && cfg!(target_arch = "x86_64") {
        for feature in ["has_sse3", "has_ssse3", "has_sse41"] {
            isa.enable(feature).map_err(failure)?;
        }
    }
    if instructions == Instructions::WithoutAvx512 {
        let flags = Vec::from_iter(
            isa.iter()
                .filter(|flag| flag.name.starts_with("has_avx512")),
        );
        for flag in flags {
            isa.set(flag.name, "false").map_err(failure)?;
        }
    }
    Ok((isa.finish(flags()?).map_err(failure)?, vectors))
}

fn flags() -> Result<settings::Flags, Error> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) {
        "true"
    } else {
        "false"
    };
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", verify),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(failure)?;
    }
    Ok(settings::Flags::new(flags))
}
