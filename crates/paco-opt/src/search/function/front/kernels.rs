//! Our default for a front. An ant follows one member, and makes one of three [moves](super::moves)
//! from it. Members survive as in SMS-EMOA. Under constraints, some ants look for their
//! [edge](super::edge) instead, and a second colony [ignores them](super::relaxed).

use rand::RngExt;

use super::edge::Edge;
use super::moves::Parents;
use super::relaxed::WithRelaxed;
use super::successes::{Move, Successes, Trial};
use crate::search::front::{Selection, Survivors, Watched};
use crate::search::function::gradient::Repaired;
use crate::search::function::sampling::in_time;
use crate::search::function::{Built, Points, Recipe, Sample};
use crate::search::{Colony, Construct, Context, Random, State};

/// A guide is the best ranked of up to this many members, and of those the least crowded. Against
/// two by rank alone, that lifts the hypervolume of ZDT3 after 5,000 evaluations from 1.28 to 1.32.
const LARGEST_TOURNAMENT: usize = 8;
/// The two ends of each objective win any tournament, so it draws one for this many members an end.
const MEMBERS_PER_END: usize = 3;
/// Above two objectives, nearly all members have the first rank and the least crowded are often the
/// worst. So this share of guides is the foremost of a few members instead.
const FOREMOST_GUIDES: f64 = 0.4;
const FOREMOST_DRAWS: usize = 3;
/// An ant that lands on its guide draws again, this many times at most.
const MOST_DRAWS: usize = 8;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let members = recipe.members(100, 2)?;
    let ants = recipe.ants(20)?;
    let ends = 2 * recipe.space.function().goals().len();
    let mut share = |name, default, about| recipe.parameters.real(name, default, 0.0..=1.0, about);
    let differential = share(
        "valley",
        0.3,
        "the greatest share of ants that move all variables together",
    );
    let about = "once the front is full, the share of the others that move one variable far";
    let jump = share("jump", 0.7, about);
    let colony = || {
        let kernels = Kernels {
            capacity: members,
            tournament: (members / (MEMBERS_PER_END * ends)).clamp(2, LARGEST_TOURNAMENT),
            edge: Edge::default(),
            successes: Successes::default(),
            differential,
            jump,
        };
        let first = members.min(2 * ants).max(ants);
        let population = Survivors::new(members, first, Selection::Thinning);
        Box::new(Colony::new(ants, kernels, population))
    };
    let function = recipe.space.function();
    let mut algorithm = Repaired::boxed(recipe.space, colony());
    // No ant that ignores an equality meets it.
    if function.sides() > 0 && function.equalities() == 0 {
        algorithm = Box::new(WithRelaxed::new(algorithm, colony()));
    }
    Ok(Watched::boxed(algorithm))
}

struct Kernels {
    capacity: usize,
    tournament: usize,
    edge: Edge,
    successes: Successes,
    differential: f64,
    jump: f64,
}

impl Kernels {
    fn guide<'a>(
        &self,
        population: &'a Survivors<Points>,
        parents: &Parents<'a>,
        random: &mut Random,
    ) -> &'a Sample {
        if parents.members[0].score.costs.len() > 2 && random.random_bool(FOREMOST_GUIDES) {
            parents.foremost(FOREMOST_DRAWS, random)
        } else {
            population.tournament(self.tournament, random)
        }
    }

    /// A point near `guide`, and how it got there.
    fn follow(&self, parents: &Parents, guide: &Sample, random: &mut Random) -> (Vec<f64>, Move) {
        // A front that is still moving gains less by jumps. A full one may be a local front.
        let jump = match (parents.members.len() == self.capacity, parents.is_thorough) {
            (true, _) => self.jump,
            (false, true) => self.jump / 2.0,
            (false, false) => self.jump / 10.0,
        };
        let valley = self.differential * self.successes.valley();
        let (mut point, mut made) = (guide.solution.clone(), Move::Stepwise);
        for _ in 0..MOST_DRAWS {
            made = if random.random_bool(valley) {
                parents.along_valley(guide, &mut point, random);
                Move::Valley
            } else if random.random_bool(jump) {
                Move::Jump(parents.jump(&mut point, random))
            } else {
                parents.stepwise(guide, &mut point, random);
                Move::Stepwise
            };
            if point != guide.solution {
                break;
            }
        }
        (point, made)
    }
}

impl Construct<Points, Survivors<Points>> for Kernels {
    fn build(
        &mut self,
        context: &Context<Points>,
        population: &mut Survivors<Points>,
        count: usize,
    ) -> Vec<Vec<f64>> {
        let (space, members) = (context.space, population.queue());
        let parents = Parents::new(context, members, &self.successes);
        let feasible: Vec<_> = members.iter().filter(|at| at.score.is_feasible()).collect();
        let ant = |ant| {
            let random = &mut context.random(ant);
            if let Some(point) = self.edge.draw(space, &feasible, random) {
                return (point, None);
            }
            let guide = self.guide(population, &parents, random);
            let (point, made) = self.follow(&parents, guide, random);
            (point, Some(Trial::new(made, guide)))
        };
        let (points, trials) = in_time(context, count).map(ant).unzip();
        self.successes.expect(trials);
        points
    }

    fn learn(&mut self, _: &Context<Points>, population: &mut Survivors<Points>, ants: &[Sample]) {
        self.successes.learn(ants);
        self.edge.learn(population.queue(), ants);
    }

    fn save(&self) -> State {
        State::of(&(&self.edge, &self.successes))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        // Earlier releases saved the edge alone.
        let earlier = || Some((state.get()?, Successes::default()));
        (self.edge, self.successes) = state.get().or_else(earlier)?;
        Some(())
    }
}
