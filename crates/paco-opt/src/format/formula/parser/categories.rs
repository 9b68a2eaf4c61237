//! Categories in formulas. They are no numbers, and can only be compared: `m == steel` is 1 or 0.

use super::{Operation, Parsed, Parser, Token, Value, comparison, quoted};

impl<'t> Parser<'_, 't> {
    /// The index of the categorical variable of this name.
    pub(super) fn categorical(&self, name: &str) -> Option<usize> {
        let is_hidden = self.indices.iter().any(|index| index.0 == name);
        let &Value::Register(index) = self.names.get(name).filter(|_| !is_hidden)? else {
            return None;
        };
        let variable = self.variables.get(index as usize)?;
        (!variable.categories().is_empty()).then_some(index as usize)
    }

    /// What follows the name of a categorical variable, which began at the token `at`.
    pub(super) fn category_test(&mut self, at: usize, variable: usize) -> Parsed {
        let (own, place) = (&self.variables[variable], self.next + 1);
        let Token::Sign(sign @ ("==" | "=" | "!=")) = self.peek() else {
            let example = format!("{} == {}", own.name, own.categories()[0]);
            return Err(self.error(
                at,
                format!("a category is no number; compare it: {example}"),
            ));
        };
        self.next += 1;
        let word = self.word().ok_or_else(|| self.unexpected("a category"))?;
        self.next += 1;
        let word = self.indexed(word)?;
        match self
            .categorical(&word)
            .filter(|_| own.named_value(&word).is_none())
        {
            Some(other) => {
                // The other's category as an index among its own.
                let mut index = Value::Constant(-1.0);
                for (theirs, name) in self.variables[other].categories().iter().enumerate() {
                    let is_chosen = self.compared(other, "==", Value::Constant(theirs as f64));
                    let same = Value::Constant(own.named_value(name).unwrap_or(-1.0));
                    index = self
                        .code
                        .apply(Operation::Choose, &[is_chosen, same, index]);
                    self.length += 1;
                }
                Ok(self.compared(variable, sign, index))
            }
            None => self.compared_by_name(variable, sign, &word, place),
        }
    }

    /// A comparison that is written the other way round, as `steel == m`.
    pub(super) fn category_first(&mut self) -> Parsed<Option<Value>> {
        if let [
            _,
            (Token::Sign(sign @ ("==" | "!=")), _),
            (Token::Name(name), _),
            ..,
        ] = self.tokens[self.next..]
            && let Some(variable) = self.categorical(name)
            && let Some(word) = self.word().filter(|word| self.categorical(word).is_none())
        {
            self.next += 3;
            return (self.compared_by_name(variable, sign, word, self.next - 3)).map(Some);
        }
        Ok(None)
    }

    /// The next token, if it can be a category.
    fn word(&self) -> Option<&'t str> {
        match &self.tokens[self.next] {
            (Token::Name(word) | Token::Quoted(word), _) => Some(word),
            (Token::Number(_), place) => Some(&self.text[place.clone()]),
            _ => None,
        }
    }

    fn compared_by_name(&mut self, variable: usize, sign: &str, word: &str, at: usize) -> Parsed {
        let own = &self.variables[variable];
        let cause = || format!("{} is not a category of {own}", quoted(word));
        let index = own
            .named_value(word)
            .ok_or_else(|| self.error(at, cause()))?;
        Ok(self.compared(variable, sign, Value::Constant(index)))
    }

    fn compared(&mut self, variable: usize, sign: &str, index: Value) -> Value {
        let [truth, _] = comparison(sign).expect("it is `==` or `!=`");
        let operands = [Value::Register(variable as u32), index];
        *self.last_test.insert(self.code.apply(truth, &operands))
    }
}
