//! Tightens the error bounds where terms cancel.
//!
//! A state's bound adds up those of its inputs. In `S[i + 1] - S[i + 7]`, a difference of running
//! sums, the inputs share most of their error, so the bounds grow exponentially though the errors
//! do not. Solving all the states as one matrix counts each rounding by its real effect.

use super::arithmetic::{Arithmetic, Estimates};
use super::solver::{Solver, Status};
use crate::field::Rational;
use crate::graph::NONE;
use crate::linalg::SparseMatrix;
use crate::system::Row;

impl<F: Arithmetic> Solver<'_, F> {
    /// Solves the finite states again, with the rows that they have taken. `None`, with nothing
    /// changed, if that gives no bound or leaves a choice in doubt.
    pub fn tighten(&mut self, roots: &[usize]) -> Option<()> {
        let (field, graph) = (self.field, &self.system.graph);
        let mut states = graph.components(roots.iter().map(|&root| root as u32)).into_items();
        states.retain(|&state| self.status(state as usize) == Status::Finite);
        self.place.fill(NONE);
        self.number(&states);

        let units: Vec<_> = states.iter().map(|&s| self.unit(s as usize)).collect::<Option<_>>()?;
        let scaled = self.solve_in_units(&states, &units)?;

        let mut other = self.known.clone();
        for (place, (&state, unit)) in states.iter().zip(&units).enumerate() {
            other.values[state as usize] = field.mul(unit, &scaled.values[place]);
            other.errors[state as usize] = field.mul(unit, &scaled.errors[place]);
        }
        std::mem::swap(&mut self.known, &mut other);
        // If every other row loses, the new values satisfy the equations, which have one solution.
        let is_solution = states.iter().all(|&state| self.is_choice_sure(state as usize));
        for state in states.into_iter().map(|state| state as usize) {
            if !is_solution || field.exceeds(&self.known.errors[state], &other.errors[state]) {
                self.store(state, other.values[state].clone(), other.errors[state].clone());
            }
        }
        is_solution.then_some(())
    }

    fn is_choice_sure(&self, state: usize) -> bool {
        let mut rows = self.system.graph.rows(state);
        rows.all(|row| row == self.row_taken(state) || self.surely_loses(state, row))
    }

    fn row_taken(&self, state: usize) -> usize {
        let first = self.system.graph.rows(state).start;
        self.findings.policy.get(state).map_or(first, |&row| row as usize)
    }

    fn equation(&self, state: usize) -> Option<Row<'_>> {
        self.system.rows(state).nth(self.row_taken(state) - self.system.graph.rows(state).start)
    }

    /// The total size of a state's terms. Measured in these, small values get bounds as tight as
    /// large ones.
    fn unit(&self, state: usize) -> Option<F::Number> {
        let (field, row) = (self.field, self.equation(state)?);
        let mut total = field.abs(&field.convert(row.constant())?);
        for (target, factor) in row.terms() {
            let term = field.mul(&field.convert(factor)?, &self.known.values[target]);
            total = field.add(&total, &field.abs(&term));
        }
        Some(if field.is_zero(&total) { field.one() } else { total })
    }

    /// Solves `(I - A) x = b` on the numbered states, with each unknown in its own unit.
    fn solve_in_units(
        &mut self,
        states: &[u32],
        units: &[F::Number],
    ) -> Option<Estimates<F::Number>> {
        let (field, mut matrix, mut values) = (self.field, SparseMatrix::default(), Vec::new());
        for (&state, unit) in states.iter().zip(units) {
            let (row, mut moving) = (self.equation(state as usize)?, Rational::ONE);
            for (target, factor) in row.terms() {
                match self.place[target] {
                    _ if target == state as usize => moving = &moving - factor,
                    NONE => {}
                    column => {
                        let entry = field.mul(&field.convert(factor)?, &units[column as usize]);
                        matrix.push_entry(column, field.neg(&entry));
                    }
                }
            }
            matrix.push_row(field.mul(&field.convert(&moving)?, unit), []);
            values.push(field.convert(row.constant())?);
        }
        let errors = values.iter().map(|b| field.noise(&field.abs(b), 2)).collect();
        let sides = vec![Estimates { values, errors }];
        field.solve_general(matrix, sides, &mut self.strategy).ok()?.pop()
    }
}
