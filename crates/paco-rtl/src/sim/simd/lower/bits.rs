//! Lowers vectors of bits that are better packed, 32 to a limb, than with a mask for each.

use super::limbs::Limbs;
use super::{Lowering, Site};
use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId, Op};
use crate::sim::layout::Form;
use crate::sim::simd::MOST_FLAGS;
use crate::sim::simd::graph::{self, Graph, Kind, Value};

/// The bits of a limb that hold elements of a vector of this length.
pub(super) fn limb_mask(len: u32, limb: usize) -> u32 {
    let bits = len.saturating_sub(32 * limb as u32);
    u32::MAX.checked_shr(32 - bits.min(32)).unwrap_or(0)
}

/// Where in its limb the packed element at `position` begins.
pub(super) fn packed_shift(g: &mut Graph, position: Value, width: u32) -> Value {
    let bit = g.left(position, width.next_power_of_two().ilog2());
    g.bits(bit, 31)
}

/// The packed element at `position`, from the limb that holds it.
pub(super) fn packed_element(g: &mut Graph, limb: Value, position: Value, width: u32) -> Limbs {
    let distance = packed_shift(g, position, width);
    let lowest = g.shift(Kind::Right, limb, distance);
    Limbs::narrow(g, lowest).cut(g, width)
}

impl Lowering<'_> {
    /// Whether `node` is a vector of bits that is computed a limb at a time.
    pub(super) fn is_packed(&mut self, node: NodeId) -> bool {
        let (design, shape) = (self.design, self.design.shape(node));
        if shape.width > 1 || shape.len == 1 {
            return false;
        }
        if let Some(&known) = self.prefers_packed.get(&node) {
            return known;
        }
        let is_long = shape.len > MOST_FLAGS;
        let is_packed = match *design.op(node) {
            _ if self.is_broadcast(node) => false,
            Op::Constant(_) | Op::Reshape(_) => true,
            Op::Register(register) => self.layout.registers[register].form == Form::Packed,
            Op::Read(_, addresses) => design.shape(addresses).len == 1,
            Op::Not(a) => is_long || self.is_packed(a),
            Op::Binary(Binary::And | Binary::Or | Binary::Xor, a, b) => {
                is_long || self.is_packed(a) && self.is_packed(b)
            }
            Op::Binary(Binary::Equal, a, b) => shape.len > 3 && self.decoded(a, b).is_some(),
            Op::Select(..) | Op::Pick(_) => is_long,
            _ => false,
        };
        self.prefers_packed.insert(node, is_packed);
        is_packed
    }

    /// The element that a decoder compares with 0, 1, 2, ..., if these operands are a decoder's.
    fn decoded(&self, a: NodeId, b: NodeId) -> Option<(NodeId, u32)> {
        [(a, b), (b, a)].into_iter().find_map(|(a, b)| {
            match (self.design.op(a), self.design.op(b)) {
                (Op::Constant(values), Op::Pick(all))
                    if self.design.shape(a).width <= 32
                        && values.iter().zip(0..).all(|(&value, at)| value == at)
                        && all.iter().all(|each| *each == all[0]) =>
                {
                    all[0]
                }
                _ => None,
            }
        })
    }

    /// 32 elements of a vector of bits, right in the elements of `at`.
    pub(super) fn limb(&mut self, node: NodeId, limb: usize, at: Site) -> Value {
        let own = match self.packed.get(&(node, limb)) {
            Some(&known) => known,
            None => {
                let value = self.compute_limb(node, limb);
                self.packed.insert((node, limb), value);
                value
            }
        };
        self.seen_from(at, node, own)
    }

    fn compute_limb(&mut self, node: NodeId, k: usize) -> Value {
        let (design, at) = (self.design, self.site_of(node));
        let len = design.shape(node).len;
        let (kept, elements) = (limb_mask(len, k), 32 * k..(32 * k + 32).min(len as usize));
        if kept == 0 || !self.is_packed(node) {
            let own = elements.map(|element| Some((node, element as u32)));
            return self.pack(&Vec::from_iter(own), at);
        }
        match *design.op(node) {
            Op::Constant(ref values) => {
                let bits = values[elements].iter().rev();
                self.graph
                    .splat(bits.fold(0, |all, &bit| all << 1 | bit as u32))
            }
            Op::Reshape(a) => self.all_bits(a, at).0[k],
            Op::Register(register) => {
                let row = self.row(self.layout.registers[register], k);
                self.graph.number(graph::Op::Load(row), kept)
            }
            Op::Read(memory, address) => {
                let address = self.number(address, 0, at).low();
                self.read_row(memory, address, k, kept)
            }
            Op::Not(a) => {
                let (a, ones) = (self.limb(a, k, at), self.graph.splat(kept));
                self.graph.xor(a, ones)
            }
            Op::Binary(Binary::Equal, a, b) => {
                let (source, element) = self.decoded(a, b).expect("no other is packed");
                let (number, g) = (
                    self.number(source, element as usize, at).low(),
                    &mut self.graph,
                );
                // A number below the limb's first wraps to a distance that leaves nothing.
                let [one, first] = [1, 32 * k as u32].map(|value| g.splat(value));
                let distance = g.subtract(number, first);
                let bit = g.shift(Kind::Left, one, distance);
                g.bits(bit, kept)
            }
            Op::Binary(kind, a, b) => {
                let [a, b] = [a, b].map(|operand| self.limb(operand, k, at));
                let [a, b] = [a, b].map(|limb| Limbs::narrow(&mut self.graph, limb));
                a.binary(&mut self.graph, kind, b, 32).low()
            }
            Op::Select(condition, one, zero) => {
                let [one, zero] = [one, zero].map(|operand| self.limb(operand, k, at));
                if design.shape(condition).len == 1 {
                    let mask = self.mask(condition, 0, at);
                    return self.graph.select(mask, one, zero);
                }
                let (condition, g) = (self.limb(condition, k, at), &mut self.graph);
                let differences = g.xor(one, zero);
                let taken = g.and(differences, condition);
                g.xor(zero, taken)
            }
            Op::Pick(ref all) => self.pack(&all[elements], at),
            _ => unreachable!("no other is packed"),
        }
    }

    /// A limb of these bits. Those that come from one limb by one distance are moved together.
    fn pack(&mut self, bits: &[Option<(NodeId, u32)>], at: Site) -> Value {
        let mut parts: Vec<(Value, u32)> = Vec::new();
        for (position, &bit) in (0..).zip(bits) {
            let Some((source, element)) = bit else {
                continue;
            };
            let part = if self.is_packed(source) {
                let limb = self.limb(source, element as usize / 32, at);
                match u32::checked_sub(position, element % 32) {
                    Some(by) => self.graph.left(limb, by),
                    None => self.graph.right(limb, element % 32 - position),
                }
            } else {
                let (mask, all) = (
                    self.mask(source, element as usize, at),
                    self.graph.splat(u32::MAX),
                );
                self.graph.gate(mask, all)
            };
            match parts.iter_mut().find(|known| known.0 == part) {
                Some(known) => known.1 |= 1 << position,
                None => parts.push((part, 1 << position)),
            }
        }
        let g = &mut self.graph;
        parts.into_iter().fold(g.splat(0), |all, (part, kept)| {
            let part = g.bits(part, kept);
            g.or(all, part)
        })
    }

    /// All of a node's bits, which are at most 64.
    pub(super) fn all_bits(&mut self, node: NodeId, at: Site) -> Limbs {
        let Shape { len, width } = self.design.shape(node);
        if width == 1 && len > 1 {
            return Limbs([0, 1].map(|limb| self.limb(node, limb, at)));
        }
        (1..len).fold(self.number(node, 0, at), |all, element| {
            let next = self.number(node, element as usize, at);
            all.below(&mut self.graph, next, element * width)
        })
    }

    fn limbs(&mut self, node: NodeId, at: Site) -> Vec<Value> {
        let count = self.design.shape(node).len.div_ceil(32) as usize;
        (0..count).map(|limb| self.limb(node, limb, at)).collect()
    }

    /// The bit of a packed table at an index.
    pub(super) fn index_bits(&mut self, table: NodeId, index: Limbs, at: Site) -> Limbs {
        let (limbs, g) = (self.limbs(table, at), &mut self.graph);
        let limbs = limbs
            .into_iter()
            .map(|limb| Limbs::narrow(g, limb))
            .collect();
        let limb = index.choose(g, limbs, 5).low();
        packed_element(g, limb, index.low(), 1)
    }

    /// Whether any, or all, of the bits of a packed vector are 1.
    pub(super) fn reduce_bits(&mut self, kind: Binary, node: NodeId, at: Site) -> Limbs {
        let (len, limbs) = (self.design.shape(node).len, self.limbs(node, at));
        let g = &mut self.graph;
        let exceptions = limbs
            .into_iter()
            .enumerate()
            .fold(g.splat(0), |all, (k, limb)| {
                let usual = g.splat(if kind == Binary::And {
                    limb_mask(len, k)
                } else {
                    0
                });
                let differences = g.xor(limb, usual);
                g.or(all, differences)
            });
        let any = g.is_set(exceptions);
        let holds = if kind == Binary::And { g.not(any) } else { any };
        Limbs::flag(g, holds)
    }

    /// The position of the first 1 in a vector of bits, or its last.
    pub(super) fn first(&mut self, node: NodeId, at: Site) -> Value {
        let last = self.design.shape(node).len - 1;
        if !self.is_packed(node) {
            return (0..last)
                .rev()
                .fold(self.graph.splat(last), |later, element| {
                    let mask = self.mask(node, element as usize, at);
                    let here = self.graph.splat(element);
                    self.graph.select(mask, here, later)
                });
        }
        let (all, g) = (self.all_bits(node, at), &mut self.graph);
        let stop = Limbs::constant(g, 1 << last);
        let Limbs([low, high]) = all.binary(g, Binary::Or, stop, 64);
        if last < 32 {
            return g.lowest(low);
        }
        let (is_low, in_low, in_high) = (g.is_set(low), g.lowest(low), g.lowest(high));
        let half = g.splat(32);
        let in_high = g.or(in_high, half);
        g.select(is_low, in_low, in_high)
    }
}
