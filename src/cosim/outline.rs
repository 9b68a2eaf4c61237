//! The modules of Verilog that someone may have edited, and the names that each still has.
//!
//! This is no parser. It finds what a hierarchical name can reach, and leaves errors to the tools.

use std::collections::{BTreeSet, HashMap, HashSet};

/// The modules in some Verilog, by name.
#[derive(Debug, Default)]
pub(crate) struct Outline(HashMap<String, Scope>);

/// What one module holds.
#[derive(Debug, Default)]
pub(super) struct Scope {
    /// The identifiers outside every block.
    names: HashSet<String>,
    /// The module of each instance outside every block.
    instances: HashMap<String, String>,
    /// The modules of all instances, wherever they stand.
    children: BTreeSet<String>,
}

impl Scope {
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let is_head = |token: &str| matches!(token, "module" | "macromodule");
        let heads = tokens.windows(2).filter(|pair| is_head(pair[0]));
        let known: HashSet<&str> = heads.map(|pair| pair[1]).collect();
        let modules = tokens.split(|&token| is_head(token)).skip(1);
        let modules = modules.filter_map(|tokens| {
            let (name, body) = tokens.split_first()?;
            let body = body.split(|&token| token == "endmodule").next()?;
            Some(((*name).to_owned(), scope(body, &known)))
        });
        Self(modules.collect())
    }

    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn module(&self, name: &str) -> Option<&Scope> {
        self.0.get(name)
    }

    pub(super) fn instance(&self, parent: &Scope, name: &str) -> Option<&Scope> {
        self.module(parent.instances.get(name)?)
    }

    /// `top`, and every module below it.
    pub(super) fn below<'a>(&'a self, top: &'a str) -> HashSet<&'a str> {
        let (mut found, mut open) = (HashSet::new(), vec![top]);
        while let Some(name) = open.pop() {
            if let Some(scope) = self.module(name).filter(|_| found.insert(name)) {
                open.extend(scope.children.iter().map(String::as_str));
            }
        }
        found
    }
}

fn scope(body: &[&str], modules: &HashSet<&str>) -> Scope {
    let (mut scope, mut depth) = (Scope::default(), 0_u32);
    for (at, &token) in body.iter().enumerate() {
        match token {
            "begin" | "function" | "task" => depth += 1,
            "end" | "endfunction" | "endtask" => depth = depth.saturating_sub(1),
            _ if at > 0 && body[at - 1] == "." => {}
            _ if modules.contains(token) => {
                scope.children.insert(token.into());
                if let Some(name) = instance_name(&body[at + 1..]).filter(|_| depth == 0) {
                    scope.instances.insert(name.into(), token.into());
                }
            }
            _ if depth == 0 => drop(scope.names.insert(token.into())),
            _ => {}
        }
    }
    scope
}

/// The name in `name (` or `#(…) name (`.
fn instance_name<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let mut open = 0;
    let closes = |token: &&str| {
        open += i32::from(*token == "(") - i32::from(*token == ")");
        open == 0
    };
    let rest = match tokens {
        ["#", rest @ ..] => &rest[rest.iter().position(closes)? + 1..],
        _ => tokens,
    };
    match rest {
        [name, "(", ..] => Some(name),
        _ => None,
    }
}

/// The words and the other characters, without comments and strings.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_$`'".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let past = |end: &str| rest[2..].find(end).map(|at| at + 2 + end.len());
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (past("\n"), false),
            '/' if rest.starts_with("/*") => (past("*/"), false),
            '"' => {
                let mut escaped = false;
                let closes = |c: char| {
                    let was = escaped;
                    escaped = c == '\\' && !was;
                    c == '"' && !was
                };
                (rest[1..].find(closes).map(|at| at + 2), false)
            }
            '\\' => (rest.find(char::is_whitespace), true),
            _ if is_word(first) => (rest.find(|c| !is_word(c)), true),
            _ => (Some(first.len_utf8()), true),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.extend(is_token.then_some(token));
        rest = after.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_hierarchical_name_reaches_is_listed() {
        let outline = Outline::of(
            r#"module top (input a); // reg old_q;
                 reg new_q; /* module ghost; */
                 leaf #(.N(f(1))) first (.port_i(a));
                 if (1) begin : block reg inner_q; twig second (); end
                 initial $display("module \" text_q");
               endmodule
               module leaf; reg own_q; endmodule
               module twig; endmodule
               module spare; endmodule"#,
        );
        let top = outline.module("top").unwrap();
        assert!(top.has("a") && top.has("new_q"));
        for name in ["old_q", "port_i", "inner_q", "text_q", "own_q"] {
            assert!(!top.has(name), "{name}");
        }
        assert!(outline.instance(top, "first").unwrap().has("own_q"));
        assert!(outline.instance(top, "second").is_none());
        assert_eq!(outline.below("top"), ["top", "leaf", "twig"].into());
        assert_eq!(outline.modules().count(), 4);
    }
}
