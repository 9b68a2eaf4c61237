//! The default for every optimum: short runs of CMA-ES, whose results form an archive of peaks. It
//! is no ant algorithm.
//!
//! The hill-valley test keeps a run from starting on a peak that is known, ends one that strays
//! onto such a peak, and tells whether its result is new. Nothing here knows a radius, the number
//! of optima, their value or the budget.

mod archive;
mod differential;
mod hill_valley;
mod local_run;
mod seeding;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::gradient::Sqp;
use super::multistart::Multistart;
use super::sampling::in_time;
use super::{Built, Points, Recipe, Sample};
use crate::problem::function::Outcome;
use crate::search::{Algorithm, Context, Random, Score, Space, State, best_of};
use archive::{Archive, Hints, Peak};
use differential::DifferentialEvolution;
use local_run::{LocalRun, Verdict};
use seeding::SAME;
use seeding::{Seed, Seeding};

/// The points of the first uniform sample. Each sample has twice as many, up to the most.
const FIRST_SAMPLE: usize = 32;
const LARGEST_SAMPLE: usize = 1024;
/// The points of a round of recombination or differential evolution.
const JUMPS: usize = 32;
/// A seeding method that finds a peak as good as the best gets back this many times what that cost.
const REFUND: f64 = 2.0;
/// How much more attention a peak gets if it improved on the one that it came from.
const PRIORITY: f64 = 8.0;
/// The first deviation from the user's point.
const WARM: f64 = 0.01;
/// The evaluations of SQP for each other one, under constraints.
const LOCAL_SHARE: f64 = 1.0;
/// Its first step, which is short so that it stays on its peak.
const SQP_REACH: f64 = 0.02;
/// How far aside it starts under an equality.
const NUDGE: f64 = 2e-3;
/// Under constraints, tops this close are one without a test.
const SAME_ON_CONSTRAINTS: f64 = 1e-5;
/// A migrant within this share of the diagonal of a peak is on that peak.
const KNOWN: f64 = 1e-3;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let (ants, capacity) = (recipe.cma_ants()?, recipe.members(1000, 1)?);
    let about = "the share of the evaluations that finishes lesser optima";
    Ok(Box::new(Peaks {
        ants,
        polish: recipe.parameters.real("polish", 0.08, 0.001..=0.9, about),
        variables: recipe.space.variables().len(),
        archive: Archive {
            capacity,
            ..Archive::default()
        },
        spent: [0.0; _],
        sample_size: FIRST_SAMPLE,
        seeds: Vec::new(),
        trial: Trial::of(Seeding::NearestBetter),
        step: Step::NearestBetter,
        local: Multistart::default(),
        rough_top: None,
        migrant: Vec::new(),
        fixed: Some((recipe.space.clone(), recipe.step())),
    }))
}

#[derive(Serialize, Deserialize)]
struct Peaks {
    ants: usize,
    polish: f64,
    variables: usize,
    /// It changes only between trials, so a step can hold a peak's index.
    archive: Archive,
    /// The evaluations charged to each seeding method.
    spent: [f64; Seeding::ALL.len()],
    #[serde(rename = "scouts")]
    sample_size: usize,
    /// What the last uniform samples found, best last.
    seeds: Vec<Seed>,
    trial: Trial,
    step: Step,
    /// Under constraints, SQP searches between the trials.
    #[serde(default)]
    local: Multistart,
    /// The result of a run, while SQP takes it along the constraints.
    #[serde(default)]
    rough_top: Option<Peak>,
    /// The last point that came from another island.
    #[serde(default)]
    migrant: Vec<f64>,
    /// The function, and the parameter `step`.
    #[serde(skip)]
    fixed: Option<(Points, Option<f64>)>,
}

/// One attempt at a new peak.
#[derive(Serialize, Deserialize)]
struct Trial {
    #[serde(rename = "source")]
    seeding: Seeding,
    evaluations: f64,
    /// The score of the peak that it set out from.
    parent: Option<Outcome>,
}

impl Trial {
    fn of(seeding: Seeding) -> Self {
        Self {
            seeding,
            evaluations: 0.0,
            parent: None,
        }
    }
}

/// What the next iteration does.
#[derive(Serialize, Deserialize)]
enum Step {
    #[serde(rename = "Scout")]
    NearestBetter,
    #[serde(rename = "Blend")]
    Recombination,
    #[serde(rename = "Leap")]
    Differential(DifferentialEvolution),
    #[serde(rename = "Climb")]
    CmaRun(Box<LocalRun>),
    /// That of the SQP search.
    Sqp,
    /// A hill-valley test between the peak of this index and a sample.
    Test(usize, Box<Sample>, Box<Subject>),
}

impl Step {
    fn test(peak: usize, sample: Sample, subject: Subject) -> Self {
        Self::Test(peak, sample.into(), subject.into())
    }
}

/// What that sample belongs to.
#[derive(Serialize, Deserialize)]
enum Subject {
    Seed(Seed),
    #[serde(rename = "Climb")]
    CmaRun(Box<LocalRun>),
    Top(Peak),
}

impl Peaks {
    /// The first step of the seeding method that is furthest behind its share and has work.
    fn next_trial(&mut self, space: &Points, random: &mut Random) -> Step {
        self.trial = Trial::of(Seeding::NearestBetter);
        if self.local.is_due() {
            self.local.start(space, &space.random(random), SQP_REACH);
        }
        if self.local.search().is_some() {
            return Step::Sqp;
        }
        let mut seedings = Seeding::ALL;
        let used = |seeding: Seeding| self.spent[seeding as usize] / seeding.share(self.polish);
        seedings.sort_by(|&a, &b| used(a).total_cmp(&used(b)));
        let step = seedings.into_iter().find_map(|seeding| {
            self.trial = Trial::of(seeding);
            self.begin(space, random)
        });
        step.expect("uniform sampling always has work")
    }

    fn begin(&mut self, space: &Points, random: &mut Random) -> Option<Step> {
        let archive = &mut self.archive;
        let seed = match self.trial.seeding {
            Seeding::NearestBetter => {
                let Some(seed) = self.seeds.pop() else {
                    return Some(Step::NearestBetter);
                };
                if let Some(sample) = &seed.sample
                    && let Some((_, peak)) =
                        archive.nearest(space, &seed.point, archive.rank(sample))
                {
                    return Some(Step::test(peak, sample.clone(), Subject::Seed(seed)));
                }
                seed
            }
            Seeding::Farthest => seeding::farthest(space, archive, random)?,
            Seeding::Recombination => {
                return (archive.peaks.len() > 1 && self.variables > 1)
                    .then_some(Step::Recombination);
            }
            Seeding::Differential => {
                let from = archive.leader(0.5, 0.3, random)?;
                self.trial.parent = Some(archive.peaks[from].top.score.clone());
                return DifferentialEvolution::gather(space, archive, from, random)
                    .map(Step::Differential);
            }
            Seeding::BasinHop => {
                let from = archive.leader(0.1, 1.0, random)?;
                self.trial.parent = Some(archive.peaks[from].top.score.clone());
                seeding::basin_hop(space, &archive.peaks[from], random)
            }
            Seeding::Polish => {
                let unsettled = archive.peaks.iter().position(|peak| !peak.is_settled)?;
                let peak = archive.peaks.remove(unsettled);
                Seed {
                    hints: peak.hints,
                    ..Seed::on(&peak.top, peak.final_width, 1.0)
                }
            }
        };
        Some(self.start_run(space, seed))
    }

    fn start_run(&self, space: &Points, seed: Seed) -> Step {
        Step::CmaRun(LocalRun::new(space, seed, self.trial.seeding, self.ants))
    }

    /// The step after this one; `None` ends the trial.
    fn advance(&mut self, space: &Points, ants: &[Sample], random: &mut Random) -> Option<Step> {
        let archive = &mut self.archive;
        let seed = match std::mem::replace(&mut self.step, Step::NearestBetter) {
            Step::NearestBetter => {
                archive.survey(ants);
                // A warm start's seeds are still waiting.
                self.seeds
                    .splice(..0, seeding::nearest_better(space, ants, random));
                self.sample_size = LARGEST_SAMPLE.min(2 * self.sample_size);
                return None;
            }
            Step::Sqp => {
                let Some(search) = self.local.tell(space, ants, None) else {
                    return Some(Step::Sqp);
                };
                return self.descended(space, &search);
            }
            Step::Recombination => {
                seeding::promising(space, archive, ants, seeding::parents(archive).last()?)?
            }
            Step::Differential(mut evolution) => {
                if evolution.learn(space, ants) {
                    return Some(Step::Differential(evolution));
                }
                seeding::promising(
                    space,
                    archive,
                    &evolution.members,
                    &archive.peaks[evolution.from],
                )?
            }
            Step::CmaRun(mut local_run) => {
                let has_sqp = space.function().sides() > 0 && self.local.is_hopeful(space);
                return match local_run.tell(space, archive, ants, has_sqp) {
                    Verdict::GoOn => Some(Step::CmaRun(local_run)),
                    Verdict::GiveUp => None,
                    Verdict::Check(peak, best) => {
                        Some(Step::test(peak, best, Subject::CmaRun(local_run)))
                    }
                    Verdict::Top(peak) if has_sqp => {
                        let start = nudged(space, &peak.top.solution, random);
                        self.local.start(space, &start, SQP_REACH);
                        self.rough_top = Some(peak);
                        None
                    }
                    Verdict::Top(peak) => self.topped(space, peak),
                };
            }
            Step::Test(known, sample, subject) => {
                let ends = [&*sample, &archive.peaks[known].top];
                let is_apart = hill_valley::divides(ends, ants, 10.0 * archive.tolerance(&sample));
                match *subject {
                    Subject::Seed(seed) => is_apart.then_some(seed)?,
                    Subject::CmaRun(local_run) => {
                        return is_apart.then_some(Step::CmaRun(local_run));
                    }
                    Subject::Top(peak) => {
                        self.keep(space, peak, (!is_apart).then_some(known));
                        return None;
                    }
                }
            }
        };
        Some(self.start_run(space, seed))
    }

    /// The step after an SQP search; `None` ends the trial.
    fn descended(&mut self, space: &Points, search: &Sqp) -> Option<Step> {
        let rough = self.rough_top.take();
        let Some(top) = search.optimum() else {
            // A run that has stuck on an equality is at no optimum.
            let is_stuck = |peak: &Peak| {
                space.function().equalities() > 0
                    && self.local.has_converged()
                    && search.best().is_some_and(|best| best.beats(&peak.top))
            };
            return self.topped(space, rough.filter(|peak| !is_stuck(peak))?);
        };
        let is_as_good = |peak: &Peak| {
            peak.top.beats(top)
                && space.difference(&peak.top.solution, &top.solution) < SAME_ON_CONSTRAINTS
        };
        let peak = Peak {
            top: (rough.as_ref().filter(|peak| is_as_good(peak)))
                .map_or(top, |peak| &peak.top)
                .clone(),
            final_width: SAME,
            is_settled: true,
            isolation: 1.0,
            hints: rough.map_or(Hints::new(SQP_REACH), |peak| peak.hints),
        };
        self.topped(space, peak)
    }

    fn topped(&mut self, space: &Points, peak: Peak) -> Option<Step> {
        match self.archive.nearest(space, &peak.top.solution, usize::MAX) {
            _ if peak.top.score.is_failed() => {}
            // The probes between two points of a curved constraint would all miss it.
            Some((away, known)) if away < SAME_ON_CONSTRAINTS && space.function().sides() > 0 => {
                self.keep(space, peak, Some(known));
            }
            Some((away, known)) if away > SAME => {
                return Some(Step::test(known, peak.top.clone(), Subject::Top(peak)));
            }
            nearest => self.keep(space, peak, nearest.map(|(_, known)| known)),
        }
        None
    }

    /// Adds a peak, which may be a known one found again.
    fn keep(&mut self, space: &Points, mut peak: Peak, known: Option<usize>) {
        if let Some(known) = known {
            return self.archive.merge(space, known, peak);
        }
        if self.archive.is_global(&peak.top) {
            self.spent[self.trial.seeding as usize] -= REFUND * self.trial.evaluations;
        } else if (self.trial.parent.iter()).any(|parent| peak.top.score.beats(parent)) {
            peak.hints.priority = PRIORITY;
        }
        self.archive.insert(space, peak);
    }
}

/// Under an equality, a run may stick at a maximum or a saddle that a seed has hit exactly. SQP
/// would stay there too, so it starts a little aside.
fn nudged(space: &Points, point: &[f64], random: &mut Random) -> Vec<f64> {
    let mut point = point.to_vec();
    let reals = space.reals().iter();
    for &index in reals.filter(|_| space.function().equalities() > 0) {
        let variable = &space.variables()[index];
        let step = random.random_range(-NUDGE..NUDGE) * variable.range();
        point[index] = variable.nearest(point[index] + step);
    }
    point
}

impl Algorithm<Points> for Peaks {
    fn ants(&self) -> usize {
        match &self.step {
            Step::NearestBetter => self.sample_size,
            Step::Recombination | Step::Differential(_) => JUMPS,
            Step::CmaRun(local_run) => local_run.run.ants(),
            Step::Test(..) => hill_valley::PROBES,
            Step::Sqp => self.local.ants(),
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let (space, archive, random) = (context.space, &self.archive, &mut context.random(0));
        match &mut self.step {
            Step::NearestBetter => in_time(context, count)
                .map(|_| space.random(random))
                .collect(),
            Step::Recombination => seeding::recombinations(space, archive, count, random),
            Step::Differential(evolution) => {
                (0..count).map(|_| evolution.trial(space, random)).collect()
            }
            Step::CmaRun(local_run) => local_run.run.ask(context, count),
            Step::Sqp => self.local.ask(space, count),
            Step::Test(known, sample, _) => {
                let probes =
                    hill_valley::probes(space, [&**sample, &archive.peaks[*known].top], random);
                probes.into_iter().take(count).collect()
            }
        }
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        // The budget has ended within a test, which cannot decide on part of its probes.
        if matches!(self.step, Step::Test(..)) && ants.len() < hill_valley::PROBES {
            return;
        }
        if !matches!(self.step, Step::Sqp) {
            self.spent[self.trial.seeding as usize] += ants.len() as f64;
            self.trial.evaluations += ants.len() as f64;
            if context.space.function().sides() > 0 {
                self.local.earn(context.space, ants.len(), LOCAL_SHARE);
            }
        }
        let random = &mut context.fork(0).random(0);
        let next = self.advance(context.space, ants, random);
        self.step = next.unwrap_or_else(|| self.next_trial(context.space, random));
    }

    fn members(&self) -> Vec<&Sample> {
        let settled = self.archive.peaks.iter().filter(|peak| peak.is_settled);
        settled.map(|peak| &peak.top).collect()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        let width = self
            .fixed
            .as_ref()
            .and_then(|fixed| fixed.1)
            .unwrap_or(WARM);
        let seeds = members.iter().rev().map(|at| Seed::on(at, width, 1.0));
        self.seeds.extend(seeds);
        if let Some(best) = best_of(members)
            && matches!(self.step, Step::NearestBetter)
        {
            self.local.start(context.space, &best.solution, width);
            self.step = self.next_trial(context.space, &mut context.random(0));
        }
    }

    /// A migrant becomes a seed, once, unless it is on a known peak.
    fn immigrate(&mut self, context: &Context<Points>, migrants: &[Sample]) {
        for migrant in migrants {
            let mut distances = self.archive.distances(context.space, &migrant.solution);
            if migrant.solution != self.migrant && distances.all(|(away, _)| away > KNOWN) {
                self.seeds.push(Seed::on(migrant, KNOWN, 1.0));
                self.migrant.clone_from(&migrant.solution);
            }
        }
    }

    fn save(&self) -> State {
        State::of(self)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let fits = |saved: &Self| match &saved.step {
            _ if (saved.variables, saved.ants) != (self.variables, self.ants) => false,
            Step::Test(peak, ..) if *peak >= saved.archive.peaks.len() => false,
            Step::CmaRun(local_run) => local_run.run.fits(self.variables),
            Step::Test(.., subject) if let Subject::CmaRun(local_run) = &**subject => {
                local_run.run.fits(self.variables)
            }
            Step::Sqp => saved.local.search().is_some(),
            _ => true,
        };
        let saved = state.get().filter(fits)?;
        saved.local.fits(&self.fixed.as_ref()?.0).then_some(())?;
        *self = Self {
            fixed: self.fixed.take(),
            ..saved
        };
        Some(())
    }
}
