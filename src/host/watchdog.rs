//! Tells an engine that will never finish from one that is only slow, by its own counters.

use super::{Error, Status};
use crate::rule::{Architecture, Build};

/// What the lanes have done since the run began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Activity {
    /// Cities or facilities that were placed.
    pub decisions: u64,
    /// Cycles in which a lane held an ant.
    pub working: u64,
}

/// The activity when a long iteration was first inspected, and when it last changed.
#[derive(Debug, Clone, Copy)]
struct Inspection {
    first: Activity,
    last: Activity,
    decided_at: u64,
    worked_at: u64,
}

/// Watches one run of an engine.
#[derive(Debug)]
pub(super) struct Watchdog {
    /// No iteration is finished after this one.
    limit: u32,
    /// More cycles than a whole iteration takes.
    longest_iteration: u64,
    /// More cycles than pass between two decisions.
    longest_decision: u64,
    /// More cycles than all lanes wait for the shell.
    longest_wait: u64,
    /// The decisions of the two iterations that can be under way.
    most_decisions: u64,
    /// The iteration under way, and the cycle in which it was first seen.
    iteration: Option<(u32, u64)>,
    cycles: Option<u64>,
    inspection: Option<Inspection>,
    was_suspect: bool,
}

impl Watchdog {
    /// For a run of `ants` on an instance of `size`, up to the iteration `limit`.
    pub fn new(build: &Build, ants: u32, size: u32, limit: u32) -> Self {
        let architecture = build.architecture();
        let (size, solution) = (u64::from(size), architecture.most_cycles(size.into()));
        // The shell copies a dozen solutions at most, and a fallback tries a few cities in each
        // turn of a lane's ring.
        let longest_wait =
            128 * (size + 32) + 16 * u64::from(build.size) + architecture.setup_cycles(size);
        Self {
            limit,
            longest_iteration: (u64::from(ants.div_ceil(build.lanes)) + 64) * solution,
            longest_decision: match architecture {
                Architecture::Tsp => longest_wait,
                _ => longest_wait + solution,
            },
            longest_wait,
            most_decisions: match architecture.counts_decisions() {
                true => 2 * u64::from(ants) * (size + 1),
                false => u64::MAX,
            },
            iteration: None,
            cycles: None,
            inspection: None,
            was_suspect: false,
        }
    }

    /// Whether the iteration has lasted so long that [`check`](Self::check) needs the activity.
    pub fn needs_activity(&self, now: Status) -> bool {
        self.iteration.is_some_and(|(iteration, since)| {
            iteration == now.iteration && now.cycles.saturating_sub(since) > self.longest_wait / 8
        })
    }

    /// Takes in a look at an engine that is busy, and fails if that is not a sound one.
    pub fn check(&mut self, now: Status, activity: Option<Activity>) -> Result<(), Error> {
        let symptom = self.symptom(now, activity);
        // A counter may carry between the reads of its two words, so one look proves nothing.
        let was_suspect = std::mem::replace(&mut self.was_suspect, symptom.is_some());
        match symptom.filter(|_| was_suspect) {
            None => Ok(()),
            Some(symptom) => Err(verdict(now, &symptom)),
        }
    }

    fn symptom(&mut self, now: Status, activity: Option<Activity>) -> Option<String> {
        let since = match self.iteration {
            Some((iteration, since)) if iteration == now.iteration => since,
            earlier => {
                if earlier.is_none() {
                    self.limit = self.limit.max(now.iteration);
                }
                (self.iteration, self.inspection) = (Some((now.iteration, now.cycles)), None);
                now.cycles
            }
        };
        if self.cycles.replace(now.cycles) == Some(now.cycles) {
            return Some("it is busy, and its count of cycles stands still".into());
        }
        if now.iteration > self.limit {
            return Some(format!("it has run past its limit of {}", self.limit));
        }
        let age = |cycle| now.cycles.saturating_sub(cycle);
        if age(since) > self.longest_iteration {
            return Some(format!("that has been under way since cycle {since}"));
        }
        let activity = activity?;
        let seen = self.inspection.get_or_insert(Inspection {
            first: activity,
            last: activity,
            decided_at: now.cycles,
            worked_at: now.cycles,
        });
        if activity.decisions != seen.last.decisions {
            seen.decided_at = now.cycles;
        }
        if activity.working != seen.last.working {
            seen.worked_at = now.cycles;
        }
        seen.last = activity;
        let decisions = activity.decisions.saturating_sub(seen.first.decisions);
        if decisions > self.most_decisions {
            Some(format!(
                "its ants never finish, and have made {decisions} decisions since cycle {since}"
            ))
        } else if age(seen.worked_at) > self.longest_wait {
            Some(format!("no lane has worked since cycle {}", seen.worked_at))
        } else if age(seen.decided_at) > self.longest_decision {
            Some(format!("no ant has moved since cycle {}", seen.decided_at))
        } else {
            None
        }
    }
}

/// The error for an engine that shows `symptom`.
pub(super) fn verdict(now: Status, symptom: &str) -> Error {
    Error::Broken(format!(
        "the watchdog stopped the engine at cycle {}, in iteration {}: {symptom}",
        now.cycles, now.iteration
    ))
}
