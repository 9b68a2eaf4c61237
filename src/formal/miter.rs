//! What must be proved of one module. If its inputs and its state are equal on both sides, then so
//! must be its outputs, its next state and its instances' inputs. By induction over the cycles and
//! the hierarchy, the two designs then never differ.
//!
//! Only what is live on both sides is compared. A proof that holds for every value of a variable
//! which one side lacks shows that the variable does not matter.

use std::collections::BTreeSet;

use super::circuit::{Block, Circuit};
use super::logic::{Logic, Value, ZERO};
use super::lowering::{Lowering, Names, Side, Unknowns};
use super::matching::{self, Matches};
use super::rtlil::{self, Bit, Cell, Direction, Memory, Wire};
use super::solver::Claim;
use super::{Doubt, plain};

/// What comes of comparing a module. In each pair the generated side is first.
#[derive(Default)]
pub(super) struct Comparison<'a> {
    /// The signals that were compared.
    pub signals: usize,
    /// For the solver, each with the doubt that remains unless it is proved.
    pub claims: Vec<(Claim, Doubt)>,
    pub doubts: Vec<Doubt>,
    /// The modules of the matched instances, which must be compared in turn.
    pub children: BTreeSet<[&'a str; 2]>,
}

/// Something that must be equal on both sides.
struct Point<'a> {
    /// The edited side's name for it.
    signal: String,
    place: Option<(&'a str, u32)>,
    /// The generated side's wire, memory or instance.
    target: &'a str,
    sides: [Probe<'a>; 2],
}

enum Probe<'a> {
    Bits(Vec<Bit>),
    WritePort(&'a Cell),
}

struct Miter<'a, 'b> {
    name: &'a str,
    blocks: [&'b Block<'a>; 2],
    points: Vec<Point<'a>>,
    result: Comparison<'a>,
}

/// Compares the modules of these names.
pub(super) fn compare<'a>(circuits: [&Circuit<'a>; 2], modules: [&'a str; 2]) -> Comparison<'a> {
    let blocks = [0, 1].map(|side| &circuits[side][modules[side]]);
    let mut miter = Miter {
        name: modules[0],
        blocks,
        points: Vec::new(),
        result: Comparison::default(),
    };
    let mut names = Names {
        inputs: matching::ports(blocks, Direction::Input),
        registers: matching::registers(blocks),
        signals: matching::signals(blocks),
        memories: matching::memories(blocks),
        ..Names::default()
    };
    for wires in matched_wires(blocks, &matching::ports(blocks, Direction::Output)) {
        let nets = Vec::from_iter(live_nets(blocks, wires));
        let bits = [0, 1].map(|side| nets.iter().map(|nets| Bit::Net(nets[side])).collect());
        miter.wire(wires, bits);
    }
    for wires in matched_wires(blocks, &names.registers) {
        miter.register(wires);
    }
    let memories = blocks.map(|block| &block.module.memories[..]);
    for memories in matched(memories, |memory| &memory.name, &names.memories) {
        miter.memory(memories);
    }
    let cells = blocks.map(|block| &block.module.cells[..]);
    let instances = matching::instances(circuits, blocks);
    for cells in matched(cells, |cell| &cell.name, &instances) {
        let children = [0, 1].map(|side| &circuits[side][&*cells[side].kind]);
        let outputs = matching::ports(children, Direction::Output);
        (names.instances).insert(&cells[1].name, (&cells[0].name, outputs));
        miter.instance(cells, children);
    }
    miter.finish(&names)
}

/// The pairs of parts that `matches` names, in a fixed order.
fn matched<'a, T>(
    parts: [&'a [T]; 2],
    name: impl Fn(&T) -> &String,
    matches: &Matches,
) -> Vec<[&'a T; 2]> {
    let pair = |edited: &'a T| {
        let original = *matches.get(name(edited).as_str())?;
        Some([parts[0].iter().find(|part| name(part) == original)?, edited])
    };
    let mut pairs = Vec::from_iter(parts[1].iter().filter_map(pair));
    pairs.sort_by_key(|[generated, _]| name(generated));
    pairs
}

fn matched_wires<'a>(blocks: [&Block<'a>; 2], matches: &Matches) -> Vec<[&'a Wire; 2]> {
    let wires = blocks.map(|block| &block.module.wires[..]);
    matched(wires, |wire| &wire.name, matches)
}

/// The nets of two matched wires that are live on both sides.
fn live_nets(blocks: [&Block; 2], wires: [&Wire; 2]) -> impl Iterator<Item = [usize; 2]> {
    let nets = wires[0].nets.clone().zip(wires[1].nets.clone());
    (nets.map(<[usize; 2]>::from)).filter(move |&[a, b]| blocks[0].live[a] && blocks[1].live[b])
}

fn initial_value(wire: &Wire, net: usize) -> Bit {
    let bits = (wire.attributes.get("\\init")).and_then(|text| rtlil::constant(text));
    let bit = bits.and_then(|bits| bits.get(net - wire.nets.start).copied());
    bit.unwrap_or(Bit::Unknown)
}

impl<'a> Miter<'a, '_> {
    fn doubt(&mut self, name: &str, place: Option<(&str, u32)>, cause: &str) {
        let doubt = Doubt::new(self.name, plain(name), place, cause);
        self.result.doubts.push(doubt);
    }

    fn wire(&mut self, wires: [&'a Wire; 2], bits: [Vec<Bit>; 2]) {
        self.points.push(Point {
            signal: plain(&wires[1].name).into(),
            place: rtlil::place(&wires[1].attributes),
            target: &wires[0].name,
            sides: bits.map(Probe::Bits),
        });
    }

    fn register(&mut self, wires: [&'a Wire; 2]) {
        let (name, place) = (&wires[1].name, rtlil::place(&wires[1].attributes));
        let mut bits = [Vec::new(), Vec::new()];
        for nets in live_nets(self.blocks, wires) {
            let [Some(old), Some(new)] = [0, 1].map(|k| self.blocks[k].flip_flop(nets[k])) else {
                continue;
            };
            if old.0.number("\\CLK_POLARITY") != new.0.number("\\CLK_POLARITY") {
                self.doubt(name, place, "takes the other edge of the clock");
            }
            if initial_value(wires[0], nets[0]) != initial_value(wires[1], nets[1]) {
                self.doubt(name, place, "has another initial value");
            }
            for (bits, (cell, index)) in bits.iter_mut().zip([old, new]) {
                bits.extend([cell.port("\\CLK")[0], cell.port("\\D")[index]]);
            }
        }
        self.wire(wires, bits);
    }

    fn memory(&mut self, memories: [&'a Memory; 2]) {
        let (name, place) = (&memories[1].name, rtlil::place(&memories[1].attributes));
        let cells = |kind| [0, 1].map(|k| self.blocks[k].module.cells_of(&memories[k].name, kind));
        let (contents, ports) = (cells("$meminit"), cells("$memwr"));
        let contents = contents.map(|cells| Vec::from_iter(cells.iter().map(|cell| &cell.ports)));
        let timing = ports.each_ref().map(|ports| {
            let timing = |port: &&Cell| {
                let edge = ["\\CLK_ENABLE", "\\CLK_POLARITY"].map(|name| port.number(name));
                (edge, port.parameters.get("\\PRIORITY_MASK").cloned())
            };
            Vec::from_iter(ports.iter().map(timing))
        });
        let unchecked = memories.map(|memory| memory.attributes.contains_key("\\no_rw_check"));
        let differences = [
            (memories[0].shape != memories[1].shape, "has another size"),
            (contents[0] != contents[1], "has other initial contents"),
            (timing[0] != timing[1], "has other write ports"),
            (unchecked == [false, true], "has gained no_rw_check"),
        ];
        if let Some((_, cause)) = differences.into_iter().find(|(differs, _)| *differs) {
            return self.doubt(name, place, cause);
        }
        for (&old, &new) in ports[0].iter().zip(&ports[1]) {
            self.points.push(Point {
                signal: plain(name).into(),
                place,
                target: &memories[0].name,
                sides: [old, new].map(Probe::WritePort),
            });
        }
    }

    fn instance(&mut self, cells: [&'a Cell; 2], children: [&Block<'a>; 2]) {
        self.result.children.insert(cells.map(|cell| &*cell.kind));
        for ports in matched_wires(children, &matching::ports(children, Direction::Input)) {
            let nets = Vec::from_iter(live_nets(children, ports));
            let sides = [0, 1].map(|side| {
                let (bits, first) = (cells[side].port(&ports[side].name), ports[side].nets.start);
                let bit =
                    |nets: &[usize; 2]| *bits.get(nets[side] - first).unwrap_or(&Bit::Unknown);
                Probe::Bits(nets.iter().map(bit).collect())
            });
            self.points.push(Point {
                signal: format!("{}.{}", plain(&cells[1].name), plain(&ports[1].name)),
                place: rtlil::place(&cells[1].attributes),
                target: &cells[0].name,
                sides,
            });
        }
    }

    fn finish(mut self, names: &Names<'a>) -> Comparison<'a> {
        let edited = self.blocks[1].module;
        for &net in &self.blocks[1].contested {
            let wire = edited.owner(net);
            let place = rtlil::place(&wire.attributes);
            self.doubt(&wire.name, place, "can have more than one driver");
        }
        let (mut logic, mut unknowns) = (Logic::default(), Unknowns::new());
        let points = std::mem::take(&mut self.points);
        let [new, old] = [(1, Side::Edited(names)), (0, Side::Generated)].map(|(index, side)| {
            let mut lowering = Lowering::new(self.blocks[index], side, &mut logic, &mut unknowns);
            let lower = |point: &Point<'a>| point.sides[index].lower(&mut lowering, point.target);
            let values = Vec::from_iter(points.iter().map(lower));
            for (name, cause) in lowering.obstacles {
                let place = (edited.wire(name)).and_then(|wire| rtlil::place(&wire.attributes));
                self.doubt(name, place, cause);
            }
            values
        });
        for ((point, old), new) in points.iter().zip(old).zip(new) {
            self.result.signals += 1;
            if old != new {
                let holds = logic.binary("$eq", &old, &new, 1)[0];
                let (module, can_be_unknown) = logic.cone(holds);
                let claim = Claim {
                    module,
                    can_be_unknown,
                };
                let doubt = Doubt::new(self.name, &point.signal, point.place, "");
                self.result.claims.push((claim, doubt));
            }
        }
        self.result
    }
}

impl Probe<'_> {
    /// Its bits. Only an address, which comes last, may be longer on one side.
    fn lower<'a>(&self, lowering: &mut Lowering<'a, '_>, target: &'a str) -> Vec<Value> {
        let port = match self {
            Self::Bits(bits) => return lowering.values(bits, target),
            Self::WritePort(port) => port,
        };
        let [clock, enable, data] =
            ["\\CLK", "\\EN", "\\DATA"].map(|name| lowering.values(port.port(name), target));
        let (address, logic) = (lowering.address(port, target), &mut *lowering.logic);
        let writes = logic.binary("$ne", &enable, &[ZERO], 1)[0];
        let data = logic.binary("$and", &data, &enable, data.len());
        let address = logic.select(writes, &address, &vec![ZERO; address.len()]);
        [clock, enable, data, address].concat()
    }
}
