//! The default for one optimum: CMA-ES with restarts in two regimes, after BIPOP-CMA-ES (Hansen,
//! 2009). It is no ant algorithm.
//!
//! The regimes share the evaluations equally. One starts anywhere, with twice the offspring each
//! time, and so sees through ever more ruggedness. The other starts near the result of an earlier
//! run, with few.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::cma::{CmaRun, usual_ants};
use super::recipe::usual_most_points;
use super::sampling::{Wheel, in_time};
use super::{Built, Points, Recipe, Sample};
use crate::search::{Algorithm, Context, Space, State, best_of};

/// The first deviation of a run from anywhere, and of one from the user's point.
const WIDE: f64 = 0.25;
const WARM: f64 = 0.02;
const MOST_DOUBLINGS: u32 = 7;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    Ok(Box::new(Restarts {
        ants: recipe.cma_ants()?,
        capacity: recipe.members(10, 1)?,
        variables: recipe.space.variables().len(),
        ..Restarts::default()
    }))
}

#[derive(Default, Serialize, Deserialize)]
struct Restarts {
    ants: usize,
    capacity: usize,
    variables: usize,
    /// Best first.
    members: Vec<Sample>,
    #[serde(rename = "climb")]
    run: Option<CmaRun>,
    is_wide: bool,
    doublings: u32,
    /// The evaluations of wide runs, less those of the others.
    lead: i64,
}

impl Recipe<'_> {
    /// The parameter `ants` of the algorithms that run CMA-ES.
    pub(super) fn cma_ants(&mut self) -> Result<usize, crate::search::Error> {
        let about = "points built in an iteration; some restarts have more";
        self.points("ants", usual_ants(self.space), 4, about)
    }
}

impl Restarts {
    fn keep(&mut self, sample: &Sample) {
        let place = self.members.partition_point(|member| member.beats(sample));
        self.members.insert(place, sample.clone());
        self.members.dedup_by(|a, b| a.solution == b.solution);
        self.members.truncate(self.capacity);
    }

    fn restart(&mut self, context: &Context<Points>) -> CmaRun {
        let (space, random) = (context.space, &mut context.random(0));
        self.is_wide = self.lead <= 0 || self.members[0].score.is_failed();
        if self.is_wide {
            self.doublings = (self.doublings + 1).min(MOST_DOUBLINGS);
            let most = usual_most_points(space).min(4096);
            let ants = (self.ants << self.doublings).min(self.ants.max(most));
            return CmaRun::new(space, &space.random(random), WIDE, ants).lenient();
        }
        let ranks = 1..=self.members.len();
        let member = Wheel::new(ranks.map(|rank| 1.0 / (rank * rank) as f64)).spin(random);
        let width = WIDE * libm::pow(0.01, random.random());
        CmaRun::new(space, &self.members[member].solution, width, self.ants)
    }
}

impl Algorithm<Points> for Restarts {
    fn ants(&self) -> usize {
        self.run.as_ref().map_or(self.ants, CmaRun::ants)
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let uniform = |ant| context.space.random(&mut context.random(ant));
        match &mut self.run {
            Some(run) => run.ask(context, count),
            None => in_time(context, count).map(uniform).collect(),
        }
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        let Some(run) = &mut self.run else {
            let best = best_of(ants).filter(|best| !best.score.is_failed());
            self.run = best
                .map(|best| CmaRun::new(context.space, &best.solution, WIDE, self.ants).lenient());
            self.is_wide = true;
            return;
        };
        run.tell(context.space, ants);
        self.lead += ants.len() as i64 * if self.is_wide { 1 } else { -1 };
        if let Some(best) = run.best().filter(|_| run.is_done()).cloned() {
            self.keep(&best);
            self.run = Some(self.restart(&context.fork(0)));
        }
    }

    fn members(&self) -> Vec<&Sample> {
        let running = self.run.iter().flat_map(CmaRun::best);
        self.members.iter().chain(running).collect()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        members.iter().for_each(|member| self.keep(member));
        if let (None, Some(best)) = (&self.run, best_of(members)) {
            self.run = Some(CmaRun::new(context.space, &best.solution, WARM, self.ants));
        }
    }

    fn save(&self) -> State {
        State::of(self)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let fits = |saved: &Self| {
            (saved.variables, saved.ants, saved.capacity)
                == (self.variables, self.ants, self.capacity)
                && saved.run.iter().all(|run| run.fits(self.variables))
        };
        *self = state.get().filter(fits)?;
        Some(())
    }
}
