//! Parses what stands in brackets: arguments, named options and comprehensions.

use super::Fault;
use super::cursor::Parser;
use super::expression::KEYWORDS;
use super::lexer::{Class, MAX_NESTING, too_deep};
use super::linearity::forbid_unknowns;
use super::syntax::{Items, Node, Part};

impl<'a> Parser<'a> {
    /// The plain expressions in the brackets that come next.
    pub fn arguments(&mut self) -> Result<Vec<Node>, Fault> {
        let opener = self.peek();
        match self.bracketed(false)? {
            Items::Listed(items) => Ok(items.into_iter().map(|(_, item)| item).collect()),
            Items::Generated(..) => Err(Fault::new(
                self.span_from(opener),
                "a comprehension cannot stand here",
                "put it in `sum(...)`, or in square brackets to make a list",
            )),
        }
    }

    pub fn bracketed(&mut self, may_name: bool) -> Result<Items, Fault> {
        let closer = self.tokens[self.advance().last].text;
        let items = if self.peek().text == closer {
            Items::Listed(Vec::new())
        } else {
            self.items(may_name)?
        };
        self.expect(closer, "an operator or a comma may be missing; compare with `==`")?;
        Ok(items)
    }

    /// A comprehension, or expressions between commas.
    pub fn items(&mut self, may_name: bool) -> Result<Items, Fault> {
        if let Some(keyword) = self.find_outside_brackets(self.at, "for") {
            return self.comprehension(keyword);
        }
        let mut items = Vec::new();
        loop {
            let is_named = may_name
                && self.peek().class == Class::Word
                && self.tokens[self.at + 1].text == ":";
            let name = is_named.then(|| self.peek().text.to_owned());
            self.at += 2 * usize::from(is_named);
            items.push((name, self.expression()?));
            if !self.eat(",") || matches!(self.peek().text, ")" | "]") {
                return Ok(Items::Listed(items));
            }
        }
    }

    /// Reads the `for` parts first, so that the element can see their variables.
    fn comprehension(&mut self, keyword: usize) -> Result<Items, Fault> {
        let (start, outer, mut parts) =
            (std::mem::replace(&mut self.at, keyword), self.variables.len(), Vec::new());
        while matches!(self.peek().text, "for" | "if") {
            if parts.len() >= MAX_NESTING {
                return Err(too_deep(self.peek().span.clone()));
            }
            let names =
                if self.advance().text == "for" { self.loop_variables()? } else { Vec::new() };
            let source = self.nested(Self::operand_of_if)?;
            forbid_unknowns(&source, "a comprehension's `for` or `if`")?;
            let first = self.variables.len();
            names.iter().for_each(|name| self.bind(name));
            let names: Vec<String> = names.into_iter().map(String::from).collect();
            parts.push(if names.is_empty() {
                Part::If(source)
            } else {
                Part::For { first, names, source }
            });
        }
        let end = std::mem::replace(&mut self.at, start);
        let element = self.expression()?;
        if self.at != keyword {
            return Err(self.unexpected("`for`", "a comprehension has one element; to mix it with others, nest it: `max(a, max(b for ...))`"));
        }
        self.variables.truncate(outer);
        self.at = end;
        Ok(Items::Generated(Box::new(element), parts))
    }

    /// `x in`, `x, y in` or `(x, y) in`.
    fn loop_variables(&mut self) -> Result<Vec<&'a str>, Fault> {
        const HINT: &str = "write `for d in 1..6`, or `for dx, dy in moves`";
        let (bracketed, mut names) = (self.eat("(") || self.eat("["), Vec::new());
        while names.is_empty() || self.eat(",") {
            if self.peek().class != Class::Word || KEYWORDS.contains(&self.peek().text) {
                return Err(self.unexpected("a variable", HINT));
            }
            names.push(self.advance().text);
        }
        if bracketed && !self.eat("]") {
            self.expect(")", HINT)?;
        }
        self.expect("in", HINT)?;
        Ok(names)
    }
}
