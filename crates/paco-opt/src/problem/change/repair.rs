//! Completing what is left of a solution, by cheapest insertion.

use crate::problem::{Qap, Tsp};

/// A tour that keeps the order of `kept` as far as the fixed edges and ends allow.
pub(crate) fn tour(tsp: &Tsp, kept: &[u32]) -> Vec<u32> {
    let mut place = vec![None; tsp.size()];
    for (index, &city) in kept.iter().enumerate() {
        place[city as usize] = Some(index);
    }
    // A path of fixed edges moves as one piece, so no insertion can break it.
    let is_kept = |path: &Vec<u32>| path.iter().all(|&city| place[city as usize].is_some());
    let (mut pieces, mut new): (Vec<_>, Vec<_>) = fixed_paths(tsp).into_iter().partition(is_kept);
    for path in pieces
        .iter_mut()
        .filter(|path| tsp.is_symmetric() && path.len() > 1)
    {
        let after_second = place[path[1] as usize].map(|index| (index + 1) % kept.len());
        if after_second == place[path[0] as usize] {
            path.reverse();
        }
    }
    pieces.sort_unstable_by_key(|path| place[path[0] as usize]);
    place_ends(tsp, &mut pieces, &mut new);
    for path in new {
        insert(tsp, &mut pieces, path);
    }
    pieces.concat()
}

/// Makes the pieces with a path's ends the first and the last, taking them from `new` if need be.
fn place_ends(tsp: &Tsp, pieces: &mut Vec<Vec<u32>>, new: &mut Vec<Vec<u32>>) {
    let [from, to] = tsp.ends();
    for (city, is_start) in [(to, false), (from, true)] {
        let Some(city) = city else { continue };
        let has_it = |path: &Vec<u32>| path.contains(&city);
        if let Some(index) = new.iter().position(has_it) {
            pieces.insert(if is_start { 0 } else { pieces.len() }, new.remove(index));
        }
        let index = pieces.iter().position(has_it).unwrap_or(0);
        if (pieces[index][0] == city) != is_start {
            pieces[index].reverse();
        }
        // Cutting the cycle at an end keeps more edges than moving the end would.
        match (is_start, to) {
            (false, _) => pieces.rotate_left(index + 1),
            (true, None) => pieces.rotate_left(index),
            (true, Some(_)) => {
                let last = pieces.len() - 1;
                pieces[..last].rotate_left(index);
            }
        }
    }
}

/// Puts a path between two pieces, where it adds the fewest forbidden edges and then the least length.
fn insert(tsp: &Tsp, pieces: &mut Vec<Vec<u32>>, mut path: Vec<u32>) {
    let edge = |from: Option<u32>, to: Option<u32>| {
        from.zip(to).map_or((0, 0), |(from, to)| {
            let (from, to) = (from as usize, to as usize);
            (
                i64::from(tsp.is_forbidden(from, to)),
                tsp.distance(from, to),
            )
        })
    };
    let extra = |&(gap, turn): &(usize, bool)| {
        let (head, tail) = (path.first().copied(), path.last().copied());
        let (head, tail) = if turn { (tail, head) } else { (head, tail) };
        let left = pieces[..gap].last().and_then(|piece| piece.last().copied());
        let wrap = pieces.first().filter(|_| !tsp.is_open());
        let right = pieces.get(gap).or(wrap).map(|piece| piece[0]);
        let (into, out, old) = (edge(left, head), edge(tail, right), edge(left, right));
        (into.0 + out.0 - old.0, into.1 + out.1 - old.1)
    };
    let turns = if tsp.is_symmetric() && path.len() > 1 {
        &[false, true][..]
    } else {
        &[false]
    };
    let [from, to] = tsp.ends().map(|end| end.is_some());
    let gaps = usize::from(!tsp.is_open() || from)..=pieces.len() - usize::from(to);
    let choices = gaps.flat_map(|gap| turns.iter().map(move |&turn| (gap, turn)));
    let (gap, turn) = choices.min_by_key(extra).unwrap_or_default();
    if turn {
        path.reverse();
    }
    pieces.insert(gap, path);
}

/// Every city, in the paths that the fixed edges form. Most paths are a single city.
pub(crate) fn fixed_paths(tsp: &Tsp) -> Vec<Vec<u32>> {
    let size = tsp.size();
    let mut onward = vec![Vec::new(); size];
    let mut is_start = vec![true; size];
    // A whole fixed tour is a path once one edge is left out.
    for &(from, to) in tsp.fixed_edges().iter().take(size - 1) {
        onward[from as usize].push(to);
        if tsp.is_symmetric() {
            onward[to as usize].push(from);
        } else {
            is_start[to as usize] = false;
        }
    }
    let mut paths = Vec::new();
    for start in 0..size {
        if is_start[start] && onward[start].len() < 2 {
            let (mut path, mut previous, mut city) =
                (vec![start as u32], start as u32, start as u32);
            while let Some(&next) = onward[city as usize].iter().find(|&&next| next != previous) {
                path.push(next);
                (previous, city) = (city, next);
            }
            is_start[city as usize] = false;
            paths.push(path);
        }
    }
    paths
}

/// Extends pairs of a facility and its location: each other facility in turn takes the free
/// location that adds the least cost. Fixed facilities come before the pairs, and dummies last.
pub(super) fn assignment(qap: &Qap, kept: Vec<(u32, u32)>) -> Vec<u32> {
    let mut placed = Vec::new();
    let (mut is_placed, mut is_taken) = (vec![false; qap.size()], vec![false; qap.size()]);
    for &(facility, location) in qap.fixed().iter().chain(&kept) {
        let (facility, location) = (facility as usize, location as usize);
        if facility < qap.facilities() && !is_placed[facility] && !is_taken[location] {
            (is_placed[facility], is_taken[location]) = (true, true);
            placed.push((facility, location));
        }
    }
    for i in (0..qap.size()).filter(|&facility| !is_placed[facility]) {
        let extra = |&u: &usize| {
            let pair =
                |&(j, v): &(usize, usize)| qap.a(i, j) * qap.b(u, v) + qap.a(j, i) * qap.b(v, u);
            qap.a(i, i) * qap.b(u, u) + placed.iter().map(pair).sum::<i64>()
        };
        let free = (0..qap.size()).filter(|&location| !is_taken[location]);
        let location = free
            .min_by_key(extra)
            .expect("there are as many locations as facilities");
        is_taken[location] = true;
        placed.push((i, location));
    }
    placed.sort_unstable();
    placed
        .into_iter()
        .map(|(_, location)| location as u32)
        .collect()
}
