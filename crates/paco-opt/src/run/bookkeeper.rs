//! The clock, the limits and the checkpoint of a run, for the CPU path's loop and the engine's.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Budget, Checkpoint, CheckpointError, Identity, Stop};

/// Tells a run's loop how long it has run, which limits hold, and when to save its state.
#[derive(Debug)]
pub struct Bookkeeper {
    checkpoint: Option<Checkpoint>,
    budget: Budget,
    began: Instant,
    /// The seconds that were spent before [`Self::begin`].
    earlier: f64,
}

impl Default for Bookkeeper {
    fn default() -> Self {
        Self {
            checkpoint: None,
            budget: Budget::default(),
            began: Instant::now(),
            earlier: 0.0,
        }
    }
}

impl Bookkeeper {
    /// Keeps the run's state in this file, and gives the state that it already holds.
    pub fn open<T: DeserializeOwned>(
        &mut self,
        path: &Path,
        identity: Identity,
    ) -> Result<Option<T>, CheckpointError> {
        let (checkpoint, state) = Checkpoint::open(path, identity)?;
        self.checkpoint = Some(checkpoint);
        Ok(state)
    }

    /// Fails, if there is a checkpoint, unless the run found its state usable.
    pub fn check_restored(&self, is_usable: bool) -> Result<(), CheckpointError> {
        let unusable = self.checkpoint.as_ref().filter(|_| !is_usable);
        unusable.map_or(Ok(()), |checkpoint| Err(checkpoint.damaged()))
    }

    /// Whether the checkpoint's solutions must be scored anew. It says so only once.
    pub(crate) fn take_former_scores(&mut self) -> bool {
        (self.checkpoint.as_mut()).is_some_and(|at| std::mem::take(&mut at.has_former_scores))
    }

    /// Starts the clock at the seconds `earlier`, and keeps other runs from the checkpoint.
    pub fn begin(&mut self, budget: &Budget, earlier: f64) -> Result<(), CheckpointError> {
        (self.budget, self.began, self.earlier) = (*budget, Instant::now(), earlier);
        self.checkpoint.iter_mut().try_for_each(Checkpoint::reserve)
    }

    /// Lets other runs open the checkpoint.
    pub fn end(&mut self) {
        self.checkpoint.iter_mut().for_each(Checkpoint::release);
    }

    /// The seconds of search, with those of any run that this one resumed.
    pub fn seconds(&self) -> f64 {
        self.earlier + self.began.elapsed().as_secs_f64()
    }

    /// The limits that hold now. A target and stagnation are about the last problem of a
    /// schedule, so they wait while there is a `next_change`.
    pub fn limits(&self, next_change: Option<u64>) -> Budget {
        let mut budget = self.budget;
        if next_change.is_some() {
            (budget.target, budget.stagnation) = (None, None);
        }
        budget
    }

    /// Why a run that has spent these seconds was cut short within an iteration.
    pub fn cut_short(&self, seconds: f64) -> Stop {
        match self.budget.seconds {
            Some(limit) if seconds >= limit => Stop::Seconds,
            _ => Stop::Interrupted,
        }
    }

    /// Whether the run has a checkpoint.
    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Whether it is time to save the state.
    pub fn is_save_due(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    /// Saves the state, if the run has a checkpoint.
    pub fn save(&mut self, state: &impl Serialize) -> Result<(), CheckpointError> {
        (self.checkpoint.iter_mut()).try_for_each(|checkpoint| checkpoint.save(state))
    }
}
