//! Ant Colony System whose ants choose their own parameters, as they choose edges (Randall 2).

use rand::RngExt;

use super::rules::ColonySystem;
use super::stepwise::{AntParameters, Stepwise};
use super::{Choice, Graded, Permutations, Pheromone, Rule};
use crate::search::{AdaptiveParameter, Construct, Context, Random, State, roulette};

const Q0: usize = 0;
const BETA: usize = 1;
const LOCAL: usize = 2;
const GLOBAL: usize = 3;
/// The paper's beta runs from -5 to -1, as the exponent of a cost.
#[rustfmt::skip]
pub(super) const ADAPTED: [AdaptiveParameter; 4] = [
    AdaptiveParameter { name: "q0", about: "the probability of a greedy choice", range: (0.0, 1.0) },
    AdaptiveParameter { name: "beta", about: "the exponent of the heuristic", range: (1.0, 5.0) },
    AdaptiveParameter { name: "local_evaporation", about: "the share lost where an ant passes", range: (0.0, 1.0) },
    AdaptiveParameter { name: "evaporation", about: "the share of pheromone lost in an update", range: (0.0, 1.0) },
];

/// For each parameter, one of its divisions, counted from 0.
type Divisions = [usize; 4];

pub(super) struct Adaptive {
    stepwise: Stepwise,
    divisions: usize,
    /// For each parameter, the pheromone on each division.
    levels: [Vec<f32>; 4],
    initial: f32,
    /// What each ant chose last.
    ants: Vec<Divisions>,
    /// What the last ant to beat the best solution so far had chosen.
    champion: Option<Divisions>,
}

impl Adaptive {
    pub fn new(memory: &Pheromone<ColonySystem>, ants: usize, divisions: usize) -> Self {
        let initial = memory.rule.initial(memory.trails.graph());
        Self {
            stepwise: Stepwise::default(),
            divisions,
            levels: [(); 4].map(|()| vec![initial; divisions]),
            initial,
            ants: vec![[(divisions - 1) / 2; 4]; ants],
            champion: None,
        }
    }

    /// Equation 1.
    fn value(&self, chosen: Divisions, parameter: usize) -> f64 {
        let (low, high) = ADAPTED[parameter].range;
        low + (chosen[parameter] + 1) as f64 / self.divisions as f64 * (high - low)
    }

    /// An ant chooses new values under its old ones, and wears down their pheromone.
    fn choose(&mut self, ant: usize, random: &mut Random) -> AntParameters {
        let (q0, rate) = (
            self.value(self.ants[ant], Q0),
            self.value(self.ants[ant], LOCAL) as f32,
        );
        for (levels, division) in self.levels.iter_mut().zip(&mut self.ants[ant]) {
            *division = if random.random_bool(q0.min(1.0)) {
                // Among equals it stays where it is, which at first is the middle.
                (0..levels.len()).fold(*division, |best, other| {
                    if levels[other] > levels[best] {
                        other
                    } else {
                        best
                    }
                })
            } else {
                roulette(levels.iter().map(|&level| level.into()), random).unwrap_or(*division)
            };
            levels[*division] += rate * (self.initial - levels[*division]);
        }
        let choice = Choice {
            alpha: 1.0,
            beta: self.value(self.ants[ant], BETA),
            q0: self.value(self.ants[ant], Q0),
        };
        AntParameters {
            choice,
            local_evaporation: self.value(self.ants[ant], LOCAL) as f32,
        }
    }
}

impl Construct<Permutations, Pheromone<ColonySystem>> for Adaptive {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        memory: &mut Pheromone<ColonySystem>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        let prepare = |ant| {
            let mut random = context.random(ant);
            (self.choose(ant, &mut random), random)
        };
        let ants = (0..count).map(prepare).collect();
        self.stepwise.walk(memory, ants, &|| context.must_stop())
    }

    /// As on the map, the best so far is reinforced, and its ant's global rate serves for both.
    /// To reward an iteration's best would be to reward the ants that only copy the best so far:
    /// `q0` then climbs to 1, and stays.
    fn learn(
        &mut self,
        _: &Context<Permutations>,
        memory: &mut Pheromone<ColonySystem>,
        ants: &[Graded],
    ) {
        let mut best = memory.best();
        for (&chosen, ant) in self.ants.iter().zip(ants) {
            if best.is_none_or(|best| ant.beats(best)) {
                (self.champion, best) = (Some(chosen), Some(ant));
            }
        }
        let Some((chosen, best)) = self.champion.zip(best) else {
            return;
        };
        let (rate, quality) = (
            self.value(chosen, GLOBAL) as f32,
            memory.quality.of(&best.score),
        );
        for (levels, division) in self.levels.iter_mut().zip(chosen) {
            levels[division] += rate * (quality - levels[division]);
        }
        memory.rule.evaporation = rate;
    }

    fn adapted(&self) -> Vec<f64> {
        let mean = |parameter| {
            let values = self.ants.iter().map(|&ant| self.value(ant, parameter));
            values.sum::<f64>() / self.ants.len() as f64
        };
        (0..ADAPTED.len()).map(mean).collect()
    }

    fn save(&self) -> State {
        State::of(&(&self.levels, &self.ants, self.champion))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let count = self.ants.len();
        (self.levels, self.ants, self.champion) = state.get()?;
        let mut chosen = self.ants.iter().chain(&self.champion);
        let fits = self.ants.len() == count
            && self
                .levels
                .iter()
                .all(|levels| levels.len() == self.divisions)
            && chosen.all(|chosen| chosen.iter().all(|&division| division < self.divisions));
        fits.then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, graded, memory, square, teach};

    #[test]
    fn the_ant_with_the_best_so_far_reinforces_its_own_values() {
        let mut memory = memory(ColonySystem { evaporation: 0.0 });
        let mut adaptive = Adaptive::new(&memory, 2, 20);
        assert_eq!(
            [0, 1, 2, 3].map(|parameter| adaptive.value(adaptive.ants[0], parameter)),
            [0.5, 3.0, 0.5, 0.5]
        );
        adaptive.ants[1] = [19, 0, 9, 4];
        assert_eq!(adaptive.adapted(), [0.75, 2.1, 0.5, 0.375]);
        let space = square();
        adaptive.learn(
            &Context::new(&space, 1, 0),
            &mut memory,
            &[graded(B, 20), graded(A, 10)],
        );
        // From 1/4 a quarter of the way to a quality of 1.
        assert_eq!(
            (memory.rule.evaporation, adaptive.levels[BETA][0]),
            (0.25, 0.4375)
        );
        assert_eq!(adaptive.levels[BETA][9], 0.25);
        // With a q0 of 1 it chooses them again, and wears them halfway back.
        let tuning = adaptive.choose(1, &mut Context::new(&space, 1, 0).random(0));
        assert_eq!(
            (tuning.choice.beta, adaptive.levels[BETA][0]),
            (1.2, 0.34375)
        );
        // An ant that builds the same solution again gains nothing by it.
        teach(&mut memory, &[(A, 10)]);
        let again = [graded(A, 10), graded(B, 20)];
        adaptive.learn(&Context::new(&space, 1, 1), &mut memory, &again);
        assert_eq!(
            [0, 9].map(|division| adaptive.levels[BETA][division]),
            [0.5078125, 0.25]
        );
    }
}
