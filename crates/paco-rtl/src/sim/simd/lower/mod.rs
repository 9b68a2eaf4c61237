//! Turns the clock edge of a batch's first instance into operations on the whole batch.
//!
//! A node is lowered when a statement needs it, one element at a time. Its value is right in the
//! elements of its *home*: the innermost unit whose state it reads. A user that sits elsewhere takes
//! it through a shuffle. So the like outputs of several units are computed once, side by side.

mod bits;
mod elements;
mod limbs;
mod rams;
mod statements;

use std::collections::{HashMap, HashSet};

use super::graph::{Graph, Row, Step, Value};
use super::{chain, plan};
use crate::rtl::netlist::{NodeId, Op};
use crate::sim::Simd;
use crate::sim::compile::order::Order;
use crate::sim::design::{Design, UnitId};
use crate::sim::layout::{Extent, Layout, Place};
use limbs::Limbs;

/// The elements of a unit in the batch's first instance. It also stands for the like elements of
/// the other instances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Site {
    first: usize,
    span: usize,
}

impl Site {
    fn contains(self, other: Self) -> bool {
        self.span >= other.span && other.first / self.span * self.span == self.first
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Home {
    /// It reads no state.
    Constant,
    /// It reads only state outside the batch.
    Outside,
    At(Site),
}

struct Lowering<'a> {
    design: &'a Design,
    layout: &'a Layout,
    graph: Graph,
    /// The first instance.
    root: UnitId,
    /// The register of that instance behind each of its inputs that is part of a chain.
    links: HashMap<usize, NodeId>,
    /// Where the first batch begins.
    start: Extent,
    /// The elements that instances can have. The others mirror the first instance.
    used: usize,
    /// The spans of the units, from the smallest up.
    spans: Vec<usize>,
    homes: HashMap<NodeId, Home>,
    /// By node and element.
    numbers: HashMap<(NodeId, usize), Limbs>,
    /// By node and limb, for vectors of bits.
    packed: HashMap<(NodeId, usize), Value>,
    prefers_packed: HashMap<NodeId, bool>,
    /// The registers that the steps so far may have stored.
    stored: HashSet<usize>,
    /// The values that the steps around the present one need anyway.
    needed: HashSet<Value>,
}

/// The steps of one clock edge of a batch of `group`.
pub(super) fn clock_edge(
    design: &Design,
    layout: &Layout,
    group: &[UnitId],
    simd: Simd,
) -> (Graph, Vec<Step>) {
    let root = group[0];
    let units = design.coded(root);
    let mut spans = Vec::from_iter(units.iter().map(|&unit| design.seat(unit).span));
    spans.sort_unstable();
    let mut lowering = Lowering {
        design,
        layout,
        graph: Graph::new(simd),
        root,
        links: (design.units[root].inputs.iter().enumerate())
            .filter_map(|(position, &input)| Some((input, chain::link(design, group, position)?)))
            .collect(),
        start: layout.starts[root],
        used: plan::batch_len(design, root, simd) * design.seat(root).span,
        spans,
        homes: HashMap::new(),
        numbers: HashMap::new(),
        packed: HashMap::new(),
        prefers_packed: HashMap::new(),
        stored: HashSet::new(),
        needed: HashSet::new(),
    };
    let bodies = units.iter().flat_map(|&unit| &design.units[unit].body);
    let body = Order::new(design, layout).of(&Vec::from_iter(bodies.cloned()));
    let all = lowering.graph.truth(true);
    let steps = lowering.block(&body, all);
    (lowering.graph, steps)
}

impl Lowering<'_> {
    fn site(&self, unit: UnitId) -> Site {
        let seat = self.design.seat(unit);
        Site {
            first: seat.first,
            span: seat.span,
        }
    }

    /// For each element, the one whose instance it runs.
    fn mirrored(&self) -> impl Fn(usize) -> usize + use<> {
        let (used, span) = (self.used, self.site(self.root).span);
        move |element| {
            if element < used {
                element
            } else {
                element % span
            }
        }
    }

    /// The innermost site that contains both.
    fn around(&self, a: Site, b: Site) -> Site {
        let sites = self.spans.iter().map(|&span| Site {
            first: a.first / span * span,
            span,
        });
        let mut sites = sites.filter(|site| site.contains(a) && site.contains(b));
        sites.next().expect("the root contains all")
    }

    fn home(&mut self, node: NodeId) -> Home {
        if let Some(&known) = self.homes.get(&node) {
            return known;
        }
        let (design, op) = (self.design, self.design.op(node));
        let home = match design.unit_of(op) {
            Some(unit) if design.units[unit].seat.is_some() => Home::At(self.site(unit)),
            Some(_) => Home::Outside,
            None => op
                .operands()
                .into_iter()
                .fold(Home::Constant, |home, operand| {
                    match (home, self.home(operand)) {
                        (Home::At(a), Home::At(b)) if a.contains(b) => Home::At(b),
                        (Home::At(a), Home::At(b)) if !b.contains(a) => Home::At(self.around(a, b)),
                        (Home::At(_), _) | (_, Home::Constant) => home,
                        (_, other) => other,
                    }
                }),
        };
        self.homes.insert(node, home);
        home
    }

    /// The site at which `node` takes its operands.
    fn site_of(&mut self, node: NodeId) -> Site {
        match self.home(node) {
            Home::At(site) => site,
            _ => self.site(self.root),
        }
    }

    /// Whether the code around the batch computes `node`. It leaves the repeating of elements, and
    /// constants, to the batch.
    fn is_broadcast(&mut self, node: NodeId) -> bool {
        self.home(node) == Home::Outside && !matches!(self.design.op(node), Op::Pick(_))
    }

    /// A value of `node`, made right in the elements of `at`.
    fn seen_from(&mut self, at: Site, node: NodeId, value: Value) -> Value {
        let home = self.site_of(node);
        if home.contains(at) {
            return value;
        }
        let (span, mirrored) = (self.around(home, at).span, self.mirrored());
        let from = |element| mirrored(element) / span * span + home.first % span;
        self.graph.permute(value, from)
    }

    /// One value of an input of a unit within the root, which `of` takes from each driver.
    fn driven(
        &mut self,
        input: usize,
        mut of: impl FnMut(&mut Self, NodeId, Site) -> Value,
    ) -> Value {
        let design = self.design;
        let id = design.inputs[input].unit;
        let (unit, seat) = (&design.units[id], design.seat(id));
        let position = unit.inputs.iter().position(|&own| own == input);
        let position = position.expect("a unit lists its inputs");
        let mut groups = design.units[unit.parent].groups.iter();
        let group = groups.find(|group| seat.owner == id && group.contains(&id));
        let (outer, mut all) = (design.seat(unit.parent).span, None);
        for &sibling in group.map_or(&[id][..], |group| group) {
            let driver = design.inputs[design.units[sibling].inputs[position]].driver;
            let (site, mirrored) = (self.site(sibling), self.mirrored());
            let value = of(self, driver.expect("only the top's inputs have none"), site);
            let is_own =
                |element| mirrored(element) % outer / site.span == site.first % outer / site.span;
            let own = self.graph.pattern(is_own);
            all = Some(all.map_or(value, |others| self.graph.select(own, value, others)));
        }
        all.expect("a group has units")
    }

    /// One of the rows of a place.
    fn row(&self, place: Place, row: usize) -> Row {
        let start = if place.sliding {
            self.start.frame
        } else {
            self.start.fixed
        };
        Row {
            sliding: place.sliding,
            offset: (place.offset - start + row * place.pitch) as i32,
        }
    }
}
