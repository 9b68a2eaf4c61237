//! The default for one optimum: climbs, one after another, and a population of their results.
//!
//! Two kinds of climb share the evaluations equally. One starts anywhere, with twice the ants each
//! time, and so sees through ever more ruggedness. The other starts near a member, with few ants.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::climb::{Climb, usual_ants};
use super::recipe::usual_most_points;
use super::sampling::{Wheel, in_time};
use super::{Built, Points, Recipe, Sample};
use crate::search::{Algorithm, Space, State, Turn, best_of};

/// The first deviation of a climb from anywhere, and of one from the user's point.
const WIDE: f64 = 0.25;
const WARM: f64 = 0.02;
const MOST_DOUBLINGS: u32 = 7;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    Ok(Box::new(Restarts {
        ants: recipe.climbers()?,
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
    climb: Option<Climb>,
    is_wide: bool,
    doublings: u32,
    /// The evaluations of wide climbs, less those of the others.
    lead: i64,
}

impl Recipe<'_> {
    /// The parameter `ants` of algorithms that climb.
    pub(super) fn climbers(&mut self) -> Result<usize, crate::search::Error> {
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

    fn restart(&mut self, turn: &Turn<Points>) -> Climb {
        let (space, random) = (turn.space, &mut turn.random(0));
        self.is_wide = self.lead <= 0 || self.members[0].score.is_failed();
        if self.is_wide {
            self.doublings = (self.doublings + 1).min(MOST_DOUBLINGS);
            let most = usual_most_points(space).min(4096);
            let ants = (self.ants << self.doublings).min(self.ants.max(most));
            return Climb::new(space, &space.random(random), WIDE, ants).lenient();
        }
        let ranks = 1..=self.members.len();
        let member = Wheel::new(ranks.map(|rank| 1.0 / (rank * rank) as f64)).spin(random);
        let width = WIDE * libm::pow(0.01, random.random());
        Climb::new(space, &self.members[member].solution, width, self.ants)
    }
}

impl Algorithm<Points> for Restarts {
    fn ants(&self) -> usize {
        self.climb.as_ref().map_or(self.ants, Climb::ants)
    }

    fn ask(&mut self, turn: &Turn<Points>, count: usize) -> Vec<Vec<f64>> {
        let uniform = |ant| turn.space.random(&mut turn.random(ant));
        match &mut self.climb {
            Some(climb) => climb.ask(turn, count),
            None => in_time(turn, count).map(uniform).collect(),
        }
    }

    fn tell(&mut self, turn: &Turn<Points>, ants: &[Sample]) {
        let Some(climb) = &mut self.climb else {
            let best = best_of(ants).filter(|best| !best.score.is_failed());
            self.climb =
                best.map(|best| Climb::new(turn.space, &best.solution, WIDE, self.ants).lenient());
            self.is_wide = true;
            return;
        };
        climb.tell(turn.space, ants);
        self.lead += ants.len() as i64 * if self.is_wide { 1 } else { -1 };
        if let Some(best) = climb.best().filter(|_| climb.is_done()).cloned() {
            self.keep(&best);
            self.climb = Some(self.restart(&turn.fork(0)));
        }
    }

    fn members(&self) -> Vec<&Sample> {
        let climbing = self.climb.iter().flat_map(Climb::best);
        self.members.iter().chain(climbing).collect()
    }

    fn welcome(&mut self, turn: &Turn<Points>, members: &[Sample]) {
        members.iter().for_each(|member| self.keep(member));
        if let (None, Some(best)) = (&self.climb, best_of(members)) {
            self.climb = Some(Climb::new(turn.space, &best.solution, WARM, self.ants));
        }
    }

    fn save(&self) -> State {
        State::of(self)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let fits = |saved: &Self| {
            (saved.variables, saved.ants, saved.capacity)
                == (self.variables, self.ants, self.capacity)
                && saved.climb.iter().all(|climb| climb.fits(self.variables))
        };
        *self = state.get().filter(fits)?;
        Some(())
    }
}
