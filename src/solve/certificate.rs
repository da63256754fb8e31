//! Bounds the error of a block's values in floats.
//!
//! Let a row's *slack* be the most that it can beat its state's computed value by; for the chosen
//! row, the most that it can differ. Then any `e` with `e[i] >= slack + sum |a[j]| e[j]` for every
//! row bounds the errors, whether they come from rounding, from the inputs or from a wrong choice.

use super::arithmetic::{Arithmetic, Strategy};
use super::block::{Block, Kind};
use super::error::Stop;
use super::evaluation::Evaluation;
use super::improvement::{Best, max_sweeps};
use crate::system::Goal;

/// Subtraction-free elimination errs by at most this many roundings for each entry it stores.
pub(super) const ROUNDINGS_PER_ENTRY: usize = 4;
/// With so few entries, that count is as good a bound as the residual gives.
const FEW_ENTRIES: usize = 100;
/// A relative error that keeps the promise with room to spare.
const AMPLE: f64 = 1e-10;
/// Sweeps that try to repair a bound, before the rows that broke it are factored.
const REPAIR_SWEEPS: usize = 6;
const MAX_REFACTORINGS: usize = 50;

/// A bound on the error of each value; empty in an exact field.
pub(super) fn error_bounds<F: Arithmetic>(
    field: F,
    block: &Block<F::Number>,
    best: &Best<F::Number>,
    strategy: &mut Strategy,
) -> Result<Vec<F::Number>, Stop> {
    if F::EXACT {
        return Ok(Vec::new());
    }
    let largest = best.values.iter().fold(field.one(), |most, x| field.add(&most, &field.abs(x)));
    field.value(&largest, &largest).ok_or(Stop::Undecided)?;
    let underflow = field.mul(&largest, &field.float(F::UNDERFLOW));
    let bounds = Bounds { field, block, best, underflow };
    let Some(evaluation) = &best.evaluation else {
        let (mut errors, slacks) = (vec![field.zero(); block.size()], bounds.slacks());
        let holds =
            bounds.repair(&slacks, &mut errors, &mut best.policy.clone(), max_sweeps(block));
        return if holds { Ok(errors) } else { Err(Stop::MethodFails) };
    };
    match evaluation.entries() {
        Some(entries) if block.kind == Kind::Chain && block.rows.len() == block.size() => {
            bounds.for_chain(evaluation, entries + block.factors.len())
        }
        _ => bounds.verified(evaluation, strategy),
    }
}

struct Bounds<'a, F: Arithmetic> {
    field: F,
    block: &'a Block<F::Number>,
    best: &'a Best<F::Number>,
    underflow: F::Number,
}

impl<F: Arithmetic> Bounds<'_, F> {
    /// The row's value minus its state's, as `b - exit x[i] + sum a[j] (x[j] - x[i])`. Neighbours'
    /// values are close, so this form rounds far less than the plain one. Also gives its error.
    #[inline(always)]
    fn residual(&self, state: usize, row: usize) -> (F::Number, F::Number) {
        let (field, x, equation) = (self.field, &self.best.values, &self.block.rows[row]);
        let lost = field.mul(&equation.exit, &x[state]);
        let mut gain = field.sub(&equation.constant.value, &lost);
        let mut magnitude = field.add(&field.abs(&equation.constant.value), &field.abs(&lost));
        for (target, factor) in self.block.terms(row) {
            let is_negative = field.exceeds(&field.zero(), factor);
            let step = if is_negative {
                field.add(&x[target], &x[state])
            } else {
                field.sub(&x[target], &x[state])
            };
            let term = field.mul(factor, &step);
            gain = field.add(&gain, &term);
            magnitude = field.add(&magnitude, &field.abs(&term));
        }
        let roundings = self.block.terms(row).len() + equation.outside_terms as usize + 4;
        let inputs = field.add(&equation.constant.error, &self.underflow);
        (gain, field.add(&field.noise(&magnitude, roundings), &inputs))
    }

    #[inline]
    fn slack(&self, state: usize, row: usize) -> F::Number {
        let (field, (gain, error)) = (self.field, self.residual(state, row));
        match self.block.goals[state] {
            _ if row == self.best.policy[state] as usize => field.add(&error, &field.abs(&gain)),
            Goal::Max => field.add(&error, &gain),
            Goal::Min => field.sub(&error, &gain),
        }
    }

    /// A bound is set this far above what it needs, so that its own rounding cannot break it.
    #[inline]
    fn margin(&self, state: usize, bound: &F::Number) -> F::Number {
        let (field, terms) = (self.field, self.block.graph.successors(state).len());
        let own = field.noise(&field.abs(&self.best.values[state]), 2);
        field.add(&field.add(&own, &field.noise(bound, 4 * terms + 32)), &self.underflow)
    }

    fn slacks(&self) -> Vec<F::Number> {
        let mut slacks = Vec::with_capacity(self.block.rows.len());
        for state in 0..self.block.size() {
            slacks.extend(self.block.graph.rows(state).map(|row| self.slack(state, row)));
        }
        slacks
    }

    /// For a chain with no choices, the tightest of up to three bounds.
    fn for_chain(
        &self,
        evaluation: &Evaluation<F::Number>,
        entries: usize,
    ) -> Result<Vec<F::Number>, Stop> {
        let (field, block, roundings) = (self.field, self.block, ROUNDINGS_PER_ENTRY * entries);
        let solve = |b: &dyn Fn(usize) -> F::Number| {
            evaluation.solve(field, block, (0..block.size()).map(b).collect(), 0.0)
        };
        // The count of roundings grows with the block's size.
        let by_count = || {
            solve(&|state| {
                let constant = &block.rows[state].constant;
                let rounding = field.noise(&field.abs(&constant.value), roundings);
                field.add(&field.add(&rounding, &constant.error), &self.underflow)
            })
        };
        if entries <= FEW_ENTRIES {
            return by_count();
        }
        // The residuals' sizes pile up with the time spent in it.
        let mut errors = solve(&|state| self.slack(state, state))?;
        let exceed = |errors: &[F::Number], share: f64| {
            let mut pairs = errors.iter().zip(&self.best.values);
            pairs.any(|(error, x)| {
                field.exceeds(error, &field.mul(&field.abs(x), &field.float(share)))
            })
        };
        let counted = roundings as f64 * F::ROUNDING;
        if counted > AMPLE && exceed(&errors, AMPLE) {
            // With their signs they mostly cancel, and the count then applies only to that solve.
            let steps = solve(&|state| self.residual(state, state).0)?;
            errors = solve(&|state| {
                let (gain, error) = self.residual(state, state);
                field.add(&field.noise(&field.abs(&gain), roundings), &error)
            })?;
            errors.iter_mut().zip(steps).for_each(|(e, step)| *e = field.add(e, &field.abs(&step)));
        }
        if !exceed(&errors, counted) {
            return Ok(errors);
        }
        Ok(errors.into_iter().zip(by_count()?).map(|(a, b)| field.smaller(a, b)).collect())
    }

    /// Policy iteration on the errors themselves, until a sweep confirms every inequality.
    fn verified(
        &self,
        evaluation: &Evaluation<F::Number>,
        strategy: &mut Strategy,
    ) -> Result<Vec<F::Number>, Stop> {
        let (field, block, slacks) = (self.field, self.block, self.slacks());
        let (mut worst, mut errors) = (self.best.policy.clone(), Vec::new());
        for round in 0..MAX_REFACTORINGS {
            let margin = |state| self.margin(state, errors.get(state).unwrap_or(&field.zero()));
            let pad = |(state, &row): (_, &u32)| field.add(&slacks[row as usize], &margin(state));
            let (padded, tried) = (worst.iter().enumerate().map(pad), worst.clone());
            errors = match (round, block.kind) {
                (0, Kind::Chain) => evaluation.solve(field, block, padded.collect(), 1e-3)?,
                // With one side negated the factors are their own sizes, so the policy's serve.
                (0, _) if let Some(sides) = block.sides(field) => {
                    let flip =
                        |(x, &side): (F::Number, &bool)| if side { field.neg(&x) } else { x };
                    let flipped = padded.zip(&sides).map(flip).collect();
                    let flipped = evaluation.solve(field, block, flipped, 1e-3)?;
                    flipped.into_iter().zip(&sides).map(flip).collect()
                }
                _ => {
                    let sizes = Evaluation::new(field, block, &worst, true, strategy)?;
                    sizes.solve(field, block, padded.collect(), 1e-3)?
                }
            };
            errors.iter_mut().for_each(|error| *error = field.abs(error));
            if self.repair(&slacks, &mut errors, &mut worst, REPAIR_SWEEPS) {
                return Ok(errors);
            } else if round > 0 && worst == tried {
                break;
            }
        }
        Err(Stop::Undecided)
    }

    /// Raises each bound that a row breaks, and notes the row. `true` once a sweep finds none.
    fn repair(
        &self,
        slacks: &[F::Number],
        errors: &mut [F::Number],
        worst: &mut [u32],
        sweeps: usize,
    ) -> bool {
        let (field, block) = (self.field, self.block);
        (0..sweeps).any(|_| {
            let mut holds = true;
            for state in 0..block.size() {
                for row in block.graph.rows(state) {
                    // Rounded up: a slack too small to change the sum still piles up round a cycle.
                    let spread = block.apply_sizes(field, row, &field.zero(), errors);
                    let size = field.add(&spread, &field.abs(&slacks[row]));
                    let rounding = field.noise(&size, block.terms(row).len() + 4);
                    let needed = field.add(&field.add(&spread, &slacks[row]), &rounding);
                    if field.compare(&needed, &errors[state]).is_none_or(|order| order.is_gt()) {
                        errors[state] = field.add(&needed, &self.margin(state, &size));
                        (worst[state], holds) = (row as u32, false);
                    }
                }
            }
            holds
        })
    }
}
