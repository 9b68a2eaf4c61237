//! What an outside algorithm has spent and found, and the limits that end its run.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use super::archive::Archive;
use super::{Judge, Refusal, Terms};
use crate::study::measures::Measure;
use crate::study::store::Finding;
use paco_opt::run::{Budget, Stop};
use paco_opt::search::Score;
use paco_opt::search::function::Sample;

/// How long an algorithm has to return its result once it was refused an evaluation.
const TIME_TO_RETURN: Duration = Duration::from_secs(2);
/// A longer gap between two looks at the clock means that we were suspended.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub(super) struct Ledger {
    judge: Judge,
    began: Instant,
    /// The time since the last sign of progress, as of `looked`.
    silence: Duration,
    looked: Instant,
    evaluations: u64,
    failed_points: u64,
    /// Hashes of the evaluated points, which cost nothing to submit.
    paid: HashSet<u64>,
    evaluated: Archive,
    submitted: Archive,
    /// Evaluations, seconds and cost to minimise at each improvement.
    history: Vec<[f64; 3]>,
    /// The limit for which an evaluation was refused, and when.
    pub stop: Option<(Stop, f64)>,
    /// Why the run has failed, whatever the algorithm says.
    pub fault: Option<String>,
}

impl Ledger {
    pub fn new(judge: Judge) -> Self {
        Self {
            judge,
            began: Instant::now(),
            silence: Duration::ZERO,
            looked: Instant::now(),
            evaluations: 0,
            failed_points: 0,
            paid: HashSet::new(),
            evaluated: Archive::default(),
            submitted: Archive::default(),
            history: Vec::new(),
            stop: None,
            fault: None,
        }
    }

    pub fn start_clock(&mut self) {
        (self.began, self.looked) = (Instant::now(), Instant::now());
    }

    fn seconds(&self) -> f64 {
        (self.stop).map_or_else(|| self.began.elapsed().as_secs_f64(), |stop| stop.1)
    }

    pub fn may_go_on(&mut self, terms: &Terms) -> bool {
        self.silence += self.looked.elapsed().min(LONGEST_GAP);
        self.looked = Instant::now();
        if self.stop.is_some() {
            return self.silence < TIME_TO_RETURN;
        } else if self.silence >= terms.timeout() {
            self.fault.get_or_insert(format!(
                "it timed out after {} s, and was stopped; the algorithm's timeout allows more",
                terms.timeout().as_secs_f64()
            ));
        }
        self.fault.is_none()
    }

    fn reached(&self, budget: &Budget) -> Option<Stop> {
        let best = self.evaluated.best.as_ref().zip(budget.target);
        if best.is_some_and(|(best, target)| best.score.meets(target)) {
            Some(Stop::Target)
        } else if (budget.evaluations).is_some_and(|most| self.evaluations >= most) {
            Some(Stop::Evaluations)
        } else {
            let is_late = |&most: &f64| self.seconds() >= most;
            budget.seconds.filter(is_late).map(|_| Stop::Seconds)
        }
    }

    fn refuse(&mut self, stop: Stop) -> Refusal {
        if self.stop.is_none() {
            self.stop = Some((stop, self.seconds()));
            (self.silence, self.looked) = (Duration::ZERO, Instant::now());
        }
        Refusal::Over
    }

    /// Evaluates a solution within the budget.
    pub fn pay_for(&mut self, solution: Vec<f64>, terms: &Terms) -> Result<Sample, Refusal> {
        if let Some(stop) = self.reached(&terms.budget) {
            return Err(self.refuse(stop));
        }
        let sample = self.score(solution, terms, terms.budget.seconds)?;
        self.evaluations += 1;
        self.failed_points += u64::from(sample.score.is_failed());
        if let Judge::Function(_) = self.judge {
            self.paid.insert(hash(&sample.solution));
        }
        // Evaluations are progress only if they bring the end nearer.
        if terms.budget.evaluations.is_some() || terms.budget.seconds.is_some() {
            self.silence = Duration::ZERO;
        }
        self.note(&sample);
        self.evaluated.add(&sample);
        Ok(sample)
    }

    pub fn submit(&mut self, solution: Vec<f64>, terms: &Terms) -> Result<(), Refusal> {
        let is_free =
            matches!(self.judge, Judge::Permutation(_)) || self.paid.contains(&hash(&solution));
        let sample = match &self.evaluated.best {
            Some(best) if best.solution == solution => best.clone(),
            _ if is_free => self.score(solution, terms, None)?,
            _ => self.pay_for(solution, terms)?,
        };
        self.note(&sample);
        self.submitted.add(&sample);
        Ok(())
    }

    fn score(
        &mut self,
        solution: Vec<f64>,
        terms: &Terms,
        seconds: Option<f64>,
    ) -> Result<Sample, Refusal> {
        if self.fault.is_some() || terms.is_interrupted() {
            return Err(Refusal::Over);
        }
        let (began, asked) = (self.began, Instant::now());
        let is_late = |most: f64| began.elapsed().as_secs_f64() >= most;
        let must_stop = || terms.is_interrupted() || seconds.is_some_and(is_late);
        let score = self.judge.score(&solution, &must_stop);
        self.looked += asked.elapsed();
        match score {
            Ok(Some(score)) => Ok(Sample { solution, score }),
            Ok(None) => Err(self.refuse(Stop::Seconds)),
            Err(cause) => {
                self.fault = Some(cause.to_string());
                Err(Refusal::Over)
            }
        }
    }

    fn note(&mut self, sample: &Sample) {
        if let [cost] = sample.score.costs[..]
            && sample.score.is_feasible()
            && self.history.last().is_none_or(|last| cost < last[2])
        {
            (self.history).push([self.evaluations as f64, self.seconds(), cost]);
        }
    }

    pub fn finding(mut self, terms: &Terms) -> Result<(Finding, Sample), String> {
        let archive = match self.submitted.best {
            Some(_) => &self.submitted,
            None => &self.evaluated,
        };
        let best = archive.best.clone().ok_or(match self.stop {
            Some((stop, _)) => stop.before_any_result(),
            None => "it returned no solution",
        })?;
        let ((cost, solution), front) = (self.judge.report(&best), archive.front());
        // A run's curve ends at its result, even if it has evaluated better and not returned it.
        let result = best.score.costs[0];
        let ahead = self.history.partition_point(|at| at[2] > result);
        (self.history).truncate(if cost.is_some() { ahead + 1 } else { 0 });
        if let Some(sense) = best.score.sense {
            (self.history.iter_mut()).for_each(|at| at[2] = sense.turn(at[2].max(result)));
        }
        let measures = [
            (self.failed_points > 0).then_some((Measure::FailedPoints, self.failed_points as f64)),
            (self.judge.objectives() > 1).then_some((Measure::Solutions, front.len() as f64)),
        ];
        let finding = Finding {
            parameters: String::new(),
            cost,
            solution,
            iterations: 0,
            evaluations: self.evaluations,
            stop: (self.stop.map(|stop| stop.0)).or(self.reached(&terms.budget)),
            seconds: self.seconds(),
            seconds_to_best: self.history.last().map(|at| at[1]),
            history: self.history,
            front,
            census: Vec::new(),
            measures: measures.into_iter().flatten().collect(),
            witnesses: Vec::new(),
        };
        Ok((finding, best))
    }
}

fn hash(point: &[f64]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (point.iter()).for_each(|value| value.to_bits().hash(&mut hasher));
    hasher.finish()
}
