//! Where each index of a tour lies in its array.
//!
//! Fixed and forbidden edges make moves join far parts of a tour, and reversing those in the array
//! takes time in proportion to the tour. [`Pieces`] is a two-level list, which takes the root of that.

/// A permutation between a tour's indices and the slots of its array.
pub(super) trait Layout: Clone + Default + Send + Sync {
    fn slot(&self, index: usize) -> usize;

    fn index(&self, slot: usize) -> usize;

    /// Whether every index is its own slot.
    fn is_flat(&self) -> bool;

    /// Whether a reversal of this length is better made here than in the array.
    fn takes(&self, length: usize) -> bool;

    /// Reverses the indices from `low` to `high`, of `size` in all. Says whether it is time to put
    /// the array in order and start again with a flat layout.
    fn reverse(&mut self, low: usize, high: usize, size: usize) -> bool;
}

/// The array is always in the tour's order.
#[derive(Clone, Default)]
pub(super) struct Flat;

impl Layout for Flat {
    #[inline]
    fn slot(&self, index: usize) -> usize {
        index
    }

    #[inline]
    fn index(&self, slot: usize) -> usize {
        slot
    }

    #[inline]
    fn is_flat(&self) -> bool {
        true
    }

    #[inline]
    fn takes(&self, _: usize) -> bool {
        false
    }

    fn reverse(&mut self, _: usize, _: usize, _: usize) -> bool {
        unreachable!("a flat layout takes no reversal")
    }
}

/// Pieces slow every look at the tour, so the array is cut only for a reversal this long.
/// On 10,000 cities, pieces took 1.5 to 2.5 times as long as the array.
const FIRST_LENGTH: usize = 16_384;
/// Once it is cut, shorter reversals are still made city by city.
const LEAST_LENGTH: usize = 96;

/// The array in pieces, each travelled in either direction. Without any, it is flat.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    /// In the tour's order.
    sequence: Vec<Piece>,
    /// By a piece's label.
    maps: Vec<Map>,
    /// The label of each slot's piece.
    labels: Vec<u16>,
    /// For every `1 << shift` indices, the place in `sequence` of the piece with the first of them.
    guide: Vec<u16>,
    shift: u32,
}

#[derive(Clone, Copy)]
struct Piece {
    /// The index after its last.
    end: u32,
    label: u16,
    map: Map,
}

/// A slot has the index `origin + sign * slot`.
#[derive(Clone, Copy)]
struct Map {
    origin: i32,
    sign: i32,
}

impl Map {
    #[inline]
    fn slot(self, index: usize) -> usize {
        ((index as i32 - self.origin) * self.sign) as usize
    }
}

impl Pieces {
    fn cut(&mut self, size: usize) {
        self.shift = size.ilog2() / 2;
        let (map, count) = (Map { origin: 0, sign: 1 }, size.div_ceil(1 << self.shift));
        let piece = |label: usize| Piece {
            end: ((label + 1) << self.shift).min(size) as u32,
            label: label as u16,
            map,
        };
        self.sequence = (0..count).map(piece).collect();
        self.maps = vec![map; count];
        self.labels = (0..size).map(|slot| (slot >> self.shift) as u16).collect();
        self.guide = (0..count as u16).collect();
    }

    /// The place in `sequence` of the piece with this index.
    #[inline]
    fn place(&self, index: usize) -> usize {
        let mut place = usize::from(self.guide[index >> self.shift]);
        while self.sequence[place].end as usize <= index {
            place += 1;
        }
        place
    }

    fn start(&self, place: usize) -> usize {
        self.sequence[..place]
            .last()
            .map_or(0, |at| at.end as usize)
    }

    /// Makes a piece start at this index, and gives its place.
    fn split(&mut self, index: usize) -> usize {
        if index == self.labels.len() {
            return self.sequence.len();
        }
        let place = self.place(index);
        let (start, map) = (self.start(place), self.sequence[place].map);
        if start == index {
            return place;
        }
        let (a, b, label) = (map.slot(start), map.slot(index - 1), self.maps.len() as u16);
        self.labels[a.min(b)..=a.max(b)].fill(label);
        self.maps.push(map);
        let end = index as u32;
        self.sequence.insert(place, Piece { end, label, map });
        for later in &mut self.guide[index.div_ceil(1 << self.shift)..] {
            *later += 1;
        }
        place + 1
    }
}

impl Layout for Pieces {
    #[inline]
    fn slot(&self, index: usize) -> usize {
        if self.is_flat() {
            return index;
        }
        self.sequence[self.place(index)].map.slot(index)
    }

    #[inline]
    fn index(&self, slot: usize) -> usize {
        self.labels.get(slot).map_or(slot, |&label| {
            let map = self.maps[usize::from(label)];
            (map.origin + map.sign * slot as i32) as usize
        })
    }

    #[inline]
    fn is_flat(&self) -> bool {
        self.guide.is_empty()
    }

    #[inline]
    fn takes(&self, length: usize) -> bool {
        length >= FIRST_LENGTH || length >= LEAST_LENGTH && !self.is_flat()
    }

    fn reverse(&mut self, low: usize, high: usize, size: usize) -> bool {
        if self.is_flat() {
            self.cut(size);
        }
        let (first, last) = (self.split(low), self.split(high + 1));
        let (mut start, sum) = (low as u32, (low + high) as i32);
        for piece in &mut self.sequence[first..last] {
            (start, piece.end) = (piece.end, sum as u32 + 1 - start);
            piece.map = Map {
                origin: sum - piece.map.origin,
                sign: -piece.map.sign,
            };
            self.maps[usize::from(piece.label)] = piece.map;
        }
        self.sequence[first..last].reverse();
        let mut place = first;
        for entry in low.div_ceil(1 << self.shift)..=high >> self.shift {
            while self.sequence[place].end as usize <= entry << self.shift {
                place += 1;
            }
            self.guide[entry] = place as u16;
        }
        self.sequence.len() > 3 * self.guide.len()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::cycle::Cycle;
    use super::*;
    use crate::problem::samples::cases;

    #[test]
    fn a_tour_in_pieces_is_the_tour_in_an_array() {
        for (seed, mut random) in cases(2) {
            let size = 50_000 + 15_536 * seed as u32;
            let mut plain = Cycle::<Flat>::new(size as usize);
            let mut cut = Cycle::<Pieces>::new(size as usize);
            plain.load(0..size);
            cut.load(0..size);
            for step in 0..1500 {
                let first = random.random_range(0..size);
                let length = random.random_range(0..[size, 200][step % 2]);
                let last = plain.path::<true>(first).city(length);
                plain.reverse::<true>(first, last);
                cut.reverse::<true>(first, last);
                let (expected, found) = (plain.path::<false>(first), cut.path::<false>(first));
                for city in (step as u32 % 401..size).step_by(401).chain([first, last]) {
                    assert_eq!(found.rank(city), expected.rank(city));
                    assert_eq!(found.city(city), expected.city(city));
                    assert_eq!(cut.step::<true>(city), plain.step::<true>(city));
                }
            }
        }
    }
}
