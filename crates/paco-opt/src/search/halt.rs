//! What may cut an iteration short: the time limit, and an interrupt.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// An iteration shorter than this is always finished, so that it can be saved.
const GRACE: Duration = Duration::from_millis(200);

/// One run's deadline and interrupt flag.
pub(super) struct Halt {
    grace_began: Instant,
    deadline: Option<Instant>,
    interrupt: Option<Arc<AtomicBool>>,
    was_obeyed: AtomicBool,
}

impl Halt {
    pub fn new(seconds_left: Option<f64>, interrupt: Option<Arc<AtomicBool>>) -> Self {
        let now = Instant::now();
        let after = |left: f64| now.checked_add(Duration::try_from_secs_f64(left.max(0.0)).ok()?);
        Self {
            grace_began: now,
            deadline: seconds_left.and_then(after),
            interrupt,
            was_obeyed: AtomicBool::new(false),
        }
    }

    /// Lets work go on for a moment from now, whatever is due.
    pub fn grant_grace(&mut self) {
        self.grace_began = Instant::now();
    }

    pub fn is_interrupted(&self) -> bool {
        (self.interrupt.as_ref()).is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Whether the iteration must end. Whoever is told so is taken to cut it short.
    pub fn is_due(&self) -> bool {
        let is_interrupted = self.is_interrupted();
        if !is_interrupted && self.deadline.is_none() {
            return false;
        }
        let now = Instant::now();
        let is_late = self.deadline.is_some_and(|deadline| now >= deadline);
        let is_due = (is_late || is_interrupted) && now - self.grace_began >= GRACE;
        if is_due {
            self.was_obeyed.store(true, Ordering::Relaxed);
        }
        is_due
    }

    /// Whether an iteration was cut short.
    pub fn was_obeyed(&self) -> bool {
        self.was_obeyed.load(Ordering::Relaxed)
    }
}
