//! The best of a population and its ants together, as in NSGA-II and SPEA2 (Angus 7.2).

use rand::RngExt;

use super::outliers::demote_outliers;
use super::{Fronted, costs, keep, ranks};
use crate::measure::{crowding_distances, normalised, squared_distance, thin_by_volume};
use crate::search::{Context, Member, Memory, Random, State};

/// Who survives, and who then wins a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Whole ranks, and the last one thinned by hypervolume. Dominated members only fill the population to
    /// a quarter of its capacity, which halves the evaluations that ZDT1 takes. Within a rank, the
    /// crowding distance wins a tournament, so that ants fill the gaps. Above two objectives, a
    /// member that gains next to nothing for a great loss counts as dominated.
    Thinning,
    /// NSGA-II: by rank, and then by crowding distance.
    CrowdingDistance,
    /// NSGA-II as Angus (7.2) words it: by rank, and then by the distance to the nearest of all
    /// others, with each objective's range as 1. The ends of a front have no advantage.
    NearestNeighbour,
    /// SPEA2: by the strengths of those that dominate, and then by density.
    Strength,
}

/// A population of a fixed size, which each iteration's ants compete with.
pub struct Survivors<P: Fronted> {
    capacity: usize,
    first_random: usize,
    selection: Selection,
    members: Vec<Member<P>>,
    /// For each member, two numbers to compare in turn; lower is better.
    standings: Vec<Standing>,
}

debug_fields!(Survivors<P> { members } for P: Fronted);

type Standing = (usize, f64);

impl<P: Fronted> Survivors<P> {
    /// An empty population that starts from `first_random` uniformly random solutions.
    pub fn new(capacity: usize, first_random: usize, selection: Selection) -> Self {
        Self {
            capacity: capacity.max(1),
            first_random,
            selection,
            members: Vec::new(),
            standings: Vec::new(),
        }
    }

    /// The members, oldest first.
    pub fn queue(&self) -> &[Member<P>] {
        &self.members
    }

    /// The best of `size` members drawn at random; there must be one.
    ///
    /// # Panics
    /// If there is no member.
    pub fn tournament(&self, size: usize, random: &mut Random) -> &Member<P> {
        let drawn = (0..size.max(1)).map(|_| random.random_range(0..self.members.len()));
        let better = |best: usize, other: usize| {
            let is_better = self.standings[other] < self.standings[best];
            if is_better { other } else { best }
        };
        &self.members[drawn.reduce(better).unwrap_or(0)]
    }

    /// Lets `new` compete with the members. A copy of another takes no part.
    pub fn offer(&mut self, space: &P, new: &[Member<P>]) {
        let mut all: Vec<_> = self.members.iter().collect();
        let mut firsts: Vec<_> = all.iter().map(|member| member.score.costs[0]).collect();
        for new in new {
            let first = new.score.costs[0];
            let is_copy = |old: &&Member<P>| {
                old.score == new.score && space.difference(&old.solution, &new.solution) == 0.0
            };
            // Comparing one number with each is a loop of vectors, and nearly always enough.
            let is_suspect = firsts.iter().fold(false, |any, &old| any | (old == first));
            if !(is_suspect && all.iter().any(is_copy)) {
                all.push(new);
                firsts.push(first);
            }
        }
        let mut chosen = match self.selection {
            Selection::Strength => by_strength(&all, self.capacity),
            selection => by_rank(&all, self.capacity, selection),
        };
        chosen.sort_unstable_by_key(|&(index, _)| index);
        let indices: Vec<_>;
        (indices, self.standings) = chosen.into_iter().unzip();
        let (old, young) = indices.split_at(indices.partition_point(|&at| at < self.members.len()));
        let young: Vec<_> = young.iter().map(|&index| all[index].clone()).collect();
        keep(&mut self.members, old);
        self.members.extend(young);
    }
}

fn by_rank<P: Fronted>(
    all: &[&Member<P>],
    capacity: usize,
    selection: Selection,
) -> Vec<(usize, Standing)> {
    let mut ranks = ranks(all);
    if selection == Selection::Thinning {
        demote_outliers(all, &mut ranks);
    }
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|&index| ranks[index]);
    let mut chosen = Vec::with_capacity(all.len());
    let places =
        (selection == Selection::NearestNeighbour).then(|| normalised(&costs(all.iter().copied())));
    for level in order.chunk_by(|&a, &b| ranks[a] == ranks[b]) {
        let rank = ranks[level[0]];
        let is_filling = rank > 0 && selection == Selection::Thinning;
        let size = if is_filling {
            capacity.div_ceil(4)
        } else {
            capacity
        };
        let room = size.saturating_sub(chosen.len());
        if room == 0 {
            break;
        }
        let points = costs(level.iter().map(|&index| all[index]));
        if selection == Selection::Thinning {
            let kept = thin_by_volume(&points, room);
            let spaces = crowding_distances(&Vec::from_iter(kept.iter().map(|&at| points[at])));
            let kept = kept.into_iter().zip(spaces);
            chosen.extend(kept.map(|(at, distance)| (level[at], (rank, -distance))));
        } else {
            let spaces = match &places {
                Some(places) => Vec::from_iter(level.iter().map(|&at| isolation(places, at))),
                None => crowding_distances(&points),
            };
            let mut spaced: Vec<_> = level.iter().zip(spaces).collect();
            spaced.sort_by(|a, b| b.1.total_cmp(&a.1));
            let kept = spaced.into_iter().take(room);
            chosen.extend(kept.map(|(&index, distance)| (index, (rank, -distance))));
        }
    }
    chosen
}

/// The squared distance from one place to the nearest other.
fn isolation(places: &[impl AsRef<[f64]>], own: usize) -> f64 {
    let others = (0..places.len()).filter(|&other| other != own);
    let away = |other: usize| squared_distance(places[own].as_ref(), places[other].as_ref());
    others.map(away).fold(f64::INFINITY, f64::min)
}

fn by_strength<P: Fronted>(all: &[&Member<P>], capacity: usize) -> Vec<(usize, Standing)> {
    let size = all.len();
    let mut burdens = vec![0; size];
    for member in all {
        let beaten: Vec<_> = (0..size).filter(|&at| member.beats(all[at])).collect();
        beaten.iter().for_each(|&at| burdens[at] += beaten.len());
    }
    let points = normalised(&costs(all.iter().copied()));
    // Distances from 0 up sort as their bits do.
    let gap = |a: usize, b: usize| squared_distance(&points[a], &points[b]).abs().to_bits();
    let standing = |index: usize| {
        let mut gaps: Vec<_> = (0..size).map(|other| gap(index, other)).collect();
        let kth = *gaps.select_nth_unstable(size.isqrt().min(size - 1)).1;
        (index, (burdens[index], -f64::from_bits(kth)))
    };
    let mut chosen: Vec<_> = (0..size).map(standing).collect();
    chosen.sort_by(|a, b| (a.1.0.cmp(&b.1.0)).then(a.1.1.total_cmp(&b.1.1)));
    let unbeaten = chosen.partition_point(|(_, (burden, _))| *burden == 0);
    chosen.truncate(unbeaten.max(capacity));
    if chosen.len() <= capacity {
        return chosen;
    }
    // The member with the nearest neighbour leaves; the second nearest breaks a tie, and so on.
    let neighbours = |&(index, _): &(usize, Standing)| {
        let mut gaps: Vec<_> = chosen.iter().map(|other| gap(index, other.0)).collect();
        gaps.sort_unstable();
        gaps
    };
    let mut lists: Vec<_> = chosen.iter().map(neighbours).collect();
    while chosen.len() > capacity {
        let crowded = (0..chosen.len()).min_by_key(|&at| &lists[at]).unwrap_or(0);
        let (leaver, _) = chosen.swap_remove(crowded);
        lists.swap_remove(crowded);
        for (list, &(index, _)) in lists.iter_mut().zip(&chosen) {
            let gap = gap(index, leaver);
            list.remove(list.partition_point(|&other| other < gap));
        }
    }
    chosen
}

impl<P: Fronted> Memory<P> for Survivors<P> {
    fn wants_random(&self) -> usize {
        if self.members.is_empty() {
            self.first_random
        } else {
            0
        }
    }

    fn update(&mut self, context: &Context<P>, ants: &[Member<P>]) {
        self.offer(context.space, ants);
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.members.iter().collect()
    }

    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]) {
        self.offer(context.space, members);
    }

    fn save(&self) -> State {
        State::of(&(&self.members, &self.standings))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        (self.members, self.standings) = state.get()?;
        let size = self.members.len();
        (size <= self.capacity && size == self.standings.len()).then_some(())
    }
}
