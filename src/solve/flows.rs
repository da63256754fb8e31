//! Blocks whose columns, not rows, are a chain's: expected visits, and chances pushed forwards.
//!
//! The transpose is eliminated without subtraction, so that tiny values keep all their digits.

use std::cmp::Ordering;

use super::analysis::Solved;
use super::arithmetic::{Arithmetic, Estimates};
use super::block::Block;
use super::certificate::ROUNDINGS_PER_ENTRY;
use super::error::Stop;
use super::solver::{Solver, Status};
use crate::field::Rational;
use crate::graph::Lists;
use crate::linalg::{Lu, Pivoting, SparseMatrix};

impl<F: Arithmetic> Solver<'_, F> {
    /// Solves a linear block in floats if it is of this kind; `false` if it is not.
    pub fn solve_flows(&mut self, block: &Block<F::Number>) -> Result<bool, Stop> {
        let field = self.field;
        let Some((staying, exits)) = self.column_exits(block) else { return Ok(false) };
        let convert = |numbers: &[Rational]| {
            numbers
                .iter()
                .map(|x| field.convert(x))
                .collect::<Option<Vec<_>>>()
                .ok_or(Stop::Undecided)
        };
        // Solving away a self-loop divided its row by `1 - own`. Undo that, to restore the columns.
        let (scales, row_sums) = (convert(&staying)?, convert(&exits)?);
        let entries = (0..block.size()).flat_map(|i| {
            let scale = &scales[i];
            block.terms(i).map(move |(j, factor)| {
                (j as u32, Some((i as u32, field.neg(&field.mul(factor, scale)))))
            })
        });
        let mut transpose = SparseMatrix::with_capacity(block.size(), block.factors.len());
        for (column, scale) in Lists::grouped(block.size(), entries).iter().zip(&scales) {
            transpose.push_row(scale.clone(), column.iter().flatten().cloned());
        }
        let factors = Lu::sparse(field, &transpose, Pivoting::SubtractionFree { row_sums })?;
        self.strategy.stats.used("sparse elimination");
        let solve = |b: &dyn Fn(usize) -> F::Number, floor: &F::Number| {
            let scaled = |i| field.add(&field.mul(&b(i), &scales[i]), floor);
            factors.solve_transposed((0..block.size()).map(scaled).collect())
        };
        let values = solve(&|i| block.rows[i].constant.value.clone(), &field.zero());

        // As for a chain: the tighter of the residual's bound and the count of roundings.
        let total = values.iter().fold(field.one(), |sum, x| field.add(&sum, &field.abs(x)));
        let underflow = field.mul(&total, &field.float(F::UNDERFLOW));
        let given = |i: usize| field.add(&block.rows[i].constant.error, &underflow);
        let solve = |b: &dyn Fn(usize) -> F::Number| solve(b, &underflow);
        let sizes: Vec<_> = values.iter().map(|x| field.abs(x)).collect();
        let constant_size = |i: usize| field.abs(&block.rows[i].constant.value);
        let by_residual = solve(&|i| {
            let residual = field
                .sub(&block.apply(field, i, &block.rows[i].constant.value, &values), &values[i]);
            let rounding = field
                .noise(&block.apply(field, i, &constant_size(i), &sizes), block.terms(i).len() + 3);
            field.add(&field.add(&field.abs(&residual), &rounding), &given(i))
        });
        let roundings = ROUNDINGS_PER_ENTRY * (factors.entries() + block.factors.len());
        let by_count = solve(&|i| field.add(&field.noise(&constant_size(i), roundings), &given(i)));
        let errors =
            by_residual.into_iter().zip(by_count).map(|(a, b)| field.smaller(a, b)).collect();
        self.record(
            block,
            Solved { estimates: Estimates { values, errors }, policy: block.first_rows() },
        );
        Ok(true)
    }

    /// For each state, `1 - own` and what is left of that after the rest of its column, exactly.
    /// `None` unless those are the exits of a chain that ends.
    fn column_exits(&self, block: &Block<F::Number>) -> Option<(Vec<Rational>, Vec<Rational>)> {
        let (system, shapes) = (self.system, &self.system.shapes);
        let shape = |state: usize| system.shape_of[block.rows.origin(state) as usize] as usize;
        let staying: Vec<Rational> =
            (0..block.size()).map(|state| self.moving(block, state)).collect();
        let mut exits = staying.clone();
        for state in 0..block.size() {
            let terms = system.graph.targets[block.rows.origin(state) as usize]
                .iter()
                .zip(&shapes.factors[shape(state)]);
            let inside =
                terms.filter(|(target, _)| self.status(**target as usize) == Status::Pending);
            for ((_, factor), (column, _)) in inside.zip(block.terms(state)) {
                exits[column] =
                    &exits[column] - Some(factor).filter(|factor| factor.sign().is_gt())?;
            }
        }
        let all_move = staying.iter().all(|staying| staying.sign().is_gt());
        let has = |sign| exits.iter().any(|exit| exit.sign() == sign);
        (all_move && has(Ordering::Greater) && !has(Ordering::Less)).then_some((staying, exits))
    }
}
