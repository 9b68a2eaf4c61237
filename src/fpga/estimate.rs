//! What a design will use of a chip, from its netlist alone.

use super::{Family, Resources};
use paco_rtl::rtl::Module;
use paco_rtl::rtl::netlist::{Binary, Memory, NodeId, Op, Statement};

/// Logic cells of real builds for each one counted here; `docs/fpga.md` compares them.
const ECP5_LOGIC: f64 = 1.1;
const GOWIN_LOGIC: f64 = 1.1;
const ICE40_LOGIC: f64 = 1.02;
/// The rows and widths that a block RAM can have. Gowin's are the ECP5's, and so is its LUT RAM.
const ECP5_MODES: [(u64, u64); 6] = [
    (16384, 1),
    (8192, 2),
    (4096, 4),
    (2048, 9),
    (1024, 18),
    (512, 36),
];
const ICE40_MODES: [(u64, u64); 4] = [(2048, 2), (1024, 4), (512, 8), (256, 16)];
/// Yosys takes an ECP5's block RAM in place of this many LUT RAMs, of 16 by 4 bits and 6 cells.
const LUT_RAMS_PER_BLOCK: u64 = 32;
/// It takes an iCE40's block RAM in place of this many flip-flops.
const BITS_PER_BLOCK: u64 = 64;
const MULTIPLIER_BITS: u32 = 18;

/// Counts of parts that may be fractions, as several small operations share a LUT.
#[derive(Default)]
struct Tally {
    luts: f64,
    flip_flops: u64,
    /// Those that no logic feeds.
    lone_flip_flops: u64,
    lut_rams: u64,
    block_rams: u64,
    multipliers: u64,
}

/// The parts of a chip of `family` that `design` is likely to use.
pub fn estimate(design: &Module, family: Family) -> Resources {
    estimate_with_lut_rams(design, family).0
}

/// The same, and how many RAMs of 16 by 4 bits are among its logic cells.
pub(super) fn estimate_with_lut_rams(design: &Module, family: Family) -> (Resources, u64) {
    let mut tally = Tally::default();
    tally.module(design, family);
    let cells = match family {
        Family::Ecp5 => tally.luts * ECP5_LOGIC,
        Family::Gowin => tally.luts * GOWIN_LOGIC,
        Family::Ice40 => tally.luts * ICE40_LOGIC + tally.lone_flip_flops as f64,
    };
    let resources = Resources {
        logic_cells: cells as u64,
        flip_flops: tally.flip_flops,
        block_rams: tally.block_rams,
        multipliers: tally.multipliers,
    };
    (resources, tally.lut_rams)
}

/// Whether a node only moves bits.
fn is_wiring(module: &Module, node: NodeId) -> bool {
    match &module.nodes[node].op {
        Op::Constant(_) | Op::Input(_) | Op::Register(_) | Op::Output(..) => true,
        op @ (Op::Shift(..)
        | Op::Bits(..)
        | Op::Extend(..)
        | Op::Concat(..)
        | Op::Pick(_)
        | Op::Reshape(_)) => op.operands().into_iter().all(|a| is_wiring(module, a)),
        _ => false,
    }
}

/// The value of a constant, or of one that is only widened or repeated.
fn is_constant(module: &Module, node: NodeId) -> bool {
    match &module.nodes[node].op {
        Op::Constant(_) => true,
        op @ (Op::Extend(..) | Op::Pick(_)) => {
            op.operands().iter().all(|&a| is_constant(module, a))
        }
        _ => false,
    }
}

impl Tally {
    fn module(&mut self, module: &Module, family: Family) {
        let mut sources = vec![Vec::new(); module.registers.len()];
        let mut written = vec![0; module.memories.len()];
        Statement::walk(&module.body, &mut |statement| match *statement {
            Statement::Assign(register, node) => sources[register].push(node),
            Statement::Write(memory, address, _) => written[memory] = address,
            Statement::When(..) | Statement::Switch(..) => self.luts += 1.0,
            Statement::Comment(_) => {}
        });
        let mut in_blocks = Vec::new();
        for (index, memory) in module.memories.iter().enumerate() {
            let reads = (module.nodes.iter().enumerate()).filter_map(|(id, node)| match node.op {
                Op::Read(read, address) if read == index => Some((id, address)),
                _ => None,
            });
            let reads: Vec<_> = reads.collect();
            let ports = reads
                .iter()
                .map(|&(_, at)| u64::from(module.nodes[at].shape.len));
            let shares = reads.iter().any(|&(_, at)| at == written[index]);
            let is_clocked = reads
                .iter()
                .all(|(id, _)| sources.iter().any(|s| s == &[*id]));
            if self.memory(memory, ports.sum(), shares, is_clocked, family) {
                in_blocks.extend(reads.iter().map(|&(id, _)| id));
            }
        }
        for (register, sources) in module.registers.iter().zip(&sources) {
            let bits = u64::from(register.shape.bits());
            let values = sources.iter().filter(|&&node| !is_constant(module, node));
            match values.copied().collect::<Vec<_>>()[..] {
                [word] if in_blocks.contains(&word) => continue,
                [value] if is_wiring(module, value) => self.lone_flip_flops += bits,
                ref values => {
                    self.luts += 0.5 * (values.len().saturating_sub(1) as u64 * bits) as f64
                }
            }
            self.flip_flops += bits;
        }
        (0..module.nodes.len()).for_each(|node| self.node(module, node, family));
        for instance in &module.instances {
            self.module(&instance.module, family);
        }
    }

    fn node(&mut self, module: &Module, node: NodeId, family: Family) {
        let shape = |node: NodeId| module.nodes[node].shape;
        let bits = |node| f64::from(shape(node).bits());
        let varies = |node| !is_constant(module, node);
        self.luts += match module.nodes[node].op {
            Op::Binary(Binary::Add | Binary::Subtract | Binary::Less, a, _) => bits(a),
            Op::Binary(Binary::Equal, a, b) if varies(a) && varies(b) => 0.6 * bits(a),
            // Such comparisons decode one value, and share most of their work.
            Op::Binary(Binary::Equal, a, _) => (0.3 * bits(a)).min(bits(node) + 8.0),
            Op::Binary(_, a, _) | Op::Reduce(_, a) => 0.4 * bits(a),
            Op::Select(_, a, b) if varies(a) && varies(b) => 0.8 * bits(node),
            Op::Select(..) => 0.2 * bits(node),
            Op::Index(table, _) if varies(table) => 0.8 * f64::from(shape(table).len) * bits(node),
            Op::Index(..) => bits(node),
            Op::First(a) => bits(a),
            Op::Multiply(a, b, signed) if varies(a) && varies(b) => {
                let (a, b, len) = (shape(a).width, shape(b).width, shape(node).len);
                if family != Family::Ice40 {
                    let each = a.div_ceil(MULTIPLIER_BITS) * b.div_ceil(MULTIPLIER_BITS);
                    self.multipliers += u64::from(each * len);
                    0.0
                } else {
                    f64::from(a * b * len) * if signed { 2.5 } else { 1.15 }
                }
            }
            _ => 0.0,
        };
    }

    /// Counts a RAM with so many read `ports`, of which one `shares` the write's address. Says
    /// whether it is a block RAM, whose reads have their registers inside.
    fn memory(
        &mut self,
        memory: &Memory,
        ports: u64,
        shares: bool,
        is_clocked: bool,
        family: Family,
    ) -> bool {
        let (rows, width) = (memory.depth as u64, u64::from(memory.shape.bits()));
        let (modes, copies) = match family {
            // The widest mode has only one port to read from.
            Family::Ecp5 | Family::Gowin if shares && ports > 1 => (&ECP5_MODES[..5], ports - 1),
            Family::Ecp5 | Family::Gowin => (&ECP5_MODES[..], ports),
            Family::Ice40 => (&ICE40_MODES[..], ports),
        };
        let ways = modes.iter().map(|&(deep, wide)| {
            let layers = rows.div_ceil(deep);
            // Where bits can be written one by one, the layers share block RAMs.
            let blocks = match (family, wide) {
                (Family::Ice40, 16) => (layers * width).div_ceil(wide),
                (Family::Ecp5 | Family::Gowin, 18..) => {
                    (layers * width.div_ceil(9)).div_ceil(wide / 9)
                }
                _ => layers * width.div_ceil(wide),
            };
            (copies * blocks, layers)
        });
        let (blocks, layers) = ways.min().unwrap_or_default();
        let lut_rams = ports * rows.div_ceil(16) * width.div_ceil(4);
        let is_large = match family {
            Family::Ecp5 | Family::Gowin => lut_rams >= LUT_RAMS_PER_BLOCK * blocks,
            Family::Ice40 => rows * width > BITS_PER_BLOCK * blocks,
        };
        let is_block = memory.block || (is_large && is_clocked);
        let choices = match family {
            _ if is_block => {
                self.block_rams += blocks;
                layers
            }
            Family::Ecp5 | Family::Gowin => {
                self.lut_rams += lut_rams;
                self.luts += (6 * lut_rams) as f64;
                rows.div_ceil(16)
            }
            Family::Ice40 => {
                self.flip_flops += rows * width;
                self.lone_flip_flops += rows * width;
                rows
            }
        };
        self.luts += 0.8 * (ports * (choices - 1) * width) as f64;
        is_block
    }
}
