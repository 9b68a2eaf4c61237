//! The register map for readers outside Rust: as a C header, and as the manual's tables.

#[cfg(test)]
use super::registers::Code;
use super::registers::{self, command, metric, status};
use super::{Access, Register};
use crate::rule::{Kind, Table};

/// The columns that a comment in a header may fill.
const COMMENT_COLUMNS: usize = 94;

/// A number that a header defines beside the map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constant {
    /// In upper case, without the prefix.
    name: String,
    /// Its value, as a literal of C.
    value: String,
    /// What it is; nothing if the one before says so.
    meaning: String,
}

impl Constant {
    pub fn new(name: &str, value: String, meaning: &str) -> Self {
        Self {
            name: name.into(),
            value,
            meaning: meaning.into(),
        }
    }
}

/// What a table of an engine for `problem` holds, in the names of the header's constants.
pub(crate) fn layout(problem: Kind, table: &Table) -> &'static str {
    match (table.name, problem) {
        ("solutions", _) => {
            "Row `place * ROWS_PER_PLACE + position` holds that item of the solution at a place."
        }
        ("neighbours", _) => {
            "Row `city` holds its `NEIGHBOURS_COLUMNS` nearest other cities, each as \
            `eta << ITEM_BITS | neighbour`. The nearest comes first, and of equals the lower number. \
            `eta` is `(2 ^ ETA_BITS - 1) * (nearest / distance) ^ beta`, rounded, and at least 1. There \
            `nearest` is the city's shortest distance above 0, and a distance of 0 counts as that. A \
            column with no neighbour holds `1 << ITEM_BITS | city`."
        }
        ("lengths", _) => {
            "Row `k << ITEM_BITS | city` holds the distance from the city to the neighbour in its \
            column `k`, or 0 if that has none."
        }
        ("pages", _) => {
            "From row `city * PAGES_PER_CITY` on, `PAGES_COLUMNS` in a row, come the next `DEPTH` \
            cities after its neighbours, in the same order. The last of these rows is filled up with the \
            city itself, and so is the first if there are no such cities."
        }
        ("distances", Kind::Tsp) => {
            "Row `high * (high + 1) / 2 + low` holds the distance between two cities, for `low` from 0 \
            to `high`; that from a city to itself is 0. If `ASYMMETRIC` is 1, row numbers are doubled and \
            each pair has two rows: from `high` to `low`, and back."
        }
        ("points", _) => "Row `city` holds its x and then its y, as whole numbers from 0.",
        ("flows", _) => "Row `i << ITEM_BITS | j` holds the flow from facility `i` to `j`.",
        ("distances", Kind::Qap) => {
            "Row `i << ITEM_BITS | j` holds the distance from location `i` to `j`."
        }
        (other, _) => unreachable!("the table {other} is not described"),
    }
}

/// `text` as a comment of C on as many lines as it needs, or nothing.
fn comment(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.replace('`', "").split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < COMMENT_COLUMNS => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    match lines.is_empty() {
        true => String::new(),
        false => format!("/* {} */\n", lines.join("\n * ")),
    }
}

fn access(register: &Register) -> &'static str {
    match register.access {
        Access::Read => "read",
        Access::ReadWrite => "read, write",
        Access::Write => "write",
    }
}

/// A header for C99 and C++ that defines `{PREFIX}_{NAME}` for the offset of each word, each
/// command and status bit, and the constants in `groups`. `prefix` must be an identifier.
#[cfg(feature = "sim")]
pub(crate) fn c_header(prefix: &str, groups: &[Vec<Constant>]) -> String {
    let prefix = prefix.to_uppercase();
    let define = |name: &str, value: u32| format!("#define {prefix}_{name} {value:#04x}u\n");
    let mut text = format!(
        "/* The registers of paco's engine. paco {} wrote this file.\n \
         * Every access is one aligned 32-bit word. Only COMMAND may be written while BUSY. */\n\n\
         #ifndef {prefix}_H\n#define {prefix}_H\n\n",
        env!("CARGO_PKG_VERSION")
    );
    for register in registers::ALL {
        text += &comment(&format!("{} ({})", register.meaning, access(register)));
        text.extend(
            register
                .words()
                .map(|word| define(&word.name, word.address)),
        );
    }
    for (register, codes) in [
        ("COMMAND", command::ALL),
        ("STATUS", status::ALL),
        ("METRIC", metric::ALL),
    ] {
        text += "\n";
        for code in codes {
            text += &comment(code.meaning);
            text += &define(&format!("{register}_{}", code.name), code.value);
        }
    }
    for group in groups {
        text += "\n";
        for Constant {
            name,
            value,
            meaning,
        } in group
        {
            text += &format!("{}#define {prefix}_{name} {value}\n", comment(meaning));
        }
    }
    text + "\n#endif\n"
}

/// The registers, the commands, the status bits and the tables, in Markdown.
#[cfg(test)]
pub fn markdown() -> String {
    let mut text = "| offset | name | bits | access | meaning |\n".to_owned();
    text += "| --- | --- | --- | --- | --- |\n";
    for register in registers::ALL {
        let Register {
            name,
            address,
            meaning,
            ..
        } = register;
        let (bits, access) = (32 * register.words().count(), access(register));
        text += &format!("| `{address:#04x}` | `{name}` | {bits} | {access} | {meaning} |\n");
    }
    let tables = [
        ("value | command | effect", command::ALL),
        ("mask | status bit | meaning", status::ALL),
        ("value | metric | the length of an edge", metric::ALL),
    ];
    for (heading, codes) in tables {
        text += &format!("\n| {heading} |\n| --- | --- | --- |\n");
        for Code {
            name,
            value,
            meaning,
        } in codes
        {
            text += &format!("| `{value:#04x}` | `{name}` | {meaning} |\n");
        }
    }
    text + "\n" + &tables_in_markdown()
}

#[cfg(test)]
fn tables_in_markdown() -> String {
    use crate::job::hardware::EngineChoice;

    let mut text = "| engine | `TABLE` | name | holds |\n| --- | --- | --- | --- |\n".to_owned();
    for (engine, problem, search, numbers) in [
        ("Every one", Kind::Tsp, "none", 0..1),
        ("Tours", Kind::Tsp, "none", 1..u32::MAX),
        ("Tours with 3-opt", Kind::Tsp, "3-opt", 1..u32::MAX),
        ("Assignments", Kind::Qap, "none", 1..u32::MAX),
    ] {
        let choice = EngineChoice {
            problem: Some(problem),
            ..EngineChoice::default()
        };
        let tables = choice.with("search", search).build(None).unwrap().tables();
        for table in tables
            .iter()
            .filter(|table| numbers.contains(&table.number))
        {
            let (number, name) = (table.number, table.name.to_uppercase());
            let layout = layout(problem, table).replace('|', "\\|");
            text += &format!("| {engine} | {number} | `{name}` | {layout} |\n");
        }
    }
    text
}
