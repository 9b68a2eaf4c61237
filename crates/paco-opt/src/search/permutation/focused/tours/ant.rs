//! Iterated local search: an ant copies a tour, and rebuilds it a few edges at a time.
//!
//! At each place it chooses new edges by pheromone and distance, searches locally around them, and
//! keeps the change unless the tour got longer. So the work does not grow with the tour. At the end
//! the best ant takes over the others' changes, so ants at different places waste none of it.

use rand::RngExt;

use crate::local::{Editor, Flip};
use crate::search::permutation::{Graph, Permutations};
use crate::search::{Context, Random, roulette};

#[derive(Clone, Copy)]
pub(super) struct AntParameters {
    pub places: usize,
    pub edges: usize,
    pub segment: u32,
    pub temperature: f64,
}

/// What every ant of an iteration works with.
pub(super) struct Iteration<'a> {
    pub context: &'a Context<'a, Permutations>,
    pub graph: &'a Graph,
    pub weights: &'a [f32],
    pub tuning: AntParameters,
    /// A loss of this much is kept with a probability of 1 / e.
    pub temperature: f64,
}

/// An ant's work.
pub(super) struct Outcome {
    pub tour: Vec<u32>,
    /// See [`Editor::effort`].
    pub effort: u64,
    saving: i128,
    changes: Vec<Vec<Flip>>,
}

impl Iteration<'_> {
    /// Chooses new edges, one after the other, from a random city.
    fn rebuild(&self, editor: &mut dyn Editor, edges: usize, random: &mut Random) {
        let (size, forward) = (self.graph.size() as u32, random.random());
        let longest = self.tuning.segment.min(size.div_ceil(3));
        let mut city = random.random_range(0..size);
        for _ in 0..edges {
            let (ends, beside) = (self.graph.ends(city), editor.beside(city));
            let weight = |(end, &weight): (&u32, &f32)| {
                if *end == size || beside.contains(end) {
                    0.0
                } else {
                    f64::from(weight)
                }
            };
            let weights = ends
                .iter()
                .zip(self.graph.row(self.weights, city))
                .map(weight);
            let Some(slot) = roulette(weights, random) else {
                return;
            };
            city = editor.splice(forward, city, ends[slot], random.random_range(1..=longest));
            if city == size {
                return;
            }
        }
    }

    pub fn work(&self, editor: &mut dyn Editor, source: &[u32], random: &mut Random) -> Outcome {
        let mut outcome = Outcome {
            tour: source.into(),
            effort: 0,
            saving: 0,
            changes: Vec::new(),
        };
        editor.load(source);
        let stop = &|| self.context.must_stop();
        for _ in (0..self.tuning.places).take_while(|place| place % 8 != 7 || !stop()) {
            self.rebuild(editor, self.tuning.edges, random);
            match editor.settle(stop) {
                // Most often the search has only led back to the same tour.
                0 => drop(editor.keep()),
                saving
                    if saving > 0
                        || saving as f64 > self.temperature * libm::log(random.random()) =>
                {
                    outcome.saving += saving;
                    outcome.changes.push(editor.keep());
                }
                _ => editor.undo(),
            }
        }
        editor.store(&mut outcome.tour);
        outcome.effort = editor.effort();
        outcome
    }

    /// Distances cannot tell what a change does to a user's own cost, so every change is kept.
    pub fn work_blindly(
        &self,
        editor: &mut dyn Editor,
        source: &[u32],
        random: &mut Random,
    ) -> Vec<u32> {
        let mut tour = source.to_vec();
        editor.load(source);
        for _ in 0..self.tuning.places {
            self.rebuild(
                editor,
                random.random_range(1..=self.tuning.edges as u32) as usize,
                random,
            );
            editor.settle(&|| self.context.must_stop());
        }
        editor.store(&mut tour);
        // Such a cost may depend on where a tour starts, and on its direction.
        if random.random_ratio(1, 4) {
            let [a, b] = [(); 2].map(|()| random.random_range(0..=tour.len() as u32) as usize);
            tour[a.min(b)..a.max(b)].reverse();
        }
        tour
    }
}

/// Gives the best ant the changes of the others, wherever they still fit, and gives its tour.
pub(super) fn merge<'a>(editor: &mut dyn Editor, outcomes: &'a mut [Outcome]) -> &'a Vec<u32> {
    let best = (0..outcomes.len())
        .min_by_key(|&ant| -outcomes[ant].saving)
        .unwrap_or(0);
    outcomes[best].changes.clear();
    if outcomes.iter().any(|outcome| !outcome.changes.is_empty()) {
        editor.load(&outcomes[best].tour);
        outcomes
            .iter()
            .flat_map(|outcome| &outcome.changes)
            .for_each(|change| editor.replay(change));
        editor.store(&mut outcomes[best].tour);
    }
    &outcomes[best].tour
}
