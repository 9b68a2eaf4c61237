//! What is kept of a run besides an algorithm's own memory: the front so far, and how its
//! self-adapting parameters moved.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::space::GRANULARITY;
use super::{Allocated, Allocation, Allocations};
use crate::search::front::Archive;
use crate::search::{Algorithm, Memory, Space, State, Turn};

/// A longer record loses every second row.
const MOST_ROWS: usize = 1000;

/// A parameter that can adapt itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knob {
    /// Its name in `--set`, where it is fixed.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The ends of its range.
    pub range: (f64, f64),
}

impl Knob {
    /// The value at a step of its range (equation 8).
    pub fn at(&self, step: f64) -> f64 {
        self.range.0 + step / f64::from(GRANULARITY) * (self.range.1 - self.range.0)
    }
}

/// The evaluations done, and the ants' mean value of each parameter.
pub type Row = (u64, Vec<f64>);

/// How a run's self-adapting parameters moved. Clones share the record.
#[derive(Clone, Debug, Default)]
pub struct Adaptation {
    /// The parameters; none for an algorithm that does not adapt.
    pub knobs: &'static [Knob],
    rows: Arc<Mutex<Vec<Row>>>,
}

impl Adaptation {
    pub(super) fn new(knobs: &'static [Knob]) -> Self {
        Self {
            knobs,
            rows: Arc::default(),
        }
    }

    /// A row for each of some iterations, which are spread evenly over the run.
    pub fn rows(&self) -> Vec<Row> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Row>> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An algorithm whose members are the non-dominated solutions of its whole run.
pub(super) struct Recorded {
    pub space: Allocations,
    pub algorithm: Box<dyn Algorithm<Allocations>>,
    pub archive: Archive<Allocations>,
    pub adaptation: Adaptation,
    /// The iterations from one row to the next.
    pub stride: u64,
}

impl Algorithm<Allocations> for Recorded {
    fn ants(&self) -> usize {
        self.algorithm.ants()
    }

    fn ask(&mut self, turn: &Turn<Allocations>, count: usize) -> Vec<Allocation> {
        self.algorithm.ask(turn, count)
    }

    fn tell(&mut self, turn: &Turn<Allocations>, ants: &[Allocated]) {
        self.algorithm.tell(turn, ants);
        self.archive.offer(ants);
        let knobs = self.adaptation.knobs.len();
        if knobs == 0 || !turn.iteration.is_multiple_of(self.stride) {
            return;
        }
        let mean = |knob: usize| {
            let steps = ants.iter().map(|ant| f64::from(ant.solution.step(knob)));
            self.adaptation.knobs[knob].at(steps.sum::<f64>() / ants.len() as f64)
        };
        let mut rows = self.adaptation.lock();
        rows.push((
            turn.evaluations + ants.len() as u64,
            (0..knobs).map(mean).collect(),
        ));
        if rows.len() > MOST_ROWS {
            *rows = rows.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn members(&self) -> Vec<&Allocated> {
        self.archive.members()
    }

    fn welcome(&mut self, turn: &Turn<Allocations>, members: &[Allocated]) {
        self.algorithm.welcome(turn, members);
        self.archive.offer(members);
    }

    fn save(&self) -> State {
        let parts = [self.algorithm.save(), self.archive.save()];
        State::of(&(parts, &*self.adaptation.lock(), self.stride))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let parts: [State; 2];
        (parts, *self.adaptation.lock(), self.stride) = state.get()?;
        self.algorithm.restore(&parts[0])?;
        self.archive.restore(&parts[1])?;
        let knobs = self.adaptation.knobs.len();
        let is_whole = self
            .adaptation
            .lock()
            .iter()
            .all(|row| row.1.len() == knobs);
        // The driver sees only the archive's members.
        let mut own = self.algorithm.members().into_iter();
        (is_whole && own.all(|at| self.space.holds(&at.solution, &at.score))).then_some(())
    }
}

impl Allocation {
    /// The step that it has for a parameter; the middle, if it has none.
    pub(super) fn step(&self, knob: usize) -> u8 {
        self.steps.get(knob).copied().unwrap_or(GRANULARITY / 2)
    }
}
