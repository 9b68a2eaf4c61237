//! Reads an expression with C's operators, by precedence climbing.

/// Keeps the recursion of parsing and of evaluating shallow.
const MOST_TOKENS: usize = 1000;

/// An expression over leaves of the type `L`.
#[derive(Debug, Clone)]
pub(super) enum Tree<L> {
    Number(i128),
    Leaf(L),
    Unary(fn(i128) -> i128, Box<Self>),
    Binary(Operation, Box<[Self; 2]>),
    /// `||` if true, and `&&` if false: the truth of one operand that settles the whole.
    Logic(bool, Box<[Self; 2]>),
}

type Operation = fn(i128, i128) -> i128;

/// A name, and the number in brackets after it.
pub(super) type Name<'a> = (&'a str, Option<usize>);

/// The two loosest levels.
const LOGIC: [&str; 2] = ["||", "&&"];

/// The others, the loosest first, as in C and Verilog.
const LEVELS: [&[(&str, Operation)]; 7] = [
    &[("|", |a, b| a | b)],
    &[("^", |a, b| a ^ b)],
    &[("&", |a, b| a & b)],
    &[
        ("==", |a, b| (a == b).into()),
        ("!=", |a, b| (a != b).into()),
        ("<=", |a, b| (a <= b).into()),
        (">=", |a, b| (a >= b).into()),
        ("<", |a, b| (a < b).into()),
        (">", |a, b| (a > b).into()),
    ],
    &[
        ("<<", |a, b| a << b.clamp(0, 127)),
        (">>", |a, b| a >> b.clamp(0, 127)),
    ],
    &[("+", i128::wrapping_add), ("-", i128::wrapping_sub)],
    &[
        ("*", i128::wrapping_mul),
        ("/", |a, b| a.checked_div(b).unwrap_or(0)),
        ("%", |a, b| a.checked_rem(b).unwrap_or(0)),
    ],
];

impl<L> Tree<L> {
    /// `None` if that depends on a leaf whose value is unknown, as an `x` does in Verilog.
    pub fn value(&self, leaf: &impl Fn(&L) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Leaf(own) => leaf(own),
            Self::Unary(operation, a) => a.value(leaf).map(operation),
            Self::Binary(operation, pair) => {
                Some(operation(pair[0].value(leaf)?, pair[1].value(leaf)?))
            }
            Self::Logic(settling, pair) => {
                let truths = pair.each_ref().map(|it| it.value(leaf).map(|it| it != 0));
                match truths.contains(&Some(*settling)) {
                    true => Some((*settling).into()),
                    false => truths[0].and(truths[1]).map(i128::from),
                }
            }
        }
    }
}

/// The expression, whose leaves are places in the list of its names; or what is wrong with it.
pub(super) fn parse(text: &str) -> Result<(Tree<usize>, Vec<Name<'_>>), String> {
    let mut parser = Parser {
        text,
        rest: text.trim_start(),
        tokens: 0,
        names: Vec::new(),
    };
    let tree = parser.binary(0)?;
    match parser.token() {
        "" => Ok((tree, parser.names)),
        "=" => Err(parser.expected("==")),
        _ => Err(parser.expected("an operator, such as == or &&,")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    tokens: usize,
    names: Vec<Name<'a>>,
}

impl<'a> Parser<'a> {
    /// The next token as it is written; empty at the end.
    fn written(&self) -> &'a str {
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.'".contains(c);
        let word = self.rest.find(|c| !is_word(c)).unwrap_or(self.rest.len());
        let symbols = LEVELS.iter().copied().flatten().map(|(symbol, _)| symbol);
        let symbols = symbols
            .chain(&LOGIC)
            .filter(|symbol| self.rest.starts_with(**symbol));
        let first = self.rest.chars().next().map_or(0, char::len_utf8);
        &self.rest[..symbols.fold(word.max(first), |most, symbol| most.max(symbol.len()))]
    }

    fn token(&self) -> &'a str {
        match self.written() {
            "and" => "&&",
            "or" => "||",
            token => token,
        }
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.written().len()..].trim_start();
        self.tokens += 1;
    }

    fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.token() == symbol;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn close(&mut self, symbol: &str) -> Result<(), String> {
        match self.take(symbol) {
            true => Ok(()),
            false => Err(self.expected(symbol)),
        }
    }

    fn expected(&self, what: &str) -> String {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let column = read.chars().count() + 1;
        match self.written() {
            "" => format!("expected {what} at its end"),
            found => format!("expected {what} at column {column}, and found {found}"),
        }
    }

    /// An expression of the operators of this level and those that bind more tightly.
    fn binary(&mut self, loosest: usize) -> Result<Tree<usize>, String> {
        let mut left = self.operand()?;
        while let Some((level, operation)) = self.operator().filter(|next| next.0 >= loosest) {
            self.advance();
            let pair = Box::new([left, self.binary(level + 1)?]);
            left = match operation {
                Some(operation) => Tree::Binary(operation, pair),
                None => Tree::Logic(level == 0, pair),
            };
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(usize, Option<Operation>)> {
        let token = self.token();
        if let Some(level) = LOGIC.iter().position(|symbol| *symbol == token) {
            return Some((level, None));
        }
        (LOGIC.len()..).zip(LEVELS).find_map(|(level, operators)| {
            let (_, operation) = operators.iter().find(|(symbol, _)| *symbol == token)?;
            Some((level, Some(*operation)))
        })
    }

    fn operand(&mut self) -> Result<Tree<usize>, String> {
        let token = self.token();
        if self.tokens > MOST_TOKENS {
            Err(format!("it has more than {MOST_TOKENS} parts"))
        } else if self.take("(") {
            let inner = self.binary(0)?;
            self.close(")").map(|()| inner)
        } else if self.take("!") {
            Ok(Tree::Unary(|a| (a == 0).into(), self.operand()?.into()))
        } else if self.take("not") {
            // As in Python, it applies to a whole comparison.
            Ok(Tree::Unary(
                |a| (a == 0).into(),
                self.binary(LOGIC.len())?.into(),
            ))
        } else if self.take("-") {
            Ok(Tree::Unary(i128::wrapping_neg, self.operand()?.into()))
        } else if token.starts_with(|c: char| c.is_ascii_alphabetic()) {
            self.advance();
            let mut index = None;
            if self.take("[") {
                index = Some(self.number("a number")? as usize);
                self.close("]")?;
            }
            self.names.push((token, index));
            Ok(Tree::Leaf(self.names.len() - 1))
        } else {
            Ok(Tree::Number(self.number("a name or a number")?.into()))
        }
    }

    /// Written as in C, or as in Verilog: `0x1f`, `5'h1f`.
    fn number(&mut self, what: &str) -> Result<u64, String> {
        let token = self.token().replace('_', "").to_lowercase();
        let based = match token.split_once('\'') {
            Some((_, based)) => based.split_at_checked(1),
            None => (token.strip_prefix('0')).and_then(|rest| rest.split_at_checked(1)),
        };
        let number = match based {
            Some(("x" | "h", digits)) => u64::from_str_radix(digits, 16),
            Some(("b", digits)) => u64::from_str_radix(digits, 2),
            Some(("d", digits)) => digits.parse(),
            _ => token.parse(),
        };
        let number = number.map_err(|_| self.expected(what))?;
        self.advance();
        Ok(number)
    }
}
