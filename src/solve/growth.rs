//! Blocks with choices in which some row's factors sum to more than 1. These are rare, and are
//! solved in fractions.

use super::Error;
use super::analysis::sure_zeros;
use super::arithmetic::Arithmetic;
use super::block::Block;
use super::error::Stop;
use super::solver::{Solver, Status};
use crate::graph::NONE;
use crate::system::Goal;

impl<F: Arithmetic> Solver<'_, F> {
    pub fn solve_growing(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        if !self.is_last_resort() {
            return Err(Stop::Undecided);
        } else if self.system.unique || self.signs(block).are_mixed() {
            return self.solve_if_contracting(block);
        }
        let (paid, may_stay) = (self.signs(block).paid(), self.system.endless.may_stay());
        let free = self.free_loops(block, &[Goal::Min])?;
        match block.has_chooser(paid) {
            true if may_stay || free.members.len() == 0 => self.improve_from_nothing(block, paid),
            true => self.solve_if_contracting(block),
            false => self.solve_unpaid(block, paid.opposite(), may_stay),
        }
    }

    /// The only side that chooses dislikes every constant. Its value is 0 where it can avoid them
    /// all, and otherwise the best of the policies that converge.
    fn solve_unpaid(
        &mut self,
        block: &Block<F::Number>,
        goal: Goal,
        may_stay: bool,
    ) -> Result<(), Stop> {
        let is_moved = |state: usize| self.not_zero.contains(&block.states[state]);
        let zeros = if may_stay { sure_zeros(block, is_moved) } else { Vec::new() };
        for &(state, row) in &zeros {
            self.settle(block.states[state] as usize, Status::Zero, block.rows.origin(row));
        }
        if !zeros.is_empty() {
            return Ok(());
        }
        // Let any state give up, and minimise the weight of that. It is 0 just where a policy converges.
        let (mut relaxed, sources) =
            block.merged(self.field, &block.singletons(), |_| true, |_| true);
        relaxed.goals.fill(Goal::Min);
        for (row, &source) in relaxed.rows.distinct.iter_mut().zip(&sources) {
            row.constant.value = if source == NONE { self.field.one() } else { self.field.zero() };
        }
        let give_up = (0..block.size()).map(|state| relaxed.graph.rows(state).end as u32 - 1);
        let least = self.optimize(&relaxed, Some(give_up.collect()), Goal::Min)?;
        let diverges =
            |&(state, _): &(usize, u32)| !self.field.is_zero(&least.estimates.values[state]);
        let diverging: Vec<_> =
            block.first_rows().into_iter().enumerate().filter(diverges).collect();
        if diverging.is_empty() {
            let start = least.policy.iter().map(|&row| sources[row as usize]).collect();
            let solved = self.optimize(block, Some(start), goal)?;
            self.record(block, solved);
        } else {
            self.record_endless(block, goal.opposite().better(), diverging.into_iter());
        }
        Ok(())
    }

    /// The equations contract, in a weighted norm, if `t = 1 + max |A| t` has a positive solution.
    fn solve_if_contracting(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let (field, mut times) = (self.field, block.clone());
        times.goals.fill(Goal::Max);
        times.factors.iter_mut().for_each(|factor| *factor = field.abs(factor));
        times.rows.distinct.iter_mut().for_each(|row| row.constant.value = field.one());
        let is_positive = |time| field.exceeds(time, &field.zero());
        if !self
            .optimize(&times, None, Goal::Max)
            .as_ref()
            .is_ok_and(|longest| longest.estimates.values.iter().all(is_positive))
        {
            let states = block.all_names();
            return Err(if self.system.unique {
                Error::NotShownUnique(states)
            } else {
                Error::NoLimit(states)
            }
            .into());
        }
        let solved = self.optimize(block, None, Goal::Max)?;
        self.record(block, solved);
        Ok(())
    }
}
