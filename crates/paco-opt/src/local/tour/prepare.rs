//! Choosing the costs and the candidate lists that suit an instance and a method.

use super::ascent;
use super::costs::{Constrained, Costs, HeldKarp, Plain, Plane};
use super::eax::{Crossover, Eax};
use super::edit::Editor;
use super::neighbours::Neighbours;
use super::search::{Lists, TourSearch};
use crate::local::{Method, Near, Stop};
use crate::problem::Tsp;

/// 2-opt and Or-opt stop at the first neighbour that is too far, so long lists cost them little.
const NEIGHBOURS: usize = 16;

/// Candidates chosen by α-nearness. With 4, some tours of 1,000 cities stuck above 0.5%;
/// 6 gained nothing.
const CHOSEN_NEIGHBOURS: usize = 5;

/// A tour that is changed in place, and searched by `method`. `None` if its set-up must stop.
pub(crate) fn editor(
    tsp: &Tsp,
    near: &Near,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    if is_constrained(tsp) {
        with_nearest(tsp, near, Constrained::new(tsp), method, stop)
    } else if let Some(plane) = Plane::new(tsp) {
        with_best_lists(tsp, near, plane, method, stop)
    } else {
        with_best_lists(tsp, near, Plain(tsp.clone()), method, stop)
    }
}

/// The local search for a population's first tours, and edge assembly crossover. Both try the
/// nearest cities: by α-nearness, clustered tours stayed above the optimum far longer.
pub(crate) fn breeding(
    tsp: &Tsp,
    near: &Near,
    method: Method,
    stop: Stop,
) -> Option<(Box<dyn Editor>, Box<dyn Crossover>)> {
    fn both<C: Costs>(search: TourSearch<C>) -> (Box<dyn Editor>, Box<dyn Crossover>) {
        let crossover = Eax::new(search.costs.clone(), search.lists.clone(), search.gap);
        (Box::new(search), Box::new(crossover))
    }
    let count = NEIGHBOURS / 2;
    if is_constrained(tsp) {
        among_nearest(tsp, near, Constrained::new(tsp), method, count, stop).map(both)
    } else if let Some(plane) = Plane::new(tsp) {
        among_nearest(tsp, near, plane, method, count, stop).map(both)
    } else {
        among_nearest(tsp, near, Plain(tsp.clone()), method, count, stop).map(both)
    }
}

/// Improves a single tour, for which the best lists would take longer to choose than they save.
pub(crate) fn improve_once(tsp: &Tsp, method: Method, tour: &mut [u32], stop: Stop) {
    let near = &Near::new(tsp);
    let search = match is_constrained(tsp) {
        true => editor(tsp, near, method, stop),
        false => with_nearest(tsp, near, Plain(tsp.clone()), method, stop),
    };
    if let Some(mut search) = search {
        search.improve(tour, stop);
    }
}

fn is_constrained(tsp: &Tsp) -> bool {
    tsp.has_forbidden() || tsp.has_fixed_parts()
}

/// Lin-Kernighan's work grows quickly with its lists, so they are worth the time to choose well.
fn with_best_lists(
    tsp: &Tsp,
    near: &Near,
    costs: impl Costs<Length = i64>,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    if method != Method::LinKernighan || !tsp.is_symmetric() || tsp.size() <= NEIGHBOURS {
        return with_nearest(tsp, near, costs, method, stop);
    }
    let ascent = ascent::ascend(tsp, near, CHOSEN_NEIGHBOURS, stop)?;
    let costs = HeldKarp::new(tsp, costs, &ascent.penalties);
    let outgoing = Neighbours::new(tsp, ascent.candidates.into_iter(), |city, other| {
        costs.length(city, other)
    });
    Some(Box::new(TourSearch::new(
        tsp,
        costs,
        Lists {
            outgoing,
            incoming: None,
        },
        method,
    )))
}

fn with_nearest(
    tsp: &Tsp,
    near: &Near,
    costs: impl Costs,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    let count = if method == Method::LinKernighan {
        NEIGHBOURS / 2
    } else {
        NEIGHBOURS
    };
    Some(Box::new(among_nearest(
        tsp, near, costs, method, count, stop,
    )?))
}

fn among_nearest<C: Costs>(
    tsp: &Tsp,
    near: &Near,
    costs: C,
    method: Method,
    count: usize,
    stop: Stop,
) -> Option<TourSearch<C>> {
    let (leaving, entering) = (
        |city, to| costs.length(city, to),
        |city, from| costs.length(from, city),
    );
    let lists = Lists {
        outgoing: Neighbours::nearest(tsp, near, count, leaving, stop)?,
        incoming: match tsp.is_symmetric() {
            true => None,
            false => Some(Neighbours::nearest(tsp, near, count, entering, stop)?),
        },
    };
    Some(TourSearch::new(tsp, costs, lists, method))
}
