//! A colony's iterations: turns of iterated local search, and between them the life of a pool.
//!
//! In every cycle of a turn, ants for a while also keep changes that cost a little, as in simulated
//! annealing. The next cycle starts from the elite, unless this one has matched it.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Design;
use super::ant::{Iteration, merge};
use super::coarse::Coarse;
use super::pool::{self, Pool};
use crate::local::{Clusters, Editor, Near, Stop, editor};
use crate::problem::Tsp;
use crate::search::permutation::{Graph, Guided, Permutations};
use crate::search::{Construct, Context, Memory, Objective, Population, Score, State, WorkerPool};

/// The iterations of a cycle, and the first of them, in which no loss is kept.
const CYCLE: u64 = 100;
const COLD: u64 = 20;
/// Cycles take turns at these multiples of the temperature, as no one of them suits every tour.
const TEMPERATURE_FACTORS: [f64; 3] = [1.0, 2.0, 4.0];
/// A turn's [effort](Editor::effort) for each city, which is about a cycle's on uniform cities.
const TURN: u64 = 600;
/// A pool's time grows with the square of the size. Above this one, so does a turn's.
const LARGE: u64 = 2500;

/// Set-up takes seconds for a large tour, so it is left to an iteration, which can be stopped.
pub(super) struct Rebuild {
    design: Design,
    tsp: Tsp,
    near: Option<Arc<Near>>,
    /// Only a tour with clusters has it.
    coarse: Option<Coarse>,
    tools: Option<Tools>,
    /// The tour that ants start from. Empty before the first iteration.
    current: Vec<u32>,
    turn: Turn,
    /// It lives between two turns.
    pool: Option<Pool>,
}

/// The latest turn of iterated local search. It ends by counted work, and never by the clock.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Turn {
    number: u64,
    first_iteration: u64,
    effort: u64,
}

struct Tools {
    guided: Guided,
    editor: Box<dyn Editor>,
    workers: WorkerPool<Box<dyn Editor>>,
}

impl Rebuild {
    pub fn new(design: Design, tsp: &Tsp) -> Self {
        Self {
            design,
            tsp: tsp.clone(),
            near: None,
            coarse: None,
            tools: None,
            current: Vec::new(),
            turn: Turn::default(),
            pool: None,
        }
    }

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

    fn new_pool(&mut self, stop: Stop) -> Option<Pool> {
        // Among repeats, parents differ mostly in ways that cost nothing. The coarse level has pools.
        let has_repeats = (self.coarse.as_ref()).is_some_and(|coarse| coarse.clusters.are_repeats);
        let capacity =
            Pool::capacity(self.tsp.size(), self.turn.number).filter(|_| !has_repeats)?;
        let near = self.near();
        Pool::new(&self.tsp, &near, self.design.method, capacity, stop)
    }

    /// The pool's tours, if this iteration is a pool's.
    fn breed(
        &mut self,
        context: &Context<Permutations>,
        elite: &[u32],
        count: usize,
    ) -> Option<Vec<Vec<u32>>> {
        let size = self.tsp.size() as u64;
        if self.pool.is_none() && self.turn.effort >= TURN * size * size.max(LARGE) / LARGE {
            self.pool = self.new_pool(&|| context.must_stop());
        }
        let map = (
            self.near.as_deref()?,
            &**self.tools.as_ref()?.guided.trails.graph(),
        );
        let tours = self.pool.as_mut()?.advance(context, map, elite, count);
        if tours.is_none() {
            (self.pool, self.current) = (None, elite.into());
            self.turn = Turn {
                number: self.turn.number.wrapping_add(1),
                first_iteration: context.iteration,
                effort: 0,
            };
        }
        tours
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
        let elite = population.elite();
        if let Some(tours) = elite.and_then(|elite| self.breed(context, &elite.solution, count)) {
            return tours;
        }
        let age = context.iteration.saturating_sub(self.turn.first_iteration);
        let (cycle, phase) = (self.turn.number.wrapping_add(age / CYCLE), age % CYCLE);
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
        (self.current).clone_from(merge(&mut *tools.editor, &mut outcomes));
        // A coarse level takes about as long again.
        let levels = 1 + u64::from(self.coarse.is_some());
        let effort: u64 = outcomes.iter().map(|outcome| outcome.effort).sum();
        self.turn.effort = self.turn.effort.saturating_add(levels * effort);
        outcomes.into_iter().map(|outcome| outcome.tour).collect()
    }

    fn save(&self) -> State {
        State::of(&Stored {
            current: self.current.clone(),
            coarse: self.coarse.as_ref().map(Coarse::save),
            turn: self.turn,
            pool: self.pool.as_ref().map(Pool::save),
        })
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let stored = state.get().or_else(|| Stored::former(state))?;
        *self = Self::new(self.design, &self.tsp);
        (self.current, self.turn) = (stored.current, stored.turn);
        if let Some(coarse) = stored.coarse {
            self.find_clusters(&|| false);
            self.coarse.as_mut()?.restore(&coarse)?;
        }
        if let Some(pool) = stored.pool {
            self.pool = Some(self.new_pool(&|| false)?.restored(pool)?);
        }
        let checked = crate::problem::check_permutation(&self.current, self.tsp.size());
        (self.current.is_empty() || checked.is_ok()).then_some(())
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    current: Vec<u32>,
    coarse: Option<State>,
    turn: Turn,
    pool: Option<pool::Stored>,
}

impl Stored {
    /// Earlier versions stored the current tour, and then any coarse level.
    fn former(state: &State) -> Option<Self> {
        let (current, coarse) = match state.get() {
            Some((current, coarse)) => (current, Some(coarse)),
            None => (state.get()?, None),
        };
        Some(Self {
            current,
            coarse,
            turn: Turn::default(),
            pool: None,
        })
    }
}
