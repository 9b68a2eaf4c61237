//! Shares points among copies of the program, and keeps track of which answers can be trusted.

mod stored;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Program;
use super::audit::{Audit, is_same_outcome};
use super::log::Log;
use super::worker::{Answer, Pairing, Worker};
use crate::format::Error;
use crate::format::function::spelt;
use crate::problem::function::{Evaluator, Fatal, Function, MustStop, Outcome, Values};

/// A program that has failed at this many points, and answered at none, is taken to be broken.
const HOPELESS: usize = 50;
/// With no first answer after this long, the user is told of the usual cause.
const SUSPICIOUS: Duration = Duration::from_secs(10);

/// Where values came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Log,
    /// The copy of this number.
    Copy(usize),
}

/// A running copy and its number, if there is one.
type Slot = Option<(usize, Worker)>;

pub(super) struct Pool {
    program: Program,
    shape: Function,
    slots: Mutex<Vec<Slot>>,
    started: AtomicUsize,
    ledger: Mutex<Ledger>,
}

/// What the workers have found.
#[derive(Default)]
struct Ledger {
    known: HashMap<Vec<u64>, (Values, Origin)>,
    log: Option<Log>,
    /// The log's rows, until the program has shown that they are its own.
    unchecked: Vec<(Vec<f64>, Values)>,
    /// Those with the run's seed, until the run takes them.
    own: Vec<(Vec<f64>, Values)>,
    /// Those that no count of lines vouches for.
    uncounted: HashSet<Origin>,
    /// The points that were evaluated a second time, and agreed.
    repeated: HashSet<Vec<u64>>,
    /// Evaluations that were handed out, but for those from the log.
    computed: u64,
    has_answered: bool,
    has_warned: bool,
    last_failure: String,
    fatal: Option<Fatal>,
}

impl Ledger {
    fn hand_out(&mut self, point: &[f64]) -> Option<Values> {
        let (values, origin) = self.known.get(&key(point))?;
        self.computed += u64::from(*origin != Origin::Log);
        Some(values.clone())
    }
}

fn key(point: &[f64]) -> Vec<u64> {
    point.iter().map(|value| (value + 0.0).to_bits()).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn new(program: Program, shape: Function) -> Result<Self, Error> {
        let mut ledger = Ledger::default();
        if let Some((path, seed)) = &program.log {
            let (log, rows) = Log::open(path, &shape, *seed)?;
            ledger.log = Some(log);
            for row in rows {
                let evaluation = (row.point, row.values);
                ledger.own.extend(row.is_own.then(|| evaluation.clone()));
                ledger
                    .unchecked
                    .extend(row.is_answered.then_some(evaluation));
            }
        }
        Ok(Self {
            slots: Mutex::new((0..program.workers.max(1)).map(|_| None).collect()),
            started: AtomicUsize::new(0),
            ledger: Mutex::new(ledger),
            program,
            shape,
        })
    }

    fn call<'a>(&'a self, must_stop: MustStop<'a>) -> Call<'a> {
        Call {
            program: &self.program,
            shape: &self.shape,
            slots: &self.slots,
            started: &self.started,
            ledger: &self.ledger,
            must_stop,
        }
    }
}

/// A pool during one call, whose caller says when to stop waiting.
struct Call<'a> {
    program: &'a Program,
    shape: &'a Function,
    slots: &'a Mutex<Vec<Slot>>,
    started: &'a AtomicUsize,
    ledger: &'a Mutex<Ledger>,
    must_stop: MustStop<'a>,
}

impl Call<'_> {
    fn must_stop(&self) -> bool {
        (self.must_stop)() || self.program.is_interrupted()
    }

    fn cells(&self, point: &[f64]) -> Vec<String> {
        spelt(self.shape, point).map(|x| x.to_string()).collect()
    }

    /// Works on the items with a thread for each worker, and gives the first error.
    fn share<T: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<(), Fatal> + Sync,
    ) -> Result<(), Fatal> {
        let threads = items.len().min(self.program.workers);
        let queue = Mutex::new(items.into_iter());
        let drain = || {
            for item in std::iter::from_fn(|| lock(&queue).next()) {
                if let Err(fatal) = work(item) {
                    lock(self.ledger).fatal.get_or_insert(fatal);
                }
            }
        };
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, drain));
            drain();
        });
        lock(self.ledger).fatal.take().map_or(Ok(()), Err)
    }

    /// The values of the points, or after an interrupt of as many of the first as are known.
    fn compute(&self, points: &[Vec<f64>]) -> Result<Vec<Values>, Fatal> {
        let mut slots = lock(self.slots);
        self.admit_log()?;
        let (ledger, mut seen) = (lock(self.ledger), HashSet::new());
        let is_new = |key: Vec<u64>| !ledger.known.contains_key(&key) && seen.insert(key);
        let fresh = points.iter().map(|point| key(point)).map(is_new);
        let fresh: Vec<_> = points.iter().zip(fresh).filter(|pair| pair.1).collect();
        drop(ledger);
        let queue = Mutex::new(fresh.iter().map(|pair| pair.0));
        let next = || lock(&queue).next().filter(|_| self.may_go_on());
        self.share(slots.iter_mut().take(fresh.len()).collect(), |slot| {
            std::iter::from_fn(next).try_for_each(|point| self.compute_one(slot, point))
        })?;
        let mut ledger = lock(self.ledger);
        if !ledger.has_answered && ledger.known.len() >= HOPELESS {
            let (count, last) = (ledger.known.len(), &ledger.last_failure);
            return Err(format!("all of the first {count} points failed; the last, {last}").into());
        }
        Ok(points.iter().map_while(|at| ledger.hand_out(at)).collect())
    }

    fn may_go_on(&self) -> bool {
        !self.must_stop() && lock(self.ledger).fatal.is_none()
    }

    fn compute_one(&self, slot: &mut Slot, point: &[f64]) -> Result<(), Fatal> {
        let (copy, mut worker) = match slot.take() {
            Some(running) => running,
            None => (
                self.started.fetch_add(1, Ordering::Relaxed),
                Worker::start(self.program, self.shape.width())?,
            ),
        };
        let (cells, began) = (self.cells(point), Instant::now());
        let answer = worker.ask(&cells.join(" "), || {
            if began.elapsed() > SUSPICIOUS {
                self.warn_of_silence();
            }
            self.may_go_on()
        });
        let mut answer = answer.map_err(|stray| self.reject(copy, stray.into()))?;
        if worker.is_ready {
            *slot = Some((copy, worker));
        } else {
            self.retire(copy, &mut worker)?;
            answer = worker.late.take().map_or(answer, Answer::Values);
        }
        let has_answered = lock(self.ledger).has_answered;
        let is_final = !matches!(answer, Answer::Stopped(_));
        let answer = match answer {
            Answer::Abandoned => return Ok(()),
            Answer::Exhausted | Answer::Stopped(_) if self.must_stop() => return Ok(()),
            // The signal that interrupts the run may have reached the program too.
            Answer::Failed(_) if self.program.is_interrupted() => return Ok(()),
            Answer::Exhausted => return self.compute_one(slot, point),
            Answer::Missing(error) if !has_answered => return Err(error.into()),
            Answer::Missing(error) => Err(error.to_string()),
            Answer::Failed(cause) | Answer::Stopped(cause) => Err(cause),
            Answer::Values(values) => Ok(values),
        };
        let mut ledger = lock(self.ledger);
        ledger.has_answered |= answer.is_ok();
        let (values, cause) = match answer {
            Err(cause) => (Values::from_elem(f64::NAN, self.shape.width()), Some(cause)),
            Ok(values) => {
                let is_failed = self.shape.outcome(&values)?.is_failed();
                let cause = is_failed.then(|| format!("the program answered {values:?}"));
                (values, cause)
            }
        };
        if let Some(cause) = cause {
            let pairs = self.shape.variables().iter().zip(&cells);
            let place: Vec<_> = pairs.map(|(at, x)| format!("{}={x}", at.name)).collect();
            ledger.last_failure = format!("at {}: {cause}", place.join(" "));
            self.program.say(&format!("failed {}", ledger.last_failure));
        }
        if let Some(log) = &mut ledger.log {
            log.append(cells, &values, is_final, copy)?;
        }
        (ledger.known).insert(key(point), (values, Origin::Copy(copy)));
        Ok(())
    }

    fn warn_of_silence(&self) {
        let mut ledger = lock(self.ledger);
        if !ledger.has_answered && !std::mem::replace(&mut ledger.has_warned, true) {
            let cause = "no answer yet; the program must end each with a newline and flush it";
            self.program.say(cause);
        }
    }

    /// Ends a copy, and fails if its answers are out of step.
    fn retire(&self, copy: usize, worker: &mut Worker) -> Result<(), Fatal> {
        let mut check = || -> Result<Pairing, Fatal> {
            let pairing = worker.end(&|| self.must_stop(), || false)?;
            if pairing == Pairing::Suspect {
                Audit::clear(self.program, worker, &|| self.must_stop())?;
            } else if pairing == Pairing::Uncounted && self.must_stop() {
                worker.refuse_banner(self.program)?;
            }
            Ok(pairing)
        };
        if check().map_err(|cause| self.reject(copy, cause))? == Pairing::Uncounted {
            lock(self.ledger).uncounted.insert(Origin::Copy(copy));
        }
        Ok(())
    }

    fn retire_all(&self) -> Result<(), Fatal> {
        let running = (lock(self.slots).iter_mut())
            .filter_map(Option::take)
            .collect();
        self.share(running, |(copy, mut worker)| self.retire(copy, &mut worker))
    }

    /// Forgets all that a copy has answered, and passes on the cause.
    fn reject(&self, copy: usize, cause: Fatal) -> Fatal {
        let mut ledger = lock(self.ledger);
        ledger.known.retain(|_, at| at.1 != Origin::Copy(copy));
        match ledger.log.as_mut().map(|log| log.reject(copy)) {
            Some(Ok(Some(moved))) => self.program.say(&moved),
            Some(Err(error)) => self.program.say(&error.to_string()),
            _ => {}
        }
        cause
    }
}

impl Evaluator for Pool {
    fn evaluate(&self, point: &[f64], values: &mut [f64]) {
        match self.call(&|| false).compute(&[point.into()]) {
            Ok(rows) => rows.iter().for_each(|row| values.copy_from_slice(row)),
            Err(fatal) => self.program.say(&fatal.to_string()),
        }
    }

    fn evaluate_all(&self, points: &[Vec<f64>]) -> Option<Result<Vec<Values>, Fatal>> {
        self.evaluate_until(points, &|| false)
    }

    fn evaluate_until(
        &self,
        points: &[Vec<f64>],
        must_stop: MustStop,
    ) -> Option<Result<Vec<Values>, Fatal>> {
        Some(self.call(must_stop).compute(points))
    }

    fn finished(&self, point: &[f64]) -> Option<Values> {
        lock(&self.ledger).hand_out(point)
    }

    fn confirm(
        &self,
        store: &str,
        stored: &[(&[f64], &Outcome)],
        must_stop: MustStop,
    ) -> Result<(), Fatal> {
        if self.program.is_noisy {
            return Ok(());
        }
        let call = self.call(must_stop);
        call.share(stored.into(), |(point, outcome)| {
            let agrees = |values: &[f64]| {
                let now = self.shape.outcome(values);
                now.is_ok_and(|now| is_same_outcome(&self.shape, &now, outcome))
            };
            call.check_stored(store, (point, &self.shape.objectives(outcome)), agrees)
        })
    }

    fn logged(&self, must_stop: MustStop) -> Result<Vec<(Vec<f64>, Values)>, Fatal> {
        self.call(must_stop).admit_log()?;
        let mut ledger = lock(&self.ledger);
        let own = std::mem::take(&mut ledger.own);
        // A log in which every point failed is not admitted.
        Ok(if ledger.has_answered { own } else { Vec::new() })
    }

    fn conclude(&self, reported: &[&[f64]], must_stop: MustStop) -> Result<Option<u64>, Fatal> {
        let call = self.call(must_stop);
        call.retire_all()?;
        if !self.program.is_noisy {
            call.repeat_uncounted(reported)?;
        }
        Ok(Some(std::mem::take(&mut lock(&self.ledger).computed)))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Err(fatal) = self.call(&|| false).retire_all() {
            self.program.say(&fatal.to_string());
        }
    }
}
