//! Comprehensions, and the lists, sums and extremes made of them.

use super::super::Fault;
use super::super::operators::{MAX_LIST, list_too_long, on_numbers};
use super::super::pool::{MAX_NUMBER_BITS, Problem, Word};
use super::super::syntax::{Fold, Items, Kind, Node, Operator, Part};
use super::super::trace::Use;
use super::{Machine, long_steps};
use crate::field::Rational;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn list(&mut self, node: &Node) -> Result<Word, Fault> {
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
    pub(super) fn extreme(
        &mut self,
        beats: Operator,
        items: &Items,
        node: &Node,
    ) -> Result<Word, Fault> {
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
    pub(super) fn sum(&mut self, fold: Fold, items: &Items, node: &Node) -> Result<Word, Fault> {
        // Machine integers are added apart: the limit on steps keeps their sum within 128 bits.
        let (mut total, mut integers, mut count) = (Rational::ZERO, 0_i128, 0_u64);
        self.each(items, &mut |machine, item| {
            let value = machine.value(item)?;
            count += 1;
            if let Some(integer) = value.integer() {
                integers += i128::from(integer);
                return Ok(());
            }
            let number = machine.pool.as_number(value).map_err(|problem| problem.at(&item.span))?;
            total = &total + &number;
            match total.small_parts().map_or_else(|| total.bits(), |_| 0) {
                bits @ ..=MAX_NUMBER_BITS => machine.spend(long_steps(bits), node),
                _ => Err(Problem::too_long().at(&node.span)),
            }
        })?;
        let total = total + Rational::from(integers);
        let result = match fold {
            Fold::Sum => Ok(total),
            _ if count == 0 => Err(nothing_to_fold()),
            _ => on_numbers(Operator::Divide, &total, &count.into()),
        };
        result.and_then(|result| self.pool.number(result)).map_err(|problem| problem.at(&node.span))
    }

    /// Multiplies factors of like size, so that a long product is not quadratic.
    #[inline(never)]
    pub(super) fn product(&mut self, items: &Items, node: &Node) -> Result<Word, Fault> {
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
}

pub fn nothing_to_fold() -> Problem {
    Problem(
        "there is nothing here to choose from or to average".into(),
        "add an earlier clause for the case with no options",
    )
}
