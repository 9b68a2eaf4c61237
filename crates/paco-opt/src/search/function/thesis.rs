//! The colonies of Angus 4.5 and 6.3, and random search (8.2.2), as the thesis has them.

use libm::{exp, pow};

use super::sampling::{Wheel, gaussian, in_time, shrinking, stepwise};
use super::{Built, Points, Recipe, Sample};
use crate::problem::function::Variable;
use crate::search::niche::Sharing;
use crate::search::replacement::{Age, Crowding, Quality};
use crate::search::{Colony, Construct, Context, Intake, Population, Random, Space};

type Members = Population<Points>;

/// ACO for continuous domains (Algorithm 2).
pub(super) fn continuous_domains(recipe: &mut Recipe) -> Built {
    let ants = recipe.ants(2)?;
    let members = recipe.members(recipe.space.variables().len().max(50), 2)?;
    let about = "how far selection reaches down the ranks";
    let q = recipe.parameters.real("q", 1e-4, 1e-9..=100.0, about);
    let about = "the deviation over the mean distance to the other members";
    let xi = recipe.parameters.real("xi", 0.85, 0.0..=10.0, about);
    let population = Population::new(members, Intake::Best, Box::new(Quality)).starting_random();
    Ok(Box::new(Colony::new(ants, AroundOne { q, xi }, population)))
}

/// Draws every coordinate around one member.
struct AroundOne {
    q: f64,
    xi: f64,
}

impl Construct<Points, Members> for AroundOne {
    fn build(
        &mut self,
        context: &Context<Points>,
        memory: &mut Members,
        count: usize,
    ) -> Vec<Vec<f64>> {
        let members = memory.queue();
        let size = members.len() as f64;
        let weight = |rank: usize| exp(-0.5 * (rank as f64 / (self.q * size)).powi(2));
        let wheel = Wheel::new(ranks(members).into_iter().map(weight));
        let ant = |ant| {
            let random = &mut context.random(ant);
            let guide = &members[wheel.spin(random)].solution;
            let draw = |(index, variable): (usize, &Variable)| {
                let away = |member: &Sample| (member.solution[index] - guide[index]).abs();
                let spread = members.iter().map(away).sum::<f64>() / (size - 1.0);
                gaussian(variable, guide[index], self.xi * spread, random)
            };
            (context.space.variables().iter().enumerate().map(draw)).collect()
        };
        in_time(context, count).map(ant).collect()
    }
}

/// Crowding P-ACO (6.3.1), with the settings of Table 6.8.
pub(super) fn crowding(recipe: &mut Recipe) -> Built {
    let members = recipe.members(50, 1)?;
    let ants = recipe.ants(members)?;
    let selections = [
        ("rank", Selection::Rank),
        ("quality", Selection::Quality),
        ("unity", Selection::Unity),
    ];
    let about = "how members are weighted";
    let selection = (recipe.parameters).choice("selection", "quality", selections, about);
    let settings = [
        ("greedy", (2.0, 0.1)),
        ("balanced", (1.0, 0.5)),
        ("fair", (0.2, 1.0)),
    ];
    let about = "the defaults of alpha and window: from one optimum to many";
    let (alpha, window) = recipe.parameters.choice("setting", "fair", settings, about);
    let construct = AroundMany {
        selection,
        alpha: alpha_parameter(recipe, alpha),
        sharing: None,
        horizon: recipe.horizon(ants),
    };
    let population = crowded(recipe, members, window);
    Ok(Box::new(Colony::new(ants, construct, population)))
}

/// Fitness-sharing P-ACO (6.3.1). Each generation replaces the last.
pub(super) fn sharing(recipe: &mut Recipe) -> Built {
    let members = recipe.members(50, 1)?;
    let ants = recipe.ants(members)?;
    let about = "the niche radius, as a share of the box's diagonal";
    let radius = recipe.parameters.real("radius", 0.02, 1e-9..=1.0, about);
    let about = "the sharing function's exponent";
    let power = recipe.parameters.real("power", 1.0, 0.01..=100.0, about);
    let construct = AroundMany {
        selection: Selection::Quality,
        alpha: alpha_parameter(recipe, 1.4),
        sharing: Some(Sharing { radius, power }),
        horizon: recipe.horizon(ants),
    };
    let population = Population::new(members, Intake::All, Box::new(Age)).starting_random();
    Ok(Box::new(Colony::new(ants, construct, population)))
}

/// Uniform points, of which the best are kept.
pub(super) fn random(recipe: &mut Recipe) -> Built {
    let (members, ants) = (recipe.members(100, 1)?, recipe.ants(100)?);
    let population = Population::new(members, Intake::All, Box::new(Quality));
    Ok(Box::new(Colony::new(ants, uniform, population)))
}

/// Uniform points that meet crowding replacement (8.2.2).
pub(super) fn random_crowding(recipe: &mut Recipe) -> Built {
    let (members, ants) = (recipe.members(100, 1)?, recipe.ants(100)?);
    let population = crowded(recipe, members, 1.0);
    Ok(Box::new(Colony::new(ants, uniform, population)))
}

fn uniform(context: &Context<Points>, _: &Members, random: &mut Random) -> Vec<f64> {
    context.space.random(random)
}

fn crowded(recipe: &mut Recipe, members: usize, window: f64) -> Members {
    let about = "the share of the members among which a newcomer meets its nearest";
    let window = recipe.parameters.real("window", window, 0.0..=1.0, about);
    Population::new(members, Intake::All, Box::new(Crowding { window })).starting_random()
}

fn alpha_parameter(recipe: &mut Recipe, default: f64) -> f64 {
    let about = "the exponent of the members' weights";
    recipe.parameters.real("alpha", default, 0.0..=20.0, about)
}

/// Algorithms 7, 8 and 9.
#[derive(Clone, Copy)]
enum Selection {
    Rank,
    Quality,
    Unity,
}

impl Selection {
    fn weights(self, members: &[Sample]) -> Vec<f64> {
        let is_feasible = |member: &Sample| member.score.is_feasible();
        match self {
            Self::Unity => vec![1.0; members.len()],
            Self::Quality if members.iter().all(is_feasible) => {
                // Halves, so that the difference of any two costs is finite.
                let costs = members.iter().map(|member| member.score.costs[0] / 2.0);
                let best = costs.clone().fold(f64::INFINITY, f64::min);
                let worst = costs.clone().fold(best, f64::max);
                let quality = |cost| (worst - cost) / (worst - best).max(f64::MIN_POSITIVE);
                costs.map(quality).collect()
            }
            // Costs and violations have no common scale, but they have an order.
            Self::Rank | Self::Quality => {
                let ranks = ranks(members).into_iter();
                ranks.map(|rank| 1.0 / (rank + 1) as f64).collect()
            }
        }
    }
}

/// Draws each coordinate around another member (Algorithm 6).
struct AroundMany {
    selection: Selection,
    alpha: f64,
    sharing: Option<Sharing>,
    horizon: u64,
}

impl Construct<Points, Members> for AroundMany {
    fn build(
        &mut self,
        context: &Context<Points>,
        memory: &mut Members,
        count: usize,
    ) -> Vec<Vec<f64>> {
        let (space, members) = (context.space, memory.queue());
        let mut weights = self.selection.weights(members);
        if let Some(sharing) = self.sharing {
            let away =
                |a: usize, b: usize| space.difference(&members[a].solution, &members[b].solution);
            let counts = sharing.counts(context.threads, members.len(), away);
            (weights.iter_mut().zip(counts)).for_each(|(weight, count)| *weight /= count);
        }
        let wheel = Wheel::new(weights.into_iter().map(|weight| pow(weight, self.alpha)));
        let deviation = shrinking(context.evaluations, self.horizon);
        in_time(context, count)
            .map(|ant| stepwise(space, members, &wheel, deviation, &mut context.random(ant)))
            .collect()
    }
}

/// Each member's rank, from 0 for the best.
fn ranks(members: &[Sample]) -> Vec<usize> {
    let mut order: Vec<_> = (0..members.len()).collect();
    order.sort_by(|&a, &b| members[a].score.order(&members[b].score));
    let mut ranks = vec![0; members.len()];
    for (rank, member) in order.into_iter().enumerate() {
        ranks[member] = rank;
    }
    ranks
}
