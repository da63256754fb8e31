//! Evaluates expressions that mention no unknown.

use rustc_hash::FxHashMap;

use super::Fault;
use super::operators::{MAX_LIST, list_too_long, on_numbers, on_small_integers};
use super::pool::{MAX_NUMBER_BITS, Pool, Problem, Word};
use super::syntax::{Clause, Fold, Function, Items, Kind, Node, Operator, Part, Program};
use super::trace::{Trace, Use};
use crate::field::Rational;
use crate::problems::recurse;

/// The most loop turns and calls that one state's equation, or one question, may take.
pub const MAX_STEPS: u64 = 100_000_000;
/// The deepest that `let` functions may recurse.
pub const MAX_CALL_DEPTH: usize = 1_000_000;
/// Remembering a call's result counts as this many steps, which also bounds the memory for it.
const STEPS_TO_REMEMBER: u64 = 10;
/// Results are forgotten between states once there are this many.
const MAX_REMEMBERED: usize = 10_000_000;

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub pool: Pool,
    /// The frames of the clauses being evaluated.
    stack: Vec<Word>,
    /// Where the innermost frame starts.
    frame: usize,
    once: Vec<Option<Word>>,
    /// For each definition, its results by arguments; `None` while one is being worked out.
    remembered: Vec<FxHashMap<Box<[Word]>, Option<Word>>>,
    steps: u64,
    depth: usize,
    pub trace: Trace,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, pool: Pool) -> Self {
        let (stack, once) = (vec![Word::ZERO; program.frame_size], vec![None; program.once_slots]);
        let remembered = vec![FxHashMap::default(); program.definitions.len()];
        let trace = Trace::default();
        Self { program, pool, stack, frame: 0, once, remembered, steps: 0, depth: 0, trace }
    }

    /// Begins a new state or question, whose first variables have these values.
    #[inline]
    pub fn begin(&mut self, arguments: impl Iterator<Item = Word>) {
        if std::mem::take(&mut self.steps) >= STEPS_TO_REMEMBER {
            self.remembered
                .iter_mut()
                .filter(|results| results.len() > MAX_REMEMBERED)
                .for_each(FxHashMap::clear);
        }
        self.stack.iter_mut().zip(arguments).for_each(|(variable, argument)| *variable = argument);
    }

    #[inline(always)]
    pub fn variable(&self, place: usize) -> Word {
        self.stack[self.frame + place]
    }

    /// The value of an expression, for any use.
    #[inline(always)]
    pub fn value(&mut self, node: &Node) -> Result<Word, Fault> {
        let value = self.operand(node)?;
        self.trace.note(Use::Other, value, Word::ZERO);
        Ok(value)
    }

    /// The same, for a caller that passes it on or tells the trace how it is used. Leaves are read
    /// in place, which saves most calls.
    #[inline(always)]
    fn operand(&mut self, node: &Node) -> Result<Word, Fault> {
        match &node.kind {
            Kind::Variable(place) => Ok(self.variable(*place)),
            Kind::Literal(word) => Ok(*word),
            Kind::Once(slot, _) => self.once[*slot].map_or_else(|| self.compound(node), Ok),
            Kind::Operation(operator, pair) => self.operation(*operator, pair, node),
            _ => self.compound(node),
        }
    }

    fn operation(
        &mut self,
        operator: Operator,
        [a, b]: &[Node; 2],
        node: &Node,
    ) -> Result<Word, Fault> {
        let (a, b) = (self.operand(a)?, self.operand(b)?);
        self.operate(operator, a, b, node)
    }

    #[inline(always)]
    fn operate(
        &mut self,
        operator: Operator,
        a: Word,
        b: Word,
        node: &Node,
    ) -> Result<Word, Fault> {
        self.trace.note_operation(operator, a, b);
        on_small_integers(operator, a, b).map_or_else(|| self.apply(operator, a, b, node), Ok)
    }

    #[inline(never)]
    fn apply(&mut self, operator: Operator, a: Word, b: Word, node: &Node) -> Result<Word, Fault> {
        let result = self.pool.apply(operator, a, b).map_err(|problem| problem.at(&node.span))?;
        self.spend(
            long_steps(
                [a, b, result].map(|word| self.pool.bits(word)).into_iter().fold(0, usize::max),
            ),
            node,
        )?;
        // Joining or repeating lists is a loop over their items.
        if let (Operator::Add | Operator::Multiply, Some(items)) =
            (operator, self.pool.try_list(result))
        {
            self.spend(items.len() as u64, node)?;
        }
        Ok(result)
    }

    #[inline(always)]
    pub fn holds(&mut self, condition: &Node) -> Result<bool, Fault> {
        let value = self.operand(condition)?;
        Ok(self.is_true(value))
    }

    #[inline(always)]
    fn is_true(&mut self, value: Word) -> bool {
        self.trace.note(Use::Compared, value, Word::ZERO);
        self.pool.is_true(value)
    }

    /// Runs work that is remembered, and so is not repeated for the next state.
    fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = std::mem::take(&mut self.trace.is_on);
        let result = work(self);
        self.trace.is_on = was_on;
        result
    }

    pub fn number(&mut self, node: &Node) -> Result<Rational, Fault> {
        let value = self.value(node)?;
        self.pool.as_number(value).map_err(|problem| problem.at(&node.span))
    }

    /// An [operand](Self::operand) that must be a machine integer. `what` names its use.
    #[inline(always)]
    pub fn integer(&mut self, node: &Node, what: &str) -> Result<i64, Fault> {
        let value = self.operand(node)?;
        value.integer().ok_or_else(|| self.not_an_integer(value, node, what))
    }

    #[cold]
    fn not_an_integer(&self, value: Word, node: &Node, what: &str) -> Fault {
        let is_whole = self.pool.as_number(value).is_ok_and(|number| number.floor() == number);
        let (wanted, hint) = match is_whole {
            true => ("within 2^62 of 0", "if the states have no end, add a clause that stops them"),
            false => {
                ("an integer", "`/` is exact; divide with `//`, or round with `floor` or `ceil`")
            }
        };
        Fault::new(
            node.span.clone(),
            format!("{what} must be {wanted}, but this is {:.60}", self.pool.show(value)),
            hint,
        )
    }

    fn compound(&mut self, node: &Node) -> Result<Word, Fault> {
        match &node.kind {
            Kind::Once(slot, inner) => {
                let value = self.untraced(|machine| machine.operand(inner))?;
                Ok(*self.once[*slot].insert(value))
            }
            Kind::Call(definition, arguments) => self.call(*definition, arguments, node),
            Kind::Function(function, argument) => {
                let argument = self.operand(argument)?;
                let goes_by_sign =
                    matches!(function, Function::Negate | Function::Abs | Function::Not);
                let kind = if goes_by_sign { Use::Compared } else { Use::Other };
                self.trace.note(kind, argument, Word::ZERO);
                self.pool.call(*function, argument).map_err(|problem| problem.at(&node.span))
            }
            Kind::Chain(first, rest) => {
                let mut left = self.operand(first)?;
                for (operator, right) in rest {
                    let right = self.operand(right)?;
                    if self.operate(*operator, left, right, node)? == Word::ZERO {
                        return Ok(false.into());
                    }
                    left = right;
                }
                Ok(true.into())
            }
            Kind::Within(three) => {
                let (value, range) = (self.operand(&three[0])?, self.range(&three[1], &three[2])?);
                for end in [range.start, range.end] {
                    self.trace.note(Use::Compared, value, Word::small(end));
                }
                Ok(value.integer().is_some_and(|value| range.contains(&value)).into())
            }
            Kind::And(pair) | Kind::Or(pair) => {
                let first = self.operand(&pair[0])?;
                if self.is_true(first) == matches!(node.kind, Kind::Or(_)) {
                    Ok(first)
                } else {
                    self.operand(&pair[1])
                }
            }
            Kind::If(three) => {
                let branch = if self.holds(&three[0])? { &three[1] } else { &three[2] };
                self.operand(branch)
            }
            Kind::Range(_) | Kind::List(_) => self.list(node),
            Kind::Fold(Fold::Product, items) => self.product(items, node),
            Kind::Fold(Fold::Min, items) => self.extreme(Operator::Less, items, node),
            Kind::Fold(Fold::Max, items) => self.extreme(Operator::Greater, items, node),
            Kind::Fold(fold, items) => self.sum(*fold, items, node),
            Kind::Literal(_) | Kind::Variable(_) | Kind::Operation(..) => self.operand(node),
            Kind::State(..) => unreachable!("the parser keeps unknowns out of such places"),
        }
    }

    #[inline]
    fn range(&mut self, low: &Node, high: &Node) -> Result<std::ops::Range<i64>, Fault> {
        Ok(self.integer(low, "the end of a range")?..self.integer(high, "the end of a range")? + 1)
    }

    #[inline(never)]
    fn list(&mut self, node: &Node) -> Result<Word, Fault> {
        let mut words = Vec::new();
        match &node.kind {
            Kind::List(items) => self.each(items, &mut |machine, item| {
                words.push(machine.value(item)?);
                if words.len() > MAX_LIST { Err(list_too_long().at(&node.span)) } else { Ok(()) }
            })?,
            Kind::Range(ends) => {
                let range = self.range(&ends[0], &ends[1])?;
                self.trace.note(Use::Other, Word::small(range.start), Word::small(range.end));
                words.extend(range.take(MAX_LIST + 1).map(Word::small));
            }
            _ => unreachable!("only lists and ranges come here"),
        }
        self.spend(words.len() as u64, node)?;
        let list =
            if words.len() > MAX_LIST { Err(list_too_long()) } else { self.pool.list(&words) };
        list.map_err(|problem| problem.at(&node.span))
    }

    /// The item that `beats` all the others.
    #[inline(never)]
    fn extreme(&mut self, beats: Operator, items: &Items, node: &Node) -> Result<Word, Fault> {
        let mut best = None;
        self.each(items, &mut |machine, item| {
            let value = machine.operand(item)?;
            if value.integer().is_none() {
                machine.pool.as_number(value).map_err(|problem| problem.at(&item.span))?;
            }
            match best {
                Some(best) if machine.operate(beats, value, best, node)? == Word::ZERO => {}
                _ => best = Some(value),
            }
            Ok(())
        })?;
        best.ok_or_else(|| nothing_to_fold().at(&node.span))
    }

    /// A sum or an average.
    #[inline(never)]
    fn sum(&mut self, fold: Fold, items: &Items, node: &Node) -> Result<Word, Fault> {
        let (mut total, mut count) = (Rational::ZERO, 0_u64);
        self.each(items, &mut |machine, item| {
            (total, count) = (&total + &machine.number(item)?, count + 1);
            match total.small_parts().map_or_else(|| total.bits(), |_| 0) {
                bits @ ..=MAX_NUMBER_BITS => machine.spend(long_steps(bits), node),
                _ => Err(Problem::too_long().at(&node.span)),
            }
        })?;
        let result = match fold {
            Fold::Sum => Ok(total),
            _ if count == 0 => Err(nothing_to_fold()),
            _ => on_numbers(Operator::Divide, &total, &count.into()),
        };
        result.and_then(|result| self.pool.number(result)).map_err(|problem| problem.at(&node.span))
    }

    /// Multiplies factors of like size, so that a long product is not quadratic.
    #[inline(never)]
    fn product(&mut self, items: &Items, node: &Node) -> Result<Word, Fault> {
        let mut shrinking = Vec::<Rational>::new();
        self.each(items, &mut |machine, item| {
            let mut factor = machine.number(item)?;
            while let Some(last) = shrinking.pop_if(|last| last.bits() <= 2 * factor.bits()) {
                factor = last * factor;
            }
            if factor.bits() > MAX_NUMBER_BITS {
                return Err(Problem::too_long().at(&node.span));
            }
            shrinking.push(factor);
            Ok(())
        })?;
        let product =
            shrinking.into_iter().rfold(Rational::ONE, |product, factor| product * factor);
        self.pool.number(product).map_err(|problem| problem.at(&node.span))
    }

    /// Calls `visit` for each item, with the comprehension's variables set.
    #[inline]
    pub fn each<'n>(
        &mut self,
        items: &'n Items,
        visit: &mut impl FnMut(&mut Self, &'n Node) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match items {
            Items::Listed(items) => items.iter().try_for_each(|(_, item)| visit(self, item)),
            Items::Generated(element, parts) => {
                self.generate(parts, &mut |machine| visit(machine, element))
            }
        }
    }

    fn generate(
        &mut self,
        parts: &[Part],
        visit: &mut impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some((part, inner)) = parts.split_first() else { return visit(self) };
        match part {
            Part::If(condition) => {
                if self.holds(condition)? {
                    self.generate(inner, visit)
                } else {
                    Ok(())
                }
            }
            Part::For { first, names, source: source @ Node { kind: Kind::Range(ends), .. } }
                if names.len() == 1 =>
            {
                let range = self.range(&ends[0], &ends[1])?;
                self.trace.note(Use::Spanned, Word::small(range.start), Word::small(range.end));
                self.spend(
                    u64::try_from(range.end.saturating_sub(range.start)).unwrap_or(0),
                    source,
                )?;
                for value in range {
                    self.stack[self.frame + first] = Word::small(value);
                    if inner.is_empty() { visit(self)? } else { self.generate(inner, visit)? }
                }
                Ok(())
            }
            Part::For { first, names, source } => {
                let list = self.value(source)?;
                let items =
                    self.pool.as_list(list).map_err(|problem| problem.at(&source.span))?.clone();
                self.spend(items.len() as u64, source)?;
                for item in items.iter() {
                    let elements = match self.pool.try_list(*item) {
                        _ if names.len() == 1 => std::slice::from_ref(item),
                        Some(elements) if elements.len() == names.len() => elements,
                        _ => {
                            let cause = format!(
                                "{} does not unpack into {} variables",
                                self.pool.show(*item),
                                names.len()
                            );
                            return Err(Fault::new(
                                source.span.clone(),
                                cause,
                                "give every item that many elements",
                            ));
                        }
                    };
                    self.stack[self.frame + first..][..names.len()].copy_from_slice(elements);
                    self.generate(inner, visit)?;
                }
                Ok(())
            }
        }
    }

    #[inline]
    fn spend(&mut self, steps: u64, node: &Node) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps <= MAX_STEPS {
            return Ok(());
        }
        let cause =
            format!("this takes one equation past the limit of {MAX_STEPS} loop turns and calls");
        Err(Fault::new(node.span.clone(), cause, "shorten the range, or use a closed form"))
    }

    /// The first clause of a definition that the current frame matches.
    #[inline]
    pub fn matching(&mut self, definition: usize) -> Result<Option<&'a Clause>, Fault> {
        'clauses: for clause in &self.program.definitions[definition].clauses {
            for condition in &clause.conditions {
                if !self.holds(condition)? {
                    continue 'clauses;
                }
            }
            return Ok(Some(clause));
        }
        Ok(None)
    }

    /// The value of a parameter, whichever of its clauses gives it.
    pub fn parameter(&mut self, definition: usize) -> Result<Word, Fault> {
        self.call(definition, &[], &self.program.definitions[definition].clauses[0].body)
    }

    #[inline(never)]
    fn call(&mut self, definition: usize, arguments: &[Node], node: &Node) -> Result<Word, Fault> {
        let frame = self.stack.len();
        let is_remembered = self.program.definitions[definition].is_costly || arguments.is_empty();
        for argument in arguments {
            let value = if is_remembered { self.value(argument) } else { self.operand(argument) }?;
            self.stack.push(value);
        }
        let result = if is_remembered {
            self.untraced(|machine| machine.recall(definition, frame, node))
        } else {
            self.enter(definition, frame, node)
        };
        self.stack.truncate(frame);
        result
    }

    /// Looks a call up, or works it out and remembers it.
    fn recall(&mut self, definition: usize, frame: usize, node: &Node) -> Result<Word, Fault> {
        match self.remembered[definition].get(&self.stack[frame..]) {
            Some(Some(result)) => return Ok(*result),
            Some(None) => {
                let cause = format!("{} depends on itself", self.show_call(definition, frame));
                return Err(Fault::new(
                    node.span.clone(),
                    cause,
                    "a `let` cannot have cycles; remove the `let` to make it an unknown",
                ));
            }
            None => self.spend(STEPS_TO_REMEMBER, node)?,
        }
        let key: Box<[Word]> = self.stack[frame..].into();
        self.remembered[definition].insert(key.clone(), None);
        let result = self.enter(definition, frame, node);
        match result {
            Ok(value) => self.remembered[definition].insert(key, Some(value)),
            Err(_) => self.remembered[definition].remove(&key),
        };
        result
    }

    /// Evaluates a call whose arguments start at `frame`.
    fn enter(&mut self, definition: usize, frame: usize, node: &Node) -> Result<Word, Fault> {
        if self.depth >= MAX_CALL_DEPTH {
            let cause = format!(
                "{} is past the limit of {MAX_CALL_DEPTH} nested calls",
                self.show_call(definition, frame)
            );
            return Err(Fault::new(
                node.span.clone(),
                cause,
                "put a clause that ends the recursion before this one",
            ));
        }
        self.stack.resize(frame + self.program.frame_size, Word::ZERO);
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let result = recurse(|| match self.matching(definition)? {
            Some(clause) => self.operand(&clause.body),
            None => Err(Fault::new(
                node.span.clone(),
                format!("no clause covers {}", self.show_call(definition, frame)),
                UNCOVERED,
            )),
        });
        (self.frame, self.depth) = (outer, self.depth - 1);
        result
    }

    #[cold]
    fn show_call(&self, definition: usize, frame: usize) -> String {
        let definition = &self.program.definitions[definition];
        let arguments: Vec<String> = self.stack[frame..][..definition.arity]
            .iter()
            .map(|&word| self.pool.show(word))
            .collect();
        if arguments.is_empty() {
            format!("`{}`", definition.name)
        } else {
            format!("`{}({})`", definition.name, arguments.join(", "))
        }
    }
}

/// An operation on a long number counts as a step for every few words of it.
fn long_steps(bits: usize) -> u64 {
    bits as u64 / 256
}

/// The hint for a call or state that no clause covers.
pub(super) const UNCOVERED: &str =
    "add a clause for it; in a head, the name of a parameter or constant matches only that value";

pub(super) fn nothing_to_fold() -> Problem {
    Problem(
        "there is nothing here to choose from or to average".into(),
        "add an earlier clause for the case with no options",
    )
}
