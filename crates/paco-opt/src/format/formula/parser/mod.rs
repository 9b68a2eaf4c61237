//! The grammar of formulas, from the loosest binding to the tightest: comparisons, `+ -`,
//! `* / %`, a sign, `^`. A power binds to the right, and tighter than a sign before it.

mod categories;

use std::borrow::Cow;
use std::collections::HashMap;
use std::f64::consts::{E, PI};
use std::ops::Range;

use super::Error;
use super::code::{Builder, Value};
use super::operation::{FUNCTIONS, MODULO, Operation, comparison};
use super::token::{Token, split};
use crate::format::source::quoted;
use crate::problem::function::Variable;

const DEEPEST: usize = 100;
/// The most operands of a formula, with its sums and products written out.
const LONGEST: usize = 1_000_000;

type Parsed<T = Value> = Result<T, Error>;

/// One comparison of a chain.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub value: Value,
    /// In a constraint, its value is then its left side less its right.
    pub is_equality: bool,
}

pub(super) struct Parser<'a, 't> {
    text: &'t str,
    tokens: Vec<(Token<'t>, Range<usize>)>,
    next: usize,
    names: &'a HashMap<String, Value>,
    variables: &'a [Variable],
    /// The indices of the sums and products that are open, innermost last.
    indices: Vec<(&'t str, f64)>,
    code: &'a mut Builder,
    /// The last comparison of categories, which may be a whole constraint.
    last_test: Option<Value>,
    depth: usize,
    length: usize,
}

impl<'a, 't> Parser<'a, 't> {
    pub fn new(
        text: &'t str,
        names: &'a HashMap<String, Value>,
        variables: &'a [Variable],
        code: &'a mut Builder,
    ) -> Parsed<Self> {
        Ok(Self {
            text,
            tokens: split(text)?,
            next: 0,
            names,
            variables,
            indices: Vec::new(),
            code,
            last_test: None,
            depth: 0,
            length: 0,
        })
    }

    pub fn definition(mut self) -> Parsed<(&'t str, Value)> {
        match self.label() {
            None => Err(self.error(0, "write NAME = FORMULA")),
            Some(name) if self.names.contains_key(name) => Err(self.error(0, "this name is taken")),
            Some(name) => Ok((name, self.objective()?.1)),
        }
    }

    pub fn objective(mut self) -> Parsed<(Option<&'t str>, Value)> {
        let name = if self.next == 0 { self.label() } else { None };
        let value = self.expression()?;
        self.expect(Token::End, "an operator")?;
        Ok((name, value))
    }

    pub fn constraint(mut self) -> Parsed<Vec<Link>> {
        let first = self.sum()?;
        if self.peek() == Token::End && self.last_test == Some(first) {
            let value = (self.code).apply(Operation::Subtract, &[Value::Constant(1.0), first]);
            let is_equality = false;
            return Ok(vec![Link { value, is_equality }]);
        }
        let excesses = self.links(first, true)?;
        if excesses.is_empty() {
            return Err(self.unexpected("a comparison such as `<=`"));
        }
        self.expect(Token::End, "an operator")?;
        Ok(excesses)
    }

    /// A leading `NAME =`.
    fn label(&mut self) -> Option<&'t str> {
        let [(Token::Name(name), _), (Token::Sign("="), _), ..] = self.tokens[..] else {
            return None;
        };
        self.next = 2;
        Some(name)
    }

    fn expression(&mut self) -> Parsed {
        let first = self.sum()?;
        let links = self.links(first, false)?.into_iter().map(|link| link.value);
        let all = links.reduce(|a, b| self.code.apply(Operation::Multiply, &[a, b]));
        Ok(all.unwrap_or(first))
    }

    /// Each link of a chain of comparisons, as a constraint's excess or else as 1 or 0.
    fn links(&mut self, mut left: Value, is_constraint: bool) -> Parsed<Vec<Link>> {
        let mut links = Vec::new();
        while let Token::Sign(sign) = self.peek()
            && (is_constraint || sign != "=")
            && let Some(forms) = comparison(sign)
        {
            self.next += 1;
            let right = self.sum()?;
            links.push(Link {
                value: (self.code).apply(forms[usize::from(is_constraint)], &[left, right]),
                is_equality: matches!(sign, "==" | "="),
            });
            left = right;
        }
        Ok(links)
    }

    fn sum(&mut self) -> Parsed {
        let signs = [("+", Operation::Add), ("-", Operation::Subtract)];
        self.chain(&signs, Self::product)
    }

    fn product(&mut self) -> Parsed {
        let signs = [
            ("*", Operation::Multiply),
            ("/", Operation::Divide),
            ("%", MODULO),
        ];
        self.chain(&signs, Self::signed)
    }

    fn chain(
        &mut self,
        signs: &[(&'static str, Operation)],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut left = operand(self)?;
        while let Some(&(_, operation)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            let right = operand(self)?;
            left = self.code.apply(operation, &[left, right]);
        }
        Ok(left)
    }

    /// Every recursion passes through here.
    fn signed(&mut self) -> Parsed {
        (self.depth, self.length) = (self.depth + 1, self.length + 1);
        if self.depth > DEEPEST || self.length > LONGEST {
            let cause = format!("a formula has at most {DEEPEST} levels and {LONGEST} operands");
            return Err(self.error(self.next, cause));
        }
        let value = if self.take("-") {
            let operands = [Value::Constant(-1.0), self.signed()?];
            self.code.apply(Operation::Multiply, &operands)
        } else if self.take("+") {
            self.signed()?
        } else {
            let base = self.atom()?;
            let exponent = self.take("^").then(|| self.signed()).transpose()?;
            exponent.map_or(base, |exponent| self.code.power(base, exponent))
        };
        self.depth -= 1;
        Ok(value)
    }

    fn atom(&mut self) -> Parsed {
        if let Some(truth) = self.category_first()? {
            return Ok(truth);
        }
        let (at, token) = (self.next, self.peek());
        if self.take("(") {
            let value = self.expression()?;
            return self.close(at).map(|()| value);
        }
        let name = match token {
            Token::Number(number) => {
                self.next += 1;
                return Ok(Value::Constant(number));
            }
            Token::Name(name) => name,
            _ => return Err(self.unexpected("a number, a name or `(`")),
        };
        self.next += 1;
        if self.take("(") {
            return match name {
                "sum" => self.series(at, Operation::Add),
                "prod" => self.series(at, Operation::Multiply),
                _ => self.call(at, name),
            };
        }
        let name = self.indexed(name)?;
        match self.categorical(&name) {
            Some(variable) => self.category_test(at, variable),
            None => self.named(at, &name),
        }
    }

    /// A name that has just been read, with the number in brackets that may follow it.
    fn indexed(&mut self, name: &'t str) -> Parsed<Cow<'t, str>> {
        if !self.take("[") {
            return Ok(name.into());
        }
        let number = self.whole()?;
        self.expect(Token::Sign("]"), "`]`")?;
        Ok(format!("{name}{number}").into())
    }

    fn named(&self, at: usize, name: &str) -> Parsed {
        let index = self.indices.iter().rfind(|index| index.0 == name);
        let index = index.map(|index| Value::Constant(index.1));
        match (index.or(self.names.get(name).copied()), name) {
            (Some(value), _) => Ok(value),
            (_, "pi" | "π") => Ok(Value::Constant(PI)),
            (_, "e") => Ok(Value::Constant(E)),
            _ if FUNCTIONS.iter().any(|function| function.0 == name) => {
                Err(self.error(at, format!("a function needs brackets: {name}(…)")))
            }
            _ => Err(self.error(at, format!("no variable is called {}", quoted(name)))),
        }
    }

    fn call(&mut self, at: usize, name: &str) -> Parsed {
        let Some(&(_, least, most, operation)) = FUNCTIONS.iter().find(|known| known.0 == name)
        else {
            let names: Vec<_> = FUNCTIONS.iter().map(|function| function.0).collect();
            let hint = match self.named(at, name) {
                Ok(_) => "a product needs `*`".into(),
                Err(_) => format!("there are {}, sum and prod", names.join(", ")),
            };
            let cause = format!("no function is called {} ({hint})", quoted(name));
            return Err(self.error(at, cause));
        };
        let mut arguments = vec![self.expression()?];
        while self.take(",") {
            arguments.push(self.expression()?);
        }
        self.close(at + 1)?;
        if !(least..=most).contains(&arguments.len()) {
            let wanted = match (least, most) {
                (1, 1) => "1 argument".into(),
                _ if least == most => format!("{least} arguments"),
                _ => format!("{least} arguments or more"),
            };
            let cause = format!("{name} takes {wanted}, not {}", arguments.len());
            return Err(self.error(at, cause));
        }
        let first = self.code.apply(operation, &arguments[..least]);
        let fold = |so_far, &next| self.code.apply(operation, &[so_far, next]);
        Ok(arguments[least..].iter().fold(first, fold))
    }

    /// `sum(i, FIRST, LAST, TERM)`, which is written out by reading the term once for each index.
    fn series(&mut self, at: usize, operation: Operation) -> Parsed {
        let (Token::Name(index), Some((Token::Sign(","), _))) =
            (self.peek(), self.tokens.get(self.next + 1))
        else {
            return Err(self.error(at, "this takes (INDEX, FIRST, LAST, TERM)"));
        };
        self.next += 2;
        let first = self.whole()?;
        self.expect(Token::Sign(","), "`,`")?;
        let last = self.whole()?;
        self.expect(Token::Sign(","), "`,`")?;
        let (term, mut total) = (self.next, None);
        for number in first..=last {
            self.next = term;
            self.indices.push((index, number as f64));
            let value = self.expression()?;
            self.indices.pop();
            total = Some(total.map_or(value, |sum| self.code.apply(operation, &[sum, value])));
        }
        let total = total.ok_or_else(|| self.error(at, "its first index is above its last"))?;
        self.close(at + 1).map(|()| total)
    }

    fn whole(&mut self) -> Parsed<i64> {
        let at = self.next;
        match self.expression()? {
            Value::Constant(number) if number.fract() == 0.0 => Ok(number as i64),
            _ => Err(self.error(at, "an index must be a constant whole number")),
        }
    }

    fn peek(&self) -> Token<'t> {
        self.tokens[self.next].0
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.next += usize::from(is_next);
        is_next
    }

    fn close(&mut self, opening: usize) -> Parsed<()> {
        if self.peek() == Token::End {
            return Err(self.error(opening, "this bracket is never closed"));
        }
        self.expect(Token::Sign(")"), "an operator or `)`")
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Parsed<()> {
        if self.peek() != token {
            return Err(self.unexpected(wanted));
        }
        self.next += 1;
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = match &self.tokens[self.next] {
            (Token::End, _) => "the end".into(),
            (Token::Name(_) | Token::Number(_) | Token::Sign("("), place) if self.next > 0 => {
                quoted(&self.text[place.clone()]) + " (a product needs `*`)"
            }
            (_, place) => quoted(&self.text[place.clone()]),
        };
        self.error(self.next, format!("expected {wanted}, found {found}"))
    }

    fn error(&self, token: usize, cause: impl Into<String>) -> Error {
        Error {
            text: self.text.into(),
            place: self.tokens[token].1.clone(),
            cause: cause.into(),
        }
    }
}
