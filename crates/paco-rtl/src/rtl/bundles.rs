//! Bundles: structs of signals, with a name and a comment for each.

use super::netlist::Port;
use super::{Shape, Signal};

/// Signals that belong together: one [`Signal`], a struct made by [`bundle!`](super::bundle), a
/// pair of bundles, or `()`.
pub trait Bundle<'m>: Copy {
    /// The same bundle in another module.
    type In<'n>: Bundle<'n, In<'m> = Self>;

    /// Appends a port, without its node, for each signal of the field that `field` describes.
    fn describe(field: Port, ports: &mut Vec<Port>);

    /// Appends each signal.
    fn flatten(self, signals: &mut Vec<Signal<'m>>);

    /// The bundle of the next signals.
    ///
    /// # Panics
    /// If there are too few.
    fn assemble(signals: &mut impl Iterator<Item = Signal<'m>>) -> Self;

    /// Its signals, in the order of their declaration.
    fn signals(self) -> impl Iterator<Item = Signal<'m>> {
        let mut signals = Vec::new();
        self.flatten(&mut signals);
        signals.into_iter()
    }

    /// Each of its signals, changed alike.
    fn map(self, change: impl FnMut(Signal<'m>) -> Signal<'m>) -> Self {
        Self::assemble(&mut self.signals().map(change))
    }

    /// Each of its signals, changed by a function that also gets its name.
    fn map_named(self, mut change: impl FnMut(&str, Signal<'m>) -> Signal<'m>) -> Self {
        let named = ports::<Self>().into_iter().zip(self.signals());
        Self::assemble(&mut named.map(|(port, signal)| change(&port.name, signal)))
    }

    /// Each of its signals, combined with its like in `other`.
    fn zip(self, other: Self, mut join: impl FnMut(Signal<'m>, Signal<'m>) -> Signal<'m>) -> Self {
        let pairs = self.signals().zip(other.signals());
        Self::assemble(&mut pairs.map(|(own, other)| join(own, other)))
    }

    /// Gives each of these registers its next value.
    #[track_caller]
    fn assign(self, next: Self) {
        for (register, value) in explained(self).signals().zip(next.signals()) {
            register.set(value);
        }
    }
}

/// A bundle whose shapes follow from some sizes, as those of inputs and registers must.
pub trait Shaped<Sizes> {
    /// Appends each signal's shape.
    fn shapes(sizes: Sizes, shapes: &mut Vec<Shape>);
}

/// The name and the comments of each signal of `B`.
pub(super) fn ports<'m, B: Bundle<'m>>() -> Vec<Port> {
    let mut ports = Vec::new();
    B::describe(Port::default(), &mut ports);
    ports
}

/// Gives each of `registers` the comment on its field.
#[track_caller]
pub(super) fn explained<'m, B: Bundle<'m>>(registers: B) -> B {
    for (port, register) in ports::<B>().into_iter().zip(registers.signals()) {
        if !port.about.is_empty() {
            register.about(&port.about);
        }
    }
    registers
}

impl<'m> Bundle<'m> for Signal<'m> {
    type In<'n> = Signal<'n>;

    fn describe(field: Port, ports: &mut Vec<Port>) {
        ports.push(field);
    }

    fn flatten(self, signals: &mut Vec<Self>) {
        signals.push(self);
    }

    fn assemble(signals: &mut impl Iterator<Item = Self>) -> Self {
        signals.next().expect("there is a signal for each field")
    }
}

impl<S: Into<Shape>> Shaped<S> for Signal<'_> {
    fn shapes(shape: S, shapes: &mut Vec<Shape>) {
        shapes.push(shape.into());
    }
}

impl<S> Shaped<S> for () {
    fn shapes(_: S, _: &mut Vec<Shape>) {}
}

impl<'m> Bundle<'m> for () {
    type In<'n> = ();

    fn describe(_: Port, _: &mut Vec<Port>) {}

    fn flatten(self, _: &mut Vec<Signal<'m>>) {}

    fn assemble(_: &mut impl Iterator<Item = Signal<'m>>) {}
}

impl<'m, A: Bundle<'m>, B: Bundle<'m>> Bundle<'m> for (A, B) {
    type In<'n> = (A::In<'n>, B::In<'n>);

    fn describe(field: Port, ports: &mut Vec<Port>) {
        A::describe(field.clone(), ports);
        B::describe(field, ports);
    }

    fn flatten(self, signals: &mut Vec<Signal<'m>>) {
        signals.extend(self.0.signals().chain(self.1.signals()));
    }

    fn assemble(signals: &mut impl Iterator<Item = Signal<'m>>) -> Self {
        (A::assemble(signals), B::assemble(signals))
    }
}

impl<S, T, A: Shaped<S>, B: Shaped<T>> Shaped<(S, T)> for (A, B) {
    fn shapes(sizes: (S, T), shapes: &mut Vec<Shape>) {
        A::shapes(sizes.0, shapes);
        B::shapes(sizes.1, shapes);
    }
}

/// Declares structs of signals and of other bundles. Every field needs a doc comment.
///
/// With sizes in brackets after its name, a struct can be a module's inputs: each field then gives
/// its shape, or the sizes of its bundle. An inner bundle's signals get the field's name as a
/// prefix, unless `..` stands before it. `[n]` after its type puts `n` side by side, as vectors.
///
/// ```
/// use paco_rtl::rtl::{Builder, bundle};
///
/// bundle! {
///     /// What the adder takes.
///     struct Terms(width: u32) {
///         /// The first term.
///         a = width,
///         /// The second term.
///         b = width,
///     }
///
///     /// What the adder gives.
///     struct Sum {
///         /// Their sum, a cycle later.
///         sum,
///     }
/// }
///
/// let m = Builder::new("adder", "Adds two numbers.");
/// let i: Terms = m.inputs(8);
/// let adder = m.block(i, Sum { sum: m.delay("sum", i.a + i.b) })?;
///
/// let m = Builder::new("doubler", "Adds a number to itself.");
/// let (pins, adder) = m.place("adder", &adder);
/// let x = m.input("x", 8);
/// pins.connect(Terms { a: x, b: x });
/// m.check_latency(x, adder.sum, 1);
/// m.output("twice", adder.sum);
/// m.finish()?;
/// # Ok::<(), paco_rtl::rtl::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! bundle {
    (@type $m:lifetime) => { $crate::rtl::Signal<$m> };
    (@type $m:lifetime $inner:ident) => { $inner<$m> };
    // `$flat` never matches anything: it only lets the expansion see whether there is a `..`.
    (@struct $(#[doc = $about:literal])* $vis:vis $name:ident {
        $($(#[doc = $doc:literal])+ $(.. $(@$flat:tt)?)? $field:ident
            $(: $inner:ident $([$count:expr])?)? $(= $size:expr)?,)+
    }) => {
        $(#[doc = $about])*
        #[derive(Debug, Clone, Copy)]
        $vis struct $name<'m> {
            $($(#[doc = $doc])+ pub $field: $crate::bundle!(@type 'm $($inner)?),)+
        }

        impl<'m> $crate::rtl::Bundle<'m> for $name<'m> {
            type In<'n> = $name<'n>;

            fn describe(
                outer: $crate::rtl::netlist::Port,
                ports: &mut Vec<$crate::rtl::netlist::Port>,
            ) {
                $(<$crate::bundle!(@type 'm $($inner)?) as $crate::rtl::Bundle>::describe(
                    outer.field([$($($flat)? "",)? stringify!($field)][0], concat!($($doc),+)),
                    ports,
                );)+
            }

            fn flatten(self, signals: &mut Vec<$crate::rtl::Signal<'m>>) {
                $($crate::rtl::Bundle::flatten(self.$field, signals);)+
            }

            fn assemble(signals: &mut impl Iterator<Item = $crate::rtl::Signal<'m>>) -> Self {
                Self { $($field: $crate::rtl::Bundle::assemble(signals),)+ }
            }
        }
    };
    (@shapes $name:ident $fields:tt) => {};
    (@shapes $name:ident ($w:ident: $sizes:ty) {
        $($(#[doc = $doc:literal])+ $(..)? $field:ident
            $(: $inner:ident $([$count:expr])?)? = $size:expr,)+
    }) => {
        impl<'m> $crate::rtl::Shaped<$sizes> for $name<'m> {
            fn shapes($w: $sizes, shapes: &mut Vec<$crate::rtl::Shape>) {
                $(
                    let _first = shapes.len();
                    <$crate::bundle!(@type 'm $($inner)?) as $crate::rtl::Shaped<_>>::shapes(
                        $size, shapes,
                    );
                    $($(shapes[_first..].iter_mut().for_each(|shape| shape.len *= $count);)?)?
                )+
            }
        }
    };
    ($(
        $(#[doc = $about:literal])*
        $vis:vis struct $name:ident $(($w:ident: $sizes:ty))? { $($fields:tt)+ }
    )+) => {
        $($crate::bundle!(@struct $(#[doc = $about])* $vis $name { $($fields)+ });
          $crate::bundle!(@shapes $name $(($w: $sizes))? { $($fields)+ });)+
    };
}
