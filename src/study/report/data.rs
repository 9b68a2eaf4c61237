//! The stored runs, arranged by problem and algorithm, with every measure of each.

use std::collections::HashMap;

use rayon::prelude::*;

use super::indicators::{self, Yardstick};
use crate::study::Error;
use crate::study::manifest::{Case, Manifest, Subject};
use crate::study::measures::{MISSED, Measure};
use crate::study::store::{Finding, Record, Store};
use paco_opt::measure::Summary;

/// All that ran on one problem.
pub(super) struct Group<'a> {
    /// From 1.
    pub number: usize,
    pub subject: &'a Subject,
    pub entrants: Vec<Entrant<'a>>,
    /// The cost that gaps are measured from.
    pub reference: Option<f64>,
    /// The measures that are plotted and tested. There is at least one.
    pub compared: Vec<Measure>,
    /// How its fronts were measured, once they have been.
    pub yardstick: Option<Yardstick>,
    has_failed_points: bool,
    has_costs: bool,
}

/// An algorithm with one set of parameters.
pub(super) struct Entrant<'a> {
    pub case: &'a Case,
    /// Its label, with as many parameters as tell it from the others.
    pub name: String,
    pub runs: Vec<Run<'a>>,
    pub failures: Vec<(&'a Record, &'a str)>,
}

pub(super) struct Run<'a> {
    pub record: &'a Record,
    pub finding: &'a Finding,
    /// Hypervolume, epsilon and IGD+.
    indicators: Option<[f64; 3]>,
}

impl<'a> Run<'a> {
    /// Its improvements. What an infeasible run's solutions cost reaches no target.
    pub fn history(&self) -> &'a [[f64; 3]] {
        match self.is_feasible() {
            true => &self.finding.history,
            false => &[],
        }
    }

    /// Its evaluations and seconds, which are also a history's first columns.
    pub fn length(&self) -> [f64; 2] {
        [self.finding.evaluations as f64, self.finding.seconds]
    }

    pub fn is_feasible(&self) -> bool {
        self.finding.cost.is_some() || !self.finding.front.is_empty()
    }
}

impl<'a> Entrant<'a> {
    fn new(case: &'a Case, store: &'a Store) -> Self {
        let varied = case.varied().map(|setting| format!(" {setting}"));
        let mut entrant = Self {
            case,
            name: case.algorithm.clone() + &String::from_iter(varied),
            runs: Vec::new(),
            failures: Vec::new(),
        };
        let stored = |&seed: &u64| store.records.get(&(case.key, seed));
        for record in case.seeds.iter().filter_map(stored) {
            match &record.result {
                Ok(finding) => entrant.runs.push(Run {
                    record,
                    finding,
                    indicators: None,
                }),
                Err(cause) => entrant.failures.push((record, cause)),
            }
        }
        entrant
    }

    /// How many of its runs found nothing feasible.
    pub fn infeasible(&self) -> usize {
        self.runs.iter().filter(|run| !run.is_feasible()).count()
    }

    /// Whether its runs have this column of [`Run::length`]. Nothing counts the evaluations that an
    /// outside algorithm makes by itself.
    pub fn is_timed(&self, column: usize) -> bool {
        column > 0 || self.runs.iter().all(|run| run.finding.evaluations > 0)
    }

    /// Its name in a figure.
    pub fn legend(&self) -> String {
        legend(&self.name, self.infeasible(), self.runs.len())
    }

    pub fn fronts(&self) -> Vec<&'a [Vec<f64>]> {
        self.runs.iter().map(|run| &run.finding.front[..]).collect()
    }
}

impl<'a> Group<'a> {
    /// The groups, with the measures that need no more than a run's own record.
    pub fn all(manifest: &'a Manifest, store: &'a Store) -> Vec<Self> {
        let group = |(number, subject)| Self {
            number,
            subject,
            entrants: Vec::new(),
            reference: None,
            compared: manifest.analysis.compare.clone(),
            yardstick: None,
            has_failed_points: false,
            has_costs: false,
        };
        let mut groups: Vec<_> = (1..).zip(&manifest.problems).map(group).collect();
        for case in &manifest.cases {
            (groups[case.problem].entrants).push(Entrant::new(case, store));
        }
        groups.par_iter_mut().for_each(Self::complete);
        groups
    }

    fn complete(&mut self) {
        let mut uses = HashMap::new();
        for entrant in &self.entrants {
            *uses.entry(entrant.name.clone()).or_insert(0) += 1;
        }
        for entrant in self.entrants.iter_mut().filter(|at| uses[&at.name] > 1) {
            entrant.name = entrant.case.full_name();
        }
        let has_failed = |run: &Run| run.finding.measure(Measure::FailedPoints).is_some();
        let has_failed_points = self.runs().any(has_failed);
        self.has_failed_points = has_failed_points;
        let has_costs = !self.has_fronts() || self.runs().any(|run| run.finding.cost.is_some());
        self.has_costs = has_costs;
        // A function's best may be next to 0, where a share of it means nothing.
        let costs = self.runs().filter_map(|run| Some(run.finding.cost?.real()));
        let best = self.subject.size.and(costs.reduce(f64::min));
        self.reference = self.subject.optimum.or(best).filter(|&cost| cost != 0.0);
    }

    /// Measures the fronts, which may take long, and settles what is compared.
    pub fn analyse(&mut self) -> Result<(), Error> {
        if self.has_fronts() {
            let fronts = Vec::from_iter(self.entrants.iter().flat_map(Entrant::fronts));
            let (yardstick, values) = indicators::measure(self.subject, &fronts)?;
            let runs = self.entrants.iter_mut().flat_map(|at| &mut at.runs);
            (runs.zip(values)).for_each(|(run, values)| run.indicators = Some(values));
            self.yardstick = Some(yardstick);
        }
        let asked = self.compared.iter().copied();
        self.compared = asked.filter(|&measure| self.has(measure)).collect();
        if self.compared.is_empty() {
            self.compared = match self.has_fronts() {
                true if self.has(Measure::IgdPlus) => {
                    vec![Measure::Hypervolume, Measure::Epsilon, Measure::IgdPlus]
                }
                true => vec![Measure::Hypervolume, Measure::Epsilon],
                false => vec![self.quality()],
            };
        }
        Ok(())
    }

    pub fn has_fronts(&self) -> bool {
        self.subject.goals.len() > 1
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run<'a>> {
        self.entrants.iter().flat_map(|entrant| &entrant.runs)
    }

    pub fn has(&self, measure: Measure) -> bool {
        self.runs().any(|run| self.value(run, measure).is_some())
    }

    /// -1 if larger values of a measure are better, and else 1.
    pub fn sign(&self, measure: Measure) -> f64 {
        match measure {
            Measure::Hypervolume | Measure::Solutions | Measure::Fits | Measure::ClockMhz => -1.0,
            Measure::Cost if self.subject.goals[0].1 => -1.0,
            _ => 1.0,
        }
    }

    /// The cost of a run that has found nothing feasible.
    pub fn worst(&self) -> f64 {
        self.sign(Measure::Cost) * f64::INFINITY
    }

    /// What results are shown in: the gap if there is a cost to measure it from.
    pub fn quality(&self) -> Measure {
        self.reference.map_or(Measure::Cost, |_| Measure::Gap)
    }

    pub fn gap(&self, cost: f64) -> Option<f64> {
        let share = |reference: f64| (cost - reference) / reference.abs();
        Some(share(self.reference?) * self.sign(Measure::Cost) * 100.0 + 0.0)
    }

    pub fn value(&self, run: &Run, measure: Measure) -> Option<f64> {
        let finding = run.finding;
        match measure {
            Measure::Cost if !self.has_costs => None,
            Measure::Cost => Some(finding.cost.map_or(self.worst(), |cost| cost.real())),
            Measure::Gap => self.gap(self.value(run, Measure::Cost)?),
            Measure::Hypervolume => Some(run.indicators?[0]),
            Measure::Epsilon => Some(run.indicators?[1]),
            Measure::IgdPlus => self
                .subject
                .reference_set
                .as_ref()
                .and(Some(run.indicators?[2])),
            Measure::Evaluations => Some(finding.evaluations as f64).filter(|&count| count > 0.0),
            Measure::Seconds => Some(finding.seconds),
            // An infeasible run never came to a solution, and so ranks last.
            Measure::SecondsToBest if !run.is_feasible() => Some(f64::INFINITY),
            Measure::MaxPeakRatio if !run.is_feasible() => {
                finding.measure(measure).and(Some(f64::INFINITY))
            }
            Measure::Solutions if !run.is_feasible() => finding.measure(measure).and(Some(0.0)),
            Measure::SecondsToBest => finding.seconds_to_best,
            Measure::BoardSecondsToTarget if finding.measure(measure) == Some(MISSED) => {
                Some(f64::INFINITY)
            }
            // Only runs with failed points store their number.
            Measure::FailedPoints if self.has_failed_points => {
                finding.measure(measure).or(Some(0.0))
            }
            _ => finding.measure(measure),
        }
    }

    /// The cost that makes a run a success, if the plan implies one, and where it comes from.
    pub fn success(&self) -> Option<(f64, &'static str)> {
        let budgets = self.entrants.iter().find_map(|at| at.case.limit("target"));
        self.subject.success(budgets).filter(|_| !self.has_fronts())
    }

    /// The worst median cost among these entrants that is finite.
    pub fn worst_median<'e>(
        &self,
        entrants: impl IntoIterator<Item = &'e Entrant<'e>>,
    ) -> Option<f64> {
        let sign = self.sign(Measure::Cost);
        let medians = (entrants.into_iter()).filter_map(|at| self.median(at, Measure::Cost));
        let medians = medians.filter(|median| median.is_finite());
        medians.max_by(|a, b| (a * sign).total_cmp(&(b * sign)))
    }

    /// The evaluations and seconds after which a run first had a cost as good as `target`.
    pub fn time_to(&self, run: &Run, target: f64) -> Option<[f64; 2]> {
        let sign = self.sign(Measure::Cost);
        let reached = (run.history().iter()).find(|at| at[2] * sign <= target * sign)?;
        Some([reached[0], reached[1]])
    }

    /// The start of its files' names: only plain letters of its label, which its number keeps apart.
    pub fn stem(&self) -> String {
        let label = self.subject.label.chars();
        let plain = label.filter(|letter| letter.is_ascii_alphanumeric() || *letter == '-');
        format!("{}_{}", self.number, String::from_iter(plain.take(40)))
    }

    pub fn sample(&self, entrant: &Entrant, measure: Measure) -> Vec<f64> {
        let runs = entrant.runs.iter();
        runs.filter_map(|run| self.value(run, measure)).collect()
    }

    pub fn median(&self, entrant: &Entrant, measure: Measure) -> Option<f64> {
        let summary = Summary::of(&self.sample(entrant, measure));
        summary.ok().map(|summary| summary.median())
    }

    /// The places of the entrants that have a measure, from the best median to the worst.
    pub fn ranking(&self, measure: Measure) -> Vec<usize> {
        let scored =
            |(index, entrant)| Some((self.median(entrant, measure)? * self.sign(measure), index));
        let mut all: Vec<_> = self
            .entrants
            .iter()
            .enumerate()
            .filter_map(scored)
            .collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().map(|pair| pair.1).collect()
    }

    /// The best `most` entrants by a measure, in the plan's order.
    pub fn leaders(&self, measure: Measure, most: usize) -> Vec<&Entrant<'a>> {
        let mut places = self.ranking(measure);
        places.truncate(most);
        places.sort_unstable();
        places.into_iter().map(|at| &self.entrants[at]).collect()
    }
}

/// A name in a figure, with how many of its runs found nothing feasible.
pub(super) fn legend(name: &str, infeasible: usize, runs: usize) -> String {
    match infeasible {
        0 => name.into(),
        _ => format!("{name} ({infeasible} of {runs} infeasible)"),
    }
}

/// The measures that any group compares, each once.
pub(super) fn compared(groups: &[Group]) -> Vec<Measure> {
    let mut measures = Vec::new();
    for &measure in groups.iter().flat_map(|group| &group.compared) {
        if !measures.contains(&measure) {
            measures.push(measure);
        }
    }
    measures
}
