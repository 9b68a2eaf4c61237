//! Seeded random instances. They come from xoshiro256++ and integer arithmetic, so a size and a
//! seed give the same instance on every platform.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Error, MAX_CITIES, Qap, Tsp, check_size};

type Random = Xoshiro256PlusPlus;

/// The file of a much larger matrix would be past the size that the readers take.
const MOST_ROWS: usize = 5000;

/// Cities spread evenly over a square.
pub fn uniform_tsp(size: usize, seed: u64) -> Result<Tsp, Error> {
    check_size(size, MAX_CITIES)?;
    let points = uniform_points(size, side(size), seed);
    Tsp::from_points(&format!("uniform{size}-{seed}"), &points)
}

/// Cities in bell-shaped clusters, about as many clusters as half the root of the size.
pub fn clustered_tsp(size: usize, seed: u64) -> Result<Tsp, Error> {
    check_size(size, MAX_CITIES)?;
    let random = &mut Random::seed_from_u64(seed);
    let clusters = size.isqrt().div_ceil(2) as u32;
    let spread = side(size) / (10 * clusters.isqrt());
    let centres: Vec<_> = (0..clusters).map(|_| point(random, side(size))).collect();
    let mut city = || {
        let centre = centres[random.random_range(0..clusters) as usize];
        centre.map(|axis| {
            f64::from(axis + (0..4).map(|_| random.random_range(0..spread)).sum::<u32>())
        })
    };
    let points: Vec<_> = (0..size).map(|_| city()).collect();
    Tsp::from_points(&format!("clustered{size}-{seed}"), &points)
}

/// Uniform cities, with each direction of each edge up to half as long again as the straight line.
pub fn asymmetric_tsp(size: usize, seed: u64) -> Result<Tsp, Error> {
    check_size(size, MOST_ROWS)?;
    let plane = uniform_tsp(size, seed)?;
    let random = &mut Random::seed_from_u64(!seed);
    let entries = (0..size * size).map(|index| {
        let straight = plane.distance(index / size, index % size);
        straight + random.random_range(0..=straight / 2)
    });
    Tsp::from_matrix(&format!("asymmetric{size}-{seed}"), size, entries.collect())?.directed()
}

/// Two symmetric matrices of uniform entries from 0 to 99, with zero diagonals.
pub fn uniform_qap(size: usize, seed: u64) -> Result<Qap, Error> {
    check_size(size, MOST_ROWS)?;
    let random = &mut Random::seed_from_u64(seed);
    let [a, b] = [(); 2].map(|()| symmetric_matrix(size, |_, _| random.random_range(0..100)));
    Qap::new(&format!("uniform{size}-{seed}"), size, a, b)
}

/// A floor plan: sparse flows of very different sizes, and Manhattan distances on a grid.
pub fn structured_qap(size: usize, seed: u64) -> Result<Qap, Error> {
    check_size(size, MOST_ROWS)?;
    let random = &mut Random::seed_from_u64(seed);
    let flows = symmetric_matrix(size, |_, _| {
        let scale = [0, 0, 0, 0, 0, 10, 10, 10, 100, 1000][random.random_range(0..10u32) as usize];
        random.random_range(0..=scale)
    });
    let width = size.isqrt();
    let distances = symmetric_matrix(size, |i, j| {
        ((i / width).abs_diff(j / width) + (i % width).abs_diff(j % width)) as i64
    });
    Qap::new(&format!("structured{size}-{seed}"), size, flows, distances)
}

impl Tsp {
    /// The built-in instance: 64 uniform cities in a square of side 1,000.
    pub fn example() -> Self {
        let points = uniform_points(64, 1000, 1);
        Self::from_points("example64", &points).expect("64 points in a small square are valid")
    }
}

/// The square grows with the size, which keeps neighbours about 100 apart: rounding matters
/// little, and small instances need only narrow words in hardware.
fn side(size: usize) -> u32 {
    200 * size.isqrt() as u32
}

fn point(random: &mut Random, side: u32) -> [u32; 2] {
    [(); 2].map(|()| random.random_range(0..side))
}

fn uniform_points(size: usize, side: u32, seed: u64) -> Vec<[f64; 2]> {
    let random = &mut Random::seed_from_u64(seed);
    (0..size)
        .map(|_| point(random, side).map(f64::from))
        .collect()
}

fn symmetric_matrix(size: usize, mut entry: impl FnMut(usize, usize) -> i64) -> Vec<i64> {
    let mut entries = vec![0; size * size];
    for i in 0..size {
        for j in 0..i {
            entries[i * size + j] = entry(i, j);
            entries[j * size + i] = entries[i * size + j];
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_keep_their_instances() {
        let order: Vec<u32> = (0..64).collect();
        let tours = [uniform_tsp, clustered_tsp, asymmetric_tsp]
            .map(|make| make(64, 7).unwrap().unchecked_cost(&order));
        let assignments =
            [uniform_qap, structured_qap].map(|make| make(64, 7).unwrap().unchecked_cost(&order));
        assert_eq!(
            (Tsp::example().unchecked_cost(&order), tours, assignments),
            (32262, [49490, 37324, 62519], [9348952, 1161850])
        );
    }

    #[test]
    fn sizes_run_from_one_to_the_limit() {
        for make in [uniform_tsp, clustered_tsp, asymmetric_tsp] {
            assert_eq!(make(1, 0).map(|tsp| tsp.size()), Ok(1));
            assert_eq!(make(0, 0), Err(Error::Empty));
            assert!(matches!(make(usize::MAX, 0), Err(Error::TooLarge { .. })));
        }
    }
}
