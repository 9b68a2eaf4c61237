//! Work shared among threads, in a way that cannot change its result.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use super::halt::Halt;

/// Handing work over takes a few microseconds, so shorter work stays on the caller's thread.
const WORTH_SHARING: Duration = Duration::from_micros(30);
/// Waking a thread takes longer than many iterations, so one that waits stays awake this long.
const WAKEFUL: Duration = Duration::from_millis(1);
/// If sharing took longer than working alone would have, the caller stays alone for this many times
/// the loss. That happens when other programs have the cores, and it must wait for a helper.
const BACK_OFF: u32 = 20;
const LONGEST_ALONE: Duration = Duration::from_millis(100);
/// Reading the clock takes as long as a cheap task, so up to this many share one reading.
const MOST_UNTIMED: u32 = 64;
/// Tasks are cheap if all those between two readings of the clock take less than this.
const CHEAP: Duration = Duration::from_millis(1);

/// Returns when `is_over` says so, or when it is time to sleep. Other programs may have the core.
fn stay_awake(is_over: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_over() && began.elapsed() < WAKEFUL {
        std::thread::yield_now();
    }
}

/// The threads of a search. They start when work first proves long enough to share.
pub struct Threads {
    count: usize,
    helpers: Option<Box<OnceLock<Option<ThreadPool>>>>,
    /// Set while a search runs its own loop.
    pub(super) halt: Option<Box<Halt>>,
}

debug_fields!(Threads { count });

impl Threads {
    /// The calling thread alone.
    pub const ONE: &Self = &Self {
        count: 1,
        helpers: None,
        halt: None,
    };

    /// `count` threads, the caller's included; 0 is one for each core.
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let count = NonZero::new(count).map_or_else(cores, NonZero::get);
        Self {
            count,
            helpers: (count > 1).then(Box::default),
            halt: None,
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether the time has run out, or the run was interrupted. Work that may take seconds asks
    /// now and then, and hands in what it has. Such an iteration is not checkpointed.
    pub fn must_stop(&self) -> bool {
        self.halt.as_ref().is_some_and(|halt| halt.is_due())
    }

    /// If the system refuses threads, the caller does all the work.
    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(self.count - 1)
                .build()
                .ok()
        };
        self.helpers.as_ref()?.get_or_init(start).as_ref()
    }
}

/// Runs one kind of task on many items, with a scratch value for each thread.
///
/// Any thread may get any item, so a task's result must not depend on what its scratch has seen.
pub struct WorkerPool<T> {
    scratch: Vec<T>,
    /// What an item took last time.
    pace: Option<Duration>,
    alone_until: Option<Instant>,
    sampler: Sampler,
}

debug_fields!(WorkerPool<T> {  } for T);

/// Asks whether to stop before each slow task, and seldom among cheap ones.
#[derive(Default)]
struct Sampler {
    last_asked: Option<Instant>,
    stride: u32,
    left: u32,
}

impl Sampler {
    fn must_stop(&mut self, threads: &Threads) -> bool {
        if self.left > 0 {
            self.left -= 1;
            return false;
        }
        let now = Instant::now();
        self.stride = match self.last_asked.replace(now) {
            Some(last) if now - last < CHEAP => (2 * self.stride + 1).min(MOST_UNTIMED),
            _ => 0,
        };
        let must_stop = threads.must_stop();
        self.left = if must_stop { 0 } else { self.stride };
        must_stop
    }
}

impl<T> Default for WorkerPool<T> {
    fn default() -> Self {
        Self {
            scratch: Vec::new(),
            pace: None,
            alone_until: None,
            sampler: Sampler::default(),
        }
    }
}

impl<T: Send> WorkerPool<T> {
    /// The task's result for each item, in order. `init` makes a thread's scratch, once.
    pub fn map<I: Send, R: Send>(
        &mut self,
        threads: &Threads,
        items: impl IntoIterator<Item = I, IntoIter: ExactSizeIterator + Send>,
        init: impl Fn() -> T,
        task: impl Fn(&mut T, I) -> R + Sync,
    ) -> Vec<R> {
        self.work::<false, _, _>(threads, items.into_iter(), init, task)
    }

    /// The same, but no item is begun once the threads [must stop](Threads::must_stop). The
    /// results are then those of the first items, and there may be none.
    pub fn map_until<I: Send, R: Send>(
        &mut self,
        threads: &Threads,
        items: impl IntoIterator<Item = I, IntoIter: ExactSizeIterator + Send>,
        init: impl Fn() -> T,
        task: impl Fn(&mut T, I) -> R + Sync,
    ) -> Vec<R> {
        self.work::<true, _, _>(threads, items.into_iter(), init, task)
    }

    fn work<const MAY_STOP: bool, I: Send, R: Send>(
        &mut self,
        threads: &Threads,
        items: impl ExactSizeIterator<Item = I> + Send,
        init: impl Fn() -> T,
        task: impl Fn(&mut T, I) -> R + Sync,
    ) -> Vec<R> {
        let count = items.len();
        let is_long = self
            .pace
            .is_none_or(|pace| pace.mul_f64(count as f64) >= WORTH_SHARING);
        let may_share = is_long && count > 1 && threads.count > 1;
        let began = may_share
            .then(Instant::now)
            .filter(|&now| Some(now) > self.alone_until);
        let helpers = began.and_then(|_| threads.helpers());
        let hands = helpers.map_or(1, |_| threads.count.min(count));
        if self.scratch.len() < hands {
            self.scratch.resize_with(hands, init);
        }
        let (own, others) = self.scratch[..hands].split_at_mut(1);
        let sampler = &mut self.sampler;
        let items = items.take_while(|_| !(MAY_STOP && sampler.must_stop(threads)));
        if threads.count == 1 {
            let mut results = Vec::with_capacity(count);
            results.extend(items.map(|item| task(&mut own[0], item)));
            return results;
        }

        let mut results: Vec<_> = (0..count).map(|_| None).collect();
        let queue = Mutex::new(items.zip(&mut results));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |scratch: &mut T| {
            let (began, mut done) = (Instant::now(), 0);
            while let Some((item, result)) = next() {
                *result = Some(task(scratch, item));
                done += 1;
            }
            began.elapsed().checked_div(done)
        };
        let helping = AtomicUsize::new(others.len());
        let help = |scratch: &mut T| {
            work(scratch);
            rayon::spawn(|| stay_awake(|| rayon::yield_now() == Some(Yield::Executed)));
            helping.fetch_sub(1, Ordering::Relaxed);
        };
        let pace = match helpers {
            None => work(&mut own[0]),
            Some(helpers) => helpers.in_place_scope(|scope| {
                for scratch in others {
                    scope.spawn(|_| help(scratch));
                }
                let pace = work(&mut own[0]);
                stay_awake(|| helping.load(Ordering::Relaxed) == 0);
                pace
            }),
        };
        self.pace = pace.or(self.pace);
        if let (Some(began), Some(pace)) = (began, self.pace) {
            let loss = began.elapsed().saturating_sub(pace.mul_f64(count as f64));
            // A last slow item, or the start of the threads, loses less than the wait for a core.
            if loss > WAKEFUL / 2 && loss > began.elapsed() / 2 {
                self.alone_until = Some(Instant::now() + (BACK_OFF * loss).min(LONGEST_ALONE));
            }
        }
        drop(queue);
        results.into_iter().flatten().collect()
    }
}
