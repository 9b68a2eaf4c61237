//! What each point of a front adds to its hypervolume, estimated along rays from that point: the
//! R2 approximation of Shang, Ishibuchi and Ni (2020).

use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::normalised;
use super::thin::Worth;
use crate::vector::vectorised;

const RAYS: usize = 64;
/// Only so many of the nearest points are taken to stop a ray.
const NEIGHBOURS_PER_OBJECTIVE: usize = 3;
/// With 1.1, DTLZ1 in eight objectives loses its corners.
const REFERENCE: f32 = 1.25;

/// A front with each objective's range as 1.
pub(super) struct Rays {
    /// Each objective's values.
    columns: Vec<Vec<f32>>,
    /// For each point 0, or infinity once it is removed.
    absences: Vec<f32>,
    /// For each objective, how far each ray runs while it rises by 1.
    runs: Vec<[f32; RAYS]>,
}

impl Rays {
    pub fn new(front: &[impl AsRef<[f64]>]) -> Self {
        // A population would adapt itself to rays that never changed.
        let bits = front.iter().map(|point| point.as_ref()[0].to_bits());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(bits.fold(0, u64::wrapping_add));
        let mut rise = |_| random.sample::<f32, _>(StandardNormal).abs().max(1e-3);
        let objectives = front[0].as_ref().iter();
        let mut runs: Vec<[f32; RAYS]> = objectives.map(|_| from_fn(&mut rise)).collect();
        for ray in 0..RAYS {
            let length = runs.iter().map(|at| at[ray] * at[ray]).sum::<f32>().sqrt();
            runs.iter_mut().for_each(|at| at[ray] = length / at[ray]);
        }
        let points = normalised(front);
        let column = |axis: usize| points.iter().map(|point| point[axis] as f32).collect();
        Self {
            columns: (0..runs.len()).map(column).collect(),
            absences: vec![0.0; front.len()],
            runs,
        }
    }

    /// The other points that come nearest to dominating this one.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut shortfalls = self.absences.clone();
        shortfalls[index] = f32::INFINITY;
        for column in &self.columns {
            let own = column[index];
            for (shortfall, value) in shortfalls.iter_mut().zip(column) {
                *shortfall += most(value - own, 0.0);
            }
        }
        // Numbers from 0 up sort as their bits do.
        let key = |(other, shortfall): (u64, &f32)| u64::from(shortfall.to_bits()) << 32 | other;
        let present = (0..).zip(&shortfalls).filter(|at| at.1.is_finite());
        let mut keys: Vec<_> = present.map(key).collect();
        let count = NEIGHBOURS_PER_OBJECTIVE * self.columns.len();
        if keys.len() > count {
            keys.select_nth_unstable(count);
            keys.truncate(count);
        }
        keys.into_iter().map(|key| key as u32 as usize)
    }

    /// How far each ray gets before another point dominates it, or it leaves the reference's box.
    fn lengths(&self, index: usize) -> [f32; RAYS] {
        vectorised!({
            let mut lengths = [f32::MAX; RAYS];
            for (column, runs) in self.columns.iter().zip(&self.runs) {
                for (length, run) in lengths.iter_mut().zip(runs) {
                    *length = least(*length, (REFERENCE - column[index]) * run);
                }
            }
            for other in self.neighbours(index) {
                let mut entries = [0.0; RAYS];
                for (column, runs) in self.columns.iter().zip(&self.runs) {
                    let rise = column[other] - column[index];
                    for (entry, run) in entries.iter_mut().zip(runs) {
                        *entry = most(*entry, rise * run);
                    }
                }
                for (length, entry) in lengths.iter_mut().zip(&entries) {
                    *length = least(*length, *entry);
                }
            }
            lengths
        })
    }
}

// Unlike `f32::min` and `f32::max`, each of these is one instruction.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Worth for Rays {
    fn of(&mut self, index: usize) -> f64 {
        let power = self.runs.len();
        let volume = |length: f32| (0..power).fold(1.0, |volume, _| volume * f64::from(length));
        self.lengths(index).into_iter().map(volume).sum()
    }

    fn remove(&mut self, index: usize) {
        self.absences[index] = f32::INFINITY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::{hypervolume, thin, thin_by_volume};

    #[test]
    fn rays_keep_more_hypervolume_than_distances_do() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let on_sphere = |_| {
            let point: [f64; 5] = from_fn(|_| random.random());
            let length = point.iter().map(|value| value * value).sum::<f64>().sqrt();
            point.map(|value| value / length)
        };
        let front: Vec<_> = (0..200).map(on_sphere).collect();
        let volume = |kept: Vec<usize>| {
            let points: Vec<_> = kept.into_iter().map(|index| front[index]).collect();
            hypervolume(&points, &[REFERENCE.into(); 5]).unwrap()
        };
        assert!(volume(thin_by_volume(&front, 30)) > volume(thin(&front, 30)));
    }
}
