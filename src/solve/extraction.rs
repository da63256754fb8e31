//! Cuts one block out of the system, substituting the states that are already solved.

use std::cmp::Ordering;

use super::arithmetic::Arithmetic;
use super::block::{Block, Kind, Row};
use super::coefficients::exit;
use super::error::Stop;
use super::solver::{Solver, Status};
use crate::graph::NONE;

/// Growing the arrays of a block this large would leave as much again in holes.
const LARGE_BLOCK: usize = 100_000;

impl<F: Arithmetic> Solver<'_, F> {
    /// Fills `block` with the equations of `states`. They may refer to another pending state only
    /// in a row with an infinite term.
    pub fn extract(&mut self, states: &[u32], block: &mut Block<F::Number>) -> Result<(), Stop> {
        self.number(states);
        self.cut_out(states, block)
    }

    /// Gives states their places in a block.
    pub fn number(&mut self, states: &[u32]) {
        (0..).zip(states).for_each(|(place, &state)| self.place[state as usize] = place);
    }

    /// [`Self::extract`], once the states are numbered.
    pub fn cut_out(&self, states: &[u32], block: &mut Block<F::Number>) -> Result<(), Stop> {
        block.clear();
        let shapes = self.coefficients.forms.len().min(states.len());
        block.rows.inner.resize(shapes.next_power_of_two(), (NONE, NONE));
        if states.len() > LARGE_BLOCK {
            let graph = &self.system.graph;
            let total = |count: &dyn Fn(usize) -> usize| {
                states.iter().map(|&state| count(state as usize)).sum()
            };
            block.reserve(
                states.len(),
                total(&|state| graph.rows(state).len()),
                total(&|state| graph.successors(state).len()),
            );
        }
        block.states.extend(states);
        block.goals.extend(states.iter().map(|&state| self.system.goals[state as usize]));
        for &state in states {
            let rows = match self.fixed.get(&state) {
                Some(&row) => row as usize..row as usize + 1,
                None => self.system.graph.rows(state as usize),
            };
            for row in rows {
                if !self.repeat_inner_row(row, block) {
                    self.extract_row(state as usize, row, block)?;
                }
            }
            block.graph.finish_state();
        }
        Ok(())
    }

    /// Adds a row that stays inside the block, if one of its shape has been added already.
    #[inline]
    fn repeat_inner_row(&self, row: usize, block: &mut Block<F::Number>) -> bool {
        let (shape, targets) =
            (self.system.shape_of[row] as usize, &self.system.graph.targets[row]);
        let (cached, known) = block.rows.inner[shape & (block.rows.inner.len() - 1)];
        // With every target pending, none is infinite, so all are in the block.
        let is_inside = |target: &u32| self.status(*target as usize) == Status::Pending;
        if cached as usize != shape || !targets.iter().all(is_inside) {
            return false;
        }
        for (&target, factor) in targets.iter().zip(&self.coefficients.factors[shape]) {
            block.graph.targets.push(self.place[target as usize]);
            block.factors.push(factor.clone());
        }
        block.graph.targets.finish();
        block.rows.repeat(row as u32, known);
        true
    }

    #[inline]
    fn extract_row(
        &self,
        state: usize,
        row: usize,
        block: &mut Block<F::Number>,
    ) -> Result<(), Stop> {
        let (field, shape) = (self.field, self.system.shape_of[row] as usize);
        let (form, targets) = (&self.coefficients.forms[shape], &self.system.graph.targets[row]);
        let first = block.factors.len();
        let constant = self.substitute(state, row, |target, factor| {
            let place = self.place[target as usize];
            if block.states.get(place as usize) == Some(&target) {
                block.graph.targets.push(place);
                block.factors.push(factor.clone());
            }
        })?;
        let outside_terms = (targets.len() - (block.factors.len() - first)) as u32;
        let leaves = outside_terms > 0;
        if let Some(own) = &form.stuck {
            block.graph.targets.push(self.place[state]);
            block.factors.push(own.clone());
            block.has_self_loops = true;
        }
        block.graph.targets.finish();

        let is_inside = |target: &u32| self.status(*target as usize) == Status::Pending;
        let inside = || {
            let terms = targets.iter().zip(&self.system.shapes.factors[shape]);
            terms.filter(|(target, _)| is_inside(target)).map(|(_, factor)| factor)
        };
        let (mut way_out, mut way_out_sign) = (form.leak.clone(), form.leak_sign);
        if leaves && form.leak_sign.is_lt() {
            // Adding what leaves to a negative leak would cancel, so work exactly.
            let exact = exit(&self.system.shapes.list[shape], inside());
            (way_out, way_out_sign) = (field.convert(&exact).ok_or(Stop::Undecided)?, exact.sign());
        } else if leaves {
            way_out_sign = Ordering::Greater;
            let terms = targets.iter().zip(&self.coefficients.factors[shape]);
            for (_, factor) in terms.filter(|(target, _)| !F::EXACT && !is_inside(target)) {
                way_out = field.add(&way_out, &field.abs(factor));
            }
        }
        block.grows |= way_out_sign.is_lt();
        if constant.infinite {
            // The row will be dropped, or settle its state.
        } else if way_out_sign.is_lt() {
            block.kind = Kind::General;
        } else if block.kind == Kind::Chain
            && form.has_negative_factor
            && inside().any(|factor| factor.sign().is_lt())
        {
            block.kind = Kind::Signed;
        }
        let place = block.rows.push(
            row as u32,
            Row { constant, exit: way_out, outside_terms, leaks: way_out_sign.is_gt() },
        );
        if !leaves && form.stuck.is_none() {
            let slot = shape & (block.rows.inner.len() - 1);
            block.rows.inner[slot] = (shape as u32, place);
        }
        Ok(())
    }
}
