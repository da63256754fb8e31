//! Solves a [`System`], one strongly connected block at a time.
//!
//! What is 0, infinite or undefined is decided on the graph. The rest is eliminated, inside policy
//! iteration where there are choices. A decimal answer carries an error bound; if that is too
//! loose, the work is redone in wide floats, and then in fractions.

mod analysis;
mod arithmetic;
mod block;
mod cancellation;
mod certificate;
mod coefficients;
mod driver;
mod error;
mod evaluation;
mod extraction;
mod flows;
mod games;
mod growth;
mod improvement;
mod linear;
mod one_player;
mod options;
mod rounds;
mod signs;
mod solver;
mod stepping;
mod value;
mod waves;

pub use driver::solve;
pub(crate) use driver::{Demand, solve_to};
pub use error::{Error, Names};
pub use options::{Method, Numbers, Options, Progress};
pub(crate) use rounds::{Decision, Round, policy_rounds};
pub(crate) use stepping::{after_steps, gains_by_step};
pub use value::Value;

#[cfg(doc)]
use crate::system::System;

/// The relative error that no decimal answer exceeds, as printed.
pub const TOLERANCE: f64 = 1e-9;

/// The answers to one call of [`solve`].
#[derive(Clone, Debug, Default)]
pub struct Solution {
    /// The value of each state that was asked for, in that order.
    pub values: Vec<Value>,
    /// For every state of the system, which of its rows achieves its value. Empty if the system
    /// has no choices; meaningful for the states asked for and those that they then lead to.
    pub policy: Vec<u32>,
    /// States that never end and so make the first infinite value infinite; empty if there is none.
    pub endless: Vec<usize>,
    /// How the work was done.
    pub stats: Stats,
}

/// How a system was solved.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The states that the questions reach.
    pub states: usize,
    /// The strongly connected blocks among them.
    pub blocks: usize,
    /// The states in the largest block.
    pub largest_block: usize,
    /// Each technique that was used, in the order of first use.
    pub methods: Vec<&'static str>,
    /// Each number type that was used.
    pub arithmetic: Vec<&'static str>,
    /// The time spent on the system, apart from reading and compiling it.
    pub time: std::time::Duration,
}

impl Stats {
    fn used(&mut self, method: &'static str) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }

    /// Adds the record of a further pass over the same problem.
    pub(crate) fn merge(&mut self, other: Self) {
        self.states = self.states.max(other.states);
        self.time += other.time;
        self.blocks = self.blocks.max(other.blocks);
        self.largest_block = self.largest_block.max(other.largest_block);
        other.methods.into_iter().for_each(|method| self.used(method));
        for name in other.arithmetic {
            if !self.arithmetic.contains(&name) {
                self.arithmetic.push(name);
            }
        }
    }
}
