//! The set of items that an ant has visited.

/// The items that one ant has visited. A batch shares its marks, which then fit the nearest cache.
#[derive(Clone, Copy)]
pub(super) struct Visited<'a> {
    /// For each item, a bit for each ant. Those of the padding of rows are all set.
    pub marks: &'a [u32],
    pub bit: u32,
}

impl Visited<'_> {
    #[inline(always)]
    pub fn has(self, item: u32) -> bool {
        self.marks[item as usize] & self.bit != 0
    }
}
