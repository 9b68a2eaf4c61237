//! A running design: its clock, and access to its signals.

use std::sync::{Arc, OnceLock};

use super::compile::{Code, Cone, Watch};
use super::design::Design;
use super::flatten::flatten;
use super::layout::{Layout, Ram};
use super::signals::{Logic, Owner, Signals};
use super::state::State;
use super::{Error, Event, Options, Probe, SignalInfo, SignalKind, Simd};
use crate::rtl::Module;
use crate::rtl::netlist::{NodeId, Op};

/// Whoever peeks at more wires than this is better served by one piece of code for them all.
const MOST_CONES_FOR_PEEKS: usize = 16;

/// Code is kept as long as the simulator, so samplers must not add to it without end.
const MOST_CONES: usize = 64;

/// A design that has been compiled, and its state.
pub struct Simulator {
    pub(super) owner: Owner,
    pub(super) design: Design,
    pub(super) layout: Layout,
    pub(super) state: State,
    /// The logic whose stored values agree with the state and the inputs.
    pub(super) settled: Option<Logic>,
    pub(super) log: Option<Vec<Event>>,
    /// The RAMs with copies in a batch that have been written from outside since the last cycle.
    pub(super) parted: Vec<Ram>,
    signals: Signals,
    code: Code,
    reset: bool,
    cycle: u64,
}

impl std::fmt::Debug for Simulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulator")
            .field("top", &self.design.name)
            .field("cycle", &self.cycle)
            .finish_non_exhaustive()
    }
}

/// A list of probes, prepared for [`Simulator::sample`].
#[derive(Debug, Clone)]
pub struct Sampler {
    pub(super) owner: Owner,
    elements: Vec<Sampled>,
    /// The upper halves of elements that lie in two limbs, each with its element's position.
    upper: Vec<(usize, Sampled)>,
    logic: Option<Logic>,
    /// The wires among the probes, in order, and their code from the first sample on.
    wires: Vec<NodeId>,
    cone: OnceLock<Option<Cone>>,
}

#[derive(Debug, Clone, Copy)]
struct Sampled {
    offset: usize,
    sliding: bool,
    /// Of the eight bytes at the offset, the lowest bits that belong to others; and all such bits.
    shift: u8,
    excess: u8,
}

impl Sampled {
    #[inline]
    fn read(self, state: &State) -> u64 {
        let offset = self.offset + usize::from(self.sliding) * state.frame;
        u64::from_le_bytes(state.array(offset)) >> self.shift & u64::MAX >> self.excess
    }
}

impl Sampler {
    /// The values in one sample: one for each element of each probe.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether it has no probes.
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }
}

impl Simulator {
    /// Compiles `top` and all below it. Inputs, registers and RAMs start as zeros.
    pub fn new(top: &Arc<Module>) -> Result<Self, Error> {
        Self::with_options(top, Options::default())
    }

    /// [`new`](Self::new), with choices.
    pub fn with_options(top: &Arc<Module>, options: Options) -> Result<Self, Error> {
        let design = flatten(top, options)?;
        let mut layout = Layout::new(&design);
        let code = Code::new(&design, &mut layout, options.instructions)?;
        let mut state = State::new(&layout)?;
        code.prepare(&mut state);
        let tables = layout.tables.iter().map(|(&node, &place)| (node, place));
        let inputs = design.inputs.iter().zip(&layout.inputs);
        let inputs = inputs.filter(|(input, _)| design.stores_inputs(input.unit));
        let inputs = inputs.filter_map(|(input, &place)| Some((input.driver?, place)));
        for (node, place) in tables.chain(inputs) {
            if let Op::Constant(values) = design.op(node) {
                state.write_all(place, design.shape(node).width, values.iter().copied());
            }
        }
        let owner = Owner::unique();
        Ok(Self {
            owner,
            code,
            signals: Signals::new(&design, &layout, owner),
            design,
            layout,
            state,
            settled: None,
            log: None,
            parted: Vec::new(),
            reset: false,
            cycle: 0,
        })
    }

    /// The instructions with which it runs instances side by side, if it does so with any.
    pub fn simd(&self) -> Option<Simd> {
        self.design.simd
    }

    /// Every port, register and named wire. Those of one instance are together, and come before
    /// those of the instances inside it.
    pub fn signals(&self) -> &[SignalInfo] {
        &self.signals.infos
    }

    /// The signal at a path such as `lane_1.draw_threshold_q`, or one element of a vector by its
    /// [`Part`](crate::rtl::Part) name.
    pub fn find(&self, path: &str) -> Result<Probe, Error> {
        self.signals.find(path)
    }

    /// Whether [`find`](Self::find) would succeed. This spends no time on suggestions.
    pub fn has(&self, path: &str) -> bool {
        self.signals.get(path).is_some()
    }

    /// A probe's first element, settled with the present inputs and state.
    pub fn try_peek(&mut self, probe: Probe) -> Result<u64, Error> {
        self.check_owner(probe.owner, "probe")?;
        let mut value = [0];
        self.peek_into(probe, &mut value);
        Ok(value[0])
    }

    /// [`try_peek`](Self::try_peek) for a probe of this simulator. Any other reads as 0.
    pub fn peek(&mut self, probe: Probe) -> u64 {
        self.try_peek(probe).unwrap_or(0)
    }

    #[inline]
    pub(super) fn check_owner(&self, owner: Owner, what: &'static str) -> Result<(), Error> {
        match owner == self.owner {
            true => Ok(()),
            false => Err(Error::Foreign(what)),
        }
    }

    /// As many of a probe's elements as `values` has room for.
    #[inline]
    pub(super) fn peek_into(&mut self, probe: Probe, values: &mut [u64]) {
        let (home, shape) = (self.signals.homes[probe.signal], probe.shape());
        match home.logic {
            Some(Logic::All) => self.settle_wire(probe),
            logic => self.settle(logic),
        }
        for (element, value) in (probe.first..).zip(values).take(shape.len as usize) {
            *value = self.state.read(home.place, shape.width, element);
        }
    }

    /// Sets a scalar register, or a top-level input, which then holds until it is set again.
    pub fn poke(&mut self, probe: Probe, value: u64) -> Result<(), Error> {
        self.poke_vector(probe, &[value])
    }

    /// [`poke`](Self::poke), with one value for each element.
    #[inline]
    pub fn poke_vector(&mut self, probe: Probe, values: &[u64]) -> Result<(), Error> {
        self.check_owner(probe.owner, "probe")?;
        let (home, info) = (
            self.signals.homes[probe.signal],
            &self.signals.infos[probe.signal],
        );
        let (name, width) = (|| info.path.clone(), info.shape.width);
        if !home.settable {
            return Err(Error::Driven(name()));
        }
        let (expected, found) = (probe.shape().len as usize, values.len());
        if expected != found {
            return Err(Error::Length {
                name: name(),
                expected,
                found,
            });
        }
        if let Some(&value) = values.iter().find(|&&value| value > info.shape.mask()) {
            return Err(Error::TooWide {
                name: name(),
                value,
                width,
            });
        }
        if self.log.is_some() {
            self.note_poke(probe, values);
        }
        for (element, &value) in (probe.first..).zip(values) {
            self.state.write(home.place, width, element, value);
        }
        if self.signals.infos[probe.signal].kind == SignalKind::Register {
            self.wake();
        }
        self.settled = None;
        Ok(())
    }

    /// [`peek`](Self::peek) by name.
    pub fn get(&mut self, path: &str) -> Result<u64, Error> {
        Ok(self.peek(self.find(path)?))
    }

    /// All the elements of a signal, by name.
    pub fn get_vector(&mut self, path: &str) -> Result<Vec<u64>, Error> {
        let probe = self.find(path)?;
        let mut values = vec![0; probe.shape().len as usize];
        self.peek_into(probe, &mut values);
        Ok(values)
    }

    /// [`poke`](Self::poke) by name.
    pub fn set(&mut self, path: &str, value: u64) -> Result<(), Error> {
        self.poke(self.find(path)?, value)
    }

    /// [`poke_vector`](Self::poke_vector) by name.
    pub fn set_vector(&mut self, path: &str, values: &[u64]) -> Result<(), Error> {
        self.poke_vector(self.find(path)?, values)
    }

    /// Prepares to read many probes in each cycle. If one is another simulator's, the sampler
    /// [is empty](Sampler::is_empty).
    pub fn sampler(&self, probes: &[Probe]) -> Sampler {
        let (mut elements, mut upper, mut logic) = (Vec::new(), Vec::new(), None);
        let mut wires = Vec::new();
        let all_own = probes.iter().all(|probe| probe.owner == self.owner);
        for probe in probes.iter().filter(|_| all_own) {
            let (home, shape) = (self.signals.homes[probe.signal], probe.shape());
            logic = logic.max(home.logic);
            wires.extend(home.logic.map(|_| self.node(*probe)));
            for element in (probe.first..).take(shape.len as usize) {
                for field in home.place.fields(shape.width, element, home.place.first()) {
                    let sampled = Sampled {
                        offset: field.offset,
                        sliding: home.place.sliding,
                        shift: field.shift as u8,
                        excess: 64 - field.bits as u8,
                    };
                    match field.low {
                        0 => elements.push(sampled),
                        _ => upper.push((elements.len() - 1, sampled)),
                    }
                }
            }
        }
        wires.sort_unstable();
        wires.dedup();
        Sampler {
            owner: self.owner,
            elements,
            upper,
            logic,
            wires,
            cone: OnceLock::new(),
        }
    }

    /// Reads each element of each of a sampler's probes, in order, as far as `values` has room.
    /// Another simulator's sampler reads nothing.
    pub fn sample(&mut self, sampler: &Sampler, values: &mut [u64]) {
        if sampler.owner != self.owner {
            return;
        }
        // For most of the wires, the code for all is nearly as fast, and serves peeks too.
        if sampler.logic == Some(Logic::All) && 2 * sampler.wires.len() <= self.layout.wires.len() {
            let (design, layout) = (&self.design, &self.layout);
            let compile = || self.code.cone(design, layout, &sampler.wires, MOST_CONES);
            let cone = *sampler.cone.get_or_init(compile);
            self.settle_cone(cone);
        } else {
            self.settle(sampler.logic);
        }
        for (element, value) in sampler.elements.iter().zip(&mut *values) {
            *value = element.read(&self.state);
        }
        for &(position, half) in &sampler.upper {
            if let Some(value) = values.get_mut(position) {
                *value |= half.read(&self.state) << 32;
            }
        }
    }

    /// Drives `rst`, which acts at the clock edges from now on.
    pub fn set_reset(&mut self, high: bool) {
        if std::mem::replace(&mut self.reset, high) != high {
            self.note(Event::Reset(high));
        }
    }

    /// Whether `rst` is high.
    pub fn in_reset(&self) -> bool {
        self.reset
    }

    /// The clock edges so far.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// One clock edge.
    pub fn step(&mut self) {
        self.advance(1, None);
    }

    /// Many clock edges.
    pub fn run(&mut self, cycles: u64) {
        let mut left = cycles;
        while left > 0 {
            left -= self.advance(left, None);
        }
    }

    /// Runs until a probe's first element is `value`, but for `max_cycles` at most, and returns
    /// the cycles run: none if it is `value` already, or if the probe is another simulator's.
    ///
    /// This is as fast as [`run`](Self::run) if the probe is a register or a port that one drives.
    pub fn run_until(&mut self, probe: Probe, value: u64, max_cycles: u64) -> u64 {
        if probe.owner != self.owner {
            return 0;
        }
        let (home, shape) = (self.signals.homes[probe.signal], probe.shape());
        let mut cycles = 0;
        while cycles < max_cycles {
            let difference = self.peek(probe) ^ value;
            let left = max_cycles - cycles;
            cycles += match difference {
                0 => break,
                _ if value > shape.mask() => self.advance(left, None),
                _ if home.logic.is_some() => self.advance(1, None),
                _ => {
                    // Compiled code watches one bit. The highest wrong one changes least often.
                    let (place, wrong) = (home.place, difference.ilog2());
                    let fields = place.fields(shape.width, probe.first, place.first());
                    let field = fields.filter(|field| field.low <= wrong).last();
                    let field = field.expect("a field begins with the lowest bit");
                    let bit = field.shift + wrong - field.low;
                    let watch = Watch {
                        offset: field.offset + bit as usize / 8,
                        sliding: place.sliding,
                        mask: 1 << (bit % 8),
                        value: value >> wrong & 1 == 1,
                    };
                    self.advance(left, Some(watch))
                }
            };
        }
        cycles
    }

    /// Must follow each change that is made to a register or a RAM from outside.
    pub(super) fn wake(&mut self) {
        for &register in &self.design.sleeping {
            self.state.write(self.layout.registers[register], 1, 0, 0);
        }
    }

    /// Runs from one cycle up to `limit`, and returns how many.
    fn advance(&mut self, limit: u64, watch: Option<Watch>) -> u64 {
        let limit = if self.reset { 1 } else { limit };
        if !self.parted.is_empty() {
            self.join_copies();
        }
        let cycles = self.code.run(&mut self.state, limit, watch);
        if self.reset {
            for (register, &place) in self.design.registers.iter().zip(&self.layout.registers) {
                if let Some(value) = register.reset {
                    let values = std::iter::repeat_n(value, register.shape.len as usize);
                    self.state.write_all(place, register.shape.width, values);
                }
            }
        }
        self.settled = None;
        self.cycle += cycles;
        self.note(Event::Run(cycles));
        cycles
    }

    fn node(&self, probe: Probe) -> NodeId {
        self.design.source(self.design.names[probe.signal].node)
    }

    fn settle_wire(&mut self, probe: Probe) {
        if self.settled < Some(Logic::All) {
            let (design, layout, wire) = (&self.design, &self.layout, self.node(probe));
            let cone = self
                .code
                .cone(design, layout, &[wire], MOST_CONES_FOR_PEEKS);
            self.settle_cone(cone);
        }
    }

    /// Settles a cone, or for want of one all logic.
    #[inline]
    fn settle_cone(&mut self, cone: Option<Cone>) {
        match cone {
            Some(cone) => self.code.settle_cone(&mut self.state, cone),
            None => self.settle(Some(Logic::All)),
        }
    }

    #[inline]
    fn settle(&mut self, needed: Option<Logic>) {
        if let Some(logic) = needed
            && self.settled < needed
        {
            self.code
                .settle(&self.design, &self.layout, &mut self.state, logic);
            self.settled = needed;
        }
    }
}
