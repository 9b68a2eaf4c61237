//! Variables as their user writes them.

use crate::format::formula::is_name;
use crate::format::source::quoted;
use crate::problem::function::{Error, MAX_VARIABLES, Variable};

const FORMS: &str = "write NAME=LOW..HIGH, with :int for an integer or :log for a logarithmic \
                     scale; NAME=bool; or NAME={A,B,C}";

/// Reads `x=-6..6`, `n=1..9:int`, `a=1e-12..1:log`, `on=bool`, `d={10,20,35}` or `m={steel,oak}`.
/// The name `x[10]` stands for `x1` to `x10`.
pub fn parse_variables(text: &str) -> Result<Vec<Variable>, Error> {
    let fault = |cause: &str| Error(format!("variable {}: {cause}", quoted(text)));
    let (name, values) = text.split_once('=').ok_or_else(|| fault(FORMS))?;
    let variable = unnamed(values.trim()).ok_or_else(|| fault(FORMS))?;
    let array = (name.trim().strip_suffix(']')).and_then(|name| name.split_once('['));
    let stem = array.map_or(name, |(stem, _)| stem).trim();
    if !is_name(stem) {
        return Err(fault("a name is a letter, then letters, digits and _"));
    }
    let names = match array.map(|(_, count)| count.trim().parse()) {
        None => vec![stem.into()],
        Some(Ok(count @ 1..=MAX_VARIABLES)) => (1..=count).map(|n| format!("{stem}{n}")).collect(),
        Some(_) => return Err(fault(&format!("the count must be 1 to {MAX_VARIABLES}"))),
    };
    let named = |name| Variable {
        name,
        ..variable.clone()
    };
    (names.into_iter().map(|name| named(name).checked())).collect()
}

fn unnamed(text: &str) -> Option<Variable> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    if matches!(text, "bool" | "boolean") {
        return Some(Variable::boolean(""));
    }
    if let Some(list) = text.strip_prefix('{') {
        let words = list.strip_suffix('}')?.split_terminator(',');
        let words = words.map(|word| word.trim().trim_matches(['"', '\'']));
        let numbers: Option<Vec<_>> = words.clone().map(number).collect();
        return Some(match numbers {
            Some(numbers) => Variable::listed("", numbers),
            None => Variable::categorical("", words),
        });
    }
    let mut parts = text.split(':');
    // In `0...5`, the middle point might belong to either number.
    let bounds = parts.next().filter(|bounds| !bounds.contains("..."))?;
    let (low, high) = bounds.split_once("..")?;
    let mut variable = Variable::real("", number(low)?, number(high)?);
    for kind in parts {
        match kind.trim() {
            "int" | "integer" => variable.is_integer = true,
            "real" | "float" => {}
            "log" => variable = variable.logarithmic(),
            _ => return None,
        }
    }
    Some(variable)
}
