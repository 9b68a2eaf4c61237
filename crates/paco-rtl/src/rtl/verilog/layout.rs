//! Wraps expressions and comments to the width of a page.

/// Columns in a line.
const PAGE: usize = 100;

/// An expression that does not fit beside a head this long starts on a line of its own.
const LONGEST_HEAD: usize = 44;

/// Tools obey a comment that starts with one of these.
const PRAGMAS: [&str; 7] = [
    "verilator",
    "synopsys",
    "synthesis",
    "pragma",
    "cadence",
    "ambit",
    "altera",
];

/// An expression, with the places at which it may be broken.
pub(super) enum Text {
    Atom(String),
    /// (Before, inside, after).
    Wrapped(String, Box<Text>, String),
    /// Items between which a line may end. `true` fills each line; `false` gives each its own.
    Items(Vec<Text>, bool),
}

impl Text {
    pub fn wrap(self, before: &str, after: &str) -> Self {
        Text::Wrapped(before.into(), Box::new(self), after.into())
    }

    /// `items` with `separator` after each but the last.
    pub fn list(items: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        let last = items.pop();
        let items = items.into_iter().map(|item| item.wrap("", separator));
        Text::Items(items.chain(last).collect(), true)
    }

    pub fn flat(&self) -> String {
        match self {
            Text::Atom(text) => text.clone(),
            Text::Wrapped(before, inside, after) => format!("{before}{}{after}", inside.flat()),
            Text::Items(items, _) => items.iter().map(Text::flat).collect::<Vec<_>>().join(" "),
        }
    }

    /// `head`, which starts a line, then this, then `tail`.
    pub fn line(&self, head: &str, tail: &str) -> String {
        let fits = head.len() + self.flat().len() + tail.len() <= PAGE;
        let mut out = head.to_owned();
        if !fits && head.len() > LONGEST_HEAD {
            let indent = head.len() - head.trim_start().len() + 4;
            out = format!("{}\n{:indent$}", head.trim_end(), "");
        }
        self.write(&mut out, tail.len());
        out + tail + "\n"
    }

    /// Leaves room for `reserved` more columns in the last line.
    fn write(&self, out: &mut String, reserved: usize) {
        let column = |out: &str| out.len() - out.rfind('\n').map_or(0, |at| at + 1);
        let (flat, start) = (self.flat(), column(out));
        match self {
            Text::Wrapped(before, inside, after) => {
                out.push_str(before);
                inside.write(out, reserved + after.len());
                out.push_str(after);
            }
            Text::Items(items, fill) if start + flat.len() + reserved > PAGE => {
                let mut may_follow = false;
                for (i, item) in items.iter().enumerate() {
                    let reserved = if i + 1 == items.len() { reserved } else { 0 };
                    let needed = item.flat().len() + reserved;
                    if may_follow && column(out) + 1 + needed <= PAGE {
                        out.push(' ');
                    } else if i > 0 {
                        out.push_str(&format!("\n{:start$}", ""));
                    }
                    may_follow = *fill && start + needed <= PAGE;
                    item.write(out, reserved);
                }
            }
            _ => out.push_str(&flat),
        }
    }
}

/// A sized number, in the base that suits it.
pub(super) fn literal(value: u64, width: u32) -> String {
    match (width, value) {
        (1, _) => format!("1'b{value}"),
        (_, ..1024) => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:x}"),
    }
}

/// `text` as `//` lines.
pub(super) fn comment(text: &str, indent: usize) -> String {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let start = format!("{:indent$}//", "");
        let mut line = start.clone();
        let words = paragraph.split(|c: char| c.is_whitespace() || c.is_control());
        for word in words.filter(|word| !word.is_empty()) {
            if line != start && line.len() + 1 + word.len() > PAGE {
                lines.push(std::mem::replace(&mut line, start.clone()));
            }
            let lower = word.to_lowercase();
            let obeyed = line == start && PRAGMAS.iter().any(|name| lower.starts_with(name));
            let quote = if obeyed { "'" } else { "" };
            line += &format!(" {quote}{word}{quote}");
        }
        lines.push(line);
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
