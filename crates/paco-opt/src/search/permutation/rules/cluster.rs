//! Cluster-integrated ACO (sections 3.3 and 3.4 of its paper): ants with similar costs all deposit
//! as much as the best of them.

use rand::seq::index::sample;

use super::AntSystem;
use crate::search::Random;
use crate::search::permutation::{Feedback, Graph, Rule, Trails};

/// Lloyd's iteration ends far sooner, unless ties make it circle.
const MOST_ROUNDS: usize = 100;

/// How costs are grouped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clustering {
    /// This many blocks of equal width, from the least cost to the greatest (3.3.1).
    Grid(usize),
    /// This many clusters around their means (3.3.2).
    Means(usize),
    /// This many clusters around their medians.
    Medians(usize),
    /// Runs of costs whose gaps are within this multiple of the average gap (3.3.3).
    Density(f64),
}

impl Clustering {
    /// A cluster's number for each of the costs, which are in rising order. Numbers never fall.
    fn label(self, costs: &[f64], random: &mut Random) -> Vec<usize> {
        let (least, range) = (costs[0], costs[costs.len() - 1] - costs[0]);
        match self {
            Self::Grid(count) => {
                let block = |cost: &f64| ((cost - least) / range * count as f64) as usize;
                costs
                    .iter()
                    .map(|cost| block(cost).min(count.saturating_sub(1)))
                    .collect()
            }
            Self::Means(count) => lloyd(costs, count, random, |costs| {
                costs.iter().sum::<f64>() / costs.len() as f64
            }),
            Self::Medians(count) => lloyd(costs, count, random, |costs| {
                costs[(costs.len() - 1) / 2].midpoint(costs[costs.len() / 2])
            }),
            Self::Density(threshold) => {
                let widest = threshold * range / costs.len() as f64;
                let mut labels = vec![0];
                for (index, pair) in costs.windows(2).enumerate() {
                    labels.push(labels[index] + usize::from(pair[1] - pair[0] > widest));
                }
                labels
            }
        }
    }
}

/// Algorithms 8 and 9. On a line, a cluster is a run of the sorted costs.
fn lloyd(
    costs: &[f64],
    count: usize,
    random: &mut Random,
    centre: impl Fn(&[f64]) -> f64,
) -> Vec<usize> {
    let drawn = sample(random, costs.len(), count.clamp(1, costs.len()));
    let mut centres: Vec<_> = drawn.iter().map(|index| costs[index]).collect();
    let mut labels = Vec::new();
    for _ in 0..MOST_ROUNDS {
        centres.sort_by(f64::total_cmp);
        centres.dedup();
        let borders: Vec<_> = centres
            .windows(2)
            .map(|pair| pair[0].midpoint(pair[1]))
            .collect();
        let new: Vec<_> = costs
            .iter()
            .map(|&cost| borders.partition_point(|&border| border < cost))
            .collect();
        if new == labels {
            break;
        }
        labels = new;
        let mut first = 0;
        for run in labels.chunk_by(usize::eq) {
            centres[run[0]] = centre(&costs[first..first + run.len()]);
            first += run.len();
        }
    }
    labels
}

/// Ant System, with deposits that come from clusters.
pub struct Clustered {
    /// The ants and the evaporation.
    pub system: AntSystem,
    /// How costs are grouped.
    pub clustering: Clustering,
    /// Whether clusters deposit after Ant System's own update (3.4.3), or in its place (3.4.2).
    pub is_secondary: bool,
}

impl Rule for Clustered {
    fn initial(&self, graph: &Graph) -> f32 {
        self.system.initial(graph)
    }

    fn update(&mut self, trails: &mut Trails, mut feedback: Feedback) {
        let mut ants: Vec<_> = feedback.ants.iter().collect();
        ants.sort_by(|a, b| a.score.cost.real().total_cmp(&b.score.cost.real()));
        let costs: Vec<_> = ants.iter().map(|ant| ant.score.cost.real()).collect();
        let labels = self.clustering.label(&costs, &mut feedback.random);
        let quality = feedback.quality;
        let own = if self.is_secondary {
            feedback.ants
        } else {
            &[]
        };
        self.system.update(
            trails,
            Feedback {
                ants: own,
                ..feedback
            },
        );
        for (ant, label) in ants.iter().zip(&labels) {
            let leader = ants[labels.partition_point(|other| other < label)];
            // An infeasible ant takes its leader's cost, but keeps its own penalty.
            let mut grade = ant.score;
            grade.cost = leader.score.cost;
            trails.deposit(&ant.solution, quality.of(&grade));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, C, assert_levels, memory, teach};

    fn sizes(clustering: Clustering, costs: &[f64], seed: u64) -> Vec<usize> {
        let labels = clustering.label(
            costs,
            &mut crate::search::Context::new(&(), seed, 0).random(0),
        );
        labels.chunk_by(usize::eq).map(<[_]>::len).collect()
    }

    #[test]
    fn each_method_groups_in_its_own_way() {
        let costs = [0.0, 1.0, 2.0, 9.0, 11.0, 20.0];
        assert_eq!(sizes(Clustering::Grid(2), &costs, 0), [4, 2]);
        // The average gap is 20 / 6.
        assert_eq!(sizes(Clustering::Density(1.0), &costs, 0), [3, 2, 1]);
        assert_eq!(sizes(Clustering::Density(0.5), &costs, 0), [3, 1, 1, 1]);
        // An outlier drags a mean to itself from any start, but not a median.
        let costs = [0.0, 1.0, 2.0, 10.0, 11.0, 12.0, 90.0];
        assert!((0..20).all(|seed| sizes(Clustering::Means(2), &costs, seed) == [6, 1]));
        assert!((0..20).any(|seed| sizes(Clustering::Medians(2), &costs, seed) == [3, 4]));
        for clustering in [
            Clustering::Grid(3),
            Clustering::Means(9),
            Clustering::Density(1.0),
        ] {
            assert_eq!(sizes(clustering, &[5.0; 4], 0), [4]);
        }
    }

    #[test]
    fn a_cluster_deposits_as_its_best() {
        // A and B form one cluster, and both deposit 1. Ant System adds 1, 0.5 and 0.25.
        for (is_secondary, expected) in [(false, [3.5, 2.75, 2.75]), (true, [5.0, 4.0, 3.5])] {
            let system = AntSystem {
                ants: 3,
                evaporation: 0.5,
            };
            let mut memory = memory(Clustered {
                system,
                clustering: Clustering::Grid(2),
                is_secondary,
            });
            teach(&mut memory, &[(C, 40), (B, 20), (A, 10)]);
            assert_levels(&memory.trails, expected);
        }
    }
}
