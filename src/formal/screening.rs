//! Looks through Verilog for what Yosys and a simulator may read differently. A proof is of
//! Yosys's reading, and would say nothing of the other.

/// System functions that mean the same everywhere, or have no effect on the circuit.
const HARMLESS: [&str; 6] = [
    "$signed",
    "$unsigned",
    "$clog2",
    "$bits",
    "$display",
    "$write",
];
/// Words whose meaning a simulator has and synthesis lacks, or the other way round.
const ONE_SIDED: &str = "force release deassign defparam bind specify unique unique0 priority \
    full_case parallel_case blackbox whitebox lib_whitebox tri0 tri1 trireg supply0 supply1 alias \
    `unconnected_drive `line `";

/// What a file holds.
#[derive(Debug, Clone, Default)]
pub(super) struct Screening {
    /// The modules that it declares, with their lines.
    pub modules: Vec<(String, u32)>,
    /// The files that it includes, with their lines.
    pub includes: Vec<(String, u32)>,
    /// What tools may read differently, with its line.
    pub hazards: Vec<(String, u32)>,
}

pub(super) fn screen(text: &str) -> Screening {
    let mut found = Screening::default();
    let (comments, tokens): (Vec<_>, Vec<_>) =
        tokens(text).partition(|(token, _)| token.starts_with("//") || token.starts_with("/*"));
    for (comment, line) in comments {
        let words = ["translate_off", "full_case", "parallel_case"];
        let hazards = words.iter().filter(|&word| comment.contains(word));
        (found.hazards).extend(hazards.map(|&word| (word.into(), line)));
    }
    let token = |at: usize| tokens.get(at).map_or("", |&(token, _)| token);
    let is_name =
        |token: &str| token.starts_with(|c: char| c.is_alphabetic() || "_\\`".contains(c));
    for (at, &(word, line)) in tokens.iter().enumerate() {
        let (previous, next) = (token(at.wrapping_sub(1)), token(at + 1));
        let hazard = match word {
            "module" | "macromodule" => {
                found.modules.push((next.into(), line));
                continue;
            }
            "`include" => {
                found.includes.push((next.trim_matches('"').into(), line));
                continue;
            }
            "`ifdef" | "`ifndef" if encloses_code(tokens.get(at + 2..).unwrap_or(&[])) => word,
            // Parameters follow a module's name, and come before a list of ports or an instance.
            "#" if next != "(" || !is_parameter_list(&tokens, at) => "a delay",
            "@" if !matches!(
                (next, token(at + 2)),
                ("*", _) | ("(", "*" | "posedge" | "negedge")
            ) =>
            {
                "a list of signals in place of @*"
            }
            "." if is_name(previous) || previous == "]" => "a hierarchical name",
            _ if word.starts_with('$') && !HARMLESS.contains(&word) => word,
            _ if ONE_SIDED.split(' ').any(|known| known == word) => word,
            _ => continue,
        };
        found.hazards.push((hazard.into(), line));
    }
    found
}

/// Whether a conditional has more than a time scale before its end.
fn encloses_code(tokens: &[(&str, u32)]) -> bool {
    let is_unit = |token: &str| {
        let unit = token.trim_start_matches(['0', '1']);
        ["", "s", "ms", "us", "ns", "ps", "fs"].contains(&unit)
    };
    let mut tokens = tokens.iter().map(|&(token, _)| token);
    let mut in_scale = false;
    let other = tokens.find(|&token| {
        in_scale = token == "`timescale" || in_scale && (token == "/" || is_unit(token));
        !in_scale && token != "`else"
    });
    other != Some("`endif")
}

/// Whether the `#(` at `at` begins a module's parameters, or their values in an instance.
fn is_parameter_list(tokens: &[(&str, u32)], at: usize) -> bool {
    let token = |at: usize| tokens.get(at).map_or("", |&(token, _)| token);
    let previous = token(at.wrapping_sub(1));
    let delayed = "assign wire tri begin end else always initial and or xor nand nor xnor not buf";
    previous.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && delayed.split(' ').all(|word| word != previous)
}

/// Comments, strings, words and single marks, each with its line.
fn tokens(mut text: &str) -> impl Iterator<Item = (&str, u32)> {
    let mut line = 1;
    let tokens = std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
        let mut escaped = false;
        let length = match first {
            '/' if text.starts_with("//") => text.find('\n'),
            '/' if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
            '"' => (text[1..].find(|c| {
                let ends = c == '"' && !escaped;
                escaped = c == '\\' && !escaped;
                ends
            }))
            .map(|end| end + 2),
            '\\' => text.find(char::is_whitespace),
            _ if first == '`' || is_word(first) => text[1..].find(|c| !is_word(c)).map(|n| n + 1),
            _ => Some(first.len_utf8()),
        };
        let (token, start);
        ((token, text), start) = (text.split_at(length.unwrap_or(text.len())), line);
        line += token.matches('\n').count() as u32;
        Some((token, start))
    });
    tokens.filter(|(token, _)| !token.trim().is_empty())
}
