//! Skips the evaluation of states whose equation is their neighbours', shifted along the last index.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::states::{Slot, States};
use super::template::Template;
use super::trace::Trace;
use super::walker::Walker;

/// Tracing goes on while it has saved about as many evaluations as it took, give or take this many.
const PATIENCE: i32 = 200;
/// After that it is tried on `TRIAL` states out of every `PAUSE`.
const TRIAL: i32 = 4;
const PAUSE: i32 = 200;
/// The most mentions that may move at another pace than the state itself.
const MAX_STRAYS: usize = 8;

/// What is known about the latest line of one unknown's states.
#[derive(Default)]
pub(super) struct Stretch {
    /// The latest state to be evaluated with a trace.
    trace: Trace,
    template: Option<Rc<Template>>,
    mentioned: Vec<Slot>,
    /// The distances from it at which its template holds; `None` until two states agree.
    reach: Option<RangeInclusive<i64>>,
    /// How each mention moves, and those that might run into another.
    walkers: Vec<Walker>,
    strays: Vec<usize>,
    predicted: Vec<Slot>,
    debt: i32,
}

impl Stretch {
    /// The template of a state within reach, and what it mentions.
    #[inline]
    pub fn predict(&mut self, slot: Slot, states: &mut States) -> Option<(&Rc<Template>, &[Slot])> {
        let reach = self.reach.as_ref()?;
        let distance = self.walkers[0].distance_to(slot, states).filter(|d| reach.contains(d))?;
        for (mention, walker) in self.predicted.iter_mut().zip(&mut self.walkers) {
            *mention = walker.slot(distance, states);
        }
        let mentioned = &self.predicted[..];
        let meets =
            |&stray: &usize| mentioned.iter().filter(|&&m| m == mentioned[stray]).count() > 1;
        if self.strays.iter().any(meets) {
            return None;
        }
        self.debt = (self.debt.min(PATIENCE) - 1).max(0);
        Some((self.template.as_ref()?, mentioned))
    }

    /// Whether to trace the evaluation that is about to start.
    #[inline]
    pub fn wants_trace(&mut self) -> bool {
        self.debt += 1;
        if self.debt > PATIENCE + PAUSE {
            self.debt = PATIENCE - TRIAL;
        }
        self.debt <= PATIENCE
    }

    /// Takes over a state's trace, and compares it with the one before.
    pub fn learn(
        &mut self,
        trace: &mut Trace,
        template: &Rc<Template>,
        mentioned: &[Slot],
        states: &States,
    ) {
        self.reach = self.extrapolate(trace, template, mentioned, states);
        std::mem::swap(&mut self.trace, trace);
        self.template = Some(Rc::clone(template));
        mentioned.clone_into(&mut self.mentioned);
    }

    fn extrapolate(
        &mut self,
        trace: &Trace,
        template: &Rc<Template>,
        mentioned: &[Slot],
        states: &States,
    ) -> Option<RangeInclusive<i64>> {
        self.template.as_ref().filter(|earlier| Rc::ptr_eq(earlier, template))?;
        let gap = states.distance(self.mentioned[0], mentioned[0])?;
        let reach = trace.reach(&self.trace, gap)?;
        self.walkers.resize_with(mentioned.len(), Walker::default);
        for (walker, (&from, &to)) in
            self.walkers.iter_mut().zip(self.mentioned.iter().zip(mentioned))
        {
            walker.aim(from, to, gap, states)?;
        }
        self.predicted.resize(mentioned.len(), Slot::default());
        self.strays.clear();
        self.strays.extend((0..mentioned.len()).filter(|&place| !self.walkers[place].keeps_pace()));
        (self.strays.len() <= MAX_STRAYS).then_some(reach)
    }
}
