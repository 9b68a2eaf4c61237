//! The default for every optimum: short climbs, whose tops form the population.
//!
//! The hill-valley test keeps a climb from starting on a peak that is known, ends one that strays
//! onto such a peak, and tells whether its top is new. Nothing here knows a radius, the number of
//! optima, their value or the budget.

mod archive;
mod ascent;
mod leap;
mod source;
mod valley;

use serde::{Deserialize, Serialize};

use super::sampling::in_time;
use super::{Built, Points, Recipe, Sample};
use crate::problem::function::Outcome;
use crate::search::{Algorithm, Random, Score, Space, State, Turn};
use archive::{Archive, Peak};
use ascent::{Ascent, Verdict};
use leap::Troupe;
use source::SAME;
use source::{Seed, Source};

/// The uniform points of the first round of scouts. Each round has twice as many, up to the most.
const FIRST_SCOUTS: usize = 32;
const MOST_SCOUTS: usize = 1024;
/// The points of a round of blends or leaps.
const JUMPS: usize = 32;
/// A source that finds a peak as good as the best gets back this many times what that cost.
const REFUND: f64 = 2.0;
/// How much more attention a peak gets if it improved on the one that it came from.
const VIGOUR: f64 = 8.0;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let (ants, capacity) = (recipe.climbers()?, recipe.members(1000, 1)?);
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
        scouts: FIRST_SCOUTS,
        seeds: Vec::new(),
        trial: Trial::of(Source::Scout),
        step: Step::Scout,
    }))
}

#[derive(Serialize, Deserialize)]
struct Peaks {
    ants: usize,
    polish: f64,
    variables: usize,
    /// It changes only between trials, so a step can hold a peak's index.
    archive: Archive,
    /// The evaluations charged to each source.
    spent: [f64; Source::ALL.len()],
    scouts: usize,
    /// What the last scouts found, best last.
    seeds: Vec<Seed>,
    trial: Trial,
    step: Step,
}

/// One attempt at a new peak.
#[derive(Serialize, Deserialize)]
struct Trial {
    source: Source,
    evaluations: f64,
    /// The score of the peak that it set out from.
    parent: Option<Outcome>,
}

impl Trial {
    fn of(source: Source) -> Self {
        Self {
            source,
            evaluations: 0.0,
            parent: None,
        }
    }
}

/// What the next iteration does.
#[derive(Serialize, Deserialize)]
enum Step {
    Scout,
    Blend,
    Leap(Troupe),
    Climb(Box<Ascent>),
    /// A hill-valley test between the peak of this index and a sample.
    Test(usize, Sample, Subject),
}

/// What that sample belongs to.
#[derive(Serialize, Deserialize)]
enum Subject {
    Seed(Seed),
    Climb(Box<Ascent>),
    Top(Peak),
}

impl Peaks {
    /// The first step of the source that is furthest behind its share and has something to do.
    fn next_trial(&mut self, space: &Points, random: &mut Random) -> Step {
        let mut sources = Source::ALL;
        let used = |source: Source| self.spent[source as usize] / source.share(self.polish);
        sources.sort_by(|&a, &b| used(a).total_cmp(&used(b)));
        let step = sources.into_iter().find_map(|source| {
            self.trial = Trial::of(source);
            self.begin(space, random)
        });
        step.expect("scouts always have something to do")
    }

    fn begin(&mut self, space: &Points, random: &mut Random) -> Option<Step> {
        let archive = &mut self.archive;
        let seed = match self.trial.source {
            Source::Scout => {
                let Some(seed) = self.seeds.pop() else {
                    return Some(Step::Scout);
                };
                if let Some(sample) = &seed.sample
                    && let Some((_, peak)) =
                        archive.nearest(space, &seed.point, archive.rank(sample))
                {
                    return Some(Step::Test(peak, sample.clone(), Subject::Seed(seed)));
                }
                seed
            }
            Source::Roam => source::roam(space, archive, random)?,
            Source::Blend => {
                return (archive.peaks.len() > 1 && self.variables > 1).then_some(Step::Blend);
            }
            Source::Leap => {
                let from = archive.leader(0.5, 0.3, random)?;
                self.trial.parent = Some(archive.peaks[from].top.score.clone());
                return Troupe::gather(space, archive, from, random).map(Step::Leap);
            }
            Source::Hop => {
                let from = archive.leader(0.1, 1.0, random)?;
                self.trial.parent = Some(archive.peaks[from].top.score.clone());
                source::hop(space, &archive.peaks[from], random)
            }
            Source::Polish => {
                let rough = archive.peaks.iter().position(|peak| !peak.is_settled)?;
                let peak = archive.peaks.remove(rough);
                Seed {
                    lore: peak.lore,
                    ..Seed::on(&peak.top, peak.blur, 1.0)
                }
            }
        };
        Some(self.ascend(space, seed))
    }

    fn ascend(&self, space: &Points, seed: Seed) -> Step {
        Step::Climb(Ascent::new(space, seed, self.trial.source, self.ants))
    }

    /// The step after this one; `None` ends the trial.
    fn advance(&mut self, space: &Points, ants: &[Sample], random: &mut Random) -> Option<Step> {
        let archive = &mut self.archive;
        let seed = match std::mem::replace(&mut self.step, Step::Scout) {
            Step::Scout => {
                archive.survey(ants);
                // A warm start's seeds are still waiting.
                self.seeds.splice(..0, source::scouted(space, ants, random));
                self.scouts = MOST_SCOUTS.min(2 * self.scouts);
                return None;
            }
            Step::Blend => source::landed(space, archive, ants, source::blended(archive).last()?)?,
            Step::Leap(mut troupe) => {
                if troupe.learn(space, ants) {
                    return Some(Step::Leap(troupe));
                }
                source::landed(space, archive, &troupe.members, &archive.peaks[troupe.from])?
            }
            Step::Climb(mut ascent) => {
                return match ascent.tell(space, archive, ants) {
                    Verdict::GoOn => Some(Step::Climb(ascent)),
                    Verdict::GiveUp => None,
                    Verdict::Check(peak, best) => {
                        Some(Step::Test(peak, best, Subject::Climb(ascent)))
                    }
                    Verdict::Top(peak) => self.topped(space, peak),
                };
            }
            Step::Test(known, sample, subject) => {
                let ends = [&sample, &archive.peaks[known].top];
                let is_apart = valley::divides(ends, ants, 10.0 * archive.tolerance(&sample));
                match subject {
                    Subject::Seed(seed) => is_apart.then_some(seed)?,
                    Subject::Climb(ascent) => return is_apart.then_some(Step::Climb(ascent)),
                    Subject::Top(peak) => {
                        self.keep(space, peak, (!is_apart).then_some(known));
                        return None;
                    }
                }
            }
        };
        Some(self.ascend(space, seed))
    }

    fn topped(&mut self, space: &Points, peak: Peak) -> Option<Step> {
        match self.archive.nearest(space, &peak.top.solution, usize::MAX) {
            _ if peak.top.score.is_failed() => {}
            Some((away, known)) if away > SAME => {
                return Some(Step::Test(known, peak.top.clone(), Subject::Top(peak)));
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
            self.spent[self.trial.source as usize] -= REFUND * self.trial.evaluations;
        } else if (self.trial.parent.iter()).any(|parent| peak.top.score.beats(parent)) {
            peak.lore.vigour = VIGOUR;
        }
        self.archive.insert(space, peak);
    }
}

impl Algorithm<Points> for Peaks {
    fn ants(&self) -> usize {
        match &self.step {
            Step::Scout => self.scouts,
            Step::Blend | Step::Leap(_) => JUMPS,
            Step::Climb(ascent) => ascent.climb.ants(),
            Step::Test(..) => valley::PROBES,
        }
    }

    fn ask(&mut self, turn: &Turn<Points>, count: usize) -> Vec<Vec<f64>> {
        let (space, archive, random) = (turn.space, &self.archive, &mut turn.random(0));
        match &mut self.step {
            Step::Scout => in_time(turn, count).map(|_| space.random(random)).collect(),
            Step::Blend => source::blends(space, archive, count, random),
            Step::Leap(troupe) => (0..count).map(|_| troupe.leap(space, random)).collect(),
            Step::Climb(ascent) => ascent.climb.ask(turn, count),
            Step::Test(known, sample, _) => {
                let probes = valley::probes(space, [sample, &archive.peaks[*known].top], random);
                probes.into_iter().take(count).collect()
            }
        }
    }

    fn tell(&mut self, turn: &Turn<Points>, ants: &[Sample]) {
        // The budget has ended within a test, which cannot decide on part of its probes.
        if matches!(self.step, Step::Test(..)) && ants.len() < valley::PROBES {
            return;
        }
        self.spent[self.trial.source as usize] += ants.len() as f64;
        self.trial.evaluations += ants.len() as f64;
        let random = &mut turn.fork(0).random(0);
        let next = self.advance(turn.space, ants, random);
        self.step = next.unwrap_or_else(|| self.next_trial(turn.space, random));
    }

    fn members(&self) -> Vec<&Sample> {
        let settled = self.archive.peaks.iter().filter(|peak| peak.is_settled);
        settled.map(|peak| &peak.top).collect()
    }

    fn welcome(&mut self, _: &Turn<Points>, members: &[Sample]) {
        let seeds = members.iter().rev().map(|at| Seed::on(at, 0.01, 1.0));
        self.seeds.extend(seeds);
    }

    fn save(&self) -> State {
        State::of(self)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let fits = |saved: &Self| match &saved.step {
            _ if (saved.variables, saved.ants) != (self.variables, self.ants) => false,
            Step::Test(peak, ..) if *peak >= saved.archive.peaks.len() => false,
            Step::Climb(ascent) | Step::Test(.., Subject::Climb(ascent)) => {
                ascent.climb.fits(self.variables)
            }
            _ => true,
        };
        *self = state.get().filter(fits)?;
        Some(())
    }
}
