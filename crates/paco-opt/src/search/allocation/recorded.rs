//! What is kept of a run besides an algorithm's own memory: the front so far, and how its
//! self-adapting parameters moved.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::space::GRANULARITY;
use super::{Allocated, Allocation, Allocations};
use crate::search::front::Archive;
use crate::search::{Algorithm, Context, Memory, Space, State};

/// A longer record loses every second row.
const MOST_ROWS: usize = 1000;

/// A parameter that can adapt itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AdaptiveParameter {
    /// Its name as a parameter, where it is fixed.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The ends of its range.
    pub range: (f64, f64),
}

impl AdaptiveParameter {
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
    pub adapted: &'static [AdaptiveParameter],
    rows: Arc<Mutex<Vec<Row>>>,
}

impl Adaptation {
    pub(super) fn new(adapted: &'static [AdaptiveParameter]) -> Self {
        Self {
            adapted,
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

    fn ask(&mut self, context: &Context<Allocations>, count: usize) -> Vec<Allocation> {
        self.algorithm.ask(context, count)
    }

    fn tell(&mut self, context: &Context<Allocations>, ants: &[Allocated]) {
        self.algorithm.tell(context, ants);
        self.archive.offer(ants);
        let adapted = self.adaptation.adapted.len();
        if adapted == 0 || !context.iteration.is_multiple_of(self.stride) {
            return;
        }
        let mean = |parameter: usize| {
            let steps = ants
                .iter()
                .map(|ant| f64::from(ant.solution.step(parameter)));
            self.adaptation.adapted[parameter].at(steps.sum::<f64>() / ants.len() as f64)
        };
        let mut rows = self.adaptation.lock();
        rows.push((
            context.evaluations + ants.len() as u64,
            (0..adapted).map(mean).collect(),
        ));
        if rows.len() > MOST_ROWS {
            *rows = rows.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn members(&self) -> Vec<&Allocated> {
        self.archive.members()
    }

    fn inject(&mut self, context: &Context<Allocations>, members: &[Allocated]) {
        self.algorithm.inject(context, members);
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
        let adapted = self.adaptation.adapted.len();
        let is_whole = self
            .adaptation
            .lock()
            .iter()
            .all(|row| row.1.len() == adapted);
        // The driver sees only the archive's members.
        let mut own = self.algorithm.members().into_iter();
        (is_whole && own.all(|at| self.space.holds(&at.solution, &at.score))).then_some(())
    }
}

impl Allocation {
    /// The step that it has for a parameter; the middle, if it has none.
    pub(super) fn step(&self, parameter: usize) -> u8 {
        self.steps
            .get(parameter)
            .copied()
            .unwrap_or(GRANULARITY / 2)
    }
}
