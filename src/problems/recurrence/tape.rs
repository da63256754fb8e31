//! Records one state's equation without doing its arithmetic.
//!
//! The tape is a postfix program in which states are numbered by first mention. Most states of a
//! problem leave the same tape, so they can share one [`Template`](super::template::Template).

use rustc_hash::FxHashMap;

use super::Fault;
use super::machine::{Machine, nothing_to_fold};
use super::operators::division_by_zero;
use super::pool::Word;
use super::states::{Slot, States};
use super::syntax::{Fold, Items, Kind, Node, Operator, Part};
use crate::graph::NONE;
use crate::system::Goal;

/// The most terms and operations in one equation.
pub const MAX_TAPE: usize = 20_000_000;
const HINTS: usize = 512;
/// Up to this many states are searched in a plain list.
const FEW_STATES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Number(Word),
    /// The state mentioned so-manieth; 0 is the equation's own.
    State(u32),
    Negate,
    Multiply,
    Divide,
    Sum(u32),
    Choose(Goal, u32),
}

impl Step {
    /// Steps are words, so that tapes hash and compare as plain memory.
    #[inline(always)]
    fn encode(self) -> i64 {
        let (code, count) = match self {
            Self::Number(word) => return word.bits(),
            Self::State(mention) => (0, mention),
            Self::Negate => (1, 0),
            Self::Multiply => (2, 0),
            Self::Divide => (3, 0),
            Self::Sum(terms) => (4, terms),
            Self::Choose(Goal::Min, options) => (5, options),
            Self::Choose(Goal::Max, options) => (6, options),
        };
        Word::UNUSED.start + (code << 32) + i64::from(count)
    }

    pub fn decode(bits: i64) -> Self {
        if !Word::UNUSED.contains(&bits) {
            return Self::Number(Word::from_bits(bits));
        }
        match (bits - Word::UNUSED.start) >> 32 {
            0 => Self::State(bits as u32),
            1 => Self::Negate,
            2 => Self::Multiply,
            3 => Self::Divide,
            4 => Self::Sum(bits as u32),
            5 => Self::Choose(Goal::Min, bits as u32),
            _ => Self::Choose(Goal::Max, bits as u32),
        }
    }
}

/// How to speak of one `min` or `max` and its options.
pub(super) struct Labels {
    pub start: usize,
    /// The loop variables around it, as `d = 2`.
    pub context: Vec<String>,
    pub options: Vec<Label>,
}

pub(super) enum Label {
    Text(String),
    /// An option with no name is shown as it was typed.
    Source(std::ops::Range<usize>),
}

#[derive(Default)]
pub(super) struct Tape {
    pub steps: Vec<i64>,
    pub mentioned: Vec<Slot>,
    pub states: States,
    /// If wanted, the labels of each [`Step::Choose`], in order.
    pub labels: Option<Vec<Labels>>,
    context: Vec<String>,
    mention_of: FxHashMap<Slot, u32>,
    key: Vec<i64>,
    hints: Hints,
}

/// The page of states last found at each place in the text, modulo their number.
struct Hints([u32; HINTS]);

impl Default for Hints {
    fn default() -> Self {
        Self([NONE; HINTS])
    }
}

impl Tape {
    /// Records the equation `own = body`.
    #[inline]
    pub fn record(&mut self, machine: &mut Machine, own: Slot, body: &Node) -> Result<(), Fault> {
        self.mention_of.clear();
        self.steps.clear();
        self.mentioned.clear();
        self.mentioned.push(own);
        self.term(machine, body)
    }

    #[inline(always)]
    fn push(&mut self, step: Step) {
        self.steps.push(step.encode());
    }

    /// The slot of a mentioned unknown.
    #[inline(always)]
    pub fn slot(
        &mut self,
        machine: &mut Machine,
        unknown: usize,
        indices: &[Node],
    ) -> Result<Slot, Fault> {
        let hint =
            &mut self.hints.0[indices.first().map_or(unknown, |first| first.span.start) % HINTS];
        let mut index = |place: usize| machine.integer(&indices[place], "an index");
        let (states, unknown) = (&mut self.states, unknown as i64);
        // Short keys stay in registers.
        Ok(match indices.len() {
            1 => states.slot(&mut [unknown, index(0)?], hint),
            2 => states.slot(&mut [unknown, index(0)?, index(1)?], hint),
            3 => states.slot(&mut [unknown, index(0)?, index(1)?, index(2)?], hint),
            count => {
                self.key.clear();
                self.key.push(unknown);
                (0..count).try_for_each(|place| index(place).map(|index| self.key.push(index)))?;
                states.slot(&mut self.key, hint)
            }
        })
    }

    #[inline(always)]
    fn mention(&mut self, slot: Slot) -> u32 {
        let next = self.mentioned.len() as u32;
        let mention = match self.mentioned.iter().take(FEW_STATES).position(|&known| known == slot)
        {
            Some(early) => early as u32,
            None if self.mentioned.len() < FEW_STATES => next,
            None => *self.mention_of.entry(slot).or_insert(next),
        };
        if mention == next {
            self.mentioned.push(slot);
        }
        mention
    }

    #[inline(always)]
    fn number(&mut self, machine: &mut Machine, node: &Node) -> Result<Word, Fault> {
        let word = machine.value(node)?;
        if word.integer().is_none() {
            machine.pool.as_number(word).map_err(|problem| problem.at(&node.span))?;
        }
        self.push(Step::Number(word));
        Ok(word)
    }

    #[inline(always)]
    fn term(&mut self, machine: &mut Machine, node: &Node) -> Result<(), Fault> {
        if node.is_unknown {
            self.unknown_term(machine, node)
        } else {
            self.number(machine, node).map(drop)
        }
    }

    fn unknown_term(&mut self, machine: &mut Machine, node: &Node) -> Result<(), Fault> {
        match &node.kind {
            Kind::State(unknown, indices) => {
                let slot = self.slot(machine, *unknown, indices)?;
                let mention = self.mention(slot);
                self.push(Step::State(mention));
            }
            Kind::Operation(Operator::Multiply, pair) => {
                let [factor, term] =
                    if pair[0].is_unknown { [&pair[1], &pair[0]] } else { [&pair[0], &pair[1]] };
                // A term with factor 0 is dropped before its indices are looked at.
                if self.number(machine, factor)? != Word::ZERO {
                    self.unknown_term(machine, term)?;
                    self.push(Step::Multiply);
                }
            }
            Kind::Operation(Operator::Divide, pair) => {
                self.unknown_term(machine, &pair[0])?;
                if self.number(machine, &pair[1])? == Word::ZERO {
                    return Err(division_by_zero().at(&pair[1].span));
                }
                self.push(Step::Divide);
            }
            Kind::Operation(operator, pair) => {
                self.term(machine, &pair[0])?;
                self.term(machine, &pair[1])?;
                if *operator == Operator::Subtract {
                    self.push(Step::Negate);
                }
                self.push(Step::Sum(2));
            }
            Kind::Function(_, term) => {
                self.unknown_term(machine, term)?;
                self.push(Step::Negate);
            }
            Kind::If(three) => {
                let branch = if machine.holds(&three[0])? { &three[1] } else { &three[2] };
                self.term(machine, branch)?;
            }
            Kind::Fold(fold, items) => self.fold(machine, *fold, items, node)?,
            _ => unreachable!("the parser allows only linear terms"),
        }
        Ok(())
    }

    fn fold(
        &mut self,
        machine: &mut Machine,
        fold: Fold,
        items: &Items,
        node: &Node,
    ) -> Result<(), Fault> {
        let (mut count, mut options) = (0, Vec::new());
        machine.each(items, &mut |machine, item| {
            count += 1;
            if self.steps.len() > MAX_TAPE {
                let cause = format!("this takes one equation past the limit of {MAX_TAPE} terms");
                return Err(Fault::new(
                    node.span.clone(),
                    cause,
                    "split the sum with a second unknown for its partial sums",
                ));
            } else if self.labels.is_none() {
                return self.term(machine, item);
            }
            self.labelled_term(machine, items, item, &mut options)
        })?;
        match fold {
            Fold::Sum => self.push(Step::Sum(count)),
            _ if count == 0 => return Err(nothing_to_fold().at(&node.span)),
            Fold::Min | Fold::Max => {
                self.push(Step::Choose(
                    if fold == Fold::Min { Goal::Min } else { Goal::Max },
                    count,
                ));
                if let Some(labels) = &mut self.labels {
                    labels.push(Labels {
                        start: node.span.start,
                        context: self.context.clone(),
                        options,
                    });
                }
            }
            _ => self.steps.extend(
                [Step::Sum(count), Step::Number(Word::small(count.into())), Step::Divide]
                    .map(Step::encode),
            ),
        }
        Ok(())
    }

    #[cold]
    fn labelled_term(
        &mut self,
        machine: &mut Machine,
        items: &Items,
        item: &Node,
        options: &mut Vec<Label>,
    ) -> Result<(), Fault> {
        let outer = self.context.len();
        options.push(match items {
            Items::Listed(items) => {
                items[options.len()].0.clone().map_or(Label::Source(item.span.clone()), Label::Text)
            }
            Items::Generated(_, parts) => {
                for part in parts {
                    if let Part::For { first, names, .. } = part {
                        let value = |place| machine.pool.show(machine.variable(place));
                        self.context.extend(
                            (*first..)
                                .zip(names)
                                .map(|(place, name)| format!("{name} = {}", value(place))),
                        );
                    }
                }
                Label::Text(self.context[outer..].join(", "))
            }
        });
        self.term(machine, item)?;
        self.context.truncate(outer);
        Ok(())
    }
}
