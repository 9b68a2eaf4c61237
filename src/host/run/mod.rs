//! A whole run on any colony: its budget, a warm start, local search on the host, changes to the
//! problem, the history and checkpoints. The host steps in only between two iterations.

mod journal;
mod plan;
mod salvage;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use journal::Journal;
pub use plan::{Plan, RunResult};

use super::{Colony, Error, Limits, Status, Urgency, Work};
use crate::rule::{Instance, Needs, State};
use paco_opt::local::{Improver, Method};
use paco_opt::problem::{Changing, Permutation, ScheduleError};
use paco_opt::run::{Bookkeeper, Budget, Cost, Observer, Stop};

/// Under a budget of cycles, a checkpoint is due after about this many decisions and not after
/// some time: each stop costs cycles, so the clock must not decide when to stop.
const DECISIONS_BETWEEN_CHECKPOINTS: u64 = 1 << 25;

/// How long the iteration in hand may go on after the time has run out, or after an interrupt.
const GRACE: Duration = Duration::from_millis(400);

/// A run that may be moved from one colony to another.
pub struct Run {
    plan: Plan,
    problem: Changing,
    instance: Instance,
    improver: Improver,
    state: State,
    journal: Journal,
    books: Bookkeeper,
    /// Whether the colony may vanish, as a board whose cable is pulled does.
    is_fragile: bool,
    /// Whether anyone may ask for the state after the run.
    keeps_state: bool,
    /// The last look at the colony since its state was read.
    unread: Option<Status>,
}

debug_by_name!(Run);

impl Run {
    /// Computes the tables, and takes the state from the plan's checkpoint if that exists.
    pub fn new(plan: Plan) -> Result<Self, Error> {
        let mut books = Bookkeeper::default();
        let stored = match &plan.checkpoint {
            Some(path) => books.open(path, plan.identity())?,
            None => None,
        };
        let is_resumed = stored.is_some();
        let fresh = || {
            (
                State::empty(plan.parameters.wiring.members),
                Journal::default(),
            )
        };
        let (mut state, mut journal): (State, Journal) = stored.unwrap_or_else(fresh);
        let problem = plan.schedule.state_at(&plan.problem, journal.changed)?;
        let instance = Instance::new(problem.problem(), &plan.parameters)?;
        books.check_restored(instance.check_state(&state).is_ok())?;
        if let Some(start) = plan.start.as_ref().filter(|_| !is_resumed) {
            // One of another size gets its message from `member`.
            let fitted = problem.problem().start(start);
            let member = instance.member(fitted.as_deref().unwrap_or(start))?;
            state.members[0] = Some(member.clone());
            state.best = Some(member);
            journal.note(&instance, &state, 0);
        }
        let improver = Improver::new(problem.problem(), plan.local_search)?;
        Ok(Self {
            plan,
            problem,
            instance,
            improver,
            state,
            journal,
            books,
            is_fragile: false,
            keeps_state: true,
            unread: None,
        })
    }

    /// The problem as it stands, with its tables.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The state after the last finished iteration.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The engines' counters so far.
    pub fn work(&self) -> Work {
        self.journal.work
    }

    /// What an engine needs for every problem that the schedule leads to.
    pub fn needs(&self) -> Result<Needs, Error> {
        let mut needs = self.instance.needs();
        if self.plan.schedule.next_due(0).is_some() {
            for problem in self.plan.schedule.problems(&self.plan.problem) {
                needs = needs.and(Instance::new(&problem?, &self.plan.parameters)?.needs());
            }
        }
        Ok(needs)
    }

    /// Says that only the result matters, so the population need not be read at the end.
    pub(crate) fn discard_last_state(&mut self) {
        self.keeps_state = self.books.has_checkpoint();
    }

    /// Puts the instance and the state into `colony`, which must come before [`drive`](Self::drive).
    pub fn load(&self, colony: &mut dyn Colony) -> Result<(), Error> {
        colony.load(&self.instance, self.plan.seed)?;
        colony.set_state(&self.state)
    }

    /// Runs until a limit is reached or the observer breaks. Only the time limit and the observer
    /// end a run that has no solution yet.
    pub fn drive(
        &mut self,
        colony: &mut dyn Colony,
        budget: &Budget,
        observer: Observer,
    ) -> Result<RunResult, Error> {
        self.books.begin(budget, self.journal.seconds)?;
        let ended = self.iterate_until(colony, observer);
        let outcome = ended.or_else(|error| self.salvage(error));
        self.books.end();
        outcome
    }

    fn iterate_until(
        &mut self,
        colony: &mut dyn Colony,
        observer: Observer,
    ) -> Result<RunResult, Error> {
        let (mut interrupted, mut unsaved, mut told_to_end) = (false, None, None);
        loop {
            let spent = (self.journal).spent(&self.instance, Status::of(&self.state, 0));
            let cost = self.instance.best_cost(&self.state);
            let stop = self.books.limits(self.next_change()).reached(&spent, cost);
            let stop = stop.or(interrupted.then_some(Stop::Interrupted));
            let stop = stop.or((self.state.iteration == u32::MAX).then_some(Stop::Iterations));
            if let Some(stop) = stop.filter(|_| self.state.best.is_some()) {
                let failure = self.save().err().or(unsaved).map(|error| error.to_string());
                return self.outcome(&self.state, &self.journal, stop, failure);
            }
            if self.books.is_save_due()
                && !interrupted
                && let Err(error) = self.save()
            {
                (interrupted, unsaved) = (true, Some(error));
                continue;
            }
            self.change(colony)?;
            let budget = &self.books.limits(self.next_change());
            let limits = match stop {
                Some(_) => Limits::until(self.state.iteration + 1),
                None => self.limits(budget),
            };
            let searches = self.plan.local_search != Method::None;
            let Self {
                journal,
                instance,
                books,
                unread,
                ..
            } = self;
            let mut look = |journal: &mut Journal, now: Status, stopped: Option<&State>| {
                journal.seconds = books.seconds();
                *unread = stopped.is_none().then_some(now);
                match stopped {
                    Some(state) => journal.note(instance, state, now.cycles),
                    // A winner that is still to be improved is no row of the history.
                    None if searches => {}
                    None => journal.note_running(instance, now),
                }
                let spent = journal.spent(instance, now);
                let cost = journal.history.last().map(|best| best.cost);
                interrupted |= observer(&budget.progress(&spent, cost)).is_break();
                let saves = budget.cycles.is_none() && books.is_save_due();
                if interrupted || budget.seconds.is_some_and(|limit| spent.seconds >= limit) {
                    let since: &Instant = told_to_end.get_or_insert_with(Instant::now);
                    if since.elapsed() > GRACE {
                        return ControlFlow::Break(Urgency::AtOnce);
                    }
                }
                match (told_to_end.is_some() || saves) && stop.is_none() {
                    true => ControlFlow::Break(Urgency::AfterIteration),
                    false => ControlFlow::Continue(()),
                }
            };
            let rows = journal.history.len();
            let work = colony.run(&limits, &mut |now| look(journal, now, None))?;
            let mut last = None;
            if !self.keeps_state && !searches {
                let state = colony.state_with_best_only()?;
                instance.check_state(&state)?;
                let spent = journal.spent(instance, Status::of(&state, work.cycles));
                let stop = budget.reached(&spent, instance.best_cost(&state));
                last = (stop.is_some() && state.best.is_some()).then_some(state);
            }
            let mut state = last.map_or_else(|| colony.state(), Ok)?;
            instance.check_state(&state)?;
            let iterations = u64::from(state.iteration.wrapping_sub(self.state.iteration));
            if iterations > 0 && searches {
                improve(&mut state, instance, &mut self.improver)?;
                colony.set_state(&state)?;
            }
            let _ = look(journal, Status::of(&state, work.cycles), Some(&state));
            journal.date(rows, &colony.take_improvements());
            (self.journal).count(work, iterations * self.decisions_per_iteration());
            self.state = state;
        }
    }

    fn next_change(&self) -> Option<u64> {
        self.plan.schedule.next_due(self.journal.changed)
    }

    fn outcome(
        &self,
        state: &State,
        journal: &Journal,
        stop: Stop,
        failure: Option<String>,
    ) -> Result<RunResult, Error> {
        let best = state.best.as_ref().ok_or(Error::NoResult(stop))?;
        let (mut solution, cost) = self.instance.solution(best)?;
        self.problem.problem().orient(&mut solution);
        Ok(RunResult {
            problem: self.problem.clone(),
            solution: Permutation::try_from(solution)
                .map_err(|cause| Error::Broken(cause.to_string()))?,
            cost,
            is_scaled: !self.instance.is_exact(),
            stop,
            spent: journal.spent(&self.instance, Status::of(state, 0)),
            work: journal.work,
            decisions: journal.decisions,
            signature: state.signature,
            history: journal.history.clone(),
            failure,
        })
    }

    fn decisions_per_iteration(&self) -> u64 {
        u64::from(self.plan.parameters.ants) * u64::from(self.instance.needs().size)
    }

    /// How far the colony may go before the host must step in.
    pub(crate) fn limits(&self, budget: &Budget) -> Limits {
        let now = u64::from(self.state.iteration);
        let stride = (DECISIONS_BETWEEN_CHECKPOINTS / self.decisions_per_iteration()).max(1);
        let ends = [
            budget.iterations,
            budget
                .evaluations
                .map(|count| count.div_ceil(self.plan.parameters.ants.into())),
            self.next_change(),
            (self.plan.local_search != Method::None).then_some(now + 1),
            (budget.cycles.is_some() && self.books.has_checkpoint())
                .then(|| (now / stride + 1) * stride),
            self.next_reading(),
        ];
        let narrow = |count: u64| u32::try_from(count).unwrap_or(u32::MAX);
        Limits {
            iteration: ends
                .into_iter()
                .flatten()
                .map(narrow)
                .min()
                .unwrap_or(u32::MAX),
            cost_below: self.cost_to_stop_below(budget),
            stagnation: budget.stagnation.map_or(0, narrow),
            cycles: budget
                .cycles
                .map_or(0, |limit| limit - self.journal.work.cycles),
            watch_closely: self.plan.history && self.plan.local_search == Method::None,
        }
    }

    /// On a grid that only approximates the cities, the host must see a solution to know its cost.
    /// It then stops at each better one that may reach the target, or that the history needs.
    fn cost_to_stop_below(&self, budget: &Budget) -> u64 {
        let whole = |target: Cost| match self.problem.problem().scale() {
            Some(scale) => (target.real() * scale).ceil() as i64,
            None => target.floor(),
        };
        let bound = (budget.target).map_or(0, |target| self.instance.target_bound(whole(target)));
        let best = self.state.best.as_ref().map_or(u64::MAX, |best| best.cost);
        match self.instance.is_exact() {
            true => bound,
            false if self.plan.history => best,
            false => bound.min(best),
        }
    }

    /// Applies the changes that are due, and repairs every solution (Angus 2008, 4.2.2).
    fn change(&mut self, colony: &mut dyn Colony) -> Result<(), Error> {
        let next = self.plan.schedule.after(self.journal.changed).next();
        let Some((iteration, batch)) = next.filter(|(due, _)| *due <= self.state.iteration.into())
        else {
            return Ok(());
        };
        self.problem
            .apply(batch)
            .map_err(|fault| ScheduleError { iteration, fault })?;
        let instance = Instance::new(self.problem.problem(), &self.plan.parameters)?;
        for member in self.state.places_mut().flatten() {
            let (solution, _) = self.instance.solution(member)?;
            *member = instance.member(&self.problem.unchecked_repair(&solution))?;
        }
        self.state.best = self
            .state
            .places()
            .flatten()
            .min_by_key(|member| member.cost)
            .cloned();
        (self.state.stagnation, self.state.record, self.state.stale) = (0, None, 0);
        self.improver = Improver::new(self.problem.problem(), self.plan.local_search)?;
        (self.instance, self.journal.changed) = (instance, iteration);
        self.journal.note(&self.instance, &self.state, 0);
        self.load(colony)
    }

    fn save(&mut self) -> Result<(), Error> {
        Ok(self.books.save(&(&self.state, &self.journal))?)
    }
}

/// Puts the local optimum of the last iteration's winner in its place.
fn improve(state: &mut State, instance: &Instance, improver: &mut Improver) -> Result<(), Error> {
    if let Some(winner) = &state.pending {
        let (mut solution, _) = instance.solution(winner)?;
        improver.improve(&mut solution)?;
        state.offer(instance.member(&solution)?);
    }
    Ok(())
}
