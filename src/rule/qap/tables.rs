//! The two matrices as an engine holds them: without negative entries, and symmetric if they can
//! be made so. Neither change alters which of two assignments is the better.

use super::MAX_ENTRY_BITS;
use crate::rule::kind::{GENERAL_ENTRY_BITS, MAX_COST_BITS};
use crate::rule::{ChipSearch, Kind, Needs, RuleError, bits};
use paco_opt::problem::Qap;

/// The tables of one instance.
#[derive(Debug)]
pub struct Tables {
    size: usize,
    /// The flows and the distances, row by row.
    matrices: [Vec<u32>; 2],
    directed: bool,
    /// The problem's cost is the engine's, divided by `factor`, plus `offset`.
    factor: u64,
    offset: i64,
    largest_cost: u64,
}

impl Tables {
    pub(in crate::rule) fn new(qap: &Qap, search: ChipSearch) -> Result<Self, RuleError> {
        let size = qap.size();
        let mut tables = Self {
            size,
            matrices: [raised(qap, Qap::a_row)?, raised(qap, Qap::b_row)?],
            directed: !qap.is_symmetric(),
            factor: 1,
            offset: 0,
            largest_cost: 0,
        };
        // The cells of a tabu search see the diagonals only if they go both ways.
        let has_diagonals = search == ChipSearch::Tabu && !tables.drop_diagonals();
        tables.directed |= has_diagonals;
        if qap.is_a_symmetric() != qap.is_b_symmetric() && !has_diagonals {
            tables.fold(usize::from(qap.is_a_symmetric()));
        }
        let bound = tables.bound();
        if bound >> MAX_COST_BITS != 0 {
            return Err(RuleError::DoesNotFit(format!(
                "a cost of up to {bound} would overflow the engine's widest cost, \
                 {MAX_COST_BITS} bits; scale the instance down"
            )));
        }
        tables.largest_cost = bound as u64;
        let any: Vec<u32> = (0..size as u32).collect();
        tables.offset = qap.unchecked_cost(&any) - (tables.cost(&any) / tables.factor) as i64;
        Ok(tables)
    }

    /// Facilities, and locations.
    pub fn size(&self) -> u32 {
        self.size as u32
    }

    /// Whether a matrix differs from its transpose or, for a tabu search, the diagonals matter.
    pub fn directed(&self) -> bool {
        self.directed
    }

    /// The flows from a facility to each.
    pub fn flows(&self, facility: u32) -> &[u32] {
        &self.matrices[0][facility as usize * self.size..][..self.size]
    }

    /// The distances from a location to each.
    pub fn distances(&self, location: u32) -> &[u32] {
        &self.matrices[1][location as usize * self.size..][..self.size]
    }

    /// The cost of putting each facility at its location in `assignment`.
    pub fn cost(&self, assignment: &[u32]) -> u64 {
        let row = |(facility, &location): (u32, &u32)| -> u64 {
            let distances = self.distances(location);
            let terms = self.flows(facility).iter().zip(assignment);
            terms
                .map(|(&flow, &to)| u64::from(flow) * u64::from(distances[to as usize]))
                .sum()
        };
        (0..).zip(assignment).map(row).sum()
    }

    pub(in crate::rule) fn factor(&self) -> u64 {
        self.factor
    }

    pub(in crate::rule) fn offset(&self) -> i64 {
        self.offset
    }

    pub(in crate::rule) fn largest_cost(&self) -> u64 {
        self.largest_cost
    }

    pub(in crate::rule) fn needs(&self) -> Needs {
        Needs {
            problem: Kind::Qap,
            size: self.size(),
            entry_bits: entry_bits(self.matrices.iter().flatten()),
            cost_bits: bits(self.largest_cost),
            asymmetric: self.directed,
        }
    }

    /// Clears both diagonals if one is constant, since they then add the same to every cost.
    fn drop_diagonals(&mut self) -> bool {
        let step = self.size + 1;
        let is_constant = |matrix: &Vec<u32>| matrix.iter().step_by(step).all(|&e| e == matrix[0]);
        let drops = self.matrices.iter().any(is_constant);
        for matrix in self.matrices.iter_mut().filter(|_| drops) {
            matrix.iter_mut().step_by(step).for_each(|entry| *entry = 0);
        }
        drops
    }

    /// Adds its transpose to the one matrix that is asymmetric. That doubles every cost and halves
    /// the cycles of an exchange, but must not keep the instance from an engine of the usual width.
    fn fold(&mut self, which: usize) {
        let (size, matrix) = (self.size, &self.matrices[which]);
        let sum = |cell: usize| matrix[cell] + matrix[cell % size * size + cell / size];
        let folded: Vec<u32> = (0..size * size).map(sum).collect();
        let room = self.needs().entry_bits.max(GENERAL_ENTRY_BITS);
        if entry_bits(&folded) <= room && self.bound() >> (MAX_COST_BITS - 1) == 0 {
            self.matrices[which] = folded;
            (self.directed, self.factor) = (false, 2);
        }
    }

    /// No assignment costs more than if the largest flows met the largest distances.
    fn bound(&self) -> u128 {
        let [flows, distances] = self.matrices.clone().map(|mut entries| {
            entries.sort_unstable();
            entries.into_iter().map(u128::from)
        });
        flows.zip(distances).map(|(a, b)| a * b).sum()
    }
}

fn entry_bits<'a>(entries: impl IntoIterator<Item = &'a u32>) -> u32 {
    bits(entries.into_iter().copied().max().unwrap_or(0).into())
}

/// A matrix, raised until no entry is negative. That adds the same to every assignment's cost.
fn raised(qap: &Qap, row: fn(&Qap, usize) -> &[i64]) -> Result<Vec<u32>, RuleError> {
    let entries = || (0..qap.size()).flat_map(|i| row(qap, i)).copied();
    let lowest = entries().fold(0, i64::min);
    let fit = |entry: i64| match entry.abs_diff(lowest) {
        raised if raised >> MAX_ENTRY_BITS == 0 => Ok(raised as u32),
        raised => Err(RuleError::DoesNotFit(format!(
            "the entry {entry} needs {} bits and would overflow the engine's widest entry, \
             {MAX_ENTRY_BITS} bits; scale the instance down",
            bits(raised)
        ))),
    };
    entries().map(fit).collect()
}
