//! Reading and filling RAMs from outside the design.

use super::layout::{Form, Place, Ram, lane_bytes};
use super::signals::{Owner, unknown};
use super::{Error, Event, Simulator};

/// A RAM of the simulator that gave it out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryId(pub(super) usize, Owner);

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
        let (ram, bytes) = (self.layout.memories[id.0], lane_bytes(width));
        let is_plain = ram.place.form == Form::Plain;
        for value in elements {
            let (address, element) = slots.next().ok_or_else(|| self.past_end(id))?;
            if value > mask {
                let name = memory.path.clone();
                return Err(Error::TooWide { name, value, width });
            }
            // The largest RAMs are plain, and their elements need no search for fields.
            if is_plain {
                let offset = ram.place.offset + address * ram.stride + element * bytes;
                for copy in ram.place.holders() {
                    self.state
                        .store(offset + copy * ram.place.spacing, bytes, value);
                }
            } else {
                let (word, first) = ram.word(address);
                self.state.write(word, width, first + element, value);
            }
        }
        Ok(())
    }

    /// A RAM's words, and the elements of each.
    pub fn memory_size(&self, id: MemoryId) -> Result<(usize, usize), Error> {
        self.check_owner(id.1, "RAM")?;
        let memory = &self.design.memories[id.0];
        Ok((memory.depth, memory.shape.len as usize))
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
        let (ram, bytes) = (self.layout.memories[id.0], lane_bytes(width));
        let start = ram.place.offset + ram.place.first() * ram.place.spacing;
        for value in elements {
            let (address, element) = slots.next().ok_or_else(|| self.past_end(id))?;
            *value = if ram.place.form == Form::Plain {
                self.state
                    .load(start + address * ram.stride + element * bytes, bytes)
            } else {
                let (word, first) = ram.word(address);
                self.state.read(word, width, first + element)
            };
        }
        Ok(())
    }

    /// The address and position of each element from `first_word` to the end.
    fn slots(
        &self,
        id: MemoryId,
        first_word: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let memory = &self.design.memories[id.0];
        let (len, depth) = (memory.shape.len as usize, memory.depth);
        let mut next = (first_word, 0);
        std::iter::from_fn(move || {
            let (address, element) = Some(next).filter(|&(address, _)| address < depth)?;
            next = match element + 1 {
                following if following < len => (address, following),
                _ => (address + 1, 0),
            };
            Some((address, element))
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
