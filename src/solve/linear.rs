//! Blocks with no choices.

use std::cmp::Ordering;

use super::analysis::Solved;
use super::arithmetic::{Arithmetic, Estimates};
use super::block::{Block, Kind};
use super::error::Stop;
use super::evaluation::policy_matrix;
use super::solver::{Solver, Status};
use super::{Error, Method};
use crate::field::Rational;
use crate::graph::NONE;
use crate::linalg::{Lu, Pivoting};

impl<F: Arithmetic> Solver<'_, F> {
    /// Solves a block that is not [plain](Self::is_plain).
    pub fn solve_linear(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        if block.kind != Kind::General && block.rows.iter().any(|row| row.leaks) {
            self.record_zero(block);
            Ok(())
        } else if self.system.unique || block.kind == Kind::General {
            self.solve_general(block)
        } else {
            self.solve_divergent(block)
        }
    }

    /// 1 minus a state's factor for itself, exactly.
    pub fn moving(&self, block: &Block<F::Number>, state: usize) -> Rational {
        let shape = self.system.shape_of[block.rows.origin(state) as usize] as usize;
        &Rational::ONE - &self.system.shapes.list[shape].own
    }

    pub fn record_zero(&mut self, block: &Block<F::Number>) {
        for (&state, row) in block.states.iter().zip(block.first_rows()) {
            self.settle(state as usize, Status::Zero, block.rows.origin(row as usize));
        }
    }

    /// Factors of any size. As a limit, `A^k` must die out, which it does just when `t = 1 + A t`
    /// has a positive solution.
    fn solve_general(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let field = self.field;
        if matches!(self.strategy.method, Method::ValueIteration | Method::Iteration) {
            return Err(Stop::MethodFails);
        }
        let is_zero = block.is_zero();
        if !F::EXACT && !is_zero && self.solve_flows(block)? {
            return Ok(());
        }
        let values = block.rows.iter().map(|row| row.constant.value.clone()).collect();
        let errors = block.rows.iter().filter(|_| !F::EXACT).map(|row| row.constant.error.clone());
        let mut sides = vec![Estimates { values, errors: errors.collect() }];
        let needs_limit = !self.guided && !self.signs(block).subtracts;
        if needs_limit {
            let all = |value| vec![value; block.size()];
            sides.push(Estimates { values: all(field.one()), errors: all(field.zero()) });
        }
        let mut matrix = policy_matrix(field, block, block.first_rows());
        for state in (0..block.size()).filter(|_| !F::EXACT && block.has_self_loops) {
            // A factor just above 1 would cancel once rounded.
            let moving = self.moving(block, state);
            if moving.sign().is_lt() {
                matrix.set_diagonal(state, field.convert(&moving).ok_or(Stop::Undecided)?);
            }
        }
        let mut solutions = match field.solve_general(matrix, sides, &mut self.strategy) {
            Err(Stop::Singular) if needs_limit && !self.system.unique && self.is_last_resort() => {
                return self.solve_divergent(block);
            }
            other => other?,
        };
        if let Some(times) = solutions.get(1) {
            let sign = |(time, error)| field.value(time, error)?.sign();
            let signs: Option<Vec<_>> = times.values.iter().zip(&times.errors).map(sign).collect();
            if !signs.ok_or(Stop::Undecided)?.into_iter().all(Ordering::is_gt) {
                if !self.system.unique {
                    return self.solve_divergent(block);
                } else if !is_zero {
                    // Asked for alone it has no finite limit, so its one solution would mislead.
                    return Err(Error::Unbounded(block.all_names()).into());
                }
            }
        }
        if is_zero {
            self.record_zero(block);
        } else {
            self.record(
                block,
                Solved { estimates: solutions.swap_remove(0), policy: block.first_rows() },
            );
        }
        Ok(())
    }

    /// A block that is never left, or whose factors grow: its constants pile up for ever.
    fn solve_divergent(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let signs: Vec<Ordering> =
            block.rows.iter().map(|row| row.sign()).collect::<Result<_, _>>()?;
        if block.kind == Kind::General && self.signs(block).are_mixed() && block.has_outside_terms()
        {
            // An input's early values, which may have the other sign, grow as fast as the rest.
            return Err(Stop::Undecided);
        }
        let may_stay = self.system.endless.may_stay();
        let drift = match (signs.contains(&Ordering::Greater), signs.contains(&Ordering::Less)) {
            (true, true) => return self.solve_balance(block),
            (false, true) => Ordering::Less,
            (false, false) if block.states.iter().any(|state| self.not_zero.contains(state)) => {
                self.signs(block).paid().better()
            }
            (false, false) if may_stay || block.kind == Kind::General => Ordering::Equal,
            _ => Ordering::Greater,
        };
        self.record_drift(block, drift);
        Ok(())
    }

    /// Settles the whole block as infinite, or as 0.
    pub fn record_drift(&mut self, block: &Block<F::Number>, drift: Ordering) {
        match drift {
            Ordering::Equal => self.record_zero(block),
            sign => self.record_endless(block, sign, block.first_rows().into_iter().enumerate()),
        }
    }

    /// A closed chain with gains and losses, weighed by its stationary distribution `pi`. If they
    /// balance in every phase of its period, the limit is the solution with `pi . x = 0`.
    fn solve_balance(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let (field, size) = (self.field, block.size());
        if !self.is_last_resort() || block.kind == Kind::General {
            return Err(Stop::Undecided);
        }
        // Solving away a self-loop divided its row by this; undo that, as it changes the limit.
        let moving = |state| field.convert(&self.moving(block, state)).expect("exact");
        // An extra 1 on the diagonal pins down the one free constant, here and in the transpose.
        let mut matrix = policy_matrix(field, block, block.first_rows());
        matrix.set_diagonal(0, field.add(matrix.diagonal(0), &field.one()));
        let factors = Lu::sparse(field, &matrix, Pivoting::Partial)?;
        let unit = (0..size).map(|state| if state == 0 { field.one() } else { field.zero() });
        let visits = factors.solve_transposed(unit.collect());
        let constants: Vec<_> = block.rows.iter().map(|row| row.constant.value.clone()).collect();

        let aperiodic = (0..size).any(|state| moving(state) != field.one());
        let phases = if aperiodic { vec![0; size] } else { phases(block) };
        let mut gains = vec![field.zero(); size];
        (0..size).for_each(|s| field.add_product(&mut gains[phases[s]], &visits[s], &constants[s]));
        let total = gains.iter().fold(field.zero(), |sum, gain| field.add(&sum, gain));
        if let Some(drift) = field.compare(&total, &field.zero()).filter(|drift| drift.is_ne()) {
            self.record_drift(block, drift);
            return Ok(());
        } else if !gains.iter().all(|gain| field.is_zero(gain)) || block.has_outside_terms() {
            return Err(Error::NoLimit(block.all_names()).into());
        }
        let x = factors.solve(constants);
        let (mut weighted, mut weight) = (field.zero(), field.zero());
        for (state, x) in x.iter().enumerate() {
            let share = field.div(&visits[state], &moving(state));
            field.add_product(&mut weighted, &share, x);
            weight = field.add(&weight, &share);
        }
        let values = x.iter().map(|x| field.sub(x, &field.div(&weighted, &weight))).collect();
        let estimates = Estimates { values, errors: Vec::new() };
        self.record(block, Solved { estimates, policy: block.first_rows() });
        Ok(())
    }
}

/// Each state's distance from state 0, modulo the gcd of the lengths of all cycles.
fn phases<N: Clone>(block: &Block<N>) -> Vec<usize> {
    let (mut depths, mut queue, mut period) = (vec![NONE; block.size()], vec![0], 0);
    depths[0] = 0;
    for next in 0..block.size() {
        let state = queue[next];
        for (target, _) in block.terms(state) {
            if depths[target] == NONE {
                depths[target] = depths[state] + 1;
                queue.push(target);
            } else if depths[state] + 1 != depths[target] {
                period = dashu_base::Gcd::gcd(period, depths[state] + 1 - depths[target]);
            }
        }
    }
    depths.into_iter().map(|depth| (depth % period) as usize).collect()
}
