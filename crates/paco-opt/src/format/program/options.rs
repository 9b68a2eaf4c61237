//! The command line of an outside program, and how it is run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Hears of each failed point, and of other trouble that does not end the run.
pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// How to run a program.
#[derive(Clone)]
pub struct Program {
    /// A command line for the system's shell.
    pub command: String,
    /// Copies that run at once. They never change the result.
    pub workers: usize,
    /// How long one point may take, with the program's start if it is the first.
    pub timeout: Option<Duration>,
    /// A CSV file to append each evaluation to, with the run's seed to record there.
    /// A point that it already holds is not computed again, once a few have been checked.
    pub log: Option<(PathBuf, u64)>,
    /// Whether its answers vary, so that stored ones are trusted without being evaluated again.
    pub is_noisy: bool,
    /// Abandons the points in progress when it is set.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Gets the messages.
    pub listener: Option<Listener>,
}

debug_fields!(Program {
    command,
    workers,
    timeout,
    log,
    is_noisy
});

impl Program {
    /// One worker, with no time-out and no log.
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            workers: 1,
            timeout: None,
            log: None,
            is_noisy: false,
            interrupt: None,
            listener: None,
        }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        (self.interrupt.as_ref()).is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(super) fn say(&self, message: &str) {
        self.listener.iter().for_each(|listener| listener(message));
    }
}
