//! The register map for readers outside Rust: as a C header, and as the manual's tables.

#[cfg(test)]
use super::registers::Code;
use super::registers::{self, command, metric, status};
use super::{Access, Register};

/// A number that a header defines beside the map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constant {
    /// In upper case, without the prefix.
    pub name: &'static str,
    /// Its value.
    pub value: u32,
    /// What it is.
    pub meaning: &'static str,
}

fn access(register: &Register) -> &'static str {
    match register.access {
        Access::Read => "read",
        Access::ReadWrite => "read, write",
        Access::Write => "write",
    }
}

/// A header for C99 and C++ that defines `{PREFIX}_{NAME}` for the offset of each word, each
/// command and status bit, and `constants`. `prefix` must be an identifier.
#[cfg(feature = "sim")]
pub(crate) fn c_header(prefix: &str, constants: &[Constant]) -> String {
    let prefix = prefix.to_uppercase();
    let comment = |text: &str| format!("/* {} */\n", text.replace('`', ""));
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
    text += "\n";
    for constant in constants {
        text += &comment(constant.meaning);
        text += &define(constant.name, constant.value);
    }
    text + "\n#endif\n"
}

/// The registers, the commands and the status bits, in Markdown.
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
    text
}
