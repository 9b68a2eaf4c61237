//! Lays out a group whose instances run side by side. A register is a row of the batch, with an
//! entry for each instance.

use super::chains::chains;
use super::{CACHE_LINE, Extent, Form, Layout, Place, Ram, Sharing, per_limb, value_bytes};
use crate::rtl::{Shape, bits_for};
use crate::sim::Simd;
use crate::sim::design::{Design, Seat, UnitId};
use crate::sim::simd::uniform::varying_bits;
use crate::sim::simd::{MOST_FLAGS, plan};

/// The copies of a RAM are compared after each write from outside, so larger ones are not shared.
const MOST_SHARED_BYTES: usize = 1 << 20;

impl Layout {
    pub(super) fn place_batches(&mut self, design: &Design, group: &[UnitId], simd: Simd) {
        self.reserve_lines(0);
        let start = self.size;
        self.place_first_batch(design, group[0], simd);
        self.reserve_lines(0);
        let stride = Extent {
            fixed: self.size.fixed - start.fixed,
            frame: self.size.frame - start.frame,
        };
        let batches = group.chunks(plan::batch_len(design, group[0], simd));
        for (count, batch) in batches.enumerate() {
            let distance = Extent {
                fixed: count * stride.fixed,
                frame: count * stride.frame,
            };
            for unit in batch.iter().flat_map(|&root| design.within(root)) {
                self.starts[unit] = start + distance;
                self.copy_places(design, unit, distance);
            }
            self.size = start + distance + stride;
        }
    }

    fn place_first_batch(&mut self, design: &Design, root: UnitId, simd: Simd) {
        let form_of = |shape: Shape| match (shape.width, simd) {
            (2.., _) => Form::Limbs,
            _ if shape.len > MOST_FLAGS => Form::Packed,
            (_, Simd::Avx2) => Form::Filled,
            (_, Simd::Avx512) => Form::Opmask,
        };
        let units = design.coded(root);
        let all = units.iter().flat_map(|&unit| chains(design, unit));
        self.place_chains(design, all.collect(), form_of);
        let registers = units.iter().flat_map(|&unit| &design.units[unit].registers);
        let fixed = registers.filter(|&&register| !self.registers[register].sliding);
        let mut fixed = Vec::from_iter(fixed.copied());
        fixed.sort_by_key(|&register| form_of(design.registers[register].shape) != Form::Opmask);
        for register in fixed {
            let shape = design.registers[register].shape;
            self.registers[register] = self.reserve_rows(form_of(shape), shape, 1);
        }
        for &input in &design.units[root].inputs {
            self.inputs[input] = self.reserve_rows(Form::Limbs, design.inputs[input].shape, 1);
        }
        for &memory in units.iter().flat_map(|&unit| &design.units[unit].memories) {
            self.memories[memory] = self.reserve_ram(design, memory, simd);
        }
    }

    /// Room for `count` values.
    fn reserve_rows(&mut self, form: Form, shape: Shape, count: usize) -> Place {
        let pitch = if form == Form::Opmask { 2 } else { self.step };
        let offset = self.size.fixed.next_multiple_of(pitch);
        self.size.fixed = offset + count * form.rows(shape) * pitch;
        Place {
            offset,
            pitch,
            form,
            ..Place::default()
        }
    }

    /// Narrow words are packed if the instances choose among few rows, and bits always are, to stay in
    /// the cache. Words that all instances are likely to use at once lie in rows. Any other RAM is
    /// plain, with a copy for each instance.
    fn reserve_ram(&mut self, design: &Design, index: usize, simd: Simd) -> Ram {
        let memory = &design.memories[index];
        let (shape, words) = (memory.shape, 1 << bits_for(memory.depth as u64 - 1));
        let varying = varying_bits(design, index);
        let rows = |words: usize| words.div_ceil(per_limb(shape.width.min(32)));
        let window = Some(rows(1 << varying)).filter(|&rows| rows <= simd.elements());
        if shape == 1.into()
            || shape.len == 1 && shape.width <= 32 && varying > 0 && window.is_some()
        {
            return Ram {
                place: self.reserve_rows(Form::Packed, 1.into(), rows(words) + 1),
                spare: rows(words) * self.step,
                window,
                ..Ram::default()
            };
        }
        if shape.width == 1 || varying == 0 {
            let form = if shape.width == 1 {
                Form::Packed
            } else {
                Form::Limbs
            };
            let stride = form.rows(shape) * self.step;
            return Ram {
                place: self.reserve_rows(form, shape, words + 1),
                stride,
                spare: words * stride,
                ..Ram::default()
            };
        }
        let (stride, copies) = (value_bytes(shape), plan::seats(design, memory.unit, simd));
        let spare = words * stride;
        let sharing = (spare <= MOST_SHARED_BYTES).then(|| Sharing {
            flag: self.reserve_lines(self.step).offset,
            copies,
        });
        // A short word is read as four bytes. An odd number of lines spreads the copies over the
        // cache's sets.
        let spacing = ((spare + stride + 4).div_ceil(CACHE_LINE) | 1) * CACHE_LINE;
        Ram {
            place: Place {
                spacing,
                ..self.reserve_lines(copies * spacing)
            },
            stride,
            spare,
            sharing,
            window: None,
        }
    }

    /// Gives `unit` its entries in the places of its like, in a batch that is `distance` from the
    /// first.
    fn copy_places(&mut self, design: &Design, id: UnitId, distance: Extent) {
        let (unit, seat) = (&design.units[id], design.seat(id));
        let like = &design.units[seat.like];
        let seated = |place: Place| {
            let (holders, spacing) = match place.form {
                Form::Plain => (copies(design, seat), place.spacing),
                Form::Opmask => (seat.holders, 0),
                _ => (seat.holders, 4),
            };
            let bytes = if place.sliding {
                distance.frame
            } else {
                distance.fixed
            };
            Place {
                holders,
                spacing,
                ..place.moved(bytes)
            }
        };
        for (&own, &other) in unit.registers.iter().zip(&like.registers) {
            self.registers[own] = seated(self.registers[other]);
        }
        for (&own, &other) in unit.inputs.iter().zip(&like.inputs) {
            if design.stores_inputs(id) {
                self.inputs[own] = seated(self.inputs[other]);
            }
        }
        for (&own, &other) in unit.memories.iter().zip(&like.memories) {
            let ram = self.memories[other];
            self.memories[own] = Ram {
                place: seated(ram.place),
                sharing: ram.sharing.map(|sharing| Sharing {
                    flag: sharing.flag + distance.fixed,
                    ..sharing
                }),
                ..ram
            };
        }
    }
}

/// A bit for each copy of a plain RAM that belongs to a seat, or mirrors it.
fn copies(design: &Design, seat: Seat) -> u16 {
    let simd = design.simd.expect("there is a batch");
    let copies = 0..plan::seats(design, seat.owner, simd);
    copies.fold(0, |all, copy| {
        all | (seat.holders >> (copy * seat.span) & 1) << copy
    })
}
