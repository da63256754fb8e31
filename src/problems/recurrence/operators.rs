//! What each operator does to values. Nothing wraps or rounds.

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::IBig;

use super::pool::{MAX_NUMBER_BITS, Pool, Problem, Word};
use super::syntax::{Function, Operator};
use crate::field::Rational;

/// The longest list.
pub const MAX_LIST: usize = 10_000_000;
/// The largest `min(k, n - k)` in `binom(n, k)`.
const MAX_BINOMIAL_STEPS: u64 = 100_000;

/// The usual case; `None` sends the operation to [`Pool::apply`].
#[inline(always)]
pub(super) fn on_small_integers(operator: Operator, a: Word, b: Word) -> Option<Word> {
    let (a, b) = (a.integer()?, b.integer()?);
    match operator {
        Operator::Add => Word::fitting(a + b),
        Operator::Subtract => Word::fitting(a - b),
        Operator::Multiply => Word::fitting(a.checked_mul(b)?),
        Operator::FloorDivide if b > 0 => Word::fitting(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Word::fitting(a.rem_euclid(b)),
        Operator::Power => Word::fitting(a.checked_pow(b.try_into().ok()?)?),
        Operator::BitAnd => Word::fitting(a & b),
        Operator::BitOr => Word::fitting(a | b),
        Operator::BitXor => Word::fitting(a ^ b),
        Operator::ShiftLeft if (0..62).contains(&b) => Word::fitting(a.checked_mul(1 << b)?),
        Operator::ShiftRight if b >= 0 => Word::fitting(a >> b.min(63)),
        Operator::Less => Some((a < b).into()),
        Operator::AtMost => Some((a <= b).into()),
        Operator::Greater => Some((a > b).into()),
        Operator::AtLeast => Some((a >= b).into()),
        Operator::Equal => Some((a == b).into()),
        Operator::Unequal => Some((a != b).into()),
        _ => None,
    }
}

pub(super) fn division_by_zero() -> Problem {
    Problem(
        "division by zero".into(),
        "guard the clause with `if`, or add an earlier clause for this case",
    )
}

fn whole(value: &Rational) -> Result<IBig, Problem> {
    match value.reduced().parts() {
        (integer, denominator) if denominator.is_one() => Ok(integer),
        _ => Err(Problem(
            format!("a whole number is needed here, but this is {:.60}", value.to_string()),
            "round it with `floor`, `ceil` or `//`",
        )),
    }
}

/// `base^exponent`, for a whole exponent.
fn power(base: &Rational, exponent: &Rational) -> Result<Rational, Problem> {
    let exponent = whole(exponent)
        .map_err(|problem| Problem(problem.0, "every number is exact, so there are no roots"))?;
    let size = (&exponent).unsigned_abs();
    let base = match exponent < IBig::ZERO {
        true if base.is_zero() => return Err(division_by_zero()),
        true => base.recip(),
        false => base.clone(),
    };
    if base.is_zero() || base.abs() == Rational::ONE {
        return Ok(base.pow(if size.is_zero() { 0 } else { 2 - usize::from(size.bit(0)) }));
    }
    let times = usize::try_from(size)
        .ok()
        .filter(|times| times.saturating_mul(base.bits().max(2) - 1) <= MAX_NUMBER_BITS);
    Ok(base.pow(times.ok_or_else(Problem::too_long)?))
}

/// 0 unless `0 <= k <= n`.
fn binomial(n: &IBig, k: &IBig) -> Result<IBig, Problem> {
    if *k < IBig::ZERO || k > n {
        return Ok(IBig::ZERO);
    }
    let steps = u64::try_from((n - k).min(k.clone())).unwrap_or(u64::MAX);
    if steps > MAX_BINOMIAL_STEPS {
        let cause = format!("both k and n - k are past the limit of {MAX_BINOMIAL_STEPS}");
        return Err(Problem(cause, "try a smaller instance"));
    } else if steps as usize * n.bit_len() > MAX_NUMBER_BITS {
        return Err(Problem::too_long());
    }
    Ok((0..steps).fold(IBig::ONE, |product, i| product * (n - i) / (i + 1)))
}

/// An operator on two numbers.
pub(super) fn on_numbers(
    operator: Operator,
    a: &Rational,
    b: &Rational,
) -> Result<Rational, Problem> {
    let truth = |holds: bool| Rational::from(i32::from(holds));
    let shift = || match b.sign().is_lt() {
        true => Err(Problem(format!("cannot shift by {b}"), "shift the other way")),
        false => power(&2.into(), b),
    };
    Ok(match operator {
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if b.is_zero() => {
            return Err(division_by_zero());
        }
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::FloorDivide => (a / b).floor(),
        Operator::Remainder => a - &(&(a / b).floor() * b),
        Operator::Power => power(a, b)?,
        Operator::BitAnd => (whole(a)? & whole(b)?).into(),
        Operator::BitOr => (whole(a)? | whole(b)?).into(),
        Operator::BitXor => (whole(a)? ^ whole(b)?).into(),
        Operator::ShiftLeft => Rational::from(whole(a)?) * shift()?,
        Operator::ShiftRight => (Rational::from(whole(a)?) / shift()?).floor(),
        Operator::Less => truth(a < b),
        Operator::AtMost => truth(a <= b),
        Operator::Greater => truth(a > b),
        Operator::AtLeast => truth(a >= b),
        Operator::Equal => truth(a == b),
        Operator::Unequal => truth(a != b),
        Operator::Gcd if a.is_zero() && b.is_zero() => Rational::ZERO,
        Operator::Gcd => whole(a)?.gcd(whole(b)?).into(),
        Operator::Binomial => binomial(&whole(a)?, &whole(b)?)?.into(),
        Operator::In | Operator::NotIn | Operator::Index => return Err(needs_list()),
    })
}

fn needs_list() -> Problem {
    Problem("a list is needed here, but this is a number".into(), "write a list as `[a, b]`")
}

/// A function of one number.
pub(super) fn of_number(function: Function, value: &Rational) -> Result<Rational, Problem> {
    Ok(match function {
        Function::Negate => -value,
        Function::Not => i32::from(value.is_zero()).into(),
        Function::Abs => value.abs(),
        Function::Floor => value.floor(),
        Function::Ceiling => -(-value).floor(),
        Function::Popcount => whole(value)?.unsigned_abs().count_ones().into(),
        Function::Length => return Err(needs_list()),
    })
}

pub(super) fn list_too_long() -> Problem {
    Problem(
        format!("this list is past the limit of {MAX_LIST} items"),
        "write a function with `let` instead",
    )
}

impl Pool {
    /// An operator on any two values.
    pub fn apply(&mut self, operator: Operator, a: Word, b: Word) -> Result<Word, Problem> {
        match (operator, self.try_list(a), self.try_list(b)) {
            (Operator::Equal, ..) => Ok((a == b).into()),
            (Operator::Unequal, ..) => Ok((a != b).into()),
            (Operator::In | Operator::NotIn, ..) => {
                Ok((self.contains(b, a)? == (operator == Operator::In)).into())
            }
            (Operator::Index, ..) => {
                let items = self.as_list(a)?;
                let item = b.integer().and_then(|index| items.get(usize::try_from(index).ok()?));
                let cause =
                    || format!("a list of length {} has no item {:.60}", items.len(), self.show(b));
                item.copied()
                    .ok_or_else(|| Problem(cause(), "items are numbered from 0 to `len(list) - 1`"))
            }
            (Operator::Add, Some(a), Some(b)) if a.len() + b.len() > MAX_LIST => {
                Err(list_too_long())
            }
            (Operator::Add, Some(a), Some(b)) => self.list(&[&a[..], b].concat()),
            (Operator::Multiply, Some(items), None) if b.integer().is_some() => {
                let times = usize::try_from(b.bits()).unwrap_or(0);
                if times.saturating_mul(items.len().max(1)) > MAX_LIST {
                    Err(list_too_long())
                } else {
                    self.list(&items.repeat(times))
                }
            }
            (Operator::Multiply, None, Some(_)) if a.integer().is_some() => {
                self.apply(operator, b, a)
            }
            _ => self.number(on_numbers(operator, &self.as_number(a)?, &self.as_number(b)?)?),
        }
    }

    /// A function of any value.
    #[inline]
    pub fn call(&mut self, function: Function, value: Word) -> Result<Word, Problem> {
        match (function, value.integer()) {
            (Function::Not, _) => Ok((!self.is_true(value)).into()),
            (Function::Length, _) => Ok(Word::small(self.as_list(value)?.len() as i64)),
            (Function::Popcount, Some(integer)) => {
                Ok(Word::small(integer.unsigned_abs().count_ones().into()))
            }
            _ => self.number(of_number(function, &self.as_number(value)?)?),
        }
    }
}
