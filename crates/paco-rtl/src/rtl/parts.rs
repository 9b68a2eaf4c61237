//! What a module contains beside logic and registers: RAMs, and other modules.

use std::sync::Arc;

use super::netlist::{
    Instance, Memory, Module, Netlist, NodeId, Op, Shape, Statement, UNCONNECTED,
};
use super::{Builder, Operand, Signal, bits_for};

/// A RAM with one write port and any number of read ports.
#[derive(Debug, Clone, Copy)]
pub struct Ram<'m> {
    m: &'m Builder,
    index: usize,
    word: Shape,
    address_bits: u32,
}

/// An instance of another module. Its outputs may be read before its inputs are connected.
#[derive(Debug, Clone, Copy)]
pub struct Child<'m> {
    m: &'m Builder,
    index: usize,
}

impl Builder {
    /// A RAM of `depth` words. It starts unknown in Verilog, and as zeros in the simulator.
    #[track_caller]
    pub fn ram(&self, name: &str, word: impl Into<Shape>, depth: usize) -> Ram<'_> {
        let word = self.legal(word.into());
        self.require((1..=1 << 28).contains(&depth), || {
            format!("RAM {name} needs 1 to 2^28 words, not {depth}")
        });
        let memories = &mut self.module.borrow_mut().memories;
        memories.push(Memory {
            name: name.into(),
            shape: word,
            depth,
            collisions_unused: false,
            block: false,
        });
        Ram {
            m: self,
            index: memories.len() - 1,
            word,
            address_bits: bits_for(depth.saturating_sub(1) as u64),
        }
    }

    /// An instance of `module`.
    pub fn instance(&self, name: &str, module: &Arc<Module>) -> Child<'_> {
        let instances = &mut self.module.borrow_mut().instances;
        instances.push(Instance {
            name: name.into(),
            module: module.clone(),
            inputs: vec![UNCONNECTED; module.inputs.len()],
            skipped_when_idle: false,
        });
        let index = instances.len() - 1;
        Child { m: self, index }
    }
}

impl Netlist {
    /// This module with one more instance, whose outputs its nodes may already read, checked and
    /// pruned as by [`Builder::finish`].
    pub fn with_instance(
        self,
        name: &str,
        module: &Arc<Module>,
        inputs: Vec<NodeId>,
    ) -> Result<Arc<Module>, super::Error> {
        let m = Builder::new(&self.name, &self.purpose);
        m.module.replace(self);
        let index = m.instance(name, module).index;
        m.module.borrow_mut().instances[index].inputs = inputs;
        m.finish()
    }
}

impl Module {
    /// This module with what `replace` gives for the module of each instance, which must have the
    /// same ports.
    pub fn with_children(&self, replace: impl Fn(&Arc<Self>) -> Arc<Self>) -> Arc<Self> {
        let mut copy = self.0.clone();
        for instance in &mut copy.instances {
            instance.module = replace(&instance.module);
        }
        Arc::new(Self(copy))
    }
}

impl<'m> Ram<'m> {
    /// See [`Memory::collisions_unused`].
    pub fn collisions_unused(self) -> Self {
        self.m.module.borrow_mut().memories[self.index].collisions_unused = true;
        self
    }

    /// See [`Memory::block`].
    pub fn block(self) -> Self {
        self.m.module.borrow_mut().memories[self.index].block = true;
        self
    }

    /// The width of an address.
    pub fn address_bits(self) -> u32 {
        self.address_bits
    }

    /// The word at `address`; for a vector of addresses, the scalar word at each.
    /// Block RAM needs this to go straight into a register.
    #[track_caller]
    pub fn read(self, address: Signal<'m>) -> Signal<'m> {
        let wanted = Shape::vector(address.len(), self.address_bits);
        self.m
            .require(address.len() == 1 || self.word.len == 1, || {
                "a vector of addresses needs scalar words".into()
            });
        let shape = Shape {
            len: self.word.len.max(wanted.len),
            ..self.word
        };
        let address = self.m.fit(address, wanted).id;
        self.m.node(Op::Read(self.index, address), shape)
    }

    /// The write port. Put it inside [`Builder::when`] to give it an enable.
    #[track_caller]
    pub fn write(self, address: Signal<'m>, word: impl Operand<'m>) {
        let address = self.m.fit(address, self.address_bits.into()).id;
        let word = self.m.fit(word, self.word).id;
        self.m.push(Statement::Write(self.index, address, word));
    }
}

impl<'m> Child<'m> {
    /// Says that its state changes in few cycles, so that the simulator should look for the others
    /// and skip them. This changes neither the hardware nor any result.
    pub fn skipped_when_idle(self) -> Self {
        self.m.module.borrow_mut().instances[self.index].skipped_when_idle = true;
        self
    }

    /// Drives the input `{port}_i`.
    #[track_caller]
    pub fn connect(self, port: &str, value: impl Operand<'m>) {
        let Some((index, shape)) = self.port(&format!("{port}_i"), false) else {
            return;
        };
        let value = self.m.fit(value, shape).id;
        let mut module = self.m.module.borrow_mut();
        let before = std::mem::replace(&mut module.instances[self.index].inputs[index], value);
        self.m.require(before == UNCONNECTED, || {
            format!("input {port} is driven twice")
        });
    }

    /// The output `{port}_o`.
    #[track_caller]
    pub fn output(self, port: &str) -> Signal<'m> {
        match self.port(&format!("{port}_o"), true) {
            Some((index, shape)) => self.m.node(Op::Output(self.index, index), shape),
            None => self.m.constant(1, 0),
        }
    }

    /// The names and shapes of the inputs that nothing drives yet.
    pub fn open_inputs(self) -> Vec<(String, Shape)> {
        let Instance { module, inputs, .. } = &self.m.module.borrow().instances[self.index];
        let ports = module.inputs.iter().zip(inputs);
        ports
            .filter(|(_, driver)| **driver == UNCONNECTED)
            .map(|(port, _)| (stem(&port.name), module.nodes[port.node].shape))
            .collect()
    }

    /// The names of the outputs.
    pub fn outputs(self) -> Vec<String> {
        let module = &self.m.module.borrow().instances[self.index].module;
        module.outputs.iter().map(|port| stem(&port.name)).collect()
    }

    #[track_caller]
    fn port(self, name: &str, output: bool) -> Option<(usize, Shape)> {
        let module = self.m.module.borrow().instances[self.index].module.clone();
        let ports = if output {
            &module.outputs
        } else {
            &module.inputs
        };
        let index = ports.iter().position(|port| port.name == name);
        self.m.require(index.is_some(), || {
            format!("{} has no port {name}", module.name)
        });
        index.map(|index| (index, module.nodes[ports[index].node].shape))
    }
}

/// A port's name without its direction.
fn stem(name: &str) -> String {
    name[..name.len() - 2].to_owned()
}
