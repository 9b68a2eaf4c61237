//! The combinational logic of both sides in one graph, in which equal cells on equal inputs are one
//! node. What an edit has not touched is thereby equal without a solver.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::rc::Rc;

/// One bit of a function of the inputs and the state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Value {
    Constant(bool),
    /// A node, and the bit of its output.
    Of(usize, usize),
}

pub(super) const ZERO: Value = Value::Constant(false);

/// Yosys's cells that compute `Y` from their inputs and are never X.
const TOTAL: &str = "$not $pos $neg $and $or $xor $xnor $reduce_and $reduce_or $reduce_xor \
    $reduce_xnor $reduce_bool $logic_not $logic_and $logic_or $shl $shr $sshl $sshr $shift $lt $le \
    $eq $ne $eqx $nex $ge $gt $add $sub $mul $mux $pmux";
/// Those that are X for some inputs.
const PARTIAL: &str = "$shiftx $div $mod";
const COMMUTATIVE: &str = "$and $or $xor $xnor $logic_and $logic_or $eq $ne $add $mul";

fn is_among(kinds: &str, kind: &str) -> bool {
    kinds.split(' ').any(|known| known == kind)
}

pub(super) fn is_combinational(kind: &str) -> bool {
    is_among(TOTAL, kind) || is_among(PARTIAL, kind)
}

/// One of Yosys's cells, or a variable.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// The cell's type, or the variable's name.
    pub kind: String,
    pub parameters: BTreeMap<String, u64>,
    /// A variable has none.
    pub inputs: BTreeMap<String, Vec<Value>>,
    pub width: usize,
}

#[derive(Default)]
pub(super) struct Logic {
    nodes: Vec<Rc<Node>>,
    indices: HashMap<Rc<Node>, usize>,
    /// The addresses and the data of each memory's reads so far.
    reads: HashMap<String, Vec<[Vec<Value>; 2]>>,
}

impl Logic {
    /// The output of `node`.
    pub fn add(&mut self, mut node: Node) -> Vec<Value> {
        if is_among(COMMUTATIVE, &node.kind) && node.inputs.get("\\A") > node.inputs.get("\\B") {
            let swapped = |name: String| match name.split_at_checked(2) {
                Some(("\\A", rest)) => format!("\\B{rest}"),
                Some(("\\B", rest)) => format!("\\A{rest}"),
                _ => name,
            };
            node.inputs = (node.inputs.into_iter().map(|(k, v)| (swapped(k), v))).collect();
            node.parameters = (node.parameters.into_iter().map(|(k, v)| (swapped(k), v))).collect();
        }
        let width = node.width;
        let index = *self.indices.entry(node.into()).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        });
        (0..width).map(|bit| Value::Of(index, bit)).collect()
    }

    /// The bit of this name, which may have either value.
    pub fn variable(&mut self, name: String) -> Value {
        self.add(Node {
            kind: name,
            parameters: BTreeMap::new(),
            inputs: BTreeMap::new(),
            width: 1,
        })[0]
    }

    /// A variable that nothing else shares.
    pub fn fresh(&mut self) -> Value {
        self.variable(format!("fresh {}", self.nodes.len()))
    }

    /// An operator on two unsigned numbers.
    pub fn binary(&mut self, kind: &str, a: &[Value], b: &[Value], width: usize) -> Vec<Value> {
        let parameters = [
            ("\\A_SIGNED", 0),
            ("\\B_SIGNED", 0),
            ("\\A_WIDTH", a.len()),
            ("\\B_WIDTH", b.len()),
            ("\\Y_WIDTH", width),
        ];
        self.add(Node {
            kind: kind.into(),
            parameters: parameters.map(|(k, v)| (k.into(), v as u64)).into(),
            inputs: [("\\A".into(), a.into()), ("\\B".into(), b.into())].into(),
            width,
        })
    }

    pub fn select(&mut self, condition: Value, then: &[Value], otherwise: &[Value]) -> Vec<Value> {
        let inputs = [("\\A", otherwise), ("\\B", then), ("\\S", &[condition])];
        self.add(Node {
            kind: "$mux".into(),
            parameters: [("\\WIDTH".into(), then.len() as u64)].into(),
            inputs: inputs.map(|(k, v)| (k.into(), v.into())).into(),
            width: then.len(),
        })
    }

    /// A word of a memory, of which only this is known: equal addresses give equal words. That is
    /// Ackermann's reduction, and its cost does not grow with the memory.
    pub fn read(&mut self, memory: &str, address: Vec<Value>, width: usize) -> Vec<Value> {
        let key = format!("{memory} {width}");
        let earlier = self.reads.get(&key).cloned().unwrap_or_default();
        if let Some([_, word]) = earlier.iter().find(|[other, _]| *other == address) {
            return word.clone();
        }
        let mut word = Vec::from_iter((0..width).map(|_| self.fresh()));
        for [other, its_word] in earlier {
            let is_same = self.binary("$eq", &address, &other, 1)[0];
            word = self.select(is_same, &its_word, &word);
        }
        let reads = self.reads.entry(key).or_default();
        reads.push([address, word.clone()]);
        word
    }

    /// The body of an RTLIL module whose output `holds` is `claim`, and whether it can be X.
    pub fn cone(&self, claim: Value) -> (String, bool) {
        let (mut cone, mut work) = (BTreeSet::new(), vec![claim]);
        while let Some(value) = work.pop() {
            if let Value::Of(node, _) = value
                && cone.insert(node)
            {
                work.extend(self.nodes[node].inputs.values().flatten());
            }
        }
        let mut text = String::from("wire output 1 \\holds\n");
        for (port, &index) in (2..).zip(&cone) {
            let node = &self.nodes[index];
            if node.inputs.is_empty() {
                _ = writeln!(text, "wire input {port} \\n{index}");
                continue;
            }
            _ = writeln!(text, "wire width {} \\n{index}", node.width);
            _ = writeln!(text, "cell {} \\c{index}", node.kind);
            for (name, value) in &node.parameters {
                _ = writeln!(text, "parameter {name} {value}");
            }
            for (name, values) in &node.inputs {
                _ = writeln!(text, "connect {name} {}", signal(values));
            }
            _ = writeln!(text, "connect \\Y \\n{index}\nend");
        }
        _ = writeln!(text, "connect \\holds {}", signal(&[claim]));
        let is_partial = |&index: &usize| is_among(PARTIAL, &self.nodes[index].kind);
        (text, cone.iter().any(is_partial))
    }
}

fn signal(values: &[Value]) -> String {
    let bits = values.iter().rev().map(|value| match *value {
        Value::Constant(bit) => format!("1'{} ", u8::from(bit)),
        Value::Of(node, bit) => format!("\\n{node} [{bit}] "),
    });
    format!("{{ {}}}", bits.collect::<String>())
}
