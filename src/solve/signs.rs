//! The signs of the numbers that each state depends on. With constants of one sign, substitution
//! from 0 moves only one way; with both, a value may overshoot its limit.

use std::cmp::Ordering;

use crate::graph::Lists;
use crate::system::{Goal, Row, System};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signs {
    gains: bool,
    losses: bool,
    /// Whether a factor is negative, so that the value stands for no limit.
    pub subtracts: bool,
}

impl Signs {
    pub fn are_mixed(self) -> bool {
        self.gains && self.losses
    }

    /// The goal that likes every constant, unless they are mixed.
    pub fn paid(self) -> Goal {
        if self.losses { Goal::Min } else { Goal::Max }
    }

    fn of(row: Row) -> Self {
        let (sign, mut factors) = (row.constant().sign(), row.terms().map(|(_, factor)| factor));
        let subtracts = factors.any(|factor| factor.sign().is_lt());
        Self { gains: sign.is_gt(), losses: sign.is_lt(), subtracts }
    }

    fn with(self, other: Self) -> Self {
        Self {
            gains: self.gains || other.gains,
            losses: self.losses || other.losses,
            subtracts: self.subtracts || other.subtracts,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SignsReached {
    overall: Signs,
    /// Empty where the overall signs say enough.
    by_state: Vec<Signs>,
}

impl SignsReached {
    /// Each of the `components` comes after all that it depends on. A system `grows` if the sizes of
    /// some row's factors sum to more than 1.
    pub fn new(system: &System, components: &Lists<u32>, grows: bool) -> Self {
        let [gains, losses] =
            [Ordering::Greater, Ordering::Less].map(|sign| system.shapes.has_constant(sign));
        let (overall, mut by_state) =
            (Signs { gains, losses, subtracts: system.unique }, Vec::new());
        let matters = if system.unique { grows && !system.is_bare } else { overall.are_mixed() };
        if matters {
            by_state.resize(system.states(), Signs::default());
            for members in components.iter() {
                let states = members.iter().map(|&state| state as usize);
                let rows = states.clone().flat_map(|state| system.rows(state));
                let own = rows.map(Signs::of);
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
