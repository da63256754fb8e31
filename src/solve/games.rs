//! Blocks with traps in which two sides choose, or whose factors are negative.

use super::arithmetic::Arithmetic;
use super::block::Block;
use super::error::Stop;
use super::solver::{Solver, Status};
use crate::graph::NONE;
use crate::system::Goal;

impl<F: Arithmetic> Solver<'_, F> {
    /// A game in which play could go on for ever.
    pub fn solve_game(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let cycles = block.graph.reversed().end_components(|row| !block.rows[row].leaks);
        let free = self.free_loops(block, &[Goal::Min, Goal::Max])?;
        // The side that no row of a cycle pays is the one that needs play to end.
        let never_pays = |goal: Goal, counts: &dyn Fn(usize) -> bool| {
            let signs =
                (0..block.rows.len()).filter(|&row| counts(row)).map(|row| block.rows[row].sign());
            signs.into_iter().all(|sign| sign.is_ok_and(|sign| sign != goal.better()))
        };
        let loser = |counts: &dyn Fn(usize) -> bool| {
            [Goal::Min, Goal::Max].into_iter().find(|&goal| never_pays(goal, counts))
        };
        let may_stay = self.system.endless.may_stay();
        match (loser(&|row| cycles.stays[row]), free.members.len() > 0) {
            (Some(hurried), false) => self.solve_chase(block, hurried),
            (Some(Goal::Min), true) if !may_stay => self.solve_chase(block, Goal::Min),
            (_, true) if may_stay => {
                let unpaid = loser(&|_| true).ok_or(Stop::Undecided)?;
                self.improve_from_nothing(block, unpaid.opposite())
            }
            _ => self.solve_if_unique(block),
        }
    }

    /// Endless play is infinitely bad for the `hurried` side. Where the other can force it, that is
    /// the value; elsewhere the hurried side starts from a strategy that surely ends.
    fn solve_chase(&mut self, block: &Block<F::Number>, hurried: Goal) -> Result<(), Stop> {
        let stalls = |state: usize| block.goals[state] != hurried;
        let ends = block.graph.reversed().attract(|row| block.rows[row].leaks, |_| true, stalls);
        if ends.witness.contains(&NONE) {
            let trapped = (0..block.size()).filter(|&state| !ends.contains(state));
            let stay = |state| {
                (
                    state,
                    block.graph.rows(state).find(|&row| !ends.fired[row]).expect("trapped") as u32,
                )
            };
            self.record_endless(block, hurried.opposite().better(), trapped.map(stay));
        } else {
            let solved = self.optimize(block, Some(ends.witness), hurried.opposite())?;
            self.record(block, solved);
        }
        Ok(())
    }

    /// Every constant favours the `paid` side, so the limit from 0 is reached by improving that
    /// side's strategy against the best reply (Hoffman and Karp).
    pub fn improve_from_nothing(
        &mut self,
        block: &Block<F::Number>,
        paid: Goal,
    ) -> Result<(), Stop> {
        let choosers: Vec<usize> =
            (0..block.size()).filter(|&state| block.chooses(state, paid)).collect();
        for &state in &choosers {
            self.fixed
                .insert(block.states[state], block.rows.origin(block.graph.rows(state).start));
        }
        let (known_loops, mut improved) = (self.findings.endless.len(), true);
        while std::mem::take(&mut improved) {
            block
                .states
                .iter()
                .for_each(|&state| self.settle(state as usize, Status::Pending, NONE));
            self.findings.endless.truncate(known_loops);
            self.solve_states(&block.states, &mut Block::default())?;
            for &name in block.states.iter().filter(|_| block.grows) {
                if self
                    .value(name as usize)
                    .and_then(|value| value.sign())
                    .is_some_and(|sign| sign.is_ne())
                {
                    self.not_zero.insert(name);
                }
            }
            for &state in &choosers {
                let name = block.states[state];
                if let Some(row) = self.better_row(block, state, self.fixed[&name])? {
                    self.fixed.insert(name, row);
                    improved = true;
                }
            }
        }
        choosers.iter().for_each(|&state| _ = self.fixed.remove(&block.states[state]));
        Ok(())
    }

    /// A row of the system that surely beats the one a state is held to.
    fn better_row(
        &self,
        block: &Block<F::Number>,
        state: usize,
        held: u32,
    ) -> Result<Option<u32>, Stop> {
        let (name, better) = (block.states[state] as usize, block.goals[state].better());
        let mut unsure = false;
        for row in
            block.graph.rows(state).map(|row| block.rows.origin(row)).filter(|&row| row != held)
        {
            match self.compare_row(name, row as usize) {
                Some(order) if order == better => return Ok(Some(row)),
                order => unsure |= order.is_none(),
            }
        }
        if unsure { Err(Stop::Undecided) } else { Ok(None) }
    }

    /// No row stretches distances, so the solutions form a connected set. One whose tied rows hold
    /// no trap is isolated, and hence the only one.
    pub fn solve_if_unique(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        let solved = self.optimize_from_exits(block, Goal::Max)?;
        self.record(block, solved);
        Ok(())
    }
}
