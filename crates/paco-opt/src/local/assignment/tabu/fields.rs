//! The local fields: what each facility would cost in each place, with the others where they are.
//!
//! A swap adds an outer product to them, but reads only two rows and two columns. So products wait
//! until there are several, and one pass over the table adds them all.

use super::word::{Aligned, Word, already_vectorised, vector};

/// The most products that wait. Their vectors fit the registers of AVX2.
const BATCH: usize = 4;

/// Place `k` is the location of facility `k`. A vector has `L` words.
pub(super) struct Fields<W, const L: usize> {
    size: usize,
    stride: usize,
    /// Strips of `L` facilities, each with a vector for every place.
    table: Aligned<W>,
    /// For each product that waits, a row by facility and a row by place.
    products: Aligned<W>,
    waiting: usize,
}

impl<W: Word, const L: usize> Fields<W, L> {
    pub fn new(size: usize, stride: usize) -> Self {
        Self {
            size,
            stride,
            table: Aligned::zeros(size * stride),
            products: Aligned::zeros(2 * BATCH * stride),
            waiting: 0,
        }
    }

    pub fn clear(&mut self) {
        self.table.fill(W::default());
        self.waiting = 0;
    }

    /// Adds the outer product of two rows.
    #[inline(always)]
    pub fn add(&mut self, by_facility: &[[W; L]], by_place: &[[W; L]]) {
        let (size, strips) = (self.size, self.stride / L);
        let product = &mut self.products.as_chunks_mut::<L>().0[2 * self.waiting * strips..];
        for strip in 0..strips {
            already_vectorised();
            (product[strip], product[strips + strip]) = (by_facility[strip], by_place[strip]);
        }
        self.waiting += 1;
        if self.waiting < BATCH {
            return;
        }
        self.waiting = 0;
        let products = &*self.products;
        let row = |index: usize| &products[index * self.stride..][..self.stride];
        let [p, q, r, s] = [
            &row(1)[..size],
            &row(3)[..size],
            &row(5)[..size],
            &row(7)[..size],
        ];
        let table = self.table.as_chunks_mut::<L>().0;
        for strip in 0..strips {
            already_vectorised();
            let part = |index| row(index).as_chunks::<L>().0[strip];
            let [a, b, c, d] = [part(0), part(2), part(4), part(6)];
            let cells = &mut table[strip * size..][..size];
            for k in 0..size {
                already_vectorised();
                let (old, p, q, r, s) = (cells[k], p[k], q[k], r[k], s[k]);
                cells[k] = vector(|j| old[j] + a[j] * p + b[j] * q + c[j] * r + d[j] * s);
            }
        }
    }

    /// Follows two facilities that exchange their places.
    #[inline(always)]
    pub fn swap_places(&mut self, r: usize, s: usize) {
        let table = self.table.as_chunks_mut::<L>().0;
        for strip in 0..self.stride / L {
            already_vectorised();
            let cells = &mut table[strip * self.size..];
            (cells[r], cells[s]) = (cells[s], cells[r]);
        }
        let products = &mut *self.products;
        for product in 0..self.waiting {
            already_vectorised();
            products[(2 * product + 1) * self.stride..].swap(r, s);
        }
    }

    /// The field of a facility in its own place.
    #[inline(always)]
    pub fn own(&self, facility: usize) -> W {
        let mut own = self.table[(facility / L * self.size + facility) * L + facility % L];
        for product in 0..self.waiting {
            already_vectorised();
            let product = &self.products[2 * product * self.stride..];
            own = own + product[facility] * product[self.stride + facility];
        }
        own
    }

    /// The first half of [`Fields::exchanged`], which goes word by word. Vectors can be read from
    /// such words only after a delay, so it is best done early.
    #[inline(always)]
    pub fn gather(&self, m: usize, sums: &mut [W]) {
        let strip = &self.table.as_chunks::<L>().0[m / L * self.size..][..self.size];
        let (fours, rest) = strip.as_chunks::<4>();
        for (sums, cells) in sums.as_chunks_mut::<4>().0.iter_mut().zip(fours) {
            already_vectorised();
            *sums = vector(|k| cells[k][m % L]);
        }
        for (sum, cells) in sums[4 * fours.len()..].iter_mut().zip(rest) {
            *sum = cells[m % L];
        }
    }

    /// For each `k` of a strip, the field of `m` in place `k` and of `k` in place `m` together.
    #[inline(always)]
    pub fn exchanged(&self, m: usize, strip: usize, gathered: [W; L]) -> [W; L] {
        let here = self.table.as_chunks::<L>().0[strip * self.size + m];
        let mut sum = vector(|k| gathered[k] + here[k]);
        let (words, vectors) = (&*self.products, self.products.as_chunks::<L>().0);
        for product in 0..self.waiting {
            already_vectorised();
            let (first, second) = (2 * product * self.stride, (2 * product + 1) * self.stride);
            let (a, b) = (vectors[first / L + strip], vectors[second / L + strip]);
            let (own_a, own_b) = (words[first + m], words[second + m]);
            sum = vector(|k| sum[k] + a[k] * own_b + b[k] * own_a);
        }
        sum
    }
}
