//! The inputs of code generation.

use cranelift_codegen::ir::{AbiParam, Function, types::I64};
use cranelift_codegen::isa::TargetIsa;

use crate::sim::design::Design;
use crate::sim::layout::Layout;

/// What code is made from, and for.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub design: &'a Design,
    pub layout: &'a Layout,
    pub isa: &'a dyn TargetIsa,
    pub vectors: bool,
}

impl Job<'_> {
    /// An empty function that takes the addresses of the fixed storage and the frame.
    pub fn function(self) -> Function {
        let mut function = Function::new();
        function.signature.call_conv = self.isa.default_call_conv();
        function.signature.params = vec![AbiParam::new(I64); 2];
        function.signature.returns = vec![AbiParam::new(I64)];
        function
    }
}
