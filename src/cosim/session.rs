//! A running harness: sends it batches, and decodes its frames.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::batch::Answer;
use super::channel::{Channel, Encoding};
use super::sources::Sources;
use super::wiring::{Field, Wiring};
use super::{Answers, Batch, Error, Input, Observed, Options, Output, Sharing, Stream, Tool};
use super::{Inventory, Outline, Wrapper, icarus, verilator};
use paco_rtl::rtl::verilog::module_name;
use paco_rtl::rtl::{Module, Shape};

const ANSWER: u32 = 0;
const RECORD: u32 = 1;
const HEARTBEAT: u32 = 2;
const FINISHED: u32 = 3;

/// The signals in one cycle: settled with that cycle's inputs, before its clock edge.
#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    /// The clock edges before this cycle.
    pub cycle: u64,
    /// The elements of each signal, at [`Observed::elements`]. Unknown bits are 0.
    pub values: &'a [u64],
    /// For each of `values`, the bits that are X or Z. In Verilator none ever is.
    pub unknown: &'a [u64],
}

/// A design that runs in a Verilog simulator, until this is dropped.
pub struct Session {
    tool: Tool,
    channel: Channel,
    wiring: Wiring,
    /// The files of the user's folder.
    pub inventory: Option<Inventory>,
    cycle: u64,
    values: Vec<u64>,
    unknown: Vec<u64>,
    /// The harness may be in its temporary folder, which must outlive the channel.
    sources: Sources,
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session")
            .field("tool", &self.tool)
            .field("cycle", &self.cycle)
            .finish_non_exhaustive()
    }
}

impl Session {
    /// Compiles the Verilog of `top` and starts it, with the reset and all inputs at 0.
    pub fn start(tool: Tool, top: &Arc<Module>, options: &Options) -> Result<Self, Error> {
        Self::wrapped(tool, top, None, options)
    }

    /// The same through a module around `top`, which the user's folder must have.
    pub fn wrapped(
        tool: Tool,
        top: &Arc<Module>,
        wrapper: Option<&Wrapper>,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::encoded(tool, top, wrapper, options, Encoding::of(tool))
    }

    /// The same with a choice of encoding. Only Icarus has more than one.
    pub fn encoded(
        tool: Tool,
        top: &Arc<Module>,
        wrapper: Option<&Wrapper>,
        options: &Options,
        encoding: Encoding,
    ) -> Result<Self, Error> {
        let sources = Sources::gather(top, options)?;
        let design = sources.preprocess(tool)?;
        let outline = Outline::of(&design);
        let name =
            wrapper.map_or_else(|| module_name(top, &options.prefix), |at| at.module.clone());
        if outline.module(&name).is_none() {
            let folder = sources.folder;
            return Err(Error::NoTop { folder, top: name });
        }
        let inventory = |folder| Inventory::of(folder, &outline, &name);
        let inventory = options.folder.as_deref().map(inventory).transpose()?;
        let mut wiring = Wiring::at_ports(top, &name, wrapper);
        if options.observe {
            wiring.look_inside(tool, top, &name, wrapper, &outline);
        }
        let mut harness = match tool {
            Tool::Icarus => icarus::build(&sources, &wiring, encoding, options.vcd.as_deref())?,
            Tool::Verilator => verilator::build(
                &sources,
                &design,
                &wiring,
                &Sharing::of(top, &options.prefix),
            )?,
        };
        harness.current_dir(&sources.folder);
        let mut this = Self {
            tool,
            channel: Channel::open(tool, &mut harness, encoding, options.patience)?,
            cycle: 0,
            values: vec![0; wiring.fields.len()],
            unknown: vec![0; wiring.fields.len()],
            wiring,
            inventory,
            sources,
        };
        // The harness checks the widths of the design's variables as it starts.
        match this.run(&Batch::new()) {
            Err(Error::Stopped(cause)) => Err(this.sources.refusal(cause)),
            other => other.map(|_| this),
        }
    }

    /// What a record holds: the top module's outputs, then its inputs, and, if
    /// [`Options::observe`] is set, its registers and then each instance in the same way.
    pub fn observed(&self) -> &[Observed] {
        &self.wiring.observed
    }

    /// What [`observed`](Self::observed) lacks, because the Verilog no longer has it.
    pub fn absent(&self) -> &[String] {
        &self.wiring.absent
    }

    /// The clock edges so far.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// The top module's input of this name, such as `valid_i`.
    pub fn input(&self, name: &str) -> Result<Input, Error> {
        let mut inputs = self.observed()[self.wiring.outputs..]
            .iter()
            .zip(&self.wiring.inputs);
        let found = inputs.find(|(port, _)| port.path == name);
        let (&Observed { shape, .. }, &word) =
            found.ok_or_else(|| Error::NoPort(format!("input {name}")))?;
        Ok(Input { word, shape })
    }

    /// The top module's output of this name, such as `ready_o`.
    pub fn output(&self, name: &str) -> Result<Output, Error> {
        let outputs = &self.observed()[..self.wiring.outputs];
        let index = outputs.iter().position(|port| port.path == name);
        let index = index.ok_or_else(|| Error::NoPort(format!("output {name}")))?;
        let (word, shape) = (outputs[index].words.start, outputs[index].shape);
        Ok(Output { index, word, shape })
    }

    /// Runs a batch in one round trip.
    pub fn run(&mut self, batch: &Batch) -> Result<Answers, Error> {
        let ignore = |_: Record| ControlFlow::<Infallible>::Continue(());
        let ControlFlow::Continue(answers) = self.exchange(batch, None, 0, ignore)?;
        Ok(answers)
    }

    /// Runs a batch, and hands the cycles that `stream` names to `accept` as they come. If that
    /// breaks, the simulation is over, and later batches fail.
    pub fn stream<B>(
        &mut self,
        batch: &Batch,
        stream: Stream,
        accept: impl FnMut(Record) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Answers>, Error> {
        match stream {
            Stream::Everything => self.exchange(batch, None, self.observed().len(), accept),
            Stream::OutputsWhen(gate) => {
                self.exchange(batch, Some(gate), self.wiring.outputs, accept)
            }
        }
    }

    /// Each record holds the first `signals` of those observed.
    fn exchange<B>(
        &mut self,
        batch: &Batch,
        gate: Option<Output>,
        signals: usize,
        mut accept: impl FnMut(Record) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Answers>, Error> {
        self.check_ports(batch, gate)?;
        let last = self.observed()[..signals].last();
        let (length, elements) = last.map_or((0, 0), |last| (last.words.end, last.elements.end));
        let is_all = signals == self.observed().len();
        let length = if is_all { self.wiring.probes } else { length };
        self.channel.send(batch.encode(gate, length)?);
        let mut answers = Vec::new();
        loop {
            let head = self.channel.receive(16).map_err(Error::Stopped)?;
            let [kind, count, low, high] = [0, 1, 2, 3].map(|i| word(head, i));
            let number = u64::from(high) << 32 | u64::from(low);
            match (kind, batch.questions.get(answers.len())) {
                (RECORD, _) if count == length => {
                    self.decode(0..elements, count)?;
                    let record = Record {
                        cycle: number,
                        values: &self.values[..elements],
                        unknown: &self.unknown[..elements],
                    };
                    if let ControlFlow::Break(reason) = accept(record) {
                        self.channel.stop();
                        return Ok(ControlFlow::Break(reason));
                    }
                }
                (ANSWER, Some(&(output, awaited))) if count == output.words() => {
                    answers.push(Answer {
                        value: self.output_value(output)?,
                        awaited,
                        cycles: number,
                    });
                }
                (HEARTBEAT, _) => {}
                (FINISHED, None) => {
                    self.cycle = number;
                    return Ok(ControlFlow::Continue(Answers(answers)));
                }
                _ => {
                    self.channel.stop();
                    return Err(Error::Garbled(self.tool));
                }
            }
        }
    }

    /// Refuses the ports of another design, which would reach past the harness's arrays.
    fn check_ports(&self, batch: &Batch, gate: Option<Output>) -> Result<(), Error> {
        let (outputs, rest) = self.observed().split_at(self.wiring.outputs);
        let has_output = |output: Output| {
            let own = outputs.get(output.index);
            own.is_some_and(|own| (own.words.start, own.shape) == (output.word, output.shape))
        };
        let has_input = |input: &Input| {
            let mut own = rest.iter().zip(&self.wiring.inputs);
            own.any(|(port, &word)| (word, port.shape) == (input.word, input.shape))
        };
        let mut asked = batch.questions.iter().map(|&(port, _)| port).chain(gate);
        match asked.all(has_output) && batch.inputs.iter().all(has_input) {
            true => Ok(()),
            false => Err(Error::NoPort("such port as this batch uses".into())),
        }
    }

    fn output_value(&mut self, output: Output) -> Result<Result<Vec<u64>, String>, Error> {
        let elements = self.observed()[output.index].elements.clone();
        self.decode(elements.clone(), output.words())?;
        if self.unknown[elements.clone()].iter().any(|&bits| bits != 0) {
            return Ok(Err(self.observed()[output.index].path.clone()));
        }
        Ok(Ok(self.values[elements].to_vec()))
    }

    /// Receives `count` probes, which hold just `elements`.
    fn decode(&mut self, elements: std::ops::Range<usize>, count: u32) -> Result<(), Error> {
        let planes = if self.tool == Tool::Icarus { 2 } else { 1 };
        let bytes = self.channel.receive(4 * planes * count as usize);
        let bytes = bytes.map_err(Error::Stopped)?;
        let fields = &self.wiring.fields[elements.clone()];
        let start = fields.first().map_or(0, |field| field.bit);
        let values = self.values[elements.clone()].iter_mut().zip(fields);
        if planes == 1 {
            values.for_each(|(value, &field)| *value = extract(field, start, |i| word(bytes, i)));
            return Ok(());
        }
        for ((value, &field), unknown) in values.zip(&mut self.unknown[elements]) {
            *unknown = extract(field, start, |i| word(bytes, 2 * i + 1));
            *value = extract(field, start, |i| word(bytes, 2 * i)) & !*unknown;
        }
        Ok(())
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_ne_bytes(bytes.as_chunks().0[index])
}

/// An element, from words of which the first holds bit `start` of the probes.
fn extract(field: Field, start: u32, word: impl Fn(usize) -> u32) -> u64 {
    let (first, low) = ((field.bit - start) as usize / 32, field.bit % 32);
    let mut value = u64::from(word(first) >> low);
    if low + field.width > 32 {
        value |= u64::from(word(first + 1)) << (32 - low);
    }
    if low + field.width > 64 {
        value |= u64::from(word(first + 2)) << (64 - low);
    }
    value & Shape::from(field.width).mask()
}
