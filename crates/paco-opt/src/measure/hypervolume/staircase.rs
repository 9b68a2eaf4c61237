//! The hypervolume in three objectives: a sweep along the third that keeps the area of the others.

/// The steps of a front in two objectives, with the first given by its rank.
pub(super) struct Staircase {
    /// Bit `rank + 1` is set for each step, and bit 0 always: a step left of all others.
    steps: Vec<u64>,
    /// A bit for each word of `steps` that is not 0.
    words: Vec<u64>,
    /// The height of the step at each bit, and the bit of the next step.
    links: Vec<(f64, u32)>,
}

const END: u32 = u32::MAX;

impl Staircase {
    /// For ranks below `count`.
    pub fn new(count: usize) -> Self {
        Self {
            steps: vec![0; count / 64 + 1],
            words: vec![0; count / 4096 + 1],
            links: vec![(0.0, END); count + 1],
        }
    }

    /// The volume that `points` dominate below `bound`. They come by rising third objective, and
    /// `firsts` turns the rank of the first into its value.
    #[inline]
    pub fn volume(
        &mut self,
        firsts: &[f64],
        points: impl Iterator<Item = (u32, f64, f64)>,
        bound: [f64; 3],
    ) -> f64 {
        self.set(0);
        self.links[0] = (bound[1], END);
        let mut volume = 0.0;
        for (rank, second, third) in points {
            let bit = rank + 1;
            let before = self.at_or_before(bit);
            let (mut height, mut next) = self.links[before as usize];
            if height <= second {
                continue;
            }
            let (mut left, mut area) = (firsts[rank as usize], 0.0);
            while next != END && self.links[next as usize].0 >= second {
                let right = firsts[next as usize - 1];
                area += (right - left) * (height - second);
                self.clear(next);
                (left, (height, next)) = (right, self.links[next as usize]);
            }
            let right = firsts.get(next as usize - 1).copied().unwrap_or(bound[0]);
            area += (right - left) * (height - second);
            volume += area * (bound[2] - third);
            self.links[before as usize].1 = bit;
            self.links[bit as usize] = (second, next);
            self.set(bit);
        }
        let mut step = 0;
        while step != END {
            self.clear(step);
            step = self.links[step as usize].1;
        }
        volume
    }

    #[inline]
    fn set(&mut self, bit: u32) {
        self.steps[bit as usize / 64] |= 1 << (bit % 64);
        self.words[bit as usize / 4096] |= 1 << (bit / 64 % 64);
    }

    #[inline]
    fn clear(&mut self, bit: u32) {
        let word = &mut self.steps[bit as usize / 64];
        *word &= !(1 << (bit % 64));
        self.words[bit as usize / 4096] &= !(u64::from(*word == 0) << (bit / 64 % 64));
    }

    #[inline]
    fn at_or_before(&self, bit: u32) -> u32 {
        let near = self.steps[bit as usize / 64] << (63 - bit % 64);
        if near != 0 {
            return bit - near.leading_zeros();
        }
        let mut group = bit / 4096;
        let mut words = self.words[group as usize] & ((1 << (bit / 64 % 64)) - 1);
        while words == 0 {
            group -= 1;
            words = self.words[group as usize];
        }
        let word = group * 64 + words.ilog2();
        word * 64 + self.steps[word as usize].ilog2()
    }
}
