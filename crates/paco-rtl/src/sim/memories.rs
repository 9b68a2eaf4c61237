//! Reading and filling RAMs from outside the design.

use super::layout::{Place, Ram};
use super::signals::{Owner, unknown};
use super::{Error, Event, Simulator};

/// A RAM of the simulator that gave it out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryId(usize, Owner);

impl Simulator {
    /// The RAM at a path such as `lane_1.visited`.
    pub fn memory(&self, path: &str) -> Result<MemoryId, Error> {
        let paths = self.design.memories.iter().map(|m| m.path.as_str());
        let found = paths.clone().position(|known| known == path);
        found
            .map(|index| MemoryId(index, self.owner))
            .ok_or_else(|| unknown("RAM", path, paths))
    }

    /// Every RAM, with its path.
    pub fn memories(&self) -> impl Iterator<Item = (&str, MemoryId)> {
        let memories = self.design.memories.iter().enumerate();
        memories.map(|(index, memory)| (memory.path.as_str(), MemoryId(index, self.owner)))
    }

    /// Stores `elements` from `first_word` on: all those of one word, then those of the next.
    ///
    /// Stops with an error at the first that is too wide or lies past the end.
    pub fn write_memory(
        &mut self,
        id: MemoryId,
        first_word: usize,
        elements: impl IntoIterator<Item = u64>,
    ) -> Result<(), Error> {
        self.check_owner(id.1, "RAM")?;
        self.settled = None;
        self.note(Event::Tamper);
        self.wake();
        self.part_copies(id.0);
        let mut slots = self.slots(id, first_word);
        let memory = &self.design.memories[id.0];
        let (width, mask) = (memory.shape.width, memory.shape.mask());
        for value in elements {
            let (word, element) = slots.next().ok_or_else(|| self.past_end(id))?;
            if value > mask {
                let name = memory.path.clone();
                return Err(Error::TooWide { name, value, width });
            }
            self.state.write(word, width, element, value);
        }
        Ok(())
    }

    /// Fills `elements` from `first_word` on, in the order of [`write_memory`](Self::write_memory).
    pub fn read_memory(
        &self,
        id: MemoryId,
        first_word: usize,
        elements: &mut [u64],
    ) -> Result<(), Error> {
        self.check_owner(id.1, "RAM")?;
        let mut slots = self.slots(id, first_word);
        let width = self.design.memories[id.0].shape.width;
        for value in elements {
            let (word, element) = slots.next().ok_or_else(|| self.past_end(id))?;
            *value = self.state.read(word, width, element);
        }
        Ok(())
    }

    /// The word and position of each element from `first_word` to the end.
    fn slots(
        &self,
        id: MemoryId,
        first_word: usize,
    ) -> impl Iterator<Item = (Place, usize)> + use<> {
        let (memory, ram) = (&self.design.memories[id.0], self.layout.memories[id.0]);
        let len = memory.shape.len as usize;
        (first_word..memory.depth).flat_map(move |address| {
            let (word, first) = ram.word(address);
            (first..first + len).map(move |element| (word, element))
        })
    }

    /// Lets each instance of a batch read its own copy of a RAM that is about to be written.
    fn part_copies(&mut self, memory: usize) {
        let ram = self.layout.memories[memory];
        if ram.sharing.is_some() && self.parted.iter().all(|known| known.sharing != ram.sharing) {
            self.set_sharing(ram, false);
            self.parted.push(ram);
        }
    }

    /// Lets them read one copy again, of each RAM whose copies have turned out equal.
    #[cold]
    pub(super) fn join_copies(&mut self) {
        while let Some(ram) = self.parted.pop() {
            let Place {
                offset, spacing, ..
            } = ram.place;
            let copy = |copy| &self.state.bytes[offset + copy * spacing..][..ram.spare];
            let mut others = 1..ram.sharing.map_or(0, |sharing| sharing.copies);
            let is_shared = others.all(|other| copy(other) == copy(0));
            self.set_sharing(ram, is_shared);
        }
    }

    fn set_sharing(&mut self, ram: Ram, is_shared: bool) {
        if let Some(sharing) = ram.sharing {
            let flag = &mut self.state.bytes[sharing.flag..][..self.layout.step];
            flag.fill(if is_shared { 0 } else { u8::MAX });
        }
    }

    fn past_end(&self, id: MemoryId) -> Error {
        let memory = &self.design.memories[id.0];
        Error::PastEnd {
            name: memory.path.clone(),
            depth: memory.depth,
        }
    }
}
