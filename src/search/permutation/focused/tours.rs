//! An ant copies a tour, and rebuilds it a few edges at a time.
//!
//! At each place it chooses new edges by pheromone and distance, searches locally around them, and
//! keeps the change unless the tour got longer. So the work does not grow with the tour. At the end
//! the best ant takes over the others' changes, so ants at different places waste none of it.
//!
//! In every cycle of iterations, ants for a while also keep changes that cost a little, as in
//! simulated annealing. The next cycle starts from the elite, unless this one has matched it.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::local::{Editor, Flip, editor};
use crate::problem::Tsp;
use crate::search::permutation::presets::Built;
use crate::search::permutation::recipe::Recipe;
use crate::search::permutation::{Graph, Guided, Permutations};
use crate::search::replacement::Age;
use crate::search::{
    Colony, Construct, Crew, Intake, Memory, Objective, Population, Random, State, Turn, roulette,
};

/// The iterations of a cycle, and the first of them, in which no loss is kept.
const CYCLE: u64 = 100;
const COLD: u64 = 20;
/// Cycles take turns at these multiples of the temperature, as no one of them suits every tour.
const WARMTH: [f64; 3] = [1.0, 2.0, 4.0];

pub(super) fn make(recipe: &mut Recipe, tsp: &Tsp) -> Built {
    let (ants, members) = (recipe.ants(8), recipe.members(2));
    let usual = if recipe.space.has_own_cost() {
        1
    } else {
        (recipe.size / 64).clamp(2, 1000)
    };
    let parameters = &mut *recipe.parameters;
    let habits = Habits {
        places: parameters.count(
            "places",
            usual,
            1..=1_000_000,
            "places at which an ant rebuilds its tour",
        ),
        edges: parameters.count("edges", 3, 1..=1000, "new edges that it chooses at each"),
        // Against 10, this took a third of the time to 0.5% on tours of 1,000 cities.
        segment: parameters.count(
            "segment",
            100,
            1..=1_000_000,
            "the most cities that follow a new edge",
        ) as u32,
        temperature: parameters.real(
            "temperature",
            0.3,
            0.0..=100.0,
            "the typical loss that it may keep, in mean edges",
        ),
    };
    let deposit = super::deposit(parameters, 1.0);
    let rebuild = Rebuild {
        guided: Guided::new(recipe.graph(8), recipe.choice(0.0, 0.0), deposit),
        editor: editor(tsp, recipe.method),
        crew: Crew::default(),
        habits,
        current: Vec::new(),
    };
    let population = Population::new(members - 1, Intake::Best, Box::new(Age)).with_elite(true);
    Ok(Box::new(Colony::new(ants, rebuild, population)))
}

struct Rebuild {
    guided: Guided,
    editor: Box<dyn Editor>,
    crew: Crew<Box<dyn Editor>>,
    habits: Habits,
    /// The tour that ants start from. Empty before the first iteration.
    current: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Habits {
    places: usize,
    edges: usize,
    segment: u32,
    temperature: f64,
}

/// What every ant of an iteration works with.
struct Site<'a> {
    turn: &'a Turn<'a, Permutations>,
    graph: &'a Graph,
    weights: &'a [f32],
    habits: Habits,
    /// A loss of this much is kept with a probability of 1 / e.
    heat: f64,
}

/// An ant's work.
struct Outcome {
    tour: Vec<u32>,
    saving: i128,
    changes: Vec<Vec<Flip>>,
}

impl Site<'_> {
    /// Chooses new edges, one after the other, from a random city.
    fn rebuild(&self, editor: &mut dyn Editor, edges: usize, random: &mut Random) {
        let (size, forward) = (self.graph.size() as u32, random.random());
        let longest = self.habits.segment.min(size.div_ceil(3));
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

    fn work(&self, editor: &mut dyn Editor, source: &[u32], random: &mut Random) -> Outcome {
        let mut outcome = Outcome {
            tour: source.into(),
            saving: 0,
            changes: Vec::new(),
        };
        editor.load(source);
        for _ in
            (0..self.habits.places).take_while(|place| place % 64 != 63 || !self.turn.must_stop())
        {
            self.rebuild(editor, self.habits.edges, random);
            match editor.settle() {
                // Most often the search has only led back to the same tour.
                0 => drop(editor.keep()),
                saving if saving > 0 || saving as f64 > self.heat * libm::log(random.random()) => {
                    outcome.saving += saving;
                    outcome.changes.push(editor.keep());
                }
                _ => editor.undo(),
            }
        }
        editor.store(&mut outcome.tour);
        outcome
    }

    /// Distances cannot tell what a change does to a user's own cost, so every change is kept.
    fn work_blindly(
        &self,
        editor: &mut dyn Editor,
        source: &[u32],
        random: &mut Random,
    ) -> Vec<u32> {
        let mut tour = source.to_vec();
        editor.load(source);
        for _ in 0..self.habits.places {
            self.rebuild(
                editor,
                random.random_range(1..=self.habits.edges as u32) as usize,
                random,
            );
            editor.settle();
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

impl Rebuild {
    /// The elite of a warm start, or else a nearest-neighbour tour, searched to a local optimum.
    fn first_tour(
        &mut self,
        turn: &Turn<Permutations>,
        population: &Population<Permutations>,
    ) -> Vec<u32> {
        let graph = self.guided.trails.graph();
        let plain = || graph.plain_solution(turn.random(0).random_range(0..graph.size() as u32));
        let mut tour = population
            .elite()
            .map_or_else(plain, |elite| elite.solution.clone());
        self.editor.improve(&mut tour, &|| turn.must_stop());
        tour
    }

    /// Gives the best ant the changes of the others, wherever they still fit.
    fn merge(&mut self, outcomes: &mut [Outcome]) {
        let best = (0..outcomes.len())
            .min_by_key(|&ant| -outcomes[ant].saving)
            .unwrap_or(0);
        outcomes[best].changes.clear();
        if outcomes.iter().any(|outcome| !outcome.changes.is_empty()) {
            self.editor.load(&outcomes[best].tour);
            outcomes
                .iter()
                .flat_map(|outcome| &outcome.changes)
                .for_each(|change| self.editor.replay(change));
            self.editor.store(&mut outcomes[best].tour);
        }
        self.current.clone_from(&outcomes[best].tour);
    }
}

impl Construct<Permutations, Population<Permutations>> for Rebuild {
    fn build(
        &mut self,
        turn: &Turn<Permutations>,
        population: &mut Population<Permutations>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        if self.current.is_empty() {
            self.current = self.first_tour(turn, population);
            return vec![self.current.clone()];
        }
        let (cycle, phase) = (turn.iteration / CYCLE, turn.iteration % CYCLE);
        let is_ahead = |score| phase == COLD && score < turn.space.score(&self.current);
        if let Some(elite) = population.elite().filter(|elite| is_ahead(elite.score)) {
            self.current.clone_from(&elite.solution);
        }
        let Guided {
            ants,
            trails,
            deposit,
        } = &mut self.guided;
        deposit.lay(trails, turn, population);
        let heat = if phase < COLD {
            0.0
        } else {
            let mean =
                turn.space.problem().cost(&self.current).abs() as f64 / self.current.len() as f64;
            let warmth = WARMTH[cycle as usize % WARMTH.len()] * (CYCLE - phase) as f64
                / (CYCLE - COLD) as f64;
            self.habits.temperature * warmth * mean
        };
        let site = Site {
            turn,
            graph: trails.graph(),
            weights: ants.weigh(trails),
            habits: self.habits,
            heat,
        };
        let twin = || self.editor.twin();
        if turn.space.has_own_cost() {
            let members = population.members();
            return self.crew.map(turn.threads, 0..count, twin, |editor, ant| {
                let mut random = turn.random(ant);
                let source = members
                    .choose(&mut random)
                    .map_or(&self.current, |member| &member.solution);
                site.work_blindly(&mut **editor, source, &mut random)
            });
        }
        let work = |editor: &mut Box<dyn Editor>, ant| {
            site.work(&mut **editor, &self.current, &mut turn.random(ant))
        };
        let mut outcomes = self.crew.map(turn.threads, 0..count, twin, work);
        self.merge(&mut outcomes);
        outcomes.into_iter().map(|outcome| outcome.tour).collect()
    }

    fn save(&self) -> State {
        State::of(&self.current)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.current = state.get()?;
        let checked =
            crate::problem::check_permutation(&self.current, self.guided.trails.graph().size());
        (self.current.is_empty() || checked.is_ok()).then_some(())
    }
}
