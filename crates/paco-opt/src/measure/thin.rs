//! Cutting a front down to the points that represent it best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::hypervolume::Ranked;
use super::order::order;
use super::rays::Rays;
use super::{extents, normalised};

/// The indices of `keep` points of a front, rising. The point that matters least is dropped, again
/// and again; the best point in each objective goes last.
///
/// In two or three objectives, a point matters by the hypervolume that it alone dominates. That is
/// slow in more, where it matters by how far the nearest other point is from dominating it.
///
/// # Panics
/// It may, if the points differ in length.
pub fn thin(front: &[impl AsRef<[f64]>], keep: usize) -> Vec<usize> {
    if front.len() <= keep {
        return (0..front.len()).collect();
    }
    match front[0].as_ref().len() {
        2 => drop_least(Chain::new(front), front, keep),
        3 => drop_least(Ranked::new(&normalised(front), &[1.1; 3]), front, keep),
        _ => drop_least(Shifted::new(front), front, keep),
    }
}

/// Above this many objectives, a few rays say little about a volume.
const MOST_FOR_RAYS: usize = 15;

/// Like [`thin`], but by an estimate of the hypervolume above three objectives too. That takes a few
/// times as long, and gives DTLZ2 in eight objectives 2% more hypervolume.
pub fn thin_by_volume(front: &[impl AsRef<[f64]>], keep: usize) -> Vec<usize> {
    if front.len() > keep && (4..=MOST_FOR_RAYS).contains(&front[0].as_ref().len()) {
        return drop_least(Rays::new(front), front, keep);
    }
    thin(front, keep)
}

/// What each point of a front is worth. No point's worth falls when another is removed.
pub(super) trait Worth {
    fn of(&mut self, index: usize) -> f64;
    fn remove(&mut self, index: usize);
}

fn drop_least(mut worth: impl Worth, front: &[impl AsRef<[f64]>], keep: usize) -> Vec<usize> {
    let mut is_end = vec![false; front.len()];
    for (axis, (least, _)) in extents(front).into_iter().enumerate() {
        let end = front.iter().position(|point| point.as_ref()[axis] == least);
        is_end[end.unwrap_or(0)] = true;
    }
    // Numbers from 0 up sort as their bits do, and the sign's bit is free to mark an end.
    let key = |index: usize, worth: f64| {
        let bits = worth.max(0.0).abs().to_bits() | u64::from(is_end[index]) << 63;
        Reverse((bits, index))
    };
    let mut heap: BinaryHeap<_> = (0..front.len())
        .map(|index| key(index, worth.of(index)))
        .collect();
    // A worth in the heap may be too low, so it is taken again when it reaches the top.
    while heap.len() > keep {
        let mut least = heap.peek_mut().expect("the heap is not empty");
        let Reverse((_, index)) = *least;
        let now = key(index, worth.of(index));
        if now < *least {
            *least = now;
        } else {
            std::collections::binary_heap::PeekMut::pop(least);
            worth.remove(index);
        }
    }
    let mut kept: Vec<_> = heap.into_iter().map(|entry| entry.0.1).collect();
    kept.sort_unstable();
    kept
}

/// A front in two objectives, as a linked list.
struct Chain {
    points: Vec<[f64; 2]>,
    /// The neighbours with the lower and the higher first objective; past the end if there is none.
    links: Vec<[usize; 2]>,
}

impl Chain {
    fn new(front: &[impl AsRef<[f64]>]) -> Self {
        let points = front.iter().map(AsRef::as_ref);
        let points: Vec<_> = points.map(|point| [point[0], point[1]]).collect();
        let mut links = vec![[usize::MAX; 2]; points.len()];
        for pair in order(points.len(), |index| points[index][0]).windows(2) {
            links[pair[0] as usize][1] = pair[1] as usize;
            links[pair[1] as usize][0] = pair[0] as usize;
        }
        Self { points, links }
    }
}

impl Worth for Chain {
    fn of(&mut self, index: usize) -> f64 {
        let own = self.points[index];
        match self.links[index].map(|other| self.points.get(other)) {
            [Some(left), Some(right)] => (right[0] - own[0]) * (left[1] - own[1]),
            _ => f64::INFINITY,
        }
    }

    fn remove(&mut self, index: usize) {
        let [left, right] = self.links[index];
        for (at, side, to) in [(left, 1, right), (right, 0, left)] {
            if let Some(links) = self.links.get_mut(at) {
                links[side] = to;
            }
        }
    }
}

impl Worth for Ranked {
    fn of(&mut self, index: usize) -> f64 {
        self.contribution(index)
    }

    fn remove(&mut self, index: usize) {
        self.remove(index);
    }
}

/// A front that is measured by the distance of IGD+.
struct Shifted {
    points: Vec<Vec<f64>>,
    left: Vec<usize>,
}

impl Shifted {
    fn new(front: &[impl AsRef<[f64]>]) -> Self {
        Self {
            points: normalised(front),
            left: (0..front.len()).collect(),
        }
    }
}

impl Worth for Shifted {
    fn of(&mut self, index: usize) -> f64 {
        let shortfall = |&other: &usize| {
            let pairs = self.points[other].iter().zip(&self.points[index]);
            pairs
                .map(|(other, own)| (other - own).max(0.0).powi(2))
                .sum()
        };
        let others = self.left.iter().filter(|&&other| other != index);
        others.map(shortfall).fold(f64::INFINITY, f64::min)
    }

    fn remove(&mut self, index: usize) {
        self.left.retain(|&other| other != index);
    }
}
