//! Samples a simulator in each cycle of a window, and hands what changed to the file formats.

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
use super::{Error, Options, save_file};
use crate::sim::{Probe, Sampler, Simulator};

/// Values that are skipped together if none has changed, as those of an idle module are.
const BLOCK: usize = 16;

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
}

impl<F> std::fmt::Debug for Recorder<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}

impl<F: Output> Recorder<F> {
    /// Checks the options, and that the files can be written.
    pub fn new(simulator: &Simulator, options: &Options) -> Result<Self, Error> {
        if options.cycles.is_empty() {
            return Err(Error::Window(options.cycles.clone()));
        }
        let selection = Arc::new(Selection::new(simulator, options)?);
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
        let traces = selection.traces.iter().zip(0..);
        let owners = traces.flat_map(|(trace, index)| trace.elements.clone().map(move |_| index));
        let values = vec![0; selection.sample_len()];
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
            owners: owners.collect(),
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
        std::mem::swap(&mut self.values, &mut self.previous);
        self.values[RESET] = simulator.in_reset().into();
        simulator.sample(&self.sampler, &mut self.values[RESET + 1..]);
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
            let start = self.window.start().saturating_mul(PERIOD).min(end);
            save_file::write::<F>(path, waveform, &self.selection, start)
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
