//! An ant copies a tour, and rebuilds it a few edges at a time.
//!
//! At each place it chooses new edges by pheromone and distance, searches locally around them, and
//! keeps the change unless the tour got longer. So the work does not grow with the tour. At the end
//! the best ant takes over the others' changes, so ants at different places waste none of it.
//!
//! In every cycle of iterations, ants for a while also keep changes that cost a little, as in
//! simulated annealing. The next cycle starts from the elite, unless this one has matched it.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::coarse::Coarse;
use crate::local::{Clusters, Editor, Flip, Method, Near, Stop, editor};
use crate::problem::Tsp;
use crate::search::permutation::recipe::Built;
use crate::search::permutation::recipe::Recipe;
use crate::search::permutation::{Choice, Deposit, Graph, Guided, Permutations};
use crate::search::replacement::Age;
use crate::search::{
    Algorithm, Colony, Construct, Context, Intake, Memory, Objective, Population, Random, Score,
    State, WorkerPool, roulette,
};

/// The iterations of a cycle, and the first of them, in which no loss is kept.
const CYCLE: u64 = 100;
const COLD: u64 = 20;
/// Cycles take turns at these multiples of the temperature, as no one of them suits every tour.
const TEMPERATURE_FACTORS: [f64; 3] = [1.0, 2.0, 4.0];

pub(super) fn make(recipe: &mut Recipe, tsp: &Tsp) -> Built {
    let (ants, members) = (recipe.ants(8), recipe.members(2));
    let usual = if recipe.space.has_own_cost() {
        1
    } else {
        usual_places(recipe.size)
    };
    let parameters = &mut *recipe.parameters;
    let tuning = AntParameters {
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
    let deposit = Deposit::chosen(parameters, 1.0);
    let design = Design {
        neighbours: recipe.neighbours(8),
        choice: recipe.choice(0.0, 0.0),
        method: recipe.method,
        seeks_clusters: !recipe.space.has_own_cost(),
        ants,
        members,
        deposit,
        tuning,
    };
    Ok(design.colony(tsp))
}

fn usual_places(size: usize) -> usize {
    (size / 64).clamp(2, 1000)
}

/// The parameters of a colony.
#[derive(Clone, Copy)]
struct Design {
    ants: usize,
    members: usize,
    neighbours: usize,
    choice: Choice,
    deposit: Deposit,
    method: Method,
    seeks_clusters: bool,
    tuning: AntParameters,
}

impl Design {
    /// The same design for the smaller tour among `clusters`.
    fn coarse(self, clusters: Clusters) -> Coarse {
        let mut own = self;
        own.tuning.places = usual_places(clusters.coarse.size()).min(self.tuning.places);
        let pace = self.tuning.places / own.tuning.places;
        Coarse::new(own.colony(&clusters.coarse), pace, clusters)
    }

    fn colony(self, tsp: &Tsp) -> Box<dyn Algorithm<Permutations>> {
        let rebuild = Rebuild {
            design: self,
            tsp: tsp.clone(),
            near: None,
            coarse: None,
            tools: None,
            current: Vec::new(),
        };
        let population = Population::new(self.members - 1, Intake::Best, Box::new(Age));
        Box::new(Colony::new(self.ants, rebuild, population.with_elite(true)))
    }
}

/// Set-up takes seconds for a large tour, so it is left to an iteration, which can be stopped.
struct Rebuild {
    design: Design,
    tsp: Tsp,
    near: Option<Arc<Near>>,
    /// Only a tour with clusters has it.
    coarse: Option<Coarse>,
    tools: Option<Tools>,
    /// The tour that ants start from. Empty before the first iteration.
    current: Vec<u32>,
}

struct Tools {
    guided: Guided,
    editor: Box<dyn Editor>,
    workers: WorkerPool<Box<dyn Editor>>,
}

#[derive(Clone, Copy)]
struct AntParameters {
    places: usize,
    edges: usize,
    segment: u32,
    temperature: f64,
}

/// What every ant of an iteration works with.
struct Iteration<'a> {
    context: &'a Context<'a, Permutations>,
    graph: &'a Graph,
    weights: &'a [f32],
    tuning: AntParameters,
    /// A loss of this much is kept with a probability of 1 / e.
    temperature: f64,
}

/// An ant's work.
struct Outcome {
    tour: Vec<u32>,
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

    fn work(&self, editor: &mut dyn Editor, source: &[u32], random: &mut Random) -> Outcome {
        let mut outcome = Outcome {
            tour: source.into(),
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

impl Rebuild {
    fn near(&mut self) -> Arc<Near> {
        let build = || Arc::new(Near::new(&self.tsp));
        self.near.get_or_insert_with(build).clone()
    }

    fn find_clusters(&mut self, stop: Stop) {
        if self.coarse.is_none() && self.design.seeks_clusters {
            let near = self.near();
            let clusters = Clusters::find(&self.tsp, &near, stop);
            self.coarse = clusters.map(|clusters| self.design.coarse(clusters));
        }
    }

    fn set_up(&mut self, stop: Stop) -> Option<Tools> {
        let (near, design) = (self.near(), self.design);
        (!stop()).then(|| self.find_clusters(stop))?;
        let editor = editor(&self.tsp, &near, design.method, stop)?;
        let graph = Graph::of_tour(&self.tsp, near, design.neighbours, stop)?;
        Some(Tools {
            guided: Guided::new(Arc::new(graph), design.choice, design.deposit),
            editor,
            workers: WorkerPool::default(),
        })
    }

    /// The elite of a warm start, or else a nearest-neighbour tour.
    fn first_tour(
        &mut self,
        context: &Context<Permutations>,
        population: &Population<Permutations>,
    ) -> Vec<u32> {
        if let Some(elite) = population.elite() {
            return elite.solution.clone();
        }
        let start = context.random(0).random_range(0..self.tsp.size() as u32);
        (self.near()).nearest_neighbour_tour(start, &|| context.must_stop())
    }

    /// Searches the order of the clusters. If a new order improves `best`, ants go on from that.
    fn reorder(&mut self, context: &Context<Permutations>, best: &[u32]) {
        let (Some(coarse), Some(tools)) = (&mut self.coarse, &mut self.tools) else {
            return;
        };
        let Some(order) = coarse.advance(context, best).map(<[u32]>::to_vec) else {
            return;
        };
        let mut tour = coarse.clusters.arrange(best, &order);
        (tools.editor).improve_since(best, &mut tour, &|| context.must_stop());
        if context
            .space
            .score(&tour)
            .beats(&context.space.score(&best.to_vec()))
        {
            self.current = tour;
        }
    }

    /// The length of the current tour's mean edge. Those between clusters would swamp the others.
    fn mean_edge(&self) -> f64 {
        let length = match &self.coarse {
            Some(coarse) => coarse.clusters.inner_length(&self.tsp, &self.current),
            None => self.tsp.unchecked_cost(&self.current),
        };
        length.abs() as f64 / self.current.len() as f64
    }
}

impl Tools {
    /// Gives the best ant the changes of the others, wherever they still fit, and gives its tour.
    fn merge<'a>(&mut self, outcomes: &'a mut [Outcome]) -> &'a Vec<u32> {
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
        &outcomes[best].tour
    }
}

impl Construct<Permutations, Population<Permutations>> for Rebuild {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        population: &mut Population<Permutations>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        let (is_first, stop) = (self.current.is_empty(), &|| context.must_stop());
        if is_first {
            self.current = self.first_tour(context, population);
        }
        if self.tools.is_none() {
            self.tools = self.set_up(stop);
        }
        let Some(tools) = &mut self.tools else {
            let tour = self.current.clone();
            if is_first {
                self.current.clear();
            }
            return vec![tour];
        };
        if is_first {
            tools.editor.improve(&mut self.current, stop);
            self.reorder(context, &self.current.clone());
            return vec![self.current.clone()];
        }
        let (cycle, phase) = (context.iteration / CYCLE, context.iteration % CYCLE);
        let is_ahead = |score| phase == COLD && score < context.space.score(&self.current);
        if let Some(elite) = population.elite().filter(|elite| is_ahead(elite.score)) {
            self.current.clone_from(&elite.solution);
        }
        let mut tuning = self.design.tuning;
        if let Some((coarse, elite)) = self.coarse.as_ref().zip(population.elite()) {
            tuning.places = coarse.fine_places(tuning.places);
            self.reorder(context, &elite.solution);
        }
        let temperature = if phase < COLD {
            0.0
        } else {
            let factor = TEMPERATURE_FACTORS[cycle as usize % TEMPERATURE_FACTORS.len()]
                * (CYCLE - phase) as f64
                / (CYCLE - COLD) as f64;
            tuning.temperature * factor * self.mean_edge()
        };
        let tools = self.tools.as_mut().expect("they were set up above");
        let Guided {
            ants,
            trails,
            deposit,
        } = &mut tools.guided;
        deposit.lay(trails, context, population);
        let iteration = Iteration {
            context,
            graph: trails.graph(),
            weights: ants.weigh(trails),
            tuning,
            temperature,
        };
        let twin = || tools.editor.twin();
        if context.space.has_own_cost() {
            let members = population.members();
            return tools
                .workers
                .map(context.threads, 0..count, twin, |editor, ant| {
                    let mut random = context.random(ant);
                    let source = members
                        .choose(&mut random)
                        .map_or(&self.current, |member| &member.solution);
                    iteration.work_blindly(&mut **editor, source, &mut random)
                });
        }
        let work = |editor: &mut Box<dyn Editor>, ant| {
            iteration.work(&mut **editor, &self.current, &mut context.random(ant))
        };
        let mut outcomes = tools.workers.map(context.threads, 0..count, twin, work);
        self.current.clone_from(tools.merge(&mut outcomes));
        outcomes.into_iter().map(|outcome| outcome.tour).collect()
    }

    fn save(&self) -> State {
        match &self.coarse {
            Some(coarse) => State::of(&(&self.current, coarse.save())),
            None => State::of(&self.current),
        }
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        (self.coarse, self.tools) = (None, None);
        if let Some((current, coarse)) = state.get::<(_, State)>() {
            self.current = current;
            self.find_clusters(&|| false);
            self.coarse.as_mut()?.restore(&coarse)?;
        } else {
            self.current = state.get()?;
        }
        let checked = crate::problem::check_permutation(&self.current, self.tsp.size());
        (self.current.is_empty() || checked.is_ok()).then_some(())
    }
}
