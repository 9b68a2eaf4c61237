//! The default for one optimum: CMA-ES with restarts in two regimes, after BIPOP-CMA-ES (Hansen,
//! 2009), beside [SQP from many starts](super::multistart) and [sweeps](super::sweep) along the
//! variables. It is no ant algorithm.
//!
//! One regime starts anywhere, with twice the offspring each time, and so sees through ever more
//! ruggedness. The other starts near a member, with few. The constants come from the first three
//! instances of BBOB, and from CEC 2006.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::cma::{CmaRun, fitness, usual_ants};
use super::multistart::{Multistart, by_rank, hop};
use super::recipe::usual_most_points;
use super::sampling::in_time;
use super::sweep::{self, Sweep};
use super::{Built, Points, Recipe, Sample};
use crate::problem::function::Variable;
use crate::search::{Algorithm, Context, Random, Space, State, best_of};

/// The first deviation of a run from anywhere, from the user's point, and from a sweep's result.
const WIDE: f64 = 0.25;
const WARM: f64 = 0.02;
const SWEPT: f64 = 0.001;
/// A run from the user's point narrows by this factor until it gains, or is as narrow as the least.
const NARROWING: f64 = 0.2;
const LEAST_WARM: f64 = 1e-8;
const MOST_DOUBLINGS: u32 = 7;
/// Wide runs get this many evaluations for each variable, and then this many times the others'.
const HEAD_START: i64 = 500;
const WIDE_SHARE: i64 = 3;
/// A run ends once its fitnesses differ by less than this share of what it lacks.
const HOPELESS: f64 = 0.001;
/// The evaluations of SQP for each of CMA-ES: while it leads under constraints, while an earlier
/// run leads there, and otherwise.
const LEADING_SHARE: f64 = 6.0;
const TRAILING_SHARE: f64 = 1.5;
const USUAL_SHARE: f64 = 0.15;
/// Without equalities, CMA-ES has this many evaluations for each variable to take the lead.
const GRACE: i64 = 80;
/// The share of the starts of SQP that are hops, without constraints and with them.
const HOPS: [f64; 2] = [0.4, 0.9];
/// The first step of SQP after a hop.
const HOP_REACH: f64 = 0.1;
/// No two members are closer than this share of the diagonal.
const TWINS: f64 = 1e-3;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    Ok(Box::new(Restarts {
        kept: Kept {
            ants: recipe.cma_ants()?,
            capacity: recipe.members(10, 1)?,
            variables: recipe.space.variables().len(),
            ..Kept::default()
        },
        step: recipe.step(),
        space: recipe.space.clone(),
    }))
}

struct Restarts {
    space: Points,
    step: Option<f64>,
    kept: Kept,
}

/// An SQP search goes first, then a sweep, and then the run.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Kept {
    ants: usize,
    capacity: usize,
    variables: usize,
    /// Best first.
    members: Vec<Sample>,
    #[serde(rename = "climb")]
    run: Option<CmaRun>,
    is_wide: bool,
    doublings: u32,
    /// The evaluations of wide runs, less a multiple of the others'.
    lead: i64,
    /// The deviation of a run from the user's point, until that has gained.
    warm: Option<f64>,
    local: Multistart,
    leader: Leader,
    /// Whether SQP is finishing the result of a run.
    is_polishing: bool,
    sweep: Option<Sweep>,
    /// The runs that have ended since a sweep last found a better valley.
    since_hit: u32,
}

/// What set the last record.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Leader {
    /// From a start of its own.
    #[default]
    Sqp,
    ThisRun,
    EarlierRun,
}

impl Recipe<'_> {
    /// The parameter `ants` of the algorithms that run CMA-ES.
    pub(super) fn cma_ants(&mut self) -> Result<usize, crate::search::Error> {
        let about = "points built in an iteration; some restarts have more";
        self.points("ants", usual_ants(self.space), 4, about)
    }

    /// The parameter `step`, if the user has set it.
    pub(super) fn step(&mut self) -> Option<f64> {
        let about = "the first step from a start, as a share of the ranges; 0 finds one";
        Some(self.parameters.real("step", 0.0, 0.0..=1.0, about)).filter(|&step| step > 0.0)
    }
}

impl Kept {
    fn keep(&mut self, space: &Points, sample: &Sample) {
        let is_twin = |at: &Sample| space.difference(&at.solution, &sample.solution) < TWINS;
        if (self.members.iter()).any(|member| is_twin(member) && !sample.beats(member)) {
            return;
        }
        self.members.retain(|member| !is_twin(member));
        let place = self.members.partition_point(|member| member.beats(sample));
        self.members.insert(place, sample.clone());
        self.members.truncate(self.capacity);
    }

    fn best(&self) -> Option<&Sample> {
        let running = self.run.iter().flat_map(CmaRun::best);
        best_of(self.members.first().into_iter().chain(running))
    }

    fn restart(&mut self, space: &Points, random: &mut Random) -> CmaRun {
        let head_start = HEAD_START * self.variables as i64;
        self.is_wide = self.lead <= head_start || self.members[0].score.is_failed();
        if self.is_wide {
            self.doublings = (self.doublings + 1).min(MOST_DOUBLINGS);
            let most = usual_most_points(space).min(4096);
            let ants = (self.ants << self.doublings).min(self.ants.max(most));
            return CmaRun::new(space, &space.random(random), WIDE, ants).lenient();
        }
        let member = by_rank(&self.members, random);
        let width = WIDE * libm::pow(0.01, random.random());
        CmaRun::new(space, &member.solution, width, self.ants)
    }

    /// A run around the best member, whose first iteration must beat that.
    fn warm_up(&mut self, space: &Points, width: f64) {
        self.run = Some(CmaRun::new(
            space,
            &self.members[0].solution,
            width,
            self.ants,
        ));
        self.warm = Some(width);
    }

    /// The evaluations of SQP for each of CMA-ES.
    fn share(&self, space: &Points) -> f64 {
        let function = space.function();
        let is_early = self.doublings == 0 && self.lead < GRACE * self.variables as i64;
        let share = match self.leader {
            Leader::Sqp if function.equalities() > 0 => return LEADING_SHARE,
            _ if function.sides() == 0 || is_early => USUAL_SHARE,
            Leader::Sqp => LEADING_SHARE,
            Leader::EarlierRun => TRAILING_SHARE,
            Leader::ThisRun => USUAL_SHARE,
        };
        // It leaves the integers as they are. A hop is the best way to try a switch or a category.
        let is_counted = |at: &&Variable| {
            at.categories().is_empty() && (at.range() > 1.0 || !at.is_integer && at.range() > 0.0)
        };
        let open = space.variables().iter().filter(is_counted).count();
        share * (space.reals().len() as f64 / open.max(1) as f64).powi(2)
    }

    fn tell_run(&mut self, space: &Points, ants: &[Sample], random: &mut Random) {
        let share = self.share(space);
        let Some(run) = &mut self.run else {
            if let Some(best) = best_of(ants).filter(|best| !best.score.is_failed()) {
                self.run = Some(CmaRun::new(space, &best.solution, WIDE, self.ants).lenient());
                self.local.start(space, &best.solution, WIDE);
                self.keep(space, best);
            }
            self.is_wide = true;
            return;
        };
        run.tell(space, ants);
        self.local.earn(space, ants.len(), share);
        self.lead += ants.len() as i64 * if self.is_wide { 1 } else { -WIDE_SHARE };
        let (Some(best), first) = (run.best(), self.members.first()) else {
            return;
        };
        if let Some(width) = self.warm.take().filter(|_| !best.beats(&self.members[0])) {
            return match width * NARROWING > LEAST_WARM {
                true => self.warm_up(space, width * NARROWING),
                false => self.run = Some(self.restart(space, random)),
            };
        }
        if best.score.is_feasible() && is_record(space, best, first) {
            self.leader = Leader::ThisRun;
        }
        let rival = first.filter(|first| first.beats(best) && best.score.is_feasible());
        let lack = rival.map_or(0.0, |first| fitness(&best.score) - fitness(&first.score));
        if run.is_done() || run.spread(space) < HOPELESS * lack {
            let best = best.clone();
            self.end_run(space, &best, random);
        }
    }

    fn end_run(&mut self, space: &Points, best: &Sample, random: &mut Random) {
        self.is_polishing = space.function().sides() > 0 && self.local.is_hopeful(space);
        if self.is_polishing {
            self.local.start(space, &best.solution, WARM);
        }
        if self.leader == Leader::ThisRun {
            self.leader = Leader::EarlierRun;
        }
        self.keep(space, best);
        self.run = Some(self.restart(space, random));
        self.since_hit += 1;
        if self.since_hit.is_power_of_two() && !self.members[0].score.is_failed() {
            self.sweep = Sweep::new(space, self.members[0].clone(), random);
        }
    }

    fn end_sweep(&mut self, space: &Points, sweep: &Sweep) {
        self.keep(space, &sweep.best);
        if sweep.hits > 0 {
            // The wide run that was to follow gets its turn after this one.
            self.doublings = self.doublings.saturating_sub(self.is_wide.into());
            (self.since_hit, self.is_wide, self.leader) = (0, false, Leader::ThisRun);
            self.run = Some(CmaRun::new(space, &sweep.best.solution, SWEPT, self.ants));
        }
    }

    fn tell_search(&mut self, space: &Points, ants: &[Sample]) {
        let feasible = self.best().filter(|best| best.score.is_feasible());
        let rival = feasible.map(|best| best.score.costs[0]);
        let Some(search) = self.local.tell(space, ants, rival) else {
            return;
        };
        let is_own = !std::mem::take(&mut self.is_polishing);
        if let Some(best) = search.best() {
            if is_own && is_record(space, best, self.best()) {
                self.leader = Leader::Sqp;
            }
            self.keep(space, best);
        }
        if let Some(width) = self.warm {
            self.warm_up(space, width);
        }
    }

    fn start_search(&mut self, space: &Points, random: &mut Random) {
        // While there are few members, there is more to find from elsewhere.
        let hops = HOPS[usize::from(space.function().sides() > 0)];
        let hops = hops.min(self.members.len() as f64 / (1.0 + self.members.len() as f64));
        let (point, reach) = match random.random_bool(hops) {
            true => (hop(space, &self.members, random), HOP_REACH),
            false => (space.random(random), libm::pow(0.03, random.random())),
        };
        self.local.start(space, &point, reach);
    }
}

/// Whether a sample beats the best so far, and is more than a copy of it with further digits.
fn is_record(space: &Points, sample: &Sample, best: Option<&Sample>) -> bool {
    best.is_none_or(|best| {
        sample.beats(best) && space.difference(&sample.solution, &best.solution) > TWINS
    })
}

impl Algorithm<Points> for Restarts {
    fn ants(&self) -> usize {
        match (self.kept.local.search(), &self.kept.sweep, &self.kept.run) {
            (Some(search), ..) => search.ants(),
            (_, Some(_), _) => sweep::PROBES,
            (.., run) => run.as_ref().map_or(self.kept.ants, CmaRun::ants),
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let (space, kept) = (context.space, &mut self.kept);
        let uniform = |ant| space.random(&mut context.random(ant));
        match (kept.local.search(), &kept.sweep, &mut kept.run) {
            (Some(search), ..) => search.ask(space, count),
            (_, Some(sweep), _) => sweep.ask(space, count, &mut context.random(0)),
            (.., Some(run)) => run.ask(context, count),
            _ => in_time(context, count).map(uniform).collect(),
        }
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        let (space, kept, random) = (
            context.space,
            &mut self.kept,
            &mut context.fork(0).random(0),
        );
        if kept.local.search().is_some() {
            kept.tell_search(space, ants);
        } else if kept.sweep.is_none() {
            kept.tell_run(space, ants, random);
        } else if let Some(ended) = kept.sweep.take_if(|sweep| !sweep.tell(space, ants)) {
            kept.end_sweep(space, &ended);
        }
        if kept.local.is_due() {
            kept.start_search(space, random);
        }
    }

    fn members(&self) -> Vec<&Sample> {
        let kept = &self.kept;
        let running = kept.run.iter().flat_map(CmaRun::best);
        let searching = kept.local.search().and_then(|search| search.best());
        let sweeping = kept.sweep.iter().map(|sweep| &sweep.best);
        (kept
            .members
            .iter()
            .chain(running)
            .chain(searching)
            .chain(sweeping))
        .collect()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        let (space, kept) = (context.space, &mut self.kept);
        members.iter().for_each(|member| kept.keep(space, member));
        if let (None, Some(best)) = (&kept.run, best_of(members)) {
            let width = self.step.unwrap_or(WARM);
            kept.warm_up(space, width);
            kept.local.start(space, &best.solution, width);
        }
    }

    fn save(&self) -> State {
        State::of(&self.kept)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let own = &self.kept;
        let fits = |saved: &Kept| {
            (saved.variables, saved.ants, saved.capacity) == (own.variables, own.ants, own.capacity)
                && saved.run.iter().all(|run| run.fits(own.variables))
                && saved.local.fits(&self.space)
                && saved.sweep.iter().all(|sweep| sweep.fits(&self.space))
                && (saved.warm.is_none() || !saved.members.is_empty())
        };
        self.kept = state.get().filter(fits)?;
        Some(())
    }
}
