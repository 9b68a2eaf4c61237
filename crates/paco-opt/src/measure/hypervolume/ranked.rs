//! The hypervolume in any number of objectives, on ranks, so that the inner loops are vectors of
//! small whole numbers.
//!
//! A sweep along the last objective adds what each point alone dominates in the others. That lies
//! in a box which its neighbours close in, so the recursion sees only the few points within it.

use smallvec::SmallVec;

use super::staircase::Staircase;
use crate::measure::order::order;
use crate::vector::vectorised;

/// A box in a smooth front of 1,000 points seldom holds more than this.
const CROWDED: i32 = 32;
/// Setting a box up counts as comparing this many more points.
const OVERHEAD: usize = 64;

/// Points as ranks, and the scratch space to measure them.
pub(in crate::measure) struct Ranked {
    /// The rank of each point, for each objective.
    columns: Vec<Vec<i32>>,
    /// The rank of the reference point, once for each objective.
    bound: Vec<i32>,
    work: Work,
}

struct Work {
    /// For each objective, the value of each rank.
    values: Vec<Vec<f64>>,
    staircase: Staircase,
    /// Scratch for each number of objectives; it is taken out while in use.
    sweeps: Vec<Sweep>,
    boxes: Vec<Cell>,
    /// The comparisons that are left. At 0 the recursion unwinds, and its result means nothing.
    allowance: u64,
}

#[derive(Default)]
struct Sweep {
    /// The last rank above the row's index.
    keys: Vec<u64>,
    /// The points so far that are not dominated in the other objectives.
    columns: Vec<Vec<i32>>,
}

#[derive(Default)]
struct Cell {
    marks: Vec<i32>,
    leads: Vec<i32>,
    /// The indices of the points that reach into it, from the last to the first.
    inside: Vec<usize>,
    bound: Vec<i32>,
    rows: Vec<i32>,
}

impl Ranked {
    /// Every point must be better than `reference` in every objective.
    pub fn new(points: &[impl AsRef<[f64]>], reference: &[f64]) -> Self {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for (axis, &limit) in reference.iter().enumerate() {
            let value = |index: usize| points[index].as_ref()[axis];
            let mut column = vec![0; points.len()];
            let mut sorted = Vec::with_capacity(points.len() + 1);
            for index in order(points.len(), value) {
                if sorted.last() != Some(&value(index as usize)) {
                    sorted.push(value(index as usize));
                }
                column[index as usize] = sorted.len() as i32 - 1;
            }
            sorted.resize(points.len() + 1, limit);
            columns.push(column);
            values.push(sorted);
        }
        let depths = 0..=reference.len();
        Self {
            columns,
            bound: vec![points.len() as i32; reference.len()],
            work: Work {
                values,
                staircase: Staircase::new(points.len()),
                sweeps: depths.clone().map(|_| Sweep::default()).collect(),
                boxes: depths.map(|_| Cell::default()).collect(),
                allowance: u64::MAX,
            },
        }
    }

    /// The hypervolume, unless it takes more `comparisons`. It needs three objectives or more.
    pub fn volume(mut self, comparisons: u64) -> Option<f64> {
        self.work.allowance = comparisons;
        let columns = &self.columns;
        let row = |index| columns.iter().map(move |column| column[index]);
        let rows: Vec<_> = (0..columns[0].len()).flat_map(row).collect();
        let volume = self.work.volume(&rows, &self.bound);
        (self.work.allowance > 0).then_some(volume)
    }

    /// The volume that only this point dominates. It needs three objectives or more.
    pub fn contribution(&mut self, index: usize) -> f64 {
        let point: Vec<_> = self.columns.iter().map(|column| column[index]).collect();
        self.remove(index);
        let volume = self.work.exclusive(&point, &self.columns, &self.bound);
        for (column, rank) in self.columns.iter_mut().zip(point) {
            column[index] = rank;
        }
        volume
    }

    /// Moves a point onto the reference, where it dominates nothing.
    pub fn remove(&mut self, index: usize) {
        for (column, &bound) in self.columns.iter_mut().zip(&self.bound) {
            column[index] = bound;
        }
    }
}

impl Work {
    #[inline]
    fn value(&self, axis: usize, rank: i32) -> f64 {
        self.values[axis][rank as usize]
    }

    fn cuboid(&self, corner: impl Iterator<Item = i32>, bound: &[i32]) -> f64 {
        let sides = self.values.iter().zip(corner).zip(bound);
        sides
            .map(|((values, low), &high)| values[high as usize] - values[low as usize])
            .product()
    }

    /// The volume that `rows`, one point after another, dominate below `bound`.
    fn volume(&mut self, rows: &[i32], bound: &[i32]) -> f64 {
        let (width, last) = (bound.len(), bound.len() - 1);
        if rows.is_empty() {
            return 0.0;
        } else if rows.len() == width {
            return self.cuboid(rows.iter().copied(), bound);
        }
        let mut sweep = std::mem::take(&mut self.sweeps[width]);
        let Sweep { keys, columns } = &mut sweep;
        keys.clear();
        let indexed = rows.chunks_exact(width).zip(0..);
        keys.extend(indexed.map(|(row, index)| (row[last] as u64) << 32 | index));
        keys.sort_unstable();
        let sorted = keys
            .iter()
            .map(|&key| &rows[key as u32 as usize * width..][..width]);
        let mut volume = 0.0;
        if let [firsts, seconds, thirds, ..] = &self.values[..]
            && width == 3
        {
            let point = |row: &[i32]| {
                let (second, third) = (seconds[row[1] as usize], thirds[row[2] as usize]);
                (row[0] as u32, second, third)
            };
            let bound = [0, 1, 2].map(|axis| self.value(axis, bound[axis]));
            volume = self.staircase.volume(firsts, sorted.map(point), bound);
        } else {
            columns.resize_with(last, Vec::new);
            columns.iter_mut().for_each(Vec::clear);
            for row in sorted {
                let (point, depth) = (&row[..last], self.value(last, row[last]));
                let own = self.exclusive(point, columns, &bound[..last]);
                if own > 0.0 {
                    volume += own * (self.value(last, bound[last]) - depth);
                    admit(point, columns, &self.boxes[last].inside);
                }
            }
        }
        self.sweeps[width] = sweep;
        volume
    }

    /// The volume below `bound` that `point` dominates and no point of `columns` does.
    fn exclusive(&mut self, point: &[i32], columns: &[Vec<i32>], bound: &[i32]) -> f64 {
        let comparisons = (columns[0].len() + OVERHEAD) * point.len();
        self.allowance = self.allowance.saturating_sub(comparisons as u64);
        if self.allowance == 0 {
            return 0.0;
        }
        let mut cell = std::mem::take(&mut self.boxes[point.len()]);
        let volume = if cell.enclose(point, columns, bound) {
            self.cuboid(point.iter().copied(), &cell.bound) - self.volume(&cell.rows, &cell.bound)
        } else {
            0.0
        };
        self.boxes[point.len()] = cell;
        volume
    }
}

impl Cell {
    /// Finds the box around what only `point` dominates, and the parts of other points that reach
    /// into it. False if one of them dominates it.
    ///
    /// A point that is no worse in all other objectives is a wall in that one: it covers all beyond.
    fn enclose(&mut self, point: &[i32], columns: &[Vec<i32>], bound: &[i32]) -> bool {
        // With its length known, the loops over three objectives unroll.
        vectorised!(match (point.len(), columns.len()) {
            (3, 3) => self.enclose_plainly(&point[..3], &columns[..3], &bound[..3]),
            _ => self.enclose_plainly(point, columns, bound),
        })
    }

    #[inline(always)]
    fn enclose_plainly(&mut self, point: &[i32], columns: &[Vec<i32>], bound: &[i32]) -> bool {
        self.bound.clear();
        self.inside.clear();
        if let ([a, b, c], &[x, y, z]) = (columns, point) {
            // The commonest case needs one pass. With a mask of ones, a rank is no wall.
            let mut walls = [bound[0], bound[1], bound[2]];
            for ((&a, &b), &c) in a.iter().zip(b).zip(c) {
                let [p, q, r] = [a > x, b > y, c > z].map(|is_worse| -i32::from(is_worse));
                walls[0] = (walls[0] as u32).min((a | q | r) as u32) as i32;
                walls[1] = (walls[1] as u32).min((b | p | r) as u32) as i32;
                walls[2] = (walls[2] as u32).min((c | p | q) as u32) as i32;
            }
            if walls[0] <= x {
                return false;
            }
            self.bound.extend(walls);
        } else {
            mark(&mut self.marks, columns, point, |rank, own| rank > own);
            for ((column, &own), &limit) in columns.iter().zip(point).zip(bound) {
                let wall = |(&rank, &worse): (&i32, &i32)| {
                    rank | (i32::from(worse != i32::from(rank > own)) * i32::MAX)
                };
                let wall = column
                    .iter()
                    .zip(&self.marks)
                    .map(wall)
                    .fold(limit, i32::min);
                if wall <= own {
                    return false;
                }
                self.bound.push(wall);
            }
        }
        mark(&mut self.marks, columns, &self.bound, |rank, wall| {
            rank >= wall
        });
        let is_inside = |&mark: &i32| i32::from(mark == 0);
        if self.marks.iter().map(is_inside).sum::<i32>() > CROWDED {
            self.hide_behind_latest(point, columns);
        }
        for_unmarked(&self.marks, |index| self.inside.push(index));
        self.rows.resize(self.inside.len() * point.len(), 0);
        for (row, &index) in self.rows.chunks_exact_mut(point.len()).zip(&self.inside) {
            for ((rank, column), &own) in row.iter_mut().zip(columns).zip(point) {
                *rank = column[index].max(own);
            }
        }
        true
    }

    /// Marks the points that add nothing in the box to the latest one in it. On a front that is a
    /// curve, they are all the others.
    #[inline(always)]
    fn hide_behind_latest(&mut self, point: &[i32], columns: &[Vec<i32>]) {
        let latest = self.marks.iter().rposition(|&mark| mark == 0).unwrap_or(0);
        let corner =
            |(column, &own): (&Vec<i32>, &i32)| column[latest] * i32::from(column[latest] > own);
        let corner: SmallVec<[_; 8]> = columns.iter().zip(point).map(corner).collect();
        mark(&mut self.leads, columns, &corner, |rank, corner| {
            rank < corner
        });
        for (mark, &leads) in self.marks[..latest].iter_mut().zip(&self.leads) {
            *mark |= i32::from(leads == 0);
        }
    }
}

/// Adds a point to `columns`, in place of those `inside` its box that it dominates.
fn admit(point: &[i32], columns: &mut [Vec<i32>], inside: &[usize]) {
    for &index in inside {
        let pairs = columns.iter().zip(point);
        if pairs.fold(true, |all, (column, &own)| all & (column[index] >= own)) {
            columns
                .iter_mut()
                .for_each(|column| _ = column.swap_remove(index));
        }
    }
    for (column, &rank) in columns.iter_mut().zip(point) {
        column.push(rank);
    }
}

/// Counts for each point the objectives in which `test` holds between its rank and that of `other`.
#[inline(always)]
fn mark(
    marks: &mut Vec<i32>,
    columns: &[Vec<i32>],
    other: &[i32],
    test: impl Fn(i32, i32) -> bool,
) {
    marks.resize(columns[0].len(), 0);
    let three = columns[0].iter().zip(&columns[1]).zip(&columns[2]);
    let (x, y, z) = (other[0], other[1], other[2]);
    for (mark, ((&a, &b), &c)) in marks.iter_mut().zip(three) {
        *mark = i32::from(test(a, x)) + i32::from(test(b, y)) + i32::from(test(c, z));
    }
    for (column, &other) in columns.iter().zip(other).skip(3) {
        for (mark, &rank) in marks.iter_mut().zip(column) {
            *mark += i32::from(test(rank, other));
        }
    }
}

/// Visits the indices whose mark is 0, which are few, from the last to the first.
#[inline(always)]
fn for_unmarked(marks: &[i32], mut visit: impl FnMut(usize)) {
    for (block, marks) in marks.chunks(32).enumerate().rev() {
        let bits = marks.iter().zip(0..32);
        let mut found = bits.fold(0, |found, (&mark, bit)| found | u32::from(mark == 0) << bit);
        while found != 0 {
            let bit = found.ilog2();
            visit(block * 32 + bit as usize);
            found ^= 1 << bit;
        }
    }
}
