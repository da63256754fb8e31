//! One strongly connected block, with the values of all states outside it already substituted.

use std::cmp::Ordering;

use super::arithmetic::Arithmetic;
use super::error::Stop;
use crate::graph::{Choices, Lists, NONE};
use crate::system::Goal;

/// How well the factors inside a block behave; each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// None is negative, and each row's sum to at most 1.
    Chain,
    /// Each row's sizes sum to at most 1.
    Signed,
    General,
}

/// A row's constant, once the states outside the block are substituted.
#[derive(Clone, Debug)]
pub(super) struct Outside<N> {
    pub value: N,
    pub error: N,
    /// `None` if unknown. `Equal` only if every term is 0, never through cancelling.
    pub sign: Option<Ordering>,
    /// Whether the row refers to an infinite value, of that sign.
    pub infinite: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row<N> {
    pub constant: Outside<N>,
    /// 1 minus the sizes of the factors inside the block.
    pub exit: N,
    /// The number of terms that refer to states outside the block.
    pub outside_terms: u32,
    /// Whether the exit is exactly positive.
    pub leaks: bool,
}

/// The rows of a block, apart from their terms. In a large block most have no outside term, and so
/// are alike.
#[derive(Clone, Debug)]
pub(super) struct Rows<N> {
    /// For each row, the row of the system that it came from and its place in `distinct`.
    places: Vec<(u32, u32)>,
    pub distinct: Vec<Row<N>>,
    /// A cache of `(shape, place in distinct)` for rows with no outside term, by the shape's low bits.
    pub inner: Vec<(u32, u32)>,
}

impl<N> Rows<N> {
    #[inline]
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The row of the system that a row came from; [`NONE`] for one that the solver added.
    #[inline]
    pub fn origin(&self, row: usize) -> u32 {
        self.places[row].0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Row<N>> {
        self.places.iter().map(|&(_, place)| &self.distinct[place as usize])
    }

    /// Adds a row, and gives its place in `distinct`.
    #[inline]
    pub fn push(&mut self, origin: u32, row: Row<N>) -> u32 {
        self.distinct.push(row);
        self.repeat(origin, self.distinct.len() as u32 - 1)
    }

    /// Adds a row that is like an earlier one.
    #[inline]
    pub fn repeat(&mut self, origin: u32, place: u32) -> u32 {
        self.places.push((origin, place));
        place
    }
}

impl<N> std::ops::Index<usize> for Rows<N> {
    type Output = Row<N>;

    #[inline]
    fn index(&self, row: usize) -> &Row<N> {
        &self.distinct[self.places[row].1 as usize]
    }
}

/// States and targets are numbered from 0 within the block.
#[derive(Clone, Debug)]
pub(super) struct Block<N> {
    /// The number of each state in the system.
    pub states: Vec<u32>,
    pub goals: Vec<Goal>,
    pub graph: Choices,
    /// One for each target of `graph`.
    pub factors: Vec<N>,
    pub rows: Rows<N>,
    /// Of the rows with no infinite term.
    pub kind: Kind,
    /// Whether the sizes of the factors of any row at all sum to more than 1.
    pub grows: bool,
    /// Whether any row may have its own state as a target.
    pub has_self_loops: bool,
}

impl<N> Default for Block<N> {
    fn default() -> Self {
        let (states, goals, factors, places, distinct, inner) = Default::default();
        let rows = Rows { places, distinct, inner };
        Self {
            states,
            goals,
            graph: Choices::default(),
            factors,
            rows,
            kind: Kind::Chain,
            grows: false,
            has_self_loops: false,
        }
    }
}

impl<N> Row<N> {
    pub fn sign(&self) -> Result<Ordering, Stop> {
        self.constant.sign.ok_or(Stop::Undecided)
    }

    /// Whether taking the row costs nothing and surely stays in the block.
    pub fn is_free(&self) -> bool {
        !self.leaks && self.constant.sign == Some(Ordering::Equal)
    }
}

impl<N: Clone> Block<N> {
    pub fn clear(&mut self) {
        self.states.clear();
        self.goals.clear();
        self.graph.clear();
        self.factors.clear();
        self.rows.places.clear();
        self.rows.distinct.clear();
        self.rows.inner.clear();
        (self.kind, self.grows, self.has_self_loops) = (Kind::Chain, false, false);
    }

    pub fn reserve(&mut self, states: usize, rows: usize, terms: usize) {
        self.graph.reserve(states, rows, terms);
        self.factors.reserve(terms);
        self.rows.places.reserve(rows);
        self.rows.distinct.reserve(rows);
    }

    pub fn size(&self) -> usize {
        self.states.len()
    }

    /// The given states, by their numbers in the system.
    pub fn names(&self, states: impl IntoIterator<Item = u32>) -> Vec<usize> {
        let mut names: Vec<_> =
            states.into_iter().map(|s| self.states[s as usize] as usize).collect();
        names.sort_unstable();
        names
    }

    pub fn all_names(&self) -> Vec<usize> {
        self.names(0..self.size() as u32)
    }

    /// The row's `(target, factor)` pairs.
    #[inline]
    pub fn terms(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &N)> + Clone {
        let span = self.graph.targets.span(row..row + 1);
        let targets = self.graph.targets.items()[span.clone()].iter();
        targets.map(|&target| target as usize).zip(&self.factors[span])
    }

    /// `start + sum a[j] x[j]` over the row.
    #[inline]
    pub fn apply<F: Arithmetic<Number = N>>(&self, field: F, row: usize, start: &N, x: &[N]) -> N {
        let mut sum = start.clone();
        self.terms(row)
            .for_each(|(target, factor)| field.add_product(&mut sum, factor, &x[target]));
        sum
    }

    /// `start + sum |a[j]| x[j]` over the row.
    #[inline]
    pub fn apply_sizes<F: Arithmetic<Number = N>>(
        &self,
        field: F,
        row: usize,
        start: &N,
        x: &[N],
    ) -> N {
        let mut sum = start.clone();
        self.terms(row)
            .for_each(|(j, factor)| field.add_product(&mut sum, &field.abs(factor), &x[j]));
        sum
    }

    /// Whether every constant is 0.
    pub fn is_zero(&self) -> bool {
        self.rows.distinct.iter().all(|row| row.constant.sign == Some(Ordering::Equal))
    }

    pub fn has_outside_terms(&self) -> bool {
        self.rows.distinct.iter().any(|row| row.outside_terms > 0)
    }

    /// Whether every row either copies one state of the block, or leaves it with no loss.
    pub fn is_walk(&self) -> bool {
        self.kind == Kind::Chain
            && self.rows.iter().zip(self.graph.targets.iter()).all(|(row, targets)| match targets {
                [] => row.constant.sign.is_some_and(Ordering::is_ge),
                [_] => row.is_free(),
                _ => false,
            })
    }

    /// The states to negate so that no factor is negative, if there are such: in a two-player game
    /// written as `1 - P[...]`, those of one player.
    pub fn sides<F: Arithmetic<Number = N>>(&self, field: F) -> Option<Vec<bool>> {
        let mut sides = vec![None; self.size()];
        // In reverse post-order, each state but the first has been met from an earlier one.
        for state in (0..self.size()).rev() {
            let (side, span) = (
                *sides[state].get_or_insert(false),
                self.graph.targets.span(self.graph.rows(state)),
            );
            for (&target, factor) in self.graph.successors(state).iter().zip(&self.factors[span]) {
                let wanted = side != field.exceeds(&field.zero(), factor);
                if *sides[target as usize].get_or_insert(wanted) != wanted {
                    return None;
                }
            }
        }
        sides.into_iter().collect()
    }

    /// The policy that takes each state's first row.
    pub fn first_rows(&self) -> Vec<u32> {
        (0..self.size()).map(|state| self.graph.rows(state).start as u32).collect()
    }

    /// Whether the state has a choice, and this goal.
    pub fn chooses(&self, state: usize, goal: Goal) -> bool {
        self.goals[state] == goal && self.graph.rows(state).len() > 1
    }

    pub fn has_chooser(&self, goal: Goal) -> bool {
        (0..self.size()).any(|state| self.chooses(state, goal))
    }

    /// Whether some policy made of `usable` rows can keep play in the block for ever.
    pub fn has_trap(&self, usable: impl Fn(usize) -> bool) -> bool {
        let leaks = |row: usize| self.rows[row].leaks || !usable(row);
        // In post-order a few sweeps usually show that every state leaks, with no reversed graph.
        let mut sure = vec![false; self.size()];
        for _ in 0..3 {
            for state in 0..self.size() {
                let leads_out = |row| leaks(row) || self.terms(row).any(|(target, _)| sure[target]);
                sure[state] = sure[state] || self.graph.rows(state).all(leads_out);
            }
            if !sure.contains(&false) {
                return false;
            }
        }
        self.graph.reversed().attract(leaks, |_| true, |_| true).witness.contains(&NONE)
    }

    /// Whether the rows that exactly achieve `values` hold a trap.
    pub fn has_tied_trap<F: Arithmetic<Number = N>>(&self, field: F, values: &[N]) -> bool
    where
        N: PartialEq,
    {
        let mut tied = Vec::with_capacity(self.rows.len());
        for (state, value) in values.iter().enumerate() {
            let achieves = |row: usize| {
                self.apply(field, row, &self.rows[row].constant.value, values) == *value
            };
            tied.extend(self.graph.rows(state).map(|row| !self.rows[row].leaks && achieves(row)));
        }
        self.has_trap(|row| tied[row])
    }

    /// The states from which a policy never leaves the block.
    pub fn trap_of(&self, policy: &[u32]) -> impl Iterator<Item = usize> {
        let reversed = self.graph.reversed();
        let is_taken = |row: usize| policy[reversed.owner(row)] as usize == row;
        let ends = reversed.attract(|row| self.rows[row].leaks, is_taken, |_| false);
        (0..self.size()).filter(move |&state| !ends.contains(state))
    }

    /// A block with one state for each group, and the rows that `keep` accepts. A group that
    /// `may_stop` gets one more row, worth 0. Also gives the row here of each new row.
    pub fn merged<F: Arithmetic<Number = N>>(
        &self,
        field: F,
        groups: &Lists<u32>,
        keep: impl Fn(usize) -> bool,
        may_stop: impl Fn(usize) -> bool,
    ) -> (Self, Vec<u32>) {
        let mut group_of = vec![NONE; self.size()];
        for (group, members) in (0..).zip(groups.iter()) {
            members.iter().for_each(|&state| group_of[state as usize] = group);
        }
        let (mut merged, mut sources) = (
            Self { kind: self.kind, grows: self.grows, has_self_loops: true, ..Self::default() },
            Vec::new(),
        );
        for (group, members) in groups.iter().enumerate() {
            let rows = members.iter().flat_map(|&state| self.graph.rows(state as usize));
            for row in rows.filter(|&row| keep(row)) {
                merged.graph.targets.push_list(self.terms(row).map(|(target, _)| group_of[target]));
                merged.factors.extend(self.terms(row).map(|(_, factor)| factor.clone()));
                merged.rows.push(self.rows.origin(row), self.rows[row].clone());
                sources.push(row as u32);
            }
            if may_stop(group) {
                let (value, error, sign) = (field.zero(), field.zero(), Some(Ordering::Equal));
                let constant = Outside { value, error, sign, infinite: false };
                merged.graph.targets.finish();
                merged
                    .rows
                    .push(NONE, Row { constant, exit: field.one(), outside_terms: 0, leaks: true });
                sources.push(NONE);
            }
            merged.graph.finish_state();
            merged.states.push(self.states[members[0] as usize]);
            merged.goals.push(self.goals[members[0] as usize]);
        }
        (merged, sources)
    }

    /// Each state as a group of its own, for [`Self::merged`].
    pub fn singletons(&self) -> Lists<u32> {
        Lists::grouped(self.size(), (0..self.size() as u32).map(|state| (state, state)))
    }
}
