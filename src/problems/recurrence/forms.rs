//! Runs a tape, to find the linear forms that it stands for.

use super::pool::Pool;
use super::tape::Step;
use crate::field::Rational;
use crate::system::Goal;

/// What a term of a form refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    /// The state mentioned so-manieth on the tape.
    Mention(u32),
    /// A `min` or `max` inside the equation, which becomes a state of its own.
    Nested(u32),
}

/// `constant + sum factor * target`, in order of target and with no factor 0.
pub(super) struct Form {
    pub constant: Rational,
    pub terms: Vec<(Target, Rational)>,
}

/// A stack of forms, whose terms lie end to end, so that adding forms moves nothing.
#[derive(Default)]
pub(super) struct Forms {
    /// Each form's constant, and where its terms start.
    heads: Vec<(Rational, usize)>,
    terms: Vec<(Target, Rational)>,
}

impl Forms {
    /// The form that a tape leaves, and the options of each choice on it.
    pub fn run(&mut self, tape: &[i64], pool: &Pool) -> (Form, Vec<(Goal, Vec<Form>)>) {
        let mut choices = Vec::new();
        for &bits in tape {
            match Step::decode(bits) {
                Step::Number(word) => self.push(pool.as_number(word).expect("checked")),
                Step::State(mention) => self.push_target(Target::Mention(mention)),
                Step::Negate => self.scale(&-Rational::ONE),
                Step::Multiply => {
                    let (factor, _) = self.heads.remove(self.heads.len() - 2);
                    self.scale(&factor);
                }
                Step::Divide => {
                    let divisor = self.pop().constant;
                    self.scale(&divisor.recip());
                }
                Step::Sum(count) => {
                    let added = self.heads.drain(self.heads.len() - count as usize..);
                    let sum = added.reduce(|(a, start), (b, _)| (a + b, start));
                    self.heads.push(sum.unwrap_or((Rational::ZERO, self.terms.len())));
                }
                Step::Choose(goal, count) => {
                    let mut options: Vec<Form> = (0..count).map(|_| self.pop()).collect();
                    options.reverse();
                    self.push_target(Target::Nested(choices.len() as u32));
                    choices.push((goal, options));
                }
            }
        }
        (self.pop(), choices)
    }

    fn push(&mut self, constant: Rational) {
        self.heads.push((constant, self.terms.len()));
    }

    fn push_target(&mut self, target: Target) {
        self.push(Rational::ZERO);
        self.terms.push((target, Rational::ONE));
    }

    fn scale(&mut self, scale: &Rational) {
        let (constant, start) = self.heads.last_mut().expect("the tape is a whole expression");
        let factors = self.terms[*start..].iter_mut().map(|(_, factor)| factor);
        factors.chain([constant]).for_each(|number| *number = &*number * scale);
    }

    fn pop(&mut self) -> Form {
        let (constant, start) = self.heads.pop().expect("the tape is a whole expression");
        let mut terms: Vec<_> = self.terms.drain(start..).collect();
        terms.sort_by_key(|(target, _)| *target);
        terms.dedup_by(|(target, factor), (kept, sum)| {
            if target == kept {
                *sum = &*sum + factor;
            }
            target == kept
        });
        terms.retain(|(_, factor)| !factor.is_zero());
        Form { constant, terms }
    }
}
