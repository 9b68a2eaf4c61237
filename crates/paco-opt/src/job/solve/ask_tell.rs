//! Ask and tell, for a caller that computes a function's points itself.

use super::function::{Aim, FunctionTask};
use super::settings::Settings;
use crate::search::function::{Points, Sample};
use crate::search::{Error, Search, State};

/// A search whose loop the caller owns. With the same settings, it visits the points of a run.
///
/// ```
/// # use paco_opt as paco;
/// use paco::job::solve::{FunctionTask, Settings};
/// use paco::problem::function::{Function, Goal, Variable};
///
/// let function = Function::new(Variable::many(2, -5.0, 5.0), vec![Goal::minimize("f")])?;
/// let mut session = FunctionTask::new(function).session(&Settings::new(1))?;
/// for _ in 0..100 {
///     let values: Vec<_> = session.ask().iter().map(|x| [x[0].hypot(x[1])]).collect();
///     session.tell(&values)?;
/// }
/// assert!(session.search().best().unwrap().score.costs[0] < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AskTell {
    task: FunctionTask,
    settings: Settings,
    aim: Aim,
    search: Search<Points>,
    /// Points to start from that the caller has still to compute.
    start: Vec<Vec<f64>>,
}

debug_fields!(AskTell {});

impl FunctionTask {
    /// Starts ask and tell. The budget does not end it, and nothing is saved to a checkpoint.
    pub fn session(&self, settings: &Settings) -> Result<AskTell, Error> {
        let mut session = self.cold_session(settings)?;
        match self.function.evaluator() {
            Some(_) => self.warm(&mut session.search, None)?,
            None => session.start.clone_from(&self.start),
        }
        Ok(session)
    }

    fn cold_session(&self, settings: &Settings) -> Result<AskTell, Error> {
        let (aim, _, search) = self.search(settings, &mut settings.parameters())?;
        Ok(AskTell {
            task: self.clone(),
            settings: settings.clone(),
            aim,
            start: Vec::new(),
            search: search.with_threads(settings.threads),
        })
    }
}

impl AskTell {
    /// The points to compute next. Until they are told, it gives the same ones again.
    pub fn ask(&mut self) -> &[Vec<f64>] {
        match self.start.is_empty() {
            true => self.search.ask(),
            false => &self.start,
        }
    }

    /// Takes each point's objectives in the user's sign, then its constraints and equalities;
    /// NaN if it failed.
    pub fn tell(&mut self, values: &[impl AsRef<[f64]>]) -> Result<(), Error> {
        let function = self.search.space().function();
        let outcomes = values.iter().map(|row| function.outcome(row.as_ref()));
        let outcomes: Result<Vec<_>, _> = outcomes.collect();
        let outcomes = outcomes.map_err(|cause| Error::Objective(cause.into()))?;
        match (self.start.len(), outcomes.len()) {
            (0, _) => self.search.tell(outcomes),
            (asked, told) if asked != told => Err(Error::Tell { asked, told }),
            _ => {
                let pairs = self.start.drain(..).zip(outcomes);
                let members =
                    Vec::from_iter(pairs.map(|(solution, score)| Sample { solution, score }));
                self.search.count(&members);
                self.search.inject(&members);
                Ok(())
            }
        }
    }

    /// The best point so far, the work done, and the state to save.
    pub fn search(&self) -> &Search<Points> {
        &self.search
    }

    /// The optima so far, if they were asked for; with several objectives, the front.
    pub fn solutions(&self) -> Option<Vec<Sample>> {
        self.aim.solutions(&self.search)
    }

    /// Goes on from what [`Search::save`] gave for the same function and settings. After an
    /// error, the session is as it was.
    pub fn restore(&mut self, state: &State) -> Result<(), Error> {
        let foreign = || Error::Setting("the state is that of another search".into());
        let mut fresh = self.task.cold_session(&self.settings)?;
        fresh.search.restore(state).ok_or_else(foreign)?;
        if fresh.search.best().is_none() && self.task.function.evaluator().is_none() {
            fresh.start.clone_from(&self.task.start);
        }
        *self = fresh;
        Ok(())
    }
}
