//! Commands that go to a harness in one round trip, and their answers. `sim/README.md` has the
//! protocol.

use super::Error;
use paco_rtl::rtl::Shape;

#[derive(Clone, Copy)]
enum Code {
    Set,
    Step,
    Wait,
    Stream,
    Finish,
}

/// An input of the top module, from [`Session::input`](super::Session::input).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Input {
    pub(super) word: u32,
    pub(super) shape: Shape,
}

/// An output of the top module, from [`Session::output`](super::Session::output).
#[derive(Debug, Clone, Copy)]
pub struct Output {
    /// Its place in [`Session::observed`](super::Session::observed).
    pub index: usize,
    pub(super) word: u32,
    pub(super) shape: Shape,
}

impl Output {
    pub(super) fn words(self) -> u32 {
        self.shape.bits().div_ceil(32)
    }
}

/// Which cycles [`Session::stream`](super::Session::stream) reports, and what of them.
#[derive(Debug, Clone, Copy)]
pub enum Stream {
    /// Every cycle, with all that is observed.
    Everything,
    /// The cycles in which this output is not zero, with the top module's outputs.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "only the harness's tests stream so")
    )]
    OutputsWhen(Output),
}

/// Stands for an answer until the batch has run.
#[derive(Debug, Clone, Copy)]
pub struct Query(usize);

/// A list of commands. Inputs and the reset start at 0, and keep their values between batches.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// For each query, the output and the value that is awaited.
    pub(super) questions: Vec<(Output, u64)>,
    /// The distinct inputs that it sets.
    pub(super) inputs: Vec<Input>,
    misfit: Option<String>,
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives an input one value for each of its elements.
    pub fn set(&mut self, input: Input, elements: &[u64]) -> &mut Self {
        let shape = input.shape;
        if elements.len() != shape.len as usize || elements.iter().any(|&e| e > shape.mask()) {
            self.misfit = Some(format!("{elements:?} does not fit an input of {shape:?}"));
            return self;
        }
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        let (mut pending, mut bits, mut word) = (0_u128, 0, input.word);
        for &element in elements {
            pending |= u128::from(element) << bits;
            bits += shape.width;
            while bits >= 32 {
                self.command(Code::Set, word, &[pending as u32], &[]);
                (pending, bits, word) = (pending >> 32, bits - 32, word + 1);
            }
        }
        if bits > 0 {
            self.command(Code::Set, word, &[pending as u32], &[]);
        }
        self
    }

    /// Raises or lowers `rst`.
    pub fn reset(&mut self, high: bool) -> &mut Self {
        self.command(Code::Set, 0, &[high.into()], &[])
    }

    /// Runs for `cycles` rising edges of the clock.
    pub fn step(&mut self, cycles: u64) -> &mut Self {
        self.command(Code::Step, 0, &[], &[cycles])
    }

    /// Asks for an output, settled with the present inputs. See [`Answers::value`].
    pub fn read(&mut self, output: Output) -> Query {
        self.ask(output, 0, 0)
    }

    /// Steps until a scalar output has `value`, which it may have already, but for `max_cycles`
    /// at most. See [`Answers::waited`].
    pub fn run_until(&mut self, output: Output, value: u64, max_cycles: u64) -> Query {
        let shape = output.shape;
        if shape.len > 1 || value > shape.mask() {
            self.misfit = Some(format!("an output of {shape:?} is never {value}"));
        }
        self.ask(output, value, max_cycles)
    }

    /// The bytes that run this batch with the first `length` probes in each record.
    pub(super) fn encode(&self, gate: Option<Output>, length: u32) -> Result<Vec<u8>, Error> {
        if let Some(misfit) = &self.misfit {
            return Err(Error::Misfit(misfit.clone()));
        }
        let (index, count) = gate.map_or((0, 0), |gate| (gate.word, gate.words()));
        let mut whole = Batch::new();
        whole.command(Code::Stream, index, &[count, length], &[]);
        whole.bytes.extend(&self.bytes);
        whole.command(Code::Finish, 0, &[], &[]);
        Ok(whole.bytes)
    }

    fn ask(&mut self, output: Output, value: u64, limit: u64) -> Query {
        self.command(Code::Wait, output.word, &[output.words()], &[value, limit]);
        self.questions.push((output, value));
        Query(self.questions.len() - 1)
    }

    fn command(&mut self, code: Code, index: u32, words: &[u32], longs: &[u64]) -> &mut Self {
        let bytes = &mut self.bytes;
        bytes.extend(((code as u32) << 24 | index).to_be_bytes());
        bytes.extend(words.iter().flat_map(|word| word.to_be_bytes()));
        bytes.extend(longs.iter().flat_map(|long| long.to_be_bytes()));
        self
    }
}

#[derive(Debug, Clone)]
pub(super) struct Answer {
    /// The output's elements, or its name if any bit is unknown.
    pub value: Result<Vec<u64>, String>,
    pub awaited: u64,
    pub cycles: u64,
}

/// What a batch asked for. Its queries mean nothing to the answers of another batch.
#[derive(Debug, Clone, Default)]
pub struct Answers(pub(super) Vec<Answer>);

impl Answers {
    fn answer(&self, query: Query) -> Result<&Answer, Error> {
        let foreign = || Error::Misfit("this query belongs to another batch".into());
        self.0.get(query.0).ok_or_else(foreign)
    }

    /// The output's elements; an error if any bit is unknown.
    pub fn value(&self, query: Query) -> Result<&[u64], Error> {
        let value = self.answer(query)?.value.as_deref();
        value.map_err(|name| Error::Unknown(name.clone()))
    }

    /// The cycles that [`Batch::run_until`] took, or `None` if the value did not come in time.
    /// It stops early at an output that is unknown, which is an error.
    pub fn waited(&self, query: Query) -> Result<Option<u64>, Error> {
        let answer = self.answer(query)?;
        Ok((self.value(query)? == [answer.awaited]).then_some(answer.cycles))
    }
}
