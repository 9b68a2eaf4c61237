//! Narrows down a board's fault through its bus alone.
//!
//! The signature is a sum over the ants, and ant `a` of a run's first iteration goes to lane
//! `a % lanes`. So repeating an iteration with one more ant each time shows which ants are wrong,
//! and in which lanes. A table cannot be read back. Instead, stuck bits are tried in the simulator
//! until one gives the board's very signatures, as with a fault dictionary.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::host::{Colony, Device, Driver, Error, Simulated, StuckBit, TableRam};
use crate::protocol::registers::{ANTS, SEED};
use crate::rule::{Architecture, Build, Instance, RuleParameters, State};

/// Each lane gets this many ants under other seeds, beyond those of the iteration that differs.
const ROUNDS: u64 = 6;
/// The ants of that iteration that are tried, unless there are more lanes.
const MOST_ANTS: u32 = 64;
/// What the search for a stuck bit may take, in cycles of one lane: some tens of seconds.
const SEARCH_CYCLES: u64 = 400_000_000;
/// What it costs to set a trial up, in the same unit.
const SETUP_CYCLES: u64 = 5_000;

/// Where a board's fault lies, as far as its bus shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diagnosis {
    /// The ants that the board made one by one.
    pub ants: u32,
    /// Those whose solution or cost was wrong.
    pub wrong_ants: u32,
    /// The lanes that they were made in; with `search=3-opt`, the rings of lanes.
    pub lanes: u32,
    /// Those that made a wrong ant, by their paths in a waveform.
    pub wrong_lanes: Vec<String>,
    /// The table's RAM, if a stuck bit in it explains every ant.
    pub table: Option<String>,
    /// That bit, as `paco fpga emulate --stuck` takes it.
    pub stuck: Option<String>,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ants, wrong, lanes) = (self.ants, self.wrong_ants, self.wrong_lanes.join(", "));
        let count = format!("{wrong} of {ants} ants were wrong");
        match (
            self.table.as_ref().zip(self.stuck.as_ref()),
            self.wrong_lanes.len(),
        ) {
            (Some((table, stuck)), _) => write!(
                f,
                "the table {table}: {count}, and the stuck bit {stuck} gives exactly those"
            ),
            (_, 0) => write!(
                f,
                "no lane: all {ants} ants were right when tried alone, which leaves the shell, \
                 the timing, or a fault that has passed"
            ),
            (_, 1) if self.lanes > 1 => write!(
                f,
                "the lane {lanes}, or what it reads: {count}, and none in the other lanes"
            ),
            (_, some) if some < self.lanes as usize => write!(
                f,
                "the lanes {lanes}, or what they share: {count}, and none in the other lanes"
            ),
            _ => write!(
                f,
                "not narrowed down: {count}, no lane was free of them, and no stuck bit in a table \
                 was found to explain them"
            ),
        }
    }
}

/// One iteration with the first `ants` only.
#[derive(Clone, Copy)]
struct Trial {
    seed: u64,
    ants: u32,
}

/// A signature, or none if the run broke down.
type Outcome = Option<u32>;

fn attempt<D: Device>(
    engine: &mut Driver<D>,
    state: &State,
    trial: Trial,
) -> Result<Outcome, Error> {
    let writes = SEED.write(trial.seed).chain(ANTS.write(trial.ants.into()));
    engine.device.transfer(&Vec::from_iter(writes))?;
    engine.set_state(state)?;
    match engine.run_to(state.iteration + 1) {
        Ok(_) => Ok(Some(engine.state_with_best_only()?.signature)),
        Err(Error::Broken(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Examines `board`, whose iteration from `state` differs. `None` if it takes no more commands.
pub(crate) fn diagnose<D: Device>(
    board: &mut Driver<D>,
    (instance, seed): &(Instance, u64),
    state: &State,
) -> Result<Option<Diagnosis>, Error> {
    let build = *board.build();
    let (lanes, parameters) = (build.stations(), *instance.parameters());
    let ants = parameters.ants.min(MOST_ANTS).max(lanes);
    let instance = Instance::new(instance.problem(), &RuleParameters { ants, ..parameters })?;
    let mut twin = Twin {
        engine: Driver::connect(Simulated::new(&build)?)?,
        instance: &instance,
        state,
        spent: 0,
    };
    twin.engine.load(&instance, *seed)?;
    if board.load(&instance, *seed).is_err() {
        return Ok(None);
    }
    // Every trial with the board's outcome; and of the wrong ants, the lane and the trial's index.
    let (mut observed, mut wrong) = (Vec::new(), Vec::new());
    'rounds: for round in 0..=ROUNDS {
        let mut offset = Some(0);
        for ants in 1..=if round == 0 { ants } else { lanes } {
            let seed = seed.wrapping_add(round);
            let trial = Trial { seed, ants };
            // A board that hangs has shown all that it can.
            let Ok(theirs) = attempt(board, state, trial) else {
                break 'rounds;
            };
            let ours = attempt(&mut twin.engine, state, trial)?;
            let now = theirs.zip(ours).map(|(a, b)| a.wrapping_sub(b));
            if std::mem::replace(&mut offset, now) != now {
                wrong.push(((ants - 1) % lanes, observed.len()));
            }
            observed.push((trial, theirs));
            if now.is_none() {
                break;
            }
        }
    }
    if observed.is_empty() {
        return Ok(None);
    }
    let names = twin.lanes(&build);
    // A run that breaks down could be explained by almost any bit.
    let telling = wrong.iter().filter(|(_, at)| observed[*at].1.is_some());
    let stuck = match telling.min_by_key(|(_, at)| observed[*at].0.ants) {
        Some(&(lane, at)) => twin.explain(&names[lane as usize], observed[at], &observed)?,
        None => None,
    };
    let is_wrong = |lane: &u32| wrong.iter().any(|(wrong, _)| wrong == lane);
    let tried = observed.iter().map(|(trial, _)| trial.ants).max();
    Ok(Some(Diagnosis {
        ants: observed.len() as u32,
        wrong_ants: wrong.len() as u32,
        lanes: lanes.min(tried.unwrap_or(0)),
        wrong_lanes: ((0..lanes).filter(is_wrong))
            .map(|lane| names[lane as usize].clone())
            .collect(),
        table: stuck.as_ref().map(|stuck| stuck.path.clone()),
        stuck: stuck.map(|stuck| stuck.to_string()),
    }))
}

/// The simulator in the board's place, to try faults on.
struct Twin<'a> {
    engine: Driver<Simulated>,
    instance: &'a Instance,
    state: &'a State,
    /// Of [`SEARCH_CYCLES`].
    spent: u64,
}

/// Some rows of a RAM, and some bits of each.
type Cells = (Range<u32>, Range<u32>);

impl Twin<'_> {
    /// The path of each lane.
    fn lanes(&mut self, build: &Build) -> Vec<String> {
        let simulator = &mut self.engine.device.simulator;
        let numbers = simulator.signals().iter().filter_map(|signal| {
            let path = signal.path.strip_suffix(".ant_dispatch.lane_i")?;
            Some((path.to_owned(), signal.probe))
        });
        let mut names = Vec::from_iter((0..build.stations()).map(|lane| lane.to_string()));
        for (path, probe) in Vec::from_iter(numbers) {
            names[simulator.peek(probe) as usize] = path;
        }
        names
    }

    /// A stuck bit in a table of `lane` that gives all that was `observed`. `first` is the
    /// shortest trial that went wrong.
    fn explain(
        &mut self,
        lane: &str,
        first: (Trial, Outcome),
        observed: &[(Trial, Outcome)],
    ) -> Result<Option<StuckBit>, Error> {
        let mut rams = TableRam::all(&self.engine.device.simulator, self.engine.build());
        rams.retain(|ram| ram.path.split('.').next() == lane.split('.').next());
        let sound = attempt(&mut self.engine, self.state, first.0)?;
        let mut places = Vec::from_iter(rams.iter().map(|ram| (ram, None)));
        // Whole columns come first, as they are few.
        let mut ranges = Vec::from_iter(rams.iter().map(|ram| (ram, 0..ram.rows)));
        while self.spent < SEARCH_CYCLES {
            if let Some((ram, row)) = places.pop() {
                let trials = || [first].into_iter().chain(observed.iter().copied());
                for (bit, value) in (0..ram.bits()).flat_map(|bit| [(bit, false), (bit, true)]) {
                    let cells = (row.map_or(0..ram.rows, |row| row..row + 1), bit..bit + 1);
                    if self.gives(ram, &cells, |_| value, trials())? == Some(true) {
                        let path = ram.path.clone();
                        return Ok(Some(StuckBit {
                            path,
                            row,
                            bit,
                            value,
                        }));
                    }
                }
            } else if let Some((ram, rows)) = ranges.pop() {
                // Rows that can be inverted with no effect on the trial cannot hold its fault.
                let cells = (rows.clone(), 0..ram.bits());
                if self.gives(ram, &cells, |bit| !bit, [(first.0, sound)])? == Some(true) {
                    continue;
                }
                match rows.start.midpoint(rows.end) {
                    _ if rows.len() == 1 => places.push((ram, Some(rows.start))),
                    middle => ranges.extend([(ram, middle..rows.end), (ram, rows.start..middle)]),
                }
            } else {
                break;
            }
        }
        Ok(None)
    }

    /// Whether the trials have these outcomes once the cells are changed; `None` if none changes.
    fn gives(
        &mut self,
        ram: &TableRam,
        cells: &Cells,
        change: impl Fn(bool) -> bool,
        trials: impl IntoIterator<Item = (Trial, Outcome)>,
    ) -> Result<Option<bool>, Error> {
        let (build, began) = (*self.engine.build(), self.engine.device.simulator.cycle());
        let simulator = &mut self.engine.device.simulator;
        let saved = ram.read(simulator, cells.0.clone())?;
        if !ram.change(simulator, cells.clone(), &change)? {
            return Ok(None);
        }
        let (mut agrees, mut is_stale) = (true, build.architecture() == Architecture::ThreeOpt);
        for (trial, expected) in trials {
            // A run that broke down leaves the engine busy. With 3-opt, a load renews the lists.
            if std::mem::take(&mut is_stale) {
                self.reload()?;
                let simulator = &mut self.engine.device.simulator;
                ram.write(simulator, cells.0.start, saved.clone())?;
                ram.change(simulator, cells.clone(), &change)?;
            }
            let outcome = attempt(&mut self.engine, self.state, trial)?;
            (agrees, is_stale) = (outcome == expected, outcome.is_none());
            if !agrees {
                break;
            }
        }
        ram.write(&mut self.engine.device.simulator, cells.0.start, saved)?;
        if is_stale {
            self.reload()?;
        }
        let cycles = self.engine.device.simulator.cycle() - began;
        self.spent += cycles * u64::from(build.lanes) + SETUP_CYCLES;
        Ok(Some(agrees))
    }

    fn reload(&mut self) -> Result<(), Error> {
        self.engine.device.reset()?;
        self.engine.load(self.instance, 0)
    }
}
