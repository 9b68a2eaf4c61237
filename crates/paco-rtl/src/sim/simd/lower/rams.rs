//! Lowers the reads and the write of a RAM.
//!
//! An address has just the bits that its RAM has words for, so no offset leaves the RAM.

use super::bits::{packed_element, packed_shift};
use super::limbs::{Limbs, limb_masks};
use super::{Lowering, Site};
use crate::rtl::netlist::NodeId;
use crate::rtl::{Shape, bits_for};
use crate::sim::Simd;
use crate::sim::design::Memory;
use crate::sim::layout::{Form, Place, ROW, Ram, lane_bytes, per_limb};
use crate::sim::simd::graph::{Gather, Graph, Kind, Op, Row, Scatter, Step, Value};
use crate::sim::simd::plan;

/// The byte of `shufps` that picks these four elements.
fn picks(elements: [usize; 4]) -> u8 {
    elements
        .iter()
        .rev()
        .fold(0, |all, &element| all << 2 | element as u8)
}

/// The mask of the elements that differ from the first.
fn differences(g: &mut Graph, value: Value) -> Value {
    let first = g.permute(value, |_| 0);
    let same = g.equal(value, first);
    g.not(same)
}

impl Lowering<'_> {
    /// A gather of four bytes for every element.
    fn gather(&self, ram: Ram, displacement: usize, offsets: Value) -> Gather {
        Gather {
            ram: self.row(ram.place, 0).offset,
            displacement: displacement as i32,
            offsets,
            bytes: 4,
            elements: std::array::from_fn(|element| element as u8),
            count: self.graph.simd.elements() as u8,
            scattered: None,
        }
    }

    fn scatter(&self, ram: Ram, displacement: usize, offsets: Value, value: Value) -> Scatter {
        Scatter {
            ram: self.row(ram.place, 0).offset,
            displacement: displacement as i32,
            offsets,
            value,
        }
    }

    /// How far the word at `address` is from the first; in a packed RAM, its row.
    fn distance(&mut self, memory: usize, address: Value) -> Value {
        let (ram, g) = (self.layout.memories[memory], &mut self.graph);
        // This costs nothing where the bits are known to be zero, and no rule can then be to blame.
        let Memory { shape, depth, .. } = self.design.memories[memory];
        let width = bits_for(depth as u64 - 1);
        let address = g.bits(address, limb_masks(width)[0]);
        let (count, bytes) = match ram.stride {
            0 => (
                g.right(address, per_limb(shape.width).ilog2()),
                ram.place.pitch,
            ),
            stride => (address, stride),
        };
        let bytes = g.splat(bytes as u32);
        g.multiply(count, bytes)
    }

    /// For each element, where its own part of a RAM begins.
    fn own_parts(&mut self, memory: usize) -> Value {
        let (place, mirrored) = (self.layout.memories[memory].place, self.mirrored());
        let span = self.site(self.design.memories[memory].unit).span;
        self.graph.constant(false, |element| match place.form {
            Form::Plain => (mirrored(element) / span * place.spacing) as u32,
            _ => 4 * element as u32,
        })
    }

    /// The row that is all ones unless the copies of a RAM are known to be equal.
    fn sharing_flag(&self, ram: Ram) -> Option<Row> {
        Some(self.row(Place::default().moved(ram.sharing?.flag), 0))
    }

    /// An element of the word at `address`.
    pub(super) fn read(&mut self, memory: usize, address: Value, element: usize) -> Limbs {
        let (ram, width) = (
            self.layout.memories[memory],
            self.design.memories[memory].shape.width,
        );
        let (masks, bytes) = (limb_masks(width), lane_bytes(width));
        if ram.stride == 0 {
            let limb = self.packed_limb(memory, address);
            return packed_element(&mut self.graph, limb, address, width);
        }
        let limbs = (0..width.div_ceil(32) as usize).map(|limb| match ram.place.form {
            Form::Plain => self.read_plain(memory, address, element * bytes / 4 + limb),
            _ => self.read_row(
                memory,
                address,
                element * bytes.div_ceil(4) + limb,
                masks[limb],
            ),
        });
        let (limbs, g) = (Vec::from_iter(limbs), &mut self.graph);
        let lowest = if ram.place.form == Form::Plain {
            element * bytes % 4 * 8
        } else {
            0
        };
        Limbs::of_width(g, width, |_, limb| limbs[limb]).bits(g, lowest as u32, width)
    }

    /// The limb of a packed RAM that holds the word at `address`.
    fn packed_limb(&mut self, memory: usize, address: Value) -> Value {
        let ram = self.layout.memories[memory];
        let Some(window) = ram.window else {
            return self.read_row(memory, address, 0, u32::MAX);
        };
        let count = per_limb(self.design.memories[memory].shape.width);
        let within = (window * count - 1) as u32;
        let [page, word] = [!within, within].map(|kept| self.graph.bits(address, kept));
        let rows = Vec::from_iter((0..window).map(|row| {
            match self.is_one_page(ram) {
                true => self
                    .graph
                    .number(Op::Load(self.row(ram.place, row)), u32::MAX),
                false => self.read_row(memory, page, row, u32::MAX),
            }
        }));
        let g = &mut self.graph;
        let rows = rows.into_iter().map(|row| Limbs::narrow(g, row)).collect();
        Limbs::narrow(g, word).choose(g, rows, count.ilog2()).low()
    }

    /// Whether a packed RAM is so small that its rows are loaded and stored like a register's.
    fn is_one_page(&self, ram: Ram) -> bool {
        ram.window == Some(ram.spare / ram.place.pitch)
    }

    /// One row of the word at `address`, in a RAM that lies in rows.
    pub(super) fn read_row(
        &mut self,
        memory: usize,
        address: Value,
        row: usize,
        ones: u32,
    ) -> Value {
        let (ram, mut offsets) = (self.layout.memories[memory], self.distance(memory, address));
        let scattered = differences(&mut self.graph, offsets);
        let is_common = self.graph.is_zero(scattered);
        if !is_common {
            let own = self.own_parts(memory);
            offsets = self.graph.add(offsets, own);
        }
        let gather = Gather {
            scattered: Some(scattered)
                .filter(|_| is_common || ram.stride > 0 || ram.window.is_some()),
            ..self.gather(ram, row * ram.place.pitch, offsets)
        };
        self.graph.number(Op::Gather(gather), ones)
    }

    /// The four bytes numbered `quad` of the word at `address`, in a plain RAM. Each instance loads
    /// up to 16 bytes at once, and shuffles then transpose them.
    fn read_plain(&mut self, memory: usize, address: Value, quad: usize) -> Value {
        let (ram, described) = (self.layout.memories[memory], &self.design.memories[memory]);
        let (distance, mut own) = (self.distance(memory, address), self.own_parts(memory));
        if let Some(flag) = self.sharing_flag(ram) {
            let are_private = self.graph.number(Op::Load(flag), u32::MAX);
            own = self.graph.and(own, are_private);
        }
        let offsets = self.graph.add(distance, own);
        let quads = ram.stride.clamp(4, ROW) / 4;
        let (whole, quad) = (self.gather(ram, quad / quads * ROW, offsets), quad % quads);
        let Shape { width, .. } = described.shape;
        let is_alone = lane_bytes(width) == 4;
        let ones = if is_alone {
            limb_masks(width)[0]
        } else {
            u32::MAX
        };

        let (len, span) = (self.graph.simd.elements(), self.site(described.unit).span);
        let (copies, room) = (
            plan::seats(self.design, described.unit, self.graph.simd),
            len / quads,
        );
        let (mirrored, g) = (self.mirrored(), &mut self.graph);
        let load = |g: &mut Graph, count: usize, element: &dyn Fn(usize) -> usize| {
            let gather = Gather {
                bytes: 4 * quads as u8,
                elements: std::array::from_fn(|k| if k < count { element(k) as u8 } else { 0 }),
                count: count as u8,
                ..whole
            };
            g.number(Op::Gather(gather), ones)
        };
        if span > 1 {
            // One element of each instance loads for all.
            let (copy, zero) = (|element| mirrored(element) / span, g.splat(0));
            return (0..copies).step_by(room).fold(zero, |others, first| {
                let words = load(g, room.min(copies - first), &|k| (first + k) * span);
                let found = g.permute(words, |element| copy(element) % room * quads + quad);
                let here = g.pattern(|element| copy(element) >= first);
                g.select(here, found, others)
            });
        }
        let each = 4 / quads;
        let mut part = |k: usize| load(g, room, &|at| at / each * 4 + k * each + at % each);
        let (even, half) = (quad % 2, quad / 2 * 2);
        let (a, b) = match quads {
            1 => return part(0),
            2 => (part(0), part(1)),
            _ => {
                let ([a, b, c, d], pair) = (
                    [0, 1, 2, 3].map(part),
                    picks([half, half + 1, half, half + 1]),
                );
                (g.interleave(pair, a, b), g.interleave(pair, c, d))
            }
        };
        g.interleave(picks([even, even + 2, even, even + 2]), a, b)
    }

    /// The steps of a write in the elements of `mask`.
    pub(super) fn write(
        &mut self,
        memory: usize,
        address: NodeId,
        word: NodeId,
        mask: Value,
    ) -> Vec<Step> {
        let (ram, described) = (self.layout.memories[memory], &self.design.memories[memory]);
        let at = self.site(described.unit);
        let (address, depth) = (
            self.number(address, 0, at).low(),
            self.graph.splat(described.depth as u32),
        );
        let is_inside = self.graph.less(address, depth);
        let enable = self.graph.and(mask, is_inside);
        let (distance, own) = (self.distance(memory, address), self.own_parts(memory));
        let spare = self.graph.splat(ram.spare as u32);
        let target = self.graph.select(enable, distance, spare);
        let (offsets, all) = (
            self.graph.add(target, own),
            u16::MAX >> (16 - self.graph.simd.elements()),
        );

        if ram.stride == 0 {
            let (old, word) = (self.packed_limb(memory, address), self.number(word, 0, at));
            let new = with_element(
                &mut self.graph,
                old,
                address,
                word.low(),
                described.shape.width,
            );
            let apart = vec![Step::Scatter(self.scatter(ram, 0, offsets, new), 4, all)];
            return self.write_packed(ram, [distance, target], new, apart);
        }
        if ram.place.form == Form::Plain {
            let quads = self.quads_of(word, at);
            return self.write_plain(memory, quads, [enable, address, offsets]);
        }
        let rows = self.rows_of(word, ram.place.form, at);
        let each = |offsets| {
            let rows = rows.iter().enumerate();
            Vec::from_iter(
                rows.map(|(row, &value)| self.scatter(ram, row * ram.place.pitch, offsets, value)),
            )
        };
        let enable = Some(enable).filter(|&mask| !self.graph.is_full(mask));
        let whole = Vec::from_iter(
            each(distance)
                .into_iter()
                .map(|row| Step::StoreRow(row, enable)),
        );
        let apart = Vec::from_iter(
            each(offsets)
                .into_iter()
                .map(|row| Step::Scatter(row, 4, all)),
        );
        self.row_or_scatter(distance, whole, apart)
    }

    /// Stores a limb in each row of a window, under the mask of the instances whose `target` is that
    /// row. If that does not pay, it is left to the steps `apart`.
    fn write_packed(
        &mut self,
        ram: Ram,
        [distance, target]: [Value; 2],
        limb: Value,
        apart: Vec<Step>,
    ) -> Vec<Step> {
        let (is_one_page, pitch) = (self.is_one_page(ram), ram.place.pitch);
        let Some(window) = ram
            .window
            .filter(|_| is_one_page || self.graph.simd == Simd::Avx512)
        else {
            return apart;
        };
        let page = self.graph.bits(distance, !(window * pitch - 1) as u32);
        let within = self.graph.xor(target, page);
        let store = |row: usize| {
            let here = self.graph.splat((row * pitch) as u32);
            let mask = self.graph.equal(within, here);
            match is_one_page {
                true => self.store_masked(self.row(ram.place, row), limb, mask),
                false => Step::StoreRow(self.scatter(ram, row * pitch, page, limb), Some(mask)),
            }
        };
        let whole = (0..window).map(store).collect();
        self.row_or_scatter(page, whole, apart)
    }

    /// The steps `whole` if all instances have the same `distance`, and otherwise those `apart`.
    fn row_or_scatter(&mut self, distance: Value, whole: Vec<Step>, apart: Vec<Step>) -> Vec<Step> {
        match differences(&mut self.graph, distance) {
            scattered if self.graph.is_zero(scattered) => whole,
            scattered => vec![
                Step::If(scattered, false, whole),
                Step::If(scattered, true, apart),
            ],
        }
    }

    /// A plain word, four bytes at a time.
    fn quads_of(&mut self, word: NodeId, at: Site) -> Vec<Value> {
        let Shape { len, width } = self.design.shape(word);
        let mut quads = vec![self.graph.splat(0); (len as usize * lane_bytes(width)).div_ceil(4)];
        for element in 0..len as usize {
            let (number, byte) = (self.number(word, element, at), element * lane_bytes(width));
            for limb in 0..width.div_ceil(32) as usize {
                let moved = self.graph.left(number.0[limb], byte as u32 % 4 * 8);
                quads[byte / 4 + limb] = self.graph.or(quads[byte / 4 + limb], moved);
            }
        }
        quads
    }

    fn write_plain(&mut self, memory: usize, quads: Vec<Value>, port: [Value; 3]) -> Vec<Step> {
        let (ram, unit) = (
            self.layout.memories[memory],
            self.design.memories[memory].unit,
        );
        let ([enable, address, offsets], mut steps) = (port, Vec::new());
        // The copies stay equal only if every instance writes the same word at the same address.
        if let Some(flag) = self.sharing_flag(ram) {
            let g = &mut self.graph;
            let values = quads.iter().chain([&address]);
            let differs = values.fold(g.not(enable), |so_far, &value| {
                let differs = differences(g, value);
                g.or(so_far, differs)
            });
            let (old, zero) = (g.number(Op::Load(flag), u32::MAX), g.splat(0));
            let part = Step::If(
                differs,
                true,
                vec![Step::Store(flag, g.splat(u32::MAX), None)],
            );
            if !g.is_zero(differs) {
                steps.push(Step::If(g.equal(old, zero), true, vec![part]));
            }
        }
        let copies = 0..plan::seats(self.design, unit, self.graph.simd);
        let leaders = copies.fold(0, |all, copy| all | 1 << (copy * self.site(unit).span));
        steps.extend(quads.into_iter().enumerate().map(|(quad, value)| {
            let scatter = self.scatter(ram, 4 * quad, offsets, value);
            Step::Scatter(scatter, ram.stride.min(4) as u8, leaders)
        }));
        steps
    }
}

/// `limb`, with `element` as its packed element at `position`.
fn with_element(g: &mut Graph, limb: Value, position: Value, element: Value, width: u32) -> Value {
    let (distance, ones) = (
        packed_shift(g, position, width),
        g.splat(limb_masks(width)[0]),
    );
    let [field, new] = [ones, element].map(|value| g.shift(Kind::Left, value, distance));
    let differences = g.xor(limb, new);
    let changes = g.and(differences, field);
    g.xor(limb, changes)
}
