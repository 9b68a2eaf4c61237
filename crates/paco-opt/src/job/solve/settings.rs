//! How to search, and the one way to run a search under those settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::report::Statistics;

use crate::run::{Budget, Identity, Observer, Stop};
use crate::search::{Error, Objective, Parameters, Search};

/// A run with no budget never goes on for longer than this.
const LONGEST_USUAL_SECONDS: f64 = 10.0;

/// How to search, whatever the problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// An algorithm's name; without one, the best that we have for the problem.
    pub algorithm: Option<String>,
    /// Parameters and their values.
    pub set: Vec<(String, String)>,
    /// The seed.
    pub seed: u64,
    /// If it is empty, the run gets one that ends within seconds.
    pub budget: Budget,
    /// 0 is one for each core. The result does not depend on it.
    pub threads: usize,
    /// Whether to report every distinct optimum.
    pub optima: bool,
    /// A file to save the state in, and to resume from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Ends the run when it is set, even within a long iteration. It is not serialised.
    #[serde(skip)]
    pub interrupt: Option<Arc<AtomicBool>>,
}

/// A search that is ready to run, and what describes it.
pub(super) struct Prepared<'a, P: Objective> {
    /// With its changes and warm start, if it has any.
    pub search: Search<P>,
    /// The algorithm's name.
    pub algorithm: &'a str,
    /// What the algorithm has read.
    pub parameters: &'a Parameters,
    /// Adds the problem, and whatever else a checkpoint must match besides the algorithm, its
    /// parameters and the seed.
    pub identify: &'a dyn Fn(Identity) -> Identity,
    /// Used if the settings have no budget.
    pub usual_budget: Budget,
    /// When the preparation began.
    pub began: Instant,
}

impl Settings {
    /// The default algorithm, parameters and budget, on one thread.
    pub fn new(seed: u64) -> Self {
        Self {
            algorithm: None,
            set: Vec::new(),
            seed,
            budget: Budget::default(),
            threads: 1,
            optima: false,
            checkpoint: None,
            interrupt: None,
        }
    }

    /// The overrides in `set`, for an algorithm to read.
    pub fn parameters(&self) -> Parameters {
        Parameters::new(self.set.iter().cloned())
    }

    /// The budget, or if there is none, `usual` with a limit in time.
    pub(super) fn budget_or(&self, usual: Budget) -> Budget {
        match self.budget.is_empty() {
            true => Budget {
                seconds: Some(LONGEST_USUAL_SECONDS),
                ..usual
            },
            false => self.budget,
        }
    }

    /// Says when work outside the search must stop, if it begins now with these seconds `spent`.
    pub(super) fn stop_after(&self, spent: f64) -> impl Fn() -> bool + Sync {
        let (began, limit) = (Instant::now(), self.budget.seconds.unwrap_or(f64::INFINITY));
        let flag = self.interrupt.clone().unwrap_or_default();
        move || flag.load(Ordering::Relaxed) || spent + began.elapsed().as_secs_f64() >= limit
    }

    /// Fails if a setting needs one objective.
    pub(super) fn check_for_front(&self) -> Result<(), Error> {
        let what = match (self.optima, self.budget.target) {
            (true, _) => "distinct optima need",
            (_, Some(_)) => "a target needs",
            _ => return Ok(()),
        };
        Err(Error::Setting(format!(
            "{what} one objective; with several, a run gives their front"
        )))
    }

    /// Runs a search with these threads, checkpoint and budget, and gives it back finished.
    pub(super) fn drive<P: Objective>(
        &self,
        prepared: Prepared<P>,
        observer: Observer,
    ) -> Result<(Search<P>, Statistics), Error> {
        self.drive_watched(prepared, observer, &mut |_| {})
    }

    /// The same, where `watcher` sees the search itself after each iteration.
    pub(super) fn drive_watched<P: Objective>(
        &self,
        prepared: Prepared<P>,
        observer: Observer,
        watcher: &mut dyn FnMut(&Search<P>),
    ) -> Result<(Search<P>, Statistics), Error> {
        let mut search = prepared.search.with_threads(self.threads);
        if let Some(flag) = &self.interrupt {
            search = search.with_interrupt(flag.clone());
        }
        if let Some(path) = &self.checkpoint {
            let own = (prepared.identify)(Identity::new(self.seed));
            let named = own.with("algorithm", prepared.algorithm);
            let identity = prepared
                .parameters
                .list()
                .iter()
                // It belongs to the start, which a resumed run may leave out.
                .filter(|parameter| parameter.name != "step")
                .fold(named, |identity, parameter| {
                    identity.with(&format!("parameter {}", parameter.name), parameter.text())
                });
            search = search.with_checkpoint(path, identity)?;
            if search.spent().iterations > 0 {
                let held: Vec<_> = search.best().into_iter().chain(search.members()).collect();
                (search.space()).confirm_restored(&held, &self.stop_after(0.0))?;
            }
        }
        let budget = self.budget_or(prepared.usual_budget);
        let setup_seconds = prepared.began.elapsed().as_secs_f64();
        let ended = search.run_observed(&budget, |search| {
            watcher(search);
            observer(&search.progress(&budget))
        });
        let (stop, failure) = match ended {
            Err(error) if is_unwritten(&error) && search.best().is_some() => {
                let stop = search.reached().unwrap_or(Stop::Interrupted);
                (stop, Some(error.to_string()))
            }
            ended => (ended?, None),
        };
        let account = Statistics {
            algorithm: prepared.algorithm.into(),
            parameters: prepared.parameters.values(),
            seed: self.seed,
            iterations: search.spent().iterations,
            evaluations: search.spent().evaluations,
            stop,
            setup_seconds,
            seconds: search.spent().seconds,
            seconds_to_best: search.history().last().map(|found| found.seconds),
            failure,
            version: env!("CARGO_PKG_VERSION"),
            history: search.history().into(),
        };
        Ok((search, account))
    }
}

/// Whether the fault is that of a file that the run keeps, and not of the search.
fn is_unwritten(error: &Error) -> bool {
    match error {
        Error::Objective(cause) => cause.is::<crate::format::Error>(),
        error => matches!(error, Error::Checkpoint(_)),
    }
}
