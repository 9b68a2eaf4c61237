//! A job between its set-up and its run, which are the same for every back end and every check.

use std::time::Instant;

use super::{EngineSolved, Job, Observer, refuse};
use crate::host::{Colony, Error, Plan, Run};
use crate::rule::{Build, Kind, Reference};
use paco_opt::run::Budget;

/// A job whose tables are made and whose engine is chosen.
pub(crate) struct Prepared {
    /// The run, which has not begun.
    pub run: Run,
    /// The engine that it needs.
    pub build: Build,
    /// As given, or the usual one.
    pub budget: Budget,
    from_iteration: u64,
    began: Instant,
}

impl Job {
    /// Makes the tables and chooses the engine. An empty budget becomes one of about
    /// `usual_cycles` cycles of one lane.
    pub(crate) fn prepare(&self, usual_cycles: u64) -> Result<Prepared, Error> {
        let began = Instant::now();
        let mut parameters = self
            .engine
            .settings(Some(Kind::of(&self.problem)))?
            .parameters;
        if self.budget.is_empty() {
            parameters.ants = self.usual_ants(parameters.ants, usual_cycles);
        }
        let run = Run::new(Plan {
            schedule: self.schedule.clone(),
            start: self.start.clone(),
            local_search: self.local_search,
            checkpoint: self.checkpoint.clone(),
            history: self.history,
            ..Plan::new(self.problem.clone(), parameters, self.seed)
        })?;
        let has_passed = (1..run.state().iteration.into()).contains(&self.from_iteration);
        refuse((has_passed && self.waveform.is_some()).then_some(
            "the checkpoint is past the iteration that the waveform should start from",
        ))?;
        let build = self.engine.build(Some(run.needs()?))?;
        let budget = match self.budget.is_empty() {
            true => self.usual_budget(run.instance(), build.lanes, usual_cycles),
            false => self.budget,
        };
        Ok(Prepared {
            run,
            build,
            budget,
            from_iteration: self.from_iteration,
            began,
        })
    }
}

impl Prepared {
    /// Runs on `colony`, which must hold an engine that admits the instance, or be the reference.
    pub fn drive(
        &mut self,
        colony: &mut dyn Colony,
        observer: Observer,
    ) -> Result<EngineSolved, Error> {
        let parameters = *self.run.instance().parameters();
        self.load(colony, observer)?;
        let (setup_seconds, loaded) = (self.began.elapsed().as_secs_f64(), Instant::now());
        let cycles = self.run.work().cycles;
        let outcome = self.run.drive(colony, &self.budget, observer)?;
        Ok(EngineSolved {
            own_work: (loaded.elapsed().as_secs_f64(), outcome.work.cycles - cycles),
            outcome,
            build: self.build,
            parameters,
            setup_seconds,
            recorded: None,
            fired: None,
            logged: None,
        })
    }

    /// Puts the instance into `colony`, with the state that the run starts from.
    pub fn load(&mut self, colony: &mut dyn Colony, observer: Observer) -> Result<(), Error> {
        if self.from_iteration > self.run.state().iteration.into() {
            self.fast_forward(observer)?;
        }
        self.run.load(colony)
    }

    fn fast_forward(&mut self, observer: Observer) -> Result<(), Error> {
        let ants = self.run.instance().parameters().ants.into();
        let ends = [
            self.budget.iterations,
            self.budget.evaluations.map(|count| count.div_ceil(ants)),
        ];
        let is_late = ends
            .into_iter()
            .flatten()
            .any(|end| end <= self.from_iteration);
        refuse(is_late.then_some(
            "the budget ends before the iteration to start from; it counts from iteration 0",
        ))?;
        let budget = Budget {
            iterations: Some(self.from_iteration),
            ..self.budget
        };
        let mut reference = Reference::new(self.run.instance(), 0);
        self.run.load(&mut reference)?;
        let outcome = self.run.drive(&mut reference, &budget, observer)?;
        let (stop, reached) = (outcome.stop, outcome.spent.iterations);
        let cause = format!(
            "the run was stopped by {stop} after {reached} iterations, before the one to start from"
        );
        refuse((reached < self.from_iteration).then_some(&cause))
    }
}
