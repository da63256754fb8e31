//! Notes how one state's evaluation used its values, to tell how far along the last index the same
//! evaluation would repeat.
//!
//! Take two states on one line: they differ only in their last index, t. While values are only
//! added, or multiplied by what is the same in both, each is linear in t. So a value that is the
//! same in both is the same all along the line, and a comparison keeps its outcome up to a point
//! that the two runs predict.
//!
//! This holds only if every use of a value is noted, except adding it, negating it, passing it on,
//! or taking it as an index of a state. `Machine::value` notes the worst; `operand` leaves it to its caller.

use std::ops::RangeInclusive;

use super::pool::Word;
use super::syntax::Operator;

/// A longer trace is given up.
const MAX_USES: usize = 1 << 14;
/// Nothing is predicted farther away than this.
pub(super) const MAX_REACH: i64 = 1 << 20;

/// What was done with two values, other than adding them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Compared,
    Multiplied,
    /// Only the distance between them matters, as for the ends of a loop.
    Spanned,
    Other,
}

#[derive(Default)]
pub(super) struct Trace {
    pub is_on: bool,
    uses: Vec<(Use, Word, Word)>,
}

impl Trace {
    pub fn restart(&mut self) {
        self.uses.clear();
        self.is_on = true;
    }

    #[inline(always)]
    pub fn note(&mut self, kind: Use, a: Word, b: Word) {
        if self.is_on {
            self.push(kind, a, b);
        }
    }

    #[inline(always)]
    pub fn note_operation(&mut self, operator: Operator, a: Word, b: Word) {
        use Operator::*;
        if self.is_on {
            match operator {
                Add | Subtract => {}
                Multiply => self.push(Use::Multiplied, a, b),
                Less | AtMost | Greater | AtLeast | Equal | Unequal => {
                    self.push(Use::Compared, a, b)
                }
                _ => self.push(Use::Other, a, b),
            }
        }
    }

    #[inline(never)]
    fn push(&mut self, kind: Use, a: Word, b: Word) {
        self.uses.push((kind, a, b));
        self.is_on = self.uses.len() < MAX_USES;
    }

    /// The changes of t from this run that surely keep it on its path, given the run `gap` before.
    pub fn reach(&self, earlier: &Self, gap: i64) -> Option<RangeInclusive<i64>> {
        let (mut least, mut most) = (-MAX_REACH, MAX_REACH);
        if !(self.is_on && earlier.is_on && self.uses.len() == earlier.uses.len()) {
            return None;
        }
        for (now, then) in self.uses.iter().zip(&earlier.uses).filter(|(now, then)| now != then) {
            let lead = |(_, a, b): &(Use, Word, Word)| Some(a.integer()? - b.integer()?);
            let (lead, old_lead) = (lead(now)?, lead(then)?);
            match Some(now.0).filter(|&kind| kind == then.0)? {
                Use::Compared | Use::Spanned if lead == old_lead => {}
                Use::Multiplied if now.1 == then.1 || now.2 == then.2 => {}
                Use::Compared if lead.signum() == old_lead.signum() => {
                    let growth = (lead.abs() - old_lead.abs()) / gap;
                    let room = (lead.abs() - 1).checked_div(growth)?;
                    if growth > 0 { least = least.max(-room) } else { most = most.min(-room) }
                }
                _ => return None,
            }
        }
        Some(least..=most)
    }
}
