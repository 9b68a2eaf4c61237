//! Makes the runs that a store lacks, on every core.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use rayon::ThreadPoolBuilder;

use super::store::{Record, RunId, Store};
use super::{Error, StudyPlan, fingerprint};
use paco_opt::run::Stop;
use paco_opt::search::Threads;

/// Other processes' journals are read this often, or less if that takes over a hundredth of the time.
const REFRESH_INTERVAL: Duration = Duration::from_millis(200);
const POISONED: &str = "a run's panic is caught outside the lock";

/// One of several parts of a study: every `count`th run, in the plan's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Reads `I/N`, with I from 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = (text.split_once('/')).map(|(index, count)| (index.parse(), count.parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("write I/N, with I from 1 to N"),
        }
    }
}

/// Which runs this process makes, and how.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// Without one, all of them.
    pub shard: Option<Shard>,
    /// Runs at once; 0 is one for each core.
    pub threads: usize,
    /// Abandons the runs in progress when it is set.
    pub interrupt: Arc<AtomicBool>,
}

/// What has become of a process's runs so far.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Tally {
    /// All of them.
    pub runs: usize,
    /// Those that the folder held at the start.
    pub reused: usize,
    /// Those made since, here or by another process.
    pub made: usize,
    /// Each run that failed, with the cause.
    pub failures: Vec<String>,
}

impl Tally {
    /// The runs that have not ended.
    pub fn left(&self) -> usize {
        self.runs - self.reused - self.made - self.failures.len()
    }
}

/// A case's place in the plan, and the run.
type Wanted = (usize, RunId);

pub(super) struct Runner<'a> {
    plan: &'a StudyPlan,
    options: &'a RunOptions,
    state: Mutex<State>,
}

struct State {
    store: Store,
    queue: Vec<Wanted>,
    tally: Tally,
    next_refresh: Instant,
}

/// Fails if the stored runs of a problem are those of another program than today's.
fn confirm_programs(
    plan: &StudyPlan,
    options: &RunOptions,
    store: &Store,
    runs: &[Wanted],
) -> Result<(), Error> {
    let mut confirmed = HashSet::new();
    for &(case, id) in runs {
        if let Some(Record {
            result: Ok(stored), ..
        }) = store.records.get(&id)
            && !stored.witnesses.is_empty()
            && confirmed.insert(plan.manifest.cases[case].problem)
            && let Err(cause) = plan.workloads[case].confirm(stored, &options.interrupt)
            && !options.interrupt.load(Ordering::Relaxed)
        {
            return Err(Error::Program {
                run: plan.name(case, id.1),
                cause: cause.to_string(),
            });
        }
    }
    Ok(())
}

impl<'a> Runner<'a> {
    /// Finds the missing runs, and any mistake in the plan that would make them fail.
    pub fn new(plan: &'a StudyPlan, options: &'a RunOptions, store: Store) -> Result<Self, Error> {
        let Shard { index, count } = options.shard.unwrap_or(Shard { index: 1, count: 1 });
        let cases = plan.manifest.cases.iter().enumerate();
        let all = cases.flat_map(|(at, case)| case.seeds.iter().map(move |&s| (at, (case.key, s))));
        let mut queue: Vec<Wanted> = all.skip(index - 1).step_by(count).collect();
        confirm_programs(plan, options, &store, &queue)?;
        let (runs, mut seen) = (queue.len(), HashSet::new());
        queue.retain(|&(_, id)| !store.has(id) && seen.insert(id));
        let mut cases: Vec<_> = queue.iter().map(|wanted| wanted.0).collect();
        cases.dedup();
        plan.check_cases(&cases)?;
        // In a random order the time left is easy to foresee, a changing load treats all
        // algorithms alike, and two processes on one folder seldom make the same run.
        queue.shuffle(&mut rand::rng());
        let tally = Tally {
            runs,
            reused: runs - queue.len(),
            ..Tally::default()
        };
        let state = Mutex::new(State {
            store,
            queue,
            tally,
            next_refresh: Instant::now(),
        });
        Ok(Self {
            plan,
            options,
            state,
        })
    }

    pub fn run(self, observer: &(dyn Fn(&Tally) + Sync)) -> Result<Tally, Error> {
        let state = self.state.lock().expect(POISONED);
        observer(&state.tally);
        let threads = Threads::new(self.options.threads).count();
        let threads = threads.min(state.queue.len());
        drop(state);
        let work = || {
            let stop = |_: &Error| self.state.lock().expect(POISONED).queue.clear();
            self.work(observer).inspect_err(stop)
        };
        // Each thread takes the next run from the one queue, which other processes also shorten.
        match ThreadPoolBuilder::new().num_threads(threads.max(1)).build() {
            Ok(pool) => pool.broadcast(|_| work()).into_iter().collect(),
            // The system refused a thread.
            Err(_) => work(),
        }?;
        let mut state = self.state.into_inner().expect(POISONED);
        state.tally.failures.sort();
        state.store.flush().map(|()| state.tally)
    }

    fn work(&self, observer: &(dyn Fn(&Tally) + Sync)) -> Result<(), Error> {
        let interrupt = &self.options.interrupt;
        while let Some((case, id)) = self.next()? {
            let result = self.plan.workloads[case].perform(id.1, interrupt);
            // Ctrl-C also reaches outside programs, whose failure then says nothing of the run.
            let is_whole =
                (result.as_ref()).is_ok_and(|found| found.stop != Some(Stop::Interrupted));
            if !is_whole && interrupt.load(Ordering::Relaxed) {
                break;
            }
            let failure = result.as_ref().err();
            let failure = failure.map(|cause| format!("{}: {cause}", self.plan.name(case, id.1)));
            let mut state = self.state.lock().expect(POISONED);
            state.store.add(Record {
                id,
                version: env!("CARGO_PKG_VERSION").into(),
                build: fingerprint::BUILD,
                result,
            })?;
            state.tally.made += usize::from(failure.is_none());
            state.tally.failures.extend(failure);
            observer(&state.tally);
        }
        Ok(())
    }

    fn next(&self) -> Result<Option<Wanted>, Error> {
        if self.options.interrupt.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let (mut state, now) = (self.state.lock().expect(POISONED), Instant::now());
        if self.options.shard.is_none() && now >= state.next_refresh {
            state.store.refresh()?;
            state.next_refresh = now + REFRESH_INTERVAL.max(now.elapsed() * 100);
        }
        while let Some(wanted) = state.queue.pop() {
            if !state.store.has(wanted.1) {
                return Ok(Some(wanted));
            }
            state.tally.made += 1;
        }
        Ok(None)
    }
}
