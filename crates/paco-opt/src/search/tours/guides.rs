//! Which members lay pheromone for an ant, and how it weighs the objectives.

use rand::RngExt;

use super::ants::{Guidance, Guide};
use super::trail::{Sides, Trail};
use super::walk::Tables;
use super::{Tour, Tours};
use crate::search::front::{Archive, ranks};
use crate::search::{Context, Memory, Population, Random};

/// PACO-MO (Angus 4.4): a random member of the archive and those with the most edges in common.
pub(super) struct Neighbourhood {
    /// The members that lay pheromone.
    pub size: usize,
    /// What each adds, in units of the initial pheromone.
    pub amount: f32,
}

impl Guide<Archive<Tours>> for Neighbourhood {
    type Shared = (Trail, Vec<f32>);

    fn prepare(
        &self,
        context: &Context<Tours>,
        tables: &Tables,
        archive: &Archive<Tours>,
    ) -> Self::Shared {
        let (space, members) = (context.space, archive.queue());
        let centre = &members[context.random(0).random_range(0..members.len())];
        let centre = Sides::of(space.frame(), &centre.solution);
        let away = |member: &Tour| centre.lacking(space.frame(), &member.solution) as f64;
        let chosen = least(members, self.size, away);
        // The average-rank weights: an objective counts by how many members are worse in it.
        let mut weights = vec![0.0; space.objectives().len()];
        for member in &chosen {
            let worse = |(axis, &cost): (usize, &f64)| {
                let is_worse = |other: &&Tour| other.score.costs[axis] > cost;
                members.iter().filter(is_worse).count() as f32
            };
            let own = summing_to_one(member.score.costs.iter().enumerate().map(worse).collect());
            (weights.iter_mut().zip(own)).for_each(|(weight, own)| *weight += own);
        }
        let tours = chosen.iter().map(|at| (&at.solution[..], self.amount));
        let trail = tables.weighed(Trail::of(space.frame(), tours));
        (trail, summing_to_one(weights))
    }

    fn lead(
        &self,
        guidance: &Guidance<Archive<Tours>, Self::Shared>,
        random: &mut Random,
        walk: impl FnOnce(&Trail, &[f32], &mut Random) -> Vec<u32>,
    ) -> Vec<u32> {
        walk(&guidance.shared.0, &guidance.shared.1, random)
    }
}

/// CPACO-MOTSP (Angus 7.4.1): every member by the inverse of its rank, and random weights.
pub(super) struct Ranked {
    /// What a member of the first rank adds, in units of the initial pheromone.
    pub amount: f32,
    pub margin: f32,
}

impl Guide<Population<Tours>> for Ranked {
    type Shared = Trail;

    fn prepare(
        &self,
        context: &Context<Tours>,
        tables: &Tables,
        population: &Population<Tours>,
    ) -> Trail {
        let members = population.members();
        let tours = members.iter().zip(ranks(&members));
        let tours = tours.map(|(at, rank)| (&at.solution[..], self.amount / (rank + 1) as f32));
        tables.weighed(Trail::of(context.space.frame(), tours))
    }

    fn lead(
        &self,
        guidance: &Guidance<Population<Tours>, Trail>,
        random: &mut Random,
        walk: impl FnOnce(&Trail, &[f32], &mut Random) -> Vec<u32>,
    ) -> Vec<u32> {
        let weights = random_weights(guidance.space, self.margin, random);
        walk(&guidance.shared, &weights, random)
    }
}

/// Our default: random weights, and the members of the archive that are best by those.
pub(super) struct Aimed {
    /// The members that lay pheromone.
    pub size: usize,
    /// What each adds, in units of the initial pheromone.
    pub amount: f32,
    pub margin: f32,
}

impl Guide<Archive<Tours>> for Aimed {
    type Shared = ();

    fn prepare(&self, _: &Context<Tours>, _: &Tables, _: &Archive<Tours>) {}

    fn lead(
        &self,
        guidance: &Guidance<Archive<Tours>, ()>,
        random: &mut Random,
        walk: impl FnOnce(&Trail, &[f32], &mut Random) -> Vec<u32>,
    ) -> Vec<u32> {
        let Guidance { space, tables, .. } = guidance;
        let weights = random_weights(space, self.margin, random);
        let cost = |member: &Tour| {
            let terms = member.score.costs.iter().zip(&tables.units).zip(&weights);
            let terms = terms.map(|((cost, unit), &weight)| cost / unit * f64::from(weight));
            terms.sum()
        };
        let chosen = least(guidance.memory.queue(), self.size, cost);
        let tours = chosen.iter().map(|at| (&at.solution[..], self.amount));
        let trail = tables.weighed(Trail::of(space.frame(), tours));
        walk(&trail, &weights, random)
    }
}

/// The `count` members with the least keys; of equals, the oldest.
fn least(members: &[Tour], count: usize, key: impl Fn(&Tour) -> f64) -> Vec<&Tour> {
    let mut chosen: Vec<(f64, &Tour)> = Vec::new();
    for member in members {
        let key = key(member);
        let place = chosen.partition_point(|other| other.0 <= key);
        if place < count {
            chosen.truncate(count - 1);
            chosen.insert(place, (key, member));
        }
    }
    chosen.into_iter().map(|(_, member)| member).collect()
}

/// Uniform weights: the gaps between sorted random numbers (Angus, Algorithm 12). Each then loses
/// `margin` of an equal share, so that some ants aim at the very ends of the front.
fn random_weights(space: &Tours, margin: f32, random: &mut Random) -> Vec<f32> {
    let count = space.objectives().len();
    let mut cuts: Vec<f32> = (1..count).map(|_| random.random()).collect();
    cuts.extend([0.0, 1.0]);
    cuts.sort_by(f32::total_cmp);
    let weight = |pair: &[f32]| (pair[1] - pair[0] - margin / count as f32).max(0.0);
    summing_to_one(cuts.windows(2).map(weight).collect())
}

/// Equal weights if all are 0.
fn summing_to_one(mut weights: Vec<f32>) -> Vec<f32> {
    let (total, count) = (weights.iter().sum::<f32>(), weights.len() as f32);
    for weight in &mut weights {
        *weight = if total > 0.0 {
            *weight / total
        } else {
            1.0 / count
        };
    }
    weights
}
