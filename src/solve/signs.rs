//! The signs of the constants that each state depends on. With one sign, substitution from 0 moves
//! only one way; with both, a value may overshoot its limit.

use std::cmp::Ordering;

use crate::graph::Lists;
use crate::system::{Goal, System};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signs {
    gains: bool,
    losses: bool,
}

impl Signs {
    pub fn are_mixed(self) -> bool {
        self.gains && self.losses
    }

    /// The goal that likes every constant, unless they are mixed.
    pub fn paid(self) -> Goal {
        if self.losses { Goal::Min } else { Goal::Max }
    }

    fn of(sign: Ordering) -> Self {
        Self { gains: sign.is_gt(), losses: sign.is_lt() }
    }

    fn with(self, other: Self) -> Self {
        Self { gains: self.gains || other.gains, losses: self.losses || other.losses }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SignsReached {
    overall: Signs,
    /// Empty where the overall signs say enough.
    by_state: Vec<Signs>,
}

impl SignsReached {
    /// Each of the `components` comes after all that it depends on.
    pub fn new(system: &System, components: &Lists<u32>) -> Self {
        let [gains, losses] =
            [Ordering::Greater, Ordering::Less].map(|sign| system.shapes.has_constant(sign));
        let (overall, mut by_state) = (Signs { gains, losses }, Vec::new());
        if overall.are_mixed() && !system.unique {
            by_state.resize(system.states(), Signs::default());
            for members in components.iter() {
                let states = members.iter().map(|&state| state as usize);
                let rows = states.clone().flat_map(|state| system.rows(state));
                let own = rows.map(|row| Signs::of(row.constant().sign()));
                let next = states.clone().flat_map(|state| system.graph.successors(state));
                let inherited = next.map(|&next| by_state[next as usize]);
                let signs = own.chain(inherited).fold(Signs::default(), Signs::with);
                states.for_each(|state| by_state[state] = signs);
            }
        }
        Self { overall, by_state }
    }

    #[inline]
    pub fn by(&self, state: u32) -> Signs {
        self.by_state.get(state as usize).copied().unwrap_or(self.overall)
    }
}
