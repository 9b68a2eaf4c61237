//! Typed ports. A module's inputs and outputs are [bundles](Bundle), so the compiler refuses a
//! wrong name or a missing connection, and each field's doc comment reaches the Verilog.

use std::marker::PhantomData;
use std::sync::Arc;

use super::bundles::{explained, ports};
use super::netlist::{Op, Port};
use super::{Builder, Bundle, Child, Error, Module, Shape, Shaped, Stage};

/// A finished module whose inputs are the bundle `I`, and whose outputs are `O`.
#[derive(Debug, Clone)]
pub struct Block<I, O> {
    /// Its netlist, which lacks the inputs that it never reads.
    pub module: Arc<Module>,
    ports: PhantomData<fn(I, O)>,
}

/// The inputs of an instance, which are still to be driven.
#[derive(Debug)]
#[must_use = "an instance's inputs must be connected"]
pub struct Pins<'m, I> {
    child: Child<'m>,
    inputs: PhantomData<I>,
}

/// The name, the comments and the shape of each signal of `B`.
fn shaped<B: Bundle<'static> + Shaped<S>, S>(sizes: S) -> impl Iterator<Item = (Port, Shape)> {
    let mut shapes = Vec::new();
    B::shapes(sizes, &mut shapes);
    ports::<B>().into_iter().zip(shapes)
}

impl Builder {
    /// Declares an input for each signal of `I`.
    #[track_caller]
    pub fn inputs<'m, I: Bundle<'m, In<'static>: Shaped<S>>, S>(&'m self, sizes: S) -> I {
        let mut signals = Vec::new();
        for (port, shape) in shaped::<I::In<'static>, S>(sizes) {
            let (name, inputs) = (
                format!("{}_i", port.name),
                self.module.borrow().inputs.len(),
            );
            let signal = self.node(Op::Input(inputs), shape);
            let node = signal.id;
            self.module
                .borrow_mut()
                .inputs
                .push(Port { name, node, ..port });
            signals.push(signal);
        }
        I::assemble(&mut signals.into_iter())
    }

    /// [`finish`](Self::finish) for a module with the bundle from [`inputs`](Self::inputs) and
    /// these outputs. It drops the inputs that nothing reads, so bundles can be passed whole.
    #[track_caller]
    pub fn block<'m, I: Bundle<'m>, O: Bundle<'m>>(
        &'m self,
        inputs: I,
        outputs: O,
    ) -> Result<Block<I::In<'static>, O::In<'static>>, Error> {
        let declared = Vec::from_iter(self.module.borrow().inputs.iter().map(|port| port.node));
        self.require(inputs.signals().map(|s| self.own(s)).eq(declared), || {
            "a block's inputs are those of one call of `inputs`".into()
        });
        for (port, signal) in ports::<O>().into_iter().zip(outputs.signals()) {
            let (name, node) = (format!("{}_o", port.name), self.own(signal));
            self.module
                .borrow_mut()
                .outputs
                .push(Port { name, node, ..port });
        }
        Ok(Block {
            module: self.checked(false)?,
            ports: PhantomData,
        })
    }

    /// An instance of `block`: its inputs, to be connected later, and its outputs.
    pub fn place<'m, I: Bundle<'static>, O: Bundle<'static>>(
        &'m self,
        name: &str,
        block: &Block<I, O>,
    ) -> (Pins<'m, I::In<'m>>, O::In<'m>) {
        let (child, inputs) = (self.instance(name, &block.module), PhantomData);
        let mut outputs = ports::<O>()
            .into_iter()
            .map(|port| child.output(&port.name));
        (Pins { child, inputs }, Bundle::assemble(&mut outputs))
    }

    /// A data register `{name}_{field}_q` for each signal of `B`. See [`Bundle::assign`].
    pub fn registers<'m, B: Bundle<'m, In<'static>: Shaped<S>>, S>(
        &'m self,
        name: &str,
        sizes: S,
    ) -> B {
        let register = |(port, shape): (Port, Shape)| {
            let register = self.register(&format!("{name}_{}", port.name), shape);
            register.about(&port.about)
        };
        B::assemble(&mut shaped::<B::In<'static>, S>(sizes).map(register))
    }

    /// `bundle` one cycle later, in data registers `{name}_{field}_q`.
    pub fn delays<'m, B: Bundle<'m>>(&'m self, name: &str, bundle: B) -> B {
        bundle.map_named(|field, value| self.delay(&format!("{name}_{field}"), value))
    }

    /// The bundle whose signals each [`join`](Self::join) their likes in `bundles`.
    pub fn joins<'m, B: Bundle<'m>>(&'m self, bundles: impl IntoIterator<Item = B>) -> B {
        let mut all: Vec<_> = bundles.into_iter().map(Bundle::signals).collect();
        let next = || self.join(all.iter_mut().filter_map(Iterator::next));
        B::assemble(&mut std::iter::repeat_with(next))
    }
}

impl<'m, I: Bundle<'m>> Pins<'m, I> {
    /// See [`Child::skipped_when_idle`].
    pub fn skipped_when_idle(self) -> Self {
        self.child.skipped_when_idle();
        self
    }

    /// Drives every input of the instance.
    #[track_caller]
    pub fn connect(self, inputs: I) {
        let read = self.child.open_inputs();
        for (port, signal) in ports::<I>().into_iter().zip(inputs.signals()) {
            if read.iter().any(|(name, _)| *name == port.name) {
                self.child.connect(&port.name, signal);
            }
        }
    }
}

impl<'m> Stage<'m> {
    /// [`reg`](Self::reg) for each signal of a bundle.
    pub fn regs<B: Bundle<'m>>(self, bundle: B) -> B {
        explained(bundle.map_named(|name, value| self.reg(name, value)))
    }

    /// [`raw`](Self::raw) for each signal of a bundle.
    pub fn raws<B: Bundle<'m>>(self, bundle: B) -> B {
        explained(bundle.map_named(|name, value| self.raw(name, value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rtl::bundle;

    bundle! {
        /// A word with its valid bit.
        struct Word(width: u32) {
            /// There is a word.
            valid = 1,
            /// The word.
            data = width,
        }

        /// Three words, and one more.
        struct Inputs(width: u32) {
            /// One word for each lane.
            each: Word[3] = width,
            /// A word without a prefix.
            ..plain: Word = width,
        }
    }

    /// Delays `plain.data` by two cycles, and checks that this takes `cycles`.
    fn delay(cycles: u32) -> Result<Block<Inputs<'static>, Word<'static>>, Error> {
        let m = Builder::new("delay", "");
        let i: Inputs = m.inputs(8);
        let data = m.delay("second", m.delay("first", i.plain.data));
        m.check_latency(i.plain.data, data, cycles);
        m.block(
            i,
            Word {
                valid: i.each.valid.any(),
                data,
            },
        )
    }

    #[test]
    fn ports_have_their_fields_names_and_comments_and_unread_ones_vanish() {
        let module = delay(2).unwrap().module;
        let [each, plain] = &module.inputs[..] else {
            panic!("{:?}", module.inputs)
        };
        assert_eq!([&each.name, &plain.name], ["each_valid_i", "data_i"]);
        assert_eq!(
            [&each.about, &each.group],
            ["There is a word.", "One word for each lane."]
        );
        assert_eq!(module.nodes[each.node].shape, Shape::vector(3, 1));
        let files = crate::rtl::verilog::print(&module, "paco").unwrap();
        assert!(files[0].text.contains("There is a word."));
    }

    #[test]
    fn a_wrong_latency_or_an_open_instance_fails_to_build() {
        let cause = delay(3).unwrap_err().cause;
        assert!(
            cause.contains("has 2 registers") && cause.contains("ports.rs"),
            "{cause}"
        );

        let ring = |connected: bool, cycles| {
            let m = Builder::new("ring", "");
            let (pins, later) = m.place("delay", &delay(2).unwrap());
            let plain = m.delays("back", later);
            if connected {
                pins.connect(Inputs {
                    each: m.joins([plain; 3]),
                    plain,
                });
            }
            m.check_latency(plain.data, plain.data, cycles);
            m.output("data", plain.data);
            m.finish().map_err(|error| error.cause)
        };
        assert!(ring(true, 3).is_ok());
        assert!(ring(true, 2).unwrap_err().contains("has 3 registers"));
        assert!(ring(false, 3).unwrap_err().contains("is not driven"));
    }
}
