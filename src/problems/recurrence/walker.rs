//! Finds the states whose indices are `start + distance * step`, mostly without hashing.

use super::states::{Slot, States};
use super::trace::MAX_REACH;

/// Indices stay well within a word if they start below this.
const MAX_START: i64 = 1 << 61;

#[derive(Default)]
pub(super) struct Walker {
    /// The start and step of the unknown, and then of each index.
    parts: Vec<(i64, i64)>,
    /// Those of the last index.
    last: (i64, i64),
    stays_in_line: bool,
    /// The latest state found by its key, and its last index.
    known: (Slot, i64),
    key: Vec<i64>,
}

impl Walker {
    /// Starts at `to`, having come from `from` in `gap` steps; `None` if an index could overflow.
    pub fn aim(&mut self, from: Slot, to: Slot, gap: i64, states: &States) -> Option<()> {
        let ((unknown, starts), (_, earlier)) = (states.key(to), states.key(from));
        self.parts.clear();
        self.parts.push((unknown as i64, 0));
        self.parts.extend(starts.zip(earlier).map(|(now, then)| (now, (now - then) / gap)));
        self.last = self.parts[1..].last().copied().unwrap_or_default();
        self.stays_in_line = self.parts.iter().rev().skip(1).all(|&(_, step)| step == 0);
        self.known = (to, self.last.0);
        let is_modest = |&(start, step): &(i64, i64)| {
            start.abs() < MAX_START && step.abs() < MAX_START / MAX_REACH
        };
        self.parts.iter().all(is_modest).then_some(())
    }

    /// Whether it moves just as the state that mentions it does.
    pub fn keeps_pace(&self) -> bool {
        self.stays_in_line && self.last.1 == 1
    }

    /// How far along a slot is, for a walker that [keeps pace](Self::keeps_pace).
    #[inline(always)]
    pub fn distance_to(&self, slot: Slot, states: &States) -> Option<i64> {
        Some(self.known.1 - self.last.0 + states.distance(self.known.0, slot)?)
    }

    #[inline(always)]
    pub fn slot(&mut self, distance: i64, states: &mut States) -> Slot {
        let last = self.last.0 + distance * self.last.1;
        match self.known.0.moved(self.known.1, last) {
            Some(slot) if self.stays_in_line => slot,
            _ => self.look_up(distance, last, states),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, distance: i64, last: i64, states: &mut States) -> Slot {
        self.key.clear();
        self.key.extend(self.parts.iter().map(|(start, step)| start + distance * step));
        self.known = (states.slot_after(self.known.0, &mut self.key), last);
        self.known.0
    }
}
