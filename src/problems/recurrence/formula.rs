//! A question as a formula in the values of states, worked out with error bounds.

use std::cmp::Ordering;
use std::ops::Range;

use super::Fault;
use super::operators::{of_number, on_numbers};
use super::pool::{MAX_NUMBER_BITS, Problem};
use super::syntax::{Fold, Function, Operator};
use crate::field::{Rational, Wide};
use crate::solve::Value;

/// An expression with everything evaluated but its states.
#[derive(Debug)]
pub(super) enum Formula {
    Number(Rational),
    /// By its place among the roots.
    State(usize),
    Operation(Operator, Range<usize>, Box<[Formula; 2]>),
    Function(Function, Range<usize>, Box<Formula>),
    Fold(Fold, Range<usize>, Box<[Formula]>),
    /// `a < b <= c`.
    Chain(Box<Formula>, Box<[(Operator, Formula)]>),
    /// The first part if its truth is the given one, else the second: `or` for true, `and` for false.
    Junction(bool, Box<[Formula; 2]>),
    /// The condition, then the two branches.
    If(Box<[Formula; 3]>),
}

impl Formula {
    /// The value, given those of the states. `None` if it is undefined, or unknown at their accuracy.
    pub fn value(&self, states: &[Value]) -> Result<Option<Value>, Fault> {
        let all = |parts: &[Formula]| {
            parts.iter().map(|part| part.value(states)).collect::<Result<Option<Vec<_>>, _>>()
        };
        let exact = |outcome: Result<Rational, Problem>, span| {
            outcome.map(|value| Some(Value::Exact(value))).map_err(|problem| problem.at(span))
        };
        Ok(match self {
            Self::Number(number) => Some(Value::Exact(number.clone())),
            Self::State(state) => Some(states[*state].clone()),
            Self::Operation(operator, span, pair) => match all(&pair[..])?.as_deref() {
                Some([Value::Exact(a), Value::Exact(b)]) => {
                    return exact(on_numbers(*operator, a, b), span);
                }
                Some([a, b]) => operate(*operator, a, b),
                _ => None,
            },
            Self::Function(function, span, argument) => match argument.value(states)? {
                Some(Value::Exact(value)) => return exact(of_number(*function, &value), span),
                value => value.and_then(|value| call(*function, value)),
            },
            Self::Fold(fold, span, terms) => {
                let mut total = None;
                for term in terms {
                    let next = term.value(states)?.and_then(|term| match total.take() {
                        Some(total) => combine(*fold, total, &term),
                        None => Some(term),
                    });
                    let Some(next) = next else { return Ok(None) };
                    if next.as_exact().is_some_and(|exact| exact.bits() > MAX_NUMBER_BITS) {
                        return Err(Problem::too_long().at(span));
                    }
                    total = Some(next);
                }
                let total = total.unwrap_or_else(|| integer((*fold == Fold::Product).into()));
                if *fold == Fold::Average {
                    total.div(&integer(terms.len() as i64))
                } else {
                    Some(total)
                }
            }
            Self::Chain(first, links) => {
                let mut left = first.value(states)?;
                for (operator, right) in links {
                    let right = right.value(states)?;
                    let holds =
                        left.zip(right.as_ref()).and_then(|(a, b)| operate(*operator, &a, b));
                    if holds != Some(integer(1)) {
                        return Ok(holds);
                    }
                    left = right;
                }
                Some(integer(1))
            }
            Self::Junction(stops_on, pair) => match pair[0].value(states)? {
                Some(first) => match first.sign().map(|sign| sign.is_ne() == *stops_on) {
                    Some(true) => Some(first),
                    Some(false) => pair[1].value(states)?,
                    None => None,
                },
                None => None,
            },
            Self::If(three) => match three[0].value(states)?.and_then(|condition| condition.sign())
            {
                Some(sign) => three[if sign.is_eq() { 2 } else { 1 }].value(states)?,
                None => None,
            },
        })
    }
}

fn integer(value: i64) -> Value {
    Value::Exact(value.into())
}

/// Whether a decimal is no further from 1 than an exact number may be. Powers of powers would
/// otherwise overflow even a wide exponent.
fn is_within_reach(value: &Value) -> bool {
    let Value::Decimal { value, error } = value else { return true };
    let most = (0..=MAX_NUMBER_BITS.ilog2()).fold(Wide::from(2.0), |power, _| power * power);
    let size = value.abs() + *error;
    size == Wide::ZERO || (size < most && size * most > Wide::ONE)
}

fn operate(operator: Operator, a: &Value, b: &Value) -> Option<Value> {
    let test = |holds: fn(Ordering) -> bool| Some(integer(holds(a.compare(b)?).into()));
    match operator {
        Operator::Add => a.add(b),
        Operator::Subtract => a.sub(b),
        Operator::Multiply => a.mul(b),
        Operator::Divide => a.div(b),
        Operator::Power => {
            let (exponent, 1) = b.as_exact()?.small_parts()? else { return None };
            let size = u32::try_from(exponent.unsigned_abs()).ok()?;
            let power = (0..u32::BITS - size.leading_zeros()).rev().try_fold(
                integer(1),
                |power, bit| {
                    let square = power.mul(&power).filter(is_within_reach)?;
                    if size >> bit & 1 == 1 { square.mul(a) } else { Some(square) }
                },
            )?;
            if exponent < 0 { integer(1).div(&power) } else { Some(power) }
        }
        Operator::Less => test(Ordering::is_lt),
        Operator::AtMost => test(Ordering::is_le),
        Operator::Greater => test(Ordering::is_gt),
        Operator::AtLeast => test(Ordering::is_ge),
        Operator::Equal => test(Ordering::is_eq),
        Operator::Unequal => test(Ordering::is_ne),
        _ => None,
    }
}

fn call(function: Function, value: Value) -> Option<Value> {
    match function {
        Function::Negate => value.mul(&integer(-1)),
        Function::Abs => value.mul(&integer(if value.sign()?.is_lt() { -1 } else { 1 })),
        Function::Not => Some(integer(value.sign()?.is_eq().into())),
        Function::Floor | Function::Ceiling => {
            let Value::Decimal { value, error } = value else {
                return value.is_infinite().then_some(value);
            };
            let [low, high] = [value - error, value + error]
                .map(|end| of_number(function, &end.to_rational()).ok());
            low.filter(|low| Some(low) == high.as_ref()).map(Value::Exact)
        }
        Function::Length | Function::Popcount => None,
    }
}

fn combine(fold: Fold, total: Value, term: &Value) -> Option<Value> {
    match fold {
        Fold::Sum | Fold::Average => total.add(term),
        Fold::Product => total.mul(term),
        Fold::Min => total.best(term, Ordering::Less),
        Fold::Max => total.best(term, Ordering::Greater),
    }
}
