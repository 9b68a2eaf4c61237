//! The last step: the text of a module.

use std::collections::HashSet;

use super::expression::{Expressions, bit_range};
use super::file::{module_name, with_directives};
use super::layout::{Text, comment};
use super::naming::Names;
use super::term::{Kind, TermId};
use super::tree::{Action, Block, Connections, Tree};
use crate::rtl::netlist::{Instance, Memory, Port};
use crate::rtl::{Module, Part};

pub(super) fn print(module: &Module, tree: &Tree, names: &Names, prefix: &str) -> String {
    let mut printer = Printer {
        module,
        tree,
        names,
        expressions: Expressions {
            module,
            terms: &tree.terms,
            names,
        },
        declared: vec![false; tree.terms.len()],
    };
    let mut paragraphs = vec![printer.labels()];
    paragraphs.extend(printer.registers());
    paragraphs.push(printer.delay_lines());
    paragraphs.push(module.memories.iter().map(memory).collect());
    paragraphs.extend(tree.instances.iter().map(|child| printer.pins(child)));
    paragraphs.extend(tree.blocks.iter().map(|block| printer.block(block)));
    for (instance, connections) in module.instances.iter().zip(&tree.instances) {
        paragraphs.push(printer.wires(connections.inputs.clone()));
        paragraphs.push(printer.instance(instance, connections, prefix));
    }
    let values = tree.outputs.iter().map(|&(_, value)| value);
    let rest = (0..tree.terms.len()).filter(|&id| names.live[id]);
    paragraphs.push(printer.wires(values.chain(rest).collect()));
    paragraphs.extend([printer.outputs(), printer.unused()]);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let text = format!(
        "module {} (\n{});\n\n{}\nendmodule\n",
        module_name(module, prefix),
        ports(module),
        paragraphs.join("\n"),
    );
    let (purpose, text) = (comment(&module.purpose, 0), with_directives(&text));
    format!("{purpose}\n{text}")
}

/// `[7:0] ` for each width, padded to the longest.
fn ranges(widths: impl Iterator<Item = u32>) -> Vec<String> {
    let range = |width| match width {
        1 => String::new(),
        _ => bit_range(0, width) + " ",
    };
    let ranges: Vec<_> = widths.map(range).collect();
    let room = ranges.iter().map(String::len).max().unwrap_or(0);
    ranges.iter().map(|text| format!("{text:>room$}")).collect()
}

/// The width of a column of names. One very long name does not push the others aside.
fn room<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    let lengths = names.map(String::len).filter(|&length| length <= 32);
    lengths.max().unwrap_or(0)
}

/// `keyword [7:0] name;` for each (name, width).
fn declarations(keyword: &str, variables: &[(String, u32)]) -> String {
    let ranges = ranges(variables.iter().map(|&(_, width)| width));
    let lines = variables.iter().zip(ranges);
    let lines = lines.map(|((name, _), range)| format!("  {keyword} {range}{name};\n"));
    lines.collect()
}

fn ports(module: &Module) -> String {
    let mut group = String::new();
    let mut describe = |direction, port: &Port| {
        let shape = module.nodes[port.node].shape;
        let mut above = String::new();
        if std::mem::replace(&mut group, port.group.clone()) != port.group {
            above = format!("\n{}", comment(&port.group, 2));
        }
        (
            direction,
            port.name.clone(),
            above + &comment(&port.about, 4),
            shape,
        )
    };
    let mut ports =
        Vec::from(["clk", "rst"].map(|name| ("input ", name.to_owned(), String::new(), 1.into())));
    ports.extend(module.inputs.iter().map(|port| describe("input ", port)));
    ports.extend(module.outputs.iter().map(|port| describe("output", port)));
    let ranges = ranges(ports.iter().map(|(.., shape)| shape.bits()));
    let room = room(ports.iter().map(|(_, name, ..)| name)) + 1;
    let mut text = String::new();
    for (i, ((direction, name, above, shape), range)) in ports.iter().zip(ranges).enumerate() {
        let name = format!("{name}{}", if i + 1 < ports.len() { "," } else { "" });
        let remark = match (shape.len, shape.width) {
            _ if i == 1 => "// synchronous, active high".into(),
            (len @ 2.., width @ 2..) => format!("// {len} x {width} bits, element 0 lowest"),
            _ => String::new(),
        };
        text += format!("{above}    {direction} wire {range}{name:room$}  {remark}").trim_end();
        text.push('\n');
    }
    text
}

fn memory(memory: &Memory) -> String {
    let attributes = [
        (memory.block, "ram_style = \"block\""),
        (memory.collisions_unused, "no_rw_check"),
    ];
    let attributes = attributes.iter().filter(|(wanted, _)| *wanted);
    let attributes: Vec<_> = attributes.map(|&(_, text)| text).collect();
    let name = format!("{} [0:{}]", memory.name, memory.depth - 1);
    let declaration = declarations("reg", &[(name, memory.shape.bits())]);
    match attributes[..] {
        [] => declaration,
        _ => format!("  (* {} *)\n{declaration}", attributes.join(", ")),
    }
}

struct Printer<'a> {
    module: &'a Module,
    tree: &'a Tree,
    names: &'a Names,
    expressions: Expressions<'a>,
    /// For each term, whether the wires that it needs are written.
    declared: Vec<bool>,
}

impl Printer<'_> {
    fn name(&self, id: TermId) -> String {
        self.expressions.text(id).flat()
    }

    /// `keyword [7:0] name = value;` for each term.
    fn definitions(&self, keyword: &str, terms: &[TermId]) -> String {
        let ranges = ranges(terms.iter().map(|&id| self.tree.terms[id].width));
        let names: Vec<_> = terms.iter().map(|&id| self.name(id)).collect();
        let room = room(names.iter());
        let line = |((&id, range), name)| {
            let head = format!("  {keyword} {range}{name:room$} = ");
            self.expressions.definition(id).line(&head, ";")
        };
        terms.iter().zip(ranges).zip(names).map(line).collect()
    }

    fn labels(&self) -> String {
        let is_label = |id: TermId| matches!(self.tree.terms[id].kind, Kind::Label(..));
        let labels = (0..self.tree.terms.len()).filter(|&id| self.names.live[id] && is_label(id));
        self.definitions("localparam", &labels.collect::<Vec<_>>())
    }

    /// The registers outside the pipeline, then those of each stage.
    fn registers(&self) -> Vec<String> {
        let registers = &self.module.registers;
        let mut seen = HashSet::new();
        let stages = [&None]
            .into_iter()
            .chain(registers.iter().map(|r| &r.stage));
        let paragraph = |stage: &Option<String>| {
            let (mut variables, mut remarks) = (Vec::new(), Vec::new());
            for (index, register) in registers.iter().enumerate() {
                let lines = &self.tree.delay_lines;
                if register.stage != *stage || lines.iter().any(|line| line[1..].contains(&index)) {
                    continue;
                }
                let parts = Part::of(&register.name, register.shape);
                let width = register.shape.bits() / parts.len() as u32;
                remarks.push(comment(&register.about, 2));
                remarks.extend(vec![String::new(); parts.len() - 1]);
                variables.extend(parts.into_iter().map(|part| (part.name, width)));
            }
            let heading = |stage| comment(&format!("Registers of stage {stage}."), 2);
            let lines = declarations("reg", &variables);
            let lines = remarks.into_iter().zip(lines.split_inclusive('\n'));
            let lines: String = lines.map(|(remark, line)| remark + line).collect();
            stage.as_ref().map(heading).unwrap_or_default() + &lines
        };
        stages.filter(|&s| seen.insert(s)).map(paragraph).collect()
    }

    /// The registers of each delay line, side by side.
    fn delay_lines(&self) -> String {
        let mut text = String::new();
        for line in &self.tree.delay_lines {
            let registers = line[1..].iter().map(|&r| &self.module.registers[r]);
            let parts: Vec<_> = registers.map(|r| Part::of(&r.name, r.shape)).collect();
            let width = self.module.registers[line[0]].shape.bits() / parts[0].len() as u32;
            let head = format!("  reg {:>7}", ranges([width].into_iter())[0]);
            text += &comment(&self.module.registers[line[1]].about, 2);
            for part in 0..parts[0].len() {
                let names = parts.iter().map(|all| Text::Atom(all[part].name.clone()));
                text += &Text::list(names, ",").line(&head, ";");
            }
        }
        if text.is_empty() {
            return text;
        }
        comment(
            "Registers of the delay lines, which carry values from stage to stage.",
            2,
        ) + &text
    }

    fn pins(&self, connections: &Connections) -> String {
        let terms = &self.tree.terms;
        let pins = connections.outputs.iter();
        let pins = pins.filter(|&&id| matches!(terms[id].kind, Kind::Pin(..)));
        let pins: Vec<_> = pins.map(|&id| (self.name(id), terms[id].width)).collect();
        declarations("wire", &pins)
    }

    /// Defines the wires that `roots` need and that are not yet written.
    fn wires(&mut self, mut roots: Vec<TermId>) -> String {
        let mut wires = Vec::new();
        while let Some(id) = roots.pop() {
            let kind = &self.tree.terms[id].kind;
            if std::mem::replace(&mut self.declared[id], true) {
                continue;
            }
            let elsewhere = matches!(kind, Kind::Label(..) | Kind::Variable(_) | Kind::Pin(..));
            let name = &self.names.of[id];
            let is_case = matches!(*kind, Kind::Wire(_, value) if self.names.of[value] == *name);
            if name.is_some() && !elsewhere && !is_case {
                wires.push(id);
            }
            roots.extend(kind.operands());
        }
        wires.sort_unstable();
        let is_case = |id: &TermId| matches!(self.tree.terms[*id].kind, Kind::Case(..));
        let paragraph = |run: &[TermId]| match &self.tree.terms[run[0]].kind {
            Kind::Case(selector, arms) => self.case(run[0], *selector, arms),
            _ => self.definitions("wire", run),
        };
        let runs = wires.chunk_by(|a, b| !is_case(a) && !is_case(b));
        runs.map(paragraph).collect::<Vec<_>>().join("\n")
    }

    /// A multiplexer or a priority encoder. Its default passes an unknown selector on, as `?:` does.
    fn case(&self, id: TermId, selector: TermId, arms: &[(Vec<String>, TermId)]) -> String {
        let (name, width) = (self.name(id), self.tree.terms[id].width);
        let keyword = if arms[0].0[0].contains('?') {
            "casez"
        } else {
            "case"
        };
        let mut text = declarations("reg", &[(name.clone(), width)]);
        text += &format!(
            "  always @* begin\n    {keyword} ({})\n",
            self.name(selector)
        );
        for (labels, value) in arms {
            let labels = Text::list(labels.iter().cloned().map(Text::Atom), ",");
            text += &labels.line("      ", &format!(": {name} = {};", self.name(*value)));
        }
        text + &format!("      default: {name} = {width}'bx;  // unreachable\n    endcase\n  end\n")
    }

    fn block(&mut self, block: &Block) -> String {
        let heading = comment(&block.heading.join(" "), 2);
        let wires = self.wires(self.tree.reads(&block.actions));
        let gap = if wires.is_empty() { "" } else { "\n" };
        let actions = self.actions(&block.actions, 4);
        format!("{heading}{wires}{gap}  always @(posedge clk) begin\n{actions}  end\n")
    }

    fn actions(&self, actions: &[Action], indent: usize) -> String {
        let pad = " ".repeat(indent);
        let both_assign =
            |a: &Action, b: &Action| matches!((a, b), (Action::Assign(..), Action::Assign(..)));
        let mut text = String::new();
        for run in actions.chunk_by(both_assign) {
            match &run[0] {
                Action::Assign(..) => {
                    let pairs = run.iter().filter_map(|action| match *action {
                        Action::Assign(target, value) => Some((target, value)),
                        _ => None,
                    });
                    text += &self.assignments(&pairs.collect::<Vec<_>>(), &pad, "<=");
                }
                Action::If(..) => text += &self.branches(&run[0], indent),
                Action::Case(selector, arms) => {
                    let selector = self.expressions.text(*selector);
                    text += &selector.line(&format!("{pad}case ("), ")");
                    for (label, arm) in arms {
                        let (label, arm) = (self.name(*label), self.actions(arm, indent + 4));
                        text += &format!("{pad}  {label}: begin\n{arm}{pad}  end\n");
                    }
                    text += &format!("{pad}  default: ;\n{pad}endcase\n");
                }
                Action::Comment(remark) => {
                    let gap = if text.is_empty() { "" } else { "\n" };
                    text += &format!("{gap}{}", comment(remark, indent));
                }
            }
        }
        text
    }

    /// An `if` and its chain of `else if`.
    fn branches(&self, action: &Action, indent: usize) -> String {
        let pad = " ".repeat(indent);
        let (mut text, mut keyword, mut rest) = (String::new(), "if", std::slice::from_ref(action));
        while let [Action::If(condition, then, otherwise)] = rest {
            let condition = self.expressions.text(*condition);
            text += &condition.line(&format!("{pad}{keyword} ("), ") begin");
            text += &self.actions(then, indent + 2);
            (keyword, rest) = ("end else if", otherwise);
        }
        if !rest.is_empty() {
            text += &format!("{pad}end else begin\n{}", self.actions(rest, indent + 2));
        }
        text + &pad + "end\n"
    }

    fn assignments(&self, pairs: &[(TermId, TermId)], start: &str, sign: &str) -> String {
        let target = |&(target, _): &(TermId, TermId)| self.expressions.definition(target);
        let targets: Vec<_> = pairs.iter().map(|pair| target(pair).flat()).collect();
        let room = room(targets.iter());
        let line = |(pair, flat): (&(TermId, TermId), &String)| {
            let value = self.expressions.text(pair.1);
            match target(pair) {
                Text::Atom(_) => value.line(&format!("{start}{flat:room$} {sign} "), ";"),
                long => Text::list([long, value], &format!(" {sign}")).line(start, ";"),
            }
        };
        pairs.iter().zip(&targets).map(line).collect()
    }

    fn instance(&self, instance: &Instance, connections: &Connections, prefix: &str) -> String {
        let (child, implicit) = (&instance.module, [self.tree.clock, self.tree.reset]);
        let mut ports = Vec::from(implicit.map(|id| self.name(id)));
        let named = child.inputs.iter().chain(&child.outputs);
        ports.extend(named.map(|port| port.name.clone()));
        let terms = [&implicit[..], &connections.inputs, &connections.outputs].concat();
        let room = room(ports.iter());
        let mut text = format!("  {} {} (\n", module_name(child, prefix), instance.name);
        for (i, (port, id)) in ports.iter().zip(terms).enumerate() {
            let tail = if i + 1 < ports.len() { ")," } else { ")" };
            let head = format!("      .{port:room$}(");
            text += &self.expressions.text(id).line(&head, tail);
        }
        text + "  );\n"
    }

    fn outputs(&self) -> String {
        self.assignments(&self.tree.outputs, "  assign ", "=")
    }

    fn unused(&self) -> String {
        let bits = super::unused::bits(self.module, self.tree, self.names);
        if bits.is_empty() {
            return String::new();
        }
        let items = ["1'b0".to_owned()].into_iter().chain(bits).map(Text::Atom);
        let head = format!("  wire {} = &{{", self.names.unused);
        comment("Bits that nothing needs.", 2) + &Text::list(items, ",").line(&head, "};")
    }
}
