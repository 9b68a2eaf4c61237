//! Seeded random hierarchies, made through the builder, that use every operation and statement.

mod statements;

use std::sync::Arc;

use paco_rtl::rtl::{Builder, Module, Ram, Shape, Signal};
use paco_rtl::sim::{SignalKind, Simulator};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The generator's source of choices.
pub type Random = Xoshiro256PlusPlus;

/// `PACO_SEEDS=100` tries a hundred times as many designs.
pub fn seeds(first: u64, count: u64) -> impl Iterator<Item = u64> {
    let factor = std::env::var("PACO_SEEDS").map_or(1, |text| text.parse().unwrap());
    (first << 32..).take(count as usize * factor)
}

/// A random design. If `known`, no RAM is read past its depth, and no port, register or named
/// wire is unknown in Verilog after one cycle of reset.
pub fn random_netlist(seed: u64, known: bool) -> Arc<Module> {
    let mut random = Random::seed_from_u64(seed);
    let levels = random.random_range(0..=2);
    module(&mut random, "top", &[3; 2][..levels], false, known)
}

/// The same with many instances of each module, in groups that fill vectors or leave them part empty.
pub fn random_crowd(seed: u64, known: bool) -> Arc<Module> {
    let mut random = Random::seed_from_u64(seed);
    let copies = *pick(
        &mut random,
        &[&[20][..], &[9], &[6, 4], &[3, 9], &[2, 2, 2]],
    );
    module(&mut random, "top", copies, false, known)
}

/// A value of `width` bits; often one at an edge, so that comparisons come out both ways.
pub fn random_value(random: &mut Random, width: u32) -> u64 {
    let value = match random.random_range(0..8) {
        0 => 0,
        1 => u64::MAX,
        2 => random.random_range(0..4),
        3 => 1 << (width - 1),
        _ => random.random(),
    };
    value & Shape::from(width).mask()
}

/// Gives most of the top's inputs new values.
pub fn stir(simulator: &mut Simulator, random: &mut Random) {
    let signals = simulator.signals().iter();
    let inputs = signals.take_while(|signal| signal.kind == SignalKind::Input);
    for probe in inputs.map(|input| input.probe).collect::<Vec<_>>() {
        let Shape { len, width } = probe.shape();
        let values: Vec<u64> = (0..len).map(|_| random_value(random, width)).collect();
        if random.random_bool(0.8) {
            simulator.poke_vector(probe, &values).unwrap();
        }
    }
}

/// A module with a level of others below it for each of `most_copies`, which limits the instances of
/// a module there. If `registered`, registers drive all its outputs.
fn module(
    random: &mut Random,
    name: &str,
    most_copies: &[u32],
    registered: bool,
    known: bool,
) -> Arc<Module> {
    let m = &Builder::new(name, "Random logic.");
    let lengths = [
        1,
        1,
        1,
        random.random_range(2..=9),
        *pick(random, &[2, 4, 8, 8, 16, 19, 32, 64, 67]),
    ];
    let mut g = Generator {
        m,
        random,
        known,
        lengths,
        pool: Vec::new(),
        rams: Vec::new(),
        names: 0,
    };
    for _ in 0..g.range(2, 4) {
        let input = m.input(&g.name("in"), g.shape());
        g.pool.push(input);
    }
    let mut registers: Vec<Signal> = (0..g.range(2, 7)).map(|_| g.register()).collect();
    g.pool.extend(&registers);
    for _ in 0..g.range(0, 2) {
        g.ram();
    }

    let mut late = Vec::new();
    for kind in 0..if most_copies.is_empty() {
        0
    } else {
        g.range(1, 2)
    } {
        g.grow(4);
        let closed = g.chance(0.7);
        let child = module(
            g.random,
            &format!("{name}_{kind}"),
            &most_copies[1..],
            closed,
            known,
        );
        let copies: Vec<_> = (0..g.range(most_copies[0].div_ceil(3), most_copies[0]))
            .map(|_| {
                match (
                    m.instance(&g.name("child"), &child),
                    g.chance(0.75 / f64::from(most_copies[0].max(3))),
                ) {
                    (copy, true) => copy.skipped_when_idle(),
                    (copy, false) => copy,
                }
            })
            .collect();
        if closed {
            // These are driven at the end, perhaps by their own outputs.
            late.push(copies.clone());
        } else {
            g.connect(&copies, false);
        }
        for copy in copies {
            g.pool
                .extend(copy.outputs().iter().map(|port| copy.output(port)));
        }
    }
    g.grow(24);
    for copies in late {
        g.connect(&copies, true);
    }

    let mut duties: Vec<Duty> = registers.iter().map(|&r| Duty::Assign(r)).collect();
    duties.extend((0..g.rams.len()).map(Duty::Write));
    duties.extend((0..g.range(0, 6)).map(|_| Duty::Assign(*pick(g.random, &registers))));
    rand::seq::SliceRandom::shuffle(&mut duties[..], g.random);
    g.statements(&duties, 3);

    // The builder drops what reaches no output, so all the newest logic is led to one.
    let newest = g.pool[g.pool.len() - 12..].to_vec();
    for value in newest {
        match registered || g.chance(0.5) {
            true => registers.push(g.delay(value)),
            false => m.output(&g.name("out"), value),
        }
    }
    let input = g.pool[0];
    registers.push(g.delay(input));
    for register in registers {
        m.output(&g.name("out"), register);
    }
    m.finish()
        .expect("the generator follows the builder's rules")
}

fn pick<'a, T>(random: &mut Random, options: &'a [T]) -> &'a T {
    &options[random.random_range(0..options.len())]
}

/// A statement that the module must have somewhere.
#[derive(Clone, Copy)]
enum Duty<'m> {
    Assign(Signal<'m>),
    Write(usize),
}

#[derive(Clone, Copy)]
struct Memory<'m> {
    ram: Ram<'m>,
    word: Shape,
    depth: usize,
    /// One bit for each word, if reads must avoid those not yet written.
    written: Option<Signal<'m>>,
}

struct Generator<'m, 'r> {
    m: &'m Builder,
    random: &'r mut Random,
    known: bool,
    /// Few lengths, so that vectors often fit each other as they are.
    lengths: [usize; 5],
    pool: Vec<Signal<'m>>,
    rams: Vec<Memory<'m>>,
    names: usize,
}

impl<'m> Generator<'m, '_> {
    fn range(&mut self, low: u32, high: u32) -> u32 {
        self.random.random_range(low..=high)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn width(&mut self) -> u32 {
        match self.range(0, 5) {
            0 => 1,
            1 => *pick(self.random, &[8, 16, 32, 64]),
            2 | 3 => self.range(2, 16),
            _ => self.range(1, 64),
        }
    }

    fn shape(&mut self) -> Shape {
        Shape::vector(*pick(self.random, &self.lengths), self.width())
    }

    fn any(&mut self) -> Signal<'m> {
        let from = if self.chance(0.5) {
            self.pool.len().saturating_sub(4)
        } else {
            0
        };
        *pick(self.random, &self.pool[from..])
    }

    /// Some signal, made to have this length and width.
    fn fitted(&mut self, len: usize, width: u32) -> Signal<'m> {
        if self.chance(0.12) {
            let values: Vec<u64> = (0..len).map(|_| random_value(self.random, width)).collect();
            return self.m.constants(width, &values);
        }
        let candidates = [(); 4].map(|()| self.any());
        let mut signal = *candidates
            .iter()
            .find(|s| s.len() == len)
            .unwrap_or(&candidates[0]);
        if signal.len() != len {
            let start = self.range(0, 70) as usize;
            signal = signal.shuffle((0..len).map(|i| Some((start + i) % signal.len())));
        }
        match signal.width().checked_sub(width) {
            Some(spare) => signal.bits(self.range(0, spare), width),
            None if self.chance(0.3) => signal.resize_signed(width),
            None => signal.resize(width),
        }
    }

    fn like(&mut self, signal: Signal<'m>) -> Signal<'m> {
        self.fitted(signal.len(), signal.width())
    }

    fn declare(&mut self, shape: Shape) -> Signal<'m> {
        let name = self.name("state");
        match self.known || self.chance(0.3) {
            true => self
                .m
                .control(&name, shape, random_value(self.random, shape.width)),
            false => self.m.register(&name, shape),
        }
    }

    fn register(&mut self) -> Signal<'m> {
        let shape = self.shape();
        self.declare(shape)
    }

    fn delay(&mut self, value: Signal<'m>) -> Signal<'m> {
        let register = self.declare(value.shape());
        register.set(value);
        register
    }

    fn ram(&mut self) {
        let (word, depth) = (self.shape(), self.range(1, 20) as usize);
        // The simulator packs a RAM of bits, 32 to a row.
        let depth = if word == 1.into() { 5 * depth } else { depth };
        let ram = self.m.ram(&self.name("ram"), word, depth);
        let marks = Shape::vector(depth, 1);
        let written = self
            .known
            .then(|| self.m.control(&self.name("written"), marks, 0));
        self.rams.push(Memory {
            ram,
            word,
            depth,
            written,
        });
    }

    /// It is never constant, since lint rightly objects to a constant past a RAM's end.
    fn address(&mut self, len: usize, ram: Ram<'m>) -> Signal<'m> {
        let (bits, noise) = (ram.address_bits(), self.pool[0].at(0));
        let noise = self.delay(noise.resize(bits));
        self.fitted(len, bits) ^ noise
    }

    fn read(&mut self) -> Signal<'m> {
        let Memory {
            ram,
            word,
            depth,
            written,
        } = *pick(self.random, &self.rams);
        let len = if word.len == 1 {
            self.shape().len as usize
        } else {
            1
        };
        let address = self.address(len, ram);
        let Some(written) = written else {
            return ram.read(address);
        };
        let address = address.above(depth as u64 - 1).select(0, address);
        written.index(address).select(ram.read(address), 0)
    }

    /// Drives the inputs of instances of one module: some all alike, some each by itself.
    fn connect(&mut self, copies: &[paco_rtl::rtl::Child<'m>], is_closed: bool) {
        for (port, shape) in copies[0].open_inputs() {
            let (broadcast, len) = (self.chance(0.5), shape.len as usize);
            let common = self.fitted(len, shape.width);
            // Or each takes an output of the one before.
            let outputs = copies[0].outputs();
            let fits = |name: &&String| copies[0].output(name).shape() == shape;
            let link = outputs
                .iter()
                .rfind(fits)
                .filter(|_| is_closed && self.chance(0.7));
            for (before, copy) in [None]
                .into_iter()
                .chain(copies.iter().map(Some))
                .zip(copies)
            {
                let own = match link.zip(before) {
                    Some((link, before)) => before.output(link),
                    None => self.fitted(len, shape.width),
                };
                copy.connect(&port, if broadcast { common } else { own });
            }
        }
    }

    fn grow(&mut self, count: usize) {
        for _ in 0..count {
            let mut signal = self.expression();
            if self.chance(0.5) {
                signal = signal.named(&self.name("wire"));
            }
            self.pool.push(signal);
        }
    }

    fn expression(&mut self) -> Signal<'m> {
        let a = self.any();
        let (len, width) = (a.len(), a.width());
        match self.range(0, 28) {
            0 => a & self.like(a),
            1 => a | self.like(a),
            2 => a ^ self.like(a),
            3 => a + self.like(a),
            4 => a - self.like(a),
            5 => a.is(self.like(a)),
            6 => a.below(self.like(a)),
            7 => a.above(self.fitted(1, width)),
            8 => !a,
            9 => a << self.range(0, width - 1),
            10 => a >> self.range(0, width - 1),
            11 => a.rotate_left(self.range(0, width)),
            12 | 13 if width < 64 => {
                let other = self.width().min(64 - width);
                let b = self.fitted(len, other);
                *pick(self.random, &[a.times(b), a.times_signed(b), a.concat(b)])
            }
            14 => self.fitted(1, 1).select(a, self.like(a)),
            15 => self.fitted(len, 1).select(self.like(a), a),
            16 => a.below(self.like(a)).select(a, 0),
            17 => {
                let distance = self.range(1, 4) as usize;
                a + a.shuffle((0..len).map(|i| i.checked_sub(distance)))
            }
            18 => {
                let both = self.m.join([a, self.like(a), self.fitted(1, width)]);
                let count = self.shape().len;
                let mut position = |_| {
                    self.chance(0.9)
                        .then(|| self.range(0, 2 * len as u32) as usize)
                };
                both.shuffle((0..count).map(&mut position).collect::<Vec<_>>())
            }
            19 => {
                let (count, bits) = (self.shape().len as usize, self.range(1, 7));
                let table = if self.chance(0.5) { a } else { self.like(a) };
                table.index(self.fitted(count, bits))
            }
            20 => {
                let (len, width) = (len.min(64), width.min(64 / len.min(64) as u32));
                let bits = len as u32 * width;
                let cuts: Vec<u32> = (1..=bits).filter(|cut| bits.is_multiple_of(*cut)).collect();
                self.fitted(len, width).unpack(*pick(self.random, &cuts))
            }
            21 => *pick(self.random, &[a.any(), a.all(), a.sum()]),
            22 => self.fitted(len.min(64), 1).first(),
            23 if len <= 64 => a.below(self.like(a)).first(),
            24 | 25 if !self.rams.is_empty() => self.read(),
            26 => {
                // A chain of delays with a tap, so that chains fork.
                let tap = (0..self.range(1, 3)).fold(a, |value, _| self.delay(value));
                self.pool.push(tap);
                (0..self.range(1, 4)).fold(tap, |value, _| self.delay(value))
            }
            27 => {
                let numbers = Vec::from_iter(0..self.shape().len.into());
                self.m.constants(7, &numbers).is(self.fitted(1, 7))
            }
            _ => {
                let width = self.width();
                self.fitted(len, width)
            }
        }
    }
}
