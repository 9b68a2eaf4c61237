//! The one driver: the loop, budgets, history, changing problems and checkpoints.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::adaptation::Log;
use super::halt::Halt;
use super::{
    Adaptation, AdaptiveParameter, Algorithm, Context, Error, Member, Objective, Score, Space,
    State, Threads, WorkerPool,
};
use crate::run::{Bookkeeper, Budget, Identity, Improvement, Progress, Spent, Stop};

/// A problem that changes between iterations (Angus 4.3).
pub trait Changes<P: Space>: Send {
    /// The iteration before which the next change is due.
    fn due(&self) -> Option<u64>;

    /// Makes that change, and gives the problem after it.
    fn advance(&mut self) -> Result<P, Error>;

    /// Turns a solution of the problem before the last change into one of the problem after it.
    fn repair(&self, solution: &P::Solution) -> P::Solution;

    /// A fresh algorithm for the changed problem. It will be given the repaired members.
    fn algorithm(&self, space: &P) -> Result<Box<dyn Algorithm<P>>, Error>;
}

/// Of what [`Search::save`] gives, which users may store.
const STATE_VERSION: u32 = 1;

/// An algorithm at work on a problem.
///
/// [`Search::run`] owns the loop. With [`Search::ask`] and [`Search::tell`], the caller does.
pub struct Search<P: Space> {
    space: P,
    algorithm: Box<dyn Algorithm<P>>,
    seed: u64,
    threads: Threads,
    scorers: WorkerPool<()>,
    changes: Option<Box<dyn Changes<P>>>,
    books: Bookkeeper,
    interrupt: Option<Arc<AtomicBool>>,
    record: Record<P>,
    /// Solutions that await their scores.
    asked: Vec<P::Solution>,
    last: Vec<Member<P>>,
}

debug_fields!(Search<P> { seed, threads } for P: Space);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Record<P: Space> {
    spent: Spent,
    best: Option<Member<P>>,
    history: Vec<Improvement>,
    failures: u64,
    #[serde(default)]
    adaptation: Log,
}

/// A context that borrows only the fields that it needs, and so leaves the algorithm free.
macro_rules! context {
    ($search:ident) => {
        &Context {
            space: &$search.space,
            iteration: $search.record.spent.iterations,
            evaluations: $search.record.spent.evaluations,
            threads: &$search.threads,
            seed: $search.seed,
        }
    };
}

impl<P: Space> Search<P> {
    /// A search that has not begun, on one thread.
    pub fn new(space: P, algorithm: Box<dyn Algorithm<P>>, seed: u64) -> Self {
        Self {
            space,
            algorithm,
            seed,
            threads: Threads::new(1),
            scorers: WorkerPool::default(),
            changes: None,
            books: Bookkeeper::default(),
            interrupt: None,
            record: Record {
                spent: Spent::default(),
                best: None,
                history: Vec::new(),
                failures: 0,
                adaptation: Log::default(),
            },
            asked: Vec::new(),
            last: Vec::new(),
        }
    }

    /// Uses this many threads, or with 0 one for each core. The result stays the same.
    pub fn with_threads(mut self, count: usize) -> Self {
        self.threads = Threads::new(count);
        self
    }

    /// Changes the problem as [`Search::run`] goes.
    pub fn with_changes(mut self, changes: impl Changes<P> + 'static) -> Self {
        self.changes = Some(Box::new(changes));
        self
    }

    /// Ends a run when the flag is set, even within a long iteration.
    pub fn with_interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = Some(flag);
        self
    }

    /// Resumes from the file if it exists, and saves to it as [`Search::run`] goes.
    /// Call it after [`Search::with_changes`] and any warm start.
    pub fn with_checkpoint(
        mut self,
        path: impl AsRef<Path>,
        identity: Identity,
    ) -> Result<Self, Error> {
        if let Some(state) = self.books.open(path.as_ref(), identity)? {
            let is_restored = self.restore(&state).is_some();
            self.books.check_restored(is_restored)?;
        }
        Ok(self)
    }

    /// The problem as it is now.
    pub fn space(&self) -> &P {
        &self.space
    }

    /// The best solution so far; under a partial order, one that none has beaten.
    pub fn best(&self) -> Option<&Member<P>> {
        self.record.best.as_ref()
    }

    /// The solutions that the algorithm holds.
    pub fn members(&self) -> Vec<&Member<P>> {
        self.algorithm.members()
    }

    /// The solutions of the last iteration.
    pub fn last(&self) -> &[Member<P>] {
        &self.last
    }

    /// The work done.
    pub fn spent(&self) -> &Spent {
        &self.record.spent
    }

    /// How many of the evaluations failed.
    pub fn failures(&self) -> u64 {
        self.record.failures
    }

    /// Every improvement so far.
    pub fn history(&self) -> &[Improvement] {
        &self.record.history
    }

    /// How the algorithm's self-adapting parameters have moved, given which they are.
    pub fn adaptation(&self, adapted: &'static [AdaptiveParameter]) -> Adaptation {
        self.record.adaptation.of(adapted)
    }

    /// How far the search has come within a budget.
    pub fn progress(&self, budget: &Budget) -> Progress {
        budget.progress(self.spent(), self.best().and_then(|best| best.score.cost()))
    }

    /// Gives the algorithm solutions from outside, as a warm start. They count as no evaluations.
    pub fn inject(&mut self, members: &[Member<P>]) {
        self.algorithm
            .inject(&context!(self).fork(usize::MAX), members);
        self.record.note(members, 0);
    }

    /// Counts solutions that were scored elsewhere as evaluations, and keeps the best.
    pub(crate) fn count(&mut self, members: &[Member<P>]) {
        self.record.note(members, 1);
    }

    /// The solutions of the next iteration. Until they are told, it gives the same ones again.
    pub fn ask(&mut self) -> &[P::Solution] {
        if self.asked.is_empty() {
            self.asked = self.algorithm.ask(context!(self), self.algorithm.ants());
        }
        &self.asked
    }

    /// Ends an iteration with the scores of the solutions asked for, in their order.
    pub fn tell(&mut self, scores: Vec<P::Score>) -> Result<(), Error> {
        let (asked, told) = (self.asked.len(), scores.len());
        if asked != told || asked == 0 {
            return Err(Error::Tell { asked, told });
        }
        self.last.clear();
        let pairs = self.asked.drain(..).zip(scores);
        self.last
            .extend(pairs.map(|(solution, score)| Member { solution, score }));
        self.algorithm.tell(context!(self), &self.last);
        self.record.spent.iterations += 1;
        self.record.spent.stagnation += 1;
        self.record.note(&self.last, 1);
        (self.record.adaptation).note(&self.record.spent, || self.algorithm.adapted());
        if let Some(step) = self.algorithm.advance() {
            self.record.spent.stagnation = 0;
            (self.record.history).push(Improvement::new(&self.record.spent, step));
        }
        Ok(())
    }

    /// The whole state between two iterations, for a caller that keeps its own checkpoints.
    pub fn save(&self) -> State {
        State::of(&(
            STATE_VERSION,
            self.seed,
            &self.record,
            self.algorithm.save(),
        ))
    }

    /// Takes a new search to a state that its like saved. `None` if it is another's, and the
    /// search is then of no further use.
    pub fn restore(&mut self, state: &State) -> Option<()> {
        let (version, seed, record, algorithm): (u32, u64, _, State) = state.get()?;
        self.record = ((version, seed) == (STATE_VERSION, self.seed)).then_some(record)?;
        let reached = self.record.spent.iterations;
        let is_past = |changes: &dyn Changes<P>| changes.due().is_some_and(|due| due < reached);
        if let Some(changes) = self
            .changes
            .as_deref_mut()
            .filter(|changes| is_past(*changes))
        {
            while is_past(changes) {
                self.space = changes.advance().ok()?;
            }
            self.algorithm = changes.algorithm(&self.space).ok()?;
        }
        self.asked.clear();
        self.algorithm.restore(&algorithm)?;
        let mut held = self.members().into_iter().chain(self.best());
        held.all(|member| self.space.holds(&member.solution, &member.score))
            .then_some(())
    }

    /// The limit of the latest run that is reached, if any.
    pub(crate) fn reached(&self) -> Option<Stop> {
        let best = self.best()?;
        let budget = (self.books).limits(self.changes.as_ref().and_then(|changes| changes.due()));
        let is_met = budget.target.is_some_and(|target| best.score.meets(target));
        is_met
            .then_some(Stop::Target)
            .or(budget.reached(self.spent(), None))
    }

    /// Saves the checkpoint if it is due, or else if `now`.
    fn keep(&mut self, now: bool) -> Result<(), Error> {
        if self.books.is_save_due() || now && self.books.has_checkpoint() {
            self.books.save(&self.save())?;
        }
        Ok(())
    }
}

impl<P: Objective> Search<P> {
    /// Scores solutions and starts from them; see [`Search::inject`]. One that is not of this
    /// space is an error.
    pub fn start_from(&mut self, solutions: Vec<P::Solution>) -> Result<(), Error> {
        self.scored(solutions).map(|members| self.inject(&members))
    }

    /// The same for an objective that may be dear: they count as evaluations.
    pub(crate) fn start_counted(
        &mut self,
        solutions: Vec<P::Solution>,
        seconds: Option<f64>,
    ) -> Result<(), Error> {
        let began = Instant::now();
        self.threads.halt = Some(Box::new(Halt::new(seconds, self.interrupt.clone())));
        let members = self.scored(solutions);
        self.threads.halt = None;
        self.record.spent.seconds += began.elapsed().as_secs_f64();
        members.map(|members| self.welcome_counted(&members))
    }

    fn welcome_counted(&mut self, members: &[Member<P>]) {
        self.count(members);
        self.inject(members);
    }

    /// Takes in those solutions of an iteration that was cut short whose scores came out of turn.
    fn count_finished(&mut self, skipped: Vec<P::Solution>) {
        let member = |solution| {
            Some(Member {
                score: self.space.finished(&solution)?,
                solution,
            })
        };
        let members: Vec<_> = skipped.into_iter().filter_map(member).collect();
        if !members.is_empty() {
            self.welcome_counted(&members);
        }
    }

    fn scored(&mut self, solutions: Vec<P::Solution>) -> Result<Vec<Member<P>>, Error> {
        let fault = |cause| Error::Setting(format!("a solution to start from is wrong: {cause}"));
        (solutions.iter()).try_for_each(|solution| self.space.check(solution).map_err(fault))?;
        let scores = (self.space).score_all(&solutions, &mut self.scorers, &self.threads)?;
        let member = |(solution, score)| Member { solution, score };
        Ok(solutions.into_iter().zip(scores).map(member).collect())
    }

    /// Runs until a limit is reached, and at least until there is a solution.
    pub fn run(&mut self, budget: &Budget) -> Result<Stop, Error> {
        self.run_observed(budget, |_| ControlFlow::Continue(()))
    }

    /// The same with an observer, which sees the search after each iteration and may end it.
    ///
    /// After an error, the search still holds its best solution.
    pub fn run_observed(
        &mut self,
        budget: &Budget,
        observer: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<Stop, Error> {
        let counts = [budget.iterations, budget.evaluations, budget.stagnation];
        if budget.cycles.is_some() && counts == [None; 3] && budget.seconds.is_none() {
            let cause = "only an engine counts cycles; give iterations, evaluations or seconds";
            return Err(Error::Setting(cause.into()));
        }
        let seconds_left = budget.seconds.map(|limit| limit - self.spent().seconds);
        self.threads.halt = Some(Box::new(Halt::new(seconds_left, self.interrupt.clone())));
        let begun = self.books.begin(budget, self.record.spent.seconds);
        let ended =
            (begun.map_err(Error::from)).and_then(|()| self.iterate_until(budget, observer));
        self.books.end();
        self.threads.halt = None;
        ended
    }

    fn iterate_until(
        &mut self,
        budget: &Budget,
        mut observer: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<Stop, Error> {
        // An iteration that was cut short is not one that a longer run would have made.
        let mut is_whole = true;
        if self.books.take_former_scores() {
            self.record.history.clear();
            self.rescore(None)?;
        }
        let mut stop = self.reached();
        loop {
            if let Some(stop) = stop {
                return if is_whole {
                    self.keep(true).map(|()| stop)
                } else {
                    Ok(stop)
                };
            }
            let used = self.spent().evaluations;
            let left = budget
                .evaluations
                .map_or(u64::MAX, |limit| limit.saturating_sub(used).max(1));
            self.keep(left < self.algorithm.ants() as u64)?;
            self.change()?;
            if let Some(halt) = &mut self.threads.halt {
                halt.grant_grace();
            }
            let count = left.min(self.algorithm.ants() as u64) as usize;
            is_whole = count == self.algorithm.ants();
            if self.asked.is_empty() {
                self.asked = self.algorithm.ask(context!(self), count);
            }
            // Solutions that were built against the clock are still worth their scores.
            if let Some(halt) = self.threads.halt.as_mut().filter(|halt| halt.was_obeyed()) {
                halt.grant_grace();
            }
            let scores = self
                .space
                .score_all(&self.asked, &mut self.scorers, &self.threads)?;
            self.record.spent.seconds = self.books.seconds();
            let mut is_cut = scores.len() < self.asked.len();
            let skipped = self.asked.split_off(scores.len());
            if !scores.is_empty() {
                self.tell(scores)?;
            }
            self.count_finished(skipped);
            let halt = self.threads.halt.as_deref();
            is_cut |= halt.is_some_and(Halt::was_obeyed);
            if is_cut {
                self.record.spent.seconds = self.books.seconds();
                let cause = self.books.cut_short(self.spent().seconds);
                self.best().ok_or(Error::NoResult(cause))?;
                let _ = observer(self);
                let met = self.reached().filter(|&stop| stop == Stop::Target);
                return Ok(met.unwrap_or(cause));
            }
            let is_interrupted =
                observer(self).is_break() || halt.is_some_and(Halt::is_interrupted);
            stop = self
                .reached()
                .or(is_interrupted.then_some(Stop::Interrupted));
        }
    }

    /// Makes the change that is due, if any. The repaired members move to a fresh algorithm.
    fn change(&mut self) -> Result<(), Error> {
        let now = self.spent().iterations;
        let Some(changes) = self
            .changes
            .as_mut()
            .filter(|changes| changes.due() == Some(now))
        else {
            return Ok(());
        };
        let space = changes.advance()?;
        self.rescore(Some(space))
    }

    /// Scores the members anew for a fresh algorithm, having repaired them for a `changed` space.
    fn rescore(&mut self, changed: Option<P>) -> Result<(), Error> {
        let Some(changes) = &self.changes else {
            return Ok(());
        };
        let space = changed.as_ref().unwrap_or(&self.space);
        let repair = |member: &Member<P>| match changed {
            Some(_) => changes.repair(&member.solution),
            None => member.solution.clone(),
        };
        let survivors = self.algorithm.members().into_iter().map(repair).collect();
        let best = self.record.best.as_ref().map(repair);
        self.algorithm = changes.algorithm(space)?;
        self.record.best = None;
        if let Some(solution) = best {
            let score = space.score(&solution);
            self.record.note(&[Member { solution, score }], 0);
        }
        if let Some(space) = changed {
            self.space = space;
        }
        let halt = self.threads.halt.take();
        let started = self.start_from(survivors);
        self.threads.halt = halt;
        started
    }
}

impl<P: Space> Record<P> {
    /// Counts `each` evaluations for every member, and records the last improvement among them.
    fn note(&mut self, members: &[Member<P>], each: u64) {
        let mut found = None;
        for member in members {
            self.spent.evaluations += each;
            self.failures += each * u64::from(member.score.is_failure());
            if member.breaks(&mut self.best) {
                self.spent.stagnation = 0;
                found = member
                    .score
                    .cost()
                    .map(|cost| Improvement::new(&self.spent, cost));
            }
        }
        self.history.extend(found);
    }
}
