//! The operators in generated Verilog that can be changed, one at a time or as mutant schemata.

use std::ops::Range;

/// Each operator, as the printer spaces it, and what it becomes.
const CHANGES: [(&str, &str); 19] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" & ", " | "),
    (" | ", " & "),
    (" ^ ", " | "),
    (" && ", " || "),
    (" || ", " && "),
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" << ", " >> "),
    (" >> ", " << "),
    (" >>> ", " << "),
    ("!", ""),
    ("~", ""),
];

/// The file in a folder of schemata that holds the number of the active mutant.
pub const SELECTOR: &str = "mutant.txt";

/// One operator of a file.
#[derive(Clone)]
pub struct Site {
    /// The whole expression that it stands in.
    expression: Range<usize>,
    operator: Range<usize>,
    replacement: &'static str,
}

impl Site {
    /// The mutant's version of `text[within]`.
    fn applied(&self, text: &str, within: &Range<usize>) -> String {
        let (before, after) = (
            within.start..self.operator.start,
            self.operator.end..within.end,
        );
        [&text[before], self.replacement, &text[after]].concat()
    }

    /// The file with this change alone.
    pub fn mutant(&self, text: &str) -> String {
        self.applied(text, &(0..text.len()))
    }

    /// The number of its line, and that line with the change marked.
    pub fn show(&self, text: &str) -> String {
        let (before, after) = (&text[..self.operator.start], &text[self.operator.end..]);
        let (from, to) = (text[self.operator.clone()].trim(), self.replacement.trim());
        let start = before.rsplit('\n').next().unwrap_or_default().trim();
        let end = after.lines().next().unwrap_or_default();
        format!("{}: {start} [{from} to {to}] {end}", before.lines().count())
    }
}

/// Every operator in an assignment, a condition or a connection.
pub fn find(text: &str) -> Vec<Site> {
    let mut sites = Vec::new();
    for expression in expressions(text) {
        for at in expression.clone() {
            let rest = &text[at..expression.end];
            let change = CHANGES.iter().find(|(from, _)| rest.starts_with(from));
            sites.extend(
                change
                    .filter(|_| !rest.starts_with("!="))
                    .map(|&(from, to)| Site {
                        expression: expression.clone(),
                        operator: at..at + from.len(),
                        replacement: to,
                    }),
            );
        }
    }
    sites
}

fn expressions(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::<Range<usize>>::new(), 0);
    for line in text.split_inclusive('\n') {
        let (start, code) = (at, line.split("//").next().unwrap_or_default());
        at += line.len();
        let is_constant = ["localparam", "initial", "for ", "`", "/*", "wire unused"];
        let is_constant = is_constant
            .iter()
            .any(|word| code.trim_start().starts_with(word));
        if is_constant || found.last().is_some_and(|last| last.end > start) {
            continue;
        }
        let connection = code
            .find('(')
            .filter(|_| code.trim_start().starts_with('.'));
        if let Some(open) = code.find("if (").map(|at| at + 3).or(connection) {
            let mut depth = 0;
            let length = text[start + open..].find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            });
            found.extend(length.map(|length| start + open + 1..start + open + length));
        } else if let Some(sign) = code.find('=') {
            let first = start + sign + 1;
            found.extend(text[first..].find(';').map(|length| first..first + length));
        }
    }
    found
}

/// `text` with all these mutants in it, each active if [`SELECTOR`] holds its number.
pub fn schemata(text: &str, mutants: &[(usize, &Site)]) -> String {
    let mut mutants = mutants.to_vec();
    mutants.sort_by_key(|(_, site)| site.expression.start);
    let body = text.find("\n);\n").expect("a module has ports") + 4;
    let mut all = format!(
        "{}  integer mutant, selector, scanned;
  initial begin
    selector = $fopen(\"{SELECTOR}\", \"r\");
    scanned = $fscanf(selector, \"%d\", mutant);
    $fclose(selector);
  end
",
        &text[..body]
    );
    let mut copied = body;
    for alike in mutants.chunk_by(|a, b| a.1.expression == b.1.expression) {
        let expression = &alike[0].1.expression;
        all += &text[copied..expression.start];
        for (number, site) in alike {
            all += &format!(
                " mutant == {number} ? ({}) :",
                site.applied(text, expression)
            );
        }
        all += &format!(" ({})", &text[expression.clone()]);
        copied = expression.end;
    }
    all + &text[copied..]
}
