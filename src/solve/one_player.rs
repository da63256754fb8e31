//! Blocks in which one side chooses, and could stay for ever.

use std::cmp::Ordering;

use super::analysis::Solved;
use super::arithmetic::{Arithmetic, Estimates};
use super::block::Block;
use super::error::Stop;
use super::solver::Solver;
use super::{Error, Method, improvement};
use crate::graph::{EndComponents, Lists, NONE, Reversed};
use crate::system::{Endless, Goal};

impl<F: Arithmetic> Solver<'_, F> {
    /// Finds the loops that gain for ever, shrinks each free loop to one state, and then improves
    /// a policy that leads out. Improving can never lead back into a loop that loses.
    pub fn solve_one_player(&mut self, block: &Block<F::Number>, goal: Goal) -> Result<(), Stop> {
        let endless = self.system.endless;
        let staying_gains = endless == Endless::Infinite && goal == Goal::Max;
        let closed_sign =
            |row: &super::block::Row<_>| if row.leaks { Ok(None) } else { row.sign().map(Some) };
        let signs: Vec<Option<Ordering>> =
            block.rows.iter().map(closed_sign).collect::<Result<_, _>>()?;
        let gains = |row: usize| {
            signs[row] == Some(goal.better()) || (staying_gains && block.rows[row].is_free())
        };

        let reversed = block.graph.reversed();
        let loops = reversed.end_components(|row| gains(row) || block.rows[row].is_free());
        if (0..block.rows.len()).any(|row| loops.stays[row] && gains(row)) {
            let toward = reversed.attract(gains, |row| loops.stays[row], |_| false).witness;
            let choices = toward.into_iter().enumerate().filter(|&(_, row)| row != NONE);
            self.record_endless(block, goal.better(), choices);
            return Ok(());
        }
        let may_stay = endless.may_stay();
        if !loops.stays.contains(&false) {
            self.record_drift(block, if may_stay { Ordering::Equal } else { Ordering::Greater });
            return Ok(());
        }
        self.check_free_loops(block, &loops, goal)?;
        let is_forced =
            matches!(self.strategy.method, Method::ValueIteration | Method::PolicyIteration);
        if is_forced && may_stay && goal == Goal::Max && block.is_walk() {
            return self.solve_walk(block, &reversed);
        }

        let groups = groups(block, &loops);
        let stays =
            |group: usize| block.graph.rows(groups[group][0] as usize).any(|row| loops.stays[row]);
        let can_end =
            block.rows.iter().any(|row| row.leaks) || (may_stay && loops.members.len() > 0);
        if !can_end && !(0..block.rows.len()).any(gains) {
            self.record_drift(block, goal.opposite().better());
            return Ok(());
        }
        // With no way out, offering one everywhere shows whether some mixed loop gains on average.
        let may_stop = |group| !can_end || (may_stay && stays(group));
        let (mut merged, sources) =
            block.merged(self.field, &groups, |row| !loops.stays[row], may_stop);
        merged.goals.fill(goal);
        let mut solved = match self.optimize_from_exits(&merged, goal) {
            Err(Stop::Trapped(policy)) if self.is_last_resort() => {
                let trap = merged.trap_of(&policy);
                let mut taken = vec![false; block.rows.len()];
                trap.for_each(|group| taken[sources[policy[group] as usize] as usize] = true);
                let toward = reversed.attract(
                    |row| taken[row],
                    |row| taken[row] || loops.stays[row],
                    |_| false,
                );
                let choices =
                    toward.witness.into_iter().enumerate().filter(|&(_, row)| row != NONE);
                self.record_endless(block, goal.better(), choices);
                return Ok(());
            }
            other => other?,
        };
        if !can_end {
            self.record_drift(block, goal.opposite().better());
            return Ok(());
        }
        solved.policy.iter_mut().for_each(|row| *row = sources[*row as usize]);
        self.record(block, expand(block, &reversed, &loops, &groups, solved));
        Ok(())
    }

    /// The block's free loops, checked for each of these goals.
    pub fn free_loops(
        &mut self,
        block: &Block<F::Number>,
        goals: &[Goal],
    ) -> Result<EndComponents, Stop> {
        let free = block.graph.reversed().end_components(|row| block.rows[row].is_free());
        goals.iter().try_for_each(|&goal| self.check_free_loops(block, &free, goal))?;
        Ok(free)
    }

    /// Refuses a free loop that a minimum may either stay in or leave, unless its worth is stated.
    fn check_free_loops(
        &mut self,
        block: &Block<F::Number>,
        loops: &EndComponents,
        goal: Goal,
    ) -> Result<(), Stop> {
        let may_leave = |&state: &u32| {
            block.goals[state as usize] == goal
                && block.graph.rows(state as usize).any(|row| !loops.stays[row])
        };
        let open = loops.members.iter().find(|members| members.iter().any(may_leave));
        let Some(members) = open.filter(|_| self.system.endless == Endless::Unstated) else {
            return Ok(());
        };
        let names = block.names(members.iter().copied());
        match goal {
            Goal::Min => return Err(Error::FreeLoop(names).into()),
            Goal::Max if self.signs(block).are_mixed() => self.assumed_stays.push(names),
            Goal::Max => {}
        }
        Ok(())
    }

    /// Improves a policy that leads out, and checks that no tie hides a second solution.
    pub fn optimize_from_exits(
        &mut self,
        block: &Block<F::Number>,
        first: Goal,
    ) -> Result<Solved<F::Number>, Stop> {
        let start = match block.has_trap(|_| true) {
            true => Some(
                block
                    .graph
                    .reversed()
                    .attract(|row| block.rows[row].leaks, |_| true, |_| false)
                    .witness,
            ),
            false => None,
        };
        if start.as_ref().is_some_and(|start| start.contains(&NONE)) {
            return Err(Stop::Undecided);
        }
        let has_traps = start.is_some();
        let solved = self.optimize(block, start, first)?;
        if has_traps && F::EXACT && block.has_tied_trap(self.field, &solved.estimates.values) {
            return Err(Stop::Undecided);
        }
        Ok(solved)
    }

    /// A walk is solved with its loops left in, as the forced methods are meant to be second
    /// opinions. Each value is a copy of one exit's, so no rounding happens here.
    fn solve_walk(&mut self, block: &Block<F::Number>, reversed: &Reversed) -> Result<(), Stop> {
        let field = self.field;
        if block.is_zero() {
            self.record_zero(block);
            return Ok(());
        }
        let start = reversed.attract(|row| block.rows[row].leaks, |_| true, |_| false).witness;
        let best =
            improvement::best_policy(field, block, Some(start), Goal::Max, &mut self.strategy)?;
        let reach =
            |row: &super::block::Row<_>| field.add(&row.constant.value, &row.constant.error);
        let most = block.rows.iter().map(reach).fold(field.zero(), |a, b| field.larger(a, b));
        let noise = block
            .rows
            .iter()
            .fold(field.zero(), |a, row| field.larger(a, row.constant.error.clone()));
        let error = |value| field.larger(field.sub(&most, value), noise.clone());
        let errors = best.values.iter().filter(|_| !F::EXACT).map(error).collect();
        self.record(
            block,
            Solved { estimates: Estimates { values: best.values, errors }, policy: best.policy },
        );
        Ok(())
    }
}

/// The free loops, and every other state alone, in the block's order.
fn groups<N: Clone>(block: &Block<N>, loops: &EndComponents) -> Lists<u32> {
    let mut loop_of = vec![None; block.size()];
    for members in loops.members.iter() {
        members.iter().for_each(|&state| loop_of[state as usize] = Some(members));
    }
    let mut groups = Lists::default();
    for (state, members) in (0..).zip(loop_of) {
        match members {
            None => groups.push_list([state]),
            Some(members) if members[0] == state => groups.push_list(members.iter().copied()),
            Some(_) => {}
        }
    }
    groups
}

/// Gives each state its group's value. Within a loop, all head for the state that owns the group's
/// row, or keep circling if the group stays.
fn expand<N: Clone>(
    block: &Block<N>,
    reversed: &Reversed,
    loops: &EndComponents,
    groups: &Lists<u32>,
    merged: Solved<N>,
) -> Solved<N> {
    let mut taken = vec![false; block.rows.len()];
    merged.policy.iter().filter(|&&row| row != NONE).for_each(|&row| taken[row as usize] = true);
    let mut policy =
        reversed.attract(|row| taken[row], |row| taken[row] || loops.stays[row], |_| false).witness;
    for (state, row) in policy.iter_mut().enumerate().filter(|(_, row)| **row == NONE) {
        *row = block.graph.rows(state).find(|&row| loops.stays[row]).expect("in a loop") as u32;
    }
    let mut group_of = vec![0; block.size()];
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&state| group_of[state as usize] = group);
    }
    let spread =
        |numbers: &[N]| group_of.iter().filter_map(|&group| numbers.get(group).cloned()).collect();
    let Estimates { values, errors } = &merged.estimates;
    Solved { estimates: Estimates { values: spread(values), errors: spread(errors) }, policy }
}
