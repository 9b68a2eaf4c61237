//! Pheromone on every component, in memory that grows with the candidates alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Graph;
use crate::search::State;

/// No level falls below this, which keeps products clear of slow subnormal numbers.
const FAINTEST: f32 = 1e-15;
/// A row remembers this many of its edges that are not candidates, and forgets the weakest.
const MOST_EXTRAS: usize = 8;

/// A pheromone map. An undirected edge has one level for both its directions.
pub struct Trails {
    graph: Arc<Graph>,
    levels: Levels,
}

#[derive(Serialize, Deserialize)]
struct Levels {
    listed: Vec<f32>,
    /// For each row, the other edges that stand above `base`.
    extras: Vec<Vec<Extra>>,
    /// The level of every remaining edge.
    base: f32,
}

/// An edge that is no candidate, but has pheromone of its own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Extra {
    pub end: u32,
    pub level: f32,
    /// One over its length, or 0 if it is forbidden.
    pub closeness: f32,
}

impl Trails {
    /// A map with one level everywhere.
    pub fn new(graph: Arc<Graph>, level: f32) -> Self {
        let listed = vec![level; graph.size() * graph.width()];
        let levels = Levels {
            listed,
            extras: vec![Vec::new(); graph.size()],
            base: level,
        };
        Self { graph, levels }
    }

    /// The graph that it covers.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The level of an edge, or of a facility at a location.
    #[cfg(test)]
    pub fn level(&self, row: u32, end: u32) -> f32 {
        let extra = || {
            self.extras(row)
                .iter()
                .find(|extra| extra.end == end)
                .map_or(self.base(), |extra| extra.level)
        };
        self.graph
            .cell(row, end)
            .map_or_else(extra, |cell| self.levels.listed[cell])
    }

    pub(super) fn listed(&self) -> &[f32] {
        &self.levels.listed
    }

    pub(super) fn listed_mut(&mut self) -> &mut [f32] {
        &mut self.levels.listed
    }

    pub(super) fn extras(&self, row: u32) -> &[Extra] {
        &self.levels.extras[row as usize]
    }

    pub(super) fn base(&self) -> f32 {
        self.levels.base
    }

    /// Changes every level, as evaporation does.
    pub fn change_all(&mut self, change: impl Fn(f32) -> f32) {
        let Levels {
            listed,
            extras,
            base,
        } = &mut self.levels;
        let change = |level: &mut f32| *level = change(*level).max(FAINTEST);
        listed.iter_mut().for_each(change);
        change(base);
        for extras in extras.iter_mut().filter(|extras| !extras.is_empty()) {
            extras.retain_mut(|Extra { level, .. }| {
                change(level);
                *level > *base
            });
        }
    }

    /// Changes the level of one component.
    #[inline]
    pub fn change(&mut self, row: u32, end: u32, change: impl Fn(f32) -> f32) {
        self.change_one_way(row, end, &change);
        if self.graph.is_undirected() {
            self.change_one_way(end, row, &change);
        }
    }

    /// Changes the level of each component of a solution.
    pub fn change_along(&mut self, solution: &[u32], change: impl Fn(f32) -> f32) {
        for (row, end) in self.graph.components(solution) {
            self.change(row, end, &change);
        }
    }

    /// Adds `amount` to each component of a solution.
    pub fn deposit(&mut self, solution: &[u32], amount: f32) {
        self.change_along(solution, |level| level + amount);
    }

    #[inline(always)]
    fn change_one_way(&mut self, row: u32, end: u32, change: impl Fn(f32) -> f32) {
        match self.graph.cell(row, end) {
            Some(cell) => self.levels.listed[cell] = change(self.levels.listed[cell]),
            None => self.change_extra(row, end, change),
        }
    }

    #[inline(never)]
    fn change_extra(&mut self, row: u32, end: u32, change: impl Fn(f32) -> f32) {
        let Levels { extras, base, .. } = &mut self.levels;
        let extras = &mut extras[row as usize];
        if let Some(Extra { level, .. }) = extras.iter_mut().find(|extra| extra.end == end) {
            *level = change(*level);
        } else if change(*base) > *base {
            let closeness = self
                .graph
                .roads
                .as_ref()
                .map_or(0.0, |roads| roads.closeness(row, end));
            extras.push(Extra {
                end,
                level: change(*base),
                closeness,
            });
            if extras.len() > MOST_EXTRAS {
                extras.sort_by(|a, b| b.level.total_cmp(&a.level));
                extras.pop();
            }
        }
    }

    pub(super) fn save(&self) -> State {
        State::of(&self.levels)
    }

    pub(super) fn restore(&mut self, state: &State) -> Option<()> {
        let shape = |levels: &Levels| (levels.listed.len(), levels.extras.len());
        self.levels = state
            .get()
            .filter(|levels| shape(levels) == shape(&self.levels))?;
        let mut extras = self.levels.extras.iter().flatten();
        extras
            .all(|extra| (extra.end as usize) < self.graph.size())
            .then_some(())
    }
}
