//! The tables of tests.
//!
//! The rows of one problem in one table are a family: the chance that any of them names a better
//! algorithm where there is none is at most [`LEVEL`].

use super::data::{Entrant, Group, Run, compared};
use super::table::{Cell, INFEASIBLE, Table};
use crate::study::Error;
use crate::study::measures::Measure;
use paco_opt::measure::{Alternative, compare_surfaces, holm_among, kruskal_wallis, mann_whitney};

const LEVEL: f64 = 0.05;
/// With more algorithms than this, each is compared only with the best.
const MOST_PAIRED: usize = 10;

pub(super) fn tables(groups: &[Group], baseline: Option<&str>) -> Result<Vec<Table>, Error> {
    let mut tables = vec![any_difference(groups)?];
    for measure in compared(groups) {
        tables.push(pairwise(groups, measure, baseline)?);
    }
    tables.push(surfaces(groups, baseline)?);
    Ok(tables)
}

/// The pairs of entrants to test.
struct Family {
    pairs: Vec<[usize; 2]>,
    /// How many pairs the results could have led to. The correction counts them all: whichever
    /// entrant was luckiest would have been the one to test against.
    size: usize,
}

impl Family {
    /// A baseline with a grid is represented by its best point.
    fn of(group: &Group, measure: Measure, baseline: Option<&str>) -> Self {
        let mut all = group.ranking(measure);
        let is_baseline = |&&at: &&usize| Some(&*group.entrants[at].case.algorithm) == baseline;
        let best = all.first().filter(|_| all.len() > MOST_PAIRED);
        let pivot = all.iter().find(is_baseline).or(best).copied();
        let never_pivots = match all.iter().filter(is_baseline).count() {
            0 => 0,
            points => all.len() - points,
        };
        all.sort_unstable();
        let partners = |&first: &usize| {
            let seconds = all.iter().filter(move |&&second| first < second);
            seconds.map(move |&second| [first, second])
        };
        let pairs = match pivot {
            Some(pivot) => (all.iter().filter(|&&at| at != pivot).map(|&at| [at, pivot])).collect(),
            None => all.iter().flat_map(partners).collect(),
        };
        let pairs_among = |count: usize| count * count.saturating_sub(1) / 2;
        let size = pairs_among(all.len()) - pairs_among(never_pivots);
        Self { pairs, size }
    }

    fn corrected(&self, chances: impl Iterator<Item = f64>) -> Vec<f64> {
        holm_among(&Vec::from_iter(chances), self.size)
    }
}

/// Whether a problem has so many pairs for its seeds that not even a sample wholly ahead of another
/// would reach the level.
pub(super) fn lacks_seeds(group: &Group, baseline: Option<&str>) -> bool {
    let family = Family::of(group, group.compared[0], baseline);
    let runs = family.pairs.iter().flatten();
    let runs = runs.map(|&at| group.entrants[at].runs.len() as u32).max();
    let Some(runs) = runs else { return false };
    let [first, second] = [0..runs, runs..2 * runs].map(|at| Vec::from_iter(at.map(f64::from)));
    mann_whitney(&first, &second, Alternative::TwoSided)
        .is_ok_and(|test| test.p * family.size as f64 >= LEVEL)
}

/// A table with a row for each pair.
struct Verdicts {
    table: Table,
    /// The infeasible runs of each row's first and second entrant.
    infeasible: [Vec<usize>; 2],
}

impl Verdicts {
    fn new(name: &str, title: &str, note: &str, numbers: &[&str]) -> Self {
        let header = [&["problem", "first", "second"], numbers, &["better"]].concat();
        Self {
            table: Table::new(name, title, note, &header),
            infeasible: Default::default(),
        }
    }

    /// Adds a pair's names, its numbers, and which of the two is better, if either.
    fn add(
        &mut self,
        group: &Group,
        pair: [usize; 2],
        numbers: &[f64],
        p: f64,
        is_first_ahead: bool,
    ) {
        let pair = pair.map(|at| &group.entrants[at]);
        let [first, second] = pair.map(|at| &*at.name);
        let better = match (p < LEVEL, is_first_ahead) {
            (false, _) => Cell::Empty,
            (true, true) => first.into(),
            (true, false) => second.into(),
        };
        let names = [&*group.subject.label, first, second].map(Cell::from);
        let numbers = numbers.iter().copied().map(Cell::Number);
        (self.table.rows).push(names.into_iter().chain(numbers).chain([better]).collect());
        for (counts, entrant) in self.infeasible.iter_mut().zip(pair) {
            counts.push(entrant.infeasible());
        }
    }

    fn finish(mut self) -> Table {
        for (which, counts) in ["first", "second"].into_iter().zip(&self.infeasible) {
            (self.table).add_counts(&format!("{INFEASIBLE} runs of the {which}"), counts);
        }
        self.table
    }
}

fn any_difference(groups: &[Group]) -> Result<Table, Error> {
    let mut table = Table::new(
        "kruskal_wallis",
        "Do the algorithms differ at all?",
        "Kruskal-Wallis tests, corrected for ties.",
        &["problem", "measure", "algorithms", "H", "p"],
    );
    let mut infeasible = Vec::new();
    for group in groups {
        for &measure in &group.compared {
            let samples = group.entrants.iter().map(|at| group.sample(at, measure));
            let samples: Vec<_> = samples.filter(|sample| !sample.is_empty()).collect();
            if samples.len() > 1 {
                let test = kruskal_wallis(&samples)?;
                let names = [&*group.subject.label, measure.words()].map(Cell::from);
                let numbers = [samples.len() as f64, test.h, test.p].map(Cell::Number);
                table.rows.push(names.into_iter().chain(numbers).collect());
                infeasible.push(group.entrants.iter().map(Entrant::infeasible).sum());
            }
        }
    }
    table.add_counts(INFEASIBLE, &infeasible);
    Ok(table)
}

fn pairwise(groups: &[Group], measure: Measure, baseline: Option<&str>) -> Result<Table, Error> {
    let mut verdicts = Verdicts::new(
        &format!("mann_whitney_{}", measure.name()),
        &format!("Which is better in {}?", measure.words()),
        "Two-sided Mann-Whitney tests at the 5% level, with Holm's correction over all of a \
         problem's pairs that the results could have put here. The effect (Vargha and Delaney's A) \
         is the chance that a run of the first beats one of the second, where a tie counts half.",
        &["U", "p", "corrected p", "effect"],
    );
    for group in groups.iter().filter(|at| at.compared.contains(&measure)) {
        let family = Family::of(group, measure, baseline);
        let test = |pair: &[usize; 2]| {
            let [first, second] = pair.map(|at| group.sample(&group.entrants[at], measure));
            mann_whitney(&first, &second, Alternative::TwoSided)
        };
        let tests: Vec<_> = family.pairs.iter().map(test).collect::<Result<_, _>>()?;
        let corrected = family.corrected(tests.iter().map(|test| test.p));
        for ((pair, test), p) in family.pairs.into_iter().zip(tests).zip(corrected) {
            let effect = match group.sign(measure) < 0.0 {
                true => test.effect,
                false => 1.0 - test.effect,
            };
            verdicts.add(group, pair, &[test.u, test.p, p, effect], p, effect > 0.5);
        }
    }
    Ok(verdicts.finish())
}

fn surfaces(groups: &[Group], baseline: Option<&str>) -> Result<Table, Error> {
    let mut verdicts = Verdicts::new(
        "attainment",
        "Whose attainment surface is better?",
        "About 100 diagonal lines cross the fronts, and each run scores its mean rank on them. The \
         verdict is by a Mann-Whitney test of the scores at the 5% level, with Holm's correction. \
         The shares are of the lines on which one algorithm's runs are ahead by the same test, \
         uncorrected. Angus's statistic (2008, 7.3.4) is the p of Kruskal-Wallis between the two \
         median surfaces; it is for comparing with the thesis, and decides nothing.",
        &[
            "first ahead (%)",
            "second ahead (%)",
            "p",
            "corrected p",
            "Angus's statistic",
        ],
    );
    for group in groups.iter().filter(|group| group.has_fronts()) {
        let mut family = Family::of(group, Measure::Hypervolume, baseline);
        let has_points = |&at: &usize| group.entrants[at].runs.iter().any(Run::is_feasible);
        family.pairs.retain(|pair| pair.iter().any(has_points));
        let test = |pair: &[usize; 2]| {
            let [first, second] = pair.map(|at| group.entrants[at].fronts());
            compare_surfaces([&first[..], &second], LEVEL)
        };
        let tests: Vec<_> = family.pairs.iter().map(test).collect::<Result<_, _>>()?;
        let corrected = family.corrected(tests.iter().map(|test| test.p));
        for ((pair, test), p) in family.pairs.into_iter().zip(tests).zip(corrected) {
            let [first, second] = test.shares.map(|share| share * 100.0);
            let numbers = [first, second, test.p, p, test.median_p];
            verdicts.add(group, pair, &numbers, p, test.is_first_ahead);
        }
    }
    Ok(verdicts.finish())
}
