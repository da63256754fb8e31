//! The `solve` lines, which may combine unknowns in any way.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::explore::Explorer;
use super::formula::Formula;
use super::machine::{Machine, nothing_to_fold};
use super::states::Slot;
use super::syntax::{Fold, Function, Items, Kind, Node, Operator, Part};
use super::tape::Tape;
use super::{Fault, one_line};

/// The most results that the `solve` lines may ask for.
const MAX_QUESTIONS: usize = 5_000_000;
/// The most numbers, states and operations in all the questions together.
const MAX_TERMS: usize = 20_000_000;

pub(super) struct Question {
    pub name: String,
    /// Where it was typed.
    pub span: Range<usize>,
    pub formula: Formula,
}

/// Every question of the program. Their states become the explorer's roots.
pub(super) fn collect(explorer: &mut Explorer, text: &str) -> Result<Vec<Question>, Fault> {
    let (Explorer { machine, tape, roots, .. }, mut questions) = (explorer, Vec::new());
    let mut builder = Builder { tape, roots, terms: 0 };
    for line in &machine.program.questions {
        machine.begin(std::iter::empty());
        let variables = match line {
            Items::Generated(_, parts) => parts
                .iter()
                .map(|part| if let Part::For { names, .. } = part { names.len() } else { 0 })
                .sum(),
            Items::Listed(_) => 0,
        };
        machine.each(line, &mut |machine, node| {
            if questions.len() >= MAX_QUESTIONS {
                return Err(Fault::new(
                    node.span.clone(),
                    format!("this is past the limit of {MAX_QUESTIONS} questions"),
                    "ask for fewer",
                ));
            }
            let (formula, mut name, mut copied) =
                (builder.formula(machine, node)?, String::new(), node.span.start);
            fill_in(machine, node, variables, &mut |span, value| {
                name.extend([&text[copied..span.start], &value]);
                copied = span.end;
            });
            questions.push(Question {
                name: one_line(&(name + &text[copied..node.span.end])),
                span: node.span.clone(),
                formula,
            });
            Ok(())
        })?;
    }
    match machine.program.questions.first() {
        Some(Items::Generated(element, _)) if questions.is_empty() => {
            let hint = "`a..b` is empty unless a <= b; check the ranges and conditions after `for`";
            Err(Fault::new(
                element.span.clone(),
                "nothing is asked, because the loop is empty",
                hint,
            ))
        }
        _ => Ok(questions),
    }
}

/// Hands out, in order, the values that make `P[n, i]` read `P[5, 1]`. Only the first `variables`
/// variables are set, so comprehensions inside the question stay as typed.
fn fill_in(
    machine: &mut Machine,
    node: &Node,
    variables: usize,
    replace: &mut impl FnMut(&Range<usize>, String),
) {
    fn is_set(node: &Node, variables: usize) -> bool {
        match node.kind {
            Kind::Variable(place) => place < variables,
            _ => node.kind.children().into_iter().all(|child| is_set(child, variables)),
        }
    }
    let mut children = node.kind.children();
    children.sort_by_key(|child| child.span.start);
    for child in children {
        let is_wanted =
            matches!(node.kind, Kind::State(..)) || matches!(child.kind, Kind::Variable(_));
        match (is_wanted && is_set(child, variables)).then(|| machine.value(child)) {
            Some(Ok(value)) => {
                // `x / p` with p = 1/2 must not read `x / 1/2`.
                let is_operand =
                    matches!(node.kind, Kind::Operation(..) | Kind::Function(Function::Negate, _));
                let text = machine.pool.show(value);
                let needs_brackets =
                    is_operand && !text.starts_with('[') && text.contains(['-', '/']);
                replace(&child.span, if needs_brackets { format!("({text})") } else { text })
            }
            _ => fill_in(machine, child, variables, replace),
        }
    }
}

/// Turns questions into formulas.
struct Builder<'a> {
    tape: &'a mut Tape,
    roots: &'a mut IndexSet<Slot, FxBuildHasher>,
    /// The parts of all the formulas so far.
    terms: usize,
}

impl Builder<'_> {
    fn formula(&mut self, machine: &mut Machine, node: &Node) -> Result<Formula, Fault> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let cause = format!("this takes the questions past the limit of {MAX_TERMS} terms");
            return Err(Fault::new(node.span.clone(), cause, "ask for fewer, or shorten the sum"));
        }
        let (mut part, span) = (|node: &Node| self.formula(machine, node), node.span.clone());
        Ok(match &node.kind {
            _ if !node.is_unknown => Formula::Number(machine.number(node)?),
            Kind::State(unknown, indices) => {
                let slot = self.tape.slot(machine, *unknown, indices)?;
                Formula::State(self.roots.insert_full(slot).0)
            }
            Kind::Operation(Operator::In | Operator::NotIn, _) | Kind::Within(_) => {
                let cause = "`in` cannot test an unknown";
                return Err(Fault::new(span, cause, "compare with `==` or `<=`"));
            }
            Kind::Operation(operator, pair) => {
                Formula::Operation(*operator, span, Box::new([part(&pair[0])?, part(&pair[1])?]))
            }
            Kind::Function(function, argument) => {
                Formula::Function(*function, span, Box::new(part(argument)?))
            }
            Kind::If(three) if three[0].is_unknown => {
                Formula::If(Box::new([part(&three[0])?, part(&three[1])?, part(&three[2])?]))
            }
            Kind::If(three) => {
                let branch = if machine.holds(&three[0])? { &three[1] } else { &three[2] };
                self.formula(machine, branch)?
            }
            Kind::And(pair) | Kind::Or(pair) => {
                let stops_on = matches!(node.kind, Kind::Or(_));
                if pair[0].is_unknown {
                    Formula::Junction(stops_on, Box::new([part(&pair[0])?, part(&pair[1])?]))
                } else {
                    let stops = machine.holds(&pair[0])? == stops_on;
                    self.formula(machine, &pair[usize::from(!stops)])?
                }
            }
            Kind::Chain(first, rest) => {
                let first = Box::new(part(first)?);
                let links = rest.iter().map(|(operator, right)| Ok((*operator, part(right)?)));
                Formula::Chain(first, links.collect::<Result<_, Fault>>()?)
            }
            Kind::Fold(fold, items) => {
                let mut terms = Vec::new();
                machine.each(items, &mut |machine, item| {
                    self.formula(machine, item).map(|term| terms.push(term))
                })?;
                if terms.is_empty() && !matches!(fold, Fold::Sum | Fold::Product) {
                    return Err(nothing_to_fold().at(&span));
                }
                Formula::Fold(*fold, span, terms.into())
            }
            _ => {
                let hint = "ask for several with `solve a, b` or `solve E[i] for i in ...`";
                return Err(Fault::new(span, "a question must be a number", hint));
            }
        })
    }
}
