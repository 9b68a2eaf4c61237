//! The effect of every swap on the cost, kept up to date from swap to swap.
//!
//! The swaps of the two facilities that moved are worked out from the local fields. Every other
//! changes by one product of differences (Taillard, 1991), in a pass that also finds the least.
//!
//! A cell holds its effect less [`Word::LIMIT`], which is negative. Flipping its sign bit bars the
//! swap: the cell still follows every change, but loses to all that are not barred. So the pass
//! reads no second table.

use std::sync::Arc;

use super::fields::Fields;
use super::instance::Instance;
use super::word::{Aligned, Word, already_vectorised, vector};

/// Two facilities.
pub(super) type Pair = [usize; 2];

/// Rows by facility, for one layer and the last swap.
struct Change<W> {
    /// For each facility that moved, its distances to the others.
    distances: [Aligned<W>; 2],
    /// The differences between the two's flows, and between their distances.
    flow: Aligned<W>,
    distance: Aligned<W>,
}

/// A vector has `L` words.
pub(super) struct Effects<W, const L: usize> {
    pub instance: Arc<Instance<W>>,
    pub solution: Vec<u32>,
    fields: Fields<W, L>,
    /// Strips of `L` columns, each with a vector for every row. A strip is used from the row of
    /// its first column on, so the table is a triangle but for the pairs within a strip.
    cells: Aligned<W>,
    /// By facility: its field where it is, and the kind of its location.
    own: Aligned<W>,
    location_kinds: Aligned<W>,
    changes: Vec<Change<W>>,
    /// The new cells of the facilities that moved.
    rows: [Aligned<W>; 2],
    /// `MAX` in the columns that are padding, and the least word in the others.
    floor: Aligned<W>,
}

impl<W: Word, const L: usize> Effects<W, L> {
    pub fn new(instance: Arc<Instance<W>>) -> Self {
        let (size, stride) = (instance.size, instance.stride);
        let row = || Aligned::zeros(stride);
        let change = |_| Change {
            distances: [row(), row()],
            flow: row(),
            distance: row(),
        };
        let mut floor = row();
        floor[..size].fill(W::SIGN);
        floor[size..].fill(W::MAX);
        Self {
            solution: vec![0; size],
            fields: Fields::new(size, stride),
            cells: Aligned::zeros(size * stride),
            own: row(),
            location_kinds: row(),
            changes: instance.layers.iter().map(change).collect(),
            rows: [row(), row()],
            floor,
            instance,
        }
    }

    /// Starts from a solution, unless `go_on`, which is told each facility, says no.
    #[inline(always)]
    pub fn load(&mut self, solution: &[u32], go_on: impl Fn(usize) -> bool) -> Option<()> {
        let (size, stride) = (self.instance.size, self.instance.stride);
        self.solution.copy_from_slice(solution);
        self.fields.clear();
        let Instance {
            diagonals, kinds, ..
        } = &*self.instance;
        gather(&mut self.location_kinds, &kinds[1], solution);
        gather(&mut self.rows[0], &diagonals[1], solution);
        self.fields
            .add(diagonals[0].as_chunks().0, self.rows[0].as_chunks().0);
        // The layers' rows serve as their columns, since each has its transpose among them.
        for [a, b] in &self.instance.layers {
            for (facility, &location) in solution.iter().enumerate() {
                go_on(facility + 1).then_some(())?;
                gather(
                    &mut self.rows[0],
                    &b[location as usize * stride..],
                    solution,
                );
                let flows = a[facility * stride..].as_chunks().0;
                self.fields.add(flows, self.rows[0].as_chunks().0);
            }
        }
        for facility in 0..size {
            self.own[facility] = self.fields.own(facility);
        }
        for change in &mut self.changes {
            change.flow.fill(W::default());
        }
        for (facility, &location) in solution.iter().enumerate() {
            for (change, [_, b]) in self.changes.iter_mut().zip(&self.instance.layers) {
                gather(
                    &mut change.distances[0],
                    &b[location as usize * stride..],
                    solution,
                );
            }
            self.fields.gather(facility, &mut self.rows[0]);
            self.renew_row(facility, 0, facility / L + 1);
        }
        Some(())
    }

    /// Makes a swap. No swap of either facility is barred after it, but for those that always are.
    /// [`Effects::settle`] must follow before any effect is read.
    #[inline(always)]
    pub fn swap(&mut self, [r, s]: Pair) {
        let (size, stride) = (self.instance.size, self.instance.stride);
        self.solution.swap(r, s);
        self.location_kinds.swap(r, s);
        self.fields.swap_places(r, s);
        let (u, v) = (self.solution[r] as usize, self.solution[s] as usize);
        for (change, [a, b]) in self.changes.iter_mut().zip(&self.instance.layers) {
            let [from_r, from_s] = &mut change.distances;
            let (b_r, b_s) = (&b[u * stride..][..stride], &b[v * stride..][..stride]);
            for ((from_r, from_s), &there) in
                from_r.iter_mut().zip(&mut **from_s).zip(&self.solution)
            {
                (*from_r, *from_s) = (b_r[there as usize], b_s[there as usize]);
            }
            let (from_r, from_s) = (from_r.as_chunks::<L>().0, from_s.as_chunks::<L>().0);
            let (a_r, a_s) = (
                a[r * stride..].as_chunks::<L>().0,
                a[s * stride..].as_chunks::<L>().0,
            );
            let flow = change.flow.as_chunks_mut::<L>().0;
            let distance = change.distance.as_chunks_mut::<L>().0;
            let own = self.own.as_chunks_mut::<L>().0;
            for strip in 0..stride / L {
                already_vectorised();
                let f = difference(a_r[strip], a_s[strip]);
                let d = difference(from_r[strip], from_s[strip]);
                let old = own[strip];
                (flow[strip], distance[strip]) = (f, d);
                own[strip] = vector(|k| old[k] + f[k] * d[k]);
            }
            self.fields.add(flow, distance);
        }
        for (side, m) in [(0, r), (1, s)] {
            self.own[m] = self.fields.own(m);
            self.fields.gather(m, &mut self.rows[side]);
        }
        for (side, m) in [(0, r), (1, s)] {
            self.renew_row(m, side, stride / L);
        }
        for (side, m) in [(0, r), (1, s)] {
            let first = m / L * L;
            let column = &mut self.cells.as_chunks_mut::<L>().0[m / L * size..][first..size];
            for (cells, &cell) in column.iter_mut().zip(&self.rows[side][first..]) {
                already_vectorised();
                cells[m % L] = cell;
            }
        }
    }

    /// Works out the swaps of `m` with the facilities of the first `strips` strips. It adds to each
    /// what [`Effects::settle`] takes off every cell, so that the pass needs no exception.
    #[inline(always)]
    fn renew_row(&mut self, m: usize, side: usize, strips: usize) {
        let instance = &*self.instance;
        let (zero, base) = (W::default(), self.own[m] + W::narrow(W::LIMIT));
        let (kind, location_kind) = (instance.kinds[0][m], self.location_kinds[m]);
        let pinned = instance.pinned[m];
        let mutual = instance.mutual[m * instance.stride..].as_chunks::<L>().0;
        let row = self.rows[side].as_chunks_mut::<L>().0;
        let cells = self.cells.as_chunks_mut::<L>().0;
        for strip in 0..strips {
            already_vectorised();
            let part = |row: &[W]| row.as_chunks::<L>().0[strip];
            let (exchanged, own) = (self.fields.exchanged(m, strip, row[strip]), part(&self.own));
            let mut sum: [W; L] = vector(|k| exchanged[k] - own[k] - base);
            for change in &self.changes {
                let (flows, distances) = (mutual[strip], part(&change.distances[side]));
                let (f, d) = (part(&change.flow), part(&change.distance));
                let (own_f, own_d) = (change.flow[m], change.distance[m]);
                sum =
                    vector(|k| sum[k] + flows[k] * distances[k] + (own_f - f[k]) * (own_d - d[k]));
            }
            let (kinds, location_kinds) = (part(&instance.kinds[0]), part(&self.location_kinds));
            let others_pinned = part(&instance.pinned);
            row[strip] = vector(|k| {
                let is_idle = (kinds[k] == kind) | (location_kinds[k] == location_kind);
                sum[k] ^ (if is_idle { W::SIGN } else { zero } | others_pinned[k] | pinned)
            });
            if strip <= m / L {
                cells[strip * instance.size + m] = row[strip];
            }
        }
    }

    /// Brings the cells up to date, once after each load or swap. Returns the best swap that is not
    /// barred; of equals, that with the lowest facilities.
    #[inline(always)]
    pub fn settle(&mut self) -> Option<Pair> {
        let size = self.instance.size;
        let table = self.cells.as_chunks_mut::<L>().0;
        let (mut best, mut best_strip, mut best_lanes) = (W::default(), 0, [W::MAX; L]);
        for (strip, floor) in self.floor.as_chunks::<L>().0.iter().enumerate() {
            let rows = strip * L..size;
            let cells = &mut table[strip * size..][rows.clone()];
            let mut lanes = [W::MAX; L];
            // Only the last layer's pass sees whole effects.
            for Change { flow, distance, .. } in &self.changes {
                let (f, d) = (
                    flow.as_chunks::<L>().0[strip],
                    distance.as_chunks::<L>().0[strip],
                );
                let (own_f, own_d) = (&flow[rows.clone()], &distance[rows.clone()]);
                // Two rows at a time, so that no row waits for the minimum of the one before.
                let (twos, last) = cells.as_chunks_mut::<2>();
                lanes = match last {
                    [cells] => update(cells, [f, d], [flow[size - 1], distance[size - 1]]),
                    _ => [W::MAX; L],
                };
                let own = own_f
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .zip(own_d.as_chunks::<2>().0);
                for ([first, second], (own_f, own_d)) in twos.iter_mut().zip(own) {
                    already_vectorised();
                    let first = update(first, [f, d], [own_f[0], own_d[0]]);
                    let second = update(second, [f, d], [own_f[1], own_d[1]]);
                    lanes = vector(|k| lanes[k].lesser(first[k].lesser(second[k])));
                }
            }
            let lanes: [W; L] = vector(|k| lanes[k].greater(floor[k]));
            let mut least = W::MAX;
            for lane in lanes {
                least = least.lesser(lane);
            }
            if least < best {
                (best, best_strip, best_lanes) = (least, strip, lanes);
            }
        }
        if best == W::default() {
            return None;
        }
        // A search that ends early would cost a mispredicted branch.
        let mut lane = W::MAX;
        for (k, least) in best_lanes.into_iter().enumerate() {
            lane = lane.lesser(if least == best {
                W::narrow(k as i64)
            } else {
                W::MAX
            });
        }
        let lane = lane.widen() as usize % L;
        let r = best_strip * L + lane;
        let column = &table[best_strip * size..][r..size];
        Some([r, r + column.iter().position(|cells| cells[lane] == best)?])
    }

    #[inline(always)]
    fn index(&self, row: usize, column: usize) -> usize {
        (column / L * self.instance.size + row) * L + column % L
    }

    /// The change in cost, in the instance's unit, whether the swap is barred or not.
    #[inline(always)]
    pub fn effect(&self, [r, s]: Pair) -> i64 {
        (self.cells[self.index(r.max(s), r.min(s))] | W::SIGN).widen() + W::LIMIT
    }

    /// Whether a swap moves nothing that is pinned, and is not between two of a kind.
    #[inline(always)]
    pub fn is_useful(&self, [r, s]: Pair) -> bool {
        let Instance { kinds, pinned, .. } = &*self.instance;
        kinds[0][r] != kinds[0][s]
            && self.location_kinds[r] != self.location_kinds[s]
            && pinned[r] | pinned[s] == W::default()
    }

    /// Bars a useful swap, or frees it again.
    #[inline(always)]
    pub fn toggle(&mut self, [r, s]: Pair) {
        // Of a pair in two strips, one of these cells is unused.
        for index in [self.index(r, s), self.index(s, r)] {
            self.cells[index] = self.cells[index] ^ W::SIGN;
        }
    }
}

/// Puts a row by location in the order of the facilities.
#[inline(always)]
fn gather<W: Word>(by_facility: &mut [W], by_location: &[W], solution: &[u32]) {
    for (word, &location) in by_facility.iter_mut().zip(solution) {
        *word = by_location[location as usize];
    }
}

#[inline(always)]
fn difference<W: Word, const L: usize>(a: [W; L], b: [W; L]) -> [W; L] {
    vector(|k| a[k] - b[k])
}

/// What a swap does to the cells of a row, given its [`Change`] in their columns and in the row.
#[inline(always)]
fn update<W: Word, const L: usize>(
    cells: &mut [W; L],
    [flows, distances]: [[W; L]; 2],
    [flow, distance]: [W; 2],
) -> [W; L] {
    let old = *cells;
    *cells = vector(|k| old[k] - (flows[k] - flow) * (distances[k] - distance));
    *cells
}
