//! Decides what each block needs, and settles on the graph whatever is infinite or 0.

use std::cmp::Ordering;

use super::arithmetic::{Arithmetic, Estimates, Strategy};
use super::block::{Block, Kind};
use super::error::Stop;
use super::solver::{Solver, Status};
use super::{Error, certificate, improvement};
use crate::graph::{NONE, components};
use crate::system::{Endless, Goal};

/// The values of a block's states, and the row of the block that each takes.
pub(super) struct Solved<N> {
    pub estimates: Estimates<N>,
    pub policy: Vec<u32>,
}

impl<N> Solved<N> {
    /// With the rows of the system in place of the block's.
    pub fn in_system(mut self, block: &Block<N>) -> Self {
        self.policy.iter_mut().for_each(|row| *row = block.rows.origin(*row as usize));
        self
    }
}

impl<F: Arithmetic> Solver<'_, F> {
    /// Solves pending states that refer to no other pending state. Each step settles some of them,
    /// and what is left may fall apart into smaller blocks.
    pub fn solve_states(
        &mut self,
        states: &[u32],
        block: &mut Block<F::Number>,
    ) -> Result<(), Stop> {
        let mut waiting = Vec::new();
        self.step(states, self.fixed.is_empty(), block, &mut waiting)?;
        let settled_at_once = waiting.is_empty();
        while let Some(states) = waiting.pop() {
            self.step(&states, false, block, &mut waiting)?;
        }
        // A row that was set aside as infinite may since have met the opposite infinity.
        if settled_at_once { Ok(()) } else { self.extract(states, block) }
    }

    fn step(
        &mut self,
        states: &[u32],
        mut connected: bool,
        block: &mut Block<F::Number>,
        waiting: &mut Vec<Vec<u32>>,
    ) -> Result<(), Stop> {
        self.extract(states, block)?;
        if block.rows.distinct.iter().any(|row| row.constant.infinite) {
            self.spread_infinities(block).map_err(|stop| self.refuse_or_defer(stop, block))?;
            connected = false;
        }
        let pending = |solver: &Self| -> Vec<u32> {
            states
                .iter()
                .copied()
                .filter(|&state| solver.status(state as usize) == Status::Pending)
                .collect()
        };
        if !connected {
            let rest = pending(self);
            if rest.len() < states.len() {
                waiting.extend(Some(rest).filter(|rest| !rest.is_empty()));
                return Ok(());
            }
            // A row with an infinite term has lost to its rivals, or its state would be settled.
            let is_live = |row: usize| !block.rows[row].constant.infinite;
            let parts = components(block.size(), 0..block.size() as u32, |state| {
                let rows = block.graph.rows(state).filter(|&row| is_live(row));
                rows.flat_map(|row| block.graph.targets[row].iter().copied())
            });
            if parts.len() > 1 {
                let in_system = |part: &[u32]| part.iter().map(|&s| states[s as usize]).collect();
                waiting.extend(parts.iter().rev().map(in_system));
                return Ok(());
            }
            if self.system.endless == Endless::Unstated && !(0..block.rows.len()).all(is_live) {
                // A way out that is infinite is still a way out.
                self.free_loops(block, &[Goal::Min, Goal::Max])?;
            }
            *block = block.merged(self.field, &block.singletons(), is_live, |_| false).0;
        }
        self.solve_block(block).map_err(|stop| self.refuse_or_defer(stop, block))?;
        waiting.extend(Some(pending(self)).filter(|rest| !rest.is_empty()));
        Ok(())
    }

    /// In fractions there is no finer number type to turn to, so every stop is a refusal.
    fn refuse_or_defer(&self, stop: Stop, block: &Block<F::Number>) -> Stop {
        let states = block.all_names();
        Stop::Refused(match stop {
            Stop::Refused(error) => error,
            Stop::MethodFails => Error::MethodFails(states),
            _ if !self.is_last_resort() => return Stop::Undecided,
            _ if !self.system.unique => Error::NoLimit(states),
            _ if block.rows.len() == block.size() => Error::Singular(states),
            _ => Error::NotShownUnique(states),
        })
    }

    /// Whether the field is exact and ordered.
    pub fn is_last_resort(&self) -> bool {
        F::EXACT && self.field.exceeds(&self.field.one(), &self.field.zero())
    }

    /// Whether a strongly connected block needs nothing but policy iteration: every policy leads
    /// out of it, and the graph alone does not settle it.
    pub fn is_plain(&self, block: &Block<F::Number>) -> bool {
        let rows = &block.rows.distinct;
        if block.kind == Kind::General || rows.iter().any(|row| row.constant.infinite) {
            false
        } else if block.rows.len() == block.size() {
            rows.iter().any(|row| row.leaks) && !block.is_zero()
        } else {
            (!F::EXACT || self.is_last_resort()) && !block.has_trap(|_| true)
        }
    }

    /// Settles at least one state of a strongly connected block with no infinite term.
    fn solve_block(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        if self.is_plain(block) {
            let solved = self.optimize(block, None, Goal::Max)?;
            self.record(block, solved);
            return Ok(());
        } else if block.rows.len() == block.size() {
            return self.solve_linear(block);
        } else if F::EXACT && !self.is_last_resort() {
            return Err(Stop::Undecided);
        } else if block.kind == Kind::General {
            return self.solve_growing(block);
        }
        match (block.has_chooser(Goal::Min), block.has_chooser(Goal::Max)) {
            _ if self.system.unique => self.solve_if_unique(block),
            (true, true) => self.solve_game(block),
            (true, false) => self.solve_one_player(block, Goal::Min),
            (false, _) => self.solve_one_player(block, Goal::Max),
        }
    }

    /// [`optimize`], in this pass's field.
    pub fn optimize(
        &mut self,
        block: &Block<F::Number>,
        start: Option<Vec<u32>>,
        first: Goal,
    ) -> Result<Solved<F::Number>, Stop> {
        optimize(self.field, block, start, first, &mut self.strategy)
    }

    /// Settles every state of the block at its finite value.
    pub fn record(&mut self, block: &Block<F::Number>, solved: Solved<F::Number>) {
        self.record_states(&block.states, solved.in_system(block));
    }

    /// The same, for a policy that names rows of the system.
    pub fn record_states(&mut self, states: &[u32], solved: Solved<F::Number>) {
        let (field, Estimates { values, errors }) = (self.field, solved.estimates);
        let mut errors = errors.into_iter();
        for ((&state, value), row) in states.iter().zip(values).zip(solved.policy) {
            let error = errors.next().unwrap_or_else(|| field.zero());
            let is_zero =
                field.is_zero(&value) && field.is_zero(&error) && self.zero_is_plain(state);
            let status =
                if is_zero { Status::Zero } else { self.store(state as usize, value, error) };
            self.settle(state as usize, status, row);
        }
    }

    /// Whether a 0 is a true 0 that owes nothing to cancelling or to the modulus.
    fn zero_is_plain(&self, state: u32) -> bool {
        !self.may_overshoot(state) && (!F::EXACT || (self.is_last_resort() && !self.system.unique))
    }

    /// Whether a value that ends at 0 may have been anything else on the way to its limit.
    pub fn may_overshoot(&self, state: u32) -> bool {
        self.findings.signs.by(state).are_mixed() && !self.system.unique
    }

    /// Settles some states as infinite in themselves, with the rows of the block that they take.
    pub fn record_endless(
        &mut self,
        block: &Block<F::Number>,
        sign: Ordering,
        choices: impl Iterator<Item = (usize, u32)>,
    ) {
        let mut members = Vec::new();
        for (state, row) in choices {
            self.settle(
                block.states[state] as usize,
                Status::Infinite(sign),
                block.rows.origin(row as usize),
            );
            members.push(state as u32);
        }
        self.findings.endless.push(block.names(members));
    }

    /// Settles the states that want, or cannot avoid, a row with an infinite term.
    fn spread_infinities(&mut self, block: &Block<F::Number>) -> Result<(), Stop> {
        if block.grows && self.signs(block).are_mixed() {
            // A loss that grows might outrun the infinite gain.
            return Err(Stop::Undecided);
        }
        let reversed = block.graph.reversed();
        let [up, down] = [Goal::Max, Goal::Min].map(|goal| {
            let is_seed = |row: usize| {
                block.rows[row].constant.infinite
                    && block.rows[row].constant.sign == Some(goal.better())
            };
            reversed.attract(is_seed, |_| true, |state| block.goals[state] != goal)
        });
        if let Some(row) = (0..block.rows.len()).find(|&row| up.fired[row] && down.fired[row]) {
            return Err(
                Error::OppositeInfinities(block.states[reversed.owner(row)] as usize).into()
            );
        }
        for (won, sign) in [(up, Ordering::Greater), (down, Ordering::Less)] {
            for (&state, row) in
                block.states.iter().zip(won.witness).filter(|(_, row)| *row != NONE)
            {
                self.settle(
                    state as usize,
                    Status::Infinite(sign),
                    block.rows.origin(row as usize),
                );
            }
        }
        Ok(())
    }
}

/// The best policy and its values, with proven errors. If the block has traps, `start` must lead
/// out whatever the states with goal `first` do; these then improve first.
pub(super) fn optimize<F: Arithmetic>(
    field: F,
    block: &Block<F::Number>,
    start: Option<Vec<u32>>,
    first: Goal,
    strategy: &mut Strategy,
) -> Result<Solved<F::Number>, Stop> {
    let best = improvement::best_policy(field, block, start, first, strategy)?;
    let errors = certificate::error_bounds(field, block, &best, strategy)?;
    let mut estimates = Estimates { values: best.values, errors };
    if !F::EXACT && estimates.values.iter().any(|value| field.is_zero(value)) {
        for (state, _) in sure_zeros(block, |_| false) {
            (estimates.values[state], estimates.errors[state]) = (field.zero(), field.zero());
        }
    }
    Ok(Solved { estimates, policy: best.policy })
}

/// The states that cannot reach any constant but 0, or can avoid them all and want to, each with a
/// row that does so. A state that `is_moved` is known not to be one.
pub(super) fn sure_zeros<N: Clone>(
    block: &Block<N>,
    is_moved: impl Fn(usize) -> bool,
) -> Vec<(usize, usize)> {
    let sign = |row: usize| block.rows[row].constant.sign;
    let all_worse = |goal: Goal| {
        (0..block.rows.len()).all(|row| sign(row).is_some_and(|sign| sign != goal.better()))
    };
    let avoids = |goal: Goal| block.kind != Kind::Signed && all_worse(goal);
    let [min_avoids, max_avoids] = [Goal::Min, Goal::Max].map(avoids);
    let needs_all =
        |state: usize| if block.goals[state] == Goal::Min { min_avoids } else { max_avoids };
    let reversed = block.graph.reversed();
    let is_seed = |row| sign(row) != Some(Ordering::Equal) || is_moved(reversed.owner(row));
    let moved = reversed.attract(is_seed, |_| true, needs_all);
    let quiet_row = |state| Some((state, block.graph.rows(state).find(|&row| !moved.fired[row])?));
    (0..block.size()).filter(|&state| !moved.contains(state)).filter_map(quiet_row).collect()
}
