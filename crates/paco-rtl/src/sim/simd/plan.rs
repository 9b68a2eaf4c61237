//! Chooses the groups whose instances run side by side, and seats their units.

use super::cost::{Cost, Costs};
use crate::sim::design::{Design, Seat, UnitId};
use crate::sim::sleep::Sleeper;
use crate::sim::{Instances, Options, Simd};

/// A kernel of more operations would take too long to compile, and would not fit any cache.
const MOST_OPERATIONS: f64 = 100_000.0;

/// A kernel reaches its state by signed offsets of 32 bits.
const MOST_BYTES: f64 = (1 << 30) as f64;

/// How a group of a unit that Cranelift compiles is run.
#[derive(Clone)]
enum Way {
    /// By a loop over the instances, with this way for each group within one.
    Loop(Vec<Way>),
    /// In batches. An instance's units sit side by side too along this path of groups.
    Batches(Vec<usize>),
}

impl Way {
    fn has_batches(&self) -> bool {
        match self {
            Self::Loop(ways) => ways.iter().any(Self::has_batches),
            Self::Batches(_) => true,
        }
    }
}

/// The instances in a batch of the group that `root` belongs to.
pub(in crate::sim) fn batch_len(design: &Design, root: UnitId, simd: Simd) -> usize {
    simd.elements() / design.seat(root).span
}

/// How many units like this one a vector has room for.
pub(in crate::sim) fn seats(design: &Design, unit: UnitId, simd: Simd) -> usize {
    let seat = design.seat(unit);
    batch_len(design, seat.root, simd) * design.seat(seat.root).span / seat.span
}

/// Gives a [`Seat`] to each unit that is to run side by side with others.
pub(in crate::sim) fn seat(design: &mut Design, sleepers: &[Sleeper], options: Options) {
    let simd = options.instructions.simd();
    let Some(simd) = simd.filter(|_| options.instances != Instances::OneByOne) else {
        return;
    };
    let insists = options.instances == Instances::SideBySide;
    let plan = |simd| {
        let costs = Costs::new(design, sleepers, simd);
        let (time, ways) = Planner {
            design,
            costs,
            simd,
            insists,
        }
        .unit(0);
        (time, ways, simd)
    };
    // Instances that fill only half of the widest vector run faster in a narrower one.
    let narrower = (simd == Simd::Avx512 && !insists).then_some(Simd::Avx2);
    let plans = [simd].into_iter().chain(narrower).map(plan);
    let (_, ways, simd) = plans
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there is a plan");
    design.simd = Some(simd).filter(|_| ways.iter().any(Way::has_batches));
    apply(design, 0, &ways, simd);
}

struct Planner<'a> {
    design: &'a Design,
    costs: Costs<'a>,
    simd: Simd,
    insists: bool,
}

impl Planner<'_> {
    /// The time that a unit's groups take, and the best way to run each.
    fn unit(&mut self, unit: UnitId) -> (f64, Vec<Way>) {
        let groups = self.design.units[unit].groups.iter();
        let (times, ways): (Vec<_>, _) = groups.map(|group| self.group(group)).unzip();
        (times.into_iter().sum(), ways)
    }

    fn group(&mut self, group: &[UnitId]) -> (f64, Way) {
        let (inner, ways) = self.unit(group[0]);
        let (count, looped) = (group.len() as f64, Way::Loop(ways));
        let loop_time = count * (self.costs.of(group[0]).scalar + inner);

        let (cost, span, path) = self.batched(group[0], self.simd.elements());
        let batches = group.len().div_ceil(self.simd.elements() / span);
        let time = batches as f64 * cost.vector + count * self.costs.wiring(group[0]);
        let fits = cost.operations <= MOST_OPERATIONS
            && cost.bytes * self.simd.elements() as f64 <= MOST_BYTES;
        match fits && (time < loop_time || self.insists && !looped.has_batches()) {
            true => (time, Way::Batches(path)),
            false => (loop_time, looped),
        }
    }

    /// The cost of the code that runs a unit in a batch, the unit's elements, and the groups within
    /// it that sit side by side in at most `room` elements.
    fn batched(&mut self, unit: UnitId, room: usize) -> (Cost, usize, Vec<usize>) {
        let (own, groups) = (self.costs.of(unit), &self.design.units[unit].groups);
        let one_by_one = groups
            .iter()
            .map(|group| self.batched(group[0], 1).0 * group.len());
        let one_by_one = Vec::from_iter(one_by_one);
        let sum = |except: Option<usize>| {
            let others = (0..groups.len()).filter(|&index| Some(index) != except);
            others.fold(own, |sum, index| sum + one_by_one[index])
        };
        let mut best = (sum(None), 1, Vec::new());
        for (index, group) in groups
            .iter()
            .enumerate()
            .filter(|(_, all)| all.len() <= room)
        {
            let (inner, span, path) = self.batched(group[0], room / group.len());
            let cost = sum(Some(index)) + inner;
            // Where the rest of the unit is most of the work, repeating it would not pay.
            if cost.vector < 0.75 * best.0.vector {
                best = (cost, span * group.len(), [vec![index], path].concat());
            }
        }
        best
    }
}

fn apply(design: &mut Design, unit: UnitId, ways: &[Way], simd: Simd) {
    for (group, way) in design.units[unit].groups.clone().iter().zip(ways) {
        match way {
            Way::Loop(ways) => group
                .iter()
                .for_each(|&inner| apply(design, inner, ways, simd)),
            Way::Batches(path) => seat_group(design, group, path, simd),
        }
    }
}

fn seat_group(design: &mut Design, group: &[UnitId], path: &[usize], simd: Simd) {
    let (mut span, mut unit) = (1, group[0]);
    for &index in path {
        let inner = &design.units[unit].groups[index];
        (span, unit) = (span * inner.len(), inner[0]);
    }
    for batch in group.chunks(simd.elements() / span) {
        let used = batch.len() * span;
        let mirrored = |element| {
            if element < used {
                element
            } else {
                element % span
            }
        };
        let elements = Vec::from_iter((0..simd.elements()).map(mirrored));
        for (position, &root) in batch.iter().enumerate() {
            let seat = Seat {
                root,
                owner: root,
                like: group[0],
                first: position * span,
                span,
                holders: 0,
            };
            seat_unit(design, root, seat, path, &elements);
        }
    }
}

/// `elements` has, for each element of the vector, the one whose instance it runs.
fn seat_unit(design: &mut Design, unit: UnitId, seat: Seat, path: &[usize], elements: &[usize]) {
    let own = seat.first..seat.first + seat.span;
    let holds = elements.iter().rev().map(|element| own.contains(element));
    let holders = holds.fold(0, |all, holds| all << 1 | u16::from(holds));
    design.units[unit].seat = Some(Seat { holders, ..seat });
    for (index, group) in design.units[unit].groups.clone().iter().enumerate() {
        let likes = design.units[seat.like].groups[index].clone();
        for (position, &inner) in group.iter().enumerate() {
            if path.first() == Some(&index) {
                let span = seat.span / group.len();
                let seat = Seat {
                    owner: inner,
                    like: likes[0],
                    first: seat.first + position * span,
                    span,
                    ..seat
                };
                seat_unit(design, inner, seat, &path[1..], elements);
            } else {
                let like = likes[position];
                seat_unit(design, inner, Seat { like, ..seat }, &[], elements);
            }
        }
    }
}
