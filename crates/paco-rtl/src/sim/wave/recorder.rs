//! Samples a simulator in each cycle of a window, and hands what changed to the file formats.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Output;
use super::fst::Fst;
use super::selection::{RESET, Selection};
use super::sink::{Cycle, PERIOD, Sink};
use super::vcd::Vcd;
use super::{Error, Note, Options, save_file};
use crate::sim::{Probe, Sampler, Simulator};

/// Values that are skipped together if none has changed, as those of an idle module are.
const BLOCK: usize = 16;

/// The values that may wait for a trigger: two gigabytes.
const MOST_WAITING: usize = 1 << 28;

/// The last cycles' samples, which only a trigger sends to the files.
struct Waiting {
    before: u64,
    samples: VecDeque<(u64, Vec<u64>)>,
}

/// Writes the waveform of one simulator to files of the type `F`, which are complete at
/// [`finish`](Self::finish). One that cannot be written is given up, and `finish` says so.
pub struct Recorder<F = File> {
    files: PhantomData<F>,
    selection: Arc<Selection>,
    sinks: Vec<(PathBuf, Box<dyn Sink>)>,
    failure: Option<Error>,
    /// The waveform that gets a save file.
    shown: Option<PathBuf>,
    window: RangeInclusive<u64>,
    origin: u64,
    /// The cycle at time 0, and the last one recorded.
    span: Option<(u64, u64)>,
    recorded: u64,
    sampler: Sampler,
    values: Vec<u64>,
    previous: Vec<u64>,
    /// For each value, its trace.
    owners: Vec<u32>,
    changed: Vec<u32>,
    notes: Vec<i64>,
    waiting: Option<Waiting>,
    view: save_file::View,
}

impl<F> std::fmt::Debug for Recorder<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}

impl<F: Output> Recorder<F> {
    /// Checks the options, and that the files can be written.
    pub fn new(simulator: &Simulator, options: &Options) -> Result<Self, Error> {
        Self::open(simulator, options, None)
    }

    /// The same with more variables than the Verilog has: these notes, each state machine's state
    /// in ASCII, and the elements of each port that has several.
    pub fn explained(
        simulator: &Simulator,
        options: &Options,
        notes: &[Note],
    ) -> Result<Self, Error> {
        Self::open(simulator, options, Some(notes))
    }

    fn open(
        simulator: &Simulator,
        options: &Options,
        notes: Option<&[Note]>,
    ) -> Result<Self, Error> {
        if options.cycles.is_empty() {
            return Err(Error::Window(options.cycles.clone()));
        }
        let selection = Arc::new(Selection::new(simulator, options, notes)?);
        let (mut sinks, mut shown) = (Vec::new(), None);
        for (path, is_fst) in [(&options.vcd, false), (&options.fst, true)] {
            let Some(path) = path else { continue };
            let mut open = || -> io::Result<Box<dyn Sink>> {
                if options.vcd == options.fst {
                    return Err(io::Error::other("it cannot be both the VCD and the FST"));
                }
                let (draft, selection) = (Box::new(F::create(path)?), selection.clone());
                if options.save_file && draft.is_file() {
                    shown = Some(path.clone());
                }
                match is_fst {
                    false => Ok(Box::new(Vcd::new(draft, selection)?)),
                    true if draft.is_file() => Ok(Box::new(Fst::new(draft, selection)?)),
                    true => Err(io::Error::other("FST needs a file; a pipe can take VCD")),
                }
            };
            sinks.push((path.clone(), open().map_err(Error::write(path))?));
        }
        let values = vec![0; selection.sample_len()];
        let mut owners = vec![0; values.len()];
        for (trace, index) in selection.traces.iter().zip(0..) {
            owners[trace.elements.clone()].fill(index);
        }
        Ok(Self {
            files: PhantomData,
            sinks,
            failure: None,
            shown,
            window: options.cycles.clone(),
            origin: 0,
            span: None,
            recorded: 0,
            sampler: simulator.sampler(&selection.probes),
            owners,
            notes: vec![0; notes.map_or(0, <[_]>::len)],
            waiting: None,
            view: save_file::View::default(),
            changed: vec![0; values.len()],
            previous: values.clone(),
            values,
            selection,
        })
    }

    /// Counts the window from this cycle of the simulator; at first, from 0. `u64::MAX` keeps the
    /// window shut until the origin is known.
    ///
    /// Time 0 is the origin as it was when the first cycle was recorded.
    pub fn set_origin(&mut self, cycle: u64) {
        self.origin = cycle;
    }

    /// The cycle of the simulator that the window counts from.
    pub fn origin(&self) -> u64 {
        self.origin
    }

    /// The value of each note, which it keeps until it is set again.
    pub fn notes_mut(&mut self) -> &mut [i64] {
        &mut self.notes
    }

    /// Puts a group of the variables at these paths at the top of the save file, after any others
    /// that were put there. Those that are not recorded are left out.
    pub fn feature(&mut self, title: &str, paths: Vec<String>) {
        self.view.featured.push((title.into(), paths));
    }

    /// From now on it writes nothing until it is [fired](Self::fire), and keeps the last `before`
    /// cycles of its window in memory.
    pub fn arm(&mut self, before: u64) {
        let samples = VecDeque::new();
        self.waiting = Some(Waiting { before, samples });
    }

    /// If it is armed, writes the cycles that it has kept, and ends the window no later than
    /// `after` cycles from now. The present cycle is still to be [recorded](Self::record).
    pub fn fire(&mut self, simulator: &Simulator, after: u64) {
        let Some(waiting) = self.waiting.take() else {
            return;
        };
        for (cycle, sample) in waiting.samples {
            self.previous = std::mem::replace(&mut self.values, sample);
            self.write(cycle);
        }
        let now = simulator.cycle().saturating_sub(self.origin);
        self.window = *self.window.start()..=now.saturating_add(after).min(*self.window.end());
        self.view.marker = Some(now * PERIOD);
    }

    /// Why a file has been given up, if one has.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// How many cycles may be run with no call of [`record`](Self::record): 0 within the window,
    /// and `u64::MAX` once it [has closed](Self::has_closed).
    pub fn idle_cycles(&self, simulator: &Simulator) -> u64 {
        if self.has_closed(simulator) {
            return u64::MAX;
        }
        let opening = self.origin.saturating_add(*self.window.start());
        opening.saturating_sub(simulator.cycle())
    }

    /// Whether the simulator is past the window's last cycle.
    pub fn has_closed(&self, simulator: &Simulator) -> bool {
        simulator.cycle() > self.origin.saturating_add(*self.window.end())
    }

    /// Records the present cycle, if it is in the window and not recorded yet. Call it when the
    /// inputs are set, before the clock edge.
    pub fn record(&mut self, simulator: &mut Simulator) {
        if let Err(foreign) = simulator.check_owner(self.sampler.owner, "recorder") {
            for (path, _) in self.sinks.drain(..) {
                self.failure = Some(Error::write(&path)(io::Error::other(foreign.clone())));
            }
            return;
        }
        let now = simulator.cycle();
        if self.idle_cycles(simulator) > 0 || self.span.is_some_and(|(_, last)| last >= now) {
            return;
        }
        let Some(Waiting { before, samples }) = &mut self.waiting else {
            let mut values = std::mem::take(&mut self.previous);
            self.sample(simulator, &mut values);
            self.previous = std::mem::replace(&mut self.values, values);
            return self.write(now);
        };
        if *before == 0 || samples.back().is_some_and(|&(last, _)| last >= now) {
            return;
        }
        let (kept, len) = (samples.len(), self.values.len());
        let mut values = match (kept as u64 == *before)
            .then(|| samples.pop_front())
            .flatten()
        {
            Some((_, oldest)) => oldest,
            None if (kept + 1) * len <= MOST_WAITING => vec![0; len],
            None => {
                (self.failure, self.waiting) = (Some(Error::LongWait(kept)), None);
                self.window = 0..=0;
                return self.sinks.clear();
            }
        };
        self.sample(simulator, &mut values);
        if let Some(waiting) = &mut self.waiting {
            waiting.samples.push_back((now, values));
        }
    }

    fn sample(&self, simulator: &mut Simulator, values: &mut [u64]) {
        let (probed, mut rest) = values.split_at_mut(self.selection.probed_len());
        probed[RESET] = simulator.in_reset().into();
        simulator.sample(&self.sampler, &mut probed[RESET + 1..]);
        for derived in &self.selection.derived {
            let own;
            (own, rest) = rest.split_at_mut(derived.len());
            derived.read(simulator, probed, &self.notes, own);
        }
    }

    /// Hands the latest sample, which is of the cycle `now`, to the files.
    fn write(&mut self, now: u64) {
        let count = self.find_changes();
        let zero = self.span.map_or(self.origin, |(zero, _)| zero);
        self.span = Some((zero, now));
        self.recorded += 1;
        let cycle = Cycle {
            time: (now - zero) * PERIOD,
            values: &self.values,
            changed: &self.changed[..count],
        };
        self.sinks.retain_mut(|(path, sink)| {
            let written = sink.cycle(cycle);
            (written.map_err(|cause| self.failure = Some(Error::write(path)(cause)))).is_ok()
        });
        if self.failure.is_some() && self.sinks.is_empty() {
            self.window = 0..=0;
        }
    }

    /// [`Simulator::run`], recorded; outside the window it is as fast.
    pub fn run(&mut self, simulator: &mut Simulator, cycles: u64) {
        let mut left = cycles;
        while left > 0 {
            let stride = self.stride(simulator, left);
            simulator.run(stride);
            left -= stride;
        }
    }

    /// [`Simulator::run_until`], recorded; outside the window it is as fast.
    pub fn run_until(
        &mut self,
        simulator: &mut Simulator,
        probe: Probe,
        value: u64,
        max_cycles: u64,
    ) -> u64 {
        let mut cycles = 0;
        while cycles < max_cycles && simulator.try_peek(probe).is_ok_and(|now| now != value) {
            cycles += match self.stride(simulator, max_cycles - cycles) {
                // The probe has just been read, and a single cycle needs no watch.
                1 => {
                    simulator.step();
                    1
                }
                stride => simulator.run_until(probe, value, stride),
            };
        }
        cycles
    }

    /// Completes the files, and returns how many cycles they hold: none if the window never opened.
    pub fn finish(self) -> Result<u64, Error> {
        let end = self.span.map_or(0, |(zero, last)| last + 1 - zero) * PERIOD;
        let mut written = self.failure.map_or(Ok(()), Err);
        for (path, sink) in self.sinks {
            written = written.and(sink.finish(end).map_err(Error::write(&path)));
        }
        written?;
        if let Some(waveform) = &self.shown {
            let path: &Path = &waveform.with_extension("gtkw");
            let start = end - self.recorded * PERIOD;
            save_file::write::<F>(path, waveform, &self.selection, start, &self.view)
                .map_err(Error::write(path))?;
        }
        Ok(self.recorded)
    }

    /// Records this cycle, and returns how many of `limit` may be run before the next is due.
    fn stride(&mut self, simulator: &mut Simulator, limit: u64) -> u64 {
        self.record(simulator);
        self.idle_cycles(simulator).clamp(1, limit)
    }

    /// Lists the traces that have changed, and returns how many.
    fn find_changes(&mut self) -> usize {
        if self.span.is_none() {
            let pairs = self.previous.iter_mut().zip(&self.values).skip(RESET);
            pairs.for_each(|(old, new)| *old = !new);
        }
        let (mut count, mut last) = (0, 0);
        let [values, previous] =
            [&self.values, &self.previous].map(|all| all[RESET..].chunks(BLOCK));
        for ((values, previous), owners) in
            values.zip(previous).zip(self.owners[RESET..].chunks(BLOCK))
        {
            let pairs = values.iter().zip(previous);
            if pairs.clone().fold(0, |any, (new, old)| any | (new ^ old)) == 0 {
                continue;
            }
            // Within a block no branch depends on a value, since none could be predicted.
            for ((new, old), &trace) in pairs.zip(owners) {
                let is_news = (new != old) & (trace != last);
                self.changed[count] = trace;
                count += usize::from(is_news);
                last = std::hint::select_unpredictable(is_news, trace, last);
            }
        }
        count
    }
}
