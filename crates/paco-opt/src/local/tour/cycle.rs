//! A tour in an array, in which a path is reversed by moving the shorter of it and the rest.

use super::layout::Layout;

#[derive(Clone)]
pub(super) struct Cycle<Y> {
    /// The city in each slot, and the slot of each city.
    order: Vec<u32>,
    position: Vec<u32>,
    layout: Y,
    /// Whether the tour runs down the array, as it does after the rest was reversed instead.
    flipped: bool,
}

impl<Y: Layout> Cycle<Y> {
    pub fn new(size: usize) -> Self {
        Self {
            order: vec![0; size],
            position: vec![0; size],
            layout: Y::default(),
            flipped: false,
        }
    }

    pub fn load(&mut self, cities: impl Iterator<Item = u32>) {
        (self.layout, self.flipped) = (Y::default(), false);
        cities
            .enumerate()
            .for_each(|(index, city)| self.place(index, city));
    }

    /// Gives each city its two neighbours, in either order.
    pub fn write_edges(&self, edges: &mut [[u32; 2]]) {
        for index in 0..self.order.len() {
            edges[self.city(index) as usize] =
                [self.city(self.below(index)), self.city(self.above(index))];
        }
    }

    /// The city after `city`, or before it.
    #[inline]
    pub fn step<const FORWARD: bool>(&self, city: u32) -> u32 {
        let index = self.index(city);
        self.city(if FORWARD != self.flipped {
            self.above(index)
        } else {
            self.below(index)
        })
    }

    /// Reverses the path that leads from `first` to `last` in the given direction.
    pub fn reverse<const FORWARD: bool>(&mut self, first: u32, last: u32) {
        let size = self.order.len();
        let ends = if FORWARD != self.flipped {
            [first, last]
        } else {
            [last, first]
        };
        let [mut low, mut high] = ends.map(|city| self.index(city));
        let mut length = if low <= high {
            high - low
        } else {
            high + size - low
        } + 1;
        if 2 * length > size {
            (low, high, length) = (self.above(high), self.below(low), size - length);
            self.flipped = !self.flipped;
        }
        if self.layout.takes(length) {
            return self.reverse_in_layout(low, high);
        }
        if low <= high && length > 16 && self.layout.is_flat() {
            let part = &mut self.order[low..=high];
            part.reverse();
            return (low as u32..)
                .zip(&*part)
                .for_each(|(index, &city)| self.position[city as usize] = index);
        }
        // Runs that wrap round the array's end at neither side make a tight loop.
        let mut swaps = length / 2;
        while swaps > 0 {
            let run = swaps.min(size - low).min(high + 1);
            for step in 0..run {
                let (a, b) = (self.city(low + step), self.city(high - step));
                self.place(low + step, b);
                self.place(high - step, a);
            }
            (low, high) = (self.above(low + run - 1), self.below(high + 1 - run));
            swaps -= run;
        }
    }

    fn reverse_in_layout(&mut self, mut low: usize, mut high: usize) {
        let size = self.order.len();
        if low > high {
            (low, high, self.flipped) = (high + 1, low - 1, !self.flipped);
        }
        if self.layout.reverse(low, high, size) {
            let cities: Vec<_> = (0..size).map(|index| self.city(index)).collect();
            let flipped = self.flipped;
            self.load(cities.into_iter());
            self.flipped = flipped;
        }
    }

    /// The tour as a path from `head`, in the given direction.
    #[inline]
    pub fn path<const FORWARD: bool>(&self, head: u32) -> Path<'_, Y> {
        Path {
            order: &self.order,
            position: &self.position,
            layout: &self.layout,
            origin: self.index(head) as i32,
            sign: if FORWARD != self.flipped { 1 } else { -1 },
        }
    }

    #[inline]
    fn index(&self, city: u32) -> usize {
        self.layout.index(self.position[city as usize] as usize)
    }

    #[inline]
    fn city(&self, index: usize) -> u32 {
        self.order[self.layout.slot(index)]
    }

    #[inline]
    fn place(&mut self, index: usize, city: u32) {
        let slot = self.layout.slot(index);
        self.order[slot] = city;
        self.position[city as usize] = slot as u32;
    }

    #[inline]
    fn above(&self, index: usize) -> usize {
        if index + 1 == self.order.len() {
            0
        } else {
            index + 1
        }
    }

    #[inline]
    fn below(&self, index: usize) -> usize {
        (if index == 0 { self.order.len() } else { index }) - 1
    }
}

/// A cycle seen as a path. A city's rank is the number of steps to it from the path's head.
pub(super) struct Path<'a, Y> {
    order: &'a [u32],
    position: &'a [u32],
    layout: &'a Y,
    origin: i32,
    sign: i32,
}

impl<Y: Layout> Path<'_, Y> {
    #[inline]
    pub fn rank(&self, city: u32) -> u32 {
        let index = self.layout.index(self.position[city as usize] as usize);
        let steps = (index as i32 - self.origin) * self.sign;
        (steps + (steps >> 31 & self.order.len() as i32)) as u32
    }

    #[inline]
    pub fn city(&self, rank: u32) -> u32 {
        let size = self.order.len() as i32;
        let index = self.origin + rank as i32 * self.sign;
        let index = index + (index >> 31 & size) - size;
        self.order[self.layout.slot((index + (index >> 31 & size)) as usize)]
    }
}
