//! Lowers one element of a node.

use super::limbs::{Limbs, limb_masks};
use super::{Lowering, Site};
use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId, Op, Shift};
use crate::sim::layout::{Form, Place};
use crate::sim::simd::Limb;
use crate::sim::simd::graph::{self, Value};

impl Lowering<'_> {
    /// An element of `node`, right in the elements of `at`.
    pub(super) fn number(&mut self, node: NodeId, element: usize, at: Site) -> Limbs {
        let own = match self.numbers.get(&(node, element)) {
            Some(&known) => known,
            None => {
                let number = self.compute(node, element);
                self.numbers.insert((node, element), number);
                number
            }
        };
        Limbs(own.0.map(|limb| self.seen_from(at, node, limb)))
    }

    /// The same for an element of one bit, as a mask.
    pub(super) fn mask(&mut self, node: NodeId, element: usize, at: Site) -> Value {
        self.number(node, element, at).is_set(&mut self.graph)
    }

    fn compute(&mut self, node: NodeId, i: usize) -> Limbs {
        let (design, at) = (self.design, self.site_of(node));
        let (Shape { width, .. }, width_of) = (design.shape(node), |node| design.shape(node).width);
        if let Op::Constant(values) = design.op(node) {
            return Limbs::constant(&mut self.graph, values[i]);
        }
        if self.is_broadcast(node) {
            return self.broadcast(node, i);
        }
        if self.is_packed(node) {
            let limb = self.limb(node, i / 32, at);
            return Limbs::narrow(&mut self.graph, limb).bits(&mut self.graph, i as u32 % 32, 1);
        }
        match *design.op(node) {
            Op::Constant(_) | Op::Output(..) => unreachable!("neither is computed"),
            Op::Register(register) => self.load(self.layout.registers[register], width, i),
            Op::Input(input) if design.inputs[input].unit == self.root => self.root_input(input, i),
            Op::Input(input) => Limbs([0, 1].map(|limb| {
                self.driven(input, |this, driver, at| this.number(driver, i, at).0[limb])
            })),
            Op::Read(memory, addresses) => {
                let (word, element) = if design.shape(addresses).len == 1 {
                    (0, i)
                } else {
                    (i, 0)
                };
                let address = self.number(addresses, word, at).low();
                self.read(memory, address, element)
            }
            Op::Not(a) => {
                let (a, g) = (self.number(a, i, at), &mut self.graph);
                let ones = Limbs::constant(g, Shape::from(width).mask());
                a.binary(g, Binary::Xor, ones, width)
            }
            Op::Binary(kind, a, b) => {
                let [x, y] = [a, b].map(|operand| self.number(operand, i, at));
                x.binary(&mut self.graph, kind, y, width_of(a))
            }
            Op::Multiply(a, b, signed) => {
                let [a, b] = [a, b].map(|operand| self.extended(operand, i, at, signed));
                a.times(&mut self.graph, b, width)
            }
            Op::Shift(kind, a, by) => {
                let (a, g) = (self.number(a, i, at), &mut self.graph);
                match kind {
                    Shift::Left => a.left(g, by).cut(g, width),
                    Shift::Right => a.right(g, by),
                    Shift::RotateLeft => a.right(g, width - by).below(g, a, by).cut(g, width),
                }
            }
            Op::Select(condition, one, zero) => {
                let mask = self.mask(
                    condition,
                    i.min(design.shape(condition).len as usize - 1),
                    at,
                );
                let [one, zero] = [one, zero].map(|operand| self.number(operand, i, at));
                Limbs::select(&mut self.graph, mask, one, zero)
            }
            Op::Bits(a, lowest) => self.number(a, i, at).bits(&mut self.graph, lowest, width),
            Op::Extend(a, signed) => self.extended(a, i, at, signed).cut(&mut self.graph, width),
            Op::Concat(high, low) => {
                let [top, bottom] = [high, low].map(|operand| self.number(operand, i, at));
                bottom.below(&mut self.graph, top, width_of(low))
            }
            Op::Pick(ref elements) => match elements[i] {
                Some((source, element)) => self.number(source, element as usize, at),
                None => Limbs::constant(&mut self.graph, 0),
            },
            Op::Index(table, index) => {
                let index = self.number(index, i, at);
                self.index(table, index, at)
            }
            Op::Reshape(a) => self
                .all_bits(a, at)
                .bits(&mut self.graph, i as u32 * width, width),
            Op::Reduce(kind, a) => self.reduce(kind, a, at),
            Op::First(a) => {
                let position = self.first(a, at);
                Limbs::narrow(&mut self.graph, position).cut(&mut self.graph, width)
            }
        }
    }

    fn root_input(&mut self, input: usize, element: usize) -> Limbs {
        let (width, at) = (self.design.inputs[input].shape.width, self.site(self.root));
        let stored = self.load(self.layout.inputs[input], width, element);
        let Some(&link) = self.links.get(&input) else {
            return stored;
        };
        let (link, mirrored, g) = (
            self.number(link, element, at),
            self.mirrored(),
            &mut self.graph,
        );
        let is_first = g.pattern(|element| mirrored(element) < at.span);
        Limbs([0, 1].map(|limb| {
            let first = g.permute(stored.0[limb], |_| 0);
            let before = g.permute(link.0[limb], |element| {
                mirrored(element).saturating_sub(at.span)
            });
            g.select(is_first, first, before)
        }))
    }

    fn broadcast(&mut self, node: NodeId, element: usize) -> Limbs {
        let (width, g) = (self.design.shape(node).width, &mut self.graph);
        let op = |limb| {
            graph::Op::Broadcast(Limb {
                node,
                element,
                is_upper: limb == 1,
            })
        };
        if width == 1 {
            let mask = g.mask(op(0));
            return Limbs::flag(g, mask);
        }
        Limbs::of_width(g, width, |g, limb| {
            g.number(op(limb), limb_masks(width)[limb])
        })
    }

    fn load(&mut self, place: Place, width: u32, element: usize) -> Limbs {
        let first = element * width.div_ceil(32) as usize;
        let ([low, high], g) = (
            [0, 1].map(|limb| self.row(place, first + limb)),
            &mut self.graph,
        );
        if place.form != Form::Limbs {
            let mask = g.mask(graph::Op::Load(low));
            return Limbs::flag(g, mask);
        }
        let limb = |g: &mut graph::Graph, limb: usize| {
            g.number(graph::Op::Load([low, high][limb]), limb_masks(width)[limb])
        };
        Limbs::of_width(g, width, limb)
    }

    /// An element as a 64-bit number.
    fn extended(&mut self, node: NodeId, element: usize, at: Site, signed: bool) -> Limbs {
        let number = self.number(node, element, at);
        match signed {
            true => number.signed(&mut self.graph, self.design.shape(node).width),
            false => number,
        }
    }

    fn index(&mut self, table: NodeId, index: Limbs, at: Site) -> Limbs {
        let Shape { len, width } = self.design.shape(table);
        if self.is_packed(table) {
            return self.index_bits(table, index, at);
        }
        let room = self.graph.simd.elements();
        if let Op::Constant(values) = self.design.op(table)
            && len > 2
        {
            let g = &mut self.graph;
            let found = values.chunks(room).map(|values| {
                Limbs::of_width(g, width, |g, limb| {
                    let entry = |k| values.get(k).map_or(0, |value| value >> (32 * limb)) as u32;
                    let entries = g.constant(false, entry);
                    g.look_up(index.low(), entries)
                })
            });
            let found = found.collect();
            return index.choose(g, found, room.ilog2());
        }
        let all = (0..len as usize).map(|element| self.number(table, element, at));
        let all = all.collect();
        index.choose(&mut self.graph, all, 0)
    }

    fn reduce(&mut self, kind: Binary, node: NodeId, at: Site) -> Limbs {
        let Shape { len, width } = self.design.shape(node);
        if matches!(kind, Binary::And | Binary::Or) && self.is_packed(node) {
            return self.reduce_bits(kind, node, at);
        }
        let mut all =
            Vec::from_iter((0..len as usize).map(|element| self.number(node, element, at)));
        while all.len() > 1 {
            let combined = |pair: &[Limbs]| match *pair {
                [a, b] => a.binary(&mut self.graph, kind, b, width),
                _ => pair[0],
            };
            all = all.chunks(2).map(combined).collect();
        }
        all[0]
    }
}
