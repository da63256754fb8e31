//! One pass over a system in one number type: what is known so far, and the way into each block.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::{Arithmetic, Estimates, MAX_EXACT_BYTES, Strategy};
use super::block::{Block, Outside};
use super::coefficients::Coefficients;
use super::error::Stop;
use super::signs::{Signs, SignsReached};
use super::{Error, Options, Stats, Value};
use crate::field::Rational;
use crate::graph::{NONE, components_in_levels};
use crate::system::System;

/// Progress is reported after about this many states.
const REPORT_EVERY: usize = 1 << 16;

/// What is known of a state's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Pending,
    /// Exactly 0, by the graph alone.
    Zero,
    Finite,
    Infinite(Ordering),
}

/// What a pass finds besides the numbers. A pass in floats can hand it to an exact one.
#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub status: Vec<Status>,
    /// The row that each state takes; empty if there are no choices.
    pub policy: Vec<u32>,
    /// Each set of states that is infinite in itself, and not by leading to another.
    pub endless: Vec<Vec<usize>>,
    pub signs: SignsReached,
}

impl Findings {
    pub fn none(system: &System) -> Self {
        let first_row = |state| system.graph.rows(state).start as u32;
        let choosers = if system.has_choices() { system.states() } else { 0 };
        let policy = (0..choosers).map(first_row).collect();
        let status = vec![Status::Pending; system.states()];
        Self { status, policy, endless: Vec::new(), signs: SignsReached::default() }
    }
}

pub(super) struct Solver<'a, F: Arithmetic> {
    pub field: F,
    pub system: &'a System,
    pub options: &'a Options,
    pub strategy: Strategy,
    pub findings: Findings,
    /// Whether an earlier pass has already settled every infinite state.
    pub guided: bool,
    /// Rows that states are held to, while a game tries one side's strategy.
    pub fixed: FxHashMap<u32, u32>,
    /// States that an earlier strategy showed not to be 0. A loop that grows them is infinite.
    pub not_zero: FxHashSet<u32>,
    /// The free loops in which a maximum was assumed able to stay.
    pub assumed_stays: Vec<Vec<usize>>,
    pub coefficients: Coefficients<F::Number>,
    pub known: Estimates<F::Number>,
    heap_bytes: usize,
    /// Each state's number within the block being solved.
    pub place: Vec<u32>,
}

impl<'a, F: Arithmetic> Solver<'a, F> {
    /// `None` if the field cannot hold the system's numbers.
    pub fn new(field: F, system: &'a System, options: &'a Options) -> Option<Self> {
        let coefficients = Coefficients::new(field, &system.shapes)?;
        let zeros = |count| vec![field.zero(); count];
        let errors = zeros(if F::EXACT { 0 } else { system.states() });
        let stats = Stats { arithmetic: vec![F::NAME], ..Stats::default() };
        Some(Self {
            field,
            system,
            options,
            strategy: Strategy { method: options.method, may_iterate: true, stats, rounds: None },
            findings: Findings::none(system),
            guided: false,
            fixed: FxHashMap::default(),
            not_zero: FxHashSet::default(),
            assumed_stays: Vec::new(),
            coefficients,
            known: Estimates { values: zeros(system.states()), errors },
            heap_bytes: 0,
            place: vec![0; system.states()],
        })
    }

    /// Frees the numbers, which leaves room for what is made of the findings.
    pub fn into_findings(self) -> Findings {
        self.findings
    }

    /// Takes over what an earlier pass found to be 0 or infinite.
    pub fn follow(&mut self, guide: &Findings) {
        let settled = |&status| if status == Status::Finite { Status::Pending } else { status };
        let policy =
            (0..self.system.states()).map(|state| self.system.graph.rows(state).start as u32);
        let (status, endless) = (guide.status.iter().map(settled).collect(), guide.endless.clone());
        self.findings =
            Findings { status, policy: policy.collect(), endless, signs: guide.signs.clone() };
        self.guided = true;
    }

    /// Solves the roots and all that they depend on.
    pub fn solve(&mut self, roots: &[usize]) -> Result<(), Stop> {
        let (graph, roots) = (&self.system.graph, roots.iter().map(|&root| root as u32));
        let successors = |state| graph.successors(state).iter().copied();
        let (components, level_of) = components_in_levels(graph.states(), roots, successors);
        if !self.guided {
            let grows = self.coefficients.forms.iter().any(|form| form.leak_sign.is_lt());
            self.findings.signs = SignsReached::new(self.system, &components, grows);
        }
        let stats = &mut self.strategy.stats;
        (stats.states, stats.blocks) = (components.items().len(), components.len());
        stats.largest_block = components.iter().map(<[u32]>::len).max().unwrap_or(0);
        stats.used("substitution");
        let (mut block, mut done, mut reported) = (Block::default(), 0, 0);
        let mut solve = |solver: &mut Self, states: &[u32]| {
            if done - reported >= REPORT_EVERY || states.len() >= REPORT_EVERY {
                solver.options.progress.report("solving", done, Some(components.items().len()));
                reported = done;
            }
            done += states.len();
            solver.solve_component(states, &mut block)
        };
        match self.waves(&components, level_of) {
            None => components.iter().try_for_each(|states| solve(self, states))?,
            Some(waves) => waves.iter().try_for_each(|wave| {
                self.solve_side_by_side(&components, wave);
                wave.iter().try_for_each(|&part| solve(self, &components[part as usize]))
            })?,
        }
        self.check_assumed_stays()
    }

    #[inline(always)]
    fn solve_component(
        &mut self,
        states: &[u32],
        block: &mut Block<F::Number>,
    ) -> Result<(), Stop> {
        let is_pending = self.status(states[0] as usize) == Status::Pending;
        if is_pending && !matches!(*states, [state] if self.solve_single(state as usize)?) {
            self.solve_states(states, block)?;
        }
        if self.heap_bytes > MAX_EXACT_BYTES { Err(Error::TooManyDigits.into()) } else { Ok(()) }
    }

    /// Staying is worth 0 in the limit unless a maximum can cash in just before a loss comes due.
    fn check_assumed_stays(&self) -> Result<(), Stop> {
        let mut seen = FxHashSet::default();
        for states in self.assumed_stays.iter().filter(|_| !self.guided) {
            let mut stack = states.clone();
            while let Some(state) = stack.pop() {
                if self.value(state).and_then(|value| value.sign()).ok_or(Stop::Undecided)?.is_lt()
                {
                    return Err(Error::FreeLoop(states.clone()).into());
                }
                let next = self.system.graph.successors(state).iter();
                stack.extend(next.filter(|&&next| seen.insert(next)).map(|&next| next as usize));
            }
        }
        Ok(())
    }

    /// The signs of the constants that a block depends on.
    pub fn signs(&self, block: &Block<F::Number>) -> Signs {
        self.findings.signs.by(block.states[0])
    }

    #[inline]
    pub fn status(&self, state: usize) -> Status {
        self.findings.status[state]
    }

    /// `None` if the state is unsolved or its value has overflowed.
    pub fn value(&self, state: usize) -> Option<Value> {
        let zero = self.field.zero();
        match self.status(state) {
            Status::Pending => None,
            Status::Zero => self.field.value(&zero, &zero),
            Status::Finite => self
                .field
                .value(&self.known.values[state], self.known.errors.get(state).unwrap_or(&zero)),
            Status::Infinite(Ordering::Less) => Some(Value::MinusInfinity),
            Status::Infinite(_) => Some(Value::Infinity),
        }
    }

    /// How a row compares with its state, once all are solved; `None` if that cannot be told.
    pub fn compare_row(&self, state: usize, row: usize) -> Option<Ordering> {
        let shape = self.system.shape_of[row] as usize;
        let Outside { value, error, sign, infinite } =
            self.substitute(state, row, |_, _| {}).ok()?;
        let (own, factor) = (self.value(state)?, &self.system.shapes.list[shape].own);
        let rest = match sign {
            Some(Ordering::Less) if infinite => Value::MinusInfinity,
            _ if infinite => Value::Infinity,
            _ => self.field.value(&value, &error)?,
        };
        match self.coefficients.forms[shape].stuck {
            None => rest.compare(&own),
            Some(_) if own.is_infinite() => Some(Ordering::Equal),
            Some(_) => rest.add(&own.mul(&Value::Exact(factor - &Rational::ONE))?)?.sign(),
        }
    }

    /// Whether the error bounds prove that a row does not achieve its state's value.
    pub fn surely_loses(&self, state: usize, row: usize) -> bool {
        let worse = self.system.goals[state].opposite().better();
        self.system.graph.rows(state).len() > 1 && self.compare_row(state, row) == Some(worse)
    }

    /// Sums a row's constant and its solved terms, and hands each other term to `pending`.
    #[inline(always)]
    pub fn substitute(
        &self,
        state: usize,
        row: usize,
        mut pending: impl FnMut(u32, &F::Number),
    ) -> Result<Outside<F::Number>, Stop> {
        let (field, shape) = (self.field, self.system.shape_of[row] as usize);
        let form = &self.coefficients.forms[shape];
        let (mut value, mut error) = (form.constant.clone(), field.zero());
        let mut magnitude = if F::EXACT { field.zero() } else { field.abs(&value) };
        let (mut terms, mut infinity) = (0, None);
        let factors = &self.coefficients.factors[shape];
        for (&target, factor) in self.system.graph.targets[row].iter().zip(factors) {
            match self.status(target as usize) {
                Status::Finite => {
                    let term = field.mul(factor, &self.known.values[target as usize]);
                    if !F::EXACT {
                        magnitude = field.add(&magnitude, &field.abs(&term));
                        field.add_product(
                            &mut error,
                            &field.abs(factor),
                            &self.known.errors[target as usize],
                        );
                    }
                    value = field.add(&value, &term);
                    terms += 1;
                }
                Status::Pending => pending(target, factor),
                Status::Zero => {}
                Status::Infinite(sign) if *infinity.get_or_insert(sign) == sign => {}
                Status::Infinite(_) => return Err(Error::OppositeInfinities(state).into()),
            }
        }
        if !F::EXACT && (terms > 0 || form.constant_sign.is_ne()) {
            let rounding =
                field.add(&field.noise(&magnitude, terms + 2), &field.float(F::UNDERFLOW));
            error = field.add(&error, &rounding);
        }
        let sign = infinity.or_else(|| match terms {
            0 => Some(form.constant_sign),
            _ if F::EXACT || field.exceeds(&field.abs(&value), &error) => {
                field.compare(&value, &field.zero()).filter(|sign| sign.is_ne())
            }
            _ => None,
        });
        Ok(Outside { value, error, sign, infinite: infinity.is_some() })
    }

    /// Solves a state that lies on no cycle; `false` if it needs the treatment of a block.
    #[inline]
    fn solve_single(&mut self, state: usize) -> Result<bool, Stop> {
        let (system, rows) = (self.system, self.system.graph.rows(state));
        let is_stuck = |shape: &u32| self.coefficients.forms[*shape as usize].stuck.is_some();
        if system.shape_of[rows.clone()].iter().any(is_stuck) {
            return Ok(false);
        }
        let (mut best, mut chosen) = (self.substitute(state, rows.start, |_, _| {})?, rows.start);
        let is_steady = rows.len() == 1 || !self.may_overshoot(state as u32);
        for row in rows.skip(1) {
            let other = self.substitute(state, row, |_, _| {})?;
            if self.prefer(&mut best, other, system.goals[state].better())? {
                chosen = row;
            }
        }
        let status = match best.sign {
            Some(sign) if best.infinite => Status::Infinite(sign),
            Some(Ordering::Equal) if is_steady && self.field.is_zero(&best.error) => Status::Zero,
            _ => self.store(state, best.value, best.error),
        };
        self.settle(state, status, chosen as u32);
        Ok(true)
    }

    /// Makes `best` the better of the two, with an error that covers either; `true` if it changed.
    #[inline]
    fn prefer(
        &self,
        best: &mut Outside<F::Number>,
        mut other: Outside<F::Number>,
        better: Ordering,
    ) -> Result<bool, Stop> {
        let field = self.field;
        let either_infinite = best.infinite || other.infinite;
        let order = if either_infinite {
            let rank =
                |row: &Outside<_>| row.sign.filter(|_| row.infinite).unwrap_or(Ordering::Equal);
            rank(&other).cmp(&rank(best))
        } else {
            field.compare(&other.value, &best.value).ok_or(Stop::Undecided)?
        };
        if order == better {
            std::mem::swap(best, &mut other);
        }
        if !F::EXACT && !either_infinite {
            let reach = field.sub(&other.error, &field.abs(&field.sub(&best.value, &other.value)));
            best.error = field.larger(best.error.clone(), reach);
        }
        Ok(order == better)
    }

    #[inline]
    pub fn store(&mut self, state: usize, value: F::Number, error: F::Number) -> Status {
        self.heap_bytes += self.field.heap_bytes(&value);
        self.known.values[state] = value;
        if !F::EXACT {
            self.known.errors[state] = error;
        }
        Status::Finite
    }

    /// Records a state's status, and the row of the system that it takes.
    #[inline]
    pub fn settle(&mut self, state: usize, status: Status, row: u32) {
        self.findings.status[state] = status;
        if let Some(choice) = self.findings.policy.get_mut(state).filter(|_| row != NONE) {
            *choice = row;
        }
    }
}
